-- A car: four sprung wheels on the world's ground, tyres that its grip limits, and a body that things stop.
local RoadLine = require "wayberm.vehicle.road_line"
local bumpers = require "wayberm.vehicle.bumpers"
local chassis = require "wayberm.vehicle.chassis"
local check_keys = require "wayberm.keys"
local driver = require "wayberm.vehicle.driver"
local wb = require "wayberm"

local vec3 = wb.vec3

local DEGREES = 180 / math.pi
local WHEEL_RADIUS = 0.33
local FULL_LOCK = 0.62 -- radians
local LOCK_PULL = 11 -- m/s² across: at speed, full lock asks the tyres for no more
local STEERING_RATE = 12 -- the share of the way to the wanted angle that the wheels turn in a second
-- A car that drives itself keeps to smooth lanes, so it takes two steps at once, and feels the ground less often.
local STRIDE, DRIVEN_STRIDE = 0.05, 1
local HEADLIGHT =
  { color = "#fff3dc", intensity = 5000, range = 60, angle = 65, at = { 2.2, 0.7, 0 }, direction = { 1, -0.1, 0 } }

---@class wayberm.Car
---@field object wayberm.Object
---@field velocity wayberm.Vec3 May be set.
---@field throttle number From -1, in reverse, to 1.
---@field brake number From 0 to 1.
---@field steer number From -1 to 1, positive to the right.
---@field speed number Forward, in m/s.
---@field sliding boolean A tyre is at the end of its grip.
---@field airborne boolean
---@field impact number The speed at which it met something in the last step, or 0.
---@field hit? wayberm.CarHit What that was.
---@field speed_limit number In m/s, while it follows something.
---@field following? wayberm.Route|wayberm.Lane|wayberm.Road
---@field s? number How far along that it is.
---@field arrived boolean It has stopped at the end of what it followed.
---@field package world wayberm.World
---@field package body wayberm.Chassis
---@field package struck? wayberm.CarHit By another car, since its own last step.
---@field package driver? wayberm.Driver
---@field package is_ahead boolean The body has taken the next step already.
---@field package rolled number Metres, for turning the wheels.
---@field package stops fun()[]
local Car = {}

---The cars, by the objects that others can hit.
---@type table<wayberm.Object, wayberm.Car>
local owners = setmetatable({}, { __mode = "k" })

---Its velocity is made only when it is read, so one that stands in the table is one that a script has set.
function Car:__index(key)
  if key == "velocity" then
    return vec3(self.body.vx, self.body.vy, self.body.vz)
  end
  return Car[key]
end

---@param car wayberm.Car
---@param name string
---@param low number
---@return number
local function control(car, name, low)
  local value = car[name]
  if type(value) ~= "number" or value ~= value then
    error(("car: %s: must be a number from %d to 1, got %s"):format(name, low, value), 0)
  end
  return value < low and low or value > 1 and 1 or value
end

---@param line wayberm.DrivenLine
---@return wayberm.Road?
local function road_of(line)
  return getmetatable(line) == RoadLine and line.road or nil
end

---@param car wayberm.Car
---@param lock number the angle of the wheels at a `steer` of 1
local function let_driver_work(car, lock)
  local at_wheel = car.driver --[[@as wayberm.Driver]]
  if not driver.is_due(at_wheel) then
    return
  end
  local road = road_of(at_wheel.line)
  if road and road.removed then
    car:follow(nil)
    return
  end
  local angle, pedal, arrived = driver.step(at_wheel, car.body, car.world, car.speed, car.speed_limit)
  if arrived then
    car:follow(nil)
    car.arrived = true
  elseif car.driver == at_wheel then
    car.steer, car.s = angle > lock and 1 or angle < -lock and -1 or angle / lock, at_wheel.s
    car.throttle, car.brake = pedal > 0 and pedal or 0, pedal < 0 and -pedal or 0
  end
end

---Puts the object where the body was some seconds ago.
---@param object wayberm.Object
---@param body wayberm.Chassis
---@param ago number
local function show(object, body, ago)
  local x, y, z = body.x - body.vx * ago, body.y - body.vy * ago, body.z - body.vz * ago
  local yaw = ((body.yaw - body.yaw_rate * ago) * DEGREES + 180) % 360 - 180
  local roll, pitch = (body.roll - body.roll_rate * ago) * DEGREES, (body.pitch - body.pitch_rate * ago) * DEGREES
  object:move(x, y, z, roll, yaw, pitch)
end

---@param car wayberm.Car
---@param driven boolean
---@param dt number
---@return wayberm.CarHit?
local function simulate(car, driven, dt)
  local body = car.body
  if rawget(car, "velocity") then
    body.vx, body.vy, body.vz = vec3(car.velocity):unpack()
    car.velocity, body.steps_seen = nil, 0
  end
  local lock = 2 * chassis.AXLE * LOCK_PULL / (car.speed * car.speed + 1) + 0.025
  lock = lock < FULL_LOCK and lock or FULL_LOCK
  local throttle, brake, steer
  if driven then
    let_driver_work(car, lock)
    throttle, brake, steer = car.throttle, car.brake, car.steer
  else
    throttle, brake, steer = control(car, "throttle", -1), control(car, "brake", 0), control(car, "steer", -1)
  end
  body.wheel_angle = body.wheel_angle + (steer * lock - body.wheel_angle) * STEERING_RATE * dt
  local x, y, z = body.x, body.y, body.z
  car.speed = chassis.step(body, throttle, brake, driven and DRIVEN_STRIDE or STRIDE, dt)
  local hit = bumpers.step(body, x, y, z, driven)
  car.sliding, car.airborne, car.rolled = body.sliding, body.contacts == 0, car.rolled + car.speed * dt
  return hit
end

---A car pushes nothing, so another car that it hits would not know of it. This tells that one.
---@param car wayberm.Car
---@param hit wayberm.CarHit
local function tell_other(car, hit)
  local other = owners[hit.object]
  if other then
    hit.object, hit.model = other.object, other.object.model --[[@as wayberm.Model]]
    other.struck = {
      object = car.object, model = car.object.model --[[@as wayberm.Model]], velocity = car.velocity,
      position = hit.position, normal = -hit.normal, speed = hit.speed, share = hit.share, depth = hit.depth,
    }
  end
end

---@param car wayberm.Car
---@param dt number
local function update(car, dt)
  local hit
  if car.object.removed then
    return car:remove()
  elseif car.is_ahead then
    car.is_ahead = false
  else
    car.is_ahead = rawget(car, "driver") ~= nil
    hit = simulate(car, car.is_ahead, car.is_ahead and 2 * dt or dt)
  end
  local struck = rawget(car, "struck")
  if hit or struck or car.impact > 0 then
    if hit then
      tell_other(car, hit)
    end
    hit = struck and struck.speed > (hit and hit.speed or 0) and struck or hit
    car.hit, car.impact, car.struck = hit, hit and hit.speed or 0, nil
  end
  show(car.object, car.body, car.is_ahead and dt or 0)
end

---@param car wayberm.Car
---@param model wayberm.AnyModel
local function add_wheels(car, model)
  local wheels = {}
  local function turn()
    local body = car.body
    for i, wheel in ipairs(car.object.removed and {} or wheels) do
      local travel = math.max(-chassis.DROOP, math.min(body.grounds[i].depth, chassis.BUMP))
      wheel.position = vec3(chassis.ALONG[i], WHEEL_RADIUS + travel, chassis.ACROSS[i])
      wheel.rotation = vec3(0, i <= 2 and -body.wheel_angle * DEGREES or 0, -car.rolled / WHEEL_RADIUS * DEGREES % 360)
    end
  end
  for i = 1, 4 do
    wheels[i] = car.world:spawn { model = model, parent = car.object }
  end
  turn()
  table.insert(car.stops, car.world:on("draw", turn))
end

---Puts it somewhere, at rest. On the ground, a plain yaw is tilted to fit.
---@param position wayberm.Position
---@param rotation? wayberm.Rotation Default: as it is.
function Car:place(position, rotation)
  local object = self.object
  object:place(position, rotation or object.rotation.y)
  local at = object.position
  local height, _, nx, ny, nz = chassis.floor(self, at.x, at.z, at.y + 0.5, at.y + 0.5)
  if height and at.y - height < 0.5 and type(rotation or 0) == "number" then
    local forward, normal = vec3(1, 0, 0):rotated(object.rotation), vec3(nx, ny, nz)
    local slope = -forward:dot(normal) / math.max(ny, 0.1)
    object:place(at, wb.rotation(forward + vec3(0, slope, 0), normal))
  end
  self.body = chassis.new(self.world, object)
  self.velocity, self.speed, self.is_ahead = nil, 0, false
  if self.driver then
    self.driver.s = self.driver.line:nearest(at).s
  end
end

---@class wayberm.FollowKeys
---@field speed? number Sets `speed_limit`.
---@field offset? number On a road: metres right of the centreline. Default: its first forward lane.
---@field onward? fun(): wayberm.Route|wayberm.Lane|wayberm.Road|nil Gives the next way, as the end comes in sight.

local drivers = 0

---Has it drive by itself, from the nearest point to the end, where it stops. Nil takes the driver away.
---@param way? wayberm.Route|wayberm.Lane|wayberm.Road
---@param keys? wayberm.FollowKeys
function Car:follow(way, keys)
  keys = check_keys("car:follow", keys, "speed offset onward")
  self.following, self.driver, self.s, self.arrived = way, nil, nil, false
  self.throttle, self.brake, self.steer = 0, way and 0 or 1, 0
  if way == nil then
    return
  end
  ---@return wayberm.DrivenLine?
  local function line_of(given)
    local kind = getmetatable(given)
    if given ~= nil and kind ~= "road" and kind ~= "route" and kind ~= "lane" then
      error(("car:follow: takes a route, a lane or a road, got %s"):format(given), 3)
    end
    return kind == "road" and RoadLine.new(self.world, given, keys.offset) or given
  end
  local line = line_of(way) --[[@as wayberm.DrivenLine]]
  self.speed_limit = keys.speed or self.speed_limit
  -- Drivers plan in different steps, which spreads the work.
  drivers = drivers + 1
  ---@diagnostic disable-next-line: missing-fields
  self.driver = { tick = drivers, allowed = 0, poor_grip = math.huge, poor_until = 0 }
  self.driver.onward = keys.onward and function()
    return line_of(keys.onward())
  end
  function self.driver.pass(next_line)
    self.following = road_of(next_line) or next_line --[[@as wayberm.Route]]
  end
  driver.take(self.driver, line, line:nearest(self.object.position).s)
  self.s = self.driver.s
end

---Works the controls from the arrows, WASD and space, and from a gamepad. Call it in each "update".
function Car:take_input()
  local axis = wb.input.axis
  local forward = math.max(axis "up", axis "w", axis "pad_right_trigger")
  local back = math.max(axis "down", axis "s", axis "pad_left_trigger")
  local pedal = forward - back
  -- A pedal against the way that it is going brakes first.
  local against = pedal * self.speed < -0.5
  self.throttle = against and 0 or pedal
  self.brake = math.max(against and math.abs(pedal) or 0, axis "space", axis "pad_a")
  if pedal == 0 and math.abs(self.speed) < 0.5 then
    self.brake = 1
  end
  self.steer = math.max(axis "right", axis "d") - math.max(axis "left", axis "a") + axis "pad_left_x"
end

function Car:remove()
  for _, stop in ipairs(self.stops) do
    stop()
  end
  self.object:remove()
end

---@class wayberm.CarKeys
---@field model? wayberm.AnyModel It faces +X, with its origin on the ground between the wheels. Default: the stock car.
---@field wheel? wayberm.AnyModel With its origin at the hub. Default: the stock wheel on the stock car, else none.
---@field position? wayberm.Position
---@field rotation? wayberm.Rotation
---@field tint? wayberm.Color As for an object. With the stock car, it is the colour of the paint.
---@field headlights? boolean Adds a beam. Default: to any model but the stock car, which has its own.

local vehicle = {}

---Gives a car whose model has no collider one that is not drawn, so that other cars stop at it.
---@param car wayberm.Car
local function add_hull(car)
  local box = { box = bumpers.SIZE, at = { 0, bumpers.CLEARANCE, 0 } }
  owners[car.world:spawn { model = wb.model { collider = { box } }, parent = car.object }] = car
end

---@param world wayberm.World
---@param keys? wayberm.CarKeys
---@return wayberm.Car
function vehicle.new(world, keys)
  if getmetatable(world) ~= "world" then
    error("vehicle.new: takes the world first, as in vehicle.new(world, { position = { 0, 0 } })", 2)
  end
  keys = check_keys("vehicle.new", keys, "model wheel position rotation headlights tint")
  local lit = keys.headlights or keys.headlights == nil and keys.model
  local car = setmetatable({ world = world, throttle = 0, brake = 0, steer = 0, speed_limit = math.huge }, Car)
  car.sliding, car.airborne, car.arrived, car.impact, car.rolled = false, false, false, 0, 0
  local model = keys.model or keys.tint and "stock:white_car_body" or "stock:car_body"
  car.object = world:spawn { model = model, light = lit and HEADLIGHT or nil, tint = keys.tint }
  owners[car.object] = car
  if not car.object.model.collider and not car.object.model.solid then
    add_hull(car)
  end
  car:place(keys.position or { 0, 0 }, keys.rotation)
  car.stops = {
    world:on("update", function(dt)
      update(car, dt)
    end),
  }
  if keys.wheel or not keys.model then
    add_wheels(car, keys.wheel or "stock:wheel")
  end
  return car
end

return vehicle
