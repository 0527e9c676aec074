-- Parks, fields, woods, beaches and squares, as layers of the terrain. Their materials are in land.lua.
local Site = require "wayberm.osm.features.site"

local land_cover = {}

---The layer for each value of some keys. The first key that has one counts.
---@type { key: string, [string]: string }[]
-- stylua: ignore
land_cover.tags = {
  { key = "natural", wood = "wood", scrub = "meadow", heath = "meadow", grassland = "meadow", fell = "meadow",
    wetland = "meadow", beach = "sand", sand = "sand", dune = "sand", bare_rock = "rock", scree = "rock",
    shingle = "rock", mud = "dirt" },
  { key = "leisure", park = "lawn", garden = "lawn", pitch = "lawn", golf_course = "lawn", common = "lawn",
    dog_park = "lawn", playground = "sand", track = "dirt" },
  { key = "landuse", forest = "wood", grass = "lawn", village_green = "lawn", recreation_ground = "lawn",
    cemetery = "lawn", flowerbed = "lawn", meadow = "meadow", orchard = "meadow", greenfield = "meadow",
    farmland = "field", vineyard = "field", allotments = "field", farmyard = "dirt", construction = "dirt",
    brownfield = "dirt", landfill = "dirt", quarry = "rock", railway = "rock", commercial = "town", retail = "town",
    industrial = "town", garages = "town", port = "town" },
  { key = "highway", pedestrian = "paving", footway = "paving", service = "asphalt", residential = "asphalt" },
  { key = "place", square = "paving" },
  { key = "amenity", marketplace = "paving", grave_yard = "lawn", fuel = "town" },
  { key = "aeroway", apron = "town", helipad = "town" },
}

---The layer for a pitch or a playground with a `surface`.
---@type table<string, string>
land_cover.surfaces = { asphalt = "asphalt", concrete = "paving", paved = "paving", clay = "dirt", sand = "sand" }

---@param tags wayberm.Tags
---@return string? name
function land_cover.layer_of(tags)
  if Site.is_set(tags.building) or Site.is_set(tags.tunnel) or Site.is_set(tags.bridge) then
    return nil
  end
  for _, layers in ipairs(land_cover.tags) do
    local value = tags[layers.key]
    -- A closed highway is a loop, unless it says that it is an area.
    local is_area = layers.key ~= "highway" or tags.area == "yes" or tags.type == "multipolygon"
    if value ~= "key" and layers[value] and is_area then
      return layers.key == "leisure" and land_cover.surfaces[tags.surface] or layers[value]
    end
  end
end

function land_cover.find(site)
  local keys = {}
  for i, layers in ipairs(land_cover.tags) do
    keys[i] = layers.key
  end
  return site:areas(function(tags, is_closed)
    return land_cover.layer_of(tags) and (is_closed or not tags.leisure)
  end, table.unpack(keys))
end

function land_cover.shape(site, features)
  local by_layer = {}
  for _, feature in ipairs(features) do
    local name = assert(land_cover.layer_of(feature.tags))
    by_layer[name] = by_layer[name] or {}
    table.insert(by_layer[name], feature.region)
  end
  for name, regions in pairs(by_layer) do
    site.land:cover(name, site.land:mask(regions))
  end
  if by_layer.paving then
    site.land:clear(by_layer.paving)
  end
end

return land_cover
