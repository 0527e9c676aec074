-- Retaining walls, as probes and rays find them. The road is 8 m wide, so with a verge of 1.5 m a face stands at 5.5 m.
-- no-tsan
local check = require "check"
local lands = require "lands"
local wb = require "wayberm"

local f = wb.field
local grass, earth, stone, plain = lands.grass, lands.earth, lands.stone, lands.plain
local land, eastward = lands.land, lands.eastward

local FACE, THICKNESS, UPSTAND, BAY = 5.5, 0.5, 0.3, 4
local north, south, east = { 0, 0, -1 }, { 0, 0, 1 }, { 1, 0, 0 }
local walled = { earthworks = { wall = { material = stone, above = 2 } } }

--- The hill rises to the north, which is the left of a road that runs east.
local function hillside()
  local world = land(f.z * -0.7)
  return world, eastward(world, 0, 0, { style = walled })
end

local function walls_of(road, side)
  local found = {}
  for _, each in ipairs(road:structures()) do
    found[#found + 1] = each.kind == "wall" and each.side == side and each or nil
  end
  return found
end

--- Ground that is `height` high within each `{ from, to }` of x, and level with the road elsewhere.
local function blocks(height, ...)
  local points = {}
  for _, range in ipairs { ... } do
    for _, point in ipairs { { range[1], 0 }, { range[1], height }, { range[2], height }, { range[2], 0 } } do
      points[#points + 1] = point
    end
  end
  return f.curve(f.x, points)
end

check.test("a wall holds the hill back on one side and the road up on the other, across every seam", function()
  local world, road = hillside()
  for x = -180, 180, 0.8 do
    local uphill, downhill = world:raycast({ x, 1, 0 }, north), world:raycast({ x, -1, 20 }, north)
    check.near(uphill.position, { x, 1, -FACE }, 0.001)
    check.near(uphill.normal, south, 0.001)
    check.near(downhill.position, { x, -1, FACE }, 0.001)
    check.near(downhill.normal, south, 0.001)
    check.equal({ uphill.material, uphill.road, downhill.material }, { stone, road, stone })
  end
end)

check.test("the ground is level up to the walls, and bare beyond them", function()
  local world = hillside()
  for z = 4.05, FACE - THICKNESS - 0.05, 0.1 do
    check.near(world:height(3.3, z), 0, 0.06, "the verge on the fill")
    check.near(world:height(3.3, -z - 0.4), 0, 0.06, "the verge in the cut")
  end
  for z = FACE + THICKNESS + 0.05, 20, 0.1 do
    check.near(world:height(3.3, z), -0.7 * z, 1e-4, "the ground under the wall")
    check.near(world:height(3.3, -z), 0.7 * z, 0.11, "the ground over the wall")
  end
end)

check.test("a probe stands on a wall's top, on its backfill and on its verge", function()
  local world = hillside()
  local cut, fill = world:probe(0, -FACE - THICKNESS / 2), world:probe(0, FACE - THICKNESS / 2)
  check.near(cut.height, 0.7 * (FACE + THICKNESS) + UPSTAND, 0.03)
  check.near(fill.height, UPSTAND, 0.03)
  check.near(fill.normal, lands.up, 0.1)
  check.equal({ cut.material, fill.material }, { stone, stone })
  check.equal({ world:probe(0, -7).material, world:probe(0, 4.5).material }, { earth, earth })
  check.equal(world:probe(0, -7, 1), nil, "the ground inside the backfill")
end)

check.test("the step that a wall hides is not shaded or painted as a cliff", function()
  local rock = { material = stone, where = f.above(f.slope, 45, 0) }
  local world = land(f.z * -0.7, { layers = { { material = grass }, rock } })
  world:road { profile = plain, style = walled, points = { { -200, 0, -9 }, { 200, 0, 9 } } }
  local hill = wb.vec3(0, 1, 0.7) / math.sqrt(1.49)
  for x = -20, 20, 0.7 do
    for _, offset in ipairs { -9.1, 5.7 } do
      local beside = world:probe(x, x * 0.045 + offset)
      check.near(beside.normal, hill, 0.01)
      check.equal(beside.material, grass)
    end
    check.near(world:probe(x, x * 0.045 - 5.4).normal, lands.up, 0.05)
  end
end)

check.test("a road lists each wall with its side, where the ground at the verge is past the threshold", function()
  local world = land(f.max(5 - f.abs(f.x) / 10, 0) * f.below(f.z, 0, 0))
  local road = eastward(world, 0, 0, { style = walled })
  local listed = road:structures()
  check.equal({ #listed, listed[1].kind, listed[1].side }, { 1, "wall", "left" })
  check.near(listed[1].from, 170, BAY / 2)
  check.near(listed[1].to, 230, BAY / 2)
end)

check.test("a short wall is left out, and a short gap is closed", function()
  local world = land(blocks(4, { -150, -146 }, { -100, -76 }, { -68, -40 }, { 0, 24 }, { 44, 80 }))
  local found = walls_of(eastward(world, 0, 0, { style = walled }), "right")
  check.equal(#found, 3)
  for i, range in ipairs { { 100, 160 }, { 200, 224 }, { 244, 280 } } do
    check.near(found[i].from, range[1], BAY / 2)
    check.near(found[i].to, range[2], BAY / 2)
  end
end)

check.test("the end of a wall falls with the cut that runs round it, and is closed", function()
  local world = land(8)
  eastward(world, 0, 0, { stretches = { { from = 200, to = 300, style = walled } } })
  for _, x in ipairs { 4, 6 } do
    local cone = math.sqrt(x * x + 2 * 2) - 1.5
    check.near(world:probe(x, FACE + THICKNESS / 2).height, cone + UPSTAND, 0.2, "the top")
  end
  check.near(world:probe(50, FACE + THICKNESS / 2).height, 8 + UPSTAND, 0.03)
  local cap = world:raycast({ -5, 0.6, FACE + 0.1 }, east)
  check.near(cap.position.x, 0, 0.001)
  check.near(cap.normal, { -1, 0, 0 }, 0.001)
  check.equal(cap.material, stone)
end)

check.test("walls follow a closed road round its bends and over its seam", function()
  local world, points = land(6), {}
  for i = 1, 12 do
    points[i] = { 25 * math.cos(i * math.pi / 6), 0, 25 * math.sin(i * math.pi / 6) }
  end
  local road = world:road { profile = plain, points = points, closed = true, style = walled }
  for s = 0, road.length, 0.9 do
    for _, side in ipairs { -1, 1 } do
      local at = road:at(s)
      local hit = world:raycast(at.position + lands.up, at.right * side)
      check.near(hit.distance, FACE, 0.08, "the face at " .. s)
      local behind = at.position + at.right * side * 7.3
      check.near(world:height(behind.x, behind.z), 6, 0.11, "the ground behind it")
    end
  end
  check.equal(walls_of(road, "left"), { { kind = "wall", side = "left", from = 0, to = road.length } })
end)

check.test("walls run round the corners of a junction, with no gap", function()
  for _, height in ipairs { 5, -5 } do
    local world = land(height, { earthworks = { material = earth, wall = { material = stone } } })
    local main = eastward(world, 0, 0)
    world:road { profile = plain, points = { { 0, 0, 0 }, { 60, 0, 100 } } }
    for x = -40, 40, 0.7 do
      for z = -12, 40, 0.7 do
        local ground = world:probe(x, z)
        local is_built = ground.material == stone or math.abs(ground.height) < 0.06
        assert(is_built or math.abs(ground.height - height) < 0.11, ("a slope or a pit at %g, %g"):format(x, z))
      end
    end
    check.equal({ #walls_of(main, "left"), #walls_of(main, "right") }, { 1, 2 })
  end
end)

check.test("walls run up to a bridge's abutments and a tunnel's portals", function()
  for kind, height in pairs { bridge = -30, tunnel = 40 } do
    local world = land(lands.ridge(height))
    local road = eastward(world, 0, 0, { style = walled })
    local left, middle = walls_of(road, "left"), road:structures()[3]
    check.equal({ middle.kind, middle.side, #left }, { kind, nil, 2 })
    check.equal({ left[1].to, left[2].from }, { middle.from, middle.to })
    local before = road:at(middle.from - 1).position
    local hit = height > 0 and world:raycast(before + lands.up, north) or world:raycast(before + { 0, -1, -9 }, south)
    check.near(hit.position.z, -FACE, 0.001)
  end
end)

check.test("no wall stands on a road that runs alongside, or under one that crosses", function()
  local world = land(5)
  local road = eastward(world, 0, 0, { style = walled, junctions = false })
  eastward(world, 0, 10.5)
  world:road { profile = plain, points = { { 0, 5, -100 }, { 0, 5, 100 } } }
  check.equal(walls_of(road, "right"), {})
  local left = walls_of(road, "left")
  assert(#left == 2 and left[1].to <= 196 and left[2].from >= 204)
  for x = -4.5, 4.5, 0.5 do
    assert(world:raycast({ x, 1, 0 }, north).material ~= stone)
  end
end)

check.test("a terrain's walls are every road's, unless a style says otherwise", function()
  local world = land(4, { earthworks = { wall = { above = 3 } } })
  local usual = eastward(world, 0, 0)
  local without = eastward(world, 0, 50, { style = { earthworks = { wall = false } } })
  local higher = eastward(world, 0, 100, { style = { earthworks = { wall = { above = 5 } } } })
  check.equal({ #usual:structures(), #without:structures(), #higher:structures() }, { 2, 0, 0 })
  check.near(world:raycast({ 0, 1, 0 }, north).distance, FACE, 0.001)
  without:update { stretches = { { from = 100, to = 200, style = { earthworks = { wall = { material = stone } } } } } }
  check.equal(walls_of(without, "left"), { { kind = "wall", side = "left", from = 100, to = 200 } })
end)

check.test("a wall follows a pad that comes and goes behind it", function()
  local world = hillside()
  local before = world:hash()
  local pad = world:pad { outline = { { -30, -7 }, { 30, -7 }, { 30, -40 }, { -30, -40 } }, height = 9 }
  check.near(world:probe(0, -FACE - THICKNESS / 2).height, 9 + UPSTAND, 0.03)
  pad:remove()
  check.equal(world:hash(), before)
end)

check.test("nothing is scattered on a wall's backfill", function()
  local post = wb.model { solid = true, parts = { { cylinder = { 0.1, 30 }, material = grass } } }
  local world = land(5, { scatter = { { model = post, density = 2 } } })
  eastward(world, 0, 0, { style = walled })
  check.equal(world:raycast({ -60, 10, 7.5 }, east, 120), nil)
  check.equal(world:raycast({ -60, 10, 15 }, east, 120).model, post)
end)

check.test("cells too wide for a wall to hide leave the slopes, and a problem says so", function()
  local world = land(5, { cell = 10 })
  local road = eastward(world, 0, 0, { style = walled })
  local problems = world:problems()
  check.equal({ #road:structures(), #problems, problems[1].code }, { 0, 1, "no_walls" })
  assert(problems[1].message:find("15 m", 1, true))
end)

check.test("a wall opposite a side road is listed whole", function()
  local world = wb.world {}
  world:terrain { height = -4 }
  local style = { earthworks = { wall = { above = 2 } } }
  local road = world:road { profile = "stock:street", style = style, points = { { 0, 0, 0 }, { 400, 0, 0 } } }
  world:road { profile = "stock:street", style = style, points = { { 200, 0, 0 }, { 200, 0, -100 } } }
  local count = 0
  for _, structure in ipairs(road:structures()) do
    count = count + (structure.side == "right" and 1 or 0)
  end
  assert(count == 1, count)
end)

check.test("a wall's backfill keeps off a road in a cut of its own, further up a steep hill", function()
  local world = land(f.z * -1.2, { cell = 2 })
  eastward(world, -2, 0, { style = walled, tunnel = false })
  local upper = eastward(world, 12, -14.5, { style = walled, tunnel = false, bridge = false })
  for z = -18, -11 do
    local hit = world:raycast({ 0, 100, z }, { 0, -1, 0 })
    check.equal(hit.road, upper)
    check.near(hit.position.y, 12, 0.01)
  end
end)
