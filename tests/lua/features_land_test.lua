-- trusted
-- no-tsan
local check = require "check"
local sketch = require "sketch"
local wb = require "wayberm"

local box, import, f = sketch.box, sketch.import, wb.field

--- The height of the water at a place, or nil.
local function level(world, x, z)
  local ground = world:probe(x, z)
  return ground.water_depth and ground.height + ground.water_depth
end

check.test("the sea lies to the right of the coast, past its ends too, and an island is dry", function()
  local island = { { -40, 100 }, { -40, 180 }, { 40, 180 }, { 40, 100 }, { -40, 100 }, natural = "coastline" }
  local world = import {
    { { 0, 0 }, { 300, 0 }, natural = "coastline" },
    { { -300, 0 }, { 0, 0 }, natural = "coastline" },
    { { -200, -50 }, { 200, -50 }, highway = "residential" },
    island,
  }
  check.near(level(world, 0, 20), -1.5, 0.001)
  check.near(level(world, 2000, 900), -1.5, 0.001)
  for _, dry in ipairs { { 0, -5 }, { 0, 140 }, { 2000, -900 } } do
    check.equal(level(world, dry[1], dry[2]), nil)
    check.near(world:height(dry), 0, 0.001)
  end
end)

check.test("an island alone has the sea all round it", function()
  local world = import { { { -90, -90 }, { -90, 90 }, { 90, 90 }, { 90, -90 }, { -90, -90 }, natural = "coastline" } }
  assert(level(world, 500, 0) and level(world, -500, 0) and not level(world, 0, 0))
end)

check.test("the coast is where the map has it, whatever the heights say, and a polder stays dry", function()
  local map = {
    { { -300, 0 }, { 300, 0 }, natural = "coastline" },
    { { -200, -250 }, { 200, -250 }, highway = "residential" },
  }
  for _, height in ipairs { 12, -4 } do
    local world = import(map, { height = f.x * 0 + height })
    check.near(level(world, 0, 10), 0, 0.001)
    assert(not level(world, 0, -10) and not level(world, 0, -200) and world:height(0, -10) > 1)
    check.near(world:height(0, -200), height, 0.001)
  end
end)

check.test("a lake on a slope is level, full to its shore, and keeps its island", function()
  local lake = { outer = { box(0, 0, 80, 60) }, inner = { box(30, 20, 50, 40) }, natural = "water" }
  local world = import({ lake }, { height = 500 + f.x * 0.05 })
  for _, place in ipairs { { 2, 30 }, { 78, 30 }, { 40, 2 } } do
    check.near(level(world, place[1], place[2]), 500 - 0.8, 0.1)
  end
  assert(not level(world, 40, 30) and not level(world, -2, 30) and not level(world, 82, 30))
end)

check.test("a river steps down its valley, and is wet all along", function()
  local river = { { 0, 0 }, { 150, 20 }, { 300, 0 }, waterway = "river", width = 8 }
  local world, last = import({ river }, { height = 100 - f.x * 0.03 }), math.huge
  for x = 5, 295, 7 do
    local here = assert(level(world, x, 20 - math.abs(x - 150) / 7.5), x)
    assert(here <= last + 0.001 and math.abs(100 - x * 0.03 - here - 1.5) < 1, x)
    last = here
  end
end)

check.test("a street crosses a brook on its bridge, or with none on its own ground", function()
  local world, built = import {
    { { 0, -100 }, { 0, 100 }, waterway = "stream" },
    { { -80, -40 }, { 80, -40 }, highway = "residential" },
    { { -80, 40 }, { -8, 40 }, highway = "residential" },
    { { -8, 40 }, { 8, 40 }, highway = "residential", bridge = "yes" },
    { { 8, 40 }, { 80, 40 }, highway = "residential" },
  }
  check.near(world:probe(0, -40).height, 0, 0.1)
  check.equal(built.roads[1]:structures(), {})
  assert(level(world, 0, 0) and world:probe(0, 40, -1).water_depth and world:probe(0, 40).height < 1.5)
end)

check.test("land cover lies within its outlines, over the scene's own layers", function()
  local world = wb.world {}
  world:terrain { layers = { { material = "stock:snow" } } }
  import({ box(0, 0, 40, 40, { natural = "beach" }) }, { world = world })
  import({ box(50, 0, 90, 40, { natural = "beach" }), box(0, 50, 40, 90, { landuse = "forest" }) }, { world = world })
  local wanted = { sand = { 2, 2 }, snow = { 45, 20 }, forest_floor = { 20, 70 } }
  for name, place in pairs(wanted) do
    check.equal(world:probe(place).material, wb.get("stock:" .. name))
  end
  check.equal(world:probe(70, 20).material, wb.get "stock:sand")
end)

check.test("a wood has its trees, which keep off buildings", function()
  local function count(map)
    return import(map, { world = wb.world { area = { -64, -64, 128, 128 } } }):stats().props
  end
  local wood = box(0, 0, 100, 100, { natural = "wood", leaf_type = "mixed" })
  check.near(count { wood }, 10000 * 0.015, 15)
  check.near(count { wood, box(-5, -5, 50, 105, { building = "yes" }) }, 4750 * 0.015 + 1, 12)
end)

check.test("a tree has its height, a row has many, and none stands on a carriageway", function()
  local _, built = import {
    { { 0, 20 }, natural = "tree", height = 20 },
    { { 10, 1 }, natural = "tree" },
    { { 0, 40 }, { 79, 40 }, natural = "tree_row" },
    { { -50, 0 }, { 50, 0 }, highway = "residential" },
  }
  check.equal(#built.trees, 1 + 10)
  check.near(wb.get(built.trees[1].model).bounds.high.y * built.trees[1].scale, 20, 0.001)
end)

local VILLAGE = {
  box(0, 10, 10, 20, { building = "house" }),
  { { 30, 30 }, natural = "tree" },
  { { -50, 0 }, { 50, 0 }, highway = "residential" },
}

check.test("a table picks the kinds that it names, or all but those that it refuses", function()
  local _, only = import(VILLAGE, { features = { trees = true } })
  local _, others = import(VILLAGE, { features = { trees = false } })
  check.equal({ #only.trees, only.buildings, #others.buildings, others.trees }, { 1, nil, 1 })
  check.fails(function()
    import(VILLAGE, { features = { bulidings = true } })
  end, "features", '"buildings"')
  check.fails(function()
    import(VILLAGE, { features = "all" })
  end, "features", "a table such as")
end)

check.test("a function builds its kind in place of the stock one", function()
  local function marker(building, site)
    check.near(building.region.area, 100, 0.01)
    site:add(
      "place",
      { name = building.tags.building, model = "stock:stake", position = building.region:box().center }
    )
  end
  local world, built = import(VILLAGE, { features = { buildings = marker } })
  check.equal({ #built.buildings, built.buildings[1].name, sketch.roof(world, 2, 12) }, { 1, "house" })
end)

check.test("a feature that fails leaves the world as it was", function()
  local world = wb.world { area = { -64, -64, 64, 64 } }
  world:terrain { height = f.x * 0.1 }
  local before = world:hash()
  local features = {
    water = true,
    buildings = true,
    trees = function()
      error "no saplings"
    end,
  }
  local map = { box(-40, 20, -20, 40, { natural = "water" }), table.unpack(VILLAGE) }
  check.fails(function()
    import(map, { world = world, features = features })
  end, "no saplings")
  check.equal(world:hash(), before)
end)
