-- Buildings from their outlines. Each stands on the ground that it has, and gives way to the roads: a road beside it
-- trims its outline, and one that passes through it or under it gets a passage.
local Site = require "wayberm.osm.features.site"
local make_model = require "wayberm.osm.features.building_model"
local osm = require "wayberm.osm"
local paths = require "wayberm.osm.features.paths"
local styles = require "wayberm.osm.features.building_styles"
local wb = require "wayberm"

local f = wb.field
local buildings = {}

---Metres from the carriageway to a wall: at least, and where the road has a pavement and the building can spare it.
buildings.margin, buildings.pavement = 0.5, 2.3

-- Metres: the side of the squares by which buildings are found, of which three by three are a quarter.
local SQUARE = 70
-- Metres: how far a wall goes below the ground, which roads may cut away, and how far the floor lies over it.
local FOUNDATION, PLINTH = 3, 0.25
-- Metres: how near a road may trim a building, with its corners; be its street; and cut its ground away.
local CORNER_REACH, STREET_REACH, CUT_REACH = 3, 8, 20
-- Metres over a road, over a path, and over a road in a tunnel; and under a deck.
local HEADROOM, PATH_HEADROOM, TUNNEL_HEADROOM, DECK = 4.8, 3, 7, 2.5
-- A building gives up no more than this share of its area to a pavement.
local MOST_LOST = 0.3
local THINNEST, SMALLEST, LONGEST = 1.2, 2, 2000
-- Metres round a town's buildings that are paved; and from the sea, where that is near enough to be its harbour.
local YARD, QUAY, HARBOUR = 9, 45, 160

---@class wayberm.osm.Building: wayberm.Feature
---@field region wayberm.Region
---@field quarter? wayberm.osm.Quarter
---@field parts? wayberm.Region[]
---@field whole? wayberm.osm.Building Of a part.

local function is_building(tags)
  local is_buried = tags.location == "underground" or tags.parking == "underground"
  is_buried = is_buried or (tonumber(tags.layer or "") or 0) < 0 and not tags["building:levels"] and not tags.height
  return (Site.is_set(tags.building) or Site.is_set(tags["building:part"])) and not is_buried
end

function buildings.find(site)
  return site:areas(is_building, "building", "building:part")
end

local function is_part(building)
  return Site.is_set(building.tags["building:part"]) and not Site.is_set(building.tags.building)
end

local function square_of(x, z)
  return math.floor(x / SQUARE) * 0x1000000 + math.floor(z / SQUARE)
end

---Gives each building its `quarter`. Squares with no building, as at sea or past the map's edge, count by half.
local function survey_quarters(features)
  local squares = {}
  for _, building in ipairs(features) do
    local x0, z0, x1, z1 = table.unpack(building.region.bounds)
    local key, levels = square_of((x0 + x1) / 2, (z0 + z1) / 2), styles.count(building.tags["building:levels"])
    local square = squares[key] or { area = 0, levels = 0, counted = 0 }
    squares[key], building.square = square, key
    square.area = square.area + (is_part(building) and 0 or building.region.area)
    square.levels, square.counted = square.levels + math.min(levels or 0, 12), square.counted + (levels and 1 or 0)
  end
  for key, square in pairs(squares) do
    local area, ground, levels, counted = 0, 0, 0, 0
    for i = 0, 8 do
      local other = squares[key + (i % 3 - 1) * 0x1000000 + i // 3 - 1]
      ground = ground + SQUARE * SQUARE * (other and 1 or 0.5)
      if other then
        area, levels, counted = area + other.area, levels + other.levels, counted + other.counted
      end
    end
    square.quarter = { coverage = area / ground, levels = counted >= 3 and levels / counted or nil }
  end
  for _, building in ipairs(features) do
    building.quarter = squares[building.square].quarter
  end
end

function buildings.shape(site, features)
  survey_quarters(features)
  local all, urban = {}, {}
  for i, building in ipairs(features) do
    all[i], urban[#urban + 1] = building.region, styles.is_urban(building, building.quarter) and building.region or nil
  end
  if urban[1] and site.built.land_cover then
    site.land:cover("town", f.below(f.regions { regions = urban, reach = YARD + 2 }, YARD, 3))
    if site.shore then
      local is_harbour = f.below(f.regions { regions = urban, reach = HARBOUR + 10 }, HARBOUR, 10)
      site.land:cover("town", is_harbour * f.below(site.shore, QUAY, 3) * f.below(f.slope, 15, 4))
    end
  end
  if all[1] then
    site.walls = site.land:clear(all)
  end
end

---Gives each building the `parts` that lie in it, and each of those its `whole`.
local function match_parts(features)
  local parts = {}
  for _, part in ipairs(features) do
    if is_part(part) then
      local middle = part.region:box().center
      local key = square_of(middle.x, middle.z)
      parts[key] = parts[key] or {}
      table.insert(parts[key], part)
    end
  end
  for _, building in ipairs(next(parts) and features or {}) do
    local x0, z0, x1, z1 = table.unpack(building.region.bounds)
    for x = x0 // SQUARE, is_part(building) and -math.huge or math.min(x1, x0 + LONGEST) // SQUARE do
      for z = z0 // SQUARE, math.min(z1, z0 + LONGEST) // SQUARE do
        for _, part in ipairs(parts[square_of((x + 0.5) * SQUARE, (z + 0.5) * SQUARE)] or {}) do
          local u0, v0, u1, v1 = table.unpack(part.region.bounds)
          local may_overlap = not part.whole and u0 < x1 and u1 > x0 and v0 < z1 and v1 > z0
          if may_overlap and (part.region * building.region).area > part.region.area / 2 then
            part.whole, building.parts = building, building.parts or {}
            table.insert(building.parts, part.region)
          end
        end
      end
    end
  end
end

local function without_slivers(region)
  return region * region:offset(-THINNEST / 2):offset(THINNEST / 2 + 0.01)
end

local function trimmed(site, region, roads)
  if not roads[1] then
    return region
  end
  local keys = { area = region.bounds, roads = roads, margin = buildings.margin, verge = buildings.pavement }
  local left = region - site.world:road_region(keys)
  if left.area < (1 - MOST_LOST) * region.area then
    keys.verge = 0
    left = region - site.world:road_region(keys)
  end
  return left.area > region.area - 0.01 and region or without_slivers(left)
end

local function is_covered(tags)
  return Site.is_set(tags.tunnel) or Site.is_set(tags.covered)
end

---The room that a road needs over it if it passes through a building, or nil if it trims the building instead.
local function headroom_of(near, tags, building, massing, style)
  local is_path = tags.highway and not osm.highways[tags.highway]
  local is_raised = style.underside or style.is_canopy or (tonumber(building.tags.layer or "") or 0) > 0
  local drives_in = tags.highway == "service" and building.region:contains(near.position)
  if is_covered(tags) or is_raised or drives_in or near.high + HEADROOM < massing.floor then
    return is_path and PATH_HEADROOM or tags.tunnel == "yes" and TUNNEL_HEADROOM or HEADROOM
  end
end

---Sorts the roads near a building into those that trim it and those that pass through it.
local function sort_roads(site, building, massing, style)
  local beside, through, ceiling = {}, {}, -math.huge
  for _, near in ipairs(site.world:roads_near(massing.region, CORNER_REACH)) do
    local tags = site.tags[near.road] or {}
    local headroom = headroom_of(near, tags, building, massing, style)
    local is_footway = paths.style_of(tags) and not is_covered(tags)
    local rise = style.roof and style.roof.height or 0
    if
      Site.is_set(tags.bridge)
      and near.distance < 0
      and style.is_guessed
      and near.low - DECK - rise > massing.floor + styles.storey
    then
      massing.eaves = math.min(massing.eaves, near.low - DECK - rise)
    end
    local is_clear = near.low - DECK >= massing.eaves + rise - 0.01
      or near.high + (headroom or HEADROOM) <= massing.bottom
    if not is_clear and not is_footway then
      if headroom and style.is_guessed and near.distance < 0 then
        massing.eaves = math.max(massing.eaves, near.high + headroom + (style.is_canopy and 0.5 or styles.storey))
      end
      local fits = headroom and near.high + headroom + 0.4 < massing.eaves
      table.insert(fits and through or beside, near.road)
      ceiling = fits and math.max(ceiling, near.high + headroom) or ceiling
    end
  end
  return beside, through, ceiling
end

---The bare ground at a building; the height of its nearest street, and the lowest; and how deep their cuts may reach.
local function ground_of(site, building)
  if not building.ground then
    local heights = site:heights(building.region)
    local ground = { low = heights[1], high = heights[#heights], lowest = heights[1], cut = heights[1] }
    for _, near in ipairs(site.world:roads_near(building.region, CUT_REACH)) do
      local tags = site.tags[near.road] or {}
      local is_open = tags.tunnel ~= "yes" or near.s < CUT_REACH or near.s > near.road.length - CUT_REACH
      ground.cut = is_open and math.min(ground.cut, near.low + math.max(near.distance - STREET_REACH / 2, 0))
        or ground.cut
      if near.distance < STREET_REACH and not Site.is_set(tags.bridge) and tags.tunnel ~= "yes" then
        ground.lowest, ground.street = math.min(ground.lowest, near.low), ground.street or near.position.y
      end
    end
    building.ground, ground.street = ground, ground.street or ground.low
  end
  return building.ground
end

---A map measures a height from the lowest ground. A guessed one counts from the middle of the slope.
local function massing_of(site, building, region, style)
  local ground = ground_of(site, building.whole or building)
  local base = style.is_guessed and (ground.low + math.max(ground.high, ground.street)) / 2 or ground.low
  local lift = (building.tags.height or style.is_canopy) and 0 or PLINTH
  local eaves = math.max(base + lift + style.eaves, ground.high + math.min(style.eaves, styles.storey - 0.5))
  -- Storeys are laid from the street's, so that its windows are whole.
  local street = math.min(math.max(ground.street, ground.lowest), eaves - styles.storey) + lift
  local floor = street - (street - ground.lowest + 1) // style.storey * style.storey
  local massing = { region = region, floor = floor, street = street, eaves = eaves }
  massing.bottom = math.min(floor, ground.lowest, ground.cut) - FOUNDATION
  if style.underside then
    massing.bottom, massing.floor = ground.low + style.underside, ground.low + style.underside
  end
  return massing
end

local INHERITED = { "building:colour", "building:material", "roof:colour", "roof:material", "name" }

---Builds one. It only asks the world, and leaves the edit to the site.
---@param site wayberm.Site
---@param building wayberm.osm.Building
function buildings.add(site, building)
  local region, whole = building.region, building.whole
  for _, key in ipairs(whole and INHERITED or {}) do
    building.tags[key] = building.tags[key] or whole and whole.tags[key]
  end
  local x0, z0, x1, z1 = table.unpack(region.bounds)
  if x1 - x0 > LONGEST or z1 - z0 > LONGEST then
    return site:skip(building)
  end
  -- A building with parts is built only where it has none, and is no higher there than it need be.
  region = building.parts and without_slivers(region - wb.region { regions = building.parts }) or region
  local style = styles.of(building, building.quarter or { coverage = 0 })
  style.eaves = building.parts and math.min(style.eaves, 3 * styles.storey) or style.eaves
  local massing = massing_of(site, building, region, style)
  local beside, through, ceiling = sort_roads(site, building, massing, style)
  massing.region = trimmed(site, region, beside)
  if massing.region.area < SMALLEST then
    return
  end
  local standing = trimmed(site, massing.region, through)
  massing.passage = standing ~= massing.region and { region = standing, ceiling = ceiling } or nil
  local name = building.tags.name or ("%s %d"):format(building.type, building.id)
  local model, position = make_model(name, massing, style)
  if model then
    site:add("place", { model = model, position = position })
  end
end

function buildings.build(site, features)
  match_parts(features)
  for _, building in ipairs(features) do
    buildings.add(site, building)
  end
end

return buildings
