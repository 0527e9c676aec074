-- A small scene that touches every room.
local wb = require "wayberm"
local f = wb.field

local stone = wb.material { name = "stone", color = "#8a8a8a", grip = 0.75 }
local post = wb.model { parts = { { box = { 0.2, 1.5, 0.2 }, material = stone } }, lights = { {} }, solid = true }
local lane = wb.section {
  surfaces = { { points = { { 0, 0 }, { 3.25, -0.05 } } } },
  markings = { { material = stone, at = 3, dash = { 2.5, 4 } } },
  lanes = { { from = 0, to = 3.25 } },
}
local wall = wb.section {
  surfaces = { { material = stone, points = { { 0, 0 }, { 0.5, 0 } } } },
  shapes = { { material = stone, closed = true, points = { { 0.1, 0 }, { 0.25, 0.8 }, { 0.4, 0 } } } },
  repeats = { { model = post, every = 22.5, at = { 0.25 } } },
}
local open = wb.profile { left = { lane }, right = { lane } }
local walled = open:with { right = { lane, wall } }

local world = wb.world { area = { -60, -60, 60, 60 } }
world:terrain {
  height = f.blur(f.heightmap { file = "ground.asc", origin = { -60, -60 } }, 6) + f.perlin { wavelength = 40.5 },
  cell = 2,
  layers = { {}, { material = stone, where = f.above(f.blur(f.slope, 3), 12.5, 3) } },
  scatter = { { model = post, density = 0.0005 } },
}
world:pad { outline = { { 30, 30 }, { 45, 30 }, { 45, 45 } } }
world:water { level = -2.5 }
world:river { points = { { -35, 58 }, { -35, 38 } }, width = 2 }
world:river { from = { -50, 30 }, length = 30 }
world:import {
  file = "cross.osm",
  profile = function() return open end,
}
local road = world:road {
  profile = open,
  curve = "arcs",
  radius = 1.5,
  points = { { -55, 50 }, { -20, 50, profile = walled }, { -20, 25, widths = { [lane] = 3 } } },
  stretches = { { from = 5, to = 10, left = { insert = wall, replace = { [1] = lane } } } },
}
local bypass = world:road { profile = open, points = { { 20, -50 }, { 55, -50 } } }
world:ramp {
  profile = wb.profile { right = { lane } },
  leaves = { road = bypass, s = 12, lane = 2, taper = 8, gore = 10 },
  points = { { 55, -35 } },
}

local sign = { strokes = { { points = { { 0, 0 }, { 1, 1 }, { 1, 2 } }, width = 0.1 } } }
world:paint { road = road, from = 20, to = 45, between = { -1, 1 }, fill = "box", material = stone }
local word = world:paint { road = road, s = 25, text = "I", material = stone }
world:paint { position = { 0, 0 }, symbol = sign, material = stone }
world:place { model = post, light = {}, road = road, s = 10, offset = 8 }

assert(world:probe(20, 1).road and world:raycast({ 20, 50, 1 }, { 0, -1, 0 }, 100) and world:nearest { 20, 9 })
word:update { s = 5 }
assert(#road:layout(7) >= 3)

local settings = world:junction { at = { 0, 0 }, u_turns = true }
local route = assert(world:route({ -30, 1.5 }, { -1.5, 30 }, { by = "time", avoid = { road } }))
settings:update { control = "signals", u_turns = false }
local turn = world:lane({ -30, 1.5 }).next[1]
assert(turn:signal() and turn.conflicts[1] and turn.previous[1] and route:lanes()[1])
local runner = world:spawn { model = post, light = {}, position = route:at(0).position }
world:spawn { model = post, parent = runner }
world:trigger { at = route:at(20).position, radius = 2, enter = function() world.state.passed = true end }
world:on("update", function() runner.position = route:at(600 * world.time).position end)
world:start(function()
  wb.sleep(0.02)
  world.state.lanes = #world:lanes()
end)
world:step(0.1)
local block = world:spawn { model = post:with { solid = true, collider = { { box = { 2, 2, 2 } } } }, tint = "#ff0000" }
block:place { 0, 90, 0 }
assert(world:boxcast({ -9, 90, 0 }, 0, { 1, 1, 1 }, { 20, 0, 0 }).object == block and world:model_top(0, 0) >= 92)
assert(world:boxcast({ 20, 50, 1 }, 0, { 1, 1, 1 }, { 0, -99, 0 }))
wb.save.write { best = { 1 } }
assert(wb.save.read().best[1] == 1)
assert(world.state.passed and world.state.lanes > 4)

world.state.said = ("%.1f %s"):format(0.5, tonumber "2.5")
print(world.state.said, world:problems()[1].message, select(2, pcall(wb.material, { roughness = 1.5 })))
