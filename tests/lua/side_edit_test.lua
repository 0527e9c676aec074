-- Side edits on stretches, and widths on points.
local check = require "check"
local strips = require "strips"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local lane, shoulder, trap = strips.lane, strips.shoulder, strips.trap
local names, width, even = strips.names, strips.width, strips.even

local LEFT = "hard strip, plain lane, "
local UNEDITED = LEFT .. "plain lane, hard strip"
local sand = strips.flat("sand", 2)

local function on_right(edit, more)
  return strips.road { stretches = { { from = 150, to = 250, right = edit }, more } }
end

local function assert_edges_ease(road, from, to)
  for s = from, to, 0.5 do
    local here, ahead = road:at(s), road:at(s + 0.5)
    near(ahead.left_width, here.left_width, 0.3, "the left edge at " .. s)
    near(ahead.right_width, here.right_width, 0.3, "the right edge at " .. s)
  end
end

test("a road's layout is its profile's where nothing changes it", function()
  local profile = wb.profile { left = { lane, strips.pavement }, center = sand, right = { lane }, offset = 1 }
  equal(strips.road({ profile = profile }):layout(77), profile:layout())
end)

test("an edit names a section by itself, its name, its role or its number", function()
  for _, which in ipairs { lane, "plain lane", "lane", 1 } do
    equal(names(on_right { insert = trap, after = which }, 200), LEFT .. "plain lane, trap, hard strip")
    equal(names(on_right { remove = which }, 200), LEFT .. "hard strip")
    equal(names(on_right { replace = { [which] = trap } }, 200), LEFT .. "trap, hard strip")
    local road = on_right { widths = { [which] = 5 } }
    near(width(road, 200, lane), 5)
    near(width(road, 200, lane, -1), 3.5)
  end
end)

test("an edit is whole all through its range, with its transitions outside it", function()
  local edits = { { insert = trap }, { remove = 2 }, { replace = { [2] = trap } }, { widths = { lane = 6 } } }
  for _, edit in ipairs(edits) do
    local road, world = strips.road { stretches = { { from = 150, to = 250, transition = 20, right = edit } } }
    for _, s in ipairs { 150.1, 249.9 } do
      equal(road:layout(s), road:layout(200))
    end
    for _, s in ipairs { 129.9, 270.1 } do
      equal(road:layout(s), strips.shouldered:layout())
    end
    assert_edges_ease(road, 120, 280)
    equal(strips.problems(world), {})
  end
end)

test("a name means all that match, and after takes the outermost or 0", function()
  local function edited(edit)
    return strips.road { profile = even(lane, lane, shoulder), stretches = { { from = 150, to = 250, left = edit } } }
  end
  local right = ", plain lane, plain lane, hard strip"
  equal(names(edited { insert = trap, after = "lane" }, 200), "hard strip, trap, plain lane, plain lane" .. right)
  equal(names(edited { insert = trap, after = 0 }, 200), "hard strip, plain lane, plain lane, trap" .. right)
  equal(names(edited { remove = "lane" }, 200), "hard strip" .. right)
  near(edited({ widths = { lane = 3 } }):at(200).left_width, 7)
  near(edited({ widths = { lane = 3, [2] = 5 } }):at(200).left_width, 9)
end)

test("probes find what an edit builds", function()
  local _, world = on_right { insert = trap, after = 1, widths = { lane = 5 }, replace = { shoulder = sand } }
  assert(world:probe(200, 4.9).lane and world:probe(200, 5.1).section == trap)
  assert(world:probe(200, 10.9).section == sand)
  equal(world:probe(200, 11.1), nil)
end)

test("edits stack in their order, and numbers count the unedited profile", function()
  local function stacked(edit)
    return on_right({ insert = trap, after = 0 }, { from = 180, to = 220, transition = 5, right = edit })
  end
  equal(names(stacked { insert = sand, after = 1 }, 200), LEFT .. "trap, plain lane, sand, hard strip")
  equal(names(stacked { insert = sand, after = trap }, 200), LEFT .. "trap, sand, plain lane, hard strip")
  equal(names(stacked { insert = sand, after = 0 }, 200), LEFT .. "sand, trap, plain lane, hard strip")
  equal(names(stacked { remove = "trap" }, 200), UNEDITED)
  equal(names(stacked { replace = { trap = sand } }, 200), LEFT .. "sand, plain lane, hard strip")
  near(width(stacked { widths = { trap = 1 } }, 200, trap), 1)
  near(width(stacked { widths = { trap = 1 } }, 160, trap), 4)
  local narrowing = { from = 180, to = 220, transition = 9, both = { widths = { lane = 3 } } }
  local road = on_right({ widths = { lane = 5 } }, narrowing)
  near(width(road, 160, lane), 5)
  near(width(road, 200, lane), 3)
  near(width(road, 200, lane, -1), 3)
end)

test("like edits that lie closer than their transitions are one", function()
  local function between(gap, second)
    local stretches = {
      { from = 100, to = 150, transition = 20, right = { insert = trap } },
      { from = 150 + gap, to = 300, transition = 20, right = { insert = second } },
    }
    local road = strips.road { stretches = stretches }
    near(road:at(290).right_width, 4.5 + second.width)
    return width(road, 150 + gap / 2, trap)
  end
  near(between(15, trap), 4)
  near(between(-30, trap), 4)
  near(between(45, trap), 0)
  assert(between(15, sand) < 4)
end)

test("an edit carries through a transition", function()
  local road, world = strips.road {
    points = { { 0, 0, 0 }, { 220, 0, 0, profile = even(lane, lane, strips.pavement) }, { 400, 0, 0 } },
    stretches = {
      { from = 100, to = 300, right = { insert = trap, after = "lane" }, left = { widths = { [1] = 5 } } },
    },
  }
  for s = 100, 300, 2.5 do
    near(width(road, s, trap), 4, 0.03, "the trap at " .. s)
    assert(width(road, s, lane, -1) > 4.97, s)
  end
  equal(names(road, 280), "pavement, plain lane, plain lane, plain lane, plain lane, trap, pavement")
  assert_edges_ease(road, 40, 360)
  equal(strips.problems(world), {})
end)

test("a name need only match somewhere in its range", function()
  local road = strips.road {
    points = { { 0, 0, 0 }, { 220, 0, 0, profile = even(lane, strips.pavement) }, { 400, 0, 0 } },
    stretches = { { from = 50, to = 300, right = { widths = { footway = 4 } } } },
  }
  near(road:at(60).right_width, 4.5)
  near(road:at(290).right_width, 7.5)
end)

test("an edit lies across a closed road's seam", function()
  local road, world = strips.ring(100, { stretches = { { from = 580, to = 40, left = { insert = trap } } } })
  for _, s in ipairs { 580, road.length - 0.01, 0, 40 } do
    near(road:at(s).left_width, 8.5, 1e-6)
  end
  near(road:at(300).left_width, 4.5)
  assert_edges_ease(road, 500, road.length + 120)
  equal(strips.problems(world), {})
  road:update { stretches = { { from = 5, to = 60, transition = 40, left = { insert = trap } } } }
  near(width(road, road.length - 15, trap, -1), 2, 0.01)
  assert_edges_ease(road, 500, road.length + 120)
end)

test("an edit goes on through a junction", function()
  for _, x in ipairs { 200, 150, 135 } do
    local road, world = on_right { insert = trap, widths = { lane = 5 } }
    world:road { profile = strips.shouldered, points = { { x, 0, -100 }, { x, 0, 0 } } }
    equal(#world:junctions(), 1)
    equal(strips.problems(world), {})
    for s = 151, 249, 2 do
      assert(world:probe(s, 9.9) and world:probe(s, 8).material == trap.surfaces[1].material, x .. " " .. s)
      near(road:at(s).right_width, 10, 0.01)
    end
    assert(world:route({ x - 1.5, -90 }, { 390, 2 }) and world:route({ 10, 2 }, { x + 1.5, -90 }))
  end
end)

test("a road that continues an edited end starts as that one ends", function()
  for _, is_after in ipairs { true, false } do
    local first, world = strips.road { stretches = { { from = 300, to = 400, right = { insert = trap } } } }
    local points = { { 400, 0, 0 }, { 700, 0, 0 } }
    local second = world:road { profile = strips.shouldered, after = is_after and first or nil, points = points }
    near(second:at(0).right_width, first:at(400).right_width, 0.01)
    near(first:at(320).right_width, 8.5)
    near(second:at(200).right_width, 4.5)
    assert_edges_ease(first, 300, 400)
    assert_edges_ease(second, 0, 100)
    equal(strips.problems(world), {})
    near(world:route({ 10, 2 }, { 690, 2 }).length, 680, 0.01)
  end
end)

test("an edit on both sides of a joint runs through it unbroken", function()
  for _, is_after in ipairs { true, false } do
    local first, world = strips.road { stretches = { { from = 300, to = 400, right = { insert = trap } } } }
    world:road {
      profile = strips.shouldered,
      after = is_after and first or nil,
      points = { { 400, 0, 0 }, { 700, 0, 0 } },
      stretches = { { from = 0, to = 100, right = { insert = trap } } },
    }
    for x = 360.5, 440, 2 do
      near(strips.probed(world, x, trap), 4, 0.06, "the trap at " .. x)
    end
  end
end)

test("widths ease from point to point, and a point that names none has the section's own", function()
  local road, world = strips.road {
    points = {
      { 0, 0, 0, widths = { lane = 6 } },
      { 100, 0, 0, widths = { lane = 8 }, left = { widths = { lane = 4, [2] = 2 } } },
      { 200, 0, 0 },
      { 400, 0, 0, right = { widths = { shoulder = 0 } } },
    },
  }
  for s, wanted in pairs { [0] = 6, [50] = 7, [100] = 8, [150] = 5.75, [200] = 3.5, [300] = 3.5 } do
    near(width(road, s, lane), wanted, 0.02, "the lane at " .. s)
  end
  near(road:at(100).left_width, 6, 1e-6)
  near(road:at(400).right_width, 3.5, 1e-6)
  near(road:at(400).left_width, 4.5, 1e-6)
  assert(world:probe(100, 7.9).lane and not world:probe(100, 8.1).lane)
  local route = world:route({ 0, 3 }, { 400, 2 })
  for s = 0, 400, 10 do
    local here = route:at(s)
    near(here.position.z, width(road, here.road_s, lane) / 2, 0.03, "the route at " .. s)
  end
end)

test("a bad edit names its stretch, lists the sections, and leaves the road as it was", function()
  local road, world = on_right { insert = trap }
  local hash = world:hash()
  local function refused(stretch, ...)
    stretch.from, stretch.to = stretch.from or 20, stretch.to or 60
    fails(function()
      road:update { stretches = { { from = 300, to = 320, bank = 2 }, stretch } }
    end, "side_edit_test.lua", "stretches[2]", ...)
    equal(world:hash(), hash)
    equal(#road.stretches, 1)
  end
  local listed = '1 "plain lane" (lane), 2 "hard strip" (shoulder)'
  refused({ left = { remove = "kerb" } }, "left.remove", '"kerb"', listed)
  refused({ right = { insert = trap, after = 3 } }, "right.after", listed)
  refused({ both = { replace = { [sand] = trap } } }, "both.replace", '"sand"', listed)
  refused({ left = { widths = { lnae = 3 } } }, "left.widths", '"lnae"', listed)
  refused({ from = 500, to = 600, left = { remove = 1 } }, "500", listed)
  refused({ from = 60, to = 20, left = { remove = 1 } }, "60")
  refused({ left = { widths = { lane = -1 } } }, "left.widths", "-1")
  refused({ left = { widths = { lane = 0 / 0 } } }, "left.widths")
  refused({ left = { remove = 1.5 } }, "left.remove", "1.5")
  refused({ left = { remove = true } }, "left.remove")
  refused({ left = { after = 1 } }, "insert")
  refused({ left = { insrt = trap } }, '"insert"')
  fails(function()
    world:road { profile = strips.shouldered, points = { { 0, 50 }, { 90, 50, widths = { kerb = 1 } } } }
  end, "points[2].widths", listed)
  equal(#world:roads(), 1)
end)

test("an edited world is the same as a fresh one", function()
  local function build(stretches)
    local road, world = strips.road { stretches = stretches }
    world:road { profile = even(lane, strips.pavement), points = { { 200, 0, -100 }, { 200, 0, 100 } } }
    world:road { profile = strips.shouldered, after = road, points = { { 400, 0, 0 }, { 600, 0, 40 } } }
    return road, world
  end
  local steps = {
    { { from = 150, to = 250, right = { insert = trap } } },
    { { from = 150, to = 250, right = { insert = sand } } },
    { { from = 150, to = 400, right = { insert = sand }, left = { widths = { lane = 4 } } } },
    { { from = 150, to = 400, left = { insert = sand }, right = { widths = { lane = 4 } } } },
    { { from = 150, to = 400, left = { insert = sand }, right = { widths = { lane = 4.5 } } } },
    {},
  }
  local road, world = build()
  local seen = {}
  for i, stretches in ipairs(steps) do
    road:update { stretches = stretches }
    equal(world:hash(), select(2, build(stretches)):hash(), "the hash after step " .. i)
    assert(not seen[world:hash()])
    seen[world:hash()] = true
  end
end)

test("a replacement of another shape eases its height over the whole transition", function()
  local cambered = lane:with {
    surfaces = { { material = strips.asphalt, points = { { 0, 0 }, { 2, -0.04 }, { 3.5, -0.25 } } } },
  }
  local stretch = { from = 200, to = 240, transition = 60, right = { replace = { lane = lane } } }
  local _, world = strips.road { profile = even(cambered), stretches = { stretch } }
  for x = 139, 301, 0.5 do
    near(world:probe(x + 0.5, 3.2).height, world:probe(x, 3.2).height, 0.01, "a grade under 2% at " .. x)
  end
  near(world:probe(200, 3.2).height, 0, 1e-3, "the new lane's height")
end)

test("two stretches that name one section in different ways make the same change", function()
  local road = strips.road {
    stretches = {
      { from = 100, to = 197, transition = 60, right = { insert = trap, after = "lane" } },
      { from = 203, to = 300, transition = 60, right = { insert = trap, after = 1 } },
    },
  }
  near(width(road, 200, trap), 4, 1e-9, "the trap between them")
end)

test("a square section is there at both ends of its stretch", function()
  local track = strips.flat("track", 2, { ends = "square" })
  local road = on_right { insert = track }
  near(width(road, 150, track), 2, 1e-9, "at the start")
  near(width(road, 250, track), 2, 1e-9, "at the end")
end)

test("a stretch's pairs let a replacement take over at a joint", function()
  local track = strips.flat("track", 2, { ends = "square" })
  local edit = { replace = { shoulder = track } }
  local stretch = { from = 150, to = 250, transition = 40, pairs = { { shoulder, track } }, right = edit }
  equal(names(strips.road { stretches = { stretch } }, 140), LEFT .. "plain lane, track")
end)

test("a defined name stands for its section", function()
  local stretch = { from = 150, to = 250, right = { remove = "stock:kerb" } }
  local road = strips.road { profile = "stock:street", stretches = { stretch } }
  equal(#road:layout(200), #road:layout(10) - 1)
end)

test("a road that edits leave no ground is reported, and one that they make too wide is refused", function()
  local stretch = { from = 150, to = 250, both = { remove = 1 } }
  local _, world = strips.road { profile = strips.plain, stretches = { stretch } }
  equal(strips.problems(world), { "no_ground" })
  local ok, message = pcall(on_right, { widths = { lane = 400, shoulder = 400 } })
  assert(not ok and message:find("stretches[1]: makes a side", 1, true), message)
end)

--- Sections that differ only in their names count as one, so each of these has a colour of its own.
local function coloured(name, size, color)
  local surface = { material = wb.material { color = color }, points = { { 0, 0 }, { size, 0 } } }
  return wb.section { name = name, role = "shoulder", surfaces = { surface } }
end

local function in_a_row(first, second, gap)
  return on_right(first, { from = 250 + (gap or 0), to = 350, right = second })
end

test("two sections that are inserted end to end share one transition, and leave no bulge", function()
  local grit = coloured("grit", 2, "#804020")
  local road, world = in_a_row({ insert = sand, after = "lane" }, { insert = grit, after = 1 })
  for s = 150, 350, 0.25 do
    near(road:at(s).right_width, 6.5, 0.01, "the right edge at " .. s)
  end
  near(width(road, 249.5, sand), 2, 0.01)
  near(width(road, 250.5, grit), 2, 0.01)
  equal(strips.problems(world), {})
end)

test("a transition between two edits keeps to their gap, or is reported", function()
  -- The edge moves by 2 m, which takes 20 m.
  for gap, problems in pairs { [0] = { "no_room" }, [20] = {} } do
    local road, world = in_a_row({ insert = sand, after = "lane" }, { insert = trap, after = "lane" }, gap)
    local middle = 250 + gap / 2
    near(road:at(middle - 10).right_width, 6.5, 0.01)
    near(road:at(middle).right_width, 7.5, 0.03)
    near(road:at(middle + 10).right_width, 8.5, 0.01)
    equal(strips.problems(world), problems)
  end
end)

test("a width eases straight into the next stretch's, whichever is listed first", function()
  local first = { from = 150, to = 250, right = { widths = { lane = 6 } } }
  local second = { from = 250, to = 350, right = { widths = { lane = 7 } } }
  for _, stretches in ipairs { { first, second }, { second, first } } do
    local road = strips.road { stretches = stretches }
    for s, expected in pairs { [245] = 6, [247.5] = 6.156, [250] = 6.5, [255] = 7 } do
      near(width(road, s, lane), expected, 0.02, "the lane at " .. s)
    end
  end
end)

test("of two replacements of one section there is only ever one", function()
  local grit, dust = coloured("grit", 1, "#804020"), coloured("dust", 1, "#c0a060")
  for _, from in ipairs { 200, 250 } do
    local second = { from = from, to = 350, right = { replace = { shoulder = dust } } }
    local road = on_right({ replace = { shoulder = grit } }, second)
    for s = 130, 370, 0.25 do
      near(road:at(s).right_width, 4.5, 0.01, "the right edge at " .. s)
    end
    equal(names(road, from - 10), LEFT .. "plain lane, grit")
    equal(names(road, from + 1), LEFT .. "plain lane, dust")
  end
end)

test("edits of different sections keep their own transitions where they meet", function()
  local road, world = in_a_row({ insert = sand, after = "lane" }, { insert = trap, after = "shoulder" })
  near(road:at(250).right_width, 10.5, 0.01)
  equal(strips.problems(world), {})
end)
