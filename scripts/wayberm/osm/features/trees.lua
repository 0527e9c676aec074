-- Single trees and rows of them, as placed models, and woods, as the terrain's scatter.
local Site = require "wayberm.osm.features.site"
local values = require "wayberm.osm.values"
local wb = require "wayberm"

local trees = {}

---The models for each `leaf_type`.
---@type table<string, wayberm.AnyModel[]>
trees.models = {
  broadleaved = { "stock:lime", "stock:oak", "stock:lime", "stock:birch" },
  needleleaved = { "stock:spruce", "stock:pine" },
  mixed = { "stock:oak", "stock:lime", "stock:birch", "stock:spruce", "stock:pine" },
}

---What grows on each kind of ground, as the terrain's scatter has it.
---@type table<string, wayberm.Scatter>
trees.plantings = {
  broadleaved = { model = trees.models.broadleaved, density = 0.014, scale = { 0.9, 1.4 }, range = 3000 },
  needleleaved = { model = trees.models.needleleaved, density = 0.018, scale = { 0.8, 1.3 }, range = 3000 },
  mixed = { model = trees.models.mixed, density = 0.015, scale = { 0.85, 1.35 }, range = 3000 },
  park = { model = trees.models.broadleaved, density = 0.003, scale = { 0.7, 1.2 } },
  orchard = { model = "stock:lime", density = 0.02, scale = { 0.4, 0.55 } },
  scrub = { model = { "stock:bush", "stock:shrub" }, density = 0.04, scale = { 0.7, 1.4 } },
}

---Metres between the trees of a row.
trees.spacing = 8

local PARKS = { park = true, garden = true, cemetery = true }
local SCALES = { 0.2, 4 }
-- Metres from a trunk's middle to the carriageway.
local CLEARANCE = 0.6

---@param tags wayberm.Tags
---@return string? name Of one of the plantings.
function trees.planting_of(tags)
  if tags.natural == "wood" or tags.landuse == "forest" then
    return trees.models[tags.leaf_type] and tags.leaf_type or "mixed"
  end
  local is_park = PARKS[tags.leisure] or PARKS[tags.landuse]
  return tags.natural == "scrub" and "scrub" or tags.landuse == "orchard" and "orchard" or is_park and "park" or nil
end

function trees.find(site)
  local found = site:areas(trees.planting_of, "natural", "landuse", "leisure")
  for node in site.map:elements("node", "natural") do
    if node.tags.natural == "tree" then
      node.position = site.map:position(node.id)
      found[#found + 1] = node
    end
  end
  return site:lines(found, function(tags)
    return tags.natural == "tree_row"
  end, "natural")
end

function trees.shape(site, features)
  local by_name, names = {}, {}
  for _, feature in ipairs(features) do
    local name = feature.region and trees.planting_of(feature.tags)
    if name then
      names[#names + 1] = not by_name[name] and name or nil
      by_name[name] = by_name[name] or {}
      table.insert(by_name[name], feature.region)
    end
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local scatter = { where = site.land:mask(by_name[name]) }
    for key, value in pairs(trees.plantings[name]) do
      scatter[key] = scatter[key] or value
    end
    site.land:plant(scatter)
  end
end

---Where a tree stands: on the topmost ground, but under a bridge, and nowhere on a carriageway.
local function footing(site, x, z)
  local roads, is_under_bridge = {}, false
  for _, near in ipairs(site.world:roads_near({ x, z }, 3)) do
    local tags = site.tags[near.road] or {}
    is_under_bridge = is_under_bridge or Site.is_set(tags.bridge)
    roads[#roads + 1] = tags.tunnel ~= "yes" and near.road or nil
  end
  if roads[1] then
    local paved = site.world:road_region { area = { x - 1, z - 1, x + 1, z + 1 }, roads = roads, margin = CLEARANCE }
    if paved:contains { x, z } then
      return nil
    end
  end
  return is_under_bridge and { x, site:height(x, z), z } or { x, z }
end

local function plant(site, tags, id, place)
  local model = Site.pick(trees.models[tags.leaf_type] or trees.models.broadleaved, id, 1)
  local height, position = values.length(tags.height), footing(site, place.x, place.z)
  local scale = height and height / (type(model) == "string" and wb.get(model) or model).bounds.high.y
  scale = scale and math.min(math.max(scale, SCALES[1]), SCALES[2]) or 0.65 + 0.35 * Site.chance(id, 2)
  if position then
    site:add("place", { model = model, position = position, rotation = 360 * Site.chance(id, 3), scale = scale })
  end
end

local function plant_row(site, row)
  local due, count = 0, 0
  for i = 2, #row.points do
    local from, to = row.points[i - 1], row.points[i]
    local length = (to - from):length()
    while due < length do
      plant(site, row.tags, row.id * 1000 + count, from:lerp(to, due / length))
      due, count = due + trees.spacing, count + 1
    end
    due = due - length
  end
end

function trees.build(site, features)
  for _, feature in ipairs(features) do
    if feature.position then
      plant(site, feature.tags, feature.id, feature.position)
    elseif feature.points then
      plant_row(site, feature)
    end
  end
end

return trees
