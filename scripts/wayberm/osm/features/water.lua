-- Lakes, rivers, pools and piers. A body of water takes its level from the land round it, and the terrain is then
-- shaped to hold it. A river is cut into reaches, each with a level of its own.
local Site = require "wayberm.osm.features.site"
local sea = require "wayberm.osm.features.sea"
local sheets = require "wayberm.osm.features.sheets"
local values = require "wayberm.osm.values"
local wb = require "wayberm"

local f = wb.field
local water = {}

---@type table<string, wayberm.AnyMaterial?>
water.materials = {
  sea = nil,
  inland = nil,
  pool = wb.material { name = "pool", color = "#3b86a0", roughness = 0.1 },
  pier = "stock:concrete",
}

---Metres, for each `waterway` that has no `width`.
---@type table<string, number>
water.widths = { river = 12, canal = 8, stream = 2.5, drain = 1.5, ditch = 1.5 }

---Metres from the low side of the land down to the water.
water.freeboard = 0.8

local FLOWING = { river = true, canal = true, stream = true, ditch = true, drain = true, lock = true }
local PIERS = { pier = 2.5, breakwater = 6, groyne = 2 }
-- Metres. A sheet runs on under its bank by the first, and the bank meets the land within the second.
local UNDER_BANK, BANK = 1, 14
local WIDEST, SHORTEST_REACH, LEAST_FALL = 500, 12, 0.5
-- Metres. A brook is wider under a bridge, since a road looks for water only every four metres.
local STREET_WIDTH, UNDER_BRIDGE = 11, 1.2
-- Metres round a pier, which keep it within the reach of a placed model.
local LONGEST_SLAB = 3900
local FREE = 1e5

local function is_pool(tags)
  return tags.leisure == "swimming_pool" or tags.amenity == "swimming_pool" or tags.amenity == "fountain"
end

local function is_open(tags)
  local is_hidden = Site.is_set(tags.tunnel) or Site.is_set(tags.covered) or Site.is_set(tags.building)
  return not is_hidden and (tags.location or "outdoor") == "outdoor" and not Site.is_set(tags.indoor)
end

local function is_pier_area(tags, is_closed)
  return PIERS[tags.man_made] and is_closed and tags.area ~= "no"
end

local function is_area(tags, is_closed)
  local is_water = tags.natural == "water" or tags.waterway == "riverbank" or tags.waterway == "dock"
  is_water = is_water or tags.landuse == "reservoir" or tags.landuse == "basin"
  return is_open(tags) and (is_water or is_pool(tags)) or is_pier_area(tags, is_closed)
end

local function is_line(tags, is_closed)
  local is_watercourse = water.widths[tags.waterway] and is_open(tags) and not Site.is_set(tags.bridge)
  return is_watercourse or tags.natural == "coastline" or PIERS[tags.man_made] and not is_pier_area(tags, is_closed)
end

function water.find(site)
  local found = site:areas(is_area, "natural", "waterway", "landuse", "leisure", "amenity", "man_made")
  return site:lines(found, is_line, "natural", "waterway", "man_made")
end

local function region_of(feature, usual_width, least_width)
  local width = math.min(math.max(values.length(feature.tags.width) or usual_width or 0, least_width), WIDEST)
  return feature.region or wb.region { lines = { feature.points }, width = width }
end

local function percentile(sorted, share)
  return sorted[1 + math.floor(share * (#sorted - 1))]
end

---Gives a region one level if the land round it allows, and else each of its halves.
local function add_reaches(site, region, is_flowing, reaches)
  if region.area < 1 then
    return
  end
  local heights, width = site:heights(region), 2 * region.area / region.perimeter
  local fall = percentile(heights, 0.7) - percentile(heights, 0.1)
  local is_long = region:box().length > math.max(SHORTEST_REACH, 6 * width)
  if is_flowing and is_long and fall > math.max(LEAST_FALL, width / 8) then
    for _, half in ipairs { sheets.halves(region) } do
      for _, polygon in ipairs(half:polygons()) do
        add_reaches(site, wb.region(polygon), true, reaches)
      end
    end
  else
    table.insert(reaches.regions, region)
    table.insert(reaches.values, percentile(heights, 0.15) - water.freeboard)
  end
end

local function is_on_ground(tags)
  return not Site.is_set(tags.bridge) and not Site.is_set(tags.tunnel) and not Site.is_set(tags.ford)
end

local function is_bridge(tags)
  return Site.is_set(tags.bridge)
end

---The streets keep their ground, so a brook with no bridge passes under one as in a culvert.
local function inland_regions(site, lakes, rivers, salt)
  local still, flowing = wb.region { regions = lakes }, wb.region { regions = rivers }
  local dry = site:streets(STREET_WIDTH, is_on_ground, { still, flowing })
  flowing = flowing + (flowing * site:streets(STREET_WIDTH, is_bridge, { flowing })):offset(UNDER_BRIDGE)
  still = still:offset(UNDER_BANK) - dry - salt
  return still, flowing:offset(UNDER_BANK) - dry - still - salt
end

local function shape_inland(site, still, flowing)
  local reaches = { regions = {}, values = {}, reach = BANK + 2 }
  for _, region in ipairs { still, flowing } do
    for _, polygon in ipairs(region:polygons()) do
      add_reaches(site, wb.region(polygon), region == flowing, reaches)
    end
  end
  for i, region in ipairs(reaches.regions) do
    sheets.fill(site, region, { level = reaches.values[i], material = water.materials.inland })
  end
  local level, distance = f.regions(reaches), f.regions { regions = { still + flowing }, reach = BANK }
  local bed, edge, top = { -2.2, -0.8 }, { -UNDER_BANK, 0 }, water.freeboard
  local highest = { { -BANK, -3 }, bed, edge, { 0.5, top }, { 4, top + 2.5 }, { BANK - 1, 20 }, { BANK, FREE } }
  local lowest = { { -5, -FREE }, { -4, -3 }, bed, edge, { 0.5, 0.4 }, { 2, 0.4 }, { BANK - 1, -10 }, { BANK, -FREE } }
  site.land:reshape(
    f.min(f.max(site.land.height, level + f.curve(distance, lowest)), level + f.curve(distance, highest))
  )
  site.land:cover("dirt", f.below(distance, -UNDER_BANK / 2, 1))
  return level
end

---A solid slab, which reaches down from its top.
local function add_slab(site, name, region, top, depth, material)
  local x, z = table.unpack(region.bounds)
  local origin = wb.vec3(x // 1, top - depth, z // 1)
  if region.area > 0 and region.perimeter < LONGEST_SLAB then
    local part = { prism = { outline = region:move(-origin), height = depth }, material = material }
    site:add("place", { model = wb.model { name = name, parts = { part }, solid = true }, position = origin })
  end
end

local function add_pool(site, region)
  local heights = site:heights(region)
  local top = heights[#heights] + 0.15
  add_slab(site, "pool", region:offset(0.6), top, top - heights[1] + 2, "stock:plaster")
  add_slab(site, "pool", region, top + 0.02, 0.1, water.materials.pool)
end

local function add_pier(site, feature, level_at)
  local region = region_of(feature, PIERS[feature.tags.man_made], 1)
  local middle = region:box().center
  local is_wide = region.area > 2 * region.perimeter or feature.tags.man_made ~= "pier"
  local top = level_at(middle.x, middle.z) + (is_wide and sea.freeboard - 0.1 or 0.6)
  add_slab(site, "pier", region, top, is_wide and 12 or 0.9, water.materials.pier)
end

local function sorted(site, features)
  local lists = { coasts = {}, lakes = {}, rivers = {}, pools = {}, piers = {} }
  for _, feature in ipairs(features) do
    local tags = feature.tags
    if tags.natural == "coastline" and feature.points then
      table.insert(lists.coasts, feature)
    elseif PIERS[tags.man_made] then
      table.insert(lists.piers, feature)
    elseif is_pool(tags) and feature.region then
      table.insert(lists.pools, feature.region)
    else
      local is_flowing = feature.points or FLOWING[tags.water] or tags.waterway == "riverbank"
      table.insert(
        is_flowing and lists.rivers or lists.lakes,
        region_of(feature, water.widths[tags.waterway], site.land.cell)
      )
    end
  end
  return lists
end

function water.shape(site, features)
  local lists, salt, sea_level, levels = sorted(site, features), wb.region {}, 0, nil
  if lists.coasts[1] then
    salt, sea_level = sea.shape(site, lists.coasts, water.materials.sea)
  end
  if lists.lakes[1] or lists.rivers[1] then
    local still, flowing = inland_regions(site, lists.lakes, lists.rivers, salt)
    levels = shape_inland(site, still, flowing)
  end
  for _, pier in ipairs(lists.piers) do
    add_pier(site, pier, function(x, z)
      local inland = levels and levels:at(x, z) or 0
      return salt:contains { x, z } and sea_level or inland ~= 0 and inland or site:height(x, z) - sea.freeboard
    end)
  end
  for _, pool in ipairs(lists.pools) do
    add_pool(site, pool)
  end
  if lists.pools[1] then
    site.land:clear(lists.pools)
  end
end

return water
