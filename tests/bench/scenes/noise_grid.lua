-- The noise of noise_bench.c, as a script asks for it. Each grid is garbage once it is made.
local wb = require "wayberm"

local perlin = wb.field.perlin { wavelength = 512, octaves = 6 }
local z = 0

function _G.fill_grids(side, count)
  for k = 0, count - 1 do
    perlin:grid { origin = { k * side, z }, samples = { side, side } }
  end
  z = z + side
end
