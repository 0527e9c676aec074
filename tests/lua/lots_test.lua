-- no-tsan
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"
local f = wb.field

local half = { parts.strip(wb.get "stock:asphalt", 4) }
local plain = wb.profile { left = half, right = half }

--- 6 m deep and 10 m wide, with its origin at a corner.
local shed = wb.model { parts = { { box = { 6, 3, 10 }, at = { 3, 0, 5 }, material = "stock:brick" } } }

local function land(height)
  local world = wb.world { area = { -64, -64, 64, 64 } }
  world:terrain { height = height }
  return world
end

local function eastward(world, length)
  return world:road { profile = plain, points = { { 0, 0 }, { length or 200, 0 } } }
end

local function contains(outline, x, z)
  local is_inside, last = false, outline[#outline]
  for _, point in ipairs(outline) do
    if (point[2] > z) ~= (last[2] > z) then
      local cross = last[1] + (z - last[2]) / (point[2] - last[2]) * (point[1] - last[1])
      is_inside = is_inside ~= (x < cross)
    end
    last = point
  end
  return is_inside
end

--- Tries places just within each outline, and on the way from there to the plot's middle.
local function assert_clear(world, plots)
  for i, plot in ipairs(plots) do
    local last = plot.outline[#plot.outline]
    for _, point in ipairs(plot.outline) do
      for k = 0, 15 do
        local t, inward = k % 8 / 8, k < 8 and 0.01 or 0.3
        local x = (last[1] + (point[1] - last[1]) * t) * (1 - inward) + plot.position.x * inward
        local z = (last[2] + (point[2] - last[2]) * t) * (1 - inward) + plot.position.z * inward
        local hit = world:probe(x, z)
        assert(not hit.road and not hit.junction and (hit.water_depth or 0) == 0, ("%g, %g"):format(x, z))
        for other = 1, i - 1 do
          assert(not contains(plots[other].outline, x, z), ("two plots at %g, %g"):format(x, z))
        end
      end
      last = point
    end
  end
end

check.test("a straight road's plots have the frontage, the depth and the setback, and face it", function()
  local world = land()
  local plots = world:lots { road = eastward(world), frontage = 20, depth = 25, setback = 3, models = shed }.plots
  check.equal(#plots, 20)
  for i, plot in ipairs(plots) do
    local side, x = i <= 10 and 1 or -1, (i - 1) % 10 * 20
    check.equal(plot.side, side == 1 and "right" or "left")
    check.near(plot.s, x + 10, 1e-6)
    check.near(plot.position, { x + 10, 0, side * (4 + 3 + 3) }, 1e-6)
    check.near(plot.rotation, 90 * side)
    check.equal(#plot.outline, 4)
    check.near(plot.outline[1][1], x, 1e-6)
    check.near(plot.outline[3][1], x + 20, 1e-6)
    check.near(plot.outline[3][2], side * 29, 1e-6)
    assert(plot.model == shed)
  end
  check.equal(world:stats().props, 20)
  check.equal(world:problems(), {})
end)

check.test("a model stands in the middle of its plot, wherever its origin is", function()
  local world = land()
  world:lots { road = eastward(world), setback = 3, models = shed:with { solid = true } }
  for _, side in ipairs { 1, -1 } do
    local front = world:raycast({ 10, 1, 0 }, { 0, 0, side }, 50)
    check.near(front.position.z, 7 * side, 1e-3)
    check.near(world:raycast({ -5, 1, 10 * side }, { 1, 0, 0 }, 50).position.x, 5, 1e-3)
  end
end)

check.test("side, from and to choose the land, and with no models it is left as it is", function()
  local world = land(f.z * 0.1)
  local road = eastward(world)
  local hash = world:hash()
  local lots = world:lots { road = road, side = "left", from = 50, to = 115 }
  check.equal(#lots.plots, 3)
  check.near(lots.plots[1].position, { 60, -1.9, -19 }, 1e-3)
  check.equal(world:hash(), hash)
end)

check.test("plots on a closed road run over its seam", function()
  local world = land()
  local square = { { 0, 0 }, { 200, 0 }, { 200, 200 }, { -200, 200 }, { -200, 0 } }
  local road = world:road { profile = plain, points = square, closed = true, curve = "arcs", radius = 20 }
  local plots = world:lots { road = road, side = "left", from = road.length - 30, to = 30 }.plots
  check.equal(#plots, 3)
  check.near(plots[1].s, road.length - 20, 1e-3)
  check.near(plots[3].s, 20, 1e-3)
end)

check.test("on a slope each plot is level, in steps that follow the street", function()
  local world = land(f.x * 0.08 + f.z * 0.2)
  local road = eastward(world)
  local plots = world:lots { road = road, frontage = 18, models = shed }.plots
  check.equal(#plots, 22)
  for _, plot in ipairs(plots) do
    local at = plot.position
    check.near(at.y, road:at(plot.s).position.y, 5 * 0.25 + 0.01)
    for _, step in ipairs { { -5, -3 }, { 5, -3 }, { 5, 3 }, { -5, 3 }, { 0, at.z > 0 and 15 or -15 } } do
      check.near(world:height(at.x + step[1], at.z + step[2]), at.y, 0.01)
    end
  end
  check.near(plots[6].position.y - plots[5].position.y, 18 * 0.08, 0.02)
  check.equal(world:problems(), {})
end)

check.test("plots keep off roads, junctions, water and each other, round any bend", function()
  math.randomseed(7)
  for _ = 1, 4 do
    local world = land(f.perlin { wavelength = 400 } * 5)
    local points = { { -150, 0 }, { -40, math.random(-60, 60) }, { 30, math.random(-60, 60) }, { 150, 0 } }
    local main = world:road { profile = "stock:street", points = points, curve = "arcs", radius = 18 }
    local at = main:at(math.random(40, 90)).position
    local rows = { world:lots { road = main, frontage = math.random(12, 22), depth = 25, models = shed } }
    local side = world:road { profile = "stock:street", points = { { at.x, at.z }, { math.random(-150, 0), 150 } } }
    world:junction { at = at, radius = 14 }
    rows[2], rows[3] = world:lots { road = side, depth = 40 }, world:lots { road = main, frontage = 6, depth = 9 }
    world:water { level = 9, outline = { { 90, -90 }, { 92, -90 }, { 100, -25 }, { 98, -25 } } }
    local all = {}
    for _, row in ipairs(rows) do
      table.move(row.plots, 1, #row.plots, #all + 1, all)
    end
    assert(#all > 25, #all)
    assert_clear(world, all)
  end
end)

check.test("a bridge has no plots", function()
  local world = land(f.max(12 - f.abs(f.x - 100) / 2, 0) * -1)
  local road = world:road { profile = plain, points = { { 0, 0, 0 }, { 200, 0, 0 } } }
  for _, plot in ipairs(world:lots { road = road, frontage = 12, models = shed }.plots) do
    assert(math.abs(plot.s - 100) >= 16, plot.s)
  end
end)

check.test("after any edit, lots are those of a fresh world", function()
  local hills = f.perlin { wavelength = 300, octaves = 2 } * 6
  local function build(state)
    local world = land(hills)
    local made = { world = world }
    made.main = world:road { profile = plain, points = state.main }
    made.side = world:road { profile = plain, points = state.side }
    made.first = world:lots { road = made.main, frontage = state.frontage, models = { shed, "stock:house" } }
    made.second = world:lots { road = made.side, models = shed }
    made.pond = world:water { level = 9, outline = state.pond }
    made.hill = world:sculpt { points = state.hill, radius = 30, raise = 4 }
    return made
  end
  local function pond_at(x) return { { x, -40 }, { x + 9, -40 }, { x + 9, -25 } } end
  local state = {
    main = { { -120, 0 }, { 120, 0 } },
    side = { { 0, 0 }, { 10, 120 } },
    frontage = 20,
    pond = pond_at(300),
    hill = { { 400, 0 } },
  }
  local made = build(state)
  for _, edit in ipairs {
    { "side", "points", "side", { { -30, 0 }, { -50, 120 } } },
    { "first", "frontage", "frontage", 15 },
    { "pond", "outline", "pond", pond_at(20) },
    { "hill", "points", "hill", { { 40, 38 } } },
    { "main", "points", "main", { { -120, 0 }, { -30, 0 }, { 100, -50 } } },
  } do
    local before = made.world:hash()
    made[edit[1]]:update { [edit[2]] = edit[4] }
    state[edit[3]] = edit[4]
    local fresh = build(state)
    assert(made.world:hash() ~= before, edit[1])
    check.equal(made.world:hash(), fresh.world:hash(), edit[1])
    check.equal(made.second.plots, fresh.second.plots, edit[1])
  end
  local count = #made.second.plots
  made.first:remove()
  assert(#made.second.plots > count)
  made.side:remove()
  assert(made.second.removed)
  check.equal(made.world:stats().props, 0)
end)

check.test("what cannot be built as asked is warned of", function()
  local world = wb.world {}
  local road = eastward(world)
  local lots = world:lots { name = "close", road = road, frontage = 8, models = { shed } }
  local problem = parts.problems(world, "model_too_large")[1]
  assert(problem.message:find('"close" leave out models[1], which needs a frontage of 10.0 m', 1, true))
  check.equal(#lots.plots, 50)
  lots:update { frontage = 300 }
  check.equal(#parts.problems(world, "no_plots"), 1)
  world:sculpt { points = { { 0, 0 } }, radius = 5, raise = 1 }
  check.equal(#parts.problems(world, "no_terrain"), 1)
end)

check.test("the slopes of plots spare a river behind them", function()
  for _, slope in ipairs { -0.1, 0.1 } do
    local world, bare = land(f.z * slope), land(f.z * slope)
    for _, each in ipairs { world, bare } do
      each:river { points = { { -20, 34 }, { 80, 34 } }, width = 3 }
    end
    local plots = world:lots { road = eastward(world, 60), side = "right", depth = 22, models = { shed } }.plots
    check.equal(#plots, 3)
    for z = 31, 37 do
      check.equal(world:height(30, z), bare:height(30, z))
    end
    check.equal(world:problems(), {})
  end
end)

check.test("plots count towards the limit of paint and placed models, at once", function()
  local world = wb.world {}
  local road = eastward(world, 600e3)
  local lots = world:lots { road = road, frontage = 2 }
  check.fails(function() world:lots { road = road, frontage = 2 } end, "1200000 paints, placed models and plots")
  check.fails(function() road:update { points = { { 0, 0 }, { 1001e3, 0 } } } end, "1001000 paints")
  local short = world:lots { road = road, frontage = 2, side = "left", to = 400e3 }
  check.fails(function() world:lots { road = road, frontage = 2, side = "left" } end, "limit")
  short:remove()
  world:lots { road = road, frontage = 2, side = "left" }
  road:update { points = { { 0, 0 }, { 20, 0 } } }
  check.equal(#lots.plots, 20)
end)

check.test("faulty lots are refused by their key", function()
  local world = land()
  local road = eastward(world)
  check.fails(function() world:lots {} end, "lots", "road")
  check.fails(function() world:lots { road = road, side = "north" } end, "side", "north")
  check.fails(function() world:lots { road = road, frontage = 0 } end, "frontage")
  check.fails(function() world:lots { road = road, depth = 10, setback = 11 } end, "setback", "11")
  check.fails(function() world:lots { road = road, models = { "stock:hose" } } end, "models[1]", "stock:house")
  check.fails(function() land():lots { road = road } end, "another world")
end)

check.test("a river outlives any number of changes to the lots beside it", function()
  local world = land(0)
  local river = world:river { points = { { -50, -60 }, { -50, 60 } } }
  local road = eastward(world)
  for _ = 1, 4 do
    local lots = world:lots { road = road, models = shed }
    assert(#lots.plots > 0)
    lots:remove()
    check.near(river.length, 120, 0.01)
    assert(world:probe(-50, 0).water_depth > 0)
  end
end)
