-- Checks what the calls of wayberm.traffic are given.
local checks = {}

local MOST = 10000 -- cars, or walkers
local FASTEST = 100 -- m/s

---@param value any
---@param most number
---@return boolean
function checks.is_up_to(value, most)
  return type(value) == "number" and value > 0 and value <= most
end

---Whether a value is one of the engine's that has a certain method.
---@param value any
---@param name string
---@return boolean
function checks.has_method(value, name)
  return type(value) == "userdata" and pcall(function()
    assert(value[name])
  end)
end

---@param thing any an object, or what has one
---@return wayberm.Object?
function checks.object_of(thing)
  local object = type(thing) == "table" and thing.object or thing
  return checks.has_method(object, "move") and object or nil
end

---@param keys wayberm.TrafficKeys
---@return string? what is wrong with them
function checks.find_fault(keys)
  for _, key in ipairs { "cars", "walkers" } do
    local count = keys[key]
    if count ~= nil and not (type(count) == "number" and count % 1 == 0 and count >= 0 and count <= MOST) then
      return ("%s: must be a whole number from 0 to %d, got %s"):format(key, MOST, count)
    end
  end
  for _, key in ipairs { "car_models", "walker_models" } do
    if keys[key] ~= nil and not (type(keys[key]) == "table" and keys[key][1]) then
      return ("%s: must be a list of models, got %s"):format(key, keys[key])
    end
  end
  for key, thing in pairs(type(keys.avoid) == "table" and keys.avoid or { [0] = keys.avoid }) do
    if not (math.type(key) and key > 0 and checks.object_of(thing)) then
      return ("avoid: must be a list of objects and vehicles, got %s"):format(key == 0 and thing or "another table")
    end
  end
  if keys.speed_limit ~= nil and not checks.is_up_to(keys.speed_limit, FASTEST) then
    return ("speed_limit: must be above 0 and at most %d, got %s"):format(FASTEST, keys.speed_limit)
  elseif keys.headlights ~= nil and type(keys.headlights) ~= "boolean" then
    return ("headlights: must be true or false, got %s"):format(keys.headlights)
  end
end

return checks
