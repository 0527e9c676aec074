local check = require "check"
local driving = require "driving"
local wb = require "wayberm"
local test = check.test

-- Of the stock motorway and ramp, in metres: the outer edge of the lanes, and the width of the ramp's lane.
local EDGE, WIDTH = 1 + 0.5 + 2 * 3.65, 4
local PARALLEL = EDGE + WIDTH / 2

local function motorway(world, points)
  return world:road { name = "motorway", profile = "stock:motorway", points = points or { { 0, 0 }, { 1200, 0 } } }
end

local function widening(road, s, side)
  return road:at(s)[side .. "_width"] - road:at(1)[side .. "_width"]
end

local function lane_at(world, road, s, offset)
  return (world:lane(road:at(s, offset).position))
end

-- The lanes that a driver reaches from one without changing lanes.
local function follow(lane, reached)
  reached = reached or {}
  for _, following in ipairs(lane.next) do
    if not following.changes_lane and not reached[following] then
      reached[following] = true
      follow(following, reached)
    end
  end
  return reached
end

local function codes(world)
  local found = {}
  for i, problem in ipairs(world:problems()) do
    found[i] = problem.code
  end
  return found
end

-- `way` is that of the traffic, and `side` the sign of the offsets.
local function expect_exit(world, road, ramp, s, side, way)
  local onto_ramp = lane_at(world, ramp, ramp.length - 5, 0)
  local parallel = lane_at(world, road, s - way * 70, side * PARALLEL)
  local through = lane_at(world, road, s - way * 70, side * (EDGE - 2))
  assert(parallel.road == road and (parallel.left == through or parallel.right == through))
  assert(follow(parallel)[onto_ramp], "the parallel lane leads to the exit")
  local beyond = lane_at(world, road, s + way * 200, side * (EDGE - 2))
  assert(not follow(parallel)[beyond], "and nowhere else")
  assert(follow(through)[beyond] and not follow(through)[onto_ramp], "the through lane goes on")
  check.near(ramp:at(0).position, road:at(s, side * PARALLEL).position, 0.02)
  check.near(ramp:at(0).forward, road:at(s).forward * way, 0.02)
end

local function expect_entry(world, road, ramp, s, side, way)
  local reached = follow(lane_at(world, ramp, 5, 0))
  local parallel = lane_at(world, road, s + way * 70, side * PARALLEL)
  assert(parallel.road == road and reached[parallel], "the ramp leads into the parallel lane")
  assert(not reached[lane_at(world, road, s + way * 70, side * (EDGE - 2))], "and not yet into the through lane")
  assert(reached[lane_at(world, road, s + way * 200, side * (EDGE - 2))], "which it has merged into after the taper")
  assert(not follow(lane_at(world, road, s - way * 200, side * (EDGE - 2)))[parallel])
  check.near(ramp:at(ramp.length).position, road:at(s, side * PARALLEL).position, 0.02)
end

test("an exit has a taper, a parallel lane and a gore of the lengths that it asks for", function()
  local world = wb.world {}
  local road = motorway(world)
  local leaves = { road = road, s = 400, lane = 150, taper = 80, gore = 90, gap = 12 }
  local ramp = world:ramp { leaves = leaves, points = { { 640, 70 } } }
  for s, wanted in pairs { [169] = 0, [210] = WIDTH / 2, [250] = WIDTH, [399] = WIDTH, [410] = 0 } do
    check.near(widening(road, s, "right"), wanted, 1e-6, s)
    check.near(widening(road, s, "left"), 0, 1e-6)
  end
  check.near(ramp:nearest({ 490, PARALLEL + 12 }).distance, 0, 1e-3)
  check.near(ramp:at(ramp:s_of(1)).position, { 640, 0, 70 }, 1e-3)
  local ground = world:probe(300, PARALLEL)
  assert(ground.road == road and ground.material == wb.get "stock:asphalt" and ground.lane.direction == "forward")
  assert(world:probe(300, EDGE + WIDTH + 1).section == wb.get "stock:hard_shoulder")
  assert(world:probe(ramp:at(60).position).road == ramp and #world:junctions() == 1)
  expect_exit(world, road, ramp, 400, 1, 1)
  check.equal(codes(world), {})
end)

test("ramps serve either carriageway, whichever side the world drives on", function()
  for drive_on, forward_side in pairs { right = 1, left = -1 } do
    local world = wb.world { drive_on = drive_on }
    local road = motorway(world)
    for _, side in ipairs { -1, 1 } do
      local way, name = side * forward_side, side ~= forward_side and (side > 0 and "right" or "left") or nil
      local s = { 600 - way * 300, 600 + way * 300 }
      local leaves, joins = { road = road, s = s[1], side = name }, { road = road, s = s[2], side = name }
      local exit = world:ramp { leaves = leaves, points = { { 600 - way * 50, side * 70 } } }
      local entry = world:ramp { points = { { 600 + way * 50, side * 70 } }, joins = joins }
      expect_exit(world, road, exit, s[1], side, way)
      expect_entry(world, road, entry, s[2], side, way)
      local shoulder = world:probe(exit:at(200, forward_side * 3).position).section
      assert(shoulder == wb.get "stock:hard_shoulder", "the hard shoulder is on the driving side")
    end
    driving.check_lanes(world, nil, 0.05)
    check.equal(codes(world), {})
  end
end)

test("a ramp shares the bends, grade and bank of its road, and is driven with no bump", function()
  local world = wb.world {}
  world:terrain { height = wb.field.perlin { wavelength = 900, octaves = 2 } * 25 }
  local points = { { 0, 0 }, { 250, 60 }, { 420, 20 }, { 700, -90 }, { 900, -40 }, { 1050, -70 }, { 1400, 0 } }
  local road = motorway(world, points):update { bank = "auto", max_grade = 5 }
  local function beside(s, offset)
    local place = road:at(s, offset).position
    return { place.x, place.z }
  end
  for _, s in ipairs { 260, 330, 400 } do
    local exit = world:ramp { leaves = { road = road, s = s }, points = { beside(s + 220, 60) } }
    local entry = world:ramp { points = { beside(s + 430, 60) }, joins = { road = road, s = s + 650 } }
    expect_exit(world, road, exit, s, 1, 1)
    expect_entry(world, road, entry, s + 650, 1, 1)
    local route = world:route(road:at(s - 100, PARALLEL).position, exit:at(150).position)
    driving.check_line(world, route, 0.02)
    local function height(along)
      local x, _, z = route:point(along)
      return world:probe(x, z).height
    end
    for along = 80, 200 do
      check.near(height(along), (height(along - 1) + height(along + 1)) / 2, 0.005, along)
    end
    check.equal(codes(world), {})
    exit:remove()
    entry:remove()
  end
end)

test("an entry that is close before an exit shares one weaving lane with it", function()
  local world = wb.world {}
  local road = motorway(world)
  local entry = world:ramp { points = { { 100, 70 } }, joins = { road = road, s = 350 } }
  local exit = world:ramp { leaves = { road = road, s = 650 }, points = { { 900, 70 } } }
  for s = 350, 650, 10 do
    check.near(widening(road, s, "right"), WIDTH, 1e-6, s)
  end
  assert(follow(lane_at(world, entry, 5, 0))[lane_at(world, exit, exit.length - 5, 0)])
end)

test("a ramp of two lanes gets two parallel ones", function()
  local world = wb.world {}
  local road = motorway(world)
  local double = wb.profile { right = { "stock:lane", "stock:dashed_lane", "stock:hard_shoulder" } }
  local ramp = world:ramp { profile = double, leaves = { road = road, s = 400 }, points = { { 700, 70 } } }
  check.near(widening(road, 350, "right"), 6.5, 1e-6)
  for _, offset in ipairs { 1.6, 4.9 } do
    assert(follow(lane_at(world, road, 350, EDGE + offset))[lane_at(world, ramp, ramp.length - 5, offset)])
  end
  check.equal(codes(world), {})
end)

test("the parallel lane may be a section of one's own", function()
  local world = wb.world {}
  local road = motorway(world)
  world:ramp { leaves = { road = road, s = 400, section = "stock:bus_lane" }, points = { { 700, 70 } } }
  assert(world:probe(350, EDGE + WIDTH - 0.1).section == wb.get "stock:bus_lane")
  check.near(widening(road, 350, "right"), WIDTH, 1e-6)
end)

test("a ramp may link two roads, and another may leave it", function()
  local world = wb.world {}
  local first, second = motorway(world), motorway(world, { { 900, 100 }, { 900, 1200 } })
  local link = world:ramp { leaves = { road = first, s = 300 }, joins = { road = second, s = 500 } }
  local branch = world:ramp { leaves = { road = link, s = 380, lane = 60 }, points = { { 700, 500 } } }
  assert(world:route({ 10, 7 }, { 893, 1100 }) and world:route({ 10, 7 }, branch:at(branch.length).position))
  expect_exit(world, first, link, 300, 1, 1)
  check.equal(codes(world), {})
  check.fails(function() link:update { joins = { road = branch, s = 100 } } end, "joins.road", "follows it")
end)

test("with no points it runs beside its road as a pit lane, on either side and over the seam", function()
  for name, side in pairs { left = -1, right = 1 } do
    local world = wb.world {}
    local half = { wb.get("stock:race_lane"):with { lanes = { { from = 0, to = 6, direction = "forward" } } } }
    local track = world:road {
      profile = wb.profile { left = half, right = half },
      closed = true,
      curve = "arcs",
      radius = 120,
      points = { { 0, 0 }, { 400, 0 }, { 400, 300 }, { -400, 300 }, { -400, 0 } },
    }
    local pit = world:ramp {
      leaves = { road = track, s = track.length - 200, side = name, gap = 8 },
      joins = { road = track, s = 380, side = name, gap = 8 },
    }
    for s = -100, 280, 20 do
      local ground = world:probe(track:at(s, side * (6 + 8 + WIDTH / 2)).position)
      assert(ground.road == pit, s)
      check.near(ground.offset, 0, 0.05) -- its spline rounds off the jump in curvature where an arc begins
      assert(s < -60 or s > 240 or not ground.junction, s)
    end
    local reached = follow(lane_at(world, track, -260, side * 8))
    assert(reached[lane_at(world, pit, 300, 0)] and reached[lane_at(world, track, 440, side * 8)])
    for lane in pairs(reached) do
      driving.check_line(world, lane, 0.03)
    end
    check.equal(codes(world), {})
  end
end)

test("a ramp follows its road's edits, and an edited world is one built afresh", function()
  local function build(points, s, height, order)
    local world = wb.world {}
    local terrain = world:terrain { height = height }
    local road, ramps = motorway(world, points), {}
    local keys = {
      { leaves = { road = road, s = s }, points = { { 560, 90 } } },
      { joins = { road = road, s = 900 }, points = { { 640, 90 } } },
    }
    for _, i in ipairs(order) do
      ramps[i] = world:ramp(keys[i])
    end
    return world, road, ramps[1], terrain
  end
  local bent = { { 0, 0 }, { 500, -20 }, { 1200, 0 } }
  local world, road, exit, terrain = build(nil, 300, 0, { 1, 2 })
  world:hash()
  road:update { points = bent }
  expect_exit(world, road, exit, 300, 1, 1)
  exit:update { leaves = { road = road, s = 330 } }
  world:hash()
  terrain:update { height = 3 }
  check.equal(world:hash(), build(bent, 330, 3, { 2, 1 }):hash())
  check.equal(road.stretches, nil)
end)

test("a ramp takes its parallel lane with it, and stays when its road goes", function()
  local world = wb.world {}
  local road = motorway(world)
  local alone = world:hash()
  local keys = { leaves = { road = road, s = 300 }, points = { { 560, 90 } } }
  local ramp = world:ramp(keys)
  assert(world:hash() ~= alone)
  ramp:remove()
  check.equal(world:hash(), alone)
  ramp = world:ramp(keys)
  road:remove()
  ramp:update { points = { { 560, 120 } } }
  check.near(ramp:at(0).position, { 300, 0.02 * (0.5 - 2 * 3.65), PARALLEL }, 1e-3)
  check.fails(function() world:ramp(keys) end, "leaves.road", "was removed")
end)

test("a ramp whose road grows too short moves to where it fits, with a warning", function()
  local world = wb.world {}
  local road = motorway(world)
  local ramp = world:ramp { leaves = { road = road, s = 700, gore = 80 }, points = { { 900, 150 } } }
  road:update { points = { { 0, 0 }, { 600, 0 } } }
  check.equal(codes(world), { "ramp_misfit" })
  assert(world:problems()[1].road == ramp)
  check.near(ramp:at(0).position.x, 520, 1e-3)
end)

test("a ramp that cannot be built is refused, and told why", function()
  local world = wb.world {}
  local road = motorway(world)
  local path = world:road { profile = "stock:footpath", points = { { 0, 300 }, { 900, 300 } } }
  local before, points = world:hash(), { { 700, 90 } }
  local function refuses(keys, ...)
    keys.points = keys.points == nil and points or keys.points
    check.fails(function() world:ramp(keys) end, ...)
  end
  refuses({}, "needs `leaves`, `joins` or both")
  refuses({ leaves = { road = road } }, "leaves.s", "is missing")
  refuses({ leaves = { road = road, s = 100 } }, "leaves.s", "from 180.0 to 1100.0", "got 100")
  refuses({ joins = { road = road, s = 500, lane = 1500 } }, "joins", "do not fit on a road of 1200.0 m")
  refuses({ joins = { road = road, s = 500, taper = 1e6 } }, "joins.taper", "2000")
  refuses({ leaves = { road = road, s = 500 }, points = false }, "points", "needs a point")
  refuses({ leaves = { road = path, s = 500 } }, "leaves.road", "no lane for cars")
  refuses({ leaves = { road = road, s = 500 }, profile = "stock:street" }, "profile", "runs backward")
  refuses({ leaves = { road = road, s = 500, section = "stock:verge" } }, "leaves.section", "runs forward")
  refuses({ leaves = { road = road, s = 500 }, level = 1 }, "leaves.road", "level")
  refuses({ leaves = { road = road, s = 500 }, closed = true }, "leaves", "closed")
  refuses({ leaves = { road = road, s = 500 }, after = path }, "after")
  refuses({ leaves = { road = road, s = 500 }, joins = { road = road, s = 400 }, points = false }, "joins.s", "got 400")
  refuses({ leaves = { road = motorway(wb.world {}), s = 500 } }, "leaves.road", "another world")
  check.equal(world:hash(), before)
end)
