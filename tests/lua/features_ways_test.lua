-- trusted
-- no-tsan
local check = require "check"
local sketch = require "sketch"
local wb = require "wayberm"

local box, import = sketch.box, sketch.import

local function street(tags)
  return table.move({ { -100, 0 }, { 0, 0 }, { 100, 0 } }, 1, 3, 1, tags or { highway = "residential" })
end

local function walk(world, from, to, kind)
  return assert(world:route(from, to, { kind = kind or "foot" })).length
end

check.test("a footway joins the pavement, whether it is drawn to the street's middle or stops short", function()
  local world = import {
    street(),
    { { 0, 0 }, { 0, 60 }, highway = "footway" },
    { { 50, 8 }, { 50, 60 }, highway = "footway" },
  }
  -- Down one, along the pavement about 5 m from the middle, and up the other.
  check.near(walk(world, { 0, 55 }, { 50, 55 }), 150, 5)
  check.equal(world:probe(0, 5.5).material, wb.get "stock:paving")
  check.equal(world:problems(), {})
end)

check.test(
  "pavements and crossings that are mapped apart are not built again, and what leads to them joins",
  function()
    local world, built = import {
      street { highway = "residential", sidewalk = "separate" },
      { { -100, 5 }, { 0, 5 }, { 30, 5 }, { 100, 5 }, highway = "footway", footway = "sidewalk" },
      { { 0, 5 }, { 0, 0 }, { 0, -5 }, highway = "footway", footway = "crossing" },
      { { 30, 5 }, { 30, 50 }, highway = "footway" },
    }
    check.equal(#built.paths, 1)
    check.near(walk(world, { 30, 45 }, { 70, 5 }), 80, 4)
  end
)

check.test("paths meet each other, and a cycleway is for bicycles", function()
  local world = import {
    { { 0, 0 }, { 40, 0 }, { 80, 0 }, highway = "cycleway" },
    { { 40, 0 }, { 40, 40 }, highway = "cycleway", width = 4 },
  }
  check.near(walk(world, { 5, 0 }, { 40, 35 }, "bicycle"), 70, 4)
  assert(world:probe(41.9, 30).lane and not world:probe(42.1, 30))
end)

check.test("steps up a hillside move no street", function()
  local hill = wb.field.z * 0.45 + wb.field.x * 0.08
  local map = { street(), { { -100, 40 }, { 0, 40 }, { 100, 40 }, highway = "primary" } }
  local _, bare = import(map, { height = hill })
  map[3] = { { 0, 0 }, { 0, 40 }, highway = "steps" }
  local world, built = import(map, { height = hill })
  for i, road in ipairs(built.roads) do
    for s = 60, 140, 5 do
      check.near(road:at(s).position.y, bare.roads[i]:at(s).position.y, 0.02)
    end
  end
  assert(walk(world, { -20, 5 }, { -20, 35 }) < 85)
end)

check.test("a path between two near junctions does not make them one", function()
  local world, built = import {
    { { -100, 0 }, { -20, 0 }, { 0, 0 }, { 20, 0 }, { 100, 0 }, highway = "residential" },
    { { -20, 0 }, { -20, -60 }, highway = "residential" },
    { { 20, 0 }, { 20, -60 }, highway = "residential" },
    { { 0, 0 }, { 0, 60 }, highway = "footway" },
  }
  check.equal(#world:junctions(), 2)
  local slab, path = table.unpack(built.paths)
  local half = slab.model.bounds.high.x
  assert(slab.position.z - half < 6.2 and slab.position.z + half > path:at(0).position.z)
end)

check.test("a footbridge clears the street, and its steps lead up to it", function()
  local world = import {
    { { -100, 0 }, { 100, 0 }, highway = "primary" },
    { { 0, -60 }, { 0, -15 }, highway = "steps" },
    { { 0, -15 }, { 0, 15 }, highway = "footway", bridge = "yes", layer = 1 },
    { { 0, 15 }, { 0, 60 }, highway = "steps" },
  }
  assert(world:probe(0, 0).height - world:probe(0, 0, 3).height > 5)
  check.near(walk(world, { 0, -55 }, { 0, 55 }), 112, 3)
end)

check.test("an underpass is left out where its stairs would open in the street", function()
  for reach, is_built in pairs { [6] = false, [20] = true } do
    local world = import {
      { { -100, 0 }, { 100, 0 }, highway = "primary" },
      { { 0, -60 }, { 0, -20 }, highway = "steps" },
      { { 0, -20 }, { 0, reach }, highway = "footway", tunnel = "yes", layer = -1 },
      { { 0, reach }, { 30, reach + 4 }, highway = "steps" },
    }
    check.equal(#world:roads_near({ 0, 0 }, 0.5), is_built and 2 or 1)
    for x = -20, 20 do
      check.near(world:probe(x, 2).height, world:probe(x, -2).height, 0.05)
    end
  end
end)

check.test("a railway has its gauge, and a level crossing that cars drive over", function()
  local world = import { street(), { { 0, -200 }, { 0, 0 }, { 0, 200 }, railway = "rail", gauge = 1520 } }
  for _, side in ipairs { -1, 1 } do
    check.near(world:raycast({ 0, world:probe(0, 100).height + 0.1, 100 }, { side, 0, 0 }).distance, 0.76, 0.001)
  end
  check.near(walk(world, { 0, -150 }, { 0, 150 }, "train"), 300, 1)
  check.near(walk(world, { -50, 1.5 }, { 50, 1.5 }, "car"), 100, 1)
end)

check.test("a tramway in a street is painted on it, and has its own bed where it leaves", function()
  local tram = { { -90, 1.5 }, { 20, 1.5 }, { 40, 8 }, { 60, 60 }, railway = "tram" }
  local world, built = import { street(), tram }
  check.equal(#built.roads, 1)
  check.near(built.roads[1]:at(50).position.z, 0, 0.001)
  assert(tostring(built.rails[#built.rails]):find "^paint")
  check.equal(world:probe(50, 34).lane.kind, "tram")
  check.equal(world:problems(), {})
end)

check.test("a car park is one paved area with cars, and only its entrance is a road", function()
  local map = {
    street(),
    box(-30, 20, 30, 60, { amenity = "parking" }),
    { { 0, 0 }, { 0, 28 }, highway = "service", service = "parking_aisle" },
    { { -25, 28 }, { 0, 28 }, { 25, 28 }, { 25, 48 }, { -25, 48 }, highway = "service", service = "parking_aisle" },
  }
  local world, built = import(map)
  check.equal(#built.roads, 2)
  for x = -27, 27, 6 do
    for z = 31, 57, 4 do
      check.equal(world:probe(x, z).material, wb.get "stock:asphalt")
    end
  end
  assert(#built.parking > 10)
  for x = -22, 22, 2 do
    check.equal(world:boxcast({ x, 0.3, 48 }, 0, { 2, 1, 5 }, { 0, 0, 0 }), nil)
  end
end)
