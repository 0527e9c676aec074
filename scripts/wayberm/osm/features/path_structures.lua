-- Footbridges and underpasses. They are laid out among the map's roads, whose heights are fitted to give them headroom.
local Site = require "wayberm.osm.features.site"
local lines = require "wayberm.osm.features.lines"

local structures = {}

-- Metres.
local LONGEST_UNDERPASS = 120
-- Metres that a path must lie under a street or over it, and within which it lies on one that it joins.
local UNDER, OVER, LEVEL = 3.5, 4.8, 0.75
-- The same at its ends. The stairs that start there would tie it into the street's junction.
local AT_AN_END = 7
-- Metres: how far a junction may reach past its roads, and the step at which that is checked.
local MARGIN, STEP = 2, 3

---@param tags wayberm.Tags
---@return boolean
function structures.is_one(tags)
  local is_passage = tags.tunnel == "building_passage" or tags.tunnel == "covered"
  return Site.is_set(tags.bridge) or Site.is_set(tags.tunnel) and not is_passage
end

---Those among some paths that are to be built. One that runs along a street is that street's pavement.
---@param site wayberm.Site
---@param ways wayberm.Feature[]
---@return wayberm.Feature[]
function structures.choose(site, ways)
  local candidates, chosen = {}, {}
  for _, way in ipairs(ways) do
    local tags = way.tags
    local is_part_of_street = (tags.footway or tags.cycleway or tags.path) == "sidewalk" or tags.is_sidepath == "yes"
    candidates[#candidates + 1] = structures.is_one(tags) and not is_part_of_street and way or nil
  end
  local streets = lines.streets_near(site, candidates)
  for _, way in ipairs(candidates) do
    local length, _, longest = lines.measure(way.points, streets)
    local is_too_deep = Site.is_set(way.tags.tunnel) and length > LONGEST_UNDERPASS
    chosen[#chosen + 1] = longest < lines.widest_street and not is_too_deep and way or nil
  end
  return chosen
end

local function blocks_at(site, road, place, is_path, under, over)
  local found, height = site.world:roads_near(place, MARGIN), nil
  for _, near in ipairs(found) do
    height = near.road == road and near.position.y or height
  end
  for _, near in ipairs(height and found or {}) do
    local rise = height - near.position.y
    if not is_path(site.tags[near.road] or {}) and rise > -under and rise < over and math.abs(rise) > LEVEL then
      return true
    end
  end
  return false
end

local function blocks(site, road, is_path)
  local points = road.points
  for _, point in ipairs { points[1], points[#points] } do
    if blocks_at(site, road, { point[1], point[2] }, is_path, AT_AN_END, AT_AN_END) then
      return true
    end
  end
  for i = 2, #points do
    local x, z, dx, dz = points[i][1], points[i][2], points[i - 1][1] - points[i][1], points[i - 1][2] - points[i][2]
    local steps = 1 + math.sqrt(dx * dx + dz * dz) // STEP
    for k = 0, steps do
      if blocks_at(site, road, { x + dx * k / steps, z + dz * k / steps }, is_path, UNDER, OVER) then
        return true
      end
    end
  end
  return false
end

---Those that the fit has left in the way of cars.
---@param site wayberm.Site
---@param is_path fun(tags: wayberm.Tags): any
---@return table<wayberm.Road, boolean>
function structures.blocking(site, is_path)
  local found = {}
  for road, tags in pairs(site.tags) do
    found[road] = is_path(tags) and structures.is_one(tags) and blocks(site, road, is_path) or nil
  end
  return found
end

return structures
