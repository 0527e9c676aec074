-- Rough ground, a hill with a tunnel, and things to run into.
local wb = require "wayberm"
local f = wb.field

local world = wb.world {}
local post = wb.model { parts = { { cylinder = { 0.5, 2 } } }, collider = { { cylinder = { 0.5, 2 } } } }
world:terrain {
  height = f.perlin { wavelength = 6 } + f.clamp(60 - f.abs(f.x) * 0.8, 0, 40),
  cell = 2,
  scatter = { { model = post, density = 0.01, where = f.above(f.z, 60, 1) } },
}
world:road { profile = "stock:country_road", points = { { -150, 0, 0 }, { 150, 0, 0 } } }

local crate = wb.model { parts = { { box = { 2, 2, 2 } } }, collider = { { box = { 2, 2, 2 } } } }
local ramp = wb.model { parts = { { box = { 2, 1, 2 } } }, solid = true }
world:place { model = crate, position = { 100, 50, 30 }, scale = { 1, 2, 1 } }
world:place { model = ramp, position = { 110, 50, 30 }, scale = { 1, 3, -1 } }
local lift = world:spawn { model = crate, position = { 120, 50, 30 } }
world:on("update", function()
  lift.position = { 120, world.state.lift or 50, 30 }
end)
