-- A country road enters a village. It passes a retaining wall and an island that slows it, and becomes a street.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local world = wb.world { seed = 7 }
local knoll = f.curve(f.distance { points = { { 40, -24 }, { 95, -20 } } }, { { 0, 7 }, { 14, 4 }, { 32, 0 } })
local fields = f.above(f.road_distance, 25, 10) * f.above(f.perlin { wavelength = 150, seed = 4 }, 0, 0.1)
world:terrain {
  height = f.perlin { wavelength = 300, octaves = 3 } * 4 * f.above(f.abs(f.z), 90, 80) + knoll - 0.15,
  layers = { { material = "stock:grass" }, { material = "stock:meadow", where = fields } },
  earthworks = { material = "stock:grass" },
  scatter = { { model = { "stock:oak", "stock:birch" }, density = 0.002, where = f.above(f.road_distance, 22, 6) } },
}

-- Each side of the road gets one half of the island, so it is drawn from the centreline outward.
local island = wb.section {
  name = "island",
  role = "island",
  surfaces = {
    { material = "stock:grass", points = { { 0, 0 }, { 0, 0.14 }, { 1, 0.12 } } },
    { material = "stock:concrete", points = { { 1, 0.12 }, { 1.18, 0.12 }, { 1.2, 0 } } },
  },
}

local road = world:road {
  name = "main street",
  profile = "stock:country_road",
  points = {
    { -100, 0, 25 },
    { 100, 0, 0, heading = 0 },
    { 250, 0, 0, heading = 0, profile = "stock:street", transition = 25 },
    { 300, 0, 2, widths = { lane = 2.9 } },
    { 440, 0, 30, widths = { lane = 2.9 } },
  },
  stretches = {
    { from = 262, to = 284, both = { insert = island, after = 0 }, transition = 30 },
    { from = 232, to = 314, right = { replace = { lane = "stock:lane" } }, transition = 1 }, -- no dashes beside it
    { from = 410, to = 450, right = { insert = stock.sections.parking, after = "lane" } },
  },
  style = { earthworks = { wall = { material = "stock:masonry", above = 1 } } },
}

-- A sign faces +X, so half a turn shows it to those who arrive.
world:place { model = "stock:speed_sign", road = road, s = 232, offset = 5, rotation = 180 }
world:place { model = "stock:birch", road = road, s = 273, scale = 0.6 }
world:place { model = "stock:marker_post", road = road, s = 263 }
world:place { model = "stock:marker_post", road = road, s = 283 }
world:paint { road = road, s = 215, offset = 1.6, text = "SLOW" }
world:paint { road = road, s = 226, offset = 1.6, text = "50" }
world:paint { road = road, from = 385, to = 388, between = { -2.8, 2.8 }, fill = "zebra" }

local houses = { "stock:cottage", "stock:house", "stock:villa", "stock:barn", "stock:house" }
for i = 1, 18 do
  local side = i % 2 == 0 and 1 or -1
  world:place { model = houses[i % 5 + 1], road = road, s = 345 + 10 * i, offset = 16 * side, rotation = 90 * side }
end

world.camera.position = { 85, 16, 24 }
world.camera.target = { 190, 0, -2 }
world:sky { time = 16 }
