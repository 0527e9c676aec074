local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

-- Two lanes of 3 m, and beside each a verge of 2 m.
local side = { parts.lane, parts.strip(parts.concrete, 2) }
local verged = wb.profile { left = side, right = side }

check.test("roads that run out before they have parted end open, with their verges beside them", function()
  local world = wb.world {}
  parts.road(world, { profile = verged, points = { { -100, 0, 0 }, { 0, 0, 0, node = 1 }, { 80, 0, 0 } } })
  parts.road(world, { profile = verged, points = { { 0, 0, 0, node = 1 }, { 80, 0, 5 } } })
  for z = -1, 6 do
    assert(world:probe(79, z).junction and not world:probe(80.5, z), z)
  end
  check.equal(world:probe(74, -4).material, parts.concrete)
end)

check.test("a road that only overshoots another has the verge carried round its end", function()
  local world = wb.world {}
  parts.road(world, { profile = verged })
  parts.road(world, { profile = verged, points = { { 50, 0, -60 }, { 50, 0, 6 } } })
  check.equal(world:probe(50, 7).material, parts.concrete)
end)

check.test("on a bridge they have no parapet across their end, but one beside them", function()
  local world = wb.world {}
  world:terrain { height = -20 }
  parts.road(world, { profile = verged, points = { { -100, 0, 0 }, { 0, 0, 0, node = 1 }, { 80, 0, 0 } } })
  parts.road(world, { profile = verged, points = { { 0, 0, 0, node = 1 }, { 80, 0, 5 } } })
  for z = -1, 6 do
    assert(not world:raycast(wb.vec3(70, 0.4, z), wb.vec3(1, 0, 0), 20), z)
  end
  assert(world:raycast(wb.vec3(70, 0.4, 0), wb.vec3(0, 0, -1), 20))
end)
