-- Two roads that cross under signals, on level ground, and one from a mod.
local wb = require "wayberm"

local world = wb.world {}
world:terrain { height = require "lib.level" }
world:road { profile = "stock:street", points = { { -100, 0 }, { 100, 0 } }, speed_limit = 10 }
world:road { profile = "stock:street", points = { { 0, -100 }, { 0, 100 } } }
world:junction { at = { 0, 0 }, control = "signals" }
world:road { profile = "ice:road", points = { { -100, 200 }, { 100, 200 } } }
world:sky { time = 22 }
