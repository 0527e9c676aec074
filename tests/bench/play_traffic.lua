local town = require "../../samples/lib/town"
local traffic = require "wayberm.traffic"
local wb = require "wayberm"

local world = wb.world { seed = 5 }
town.build(world)
traffic.new(world, { cars = 500 })
