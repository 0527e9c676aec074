-- On all kinds of network, nobody touches, jumps or is stuck.
-- no-asan
-- no-tsan
local check = require "check"
local scenes = require "traffic_scenes"
local traffic = require "wayberm.traffic"
local watch = require "traffic_watch"
local wb = require "wayberm"

local SECONDS = 120

---`build` lays the roads, and gives the traffic's keys. Each car must average a walking pace.
local function try(name, build, may_exit)
  for seed, side in ipairs { "right", "left" } do
    check.test(("all get on %s, keeping %s"):format(name, side), function()
      local world = wb.world { seed = seed, drive_on = side }
      local cars, walkers = watch(world, traffic.new(world, build(world)), SECONDS)
      for _, car in ipairs(cars) do
        assert(car.driven > 1.5 * SECONDS, ("a car drove %.0f m"):format(car.driven))
        assert(may_exit or car.exits == 0, "a car left the map")
      end
      for _, walker in ipairs(walkers) do
        assert(walker.driven > 0.4 * SECONDS, ("a walker went %.0f m"):format(walker.driven))
      end
    end)
  end
end

try("in a town on hills, with an avenue, signals and an all-way stop", function(world)
  world:terrain { height = wb.field.perlin { wavelength = 500, octaves = 3 } * 20 }
  scenes.grid(world, 2, 110, { "stock:street", "stock:avenue", "stock:high_street" })
  world:junction { at = { 110, 110 }, control = "signals", crossings = true }
  world:junction { at = { 220, 110 }, control = "all_stop" }
  return { cars = 40, walkers = 20 }
end)

try("where junctions are too close to stand between", function(world)
  scenes.grid(world, 2, 34, { "stock:street" }, 80)
  return { cars = 20 }
end)

try("where there is room for one or two between junctions", function(world)
  scenes.grid(world, 3, 44, { "stock:street" })
  world:junction { at = { 44, 44 }, control = "signals" }
  world:junction { at = { 88, 44 }, control = "all_stop" }
  return { cars = 24 }
end)

try("at five arms that meet askew", function(world)
  for _, degrees in ipairs { 0, 45, 130, 200, 285 } do
    world:road { profile = "stock:village_street", points = { { 0, 0 }, scenes.ray(degrees, 150) } }
  end
  return { cars = 20, walkers = 10 }
end)

for _, radius in ipairs { 10, 25 } do
  try(("round a roundabout of %d m"):format(radius), function(world)
    scenes.roundabout(world, radius)
    return { cars = 24 }
  end)
end

try("round a roundabout of two lanes with no room to change", function(world)
  local lanes, two = { "stock:ramp_lane", "stock:kerb" }, { "stock:lane", "stock:dashed_lane", "stock:kerb" }
  scenes.roundabout(world, 22, wb.profile { left = lanes, right = lanes }, wb.profile { left = two, right = two })
  return { cars = 32 }
end)

try("on single tracks with dead ends", function(world)
  scenes.grid(world, 1, 90, { "stock:farm_track", "stock:country_lane" }, 50)
  return { cars = 16 }
end)

try("where a lane opens and ends", function(world)
  local stretch = { from = 150, to = 450, both = { insert = "stock:dashed_lane", after = 1 } }
  world:road { profile = "stock:street", points = { { 0, 0 }, { 600, 0 } }, stretches = { stretch } }
  return { cars = 30 }
end)

try("where a one-way street leads into a yard with no way out", function(world)
  world:road { profile = "stock:ramp", points = { { -400, 0 }, { 0, 0 } } }
  world:road { profile = "stock:street", points = { { 0, -40 }, { 0, 40 } } }
  return { cars = 12 }
end, true)

check.test("a crowded town of short links and stubs never locks", function()
  local world = wb.world { seed = 3 }
  scenes.grid(world, 3, 46, { "stock:street", "stock:village_street" }, 34)
  world:junction { at = { 46, 46 }, control = "signals" }
  for _, car in ipairs((watch(world, traffic.new(world, { cars = 100 }), 150))) do
    assert(car.longest_stand < 100 and car.exits == 0, ("a car stood for %.0f s"):format(car.longest_stand))
  end
end)
