-- The roads of an import as a graph, along which a sign or a restriction is followed to its junction.
local graph = {}

---@class wayberm.osm.Road
---@field index integer Among the import's.
---@field keys wayberm.RoadKeys
---@field nodes wayberm.MapNode[]
---@field rank? number None where cars do not drive.

---One way along a road from one of its nodes.
---@class wayberm.osm.Arm
---@field road wayberm.osm.Road
---@field index integer Of that node.
---@field step 1|-1

---@class wayberm.osm.Graph
---@field roads wayberm.osm.Road[]
---@field arms table<integer, wayberm.osm.Arm[]> By node.
local Graph = {}
Graph.__index = Graph

---@param import wayberm.Import
---@param rank_of fun(tags: wayberm.Tags): number?
---@return wayberm.osm.Graph
function graph.new(import, rank_of)
  local self = setmetatable({ roads = {}, arms = {} }, Graph)
  for index, nodes in ipairs(import.nodes) do
    local road = { index = index, keys = import.roads[index], nodes = nodes }
    self.roads[index] = road
    for i, node in ipairs(nodes) do
      local rank = (i == 1 or node.way ~= nodes[i - 1].way) and rank_of(node.way.tags)
      road.rank = rank and math.max(rank, road.rank or rank) or road.rank
      local arms = self.arms[node.id] or {}
      self.arms[node.id] = arms
      arms[#arms + 1] = i > 1 and { road = road, index = i, step = -1 } or nil
      arms[#arms + 1] = i < #nodes and { road = road, index = i, step = 1 } or nil
    end
  end
  return self
end

---@param road wayberm.osm.Road
---@param rule wayberm.RoadRule
function graph.add_rule(road, rule)
  road.keys.rules = road.keys.rules or {}
  table.insert(road.keys.rules, rule)
end

---@param node wayberm.MapNode
---@return number[]
function graph.place(node)
  return { node.x, node.z }
end

---@param step integer
---@return "forward"|"backward"
function graph.direction(step)
  return step > 0 and "forward" or "backward"
end

---The way that an arm starts on.
---@param arm wayberm.osm.Arm
---@return wayberm.MapWay
function graph.way(arm)
  return arm.road.nodes[arm.step > 0 and arm.index or arm.index - 1].way
end

---The arm that leads back from the next node along this one.
---@param arm wayberm.osm.Arm
---@return wayberm.osm.Arm, wayberm.MapNode
function graph.far_end(arm)
  local index = arm.index + arm.step
  return { road = arm.road, index = index, step = -arm.step }, arm.road.nodes[index]
end

---The arms at a node whose roads have at least some rank, but for one.
---@param node wayberm.MapNode
---@param rank number
---@param except? wayberm.osm.Arm
---@return wayberm.osm.Arm[]
function Graph:arms_at(node, rank, except)
  local found = {}
  for _, arm in ipairs(self.arms[node.id]) do
    local is_excepted = except and arm.road == except.road and arm.index == except.index and arm.step == except.step
    found[#found + 1] = not is_excepted and arm.road.rank and arm.road.rank >= rank and arm or nil
  end
  return found
end

---Drives along an arm to the first junction of roads with at least some rank. Gives the arm that leads back from the
---last node on each road that this takes, and the distance; or nil if that is too far.
---@param arm wayberm.osm.Arm
---@param rank number
---@param reach number
---@return wayberm.osm.Arm[]?, number?
function Graph:to_junction(arm, rank, reach)
  local ends, distance = {}, 0
  while true do
    local back, node = graph.far_end(arm)
    distance = distance + math.abs(node.distance - arm.road.nodes[arm.index].distance)
    local onward = self:arms_at(node, rank, back)
    if distance > reach or #onward == 0 then
      return nil
    elseif #onward > 1 or onward[1].road ~= arm.road then
      ends[#ends + 1] = back
    end
    if #onward > 1 then
      return ends, distance
    end
    arm = onward[1]
  end
end

---Calls `visit` for each way along a road, with the indices of its first node and its last.
---@param road wayberm.osm.Road
---@param visit fun(tags: wayberm.Tags, first: integer, last: integer)
function graph.each_way(road, visit)
  local nodes, first = road.nodes, 1
  for last = 2, #nodes do
    if last == #nodes or nodes[last].way ~= nodes[first].way then
      visit(nodes[first].way.tags, first, last)
      first = last
    end
  end
end

return graph
