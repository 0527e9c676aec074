-- The town of samples/town.lua in the afternoon. Change this file while the demo runs, and save it.
local town = require "lib.town"
local traffic = require "wayberm.traffic"
local wb = require "wayberm"

local world = wb.world { seed = 5 }
town.build(world)
world:sky { time = 14.5 }

-- The car is Godot's. car.gd keeps this object where it is, so that the traffic sees it.
local player = require "player"
player.object = world:spawn { position = { 66, -5 } }

traffic.new(world, {
  cars = 110,
  walkers = 120,
  headlights = true,
  area = { -240, -240, 240, 240 },
  avoid = { player.object },
})
