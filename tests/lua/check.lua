-- What the tests in this folder share. Each check reports a failure at its caller's line.
local check = {}

--- Adds a case. The runner calls each in turn once the file has run, and goes on after a failure.
function check.test(name, run)
  table.insert(rawget(_G, "test_cases"), { name = name, run = run })
end

local function show(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local entries = {}
  for key, entry in pairs(value) do
    entries[#entries + 1] = (math.type(key) and "" or tostring(key) .. " = ") .. show(entry)
  end
  return "{ " .. table.concat(entries, ", ") .. " }"
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  for key, entry in pairs(a) do
    if not same(entry, b[key]) then
      return false
    end
  end
  return true
end

--- Tables are compared by their content.
function check.equal(got, wanted, what)
  if not same(got, wanted) then
    error(("%s is %s, wanted %s"):format(what or "it", show(got), show(wanted)), 2)
  end
end

--- For a number, or for a vec3 against a vec3 or {x, y, z}. The tolerance is 1e-9 by default.
function check.near(got, wanted, tolerance, what)
  tolerance = tolerance or 1e-9
  local distance = type(got) == "number" and math.abs(got - wanted) or got and (got - wanted):length()
  if not (distance and distance <= tolerance) then
    error(("%s is %s, wanted %s within %s"):format(what or "it", show(got), show(wanted), tolerance), 2)
  end
end

--- Calls `run`, which must raise a message with each of the given texts in it. Gives the message.
function check.fails(run, ...)
  local ok, message = pcall(run)
  if ok then
    error("no error was raised", 2)
  end
  for _, text in ipairs { ... } do
    if not tostring(message):find(text, 1, true) then
      error(("the error lacks %s: %s"):format(show(text), tostring(message)), 2)
    end
  end
  return message
end

return check
