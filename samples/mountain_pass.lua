-- Eroded peaks round a lake, and a road that crosses it, bores through a spur and climbs in switchbacks over a torrent.
-- Nothing here places a hairpin, a pier or a portal: a survey finds the road.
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

-- A torrent finds its own way down the hillside and into the lake.
local torrent = world:river { from = { -720, -150, width = 3 }, length = 900, width = 7 }

-- The road is to end on a level plot, at a chapel.
local x, z, plot = -520, -230, {}
local top = math.floor(ground:at(x, z))
for i = 1, 12 do
  plot[i] = { x + 17 * math.cos(i * math.pi / 6), z + 14 + 22 * math.sin(i * math.pi / 6) }
end
world:pad { outline = plot, height = top, blend = 16, material = "stock:gravel" }
world:spawn { model = "stock:church", position = { x - 2, top, z + 22 }, rotation = 60, scale = 0.7 }

-- It is to start over the lake high up, to pass through the spur, and to keep to the pasture.
local keys = assert(world:survey {
  from = { 440, 50 },
  via = { { 190, 24, 110 }, { -232, 33, -20 } },
  to = { x, top + 0.1, z },
  profile = "stock:mountain_road",
  max_grade = 9,
  min_radius = 15,
  avoid = {
    { { -900, -900 }, { 0, -900 }, { 0, -420 }, { -900, -420 } },
    { { -900, z + 10 }, { x + 20, z + 10 }, { x + 20, -130 }, { -270, -130 }, { -270, 300 }, { -900, 300 } },
  },
  costs = { tunnel = 0.5 },
})
keys.name, keys.bank = "pass", "auto"
local road = world:road(keys)

world.camera.position = { 170, 165, 190 }
world.camera.target = { -330, 60, -130 }
world:sky { time = 6.8 }
return world, road, torrent
