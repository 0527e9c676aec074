-- What cars hit, and what they stand on.
-- no-tsan
local check = require "check"
local parts = require "parts"
local stock = require "wayberm.stock"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local test, near, vec3 = check.test, check.near, wb.vec3

local NOSE = 2.2 -- from a car's origin

local function plain()
  local world = wb.world {}
  world:terrain { cell = 4 }
  return world
end

local function launch(world, speed, keys)
  local car = vehicle.new(world, keys)
  car.velocity = vec3(speed, 0, 0):rotated(car.object.rotation)
  return car
end

-- Gives the car's hardest hit in so many seconds, and calls `watch` after each step.
local function play(world, car, seconds, watch)
  local hardest
  for _ = 1, seconds * 60 do
    world:step()
    assert(car.impact == (car.hit and car.hit.speed or 0))
    hardest = car.impact > (hardest and hardest.speed or 0) and car.hit or hardest
    if watch then
      watch(car.object.position)
    end
  end
  return hardest
end

-- A solid ramp that rises along X from the origin, 6 m wide.
local function wedge(length, height)
  local vertices = {}
  for _, z in ipairs { -3, 3 } do
    table.move({ { 0, 0, z }, { length, 0, z }, { length, height, z } }, 1, 3, #vertices + 1, vertices)
  end
  local triangles = { { 1, 4, 6 }, { 1, 6, 3 }, { 2, 3, 6 }, { 2, 6, 5 }, { 1, 3, 2 }, { 4, 5, 6 } }
  return wb.model { solid = true, parts = { { vertices = vertices, triangles = triangles } } }
end

test("a thin post stops a car at any speed, wherever it meets the bumper", function()
  local post = wb.model { collider = { { cylinder = { 0.01, 2 } } } }
  for _, speed in ipairs { 4, 30, 120, 400 } do
    for _, aside in ipairs { 0, 0.2, -0.44, 0.7 } do
      local world = plain()
      local object = world:spawn { model = post, position = { 9, aside } }
      local car = launch(world, speed)
      car.throttle = 1
      local hit = play(world, car, 5, function(at)
        local past = (object.position - at):rotated(-car.object.rotation.y)
        assert(math.abs(past.x) > NOSE - 0.01 or math.abs(past.z) > 0.87, "the post is inside the car")
      end)
      assert(hit.object == object and hit.speed > speed * 0.9)
      near(hit.position.z, aside, 0.02)
      near(car.object.position.x, 9 - NOSE, 0.2, ("the car that came at %d m/s"):format(speed))
    end
  end
end)

test("a car passes a post that it misses by a hand's breadth", function()
  local world = plain()
  world:spawn { model = "stock:street_lamp", position = { 20, 0.88 + 0.1 + 0.05 } }
  assert(not play(world, launch(world, 50), 1))
end)

test("every stock tree, post, piece of furniture, building and car stops a car, and names itself", function()
  local soft = "bush shrub tuft daisies buttercups stone manhole wheel walker walker_body walker_leg"
  local world = plain()
  local car = vehicle.new(world)
  for name, model in pairs(stock.models) do
    local object = world:spawn { model = model, position = { 20, 0 } }
    car:place({ 0, 0 }, 0)
    car.velocity = vec3(20, 0, 0)
    local hit = play(world, car, 1.5)
    -- Of a signal's parts, only the poles reach the ground.
    local hangs = require("wayberm.stock.signals")[name] and not name:find "pole$" and not name:find "mast$"
    if hangs or (" " .. soft .. " "):find(" " .. name .. " ", 1, true) then
      assert(not hit, name)
    else
      assert(hit and hit.model.name == name and car.object.position.x < 20, name)
    end
    object:remove()
  end
end)

test("it stops at a placed model, at a repeat along a road and at a scattered tree", function()
  local world = plain()
  world:place { model = "stock:stop_sign", position = { 20, 0 } }
  local car = launch(world, 25)
  check.equal(play(world, car, 2).model.name, "stop_sign")
  near(car.object.position.x, 20 - 0.035 - NOSE, 0.1)

  world = wb.world {}
  local lamps = parts.lane:with { repeats = { { model = "stock:lantern", every = 100, start = 30, at = { 1.5, 0 } } } }
  local road = parts.road(world, { profile = parts.narrow:with { right = { lamps } } })
  car = launch(world, 25, { position = { 5, 1.5 } })
  assert(play(world, car, 2).road == road)
  near(car.object.position.x, 30 - 0.09 - NOSE, 0.1)

  world = wb.world {}
  world:terrain { scatter = { { model = "stock:tuft", density = 1 }, { model = "stock:oak", density = 0.03 } } }
  for degrees = 0, 330, 30 do
    car = vehicle.new(world, { rotation = degrees })
    car.throttle = 1
    check.equal(play(world, car, 12).model.name, "oak")
    car:remove()
  end
end)

test("two cars stop each other, and each knows what hit it", function()
  for _, model in ipairs { "stock:car", wb.model { parts = { { box = { 4, 1, 1.7 } } } } } do
    local world = plain()
    local east = launch(world, 40, { model = model })
    local west = launch(world, 40, { model = model, position = { 30, 0 }, rotation = 180 })
    local felt
    local hit = play(world, east, 2, function(at)
      assert(west.object.position.x - at.x > 4.3)
      felt = west.impact > 70 and west.hit or felt
    end)
    assert(hit.object == west.object and felt.object == east.object)
    near(hit.speed, 80, 2)
    near(east.speed, 0, 0.5)
  end
end)

test("a car that drives itself stops at one that comes head-on", function()
  for gap = 200, 207 do
    local world = wb.world {}
    local east = vehicle.new(world, { position = { 5, 0 } })
    local west = vehicle.new(world, { position = { 5 + gap, 0 }, rotation = 180 })
    east:follow(parts.road(world, { points = { { 0, 0 }, { 900, 0 } } }), { offset = 0 })
    west.throttle = 1
    assert(play(world, east, 12, function(at) assert(west.object.position.x - at.x > 4) end).speed > 30)
  end
end)

test("a car that runs into a slower object goes on at that object's speed", function()
  local world = plain()
  local slower = world:spawn { model = "stock:parked_blue", position = { 10, 0 } }
  world:on("update", function() slower:move(10 + 10 * world.time, 0, 0) end)
  local car = launch(world, 25)
  car.throttle = 1
  near(play(world, car, 3).speed, 16, 1.5)
  near(car.speed, 10, 0.3)
  near(slower.position.x - car.object.position.x, 2.15 + NOSE, 0.4)
end)

test("an object that drives into a car's side shoves it, but not up, nor through a wall", function()
  local world = plain()
  world:spawn { model = wb.model { solid = true, parts = { { box = { 30, 2, 0.05 } } } }, position = { 0, 4 } }
  local other = world:spawn { model = "stock:parked_blue" }
  world:on("update", function() other:move(1.3, 0, math.min(-8 + 10 * world.time, 1), 0, -90, 0) end)
  other:place({ 1.3, 0, -8 }, -90)
  local car = vehicle.new(world)
  local hit = play(world, car, 2, function(at) assert(at.z < 4 - 0.8 and at.y < 0.1, tostring(at)) end)
  assert(hit.object == other and car.object.position.z > 2.5)
  near(hit.speed, 10, 0.5)
end)

test("a car stands on a collider and on a solid model, spawned or placed", function()
  local block = { { box = { 20, 3, 20 } } }
  for _, model in ipairs { wb.model { collider = block }, wb.model { parts = block, solid = true } } do
    for _, put in ipairs { "spawn", "place" } do
      local world = plain()
      world[put](world, { model = model, position = { 0, 0 } })
      local car = vehicle.new(world, { position = { 0, 9, 0 } })
      world:step(4)
      near(car.object.position, { 0, 3, 0 }, 0.02)
      car.throttle = 1
      world:step(5)
      near(car.object.position.y, 0, 0.05, "after driving off its edge")
    end
  end
end)

test("it drives up a ramp on to the platform behind it, slowly or fast", function()
  local platform = wb.model { solid = true, parts = { { box = { 400, 2, 30 }, at = { 200, 0, 0 } } } }
  for _, length in ipairs { 5, 12 } do
    local pitch, slant = math.deg(math.atan(2, length)), math.sqrt(length ^ 2 + 4)
    local down = vec3(0, -0.2, 0):rotated { 0, 0, pitch }
    local plank = { box = { slant, 0.2, 6 }, at = vec3(length / 2, 1, 0) + down, rotation = { 0, 0, pitch } }
    for _, ramp in ipairs { wedge(length, 2), wb.model { collider = { plank } } } do
      for _, speed in ipairs { 0, 15, 35 } do
        local world = plain()
        world:spawn { model = ramp, position = { 10, 0 } }
        world:spawn { model = platform, position = { 10 + length, 0 } }
        local car = launch(world, speed)
        car.throttle = 1
        assert(not play(world, car, 8), ("it hit a ramp of %d m at %d m/s"):format(length, speed))
        near(car.object.position.y, 2, 0.1)
      end
    end
  end
end)

test("the back and the side of a ramp are walls", function()
  local world = plain()
  world:spawn { model = wedge(10, 3) }
  local behind = launch(world, 15, { position = { 25, 0 }, rotation = 180 })
  local beside = launch(world, 15, { position = { 5, -15 }, rotation = -90 })
  world:step(2)
  near(behind.object.position, { 10 + NOSE, 0, 0 }, 0.3)
  near(beside.object.position, { 5, 0, -3 - NOSE }, 0.3)
end)

test("it drives over what is low and under what is high", function()
  local world = plain()
  local gate = wb.model { collider = { { box = { 1, 0.15, 9 } }, { box = { 1, 1, 9 }, at = { 0, 1.9, 0 } } } }
  world:spawn { model = gate, position = { 10, 0 } }
  local car, highest = launch(world, 5), 0
  assert(not play(world, car, 4, function(at) highest = math.max(highest, at.y) end))
  assert(highest > 0.04 and car.object.position.x > 14)
end)

test("it slides along a guard rail or a railing without catching on posts or seams", function()
  for _, name in ipairs { "guard_rail", "railing" } do
    local world = wb.world {}
    local wide = parts.strip(parts.asphalt, 8)
    local profile = wb.profile { left = { wide }, right = { wide, stock.sections[name] } }
    local road = world:road { profile = profile, points = { { 0, 0 }, { 200, 0 }, { 400, -40 } } }
    local start = road:at(10, 6)
    local car = launch(world, 20, { position = start.position, rotation = start.rotation.y - 5 })
    car.throttle, car.steer = 0.5, 0.1
    local hit = play(world, car, 12, function(at) assert(road:nearest(at).offset < 8.2) end)
    assert(hit.speed < 6 and car.speed > 15, ("%s: hit at %.1f m/s, to %.1f"):format(name, hit.speed, car.speed))
  end
end)

test("a cliff stops it", function()
  local world = wb.world {}
  world:terrain { height = wb.field.max(wb.field.x - 30, 0) * 8 }
  local car = launch(world, 30)
  world:on("update", function() car.brake = car.hit and 1 or car.brake end)
  assert(not play(world, car, 3).model)
  near(car.object.position, { 30 - NOSE, 0, 0 }, 0.5)
end)
