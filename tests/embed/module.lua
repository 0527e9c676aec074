-- What the stock interpreter can do with the plain module: build, query and export a world.
local wb = require "wayberm"
local stock = require "wayberm.stock"

local world = wb.world { area = { 0, -32, 128, 32 } }
world:terrain { height = 5 }
local road = world:road { profile = stock.profiles.country_lane, points = { { 0, 0 }, { 100, 0 } } }
assert(math.abs(road.length - 100) < 1e-6)
assert(world:probe(50, 1).road == road)
world:export(arg[1])
assert(io.open(arg[1], "rb"):read(4) == "glTF")
