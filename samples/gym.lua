-- The gym: three sections, put together in sensible and silly ways, on hills. Change a line and save.
-- The sections themselves are in scripts/wayberm/stock/gym.lua.
local wb = require "wayberm"
local stock = require "wayberm.stock"
local f = wb.field

local fence, dirt, bump = stock.sections.lamp_fence, stock.sections.dirt_road, stock.sections.half_bump
local mirror = wb.mirror

-- Each side is listed from the centreline outward.
local boulevard = wb.profile { name = "boulevard", left = { bump, fence }, right = { bump, fence } }
local chute = wb.profile { name = "chute", left = { dirt }, right = { dirt } }
local lopsided = wb.profile { name = "lopsided", left = { dirt, fence }, right = { mirror(bump), bump } }
local washboard = wb.profile { name = "washboard", left = { bump, mirror(bump), bump }, right = { dirt, mirror(dirt) } }
local inside_out = wb.profile { name = "inside out", center = fence, left = { mirror(dirt) }, right = { bump } }
-- From one of these to the other, the right border drops by more than a metre.
local high_right = wb.profile { name = "high right", left = { bump }, right = { dirt, fence } }
local low_right = wb.profile { name = "low right", left = { bump }, right = { bump, fence } }

local world = wb.world { seed = 1 }

-- A gentle valley, with hills round it and mountains behind those.
local from_valley = f.distance { points = { { -60, 0 }, { 420, -20 } } }
local swells = f.perlin { wavelength = 220, octaves = 3, seed = 3 } * 7
local hills = (f.perlin { wavelength = 700, octaves = 6, seed = 5 } + 0.3) * 110
local mountains = (f.ridged { wavelength = 4200, octaves = 7, seed = 2 } + 0.7) * 520
local woods =
  f.above(f.perlin { wavelength = 300, octaves = 3, seed = 9 } + f.above(from_valley, 150, 200) * 0.4, 0.4, 0.2)
local gentle = f.below(f.slope, 30, 6)

world:terrain {
  height = swells + hills * f.above(from_valley, 330, 520) + mountains * f.above(from_valley, 2600, 3600),
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(f.perlin { wavelength = 140, octaves = 4, seed = 4 }, 0.15, 0.6) },
    { material = "stock:forest_floor", where = woods },
    { material = "stock:dirt", where = f.above(f.slope, 28, 6) },
    { material = "stock:rock", where = f.above(f.slope, 35, 6) },
    { material = "stock:snow", where = f.above(f.height - f.slope * 4, 500, 120) },
  },
  scatter = {
    { model = { "stock:spruce", "stock:pine" }, density = 0.008, where = woods * gentle, scale = { 0.7, 1.3 } },
    {
      model = { "stock:oak", "stock:birch", "stock:lime", "stock:maple" },
      density = 0.0006,
      where = f.above(f.road_distance, 14, 6),
      scale = { 0.7, 1.2 },
    },
    { model = { "stock:bush", "stock:shrub", "stock:stone" }, density = 0.003, scale = { 0.6, 1.4 } },
  },
}

---Lays a winding road along the valley, which may change its profile halfway.
---@param z number
---@param profile wayberm.Profile
---@param second? wayberm.Profile
local function lay(z, profile, second)
  local points = { { -40, z }, { 20, z - 8 }, { 75, z + 4, profile = second }, { 150, z + 18 }, { 250, z - 30 } }
  points[#points + 1] = { 380, z * 1.5 - 40 }
  world:road { name = profile.name, profile = profile, points = points }
end

lay(-60, washboard)
lay(-36, inside_out)
lay(-14, chute, boulevard)
lay(8, boulevard)
lay(30, high_right, low_right)
lay(54, lopsided)

world.camera.position = { -22, 24, 58 }
world.camera.target = { 80, 0, -2 }
world:sky { time = 15.5 }
