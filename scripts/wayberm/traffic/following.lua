-- How hard a road user speeds up or brakes.
--
-- It follows others by the Intelligent Driver Model, in the form that takes the least of its terms and not their sum
-- (IDM+). For a line or a bend it brakes as late as comfort allows. It also notes the `limit` that its front must not
-- pass before it next looks, so that it touches nobody even where the model would.
local path = require "wayberm.traffic.path"
local speeds = require "wayberm.traffic.speeds"

local following = {}

following.REACTION = 0.1 -- seconds between a user's looks
following.FIRM_BRAKING = 4 -- m/s², where comfort must give way
local REACTION = following.REACTION
local HEADWAY, LEAST_HEADWAY = 1, 0.4 -- seconds behind the one in front, and behind one who pulls away
local HARDEST_BRAKING = 8 -- m/s²
local AREA_GAP = 0.3 -- metres to keep from the edge of a conflict area, which has its own clearance
local FORK_SLACK = 1.5 -- metres of that clearance that two cars in one queue do not need
local PULLING_OUT_GAP = 8 -- metres to keep from an obstacle where there is a lane to pass it in

local max, min, sqrt = math.max, math.min, math.sqrt

---The acceleration with which to follow somebody. `least` is the gap to keep when standing.
---@param user wayberm.RoadUser
---@param gap number
---@param other_speed number
---@param least number
---@return number
function following.follow(user, gap, other_speed, least)
  local kind, speed = user.kind, user.speed
  local closing = speed * (speed - other_speed) / (2 * sqrt(kind.acceleration * kind.braking))
  local share = (least + max(speed * HEADWAY + closing, speed * LEAST_HEADWAY)) / max(gap, 0.01)
  return kind.acceleration * (1 - share * share)
end

---The acceleration with which to be down to a speed at a place.
local function approach(user, place, target, braking)
  local speed, distance = user.speed, place - user.front
  local allowed = sqrt(target * target + 2 * (braking or user.kind.braking) * max(distance - speed * REACTION, 0))
  return max((allowed - speed) / REACTION, min((target * target - speed * speed) / (2 * max(distance, 0.001)), 0))
end

---@param user wayberm.RoadUser
---@param place number
function following.stop_before(user, place)
  user.acceleration = max(min(user.acceleration, approach(user, place - user.setback, 0)), -HARDEST_BRAKING)
  user.limit = min(user.limit, place - 2 * path.EPSILON)
end

---Keeps behind somebody, whose places are those of the user's own path less `offset`.
local function keep_behind(user, other, offset, least)
  local rear = other.front - other.length + offset
  user.acceleration = min(user.acceleration, following.follow(user, rear - user.front, other.speed, least))
  -- What is not traffic may come from anywhere, and a car cannot stop dead for that.
  user.limit = other.is_obstacle and user.limit or min(user.limit, rear - 0.1)
  if other.authority + offset < user.free_to then
    user.free_to, user.leader = other.authority + offset, other
  end
end

---The leg of the nearest who is on a way and ahead of `s`, and whose rear has not passed `to`.
---@param user wayberm.RoadUser
---@param way wayberm.traffic.Way
---@param s number
---@param to number
---@return wayberm.traffic.Leg?
function following.nearest(user, way, s, to)
  local legs, queues, found = way.legs, user.kind.drives, nil
  for i = 1, #legs do
    local leg = legs[i]
    local front = leg.user.front - leg.start
    if front > s and front > 0 then
      local other = leg.user
      local rear = front - other.length
      if rear > s and rear < to and other ~= user and (queues or other.is_obstacle) then
        found, to = leg, rear
      end
    end
  end
  return found
end

local function follow_leaders(user)
  local middle = user.front - user.length / 2
  for _, leg in ipairs(user.path) do
    local way, s = leg.way, middle - leg.start
    for _, fork in ipairs(way.forks) do
      local ahead = s < fork.to and fork.other.legs[1] and following.nearest(user, fork.other, s, fork.other_to)
      if ahead and not ahead.user.is_obstacle then
        local offset = leg.start - ahead.start + fork.lag + FORK_SLACK
        keep_behind(user, ahead.user, offset, user.kind.gap - FORK_SLACK + AREA_GAP)
      end
    end
    local ahead = following.nearest(user, way, s, math.huge)
    if ahead then
      local can_pass = ahead.user.is_obstacle and user.kind.drives and (way.inner or way.outer)
      keep_behind(user, ahead.user, leg.start - ahead.start, can_pass and PULLING_OUT_GAP or user.kind.gap)
      break
    end
  end
  local change = user.change
  if change and user.front < change.clear_at then
    local ahead = following.nearest(user, change.leg.way, middle - change.leg.start, math.huge)
    if ahead then
      keep_behind(user, ahead.user, change.leg.start - ahead.start, AREA_GAP)
    end
  end
end

---At each conflict area it may either stop short, or follow whoever goes first through it.
local function let_others_go_first(user)
  for _, reservation in ipairs(user.reservations) do
    for _, wait in ipairs(reservation.waits) do
      local other = wait.other
      if not wait.behind.is_void and other.front - other.length < wait.clear_at then
        local rear = other.front - other.length + wait.offset
        local behind = following.follow(user, rear - user.front, other.speed, AREA_GAP)
        -- It leaves the braking until late if the other looks like being gone in time.
        local seconds = (wait.hold_at - user.front) / max(user.speed, 0.1) - 1
        local goes = seconds * (other.speed + max(other.acceleration, 0) * min(seconds, 3) / 2)
        local is_timely = seconds > 0 and other.front - other.length + goes > wait.clear_at
        local stopping = approach(user, wait.hold_at - AREA_GAP, 0, is_timely and following.FIRM_BRAKING or nil)
        user.acceleration = min(user.acceleration, max(behind, stopping))
        user.limit = min(user.limit, max(rear, wait.hold_at))
        if wait.merges and other.authority + wait.offset < user.free_to then
          user.free_to, user.leader = other.authority + wait.offset, other
        end
      end
    end
  end
end

local function keep_to_speeds(user)
  local kind, speed, middle = user.kind, user.speed, user.front - user.length / 2
  local here = path.leg_at(user, middle)
  local share = speed / (here.way.speed_limit * user.eagerness)
  user.acceleration = kind.acceleration * max(1 - (share ^ 2) ^ 2, -1)
  if kind.drives then
    local allowed, roll = speeds.at(here.way, middle - here.start + speed * REACTION)
    user.acceleration = min(user.acceleration, max((allowed - speed) / REACTION, -1.2 * kind.braking))
    user.roll = roll
    local reach = user.front + speed * speed / (2 * kind.braking) + speed
    for _, leg in ipairs(user.path) do
      if leg.start > middle and leg.start < reach then
        local slowing = approach(user, leg.start + user.length / 2, (speeds.at(leg.way, 0)))
        user.acceleration = min(user.acceleration, max(slowing, -following.FIRM_BRAKING))
      end
    end
  end
end

---Sets a user's `acceleration` and `limit` for all but lines, and `free_to`: as far as those ahead of it may go.
---@param user wayberm.RoadUser
function following.look(user)
  user.limit, user.free_to, user.leader = math.huge, math.huge, nil
  keep_to_speeds(user)
  follow_leaders(user)
  let_others_go_first(user)
  user.acceleration = max(user.acceleration, -HARDEST_BRAKING)
end

return following
