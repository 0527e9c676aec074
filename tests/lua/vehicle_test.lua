-- no-tsan
local camera = require "wayberm.camera"
local check = require "check"
local parts = require "parts"
local stock = require "wayberm.stock"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local G = 9.81

local function plain(grip, height)
  local world = wb.world {}
  world:terrain { height = height or 0, cell = 4, layers = { { material = wb.material { grip = grip } } } }
  return world
end

-- Runs until `done()` and gives the greatest of what `measure()` gave on the way.
local function run(world, seconds, done, measure)
  local most = 0
  for _ = 1, seconds * 60 do
    world:step()
    most = math.max(most, measure and measure() or 0)
    if done() then
      return most
    end
  end
  error(("not done after %g s"):format(seconds), 2)
end

-- Drives to the end of a way, and gives the hardest upward or downward acceleration on it.
local function worst_jolt(world, car, way, speed)
  car:follow(way, { speed = speed })
  local earlier, before = 0, 0
  return run(world, 90, function() return car.arrived end, function()
    local at = car.object.position
    local ground = world:probe(at.x, at.z, at.y + 0.5)
    assert(
      ground and (ground.road or ground.junction) and at.y - ground.height < 0.2,
      "left the road at " .. tostring(at)
    )
    assert(car.impact == 0, "hit something at " .. tostring(at))
    -- Over two steps, which is what a car that drives itself takes at once.
    local jolt = math.abs(car.velocity.y - earlier) * 30
    earlier, before = before, car.velocity.y
    return world.time > 1 and jolt or 0
  end)
end

check.test("a car rests on the ground, and its brake holds it on a slope", function()
  local world = plain(1, wb.field.x * 0.2 + wb.field.z * 0.1)
  local car = vehicle.new(world, { position = { 10, 20 }, rotation = 30 })
  car.brake = 1
  world:step(10)
  check.near(car.object.position, { 10, 4, 20 }, 0.05)
  check.near(car.velocity, { 0, 0, 0 }, 0.002)
  car.brake = 0
  world:step(2)
  assert(car.speed < -1, "it rolls back")
end)

check.test("the throttle drives it the way it faces, and steering right turns east to south", function()
  local world = plain(1)
  local car = vehicle.new(world, { rotation = 90 })
  car.throttle = 1
  world:step(3)
  check.near(car.velocity:normalized(), { 0, 0, -1 }, 1e-3)
  assert(car.speed > 10 and car.speed < 3 * G)
  car:place({ 0, 0 }, 0)
  car.throttle, car.steer = 0.3, 0.5
  world:step(3)
  assert(car.object.position.z > 1 and car.object.rotation.y < -10)
  car:place({ 0, 0 }, 0)
  car.throttle, car.steer = -1, 0
  world:step(10)
  check.near(car.speed, -9, 0.3)
end)

local function braking_distance(grip)
  local world = plain(grip)
  local car = vehicle.new(world)
  car.velocity, car.brake = wb.vec3(20, 0, 0), 1
  run(world, 20, function() return car.velocity.x < 0.01 end)
  return car.object.position.x
end

check.test("braking takes as far as the grip allows", function()
  for _, grip in ipairs { 1, 0.55, 0.35 } do
    local wanted = 20 ^ 2 / (2 * grip * G)
    check.near(braking_distance(grip), wanted, 0.05 * wanted, "the distance on a grip of " .. grip)
  end
end)

check.test("no bend pulls harder than the grip, and on dirt it slides", function()
  for _, grip in ipairs { 1, 0.35 } do
    local world = plain(grip)
    local car = vehicle.new(world)
    car.velocity, car.steer = wb.vec3(20, 0, 0), 0.55
    world:step(1)
    local before = car.velocity
    world:step(0.5)
    assert((car.velocity - before):length() / 0.5 <= grip * G + 0.3)
    check.equal(car.sliding, grip < 1, "sliding on a grip of " .. grip)
  end
end)

check.test("a wall stops it, at any speed and angle", function()
  local wall = parts.strip(parts.concrete, 0.3):with {
    shapes = { { closed = true, points = { { 0, 0 }, { 0, 1 }, { 0.1, 1 }, { 0.1, 0 } } } },
  }
  local wide = parts.strip(parts.asphalt, 30)
  for _, speed in ipairs { 3, 20, 50 } do
    for _, degrees in ipairs { 5, 30, 60, 90, -90 } do
      local world = wb.world {}
      world:road {
        profile = wb.profile { left = { wide, wide }, right = { wide, wall } },
        points = { { -100, 0 }, { 900, 0 } },
      }
      local car = vehicle.new(world, { position = { 0, 26 }, rotation = -degrees })
      car.velocity = wb.vec3(speed, 0, 0):rotated(-math.abs(degrees))
      car.throttle = degrees < 0 and -1 or 1
      local impact = run(world, 9, function() return world.time >= 6 end, function()
        assert(car.object.position.z < 30 - 0.5, ("through the wall at %d m/s and %d degrees"):format(speed, degrees))
        return car.impact
      end)
      assert(impact > 0)
    end
  end
end)

check.test("a solid object stops it, and its own solid body does not", function()
  local world = plain(1)
  local block = wb.model { solid = true, parts = { { box = { 4, 1.5, 1.8 } } } }
  world:spawn { model = block, position = { 30, 0 } }
  local car = vehicle.new(world, { model = block })
  car.throttle = 1
  world:step(8)
  check.near(car.object.position.x, 30 - 2 - 2.2, 0.2)
end)

check.test("the dirt road's raised edge keeps a sliding car in bounds", function()
  local dirt = stock.sections.dirt_road
  local chute = wb.profile { left = { dirt }, right = { dirt } }
  -- Nobody steers: the car starts askew, and then the road bends.
  for _, start in ipairs { { 15, -9 }, { 25, 12 }, { 10, 25 }, { 0, 0 } } do
    local world = wb.world {}
    local road = world:road { profile = chute, points = { { 0, 0 }, { 80, 0 }, { 160, 30 }, { 240, 20 }, { 400, 60 } } }
    local car = vehicle.new(world, { position = { 5, 0 }, rotation = start[2] })
    car.velocity, car.throttle = wb.vec3(start[1], 0, 0):rotated(start[2]), 0.4
    local furthest = run(world, 60, function() return car.object.position.x > 300 end, function()
      local offset = math.abs(road:nearest(car.object.position).offset)
      assert(
        offset < road:at(0).right_width - 0.5,
        ("out of bounds at %s, from %d m/s"):format(car.object.position, start[1])
      )
      return offset
    end)
    assert(furthest > 2)
  end
end)

check.test("it follows a road through transitions without a jolt, in its lane, and stops at the end", function()
  local world = wb.world {}
  local points = {}
  for i, name in ipairs { "street", "motorway", "country_lane", "avenue", "rally_track", "mountain_road" } do
    points[i] = { 150 * i, i % 3 * 3, 25 * (i % 2), profile = stock.profiles[name] }
  end
  local road = world:road { profile = points[1].profile, points = points }
  local start = road:at(5, 1.75)
  local car = vehicle.new(world, { position = start.position, rotation = start.rotation })
  assert(worst_jolt(world, car, road, 20) < 3)
  check.near(road:nearest(car.object.position).s, road.length - 1.7, 0.7)
  check.near(road:nearest(car.object.position).offset, 1.75, 0.5)
end)

check.test("it follows a route through junctions on a slope without a jolt", function()
  local world = plain(0.6, wb.field.x * 0.05 + wb.field.z * 0.03)
  for i = 0, 1 do
    world:road { profile = "stock:street", points = { { -60, 80 * i }, { 140, 80 * i } } }
    world:road { profile = "stock:street", points = { { 80 * i, -60 }, { 80 * i, 140 } } }
  end
  local route = assert(world:route({ -50, 1.75 }, { 130, 81.75 }))
  local car = vehicle.new(world, { position = route:at(0).position, rotation = route:at(0).rotation })
  assert(worst_jolt(world, car, route, 14) < 3)
  check.near(car.object.position, route:at(route.length - 1.7).position, 0.8)
end)

check.test("it drives over and under a bridge", function()
  local world = plain(0.6)
  local below = world:road { profile = "stock:country_road", points = { { 0, 0, -80 }, { 0, 0, 80 } } }
  local above = world:road { profile = "stock:mountain_road", points = { { -150, 0, 0 }, { 0, 8, 0 }, { 150, 0, 0 } } }
  for road, height in pairs { [below] = 0, [above] = 8 } do
    local car = vehicle.new(world, { position = road:at(4, 1.75).position, rotation = road:at(4).rotation })
    local highest = 0
    local stop = world:on("update", function() highest = math.max(highest, car.object.position.y) end)
    worst_jolt(world, car, road, 15)
    stop()
    check.near(highest, height, 0.2)
  end
end)

check.test("a car that drives itself moves evenly, and a wall across its road stops it too", function()
  local world = wb.world {}
  local road = parts.road(world, { points = { { 0, 0 }, { 400, 0 } } })
  world:spawn { model = wb.model { solid = true, parts = { { box = { 0.2, 2, 9 } } } }, position = { 250, 0 } }
  local car = vehicle.new(world, { position = { 5, 1.5 } })
  car:follow(road, { speed = 25 })
  world:step(8)
  for _ = 1, 4 do
    local before = car.object.position.x
    world:step()
    check.near(car.object.position.x - before, car.speed / 60, 1e-3)
  end
  world:step(10)
  check.near(car.object.position.x, 250 - 0.1 - 2.2, 0.3)
end)

check.test("it laps a closed road, and lets go of one that is removed", function()
  local world = wb.world {}
  local ring = world:road { profile = parts.narrow, closed = true, points = parts.square(30) }
  local car = vehicle.new(world, { position = ring:at(0).position, rotation = ring:at(0).rotation })
  car:follow(ring)
  run(
    world,
    60,
    function() return car.s > 2 * ring.length end,
    function() assert(world:probe(car.object.position.x, car.object.position.z)) end
  )
  ring:remove()
  world:step(1)
  assert(car.following == nil)
end)

check.test("keys drive it, and the same keys give the same drive", function()
  local ends = {}
  for i = 1, 2 do
    local world = plain(0.7, wb.field.perlin { wavelength = 60 } * 3)
    local car = vehicle.new(world)
    world:on("update", function() car:take_input() end)
    for _, key in ipairs { "up", "d", "s" } do
      wb.input.set(key, true)
      world:step(2)
      wb.input.set(key, false)
    end
    ends[i] = car.object.position
  end
  assert(ends[1] == ends[2] and ends[1].x > 5 and ends[1].z > 1)
end)

check.test("a removed car takes its wheels along", function()
  local world = plain(1)
  local car = vehicle.new(world)
  check.equal(world:stats().objects, 5)
  car:remove()
  world:step(1)
  check.equal(world:stats().objects, 0)
end)

check.test("mistakes name the key", function()
  local world = plain(1)
  check.fails(function() vehicle.new(world, { postion = { 0, 0 } }) end, "vehicle_test.lua:", "postion", '"position"')
  check.fails(function() vehicle.new { position = { 0, 0 } } end, "takes the world first")
  check.fails(function() vehicle.new(world):follow "north" end, "takes a route, a lane or a road, got north")
  vehicle.new(world).steer = 0 / 0
  check.fails(function() world:step() end, "car: steer: must be a number from -1 to 1")
end)

check.test("the chase camera trails the car, and comes in front of a wall", function()
  local world = plain(1)
  local car = vehicle.new(world, { rotation = 90 })
  local stop = camera.chase(world, car, { distance = 10, height = 3 })
  world:step(2)
  check.near(world.camera.position, { 0, 3, 10 }, 0.01)
  world:spawn { model = wb.model { solid = true, parts = { { box = { 9, 9, 1 } } } }, position = { 0, 6 } }
  world:step()
  check.near(world.camera.position.z, 5, 0.05)
  stop()
  car:place { 50, 0 }
  world:step(1)
  check.near(world.camera.position.x, 0, 0.01)
end)

check.test("the orbit camera keeps its distance, and the fly camera goes where it looks", function()
  local world = plain(1)
  local stop = camera.orbit(world, { 5, 0, 5 }, { distance = 20, spin = 90 })
  local before = world.camera.position - world.camera.target
  world:step(1)
  check.near(world.camera.position - world.camera.target, before:rotated(90), 1e-6)
  check.near(before:length(), 20)
  stop()

  world.camera = { position = { 0, 10, 0 }, target = { 1, 10, 0 } }
  camera.fly(world, { speed = 6 })
  wb.input.set("w", true)
  world:step(1)
  wb.input.set("w", false)
  check.near(world.camera.position, { 6, 10, 0 }, 1e-6)
end)
