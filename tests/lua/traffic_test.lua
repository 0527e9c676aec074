-- The calls of wayberm.traffic, and what it does when its world changes.
-- no-tsan
local check = require "check"
local scenes = require "traffic_scenes"
local traffic = require "wayberm.traffic"
local vehicle = require "wayberm.vehicle"
local watch = require "traffic_watch"
local wb = require "wayberm"

local function crossroads(seed)
  local world = wb.world { seed = seed }
  scenes.crossroads(world)
  return world
end

local function positions(users)
  local list = {}
  for i, user in ipairs(users) do
    list[i] = tostring(user.object.position)
  end
  return list
end

check.test("it gives as many cars and walkers as were asked for, and remove takes them all away", function()
  local world = crossroads()
  local crowd = traffic.new(world, { cars = 7, walkers = 5 })
  check.equal({ #crowd.cars, #crowd.walkers }, { 7, 5 })
  check.equal(world:probe(crowd.cars[1].object.position.x, crowd.cars[1].object.position.z).section.role, "lane")
  world:step(2)
  crowd:remove()
  crowd:remove()
  world:step(1)
  check.equal({ world:stats().objects, #crowd.cars, #crowd.walkers }, { 0, 0, 0 })
  check.equal(#traffic.new(world, { cars = 2 }).walkers, 0)
  local usual = traffic.new(crossroads())
  assert(#usual.cars > 0 and #usual.walkers > 0)
  check.equal(#traffic.new(wb.world {}).cars, 0)
end)

check.test("a bad key is an error that names it, its value and the caller's line, and leaves nothing behind", function()
  local world = crossroads()
  for _, case in ipairs {
    { { car = 3 }, "car: unknown key" },
    { { cars = -1 }, "cars: must be a whole number from 0 to 10000, got -1" },
    { { cars = 1e9 }, "cars: must be" },
    { { walkers = 2.5 }, "walkers: must be a whole number from 0 to 10000, got 2.5" },
    { { cars = 0 / 0 }, "cars: must be" },
    { { cars = "3" }, "cars: must be" },
    { { area = { 0, 0, 5 } }, "traffic: area" },
    { { speed_limit = 0 }, "speed_limit: must be above 0" },
    { { headlights = "yes" }, "headlights: must be true or false, got yes" },
    { { avoid = { 3 } }, "avoid: must be a list of objects and vehicles" },
    { { avoid = true }, "avoid: must be a list of objects and vehicles, got true" },
    { { car_models = {} }, "car_models: must be a list" },
    { { cars = 2, car_models = { "stock:car", "stock:kar" } }, "car_models: ", "stock:kar" },
    { { cars = 500 }, 'cars: the "car" lanes have room for only' },
  } do
    check.fails(function()
      traffic.new(world, case[1])
    end, "traffic_test.lua", table.unpack(case, 2))
  end
  check.fails(function()
    traffic.new { cars = 3 }
  end, "traffic_test.lua", "takes a world first")
  check.fails(function()
    traffic.new(world, { cars = 0 }):avoid(3)
  end, "traffic_test.lua", "takes an object or a vehicle, got 3")
  check.equal(world:stats().objects, 0)
end)

check.test("the world's seed alone decides what happens", function()
  local function run(seed, draws)
    local world = crossroads(seed)
    local crowd = traffic.new(world, { cars = 12, walkers = 6 })
    for _ = 1, draws do
      math.random()
    end
    world:step(30)
    return { positions(crowd.cars), positions(crowd.walkers) }
  end
  check.equal(run(1, 0), run(1, 5))
  assert(run(1, 0)[1][1] ~= run(2, 0)[1][1])
end)

check.test("all keep to the area, and none leaves the map where it can turn round", function()
  local world = wb.world {}
  scenes.grid(world, 3, 100, { "stock:street" })
  local crowd = traffic.new(world, { cars = 16, walkers = 8, area = { 40, 40, 260, 160 } })
  local cars = watch(world, crowd, 60, function()
    for _, list in ipairs { crowd.cars, crowd.walkers } do
      for _, user in ipairs(list) do
        local at = user.object.position
        assert(at.x > 39 and at.x < 261 and at.z > 39 and at.z < 161, tostring(at))
      end
    end
  end)
  for _, car in ipairs(cars) do
    assert(car.driven > 150 and car.exits == 0)
  end
end)

check.test("a car that leaves the map is hidden, and comes back where a road enters it", function()
  local world = wb.world {}
  world:road { profile = "stock:ramp", points = { { 1000, 0 }, { 1300, 0 } } }
  local crowd, was_hidden = traffic.new(world, { cars = 5 }), {}
  local cars = watch(world, crowd, 60, function()
    for i, car in ipairs(crowd.cars) do
      assert(car.object.hidden or not was_hidden[i] or car.object.position.x < 1010)
      was_hidden[i] = car.object.hidden
    end
  end)
  for _, car in ipairs(cars) do
    assert(car.exits >= 2)
  end
end)

check.test("cars keep away from an exit that the camera sees", function()
  local function count_exits(target)
    local world = wb.world {}
    scenes.grid(world, 1, 100, { "stock:street" }, 30)
    world:road { profile = "stock:ramp", points = { { 100, 50 }, { 160, 50 } } }
    world.camera = { position = { 100, 30, 50 }, target = target }
    local crowd, exits = traffic.new(world, { cars = 16 }), 0
    world:step(20)
    for _, car in ipairs((watch(world, crowd, 80))) do
      exits = exits + car.exits
    end
    return exits
  end
  check.equal(count_exits { 160, 0, 50 }, 0)
  assert(count_exits { 0, 0, 50 } > 0)
end)

check.test("cars stop behind a vehicle that they avoid, and go on when they no longer do", function()
  local world = wb.world {}
  world:road { profile = "stock:street", points = { { 0, 0 }, { 300, 0 } } }
  local crowd = traffic.new(world, { cars = 3 })
  local player = vehicle.new(world, { position = { 150, 1.6 } })
  local stop = crowd:avoid(player)
  world:step(70)
  local nearest = math.huge
  for _, car in ipairs(crowd.cars) do
    assert(car.speed < 0.1 and car.object.position.x < 150 and car.object.position.z > 0)
    nearest = math.min(nearest, 150 - car.object.position.x)
  end
  check.near(nearest, 4.3 + 2, 1)
  stop()
  player:remove()
  world:step(8)
  for _, car in ipairs(crowd.cars) do
    assert(car.speed > 3)
  end
end)

check.test("cars pass a parked object where there is a lane to do it in", function()
  local world = wb.world {}
  world:road { profile = "stock:motorway", points = { { 0, 0 }, { 400, 0 } } }
  local parked = world:spawn { model = "stock:parked_red", position = world:lane({ 250, 7 }):at(250).position }
  local crowd = traffic.new(world, { cars = 12, avoid = { parked } })
  local cars = watch(world, crowd, 90, function()
    for _, car in ipairs(crowd.cars) do
      local apart = car.object.position - parked.position
      assert(apart:length() > 5 or math.abs(apart.z) > 1.8, tostring(apart))
    end
  end)
  for _, car in ipairs(cars) do
    assert(car.exits >= 1)
  end
end)

check.test("edits that leave the lanes where they are move nobody", function()
  local world = wb.world { seed = 2 }
  local main, _, junction = scenes.crossroads(world)
  local crowd, looks = traffic.new(world, { cars = 20, walkers = 10 }), 0
  local controls = { "signals", "all_stop", "priority" }
  local cars = watch(world, crowd, 60, function()
    looks = looks + 1
    if looks % 20 == 0 then
      junction:update { control = controls[looks // 20 % 3 + 1] }
    elseif looks % 20 == 7 then
      main:update { speed_limit = 10 + looks % 3 }
    end
  end)
  for _, car in ipairs(cars) do
    assert(car.driven > 60 and car.exits == 0)
  end
end)

check.test("traffic takes to a new road, leaves one that is removed, and outlasts having none", function()
  local world = wb.world { seed = 3 }
  local roads = scenes.grid(world, 1, 150, { "stock:street" })
  local crowd, is_used = traffic.new(world, { cars = 20, walkers = 10 }), false
  watch(world, crowd, 10)
  roads[5] = world:road { profile = "stock:street", points = { { 75, 0 }, { 75, 150 } } }
  world:step()
  watch(world, crowd, 30, function()
    for _, car in ipairs(crowd.cars) do
      local at = car.object.position
      is_used = is_used or math.abs(at.x - 75) < 3 and math.abs(at.z - 75) < 30
    end
  end)
  assert(is_used)
  roads[1]:remove()
  world:step(25)
  for _, car in ipairs(crowd.cars) do
    local at = car.object.position
    assert(not car.object.hidden and world:probe(at.x, at.z))
  end
  for i = 2, 5 do
    roads[i]:remove()
  end
  world:step(1)
  assert(crowd.cars[1].object.hidden and crowd.walkers[1].object.hidden)
  scenes.crossroads(world)
  world:step(25)
  for _, car in ipairs((watch(world, crowd, 40))) do
    assert(car.driven > 40)
  end
end)

check.test("a car whose object is removed leaves the list, and holds nobody up", function()
  local world = crossroads()
  local crowd = traffic.new(world, { cars = 16 })
  for _ = 1, 8 do
    world:step(2)
    crowd.cars[1].object:remove()
  end
  world:step()
  check.equal(#crowd.cars, 8)
  for _, car in ipairs((watch(world, crowd, 40))) do
    assert(car.driven > 100)
  end
end)

check.test("a world's revision changes with an edit, and not with a step or an object", function()
  local world = crossroads()
  local before = world.revision
  world:spawn {}
  world:step(1)
  check.equal(world.revision, before)
  world:roads()[1]:remove()
  assert(world.revision ~= before)
end)
