-- A race circuit with run-offs, apex kerbs and a pit lane. It is one road of one profile, edited side by side.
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

local pit_wall = wb.section {
  name = "pit wall",
  role = "island",
  ends = "hatched",
  surfaces = { { material = "stock:race_asphalt", points = { { 0, 0 }, { 2, 0 } } } },
  shapes = {
    { material = "stock:concrete", closed = true, points = { { 0.7, 0 }, { 0.8, 1 }, { 1.2, 1 }, { 1.3, 0 } } },
  },
}
local pit_lane = wb.section {
  name = "pit lane",
  role = "pit",
  surfaces = { { material = "stock:asphalt", points = { { 0, 0 }, { 5, 0 } } } },
  markings = { { material = "stock:white_paint", at = 4.85, width = 0.15 } },
  lanes = { { from = 0, to = 5 } },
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
for _, stretch in ipairs {
  { from = 70, to = 320, right = { insert = pit_lane, after = "kerb" }, transition = 65 },
  { from = 110, to = 280, right = { insert = pit_wall, after = "kerb" }, transition = 60 },
  { from = 130, to = 260, right = { replace = { lawn = apron }, remove = "barrier" }, transition = 6 },
} do
  stretches[#stretches + 1] = stretch
end
track:update { stretches = stretches }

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
for s = 141, 250, 12 do
  world:place { model = garage, road = track, s = s, offset = track:at(s).right_width - 0.1 }
  world:paint { road = track, s = s, offset = 18, symbol = "diamond", material = "stock:yellow_paint" }
end
world:paint { road = track, s = 118, offset = 13.1, text = "PIT" }

world.camera.position = { 535, 42, 15 }
world.camera.target = { 400, 0, 22 }
world:sky { time = 10 }
