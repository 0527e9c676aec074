-- Checking the tables that the libraries written in Lua take.

---Refuses a key that is not listed, at the line that called the library.
---@generic T: table
---@param what string
---@param given T?
---@param known string the keys, separated by spaces
---@return T
return function(what, given, known)
  if given ~= nil and type(given) ~= "table" then
    error(("%s: takes a table of keys, got a %s"):format(what, type(given)), 3)
  end
  for key in pairs(given or {}) do
    if not (" " .. known .. " "):find(" " .. tostring(key) .. " ", 1, true) then
      error(('%s: %s: unknown key; the keys are "%s"'):format(what, key, known:gsub(" ", '", "')), 3)
    end
  end
  return given or {}
end
