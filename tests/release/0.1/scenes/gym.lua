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

-- Hills above a lake, and mountains behind it.
local from_home = f.distance { points = { { 0, 0 }, { 0, -700 } } }
local lake = f.below(f.distance { points = { { -260, -430 }, { -20, -560 }, { 200, -1000 } } }, 250, 460)
local swells = f.perlin { wavelength = 170, octaves = 3, gain = 0.35, seed = 3 } * 11
local hills = (f.perlin { wavelength = 600, octaves = 6, seed = 5 } + 0.45) * 130 * f.above(from_home, 520, 800)
local mountains = (f.ridged { wavelength = 3600, octaves = 8, gain = 0.54, seed = 2 } + 0.8)
  * 520
  * f.above(from_home, 2500, 3200)

local patches = f.perlin { wavelength = 260, octaves = 4, seed = 9 }
local woods = f.above(patches + f.above(from_home, 180, 200) * 0.5, 0.46, 0.1)
  * f.below(f.height + patches * 200, 300, 80)

world:terrain {
  height = swells + (hills + mountains) * (1 - lake) - lake * 62,
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(f.perlin { wavelength = 110, octaves = 4, seed = 4 }, 0.1, 0.7) },
    { material = "stock:forest_floor", where = woods },
    { material = "stock:dirt", where = f.above(f.slope, 35, 6) * (1 - woods) },
    { material = "stock:rock", where = f.above(f.slope + f.height / 40, 46, 8) },
    { material = "stock:snow", where = f.above(f.height - f.slope * 6, 370, 140) },
  },
  earthworks = { material = "stock:grass" },
  scatter = {
    {
      model = { "stock:spruce", "stock:spruce", "stock:pine" },
      density = 0.006,
      where = woods * f.below(f.slope, 36, 6),
      scale = { 0.7, 1.4 },
    },
    {
      model = { "stock:oak", "stock:birch", "stock:lime", "stock:maple" },
      density = 0.0008,
      where = f.above(f.road_distance, 9, 4) * f.below(from_home, 500, 200),
      scale = { 0.7, 1.2 },
    },
    { model = { "stock:bush", "stock:shrub", "stock:stone" }, density = 0.004, scale = { 0.6, 1.4 } },
  },
}
world:water { level = -44, material = "stock:water" }

---Lays a winding road to the north, which may change its profile on the way.
---@param x number
---@param profile wayberm.Profile
---@param second? wayberm.Profile
local function lay(x, profile, second)
  local points = { { x, 40 }, { x - 4, -10 }, { x + 8, -60, profile = second }, { x * 1.2 + 4, -130 } }
  points[#points + 1] = { x * 1.3 + 40, -200 }
  points[#points + 1] = { x + 190, x * 0.9 - 260 }
  world:road { name = profile.name, profile = profile, points = points }
end

lay(-44, washboard)
lay(-23, chute, boulevard)
lay(-5, high_right, low_right)
lay(13, lopsided)
lay(33, inside_out)

world.camera.position = { -8, 18, 14 }
world.camera.target = { 2, 4, -80 }
world:sky { time = 16.2 }

return world
