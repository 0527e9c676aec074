-- A generated town at dusk, with traffic in its streets. lib/town.lua lays it out.
local town = require "lib.town"
local traffic = require "wayberm.traffic"
local wb = require "wayberm"

local world = wb.world { seed = 5 }
town.build(world)

world:sky { time = 18.6 }
world.camera.position = { 150, world:height(0, 0) + 62, 30 }
world.camera.target = { -30, -4 }

traffic.new(world, { cars = 110, walkers = 120, headlights = true, area = { -240, -240, 240, 240 } })
