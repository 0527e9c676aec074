-- Three ways to move world.camera. Each gives a function that stops it.
local check_keys = require "wayberm.keys"
local wb = require "wayberm"

local axis, down, vec3 = wb.input.axis, wb.input.down, wb.vec3

local UP = vec3(0, 1, 0)
local DEGREES_PER_PIXEL, DEGREES_PER_SECOND = 0.2, 100
local MOST_PITCH = 88
local CLEARANCE = 0.5 -- metres between the eye and whatever it would enter

local camera = {}

---Turns a direction by the right stick, and by the mouse while its right button is down.
---@param direction wayberm.Vec3
---@param dt number
---@return wayberm.Vec3 # of length 1
local function look_round(direction, dt)
  local dragged = down "mouse2" and DEGREES_PER_PIXEL or 0
  local angles = wb.rotation(direction)
  local yaw = angles.y - axis "mouse_dx" * dragged - axis "pad_right_x" * DEGREES_PER_SECOND * dt
  local pitch = angles.z - axis "mouse_dy" * dragged + axis "pad_right_y" * DEGREES_PER_SECOND * dt
  return vec3(1, 0, 0):rotated { 0, yaw, math.max(-MOST_PITCH, math.min(pitch, MOST_PITCH)) }
end

---@param target any
---@return wayberm.Object? # the target itself, or a car's
local function object_of(target)
  return getmetatable(target) == "object" and target or type(target) == "table" and target.object or nil
end

---As far from `from` towards `wanted` as nothing is in the way.
---@param world wayberm.World
---@param from wayberm.Vec3
---@param wanted wayberm.Vec3
---@param ignored? wayberm.Object
---@return wayberm.Vec3
local function in_sight(world, from, wanted, ignored)
  local way = wanted - from
  local hit = way:length() > 0 and world:raycast(from, way, way:length() + CLEARANCE, ignored)
  return hit and from + way:normalized() * math.max(hit.distance - CLEARANCE, 0.1) or wanted
end

---WASD or the left stick moves, Q and E sink and rise, shift hurries, and the right mouse button looks round.
---@param world wayberm.World
---@param keys? { speed?: number } In m/s. Default: faster the higher it is.
---@return fun() stop
function camera.fly(world, keys)
  keys = check_keys("camera.fly", keys, "speed")
  return world:on("update", function(dt)
    local eye = world.camera.position --[[@as wayberm.Vec3]]
    local forward = look_round(world.camera.target - eye, dt)
    local way = forward * (axis "w" - axis "s" + axis "pad_left_y")
      + forward:cross(UP):normalized() * (axis "d" - axis "a" + axis "pad_left_x")
      + UP * (axis "e" - axis "q")
    local speed = keys.speed or (10 + math.abs(eye.y - world:height(eye.x, eye.z)))
    eye = eye + way * (speed * (down "shift" and 4 or 1) * dt) + forward * (axis "wheel" * speed * 0.15)
    world.camera = { position = eye, target = eye + forward * 10 }
  end)
end

---Circles a place or an object. The right mouse button or stick turns it, and the wheel moves in and out.
---@param world wayberm.World
---@param target wayberm.Position|wayberm.Object|wayberm.Car
---@param keys? { distance?: number, spin?: number } Metres (default 30), and degrees a second that it turns by itself.
---@return fun() stop
function camera.orbit(world, target, keys)
  keys = check_keys("camera.orbit", keys, "distance spin")
  local object = object_of(target)
  local distance, direction = keys.distance or 30, vec3(0, -0.5, -1):normalized()
  local function update(dt)
    if object and object.removed then
      return
    end
    world.camera.target = object and object.position + UP or target
    direction = look_round(direction:rotated((keys.spin or 0) * dt), dt)
    distance = distance * 0.88 ^ axis "wheel"
    local eye = world.camera.target - direction * distance
    world.camera.position = vec3(eye.x, math.max(eye.y, world:height(eye.x, eye.z) + CLEARANCE), eye.z)
  end
  update(0)
  return world:on("update", update)
end

---Trails a car or an object, and moves in where a hill or a wall would hide it.
---@param world wayberm.World
---@param target wayberm.Car|wayberm.Object
---@param keys? { distance?: number, height?: number, lag?: number } Metres (8 and 2.8), and seconds (0.3).
---@return fun() stop
function camera.chase(world, target, keys)
  keys = check_keys("camera.chase", keys, "distance height lag")
  local object = object_of(target)
  if not object then
    error(("camera.chase: takes a car or an object to follow, got %s"):format(target), 2)
  end
  local distance, height, lag = keys.distance or 8, keys.height or 2.8, keys.lag or 0.3
  local behind = vec3(-1, 0, 0):rotated(object.rotation)
  local function update(dt)
    if object.removed then
      return
    end
    behind = behind:lerp(vec3(-1, 0, 0):rotated(object.rotation), dt / (lag + dt + 1e-9)):normalized()
    local middle = object.position + UP * 1.5
    local eye = in_sight(world, middle, object.position + behind * distance + UP * height, object)
    world.camera = { position = eye, target = middle - behind * 4 }
  end
  update(0)
  return world:on("update", update)
end

return camera
