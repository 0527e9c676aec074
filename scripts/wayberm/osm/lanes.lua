-- The lanes of a way, from `lanes` and its kin, and from the keys that end in `:lanes` and have a value for each.
local access = require "wayberm.osm.access"
local values = require "wayberm.osm.values"

local MOST_LANES = 12
-- Metres of carriageway that each lane needs, where no tag counts them.
local NARROWEST_LANE = 2.3

---@class wayberm.osm.Lane
---@field direction? wayberm.LaneDirection None for a lane in the middle that both directions turn from.
---@field kind "car"|"bus"|"hov"|"turn"
---@field turns? string Its arrow, as a road's rule takes it.
---@field width? number
---@field keeps? table<string, boolean> The sides, as its driver has them, to which it may not be left.

local lanes = {}

local ARROWS = {
  left = "left",
  slight_left = "left",
  sharp_left = "left",
  through = "straight",
  right = "right",
  slight_right = "right",
  sharp_right = "right",
  reverse = "back",
}
local KEEPS = { no = { left = true, right = true }, not_left = { left = true }, not_right = { right = true } }
KEEPS.only_right, KEEPS.only_left = KEEPS.not_left, KEEPS.not_right

local function count_of(text)
  local count = text and tonumber(text:match "^%d+" or "")
  return count and math.floor(math.min(count, MOST_LANES))
end

---A key's value for one direction of the road. On a one-way road it needs no suffix.
local function directed(tags, key, direction)
  local is_all = direction == "forward" and values.is_one_way(tags)
  return tags[key .. ":" .. values.as_mapped(tags, direction)] or is_all and tags[key] or nil
end

local function has_lists(tags)
  for key in pairs(tags) do
    if key:find(":lanes", 1, true) then
      return true
    end
  end
  return false
end

---The values of `KEY:lanes`, from the driver's left. Such a list has cycle lanes in it, which `lanes` does not count.
local function list_of(tags, key, direction, count)
  local text = directed(tags, key .. ":lanes", direction)
  local list = text and values.split(text, "|") or {}
  local cycle_lanes = #list ~= count and text and directed(tags, "bicycle:lanes", direction)
  local marks = cycle_lanes and values.split(cycle_lanes, "|") or {}
  for i = #marks == #list and #list or 0, 1, -1 do
    if marks[i] == "designated" then
      table.remove(list, i)
    end
  end
  return (not count or #list == count) and list or {}
end

---How many lanes one direction has, by its own tag or by the length of its arrows' list.
local function count_towards(tags, direction)
  local listed = directed(tags, "turn:lanes", direction) and #list_of(tags, "turn", direction)
  return count_of(tags["lanes:" .. values.as_mapped(tags, direction)])
    or listed and listed > 0 and math.min(listed, MOST_LANES)
    or nil
end

local function has_contraflow_bus_lane(tags)
  for _, key in ipairs { "busway", "busway:left", "busway:right" } do
    if tags[key] == "opposite_lane" then
      return true
    end
  end
  return tags["oneway:bus"] == "no" or tags["oneway:psv"] == "no"
end

local function count_one_way(tags, style, total, fitting)
  local has_buses = has_contraflow_bus_lane(tags) and total ~= 1
  local against = has_buses and math.max(count_towards(tags, "backward") or 1, 1) or 0
  local forward = total and total - against or count_towards(tags, "forward")
  return math.max(forward or math.min(style.one_way_lanes or 1, fitting), 1), against, 0
end

---How many run forward and backward, and lie between those. With none backward, one lane serves both directions.
local function count_two_way(tags, style, total, fitting)
  local forward, backward = count_towards(tags, "forward"), count_towards(tags, "backward")
  local has_middle = tags["turn:lanes:both_ways"] or tags["turn:both_ways"] or tags.centre_turn_lane == "yes"
  local is_one_left = total and forward and backward and total - forward - backward == 1
  local middle = count_of(tags["lanes:both_ways"]) or (has_middle or is_one_left) and 1 or 0
  local known = forward or backward
  local usual = fitting < math.huge and math.min(math.max(style.lanes, 2), fitting) or style.lanes
  local both = total and total - middle or known and known + 1 or middle > 0 and 2 or usual
  if tags.oneway == "alternating" or both < 2 and not (forward and backward) then
    return 1, 0, 0
  end
  backward = backward or (known and math.max(both - known, 1) or both // 2)
  forward = forward or math.max(both - backward, 1)
  if forward == 0 or backward == 0 then
    return 1, 0, 0
  end
  return forward, backward, middle
end

local function arrow_of(text)
  local words = {}
  for _, word in ipairs(values.split(text, ";")) do
    words[#words + 1] = ARROWS[word]
  end
  return words[1] and table.concat(words, " ") or "none"
end

local function read_lists(tags, direction, group)
  local function each(key)
    return ipairs(list_of(tags, key, direction, #group))
  end
  for i, value in each "turn" do
    group[i].turns = arrow_of(value)
  end
  for i, value in each "width" do
    group[i].width = values.length(value)
  end
  for i, value in each "change" do
    group[i].keeps = KEEPS[value]
  end
  local is_closed, designated = {}, {}
  for _, key in ipairs(access.keys.car) do
    for i, value in each(key) do
      if is_closed[i] == nil and value ~= "" then
        is_closed[i] = access.excludes(value, "car")
      end
    end
  end
  for _, key in ipairs { "hov", "psv", "bus" } do
    for i, value in each(key) do
      designated[i] = value == "designated" and (key == "hov" and key or "bus") or designated[i]
    end
  end
  for i, lane in ipairs(group) do
    lane.kind = is_closed[i] ~= false and designated[i] or is_closed[i] and "bus" or "car"
  end
end

---How many of one direction's lanes the tags keep for buses, without saying which.
local function count_bus_lanes(tags, direction, drive_on)
  local own = count_of(directed(tags, "lanes:bus", direction) or directed(tags, "lanes:psv", direction))
  local side = values.as_mapped(tags, direction == "forward" and drive_on or values.opposite[drive_on])
  local busway = tags["busway:" .. side] or tags["busway:both"] or tags.busway
  return own or (count_of(tags["lanes:bus"] or tags["lanes:psv"]) or busway == "lane" and 2 or 0) // 2
end

local function count_cars(group)
  local count = 0
  for _, lane in ipairs(group) do
    count = count + (lane.kind == "car" and 1 or 0)
  end
  return count
end

---Whether cars may use the way, but not in this direction.
local function is_for_buses(tags, direction)
  if values.is_one_way(tags) then
    return direction == "backward"
  end
  return access.is_closed(tags, "car", direction) and not access.is_closed(tags, "car", values.opposite[direction])
end

---The lanes of one direction, from the driver's left.
local function group_of(tags, direction, count, drive_on)
  local group = {}
  for i = 1, count do
    group[i] = { direction = direction, kind = "car" }
  end
  if count == 0 then
    return group
  elseif has_lists(tags) then
    read_lists(tags, direction, group)
  end
  local arrow = count == 1 and directed(tags, "turn", direction)
  group[1].turns = group[1].turns or arrow and arrow_of(arrow) or nil
  for i = 1, count_cars(group) == count and math.min(count_bus_lanes(tags, direction, drive_on), count) or 0 do
    group[drive_on == "left" and i or count + 1 - i].kind = "bus"
  end
  -- Only the access tags close a direction to cars.
  local kind = is_for_buses(tags, direction) and "bus" or count_cars(group) == 0 and "car"
  for _, lane in ipairs(group) do
    lane.kind = kind or lane.kind
  end
  return group
end

---The lanes from the left of the road to its right.
---@param tags wayberm.Tags
---@param style { lanes: integer, one_way_lanes: integer? }
---@param drive_on "left"|"right"
---@param width? number Of them all.
---@return wayberm.osm.Lane[]
function lanes.of(tags, style, drive_on, width)
  local total = count_of(tags.lanes) ~= 0 and count_of(tags.lanes) or nil
  local is_one_way, fitting = values.is_one_way(tags), width and math.floor(width / NARROWEST_LANE) or math.huge
  local forward, backward, middle = (is_one_way and count_one_way or count_two_way)(tags, style, total, fitting)
  if backward == 0 and not is_one_way then
    local only = is_for_buses(tags, "backward") and "forward" or is_for_buses(tags, "forward") and "backward"
    return { { direction = only or "both", kind = "car" } }
  end
  local list, counts = {}, { forward = forward, backward = backward }
  for place, direction in ipairs(drive_on == "left" and { "forward", "backward" } or { "backward", "forward" }) do
    local group = group_of(tags, direction, counts[direction], drive_on)
    for i = 1, #group do
      list[#list + 1] = group[direction == "forward" and i or #group + 1 - i]
    end
    for _ = 1, place == 1 and middle or 0 do
      list[#list + 1] = { kind = "turn" }
    end
  end
  return list
end

---The arrows of the car lanes that run one way, from the driver's left, or nil if they have none.
---@param list wayberm.osm.Lane[]
---@param direction "forward"|"backward"
---@return string[]?
function lanes.arrows(list, direction)
  local arrows, has_any = {}, false
  for _, lane in ipairs(list) do
    if lane.direction == direction and lane.kind == "car" then
      table.insert(arrows, direction == "forward" and #arrows + 1 or 1, lane.turns or "none")
      has_any = has_any or (lane.turns or "none") ~= "none"
    end
  end
  return has_any and arrows or nil
end

return lanes
