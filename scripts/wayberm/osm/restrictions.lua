-- Turn restrictions. A relation names ways, and a road's rule takes a path of the nodes that roads name. So each
-- relation is followed through the graph: along its `from` way, over its `via` node or ways, into its `to` way.
local access = require "wayberm.osm.access"
local graph = require "wayberm.osm.graph"
local values = require "wayberm.osm.values"

-- Metres within which a node may have been merged into another.
local SAME_NODE = 1
-- Arms in one path, each of which may add three nodes to it; and in the search for one relation, however tangled.
local LONGEST_PATH, MOST_STEPS = 80, 1000

local restrictions = {}

---What a relation asks of one kind of traffic, such as "no_left_turn". Those that hold only at times are left out.
local function rule_for(tags, kind)
  local excepted = {}
  for _, word in ipairs(values.split(tags.except or "", ";")) do
    excepted[word] = true
  end
  for _, key in ipairs(access.keys[kind]) do
    local rule = tags["restriction:" .. key] or tags.type == "restriction:" .. key and tags.restriction
    if rule or excepted[key] then
      return not excepted[key] and rule or nil
    end
  end
  return tags.type == "restriction" and kind ~= "foot" and not (tags.hour_on or tags.day_on) and tags.restriction or nil
end

---@class wayberm.osm.Members
---@field from table<integer, boolean>
---@field to table<integer, boolean>
---@field via table<integer, boolean> Of its ways, those that became part of a road.
---@field via_count integer
---@field node? wayberm.Vec3

---Nil if the map lacks one of them, or one is no road.
---@return wayberm.osm.Members?
local function members_of(relation, arms_by_way, map)
  local members = { from = {}, to = {}, via = {}, via_count = 0 }
  for _, member in ipairs(relation.members) do
    local role = member.role
    if role == "via" and member.type == "node" then
      members.node = map:position(member.id)
      if not members.node then
        return nil
      end
    elseif member.type == "way" and (role == "from" or role == "to" or role == "via") and arms_by_way[member.id] then
      members.via_count = members.via_count + (role == "via" and not members.via[member.id] and 1 or 0)
      members[role][member.id] = true
    end
  end
  return next(members.from) and next(members.to) and members or nil
end

---@class wayberm.osm.Search
---@field network wayberm.osm.Graph
---@field members wayberm.osm.Members
---@field group { rule: string, kinds: string[] }
---@field turns table[] What it has found.
---@field steps integer How many more it may take.

local function is_same_arm(a, b)
  return a.road == b.road and a.index == b.index and a.step == b.step
end

---Notes the turns at the end of some arms. Where `only_` leaves several ways on, the others are banned one by one.
---@param search wayberm.osm.Search
local function add_turns(search, arms, back, node)
  local rule, way, named, others = search.group.rule, graph.way(back).id, {}, {}
  for _, arm in ipairs(search.network.arms[node.id]) do
    local next_way, turns_back = graph.way(arm).id, is_same_arm(arm, back)
    local is_meant = next_way ~= way or search.members.node and turns_back == (rule:find "u_turn$" ~= nil)
    table.insert(search.members.to[next_way] and is_meant and named or others, arm)
  end
  local is_only = rule:find "^only_" ~= nil
  for _, arm in ipairs(is_only and #named > 1 and others or named) do
    local turn = { arms = { table.unpack(arms) }, kinds = search.group.kinds, mandatory = is_only and #named == 1 }
    table.insert(turn.arms, arm)
    table.insert(search.turns, turn)
  end
end

---Goes on from a list of arms by each `via` way that it has not taken yet, depth first.
---@param search wayberm.osm.Search
local function follow(search, arms, left)
  local back, node = graph.far_end(arms[#arms])
  local way, via = graph.way(back).id, search.members.node
  if left == 0 and (not via or math.abs(via.x - node.x) + math.abs(via.z - node.z) < 2 * SAME_NODE) then
    add_turns(search, arms, back, node)
  end
  for _, arm in ipairs(#arms < LONGEST_PATH and search.network.arms[node.id] or {}) do
    local next_way = graph.way(arm).id
    local is_new = search.steps > 0 and search.members.via[next_way] and not is_same_arm(arm, back)
    for _, taken in ipairs(is_new and arms or {}) do
      is_new = is_new and (next_way == way or graph.way(taken).id ~= next_way) and taken ~= arm
    end
    if is_new then
      arms[#arms + 1], search.steps = arm, search.steps - 1
      follow(search, arms, next_way == way and left or left - 1)
      arms[#arms] = nil
    end
  end
end

---The indices among a road's points of those that name a node, by that node's index among the road's nodes.
local function named_points(road)
  if not road.named then
    local points, next_point = road.keys.points, 1
    road.named = {}
    for index, node in ipairs(road.nodes) do
      while points[next_point] and not points[next_point].node do
        next_point = next_point + 1
      end
      if points[next_point] and points[next_point].node == node.id then
        road.named[index], next_point = next_point, next_point + 1
      end
    end
    road.named[#road.nodes] = road.named[#road.nodes] or road.named[1] and #points + 1
  end
  return road.named
end

---The points of the link that an arm lies on, from the named one behind it to the one ahead.
local function link_of(arm)
  local named, points, ends = named_points(arm.road), arm.road.keys.points, {}
  for i, step in ipairs { -arm.step, arm.step } do
    local index, laps = i == 1 and arm.index or arm.index + step, 0
    while not named[index] and math.abs(laps) < 2 do
      index = index + step
      if not arm.road.nodes[index] then
        index, laps = step > 0 and 1 or #arm.road.nodes, laps + step
      end
    end
    ends[i] = (named[index] or 1) + laps * #points
  end
  local link = {}
  for i = ends[1], ends[2], arm.step do
    link[#link + 1] = points[(i - 1) % #points + 1]
  end
  return link
end

---Two links between the same nodes cannot be told apart, so each is given nodes of its own where it has the points.
local function name_twins(network, arm, names)
  local own = link_of(arm)
  for _, other in ipairs(network.arms[own[1].node] or {}) do
    local link = link_of(other)
    local is_twin = link[#link].node == own[#own].node and link[2] ~= own[2]
    for _, twin in ipairs(is_twin and { link, own } or {}) do
      for i = 2, math.min(3, #twin - 1) do
        names[twin[i]] = true
      end
    end
  end
end

---Whoever comes by the first of some links, and goes on by the others.
local function path_of(links)
  local nodes, starts = {}, {}
  for i, link in ipairs(links) do
    local is_new = i == 1 or link[1] ~= links[i - 1][1] or link[2] ~= links[i - 1][2]
    for k = i == 1 and 1 or 2, is_new and #link or 0 do
      nodes[#nodes + 1] = link[k].node
    end
    starts[#starts + 1] = is_new and #nodes or nil
  end
  if #starts < 2 then
    return nil
  end
  -- Of the first link only its last part counts, and of the last its first.
  return table.move(nodes, starts[1] - 1, starts[#starts - 1] + 1, 1, {})
end

local function index_by_way(network)
  local arms_by_way = {}
  for _, road in ipairs(network.roads) do
    for index = 1, #road.nodes - 1 do
      local arms = arms_by_way[road.nodes[index].way.id] or {}
      arms_by_way[road.nodes[index].way.id] = arms
      arms[#arms + 1] = { road = road, index = index, step = 1 }
      arms[#arms + 1] = { road = road, index = index + 1, step = -1 }
    end
  end
  return arms_by_way
end

---The kinds of lane that a relation binds, by what it asks of them.
local function kinds_by_rule(tags)
  local groups, by_rule = {}, {}
  for _, kind in ipairs(access.kinds) do
    local rule = rule_for(tags, kind)
    if rule and (rule:find "^no_" or rule:find "^only_") then
      groups[#groups + 1] = not by_rule[rule] and { rule = rule, kinds = {} } or nil
      by_rule[rule] = by_rule[rule] or groups[#groups]
      table.insert(by_rule[rule].kinds, kind)
    end
  end
  return groups
end

---Lists the turns that a relation names. False if its members are all there, and do not join.
local function list_turns(network, relation, members, arms_by_way, turns)
  local groups, count = kinds_by_rule(relation.tags), #turns
  for _, group in ipairs(groups) do
    local search = { network = network, members = members, group = group, turns = turns, steps = MOST_STEPS }
    for _, member in ipairs(relation.members) do
      for _, arm in ipairs(member.role == "from" and member.type == "way" and arms_by_way[member.id] or {}) do
        follow(search, { arm }, members.via_count)
      end
    end
  end
  return #groups == 0 or #turns > count
end

---Ids that no node of the map has.
local function give_names(network, names, map)
  local id = math.mininteger // 2
  for _, road in ipairs(next(names) and network.roads or {}) do
    for _, point in ipairs(road.keys.points) do
      if names[point] then
        repeat
          id = id + 1
        until not map:position(id)
        point.node = id
      end
    end
  end
end

---@param network wayberm.osm.Graph
---@param import wayberm.Import
function restrictions.apply(network, import)
  local arms_by_way, turns, broken, names = nil, {}, {}, {}
  for relation in import.map:elements("relation", "type") do
    if relation.tags.type:find "^restriction" then
      arms_by_way = arms_by_way or index_by_way(network)
      local members = members_of(relation, arms_by_way, import.map)
      broken[#broken + 1] = members and not list_turns(network, relation, members, arms_by_way, turns) and relation.id
        or nil
    end
  end
  for _, turn in ipairs(turns) do
    turn.links = {}
    for i, arm in ipairs(turn.arms) do
      turn.links[i] = link_of(arm)
      name_twins(network, arm, names)
    end
  end
  give_names(network, names, import.map)
  for _, turn in ipairs(turns) do
    local path = path_of(turn.links)
    if path then
      graph.add_rule(turn.arms[1].road, { path = path, mandatory = turn.mandatory, kinds = turn.kinds })
    end
  end
  if broken[1] then
    local text = "%d turn restriction(s) were skipped, since their members do not join; the first is relation %d"
    import.warn(text:format(#broken, broken[1]))
  end
end

return restrictions
