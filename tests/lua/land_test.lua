-- Pads, water and scatter.
-- no-tsan
local wb = require "wayberm"
local check = require "check"
local f = wb.field

local grass, gravel, paving = wb.material {}, wb.material {}, wb.material {}
local lane = wb.section { surfaces = { { points = { { 0, 0 }, { 4, 0 } } } } }
local plain = wb.profile { left = { lane }, right = { lane } }
local crate = wb.model { solid = true, parts = { { box = { 1, 3, 1 } } } }

local function land(terrain, seed)
  local world = wb.world { seed = seed, area = { 0, 0, 128, 128 } }
  terrain.layers = { { material = grass } }
  world:terrain(terrain)
  return world
end

local function square(x, z, half)
  return { { x - half, z - half }, { x + half, z - half }, { x + half, z + half }, { x - half, z + half } }
end

check.test("a pad is level to its very edge and ends with its blend, at any cell", function()
  for _, cell in ipairs { 0.5, 1, 3 } do
    for _, blend in ipairs { 0, 10 } do
      local world = land { height = f.x * 0.5, cell = cell }
      world:pad { outline = { { 20.3, 10 }, { 61, 31.7 }, { 40, 35 }, { 18, 60.2 } }, height = 7, blend = blend }
      for t = 0, 1, 0.05 do
        check.equal(world:height(20.3 + 40.7 * t, 10 + 21.7 * t), 7)
      end
      check.near(world:height(61 + math.max(blend, 1.5 * cell) + 1.5 * cell, 31.7), 35.5 + 0.75 * cell, 5 - blend / 2)
    end
  end
end)

check.test("a pad takes the mean height of its outline, and later pads lie over earlier ones", function()
  local world = land { height = f.x * 0.5 }
  world:pad { outline = square(40, 40, 20), material = gravel }
  local upper = world:pad { outline = square(55, 40, 10), height = 30, blend = 2, material = paving }
  check.near(world:height(25, 25), 20, 1e-4)
  check.equal({ world:probe(25, 25).material, world:probe(50, 40).material }, { gravel, paving })
  check.equal(world:height(50, 40), 30)
  upper:update { material = false }
  check.equal(world:probe(50, 40).material, grass)
end)

check.test("a pad never moves a road, and never buries one", function()
  local world = land { height = f.x * 0.05 }
  local road = world:road { profile = plain, points = { { 0, 40 }, { 120, 40 } } }
  local before = road:at(40).position
  world:pad { outline = square(40, 40, 20), height = 9 }
  check.equal(road:at(40).position, before)
  check.equal(world:probe(before.x, before.z).road, road)
  check.equal(world:height(40, 58), 9)
end)

check.test("a pad beside a road stays level, over its cut and under its fill, and so does the verge", function()
  for _, cell in ipairs { 0.5, 1, 2 } do
    local world = land { height = (f.z - 64) * 0.45, cell = cell }
    world:road { profile = plain, points = { { 0, 0, 64 }, { 128, 0, 64 } } }
    local aside = 4 + 3 * cell + 7
    for _, side in ipairs { -1, 1 } do
      world:pad { outline = square(64, 64 + side * aside, 7), height = side * 8 }
    end
    for _, side in ipairs { -1, 1 } do
      for x = 57, 71, 0.7 do
        for z = -7, 7, 0.7 do
          check.equal(world:height(x, 64 + side * aside + z), side * 8)
        end
        check.near(world:height(x, 64 + side * 4), -0.05, 0.01)
      end
    end
    check.equal(world:problems(), {})
  end
end)

check.test("a pad that a road's own ground keeps from being level is told", function()
  local world = land {}
  world:road { profile = plain, points = { { 0, 40 }, { 120, 40 } } }
  local pad = world:pad { outline = square(40, 50, 7), height = 3 }
  local problems = world:problems()
  check.equal({ #problems, problems[1].code }, { 1, "uneven_pad" })
  check.near(problems[1].position.z, 44.5, 1.5)
  pad:update { height = 0 }
  check.equal(world:problems(), {})
end)

check.test("an outline may repeat its corners, but not cross itself or lie in a line", function()
  local world = land {}
  world:water { level = 1, outline = { { 0, 0 }, { 9, 0 }, { 9, 0 }, { 9, 9 }, { 0, 0 } } }
  check.equal({ world:probe(8, 2).water_depth, world:probe(2, 8).water_depth or 0 }, { 1, 0 })
  check.fails(function()
    world:water { level = 1, outline = { { 0, 0 }, { 9, 9 }, { 9, 0 }, { 0, 9 } } }
  end, "outline", "crosses")
  check.fails(function()
    world:pad { outline = { { 0, 0 }, { 5, 5 }, { 9, 9 } } }
  end, "outline", "touches")
end)

check.test("the material that would not fit the palette is refused", function()
  local world = land {}
  for i = 1, 14 do
    world:pad { outline = square(30 * i, 0, 5), material = wb.material { grip = i } }
  end
  check.fails(function()
    world:pad { outline = square(0, 50, 5), material = gravel }
  end, "material", "more than 16")
  check.fails(function()
    world:terrain { layers = { { material = grass }, { material = gravel } } }
  end, "layers", "more than 16")
  check.equal(world:probe(420, 0).grip, 14)
end)

--- Where rays from above, a metre apart, meet a copy. A crate covers one square metre.
local function find_crates(world)
  local found = {}
  for x = 0.5, 128 do
    for z = 0.5, 128 do
      local hit = world:raycast({ x, 100, z }, { 0, -1, 0 }, 200)
      found[#found + 1] = hit.model and hit.position
    end
  end
  return found
end

check.test("scatter has its density, where it may stand", function()
  local where = f.above(f.slope, 10, 0) * f.mix(0.5, 1, f.above(f.z, 64, 0))
  local scatter = { { model = crate, density = 0.05, where = where } }
  local world = land { height = f.max(f.x - 64, 0) * 0.3, scatter = scatter }
  local halves = { 0, 0 }
  for _, at in ipairs(find_crates(world)) do
    assert(at.x > 62)
    halves[at.z < 64 and 1 or 2] = halves[at.z < 64 and 1 or 2] + 1
  end
  check.near(halves[1], 64 * 64 * 0.025, 25)
  check.near(halves[2], 64 * 64 * 0.05, 25)
end)

check.test("scatter keeps off roads, junctions, pads and water", function()
  local world = land { height = f.min(f.x - 20, 0) * 0.2, scatter = { { model = crate, density = 0.3 } } }
  world:road { profile = plain, points = { { 30, 0, 64 }, { 140, 0, 64 } } }
  world:road { profile = plain, points = { { 64, 0, 64 }, { 90, 0, 140 } } }
  world:pad { outline = square(100, 20, 10) }
  world:water { level = -1 }
  local crates = find_crates(world)
  assert(#crates > 2500)
  for _, at in ipairs(crates) do
    local ground = world:probe(at.x, at.z)
    assert(not ground.road and not ground.junction and at.x > 14)
    assert(math.abs(at.x - 100) > 10 or math.abs(at.z - 20) > 10)
  end
end)

check.test("scatter follows the world's seed and nothing else", function()
  local function hash(seed)
    return land({ scatter = { { model = crate, density = 0.01, scale = { 0.5, 2 } } } }, seed):hash()
  end
  check.equal(hash(1), hash(1))
  assert(hash(1) ~= hash(2))
end)

check.test("the shapes of structures are checked", function()
  local faults = {
    { { bridge = { deck = { { 0, 0 }, { 1, 1 } } } }, "bridge.deck", "under the road" },
    { { bridge = { pier = { { 0, 0 }, { 2, 0 }, { 1, 0.5 }, { 2, 2 }, { 0, 2 } } } }, "bridge.pier[2]", "convex" },
    { { tunnel = { lining = { { 0, 0 }, { 1, 0.5 } } } }, "tunnel.lining", "over the road" },
    { { earthworks = { cut_slope = 89 } }, "earthworks.cut_slope", "75" },
    { { height = f.slope }, "height", "slope" },
    { { scatter = { { model = crate, density = 17 } } }, "scatter[1].density", "limit of 16" },
  }
  for _, fault in ipairs(faults) do
    check.fails(function()
      land(fault[1])
    end, fault[2], fault[3])
  end
end)
