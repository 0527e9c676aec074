local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local f = wb.field

local function small_world()
  return wb.world { area = { -32, -32, 32, 32 } }
end

test("a second terrain replaces the first", function()
  local world = small_world()
  equal(world:height(3, 4), 0)
  local first = world:terrain { height = 5 }
  equal(world:height(3, 4), 5)
  local second = world:terrain { height = f.x / 2, cell = 2 }
  assert(world:height(3, 4) == 1.5 and world:height { 3, 4 } == 1.5 and first.removed and second.cell == 2)
  first:remove()
  fails(function() world:terrain { cell = -1 } end, "terrain: cell")
  equal(world:height(3, 4), 1.5)
  second:update { height = 2 }
  equal(world:height(3, 4), 2)
  second:remove()
  equal(world:probe(3, 4), nil)
end)

test("a probe gives the layer that weighs most, by value or by name", function()
  wb.define("test:rock", parts.concrete)
  local world = small_world()
  world:terrain { layers = { { material = parts.asphalt }, { material = "test:rock", where = f.above(f.x, 0) } } }
  assert(world:probe(-9, 0).material == parts.asphalt and world:probe(9, 0).material == parts.concrete)
  wb.override("test:rock", wb.material { grip = 0.125 })
  equal(world:probe(9, 0).grip, 0.125)
end)

---The x at which a `where` turns from false to true, on a terrain that is the same for every z.
local function border(height, where, keys)
  local world = small_world()
  world:terrain {
    height = height,
    cell = keys and keys.cell,
    layers = { { material = parts.asphalt }, { material = parts.concrete, where = where } },
  }
  for x = -100, 100, 0.5 do
    if world:probe(x, 3).material == parts.concrete then
      return x
    end
  end
end

test("a where may blur and warp the height", function()
  near(border(f.x / 2, f.above(f.blur(f.height, 10), 10, 2)), 20, 0.5)
  near(border(f.x / 2, f.above(f.warp(f.curve(f.height, { { -99, -198 }, { 99, 198 } }), 30, 0), 10, 2)), -20, 0.5)
  -- A blur of a V lies above it only within the radius of its bottom.
  local hollow = border(f.abs(f.x), f.above(f.blur(f.height, 16) - f.height, 0.05, 0.01))
  assert(hollow > -18 and hollow < -6, hollow)
end)

test("a where may blur and warp the slope", function()
  local parabola = f.max(f.x, 0) * f.x / 100 -- 45 degrees steep at 50
  for _, cell in ipairs { 0.5, 2 } do
    near(border(parabola, f.above(f.warp(f.slope, 20, 0), 45, 4), { cell = cell }), 30, 1)
    near(border(parabola, f.above(f.blur(f.above(f.slope, 45, 4), 12), 0.5, 0.2), { cell = cell }), 50, 1.5)
  end
end)

test("a where of parts that are shared a billion times is taken at once", function()
  local shared = f.blur(f.height, 4)
  for _ = 1, 30 do
    shared = (shared + shared) / 2
  end
  near(border(f.x, f.above(shared, 7, 2)), 7, 0.5)
end)

test("what only a where knows is refused elsewhere", function()
  fails(function() f.blur(f.road_distance, 5) end, "road_distance")
  fails(function() f.blur(f.slope, 5):at(0, 0) end, "slope")
  fails(function() small_world():terrain { height = f.blur(f.height, 5) } end, "height")
end)

test("the terrain's keys are checked by path", function()
  local world = small_world()
  local function terrain(keys)
    return function()
      world:terrain(keys)
    end
  end
  fails(terrain { height = "high" }, "height", "a field or a number")
  fails(terrain { height = f.slope }, "height")
  fails(terrain { layers = { { were = 1 } } }, "layers[1].were", '"where"')
  fails(terrain { scatter = { { density = 1 } } }, "scatter[1].model")
  fails(terrain { scatter = { { model = parts.post, density = 1e6 } } }, "scatter[1].density", "limit", "16")
  fails(terrain { scatter = { { model = parts.post, density = 0.1, scale = { 2, 1 } } } }, "scatter[1].scale")
  fails(terrain { earthworks = { cut_slope = 89 } }, "earthworks.cut_slope")
  fails(terrain { bridge = { deck = { { 0 } } } }, "bridge.deck[1]")
  fails(terrain { tunnel = { light = { colour = "#ffffff" } } }, "tunnel.light.colour")
end)

test("a pad levels its plot until it is removed", function()
  local world = small_world()
  world:terrain { height = f.x / 4 }
  local pad = world:pad { outline = parts.square(8), height = 3, material = parts.concrete }
  assert(world:height(4, 4) == 3 and world:probe(4, 4).material == parts.concrete and pad.height == 3)
  pad:update { height = false }
  near(world:height(4, 4), 0, 1e-3)
  fails(function() pad:update { outline = { { 0, 0 }, { 1, 0 } } } end, "pad: outline")
  pad:remove()
  equal(world:height(4, 4), 1)
  fails(function() pad:update {} end, "removed")
end)

test("a probe gives the bed and the depth of water", function()
  local world = small_world()
  world:terrain { height = f.x / 4 }
  local water = world:water { level = 1 }
  local ground = world:probe(-8, 0)
  assert(ground.height == -2 and ground.water_depth == 3 and not world:probe(8, 0).water_depth)
  water:update { outline = parts.square(4) }
  assert(water.level == 1 and world:probe(0, 0).water_depth == 1 and not world:probe(-8, 0).water_depth)
  fails(function() water:update { outline = {} } end, "water: outline")
  water:remove()
  equal(world:probe(0, 0).water_depth, nil)
end)
