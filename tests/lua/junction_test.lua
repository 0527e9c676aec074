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

test("roads that only their smoothing parts still join", function()
  for _, height in ipairs { false, -8 } do
    local world = wb.world {}
    -- One road lies in a trench 8 m deep, and the other is too stiff to dip more than halfway into it.
    world:terrain { height = -8 * wb.field.below(wb.field.abs(wb.field.x), 9, 2) }
    parts.road(world, { max_grade = 0.5, points = { { -150, 0 }, { 150, 0 } } })
    parts.road(world, { points = { height and { 0, height, -80 } or { 0, -80 }, { 0, 80 } } })
    equal(#world:junctions(), height and 0 or 1)
    equal(world:problems()[1].code, height and "missed_junction" or "steep_grade")
  end
end)
