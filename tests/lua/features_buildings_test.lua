-- trusted
-- no-tsan
local check = require "check"
local sketch = require "sketch"
local wb = require "wayberm"

local box, import, roof = sketch.box, sketch.import, sketch.roof

--- Whether a lorry passes along every lane for cars.
local function assert_lanes_are_clear(world)
  local count = 0
  for _, lane in ipairs(world:lanes()) do
    for s = 0, lane.kind == "car" and lane.length or -1, 1 do
      local place = lane:at(s)
      local contact = world:boxcast(place.position + { 0, 0.5, 0 }, place.rotation, { 0.5, 3.5, 2.5 }, { 0, 0, 0 })
      assert(not (contact and contact.model and contact.model.solid), "a wall stands at " .. tostring(place.position))
      count = count + 1
    end
  end
  assert(count > 50)
end

check.test("a building has its mapped height, or three metres for each level", function()
  local world = import {
    box(0, 0, 20, 10, { building = "yes", height = "17.5 m" }),
    box(30, 0, 50, 10, { building = "yes", ["building:levels"] = 8 }),
    box(60, 0, 80, 10, { building = "yes", height = "50'" }),
  }
  check.near(roof(world, 10, 5), 17.5, 0.05)
  check.near(roof(world, 40, 5), 24, 0.3)
  check.near(roof(world, 70, 5), 15.24, 0.05)
  check.near(world:raycast({ -5, 1, 5 }, { 1, 0, 0 }).position.x, 0, 0.01)
end)

check.test("a multipolygon is joined from its ways, and keeps its courtyard open", function()
  local halves = { { { 0, 0 }, { 40, 0 }, { 40, 40 } }, { { 0, 0 }, { 0, 40 }, { 40, 40 } } }
  local world, built = import { { outer = halves, inner = { box(10, 10, 30, 30) }, building = "yes", height = 9 } }
  check.near(roof(world, 5, 20), 9, 0.05)
  check.equal(roof(world, 20, 20), nil)
  check.equal(built.warnings, {})
end)

check.test("a multipolygon with no tags takes those of its outer way, which is not built again", function()
  local outer = box(0, 0, 40, 40, { building = "yes", height = 9 })
  local world, built = import { { outer = { outer }, inner = { box(10, 10, 30, 30, { building = "yes" }) } } }
  check.equal({ #built.buildings, roof(world, 20, 20) }, { 1 })
end)

check.test("missing and broken members are skipped with one warning", function()
  local world, built = import {
    { outer = { box(0, 0, 20, 20), false }, building = "yes" },
    { outer = { false }, inner = { box(30, 0, 40, 10) }, building = "yes" },
    { outer = { { { 50, 0 }, { 60, 0 }, { 60, 10 } } }, building = "yes" },
    { { 70, 0 }, { 80, 0 }, false, { 70, 10 }, { 70, 0 }, building = "yes" },
    { { 90, 0 }, { 95, 0 }, { 90, 0 }, building = "yes" },
  }
  assert(roof(world, 10, 10))
  check.equal({ #built.buildings, #built.warnings }, { 1, 1 })
  assert(built.warnings[1]:find "relation %d+, relation %d+, relation %d+ and 2 more$", built.warnings[1])
end)

check.test("a roof has its shape, and its height counts in the building's", function()
  local function house(x, shape, orientation)
    local tags = { building = "yes", height = 10, ["roof:height"] = 4, ["roof:shape"] = shape }
    tags["roof:orientation"] = orientation
    return box(x, 0, x + 20, 10, tags)
  end
  local world =
    import { house(0, "gabled"), house(30, "hipped"), house(60, "gabled", "across"), house(90, "pyramidal") }
  -- The eaves overhang by 0.35 m.
  check.near(roof(world, 0.5, 5), 10, 0.01)
  check.near(roof(world, 10, 2), 6 + 4 * 2.35 / 5.35, 0.01)
  check.near(roof(world, 32, 5), 6 + 4 * 2.35 / 5.35, 0.01)
  check.near(roof(world, 70, 0.5), 10, 0.01)
  check.near(roof(world, 95, 5), 6 + 4 * 5.35 / 10.35, 0.01)
end)

check.test("a building with parts is built as those", function()
  local world = import {
    box(0, 0, 40, 20, { building = "yes", height = 60 }),
    box(0, 0, 20, 20, { ["building:part"] = "yes", height = 60 }),
    box(20, 0, 40, 20, { ["building:part"] = "yes", height = 20, min_height = 8 }),
  }
  check.near(roof(world, 10, 10), 60, 0.05)
  check.near(roof(world, 30, 10), 20, 0.05)
  check.near(world:raycast({ 30, 1, 10 }, { 0, 1, 0 }).position.y, 8, 0.01)
end)

check.test("on a slope a building reaches the ground downhill, and stands clear of it uphill", function()
  local world = import({ box(0, 0, 20, 12, { building = "house" }) }, { height = 100 + wb.field.x * 0.6 })
  check.near(world:raycast({ -1, 100.05, 6 }, { 1, 0, 0 }).position.x, 0, 0.01)
  assert(roof(world, 19.5, 6) > 112 + 2)
end)

check.test("buildings keep off the carriageway, and off the corners of a junction", function()
  local world, built = import {
    { { -60, 0 }, { 0, 0 }, { 60, 0 }, highway = "primary", lanes = 4 },
    { { 0, -60 }, { 0, 0 }, { 0, 60 }, highway = "residential", sidewalk = "no" },
    box(1, 1, 30, 30, { building = "yes" }),
    box(-12, -13, -1, -1, { building = "yes" }),
    box(-50, -20, -30, 20, { building = "yes" }),
  }
  check.equal(#built.buildings, 3)
  assert_lanes_are_clear(world)
  for x = -15, 15, 0.5 do
    for z = -15, 15, 0.5 do
      local ground = world:probe(x, z)
      assert(not (ground.material == wb.get "stock:asphalt" and roof(world, x, z)), x .. ", " .. z)
    end
  end
  assert(roof(world, 29, 29) and roof(world, -40, 15) and roof(world, -40, -15))
end)

check.test("a passage leads through a building, which stays whole above it", function()
  local world = import {
    { { -40, 0 }, { -10, 0 }, highway = "service" },
    { { -10, 0 }, { 10, 0 }, highway = "service", tunnel = "building_passage" },
    { { 10, 0 }, { 40, 0 }, highway = "service" },
    box(-10, -15, 10, 15, { building = "yes", height = 15 }),
  }
  assert_lanes_are_clear(world)
  check.near(roof(world, 0, 0), 15, 0.05)
end)

check.test("a tunnel deep under a building leaves it alone", function()
  local hill = wb.field.curve(wb.field.x, { { -100, 0 }, { -40, 40 }, { 40, 40 }, { 100, 0 } })
  local tunnel = { { -100, 0 }, { 100, 0 }, highway = "primary", tunnel = "yes" }
  local world = import({ tunnel, box(-10, -10, 10, 10, { building = "yes", height = 6 }) }, { height = hill })
  check.near(world:raycast({ -15, 41, 0 }, { 1, 0, 0 }).position.x, -10, 0.01)
  assert_lanes_are_clear(world)
end)

check.test("a canopy is a roof on posts, under which cars pass", function()
  local world = import { { { -40, 0 }, { 40, 0 }, highway = "service" }, box(-8, -6, 8, 6, { building = "roof" }) }
  assert(roof(world, 0, 0))
  assert_lanes_are_clear(world)
end)

check.test("no value of a tag is an error", function()
  local elements = {}
  local keys =
    "height min_height building:levels building:min_level roof:height roof:levels roof:direction roof:shape "
  for key in (keys .. "building:colour roof:colour"):gmatch "%S+" do
    for _, value in ipairs { "0", "-3", "0.01", "1e9", "nan", "99999999999999999999", "3;4", "%s", "#12", "900" } do
      local tags = { building = "yes", ["roof:shape"] = "gabled", [key] = value }
      elements[#elements + 1] = box(#elements * 12, 0, #elements * 12 + 10, 8, tags)
    end
  end
  local _, built = import(elements, { features = { buildings = true } })
  check.equal(#built.buildings, #elements)
end)
