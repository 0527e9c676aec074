-- What stops a car: its body is a box, which is cast along each step's way. Where that touches something, the car loses
-- its speed against it and slides along it for the rest of the step. Floors are left to the wheels.
local chassis = require "wayberm.vehicle.chassis"
local wb = require "wayberm"

local sqrt, vec3 = math.sqrt, wb.vec3

local DEGREES = 180 / math.pi
local CLEARANCE = 0.4 -- what is lower, such as a kerb, goes under the wheels
local SIZE = vec3(4.4, 1.4 - CLEARANCE, 1.76)
local SKIN = 0.002 -- the gap that is kept, so that sliding along a wall does not catch on its seams
local MOST_SLIDES = 4 -- in a step; a car that needs more is wedged
local SCRAPE = 0.25 -- speed lost along a wall, for each m/s lost against it
local FOOT = 0.05 -- how far in front of a wall the floor at its foot is looked for
-- A car that drives itself casts a larger box along twice the way of its next steps. If that is free, they cast none.
local ROOMY_SIZE, STEPS_AHEAD = SIZE + vec3(2, 0, 1.2), 3

local bumpers = { SIZE = SIZE, CLEARANCE = CLEARANCE }

---What a car ran into.
---@class wayberm.CarHit: wayberm.Contact
---@field speed number At which the two closed, in m/s.

---How far the floor at the foot of a contact lies above the car's own. A nose that has dug into a ramp at speed meets
---what the ramp hides, such as the edge of the platform that it leads to.
---@param body wayberm.Chassis
---@param contact wayberm.Contact
---@param from wayberm.Vec3 where the body was cast from
---@return number
local function floor_above(body, contact, from)
  local foot = contact.position + contact.normal * FOOT
  local height, _, _, upward = chassis.floor(body, foot.x, foot.z, foot.y + CLEARANCE, foot.y + CLEARANCE)
  if not height or upward < chassis.LEAST_UPWARD then
    return 0
  end
  local up = vec3(0, 1, 0):rotated(vec3(body.roll, body.yaw, body.pitch) * DEGREES)
  return (vec3(foot.x, height, foot.z) - from):dot(up)
end

---@param body wayberm.Chassis
---@param size wayberm.Vec3
---@param motion wayberm.Vec3
---@return wayberm.Contact?
local function cast_box(body, size, x, y, z, motion)
  local rotation = vec3(body.roll * DEGREES, body.yaw * DEGREES % 360, body.pitch * DEGREES)
  return body.world:boxcast(vec3(x, y + CLEARANCE, z), rotation, size, motion, body.object, chassis.STEEPEST)
end

---The first thing in the body's way that stands higher than its clearance over the floor there.
---@param body wayberm.Chassis
---@param motion wayberm.Vec3
---@return wayberm.Contact?
local function cast(body, x, y, z, motion)
  local contact = cast_box(body, SIZE, x, y, z, motion)
  local lift = contact and floor_above(body, contact, vec3(x, y, z) + motion * contact.share) or 0
  if lift > FOOT then
    return cast_box(body, SIZE, x, y + lift, z, motion)
  end
  return contact
end

---@param body wayberm.Chassis
---@param x number
---@param y number
---@param z number
---@return boolean
local function is_way_free(body, x, y, z)
  if body.steps_seen == 0 then
    local scale = 2 * STEPS_AHEAD
    local ahead = vec3((body.x - x) * scale, (body.y - y) * scale, (body.z - z) * scale)
    body.steps_seen, body.is_free = STEPS_AHEAD, not cast_box(body, ROOMY_SIZE, x, y, z, ahead)
  end
  body.steps_seen = body.steps_seen - 1
  return body.is_free
end

---Takes away the body's speed against what it touches, down to that at which the thing draws away.
---@param body wayberm.Chassis
---@param contact wayberm.Contact
---@param arm wayberm.Vec3 from the body's origin to the contact
---@param normal wayberm.Vec3 level
---@return number speed at which the two closed
local function knock(body, contact, arm, normal)
  local coming = contact.velocity:dot(normal)
  local lost = chassis.knock(body, arm.x, arm.z, normal.x, normal.z, math.max(-coming, 0))
  local kept = math.max(0, 1 - SCRAPE * math.max(lost, 0) / (sqrt(body.vx ^ 2 + body.vz ^ 2) + 0.01))
  if coming >= 0 then
    body.vx, body.vz = body.vx * kept, body.vz * kept
  end
  return lost + math.max(coming, 0)
end

---Takes the body from where the step began towards where its wheels have brought it, as far as there is room.
---@param body wayberm.Chassis
---@param x number where the step began
---@param y number
---@param z number
---@param looks_ahead boolean
---@return wayberm.CarHit? hardest
function bumpers.step(body, x, y, z, looks_ahead)
  if looks_ahead and is_way_free(body, x, y, z) then
    return nil
  end
  local motion = vec3(body.x - x, body.y - y, body.z - z)
  local contact = cast(body, x, y, z, motion)
  if not contact then
    return nil
  end
  local at, hardest = vec3(x, y, z), nil
  for _ = 1, MOST_SLIDES do
    local level = vec3(contact.normal.x, 0, contact.normal.z)
    local normal = level:normalized()
    at = at + motion * contact.share + normal * ((contact.depth + SKIN) / level:length())
    motion = motion * (1 - contact.share)
    motion = motion - normal * math.min(motion:dot(contact.normal) / level:length(), 0)
    ---@cast contact wayberm.CarHit
    contact.speed = knock(body, contact, contact.position - at, normal)
    hardest = contact.speed > (hardest and hardest.speed or 0) and contact or hardest
    contact = cast(body, at.x, at.y, at.z, motion)
    if not contact then
      body.x, body.z = at.x + motion.x, at.z + motion.z
      return hardest
    end
  end
  body.x, body.z = x, z
  return hardest
end

return bumpers
