-- How sections and their shapes start and stop in a transition.
local check = require "check"
local strips = require "strips"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near
local lane, plain, even, change, width = strips.lane, strips.plain, strips.even, strips.change, strips.width

--- The least and the greatest width above nothing that probes find of a section, from 120 to 220.
local function probed_widths(world, section)
  local least, most = math.huge, 0
  for x = 120.5, 220 do
    local found = strips.probed(world, x, section)
    least, most = found > 0 and math.min(least, found) or least, math.max(most, found)
  end
  return least, most
end

test("a taper grows from nothing and never shrinks on the way", function()
  local road, world = change(plain, even(lane, strips.trap), 60)
  local last = 0
  for s = 130, 210 do
    local here = width(road, s, strips.trap)
    assert(here >= last - 1e-9 and here - last < 0.2, s)
    near(strips.probed(world, s, strips.trap), here, 0.08, "the probed width at " .. s)
    last = here
  end
  equal(width(road, 140, strips.trap), 0)
  near(width(road, 200, strips.trap), 4)
end)

test("a square section is whole wherever it is, and the road's edge makes room first", function()
  local square = strips.trap:with { ends = "square" }
  for _, ends in ipairs { { plain, even(lane, square) }, { even(lane, square), plain } } do
    local road, world = change(ends[1], ends[2], 60)
    local least, most = probed_widths(world, square)
    near(least, 4, 0.06)
    near(most, 4, 0.06)
    for s = 130, 210, 0.5 do
      near(road:at(s + 0.5).right_width, road:at(s).right_width, 0.15, "the edge at " .. s)
    end
    local room = world:probe(170, 4)
    assert(room.road == road and room.section ~= square and not room.lane)
  end
end)

test("lanes for feet, bicycles and trams end square unless told otherwise, and all else tapers", function()
  for kind, is_square in pairs { foot = true, bicycle = true, tram = true, car = false, horse = false } do
    local way = strips.flat(kind, 2, { lanes = { { from = 0, to = 2, kind = kind } } })
    equal(probed_widths(select(2, change(plain, even(lane, way), 60)), way) > 1.9, is_square, kind)
    way = way:with { ends = "taper" }
    assert(probed_widths(select(2, change(plain, even(lane, way), 60)), way) < 0.3, kind)
  end
end)

test("a pavement that ends comes down by a ramp", function()
  local _, world = change(even(lane, strips.pavement), plain, 40)
  local last = world:probe(150, 4.5).height
  near(last, 0.15, 1e-3)
  for x = 150, 175, 0.1 do
    local height = world:probe(x, 4.5).height
    near(height, last, 0.03, "the height at " .. x)
    last = height
  end
  near(last, 0, 0.01)
end)

test("a square section pairs only with its like, unless pairs says otherwise", function()
  local track = strips.flat("track", 3, { lanes = { { from = 0, to = 3, kind = "bicycle" } } })
  local from, to = even(lane, track), even(lane, strips.trap)
  near(probed_widths(select(2, change(from, to, 60)), track), 3, 0.06)
  local function names_halfway(...)
    return strips.names(change(from, ...), 165)
  end
  local paired = "track, plain lane, plain lane, track"
  equal(names_halfway(to, 60, { { track, strips.trap } }), paired)
  local wide = strips.flat("wide", 4, { lanes = { { from = 0, to = 4, kind = "bicycle" } } })
  equal(names_halfway(even(lane, wide), 60), paired)
end)

test("a hatched lane tapers, and is no lane while it does", function()
  local extra = lane:with { name = "extra", ends = "hatched" }
  local road, world = change(even(lane, extra), plain, 60)
  near(road:at(170).right_width, 3.5 + 1.75, 0.05)
  assert(world:probe(130, 5).lane and world:probe(160, 5).material == strips.asphalt)
  equal(world:probe(160, 5).lane, nil)
end)

test("a taper ends square at its min_width", function()
  local stub = strips.trap:with { min_width = 1.5 }
  for _, ends in ipairs { { plain, even(lane, stub) }, { even(lane, stub), plain } } do
    local least, most = probed_widths(select(2, change(ends[1], ends[2], 60)), stub)
    near(least, 1.55, 0.11)
    near(most, 4, 0.06)
  end
end)

test("a bad ending is refused by name", function()
  check.fails(function() lane:with { ends = "round" } end, "ends", '"taper"', "round")
  check.fails(function() lane:with { min_width = -1 } end, "min_width", "-1")
end)

local cap = wb.model { name = "cap", parts = { { box = { 2, 0.8, 0.3 } } } }
local function barrier(name, keys)
  keys.closed, keys.points = true, { { 0.3, 0 }, { 0.7, 0 }, { 0.7, 0.8 }, { 0.3, 0.8 } }
  return strips.flat(name, 1, { shapes = { keys } })
end
local rail = barrier("rail", { terminal = cap })

local function top_at(world, x, z)
  local hit = world:raycast({ x, 5, z }, { 0, -1, 0 })
  return hit and hit.position.y or 0
end

--- The right side's terminals, each as its `s` and the x of the way that it points.
local function terminals(road)
  local found = {}
  for _, prop in ipairs(road:props()) do
    if prop.model == cap and prop.position.z > 0 then
      near(prop.position.z, 4, 0.01, "a terminal's offset")
      found[#found + 1] = { s = prop.s, x = wb.vec3(1, 0, 0):rotated(prop.rotation).x }
    end
  end
  return found
end

test("a terminal stands at each end of a road, and points away", function()
  local road = strips.road { profile = even(lane, rail) }
  local found = terminals(road)
  equal(#found, 2)
  equal(#road:props(), 4)
  near(found[1].x, -1, 1e-6)
  near(found[2].x, 1, 1e-6)
  assert(found[1].s <= 2.5 and found[2].s >= 397.5)
  equal(#strips.ring(100, { profile = even(lane, rail) }):props(), 0)
end)

test("a shape keeps its height up to its terminal in a transition", function()
  local road, world = change(even(lane, rail), plain, 40)
  local last = terminals(road)[2]
  assert(last.s >= 160 and last.s < 200 and #terminals(road) == 2)
  near(last.x, 1, 1e-6)
  near(top_at(world, last.s - 0.1, 4), 0.8, 1e-3)
  near(top_at(world, last.s + 0.1, 4), 0, 1e-3)
  near(terminals(change(plain, even(lane, rail), 40))[1].x, -1, 1e-6)
end)

test("a shape with no terminal ramps down", function()
  local _, world = change(even(lane, barrier("wall", {})), plain, 40)
  local last = 0.8
  for x = 150, 200, 0.25 do
    local top = top_at(world, x, 4)
    near(top, last, 0.15, "the top at " .. x)
    last = top
  end
  near(last, 0, 1e-3)
end)

test("a terminal stands at each end of an inserted shape, and none where two roads join", function()
  local road = strips.road { profile = plain, stretches = { { from = 100, to = 200, right = { insert = rail } } } }
  local found = terminals(road)
  assert(#found == 2 and found[1].s <= 100 and found[1].x < 0 and found[2].s >= 200 and found[2].x > 0)
  local first, world = strips.road { profile = even(lane, rail) }
  local second = world:road { profile = even(lane, rail), after = first, points = { { 400, 0, 0 }, { 600, 0, 0 } } }
  assert(#terminals(first) == 1 and #terminals(second) == 1)
end)

test("a barrier ends before the one that takes its place begins", function()
  local fence = strips.flat("fence", 1, {
    role = "fence",
    shapes = { { closed = true, points = { { 0.4, 1 }, { 0.6, 1 }, { 0.6, 1.2 }, { 0.4, 1.2 } }, terminal = cap } },
  })
  local road = change(even(lane, rail:with { role = "barrier" }), even(lane, fence), 40)
  local found = terminals(road)
  assert(#found == 2 or #found == 4 and found[2].x > 0 and found[3].x < 0, #found)
end)

test("a wire ends at a mast", function()
  local mast = wb.model { name = "mast", parts = { { box = { 0.2, 7, 0.2 } } } }
  local wired = strips.flat("wired", 1, {
    shapes = { { closed = true, points = { { 0.4, 6 }, { 0.6, 6 }, { 0.6, 6.1 }, { 0.4, 6.1 } } } },
    repeats = { { model = mast, every = 37, at = { 0.9 } } },
  })
  for _, ends in ipairs { { plain, even(lane, wired), 1 }, { even(lane, wired), plain, -1 } } do
    local road, world = change(ends[1], ends[2], 40)
    local x = 180 + 40 * ends[3]
    while world:raycast({ x, 8, 4 }, { 0, -1, 0 }, 2) do
      x = x - 0.05 * ends[3]
    end
    local nearest = math.huge
    for _, prop in ipairs(road:props()) do
      nearest = math.min(nearest, math.abs(prop.s - x))
    end
    assert(x > 159 and x < 201, x)
    near(nearest, 0, 0.15, "the way from the wire's end to a mast")
  end
end)

test("no mast stands past the end of its wire, though its median goes on", function()
  local stock = require "wayberm.stock"
  local road = change(stock.profiles.tram_street, stock.profiles.motorway, 120)
  local last = 0
  for _, prop in ipairs(road:props()) do
    last = prop.model == stock.models.tram_mast and prop.s or last
  end
  -- The transition starts at 80, and the tracks end within its first stages.
  assert(last >= 80 and last < 90, last)
end)

test("an offset moves the whole profile", function()
  local road, world = strips.road { profile = plain:with { offset = 2 } }
  near(road:at(50).left_width, 1.5)
  near(road:at(50).right_width, 5.5)
  near(road:layout(50)[2].inner, 2)
  equal(world:probe(50, 1.5).lane.direction, "backward")
  equal(world:probe(50, -1.6), nil)
  near(world:route({ 10, 4 }, { 300, 4 }):at(100).position.z, 3.75, 1e-3)
end)

test("an edge that two profiles share stays straight while the offset moves", function()
  local two_one = wb.profile { left = { lane }, right = { lane, lane }, offset = -1.75 }
  local one_two = wb.profile { left = { lane, lane }, right = { lane }, offset = 1.75 }
  local swap, opening = change(two_one, one_two), change(plain, one_two:with { offset = 3.5 })
  for s = 60, 220 do
    near(swap:at(s).left_width, 5.25, 0.01, "the left edge at " .. s)
    near(swap:at(s).right_width, 5.25, 0.01, "the right edge at " .. s)
    near(opening:at(s).left_width, 3.5, 0.01, "the shared edge at " .. s)
  end
end)

test("a default transition that is crushed to under a third is reported", function()
  -- An edge that moves 4 m would take 40 m.
  local function problems(room)
    local points = { { 0, 0, 0 }, { room, 0, 0, profile = even(lane, strips.trap) }, { 400, 0, 0 } }
    return strips.problems(select(2, strips.road { profile = plain, points = points }))
  end
  equal(problems(12), { "no_room" })
  equal(problems(15), {})
  local _, world = strips.road { stretches = { { from = 8, to = 100, left = { insert = strips.trap } } } }
  equal(strips.problems(world), { "no_room" })
end)

test("loose ground keeps its least width too", function()
  local dirt = wb.material { pattern = "dirt" }
  local soft = wb.section { min_width = 1, surfaces = { { material = dirt, points = { { 0, 0 }, { 3, 0 } } } } }
  local _, world = change(even(lane, soft), plain, 60)
  for x = 141, 199 do
    local found = strips.probed(world, x, soft)
    assert(found == 0 or found > 0.9, ("%g m at %g"):format(found, x))
  end
end)

test("a square section in the centre is never halved", function()
  local track = strips.flat("track", 3, { role = "tram", lanes = { { from = 0, to = 3, kind = "tram" } } })
  local road = change(plain:with { center = track }, plain:with { right = { track, lane } }, 60)
  for s = 139, 201 do
    for _, place in ipairs(road:layout(s)) do
      assert(place.section ~= track or math.abs(place.outer - place.inner) > 2.99, s)
    end
  end
end)

test("a terminal stands where a barrier stops on a junction's corner", function()
  local pier = wb.model { solid = true, parts = { { box = { 1, 2, 1 } } } }
  local wall = { closed = true, terminal = pier, points = { { 0.1, 0 }, { 0.4, 0 }, { 0.4, 1 }, { 0.1, 1 } } }
  local _, world = strips.road { profile = even(lane, strips.flat("walled", 0.5, { shapes = { wall } })) }
  world:road { profile = plain, points = { { 200, 0, 0 }, { 200, 0, 100 } } }
  local corners = {}
  for x = 185, 215, 0.5 do
    for z = 3, 14, 0.5 do
      local hit = world:raycast({ x, 5, z }, { 0, -1, 0 })
      corners[x < 200] = corners[x < 200] or (hit and hit.model == pier)
    end
  end
  assert(corners[true] and corners[false])
end)
