local check = require "check"
local kerbs = require "kerbs"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near

local function even(...) return wb.profile { left = { ... }, right = { ... } } end

local function crossroads(along_x, along_z)
  local world = wb.world {}
  local first = world:road { profile = along_x, points = { { -90, 0 }, { 90, 0 } } }
  return world, first, world:road { profile = along_z, points = { { 0, -90 }, { 0, 90 } } }
end

--- Of the corner in one quadrant, between two carriageways 6.5 m wide. A fillet of radius r crosses the diagonal
--- r * (1 - sqrt(1 / 2)) beyond both edges.
local function radius_of(world, x, z)
  local out = 3.25
  while world:probe(x * out, z * out) do
    out = out + 0.005
  end
  return (out - 3.25) / (1 - math.sqrt(0.5))
end

test("an arm's radius shapes its own two corners, and no others", function()
  for _, radius in ipairs { 2, 15 } do
    local world, road = crossroads(even "stock:lane", even "stock:lane")
    world:junction { at = { 0, 0 }, arms = { { road = road, direction = "forward", radius = radius } } }
    for _, z in ipairs { -1, 1 } do
      near(radius_of(world, 1, z), radius, 0.15)
      near(radius_of(world, -1, z), 6, 0.15)
    end
  end
end)

test("where two arms each ask for a radius, their corner has the smaller", function()
  local world, first, second = crossroads(even "stock:lane", even "stock:lane")
  local arms = { { road = first, radius = 12 }, { road = second, direction = "backward", radius = 9 } }
  world:junction { at = { 0, 0 }, arms = arms }
  near(radius_of(world, 1, -1), 9, 0.15)
  near(radius_of(world, 1, 1), 12, 0.15)
end)

-- Metres in 5 cm: a ramp of 1 in 12, with the fall of a crown or a flare.
local NO_STEP = 0.012

--- A street crosses along x, so the other road's crossings have their middle 3.3 m from its edge.
local function crossing_of(profile, pavement)
  local world = crossroads("stock:street", profile)
  world:junction { at = { 0, 0 }, crossings = true }
  local steps, all = {}, {}
  for _, z in ipairs { -6.55, 5.75, 6.55, 7.35 } do
    local step, materials = kerbs.walk(world, { -pavement, z }, { pavement, z })
    steps[#steps + 1] = step
    for material in pairs(materials) do
      all[material] = true
    end
  end
  equal(world:problems(), {})
  return math.max(table.unpack(steps)), all
end

test("a marked crossing links pavement to pavement with no step", function()
  assert(crossing_of("stock:street", 5.5) < NO_STEP)
  assert(crossing_of("stock:high_street", 7.5) < NO_STEP)
end)

test("a marked crossing is paved through grass and ditches, and passes a median", function()
  local ditched = even("stock:lane", "stock:dashed_lane", "stock:ditch", "stock:kerb", "stock:pavement")
  for profile, pavement in pairs { ["stock:avenue"] = 13.6, [ditched] = 10.2 } do
    local step, materials = crossing_of(profile, pavement)
    assert(step < NO_STEP and not materials[wb.get "stock:grass"])
  end
end)

test("a kerb that is part of its pavement is dropped too", function()
  local pavement = wb.section {
    surfaces = { { material = "stock:paving", points = { { 0, 0 }, { 0, 0.15 }, { 2.5, 0.15 } } } },
    lanes = { { from = 0, to = 2.5, kind = "foot", direction = "both" } },
  }
  assert(crossing_of(even("stock:lane", pavement), 5.2) < NO_STEP)
end)

test("a fence opens at a marked crossing, and only there", function()
  local world = wb.world {}
  world:road { profile = even("stock:lane", "stock:rail_fence", "stock:pavement"), points = { { -90, 0 }, { 90, 0 } } }
  world:road { profile = "stock:street", points = { { 0, 0 }, { 0, 90 } } }
  world:junction { at = { 0, 0 }, crossings = true }
  local function is_fenced(x) return world:raycast({ x, 0.9, 0 }, { 0, 0, -1 }, 6) ~= nil end
  equal({ is_fenced(-6.55), is_fenced(0), is_fenced(6.55), is_fenced(11) }, { false, true, false, true })
end)

test("a kerb keeps its height away from a crossing, and where none is marked", function()
  local world, road = crossroads("stock:street", "stock:street")
  world:junction { at = { 0, 0 }, arms = { { road = road, direction = "forward", crossing = true } } }
  assert(kerbs.walk(world, { 6.55, 0 }, { 6.55, 5.5 }) < NO_STEP)
  near(kerbs.walk(world, { 10.5, 0 }, { 10.5, 5.5 }), 0.13, 0.01)
  assert(kerbs.walk(world, { -6.55, 0 }, { -6.55, 5.5 }) > 0.06) -- Two samples may share its 13 cm.
end)

test("a median opens wide enough for a narrow road that stops short of it at a slant", function()
  for _, from in ipairs { { 9, -6 }, { 0, -2 }, { -4, -8 } } do
    local world = wb.world {}
    world:road { profile = "stock:motorway", points = { { -120, 0 }, { 120, 0 } } }
    world:road { profile = "stock:farm_track", points = { from, { -60, -100 } } }
    kerbs.drive(world)
    assert(world:route({ -57, -95 }, { 100, 3 }), "a turn leads through the median")
  end
end)

test("no turn leads over a barrier, from a road that merges on one side to a ramp on the other", function()
  -- The avenue is so wide that the ramp ends on its pavement.
  for _, profile in ipairs { "stock:country_road", "stock:avenue" } do
    local world = wb.world {}
    world:road { profile = "stock:motorway", points = { { -150, 0 }, { 150, 0 } } }
    world:road { profile = profile, points = { { 110, -35 }, { 0, -7 } } }
    world:road { profile = "stock:ramp", points = { { 6, 7 }, { 110, 35 } } }
    kerbs.drive(world)
  end
end)

test("a wide road that ends on a narrow one keeps its lanes where a path crosses it further back", function()
  local world = wb.world {}
  world:road { profile = "stock:country_road", points = { { -100, -52 }, { 100, 52 } } }
  world:road { profile = "stock:avenue", points = { { 0, 0 }, { 120, -10 } } }
  world:road { profile = "stock:footpath", points = { { -10, -55 }, { 70, 60 } } }
  for _, lane in ipairs(world:lanes { kind = "car" }) do
    assert(kerbs.fault(world, lane) ~= "off the road")
  end
end)

test("a ramp that is drawn across a barrier joins only the side that it leaves by", function()
  local world = wb.world {}
  world:road { profile = "stock:motorway", points = { { -150, 0 }, { 150, 0 } } }
  world:road { profile = "stock:alley", points = { { 0, -2 }, { -110, 30 } } }
  kerbs.drive(world)
  assert(world:route({ -106, 30 }, { 100, 7 }))
  for x = -40, 20 do
    assert(world:raycast({ x, 0.5, -3 }, { 0, 0, 1 }, 6), "the barrier is whole")
  end
end)

test("an island whose fillets leave nothing of the streets' edges still has their kerb", function()
  local world = crossroads("stock:street", "stock:street")
  world:road { profile = wb.profile { right = { "stock:lane" } }, points = { { 14, 0 }, { 0, 14 } } }
  world:junction { at = { 0, 0 }, radius = 6 }
  local highest = -math.huge
  for x = 3.5, 10.5, 0.25 do
    for z = 3.5, 14 - x, 0.25 do
      highest = math.max(highest, assert(world:probe(x, z), "a hole").height)
    end
  end
  assert(highest > 0.03)
end)
