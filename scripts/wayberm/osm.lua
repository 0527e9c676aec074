-- How world:import picks a profile for a way of OpenStreetMap. Change entries of `highways`, or replace `profile`.
local wb = require "wayberm"

local MOST_LANES = 12
-- Kilometres an hour from which a road has no pavements, unless its tags give it some.
local COUNTRY_SPEED = 70

---How to build a kind of highway with any number of lanes. Sections are given as values or by name.
---@class wayberm.OsmStyle
---@field lane wayberm.AnySection one with no paint
---@field dashed? wayberm.AnySection one with dashes on its inner edge
---@field lined? wayberm.AnySection one with a solid line there, against oncoming traffic on a wide road
---@field lanes integer when the way has no `lanes` tag, both directions together
---@field one_way_lanes? integer the same for a one-way road; 1 by default
---@field border wayberm.AnySection[] a side with no pavement, from the lanes outward
---@field offside? wayberm.AnySection[] the same on the overtaking side of a one-way road
---@field pavements? boolean whether it has them when its tags do not say

local COUNTRY = { "stock:edge_line", "stock:verge" }
local RAILED = { "stock:edge_line", "stock:guard_rail" }

---@return wayberm.OsmStyle
local function fast_road(one_way_lanes, border)
  return {
    lane = "stock:fast_lane",
    dashed = "stock:dashed_fast_lane",
    lined = "stock:lined_lane",
    lanes = 2,
    one_way_lanes = one_way_lanes,
    border = border,
    offside = RAILED,
  }
end

---@return wayberm.OsmStyle
local function main_road(one_way_lanes, pavements)
  return {
    lane = "stock:lane",
    dashed = "stock:dashed_lane",
    lined = "stock:lined_lane",
    lanes = 2,
    one_way_lanes = one_way_lanes,
    border = COUNTRY,
    pavements = pavements,
  }
end

local osm = {}

---By the value of the `highway` tag: a style, or a profile to use as it is. Ways with no entry are left out.
---@type table<string, wayberm.OsmStyle|wayberm.AnyProfile>
osm.highways = {
  motorway = fast_road(2, { "stock:hard_shoulder", "stock:guard_rail" }),
  motorway_link = fast_road(1, RAILED),
  trunk = main_road(2),
  trunk_link = main_road(1),
  primary = main_road(2, true),
  primary_link = main_road(1),
  secondary = main_road(1, true),
  secondary_link = main_road(1),
  tertiary = main_road(1, true),
  tertiary_link = main_road(1),
  unclassified = { lane = "stock:lane", lanes = 2, border = { "stock:verge" } },
  road = { lane = "stock:lane", lanes = 2, border = { "stock:verge" } },
  residential = { lane = "stock:lane", lanes = 2, border = { "stock:kerb" }, pavements = true },
  living_street = { lane = "stock:cobbled_lane", lanes = 2, border = { "stock:kerb" } },
  service = { lane = "stock:lane", lanes = 1, border = {} },
  track = "stock:farm_track",
}

---A side with a pavement, and the same with street lamps.
---@type table<string, wayberm.AnySection[]>
osm.pavements = { plain = { "stock:kerb", "stock:pavement" }, lit = { "stock:kerb", "stock:lit_pavement" } }

local ONE_WAY = { yes = true, ["true"] = true, ["1"] = true, ["-1"] = true, reverse = true, reversible = true }
local OPPOSITE = { left = "right", right = "left", forward = "backward", backward = "forward" }

local function is_one_way(tags)
  if tags.oneway then
    return ONE_WAY[tags.oneway]
  end
  return tags.highway == "motorway" or tags.junction == "roundabout" or tags.junction == "circular"
end

---A road runs the way that its traffic does, so the tags of a way with `oneway=-1` have their sides swapped.
local function as_mapped(tags, side)
  return (tags.oneway == "-1" or tags.oneway == "reverse") and OPPOSITE[side] or side
end

local function lane_count(text)
  local count = tonumber((text or ""):match "^%d+" or "")
  return count and math.floor(math.min(count, MOST_LANES))
end

---The direction of each lane, from left to right.
local function directions(tags, style, drive_on)
  local total = lane_count(tags.lanes) ~= 0 and lane_count(tags.lanes) or nil
  local counts = { forward = lane_count(tags["lanes:forward"]), backward = lane_count(tags["lanes:backward"]) }
  if is_one_way(tags) then
    counts = { forward = total or style.one_way_lanes or 1, backward = 0 }
  else
    local known = counts.forward or counts.backward
    local both = total or known and known + 1 or style.lanes
    counts.backward = counts.backward or (known and math.max(both - known, 1) or both // 2)
    counts.forward = counts.forward or math.max(both - counts.backward, 1)
    if counts.forward == 0 or counts.backward == 0 then
      return { "both" }
    end
  end
  local list = {}
  for _, direction in ipairs(drive_on == "left" and { "forward", "backward" } or { "backward", "forward" }) do
    for _ = 1, counts[direction] do
      list[#list + 1] = direction
    end
  end
  return list
end

local function has_pavement(tags, style, side)
  side = as_mapped(tags, side)
  local value = tags["sidewalk:" .. side] or tags["sidewalk:both"] or tags.sidewalk
  if value then
    return value ~= "no" and value ~= "none" and value ~= OPPOSITE[side]
  end
  local speed, unit = (tags.maxspeed or ""):match "^(%d+)%s*(%a*)"
  return style.pavements and (tonumber(speed or "") or 0) * (unit == "mph" and 1.6 or 1) < COUNTRY_SPEED
end

local function border(tags, style, side, drive_on)
  if has_pavement(tags, style, side) then
    local is_lit = side == drive_on and tags.lit ~= "no" and (tags.tunnel or "no") == "no"
    return is_lit and osm.pavements.lit or osm.pavements.plain
  end
  return side ~= drive_on and is_one_way(tags) and style.offside or style.border
end

local directed_lanes = setmetatable({}, { __mode = "k" })

---The section with its lanes running one way, on whichever side it lies.
local function directed(section, direction)
  section = type(section) == "string" and wb.get(section) or section
  local variants = directed_lanes[section] or {}
  directed_lanes[section] = variants
  if not variants[direction] then
    local lanes = {}
    for i, lane in ipairs(section.lanes or {}) do
      lanes[i] = { from = lane.from, to = lane.to, kind = lane.kind, direction = direction }
    end
    variants[direction] = section:with { lanes = lanes }
  end
  return variants[direction]
end

---The lanes, with the way's line in their middle. Each paints the line between itself and its inner neighbour.
local function carriageway(style, lanes, drive_on)
  local keys, middle = { left = {}, right = {} }, (#lanes + 1) / 2
  for i, direction in ipairs(lanes) do
    local side, section = i < middle and "left" or "right", style.lane
    if i > middle or i <= middle - 1 then
      local is_divider = #lanes > 2 and lanes[i < middle and i + 1 or i - 1] ~= direction
      section = is_divider and style.lined or style.dashed or section
    end
    if i == middle then
      keys.center = directed(section, direction)
    else
      local by_side = side == drive_on and "forward" or "backward"
      section = direction == by_side and section or directed(section, direction)
      table.insert(keys[side], side == "left" and 1 or #keys.right + 1, section)
    end
  end
  return keys
end

local profiles = setmetatable({}, { __mode = "v" })

---The profile for a way, or nil for one that cars do not use.
---@param tags table<string, string>
---@param way? wayberm.Way
---@return wayberm.AnyProfile|nil
function osm.profile(tags, way)
  local style = tags.area ~= "yes" and osm.highways[tags.highway] or nil
  if type(style) ~= "table" then
    return style --[[@as wayberm.AnyProfile?]]
  end
  local drive_on = way and way.drive_on or "right"
  local keys = carriageway(style, directions(tags, style, drive_on), drive_on)
  keys.name = tags.highway
  local signature = { keys.name, ("%p"):format(keys.center) }
  for _, side in ipairs { "left", "right" } do
    local sections = border(tags, style, side, drive_on)
    table.move(sections, 1, #sections, #keys[side] + 1, keys[side])
    signature[#signature + 1] = side
    for _, section in ipairs(keys[side]) do
      signature[#signature + 1] = type(section) == "string" and section or ("%p"):format(section)
    end
  end
  local known = table.concat(signature, " ")
  local profile = profiles[known] or wb.profile(keys)
  profiles[known] = profile
  return profile
end

return osm
