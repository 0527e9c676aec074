-- Profiles that have little in common, becoming each other side by side. No transition here is written by hand.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local PAIRS = {
  { "cycle_path", "village_street" },
  { "country_lane", "tram_street" },
  { "rally_track", "race_track" },
  { "farm_track", "avenue" },
  { "footpath", "high_street" },
  { "mountain_road", "motorway" },
  { "ramp", "alley" },
  { "country_road", "street" },
}
local GAP = 7

local world = wb.world { seed = 2 }

local away = f.distance { points = { { 0, 0 }, { 200, 0 } } }
local woods = f.above(f.perlin { wavelength = 240, octaves = 3, seed = 6 }, 0, 0.1) * f.above(f.road_distance, 20, 10)
world:terrain {
  height = f.perlin { wavelength = 260, octaves = 2, seed = 1 } * 3
    + (f.perlin { wavelength = 900, octaves = 6, seed = 8 } + 0.5) * 170 * f.above(away, 800, 1200),
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(f.perlin { wavelength = 120, octaves = 4, seed = 4 }, 0.1, 0.6) },
    { material = "stock:forest_floor", where = woods },
  },
  earthworks = { material = "stock:grass" },
  scatter = {
    { model = { "stock:oak", "stock:birch", "stock:spruce" }, density = 0.005, where = woods, scale = { 0.7, 1.3 } },
    { model = { "stock:bush", "stock:shrub", "stock:stone" }, density = 0.008, scale = { 0.5, 1.2 } },
    {
      model = { "stock:tuft", "stock:tuft", "stock:daisies", "stock:buttercups" },
      density = 1.5,
      where = f.above(f.perlin { wavelength = 9, octaves = 2 }, 0.1, 0.5),
      scale = { 0.7, 1.4 },
    },
  },
}

local x = 0
for _, pair in ipairs(PAIRS) do
  local from, to = stock.profiles[pair[1]], stock.profiles[pair[2]]
  local half = (math.max(from.width, to.width) + GAP) / 2
  x = x + half
  world:road {
    name = pair[1] .. " to " .. pair[2],
    profile = from,
    points = { { x - 8, 70 }, { x, 25 }, { x, -25, profile = to, transition = 50 }, { x + 30, -150 } },
  }
  x = x + half
end

world.camera.position = { 85, 42, 85 }
world.camera.target = { 100, 0, -5 }
world:sky { time = 15.8 }
