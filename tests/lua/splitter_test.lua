local check = require "check"
local kerbs = require "kerbs"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near

--- A main road along x, 6.5 m between its edges, and a side road to the south with those settings.
local function side_road(keys, profile, length, world_keys)
  local world = wb.world(world_keys or {})
  world:road { profile = "stock:country_road", points = { { -90, 0 }, { 90, 0 } } }
  keys.road = world:road { profile = profile or "stock:country_road", points = { { 0, 0 }, { 0, length or 90 } } }
  world:junction { at = { 0, 0 }, arms = { keys } }
  return world
end

--- The runs along a straight line over which the ground stands above that 2 m to its side, as distances.
local function raised_runs(world, from, direction, length)
  local runs, open = {}, nil
  for s = 0, length, 0.05 do
    local x, z = from[1] + s * direction[1], from[2] + s * direction[2]
    local beside = world:probe(x - 2 * direction[2], z + 2 * direction[1])
    if world:probe(x, z).height > beside.height + 0.055 then
      open = open or { from = s }
      runs[#runs + (open.to and 0 or 1)], open.to = open, s
    else
      open = nil
    end
  end
  return runs
end

local function along_side_road(world) return raised_runs(world, { 0, 0 }, { 0, 1 }, 60) end

test("an island is as long as it was asked to be, and keeps clear of the main road", function()
  for _, length in ipairs { 4, 15, 40 } do
    local world = side_road { island = length }
    local runs = along_side_road(world)
    equal(#runs, 1)
    near(runs[1].from, 3.25 + 1.5, 0.5)
    near(runs[1].to - runs[1].from, length, 0.6)
    equal(world:problems(), {})
  end
end)

test("lanes keep their width beside an island, and their lines pass in the middle of that", function()
  for _, drive_on in ipairs { "left", "right" } do
    local world = side_road({ island = 30 }, "stock:street", nil, { drive_on = drive_on })
    for _, side in ipairs { -1, 1 } do
      -- The island is 1.8 m wide.
      assert(kerbs.walk(world, { side * 0.95, 20 }, { side * 4.1, 20 }) < 0.005)
      local lane, s = world:lane { side * 2.5, 20 }
      near(lane:at(s).position.x, side * (0.9 + 3.25 / 2), 0.05)
      local path, along = world:lane({ side * 6, 20 }, { kind = "foot" })
      near(path:at(along).position.x, side * (0.9 + 5.2), 0.05)
    end
    equal(kerbs.drive(world), 6)
  end
end)

test("a marked crossing passes through its island at road level", function()
  local world = side_road({ island = 16, crossing = true }, "stock:street")
  local runs = along_side_road(world)
  equal(#runs, 2)
  near(runs[2].from - runs[1].to, 3, 0.2)
  local z = (runs[1].to + runs[2].from) / 2
  assert(kerbs.walk(world, { -6.5, z }, { 6.5, z }) < 0.012)
  kerbs.drive(world)
end)

test("a road that passes through has an island on one arm or on both", function()
  for direction, wanted in pairs { forward = { 0, 1 }, backward = { 1, 0 }, [false] = { 1, 1 } } do
    local world = wb.world {}
    local main = world:road { profile = "stock:street", points = { { -90, 0, 0 }, { 90, 9, 0 } } }
    world:road { profile = "stock:street", points = { { 0, 4.5, -90 }, { 0, 4.5, 90 } } }
    world:junction { at = { 0, 0 }, arms = { { road = main, direction = direction or nil, island = 15 } } }
    equal({ #raised_runs(world, { 0, 0 }, { -1, 0 }, 50), #raised_runs(world, { 0, 0 }, { 1, 0 }, 50) }, wanted)
    equal(kerbs.drive(world), 12)
    equal(world:problems(), {})
  end
end)

local function roundabout(profile)
  local world, ring = wb.world {}, {}
  for i = 1, 8 do
    ring[i] = { 20 * math.cos(-i * math.pi / 4), 20 * math.sin(-i * math.pi / 4) }
  end
  world:road { profile = "stock:ramp", points = ring, closed = true }
  return world, world:road { profile = profile, points = { { 20, 0 }, { 100, 0 } } }
end

test("a roundabout's two-way arm has an island, until that is taken away", function()
  local world, arm = roundabout "stock:country_road"
  local before = world:hash()
  local runs = raised_runs(world, { 22, 0 }, { 1, 0 }, 50)
  equal(#runs, 1)
  near(runs[1].to - runs[1].from, 12, 0.6)
  kerbs.drive(world)
  local beside = world:probe(32, 2.5)
  assert(beside.road == arm and beside.junction and beside.lane)
  near(beside.s, 12, 0.01)
  local settings = world:junction { at = { 20, 0 }, arms = { { road = arm, island = 0 } } }
  equal(raised_runs(world, { 22, 0 }, { 1, 0 }, 50), {})
  settings:remove()
  equal(world:hash(), before)
end)

test("an island that was asked for and does not fit is reported, with the reason", function()
  local function message(world)
    equal(#world:problems(), 1)
    equal(world:problems()[1].code, "simplified_junction")
    return world:problems()[1].message
  end
  assert(message(side_road({ island = 10 }, "stock:farm_track")):find "no two directions")
  assert(message(side_road({ island = 10 }, nil, 11)):find "no room")
  assert(message(side_road({ island = 50 }, nil, 40)):find "room for only 2%d m")
  equal(side_road({ island = 10 }, "stock:avenue"):problems(), {})
  equal(roundabout("stock:farm_track"):problems(), {})
end)

test("an island has the section that its style gives it", function()
  local section = wb.section {
    surfaces = { { material = "stock:grass", points = { { 0, 0 }, { 0, 0.2 }, { 4, 0.2 }, { 4, 0 } } } },
  }
  local style = wb.junction_style { island = { section = section } }
  local world = side_road({ island = 30 }, nil, nil, { style = style })
  equal(world:probe(1.9, 20).material, wb.get "stock:grass")
  equal(world:probe(5.2, 20).material, wb.get "stock:asphalt")
  kerbs.drive(world)
end)
