-- A road, read as a route is: a line down its first forward lane, sampled as it is needed.
local SPACING = 2
local KEPT = 256 -- samples: more than a driver looks ahead
local SEARCH_STEP = 0.25

---@class wayberm.RoadLine
---@field length number
---@field closed boolean
---@field road wayberm.Road
---@field private world wayberm.World
---@field private offset? number
---@field private samples table<integer, table>
---@field private lanes table<wayberm.Profile, table> where the lane was last found, and between which widths
local RoadLine = {}
RoadLine.__index = RoadLine

---@param world wayberm.World
---@param road wayberm.Road
---@param offset? number from the centreline, in place of a lane's
---@return wayberm.RoadLine
function RoadLine.new(world, road, offset)
  local line = { world = world, road = road, offset = offset, length = road.length, samples = {}, lanes = {} }
  line.closed = road.closed == true
  return setmetatable(line, RoadLine)
end

---The middle of the forward lane that lies nearest to the centreline on one side, if there is one.
---@private
---@param s number
---@param side -1|1
---@param width number
---@return number?
function RoadLine:search(s, side, width)
  local first, lane
  for u = SEARCH_STEP / 2, width, SEARCH_STEP do
    local place = self.road:at(s, side * u).position
    local ground = self.world:probe(place.x, place.z, place.y + 0.5)
    local found = ground and ground.road == self.road and ground.lane
    if first and found ~= lane then
      return side * (first + u - SEARCH_STEP) / 2
    elseif not first and found and found.kind == "car" and found.direction ~= "backward" then
      first, lane = u, found
    end
  end
  return first and side * (first + width) / 2
end

---@private
---@param s number
---@return number
function RoadLine:lane_offset(s)
  -- At its very ends the ground may be the next road's.
  s = self.closed and s or math.max(math.min(s, self.length - SEARCH_STEP), SEARCH_STEP)
  local here = self.road:at(s)
  local known = self.lanes[here.profile]
  if known and known.left == here.left_width and known.right == here.right_width then
    return known.offset
  end
  local offset = self:search(s, 1, here.right_width) or self:search(s, -1, here.left_width)
  local ground = self.world:probe(here.position.x, here.position.z, here.position.y + 0.5)
  -- A junction has no lanes, and a road with none is driven down its middle.
  local in_junction = ground and ground.junction
  offset = offset or in_junction and known and known.offset or (here.right_width - here.left_width) / 2
  if not in_junction then
    self.lanes[here.profile] = { left = here.left_width, right = here.right_width, offset = offset }
  end
  return offset
end

---Where the innermost forward lane of the graph lies, on the side of a rough offset. Unlike the ground's lanes, those
---of the graph merge and branch without a jump.
---@private
---@param s number
---@param rough number
---@return number
function RoadLine:along_lanes(s, rough)
  local here = self.road:at(s, rough)
  local lane, offset = self.world:lane(here.position), nil
  while lane and lane.road == self.road do
    local place = lane:at(lane:nearest(here.position).s)
    local own = rough + (place.position - here.position):dot(here.right)
    if place.forward:dot(here.forward) < 0 or offset and own * offset <= 0 then
      break
    end
    offset = own
    lane = lane[offset > 0 and "left" or "right"]
  end
  return offset or rough
end

---@private
---@param index integer
---@return table
function RoadLine:sample(index)
  local sample = self.samples[index % KEPT]
  if not sample or sample.index ~= index then
    local s = index * SPACING
    local offset = self.offset or self:along_lanes(s, self:lane_offset(s))
    local at = self.road:at(s, offset)
    local x, y, z = at.position:unpack()
    sample = { x, y, z, at.curvature / math.max(1 - at.curvature * offset, 0.1), index = index }
    self.samples[index % KEPT] = sample
  end
  return sample
end

---@param s number
---@return number x, number y, number z, number curvature
function RoadLine:point(s)
  s = self.closed and s or math.min(math.max(s, 0), self.length)
  local index = math.floor(s / SPACING)
  local a, b = self:sample(index), self:sample(index + 1)
  local span = self.closed and SPACING or math.min(SPACING, self.length - index * SPACING)
  local t = span > 0 and (s - index * SPACING) / span or 0
  return a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, a[3] + (b[3] - a[3]) * t, a[4] + (b[4] - a[4]) * t
end

---@param position wayberm.Position
---@return { s: number }
function RoadLine:nearest(position)
  return self.road:nearest(position)
end

return RoadLine
