-- Moves a road user along its path, and its object with it.
--
-- Its pose is worked out for a place a little way ahead, and until it gets there is interpolated by distance.
local path = require "wayberm.traffic.path"

local motion = {}

local DEGREES = 180 / math.pi
local SECONDS_AHEAD, LEAST_AHEAD = 0.1, 0.15 -- how far ahead that place is: in time, and at least in metres
local ROLL_EASING, SIDE_EASING = 0.5, 0.2 -- shares of the way to a car's new lean, and to a walker's new side

local atan, leg_at, sqrt = math.atan, path.leg_at, math.sqrt

---@class wayberm.traffic.Glide
---@field from number Where the user's front is in the first pose.
---@field to number
---@field first number[] x, y, z, roll, yaw and pitch
---@field last number[]
---@field aside_x number A walker's place beside its line, which follows the line's corners slowly.
---@field aside_z number

---A point of a user's path, blended with the same place on the way that it is leaving.
local function point_at(user, place)
  local leg, change = leg_at(user, place), user.change
  local x, y, z = leg.way.line:point(leg.way.first + place - leg.start)
  if not change or place < change.leg.start then
    return x, y, z
  end
  local share, way = math.max(0, math.min((place - change.from) / change.length, 1)), change.leg.way
  local old_x, old_y, old_z = way.line:point(way.first + place - change.leg.start)
  local left = 1 - share * share * (3 - 2 * share)
  return x + (old_x - x) * left, y + (old_y - y) * left, z + (old_z - z) * left
end

---Sets the last pose of a user's glide. Both axles keep to the line, so the body cuts a bend as a real one does.
---@param eases boolean from the first pose
local function aim(user, front, eases)
  local glide, middle, half = user.glide, front - user.length / 2, user.kind.wheelbase / 2
  local ax, ay, az = point_at(user, middle - half)
  local bx, by, bz = point_at(user, middle + half)
  local dx, dz, first, last = bx - ax, bz - az, glide.first, glide.last
  local span, roll, pitch = sqrt(dx * dx + dz * dz) + 1e-9, 0, 0
  if user.kind.drives then
    roll, pitch = eases and first[4] + (user.roll - first[4]) * ROLL_EASING or user.roll, atan(by - ay, span) * DEGREES
  else
    local share = eases and SIDE_EASING or 1
    glide.aside_x = glide.aside_x + (-dz / span * user.offset - glide.aside_x) * share
    glide.aside_z = glide.aside_z + (dx / span * user.offset - glide.aside_z) * share
  end
  last[1], last[2], last[3] = (ax + bx) / 2 + glide.aside_x, (ay + by) / 2, (az + bz) / 2 + glide.aside_z
  last[4], last[5], last[6], glide.to = roll, atan(-dz, dx) * DEGREES, pitch, front
end

---Shows a user where it is on its path, without the move being drawn.
---@param user wayberm.RoadUser
function motion.jump(user)
  user.glide = { from = user.front, to = user.front, first = {}, last = {}, aside_x = 0, aside_z = 0 }
  aim(user, user.front, false)
  local pose = user.glide.last
  user.object:place({ pose[1], pose[2], pose[3] }, { pose[4], pose[5], pose[6] })
  user.object.hidden = false
end

---@param user wayberm.RoadUser
---@param dt number
---@return boolean moved or has just stopped
function motion.advance(user, dt)
  local speed, room = user.speed + user.acceleration * dt, (user.limit - user.front) / dt
  speed = speed < room and speed or room
  if speed <= 0 then
    local has_stopped = user.speed > 0
    user.speed = 0
    return has_stopped
  end
  local front, glide = user.front + speed * dt, user.glide
  user.speed, user.front = speed, front
  if front >= glide.to then
    glide.from, glide.first, glide.last = glide.to, glide.last, glide.first
    aim(user, front + math.max(speed * SECONDS_AHEAD, LEAST_AHEAD), true)
    glide.first[5] = glide.last[5] + (glide.first[5] - glide.last[5] + 180) % 360 - 180
  end
  local a, b, t = glide.first, glide.last, (front - glide.from) / (glide.to - glide.from)
  local x, y, z = a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t, a[3] + (b[3] - a[3]) * t
  user.object:move(x, y, z, a[4] + (b[4] - a[4]) * t, a[5] + (b[5] - a[5]) * t, a[6] + (b[6] - a[6]) * t)
  return true
end

return motion
