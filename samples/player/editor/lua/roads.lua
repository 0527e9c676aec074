-- Questions about the scene's roads that several tools ask.
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local scene = require "editor.scene"

---Bends that are wider than this, in metres, read as straight.
local STRAIGHT_RADIUS = 5000
local MEASURE_SAMPLES = 24
---Metres by which a place may leave its line for the sake of whole numbers.
local ROUNDING_SLACK = 0.3

local roads = {}

---The scene's roads whose ground lies within reach, the nearest first. Previews of new roads do not count.
---@param place editor.Location
---@param reach number
---@return editor.Thing[]
function roads.around(place, reach)
  local found = {}
  for _, near in ipairs(scene.world:roads_near({ place.x, place.z }, reach)) do
    found[#found + 1] = scene.road_thing(near.road)
  end
  return found
end

---@class editor.Beside: wayberm.Nearest
---@field thing editor.Thing
---@field sample wayberm.RoadSample Of the centreline there.
---@field clearance number From that side's edge; negative on the road.

---The road whose ground is nearest to a place.
---@param place editor.Location
---@param reach number
---@param ignored? table<editor.Thing, any>
---@return editor.Beside?
function roads.nearest(place, reach, ignored)
  local best
  for _, thing in ipairs(roads.around(place, reach)) do
    if not (ignored and ignored[thing]) then
      local near = thing.value:nearest { place.x, place.z }
      near.thing, near.sample = thing, thing.value:at(near.s)
      near.clearance = near.distance - (near.offset < 0 and near.sample.left_width or near.sample.right_width)
      best = (not best or near.clearance < best.clearance) and near or best
    end
  end
  return best
end

---The roundest numbers that are still on a line along a road.
---@param road wayberm.Road
---@param s number
---@param offset? number
---@return editor.Location
function roads.round_place(road, s, offset)
  local position = road:at(s, offset).position
  local x, z = numbers.round(position.x, 1), numbers.round(position.z, 1)
  if math.abs(road:nearest({ x, z }).offset - (offset or 0)) > ROUNDING_SLACK then
    x, z = numbers.round(position.x, 0.1), numbers.round(position.z, 0.1)
  end
  return { x = x, y = position.y, z = z }
end

---@class editor.LanePlace
---@field low number The offset of its left edge.
---@field high number
---@field kind string

---The lanes across a road, from its left to its right.
---@param road wayberm.Road
---@param s number
---@return editor.LanePlace[]
function roads.lanes(road, s)
  local lanes = {}
  for _, place in ipairs(road:layout(s)) do
    local section = place.section
    local inner, outer = place.inner, place.outer
    if section.mirrored then
      inner, outer = outer, inner
    end
    for _, lane in ipairs(section.lanes or {}) do
      local scale = (outer - inner) / section.width
      local a, b = inner + lane.from * scale, inner + lane.to * scale
      lanes[#lanes + 1] = { low = math.min(a, b), high = math.max(a, b), kind = lane.kind or "car" }
    end
  end
  table.sort(lanes, function(a, b)
    return a.low < b.low
  end)
  return lanes
end

---@param road wayberm.Road
---@param s number
---@param offset number
---@return editor.LanePlace?
function roads.lane_at(road, s, offset)
  for _, lane in ipairs(roads.lanes(road, s)) do
    if offset >= lane.low and offset <= lane.high then
      return lane
    end
  end
end

---A road's length, with its steepest grade and its tightest radius.
---@param road wayberm.Road
---@param from? number Looks at the grade and the radius only from here...
---@param to? number ...to here.
---@return string
function roads.measure(road, from, to)
  from, to = from or 0, to or road.length
  local grade, curvature, at = 0, 0, road.at
  for i = 0, MEASURE_SAMPLES do
    local sample = at(road, from + (to - from) * i / MEASURE_SAMPLES)
    grade = math.max(grade, math.abs(math.tan(math.asin(sample.forward.y))))
    curvature = math.max(curvature, math.abs(sample.curvature))
  end
  local bend = curvature * STRAIGHT_RADIUS > 1 and ("radius %.0f m"):format(1 / curvature) or "straight"
  return ("%.0f m · grade %s%% · %s"):format(road.length, numbers.text(numbers.round(100 * grade, 0.1)), bend)
end

---How many of a road's points lie before an `s`.
---@param thing editor.Thing
---@param s number
---@return integer
function roads.points_before(thing, s)
  local count = 0
  while count < #(thing.keys.points or {}) and thing.value:s_of(count + 1) < s do
    count = count + 1
  end
  return count
end

---Whether a road's heights are its own anywhere, and not all the terrain's.
---@param thing editor.Thing
---@return boolean
function roads.has_pinned_heights(thing)
  for i, spot in ipairs(paths.spots(thing.keys, "points")) do
    if spot.y or thing.keys.points[i].above then
      return true
    end
  end
  return thing.keys.elevation ~= nil
end

---The profile that a road has from one of its points on, stretches aside.
---@param thing editor.Thing
---@param index integer
---@return editor.Thing|string|nil
function roads.profile_from(thing, index)
  for i = index, 1, -1 do
    if thing.keys.points[i].profile then
      return thing.keys.points[i].profile
    end
  end
  return thing.keys.profile
end

return roads
