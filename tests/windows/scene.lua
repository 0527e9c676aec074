-- What each kind of host builds.
local wb = require "wayberm"

local world = wb.world {}
world:terrain { height = wb.field.perlin { wavelength = 300 } * 20 }
world:road { profile = "stock:street", points = { { 0, 0 }, { 80, 25 }, { 160, 0 } } }
return world
