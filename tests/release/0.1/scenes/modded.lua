-- A scene that uses one mod's profile, which another mod has widened.
local wb = require "wayberm"

local world = wb.world {}
local road = world:road { profile = "rural:road", points = { { 0, 0 }, { 40, 10 }, { 80, 0 } } }
local place = road:at(20, 1)
assert(place.left_width == 4 and place.right_width == 4)
assert(world:probe(place.position.x, place.position.z).material == wb.get "rural:grit")
assert(select("#", require "lib.town") == 1, "require gives one value, so it may end a list")
