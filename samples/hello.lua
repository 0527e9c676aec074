-- Hills, and a street over them that turns into a rally track. Change a number and save.
local wb = require "wayberm"

local world = wb.world {}
world:terrain { height = wb.field.perlin { wavelength = 400, octaves = 5 } * 30, layers = { { material = "stock:grass" } } }
world:road {
  profile = "stock:street",
  points = { { 0, 0 }, { 80, 25 }, { 160, 0, profile = "stock:rally_track" }, { 260, 40 } },
}
