-- trusted
-- no-tsan
local check = require "check"
local driving = require "driving"
local mapping = require "mapping"
local osm = require "wayberm.osm"
local parts = require "parts"
local roughness = require "roughness"
local wb = require "wayberm"

local import, codes = mapping.import, mapping.codes

--- What lies across one way that runs east, from north to south: a letter for each lane, and "P" for a pavement.
local function across(way, drive_on)
  local world = wb.world { drive_on = drive_on }
  way[1], way[2] = { 0, 0 }, { 100, 0 }
  local road, marks, last = import(world, { way })[1], {}, nil
  for z = -20, 20, 0.25 do
    local hit, lane = world:probe(50, z + 0.01), world:lane { 50, z + 0.01 }
    local mark = hit and hit.lane and (hit.lane.kind == "foot" and "P" or lane)
    if mark and mark ~= last then
      local is_shared = mark ~= "P" and hit.lane.direction == "both"
      marks[#marks + 1] = mark == "P" and mark or is_shared and "=" or lane:at(0).forward.x > 0 and ">" or "<"
    end
    last = mark
  end
  return road and table.concat(marks)
end

check.test("a file becomes roads in metres around the middle of its bounds", function()
  local world = wb.world {}
  local roads, tags = world:import { file = "maps/corner.osm" }
  check.equal({ #roads, roads[1].name, tags[2].highway }, { 2, "Große Straße", "tertiary" })
  check.near(roads[1].length, 215.09, 0.01, "0.003 degrees of longitude at 50 north")
  check.near(roads[2]:at(0).position, { 0, 0, -100.11 }, 0.01, "the start of the way that was turned round")
  check.equal({ #world:junctions(), codes(world) }, { 1, "" })
  driving.check_lanes(world)
  assert(world:route({ 0, -90 }, { 90, 1 }) and not world:route({ -90, 1 }, { 0, -90 }))
  roads[2]:update { name = "renamed" }
  check.equal(#world:junctions(), 1)
end)

check.test("tags choose the lanes and the pavements", function()
  check.equal(across {}, "P<>P")
  check.equal(across { sidewalk = "left" }, "P<>")
  check.equal(across { ["sidewalk:left"] = "no", ["sidewalk:right"] = "separate" }, "<>P")
  check.equal(across { highway = "primary", lanes = "4", maxspeed = "50 mph" }, "<<>>")
  check.equal(across { lanes = "3", ["lanes:backward"] = "2", sidewalk = "no" }, "<<>")
  check.equal(across({ lanes = "3", ["lanes:backward"] = "2", sidewalk = "no" }, "left"), "><<")
  check.equal(across { oneway = "yes", lanes = "3;2" }, "P>>>P")
  check.equal(across { oneway = "-1", lanes = "2", sidewalk = "left" }, "P<<")
  check.equal(across({ highway = "motorway" }, "left"), ">>")
  check.equal(across { highway = "motorway", oneway = "no", lanes = "many" }, "<>")
  check.equal(across { highway = "service", lanes = "0" }, "=")
  check.equal(across { highway = "footway" } or across { area = "yes" } or across { highway = "proposed" }, nil)
end)

check.test("a script picks the profiles, or changes the table", function()
  local ways = { { { 0, 0 }, { 50, 0 } }, { { 0, 50 }, { 50, 50 }, highway = "cycleway" } }
  local function choose(tags, way)
    return tags.highway == "cycleway" and way.id == 2 and parts.narrow or nil
  end
  local roads = import(wb.world {}, ways, { profile = choose })
  assert(#roads == 1 and roads[1].profile == parts.narrow)
  osm.highways.cycleway = "stock:cycle_path"
  roads = import(wb.world {}, ways)
  osm.highways.cycleway = nil
  check.equal(roads[2].profile, "stock:cycle_path")
  check.fails(function()
    import(wb.world {}, ways, { profile = next })
  end)
  check.fails(function()
    import(wb.world {}, ways, { profile = tostring })
  end, "mapping.lua", "way 1")
  check.fails(function()
    wb.world({}):import { file = "maps/none.osm" }
  end, "import_test.lua", "none.osm")
end)

check.test("ways of one name are one road, with a transition between their profiles", function()
  local world = wb.world {}
  local roads = import(world, {
    { { 100, 0 }, { 200, 10 }, name = "A", lanes = "4" },
    { { 0, 0 }, { 100, 0 }, name = "A" },
    { { 200, 10 }, { 300, 10 }, name = "B" },
  })
  check.equal({ #roads, #world:junctions(), codes(world) }, { 2, 0, "" })
  check.near(roads[1]:at(130).right_width - roads[1]:at(10).right_width, 3.25, 1e-6)
  driving.check_line(world, assert(world:route({ 0, 1 }, { 300, 11 })))
end)

check.test("straight legs stay straight, and corners are cut by little", function()
  local world = wb.world {}
  local road = import(world, { { { 0, 0 }, { 300, 0 }, { 500, 40 }, { 500.1, 40.1 }, { 480, 140 } } })[1]
  check.near(road:nearest({ 150, 0 }).distance, 0, 1e-3)
  assert(road:nearest({ 300, 0 }).distance < 1.01 and road:nearest({ 500, 40 }).distance < 4)
  check.equal(codes(world), "")
end)

check.test("ways meet only at shared nodes, and what overlaps is reported", function()
  local world = wb.world {}
  import(world, { { { -50, 0 }, { 50, 0 }, name = "A" }, { { 0, -50 }, { 0, 50 }, name = "B" } })
  check.equal({ #world:junctions(), codes(world) }, { 0, "overlap" })
  assert(world:problems()[1].position:length() < 9 and world:problems()[1].message:find '"A"')
end)

check.test("pavements give way where two ways run close, and only there", function()
  local world = wb.world {}
  import(
    world,
    {
      { { 0, 0 }, { 400, 0 } },
      { { 150, 8.5 }, { 250, 8.5 } },
      { { 0, 60 }, { 50, 60 }, { 100, 60 } },
      { { 50, 60 }, { 50, 120 } },
    }
  )
  local function is_pavement(x, z)
    local hit = world:probe(x, z)
    return hit ~= nil and hit.lane ~= nil and hit.lane.kind == "foot"
  end
  assert(not is_pavement(200, 4.3) and is_pavement(200, -5) and is_pavement(200, 13.5))
  assert(is_pavement(100, 5) and is_pavement(300, 5) and is_pavement(30, 65) and is_pavement(55, 85))
  check.equal(codes(world), "")
end)

check.test("a roundabout of several ways is one ring", function()
  local world, ways = wb.world {}, {}
  local function at(degrees, radius)
    return {
      math.floor(radius * math.cos(math.rad(degrees)) + 0.5),
      -math.floor(radius * math.sin(math.rad(degrees)) + 0.5),
    }
  end
  for degrees = 0, 270, 90 do
    ways[#ways + 1] =
      { at(degrees, 30), at(degrees + 30, 30), at(degrees + 60, 30), at(degrees + 90, 30), junction = "roundabout" }
    ways[#ways + 1] = { at(degrees, 30), at(degrees, 100) }
  end
  local roads = import(world, ways)
  check.equal({ #roads, roads[1].closed, #world:junctions(), codes(world) }, { 5, true, 4, "" })
  check.near(roads[1].length, 60 * math.pi, 1)
  driving.check_lanes(world)
end)

check.test("a street follows a valley between two junctions, as its other half does with none", function()
  local world = wb.world {}
  world:terrain { height = wb.field.curve(wb.field.x, { { -80, 0 }, { 0, -5 }, { 80, 0 } }) }
  import(world, {
    { { -200, 5 }, { -80, 5 }, { 80, 5 }, { 200, 5 }, oneway = "yes", lanes = "2" },
    { { 200, -5 }, { -200, -5 }, oneway = "yes", lanes = "2" },
    { { -80, 5 }, { -80, 60 } },
    { { 80, 5 }, { 80, 60 } },
  })
  -- The junctions lie on the brows, which the other half's smoothing rounds off by 0.35 m.
  for x = -50, 50, 10 do
    check.near(world:probe(x, 5).height, world:probe(x, -5).height, 0.4, "the other half at x = " .. x)
  end
end)

check.test("a junction of many short ways is one smooth sheet on a hill", function()
  local world, ways = wb.world {}, {}
  -- A dome, which is under 10% steep as far as the ways reach.
  local x, z = wb.field.x - 20, wb.field.z + 10
  world:terrain { height = -(x * x + z * z) / 2500 }
  local stops = { -100, -16, 0, 16, 100 }
  for line = 2, 4 do
    for i = 2, #stops do
      ways[#ways + 1] = { { stops[i - 1], stops[line] }, { stops[i], stops[line] } }
      ways[#ways + 1] = { { stops[line], stops[i - 1] }, { stops[line], stops[i] } }
    end
  end
  import(world, ways)
  check.equal({ #world:junctions(), codes(world) }, { 1, "" })
  local steepest, sharpest = roughness.of_lanes(world)
  assert(steepest < 0.1 and sharpest < roughness.CROWN, steepest .. " " .. sharpest)
end)

check.test("a slip road that widens into a motorway leaves no groove across it", function()
  local world = wb.world {}
  world:terrain { height = -wb.field.x * wb.field.x / 1500 }
  import(world, {
    { { -80, 0 }, { 0, 0 }, highway = "motorway", lanes = "4" },
    { { 0, 0 }, { 80, 0 }, highway = "motorway", lanes = "5" },
    { { -80, 22 }, { 0, 0 }, highway = "motorway_link", lanes = "1", oneway = "yes" },
  })
  local _, sharpest = roughness.of_lanes(world)
  assert(sharpest < roughness.CROWN, sharpest)
end)

check.test("a street that forks from a ramp climbs with it until they part", function()
  local world = wb.world {}
  import(world, {
    { { 250, 0 }, { 0, 0 } },
    { { 0, 0 }, { -100, 25 } },
    { { -100, 25 }, { -160, 40 }, layer = "2", bridge = "yes" },
    { { 0, 0 }, { -70, 0 }, { -350, 0 } },
    { { -70, 0 }, { -70, -250 } },
  })
  -- Ramps are 9% at their steepest, and a lane that turns across one meets the crossfall too.
  local steepest = roughness.of_lanes(world)
  assert(steepest < 0.12, steepest)
end)

check.test("ways side by side lie level across a hillside, and a lone one lies on the ground", function()
  local world = wb.world {}
  world:terrain { height = wb.field.z / 10 }
  local roads = import(world, {
    { { -300, -9 }, { 300, -9 }, oneway = "yes", lanes = "2" },
    { { 300, 0 }, { -300, 0 }, oneway = "yes", lanes = "2" },
    { { -300, 9 }, { 0, 9 }, { 300, 9 }, oneway = "yes", lanes = "2" },
    { { 0, 9 }, { 0, 400 } },
    { { -300, -40 }, { 300, -40 } },
  })
  for _, x in ipairs { -290, -150, 150, 290 } do
    for i = 1, 3 do
      check.near(roads[i]:at(roads[i]:nearest({ x, 0 }).s).position.y, 0, 0.05, "the ground under the middle one")
    end
    check.near(roads[5]:at(x + 300).position.y, -4, 1e-3)
  end
  check.near(roads[4]:at(roads[4].length).position.y, 40, 1e-3)
  -- The side street makes up 0.9 m, at first over 60 m.
  local steepest = roughness.of_lanes(world)
  assert(steepest < 0.1 + 0.9 / 60 + 0.02, steepest)
  check.equal({ #world:junctions(), codes(world) }, { 1, "" })
end)

check.test("bridges side by side lie level, though their nodes are not abreast", function()
  local world = wb.world {}
  world:terrain { height = wb.field.x * wb.field.x / 4000 + wb.field.z / 10 }
  local roads = import(world, {
    { { -200, -7 }, { 0, -8 }, { 200, -7 }, bridge = "yes" },
    { { 200, 7 }, { -200, 7 }, bridge = "yes" },
  })
  for s = 0, 400, 20 do
    check.near(roads[1]:at(s).position.y, roads[2]:at(roads[2].length - s).position.y, 0.15, "at s = " .. s)
  end
end)

check.test("a viaduct along the lowest way of a bundle keeps its headroom over it", function()
  local world = wb.world {}
  world:terrain { height = wb.field.z / 10 }
  local ways = { { { -150, -13 }, { 150, -13 }, bridge = "yes", highway = "service" } }
  for z = -12, 12, 12 do
    ways[#ways + 1] = { { -200, z }, { 200, z } }
  end
  local roads = import(world, ways)
  -- On its own line's ground it would be 1.3 m lower.
  check.near(roads[1]:at(150).position.y - roads[2]:at(200).position.y, 6.5, 0.1)
end)

check.test("a way that ends on another's line, with no node of that one, does not join it", function()
  for _, short in ipairs { -0.8, 0, 0.8 } do
    local world = wb.world {}
    import(world, { { { -100, 0 }, { 100, 0 } }, { { 3, 80 }, { 3, short } } })
    check.equal({ #world:junctions(), codes(world) }, { 0, "overlap" })
  end
end)

check.test("a way that ends on another's edge lies level with it there", function()
  local world = wb.world {}
  world:terrain { height = wb.field.z / 10 - wb.field.x * wb.field.x / 500 }
  local roads = import(world, { { { -64, 0 }, { 64, 0 } }, { { 0, 3 }, { 0, 80 } } })
  check.near(roads[2]:at(0).position.y, roads[1]:at(roads[1]:nearest({ 0, 0 }).s).position.y, 0.05)
end)

check.test("the arms of a roundabout keep their pavements up to the corner between them", function()
  local world, ring = wb.world {}, { junction = "roundabout" }
  local function at(degrees, radius)
    return { radius * math.cos(math.rad(degrees)), -radius * math.sin(math.rad(degrees)) }
  end
  for i = 1, 18 do
    ring[i] = at(20 * (i - 1), 14)
  end
  ring[19] = ring[1]
  import(world, { ring, { ring[1], at(0, 120) }, { ring[3], at(40, 120) } })
  -- 30 m out the arms are 20 m apart, and each is under 15 m wide with its island.
  check.equal((world:probe(30, -5.6).lane or {}).kind, "foot")
end)
