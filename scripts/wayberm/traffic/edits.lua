-- Carries traffic over an edit of the world.
--
-- Each user is put back on the way with the same id, or else on the nearest that runs its way, and keeps as much of
-- its plan as still exists. Those who are in a passage, or too near to stop, then reserve it again, in their old order.
-- Whoever has no way left, or is now in somebody's way, leaves the map and comes back elsewhere.
local following = require "wayberm.traffic.following"
local lines = require "wayberm.traffic.lines"
local motion = require "wayberm.traffic.motion"
local path = require "wayberm.traffic.path"
local placing = require "wayberm.traffic.placing"
local reservations = require "wayberm.traffic.reservations"

local edits = {}

local SAME_PLACE = 0.1 -- metres

---The way and the `s` that take the place of an old way's.
---@return wayberm.traffic.Way?
---@return number
local function find_seat(user, old, s)
  local here, way = lines.position(old, s), user.network.by_id[old.id]
  if way == old then
    return way, s
  end
  local forward = (lines.position(old, s + 0.5) - lines.position(old, s - 0.5)):normalized()
  local best, best_s, least = nil, 0, math.huge
  for _, area in ipairs(user.scene.overlaps:near(here, here + forward * 0.01)) do
    local other, at = area.other, (area.other_from + area.other_to) / 2
    for _ = 1, 2 do
      at = math.max(0, math.min(at + (here - lines.position(other, at)):dot(forward), other.length))
    end
    local along = (lines.position(other, at + 0.5) - lines.position(other, at - 0.5)):normalized():dot(forward)
    local cost = (lines.position(other, at) - here):length() - along - (other == way and 0.5 or 0)
    if other.kind == user.kind and along > 0.5 and cost < least then
      best, best_s, least = other, at, cost
    end
  end
  if not best and way then
    return way, s * way.length / old.length
  end
  return best, best_s
end

local function is_same_place(way, s, other, other_s)
  return (lines.position(way, s) - lines.position(other, other_s)):length() < SAME_PLACE
end

local function with_id(ways, leg)
  for _, way in ipairs(leg and ways or {}) do
    if way.id == leg.way.id then
      return way
    end
  end
end

local function reseat(user)
  local middle, change = user.front - user.length / 2, user.change
  local old, at = table.move(user.path, 1, #user.path, 1, {}), 1
  while old[at + 1] and old[at + 1].start <= middle do
    at = at + 1
  end
  local way, s = find_seat(user, old[at].way, middle - old[at].start)
  placing.lift(user)
  if not way then
    return false
  end
  local has_stayed = way.id == old[at].way.id and is_same_place(way, s, old[at].way, middle - old[at].start)
  user.path[1] = path.make_leg(user, way, middle - s)
  user.path[1].has_halted = old[at].has_halted
  for i = at + 1, #old do
    local following_way = with_id(user.path[#user.path].way.next, old[i])
    if following_way then
      path.append(user, following_way)
      user.path[#user.path].has_halted = old[i].has_halted
    end
  end
  while user.path[1].start > user.front - user.length and user.path[1].way.previous[1] and #user.path < 99 do
    local first = user.path[1]
    at = at - 1
    local before = with_id(first.way.previous, old[at]) or first.way.previous[1]
    table.insert(user.path, 1, path.make_leg(user, before, first.start - before.length))
  end
  if change and has_stayed then
    local was = change.leg
    local left, left_s = find_seat(user, was.way, middle - was.start)
    if left and left.id == was.way.id and is_same_place(left, left_s, was.way, middle - was.start) then
      user.change, change.leg = change, path.make_leg(user, left, middle - left_s)
    end
  end
  path.update(user)
  path.find_passage(user)
  return true
end

---Reserves what a user can no longer stop before, after those ahead of it have.
local function reserve_again(user, up_to, is_done)
  is_done[user] = true
  while user.passage and user.passage.from < up_to do
    following.look(user)
    local leader, short = user.leader, user.passage.to - user.free_to
    if short > 0 and not leader.is_obstacle and not is_done[leader] then
      reserve_again(leader, leader.authority + short, is_done)
    end
    reservations.make(user)
  end
  is_done[user] = nil
end

---Whether another car is on a way, before `to`, and within a car's length of `s`.
local function is_taken(car, way, s, to)
  for _, leg in ipairs(way.legs) do
    local other, front = leg.user, leg.user.front - leg.start
    if other ~= car and front > 0 and front - other.length < to and math.abs(front - s) < car.length then
      return not other.is_obstacle
    end
  end
  return false
end

local function overlaps_another(user)
  for _, own in ipairs(user.kind.drives and user.path or {}) do
    local s = user.front - own.start
    if s > 0 and is_taken(user, own.way, s, math.huge) then
      return true
    end
    for _, fork in ipairs(own.way.forks) do
      if s > 0 and s - user.length < fork.to and is_taken(user, fork.other, s, fork.other_to) then
        return true
      end
    end
  end
  return false
end

---Reads the lanes again. If they have changed, it moves all users over to the new ones.
---@param scene wayberm.traffic.Scene
function edits.catch_up(scene)
  local has_changed = false
  for _, network in ipairs(scene.networks) do
    local old = network.ways
    if network:read() then
      has_changed = true
      for _, way in ipairs(old) do
        if network.by_id[way.id] ~= way then
          scene.overlaps:remove(way)
        end
      end
    end
  end
  if not has_changed then
    return
  end
  for _, network in ipairs(scene.networks) do
    for _, way in ipairs(network.ways) do
      if #way.chords == 0 then
        scene.overlaps:add(way)
      end
    end
  end

  local time, users, ranks = scene.world.time, {}, {}
  for _, user in ipairs(scene.users) do
    local first = user.reservations[1]
    ranks[user] = first and first.number or scene.reserved + user.index
    if user.path[1] and reseat(user) then
      users[#users + 1] = user
    elseif not user.off_since then
      placing.take_off(user, time)
    end
  end
  table.sort(users, function(a, b)
    return ranks[a] < ranks[b]
  end)
  for _, user in ipairs(users) do
    if overlaps_another(user) then
      placing.take_off(user, time)
    end
  end
  for _, user in ipairs(users) do
    reserve_again(user, user.front + user.speed ^ 2 / (2 * following.FIRM_BRAKING), {})
  end
  for _, user in ipairs(users) do
    if user.path[1] then
      following.look(user)
      if user.limit < user.front - 0.5 then
        placing.take_off(user, time)
      else
        following.stop_before(user, user.authority)
        motion.jump(user)
      end
    end
  end
end

return edits
