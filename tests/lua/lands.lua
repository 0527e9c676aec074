-- The terrains and roads that the tests of structures share.
local wb = require "wayberm"
local f = wb.field

local grass, earth = wb.material { name = "grass" }, wb.material { name = "earth" }
local asphalt, concrete = wb.material { name = "asphalt" }, wb.material { name = "concrete" }
local stone = wb.material { name = "stone" }
local lane = wb.section { surfaces = { { material = asphalt, points = { { 0, 0 }, { 4, 0 } } } } }
local kerb = wb.section { surfaces = { { material = asphalt, points = { { 0, 0 }, { 0, 0.2 }, { 1, 0.2 } } } } }
local plain = wb.profile { left = { lane }, right = { lane } }
local street = wb.profile { left = { lane, kerb }, right = { lane, kerb } }

local down, up = { 0, -1, 0 }, { 0, 1, 0 }

local function land(height, more)
  local world = wb.world { area = { -64, -64, 64, 64 } }
  local terrain = {
    height = height,
    layers = { { material = grass } },
    earthworks = { material = earth },
    bridge = { material = concrete },
    tunnel = { material = concrete, portal_material = stone },
  }
  for key, value in pairs(more or {}) do
    terrain[key] = value
  end
  world:terrain(terrain)
  return world
end

local function eastward(world, y, z, more)
  local road = { profile = plain, points = { { -200, y, z }, { 200, y, z } } }
  for key, value in pairs(more or {}) do
    road[key] = value
  end
  return world:road(road)
end

--- A ridge across the X axis, or a valley, with sides of 1 in 2.
local function ridge(height)
  return f.max(math.abs(height) - f.abs(f.x) / 2, 0) * (height < 0 and -1 or 1)
end

return {
  grass = grass,
  earth = earth,
  asphalt = asphalt,
  concrete = concrete,
  stone = stone,
  lane = lane,
  plain = plain,
  street = street,
  down = down,
  up = up,
  land = land,
  eastward = eastward,
  ridge = ridge,
}
