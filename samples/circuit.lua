-- A race circuit with run-offs, apex kerbs and a pit lane. The track is one profile, edited side by side.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local world = wb.world { seed = 3 }
world:terrain {
  height = f.perlin { wavelength = 420, octaves = 2 } * 5,
  layers = { { material = "stock:grass" } },
  earthworks = { material = "stock:grass" },
  scatter = {
    {
      model = { "stock:oak", "stock:birch", "stock:pine" },
      density = 0.004,
      where = f.above(f.road_distance, 35, 15) * f.above(f.perlin { wavelength = 200, seed = 2 }, 0, 0.2),
    },
  },
}

local apron = wb.section {
  name = "apron",
  role = "apron",
  ends = "square",
  surfaces = { { material = "stock:concrete", points = { { 0, 0 }, { 5, 0 } } } },
}

-- Both halves of the track run one way.
local half = stock.sections.race_lane:with { lanes = { { from = 0, to = 6, direction = "forward" } } }
local side = { half, "stock:apex_kerb", "stock:lawn", "stock:track_wall" }

local wide = { lane = 7.5 } -- for the main straight
local track = world:road {
  name = "circuit",
  profile = wb.profile { left = side, right = side },
  closed = true,
  curve = "arcs",
  spiral = 20,
  points = {
    { 0, 0, 0, widths = wide },
    { 480, 0, 0, radius = 45, widths = wide },
    { 480, 200, radius = 60 },
    { 300, 130, radius = 70 },
    { 140, 280, radius = 50 },
    { -120, 200, radius = 80 },
    { -120, 0, 0, radius = 55 },
  },
}

-- Whoever brakes too late goes straight on, so a trap lies outside each corner, and reaches past its exit.
local stretches = {}
for corner = 2, #track.points do
  local s = track:s_of(corner)
  local outside = track:at(s).curvature > 0 and "left" or "right"
  local trap = { insert = "stock:gravel_trap", after = "lawn", widths = { lawn = 2 } }
  stretches[#stretches + 1] = { from = s - 25, to = s + 40, [outside] = trap, transition = 30 }
end
-- Along the pits, the track's wall is the pit wall.
stretches[#stretches + 1] = { from = 50, to = 340, right = { widths = { lawn = 0.5 } }, transition = 40 }
track:update { stretches = stretches }

-- With no points of its own, a ramp runs beside its road until it joins it again.
local pit_lane = world:ramp {
  name = "pit lane",
  profile = wb.profile { center = "stock:ramp_lane", left = { "stock:edge_line" }, right = { "stock:edge_line" } },
  leaves = { road = track, s = 60, taper = 40, lane = 20, gore = 60, gap = 7 },
  joins = { road = track, s = 330, taper = 40, lane = 20, gore = 60, gap = 7 },
  stretches = { { from = 70, to = 200, right = { insert = apron }, transition = 6 } },
  speed_limit = 60 / 3.6,
}

-- The start line, the grid, and a garage behind each pit box.
world:paint { road = track, from = 200, to = 200.6, between = { -7.3, 7.3 } }
for place = 1, 10 do
  world:paint { road = track, s = 200 - 8 * place, offset = place % 2 == 0 and 3.5 or -3.5, size = { 0.2, 3 } }
end
local garage = wb.model {
  solid = true,
  parts = {
    { box = { 12, 5.5, 10 }, at = { 0, -1, 5 }, material = "stock:plaster" },
    { box = { 9, 3.2, 0.1 }, material = "stock:iron" },
    { box = { 12, 0.4, 12 }, at = { 0, 4.5, 4.2 }, material = "stock:red_paint" },
  },
}
for s = 81, 190, 12 do
  world:place { model = garage, road = pit_lane, s = s, offset = pit_lane:at(s).right_width - 0.1 }
  world:paint { road = pit_lane, s = s, offset = 5, symbol = "diamond", material = "stock:yellow_paint" }
end
world:paint { road = pit_lane, s = 40, text = "PIT" }

world.camera.position = { 535, 42, 15 }
world.camera.target = { 400, 0, 22 }
world:sky { time = 10 }
