-- A body on four sprung wheels. It leans but never rolls over, so three angles describe it. Angles are in radians, and
-- forces are per kilogram. Hundreds of these run each step, so it works on plain numbers and makes no vectors.
local cos, sin, sqrt = math.cos, math.sin, math.sqrt

local GRAVITY = 9.81
local SPRING, DAMPER = 20, 2.8 -- for each wheel: a bounce of 1.4 a second, which dies away in one
local DROOP = GRAVITY / 4 / SPRING -- how far a wheel hangs before it leaves the ground
local BUMP, BUMP_SPRING, BOTTOM = 0.12, 150, 0.3 -- where the spring stiffens, and where the body touches down
local REACH = 1.5 -- ground further above a wheel than this is a bridge or a roof
-- A wheel climbs a step of a model that is this high, and more by this share of what it has rolled since it last felt.
local STEP, RAMP_GRADE = 0.45, 0.8
local MOST_AGE = 12 -- steps, after which even a wheel at rest probes again: the road may have been moved
local WEIGHT_HEIGHT = 0.3
local ROLL_INERTIA, PITCH_INERTIA, YAW_INERTIA = 0.42, 1.7, 1.8
local KNOCK_INERTIA = 4 * YAW_INERTIA -- bodywork gives way before it spins the car
local MOST_SPIN = 0.7 -- radians a second from one knock: a harder one only crumples it further
local MOST_LEAN = 1.2
-- Sideways force per load and radian of slip. The stiffer rear keeps the tail in line.
local FRONT_CORNERING, REAR_CORNERING = 11, 16
-- Tyres take out no more than this share of a slip in a second, or a step would overshoot.
local MOST_SETTLING = 8
local MOST_PULL, POWER, BRAKING, ROLLING = 0.6, 11, 1.6, 0.012 -- as shares of the load; power is that times m/s
-- A wheel that runs up a bank too steep for its grip digs in, which turns the car along the bank.
local DIGGING, MOST_DIGGING = 60, 18
local TOP_REVERSE, DRAG = 9, 0.0005

local chassis = { AXLE = 1.35, TRACK = 0.78, GRAVITY = GRAVITY, DROOP = DROOP, BUMP = BUMP }

---What is steeper, in degrees, is a wall; and the upward part of that slope's normal.
chassis.STEEPEST = 57
chassis.LEAST_UPWARD = cos(math.rad(chassis.STEEPEST))

---Each wheel's place on the body: forward, and to the right.
chassis.ALONG = { chassis.AXLE, chassis.AXLE, -chassis.AXLE, -chassis.AXLE }
chassis.ACROSS = { -chassis.TRACK, chassis.TRACK, -chassis.TRACK, chassis.TRACK }
local ALONG, ACROSS = chassis.ALONG, chassis.ACROSS

---The plane that a wheel last felt.
---@class wayberm.WheelGround
---@field x number
---@field z number
---@field height number
---@field nx number
---@field ny number
---@field nz number
---@field grip number
---@field age number In steps.
---@field depth number How far the wheel's spring is pressed in.

---@class wayberm.Chassis
---@field world wayberm.World
---@field object wayberm.Object
---@field x number Its origin lies on the ground when it is at rest, between the wheels.
---@field y number
---@field z number
---@field vx number
---@field vy number
---@field vz number
---@field roll number
---@field yaw number
---@field pitch number
---@field roll_rate number
---@field yaw_rate number
---@field pitch_rate number
---@field wheel_angle number Of the front wheels, positive to the right.
---@field grounds wayberm.WheelGround[]
---@field grip number Of the slipperiest ground under a wheel.
---@field contacts integer Wheels on the ground.
---@field sliding boolean
---@field steps_seen integer For which the bumpers have looked ahead.
---@field is_free boolean Whether they saw nothing.

---A body at rest where its object is.
---@param world wayberm.World
---@param object wayberm.Object
---@return wayberm.Chassis
function chassis.new(world, object)
  local position, rotation, grounds = object.position, object.rotation, {}
  for wheel = 1, 4 do
    grounds[wheel] = { x = position.x, z = position.z, age = math.huge, depth = 0.0 }
  end
  return {
    world = world, object = object,
    x = position.x, y = position.y, z = position.z, vx = 0.0, vy = 0.0, vz = 0.0,
    roll = math.rad(rotation.x), yaw = math.rad(rotation.y), pitch = math.rad(rotation.z),
    roll_rate = 0.0, yaw_rate = 0.0, pitch_rate = 0.0,
    wheel_angle = 0.0, grounds = grounds, grip = 1.0, contacts = 0, sliding = false, steps_seen = 0, is_free = false,
  }
end

---The ground up to one height or the top of a model up to another, whichever is higher, as `world:ground` gives it.
---@param body { world: wayberm.World, object: wayberm.Object }
---@return number? height, number grip, number nx, number ny, number nz
local function floor(body, x, z, ground_ceiling, model_ceiling)
  local world = body.world
  local height, grip, nx, ny, nz = world:ground(x, z, ground_ceiling)
  local top, top_grip, tx, ty, tz = world:model_top(x, z, model_ceiling, body.object)
  if top and top > (height or -math.huge) and ty >= chassis.LEAST_UPWARD then
    return top, top_grip, tx, ty, tz
  end
  return height, grip, nx, ny, nz
end
chassis.floor = floor

---@param ground wayberm.WheelGround
---@param body wayberm.Chassis
---@param rolled number metres since it last felt
local function feel(ground, body, x, y, z, rolled)
  local climb = STEP + (ground.depth > 0 and ground.depth or 0) + (ground.age < math.huge and RAMP_GRADE * rolled or 0)
  local height, grip, nx, ny, nz = floor(body, x, z, y + REACH, y + climb)
  if not height then
    -- With nothing below, the wheel has run into a hillside.
    height, grip, nx, ny, nz = body.world:ground(x, z)
  end
  ground.x, ground.z, ground.age = x, z, 0
  if height then
    ground.height, ground.grip, ground.nx, ground.ny, ground.nz = height, grip, nx, ny, nz
  else
    ground.height, ground.nx, ground.ny, ground.nz = -math.huge, 0.0, 1.0, 0.0
  end
end

---Cuts a tyre's forces along and across its way down to `most` together. Steering comes first, as with ABS.
---@return number along, number across
local function within_grip(along, across, most)
  local kept = along > 0.4 * most and 0.4 * most or along < -0.4 * most and -0.4 * most or along
  local room = sqrt(most * most - kept * kept)
  if across > room or across < -room then
    return kept, across > 0 and room or -room
  end
  room = sqrt(most * most - across * across)
  return along > 0 and room or -room, across
end

---Keeps a lean within bounds, and stops it there.
---@return number angle, number rate
local function lean(angle, rate)
  if angle > MOST_LEAN or angle < -MOST_LEAN then
    return angle > 0 and MOST_LEAN or -MOST_LEAN, 0.0
  end
  return angle, rate
end

---@param body wayberm.Chassis
---@param throttle number -1 to 1
---@param brake number 0 to 1
---@param stride number how far a wheel rolls on the plane that it last felt, before it probes again
---@param dt number
---@return number speed forward
function chassis.step(body, throttle, brake, stride, dt)
  local x, y, z, vx, vy, vz = body.x, body.y, body.z, body.vx, body.vy, body.vz
  local roll_rate, yaw_rate, pitch_rate = body.roll_rate, body.yaw_rate, body.pitch_rate
  local cy, sn, cp, sp = cos(body.yaw), sin(body.yaw), cos(body.pitch), sin(body.pitch)
  local cr, sr, cw, sw = cos(body.roll), sin(body.roll), cos(body.wheel_angle), sin(body.wheel_angle)
  -- The body's axes: forward, right and up.
  local fx, fy, fz = cp * cy, sp, -cp * sn
  local rx, ry, rz = sn * cr + sp * cy * sr, -cp * sr, cy * cr - sp * sn * sr
  local ux, uy, uz = sn * sr - sp * cy * cr, cp * cr, cy * sr + sp * sn * cr

  local ahead, air = vx * fx + vy * fy + vz * fz, DRAG * sqrt(vx * vx + vy * vy + vz * vz)
  local pull = throttle * (ahead * MOST_PULL > POWER and POWER / ahead or MOST_PULL)
  if throttle < 0 and ahead < -TOP_REVERSE then
    pull = 0
  end
  local holding = brake * BRAKING + ROLLING
  local ax, ay, az, rolling, yawing, pitching = -air * vx, -GRAVITY - air * vy, -air * vz, 0.0, 0.0, 0.0
  local grounds, least_grip, contacts, sliding, sunk = body.grounds, 1e9, 0, false, 0.0

  for wheel = 1, 4 do
    local along, across = ALONG[wheel], ACROSS[wheel]
    local ox, oy, oz = fx * along + rx * across, fy * along + ry * across, fz * along + rz * across
    local ground = grounds[wheel]
    local past_x, past_z = x + ox - ground.x, z + oz - ground.z
    local squared = past_x * past_x + past_z * past_z
    if squared > stride * stride or ground.age > MOST_AGE then
      feel(ground, body, x + ox, y + oy, z + oz, sqrt(squared))
      past_x, past_z = 0.0, 0.0
    end
    local nx, ny, nz = ground.nx, ground.ny, ground.nz
    local depth = (ground.height - y - oy) * ny - past_x * nx - past_z * nz
    ground.depth, ground.age = depth, ground.age + 1
    if depth > -DROOP then
      local rising = pitch_rate * along - roll_rate * across
      local wx, wy, wz = vx + yaw_rate * oz + ux * rising, vy + uy * rising, vz - yaw_rate * ox + uz * rising
      if depth > BOTTOM then
        sunk, depth = depth - BOTTOM > sunk and depth - BOTTOM or sunk, BOTTOM
      end
      local load = GRAVITY / 4 + SPRING * depth - DAMPER * (wx * nx + wy * ny + wz * nz)
      load = depth > BUMP and load + BUMP_SPRING * (depth - BUMP) or load
      load = load > 0 and load or 0.0

      -- The way that the wheel rolls on this ground, and the one square to it.
      local dx, dy, dz, cornering = fx, fy, fz, REAR_CORNERING
      if along > 0 then
        dx, dy, dz, cornering = fx * cw + rx * sw, fy * cw + ry * sw, fz * cw + rz * sw, FRONT_CORNERING
      end
      local into = dx * nx + dy * ny + dz * nz
      dx, dy, dz = dx - nx * into, dy - ny * into, dz - nz * into
      local sx, sy, sz = dy * nz - dz * ny, dz * nx - dx * nz, dx * ny - dy * nx
      local speed, slip = wx * dx + wy * dy + wz * dz, wx * sx + wy * sy + wz * sz

      -- Both also hold against the slope, so that a parked car does not creep.
      local settling, slope = cornering * load / ((speed < 0 and -speed or speed) + 0.01), load / (ny + 0.001)
      local aside = slope * sy - slip * (settling < MOST_SETTLING and settling or MOST_SETTLING)
      local stop, most = slope * dy - pull * load - speed * MOST_SETTLING, holding * load
      local onward = pull * load + (stop > most and most or stop < -most and -most or stop)
      local grip = ground.grip
      if onward * onward + aside * aside > grip * load * grip * load then
        sliding, onward, aside = true, within_grip(onward, aside, grip * load)
      end

      local tx, ty, tz = dx * onward + sx * aside, dy * onward + sy * aside, dz * onward + sz * aside
      local px, py, pz = tx + nx * load, ty + ny * load, tz + nz * load
      if ny < 0.98 and wx * nx + wz * nz < 0 then
        local tilt = sqrt(nx * nx + nz * nz)
        local digging = math.min(math.max(tilt - 0.6 * grip * ny, 0) * DIGGING, MOST_DIGGING)
          * -(wx * nx + wz * nz)
          / tilt ^ 2
        ax, az, yawing = ax + nx * digging, az + nz * digging, yawing + (oz * nx - ox * nz) * digging
      end
      local lift = px * ux + py * uy + pz * uz
      ax, ay, az = ax + px, ay + py, az + pz
      yawing = yawing + oz * px - ox * pz
      pitching = pitching + along * lift + WEIGHT_HEIGHT * (tx * fx + ty * fy + tz * fz)
      rolling = rolling - across * lift - WEIGHT_HEIGHT * (tx * rx + ty * ry + tz * rz)
      least_grip, contacts = grip < least_grip and grip or least_grip, contacts + 1
    end
  end

  vx, vy, vz = vx + ax * dt, vy + ay * dt, vz + az * dt
  -- In the air it steadies itself, so that it lands on its wheels.
  local steadied = contacts == 0 and 1 - 3 * dt or 1
  roll_rate = (roll_rate + rolling / ROLL_INERTIA * dt) * steadied
  pitch_rate = (pitch_rate + pitching / PITCH_INERTIA * dt) * steadied
  body.x, body.y, body.z, body.vx, body.vy, body.vz = x + vx * dt, y + sunk + vy * dt, z + vz * dt, vx, vy, vz
  body.yaw_rate = yaw_rate + yawing / YAW_INERTIA * dt
  body.yaw = body.yaw + body.yaw_rate * dt
  body.roll, body.roll_rate = lean(body.roll + roll_rate * dt, roll_rate)
  body.pitch, body.pitch_rate = lean(body.pitch + pitch_rate * dt, pitch_rate)
  body.contacts, body.sliding, body.grip = contacts, sliding, contacts > 0 and least_grip or body.grip
  return vx * fx + vy * fy + vz * fz
end

---Takes away the speed at which a point of the body runs into an upright face, as a dead knock would.
---@param body wayberm.Chassis
---@param ox number the point, from the body's origin
---@param oz number
---@param nx number the face's normal
---@param nz number
---@param receding number the speed at which the face draws away
---@return number speed at which it ran in; below 0 if they part
function chassis.knock(body, ox, oz, nx, nz, receding)
  local arm = oz * nx - ox * nz
  local closing = -(body.vx * nx + body.vz * nz + body.yaw_rate * arm) - receding
  if closing <= 0 then
    return closing
  end
  local spin = math.max(-MOST_SPIN, math.min(closing * arm / (KNOCK_INERTIA + arm * arm), MOST_SPIN))
  local push = closing - arm * spin
  body.vx, body.vz = body.vx + nx * push, body.vz + nz * push
  body.yaw_rate = body.yaw_rate + spin
  return closing
end

return chassis
