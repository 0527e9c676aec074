-- Puts road users on the map, and takes them off it.
local following = require "wayberm.traffic.following"
local lane_changes = require "wayberm.traffic.lane_changes"
local lines = require "wayberm.traffic.lines"
local motion = require "wayberm.traffic.motion"
local path = require "wayberm.traffic.path"
local reservations = require "wayberm.traffic.reservations"
local speeds = require "wayberm.traffic.speeds"

local placing = {}

local TRIES = 20 -- random places, before every place is tried
local ENTRY_PATIENCE, VIEW_PATIENCE = 3, 20 -- seconds off the map, until any place out of view will do, and any at all
local LEAST_ABSENCE = 0.5 -- seconds, so that a script that looks now and then sees it hidden
local ENTRY_GAP = 15 -- metres that must be free ahead of a car that drives in
local DEPTH = 1000 -- metres under the ground at which those off the map are kept, hidden

---Whether a user could stand with its front at `s`, and nobody would have to brake hard for it.
local function is_free(user, way, s, ahead)
  if not way.road or not path.is_plain(way, s - user.length - 0.2, s + 1) then
    return false
  end
  for _, leg in ipairs(way.legs) do
    local other = leg.user
    local front, braking = other.front - leg.start, other.speed + other.speed ^ 2 / (2 * user.kind.braking)
    if front - other.length < s + ahead + user.kind.gap and front + braking + user.kind.gap > s - user.length then
      return false
    end
  end
  return true
end

---The `s` of one of a way's evenly spaced places, from 0.
local function place_on(user, index)
  return user.length + 0.5 + index * user.kind.spacing
end

local function put(user, way, s, speed)
  user.path[1] = path.make_leg(user, way, user.front - s)
  user.speed, user.off_since = speed, nil
  path.update(user)
  path.find_passage(user)
  if user.kind.drives then
    reservations.cut_in(user)
  end
  -- It comes in as fast as it can without having to brake.
  repeat
    following.look(user)
    following.stop_before(user, user.authority)
    local is_calm = user.acceleration > -1 or user.speed == 0
    user.speed = is_calm and user.speed or math.max(user.speed - 1, 0)
  until is_calm
  motion.jump(user)
  return true
end

---A way and a place on it, with all places equally likely.
local function random_place(user)
  local reaches = user.network.reaches
  local wanted, low, high = user.scene:random() * reaches[#reaches], 1, #reaches
  while low < high do
    local middle = (low + high) // 2
    if reaches[middle] < wanted then
      low = middle + 1
    else
      high = middle
    end
  end
  return user.network.ways[low], place_on(user, (reaches[low] - wanted) // user.kind.spacing)
end

local function put_at_random(user, must_be_unseen)
  for _ = 1, #user.network.ways > 0 and TRIES or 0 do
    local way, s = random_place(user)
    if is_free(user, way, s, 0) and not (must_be_unseen and user.scene:is_in_view(lines.position(way, s))) then
      return put(user, way, s, 0)
    end
  end
  return false
end

---Puts a user anywhere, at rest. False if there is no room.
---@param user wayberm.RoadUser
---@return boolean
function placing.put_anywhere(user)
  if put_at_random(user, false) then
    return true
  end
  for _, way in ipairs(user.network.ways) do
    for index = 0, way.length // user.kind.spacing do
      if is_free(user, way, place_on(user, index), 0) then
        return put(user, way, place_on(user, index), 0)
      end
    end
  end
  return false
end

---Leaves a user with no path and no reservations.
---@param user wayberm.RoadUser
function placing.lift(user)
  lane_changes.finish(user)
  reservations.cancel(user, -math.huge)
  path.cut(user, 0)
  user.goal, user.leader, user.held = nil, nil, nil
end

---@param user wayberm.RoadUser
---@param time number
function placing.take_off(user, time)
  placing.lift(user)
  user.speed, user.off_since, user.object.hidden = 0, time, true
  local x, y, z = user.object.position:unpack()
  user.object:place { x, y - DEPTH - user.index * user.length, z }
end

---Tries to bring a user back where a road enters the map, and best out of view.
---@param user wayberm.RoadUser
---@param time number
function placing.bring_back(user, time)
  local entries, s, away = user.network.entries, place_on(user, 0), time - user.off_since
  local way = entries[math.floor(user.scene:random() * #entries) + 1]
  -- The first way may be a turn, or too short to stand on.
  for _ = 1, 3 do
    way = way and not (way.road and path.is_plain(way, 0, s + 1)) and way.next[1] or way
  end
  if away < LEAST_ABSENCE then
    return
  elseif way and is_free(user, way, s, ENTRY_GAP) then
    if away > ENTRY_PATIENCE or not user.scene:is_in_view(lines.position(way, s)) then
      put(user, way, s, user.kind.drives and speeds.at(way, s) * user.eagerness or 0)
    end
  elseif away > ENTRY_PATIENCE then
    put_at_random(user, away < VIEW_PATIENCE)
  end
end

return placing
