-- Who goes first.
--
-- Nobody enters a passage before reserving all of it. Reservations are numbered, and in each conflict area the lower
-- number goes first. That alone keeps users apart, whatever the rules of the road say. It also rules out deadlock: a
-- user reserves only when the queue ahead has and there is room beyond, so it only ever waits for lower numbers.
local path = require "wayberm.traffic.path"

local reservations = {}

local EPSILON = path.EPSILON
local QUEUE_SLACK = 0.5 -- metres that a car in a queue may leave beyond its gap

---One who goes first through a conflict area.
---@class wayberm.traffic.Wait
---@field other wayberm.RoadUser
---@field behind wayberm.traffic.Passage The other's reservation.
---@field clear_at number On the other's path, the end of the area.
---@field hold_at number On one's own, its start.
---@field offset number From the other's rear to the furthest that one may be.
---@field merges? boolean

---It is given a user, its leg, a conflict area of that leg's way, and the leg of another on the area's other way.
---@alias wayberm.traffic.Visit fun(user: table, own: table, area: wayberm.traffic.Area, leg: table): boolean?

---Calls `visit` for each other who has yet to clear a conflict area of the user's next passage, until it gives true.
---@param user wayberm.RoadUser
---@param visit wayberm.traffic.Visit
---@return boolean
function reservations.any_rival(user, visit)
  local passage = user.passage --[[@as wayberm.traffic.Passage]]
  for _, own in ipairs(user.path) do
    for _, area in ipairs(own.way.areas) do
      if own.start + area.to > passage.from and own.start + area.from < passage.to then
        for _, leg in ipairs(area.other.legs) do
          local other = leg.user
          local has_cleared = other.front - other.length >= leg.start + area.other_to
          if other ~= user and not has_cleared and visit(user, own, area, leg) then
            return true
          end
        end
      end
    end
  end
  return false
end

---The reservation in which a place on a user's path lies.
---@param user wayberm.RoadUser
---@param place number
---@return wayberm.traffic.Passage?
function reservations.at(user, place)
  for _, reservation in ipairs(user.reservations) do
    if place > reservation.from - EPSILON and place < reservation.to + EPSILON then
      return reservation
    end
  end
end

---Whether a user could go through an area before one who has already reserved it.
---@type wayberm.traffic.Visit
function reservations.can_precede(user, own, area, leg)
  local other = leg.user
  local last, distance = other.reservations[#other.reservations], leg.start + area.other_from - other.front
  local beyond = last.to - leg.start - area.other_to > user.passage.to - own.start - area.to + 1
  return distance > other.speed ^ 2 / (2 * other.kind.braking) + 1
    and last == reservations.at(other, leg.start + area.other_from)
    and not (area.merges and beyond or user.change)
end

local function last_number(user)
  local last = user.reservations[#user.reservations]
  return last and last.number or 0
end

---The highest number of those who are ahead of a user, on its path or in a fork from it.
local function number_ahead(user)
  local number = last_number(user)
  local function look_along(way, s)
    for _, leg in ipairs(way.legs) do
      if leg.user.front - leg.start > math.max(s, 0) then
        number = math.max(number, last_number(leg.user))
      end
    end
  end
  for _, own in ipairs(user.kind.drives and user.path or {}) do
    if own.start < (user.passage.next_from or user.passage.to) then
      look_along(own.way, user.front - own.start)
      for _, fork in ipairs(own.way.forks) do
        look_along(fork.other, user.front - own.start)
      end
    end
  end
  return number
end

local function add_wait(reservation, leg, from, lag, first, first_leg, to, merges)
  local wait = { other = first_leg.user, behind = first, clear_at = first_leg.start + to, merges = merges }
  wait.hold_at, wait.offset = leg.start + from, leg.start - first_leg.start + lag
  table.insert(reservation.waits, wait)
end

---Reserves a user's next passage. Its number is above those of all whom it must wait for, and below those of the rest
---who have reserved part of it.
---@param user wayberm.RoadUser
---@param has_time? wayberm.traffic.Visit whether it would be through an area before the other comes
function reservations.make(user, has_time)
  local passage, scene = user.passage --[[@as wayberm.traffic.Passage]], user.scene
  local meetings, above, below = {}, number_ahead(user), math.huge
  reservations.any_rival(user, function(_, own, area, leg)
    local held = reservations.at(leg.user, leg.start + area.other_from)
    meetings[#meetings + 1] = held and { own = own, area = area, leg = leg, held = held }
    local may_precede = held and reservations.can_precede(user, own, area, leg)
    if held and not (may_precede and has_time and has_time(user, own, area, leg)) then
      above = math.max(above, last_number(leg.user))
    end
  end)
  for _, meeting in ipairs(meetings) do
    local own, area, leg, held = meeting.own, meeting.area, meeting.leg, meeting.held
    if held.number > above then
      below = math.min(below, held.number)
      add_wait(held, leg, area.other_from, area.other_lag, passage, own, area.to, area.merges)
    else
      add_wait(passage, own, area.from, area.lag, held, leg, area.other_to, area.merges)
    end
  end
  scene.reserved = scene.reserved + 1
  passage.number = below < math.huge and (above + below) / 2 or scene.reserved
  table.insert(user.reservations, passage)
  path.find_passage(user)
end

---Gives up those that start at or beyond a place.
---@param user wayberm.RoadUser
---@param place number
---@return boolean any
function reservations.cancel(user, place)
  local list, count = user.reservations, #user.reservations
  while list[1] and list[#list].from >= place do
    table.remove(list).is_void = true
  end
  return #list < count
end

---Has all who are behind a user give up what they have reserved ahead of it, so that it comes first again.
---@param user wayberm.RoadUser
function reservations.cut_in(user)
  local own = user.path[1]
  local s = user.front - user.length - own.start
  for _, leg in ipairs(table.move(own.way.legs, 1, #own.way.legs, 1, {})) do
    local other = leg.user
    if other ~= user and other.front < leg.start + s and reservations.cancel(other, leg.start + s) then
      path.find_passage(other)
    end
  end
end

---Lets go of what a user has passed.
---@param user wayberm.RoadUser
function reservations.release(user)
  local list = user.reservations
  while list[1] and list[1].to < user.front - user.length do
    table.remove(list, 1).is_void = true
  end
end

---As far as a user is sure to go: a signal may yet take a reservation from it.
local function sure_reach(user)
  for _, reservation in ipairs(user.reservations) do
    if reservation.signal and reservation.from > user.front then
      return reservation.from
    end
  end
  return user.authority
end

---Notes where each on a way that is ahead of a car will at the latest come to rest, on the car's own path.
---@param to number those whose rear has passed this `s` are out of the car's way
local function add_queue(car, own, way, to, queue)
  local passage = car.passage
  for _, leg in ipairs(way.legs) do
    local other, offset = leg.user, own.start - leg.start
    local rear = other.front - other.length + offset
    local is_there = other.front > leg.start and rear > car.front - car.length / 2
    local is_due = way == own.way and own.start >= passage.from and other.authority > leg.start + EPSILON
    if other ~= car and (is_there or is_due) and rear < own.start + to and not queue[other] then
      local is_standing = is_there and other.speed < 0.5 and rear > passage.to
      local rests = (is_standing and other.front or sure_reach(other)) + offset
      queue[other] = { rear = rear, rests = rests, length = other.length, reach = other.authority + offset }
      queue[#queue + 1] = queue[other]
    end
  end
end

local function is_further(a, b)
  return a.rear > b.rear or a.rear == b.rear and a.rests > b.rests
end

---Whether a car could leave its next passage if all ahead of it closed up as far as they are sure to go.
---@param car wayberm.RoadUser
---@return boolean
function reservations.has_room(car)
  local passage = car.passage --[[@as wayberm.traffic.Passage]]
  local gate, queue = passage.next_from or car.exit and math.huge or path.finish(car), {}
  for _, own in ipairs(car.path) do
    if own.start < gate then
      add_queue(car, own, own.way, math.huge, queue)
      for _, fork in ipairs(own.start > passage.from and own.way.forks or {}) do
        add_queue(car, own, fork.other, fork.other_to, queue)
      end
    end
  end
  table.sort(queue, is_further)
  local free_to = passage.next_from and math.huge or gate
  for _, other in ipairs(queue) do
    if other.reach < passage.to then
      return false
    end
    free_to = math.min(free_to, other.rests) - other.length - car.kind.gap - QUEUE_SLACK
  end
  return math.min(free_to, gate - car.setback) - car.length >= passage.to
end

return reservations
