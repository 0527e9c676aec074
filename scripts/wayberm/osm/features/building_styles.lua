-- What a building looks like: its storeys, its roof and its materials, from its tags or else from its neighbours.
local Site = require "wayberm.osm.features.site"
local values = require "wayberm.osm.values"
local wb = require "wayberm"

local styles = {}

---Metres. A wall has a window in each bay of each storey.
styles.storey, styles.bay = 3, 3

---@class wayberm.osm.BuildingType
---@field levels? integer[] The fewest and the most, where the map does not say.
---@field roof? string A value of `roof:shape`.
---@field walls? "blank"|"glass" In place of windows.
---@field tile? number[] The bay and the storey of its windows.
---@field has_shops? boolean
---@field has_garden? boolean The ground round it is never paved.

local HOUSE = { levels = { 2, 2 }, roof = "gabled", has_garden = true }
local SHED = { levels = { 1, 1 }, roof = "flat", walls = "blank", has_garden = true }
local BARN = { levels = { 1, 2 }, roof = "gabled", walls = "blank", has_garden = true }
local HALL = { levels = { 2, 3 }, roof = "flat", tile = { 7, 5 } }
local CHURCH = { levels = { 4, 4 }, roof = "gabled", tile = { 3.5, 11 } }
local SHOP = { levels = { 1, 2 }, roof = "flat", walls = "blank", has_shops = true }

---By the value of `building`.
---@type table<string, wayberm.osm.BuildingType>
-- stylua: ignore
styles.types = {
  house = HOUSE, detached = HOUSE, semidetached_house = HOUSE, terrace = HOUSE, farm = HOUSE,
  bungalow = { levels = { 1, 1 }, roof = "hipped", has_garden = true },
  cabin = { levels = { 1, 1 }, roof = "gabled", has_garden = true },
  shed = SHED, garage = SHED, garages = SHED, hut = SHED, service = SHED, kiosk = SHED, toilets = SHED, ruins = SHED,
  barn = BARN, farm_auxiliary = BARN, stable = BARN, cowshed = BARN, greenhouse = BARN,
  industrial = HALL, warehouse = HALL, hangar = HALL, sports_hall = HALL, parking = HALL, stadium = HALL,
  church = CHURCH, cathedral = CHURCH, chapel = { levels = { 2, 2 }, roof = "gabled", tile = { 2.5, 5 } },
  mosque = { levels = { 3, 3 }, roof = "dome" },
  retail = SHOP, supermarket = SHOP,
  apartments = { levels = { 4, 6 } }, hotel = { levels = { 4, 8 } }, hospital = { levels = { 4, 6 } },
  school = { levels = { 2, 3 } }, commercial = { has_shops = true },
  office = { levels = { 4, 8 }, roof = "flat", walls = "glass" },
}

---The shape that is built for each `roof:shape`. Any other is flat.
---@type table<string, string>
-- stylua: ignore
styles.roofs = {
  gabled = "gabled", gambrel = "gabled", saltbox = "gabled", round = "gabled", pitched = "gabled",
  gabled_row = "gabled", hipped = "hipped", ["half-hipped"] = "hipped", mansard = "hipped", skillion = "skillion",
  lean_to = "skillion", pyramidal = "pyramidal", cone = "pyramidal", dome = "dome", onion = "dome",
}

---What a building that names no colour picks from.
styles.palette = {
  walls = { "#ddd6c6", "#e0d2b4", "#d9c39c", "#d8b79c", "#e6e1d6", "#cfc8bb", "#e3cfa3", "#cdb49d", "#d5d5d0" },
  roofs = { "#9a5f45", "#8e5540", "#a36b4d", "#875a48", "#63656a" },
  flat_roofs = { "#8c8982", "#77756f", "#a09b90", "#948577" },
}

---By the name of a colour, or of a `building:material` or a `roof:material`.
---@type table<string, string>
-- stylua: ignore
styles.colors = {
  white = "#e6e3dc", black = "#333437", grey = "#8d8d8b", gray = "#8d8d8b", silver = "#b5b7b8", lightgrey = "#c3c3c0",
  lightgray = "#c3c3c0", darkgrey = "#5c5d60", darkgray = "#5c5d60", red = "#9c4a3a", maroon = "#6f3630",
  brown = "#7a5843", orange = "#c9834e", yellow = "#dcc57e", beige = "#dccfb2", cream = "#e6dcc0", tan = "#c4aa84",
  pink = "#dbb0a6", green = "#5f7d5c", blue = "#5f7f9f", lightblue = "#a7bfce",
  brick = "#94604b", stone = "#aaa08d", sandstone = "#bfa883", limestone = "#cbc3ad", concrete = "#aaa7a0",
  wood = "#85694b", metal = "#9a9fa3", slate = "#4c525b", roof_tiles = "#8e5540", tile = "#8e5540",
  tar_paper = "#4a4a4a", copper = "#6a9482", thatch = "#8f7c55", grass = "#566a3a",
}

-- The share of the ground that is built on, from which a quarter is a town's, and a city's.
local TOWN, CITY = 0.2, 0.28
local TALLEST, MOST_LEVELS = 1000, 200
local ROOF_PITCH, HIGHEST_GUESSED_ROOF = 0.55, 4
local COMPASS = { N = 0, NE = 45, E = 90, SE = 135, S = 180, SW = 225, W = 270, NW = 315 }

local function color_of(text)
  text = text and text:lower()
  local digits = text and text:match "^#?(%x+)$"
  digits = digits and #digits == 3 and digits:gsub(".", "%0%0") or digits
  return styles.colors[text] or digits and #digits == 6 and "#" .. digits or nil
end

local PATTERNS = { facade = "facade", wall = "concrete", roof = "tiles", deck = "concrete", glass = "window" }
local materials = setmetatable({}, { __mode = "v" })

---@param use "facade"|"wall"|"roof"|"deck"|"glass"
---@param color string
---@param tile? number[] Of its windows.
---@return wayberm.Material
function styles.material(use, color, tile)
  local key = ("%s %s %s"):format(use, color, table.concat(tile or {}, " "))
  local material = materials[key]
    or wb.material {
      name = use,
      color = color,
      pattern = PATTERNS[use],
      emissive = tile and "#ffc884" or nil,
      tile = tile,
    }
  materials[key] = material
  return material
end

---@param text? string
---@return number?
function styles.count(text)
  local count = tonumber((text or ""):match "^%d+%.?%d*" or "")
  return count and count <= MOST_LEVELS and count or nil
end

local function metres(text)
  local length = values.length(text)
  return length and length <= TALLEST and length or nil
end

---@class wayberm.osm.Quarter
---@field coverage number The share of the ground round a building that is built on.
---@field levels? number The mean of those there that the map gives.

local function guessed_levels(building, kind, quarter)
  local area, chance = building.region.area, Site.chance(building.id, 1)
  local low, high = 2, 2
  if kind.levels then
    low, high = kind.levels[1], kind.levels[2]
  elseif area < 35 then
    low, high = 1, 1
  elseif quarter.levels and area > 100 then
    low, high = quarter.levels - 1, quarter.levels + 1
  elseif quarter.coverage >= TOWN and area > 70 then
    local usual = (quarter.coverage >= CITY and 3 or 2) + math.min(math.sqrt(area) // 10, 3)
    low, high = usual, usual + (area > 350 and quarter.coverage >= CITY and 4 or 1)
  elseif area > 300 then
    low, high = 2, 4
  end
  -- No more storeys than it is metres wide.
  local most = math.max(2, 4 * area / building.region.perimeter)
  return math.max(1, math.floor(math.min(low + chance * (high - low + 1), kind.levels and math.huge or most)))
end

local function guessed_shape(building, levels, is_measured)
  local is_small = building.region.area < 900 and building.region.area >= 20
  local is_low = levels <= 3
    or levels <= 6 and not building.tags["building:levels"] and Site.chance(building.id, 2) < 0.7
  return not is_measured and is_small and is_low and "hipped" or "flat"
end

local function direction_of(tags, region)
  local bearing = COMPASS[tags["roof:direction"]]
    or tonumber((tags["roof:direction"] or ""):match "^%d%d?%d?%f[%D]" or "")
  return bearing and 90 - bearing or tags["roof:orientation"] == "across" and region:box().yaw or nil
end

local function roof_of(building, kind, levels, height)
  local tags, region = building.tags, building.region
  local shape = styles.roofs[tags["roof:shape"] or not height and kind.roof or guessed_shape(building, levels, height)]
  if not shape then
    return nil
  end
  local half_span, roof_levels =
    math.min(region:box().width / 2, 3 * region.area / region.perimeter), styles.count(tags["roof:levels"])
  local rise = shape == "dome" and half_span or math.min(half_span * ROOF_PITCH, HIGHEST_GUESSED_ROOF)
  rise = metres(tags["roof:height"]) or roof_levels and roof_levels > 0 and roof_levels * styles.storey or rise
  return { shape = shape, height = math.min(rise, (height or math.huge) - 0.1), direction = direction_of(tags, region) }
end

---@class wayberm.osm.BuildingStyle
---@field eaves number Metres from the ground.
---@field is_guessed boolean Its height is.
---@field underside? number Of a part that does not stand on the ground.
---@field is_canopy boolean It is a roof on posts.
---@field roof? wayberm.RoofKeys Nil for a flat one.
---@field bay number Of its windows.
---@field storey number
---@field facade wayberm.AnyMaterial
---@field shopfront? wayberm.AnyMaterial
---@field wall wayberm.AnyMaterial
---@field roofing wayberm.AnyMaterial

---Whether the ground round a building is paved.
---@param building wayberm.Feature
---@param quarter wayberm.osm.Quarter
---@return boolean
function styles.is_urban(building, quarter)
  return quarter.coverage >= TOWN and not (styles.types[building.tags.building] or {}).has_garden
end

local function add_materials(style, building, kind, quarter)
  local tags, palette, tile = building.tags, styles.palette, kind.tile or { styles.bay, styles.storey }
  style.bay, style.storey = tile[1], tile[2]
  local color = color_of(tags["building:colour"]) or color_of(tags["building:material"])
  color = color or Site.pick(palette.walls, building.id, 3)
  local roof = color_of(tags["roof:colour"]) or color_of(tags["roof:material"])
  roof = roof or Site.pick(style.roof and palette.roofs or palette.flat_roofs, building.id, 4)
  local walls = tags["building:material"] == "glass" and "glass" or building.region.area < 12 and "blank" or kind.walls
  local has_shops = kind.has_shops
    or tags.shop
    or not kind.levels and quarter.coverage >= CITY and Site.chance(building.id, 5) < 0.4
  style.wall, style.roofing = styles.material("wall", color), styles.material(style.roof and "roof" or "deck", roof)
  style.facade = walls == "blank" and style.wall
    or walls == "glass" and styles.material("glass", "#565c63", tile)
    or styles.material("facade", color, tile)
  style.shopfront = has_shops and styles.material("glass", "#3c4148", tile) or nil
end

---Replace this to restyle all buildings.
---@param building wayberm.Feature
---@param quarter wayberm.osm.Quarter
---@return wayberm.osm.BuildingStyle
function styles.of(building, quarter)
  local tags = building.tags
  local kind = styles.types[tags.building]
    or styles.types[tags["building:part"]]
    or tags.amenity == "place_of_worship" and CHURCH
    or {}
  local height, levels = metres(tags.height or tags["building:height"]), styles.count(tags["building:levels"])
  local use = tags.building or tags["building:part"]
  local style = { is_guessed = not height and not levels, is_canopy = use == "roof" or use == "carport" }
  height = height and math.max(height, 0.5)
  levels = levels and math.max(levels, 1) or guessed_levels(building, kind, quarter)
  style.roof = (not style.is_canopy or tags["roof:shape"]) and roof_of(building, kind, levels, height) or nil
  style.eaves = height and height - (style.roof and style.roof.height or 0) or levels * styles.storey
  style.eaves = style.is_canopy and not height and (use == "roof" and 5 or 2.6) or style.eaves
  local underside = metres(tags.min_height) or (styles.count(tags["building:min_level"]) or 0) * styles.storey
  style.underside = underside > 0 and underside < style.eaves and underside or nil
  add_materials(style, building, kind, quarter)
  return style
end

return styles
