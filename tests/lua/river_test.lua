-- Rivers: their beds and levels, where they go, what they join, and their edits.
-- no-tsan
local check = require "check"
local wb = require "wayberm"
local f = wb.field

local hills = f.x * -0.03 + f.perlin { wavelength = 120, octaves = 3, seed = 5 } * 10

local function land(height, keys)
  local world = wb.world { area = { -64, -64, 192, 64 } }
  keys = keys or {}
  keys.height = height
  world:terrain(keys)
  return world
end

local function depth_at(world, x, z)
  return world:probe(x, z).water_depth or 0
end

local function surface_at(world, position)
  local bed = world:probe(position.x, position.z)
  return bed.height + (bed.water_depth or 0)
end

local function codes(world)
  local list = {}
  for i, problem in ipairs(world:problems()) do
    list[i] = problem.code
  end
  return table.concat(list, " ")
end

local function square(x, z, half)
  return { { x - half, z - half }, { x + half, z - half }, { x + half, z + half }, { x - half, z + half } }
end

--- It only falls, probes find it, and dry ground holds it on both sides.
local function check_sound(world, river, to)
  local last = math.huge
  for s = 0, to or river.length, 3 do
    local here = river:at(s)
    local p = here.position
    assert(p.y <= last, "uphill at " .. s)
    last = p.y
    check.near(surface_at(world, p), p.y, 0.02, "the surface at " .. s)
    check.near(depth_at(world, p.x, p.z), here.depth, 0.3 * here.depth, "the depth at " .. s)
    local across = wb.vec3(-here.forward.z, 0, here.forward.x):normalized() * (here.width / 2 + 1.5)
    for _, bank in ipairs { p + across, p - across } do
      assert(world:height(bank.x, bank.z) > p.y, "no bank at " .. s)
      check.equal(depth_at(world, bank.x, bank.z), 0, "the water on the bank at " .. s)
    end
  end
end

check.test("a winding river over hills only falls, and stays between its banks", function()
  local world = land(hills)
  local points = { { 0, 0 }, { 80, 40 }, { 160, -30 }, { 260, 10 } }
  check_sound(world, world:river { points = points, width = 9, depth = 1.5 })
end)

check.test("a river holds its water across a steep hillside, and down a cliff", function()
  local world = land(f.z * 0.7 + f.curve(f.x, { { 0, 40 }, { 60, 38 }, { 90, 4 }, { 200, 0 } }))
  check_sound(world, world:river { points = { { 0, 0 }, { 180, 0 } }, width = 6 })
end)

check.test("the gorge of a lower river leaves the bank of a higher one standing", function()
  local world = land(f.curve(f.x, { { -60, -25 }, { -40, 0 }, { 200, 0 } }))
  local high = world:river { points = { { 0, 0 }, { 150, 0 } }, width = 10 }
  local low = world:river { points = { { -60, 14 }, { 150, 14 } }, width = 6 }
  assert(low:at(100).position.y < high:at(40).position.y - 20)
  check_sound(world, high)
  check_sound(world, low)
end)

check.test("a river backs up beside a higher one that is too close for a ridge", function()
  local world = land(f.curve(f.x, { { -60, -6 }, { -40, 0 }, { 200, 0 } }))
  local high = world:river { points = { { 0, 0 }, { 150, 0 } }, width = 10 }
  local low = world:river { points = { { -60, 10.5 }, { 150, 10.5 } }, width = 6 }
  check.near(low:at(100).position.y, high:at(40).position.y, 0.51)
  check.equal(codes(world), "river_raised")
end)

check.test("a river keeps its banks round a hairpin in rapids", function()
  for _, gap in ipairs { 10, 14 } do
    local world = land(f.x * -0.45 - f.z * 0.3)
    local points = { { 0, 0 }, { 40, 0 }, { 60, 0 }, { 60 + gap / 2, gap / 2 }, { 60, gap }, { 40, gap }, { 20, gap } }
    check_sound(world, world:river { points = points, width = 5 }, 57)
  end
end)

check.test("a pad that dams a river or takes its bank is warned of", function()
  local world = land(0)
  local level = world:river { points = { { 0, 0 }, { 150, 0 } }, width = 10 }:at(0).position.y
  local pad = world:pad { outline = square(70, 0, 10), height = 2 }
  local problem = world:problems()[1]
  check.equal(codes(world), "pad_in_river")
  assert(problem.message:find(("dammed by a pad or its slope, which stands %.1f m"):format(2 - level), 1, true))
  check.near(problem.position.x, 70, 12)
  pad:update { outline = square(70, 16, 10), height = -4, blend = 0 }
  assert(world:problems()[1].message:find(("lies %.1f m under"):format(level + 4), 1, true))
  pad:update { height = 2 }
  check.equal(codes(world), "", "a quay")
end)

check.test("the bed is a parabola, as wide and as deep as each point says", function()
  local world = land(0)
  world:river { points = { { 0, 0, width = 8, depth = 1 }, { 100, 0 }, { 200, 0, width = 24 } }, width = 16, depth = 3 }
  check.near(depth_at(world, 0, 2), 1 * (1 - 0.5 ^ 2), 0.02)
  check.near(depth_at(world, 100, 4), 3 * (1 - 0.5 ^ 2), 0.02)
  check.near(depth_at(world, 200, 6), 3 * (1 - 0.5 ^ 2), 0.02)
  check.near(depth_at(world, 100, 8), 0, 0.02)
  check.equal(world:height(100, 40), 0)
end)

check.test("the current is faster where the river is steeper", function()
  local world = land(f.curve(f.x, { { 0, 21 }, { 100, 20 }, { 200, 0 } }))
  local river = world:river { points = { { 0, 0 }, { 200, 0 } } }
  assert(river:at(150).speed > 2 * river:at(30).speed and river:at(30).speed > 0)
  check.near(river.length, 200, 1e-6)
end)

check.test("a river that finds its way takes the fall line of a slope, in any direction", function()
  for _, degrees in ipairs { 0, 20, 135, 250 } do
    local dx, dz = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
    local river = land((f.x * dx + f.z * dz) * -0.1):river { from = { 0, 0 }, length = 400, width = 5 }
    check.near(river.length, 400, 1e-6)
    local mouth = river:at(400).position
    check.near(mouth.x * dz - mouth.z * dx, 0, 12, "the drift at " .. degrees)
    assert(mouth.x * dx + mouth.z * dz > 360)
  end
end)

check.test("a river that finds its way keeps to the floor of a winding valley", function()
  local floor = { { 0, 0 }, { 150, 80 }, { 300, -40 }, { 500, 0 } }
  local aside = f.distance { points = floor }
  local world = land(aside * 0.5 - f.x * 0.04)
  local river = world:river { from = { 10, 40 }, length = 500, width = 6 }
  for s = 80, 500, 10 do
    assert(aside:at(river:at(s).position.x, river:at(s).position.z) < 8, "off the floor at " .. s)
  end
  check_sound(world, river)
end)

check.test("it leaves a hollow by the lowest gap, and ends in one that has none", function()
  local radius = f.distance { points = { { 0, 0 } } }
  local crater = f.curve(radius, { { 0, 0 }, { 80, 100 }, { 300, -100 } })
  local world = land(crater)
  local river = world:river { from = { 50, 0 }, length = 300 }
  assert(river.length < 70)
  check.equal(codes(world), "river_trapped")
  world:terrain { height = f.min(crater, f.distance { points = { { 0, 0 }, { 0, -300 } } } + 5) }
  check.near(river.length, 300, 1e-6)
  assert(river:at(300).position.z < -150)
  check.equal(codes(world), "")
end)

check.test("a river ends at the sea's level, and one that finds its way stops there", function()
  local world = land(10 - f.x * 0.1)
  world:water { level = 0 }
  local drawn = world:river { points = { { 0, -40 }, { 200, -40 } } }
  local found = world:river { from = { 0, 40 }, length = 1000 }
  check.equal(drawn:at(200).position.y, 0)
  check.equal(found:at(1000).position.y, 0)
  check.near(found.length, 110, 20)
  check.near(world:height(190, -40), -9, 1e-4, "the sea bed")
  check_sound(world, drawn, 85)
end)

check.test("a river takes a lake's level, and falls again beyond it", function()
  local world = land(f.curve(f.x, { { 0, 12 }, { 80, 0 }, { 140, 6 }, { 260, -5 } }))
  world:water { level = 5, outline = square(90, 0, 50) }
  local river = world:river { points = { { 0, 0 }, { 250, 0 } } }
  for x = 55, 125, 10 do
    check.equal(river:at(x).position.y, 5)
  end
  check.equal(world:probe(80, 0).material, world:probe(80, 30).material, "the lake's bed")
  assert(river:at(10).position.y > 9 and river:at(240).position.y < -3)
end)

check.test("a tributary meets its river's surface, whichever is added first", function()
  local main = { points = { { 0, 0 }, { 100, 0 }, { 200, 0 } } }
  local side = { points = { { 60, -90 }, { 90, -40 }, { 100, 0 } } }
  local hashes = {}
  for i, order in ipairs { { main, side }, { side, main } } do
    local world, rivers = land(hills + f.abs(f.z) * 0.15), {}
    for _, keys in ipairs(order) do
      rivers[keys] = world:river(keys)
    end
    check.near(rivers[side]:at(1000).position.y, rivers[main]:at(100).position.y, 1e-6)
    check_sound(world, rivers[side], rivers[side].length - 25)
    for s = 0, 200, 2 do
      assert(depth_at(world, s, 0) > 0.8, "dammed at " .. s)
    end
    hashes[i] = world:hash()
  end
  check.equal(hashes[1], hashes[2])
end)

check.test("a river that finds its way ends in the first river that it meets", function()
  local world = land(f.abs(f.z) * 0.1 - f.x * 0.01)
  local side = world:river { from = { 50, 100 }, length = 2000, width = 5 }
  local main = world:river { points = { { 0, 0 }, { 400, 0 } }, width = 12 }
  local mouth = side:at(2000).position
  assert(side.length < 130 and math.abs(mouth.z) < 6)
  check.near(mouth.y, main:at(mouth.x).position.y, 1e-3)
  main:remove()
  check.near(side.length, 2000, 1e-6)
end)

check.test("of two rivers that find one valley, the wider goes on", function()
  local world = land(f.abs(f.z) * 0.1 - f.x * 0.02)
  local brook = world:river { from = { 0, 60 }, length = 900, width = 3 }
  local river = world:river { from = { 0, -60 }, length = 400, width = 12 }
  check.near(river.length, 400, 1e-6)
  assert(brook.length < 150)
end)

check.test("a river that starts at the end of another carries on from its level", function()
  local world = land(f.curve(f.x, { { 0, 0 }, { 50, -5 }, { 100, 3 }, { 200, 3 } }))
  local lower = world:river { points = { { 100, 0 }, { 200, 0 } }, width = 12 }
  local upper = world:river { points = { { 0, 0 }, { 100, 0 } } }
  assert(upper:at(100).position.y < -4)
  check.near(lower:at(0).position.y, upper:at(100).position.y, 1e-6)
end)

check.test("what is built otherwise than it was drawn is reported", function()
  local world = land(f.x * 0.3, { cell = 2 })
  local river = world:river { points = { { 0, 0 }, { 150, 0 } } }
  check.equal(codes(world), "river_gorge")
  local lake = world:water { level = 50, outline = square(150, 0, 10) }
  check.equal(codes(world), "river_raised")
  lake:remove()
  river:update { points = { { 150, 0 }, { 0, 0 } }, width = 1 }
  check.equal(codes(world), "river_widened")
  check.equal(river:at(0).width, 3)
end)

check.test("rivers carve what strokes have shaped, and pads level what rivers have carved", function()
  local world = land(0)
  local river = world:river { points = { { 0, 0 }, { 200, 0 } } }
  local level = river:at(150).position.y
  world:sculpt { points = { { 100, 0 } }, radius = 60, raise = -4 }
  check.near(river:at(150).position.y, level - 4, 0.2)
  world:pad { outline = square(30, 0, 10), height = 2 }
  check.equal(world:height(30, 0), 2)
end)

check.test("nothing is scattered in a river", function()
  local post = wb.model { solid = true, parts = { { box = { 0.5, 6, 0.5 } } } }
  local world = land(0, { scatter = { { model = post, density = 0.5 } } })
  local function is_clear()
    return not world:raycast({ 10, 0.5, 0 }, { 1, 0, 0 }, 150)
  end
  assert(not is_clear())
  world:river { points = { { 0, 0 }, { 200, 0 } } }
  assert(is_clear())
end)

check.test("after random edits, a world has the hash of a fresh one", function()
  local function begin()
    local world = land(hills, { cell = 2, scatter = { { model = "stock:shrub", density = 0.002 } } })
    world:road { profile = "stock:country_road", points = { { 60, -100 }, { 70, 100 } } }
    return world
  end
  local function place()
    return { math.random(-60, 190), math.random(-60, 60) }
  end
  local makers = {
    function() return "river", { points = { place(), place(), place() }, width = math.random(3, 12) } end,
    function() return "river", { from = place(), length = 150, width = math.random(3, 12) } end,
    function() return "water", { level = math.random(-6, 0), outline = square(place()[1], 0, 25) } end,
    function() return "sculpt", { points = { place() }, radius = 30, raise = math.random(-5, 5) } end,
  }
  math.randomseed(4)
  local world, things = begin(), {}
  for _ = 1, 24 do
    local pick = math.random(#things + 3)
    local thing = things[pick]
    if not thing then
      local maker = makers[math.random(#makers)]
      local call, keys = maker()
      things[#things + 1] = { maker = maker, call = call, keys = keys, value = world[call](world, keys) }
    elseif math.random(3) == 1 then
      table.remove(things, pick).value:remove()
    else
      thing.keys = select(2, thing.maker())
      thing.value:update(thing.keys)
    end
    local fresh = begin()
    for _, each in ipairs(things) do
      fresh[each.call](fresh, each.keys)
    end
    check.equal(world:hash(), fresh:hash())
  end
end)

check.test("a bad river is refused with its reason", function()
  local world, line = land(0), { { 0, 0 }, { 9, 0 } }
  for text, keys in pairs {
    ["two different points"] = { points = { { 1, 1 }, { 1, 1 } } },
    ['or give "from"'] = {},
    ["not both"] = { points = line, from = { 0, 0 }, length = 9 },
    ["together"] = { from = { 0, 0 } },
    ["length: is for"] = { points = line, length = 9 },
    ["points[2].depth"] = { points = { { 0, 0 }, { 9, 0, depth = 500 } } },
    ["width"] = { points = line, width = 0 },
    ["past the limit"] = { points = { { 0, 0 }, { 1e6, 0 } } },
    ["length"] = { from = { 0, 0 }, length = 1e6 },
  } do
    check.fails(function() world:river(keys) end, text)
  end
  local river = world:river { points = line }
  river:remove()
  check.fails(function() river:at(0) end, "removed")
end)
