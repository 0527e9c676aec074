-- 100 km of lit streets in a grid, with houses along them.
local wb = require "wayberm"
local stock = require "wayberm.stock"

local STREETS, BLOCK = 21, 120
local HOUSES = { "stock:townhouse", "stock:shop", "stock:cafe", "stock:house" }

local built_up = stock.sections.lit_pavement:with {
  repeats = {
    { model = "stock:street_lamp", every = 32, at = { 0.3 } },
    { model = HOUSES, every = 20, at = { 9, 0 }, rotation = 90 },
  },
}
local street = stock.profiles.street:with {
  left = { "stock:lane", "stock:kerb", built_up },
  right = { "stock:dashed_lane", "stock:kerb", built_up },
}

local world = wb.world {}
local hills = wb.field.perlin { wavelength = 900, octaves = 3 } * 12
world:terrain { height = hills, layers = { { material = "stock:grass" } } }
local side = (STREETS - 1) * BLOCK
for at = 0, side, BLOCK do
  local profile = at % (5 * BLOCK) == 0 and stock.profiles.avenue or street
  world:road { profile = profile, points = { { 0, at }, { side, at } } }
  world:road { profile = profile, points = { { at, 0 }, { at, side } } }
end

world.camera.position = { -60, 70, -40 }
world.camera.target = { 300, 0, 300 }
world:sky { time = 21 }
