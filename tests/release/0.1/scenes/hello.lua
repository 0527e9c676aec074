-- Hills, and a street over them that turns into a rally track. Change a number and save.
local wb = require "wayberm"

local world = wb.world {}
local hills = wb.field.perlin { wavelength = 300, octaves = 5 } * 50
world:terrain { height = hills, scatter = { { model = "stock:oak", density = 0.001 } } }
world:road {
  profile = "stock:street",
  points = { { 0, 0 }, { 80, 25 }, { 160, 0, profile = "stock:rally_track" }, { 260, 40 } },
}
