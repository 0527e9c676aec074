-- A road over hills. Open it with `wayberm run .`, change a number, and save.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local profiles = require "profiles"
local f = wb.field

local world = wb.world { seed = 1 }

local woods = f.above(f.perlin { wavelength = 160, seed = 3 }, 0.15, 0.2)
world:terrain {
  height = f.perlin { wavelength = 400, octaves = 5, seed = 7 } * 24,
  layers = {
    { material = stock.materials.grass },
    { material = stock.materials.rock, where = f.above(f.slope, 30, 6) },
  },
  scatter = { { model = stock.models.oak, density = 0.004, where = woods, scale = { 0.7, 1.2 } } },
}

-- A point is { x, z }, in metres. From a point that names a profile, the road has that one.
world:road {
  profile = profiles.street,
  points = { { 0, 0 }, { 50, -10 }, { 100, -50, profile = profiles.track }, { 170, -60 } },
}

world:sky { time = 16 }
