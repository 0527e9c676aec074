-- What a way has on one side of its lanes: a cycle lane, parking, and then a pavement or its style's border.
local values = require "wayberm.osm.values"
local variants = require "wayberm.osm.variants"

-- Metres a second from which a road has no pavements, unless its tags give it some: 70 km/h.
local COUNTRY_SPEED = 19.4

local PARKED_BESIDE = { lane = true, street_side = true, on_kerb = true, half_on_kerb = true, shoulder = true }
local CYCLE_DIRECTIONS = { yes = "forward", ["1"] = "forward", ["-1"] = "backward", no = "both" }

local sides = {}

---The value of `KEY:SIDE`, or else of `KEY:both`.
local function on_side(tags, key, side, suffix)
  suffix = suffix or ""
  return tags[key .. ":" .. values.as_mapped(tags, side) .. suffix] or tags[key .. ":both" .. suffix]
end

---@param tags wayberm.Tags
---@param style wayberm.OsmStyle
---@return boolean?
function sides.is_in_town(tags, style)
  return style.pavements and (values.speed(tags.maxspeed) or 0) < COUNTRY_SPEED and tags.maxspeed ~= "none"
end

local function has_pavement(tags, style, side)
  local value = on_side(tags, "sidewalk", side) or tags.sidewalk
  if value then
    return value ~= "no" and value ~= "none" and value ~= values.opposite[values.as_mapped(tags, side)]
  end
  return sides.is_in_town(tags, style)
end

local function border_of(osm, tags, style, side, drive_on)
  if has_pavement(tags, style, side) then
    local is_lit = side == drive_on and tags.lit ~= "no" and (tags.tunnel or "no") == "no"
    return is_lit and osm.pavements.lit or osm.pavements.plain
  end
  return side ~= drive_on and values.is_one_way(tags) and style.offside or style.border
end

---Its kind, such as "lane" or "track", and its section.
local function cycleway_of(osm, tags, side, drive_on)
  local is_one_way, value = values.is_one_way(tags), on_side(tags, "cycleway", side)
  local plain = tags.cycleway
  -- On a one-way road the plain key means the kerb side, and with `opposite_` the other.
  if plain and not value and (not is_one_way or (side == drive_on) ~= (plain:find "^opposite" ~= nil)) then
    value = plain
  end
  local kind = value and (value:match "^opposite_(.*)" or value)
  if not osm.cycleways[kind] then
    return nil
  end
  local told = CYCLE_DIRECTIONS[on_side(tags, "cycleway", side, ":oneway")]
  local direction = told == "both" and told
    or told and values.as_mapped(tags, told)
    or (kind ~= value or not is_one_way and side ~= drive_on) and "backward"
    or "forward"
  local width = values.length(on_side(tags, "cycleway", side, ":width") or tags["cycleway:width"])
  width = width and width >= 0.5 and width <= 5 and width or nil
  return kind, variants.section(osm.cycleways[kind], { direction = direction, width = width })
end

---Its section, and whether that is part of the carriageway.
local function parking_of(osm, tags, side)
  local place, old = on_side(tags, "parking", side), on_side(tags, "parking:lane", side)
  if PARKED_BESIDE[place] or place == "yes" then
    local orientation = on_side(tags, "parking", side, ":orientation")
    return osm.parking[orientation] or osm.parking.parallel, place == "lane" or place == "yes"
  end
  return not place and osm.parking[old == "marked" and "parallel" or old] or nil, true
end

---The sections beyond the lanes, and how much of the carriageway's width they take.
---@param osm wayberm.Osm
---@param tags wayberm.Tags
---@param style wayberm.OsmStyle
---@param side "left"|"right"
---@param drive_on "left"|"right"
---@param finish wayberm.osm.Changes For a shoulder.
---@return wayberm.AnySection[], number
function sides.of(osm, tags, style, side, drive_on, finish)
  local list, taken = {}, 0
  local function add(section, is_carriageway)
    list[#list + 1] = section
    taken = taken + (is_carriageway and variants.get(section).width or 0)
  end
  local kind, cycleway = cycleway_of(osm, tags, side, drive_on)
  if kind == "lane" then
    add(cycleway, true)
    cycleway = nil
  end
  local parking, is_on_road = parking_of(osm, tags, side)
  if parking then
    add(parking, is_on_road)
  end
  local has_edge = #list > 0
  for _, section in ipairs(border_of(osm, tags, style, side, drive_on)) do
    local role = variants.get(section).role
    -- No grass grows in a tunnel or on a deck.
    if role == "verge" and (tags.tunnel == "yes" or (tags.bridge or "no") ~= "no") then
      section = "stock:kerb"
    end
    if role == "pavement" and cycleway then
      add(cycleway)
      cycleway = nil
    end
    if role ~= "shoulder" then
      add(section)
    elseif not has_edge then
      add(variants.section(section, finish), true)
    end
  end
  list[#list + 1] = cycleway
  return list, taken
end

return sides
