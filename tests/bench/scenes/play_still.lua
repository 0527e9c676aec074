-- Ten thousand solid objects that stand still among a hundred triggers, and one that moves.
local wb = require "wayberm"

local world = wb.world {}
local crate = wb.model { solid = true, parts = { { box = { 1, 1, 1 } } } }
for i = 0, 9999 do
  world:spawn { model = crate, position = { i % 100 * 5, 0, i // 100 * 5 } }
end
for i = 0, 99 do
  world:trigger { at = { i * 5, 0, 0 }, radius = 2, enter = function() end }
end
local runner = world:spawn {}
world:on("update", function()
  runner.position = wb.vec3(world.time * 10 % 500, 0, 0)
end)
