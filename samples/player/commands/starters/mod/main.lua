-- A scene to try the mod in: `wayberm run .`
local wb = require "wayberm"

local world = wb.world {}
world:terrain {
  height = wb.field.perlin { wavelength = 400, octaves = 4 } * 12,
  layers = { { material = "stock:grass" } },
}
world:road {
  profile = "my_mod:boulevard",
  points = { { 0, 0 }, { 50, -10 }, { 110, -50, profile = "stock:country_road" }, { 170, -60 } },
}
