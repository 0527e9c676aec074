-- A region from a seed: villages on the best land, linked by surveyed roads and lined with houses.
-- Change SEED for another. Nothing here is placed by hand.
local wb = require "wayberm"
local f = wb.field

local SEED, VILLAGES, REACH = 3, 5, 900
math.randomseed(SEED)

local world = wb.world { seed = SEED }
local hills = f.perlin { wavelength = 1100, octaves = 5, gain = 0.45, seed = SEED } * 170 + 22
local woods = f.above(f.perlin { wavelength = 420, octaves = 3, seed = SEED + 1 } + f.slope * 0.02, 0.3, 0.1)
world:terrain {
  height = hills,
  layers = {
    { material = "stock:grass" },
    { material = "stock:meadow", where = f.above(f.perlin { wavelength = 230, seed = SEED + 2 }, 0.1, 0.1) },
    { material = "stock:forest_floor", where = woods * 0.8 },
    { material = "stock:sand", where = f.below(f.height, 0.8, 1) },
  },
  scatter = {
    { model = { "stock:spruce", "stock:pine", "stock:birch" }, density = 0.008, where = woods, scale = { 0.7, 1.3 } },
    { model = { "stock:birch", "stock:shrub" }, density = 0.0004, scale = { 0.7, 1.2 } },
  },
}
world:water { level = 0, material = "stock:water" }

---A village wants a dry and gentle site, with room for its street along the contour.
---@return { ends: number[][], x: number, z: number, cost: number }
local function try_site()
  local x, z, angle = math.random(-REACH, REACH), math.random(-REACH, REACH), math.random() * math.pi
  local dx, dz = 130 * math.cos(angle), 130 * math.sin(angle)
  local middle, cost = world:height(x, z), 0
  for _, step in ipairs { { dx, dz }, { -dx, -dz }, { dz * 0.7, -dx * 0.7 }, { -dz * 0.7, dx * 0.7 }, { 0, 0 } } do
    local height = world:height(x + step[1], z + step[2])
    cost = cost + math.abs(height - middle) + (height < 4 and math.huge or 0)
  end
  return { ends = { { x - dx, z - dz }, { x + dx, z + dz } }, x = x, z = z, cost = cost }
end

---@param a number[]
---@param b number[]
local function distance(a, b) return math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2) end

local sites, villages = {}, {}
for i = 1, 200 do
  sites[i] = try_site()
end
table.sort(sites, function(a, b) return a.cost < b.cost end)
for _, site in ipairs(sites) do
  local has_room = #villages < VILLAGES and site.cost < math.huge
  for _, other in ipairs(villages) do
    has_room = has_room and distance({ site.x, site.z }, { other.x, other.z }) > 650
  end
  villages[#villages + 1] = has_room and site or nil
end

-- Each village has a high street, and a lane that crosses it.
local houses = { "stock:house", "stock:cottage", "stock:villa", "stock:cottage", "stock:barn" }
for i, village in ipairs(villages) do
  local x, z, a, b = village.x, village.z, village.ends[1], village.ends[2]
  local dx, dz = (b[2] - z) * 0.7, (x - b[1]) * 0.7
  local street = world:road { name = "street " .. i, profile = "stock:street", points = { a, { x, z }, b } }
  local across = { { x - dx, z - dz }, { x, z }, { x + dx, z + dz } }
  local lane = world:road { profile = "stock:alley", points = across, max_grade = 22 }
  world:lots { road = street, frontage = 17, depth = 24, setback = 4, models = houses }
  world:lots { road = lane, frontage = 22, depth = 26, models = houses }
end

-- Prim's algorithm: the nearest two free ends link one more village to the rest. The lots make way for the roads.
local linked = { table.remove(villages, 1) }
while #villages > 0 do
  local best = { length = math.huge }
  for _, from in ipairs(linked) do
    for index, to in ipairs(villages) do
      for k = 0, 3 do
        local a, b = from.ends[k // 2 + 1], to.ends[k % 2 + 1]
        if distance(a, b) < best.length then best = { length = distance(a, b), from = a, to = b, index = index } end
      end
    end
  end
  local keys, reason = world:survey { from = best.from, to = best.to, profile = "stock:country_road", max_grade = 8 }
  world:road(keys or error(reason))
  linked[#linked + 1] = table.remove(villages, best.index)
end

world.camera.position = { linked[1].x + 170, world:height(linked[1].x, linked[1].z) + 110, linked[1].z + 230 }
world.camera.target = { linked[1].x, linked[1].z }
world:sky { time = 16 }
return world
