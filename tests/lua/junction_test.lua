local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

test("a junction is the same to a probe and in the list", function()
  local world = wb.world {}
  local through = parts.road(world)
  local side = parts.road(world, { points = { { 50, 0, 0 }, { 50, 0, 60 } } })
  local junction = world:junctions()[1]
  assert(#world:junctions() == 1 and junction == world:probe(50, 0).junction and junction ~= {})
  near((junction.position - wb.vec3(50, 0, 0)):length(), 0, 0.5)
  local arms = { [through] = 0, [side] = 0 }
  for _, arm in ipairs(junction.arms) do
    arms[arm.road] = arms[arm.road] + 1
    equal(arm.direction, (arm.road == through and arm.s < 50) and "backward" or "forward")
  end
  assert(arms[through] == 2 and arms[side] == 1)
end)

test("a junction's settings reach its corners", function()
  local world = wb.world {}
  parts.road(world)
  parts.road(world, { points = { { 50, 0, -50 }, { 50, 0, 50 } } })
  world:junction { at = { 50, 0 }, radius = 1 }
  equal(world:probe(55, 5), nil)
  world:junction { at = wb.vec3(50, 0, 0), radius = 12 }
  assert(world:probe(55, 5).junction)
  fails(function() world:junction { radius = 3 } end, "junction: at")
  fails(function() world:junction { at = { 0, 0 }, radius = -1 } end, "radius")
end)
