-- Works a car's controls so that it follows a line: it steers for a point a little way ahead, and keeps to a speed from
-- which it can still brake for every bend, crest and slippery patch in sight.
local chassis = require "wayberm.vehicle.chassis"

local abs, cos, sin, sqrt, min, max = math.abs, math.cos, math.sin, math.sqrt, math.min, math.max

local GRAVITY, WHEELBASE = chassis.GRAVITY, 2 * chassis.AXLE
local STEER_EVERY, PLAN_EVERY = 2, 12 -- of its steps, which take 1/30 s
local CORNERING, BRAKING = 0.5, 0.4 -- the shares of the grip that it plans to use
local REACTION = 0.55 -- seconds, from seeing a bend to braking for it
local MOST_SIGHT = 400
local SHORT, ARRIVED = 1.7, 2.4 -- metres from the end: where it means to stop, with its wheels still on the road

local driver = {}

---@alias wayberm.DrivenLine wayberm.Route|wayberm.Lane|wayberm.RoadLine

---@class wayberm.Driver
---@field line wayberm.DrivenLine
---@field length number Of the line; infinite for a closed road.
---@field s number
---@field following? wayberm.DrivenLine
---@field onward? fun(): wayberm.DrivenLine? Asked once, as the end comes in sight.
---@field pass fun(line: wayberm.DrivenLine) Told when it drives on to the following line.
---@field allowed number The speed that the last plan allows.
---@field braking? number The deceleration that the last plan counts on.
---@field poor_grip number The worst that it has seen ahead,
---@field poor_until number and the `s` at which it saw that.
---@field tick integer

---@param self wayberm.Driver
---@param line wayberm.DrivenLine
---@param s number
function driver.take(self, line, s)
  local closed = type(line) == "table" and line.closed
  self.line, self.length, self.s, self.following = line, closed and math.huge or line.length, s, nil
end

---@param self wayberm.Driver
---@param s number
---@return number x, number y, number z, number curvature
local function point(self, s)
  if s > self.length and self.following then
    return self.following:point(s - self.length)
  end
  return self.line:point(s)
end

---@param self wayberm.Driver
---@return number
local function last_s(self)
  return self.length + (self.following and self.following.length or 0)
end

---@param self wayberm.Driver
---@param body wayberm.Chassis
---@param world wayberm.World
---@param far number the furthest `s` that it looks at
---@return number
local function grip_ahead(self, body, world, far)
  local x, y, z = point(self, far)
  local height, grip = world:ground(x, z, y + 0.5)
  if height and (grip <= self.poor_grip or self.s > self.poor_until) then
    self.poor_grip, self.poor_until = grip, far
  end
  return max(min(self.poor_grip, body.grip, 1.2), 0.05)
end

---@param self wayberm.Driver
---@param body wayberm.Chassis
---@param world wayberm.World
---@param speed number
local function plan(self, body, world, speed)
  local sight =
    min(15 + speed * REACTION + speed ^ 2 / (2 * BRAKING * GRAVITY * max(min(self.poor_grip, 1), 0.05)), MOST_SIGHT)
  if self.onward and not self.following and self.s + sight > self.length then
    self.following = self.onward()
    self.onward = self.following and self.onward
  end
  local grip = grip_ahead(self, body, world, self.s + sight)
  local stride, last = max(3, speed * 0.2), last_s(self)
  local _, behind = point(self, self.s - stride)
  local _, start, _, curvature = point(self, self.s)
  local here, least = start, math.huge
  for ahead = 0, min(sight, last - self.s - stride), stride do
    local _, next_height, _, next_curvature = point(self, self.s + ahead + stride)
    -- Over a crest the car grows light, which costs grip as a bend does.
    local crest = self.s + ahead > stride and max(0, (2 * here - behind - next_height) / stride ^ 2) or 0
    local there = CORNERING * grip * GRAVITY / (abs(curvature) + CORNERING * grip * crest * 2 + 1e-6)
    local shed = 2 * GRAVITY * (BRAKING * grip * max(ahead - speed * REACTION, 0) + min(here - start, 0))
    least = min(least, there + max(shed, 0))
    behind, here, curvature = here, next_height, next_curvature
  end
  self.allowed, self.braking = sqrt(least), BRAKING * grip * GRAVITY
end

---Moves `s` to where the car now is.
---@param self wayberm.Driver
---@param body wayberm.Chassis
local function keep_track(self, body)
  local from = max(min(self.s, last_s(self) - 1), 0)
  local x, _, z = point(self, from)
  local to_x, _, to_z = point(self, from + 1)
  local dx, dz = to_x - x, to_z - z
  self.s = from + min(max(((body.x - x) * dx + (body.z - z) * dz) / (dx * dx + dz * dz + 1e-6), -1), 8)
  if self.s > self.length and self.following then
    self.poor_until = self.poor_until - self.length
    driver.take(self, self.following, self.s - self.length)
    self.pass(self.line)
  end
end

---The angle of the front wheels that brings the car round to a point ahead.
---@param self wayberm.Driver
---@param body wayberm.Chassis
---@param speed number
---@return number
local function aim(self, body, speed)
  local x, _, z = point(self, self.s + 2.5 + 0.4 * speed)
  local dx, dz, c, s = x - body.x, z - body.z, cos(body.yaw), sin(body.yaw)
  -- At speed, where it is going counts for more than where it points.
  local fx, fz = body.vx + 3 * c, body.vz - 3 * s
  local aside = (dz * fx - dx * fz) / (sqrt(fx * fx + fz * fz) + 1e-6)
  if dx * c - dz * s < 0 and last_s(self) - self.s > 2 * ARRIVED then
    return aside < 0 and -1 or 1
  end
  local curvature = 2 * aside / max(dx * dx + dz * dz, 4)
  return math.atan(WHEELBASE * curvature) + 0.12 * (curvature * speed + body.yaw_rate)
end

---Counts a step, and says whether it is one in which the driver acts.
---@param self wayberm.Driver
---@return boolean
function driver.is_due(self)
  self.tick = self.tick + 1
  return self.tick % STEER_EVERY == 0
end

---@param self wayberm.Driver
---@param body wayberm.Chassis
---@param world wayberm.World
---@param speed number forward
---@param limit number
---@return number wheel_angle
---@return number pedal from -1, a full brake, to 1
---@return boolean arrived
function driver.step(self, body, world, speed, limit)
  speed = max(speed, 0)
  keep_track(self, body)
  if self.tick % PLAN_EVERY == 0 or not self.braking then
    plan(self, body, world, speed)
  end
  local left = last_s(self) - self.s
  local wanted = min(limit, self.allowed, sqrt(2 * self.braking * max(left - SHORT - 0.25 * speed, 0)))
  local pedal = (wanted - speed) * 0.5 + 0.05 + 1.7 * sin(body.pitch)
  if pedal < 0 then
    pedal = pedal * 0.5
  elseif body.sliding then
    pedal = min(pedal, body.grip * 0.6)
  end
  return aim(self, body, speed), wanted < 0.1 and -1 or min(max(pedal, -1), 1), left < ARRIVED and speed < 0.5
end

return driver
