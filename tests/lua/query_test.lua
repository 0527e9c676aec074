local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local down = { 0, -1, 0 }

test("a probe gives the handles that the script made", function()
  local world = wb.world {}
  local slope = wb.mirror(parts.ramp)
  local road = parts.road(world, { profile = wb.profile { left = { parts.lane }, right = { parts.lane, slope } } })
  local ground = world:probe(40, -1)
  assert(rawequal(ground.road, road) and rawequal(ground.section, parts.lane))
  assert(rawequal(ground.material, parts.asphalt) and ground.grip == 0.9)
  assert(not ground.junction and not ground.water_depth)
  near(ground.s, 40, 1e-3)
  near(ground.offset, -1, 1e-3)
  near(ground.normal.y, 1, 1e-6)
  local lane = ground.lane
  assert(lane.from == 0 and lane.to == 3 and lane.kind == "car" and lane.direction == "backward")
  assert(lane == world:probe(60, -2).lane and lane ~= world:probe(40, 1).lane)
  local beside = world:probe(40, 4)
  assert(rawequal(beside.section, slope) and not beside.lane)
  near(beside.height, -0.5, 1e-3)
  equal(world:probe(40, 9), nil)
end)

test("ground gives what a probe finds as plain numbers", function()
  local world = wb.world {}
  parts.road(world, { bank = 30 })
  local height, grip, nx, ny, nz = world:ground(40, 1)
  near(height, -math.tan(math.rad(30)), 1e-3)
  equal(grip, 0.9)
  near(nx, 0, 1e-3)
  near(ny, math.cos(math.rad(30)), 1e-3)
  near(nz, 0.5, 1e-3)
  equal(world:ground(40, 9), nil)
  equal(world:ground(40, 1, -5), nil)
  fails(function() world:ground(50) end, "world:ground: z")
end)

test("lanes follow the side that the world drives on", function()
  local world = wb.world { drive_on = "left" }
  parts.road(world)
  equal(world:probe(40, -1).lane.direction, "forward")
end)

test("a probe with a height looks below it", function()
  local world = wb.world {}
  local low = parts.road(world)
  local high = parts.road(world, { points = { { 50, 10, -50 }, { 50, 10, 50 } } })
  assert(world:probe(50, 0).road == high and world:probe({ 50, 0 }).road == high)
  assert(world:probe(50, 0, 5).road == low and world:probe(wb.vec3(50, 5, 0)).road == low)
  equal(world:probe(50, 0, -1), nil)
  fails(function() world:probe(50) end, "world:probe: z")
  fails(function() world:probe(50, 0, 0 / 0) end, "world:probe: y")
  fails(function() world.probe(50, 0) end, "world")
end)

test("a ray hits ground, shapes and solid models", function()
  local crate = wb.model { solid = true, parts = { { box = { 2, 2, 2 } } } }
  local walled = parts.lane:with {
    shapes = { { material = parts.concrete, closed = true, points = { { 2, 0 }, { 3, 0 }, { 3, 1 }, { 2, 1 } } } },
    repeats = { { model = crate, every = 100, at = { 1 } } },
  }
  local world = wb.world {}
  local road = parts.road(world, { profile = wb.profile { right = { walled } } })
  local hit = world:raycast({ 20, 8, 1 }, { 0, -4, 0 }, 10)
  assert(hit.road == road and not hit.model)
  near(hit.distance, 8, 1e-3)
  near((hit.position - wb.vec3(20, 0, 1)):length(), 0, 1e-3)
  equal(world:raycast(wb.vec3(20, 0.5, 0), { 0, 1 }).material, parts.concrete)
  equal(world:raycast({ 50, 8, 1 }, down).model, crate)
  equal(world:raycast({ 20, 8, 1 }, down, 7), nil)
  fails(function() world:raycast({ 0, 0, 0 }, { 0, 0, 0 }, 1) end, "direction")
  fails(function() world:raycast({ 0 }, down, 1) end, "world:raycast: from")
end)

test("the nearest road is found from any form of position", function()
  local world = wb.world {}
  equal(world:nearest { 0, 0 }, nil)
  local first = parts.road(world)
  local second = parts.road(world, { points = { { 0, 0, 50 }, { 100, 0, 50 } } })
  local found = world:nearest { 30, 4 }
  assert(found.road == first)
  near(found.s, 30, 1e-6)
  near(found.offset, 4, 1e-6)
  near(found.distance, 4, 1e-6)
  near(world:nearest(wb.vec3(30, 3, 4)).distance, 5, 1e-6)
  near(second:nearest({ 30, 0, 4 }).offset, -46, 1e-6)
end)
