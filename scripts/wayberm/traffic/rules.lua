-- The rules of the road: signals, stop signs, and giving way by gap acceptance. They decide when a user reserves its
-- next passage. Until it has, it is ready to stop before it.
local following = require "wayberm.traffic.following"
local lane_changes = require "wayberm.traffic.lane_changes"
local path = require "wayberm.traffic.path"
local reservations = require "wayberm.traffic.reservations"
local speeds = require "wayberm.traffic.speeds"

local rules = {}

local SAFETY_GAP = 2 -- seconds between clearing a conflict area and the arrival of one who has priority
local QUEUE_DELAY = 1.5 -- seconds more, for one who cannot pull away freely
local PULL_AWAY = 1 -- seconds before another has cleared an area in which one may already roll up to it
local PATIENCE = 15 -- seconds of giving way, after which one takes the next turn whatever the gap
local SIGNAL_PATIENCE = 90 -- seconds of waiting for two signals in one passage to be green together
local DETOUR_PATIENCE = 5 -- seconds of waiting for room or a gap, after which one tries another turn each second
local QUEUE_SHARE = 0.5 -- of the time in a queue, which counts as waiting
local AMBER_BRAKING = 3.5 -- m/s²: whoever can stop with this does
local SIGHT = 24 -- metres into a passage, beyond which a gap cannot be judged
local OWN_LINE = 10 -- metres: a line that is no further into a passage is the one at which it starts
local LOOKING_SPEED = 7 -- m/s, to which one slows before a give-way line
local STANDING = 0.2 -- m/s

---@alias wayberm.traffic.Hold "signal"|"stop"|"room"|"queue"|"yield"

---Seconds to cover a distance, speeding up to no more than `top`.
local function speed_up(kind, distance, speed, top)
  local rate = 0.8 * kind.acceleration
  local reached = math.min(math.sqrt(speed * speed + 2 * rate * distance), top)
  return (reached - speed) / rate + (distance - (reached * reached - speed * speed) / (2 * rate)) / top
end

---Seconds until a user's front reaches an `s` on a leg, at the speed of that leg's way and if nobody holds it up.
local function time_to(leg, s)
  local user, way = leg.user, leg.way
  local distance, speed = math.max(leg.start + s - user.front, 0), user.speed
  if user.is_obstacle then
    return distance / math.max(speed, 0.01)
  end
  local top = way.speed_limit * user.eagerness
  top = way.kind.drives and math.min((speeds.at(way, way.length / 2)), top) or top
  if speed <= top then
    return speed_up(user.kind, distance, speed, top)
  end
  local slow = math.min(distance, s + (speed * speed - top * top) / (4 * user.kind.braking))
  return (distance - slow) / speed + slow / top
end

---Whether a user would be through a conflict area well before somebody else comes to it.
local function has_time(user, own, area, leg)
  local past = (area.merges and math.min(area.to, area.from + user.length) or area.to) + user.length
  local is_in_queue = user.kind.drives and user.acceleration < user.kind.acceleration / 2 and user.speed < LOOKING_SPEED
  return time_to(leg, area.other_from) > time_to(own, past) + SAFETY_GAP + (is_in_queue and QUEUE_DELAY or 0)
end

---Whether a user must let somebody pass first.
local function must_yield(user, own, area, leg)
  local other, way = leg.user, area.other
  if not area.yields or own.start + area.from > user.passage.from + SIGHT then
    return false
  elseif reservations.at(other, leg.start + area.other_from) then
    local past = (area.merges and area.other_from or area.other_to) + other.length
    return time_to(leg, past) > time_to(own, area.from) + PULL_AWAY
      and not (reservations.can_precede(user, own, area, leg) and has_time(user, own, area, leg))
  elseif other.held == "yield" then
    -- Of those who all give way to each other, the first to come is the first to go.
    return other.held_since < (user.held == "yield" and user.held_since or math.huge)
  elseif way.control == "stop" or way.control == "signals" and way.lane:signal() ~= "green" then
    return false
  elseif other.held and not (other.held == "signal" and way.control == "signals") then
    return false
  end
  return not has_time(user, own, area, leg)
end

local function waits_longer(user, _, area, leg)
  return area.merges and leg.user.held == "room" and leg.user.waited > user.waited
end

local function can_stop(user, place)
  return user.speed ^ 2 <= 2 * AMBER_BRAKING * (place - user.front)
end

---Whether a way only merges, at speed.
local function is_slip_road(way)
  for _, area in ipairs(way.areas) do
    if not area.merges then
      return false
    end
  end
  return way.turn == "straight"
end

---@return wayberm.traffic.Hold?
local function read_signs(user, passage, time)
  passage.signal = nil
  for _, leg in ipairs(user.path) do
    local way = leg.way
    local line = way.stop_s and leg.start + way.stop_s
    if line and line > passage.from - path.EPSILON and line < passage.to + path.EPSILON then
      local is_first = line < passage.from + OWN_LINE and not passage.signal
      if way.control == "stop" and is_first and not leg.has_halted then
        if user.speed > STANDING or passage.from - user.front > user.setback + 1 then
          return "stop"
        end
        leg.has_halted = true
      elseif way.control == "signals" and is_first then
        -- A car that has been waiting to turn across oncoming traffic goes when that stops.
        local aspect = way.lane:signal()
        if aspect ~= "green" and not (aspect == "amber" and user.held == "yield" and user.kind.drives) then
          return "signal"
        end
        passage.signal, leg.has_halted = aspect == "green" and way.lane or nil, true
      elseif way.control == "signals" and way.lane:signal(time + time_to(leg, way.stop_s)) ~= "green" then
        if not user.kind.drives and passage.signal then
          return "room" -- there is nowhere to wait between the two crossings
        elseif not (passage.signal and user.held and time - user.held_since > SIGNAL_PATIENCE) then
          return "signal"
        end
      elseif way.control == "give_way" and is_first and user.speed > LOOKING_SPEED and not is_slip_road(way) then
        return "yield"
      end
    end
  end
end

---Why a user may not reserve its next passage yet, or nil.
---@return wayberm.traffic.Hold?
local function find_hold(user, passage, time)
  if user.free_to < passage.to and user.free_to < passage.from + user.length and not user.leader.is_obstacle then
    return "queue"
  end
  local hold = read_signs(user, passage, time)
  if hold then
    return hold
  elseif user.free_to < passage.to or user.kind.drives and not reservations.has_room(user) then
    passage.has_room_since = nil
    return "room"
  end
  -- Room that comes free is left for a moment to whoever has waited for it longer.
  passage.has_room_since = passage.has_room_since or time
  if time < passage.has_room_since + 1.5 * following.REACTION and reservations.any_rival(user, waits_longer) then
    return "room"
  end
  return user.waited < PATIENCE and reservations.any_rival(user, must_yield) and "yield" or nil
end

---Gives up reservations that it has not entered if their signal has changed, or if something is in the way.
local function think_again(user)
  for _, passage in ipairs(user.reservations) do
    if passage.from > user.front then
      local is_late = passage.signal and passage.signal:signal() ~= "green"
      if (is_late or user.free_to < passage.from) and can_stop(user, passage.from) then
        reservations.cancel(user, passage.from)
        path.find_passage(user)
        if user.kind.drives then
          reservations.cut_in(user)
        end
        return
      end
    end
  end
end

---Where junctions are too close to stand between, a passage has further lines within it.
local function obey_inner_lines(car)
  local last = car.reservations[#car.reservations]
  for _, leg in ipairs(last and car.path or {}) do
    local way = leg.way
    local line = way.stop_s and not leg.has_halted and leg.start + way.stop_s
    if line and line > car.front and line < last.to then
      if way.control == "stop" then
        leg.has_halted = car.speed < STANDING and line - car.front < car.setback + 1
        following.stop_before(car, line)
      elseif way.control == "signals" and way.lane:signal() ~= "green" and can_stop(car, line) then
        following.stop_before(car, line)
      end
    end
  end
end

local function wants_detour(user, hold)
  local is_stuck = hold == "room" or hold == "yield" and user.kind.drives and user.speed < STANDING
  return is_stuck and user.waited > DETOUR_PATIENCE and user.scene:random() < following.REACTION
end

---Notes why a user stands, for others to see, and counts how long it has.
local function note_hold(user, hold, time)
  local leader = user.leader
  if user.speed > 1 then
    hold = nil
  elseif leader and (not hold or hold == "queue") then
    hold = leader.held == "signal" and "signal" or leader.held and "queue" or nil
  end
  if hold and not (user.held and (hold == "yield") == (user.held == "yield")) then
    user.held_since = time
  end
  user.held = hold
  if hold and hold ~= "signal" then
    user.waited = user.waited + following.REACTION * (hold == "queue" and QUEUE_SHARE or 1)
  end
end

---@param user wayberm.RoadUser one who has just looked ahead
---@param time number
function rules.obey(user, time)
  reservations.release(user)
  think_again(user)
  local passage, speed, hold = user.passage, user.speed, nil
  -- It decides just before it would have to brake.
  if passage and passage.from - user.front < speed * speed / (2 * user.kind.braking) + 0.7 * speed + 2 then
    hold = find_hold(user, passage, time)
    if not hold then
      reservations.make(user, has_time)
      user.waited = 0
      following.look(user)
    elseif wants_detour(user, hold) then
      lane_changes.detour(user)
      following.look(user)
    end
  end
  note_hold(user, hold, time)
  if user.passage then
    following.stop_before(user, user.passage.from)
  end
  if user.kind.drives then
    obey_inner_lines(user)
  end
end

return rules
