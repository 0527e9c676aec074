-- Moves a road user along its path, and its object with it.
local path = require "wayberm.traffic.path"

local motion = {}

local DEGREES = 180 / math.pi
local EASING = 8 -- per second: how fast a car takes the road's lean, and a walker a new heading

local atan, leg_at, pi, sqrt = math.atan, path.leg_at, math.pi, math.sqrt

---Blends a point of a car's path with the same place on the way that it is leaving.
local function blend(change, place, x, y, z)
  local share, way = math.max(0, math.min((place - change.from) / change.length, 1)), change.leg.way
  local old_x, old_y, old_z = way.line:point(way.first + place - change.leg.start)
  local left = place < change.leg.start and 0 or 1 - share * share * (3 - 2 * share)
  return x + (old_x - x) * left, y + (old_y - y) * left, z + (old_z - z) * left
end

---Both axles keep to the line, so the body cuts a bend as a real one does.
---@param user wayberm.RoadUser
---@param share number how much of the way to its new lean or heading it goes
---@return number x
---@return number y
---@return number z
---@return number roll
---@return number yaw
---@return number pitch
function motion.pose(user, share)
  local middle, half = user.front - user.length / 2, user.kind.wheelbase / 2
  local rear_leg, front_leg = user.path[1], user.path[1]
  if middle + half > rear_leg.start + rear_leg.way.length then
    rear_leg, front_leg = leg_at(user, middle - half), leg_at(user, middle + half)
  end
  local ax, ay, az = rear_leg.way.line:point(rear_leg.way.first + middle - half - rear_leg.start)
  local bx, by, bz = front_leg.way.line:point(front_leg.way.first + middle + half - front_leg.start)
  if user.change then
    ax, ay, az = blend(user.change, middle - half, ax, ay, az)
    bx, by, bz = blend(user.change, middle + half, bx, by, bz)
  end
  local dx, dz = bx - ax, bz - az
  local span = sqrt(dx * dx + dz * dz) + 1e-9
  local x, y, z, yaw = (ax + bx) / 2, (ay + by) / 2, (az + bz) / 2, atan(-dz, dx)
  if not user.kind.drives then
    -- A pavement's line has corners, round which a walker's place beside it follows slowly.
    user.yaw = user.yaw + ((yaw - user.yaw + pi) % (2 * pi) - pi) * share
    user.aside_x = user.aside_x + (-dz / span * user.offset - user.aside_x) * share / 4
    user.aside_z = user.aside_z + (dx / span * user.offset - user.aside_z) * share / 4
    return x + user.aside_x, y, z + user.aside_z, 0, user.yaw * DEGREES, 0
  end
  user.roll = user.roll + (user.wanted_roll - user.roll) * share
  return x, y, z, user.roll, yaw * DEGREES, atan(by - ay, span) * DEGREES
end

---@param user wayberm.RoadUser
---@param dt number
---@return boolean moved or has just stopped
function motion.advance(user, dt)
  local speed, room = user.speed + user.acceleration * dt, (user.limit - user.front) / dt
  speed = speed < room and speed or room
  if speed <= 0 and user.speed == 0 then
    return false
  end
  user.speed = speed > 0 and speed or 0
  user.front = user.front + user.speed * dt
  user.object:move(motion.pose(user, EASING * dt))
  return true
end

return motion
