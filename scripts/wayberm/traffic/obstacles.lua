-- Lets traffic see objects that it does not move, such as the player's car. On each way that one touches, it appears
-- as a road user that has reserved nothing.
local following = require "wayberm.traffic.following"
local path = require "wayberm.traffic.path"
local lines = require "wayberm.traffic.lines"
local wb = require "wayberm"

local obstacles = {}

local ANTICIPATION = 1 -- seconds of its movement that count as part of it
local FASTEST = 100 -- m/s: what moves faster has been put somewhere else
local ROUNDING = 1.2 -- metres of the clearance round it that lie before and behind it, and are given back

---@class wayberm.traffic.Obstacle
---@field object wayberm.Object
---@field length number
---@field position? wayberm.Vec3 At the last look.
---@field legs wayberm.traffic.Leg[]

---@param obstacle wayberm.traffic.Obstacle
function obstacles.forget(obstacle)
  while obstacle.legs[1] do
    path.drop_leg(table.remove(obstacle.legs))
  end
end

---@param area wayberm.traffic.Area
---@param velocity wayberm.Vec3
local function appear(obstacle, area, velocity)
  local way, from, to = area.other, area.other_from, area.other_to
  local forward = (lines.position(way, to + 0.1) - lines.position(way, from - 0.1)):normalized()
  local speed = math.max(velocity:dot(forward), 0)
  local rear = from > 0 and math.min(from + ROUNDING, to) or from
  local front = math.max(to - speed * ANTICIPATION, rear + 0.1)
  local stand_in = { is_obstacle = true, kind = way.kind, front = front, length = front - rear, speed = speed }
  stand_in.reservations, stand_in.held = {}, speed < 1 and "queue" or nil
  stand_in.authority = speed < 1 and rear or math.huge
  table.insert(obstacle.legs, path.make_leg(stand_in, way, 0))
  -- Whichever turn it takes, those who must give way to that see it coming.
  for _, onward in ipairs(speed > 1 and way.next or {}) do
    table.insert(obstacle.legs, path.make_leg(stand_in, onward, way.length))
  end
end

---@param obstacle wayberm.traffic.Obstacle
---@param overlaps wayberm.traffic.Overlaps
function obstacles.update(obstacle, overlaps)
  local object = obstacle.object
  obstacles.forget(obstacle)
  if object.removed or object.hidden then
    return
  end
  local position = object.position
  local velocity = (position - (obstacle.position or position)) / following.REACTION
  obstacle.position, velocity = position, velocity:length() < FASTEST and velocity or wb.vec3(0, 0, 0)
  local half = wb.vec3(math.max(obstacle.length / 2 - 0.9, 0.01), 0, 0):rotated(object.rotation)
  half = half:dot(velocity) < 0 and -half or half
  for _, area in ipairs(overlaps:near(position - half, position + half + velocity * ANTICIPATION)) do
    appear(obstacle, area, velocity)
  end
end

return obstacles
