-- The sea beside a map's coastlines. Elevation data is too coarse for a shore, so the terrain is made to fit the map's.
local sheets = require "wayberm.osm.features.sheets"
local wb = require "wayberm"

local f = wb.field
local sea = {}

---Metres over the water of a quay, and of flat land.
sea.freeboard = 1.5

-- Metres: from where to where the shore eases into the land, and how far the sea reaches past the coast.
local QUAY, SHORE, HORIZON = 2, 120, 40000
-- Metres past the last street, from where the map no longer knows the coast.
local BEYOND = 300
-- Where this share of the streets lies a metre below the sea, dykes keep it out.
local LOWLAND_SHARE = 0.02

---The box round the map's streets and buildings, and whether much of it is lowland.
local function survey(site, coasts)
  local start = coasts[1].points[1]
  local x0, z0, x1, z1, count, low = math.huge, math.huge, -math.huge, -math.huge, 0, 0
  for way in site.map:elements("way", "highway", "building") do
    local place = way.nodes[1] and site.map:position(way.nodes[1])
    if place then
      x0, z0, x1, z1 = math.min(x0, place.x), math.min(z0, place.z), math.max(x1, place.x), math.max(z1, place.z)
      count, low = count + 1, low + (site:height(place.x, place.z) < -1 and 1 or 0)
    end
  end
  if count == 0 then
    x0, z0, x1, z1 = start.x, start.z, start.x, start.z
  end
  return { x0, z0, x1, z1 }, low > LOWLAND_SHARE * count
end

---A coast that ends within the town runs on away from its own middle, not the town's.
local function middle_of(box, coasts)
  local sum, count = wb.vec3(0, 0, 0), 0
  for _, coast in ipairs(coasts) do
    for _, point in ipairs(coast.points) do
      local x, z = math.min(math.max(point.x, box[1]), box[3]), math.min(math.max(point.z, box[2]), box[4])
      sum, count = sum + wb.vec3(x, 0, z):lerp(point, 0.1), count + 1
    end
  end
  return sum / count
end

---@param site wayberm.Site
---@param coasts wayberm.Feature[]
---@return wayberm.Region, number[] box, boolean is_lowland
local function region_of(site, coasts)
  local box, is_lowland = survey(site, coasts)
  local ids = {}
  for i, coast in ipairs(coasts) do
    ids[#ids + 1] = (i == 1 or coast.id ~= coasts[i - 1].id) and coast.id or nil
  end
  return site.map:sea { coasts = ids, middle = middle_of(box, coasts), reach = HORIZON }, box, is_lowland
end

local function shaped(ground, distance, level, is_lowland)
  local quay = sea.freeboard
  local shore = level + f.curve(distance, { { -SHORE, -15 }, { -8, -4 }, { -1.5, -1 }, { 1.5, quay } })
  local land = is_lowland and ground or f.max(ground, level + quay)
  return f.mix(shore, land, f.above(distance, (SHORE + QUAY) / 2, SHORE - QUAY))
end

local function rectangle(box, margin)
  local x0, z0, x1, z1 = box[1] - margin, box[2] - margin, box[3] + margin, box[4] + margin
  return wb.region { outline = { { x0, z0 }, { x1, z0 }, { x1, z1 }, { x0, z1 } } }
end

---Beyond the map only the heights tell where the sea is.
local function natural_beyond(ground, fitted, box)
  local outside = f.max(f.max(box[1] - f.x, f.x - box[3]), f.max(box[2] - f.z, f.z - box[4]))
  return f.mix(fitted, ground - 15 * f.below(ground, 0.4, 0.8), f.above(outside, 1.5 * BEYOND, BEYOND))
end

---Shapes the shore and adds the water.
---@param site wayberm.Site
---@param coasts wayberm.Feature[]
---@param material? wayberm.AnyMaterial
---@return wayberm.Region, number level
function sea.shape(site, coasts, material)
  local region, box, is_lowland = region_of(site, coasts)
  local land = site.land
  local level = land.is_flat and site:height(0, 0) - sea.freeboard or 0
  site.shore = f.regions { regions = { region }, reach = SHORE }
  local fitted = shaped(land.height, site.shore, level, is_lowland)
  local wet = region:offset(QUAY)
  if not land.is_flat and not is_lowland then
    fitted, wet = natural_beyond(land.height, fitted, box), wet + (rectangle(box, HORIZON) - rectangle(box, BEYOND))
  end
  land:reshape(fitted)
  land:cover("rock", f.below(site.shore, QUAY, 1) * f.below(f.height, level + sea.freeboard, 0.5))
  sheets.fill(site, wet, { level = level, material = material })
  return region, level
end

return sea
