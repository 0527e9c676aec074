-- 10,000 km of lit streets in a grid of 25 km, on hills.
local wb = require "wayberm"

local STREETS, BLOCK = 200, 125

local world = wb.world {}
world:terrain { height = wb.field.perlin { wavelength = 900, octaves = 3 } * 15 }
local side = (STREETS - 1) * BLOCK
for at = 0, side, BLOCK do
  world:road { profile = "stock:street", points = { { -30, at }, { side + 30, at } } }
  world:road { profile = "stock:street", points = { { at, -30 }, { at, side + 30 } } }
end
