-- Gives the roads of a map their ranks and their `rules`. Each step is a function, which a mod may replace.
local access = require "wayberm.osm.access"
local controls = require "wayberm.osm.controls"
local earthworks = require "wayberm.osm.earthworks"
local furniture = require "wayberm.osm.furniture"
local graph = require "wayberm.osm.graph"
local restrictions = require "wayberm.osm.restrictions"
local turning = require "wayberm.osm.turning"
local values = require "wayberm.osm.values"

local rules = {}

---The `rank` of each `highway` that cars use. Those from 0 up are streets, at whose junctions signs are looked for.
---@type table<string, number>
rules.ranks = {
  motorway = 10,
  trunk = 8,
  primary = 6,
  secondary = 4,
  tertiary = 2,
  motorway_link = 1.5,
  trunk_link = 1.4,
  primary_link = 1.3,
  secondary_link = 1.2,
  tertiary_link = 1.1,
  unclassified = 1,
  residential = 1,
  road = 1,
  living_street = 0.5,
  service = -1,
  track = -2,
}

local ROUNDABOUT_RANK, PRIORITY_ROAD_RANK = 11, 9

local function rank_of(tags)
  local rank = rules.ranks[tags.highway]
  if rank and tags.junction == "roundabout" or rank and tags.junction == "circular" then
    return ROUNDABOUT_RANK
  end
  local has_priority = tags.priority_road == "designated" or tags.priority_road == "yes_unposted"
  return rank and has_priority and math.max(rank, PRIORITY_ROAD_RANK) or rank
end

---The ranges of a road over which something that its ways' tags give stays the same, and is not nil.
---@return { from: number[]?, to: number[]?, value: any }[]
local function ranges_of(road, value_of)
  local ranges, before = {}, nil
  graph.each_way(road, function(tags, first, last)
    local value = value_of(tags)
    if value and value ~= before then
      ranges[#ranges + 1] = { value = value, from = first > 1 and graph.place(road.nodes[first]) or nil }
    end
    if value then
      ranges[#ranges].to = last < #road.nodes and graph.place(road.nodes[last]) or nil
    end
    before = value
  end)
  return ranges
end

local function limits_of(road, direction)
  return ranges_of(road, function(tags)
    return values.speed_limit(tags, values.is_one_way(tags) and "forward" or direction)
  end)
end

local function is_whole(ranges)
  return #ranges == 1 and not ranges[1].from and not ranges[1].to
end

---@param road wayberm.osm.Road
function rules.limit_speeds(road)
  local limits = { limits_of(road, "forward"), limits_of(road, "backward") }
  if is_whole(limits[1]) and is_whole(limits[2]) and limits[1][1].value == limits[2][1].value then
    road.keys.speed_limit = limits[1][1].value
    return
  end
  for i, direction in ipairs { "forward", "backward" } do
    for _, range in ipairs(limits[i]) do
      graph.add_rule(road, { from = range.from, to = range.to, direction = direction, speed_limit = range.value })
    end
  end
end

---@param road wayberm.osm.Road
function rules.close(road)
  local closures = ranges_of(road, function(tags)
    local kinds = access.closed_kinds(tags)
    return kinds[1] and table.concat(kinds, ";")
  end)
  for _, range in ipairs(closures) do
    graph.add_rule(road, { from = range.from, to = range.to, closed = true, kinds = values.split(range.value, ";") })
  end
end

---@param road wayberm.osm.Road
---@param index integer
---@param later wayberm.osm.Furniture
function rules.bar(road, index, later)
  local node = road.nodes[index]
  local kinds = access.closed_kinds(node.tags, node.tags.barrier)
  if kinds[1] then
    graph.add_rule(road, { at = graph.place(node), closed = true, kinds = kinds })
    later:barrier(road, index, kinds)
  end
end

---A narrow way crosses the pavement by itself. A driveway does so however wide its tags make it.
---@param road wayberm.osm.Road
function rules.cross_pavements(road)
  for _, node in ipairs { road.nodes[1], road.nodes[#road.nodes] } do
    local tags = node.way.tags
    if tags.service == "driveway" and (tags.lanes or tags.width) then
      graph.add_rule(road, { at = graph.place(node), driveway = true })
    end
  end
end

rules.control = controls.control
rules.cross = controls.cross
rules.point_arrows = controls.point_arrows
rules.restrict_turns = restrictions.apply
rules.add_turning_places = turning.apply
rules.style = earthworks.style

---@param import wayberm.Import
---@return fun(roads: wayberm.Road[]) furnish Adds the paint and the models, once the roads are there.
function rules.apply(import)
  local network, later = graph.new(import, rank_of), furniture.new(import.world)
  for _, road in ipairs(network.roads) do
    road.keys.rank = road.keys.rank or road.rank
    rules.limit_speeds(road)
    rules.close(road)
    rules.cross_pavements(road)
    for index, node in ipairs(road.nodes) do
      if node.tags and node.tags.barrier then
        rules.bar(road, index, later)
      end
      if node.tags and road.rank then
        rules.control(network, road, index)
        rules.cross(network, road, index, later)
      end
    end
    rules.point_arrows(network, road, import.world.drive_on or "right")
  end
  rules.restrict_turns(network, import)
  rules.add_turning_places(network, import, later)
  for i, keys in ipairs(import.roads) do
    rules.style(keys, import.tags[i])
  end
  return function(roads)
    later:build(roads)
  end
end

return rules
