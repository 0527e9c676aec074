-- Plays the sample games with no window.
-- trusted
-- no-tsan
local check = require "check"
local playing = require "playing"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

package.path = "samples/?.lua;" .. package.path

local tap, assert_on_road = playing.tap, playing.assert_on_road

check.test("hello.lua is ten lines, and lays its road", function()
  local lines = 0
  for _ in io.lines "samples/hello.lua" do
    lines = lines + 1
  end
  assert(lines <= 10)
  dofile "samples/hello.lua"
end)

check.test("region.lua links every village to the first", function()
  local world = dofile "samples/region.lua"
  local streets = {}
  for _, road in ipairs(world:roads()) do
    streets[#streets + 1] = road.name and road:at(40).position or nil
  end
  check.equal(#streets, 5)
  for i = 2, #streets do
    assert(world:route(streets[1], streets[i]), "village " .. i)
  end
end)

check.test("the road of mountain_pass.lua has a tunnel, bridges the torrent, and can be driven to its end", function()
  local world, road, torrent = dofile "samples/mountain_pass.lua"
  local kinds, crossing = {}, { distance = math.huge }
  for _, structure in ipairs(road:structures()) do
    kinds[structure.kind] = true
  end
  for s = 0, torrent.length, 4 do
    local water = torrent:at(s).position
    local near = road:nearest { water.x, water.z }
    if near.distance < crossing.distance then
      crossing = { distance = near.distance, height = road:at(near.s).position.y - water.y }
    end
  end
  assert(kinds.tunnel and kinds.bridge and crossing.distance < 4 and crossing.height > 3)
  local start = road:at(5, 1.7)
  local car = vehicle.new(world, { position = start.position, rotation = start.rotation })
  car:follow(road)
  while not car.arrived do
    world:step(0.5)
    assert(assert_on_road(world, car, "the car").lane and world.time < road.length / 10)
  end
end)

check.test("interchange.lua leads from every way in to every way out", function()
  local world = dofile "samples/interchange.lua"
  check.equal(world:problems(), {})
  for _, from in ipairs { { -690, 7 }, { 690, -7 }, { 2, 130 }, { -2, -130 } } do
    for _, to in ipairs { { 690, 7 }, { -690, -7 }, { -2, 130 }, { 2, -130 } } do
      assert(world:route(from, to))
    end
  end
end)

check.test("in drive.lua the arrows move the car, and N puts it on the next road", function()
  local game = dofile "samples/drive.lua"
  local road = assert_on_road(game.world, game.car, "the car").road
  local start = game.car.object.position
  wb.input.set("up", true)
  game.world:step(3)
  wb.input.set("up", false)
  assert((game.car.object.position - start):length() > 10)
  assert((game.world.camera.position - game.car.object.position):length() < 10)
  tap(game.world, "n")
  assert(assert_on_road(game.world, game.car, "the car").road ~= road)
end)

check.test("the self-driving car finishes twenty rally stages with all its wheels on the road", function()
  local make_stage = require "lib.rally_stage"
  for seed = 1, 20 do
    local world, road = make_stage(seed)
    local start = road:at(5)
    local car = vehicle.new(world, { position = start.position, rotation = start.rotation })
    car:follow(road, { offset = 0 })
    while not car.arrived do
      world:step(0.25)
      local ground = assert_on_road(world, car, "on stage " .. seed .. " the car")
      assert(
        ground.lane and math.abs(ground.offset) < 1.5,
        ("stage %d: %.1f m off its line"):format(seed, ground.offset)
      )
      assert(world.time < road.length / 10, "too slow on stage " .. seed)
    end
    check.near(road:nearest(car.object.position).s, road.length, 3)
  end
end)

check.test("rally.lua times a run through every gate, and then races its ghost", function()
  local game = dofile "samples/rally.lua"
  local world, car = game.world, game.car
  local start = car.object.position
  wb.input.set("up", true)
  world:step(2.9)
  wb.input.set("up", false)
  check.near(car.object.position, start, 0.1, "the car during the countdown")
  world:step(0.1)
  tap(world, "p")
  while not next(world.state.best) do
    world:step(1)
    assert(world.time < 200)
  end
  local best = select(2, next(world.state.best))
  check.equal(#best.splits, 6)
  check.near(best.time, world.time - 3.5, 0.6)

  local seen = {}
  tap(world, "enter")
  world:trigger {
    at = best.trail[600][1],
    radius = 1,
    enter = function(object) seen[object] = world.time end,
  }
  local restarted = world.time
  world:step(14)
  local ghost, time = next(seen)
  assert(ghost ~= car.object and not ghost.hidden)
  check.near(time - restarted, 3 + 10, 0.2)
end)

check.test("no footway of the town starts with a step from the one before it", function()
  local world = wb.world { seed = 5 }
  require("lib.town").build(world)
  local lanes = world:lanes { kind = "foot" }
  assert(#lanes > 100)
  for _, lane in ipairs(lanes) do
    local last = lane:at(lane.length).position
    for _, onward in ipairs(lane.next) do
      -- A kerb is 15 cm high.
      check.near(onward:at(0).position.y, last.y, 0.25, "the footway at " .. tostring(last))
    end
  end
end)

check.test("editor.lua lays a road by clicks, drags a point, and prints Lua that builds the same", function()
  local editor = dofile "samples/editor.lua"
  local world = editor.world
  local function point_at(x, z)
    local across, down = world:project { x, z }
    wb.input.set("mouse_x", across)
    wb.input.set("mouse_y", down)
    wb.input.set("mouse_dx", 1)
  end
  for _, place in ipairs { { -60, 0 }, { 0, 20 }, { 60, 0 } } do
    point_at(place[1], place[2])
    tap(world, "mouse1")
  end
  tap(world, "5")
  point_at(0, 20)
  wb.input.set("mouse1", true)
  world:step()
  point_at(0, -30)
  world:step()
  wb.input.set("mouse1", false)

  local road = world:roads()[1]
  check.equal(#world:roads(), 1)
  check.near(road:at(road:s_of(2)).position.z, -30, 0.2)
  check.equal(road:at(road.length).profile.name, "motorway")
  local hash = world:hash()
  road:remove()
  assert(load(editor.as_lua(), "printed", "t", { world = world }))()
  check.equal(world:hash(), hash)
end)
