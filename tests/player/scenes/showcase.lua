-- One of everything that an export can hold.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local checks = wb.material { name = "checks", texture = "checks.png", normal_map = "bumps.png", tile = 2 }
local glass = wb.material { name = "glass", color = "#80c0ff", opacity = 0.4, roughness = 0.1 }
local lattice = checks:with {
  name = "lattice",
  alpha_mode = "mask",
  alpha_cutoff = 0.25,
  wrap = { "mirror", "clamp" },
  roughness_map = "bumps.png",
  tile = { 2, 3 },
}
local sign = wb.model { name = "sign", file = "sign.obj" }

local plaza = wb.section {
  name = "plaza",
  role = "pavement",
  surfaces = { { material = checks, points = { { 0, 0 }, { 0, 0.15 }, { 4, 0.2 } } } },
  shapes = {
    { material = glass, points = { { 3.9, 0.2 }, { 3.9, 2 } } },
    { material = lattice, points = { { 3.9, 2 }, { 3.9, 2.5 } } },
  },
  repeats = {
    { model = sign, every = 15, at = { 1 } },
    { light = { color = "#ffd0a0", at = { 0, 3, 0 } }, every = 30, at = { 2 } },
  },
}
local promenade = wb.profile {
  name = "promenade",
  left = { stock.sections.dashed_lane, plaza },
  right = { stock.sections.dashed_lane, stock.sections.kerb, stock.sections.lit_pavement, stock.sections.railing },
}

local world = wb.world { area = { -40, -110, 250, 70 } }
local valley = f.curve(f.x, { { 0, 6 }, { 150, 0 }, { 240, 9 } })
world:terrain {
  height = f.perlin { wavelength = 160, octaves = 3, seed = 4 } * 14 + valley,
  layers = {
    { material = stock.materials.grass },
    { material = stock.materials.sand, where = f.below(f.height, 0, 1.5) },
    { material = stock.materials.rock, where = f.above(f.slope, 24, 6) },
  },
  scatter = { { model = { stock.models.oak, stock.models.spruce }, density = 0.002, scale = { 0.7, 1.1 } } },
}
world:water { level = -1 }
world:pad { outline = { { 5, -45 }, { 35, -45 }, { 35, -20 }, { 5, -20 } }, material = checks }
world:road {
  name = "Uferstraße",
  profile = promenade,
  points = { { -20, 0 }, { 60, 0 }, { 140, -30, profile = stock.profiles.farm_track }, { 230, -20 } },
}
world:road { profile = stock.profiles.mountain_road, points = { { 50, 60 }, { 50, 0 }, { 70, -100 } } }
