-- Eroded peaks round a lake, and a road that crosses it, bores through a spur and climbs in switchbacks.
-- Nothing here places the viaduct or the tunnel. They appear where the road's heights call for them.
local wb = require "wayberm"
local f = wb.field

local world = wb.world { seed = 4, area = { -600, -450, 450, 300 } }

-- The mountains rise with the distance from the valleys' floors. One holds the lake, and one lets the dawn in.
local valley = f.min(
  f.distance { points = { { 0, 1600 }, { 0, -700 }, { -700, -2000 } } },
  f.distance { points = { { 0, 0 }, { 12000, 500 } } } * 0.6 + 150
)
local inland = valley + f.perlin { wavelength = 520, octaves = 3, seed = 2 } * 70
local slopes = f.curve(inland, { { 0, -22 }, { 90, -8 }, { 170, 12 }, { 560, 150 }, { 1500, 640 }, { 3000, 800 } })
local peaks = f.ridged { wavelength = 2300, octaves = 7, seed = 11 } * f.curve(valley, { { 420, 0 }, { 1700, 640 } })
local spur = f.curve(f.distance { points = { { -200, -30 }, { -700, 60 } } }, { { 0, 42 }, { 25, 36 }, { 85, 0 } })
local knolls = f.perlin { wavelength = 130, octaves = 4, seed = 5 } * 6
local ground = f.erode(slopes + peaks + spur + knolls, { strength = 0.7 })

local patches = f.perlin { wavelength = 260, octaves = 4, seed = 8 }
local altitude = f.height + patches * 160
local pasture = f.below(f.distance { points = { { -230, -250 }, { -500, -290 } } } + patches * 120, 150, 70)
local forest = f.above(patches - pasture * 0.6, -0.12, 0.16) * f.below(altitude, 400, 140) * f.above(f.height, 4, 4)
local shore = f.below(f.height, 60, 60)
local gentle = f.below(f.slope, 38, 6)

world:terrain {
  height = ground,
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(altitude, 330, 300) },
    { material = "stock:forest_floor", where = forest * 0.8 },
    { material = "stock:gravel", where = f.max(f.below(f.height, 1, 1.5), f.above(altitude + f.slope * 6, 800, 160)) },
    { material = "stock:rock", where = f.above(f.slope + altitude * 0.012, 45, 7) },
    { material = "stock:snow", where = f.above(altitude - f.slope * 9, 470, 120) },
  },
  scatter = {
    { model = { "stock:spruce", "stock:pine" }, density = 0.012, where = forest * gentle, scale = { 0.7, 1.4 } },
    { model = { "stock:birch", "stock:maple" }, density = 0.001, where = shore * gentle, scale = { 0.7, 1.1 } },
    { model = { "stock:boulder", "stock:shrub" }, density = 0.002, where = gentle, scale = { 0.5, 1.5 } },
  },
  earthworks = { material = "stock:rock", cut_slope = 60, fill_slope = 42 },
  bridge = { span = 40 },
}
world:water { level = 0, material = "stock:water" }

-- From the east shore over the lake, and along the west shore through the spur.
local points = { { 430, 170 }, { 190, 24, 110 }, { -215, 28, 130, radius = 70 }, { -228, 34, -120 } }
-- Then up the hillside. Two corners make each hairpin.
for turn = 0, 4 do
  local x, z = -250 - 52 * turn, turn % 2 == 0 and -380 or -160
  points[#points + 1] = { x, z, radius = 15 }
  points[#points + 1] = { x - 40, z, radius = 15 }
end
points[#points + 1] = { -520, -230 }

local road = world:road {
  name = "pass",
  profile = "stock:mountain_road",
  points = points,
  curve = "arcs",
  radius = 120,
  bank = "auto",
  bridge = 8,
  tunnel = 10,
  stretches = { { from = 1100, to = 5000, tunnel = false } }, -- the hairpins stay in the open
  max_grade = 14,
}

-- It ends on a level plot, at a chapel.
local top = road:at(road.length).position
local plot = {}
for i = 1, 12 do
  plot[i] = { top.x + 17 * math.cos(i * math.pi / 6), top.z + 14 + 22 * math.sin(i * math.pi / 6) }
end
world:pad { outline = plot, height = top.y - 0.1, blend = 16, material = "stock:gravel" }
world:spawn { model = "stock:church", position = { top.x - 2, top.y, top.z + 22 }, rotation = 60, scale = 0.7 }

world.camera.position = { 150, 118, 275 }
world.camera.target = { -330, 66, -160 }
world:sky { time = 6.8 }
