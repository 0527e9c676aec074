-- trusted
-- no-tsan
local check = require "check"
local mapping = require "mapping"
local wb = require "wayberm"

local import, codes = mapping.import, mapping.codes

local function is_asphalt(world, x, z)
  local hit = world:probe(x, z)
  return hit ~= nil and hit.material == wb.get "stock:asphalt"
end

local function is_paving(world, x, z)
  local hit = world:probe(x, z)
  return hit ~= nil and hit.material == wb.get "stock:paving"
end

--- The widths of asphalt and of what lies between, from north to south at `x`, to about 5 cm.
local function bands(world, x)
  local widths, was_asphalt = { 0 }, false
  for z = -20, 20, 0.05 do
    if is_asphalt(world, x, z + 0.013) ~= was_asphalt then
      widths[#widths + 1], was_asphalt = 0, not was_asphalt
    end
    widths[#widths] = widths[#widths] + 0.05
  end
  return table.move(widths, 2, #widths - 1, 1, {})
end

local function one_way(way, lanes, highway)
  way.oneway, way.lanes, way.highway = "yes", tostring(lanes), highway or "primary"
  return way
end

check.test("opposed carriageways keep their lanes and a kerbed median, however close they are mapped", function()
  for _, half in ipairs { 4.5, 2, 0.3 } do
    local world = wb.world {}
    import(world, {
      one_way({ { -200, half }, { 0, half }, { 200, half } }, 3),
      one_way({ { 200, -half }, { 0, -half }, { -200, -half } }, 3),
      { { 0, -80 }, { 0, -half }, { 0, half }, { 0, 80 } },
    })
    for _, x in ipairs { -150, -30, 30, 150 } do
      local widths = bands(world, x)
      check.equal(#widths, 3)
      check.near(widths[1], 3 * 3.25, 0.1)
      check.near(widths[3], 3 * 3.25, 0.1)
      -- Two kerbs of 0.45 m, and 0.3 m between them.
      check.near(widths[2], 1.35, 0.2)
    end
    check.equal(codes(world), "")
    assert(world:route({ 1.5, 70 }, { -150, -6 }).length < 240)
  end
end)

check.test("the lesser of two close ways moves further, and the rest of it stays where it is mapped", function()
  local world = wb.world {}
  local roads = import(world, {
    { { -600, 0 }, { 600, 0 }, highway = "primary" },
    { { -600, 100 }, { -100, 4 }, { 100, 4 }, { 600, 100 }, highway = "track" },
  })
  local main, track = roads[1]:nearest({ 0, 0 }).distance, roads[2]:nearest({ 0, 4 }).distance
  assert(track > 1 and track > 3 * main)
  check.near(roads[1]:nearest({ 400, 0 }).distance + roads[2]:nearest({ 350, 52 }).distance, 0, 0.02)
  check.equal(codes(world), "")
end)

check.test("a fork just beyond a driveway and a side street is as wide as its street", function()
  local world = wb.world {}
  import(world, {
    { { 0, 0 }, { 0, 12 }, { 0, 60 } },
    one_way({ { 0, 0 }, { 4, -10 }, { 7, -60 } }, 1, "residential"),
    one_way({ { -7, -60 }, { -4, -10 }, { 0, 0 } }, 1, "residential"),
    { { -50, 12 }, { 0, 12 }, highway = "service" },
    { { 50, 12 }, { 0, 12 } },
  })
  for z = -8, 5, 0.5 do
    assert(is_asphalt(world, -3, z) and is_asphalt(world, 3, z), "at z = " .. z)
  end
end)

check.test("a pavement runs on across a driveway just before its street changes its name", function()
  local world = wb.world {}
  import(world, {
    { { -80, 0 }, { 0, 0 }, { 4, 0 }, name = "A" },
    { { 4, 0 }, { 80, 0 }, name = "B" },
    { { 0, 0 }, { 0, 30 }, highway = "service", service = "driveway" },
  })
  for x = -20, 20, 0.5 do
    assert(is_paving(world, x, 5) and is_asphalt(world, x, 2.9), "at x = " .. x)
    assert(math.abs(x) < 4 or not world:probe(x, 6.6), "at x = " .. x)
  end
end)

check.test("a pavement runs on across a driveway of two lanes", function()
  local world = wb.world {}
  import(world, {
    { { -80, 0 }, { 0, 0 }, { 80, 0 } },
    { { 0, 0 }, { 0, 30 }, highway = "service", service = "driveway", lanes = "2" },
  })
  assert(is_paving(world, 0, 5) and world:route({ -60, 1.5 }, { -1.5, 25 }))
end)

check.test("the island behind a slip lane is paved", function()
  local world = wb.world {}
  world:terrain {}
  import(world, {
    { { -100, 0 }, { -28, 0 }, { 0, 0 }, { 100, 0 } },
    { { 0, -100 }, { 0, 0 }, { 0, 28 }, { 0, 100 } },
    one_way({ { -28, 0 }, { 0, 28 } }, 1, "primary_link"),
  })
  for x = -16, -4, 0.5 do
    assert(is_paving(world, x, 8) or is_asphalt(world, x, 8) or world:probe(x, 8).material == wb.get "stock:concrete")
  end
  -- The middle of the triangle between the three carriageways.
  assert(is_paving(world, -8.9, 8.9))
end)

check.test("a junction is no bridge for a sunken road between its arms", function()
  local world = wb.world { area = { -8, -8, 8, 8 } }
  world:terrain {}
  local roads = import(world, {
    { { -100, 0 }, { -28, 0 }, { 0, 0 }, { 100, 0 } },
    { { 0, -100 }, { 0, 0 }, { 0, 28 }, { 0, 100 } },
    one_way({ { -28, 0 }, { 0, 28 } }, 1, "residential"),
  })
  world:road { profile = "stock:driveway", points = { { 11, -3, 11 }, { 60, -3, 60 } } }
  for _, structure in ipairs(roads[1]:structures()) do
    assert(structure.kind ~= "bridge")
  end
  world:road { profile = "stock:driveway", points = { { 3, -7, -40 }, { 3, -7, 40 } } }
  check.equal(roads[1]:structures()[1].kind, "bridge")
end)

check.test("where two dual carriageways cross, the middle is carriageway", function()
  local world, ways = wb.world {}, {}
  for i, near in ipairs { 9, -9 } do
    local far = 11 * near
    ways[i] = one_way({ { -far, near }, { -near, near }, { near, near }, { far, near } }, 2)
    ways[i + 2] = one_way({ { -near, -far }, { -near, -near }, { -near, near }, { -near, far } }, 2)
  end
  import(world, ways)
  assert(is_asphalt(world, 0, 0) and not is_asphalt(world, 20, 0))
  check.equal(codes(world), "")
end)

check.test("the arm of a fork that becomes a bridge before it is clear is one sheet with the other", function()
  local world = wb.world {}
  import(world, {
    one_way({ { -100, 0 }, { 0, 0 }, { 150, 0 } }, 2),
    one_way({ { 0, 0 }, { 15, 3 } }, 1, "primary_link"),
    one_way({ { 15, 3 }, { 60, 16 }, { 150, 60 }, bridge = "yes" }, 1, "primary_link"),
  })
  check.equal({ #world:junctions(), codes(world) }, { 1, "" })
end)

check.test("a country road has a kerb for its verge on a bridge", function()
  local world = wb.world {}
  import(world, {
    { { -100, 0 }, { 0, 0 }, highway = "unclassified" },
    { { 0, 0 }, { 100, 0 }, highway = "unclassified", bridge = "yes" },
  })
  check.equal({ world:probe(-70, 3.5).section.role, world:probe(70, 3.5).section.role }, { "verge", "kerb" })
end)

check.test("a hairpin loses its inner pavement and keeps its lanes", function()
  local world = wb.world {}
  world:terrain { height = wb.field.z * 0.3 }
  local road = import(world, { { { -100, 12 }, { 0, 5 }, { 5, 0 }, { 0, -5 }, { -100, -12 } } })[1]
  local apex = road:at(road.length / 2)
  assert(apex.left_width >= 3.25 and apex.left_width < 4 and apex.right_width > 6)
  check.equal(codes(world), "")
end)
