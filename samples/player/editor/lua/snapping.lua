-- Where the pointer means: the end of a road, a centreline or a lane, a round angle, the grid, or else a round number.
local camera = require "editor.camera"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local plan = require "editor.plan"
local roads = require "editor.roads"
local scene = require "editor.scene"
local theme = require "editor.ui.theme"

---In units of the window: how near the pointer must come to an end, and to a line.
local END_REACH, LINE_REACH = 14, 6
---Metres within which a place lies on a line.
local ON_LINE = 0.1
local ANGLE_STEP, MAX_ANGLE_PULL = 15, 3
---Degrees within which a road that ends in a lane merges with it, as the engine has it.
local MERGE_ANGLE = 30
local GRID_METRES, GRID_DOTS = 5, 4

local snapping = { roads = true, lanes = true, angles = true, grid = false }

---@class editor.Snap: editor.Location
---@field to? string What it has snapped to, in words.
---@field road? editor.Thing
---@field s? number
---@field point? integer The end of that road.
---@field pinned? number The height that a road needs there to meet it.
---@field above? number Or its height over the terrain.

---@class editor.SnapKeys
---@field from? editor.Location Angles are measured at this place...
---@field heading? number ...from this yaw, as well as from east.
---@field roads? boolean Ends, centrelines and lanes count.
---@field ignored? table<editor.Thing, any> But not these.

---Whether one kind of snapping is in force. Alt turns them all off.
---@param kind "roads"|"lanes"|"angles"|"grid"
---@return boolean
function snapping.is_on(kind)
  return snapping[kind] and not input.down.alt
end

---The roundest step that still moves a place by no more than a few units of the window.
---@param place editor.Location With its height.
---@return number
function snapping.step(place)
  local metres = camera.metres_per_unit(place)
  return metres > 0.12 and 1 or metres > 0.05 and 0.5 or 0.1
end

---An angle as a whole number of degrees, drawn towards the round ones.
---@param degrees number
---@return number
function snapping.angle(degrees)
  local round = numbers.round(degrees, ANGLE_STEP)
  local is_near = snapping.is_on "angles" and math.abs(degrees - round) <= MAX_ANGLE_PULL
  return numbers.round(numbers.angle(is_near and round or numbers.round(degrees, 1)), 1)
end

local function rounded(place, step, to)
  return { x = numbers.round(place.x, step), z = numbers.round(place.z, step), to = to }
end

---To an end, or to any other point that a road runs through.
local function to_point(ground, keys)
  local best, least, reach = nil, END_REACH, 4 * END_REACH * camera.metres_per_unit(ground)
  for _, thing in ipairs(roads.around(ground, reach)) do
    local road, spots = thing.value, (keys.ignored or {})[thing] and {} or paths.spots(thing.keys, "points")
    for index, spot in ipairs(spots) do
      local s = plan.distance(spot, ground) < reach and road:s_of(index)
      local position = s and road:at(s).position or spot
      local distance = s and plan.distance(position, spot) < ON_LINE and marks.distance(position) or math.huge
      if distance < least then
        local is_end = not thing.keys.closed and (s < ON_LINE or s > road.length - ON_LINE)
        best = { x = spot.x, y = position.y, z = spot.z, to = is_end and "end" or "point", road = thing, s = s }
        best.point, best.pinned, best.above = is_end and index or nil, spot.y, thing.keys.points[index].above
        least = distance
      end
    end
  end
  return best
end

local function merging_lane(near, from)
  local turn = from and (plan.bearing(from, near.sample.position) - plan.yaw(near.sample.forward)) % 180
  local merges = turn and math.min(turn, 180 - turn) < MERGE_ANGLE and snapping.is_on "lanes"
  local lane = merges and roads.lane_at(near.road, near.s, near.offset)
  return lane and lane.kind == "car" and (lane.low + lane.high) / 2 or nil
end

---The `s` near one at which a road is met squarely, if there is one.
local function square_foot(near, from, reach)
  local foot = from and snapping.is_on "angles" and near.road:nearest { from.x, from.z }
  return foot and math.abs(foot.s - near.s) < reach and foot.s or nil
end

local function to_road(ground, keys)
  local reach = LINE_REACH * camera.metres_per_unit(ground)
  local near = roads.nearest(ground, reach, keys.ignored)
  if not near or near.clearance > 0 and near.distance > reach then
    return nil
  end
  local offset = merging_lane(near, keys.from)
  local square = not offset and square_foot(near, keys.from, reach)
  local snap = roads.round_place(near.road, square or near.s, offset)
  snap.road, snap.s = near.thing, square or near.s
  snap.to = offset and "lane" or square and "centreline, at 90°" or "centreline"
  snap.pinned = roads.has_pinned_heights(near.thing) and numbers.round(snap.y, 0.1) or nil
  return snap
end

local function to_angle(ground, keys)
  local distance, bearing = plan.distance(keys.from, ground), plan.bearing(keys.from, ground)
  local pull = math.min(math.deg(LINE_REACH * camera.metres_per_unit(ground) / distance), MAX_ANGLE_PULL)
  for _, base in ipairs { keys.heading or 0, 0 } do
    local angle = numbers.round(bearing - base, ANGLE_STEP)
    if math.abs(bearing - base - angle) < pull then
      local place = plan.ahead(keys.from, base + angle, numbers.round(distance, snapping.step(ground)))
      local is_square = (base + angle) % 90 == 0
      marks.draped({ keys.from, plan.ahead(keys.from, base + angle, 1.3 * distance) }, false, theme.guide, 1)
      -- Whole metres would turn a short leg by more than it was pulled.
      local step = not is_square and distance > 30 and snapping.step(ground) or 0.1
      return rounded(place, step, ("%d°"):format(math.abs(numbers.angle(angle))))
    end
  end
end

local function to_grid(ground)
  local snap = rounded(ground, GRID_METRES, "grid")
  for i = -GRID_DOTS, GRID_DOTS do
    for k = -GRID_DOTS, GRID_DOTS do
      marks.dot({ x = snap.x + i * GRID_METRES, z = snap.z + k * GRID_METRES }, theme.guide, 0.8)
    end
  end
  return snap
end

---The place under the pointer, with guides drawn to it; or nil in the sky.
---@param keys? editor.SnapKeys
---@return editor.Snap?
function snapping.pointer(keys)
  keys = keys or {}
  local ground = (camera.pointer() or {}).position
  if not ground then
    return nil
  end
  local snap = keys.roads and snapping.is_on "roads" and (to_point(ground, keys) or to_road(ground, keys))
    or snapping.is_on "grid" and to_grid(ground)
    or keys.from and snapping.is_on "angles" and to_angle(ground, keys)
    or rounded(ground, snapping.step(ground))
  if snap.road then
    marks.dot(snap, theme.guide, 8)
  end
  snap.y = snap.y or ground.y
  return snap
end

---A place as a road's point is written.
---@param snap editor.Snap
---@return table
function snapping.written(snap)
  if snap.pinned then
    return { snap.x, snap.pinned, snap.z }
  end
  return { snap.x, snap.z, above = snap.above }
end

---A read-out, with what was snapped to under it.
---@param text string
---@param snap editor.Snap
---@return string
function snapping.caption(text, snap)
  return snap.to and ("%s\nsnapped: %s"):format(text, snap.to) or text
end

---@class editor.RoadPlace
---@field road editor.Thing
---@field s number
---@field offset number
---@field lane? editor.LanePlace The one that it has snapped to the middle of.

---A place in a road's own terms.
---@param road editor.Thing
---@param ground? editor.Location With its height. Default: what is under the pointer.
---@return editor.RoadPlace?
function snapping.on_road(road, ground)
  ground = ground or (camera.pointer() or {}).position
  local near = ground and road.value:nearest { ground.x, ground.y, ground.z }
  if not near then
    return nil
  end
  local lane = snapping.is_on "lanes" and roads.lane_at(road.value, near.s, near.offset) or nil
  local step = snapping.is_on "grid" and GRID_METRES or snapping.step(ground)
  local offset = numbers.round(lane and (lane.low + lane.high) / 2 or near.offset, 0.1)
  local s = math.min(numbers.round(near.s, step), math.floor(road.value.length))
  return { road = road, s = s, offset = offset, lane = lane }
end

---How far the pointer has dragged over the ground, in round numbers.
---@param from editor.Location
---@return editor.Location?
function snapping.shift(from)
  local ground = (camera.pointer() or {}).position
  local step = ground and (snapping.is_on "grid" and GRID_METRES or snapping.step(scene.grounded(from)))
  return ground and rounded({ x = ground.x - from.x, z = ground.z - from.z }, step)
end

return snapping
