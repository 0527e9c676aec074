-- Changing lanes: to reach a turn, to leave a lane that ends, to overtake, and to move back afterwards.
--
-- A change is made only where both lanes are plain, and only if nobody has to brake hard for it, which is the safety
-- criterion of MOBIL. The car belongs to its new lane at once, and stays visible in the old one until it has left that.
-- It never stops to wait for a gap: one that finds none takes its own lane's turn, or merges at the taper.
local following = require "wayberm.traffic.following"
local lines = require "wayberm.traffic.lines"
local path = require "wayberm.traffic.path"
local reservations = require "wayberm.traffic.reservations"

local lane_changes = {}

local SECONDS, SHORTEST = 2.5, 9 -- how long a change takes, and the fewest metres
local LOOK_EVERY, REST = 0.5, 5 -- seconds between looks at the other lanes, and between changes
local SAFE_BRAKING = 2 -- m/s² that a change may ask of anybody
local OVERTAKING_GAIN = 1.5 -- m/s
local SWERVE, WIDEST_SWERVE = 4, 1.3 -- metres along and across, in which a car may go over to another turn
local NOTICE = 300 -- metres before a junction or the end of a lane from which drivers get in lane

---@class wayberm.traffic.Change
---@field leg wayberm.traffic.Leg On the lane that it leaves.
---@field from number Where its front was at the start.
---@field length number
---@field clear_at number From where it can no longer run into anything in the old lane.

---How far a way moves across its road.
local function sway(way)
  local function offset_at(s)
    local here = way.lane:at(s)
    return (here.position - way.road:at(here.road_s).position):length()
  end
  return math.abs(offset_at(way.lane.length) - offset_at(0))
end

---Metres from the end of a way to where its lane has tapered into its neighbour, if that comes before any junction.
local function drop_of(way)
  if not way.drop then
    way.drop = math.huge
    local following_way = #way.next == 1 and way.next[1].road and way.next[1]
    if following_way then
      way.drop = following_way.length + drop_of(following_way)
      for _, other in ipairs(following_way.previous) do
        way.drop = (other == way.inner or other == way.outer) and sway(way) > sway(other) and 0 or way.drop
      end
    end
  end
  return way.drop
end

local function innermost(way)
  return way.inner and innermost(way.inner) or way
end

---Where a turn leads, whichever lane it takes there.
local function destination(turn)
  return turn.next[1] and innermost(turn.next[1])
end

---Picks a turn from those of all the road's lanes, and notes the nearest lane that has one to the same place.
local function pick_goal(car, way)
  local turns, lanes, own = {}, { innermost(way) }, 1
  for i, lane in ipairs(lanes) do
    lanes[i + 1], own = lane.outer, lane == way and i or own
    for _, turn in ipairs(lane.next) do
      turns[#turns + 1] = turn.control and turn or nil
    end
  end
  local wanted, goal, least = path.choose(car, turns), { section = lanes[1] }, math.huge
  for i, lane in ipairs(wanted and lanes or {}) do
    for _, turn in ipairs(lane.next) do
      if destination(turn) == destination(wanted) and math.abs(i - own) < least then
        goal.lane, goal.turn, goal.side, least = lane, turn, i < own and "inner" or "outer", math.abs(i - own)
      end
    end
  end
  return goal
end

---The speed that a car could keep in a lane for the next few seconds.
local function prospect(car, way, s)
  local free = way.speed_limit * car.eagerness
  local ahead = following.nearest(car, way, s - car.length / 2, s + 20 + 3 * car.speed)
  return ahead and math.min(ahead.user.speed, free) or free
end

local function wants(car, way, s, side, target_s)
  local target, goal, left = way[side], car.goal, way.length - s
  local gain = prospect(car, target, target_s) - prospect(car, way, s)
  if left + drop_of(target) < NOTICE and drop_of(target) < drop_of(way) then
    return false
  elseif left + drop_of(way) < NOTICE or car.leader and car.leader.is_obstacle and gain > OVERTAKING_GAIN then
    return true
  elseif goal.lane and left < NOTICE then
    return goal.lane ~= way and goal.side == side
  end
  return gain > (side == "inner" and OVERTAKING_GAIN or -0.1)
end

local function is_safe(car, target, s)
  local count = 0
  for _, leg in ipairs(target.legs) do
    local other = leg.user
    local ahead, behind = other.front - other.length - leg.start - s, s - car.length - (other.front - leg.start)
    local leader, follower = ahead > behind and other or car, ahead > behind and car or other
    local gap, least = math.max(ahead, behind), car.kind.gap
    if gap < least or following.follow(follower, gap, leader.speed, least) < -SAFE_BRAKING then
      return false
    end
    count = count + (other.authority > leg.start + path.EPSILON and 1 or 0)
  end
  -- It takes no room that was promised to somebody in the junction behind.
  return (count + 2) * (car.length + car.kind.gap) < target.length
end

local function begin(car, target, s, length)
  local old = car.path[1]
  reservations.cancel(car, car.front)
  path.cut(car, 1)
  car.path[1] = path.make_leg(car, target, car.front - s)
  if car.goal.lane == target then
    path.append(car, car.goal.turn)
  end
  car.change = { leg = old, from = car.front, length = length, clear_at = car.front + 0.7 * length }
  path.update(car)
  path.find_passage(car)
  reservations.cut_in(car)
end

---@return boolean changed
local function try(car, side)
  local way, s = car.path[1].way, car.front - car.path[1].start
  local target, length = way[side], math.max(SECONDS * car.speed, SHORTEST)
  local reach = math.max(length + car.length, car.speed ^ 2 / (2 * following.FIRM_BRAKING))
  if not target or target.line ~= target.lane or not path.is_plain(way, s - car.length, s + reach) then
    return false
  end
  local guess = target.first + s * target.length / way.length
  local window = math.abs(target.length - way.length) + 10
  local target_s = target.lane:nearest(lines.position(way, s), guess - window, guess + window).s - target.first
  local ahead = following.nearest(car, way, s - car.length / 2, s + 0.8 * length)
  if ahead and ahead.user.speed < car.speed / 2 + 1 or not wants(car, way, s, side, target_s) then
    return false
  elseif not path.is_plain(target, target_s - car.length, target_s + reach) or not is_safe(car, target, target_s) then
    return false
  end
  begin(car, target, target_s, length)
  return true
end

---Has a user that cannot get through its junction take another turn, at the first fork where it still can.
---@param user wayberm.RoadUser
function lane_changes.detour(user)
  local legs, last = user.path, user.reservations[#user.reservations]
  for i, old in ipairs(legs) do
    local before, s = i > 1 and legs[i - 1].way or old.way.previous[1], user.front - old.start
    if before and #before.next > 1 and not (last and last.to > old.start + path.EPSILON) then
      local way = before.next[math.floor(user.scene:random() * #before.next) + 1]
      local box, apart = path.boxes(way)[1], (lines.position(way, s) - lines.position(old.way, s)):length()
      if s <= 0 or user.kind.drives and apart < WIDEST_SWERVE and s < (box and box[1] or way.length) then
        if s > 0 and not user.change then
          local axle = user.front - (user.length - user.kind.wheelbase) / 2
          user.change = { leg = path.make_leg(user, old.way, old.start), from = axle, length = SWERVE, clear_at = 0 }
        elseif s > 0 and user.front > user.change.from + 1 then
          return
        end
        path.cut(user, i - 1)
        legs[i] = path.make_leg(user, way, old.start)
        legs[i].has_halted = old.has_halted
        path.update(user)
        path.find_passage(user)
        return
      end
    end
  end
end

---Ends a car's change, if it is making one.
---@param car wayberm.RoadUser
function lane_changes.finish(car)
  if car.change then
    path.drop_leg(car.change.leg)
    car.change = nil
  end
end

---@param car wayberm.RoadUser
---@param time number
function lane_changes.update(car, time)
  local way, change, first = car.path[1].way, car.change, car.reservations[1]
  local is_due = time >= car.next_look and (way.inner or way.outer)
  if change and car.front > change.from + change.length + car.length then
    lane_changes.finish(car)
  elseif not change and is_due and not (first and first.from < car.front) then
    if not car.goal or car.goal.section ~= innermost(way) then
      car.goal = pick_goal(car, way)
    end
    car.next_look = time + ((try(car, "inner") or try(car, "outer")) and REST or LOOK_EVERY)
  end
end

return lane_changes
