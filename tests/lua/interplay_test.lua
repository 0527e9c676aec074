-- Features tried against each other: the land's edits on imported roads, side edits on a bridge, and paint on ramps.
-- trusted
-- no-tsan
local check = require "check"
local mapping = require "mapping"
local wb = require "wayberm"
local f = wb.field

local function land()
  local world = wb.world { area = { -128, -64, 64, 64 } }
  world:terrain { cell = 2, height = f.perlin { wavelength = 200, octaves = 2 } - f.z * 0.02 }
  return world
end

--- Each gives a road that runs east along z = 0 from x = -100, and meets a side road at the origin.
local sources = {
  map = function(world)
    return mapping.import(world, { { { -100, 0 }, { 0, 0 }, { 100, 0 } }, { { 0, 0 }, { 0, 100 } } })[1]
  end,
  OpenDRIVE = function(world) return world:import({ file = "maps/tee.xodr" })[1] end,
}

--- The keys of a stroke, a river, a row of lots and a paint. A `shift` moves them all.
local function furnishings(road, shift)
  return {
    { "sculpt", { points = { { -80 + shift, -20 } }, radius = 30, raise = 3 } },
    { "river", { points = { { -50 + shift, -70 }, { -45 + shift, 70 } }, width = 9 } },
    { "lots", { road = road, frontage = 15 + shift / 10, depth = 20, models = "stock:cottage" } },
    { "paint", { road = road, s = 50 + shift, offset = 1.5, text = "SLOW" } },
  }
end

local function furnish(world, road, shift)
  local made = {}
  for _, entry in ipairs(furnishings(road, shift)) do
    made[entry[1]] = world[entry[1]](world, entry[2])
  end
  return made
end

local function shift_all(made, road, shift)
  for _, entry in ipairs(furnishings(road, shift)) do
    made[entry[1]]:update(entry[2])
  end
end

for name, source in pairs(sources) do
  check.test(("edits of the land around a road from %s give a fresh world's hash"):format(name), function()
    local world, fresh = land(), land()
    local road = source(world)
    local bare = world:hash()
    local made = furnish(world, road, 0)
    local before = world:hash()
    shift_all(made, road, 20)
    local plots = furnish(fresh, source(fresh), 20).lots.plots
    assert(world:hash() ~= before and #plots > 2)
    check.equal(world:hash(), fresh:hash())
    check.equal(made.lots.plots, plots)
    for _, member in pairs(made) do
      member:remove()
    end
    check.equal(world:hash(), bare)
  end)

  check.test(("a road from %s bridges a river, and its lots keep out of it"):format(name), function()
    local world = land()
    local road = source(world)
    local made = furnish(world, road, 0)
    local bridge = road:structures()[1]
    assert(bridge.kind == "bridge" and bridge.from < 48 and bridge.to > 57)
    local deck = world:probe(-47.5, 0)
    assert(deck.road == road and world:probe(-47.5, 0, deck.height - 0.5).water_depth > 0)
    for _, plot in ipairs(made.lots.plots) do
      assert(math.abs(plot.position.x + 47.5) > 4.5 + 7.5)
    end
  end)
end

check.test("a failed import takes back its strokes, rivers and lots, and its changes to older ones", function()
  local world = land()
  local road = sources.map(world)
  local made = furnish(world, road, 0)
  local before, plots = world:hash(), made.lots.plots
  check.fails(function()
    world:import {
      file = "maps/corner.osm",
      profile = function()
        shift_all(made, road, 20)
        furnish(world, road, -20)
        assert(world:hash() ~= before)
        error "too bad"
      end,
    }
  end, "too bad")
  check.equal(world:hash(), before)
  check.equal(made.lots.plots, plots)
end)

check.test("side edits in a junction on a bridge lie on its deck, and give a fresh world's hash", function()
  local stretches = {
    { from = 60, to = 100, right = { insert = "stock:lane", after = 0 }, transition = 20 },
    { from = 90, to = 130, left = { widths = { pavement = 5 } } },
  }
  local function build(edits)
    local world = land()
    world:river { points = { { -60, -70 }, { 60, 70 } }, width = 20 }
    world:road { profile = "stock:street", points = { { 0, 9, 0 }, { 0, 9, 60 } } }
    local points = { { -100, 9, 0 }, { 60, 9, 0 } }
    return world, world:road { profile = "stock:street", points = points, stretches = edits }
  end
  local world, road = build()
  local plain, edge = world:hash(), road:at(95).left_width
  assert(world:probe(0, -edge - 1).height < 5)
  road:update { stretches = stretches }
  check.equal(world:hash(), build(stretches):hash())
  check.equal(world:problems(), {})
  assert(world:probe(0, -edge - 1).height > 8.9 and world:probe(0, 0, 7).water_depth > 0)
  road:update { stretches = {} }
  check.equal(world:hash(), plain)
end)

check.test("crossings on a ramp, on its road and over a ring's seam give a fresh world's hash after edits", function()
  local function scene(is_edited)
    local world = wb.world {}
    local main = world:road { profile = "stock:country_road", points = { { 0, 0 }, { 500, is_edited and 9 or 0 } } }
    local ramp = world:ramp { leaves = { road = main, s = 250 }, points = { { 450, 90 } } }
    local ring =
      world:road { profile = "stock:street", closed = true, points = { { 0, -50 }, { 60, -90 }, { 0, -130 } } }
    local function zebra(road, from, to)
      return world:paint { road = road, from = from, to = to, between = { -3, 3 }, fill = "zebra" }
    end
    zebra(ramp, 150, 153)
    local moved = zebra(is_edited and ring or main, 180, 183)
    local seam = zebra(ring, is_edited and 30 or ring.length - 1, is_edited and 33 or 2)
    if is_edited then
      world:hash()
      main:update { points = { { 0, 0 }, { 500, 0 } } }
      moved:update { road = main }
      world:hash()
      seam:update { from = ring.length - 1, to = 2 }
    end
    return world:hash()
  end
  check.equal(scene(true), scene(false))
end)
