-- The lines that traffic needs and the lane graph does not have: one beside a lane, and one that turns round.
local wb = require "wayberm"

local lines = {}

local STEP = 0.5 -- metres between a line's points

---Like a lane, it is read by true distance.
---@class wayberm.traffic.Line
---@field length number
---@field package points number[] x, y and z, evenly spaced
local Line = {}
Line.__index = Line

---@param s number
---@return number x
---@return number y
---@return number z
function Line:point(s)
  local points = self.points
  local steps = #points // 3 - 1
  local along = math.max(0, math.min(s / self.length, 1)) * steps
  local i = math.min(math.floor(along), steps - 1)
  local share, at = along - i, 3 * i
  local x, y, z = points[at + 1], points[at + 2], points[at + 3]
  return x + (points[at + 4] - x) * share, y + (points[at + 5] - y) * share, z + (points[at + 6] - z) * share
end

---@param corners wayberm.Vec3[] at least two, however they are spaced
---@return wayberm.traffic.Line
local function through(corners)
  local reached = { 0 }
  for i = 2, #corners do
    reached[i] = reached[i - 1] + math.max((corners[i] - corners[i - 1]):length(), 1e-6)
  end
  local length, points, i = reached[#corners], {}, 2
  local steps = math.max(math.ceil(length / STEP), 8)
  for step = 0, steps do
    local s = length * step / steps
    while i < #corners and reached[i] < s do
      i = i + 1
    end
    local share = (s - reached[i - 1]) / (reached[i] - reached[i - 1])
    local point = corners[i - 1] + (corners[i] - corners[i - 1]) * share
    points[3 * step + 1], points[3 * step + 2], points[3 * step + 3] = point:unpack()
  end
  return setmetatable({ length = length, points = points }, Line)
end

---Part of a lane, moved to its right by an offset that changes evenly from one end of the lane to the other.
---@param lane wayberm.Lane
---@param from number
---@param to number
---@param first_offset number
---@param last_offset number
---@return wayberm.traffic.Line
function lines.beside(lane, from, to, first_offset, last_offset)
  local corners, steps = {}, math.max(math.ceil(to - from), 1)
  for i = 0, steps do
    local s = from + (to - from) * i / steps
    corners[i + 1] = lane:at(s, first_offset + (last_offset - first_offset) * s / math.max(lane.length, 1e-6)).position
  end
  return through(corners)
end

---A half circle from one lane into an oncoming one, as a cubic Bezier curve. Where the two are one line, it is a loop.
---@param from wayberm.Vec3
---@param to wayberm.Vec3
---@param forward wayberm.Vec3 the direction of travel at `from`
---@param outward wayberm.Vec3 towards the kerb there
---@return wayberm.traffic.Line
function lines.u_turn(from, to, forward, outward)
  local apart = (to - from):length()
  local ahead, splay = forward * math.max(apart * 2 / 3, 0.8), outward * math.max(0.8 - apart, 0)
  local first, second, corners = from + ahead + splay, to + ahead - splay, {}
  for i = 0, 24 do
    local t, u = i / 24, 1 - i / 24
    corners[i + 1] = from * (u * u * u) + first * (3 * u * u * t) + second * (3 * u * t * t) + to * (t * t * t)
  end
  return through(corners)
end

---@param way wayberm.traffic.Way
---@param s number
---@return wayberm.Vec3
function lines.position(way, s)
  local x, y, z = way.line:point(way.first + s)
  return wb.vec3(x, y, z)
end

return lines
