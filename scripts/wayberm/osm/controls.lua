-- Signals, stop and give-way signs, crossings and arrows. Each is mapped on a junction's node or shortly before it, so
-- it is followed along the road to there, and becomes a rule for the arm that it arrives by.
local graph = require "wayberm.osm.graph"
local lanes = require "wayberm.osm.lanes"
local values = require "wayberm.osm.values"

-- Metres from a junction's node, within which each belongs to that junction.
local SIGN_REACH, CROSSING_REACH, ARROW_REACH = 45, 20, 25
-- Metres: a crossing any nearer would take the room in which that junction's heights are eased out.
local CROSSING_ROOM = 40
-- Metres: junctions that lie nearer are likely to be built as one, in which the link between them is no arm.
local SHORTEST_STREET = 45
-- The least rank of a street, and of any road for cars.
local STREETS, ALL = 0, -math.huge

-- Values of `traffic_signals` that do not control a junction.
local OTHER_SIGNALS = {
  blinker = true,
  continuous_green = true,
  emergency = true,
  level_crossing = true,
  no = true,
  ramp_meter = true,
}
local MARKED = { marked = true, zebra = true, uncontrolled = true, traffic_signals = true }

local controls = {}

---Adds a rule where the traffic reaches the end of each arm, since a junction may take in several of those roads.
---@param ends wayberm.osm.Arm[]
local function add_rules(ends, key, value)
  for _, back in ipairs(ends) do
    -- A one-way road has no other arm to tell from the one that it arrives by, and then yields as a whole.
    local is_whole = key == "control" and values.is_one_way(graph.way(back).tags)
    local direction = not is_whole and graph.direction(-back.step) or nil
    graph.add_rule(back.road, { at = graph.place(back.road.nodes[back.index]), direction = direction, [key] = value })
  end
end

---The nearest junction from a node along its road, as Graph:to_junction gives it. Streets go before driveways.
---@param step? integer Looks only this way.
local function nearest_junction(network, road, index, reach, step, least)
  for _, rank in ipairs(road.rank >= STREETS and { STREETS, least } or { least }) do
    local best = nil
    for _, arm in ipairs(network.arms[road.nodes[index].id]) do
      if arm.road == road and arm.index == index and (not step or arm.step == step) then
        local ends, distance = network:to_junction(arm, rank, reach)
        best, reach = ends or best, distance or reach
      elseif arm.road ~= road and arm.road.rank and arm.road.rank >= rank and not step then
        -- The road that carries on from here has this node too, and sees to its own side.
        local _, distance = network:to_junction(arm, rank, reach)
        best, reach = not distance and best or nil, distance or reach
      end
    end
    if best then
      return best
    end
  end
  return nil
end

local function control_of(tags)
  if tags.highway == "traffic_signals" then
    return not OTHER_SIGNALS[tags.traffic_signals] and "signals" or nil
  elseif tags.highway == "stop" then
    return tags.stop == "all" and "all_stop" or "stop"
  end
  return tags.highway == "give_way" and "give_way" or nil
end

---The step along a road of the traffic that a sign faces, if that is known.
local function step_of(node)
  local tags, way = node.tags, node.way.tags
  local word = tags["traffic_signals:direction"] or tags["stop:direction"] or tags.direction
  if values.is_one_way(way) then
    return 1
  end
  return word == "forward" and 1 or word == "backward" and -1 or nil
end

---A sign on the junction's own node is for its lesser roads, or for all if there are none.
local function control_at_node(road, node, control, arms)
  local highest, lowest = -math.huge, math.huge
  for _, arm in ipairs(arms) do
    highest, lowest = math.max(highest, arm.road.rank), math.min(lowest, arm.road.rank)
  end
  if control == "stop" and highest == lowest and node.tags.stop ~= "minor" then
    control = "all_stop"
  end
  local ends_here = #arms == 3 and (node == road.nodes[1] or node == road.nodes[#road.nodes])
  if control == "signals" or control == "all_stop" or road.rank < highest or highest == lowest and ends_here then
    graph.add_rule(road, { at = graph.place(node), control = control })
  end
end

---@param network wayberm.osm.Graph
---@param road wayberm.osm.Road
---@param index integer Of a node that has tags.
function controls.control(network, road, index)
  local node = road.nodes[index]
  local control = control_of(node.tags)
  if not control then
    return
  end
  local arms = network:arms_at(node, ALL)
  if #arms > 2 then
    return control_at_node(road, node, control, arms)
  end
  local is_crossing = node.tags.traffic_signals == "pedestrian_crossing" or node.tags.traffic_signals == "crossing"
  local reach, least = is_crossing and CROSSING_REACH or SIGN_REACH, control == "signals" and STREETS or ALL
  add_rules(nearest_junction(network, road, index, reach, step_of(node), least) or {}, "control", control)
end

local function is_marked(tags)
  local markings = tags["crossing:markings"]
  if tags.highway ~= "crossing" and tags.highway ~= "traffic_signals" or tags.crossing == "no" then
    return false
  end
  return markings and markings ~= "no" or not markings and (MARKED[tags.crossing] or tags.crossing_ref == "zebra")
end

local function is_at_roundabout(network, back)
  for _, arm in ipairs(network:arms_at(back.road.nodes[back.index], STREETS)) do
    if graph.way(arm).tags.junction == "roundabout" then
      return true
    end
  end
  return false
end

---Whether a node with these arms lies between two junctions that are no further apart than some length.
local function is_between(network, arms, rank, length)
  for _, arm in ipairs(arms) do
    local _, distance = network:to_junction(arm, rank, length)
    length = distance and length - distance or -1
  end
  return #arms == 2 and length >= 0
end

---Marks the crossing of a junction's arm, or makes one between junctions.
---@param network wayberm.osm.Graph
---@param road wayberm.osm.Road
---@param index integer Of a node that has tags.
---@param later wayberm.osm.Furniture
function controls.cross(network, road, index, later)
  local node = road.nodes[index]
  local has_paint = is_marked(node.tags) or false
  local has_signals = node.tags.crossing == "traffic_signals" or node.tags["crossing:signals"] == "yes"
  if not (has_paint or has_signals) then
    return
  elseif #network:arms_at(node, STREETS) > 2 then
    return has_paint and graph.add_rule(road, { at = graph.place(node), crossing = true })
  end
  local arms = network:arms_at(node, ALL)
  local ends = nearest_junction(network, road, index, CROSSING_REACH, nil, STREETS)
  if ends and has_signals and not is_at_roundabout(network, ends[#ends]) then
    add_rules(ends, "control", "signals")
  end
  if is_between(network, arms, STREETS, SHORTEST_STREET) or is_between(network, arms, ALL, SHORTEST_STREET / 2) then
    return has_paint and later:paint_crossing(road, index)
  end
  add_rules(has_paint and ends or {}, "crossing", true)
  local is_alone = #arms == 2
  for _, arm in ipairs(arms) do
    ends = ends or network:to_junction(arm, STREETS, CROSSING_REACH)
    is_alone = is_alone and not network:to_junction(arm, ALL, has_signals and CROSSING_REACH or CROSSING_ROOM)
  end
  if not ends and is_alone then
    later:crossing(road, index, has_paint, has_signals)
  elseif not ends and has_paint then
    later:paint_crossing(road, index)
  end
end

local function has_arrows(tags)
  for key in pairs(tags) do
    if key:find("turn", 1, true) == 1 then
      return true
    end
  end
  return false
end

local function arrows_of(tags, step, drive_on)
  return has_arrows(tags) and lanes.arrows(lanes.of(tags, { lanes = 2 }, drive_on), graph.direction(step)) or nil
end

---Whether the same arrows go on past a node, for so far that they are meant for a later junction.
local function go_on(network, back, arrows, drive_on)
  for _, arm in ipairs(network:arms_at(back.road.nodes[back.index], ALL, back)) do
    local way = graph.way(arm)
    local theirs = way.tags.name == graph.way(back).tags.name and arrows_of(way.tags, arm.step, drive_on)
    if theirs and table.concat(theirs, "|") == table.concat(arrows, "|") then
      return not network:to_junction(arm, STREETS, ARROW_REACH)
    end
  end
  return false
end

---A way's `turn:lanes` are for the junction at its end.
---@param network wayberm.osm.Graph
---@param road wayberm.osm.Road
---@param drive_on "left"|"right"
function controls.point_arrows(network, road, drive_on)
  graph.each_way(road, function(tags, first, last)
    for step = -1, 1, 2 do
      local arrows = arrows_of(tags, step, drive_on)
      local back = { road = road, index = step > 0 and last or first, step = -step }
      if arrows and not go_on(network, back, arrows, drive_on) then
        local onward = network:arms_at(road.nodes[back.index], ALL, back)
        local ends = #onward == 1 and network:to_junction(onward[1], ALL, ARROW_REACH) or {}
        add_rules({ back, table.unpack(ends) }, "turns", arrows)
      end
    end
  end)
end

return controls
