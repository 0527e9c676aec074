-- A 2+1 road, whose middle lane serves each direction in turn. Its outer edges stay straight through each change.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local world = wb.world { seed = 5 }
local woods = f.above(f.perlin { wavelength = 260, octaves = 3, seed = 3 }, 0, 0.1) * f.above(f.road_distance, 12, 8)
local valley = f.curve(f.distance { points = { { 130, -500 }, { 170, 500 } } }, { { 10, -4.5 }, { 45, 0 } })
world:terrain {
  height = f.perlin { wavelength = 500, octaves = 4 } * 10 + valley,
  layers = { { material = "stock:grass" }, { material = "stock:forest_floor", where = woods } },
  earthworks = { material = "stock:grass" },
  scatter = { { model = { "stock:spruce", "stock:pine", "stock:birch" }, density = 0.008, where = woods } },
}

local function cable(h)
  return { material = "stock:steel", closed = true, points = { { 0.73, h }, { 0.77, h }, { 0.75, h + 0.04 } } }
end
local median = wb.section {
  name = "cable barrier",
  role = "median",
  surfaces = { { material = "stock:asphalt", points = { { 0, 0 }, { 1.5, 0 } } } },
  markings = { { material = "stock:white_paint", at = 0.1 }, { material = "stock:white_paint", at = 1.4 } },
  shapes = { cable(0.45), cable(0.65) },
  repeats = { { model = "stock:rail_post", every = 3, at = { 0.75 } } },
}

-- `drop_rail` has a guard rail only where the land falls away.
local one = { "stock:lane", "stock:edge_line", "stock:drop_rail" }
local two = { "stock:passing_lane", "stock:dashed_lane", "stock:edge_line", "stock:drop_rail" }

-- Each profile lies half a lane off the centreline, so that all have the same outer edges.
local shift = stock.sections.passing_lane.width / 2
local eastbound = wb.profile { name = "eastbound", center = median, left = one, right = two, offset = -shift }
local westbound = wb.profile { name = "westbound", center = median, left = two, right = one, offset = shift }

local road = world:road {
  name = "2+1",
  profile = eastbound,
  bank = "auto",
  bridge = false,
  points = { { 0, 0, above = 0.5 }, { 350, 20, above = 0.5 }, { 750, -20 }, { 1200, 30 } },
  stretches = { { from = 460, to = 820, profile = westbound, transition = 120 } },
}

for _, s in ipairs { 280, 310 } do
  world:paint { road = road, s = s, offset = 0.75, symbol = "merge_right" }
end
world:place { model = "stock:warning_sign", road = road, s = 260, offset = 8, rotation = 180 }

world.camera.position = { 285, 14, 30 }
world.camera.target = { 390, 0, 17 }
world:sky { time = 15.5 }
