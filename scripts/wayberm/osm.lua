-- How world:import picks a profile for a way of OpenStreetMap. Change these tables, or replace `profile`.
local carriageway = require "wayberm.osm.carriageway"
local lanes = require "wayberm.osm.lanes"
local sides = require "wayberm.osm.sides"
local values = require "wayberm.osm.values"
local variants = require "wayberm.osm.variants"

-- A one-way street in town with so many lanes has them only so many metres wide.
local TOWN_LANES, TOWN_LANE_WIDTH = 4, 3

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
---@field paved? wayberm.OsmStyle the style of such a way if it has a paved `surface`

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

---@class wayberm.Osm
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
  track = {
    lane = "stock:ruts",
    lanes = 1,
    border = { "stock:verge" },
    paved = { lane = "stock:shared_lane", lanes = 1, border = { "stock:verge" } },
  },
}

---A side with a pavement, and the same with street lamps.
---@type table<string, wayberm.AnySection[]>
osm.pavements = { plain = { "stock:kerb", "stock:pavement" }, lit = { "stock:kerb", "stock:lit_pavement" } }

---By the value of `cycleway`.
---@type table<string, wayberm.AnySection>
osm.cycleways = { lane = "stock:cycle_lane", track = "stock:cycleway" }

---By the way that the cars stand.
---@type table<string, wayberm.AnySection>
osm.parking = { parallel = "stock:parking", diagonal = "stock:angled_parking", perpendicular = "stock:square_parking" }

---Lanes that do not look like their style's own, by their kind; and those whose lines serve a style that has none.
---@type table<string, wayberm.AnySection>
osm.lanes = {
  bus = "stock:bus_lane",
  turn = "stock:turn_lane",
  dashed = "stock:dashed_lane",
  lined = "stock:lined_lane",
}

---By the value of `surface`, or of the part before its colon.
---@type table<string, wayberm.AnyMaterial>
osm.surfaces = {
  asphalt = "stock:asphalt",
  chipseal = "stock:old_asphalt",
  concrete = "stock:concrete",
  paving_stones = "stock:paving",
  bricks = "stock:brick",
  sett = "stock:cobbles",
  cobblestone = "stock:cobbles",
  unhewn_cobblestone = "stock:cobbles",
  metal = "stock:steel",
  wood = "stock:timber",
}

---The same for surfaces that take no paint.
---@type table<string, wayberm.AnyMaterial>
osm.loose_surfaces = {
  unpaved = "stock:gravel",
  compacted = "stock:gravel",
  gravel = "stock:gravel",
  fine_gravel = "stock:gravel",
  pebblestone = "stock:gravel",
  rock = "stock:rock",
  dirt = "stock:dirt",
  earth = "stock:dirt",
  ground = "stock:dirt",
  mud = "stock:mud",
  sand = "stock:sand",
  grass = "stock:meadow",
  snow = "stock:snow",
}

---The style for a way's surface, and what the tags change about its lanes and shoulders.
---@return wayberm.OsmStyle, wayberm.osm.Changes
local function finish_of(tags, style)
  local surface = (tags.surface or ""):match "^[^:;]*"
  local is_paved = osm.surfaces[surface] or surface == "paved" or surface == "" and tags.tracktype == "grade1"
  style = is_paved and style.paved or style
  local finish = { material = osm.surfaces[surface] or osm.loose_surfaces[surface] }
  local own = finish.material and variants.get(style.lane).surfaces
  if own and own[1] and own[1].material == finish.material then
    finish.material = nil
  end
  if tags.lane_markings == "no" or osm.loose_surfaces[surface] then
    finish.paint = false
  end
  return style, finish
end

---The lanes that a style gives a way, what lies to their left and right, and any width that its tags leave them.
local function layout_of(tags, style, drive_on, finish)
  local left, left_width = sides.of(osm, tags, style, "left", drive_on, finish)
  local right, right_width = sides.of(osm, tags, style, "right", drive_on, finish)
  local width = values.length(tags["width:carriageway"] or tags.width or tags.est_width)
  width = width and width - left_width - right_width
  return lanes.of(tags, style, drive_on, width), { left = left, right = right }, width
end

local function build(tags, entry, drive_on)
  local style, finish = finish_of(tags, entry)
  local list, beyond, width = layout_of(tags, style, drive_on, finish)
  local is_crammed = #list >= TOWN_LANES and values.is_one_way(tags) and tags.maxspeed and sides.is_in_town(tags, style)
  finish.width = width or is_crammed and #list * TOWN_LANE_WIDTH or nil
  local keys = carriageway(osm, tags, style, list, drive_on, finish)
  keys.name = tags.highway
  for side, sections in pairs(beyond) do
    table.move(sections, 1, #sections, #keys[side] + 1, keys[side])
  end
  return variants.profile(keys)
end

-- Keys that start so say nothing of a cross-section, and differ from way to way.
local LABELS = { name = true, ref = true, alt = true, old = true, tiger = true, source = true, wikidata = true }
-- For each map that is being imported, the profiles so far by their ways' other tags.
local built = setmetatable({}, { __mode = "k" })

local function signature_of(tags)
  local parts = {}
  for key, value in pairs(tags) do
    parts[#parts + 1] = not LABELS[key:match "^%a*"] and key .. "\0" .. value or nil
  end
  table.sort(parts)
  return table.concat(parts, "\0")
end

---The profile for a way, or nil for one that cars do not use.
---@param tags table<string, string>
---@param way? wayberm.Way
---@return wayberm.AnyProfile|nil
function osm.profile(tags, way)
  local entry = tags.area ~= "yes" and osm.highways[tags.highway] or nil
  if type(entry) ~= "table" then
    local profile = entry --[[@as wayberm.AnyProfile?]]
    return profile and values.is_one_way(tags) and variants.one_way(profile) or profile
  elseif not (way and way.map) then
    return build(tags, entry, way and way.drive_on or "right")
  end
  local known, signature = built[way.map] or {}, ("%p %s"):format(entry, way.drive_on) .. signature_of(tags)
  built[way.map], known[signature] = known, known[signature] or build(tags, entry, way.drive_on)
  return known[signature]
end

---Gives the roads of an import their rules, before they are added. See osm/rules.lua.
---@param import wayberm.Import
---@return fun(roads: wayberm.Road[]) furnish
function osm.rules(import)
  return require("wayberm.osm.rules").apply(import)
end

return osm
