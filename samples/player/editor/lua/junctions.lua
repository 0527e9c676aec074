-- The world's junctions as the editor needs them: each with the settings that reach it, its arms and their lanes.
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local plan = require "editor.plan"
local roads = require "editor.roads"
local scene = require "editor.scene"

---Degrees: an arm surely leads straight on within the first, and is surely a turn beyond the second.
local STRAIGHT_WITHIN, TURN_BEYOND = 30, 45
---Metres from the junction's ground at which an arm's lanes are looked for.
local LANE_INSET = 1
---How many lanes may lie between there and the turns.
local MAX_LINKS = 4
---Metres: a junction that has moved further than this is another one.
local SAME_PLACE = 25

local junctions = { TURNS = { "left", "straight", "right" } }

---@class editor.Junction
---@field value wayberm.Junction
---@field position wayberm.Vec3
---@field settings? editor.Thing
---@field arms? editor.Arm[]

---@class editor.Arm
---@field road editor.Thing
---@field s number
---@field direction "forward"|"backward"
---@field has_twin boolean Its road has another arm here.
---@field mouth wayberm.Vec3 On the centreline, where the junction's ground ends.
---@field yaw number In which it leaves.
---@field turns table<string, true> Those that there is a road for.
---@field lanes { offset: number, width: number, turns: table<string, true> }[] That arrive, from the driver's left.

local function nearest_of(list, place)
  local best, least = nil, math.huge
  for _, each in ipairs(list) do
    local distance = plan.distance(each.position, place)
    if distance < least then
      best, least = each, distance
    end
  end
  return best, least
end

---@return editor.Junction[]
function junctions.all()
  return scene.cached(junctions.all, function()
    local list, distances = {}, {}
    for i, value in ipairs(scene.world:junctions()) do
      list[i] = { value = value, position = value.position }
    end
    for _, settings in ipairs(scene.things "junction") do
      local reached, distance = nearest_of(list, paths.spot(settings.keys, { "at" }))
      if reached and distance <= (distances[reached] or distance) then
        reached.settings, distances[reached] = settings, distance
      end
    end
    return list
  end)
end

---@param place editor.Location
---@return editor.Junction?
function junctions.at(place)
  local nearest, distance = nearest_of(junctions.all(), place)
  return distance < SAME_PLACE and nearest or nil
end

local function turns_of(lane)
  for _ = 1, MAX_LINKS do
    local following = lane.next
    if not following[1] or following[1].turn then
      break
    end
    lane = following[1]
  end
  local turns = {}
  for _, turn in ipairs(lane.next) do
    if turn.turn and turn.turn ~= "back" and not turn.changes_lane then
      turns[turn.turn] = true
    end
  end
  return turns
end

local function arriving_lanes(arm)
  local road, outward, lanes = arm.road.value, arm.direction == "forward" and 1 or -1, {}
  local s = arm.s + outward * LANE_INSET
  for _, across in ipairs(roads.lanes(road, s)) do
    local offset = (across.low + across.high) / 2
    local sample = road:at(s, offset)
    local lane, along
    if across.kind == "car" then
      lane, along = scene.world:lane(sample.position)
    end
    if lane and lane:at(along).forward:dot(sample.forward) * outward < 0 then
      local found = { offset = -outward * offset, width = across.high - across.low, turns = turns_of(lane) }
      table.insert(lanes, outward > 0 and 1 or #lanes + 1, found)
    end
  end
  return lanes
end

local function possible_turns(arm, arms)
  local turns = {}
  for _, lane in ipairs(arm.lanes) do
    for turn in pairs(lane.turns) do
      turns[turn] = true
    end
  end
  for _, other in ipairs(arms) do
    local bend = numbers.angle(other.yaw - arm.yaw - 180)
    turns.straight = other ~= arm and math.abs(bend) < STRAIGHT_WITHIN or turns.straight
    turns.left = other ~= arm and bend > TURN_BEYOND or turns.left
    turns.right = other ~= arm and bend < -TURN_BEYOND or turns.right
  end
  return turns
end

---@param junction editor.Junction
---@return editor.Arm[]
function junctions.arms(junction)
  if junction.arms then
    return junction.arms
  end
  local arms, counts = {}, {}
  for _, given in ipairs(junction.value.arms) do
    local road, sample = scene.road_thing(given.road), given.road:at(given.s)
    if road then
      local arm = { road = road, s = given.s, direction = given.direction, mouth = sample.position }
      arm.yaw = plan.yaw(given.direction == "forward" and sample.forward or -sample.forward)
      arm.lanes = arriving_lanes(arm)
      arms[#arms + 1], counts[road] = arm, (counts[road] or 0) + 1
    end
  end
  for _, arm in ipairs(arms) do
    arm.has_twin, arm.turns = counts[arm.road] > 1, possible_turns(arm, arms)
  end
  junction.arms = arms
  return arms
end

return junctions
