-- Makes rules, signal plans, models and paint of an OpenDRIVE file's signals and objects.
local wb = require "wayberm"

-- Metres: from a road's end to a rule for its junction, and the length of a crossing that has none of its own.
local INSET, CROSSING_LENGTH, LONGEST_PAINT = 0.1, 3, 100
-- No model is scaled by less or more.
local LEAST_SCALE, GREATEST_SCALE = 0.01, 100
-- Of the types that a warning lists.
local MOST_NAMED = 12
local SPEED_UNITS = { ["m/s"] = 1, ["km/h"] = 1 / 3.6, mph = 0.44704 }

local furnishing = {}

---@type table<integer, wayberm.Model>
local speed_signs = {}

---A round sign with the item's value on it.
---@param item wayberm.OpenDriveItem
---@return wayberm.Model?
function furnishing.speed_sign(item)
  local value = math.tointeger(((item.value or 0) + 0.5) // 1)
  if not value or value < 1 or value > 999 then
    return nil
  end
  if not speed_signs[value] then
    local Face, mesh = require "wayberm.stock.face", require "wayberm.stock.mesh"
    local parts = { mesh.tube("stock:steel", 5, { { 0, -1, 0, 0.035 }, { 0, 2.5, 0, 0.035 } }) }
    local face = Face.new(parts, 0.04, 2.3):plate(Face.polygon(16, 0.38), "stock:red_paint", "stock:white_paint", 0.78)
    face:layer("stock:rubber", Face.text(tostring(value), math.min(0.18 * #tostring(value), 0.46), 0.26, 0))
    speed_signs[value] = wb.model { name = "speed_sign_" .. value, parts = parts, collider = mesh.post(0.035, 2.5) }
  end
  return speed_signs[value]
end

---@param things table<string, wayberm.OpenDriveThing>
---@param item wayberm.OpenDriveItem
---@return wayberm.OpenDriveThing?
local function thing_for(things, item)
  local both = item.type .. "-" .. (item.subtype or "")
  return things[both] or things[both:lower()] or things[item.type] or things[item.type:lower()] or things.default
end

local function add_rule(keys, rule)
  keys.rules = keys.rules or {}
  keys.rules[#keys.rules + 1] = rule
end

---@param import wayberm.OpenDriveImport
---@param arm wayberm.OpenDriveArm
---@param rule table
local function rule_arm(import, arm, rule)
  local length, is_start = import.sources[arm.road].length, arm.direction == "forward"
  local inset = math.min(INSET, length / 3)
  rule.at, rule.direction = is_start and inset or length - inset, is_start and "backward" or "forward"
  add_rule(import.roads[arm.road], rule)
end

local function has_speed_limit(keys)
  for _, rule in ipairs(keys.rules or {}) do
    if rule.speed_limit then
      return true
    end
  end
  return keys.speed_limit ~= nil
end

---Each limit holds from its sign to the end of the road, so those that traffic passes later must come later.
---@param import wayberm.OpenDriveImport
---@param signs wayberm.OpenDriveItem[]
local function limit_speeds(import, signs)
  local limits = {}
  for i, sign in ipairs(signs) do
    local speed = (sign.value or 0) * (SPEED_UNITS[sign.unit] or SPEED_UNITS["km/h"])
    local passed = sign.direction == "backward" and import.sources[sign.road].length - sign.s or sign.s
    local has_room = sign.direction ~= "both" and passed < import.sources[sign.road].length - INSET
    if speed > 0 and speed < 1000 and has_room and not has_speed_limit(import.roads[sign.road]) then
      limits[#limits + 1] = { sign = sign, speed = speed, passed = passed, order = i }
    end
  end
  table.sort(limits, function(a, b)
    return a.passed < b.passed or a.passed == b.passed and a.order < b.order
  end)
  for _, limit in ipairs(limits) do
    local sign = limit.sign
    local place = sign.direction == "forward" and "from" or "to"
    add_rule(import.roads[sign.road], { [place] = sign.s, direction = sign.direction, speed_limit = limit.speed })
  end
end

local function share(size, own)
  return size and own > 0 and math.max(LEAST_SCALE, math.min(size / own, GREATEST_SCALE)) or nil
end

---@param model wayberm.AnyModel
---@param fit string?
---@param item wayberm.OpenDriveItem
local function scale_for(model, fit, item)
  if not fit then
    return nil
  end
  local bounds = (type(model) == "string" and wb.get(model) or model).bounds
  local tall, size = share(item.height, bounds.high.y) or 1, bounds.high - bounds.low
  return fit == "box" and { share(item.length, size.x) or 1, tall, share(item.width, size.z) or 1 } or tall
end

---@param world wayberm.World
---@param road wayberm.Road
---@param item wayberm.OpenDriveItem
local function paint_crossing(world, road, item)
  local at = road:at(item.s)
  local is_across = math.abs((item.yaw + 90) % 180 - 90) > 45
  local along, across = item[is_across and "width" or "length"], item[is_across and "length" or "width"]
  local half = math.min(along or CROSSING_LENGTH, 4 * CROSSING_LENGTH) / 2
  local left = math.max(across and item.offset - across / 2 or -math.huge, -at.left_width)
  local right = math.min(across and item.offset + across / 2 or math.huge, at.right_width)
  if left < right then
    local from, to = math.max(item.s - half, 0), math.min(item.s + half, road.length)
    world:paint { road = road, from = from, to = to, between = { left, right }, fill = "zebra" }
  end
end

---@param world wayberm.World
---@param road wayberm.Road
---@param item wayberm.OpenDriveItem
---@param thing wayberm.OpenDriveThing
---@param is_object boolean A signal's model has a post of its own.
local function show(world, road, item, thing, is_object)
  local model = thing[item.panel and "panel" or "model"]
  if type(model) == "function" then
    model = model(item)
  end
  local keys = { name = item.name, road = road, offset = item.offset, rotation = item.yaw }
  keys.s = math.min(item.s, road.length)
  if model then
    keys.model, keys.above = model, is_object and item.above or nil
    keys.scale = scale_for(model, item.panel and "box" or thing.fit, item)
    world:place(keys)
  elseif thing.paint and item.length and item.width then
    keys.material = thing.paint
    keys.size = { math.min(item.length, LONGEST_PAINT), math.min(item.width, LONGEST_PAINT) }
    world:paint(keys)
  elseif thing.crossing then
    paint_crossing(world, road, item)
  end
end

---@param junction wayberm.OpenDriveJunction
---@param roads wayberm.Road[]
local function phases_of(junction, roads)
  local phases = {}
  for i, phase in ipairs(junction.phases) do
    phases[i] = { green = {} }
    for k, stream in ipairs(phase.green) do
      phases[i].green[k] = { road = roads[stream.road], direction = stream.direction, turns = stream.turns }
    end
  end
  return phases
end

---Gives whether a junction takes the item over, and shows it in its own style.
---@param import wayberm.OpenDriveImport
---@param item wayberm.OpenDriveItem
---@param thing wayberm.OpenDriveThing
local function rule_junction(import, item, thing)
  if thing.crossing and item.arm then
    rule_arm(import, item.arm, { crossing = true })
    return true
  end
  for _, stream in ipairs(thing.control and item.streams or {}) do
    rule_arm(import, stream, { control = thing.control })
  end
  return thing.control and item.streams
end

---@param import wayberm.OpenDriveImport
---@param list string
---@param counts table<string, integer> By type.
local function warn_of_unknown(import, list, counts)
  local types = {}
  for name, count in pairs(counts) do
    types[#types + 1] = ('"%s" (%d)'):format(name, count)
  end
  table.sort(types)
  if types[1] then
    local named = table.concat(types, ", ", 1, math.min(#types, MOST_NAMED))
    named = types[MOST_NAMED + 1] and named .. " and others" or named
    import.warn(("%s of these types are left out, since opendrive.%s has no entry: %s"):format(list, list, named))
  end
end

---@param tables wayberm.OpenDrive
---@param import wayberm.OpenDriveImport
---@return fun(roads: wayberm.Road[])
function furnishing.plan(tables, import)
  local shown, speed_limits = {}, {}
  for _, list in ipairs { "signals", "objects" } do
    local unknown = {}
    for _, item in ipairs(import[list]) do
      local thing = thing_for(tables[list], item)
      speed_limits[#speed_limits + 1] = thing and thing.speed and item or nil
      if not thing then
        unknown[item.type] = (unknown[item.type] or 0) + 1
      elseif not rule_junction(import, item, thing) then
        shown[#shown + 1] = { item, thing, list == "objects" }
      end
    end
    warn_of_unknown(import, list, unknown)
  end
  limit_speeds(import, speed_limits)
  return function(roads)
    for _, junction in ipairs(import.junctions) do
      if junction.phases then
        import.world:junction { at = junction.position, control = "signals", phases = phases_of(junction, roads) }
      end
    end
    for _, entry in ipairs(shown) do
      show(import.world, roads[entry[1].road], table.unpack(entry))
    end
  end
end

return furnishing
