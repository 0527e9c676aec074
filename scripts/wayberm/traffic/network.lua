-- The lane graph as traffic uses it: a way for each lane, and for each U-turn at a dead end.
--
-- Most turns from the wrong lane are left out, lanes are cut off at the edge of the area, and on a single-track road
-- each direction keeps to its own side. After an edit the graph is read again, and ways that are as they were are kept.
local exits = require "wayberm.traffic.exits"
local lines = require "wayberm.traffic.lines"

local PASSING_DISTANCE = 2.44 -- metres between the middles of oncoming cars: a little more than overlaps.lua asks
local WIDEST_DIVIDER = 1 -- metres between two lanes, over which a car still turns round
local SHORTEST_WEAVE = 20 -- metres of lane, on less than which nobody can change lanes
local CLIP_STEP = 2 -- metres, to which the edge of the area is found

---@class wayberm.traffic.Way
---@field id any
---@field kind wayberm.traffic.Kind
---@field lane? wayberm.Lane None for a U-turn.
---@field line wayberm.Lane|wayberm.traffic.Line
---@field first number Where it starts on its line.
---@field length number
---@field shape string Changes whenever its line does, though its lane does not.
---@field speed_limit number
---@field road? wayberm.Road
---@field turn? string
---@field control? string
---@field stop_s? number Where a turn waits.
---@field next wayberm.traffic.Way[]
---@field previous wayberm.traffic.Way[]
---@field inner? wayberm.traffic.Way Its neighbour towards the middle of the road.
---@field outer? wayberm.traffic.Way
---@field exit? wayberm.Vec3 See exits.lua.
---@field legs wayberm.traffic.Leg[] Of all who are on it or plan to be.
---@field chords wayberm.traffic.Chord[] See overlaps.lua, for the next two as well.
---@field areas wayberm.traffic.Area[]
---@field forks wayberm.traffic.Area[]
---@field boxes? number[][] See path.lua.
---@field profile? wayberm.traffic.Profile See speeds.lua.
---@field drop? number See lane_changes.lua.

---A lane on its way to becoming a way.
---@class wayberm.traffic.Draft
---@field lane wayberm.Lane
---@field from number
---@field to number
---@field offsets number[] To the right, at each end.
---@field next wayberm.traffic.Draft[]
---@field previous wayberm.traffic.Draft[]
---@field back? wayberm.traffic.Draft Into which it turns round.
---@field way wayberm.traffic.Way

---@class wayberm.traffic.Network
---@field world wayberm.World
---@field kind wayberm.traffic.Kind
---@field area? number[]
---@field speed number Where a lane has no limit.
---@field side integer 1 where traffic keeps right, and -1 where it keeps left.
---@field lanes wayberm.Lane[]
---@field ways wayberm.traffic.Way[]
---@field by_id table<any, wayberm.traffic.Way>
---@field entries wayberm.traffic.Way[] Those that nothing leads into.
---@field reaches number[] The length of the ways up to and with each.
local Network = {}
Network.__index = Network

---The part of a lane that is in an area, if any is. A turn is in it whole, or not at all.
---@return number? from
---@return number? to
local function clip(lane, area)
  local length = lane.length
  local function is_inside(s)
    local x, _, z = lane:point(s)
    return not area or x >= area[1] and z >= area[2] and x <= area[3] and z <= area[4]
  end
  if not area or not lane.road then
    return is_inside(length / 2) and 0 or nil, length
  end
  local steps, from, to = math.ceil(length / CLIP_STEP), nil, nil
  for i = 0, steps do
    local s = i == steps and length or length * i / steps
    if is_inside(s) then
      from, to = from or s, s
    end
  end
  return from ~= to and from or nil, to
end

---The leftmost lane of the road that a turn leads to.
local function destination(turn)
  local lane = turn.next[1] or turn
  while lane.left do
    lane = lane.left
  end
  return lane
end

---What follows a lane. Turns from the wrong lane count only where there is no other, or no room to get in lane.
local function turns_from(lane)
  local all, turns, is_reached = lane.next, {}, {}
  for _, turn in ipairs(all) do
    turns[#turns + 1] = not turn.changes_lane and turn or nil
  end
  if #turns < #all and (#turns == 0 or lane.length < SHORTEST_WEAVE) then
    for _, turn in ipairs(turns) do
      is_reached[destination(turn)] = true
    end
    for _, turn in ipairs(all) do
      turns[#turns + 1], is_reached[destination(turn)] = not is_reached[destination(turn)] and turn or nil, true
    end
  end
  return turns
end

---@return wayberm.traffic.Draft[] drafts
---@return table<wayberm.Lane, wayberm.traffic.Draft> by_lane
local function make_drafts(lanes, area)
  local onward, is_used = {}, {}
  for _, lane in ipairs(lanes) do
    onward[lane] = turns_from(lane)
    for _, following in ipairs(onward[lane]) do
      is_used[following] = true
    end
  end
  local drafts, by_lane = {}, {}
  for _, lane in ipairs(lanes) do
    if is_used[lane] or not lane.changes_lane then
      local from, to = clip(lane, area)
      by_lane[lane] = from and { lane = lane, from = from, to = to, offsets = { 0, 0 }, next = {}, previous = {} }
      drafts[#drafts + 1] = by_lane[lane]
    end
  end
  for _, draft in ipairs(drafts) do
    for _, lane in ipairs(draft.to == draft.lane.length and onward[draft.lane] or {}) do
      local following = by_lane[lane]
      if following and following.from == 0 then
        table.insert(draft.next, following)
        table.insert(following.previous, draft)
      end
    end
  end
  return drafts, by_lane
end

---Moves lanes that lie too near to an oncoming one towards the kerb, and with them the turns that join them.
---@param roads wayberm.traffic.Draft[][] the lanes of each road
local function keep_to_the_side(roads, drafts, side)
  for _, road in ipairs(roads) do
    local starts = {}
    for _, draft in ipairs(road) do
      local start = draft.lane:at(0)
      local place = math.floor(start.road_s * 10 + 0.5)
      starts[place] = { draft = draft, sample = start, others = starts[place] }
    end
    for _, draft in ipairs(road) do
      local finish = draft.lane:at(draft.lane.length)
      local start = starts[math.floor(finish.road_s * 10 + 0.5)]
      while start do
        local offset = (PASSING_DISTANCE - (start.sample.position - finish.position):length()) / 2
        if offset > 0 and start.sample.forward:dot(finish.forward) < 0 then
          draft.offsets[2], start.draft.offsets[1] = offset * side, offset * side
        end
        start = start.others
      end
    end
  end
  -- Where lanes meet, all take the greatest offset. The second round brings it to a lane's siblings.
  for _ = 1, 2 do
    for _, draft in ipairs(drafts) do
      for _, following in ipairs(draft.next) do
        local offset = side * math.max(side * draft.offsets[2], side * following.offsets[1])
        draft.offsets[2], following.offsets[1] = offset, offset
      end
    end
  end
end

---The oncoming lane that starts right beside the end of one, with no median between them.
---@return wayberm.traffic.Draft?
local function find_oncoming(draft, road)
  local finish, best, least = draft.lane:at(draft.to), nil, math.huge
  for _, other in ipairs(road) do
    local start = other.lane:at(other.from)
    local step = start.position - finish.position
    local gap = math.abs(step:dot(finish.right)) - (draft.lane.width + other.lane.width) / 2
    if start.forward:dot(finish.forward) < -0.5 and gap < WIDEST_DIVIDER and step:length() < math.min(least, 10) then
      best, least = other, step:length()
    end
  end
  return best
end

---Pairs the lanes at each dead end, from the middle of the road outward, and cuts them short to leave room to turn.
local function plan_u_turns(self, road, by_lane)
  local outward = self.side > 0 and "right" or "left"
  for _, draft in ipairs(road) do
    local back = #draft.next == 0 and not draft.back and find_oncoming(draft, road)
    local turning, room = {}, 0
    while back and draft and #draft.next == 0 and not draft.back do
      draft.back, turning[#turning + 1], room = back, draft, room + draft.lane.width
      draft, back = self.kind.drives and by_lane[draft.lane[outward]], by_lane[back.lane[outward]] or back
    end
    for i, each in ipairs(turning) do
      local into = each.back
      if #into.previous == 0 then
        each.to = each.to - math.min(room + 0.5, (each.to - each.from) / 2)
        if i == 1 or into ~= turning[i - 1].back then
          into.from = into.from + math.min(room + 0.5, (into.to - into.from) / 2)
        end
      end
    end
  end
end

---Lists the way that was there before if it is still the same, and otherwise has one made.
---@param make fun(): table
---@return wayberm.traffic.Way
local function add_way(self, known, id, lane, shape, make)
  local way = known[id]
  if not (way and way.lane == lane and way.shape == shape) then
    way = make()
    way.id, way.lane, way.shape, way.kind = id, lane, shape, self.kind
    way.legs, way.chords, way.areas, way.forks = {}, {}, {}, {}
  end
  way.next, way.previous, way.drop = {}, {}, nil
  self.ways[#self.ways + 1], self.by_id[id] = way, way
  return way
end

local function add_lane(self, known, draft)
  local lane, from, to, offsets = draft.lane, draft.from, draft.to, draft.offsets
  draft.way = add_way(self, known, lane.id, lane, table.concat({ from, to, offsets[1], offsets[2] }, " "), function()
    local way = { line = lane, first = from, length = to - from, road = lane.road, turn = lane.turn }
    if offsets[1] ~= 0 or offsets[2] ~= 0 then
      way.line = lines.beside(lane, from, to, offsets[1], offsets[2])
      way.first, way.length = 0, way.line.length
    end
    way.speed_limit = self.kind.drives and lane.speed_limit or self.speed
    way.control, way.stop_s = lane.control, lane.stop_s and lane.stop_s * way.length / math.max(lane.length, 1e-6)
    return way
  end)
end

local function link(way, following)
  table.insert(way.next, following)
  table.insert(following.previous, way)
end

local function add_u_turn(self, known, draft)
  local way, back = draft.way, draft.back.way
  local from, to = lines.position(way, way.length), lines.position(back, 0)
  local u_turn = add_way(self, known, "back from " .. way.id, nil, ("%s %s"):format(from, to), function()
    local finish = draft.lane:at(draft.to)
    local line = lines.u_turn(from, to, finish.forward, finish.right * self.side)
    return { line = line, first = 0, length = line.length, speed_limit = way.speed_limit, turn = "back" }
  end)
  link(way, u_turn)
  link(u_turn, back)
end

---@return wayberm.traffic.Draft[][]
local function group_by_road(drafts)
  local roads, of_road = {}, {}
  for _, draft in ipairs(drafts) do
    local road = draft.lane.road
    if road then
      of_road[road] = of_road[road] or {}
      roads[#roads + 1] = #of_road[road] == 0 and of_road[road] or nil
      table.insert(of_road[road], draft)
    end
  end
  return roads
end

---Reads the lane graph, and says whether it has changed.
---@return boolean
function Network:read()
  local lanes = self.world:lanes { kind = self.kind.lanes, area = self.area }
  local is_same = #lanes == #self.lanes
  for i, lane in ipairs(lanes) do
    is_same = is_same and lane == self.lanes[i]
  end
  if is_same then
    return false
  end
  local drafts, by_lane = make_drafts(lanes, self.area)
  local roads, known = group_by_road(drafts), self.by_id
  if self.kind.drives then
    keep_to_the_side(roads, drafts, self.side)
  end
  for _, road in ipairs(roads) do
    plan_u_turns(self, road, by_lane)
  end
  self.lanes, self.ways, self.by_id, self.entries, self.reaches = lanes, {}, {}, {}, {}
  for _, draft in ipairs(drafts) do
    add_lane(self, known, draft)
  end
  for _, draft in ipairs(drafts) do
    local way, left, right = draft.way, by_lane[draft.lane.left], by_lane[draft.lane.right]
    way.inner, way.outer = left and left.way, right and right.way
    if self.side < 0 then
      way.inner, way.outer = way.outer, way.inner
    end
    for _, following in ipairs(draft.next) do
      link(way, following.way)
    end
    if draft.back then
      add_u_turn(self, known, draft)
    end
  end
  exits.find(self.ways)
  for i, way in ipairs(self.ways) do
    self.reaches[i] = (self.reaches[i - 1] or 0) + way.length
    self.entries[#self.entries + 1] = #way.previous == 0 and way or nil
  end
  return true
end

---It is empty until it is read.
---@param world wayberm.World
---@param kind wayberm.traffic.Kind
---@param area? number[]
---@param speed? number
---@return wayberm.traffic.Network
return function(world, kind, area, speed)
  local network = { world = world, kind = kind, area = area, speed = speed or kind.speed }
  network.side = world.drive_on == "left" and -1 or 1
  network.lanes, network.ways, network.by_id, network.entries, network.reaches = {}, {}, {}, {}, {}
  return setmetatable(network, Network)
end
