-- Earthworks, bridges and tunnels, as probes and rays find them.
-- no-tsan
local check = require "check"
local lands = require "lands"
local wb = require "wayberm"

local f = wb.field
local grass, earth, asphalt, concrete = lands.grass, lands.earth, lands.asphalt, lands.concrete
local stone, lane, plain, street = lands.stone, lands.lane, lands.plain, lands.street
local down, up, land, eastward = lands.down, lands.up, lands.land, lands.eastward
local ridge = lands.ridge

check.test("cuts and fills keep their slopes and their material, past a level verge", function()
  local world = land(0, { earthworks = { material = earth, cut_slope = 50, fill_slope = 20, verge = 3 } })
  eastward(world, -5, 0)
  eastward(world, 5, 100)
  check.near(world:height(0, 7), -5, 0.06, "the verge")
  check.near(world:height(0, 9), -5 + 2 * math.tan(math.rad(50)), 0.06, "the cut")
  check.near(world:height(0, 87), 5 - 6 * math.tan(math.rad(20)), 0.06, "the fill")
  check.equal(world:probe(0, 9).material, earth)
  check.equal(world:probe(0, 87).material, earth)
  check.equal(world:probe(0, 40).material, grass)
  check.equal(world:height(0, 40), 0)
end)

check.test("a layer that reads the distance to a road lies over its earthworks", function()
  local verge = { material = stone, where = f.below(f.road_distance, 3, 0) }
  local world = land(0, { layers = { { material = grass }, verge } })
  eastward(world, -5, 0)
  check.equal({ world:probe(0, 6).material, world:probe(0, 9).material }, { stone, earth })
end)

check.test("the verge is even beside a road on a grade, whatever its heading", function()
  local world = land(0)
  local road = world:road { profile = plain, bridge = false, points = { { 0, -10, 0 }, { 130, 10, 70 } } }
  for s = 5, road.length - 5, 0.7 do
    local beside = road:at(s, 4.1).position
    check.near(world:height(beside.x, beside.z), beside.y - 0.05, 0.03, "the verge at " .. s)
  end
end)

check.test("earthworks end even on a hillside that is steeper than they are", function()
  local world = land(f.z * 2)
  eastward(world, 0, 0)
  for _, z in ipairs { -60, 60 } do
    check.equal(world:height(0, z), 2 * z)
  end
  check.near(world:height(0, -4), 0, 0.06)
end)

check.test("a road is a bridge just where its fill would be too high", function()
  local world = land(ridge(-30))
  local road = eastward(world, 0, 0)
  check.near(world:height(52, 0), 0, 0.06, "a fill of 4 m")
  check.equal(world:probe(0, 0).road, road)
  check.equal(world:probe(0, 0, -5).height, -30)
  for x = -36, 36, 3 do
    local underside = world:raycast({ x, -2, 3.5 }, up, 10)
    check.equal(underside.material, concrete)
    check.near(underside.position.y, -0.5, 0.2)
  end
  road:update { bridge = false }
  check.near(world:height(0, 0), 0, 0.06)
  road:update { bridge = 20 }
  check.near(world:height(28, 0), 0, 0.06)
  assert(world:height(0, 0) < -10)
end)

check.test("piers stand a span apart and reach into the ground", function()
  local world = land(-20, { bridge = { span = 25, pier = { { -1, -1 }, { -1, 1 }, { 1, 1 }, { 1, -1 } } } })
  eastward(world, 0, 0)
  local x, piers = -150, 0
  while x < 150 do
    local hit = world:raycast({ x, -19.9, 0 }, { 1, 0, 0 }, 60)
    check.near(hit.distance, 21, piers == 0 and 21 or 4)
    x, piers = hit.position.x + 4, piers + 1
  end
  check.near(piers, 13, 1)
end)

check.test("a road that passes over another bridges it, and leaves its way clear", function()
  for _, case in ipairs { { 5, 90 }, { 4.5, 25 }, { 12, 8 }, { 5, 60, false }, { 0, 70, nil, -9 } } do
    local height, angle, low = case[1], math.rad(case[2]), case[4] or 0
    local world = land(0)
    local dx, dz = 150 * math.cos(angle), 150 * math.sin(angle)
    local under = world:road { profile = street, points = { { -dx, low, -dz }, { dx, low, dz } } }
    eastward(world, height, 0, { bridge = case[3] })
    for offset = -4.9, 4.9, 0.35 do
      local at = under:at(20, offset)
      assert(not world:raycast(at.position + wb.vec3(0, 2, 0), at.forward, 260), "blocked at " .. case[2] .. " degrees")
    end
    check.equal(world:raycast({ 0, low + 1, 0 }, up, 20).material, concrete)
  end
end)

check.test("a road that follows the terrain bridges water", function()
  local world = land(ridge(-4))
  world:water { level = -1 }
  local road = world:road { profile = plain, points = { { -100, 0 }, { 100, 0 } } }
  assert(road:at(road.length / 2).position.y > 1)
  check.equal(world:probe(0, 0).road, road)
  check.equal(world:raycast({ 0, -1, 3.5 }, up, 10).material, concrete)
  assert(world:probe(0, 6).water_depth > 1)
end)

check.test("a road is a tunnel just where its cut would be too deep", function()
  local world = land(ridge(50))
  local road = eastward(world, 0, 0)
  check.equal(world:probe(0, 0).height, 50)
  check.equal(world:probe(0, 0, 10).road, road)
  check.equal(world:raycast({ 0, 1, 0 }, up, 100).material, concrete)
  check.equal(world:probe(76, 0).road, road)
  check.equal(world:raycast({ 66, 40, 0 }, down, 100).material, stone)
  for z = -6, 6 do
    check.near(world:probe(66, z).height, world:raycast({ 66, 40, z }, down, 100).position.y, 0.01, "the portal's top")
  end
  check.equal(world:probe(66, 0, 2).road, road)
  assert(not world:raycast({ -150, 1, 3 }, { 1, 0, 0 }, 300), "the way through is clear")
  check.equal(world:stats().lights, 8)
  road:update { tunnel = false }
  check.equal(world:probe(0, 0).road, road)
end)

--- Rays from within a road's way meet no terrain until they are out in the open, and never from below.
local function assert_sealed_inside(world, road, from, to)
  for s = from, to, 1.7 do
    for _ = 1, 6 do
      local at = road:at(s, math.random() * 6 - 3)
      local origin = at.position + at.up * (0.3 + math.random() * 2.5)
      local direction = wb.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
      local hit = world:raycast(origin, direction, 400)
      local ending = hit and hit.position or origin + direction:normalized() * 400
      local is_terrain = hit and (hit.material == grass or hit.material == earth)
      if not hit or is_terrain then
        local last = ending - direction:normalized() * 0.05
        assert(world:height(last.x, last.z) < last.y, "a ray gets under the ground at " .. tostring(ending))
      end
    end
    local at = road:at(s)
    assert(not world:raycast(at.position + at.up * 0.6, at.forward, 1.7), "the way is blocked at " .. s)
  end
end

--- From the sky, whatever is under a hole in the terrain is hidden.
local function assert_sealed_outside(world, centre, reach)
  for _ = 1, 400 do
    local x, z = centre.x + (math.random() * 2 - 1) * reach, centre.z + (math.random() * 2 - 1) * reach
    local hit = world:raycast({ x, 200, z }, down, 400)
    assert(hit and hit.position.y > world:height(x, z) - 1e-6, ("a gap at {%g, %g}"):format(x, z))
  end
end

check.test("a tunnel is sealed, at any heading, bank, grade, threshold and cell", function()
  for number, cell in ipairs { 1, 1, 1, 0.5, 2, 4, 9 } do
    local rough = f.perlin { wavelength = 40, octaves = 3, seed = number } * 8
    local world = land(ridge(45) + rough + f.z * (number % 3) * 0.3, { cell = cell })
    local road = world:road {
      profile = street,
      tunnel = ({ 15, 2, 7 })[number % 3 + 1],
      bank = number % 4 * 3,
      points = { { -130, -number, -9 * number }, { 0, 0, 0 }, { 130, 2 * number, 12 } },
    }
    assert_sealed_inside(world, road, 10, road.length - 10)
    assert_sealed_outside(world, road:at(road.length - 65).position, 25)
  end
end)

check.test("a tunnel under the sea is dry", function()
  local world = land(-10)
  world:water { level = 0 }
  local road = eastward(world, -30, 0)
  check.equal(world:probe(0, 0).water_depth, 10)
  local inside = world:probe(0, 0, -28)
  check.equal({ inside.road, inside.water_depth or 0 }, { road, 0 })
end)

check.test("a shallow tunnel is flattened to keep under the ground and the street on it", function()
  local world = land(0)
  local over = world:road { profile = street, points = { { 0, 0, -50 }, { 0, 0, 50 } } }
  local road = eastward(world, -6, 0, { tunnel = 5, stretches = { { from = 250, to = 400, tunnel = 5.9 } } })
  check.near(world:height(-30, 0), 0, 0.05)
  check.equal(world:raycast({ 1, 5, 0 }, down, 10).road, over)
  check.near(world:raycast({ 0, -5, 1 }, up, 10).position.y, -1.5, 1e-3)
  assert_sealed_inside(world, road, 190, 260)
end)

check.test("twin tunnels with staggered portals keep out of each other", function()
  local world = land(f.max(45 - f.abs(f.x + f.z * 1.5) / 2, 0))
  for _, road in ipairs { eastward(world, 0, -5.5), eastward(world, 0, 5.5) } do
    assert_sealed_inside(world, road, 110, 290)
    for _, offset in ipairs { -3.9, 3.9 } do
      assert(not world:raycast(road:at(50, offset).position + wb.vec3(0, 1, 0), { 1, 0, 0 }, 300), "a side is blocked")
    end
  end
  assert_sealed_outside(world, wb.vec3(70, 0, 0), 12)
end)

check.test("a junction is carried as its arms are, in a hill or in the air", function()
  local hill = f.max(45 - f.distance { points = { { 0, 0 } } } / 2, 0)
  for _, height in ipairs { hill, -hill } do
    local world = land(height)
    local road = eastward(world, 0, 0, { profile = street })
    local side = world:road { profile = plain, points = { { 0, 0, 0 }, { 40, 0, 200 } } }
    check.equal(#world:junctions(), 1)
    assert(world:probe(0, 0, 1).junction)
    check.near(math.abs(world:height(0, 0)), 45, 1e-3)
    assert_sealed_inside(world, road, 170, 230)
    assert_sealed_inside(world, side, 3, 30)
    check.equal(world:raycast({ 3, height == hill and 1 or -3, -4.5 }, up, 20).material, concrete)
  end
end)

check.test("a structure runs on through a joint with no portal or abutment in it", function()
  for _, height in ipairs { 45, -45 } do
    local world = land(ridge(height))
    world:road { profile = plain, points = { { -200, 0, 0 }, { 3, 0, 0 } } }
    world:road { profile = plain, points = { { 200, 0, 0 }, { 3, 0, 0 } } }
    check.equal(world:height(3, 0), height * (1 - 1.5 / 45))
    local beside_or_over = height > 0 and { -30, 7, 0 } or { -30, -1, 4.5 }
    assert(not world:raycast(beside_or_over, { 1, 0, 0 }, 60))
  end
end)

check.test("a pad under a road changes what carries it", function()
  local world = land(-10)
  eastward(world, 0, 0)
  check.equal(world:height(0, 0), -10)
  local pad = world:pad { outline = { { -30, -30 }, { 30, -30 }, { 30, 30 }, { -30, 30 } }, height = -2 }
  check.near(world:height(0, 0), 0, 0.06)
  check.equal(world:height(0, 20), -2)
  pad:remove()
  check.equal(world:height(0, 0), -10)
end)

local function assert_way_is_clear(world, road, from, to)
  for offset = -3.9, 3.9, 0.26 do
    local at = road:at(from, offset)
    local hit = world:raycast(at.position + wb.vec3(0, 0.55, 0), at.forward, to - from)
    assert(not hit, ("blocked at %s"):format(hit and hit.position))
  end
end

check.test("no parapet or post stands on a road that overlaps a bridge, and they return when it goes", function()
  for _, rise in ipairs { 0, 0.3 } do
    local world = land(ridge(-30))
    local main = eastward(world, 0, 0)
    local ramp = world:road { profile = plain, junctions = false, points = { { -200, rise, -5 }, { 200, rise, 25 } } }
    assert_way_is_clear(world, main, 100, 300)
    assert_way_is_clear(world, ramp, 100, 300)
    local right, left = { 0, 0, 1 }, { 0, 0, -1 }
    check.near(world:raycast({ -40, 0.5, 0 }, left, 20).distance, 4.1, 0.1, "the far parapet")
    check.near(world:raycast({ 30, 0.5, 0 }, right, 20).distance, 4.1, 0.1, "where the two have parted")
    assert(world:raycast({ -40, 0.5, 0 }, right, 20).distance > 10)
    ramp:remove()
    check.near(world:raycast({ -40, 0.5, 0 }, right, 20).distance, 4.1, 0.1)
  end
end)

check.test("a junction's parapet gives way to a road across it", function()
  local world = land(-20)
  eastward(world, 0, 0)
  world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, 100 } } }
  local across = world:road { profile = plain, junctions = false, points = { { -60, 0, -60 }, { 60, 0, 60 } } }
  assert_way_is_clear(world, across, 10, 160)
end)

check.test("a junction is a bridge where an arm has no room for its abutment before a road beneath", function()
  local world = land(0)
  local main = eastward(world, 0, 0)
  world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, 80 } } }
  local carried = {}
  for z = 14, 26, 2 do
    local sunken = eastward(world, -8, z)
    assert_way_is_clear(world, sunken, 170, 230)
    carried[z] = main:structures()[1] ~= nil
    sunken:remove()
    check.equal(main:structures(), {})
  end
  assert(carried[14] and not carried[26])
end)

check.test("a bridge keeps its parapets over a road that passes beneath", function()
  local world = land(-20)
  eastward(world, 0, 0)
  eastward(world, -6, 3)
  check.near(world:raycast({ 0, 0.5, 0 }, { 0, 0, 1 }, 20).distance, 4.1, 0.1)
end)

check.test("tunnels that overlap open into each other, and stay sealed", function()
  for _, rise in ipairs { 0, 0.3 } do
    local world = land(ridge(45))
    local main = eastward(world, 0, 0)
    local ramp = world:road { profile = plain, junctions = false, points = { { -200, rise, -2 }, { 200, rise, 18 } } }
    for _, road in ipairs { main, ramp } do
      assert_way_is_clear(world, road, 100, 300)
      assert_sealed_inside(world, road, 120, 280)
    end
    assert_sealed_outside(world, wb.vec3(-60, 0, 2), 15)
  end
end)

check.test("a tunnel too short to keep any hill on it is a cut, unless it is meant to be shallow", function()
  local world = land(ridge(19))
  local road = eastward(world, 0, 0)
  check.equal({ road:structures(), world:probe(0, 0).road }, { {}, road })
  local over = world:road { profile = plain, points = { { 0, 19, -50 }, { 0, 19, 50 } } }
  check.equal(road:structures()[1].kind, "tunnel")
  over:remove()
  check.equal(road:structures(), {})
  check.equal(eastward(land(ridge(10)), 0, 0, { tunnel = 6 }):structures()[1].kind, "tunnel")
end)

check.test("a tunnel's roof is level over a wall on one side", function()
  local wall = wb.section { surfaces = { { material = asphalt, points = { { 0, 0 }, { 0, 3 }, { 2, 3 } } } } }
  local world = land(ridge(50))
  local road = eastward(world, 0, 0, { profile = wb.profile { left = { lane }, right = { lane, wall } } })
  world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, -100 } } }
  for _, z in ipairs { -1, 3 } do
    check.near(world:raycast({ 40, 1, z }, up, 20).position.y, 3 + 6.35, 1e-3)
  end
  check.near(world:probe(66, -4).height, world:probe(66, 6).height, 1e-3, "the portal's top")
  assert_sealed_inside(world, road, 120, 280)
  assert_sealed_outside(world, wb.vec3(66, 0, 0), 15)
end)

check.test("a deck's underside meets a junction's with no step", function()
  local world = land(-20, { bridge = { span = 1000 } })
  eastward(world, 0, 0)
  world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, 100 } } }
  local last
  for x = 3, 30, 0.1 do
    local y = world:raycast({ x, -5, -3.7 }, up, 10).position.y
    check.near(y, last or y, 0.1, "the underside at " .. x)
    last = y
  end
end)

check.test("the terrain never stands in a tunnel that an open road runs close beside", function()
  local world = land(12, { cell = 2 })
  world:road { profile = plain, points = { { -200, 0, -3 }, { 200, 0, 3 } }, tunnel = 6 }
  world:road { profile = plain, points = { { -200, 0, 6.5 }, { 200, 0, 12.5 } }, tunnel = false }
  for offset = -3.5, 3.5, 1 do
    check.equal(world:raycast({ -100, 2, offset - 1.5 }, { 200, 0, 3 }, 200), nil, "what stands at " .. offset)
  end
end)
