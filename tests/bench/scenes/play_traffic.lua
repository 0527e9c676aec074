-- A town of 64 blocks on hills, with signals where avenues cross, and all-way stops on its diagonal.
local traffic = require "wayberm.traffic"
local wb = require "wayberm"

local BLOCKS, SIZE = 8, 130

local world = wb.world { seed = 5 }
world:terrain { height = wb.field.perlin { wavelength = 700, octaves = 3 } * 20 }
for i = 0, BLOCKS do
  local profile = i % 4 == 2 and "stock:avenue" or "stock:street"
  world:road { profile = profile, points = { { 0, i * SIZE }, { BLOCKS * SIZE, i * SIZE } } }
  world:road { profile = profile, points = { { i * SIZE, 0 }, { i * SIZE, BLOCKS * SIZE } } }
end
for i = 2, BLOCKS - 2, 2 do
  world:junction { at = { (i - 1) * SIZE, (i - 1) * SIZE }, control = "all_stop" }
  for k = 2, BLOCKS - 2, 4 do
    world:junction { at = { i * SIZE, k * SIZE }, control = "signals" }
  end
end
traffic.new(world, { cars = 500 })
