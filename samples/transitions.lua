-- Profiles that have little in common, becoming each other side by side. No transition here is written by hand.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local PAIRS = {
  { "farm_track", "street" },
  { "country_road", "avenue" },
  { "rally_track", "race_track" },
  { "mountain_road", "motorway" },
  { "country_lane", "tram_street" },
  { "footpath", "high_street" },
  { "ramp", "alley" },
  { "cycle_path", "village_street" },
}
local GAP = 9

local world = wb.world { seed = 2 }
local far_away = f.above(f.distance { points = { { 0, 0 }, { 0, 250 } } }, 600, 700)
world:terrain {
  height = f.perlin { wavelength = 260, octaves = 2, seed = 1 } * 3
    + (f.perlin { wavelength = 900, octaves = 6, seed = 8 } + 0.4) * 130 * far_away,
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(f.perlin { wavelength = 120, octaves = 4, seed = 4 }, 0.1, 0.6) },
  },
  scatter = {
    {
      model = { "stock:oak", "stock:birch", "stock:spruce", "stock:poplar" },
      density = 0.006,
      where = f.above(f.perlin { wavelength = 240, octaves = 2, seed = 6 }, 0.1, 0.2)
        * f.above(f.road_distance, 25, 10),
      scale = { 0.7, 1.3 },
    },
  },
}

local z = 0
for _, pair in ipairs(PAIRS) do
  local from, to = stock.profiles[pair[1]], stock.profiles[pair[2]]
  local half = (math.max(from.width, to.width) + GAP) / 2
  z = z + half
  world:road {
    name = pair[1] .. " to " .. pair[2],
    profile = from,
    points = { { -90, z - 6 }, { -30, z }, { 30, z, profile = to, transition = 60 }, { 130, z - 12 } },
  }
  z = z + half
end

world.camera.position = { -62, 22, 18 }
world.camera.target = { 5, 0, 62 }
world:sky { time = 15 }
