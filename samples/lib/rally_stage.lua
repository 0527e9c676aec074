-- A rally stage through wooded hills, made from a seed: dirt, with a stretch of mountain road in the middle.
local wb = require "wayberm"
local f = wb.field

local LEGS = 22

---A winding line that always makes some way east, and so never crosses itself.
local function wander()
  local points, x, z, heading = { { -40, 0 }, { 0, 0 } }, 0, 0, 0
  for _ = 1, LEGS do
    heading = math.max(-70, math.min(heading + math.random(-75, 75), 70))
    local length = math.random(50, 110)
    x, z = x + length * math.cos(math.rad(heading)), z - length * math.sin(math.rad(heading))
    points[#points + 1] = { x, z }
  end
  points[LEGS // 2].profile = "stock:mountain_road"
  points[LEGS // 2 + 5].profile = "stock:rally_track"
  return points
end

---@param seed integer
---@return wayberm.World world
---@return wayberm.Road road
return function(seed)
  local world = wb.world { seed = seed }
  local woods = f.above(f.perlin { wavelength = 240, octaves = 3, seed = seed + 1 }, -0.05, 0.2)
  local clear_of_road = f.above(f.road_distance, 4, 3)
  world:terrain {
    height = f.perlin { wavelength = 520, octaves = 5, gain = 0.45, seed = seed } * 55
      + f.ridged { wavelength = 3000, octaves = 5, seed = seed } * 260 * f.above(f.abs(f.z), 1900, 2000),
    layers = {
      { material = "stock:meadow" },
      { material = "stock:forest_floor", where = woods * clear_of_road },
      { material = "stock:rock", where = f.above(f.slope, 36, 6) },
    },
    scatter = {
      { model = { "stock:spruce", "stock:pine", "stock:birch" }, density = 0.008, where = woods * clear_of_road },
      { model = { "stock:shrub", "stock:stone" }, density = 0.003, scale = { 0.6, 1.4 } },
    },
  }
  return world, world:road { name = "stage", profile = "stock:rally_track", points = wander(), bank = "auto" }
end
