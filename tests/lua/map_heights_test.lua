-- trusted
-- no-tsan
local check = require "check"
local driving = require "driving"
local grades = require "wayberm.osm.grades"
local mapping = require "mapping"
local roughness = require "roughness"
local wb = require "wayberm"

local f, import, codes = wb.field, mapping.import, mapping.codes

local function land(height)
  local world = wb.world { area = { -8, -8, 8, 8 } }
  world:terrain { height = height, cell = 2 }
  return world
end

local function height(road, x, z)
  return road:at(road:nearest({ x, z or 0 }).s).position.y
end

--- A road along x in three ways, of which the middle one has these tags and reaches `half` metres to each side.
local function with_middle(tags, half, reach)
  tags[1] = tags[1] or { -half, 0 }
  tags[#tags + 1] = { half, 0 }
  local highway = tags.highway or "residential"
  return { { { -reach, 0 }, { -half, 0 }, highway = highway }, tags, { { half, 0 }, { reach, 0 }, highway = highway } }
end

local function lengths_of(road, kind)
  local length = 0
  for _, structure in ipairs(road:structures()) do
    length = length + (structure.kind == kind and structure.to - structure.from or 0)
  end
  return length
end

--- Waves of 8 m up and down every 180 m, which are 17.8% steep.
local function noise()
  local bumps = {}
  for i = -12, 12 do
    bumps[#bumps + 1] = { 90 * i, i % 2 == 0 and 8 or -8 }
  end
  return f.curve(f.x, bumps)
end

check.test("a curved tunnel runs between its portals, which stand in the hillsides", function()
  local world = land(f.curve(f.x, { { -300, 0 }, { 0, 200 }, { 300, 20 } }))
  local tunnel = { { -300, 0 }, { -150, 60 }, { 0, 80 }, { 150, 60 }, tunnel = "yes", highway = "primary" }
  local roads = import(world, with_middle(tunnel, 300, 600))
  check.near(height(roads[2], -300), 0, 1)
  check.near(height(roads[2], 300), 20, 1)
  check.near(height(roads[2], 0, 80), 10, 1)
  -- The hill rises by 0.6 m for each metre, so it covers the road some 9 m in.
  check.near(lengths_of(roads[2], "tunnel"), roads[2].length - 18, 10)
  check.equal(codes(world), "")
end)

check.test("a curved viaduct stays level over its valley", function()
  local world = land(f.curve(f.x, { { -200, 0 }, { 0, -70 }, { 200, 0 } }))
  local bridge = { { -200, 0 }, { -70, 50 }, { 70, 50 }, bridge = "viaduct", highway = "motorway" }
  local road = import(world, with_middle(bridge, 200, 500))[2]
  for s = 0, road.length, 20 do
    check.near(road:at(s).position.y, 0, 0.01)
  end
end)

check.test("what has a layer or a roof but crosses nothing lies on the ground", function()
  for _, tags in ipairs {
    { bridge = "yes", layer = "2" },
    { layer = "-1" },
    { tunnel = "building_passage", layer = "-1" },
    { tunnel = "avalanche_protector" },
    { covered = "yes", layer = "-1" },
  } do
    local world = land(f.x * 0.05)
    import(world, with_middle(tags, 30, 200))
    local road = world:nearest({ 0, 0 }).road
    for x = -30, 30, 15 do
      check.near(height(road, x), x * 0.05, 0.01)
    end
    check.equal(#road:structures(), 0)
  end
end)

check.test("of two equal roads the one with the tag passes the other, and its ramps reach the ground", function()
  for lift, tags in pairs { [6.5] = { bridge = "yes" }, [-6.5] = { layer = "-2" }, [-6] = { tunnel = "yes" } } do
    local world, ways = land(30), with_middle(tags, 20, 250)
    ways[4] = { { 0, -80 }, { 0, 80 } }
    local roads = import(world, ways)
    check.equal({ #world:junctions(), codes(world) }, { 0, "" })
    -- A crest or a sag lies a little beyond what its two ends need.
    check.near(height(roads[2], 0), 30 + lift, 0.5)
    check.near(height(roads[4], 0), 30, 0.01)
    check.near(height(roads[1], -220), 30, 0.01)
    driving.check_line(world, assert(world:route({ -250, 1 }, { 250, 1 })))
    assert(roughness.steepest(roads[1]) < 0.1 and roughness.steepest(roads[3]) < 0.1)
  end
end)

check.test("the lesser road gives way, whichever has the tag, but not to a viaduct", function()
  for _, case in ipairs {
    { upper = "motorway", lower = "track", half = 15, heights = { 0, -6.5 } },
    { upper = "track", lower = "motorway", half = 15, heights = { 6.5, 0 } },
    { upper = "motorway", lower = "track", half = 100, heights = { 6.5, 0 } },
  } do
    local world, ways = land(0), with_middle({ bridge = "yes", highway = case.upper }, case.half, 500)
    ways[4] = { { 0, -300 }, { 0, 300 }, highway = case.lower }
    local roads = import(world, ways)
    check.near(height(roads[2], 0), case.heights[1], 0.5, case.upper)
    check.near(height(roads[4], 0), case.heights[2], 0.5, case.lower)
    check.equal(codes(world), "")
  end
end)

check.test("a bridge that the land has lifted enough is lifted no further", function()
  local world = land(f.curve(f.x, { { -60, 10 }, { -20, 0 }, { 20, 0 }, { 60, 10 } }))
  local ways = with_middle({ bridge = "yes" }, 60, 300)
  ways[4] = { { 0, -80 }, { 0, 80 } }
  local roads = import(world, ways)
  check.near(height(roads[2], 0), 10, 0.01)
  check.near(height(roads[4], 0), 0, 0.01)
end)

check.test("three layers are stacked in their order", function()
  local world, ways = land(0), with_middle({ bridge = "yes", layer = "1" }, 40, 400)
  ways[4] = { { 0, -300 }, { 0, 300 } }
  ways[5], ways[7] = { { -300, -300 }, { -40, -40 } }, { { 40, 40 }, { 300, 300 } }
  ways[6] = { { -40, -40 }, { 40, 40 }, bridge = "yes", layer = "5" }
  local roads = import(world, ways)
  check.near(height(roads[2], 0), 6.5, 0.5)
  check.near(height(roads[6], 0), 13, 1)
  check.equal(codes(world), "")
end)

check.test("two tunnels of one layer that cross with no node pass each other", function()
  for _, height_there in ipairs { -2, 2 } do
    local hill = f.curve(f.max(f.abs(f.x), f.abs(f.z)), { { 100, 50 }, { 190, 0 } })
    local world = land(hill + f.above(f.abs(f.z), 100, 50) * height_there)
    local ways = with_middle({ tunnel = "yes" }, 200, 400)
    ways[4], ways[6] = { { 0, -400 }, { 0, -200 } }, { { 0, 200 }, { 0, 400 } }
    ways[5] = { { 0, -200 }, { 0, 200 }, tunnel = "yes" }
    local roads = import(world, ways)
    check.near(height(roads[5], 0) - height(roads[2], 0), 3 * height_there, 0.2)
  end
end)

check.test("a ramp that runs on through junctions leaves the road below the bridge alone", function()
  local world = wb.world {}
  import(world, {
    { { -20, 0 }, { 20, 0 }, bridge = "yes" },
    { { 20, 0 }, { 45, 0 }, { 200, 0 } },
    { { 45, 0 }, { 45, 40 }, { 0, 40 }, { 0, -90 } },
  })
  check.near(world:probe(0, 0).height, 6.5, 0.5)
  check.near(world:probe(0, 0, 3).height, 0, 0.05)
end)

check.test("on level land a portal stands at the foot of a ramp, and a garage leaves its street alone", function()
  local world = land(0)
  local roads = import(world, {
    { { -200, 0 }, { 0, 0 }, { 200, 0 } },
    { { 0, 0 }, { 0, 15 }, highway = "service" },
    { { 0, 15 }, { 0, 80 }, highway = "service", tunnel = "yes" },
  })
  for x = -40, 40, 10 do
    check.near(height(roads[1], x), 0, 0.2)
  end
  assert(roughness.steepest(roads[3]) < 0.23 and lengths_of(roads[3], "tunnel") > 30)
  for _, tunnel in ipairs(roads[3]:structures()) do
    assert(tunnel.kind ~= "tunnel" or roads[3]:at(tunnel.from).position.y < -4.5)
  end
end)

check.test("a tunnel too short to be dug stays on the ground", function()
  check.near(height(import(land(0), with_middle({ tunnel = "yes" }, 4, 200))[2], 0), 0, 0.01)
end)

check.test("a tunnel dips under a fjord's bed within its grade, and the water may come later", function()
  local world = land(f.curve(f.x, { { -700, 9 }, { -300, 9 }, { 0, -40 }, { 300, 9 }, { 700, 9 } }))
  local road = import(world, with_middle({ tunnel = "yes", highway = "primary" }, 600, 1000))[2]
  local dry = height(road, 0)
  world:water { level = 0 }
  assert(height(road, 0) <= -47.9 and height(road, 0) < dry and roughness.steepest(road) < 0.102)
  check.near(lengths_of(road, "tunnel"), road.length, 30)
  check.equal(codes(world), "")
end)

check.test("a bridge clears wide water, and has no hump over a brook", function()
  for half, deck in pairs { [4] = 0, [150] = 2.2 } do
    local world = land(f.curve(f.x, { { -half, 0 }, { 2 - half, -3 }, { half - 2, -3 }, { half, 0 } }))
    world:water { level = -1 }
    -- A deck is 1.7 m deep, and 1.5 m over the water.
    check.near(height(import(world, with_middle({ bridge = "yes" }, half, 400))[2], 0), deck, 0.2)
  end
end)

check.test("a node that a street shares with the depths of a tunnel is no junction", function()
  local world = land(f.curve(f.x, { { -200, 0 }, { 0, 60 }, { 200, 0 } }))
  local ways = with_middle({ { -200, 0 }, { 0, 0 }, tunnel = "yes" }, 200, 400)
  ways[4] = { { 0, -100 }, { 0, 0 }, { 0, 100 } }
  local roads = import(world, ways)
  check.near(height(roads[2], 0), 0, 1.5)
  check.near(height(roads[4], 0), 60, 0.01)
  check.equal(#world:junctions(), 0)
end)

check.test("each class keeps its own grade over noisy data, and a script can change it", function()
  local function steepest(tags, keys)
    tags[1], tags[2] = { -900, 0 }, { 900, 0 }
    return 100 * roughness.steepest(import(land(noise()), { tags }, keys)[1])
  end
  assert(steepest { highway = "motorway" } <= 6 and steepest { highway = "primary" } <= 10)
  assert(steepest { highway = "track" } > 17 and steepest { highway = "primary", incline = "-20%" } > 15)
  assert(steepest({}, { max_grade = 4 }) <= 4 and steepest({}, { max_grade = { residential = 7 } }) <= 7)
  assert(steepest({}, { max_grade = { primary = 7 } }) > 15)
  assert(steepest({ ref = "5" }, { max_grade = function(tags) return tonumber(tags.ref) end }) <= 5)
  local usual = grades.max_grades.track
  grades.max_grades.track = 9
  local changed = steepest { highway = "track" }
  grades.max_grades.track = usual
  assert(changed <= 9)
  check.fails(function() steepest({}, { max_grade = "steep" }) end, "mapping.lua", "max_grade", "steep")
  check.fails(function() steepest({}, { max_grade = { residential = -3 } }) end, "way 1", "from 0.1 to 100", "-3")
end)

check.test("a road on a long slope that is too steep for it stays near the ground, and says so", function()
  local world = land(f.x * 0.2)
  local road = import(world, { { { -1000, 0 }, { 1000, 0 }, highway = "secondary" } })[1]
  check.near(height(road, 500), 100, 15)
  check.equal(codes(world), "steep_grade")
end)

check.test("the terrain may come before or after the import, and change", function()
  local function build(early, late)
    local world, ways = wb.world { area = { -8, -8, 8, 8 } }, with_middle({ tunnel = "yes" }, 40, 200)
    ways[4] = { { 0, -80 }, { 0, 80 }, highway = "primary" }
    world:terrain { height = early }
    import(world, ways)
    world:problems()
    world:terrain { height = late or early }
    return world:hash()
  end
  check.equal(build(f.z * 0.1, noise()), build(noise()))
end)

check.test("an edited road keeps its heights where it keeps its line", function()
  local world = land(noise())
  local road = import(world, { { { -600, 0 }, { -300, 9 }, { 0, 0 }, { 300, 9 }, { 600, 0 }, highway = "primary" } })[1]
  local west, east, points = height(road, -450), height(road, 450), {}
  for i, point in ipairs(road.points) do
    points[i] = { point[1], point[2], radius = point.radius }
  end
  points[1], points[3] = { -500, 3 }, { 0, 25, -20 }
  road:update { points = points }
  check.near(height(road, -450), west, 0.02)
  check.near(height(road, 450), east, 0.02)
  check.near(road:at(road:s_of(3)).position.y, 25, 1e-6)
  points[3] = { 0, 0 }
  road:update { points = points, max_grade = 3 }
  assert(roughness.steepest(road) <= 0.0301)
  road:update { grade_line = false, max_grade = 30 }
  assert(roughness.steepest(road) > 0.17)
  check.fails(function() road:update { grade_line = 5 } end, "grade_line", "imported road")
end)

check.test("a street in town has walls where a country road has slopes", function()
  for highway, has_walls in pairs { residential = true, unclassified = false } do
    local road = import(land(f.z * 0.6), { { { -50, 0 }, { 50, 0 }, highway = highway } })[1]
    check.equal(lengths_of(road, "wall") > 150, has_walls, highway)
  end
end)
