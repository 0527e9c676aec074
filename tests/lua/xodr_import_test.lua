-- world:import for OpenDRIVE. Its warnings, and the soundness of its ground, are tested in tests/io/.
-- trusted
local check = require "check"
local opendrive = require "wayberm.opendrive"
local temporary = require "temporary"
local traffic = require "wayberm.traffic"
local watch = require "traffic_watch"
local wb = require "wayberm"
local writer = require "xodr_writer"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local geometry, lane, road, section = writer.geometry, writer.lane, writer.road, writer.section

local function import(elements, world_keys, keys)
  local files <close> = temporary()
  local world = wb.world(world_keys or {})
  keys = keys or {}
  keys.file = files.write("xodr", type(elements) == "string" and elements or writer.file(elements))
  return world, world:import(keys)
end

--- 100 m along +X.
local function straight(lanes, ...)
  return road({ id = 1, plan = { geometry(0, 0, 0, 100) }, lanes = lanes }, ...)
end

local function height(world, x, z)
  return world:probe(x, z).height
end

local function turns_of(world)
  local turns = {}
  for _, each in ipairs(world:lanes()) do
    turns[#turns + 1] = each.junction and not each.changes_lane and each or nil
  end
  return turns
end

local function with(elements, ...)
  return table.move({ ... }, 1, select("#", ...), #elements + 1, elements)
end

test("each kind of geometry lies where the file says, with y to the north", function()
  local cubic = { "paramPoly3", aU = 0, bU = 30, cU = 0, dU = 0, aV = 0, bV = 0, cV = 6, dV = -2 }
  local _, roads, sources = import {
    road { id = "arc", plan = { geometry(0, 0, 0, 10 * math.pi, { "arc", curvature = 1 / 20 }) } },
    road { id = "spiral", plan = { geometry(0, 100, 0, 50, { "spiral", curvStart = 0, curvEnd = -0.02 }) } },
    road { id = "poly", plan = { geometry(0, 200, 0, 50, { "poly3", a = 0, b = 0.75, c = 0, d = 0 }) } },
    road { id = "param", plan = { geometry(0, 300, math.pi / 2, 30.32, cubic) } },
  }
  for i, wanted in ipairs { { 20, 0, -20 }, { 48.764, 0, -91.814 }, { 40, 0, -230 }, { -4, 0, -330 } } do
    near(roads[i]:at(roads[i].length).position, wanted, 2e-3, sources[i].id)
  end
  equal({ roads[2].name, sources[2].id, sources[2].junction }, { "spiral", "spiral" })
  equal(roads[2].plan[1].curvature, { 0, 0.02 })
end)

test("the file's s is measured in plan, and the bank lowers the right side", function()
  local climb = { "elevationProfile", { "elevation", s = 0, a = 5, b = 0.75 } }
  local bank = { "lateralProfile", { "superelevation", s = 0, a = 0.1 } }
  local world, roads, sources = import { straight(nil, climb, bank) }
  near(roads[1].length, 125, 1e-6)
  near(sources[1].length, 125, 1e-6)
  near(roads[1]:at(roads[1]:s_at(40)).position, { 40, 35, 0 }, 1e-6)
  assert(height(world, 40, 2) < 34.9)
end)

test("widths, borders and the lane offset place the lanes", function()
  local border = { "border", sOffset = 0, a = -6, b = -0.02 }
  local world = import {
    straight { { "laneOffset", s = 0, a = 1 }, section(0, lane(-1, "driving", 3), lane(-2, "driving", border)) },
  }
  for z, wanted in pairs { [0] = 0.5, [5] = 4.5 } do
    local found, s = world:lane { 50, z }
    near(found:at(s).position.z, wanted, 0.01)
  end
end)

test("lanes run as the rule and their own direction say, in any world", function()
  local function way(rule, direction, z)
    local own = lane(-1, "driving", 3)
    own.direction = direction
    local keys = { id = 1, rule = rule, plan = { geometry(0, 0, 0, 100) }, lanes = { section(0, own) } }
    return import({ road(keys) }):lane({ 50, z }):at(1).forward.x
  end
  equal({ way("RHT", nil, 1), way("LHT", nil, 1), way("RHT", "reversed", 1) }, { 1, -1, -1 })
end)

test("heights make kerbs, and without any a sidewalk has the table's", function()
  local function walk(id, ...)
    return lane(id, "sidewalk", 2, ...)
  end
  local raised = walk(-2, { "height", inner = 0.1, outer = 0.3 })
  local given = import { straight { section(0, lane(-1, "driving", 3), raised, lane(-3, "border", 2)) } }
  for z, wanted in pairs { [2] = 0, [4] = 0.2, [6] = 0 } do
    near(height(given, 50, z), wanted, 2e-3, "at " .. z)
  end
  local function island(id)
    return lane(id, "median", 1, { "height", inner = 0.3, outer = 0.3 })
  end
  local divided = import { straight { section(0, island(1), island(-1), lane(-2, "driving", 3)) } }
  for z, wanted in pairs { [-0.5] = 0.3, [0.5] = 0.3, [2] = 0 } do
    near(height(divided, 50, z), wanted, 2e-3, "at " .. z)
  end
  local usual = import { straight { section(0, walk(1), lane(2, "driving", 3), walk(3), walk(4)) } }
  for z, wanted in pairs { [-1] = 0.15, [-3] = 0, [-6] = 0.15, [-8] = 0.15 } do
    near(height(usual, 50, z), wanted, 2e-3, "at " .. z)
  end
end)

test("a change of mark starts a lane section, and a section that changes nothing does not", function()
  local marked = lane(-1, "driving", 3, { "roadMark", type = "solid" }, { "roadMark", sOffset = 20, type = "broken" })
  local same = lane(-1, "driving", 3, { "roadMark", type = "broken" })
  local _, roads = import { straight { section(0, marked), section(50, same) } }
  local list = roads[1].lane_sections
  equal({ #list, list[2].distance }, { 2, 20 })
  equal(list[1].profile.right[2].markings[1].dash, nil)
  equal(list[2].profile.right[2].markings[1].dash, { 3, 6 })
end)

test("a section with one side keeps the other", function()
  local second = section(50, lane(-1, "driving", 3), lane(-2, "driving", 3))
  second.singleSide = "true"
  local _, roads = import { straight { section(0, lane(1, "driving", 4), lane(-1, "driving", 3)), second } }
  near(roads[1]:at(75).left_width, 4, 1e-3)
  near(roads[1]:at(75).right_width, 6, 1e-3)
end)

test("lanes of the type none are built only between others", function()
  local _, roads = import { straight { section(0, lane(-1, "none", 2), lane(-2, "driving", 3), lane(-3, "none", 20)) } }
  near(roads[1]:at(50).right_width, 5, 1e-3)
end)

test("speeds are for each direction, in their own units", function()
  local slow = lane(-1, "driving", 3, { "speed", sOffset = 60, max = 25, unit = "mph" })
  local world = import {
    straight({ section(0, lane(1, "driving", 3), slow) }, { "type", s = 0, { "speed", max = 72, unit = "km/h" } }),
  }
  near(world:lane({ 30, 1 }).speed_limit, 20)
  near(world:lane({ 80, -1 }).speed_limit, 20)
  near(world:lane({ 80, 1 }).speed_limit, 11.176)
end)

test("linked roads join, even through one with no length, and a road that is linked to itself is closed", function()
  local world, roads = import {
    road { id = 1, plan = { geometry(0, 0, 0, 50) }, to = { 2, "start" } },
    road { id = 2, plan = { geometry(50, 0, 0, 0) }, from = { 1, "end" }, to = { 3, "end" } },
    road { id = 3, plan = { geometry(100, 0, math.pi, 50) }, to = { 2, "end" } },
    road { id = 4, plan = { geometry(0, 99, 0, 100 * math.pi, { "arc", curvature = 0.02 }) }, to = { 4, "start" } },
  }
  equal({ #roads, #world:junctions(), roads[3].closed }, { 3, 0, true })
  near(world:route({ 5, 1.75 }, { 95, 1.75 }).length, 90, 0.01)
end)

test("a junction has the file's turns, along its connecting roads, and no others", function()
  local world = import(writer.crossroads { wanted = function(from, to) return from ~= 0 or to ~= 3 end })
  equal({ #world:junctions(), #turns_of(world), #world:problems() }, { 1, 11, 0 })
  assert(not world:route({ 50, -1.75 }, { -1.75, 50 }))
  local left = world:route({ -50, 1.75 }, { 1.75, -50 })
  near(left.length, 80 + 11.75 * math.pi / 2, 0.05)
  near(left:at(left.length / 2).position, { -10 + 11.75 * 0.5 ^ 0.5, 0, -10 + 11.75 * 0.5 ^ 0.5 }, 0.03)
end)

test("a direct junction lets a ramp leave", function()
  local one, two = { section(0, lane(-1, "driving", 3)) }, { section(0, lane(-1, "driving", 3), lane(-2, "exit", 3)) }
  local world = import {
    road { id = 1, plan = { geometry(0, 0, 0, 100) }, lanes = two, to = { "D" } },
    road { id = 2, plan = { geometry(100, 0, 0, 100) }, lanes = one, from = { "D" } },
    road { id = 3, plan = { geometry(100, -3, 0, 100, { "arc", curvature = -0.005 }) }, lanes = one, from = { "D" } },
    {
      "junction",
      id = "D",
      type = "direct",
      { "connection", incomingRoad = 1, linkedRoad = 2, contactPoint = "start" },
      { "connection", incomingRoad = 1, linkedRoad = 3, contactPoint = "start" },
    },
  }
  equal({ #world:junctions(), #turns_of(world), #world:problems() }, { 1, 2, 0 })
  assert(world:route({ 10, 4.5 }, { 170, 17 }))
end)

test("a virtual junction meets its main road in mid-road", function()
  local drive = road { id = 2, junction = "V", plan = { geometry(50, -3, -math.pi / 2, 30) } }
  local world = import { straight(), drive, { "junction", id = "V", type = "virtual" } }
  assert(world:route({ 10, 1.75 }, { 48.25, 25 }))
end)

local function signal(id, kind, keys)
  keys = keys or {}
  keys[1], keys.id, keys.type, keys.s, keys.t = "signal", id, kind, keys.s or 1, 5
  keys.orientation = keys.orientation or "-"
  return keys
end

local function control_from(world, x, z)
  return world:lane({ x, z }).next[1].control
end

test("signs say who gives way", function()
  local world = import(writer.crossroads {
    dress = function(arm) return { { "signals", signal(arm, ({ "206", "306", "205", "306" })[arm + 1]) } } end,
  })
  equal({ control_from(world, 50, -2), control_from(world, -50, 2) }, { "stop", "give_way" })
  equal({ control_from(world, -2, -50), control_from(world, 2, 50) }, { "priority", "priority" })
end)

test("so do a junction's priorities", function()
  for high, low in pairs { ["02"] = "13", ["13"] = "02" } do
    local world = import(writer.crossroads { junction = { { "priority", high = high, low = low } } })
    equal(control_from(world, 50, -2), high == "02" and "priority" or "give_way")
  end
end)

test("controllers are phases, in their sequence", function()
  local elements = writer.crossroads {
    dress = function(arm) return { { "signals", signal(arm, "1000001") } } end,
    junction = { { "controller", id = "ew", sequence = 2 }, { "controller", id = "ns", sequence = 1 } },
  }
  local function controller(id, a, b)
    return { "controller", id = id, { "control", signalId = a }, { "control", signalId = b } }
  end
  local world = import(with(elements, controller("ew", 0, 2), controller("ns", 1, 3)))
  equal(#world:problems(), 0)
  equal({ world:lane({ -2, -50 }).next[1]:signal(1), world:lane({ 50, -2 }).next[1]:signal(1) }, { "green", "red" })
end)

test("a signal that is referred to is for the roads that refer to it", function()
  local world = wb.world {}
  world:import { file = "maps/tee.xodr" }
  equal({ control_from(world, -50, 2), #world:problems() }, { "signals", 0 })
  equal({ world:lane({ 2, 50 }).next[1]:signal(1), world:lane({ -50, 2 }).next[1]:signal(1) }, { "green", "red" })
end)

test("a speed sign holds from its place on, where the road has no limit", function()
  local world = import { straight(nil, { "signals", signal(1, "274", { s = 40, value = 36, orientation = "+" }) }) }
  near(world:lane({ 70, 2 }).speed_limit, 10)
  equal({ world:lane({ 20, 2 }).speed_limit, world:lane({ 70, -2 }).speed_limit }, {})
end)

test("objects are repeated along their road", function()
  local repeated = { "repeat", s = 10, length = 200, distance = 30, tStart = 5, tEnd = 25 }
  local corner = function(s, t) return { "cornerRoad", s = s, t = t, height = 9 } end
  local objects = {
    "objects",
    { "object", id = 1, type = "tree", s = 0, t = 0, height = 6, repeated },
    { "object", id = 2, type = "building", s = 0, t = 0, { "outline", corner(20, -10), corner(40, -16) } },
  }
  local seen
  local function rules(own)
    seen = own.objects
    return opendrive.rules(own)
  end
  import({ straight(nil, objects) }, nil, { rules = rules })
  equal({ #seen, seen[4].s, seen[4].offset }, { 5, 100, -14 })
  equal({ seen[5].s, seen[5].offset, seen[5].length, seen[5].width, seen[5].height }, { 30, 13, 20, 6, 9 })
  import({ straight(nil, objects) }, nil, { rules = rules, features = false })
  equal(seen, {})
end)

test("a geoReference moves the roads only in a world with a latitude", function()
  local function start(reference, world_keys, ...)
    local world, roads = import({ { "header", { "geoReference", reference }, ... }, straight() }, world_keys)
    return roads[1]:at(0).position, world, roads[1]
  end
  local here, local_plane = { latitude = 48, longitude = 9 }, "+proj=tmerc +lat_0=48.01 +lon_0=9"
  near(start(local_plane), { 0, 0, 0 })
  local position, world = start(local_plane, here)
  near(position, world:locate(48.01, 9), 1e-3)
  for _, utm in ipairs { "+proj=utm +zone=32 +ellps=GRS80 +units=m", "EPSG:25832" } do
    local moved, _, own = start(utm, here, { "offset", x = 500000, y = 5316300.224, z = 7, hdg = 0 })
    near(moved, { 0, 7, 0 }, 0.01)
    near(own.length, 100 / 0.9996, 1e-3)
  end
end)

test("the header tells what world a file needs", function()
  local wanted = { latitude = 52.5, longitude = 13.4, keeps_coordinates = true, drive_on = "right" }
  equal(wb.opendrive_header("maps/tee.xodr"), wanted)
end)

test("the tables can be changed, and an imported road can be edited", function()
  local usual = opendrive.lanes.driving
  opendrive.lanes.driving = { section = "stock:cobbled_lane" }
  local ok, world, roads = pcall(import, writer.crossroads {})
  opendrive.lanes.driving = usual
  assert(ok, world)
  equal({ world:probe(50, 2).material.name, #turns_of(world) }, { "cobbles", 12 })
  near(height(world, 50, 3), 0, 1e-3)
  roads[2]:remove()
  roads[1]:update { stretches = { { from = 40, to = 60, right = { insert = "stock:parking" } } } }
  equal(#turns_of(world), 11)
  assert(roads[1]:at(50).right_width > 5)
end)

test("errors name the line and the road, and leave the world as it was", function()
  local function refuses(elements, ...)
    fails(function() import(elements) end, ...)
  end
  refuses({ road { id = 7, plan = { geometry(0, 0, 0, 9, { "arc" }) } } }, ':6: road "7": <arc> has no "curvature"')
  refuses({ road { id = 7, plan = { geometry("east", 0, 0, 9) } } }, ':5: road "7"', 'x must be a number, got "east"')
  refuses({ straight(), straight() }, 'road "1": an earlier <road> has the same id')
  refuses({ straight {} }, 'road "1": it has no <laneSection>')
  refuses("<osm/>", "no OpenDRIVE file")
  refuses(writer.file({ straight() }):sub(1, 150), "ends before </OpenDRIVE>")
  refuses({ straight(nil, { "objects", { "object", s = 0, { "repeat", length = 99, distance = 1e-6 } } }) }, "limit")
  local files <close> = temporary()
  local world, far = wb.world {}, road { id = "far", plan = { geometry(1e12, 0, 0, 9) } }
  local file = files.write("xodr", writer.file { straight(), far })
  fails(function() world:import { file = file } end, ':25: road "far": plan[1].start')
  equal(world:roads(), {})
end)

test("cars and walkers get through a junction", function()
  local lanes = { lane(2, "sidewalk", 2), lane(1, "driving", 3.5), lane(-1, "driving", 3.5), lane(-2, "sidewalk", 2) }
  local world = import(writer.crossroads { lanes = lanes })
  local cars, walkers = watch(world, traffic.new(world, { cars = 8, walkers = 6 }), 60)
  for _, car in ipairs(cars) do
    assert(car.driven > 100, car.driven)
  end
  assert(#walkers == 6 and world:route({ 50, 4.5 }, { -50, -4.5 }, { kind = "foot" }))
end)

test("a tunnel that is as shallow as a map's comes back as one, and the street over it stays on the ground", function()
  local files <close> = temporary()
  local file = files.write("xodr", "")
  local drawn = wb.world {}
  drawn:terrain {}
  drawn:road { name = "under", profile = "stock:street", tunnel = 5, points = { { -60, -6, 0 }, { 60, -6, 0 } } }
  drawn:road { name = "over", profile = "stock:street", points = { { 0, 0, -60 }, { 0, 0, 60 } } }
  drawn:export(file)

  local world = wb.world {}
  world:terrain { height = -0.1 }
  local built = {}
  for _, each in ipairs((world:import { file = file })) do
    for _, structure in ipairs(each:structures()) do
      built[#built + 1] = each.name .. " " .. structure.kind
    end
  end
  equal(built, { "under tunnel" })
end)

--- What each junction lies on or in, from the lowest up.
local function supports(world)
  local junctions = world:junctions()
  table.sort(junctions, function(a, b) return a.position.y < b.position.y end)
  for i, junction in ipairs(junctions) do
    local s = junction.arms[1].road:nearest(junction.position).s
    junctions[i] = "ground"
    for _, structure in ipairs(junction.arms[1].road:structures()) do
      junctions[i] = structure.from <= s and s <= structure.to and structure.kind or junctions[i]
    end
  end
  return junctions
end

test("junctions come back on the ground, on a bank or in a tunnel as they were", function()
  local files <close> = temporary()
  local file = files.write("xodr", "")
  local drawn = wb.world {}
  drawn:terrain {}
  -- Each has its major road end at it.
  local function tee(x, y, keys)
    for _, from in ipairs { { -50, 0 }, { 30, 40 }, { 30, -40 } } do
      keys.profile, keys.points = "stock:country_road", { { x + from[1], y, from[2] }, { x, y, 0 } }
      drawn:road(keys)
    end
  end
  tee(0, -7, { tunnel = 5 })
  tee(0, 0, {})
  tee(200, 9, { bridge = 12 })
  tee(400, 10, { bridge = 1 })
  equal(supports(drawn), { "tunnel", "ground", "ground", "bridge" })
  drawn:export(file)

  local world = wb.world {}
  world:terrain {}
  world:import { file = file }
  equal(supports(world), { "tunnel", "ground", "ground", "bridge" })
end)

test("a junction is a tunnel if all its arms are, and not if one is", function()
  for last, wanted in pairs { [0] = "ground", [3] = "tunnel" } do
    local world = import(writer.crossroads {
      dress = function(arm) return { arm <= last and { "objects", { "tunnel", s = 0, length = 90 } } or nil } end,
    })
    world:terrain { height = 8 }
    equal(supports(world), { wanted })
  end
end)

test("a lane that is closed to cars has the traffic that it is open to", function()
  local function kinds(...)
    local world = import { straight { section(0, lane(-1, "driving", 3.5, ...)) } }
    return { #world:lanes(), #world:lanes { kind = "bus" } }
  end
  equal(kinds { "access", rule = "allow", restriction = "bus" }, { 0, 1 })
  equal(kinds { "access", rule = "allow", { "restriction", type = "bus" } }, { 0, 1 })
  equal(kinds { "access", rule = "deny", restriction = "passengerCar" }, { 0, 0 })
  equal(kinds { "access", rule = "deny", restriction = "pedestrian" }, { 1, 0 })
end)

test("a lane's surface changes where the file says", function()
  local first, second = { "material", surface = "asphalt" }, { "material", sOffset = 40, surface = "gravel" }
  local world = import { straight { section(0, lane(-1, "driving", 3.5, first, second)) } }
  equal({ world:probe(39, 2).material, world:probe(41, 2).material }, { wb.get "stock:asphalt", wb.get "stock:gravel" })
end)

test("a repeat gives its copies their widths, and types with no entry are named in a warning", function()
  local copies = { "repeat", length = 20, distance = 10, widthStart = 1, widthEnd = 3 }
  local widths, warnings = {}, {}
  import({ straight(nil, { "objects", { "object", s = 0, type = "ufo", copies } }) }, nil, {
    rules = function(given)
      for i, item in ipairs(given.objects) do
        widths[i] = item.width
      end
      given.warn = function(text) warnings[#warnings + 1] = text end
      return opendrive.rules(given)
    end,
  })
  equal(widths, { 1, 2, 3 })
  equal(warnings, { 'objects of these types are left out, since opendrive.objects has no entry: "ufo" (3)' })
end)
