-- Seen from straight above, each part of the picture has one thing to check.
local wb = require "wayberm"

local world = wb.world {}
local layers = { { material = "stock:grass" } }
for i, color in ipairs { "#e01010", "#e01010", "#1010e0", "#e01010", "#e01010", "#e01010", "#e010e0" } do
  local where = wb.field.above(wb.field.x, 5 * i - 25, 1) * wb.field.below(wb.field.z, -28, 1)
  layers[i + 1] = { material = wb.material { color = color }, where = where }
end
world:terrain { layers = layers }
world:road { profile = "stock:avenue", points = { { -100, 0 }, { 100, 0 } } }
world:pad { outline = { { -40, 18 }, { -20, 18 }, { -20, 30 }, { -40, 30 } }, height = -4, blend = 2 }
world:water { level = -0.5, outline = { { -45, 14 }, { -15, 14 }, { -15, 34 }, { -45, 34 } } }

local crate = wb.model { parts = { { box = { 8, 2, 8 }, material = wb.material { color = "#ffffff" } } } }
world:spawn { model = crate, position = { 30, -22 }, tint = "#e01010" }
local yellow = wb.model { parts = { { box = { 8, 2, 8 }, material = wb.material { color = "#e0e010" } } } }
world:place { model = yellow, position = { 30, 22 }, scale = { 1, 1, -1 } }

world:sky { time = 13 }
world.camera = { position = { 0, 60, 0 }, target = { 0, 0, 0 }, fov = 60 }
