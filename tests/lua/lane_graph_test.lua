-- Ids, speed limits, the ways of walkers, and routes that are asked for more than the shortest way.
local check = require "check"
local kit = require "junction_kit"
local parts = require "parts"
local wb = require "wayberm"

local KINDS = { "car", "tram", "bicycle", "foot" }

local function by_id(world)
  local found = {}
  for _, kind in ipairs(KINDS) do
    for _, lane in ipairs(world:lanes { kind = kind }) do
      assert(not found[lane.id], "two lanes have one id")
      found[lane.id] = lane
    end
  end
  return found
end

local function holds(list, value)
  for _, item in ipairs(list) do
    if item == value then
      return true
    end
  end
end

local function middle_of(lane)
  return lane:at(lane.length / 2).position
end

local function town(keys)
  local world, roads = wb.world {}, {}
  for i = 0, 2 do
    roads[2 * i + 1] = world:road { profile = "stock:street", points = { { -40, 100 * i }, { 240, 100 * i } } }
    roads[2 * i + 2] = world:road { profile = "stock:street", points = { { 100 * i, -40 }, { 100 * i, 240 } } }
  end
  roads[3]:update(keys or {})
  return world, roads
end

check.test("previous mirrors next, in junctions, joints and transitions", function()
  local worlds = { kit.random_junction(2), kit.random_junction(5), (kit.crossroads("avenue", "tram_street")) }
  local points = { { 400, 30 }, { 300, 0, profile = "stock:high_street" }, { 150, 0 } }
  worlds[3]:road { profile = "stock:street", points = points }
  for _, world in ipairs(worlds) do
    for _, lane in pairs(by_id(world)) do
      for _, next in ipairs(lane.next) do
        assert(holds(next.previous, lane))
      end
      for _, previous in ipairs(lane.previous) do
        assert(holds(previous.next, lane))
      end
    end
  end
end)

check.test("a world that is built again has the same ids", function()
  local first, second = town(), town()
  local again = by_id(second)
  for id, lane in pairs(by_id(first)) do
    assert(middle_of(again[id]) == middle_of(lane))
  end
  check.equal(first:junctions()[4].id, second:junctions()[4].id)
end)

check.test("named roads keep their ids when another is added before them", function()
  local function ids(has_more)
    local world = wb.world {}
    if has_more then
      world:road { profile = "stock:street", points = { { 0, 500 }, { 50, 500 } } }
    end
    world:road { name = "High Street", profile = "stock:street", points = { { -50, 0 }, { 50, 0 } } }
    world:road { name = "Mill Lane", profile = "stock:street", points = { { 0, 0 }, { 0, 50 } } }
    return world:junctions()[1].id .. " " .. world:lane({ 30, 2 }).id
  end
  check.equal(ids(true), ids(false))
end)

check.test("lanes keep their ids when roads move, and when others come", function()
  local world, roads = town()
  local before = by_id(world)
  roads[4]:update { points = { { 104, -40 }, { 97, 240 } } }
  world:road { profile = "stock:street", points = { { 240, 0 }, { 300, 0 } } }
  world:junction { at = { 100, 100 }, control = "signals" }
  local after = by_id(world)
  for id, lane in pairs(before) do
    check.near((middle_of(after[id]) - middle_of(lane)):length(), 0, 6)
  end
end)

check.test("a junction keeps its id while any two of its roads meet", function()
  local world, _, oldest = kit.crossroads("street", { profile = "stock:street", points = { { 0, 0 }, { 0, 99 } } })
  local id, lane = world:junctions()[1].id, world:lane({ -70, 2 }).id
  world:road { profile = "stock:street", points = { { 0, 0 }, { 0, -99 } } }
  check.equal(world:junctions()[1].id, id)
  oldest:update { points = { { 80, 0 }, { 80, 99 } } }
  check.equal(world:junctions()[1].id, id)
  assert(world:junctions()[2].id ~= id)
  check.equal(world:lane({ -70, 2 }).id, lane)
end)

check.test("of two crossings of the same roads, the second keeps its id when the first goes", function()
  local points = { { -60, -40 }, { 0, 60 }, { 60, -40 } }
  local world, _, loop = kit.crossroads("street", { profile = "stock:street", points = points })
  local id = world:junctions()[2].id
  loop:update { points = { { -40, 30 }, { 0, 60 }, { 60, -40 } } }
  check.equal(world:junctions()[1].id, id)
end)

check.test("a lane has the speed limit of its place, and a turn the lower of its two roads'", function()
  local stretches = { { from = 20, to = 60, speed_limit = 8 }, { from = 50, to = 70, speed_limit = 5 } }
  local main = { profile = "stock:street", speed_limit = 20, stretches = stretches }
  local world = kit.crossroads(main, { profile = "stock:street", speed_limit = 10 })
  for x, limit in pairs { [-131] = 20, [-129] = 8, [-99] = 5, [-79] = 20 } do
    check.equal(world:lane({ x, 2 }).speed_limit, limit)
    check.equal(world:lane({ x, -2 }).speed_limit, limit)
  end
  check.equal(kit.turn_from(world, { -140, 2 }, "straight").speed_limit, 20)
  check.equal(kit.turn_from(world, { -140, 2 }, "left").speed_limit, 10)
  assert(kit.crossroads("street", "street"):lane({ -50, 2 }).speed_limit == nil)
end)

check.test("a route by time leaves a slow street, and lists its lanes end to end", function()
  local world, roads = town { speed_limit = 2 }
  local shortest = world:route({ -30, 102 }, { 230, 102 })
  local quickest = world:route({ -30, 102 }, { 230, 102 }, { by = "time" })
  check.near(shortest.length, 260, 0.5)
  assert(quickest.length > 400)
  local lanes = quickest:lanes()
  assert(lanes[1].road == roads[3] and lanes[#lanes].road == roads[3])
  for i = 2, #lanes do
    assert(holds(lanes[i - 1].next, lanes[i]))
  end
end)

check.test("a route's lanes include those that it changes to", function()
  local world = kit.crossroads("avenue", "street")
  local lanes = world:route({ -140, 6.5 }, { 2, -100 }):lanes()
  assert(lanes[1].left == lanes[2] and lanes[3].turn == "left" and #lanes == 4)
end)

check.test("a route keeps off what it must avoid, though it crosses it", function()
  local world, roads = town()
  local lane = world:lane { 50, 102 }
  local round = world:route({ -30, 102 }, { 230, 102 }, { avoid = { lane, roads[4] } })
  for _, used in ipairs(round:lanes()) do
    assert(used ~= lane and used.road ~= roads[4])
  end
  local none, why = world:route({ -30, 102 }, { 230, 102 }, { avoid = { roads[3] } })
  assert(not none and why:find "avoided")
  check.fails(function() world:route({ 0, 0 }, { 9, 9 }, { avoid = { 7 } }) end, "avoid[1]", "a road or a lane")
end)

check.test("a route from or to the middle of a junction takes whichever turn leads there", function()
  local world = kit.crossroads("avenue", "avenue")
  for _, goal in ipairs { { 100, 5 }, { 5, -100 }, { -5, 100 } } do
    check.near(world:route({ -6, 6.5 }, goal, { heading = 0 }).length, 105, 15)
    end
  for _, start in ipairs { { -100, 5 }, { 100, -5 }, { -5, -100 }, { 5, 100 } } do
    check.near(world:route(start, { 3, 3 }).length, 100, 10)
  end
end)

check.test("walkers cross each arm square to it, at any angle between the roads", function()
  for _, x in ipairs { 0, 60, 120 } do
    local world = kit.crossroads("street", { profile = "stock:street", points = { { -x, -150 }, { x, 150 } } })
    world:junction { at = { 0, 0 }, crossings = x == 60 }
    local along = wb.vec3(x, 0, 150):normalized()
    for _, goal in ipairs { { 60, -4.7 }, { -60, -4.7 }, { 60, 4.7 } } do
      local route = assert(world:route({ -60, 4.7 }, goal, { kind = "foot" }))
      assert(route.length < 150)
      for s = 0, route.length, 0.25 do
        local here = route:at(s)
        local on_road = world:probe(here.position.x, here.position.z).material == wb.get "stock:asphalt"
        assert(not on_road or math.min(math.abs(here.forward.x), math.abs(here.forward:dot(along))) < 0.1)
      end
    end
  end
end)

check.test("every footway joins the next without a gap, and only those with conflicts leave the pavement", function()
  for seed = 1, 8 do
    local world = kit.random_junction(seed)
    for _, lane in ipairs(world:lanes { kind = "foot" }) do
      for _, next in ipairs(lane.next) do
        check.near((lane:at(lane.length).position - next:at(0).position):length(), 0, 0.05, "seed " .. seed)
      end
      for s = 0, lane.turn and not lane.conflicts[1] and lane.length or -1, 0.5 do
        local x, _, z = lane:point(s)
        local ground = world:probe(x, z)
        assert(not (ground and ground.lane and ground.lane.kind == "car"), ("seed %d at %g, %g"):format(seed, x, z))
      end
    end
  end
end)

check.test("a footpath leads onto the pavements of the street that it meets", function()
  local world = kit.crossroads("street", { profile = "stock:footpath", points = { { 0, 0 }, { 0, 60 } } })
  check.near(world:route({ 0, 50 }, { 50, 4.7 }, { kind = "foot" }).length, 95, 3)
  check.near(world:route({ 0, 50 }, { 50, -4.7 }, { kind = "foot" }).length, 104, 4)
end)

check.test("no lane leads into an arm that ends in a cap, or out of it", function()
  local world = wb.world {}
  world:road { profile = parts.narrow, points = { { -99, 2 }, { 2500, 2 } } }
  local points = { { 0, 2.1 }, { 2000, 2.1 }, { 2000, 99 } }
  local inside = world:road { profile = parts.narrow, curve = "arcs", points = points }
  assert(kit.messages(world, "capped_arm") ~= "")
  for _, lane in ipairs(world:route({ -90, 3.5 }, { 2400, 3.5 }):lanes()) do
    assert(lane.road ~= inside)
  end
  assert(not world:route({ -90, 3.5 }, { 1998.5, 90 }) and not world:route({ 2001.5, 90 }, { -90, 0.5 }))
end)

check.test("walkers go round a junction that has taken in several, and cross each carriageway by itself", function()
  local world = wb.world {}
  local one_way = wb.profile { right = { "stock:lane", "stock:lane", "stock:kerb", "stock:pavement" } }
  world:road { profile = one_way, points = { { -100, 2 }, { 100, 2 } } }
  world:road { profile = one_way, points = { { 100, -2 }, { -100, -2 } } }
  world:road { profile = "stock:street", points = { { -20, -100 }, { 20, 100 } } }
  check.equal(#world:junctions(), 1)
  local route = assert(world:route({ -60, 10 }, { 60, -10 }, { kind = "foot" }))
  check.near(route.length, 140, 10)
  for _, lane in ipairs(route:lanes()) do
    assert(not lane.conflicts or not lane.conflicts[1] or lane.length < 13)
  end
end)

check.test("a speed limit that lies wholly within a junction holds for the turns over it", function()
  local stretches = { { from = 145, to = 148, speed_limit = 5 } }
  local world = kit.crossroads({ profile = "stock:street", speed_limit = 20, stretches = stretches }, "street")
  check.equal(kit.turn_from(world, { -140, 2 }, "straight").speed_limit, 5)
  check.equal(kit.turn_from(world, { 140, -2 }, "left").speed_limit, 20)
end)

check.test("each footway can be reached, and leads on", function()
  for seed = 1, 8 do
    for _, lane in pairs(by_id(kit.random_junction(seed))) do
      assert(not lane.turn or (lane.next[1] and lane.previous[1]), "seed " .. seed)
    end
  end
end)

check.test("a pavement runs on, level, across a footpath or a cycle path", function()
  for _, pair in ipairs { { "street", 4.7 }, { "avenue", 14 } } do
    for _, path in ipairs { "footpath", "cycle_path" } do
      local world = kit.crossroads(pair[1], { profile = "stock:" .. path, points = { { 0, 0 }, { 10, 60 } } })
      local route = world:route({ -40, pair[2] }, { 40, pair[2] }, { kind = "foot" })
      for s = 0, route.length, 0.25 do
        local x, _, z = route:point(s)
        check.near(world:probe(x, z).height, route:at(0).position.y, 0.01)
      end
    end
  end
end)

check.test("a lane's errors name the lane's own methods", function()
  local world = wb.world {}
  world:road { profile = "stock:street", points = { { 0, 0 }, { 50, 0 } } }
  local lane = world:lanes()[1]
  for _, method in ipairs { "at", "point", "nearest" } do
    local _, message = pcall(lane[method], lane, true)
    assert(message:find("lane:" .. method, 1, true), message)
  end
end)
