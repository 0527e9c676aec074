-- no-tsan
local check = require "check"
local driving = require "driving"
local parts = require "parts"
local wb = require "wayberm"

local lane = parts.lane:with { role = "lane" }
local pavement = wb.section {
  role = "pavement",
  surfaces = { { material = parts.concrete, points = { { 0, 0 }, { 0, 0.15 }, { 2, 0.15 } } } },
  lanes = { { from = 0, to = 2, kind = "foot", direction = "both" } },
}
local median = wb.section { surfaces = { { points = { { 0, 0 }, { 0, 0.3 }, { 2, 0.3 }, { 2, 0 } } } } }
local street = wb.profile { left = { lane, pavement }, right = { lane, pavement } }
local avenue = wb.profile { left = { lane, lane, pavement }, right = { lane, lane, pavement } }
local dual = wb.profile { center = median, left = { lane, lane }, right = { lane, lane } }
local one_way = wb.profile { center = lane:with { lanes = { { from = 0, to = 3, direction = "forward" } } } }

local function road(world, profile, ...)
  return world:road { profile = profile, points = { ... } }
end

local function ray(degrees, length)
  return { length * math.cos(math.rad(degrees)), length * math.sin(math.rad(degrees)) }
end

local function drive(world, from, to, keys)
  local route, reason = world:route(from, to, keys)
  assert(route, reason)
  driving.check_line(world, route)
  return route
end

local function turns_of(route)
  local turns, last = {}, nil
  for s = 0, route.length do
    local turn = route:at(s).turn
    turns[#turns + 1] = turn ~= last and turn or nil
    last = turn
  end
  return table.concat(turns, " ")
end

local function crossing(profile, keys)
  local world = wb.world(keys or {})
  road(world, profile, { -100, 0 }, { 100, 0 })
  road(world, profile, { 0, -100 }, { 0, 100 })
  return world
end

check.test("a route runs down the middle of its lane", function()
  local world = wb.world {}
  local main = road(world, street, { 0, 0, 0 }, { 200, 0, 0 })
  local route = drive(world, { 10, 4 }, { 150, 1 })
  check.near(route.length, 140, 1e-6)
  local here = route:at(30, 0.5)
  check.near(here.position, { 40, 0, 2 }, 1e-6)
  check.near(here.forward, { 1, 0, 0 }, 1e-6)
  check.near(here.right, { 0, 0, 1 }, 1e-6)
  check.near(here.road_s, 40, 1e-6)
  assert(here.road == main and here.turn == nil)
  check.near(route:at(1000).position, { 150, 0, 1.5 }, 1e-6, "past the end")
  check.near(wb.vec3((route:point(-5)), 0, 0), { 10, 0, 0 }, 1e-6, "before the start")
  local nearest = route:nearest { 60, -0.5 }
  check.near(wb.vec3(nearest.s, nearest.offset, nearest.distance), { 50, -2, 2 }, 1e-6)
  check.near(route:nearest({ 60, 0 }, 70, 90).s, 70, 1e-6)
  check.near(drive(world, { 50, 1 }, { 50, 2 }).length, 0, 1e-6, "a route to its own start")
end)

check.test("traffic keeps to the world's side", function()
  for side, z in pairs { right = 1.5, left = -1.5 } do
    local world = wb.world { drive_on = side }
    road(world, street, { 0, 0 }, { 200, 0 })
    check.near(drive(world, { 10, 0 }, { 150, 0 }):at(50).position.z, z, 1e-6)
    check.near(drive(world, { 150, 0 }, { 10, 0 }):at(50).position.z, -z, 1e-6)
    assert(not world:route({ 150, z }, { 10, z }))
  end
end)

check.test("where there is no way, the reason says why", function()
  local world = wb.world {}
  check.equal({ world:route({ 0, 0 }, { 1, 1 }) }, { nil, "the world has no lane of that kind" })
  road(world, one_way, { 0, 0 }, { 200, 0 })
  check.equal({ world:route({ 90, 0 }, { 10, 0 }) }, { nil, "no lanes lead from the start to the destination" })
  check.equal({ world:route({ 10, 0 }, { 90, 0 }, { heading = 180 }) }, { nil, "no lane runs with that heading" })
  assert(not world:route({ 10, 0 }, { 90, 0 }, { kind = "tram" }) and not world:lane({ 0, 0 }, { kind = "tram" }))
  check.fails(function()
    world:route({ 0, 0 }, { 1, 0 / 0 })
  end, "route_test.lua", "to")
  check.fails(function()
    world:route({ 0, 0 }, { 1, 0 }, { knid = "car" })
  end, 'did you mean "kind"')
end)

check.test("where only the other side of the road has a way, the reason says so", function()
  local world = wb.world {}
  road(world, street, { 0, 0 }, { 200, 0 })
  road(world, street, { 0, 50 }, { 200, 50 })
  local function hints(from, to, keys)
    return select(2, world:route(from, to, keys)):find "other side of the road" ~= nil
  end
  assert(hints({ 10, 1 }, { 150, -1 }) and hints({ 10, -1 }, { 150, 1 }) and hints({ 150, 1 }, { 10, 1 }))
  assert(not hints({ 10, 1 }, { 150, 51 }) and not hints({ 150, 1 }, { 10, -1 }, { heading = 0 }))
end)

check.test("the inner lane of a ring is shorter, and leads over the seam", function()
  local world, points = wb.world {}, {}
  for i = 1, 12 do
    points[i] = ray(30 * i, 50)
  end
  world:road { profile = street, points = points, closed = true }
  local inner = drive(world, ray(90, 48.5), ray(80, 48.5))
  check.near(inner.length, 48.5 * math.rad(350), 0.02)
  check.near(inner:at(100).curvature, 1 / 48.5, 2e-4)
  check.near(drive(world, ray(80, 51.5), ray(90, 51.5)).length, 51.5 * math.rad(350), 0.02)
end)

check.test("distance is measured in three dimensions, on banks too", function()
  local world = wb.world {}
  road(world, street, { 0, 0, 0 }, { 400, 300, 0 })
  check.near(drive(world, { 40, 1.5 }, { 360, 1.5 }).length, 400, 1e-3)
  world:road {
    profile = avenue,
    bank = "auto",
    points = { { 0, 0, 99 }, { 90, 9, 150 }, { 120, 0, 260 }, { 40, 6, 300 } },
  }
  driving.check_lanes(world)
end)

check.test("lanes open and close through transitions", function()
  local world = wb.world {}
  road(
    world,
    street,
    { 0, 0 },
    { 100, 0, profile = avenue },
    { 300, 0, profile = dual },
    { 450, 0, profile = street },
    { 500, 0 }
  )
  driving.check_lanes(world)
  check.near(drive(world, { 5, 1.5 }, { 150, 4.5 }).length, 145, 0.5)
  check.near(drive(world, { 150, 4.5 }, { 495, 1.5 }).length, 345, 0.8)
  check.near(drive(world, { 495, -1.5 }, { 5, -1.5 }).length, 490, 0.5)
  check.equal(#world:lane({ 5, 1.5 }).next, 2, "the lanes that one becomes")
end)

check.test("a route changes lanes, but never over a median or against traffic", function()
  local world = wb.world {}
  road(world, dual, { 0, 0 }, { 300, 0 })
  local route = drive(world, { 50, 2.5 }, { 250, 5.5 })
  check.near(route:at(20).position.z, 2.5, 1e-6)
  check.near(route:at(180).position.z, 5.5, 1e-6)
  assert(not world:route({ 50, 2.5 }, { 250, -2.5 }) and not world:route({ 50, 2.5 }, { 51, 5.5 }))
  local inner, s = world:lane { 70, -2 }
  check.near(s, 230, 1e-6)
  assert(inner.left == nil and inner.right == world:lane { 70, -6 } and inner.right.left == inner)
  check.equal({ inner.kind, inner.width, inner.next, inner.length }, { "car", 3, {}, 300 })
end)

check.test("lanes lead through a joint, whichever ends meet", function()
  for i = 0, 7 do
    local world, joint, west, east = wb.world {}, { 0, 0 }, { -80, 0 }, ray(i & 4 == 0 and 0 or 25, 80)
    world:road { profile = street, points = i & 1 == 0 and { west, joint } or { joint, west } }
    world:road { profile = avenue, points = i & 2 == 0 and { joint, east } or { east, joint } }
    check.near(drive(world, west, east).length, 160, 1.5)
    check.near(drive(world, east, west).length, 160, 1.5)
  end
end)

check.test("a crossing is driven straight on, to the left and to the right", function()
  for side, near in pairs { right = 1, left = -1 } do
    local world = crossing(street, { drive_on = side })
    local start = { -90, 1.5 * near }
    local on, right, left =
      drive(world, start, { 90, 0 }), drive(world, start, { 0, 90 }), drive(world, start, { 0, -90 })
    check.equal({ turns_of(on), turns_of(right), turns_of(left) }, { "straight", "right", "left" })
    check.near(on.length, 180, 1e-3)
    assert(right.length < 180 and (right.length - left.length) * near < 0, "the near turn is the shorter")
    check.equal(driving.check_lanes(world), 8 + 12, "the count of lanes")
    for _, turn in ipairs(world:lane(start).next) do
      assert(turn.junction == world:junctions()[1] and turn.road == nil and not turn.changes_lane)
    end
  end
end)

check.test("a driver gets into lane before a turn", function()
  local world = crossing(avenue)
  check.near(drive(world, { -90, 4.5 }, { 4.5, -90 }):at(72).position.z, 1.5, 0.01, "before turning left")
  check.near(drive(world, { -90, 1.5 }, { -1.5, 90 }):at(72).position.z, 4.5, 0.01, "before turning right")
  local mouth = world:lane({ -90, 4.5 }).length - 100
  assert(drive(world, { mouth - 1, 4.5 }, { 4.5, -90 }).length < 120, "with no room left it turns from where it is")
end)

check.test("a route may start and end inside a junction", function()
  local world = crossing(street)
  check.near(drive(world, { -2, 1.5 }, { 50, 1.5 }, { heading = 0 }).length, 52, 0.1)
  check.near(drive(world, { -50, 1.5 }, { 0, 1.5 }).length, 50, 0.1)
end)

check.test("one-way roads send a route round the block", function()
  local world = wb.world {}
  road(world, one_way, { -30, 0 }, { 130, 0 })
  road(world, one_way, { 100, -30 }, { 100, 130 })
  road(world, one_way, { 130, 100 }, { -30, 100 })
  road(world, one_way, { 0, 130 }, { 0, -30 })
  local route = drive(world, { 60, 0 }, { 40, 0 })
  check.equal(turns_of(route), "right right right right")
  check.near(route.length, 372, 8)
end)

check.test("a roundabout is driven the way that it runs, however small", function()
  for _, radius in ipairs { 7, 12, 25 } do
    local world, points = wb.world {}, {}
    for i = 1, 8 do
      points[i] = ray(-45 * i, radius)
    end
    world:road { profile = one_way, points = points, closed = true }
    for degrees = 0, 270, 90 do
      road(world, street, ray(degrees, radius), ray(degrees, 100))
    end
    driving.check_lanes(world)
    local first, last = drive(world, { -90, 1.5 }, { -1.5, 90 }), drive(world, { -90, 1.5 }, { 1.5, -90 })
    check.near(last.length - first.length, math.pi * radius, 4, "two more quarters")
    check.near(
      drive(world, { -90, 1.5 }, { -90, -1.5 }).length - last.length,
      math.pi * radius / 2,
      4,
      "all the way round"
    )
  end
end)

check.test("a merge leads into its own carriageway alone", function()
  local world = wb.world {}
  road(world, dual, { -400, 0 }, { 400, 0 })
  road(world, one_way, { -300, 60 }, { -200, 18 }, { -100, 5.5, heading = 2 })
  road(world, one_way, { 100, 5.5, heading = -2 }, { 200, 18 }, { 300, 60 })
  driving.check_lanes(world, nil, 0.1)
  assert(drive(world, { -300, 60 }, { 390, 2.5 }) and drive(world, { -390, 2.5 }, { 300, 60 }))
  assert(not world:route({ -300, 60 }, { -390, -2.5 }) and not world:route({ 390, -2.5 }, { 300, 60 }))
end)

check.test("a height picks the bridge or the road below it", function()
  local world = wb.world {}
  local low = road(world, street, { -100, 0, 0 }, { 100, 0, 0 })
  local high = road(world, street, { 0, 8, -100 }, { 0, 8, 100 })
  assert(world:lane({ -1.5, 0.5, 1.5 }).road == low and world:lane({ -1.5, 7, 1.5 }).road == high)
  assert(not world:route({ -90, 1.5 }, { -1.5, 90 }))
end)

check.test("walkers keep to pavements, round the corner too", function()
  local world = crossing(street)
  local route = assert(world:route({ -90, 4 }, { -4, 90 }, { kind = "foot" }))
  for s = 0, route.length, 0.5 do
    local x, y, z = route:point(s)
    assert(world:probe(x, z).section == pavement and math.abs(y - 0.15) < 0.01, s)
  end
end)

check.test("an edit leaves distant lanes and old routes as they were", function()
  local world = crossing(street)
  local far = road(world, street, { 500, 0 }, { 600, 0 })
  local route, kept, old = drive(world, { 510, 1.5 }, { 590, 1.5 }), world:lane { -90, 1.5 }, world:lane { 510, 1.5 }
  far:update { points = { { 500, 50 }, { 600, 50 } } }
  collectgarbage()
  assert(world:lane { -90, 1.5 } == kept and world:lane { 510, 51.5 } ~= old)
  check.near(route:at(40).position, { 550, 0, 1.5 }, 1e-6)
  check.equal({ #old.next, #kept.next, #world:lanes { area = { 400, 0, 700, 100 } } }, { 0, 3, 2 })
end)

check.test("every arm of any junction leads smoothly to every other", function()
  local profiles = { street, avenue, dual, parts.narrow, parts.wide }
  for seed = 1, 25 do
    local world = wb.world { seed = seed }
    math.randomseed(seed)
    local count, ends = math.random(3, 6), {}
    for i = 1, count do
      ends[i] = ray(360 / count * (i + 0.5 * math.random()), 150)
      ends[i] = { ends[i][1], math.random(-8, 8), ends[i][2] }
      local points = math.random(2) == 1 and { { 0, 0, 0 }, ends[i] } or { ends[i], { 0, 0, 0 } }
      world:road { profile = profiles[math.random(#profiles)], points = points }
    end
    for i = 1, count * count do
      local from, to = ends[i % count + 1], ends[(i - 1) // count + 1]
      local ok, fault = pcall(drive, world, from, to)
      assert(ok, ("seed %d: %s"):format(seed, fault))
    end
  end
end)

check.test("the long arms of a shallow fork keep the lanes of their roads", function()
  local world = wb.world {}
  local main = road(world, avenue, { -200, 0 }, { 600, 0 })
  local side = road(world, street, { 0, 0 }, ray(3, 230))
  assert(world:probe(170, 9).junction and world:lane({ 170, 10.4 }).road == side)
  local route = drive(world, { -190, 4.5 }, { 200, 12 })
  check.near(route.length, 390, 1)
  assert(route:at(route.length).road == side and world:lane({ 170, -1.5 }).road == main)
  assert(not world:route({ 500, -1.5 }, { 200, 12 }), "there is no room to turn from one prong into the other")
end)

check.test("a sharp bend between two roads is driven, and is ground of theirs", function()
  local world = wb.world {}
  local first = road(world, street, { -100, 0 }, { 0, 0 })
  road(world, avenue, { 0, 100 }, { 0, 0 })
  check.equal(turns_of(drive(world, { -90, 1.5 }, { -1.5, 90 })), "right")
  local hit = world:probe(-3, -1)
  assert(hit.road == first and hit.junction == nil)
  check.near(hit.s, 97, 1e-6)
end)

check.test("a pavement that ends does not go on over the road", function()
  local world = wb.world {}
  road(world, street, { 0, 0 }, { 100, 0, profile = street:with { left = { lane } } }, { 200, 0 })
  assert(world:route({ 5, 4 }, { 195, 4 }, { kind = "foot" }))
  assert(not world:route({ 5, -4 }, { 195, 4 }, { kind = "foot" }))
end)

check.test("an edited world has the lanes of one that is built afresh", function()
  local function describe(world)
    local lines = {}
    for i, each in ipairs(world:lanes()) do
      lines[i] = ("%a %d %s"):format(each.length, #each.next, each:at(each.length / 2).position)
    end
    return lines
  end
  local profiles, world = { street, avenue, dual, one_way }, wb.world { seed = 3 }
  local function random_keys()
    local middle, half = ray(360 * math.random(), 70), ray(360 * math.random(), 150)
    local points = { { middle[1] - half[1], middle[2] - half[2] }, { middle[1] + half[1], middle[2] + half[2] } }
    return { profile = profiles[math.random(#profiles)], points = points }
  end
  local roads = {}
  for i = 1, 5 do
    roads[i] = world:road(random_keys())
  end
  for _ = 1, 8 do
    roads[math.random(#roads)]:update(random_keys())
    local fresh = wb.world {}
    for i = #roads, 1, -1 do
      fresh:road { profile = roads[i].profile, points = roads[i].points }
    end
    check.equal(describe(world), describe(fresh))
  end
end)

check.test("a turn through the sharp corner of a crossing keeps clear of its nose", function()
  for degrees = 20, 44, 6 do
    local world = wb.world {}
    road(world, parts.narrow, { -150, 0 }, { 150, 0 })
    road(world, parts.narrow, ray(degrees, -150), ray(degrees, 150))
    local route = assert(world:route(ray(degrees, 140), { 140, 1.5 }))
    for s = 0, route.length, 0.25 do
      local beside = route:at(s, 0.5).position
      assert(world:probe(beside.x, beside.z), ("%d degrees, at %.2f"):format(degrees, s))
    end
  end
end)

check.test("no turn steps over the thin median of a dual road", function()
  local forward = lane:with { lanes = { { from = 0, to = 3, direction = "forward" } } }
  local half = wb.profile { left = { forward, forward }, right = { forward, forward } }
  for degrees = 60, 90, 10 do
    local world = wb.world {}
    for _, along in ipairs { 0, 180, degrees, degrees + 180 } do
      local ahead, aside = ray(along, 120), ray(along + 90, 6.5)
      road(world, half, { aside[1] - ahead[1], aside[2] - ahead[2] }, { aside[1] + ahead[1], aside[2] + ahead[2] })
    end
    for _, each in ipairs(world:lanes()) do
      for s = 0.1, each.turn and each.length - 0.1 or 0, 0.25 do
        local x, _, z = each:point(s)
        assert(world:probe(x, z), ("%d degrees, at %.2f, %.2f"):format(degrees, x, z))
      end
    end
  end
end)
