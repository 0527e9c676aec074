-- A dumbbell interchange. A country road passes under a motorway, and on each side the ramps come down to a roundabout.
local traffic = require "wayberm.traffic"
local wb = require "wayberm"
local f = wb.field

local world = wb.world { seed = 4 }
local woods = f.above(f.road_distance, 18, 6) * f.above(f.perlin { wavelength = 220, seed = 2 }, 0, 0.1)
world:terrain {
  height = f.perlin { wavelength = 700, octaves = 4 } * 70 * f.above(f.abs(f.z), 520, 760),
  layers = { { material = "stock:grass" } },
  earthworks = { material = "stock:grass" },
  scatter = { { model = { "stock:oak", "stock:birch" }, density = 0.004, where = woods } },
}

-- The motorway rises on an embankment, which opens for one span in the middle.
local motorway = world:road {
  profile = "stock:motorway",
  points = { { -700, 1, 0 }, { 0, 7, 0 }, { 700, 1, 0 } },
  bridge = false,
  stretches = { { from = 683, to = 717, bridge = 1 } },
  style = { bridge = { span = 40 } },
}
world:road { profile = "stock:country_road", points = { { 0, -55 }, { 0, 55 } } }

local verge = { "stock:kerb", "stock:verge" }
local ring_road = wb.profile { center = "stock:ring_lane", left = verge, right = verge }

-- Each half is the other, turned by half a turn.
for side, way in pairs { right = 1, left = -1 } do
  local function at(x, z) return { way * x, way * z } end
  local function on_ring(degrees) return at(20 * math.cos(math.rad(degrees)), 75 - 20 * math.sin(math.rad(degrees))) end

  local ring = {}
  for i = 1, 12 do
    ring[i] = on_ring(30 * i)
  end
  world:road { profile = ring_road, points = ring, closed = true }
  world:place { model = "stock:maple", position = at(0, 75) }
  world:road { profile = "stock:country_road", points = { on_ring(270), at(0, 150), at(60, 400) } }
  world:ramp { leaves = { road = motorway, s = 700 - way * 330, side = side }, points = { at(-80, 62), on_ring(180) } }
  world:ramp { points = { on_ring(0), at(80, 62) }, joins = { road = motorway, s = 700 + way * 330, side = side } }
end

traffic.new(world, { cars = 60 })
world.camera = { position = { -85, 42, 150 }, target = { 0, 0, 35 } }
return world
