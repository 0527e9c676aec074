local check = require "check"
local kerbs = require "kerbs"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near

local red = wb.material { name = "red", color = "#a04040" }
local track = wb.section {
  role = "bicycle",
  surfaces = { { material = red, points = { { 0, 0 }, { 2.2, 0 } } } },
  lanes = { { from = 0, to = 2.2, kind = "bicycle" } },
}
local function even(...) return wb.profile { left = { ... }, right = { ... } } end

-- The lane is 3.25 m wide, the kerb 0.45 m and the grass 1.2 m, so the track lies from 4.9 m to 7.1 m.
local tracked = even("stock:lane", "stock:kerb", "stock:verge", track, "stock:pavement")
local TRACK = { 5, 6, 7 }
local driveway = "stock:driveway"

--- A main road along x and another, both on a plane with that slope.
local function scene(main, profile, from, to, slope)
  local function on(place) return { place[1], slope and slope[1] * place[1] + slope[2] * place[2] or 0, place[2] } end
  local world = wb.world {}
  local through = world:road { profile = main, points = { on { -80, 0 }, on { 80, 0 } } }
  return world, world:road { profile = profile, points = { on(from), on(to) } }, through
end

--- The ground along a line beside the main road is all of one material, and as high above the centreline as it is far
--- from the junction.
local function runs_on(world, z, material)
  for x = -25, 25, 0.25 do
    local ground = world:probe(x, z)
    assert(ground and ground.material == material, ("it is cut at %g, %g"):format(x, z))
    local grade = (world:probe(25, z).height - world:probe(-25, z).height) / 50
    near(ground.height, world:probe(-25, z).height + grade * (x + 25), 0.005, ("the height at %g, %g"):format(x, z))
  end
end

test("a cycle track runs on across a side street, at any angle and on a slope", function()
  for _, slope in ipairs { { 0, 0 }, { 0.06, 0 }, { -0.03, 0.08 }, { 0, -0.08 } } do
    for _, x in ipairs { 0, 25, -50 } do
      local world = scene(tracked, "stock:village_street", { 0, 0 }, { x, 60 }, slope)
      for _, z in ipairs(TRACK) do
        runs_on(world, z, red)
      end
      equal(kerbs.drive(world), 6)
      equal(world:problems(), {})
    end
  end
end)

test("a track or a pavement whose kerb is part of its own section runs on too", function()
  local function raised(kind, material, ...)
    return wb.section {
      surfaces = { { material = material, points = { { 0, 0 }, ... } } },
      lanes = { { from = 0, to = 2.5, kind = kind, direction = "both" } },
    }
  end
  local plumb = even("stock:lane", raised("bicycle", red, { 0, 0.1 }, { 2.5, 0.1 }), "stock:pavement")
  local guttered = even("stock:lane", raised("foot", red, { 0.2, 0 }, { 0.21, 0.12 }, { 2.5, 0.12 }))
  for main, profile in pairs { [plumb] = "stock:village_street", [guttered] = driveway } do
    local world = scene(main, profile, { 0, 0 }, { 10, 60 }, { 0.05, 0.03 })
    runs_on(world, 5, red)
    equal(kerbs.drive(world), 6)
    equal(world:problems(), {})
  end
end)

test("both tracks run on across a lesser road that crosses", function()
  local world = scene(tracked, "stock:alley", { -10, -60 }, { 10, 60 })
  runs_on(world, 6, red)
  runs_on(world, -6, red)
  equal(kerbs.drive(world), 12)
end)

test("a side road's own tracks run straight up to the main road's", function()
  local world = scene(tracked, even("stock:narrow_lane", "stock:kerb", track, "stock:pavement"), { 0, 0 }, { 0, 60 })
  runs_on(world, 6, red)
  for _, x in ipairs { -4.3, 4.3 } do
    local step, materials = kerbs.walk(world, { x, 6 }, { x, 30 })
    equal(materials, { [red] = true })
    assert(step < 0.01)
  end
  equal(world:probe(0, 7.3).material, wb.get "stock:old_asphalt")
  kerbs.drive(world)
end)

test("a track runs on where the main road is drawn in two pieces", function()
  local world = wb.world {}
  world:road { profile = tracked, points = { { -80, 0 }, { 0, 0 } } }
  world:road { profile = tracked, points = { { 80, 0 }, { 0, 0 } } }
  world:road { profile = "stock:alley", points = { { 0, -60 }, { 0, 60 } } }
  for _, z in ipairs { -6, 6 } do
    local step, materials = kerbs.walk(world, { -25, z }, { 25, z })
    equal(materials, { [red] = true })
    assert(step < 0.002)
  end
  equal(kerbs.drive(world), 12)
end)

test("a track turns the corner where its road goes on as one with none", function()
  local world = wb.world {}
  world:road { profile = tracked, points = { { -80, 0 }, { 0, 0 } } }
  world:road { profile = "stock:street", points = { { 0, 0 }, { 80, 0 } } }
  world:road { profile = "stock:alley", points = { { 0, 0 }, { 0, 60 } } }
  equal(world:probe(-1, 6).material, wb.get "stock:cobbles")
end)

test("a track stops at a road that has priority", function()
  local world, side = scene(tracked, "stock:village_street", { 0, -60 }, { 0, 60 })
  world:junction { at = { 0, 0 }, priority = { side } }
  equal(world:probe(0, 6).material, wb.get "stock:old_asphalt")
end)

test("the kerb and the grass stop short of the side road, and only on its side", function()
  local world = scene(tracked, "stock:village_street", { 0, 0 }, { 0, 60 })
  equal(world:probe(0, 4.3).material, wb.get "stock:asphalt")
  for _, place in ipairs { { 8, 4.3 }, { -8, 4.3 }, { 0, -4.3 } } do
    equal(world:probe(place[1], place[2]).material, wb.get "stock:grass")
  end
end)

test("the side road's traffic waits behind the track", function()
  local world, waiting = scene(tracked, "stock:street", { 0, 0 }, { 0, 60 }), 0
  for _, lane in ipairs(world:lanes { kind = "car" }) do
    waiting = waiting + (lane.control == "give_way" and lane.stop_line.z > 7.1 and 1 or 0)
  end
  equal(waiting, 2)
end)

test("walkers go straight on past a driveway", function()
  local world = scene("stock:street", driveway, { 0, 0 }, { 10, 40 })
  near(world:route({ -40, 5.2 }, { 40, 5.2 }, { kind = "foot" }).length, 80, 0.05)
end)

test("a driveway crosses the pavement without cutting it", function()
  -- Of each street, a line along the outer half of its pavement.
  for street, z in pairs { ["stock:street"] = 5, ["stock:high_street"] = 7.2, ["stock:avenue"] = 13.6 } do
    for _, profile in ipairs { driveway, "stock:farm_track" } do
      local world = scene(street, profile, { 0, 0 }, { 10, 40 }, { 0.04, 0.05 })
      runs_on(world, z, wb.get "stock:paving")
      assert(kerbs.drive(world) >= 6)
      equal(world:problems(), {})
    end
  end
end)

test("a driveway that ends in the pavement or just beyond it leaves it whole", function()
  for _, length in ipairs { 5, 6.3, 7, 9 } do
    local world = scene("stock:street", driveway, { 0, 0 }, { 0, length })
    runs_on(world, 5, wb.get "stock:paving")
    equal(world:problems(), {})
  end
end)

test("the kerb is dropped at a driveway, and stands again beside it", function()
  local world = scene("stock:street", driveway, { 0, 0 }, { 0, 30 })
  assert(kerbs.walk(world, { 0, 2 }, { 0, 12 }) < 0.01)
  near(kerbs.walk(world, { 5, 2 }, { 5, 6 }), 0.13, 0.01)
end)

test("a street keeps the lamps on its pavement beside a driveway", function()
  local function lamp_at(world, x) return world:raycast({ x - 1, 2, 4 }, { 1, 0, 0 }, 2) ~= nil end
  local post = wb.model { solid = true, parts = { { box = { 0.2, 6, 0.2 }, material = red } } }
  local lit = wb.get("stock:pavement"):with { repeats = { { model = post, every = 8, start = 0, at = { 0.3 } } } }
  local world = scene(even("stock:lane", "stock:kerb", lit), driveway, { 0, 0 }, { 0, 30 })
  equal({ lamp_at(world, -8), lamp_at(world, 0), lamp_at(world, 8) }, { true, false, true })
end)

test("a driveway has a line only if its control is asked for", function()
  local world, side = scene("stock:street", driveway, { 0, 0 }, { 0, 30 })
  local plain = world:stats().road_triangles
  world:junction { at = { 0, 0 }, arms = { { road = side, control = "give_way" } } }
  assert(world:stats().road_triangles > plain)
end)

test("an arm's settings say whether it is a driveway", function()
  local world, side = scene("stock:street", "stock:village_street", { 0, 0 }, { 0, 60 })
  equal(world:probe(0, 5).material, wb.get "stock:old_asphalt")
  world:junction { at = { 0, 0 }, arms = { { road = side, driveway = true } } }
  runs_on(world, 5, wb.get "stock:paving")
  equal(kerbs.drive(world), 6)

  world, side = scene("stock:street", driveway, { 0, 0 }, { 0, 60 })
  world:junction { at = { 0, 0 }, arms = { { road = side, driveway = false } } }
  equal(world:probe(0, 5).material, wb.get "stock:old_asphalt")
end)

test("a driveway that has no pavement to cross is reported", function()
  local world, side = scene("stock:country_road", driveway, { 0, 0 }, { 0, 60 })
  world:junction { at = { 0, 0 }, arms = { { road = side, driveway = true } } }
  equal(#world:problems(), 1)
  assert(world:problems()[1].message:find("arms[1].driveway", 1, true))
end)
