-- The ways that a road user plans to take.
--
-- Places on a path are measured as on an odometer, from wherever the user was put down. A path is a list of legs,
-- and each way lists the legs that lie on it, so a user sees both who is on a way and who is coming.
local path = {}

local SIGHT, LEAST_SIGHT = 9, 12 -- seconds and lengths of its own that a user plans ahead, to be seen coming
local STANDING_MARGIN = 0.5 -- metres to spare, for a user to stand between two boxes
local LONGEST_PASSAGE = 2000 -- metres: ends the search where there is nowhere to stand at all
local WEIGHTS = { straight = 1.5, back = 0.2 } -- how gladly a turn is taken; 1 for any other
local USUAL_TURN = 35 -- metres: a longer one, which holds its junction for longer, is taken less gladly
local TRAIL = 12 -- lanes that a car remembers, for turn restrictions that span several junctions
path.EPSILON = 0.01

---@class wayberm.traffic.Leg
---@field way wayberm.traffic.Way
---@field start number Where on the user's path the way starts.
---@field user wayberm.RoadUser
---@field has_halted? boolean At its stop sign.

---A run of boxes with no room to stand between them. It is entered only when it can be driven to its end.
---@class wayberm.traffic.Passage
---@field from number
---@field to number
---@field next_from? number Where the next one starts, if that is known.
---@field has_room_since? number See rules.lua.
---@field waits wayberm.traffic.Wait[] See reservations.lua, for the next three as well.
---@field number? number
---@field signal? wayberm.Lane
---@field is_void? boolean

---The ranges of a way in which nobody may stand: its conflict areas, and a junction from its line on.
---@param way wayberm.traffic.Way
---@return number[][]
function path.boxes(way)
  if not way.boxes then
    local boxes, from, to = {}, math.min(way.stop_s or 0, way.length - 0.1), 0
    for i, area in ipairs(way.areas) do
      boxes[i], to = { area.from, area.to }, math.max(to, area.to)
    end
    if way.control and (way.control ~= "priority" or way.kind.drives and #boxes > 0) then
      boxes[#boxes + 1] = { from, (way.kind.drives or to <= from) and way.length or to }
    end
    table.sort(boxes, function(a, b)
      return a[1] < b[1] or a[1] == b[1] and a[2] < b[2]
    end)
    way.boxes = { boxes[1] }
    for _, box in ipairs(boxes) do
      local last = way.boxes[#way.boxes]
      if box[1] > last[2] then
        way.boxes[#way.boxes + 1] = box
      else
        last[2] = math.max(last[2], box[2])
      end
    end
  end
  return way.boxes
end

---Whether a range lies on a way, and out of every box and fork.
---@param way wayberm.traffic.Way
---@param from number
---@param to number
---@return boolean
function path.is_plain(way, from, to)
  for _, box in ipairs(path.boxes(way)) do
    if box[1] < to and box[2] > from then
      return false
    end
  end
  for _, fork in ipairs(way.forks) do
    if fork.to > from then
      return false
    end
  end
  return from >= 0 and to <= way.length
end

---Makes a user visible on a way.
---@param user wayberm.RoadUser
---@param way wayberm.traffic.Way
---@param start number
---@return wayberm.traffic.Leg
function path.make_leg(user, way, start)
  local leg = { way = way, start = start, user = user }
  way.legs[#way.legs + 1] = leg
  return leg
end

---@param leg wayberm.traffic.Leg
function path.drop_leg(leg)
  local legs = leg.way.legs
  for i = 1, #legs do
    if legs[i] == leg then
      table.remove(legs, i)
      return
    end
  end
end

---@param user wayberm.RoadUser
---@return number
function path.finish(user)
  local last = user.path[#user.path]
  return last.start + last.way.length
end

---@param user wayberm.RoadUser
---@param way wayberm.traffic.Way
function path.append(user, way)
  user.path[#user.path + 1] = path.make_leg(user, way, path.finish(user))
end

---Forgets all but the first so many legs.
---@param user wayberm.RoadUser
---@param count integer
function path.cut(user, count)
  while #user.path > count do
    path.drop_leg(table.remove(user.path))
  end
  user.exit, user.passage = nil, nil
  user.trail = count > 0 and user.trail or {}
end

local function is_on_path(user, way)
  for _, leg in ipairs(user.path) do
    if leg.way == way then
      return true
    end
  end
  return false
end

---Whether a way leads back to where a user's path has already been, as round a roundabout.
local function closes_loop(user, way)
  for _, area in ipairs(way.areas) do
    if is_on_path(user, area.other) then
      return true
    end
  end
  return is_on_path(user, way) or is_on_path(user, way.next[1])
end

---Whether a car that goes on from its path by a turn breaks no restriction.
local function is_allowed(user, way)
  local lanes = table.move(user.trail, 1, #user.trail, 1, {})
  for _, leg in ipairs(user.path) do
    lanes[#lanes + 1] = leg.way.lane
  end
  lanes[#lanes + 1] = way.lane
  return user.scene.world:allows(lanes)
end

---One of some ways, at random. One that is banned, loops, or leads to an exit in view, is taken only if all are.
---@param user wayberm.RoadUser
---@param ways wayberm.traffic.Way[]
---@return wayberm.traffic.Way?
function path.choose(user, ways)
  local chosen, total = nil, 0
  for _, way in ipairs(ways) do
    local weight = (WEIGHTS[way.turn] or 1) * (way.turn and USUAL_TURN / math.max(way.length, USUAL_TURN) or 1)
    if #ways > 1 then
      weight = way.exit and user.scene:is_in_view(way.exit) and 1e-12 or closes_loop(user, way) and 1e-6 or weight
      weight = user.kind.drives and not is_allowed(user, way) and weight * 1e-18 or weight
    end
    total = total + weight
    chosen = user.scene:random() * total <= weight and way or chosen
  end
  return chosen
end

---Says whether the path has grown or found its end.
local function extend(user, to)
  local has_changed = false
  while not user.exit and path.finish(user) < to do
    local way = path.choose(user, user.path[#user.path].way.next)
    if way then
      path.append(user, way)
    else
      user.exit = path.finish(user)
    end
    has_changed = true
  end
  return has_changed
end

---@return number? from
---@return number? to
local function next_box(user, after)
  for _, leg in ipairs(user.path) do
    for _, box in ipairs(path.boxes(leg.way)) do
      if leg.start + box[2] > after + path.EPSILON then
        return leg.start + box[1], leg.start + box[2]
      end
    end
  end
end

---Finds the first passage that a user has not reserved. Its `authority`, as far as it may go, ends there.
---@param user wayberm.RoadUser
function path.find_passage(user)
  local last = user.reservations[#user.reservations]
  local from, to = next_box(user, last and last.to or user.front - user.length)
  user.passage, user.authority = nil, from or user.exit and math.huge or path.finish(user)
  local needed = user.length + user.setback + STANDING_MARGIN
  while from and to do
    extend(user, to + user.kind.foresight)
    local next_from, next_to = next_box(user, to)
    if not next_from or next_from - to > needed or to - from > LONGEST_PASSAGE then
      user.passage = { from = from, to = to, next_from = next_from, waits = {} }
      return
    end
    to = next_to
  end
end

---Drops the legs that lie behind a user, and plans ahead.
---@param user wayberm.RoadUser
function path.update(user)
  local legs = user.path
  while legs[2] and legs[2].start < user.front - user.length do
    user.trail[#user.trail + 1] = legs[1].way.lane
    if #user.trail > TRAIL then
      table.remove(user.trail, 1)
    end
    path.drop_leg(table.remove(legs, 1))
  end
  if extend(user, user.front + math.max(SIGHT * user.speed, LEAST_SIGHT * user.length)) and not user.passage then
    path.find_passage(user)
  end
end

---The last leg that starts at or before a place.
---@param user wayberm.RoadUser
---@param place number
---@return wayberm.traffic.Leg
function path.leg_at(user, place)
  local legs, i = user.path, 1
  while legs[i + 1] and legs[i + 1].start <= place do
    i = i + 1
  end
  return legs[i]
end

return path
