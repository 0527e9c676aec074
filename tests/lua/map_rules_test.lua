-- What a map's tags and relations forbid and ask, as routes, lanes and traffic show it.
-- trusted
-- no-tsan
local check = require "check"
local driving = require "driving"
local mapping = require "mapping"
local osm = require "wayberm.osm"
local traffic = require "wayberm.traffic"
local watch = require "traffic_watch"
local wb = require "wayberm"

local function world_of(ways, drive_on)
  local world = wb.world { drive_on = drive_on }
  return world, mapping.import(world, ways)
end

local function with(list, tags)
  for key, value in pairs(tags or {}) do
    list[key] = value
  end
  return list
end

--- Four arms that run to the origin, from the west, the north, the east and the south.
local function crossroads(tags, middle)
  local centre, ways = with({ 0, 0 }, middle), {}
  for i, far in ipairs { { -100, 0 }, { 0, -100 }, { 100, 0 }, { 0, 100 } } do
    ways[i] = with({ far, centre }, tags)
  end
  return ways
end

--- The turns of the lane at a place, in order, as "left straight".
local function turns_at(world, place, kind)
  local turns, seen = {}, {}
  for _, turn in ipairs(world:lane(place, { kind = kind }).next) do
    turns[#turns + 1], seen[turn.turn] = not seen[turn.turn] and turn.turn or nil, true
  end
  table.sort(turns)
  return table.concat(turns, " ")
end

local function control_at(world, place)
  return world:lane(place).next[1].control
end

--- A street with a way round it, 200 m longer. Gives whether a car goes that way.
local function goes_round(way_tags, node_tags)
  local world = world_of {
    { { -200, 0 }, { -100, 0 } },
    with({ { -100, 0 }, with({ 0, 0 }, node_tags), { 100, 0 } }, way_tags),
    { { 100, 0 }, { 200, 0 } },
    { { -100, 0 }, { -100, 100 }, { 100, 100 }, { 100, 0 } },
  }
  return world:route({ -190, 1.5 }, { 190, 1.5 }).length > 500, world
end

check.test("the most specific access tag decides", function()
  assert(not goes_round() and goes_round { access = "private" })
  assert(goes_round { motor_vehicle = "agricultural;forestry" })
  assert(not goes_round { access = "no", motorcar = "yes" } and goes_round { access = "yes", vehicle = "no" })
  assert(not goes_round { access = "destination" } and not goes_round { bicycle = "no" })
  local _, world = goes_round { motor_vehicle = "no", cycleway = "lane" }
  check.near(world:route({ -50, 4 }, { 50, 4 }, { kind = "bicycle" }).length, 100, 0.1)
end)

check.test("a barrier stops cars by its kind or its own tags, and stands on the road", function()
  assert(not goes_round({}, { barrier = "gate" }) and not goes_round({}, { barrier = "bollard", motorcar = "yes" }))
  assert(goes_round({}, { barrier = "gate", locked = "yes" }))
  assert(goes_round({}, { barrier = "lift_gate", access = "no" }))
  local is_round, world = goes_round({}, { barrier = "bollard" })
  assert(is_round)
  check.near(world:route({ -50, 5 }, { 50, 5 }, { kind = "foot" }).length, 100, 0.1)
  check.near(world:route({ -50, 1.5 }, { -2, 1.5 }).length, 48, 0.1)
  assert(world:boxcast({ -10, 0.5, 1.6 }, 0, { 4, 0.5, 1.8 }, { 20, 0, 0 }), "nothing to hit")
end)

check.test("a barrier on a node that is merged into its neighbour still counts", function()
  local world = world_of { { { -100, 0 }, { 0, 0 }, { 0.2, 0, barrier = "block" }, { 100, 0 } } }
  assert(not world:route({ -50, 1.5 }, { 50, 1.5 }))
end)

check.test("a restriction by a node bans or leaves one turn, for those whom it names", function()
  local function turns(restriction)
    return turns_at(world_of(with(crossroads(), { restrictions = { restriction } })), { -50, 1.5 })
  end
  check.equal(turns { 1, { 0, 0 }, 2, restriction = "no_left_turn" }, "right straight")
  check.equal(turns { 1, { 0, 0 }, 4, restriction = "only_right_turn", except = "psv;bicycle" }, "right")
  check.equal(turns { 1, { 0, 0 }, 3, ["restriction:motorcar"] = "no_straight_on" }, "left right")
  check.equal(turns { 1, { 0, 0 }, 2, restriction = "no_left_turn", except = "motorcar" }, "left right straight")
  check.equal(turns { 1, { 0, 0 }, 2, ["restriction:hgv"] = "no_left_turn" }, "left right straight")
  check.equal(turns { 1, { 0, 0 }, 2, ["restriction:conditional"] = "no_left_turn @ Mo" }, "left right straight")
  check.equal(turns { 1, { 0, 0 }, 77, restriction = "only_left_turn" }, "left right straight")
end)

check.test("only_ onto a way that runs through the node leaves both its directions", function()
  local world = world_of {
    { { -100, 0 }, { 0, 0 } },
    { { 0, 0 }, { 100, 0 } },
    { { 0, -100 }, { 0, 0 }, { 0, 100 } },
    restrictions = { { 1, { 0, 0 }, 3, restriction = "only_right_turn" } },
  }
  check.equal(turns_at(world, { -50, 1.5 }), "left right")
end)

check.test("a relation whose via ways all cross each other ends soon", function()
  local ways = { { { -100, 0 }, { 0, 0 } }, { { 0, 900 }, { 100, 900 } } }
  local restriction = { 1, restriction = "no_u_turn" }
  for i = 1, 7 do
    local across, down = {}, {}
    for k = 1, 7 do
      across[k], down[k] = { 60 * (k - 1), 60 * (i - 1) }, { 60 * (i - 1), 60 * (k - 1) }
    end
    table.move({ across, down }, 1, 2, #ways + 1, ways)
    table.move({ #ways - 1, #ways }, 1, 2, #restriction + 1, restriction)
  end
  table.insert(restriction, 2)
  ways.restrictions = { restriction }
  assert(world_of(ways):route({ -50, 1.5 }, { 30, 1.5 }))
end)

--- A street from the west to two junctions that lie `apart`, with way 2 between. Way 5 leads north from the second.
local function ladder(apart, restriction)
  return world_of {
    { { -100, 0 }, { 0, 0 } },
    { { 0, 0 }, { apart, 0 } },
    { { apart, 0 }, { apart + 100, 0 } },
    { { 0, 100 }, { 0, 0 } },
    { { apart, 0 }, { apart, -100 } },
    restrictions = { restriction },
  }
end

check.test("a restriction by a way binds only those who come by all of it, in one junction or across two", function()
  for apart, junctions in pairs { [3] = 1, [14] = 1, [120] = 2 } do
    local west, south, north, east = { -50, 1.5 }, { 1.5, 50 }, { apart + 1.5, -50 }, { apart + 50, 1.5 }
    local world = ladder(apart, { 1, 2, 5, restriction = "no_left_turn" })
    check.equal(#world:junctions(), junctions)
    assert(not world:route(west, north) and world:route(south, north) and world:route(west, east), apart)
    world = ladder(apart, { 1, 2, 5, restriction = "only_left_turn" })
    assert(not world:route(west, east) and world:route(west, north) and world:route(south, east), apart)
  end
end)

check.test("traffic obeys a restriction that spans two junctions", function()
  local world = ladder(60, { 1, 2, 5, restriction = "no_left_turn" })
  local cars, came_from, passed = traffic.new(world, { cars = 16 }), {}, 0
  watch(world, cars, 150, function()
    for _, car in ipairs(cars.cars) do
      local at = car.object.position
      if at.x > 55 and at.z < -15 or at.x > 75 then
        assert(came_from[car] ~= "west" or at.x > 75, "a car took the banned turn")
        passed = passed + (came_from[car] == "west" and 1 or 0)
      end
      came_from[car] = at.x < -15 and "west" or (at.x > 75 or math.abs(at.z) > 15) and "elsewhere" or came_from[car]
    end
  end)
  assert(passed >= 4, passed)
end)

check.test("of two ways between the same nodes, a restriction bans only its own", function()
  local world = world_of {
    { { -100, 0 }, { 0, 0 } },
    { { 0, 0 }, { 200, 0 } },
    { { 0, 0 }, { 30, -70 }, { 170, -70 }, { 200, 0 } },
    { { 200, 0 }, { 300, 0 } },
    restrictions = { { 1, { 0, 0 }, 2, restriction = "no_straight_on" } },
  }
  check.equal(turns_at(world, { -50, 1.5 }), "left")
end)

check.test("maxspeed gives each way and direction its limit", function()
  local world, roads = world_of {
    { { 0, 0 }, { 100, 0 }, maxspeed = "30 mph" },
    { { 100, 0 }, { 200, 0 }, ["maxspeed:forward"] = "36", ["maxspeed:backward"] = "54" },
    { { 200, 0 }, { 300, 0 } },
    { { 0, 100 }, { 100, 100 }, ["zone:maxspeed"] = "DE:30" },
  }
  check.near(world:lane({ 99, -1.5 }).speed_limit, 13.4112)
  check.near(world:lane({ 101, 1.5 }).speed_limit, 10)
  check.near(world:lane({ 199, -1.5 }).speed_limit, 15)
  check.equal(world:lane({ 201, 1.5 }).speed_limit, nil)
  check.near(roads[2].speed_limit, 30 / 3.6)
end)

check.test("the higher class has priority, though it turns the corner", function()
  local ways = crossroads()
  ways[1].highway, ways[2].highway = "secondary", "secondary"
  local world = world_of(ways)
  check.equal({ control_at(world, { -50, 1.5 }), control_at(world, { -1.5, -50 }) }, { "priority", "priority" })
  check.equal(control_at(world, { 50, -1.5 }), "give_way")
end)

check.test("signals and signs count on the junction's node, or shortly before it", function()
  local function controls(middle, before)
    local ways = crossroads(nil, middle)
    table.insert(ways[1], 2, before or { -50, 0 })
    local world = world_of(ways)
    check.equal(mapping.codes(world), "")
    return control_at(world, { -60, 1.5 }) .. " " .. control_at(world, { 1.5, 60 })
  end
  check.equal(controls(), "priority give_way")
  check.equal(controls { highway = "traffic_signals" }, "signals signals")
  check.equal(controls { highway = "stop" }, "stop stop")
  check.equal(controls(nil, { -20, 0, highway = "traffic_signals" }), "signals signals")
  check.equal(controls(nil, { -10, 0, highway = "stop", stop = "all" }), "stop stop")
  assert(controls(nil, { -10, 0, highway = "stop", direction = "forward" }):find "^stop")
  assert(controls(nil, { -10, 0, highway = "give_way" }):find "^give_way")
  check.equal(controls(nil, { -10, 0, highway = "stop", direction = "backward" }), "priority give_way")
  local meter = { -20, 0, highway = "traffic_signals", traffic_signals = "ramp_meter" }
  check.equal(controls(nil, meter), "priority give_way")
end)

check.test("turn:lanes choose the lane for each turn, and ban none", function()
  local ways = crossroads()
  with(ways[1], { oneway = "yes", lanes = "3", ["turn:lanes"] = "left|none|through" })
  local world = world_of(ways)
  local turns = { turns_at(world, { -50, -3.2 }), turns_at(world, { -50, 0 }), turns_at(world, { -50, 3.2 }) }
  check.equal(turns, { "left", "straight", "right straight" })
  check.equal(mapping.codes(world), "")
end)

local function yields_to_walkers(world, place)
  local lane = world:lane(place)
  for _, conflict in ipairs((lane.next[1] or {}).conflicts or {}) do
    if conflict.yields and conflict.lane.kind == "foot" then
      return conflict.lane:at(conflict.other_s).position.x, lane.next[1].control
    end
  end
end

check.test("cars wait at a marked crossing, beside a junction or between two", function()
  local ways = crossroads()
  table.insert(ways[1], 2, { -8, 0, highway = "crossing", crossing = "zebra" })
  check.near(yields_to_walkers(world_of(ways), { -50, 1.5 }), -8, 3)
  local function street(tags)
    return world_of { { { -100, 0 }, with({ 20, 0, highway = "crossing" }, tags), { 100, 0 } } }
  end
  check.near(yields_to_walkers(street { ["crossing:markings"] = "zebra" }, { -50, 1.5 }), 20, 0.5)
  check.equal(select(2, yields_to_walkers(street { crossing = "traffic_signals" }, { -50, 1.5 })), "signals")
  check.equal(#street { crossing = "unmarked" }:junctions(), 0)
end)

check.test("a crossing on a bridge, or on a link within a junction, is painted where it is mapped", function()
  local function is_painted(ways)
    local plain = world_of(ways):hash()
    with(ways[1][3], { highway = "crossing", crossing = "marked" })
    local world = world_of(ways)
    assert(not yields_to_walkers(world, { -50, 1.5 }) or #ways > 1)
    return world:hash() ~= plain and #world:roads() == #ways
  end
  local function street(tags)
    return with({ { -100, 0 }, { -10, 0 }, { 0, 0 }, { 10, 0 }, { 100, 0 } }, tags)
  end
  assert(is_painted { street { bridge = "yes" } })
  assert(is_painted { street(), { { -10, 0 }, { -10, 80 } }, { { 10, 0 }, { 10, -80 } } })
end)

check.test("a crossing leaves a street as high as it was, over a hollow in the terrain", function()
  local function height(tags)
    local world = wb.world {}
    world:terrain { height = wb.field.curve(wb.field.x, { { -12, 0 }, { 0, -4 }, { 12, 0 } }) }
    local road = mapping.import(world, { { { -150, 0 }, with({ 0, 0 }, tags), { 150, 0 }, highway = "primary" } })[1]
    return road:at(153).position.y, #world:junctions()
  end
  local plain, crossed, junctions = height(), height { highway = "crossing", crossing = "marked" }
  assert(plain > -2.5 and junctions == 1)
  check.near(crossed, plain, 0.03)
end)

check.test("a car turns round in a turning circle, which is paved, or round a loop's island", function()
  for _, side in ipairs { "right", "left" } do
    for highway, is_paved in pairs { turning_circle = true, turning_loop = false } do
      local tip = { 100, 0, highway = highway }
      for _, way in ipairs { { { 0, 0 }, tip }, { tip, { 0, 0 } } } do
        local world = world_of({ way }, side)
        local z = side == "left" and -1.5 or 1.5
        local route = assert(world:route({ 50, z }, { 50, -z }))
        driving.check_line(world, route)
        assert(route.length > 100 and route.length < 145, route.length)
        check.equal({ world:probe(101.5, 0) ~= nil, world:probe(100, 8) ~= nil }, { is_paved, true })
        check.equal(mapping.codes(world), "")
      end
    end
  end
end)

check.test("a turning circle on a hillside is level, and meets its street", function()
  local world = wb.world {}
  world:terrain { height = wb.field.x / 12 + wb.field.z / 5 }
  local roads = mapping.import(world, { { { 0, 0 }, { 100, 0, highway = "turning_circle" } } })
  check.equal({ #roads, mapping.codes(world) }, { 2, "" })
  driving.check_line(world, assert(world:route({ 50, 1.5 }, { 50, -1.5 })))
  check.near(world:probe(102, 6).height, world:probe(102, -6).height, 0.15)
end)

--- Three streets that cross at the corners of a small triangle, and so are one junction.
local function triangle()
  local a, b, c = { 0, 15 }, { 0, -15 }, { 18, 0 }
  return world_of {
    { { 0, 100 }, a, b, { 0, -100 }, lanes = "4" },
    { a, c, { 90, -60 } },
    { { 90, 60 }, c, b, oneway = "yes" },
  }
end

check.test("a route starts and ends on its own street within a junction of several", function()
  local world = triangle()
  check.equal(#world:junctions(), 1)
  local function length(from, to, heading)
    local route = assert(world:route(from, to, { heading = heading }))
    check.near(route:at(0).position, { from[1], 0, from[2] }, 2.5)
    check.near(route:at(route.length).position, { to[1], 0, to[2] }, 2.5)
    assert(#route:lanes() > 0)
    return route.length
  end
  assert(length({ 4.9, 60 }, { 4.9, 0 }) < 61)
  assert(length({ 4.9, 60 }, { -4.9, 0 }) > 75, "the other side is reached only round the triangle")
  assert(length({ 8, 6.3 }, { 4.9, -60 }, 220) > 65, "it must first reach the corner that it faces")
  assert(length({ 4.9, 60 }, { -4.9, 60 }) > 120)
end)

check.test("a lane that closes soon after a junction is still there for its turns", function()
  local world = world_of {
    { { -100, 0 }, { 0, 0 }, { 9, 0 } },
    { { 9, 0 }, { 100, 0 }, oneway = "yes" },
    { { 0, 100 }, { 0, 0 } },
  }
  assert(world:route({ 1.5, 50 }, { -50, -1.5 }))
end)

check.test("a crowded carriageway keeps the line that it is mapped on", function()
  local ways = {}
  for i, z in ipairs { -11.5, -3, 3, 11.5 } do
    local ends = { { -300, z }, { 300, z } }
    ways[i] = { ends[z > 0 and 1 or 2], ends[z > 0 and 2 or 1], oneway = "yes", lanes = i == 2 and "3" or "2" }
  end
  local world, roads = world_of(ways)
  assert(world:lane({ 0, -11.5 }).road == roads[1] and world:lane({ 0, 11.5 }).road == roads[4])
end)

check.test("a route that has no way from one carriageway tries the one beside it, but not the oncoming one", function()
  local function route(is_opposed)
    local near = { { -300, 0 }, { 300, 0 }, oneway = is_opposed and "-1" or "yes", highway = "service" }
    local world = world_of { near, { { -300, 4.5 }, { 500, 4.5 }, oneway = "yes", highway = "service" } }
    return world:route({ 0, 1 }, { 450, 4.5 })
  end
  assert(route(false) and not route(true))
end)

check.test("a script gives the rules itself, from each road's nodes", function()
  local world, seen = wb.world {}, {}
  local ways = { { { 0, 0 }, { 30, 0 }, { 60, 0, traffic_calming = "hump" }, { 100, 0 } }, { { 100, 0 }, { 150, 0 } } }
  mapping.import(world, ways, {
    rules = function(import)
      for i, node in ipairs(import.nodes[1]) do
        seen[i] = ("%.0f %d %s"):format(node.distance, node.way.id, node.tags and node.tags.traffic_calming)
      end
      import.roads[1].speed_limit = 5
      return osm.rules(import)
    end,
  })
  check.equal(seen, { "0 1 nil", "60 1 hump", "100 2 nil", "150 2 nil" })
  check.equal(world:lane({ 50, 1 }).speed_limit, 5)
end)

check.test("restrictions whose members do not join give one warning", function()
  local ways, warnings = crossroads(), {}
  ways[5] = { { 0, 200 }, { 100, 200 } }
  ways.restrictions = { { 1, { 0, 0 }, 5, restriction = "no_left_turn" }, { 2, 5, 3, restriction = "no_u_turn" } }
  mapping.import(wb.world {}, ways, {
    rules = function(import)
      import.warn = function(text)
        warnings[#warnings + 1] = text
      end
      return osm.rules(import)
    end,
  })
  assert(#warnings == 1 and warnings[1]:find "^2 turn" and warnings[1]:find "relation 1", warnings[1])
end)
