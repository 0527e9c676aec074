-- The values that the document reads and writes: plain data, things, and `{ mirror = section }`.
local values = {}

---@alias editor.Path (string|integer)[]

---The metatable of things.
values.Thing = {}

---@return boolean
function values.is_thing(value)
  return getmetatable(value) == values.Thing
end

---Whether a script gets it from a call or a variable, and cannot write it out as a literal.
---@return boolean
function values.is_reference(value)
  return values.is_thing(value) or type(value) == "table" and value.mirror ~= nil
end

---@return boolean
function values.is_table(value)
  return type(value) == "table" and not values.is_reference(value)
end

---A copy that shares no table but its things. A vector becomes `{ x, y, z }`.
---@param change? fun(value: any): any applied to each key and to each value that is no table
function values.copy(value, change)
  if type(value) == "userdata" and not change then
    return { value.x, value.y, value.z }
  elseif type(value) ~= "table" or values.is_thing(value) then
    if change then
      return change(value)
    end
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[values.copy(key, change)] = values.copy(item, change)
  end
  return copy
end

---@return boolean
function values.equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" or values.is_thing(a) or values.is_thing(b) then
    return a == b
  end
  for key, item in pairs(a) do
    if not values.equal(item, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

---What lies at a path, or at its first `steps` steps.
---@param path editor.Path
---@param steps? integer
function values.at(value, path, steps)
  for i = 1, steps or #path do
    if not values.is_table(value) then
      return nil
    end
    value = value[path[i]]
  end
  return value
end

---A path's first `steps` steps, and then perhaps one more.
---@param path editor.Path
---@param steps integer
---@param key? string|integer
---@return editor.Path
function values.subpath(path, steps, key)
  local part = table.move(path, 1, steps, 1, {})
  part[steps + 1] = key
  return part
end

---The path of a place in a value at which it holds a thing.
---@param thing editor.Thing
---@return editor.Path?
function values.path_to(value, thing)
  if value == thing then
    return {}
  end
  for key, item in pairs(values.is_table(value) and value or {}) do
    local path = values.path_to(item, thing)
    if path then
      table.insert(path, 1, key)
      return path
    end
  end
end

---A number as a person would type it. One that has up to three decimals stays. Any other gets two, or three if it is
---less than 1.
---@param number number
---@return string
function values.numeral(number)
  if math.type(number) == "integer" then
    return ("%d"):format(number)
  end
  local text = ("%.3f"):format(number)
  if math.abs(number) >= 1 and math.abs(number - tonumber(text)) > 1e-9 then
    text = ("%.2f"):format(number)
  end
  text = text:gsub("0+$", ""):gsub("%p$", "")
  return text == "-0" and "0" or text
end

---The value that the script will have once this one has been written.
function values.rounded(value)
  return values.copy(value, function(item)
    return type(item) == "number" and tonumber(values.numeral(item)) or item
  end)
end

return values
