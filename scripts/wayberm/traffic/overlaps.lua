-- Finds the conflict areas: where two ways come so near that their users could touch.
--
-- A lane's `conflicts` say who yields within a junction. But lanes also meet in tapers, in forks, in U-turns and
-- wherever a map is tight, so the areas themselves are measured: each way is cut into chords, which find each other
-- in a grid.
local CAR_CLEARANCE = 2.3 -- metres between two lines: a car's width, and what it sweeps in a bend
local WALKER_CLEARANCE = 1.8 -- between a car's line and a walker's
local HEADROOM = 2.5 -- lines with more height between them pass over each other
local CELL, LONGEST_CHORD = 12, 12
local SAG = 0.04 -- how far a chord may stray from its line
local STEP = 0.4 -- to which the ends of an area are found
local JOINT = 8 -- how far from their joint two ways that follow each other may still be near

---Where the users of one way must mind those of another. The other way has its mirror image.
---@class wayberm.traffic.Area
---@field other wayberm.traffic.Way
---@field from number
---@field to number
---@field other_from number
---@field other_to number
---@field lag number Whoever keeps behind `s + lag` cannot touch one whose rear is at `s` on the other way.
---@field other_lag number
---@field yields? boolean
---@field merges? boolean
---@field earlier? wayberm.traffic.Area With the same way.

---@class wayberm.traffic.Chord
---@field way? wayberm.traffic.Way
---@field s number
---@field length number Along the way.
---@field x number
---@field y number
---@field z number
---@field dx number Its direction in plan.
---@field dz number
---@field slope number
---@field visitor? wayberm.traffic.Chord The last that it was compared with.

---@class wayberm.traffic.Overlaps
---@field package cells table<number, wayberm.traffic.Chord[]>
local Overlaps = {}
Overlaps.__index = Overlaps

local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

---@return wayberm.traffic.Chord
local function make_chord(way, s, length, x, y, z, to_x, to_y, to_z)
  local span = sqrt((to_x - x) ^ 2 + (to_z - z) ^ 2)
  local dx, dz = span > 0 and (to_x - x) / span or 1, span > 0 and (to_z - z) / span or 0
  return { way = way, s = s, length = length, x = x, y = y, z = z, dx = dx, dz = dz, slope = (to_y - y) / length }
end

---Halves a part of a way until each piece is straight enough.
local function cut(way, from, to)
  local line, length = way.line, max(to - from, 1e-6)
  local x, y, z = line:point(way.first + from)
  local chord = make_chord(way, from, length, x, y, z, line:point(way.first + to))
  local is_straight = length <= LONGEST_CHORD
  for share = 0.25, is_straight and 0.75 or 0, 0.25 do
    local on_x, _, on_z = line:point(way.first + from + length * share)
    is_straight = is_straight and abs((on_x - x) * chord.dz - (on_z - z) * chord.dx) <= SAG
  end
  if is_straight or length < STEP then
    way.chords[#way.chords + 1] = chord
  else
    cut(way, from, from + length / 2)
    cut(way, from + length / 2, to)
  end
end

---The keys of the cells within a margin of a chord.
local function cells_near(chord, margin)
  local x, z, keys = chord.x, chord.z, {}
  local to_x, to_z = x + chord.dx * chord.length, z + chord.dz * chord.length
  for i = (min(x, to_x) - margin) // CELL, (max(x, to_x) + margin) // CELL do
    for k = (min(z, to_z) - margin) // CELL, (max(z, to_z) + margin) // CELL do
      keys[#keys + 1] = i * 0x100000 + k
    end
  end
  return keys
end

---The area that a contact at `s` on one way, and from `first` to `last` on the other, belongs to. `areas` is a
---list, which also gives the last for each other way.
---@return wayberm.traffic.Area
local function area_for(areas, other, s, first, last)
  local area = areas[other]
  while area do
    if s < area.to + 2 * STEP and last > area.other_from - LONGEST_CHORD and first < area.other_to + LONGEST_CHORD then
      return area
    end
    area = area.earlier
  end
  area = { other = other, from = s, to = s, other_from = first, other_to = last, earlier = areas[other] }
  area.lag, area.other_lag, areas[#areas + 1], areas[other] = math.huge, math.huge, area, area
  return area
end

---Steps along chord `a`, and adds to the areas whatever part of chord `b` is within the clearance.
local function compare(a, b, clearance, areas)
  local x, z = a.x - b.x, a.z - b.z
  local across, drift = x * b.dz - z * b.dx, a.dx * b.dz - a.dz * b.dx
  local along, pace = x * b.dx + z * b.dz, a.dx * b.dx + a.dz * b.dz
  local far_across, far_along = across + drift * a.length, along + pace * a.length
  if min(across, far_across) > clearance or max(across, far_across) < -clearance then
    return
  elseif min(along, far_along) > b.length + clearance or max(along, far_along) < -clearance then
    return
  end
  local steps, area = math.ceil(a.length / STEP), nil
  for i = 0, steps do
    local t = a.length * i / steps
    local spare, middle = clearance ^ 2 - (across + drift * t) ^ 2, along + pace * t
    local half = spare > 0 and sqrt(spare) or 0
    local first, last = b.s + max(middle - half, 0), b.s + min(middle + half, b.length)
    if first < last and abs(a.y + a.slope * t - b.y - b.slope * (first - b.s)) < HEADROOM then
      local s = a.s + t
      area = area or area_for(areas, b.way, s, first, last)
      area.from, area.to = min(area.from, s - STEP), max(area.to, s + STEP)
      area.other_from, area.other_to = min(area.other_from, first), max(area.other_to, last)
      area.lag, area.other_lag = min(area.lag, s - last), min(area.other_lag, first - s)
    end
  end
end

---Adds to a list the areas in which a chord comes near to any that is in the grid.
---@param clearance_to fun(other: wayberm.traffic.Way): number?
local function search(self, chord, areas, clearance_to)
  for _, key in ipairs(cells_near(chord, CAR_CLEARANCE)) do
    for _, other in ipairs(self.cells[key] or {}) do
      if other.visitor ~= chord then
        local clearance = clearance_to(other.way)
        other.visitor = chord
        if clearance then
          compare(chord, other, clearance, areas)
        end
      end
    end
  end
end

---Whether one way leads into another, at once or through ways that are shorter than `reach` together.
local function leads_into(way, other, reach)
  for _, following in ipairs(way.next) do
    local rest = reach - max(following.length, 0.1)
    if following == other or rest > 0 and leads_into(following, other, rest) then
      return true
    end
  end
  return false
end

local function is_joint(way, area)
  return area.from > way.length - JOINT and area.other_to < JOINT and leads_into(way, area.other, 2 * CAR_CLEARANCE)
end

local function share_one(list, other_list)
  for _, way in ipairs(list) do
    for _, other in ipairs(other_list) do
      if way == other then
        return true
      end
    end
  end
  return false
end

---@param yields table<wayberm.Lane, boolean> to which lanes the way yields, and which yield to it
local function add_area(way, area, yields)
  local other = area.other
  area.from, area.to = max(area.from, 0), min(area.to, way.length)
  local mirror = { other = way, from = area.other_from, to = area.other_to, lag = area.other_lag }
  mirror.other_from, mirror.other_to, mirror.other_lag = area.from, area.to, area.lag
  if is_joint(way, area) or is_joint(other, mirror) then
    return
  end
  -- Those who fork come in one queue, so they only need to follow each other.
  local is_fork = area.from < STEP and mirror.from < STEP and share_one(way.previous, other.previous)
  local is_all_way = way.control == "stop" and other.control == "stop"
  area.yields, mirror.yields = is_all_way or yields[other.lane] == true, is_all_way or yields[other.lane] == false
  area.merges = area.to > way.length - STEP and share_one(way.next, other.next)
  mirror.merges = area.merges
  table.insert(is_fork and way.forks or way.areas, area)
  table.insert(is_fork and other.forks or other.areas, mirror)
  other.boxes = nil
end

---Gives a way its areas, and the ways that were added before it theirs with it.
---@param way wayberm.traffic.Way
function Overlaps:add(way)
  local function clearance_to(other)
    if way.kind.drives and other.kind.drives then
      return CAR_CLEARANCE
    end
    local is_own_pavement = way.road and way.road == other.road
    return way.kind ~= other.kind and not is_own_pavement and WALKER_CLEARANCE or nil
  end
  local areas, yields = {}, {}
  cut(way, 0, way.length)
  for _, chord in ipairs(way.chords) do
    search(self, chord, areas, clearance_to)
  end
  for _, conflict in ipairs(way.control and way.lane and way.lane.conflicts or {}) do
    yields[conflict.lane] = conflict.yields
  end
  for _, area in ipairs(areas) do
    add_area(way, area, yields)
  end
  for _, chord in ipairs(way.chords) do
    for _, key in ipairs(cells_near(chord, 0)) do
      self.cells[key] = self.cells[key] or {}
      table.insert(self.cells[key], chord)
    end
  end
end

local function remove_where(list, key, value)
  for i = #list, 1, -1 do
    if list[i][key] == value then
      table.remove(list, i)
    end
  end
end

---@param way wayberm.traffic.Way
function Overlaps:remove(way)
  for _, chord in ipairs(way.chords) do
    for _, key in ipairs(cells_near(chord, 0)) do
      remove_where(self.cells[key] or {}, "way", way)
      self.cells[key] = self.cells[key] and self.cells[key][1] and self.cells[key]
    end
  end
  for _, list in ipairs { "areas", "forks" } do
    for _, area in ipairs(way[list]) do
      remove_where(area.other[list], "other", way)
      area.other.boxes = nil
    end
  end
end

---The parts of all ways, as `other`, `other_from` and `other_to`, whose users would touch a car on a straight line.
---@param from wayberm.Vec3
---@param to wayberm.Vec3
---@return wayberm.traffic.Area[]
function Overlaps:near(from, to)
  local areas = {}
  local chord = make_chord(nil, 0, max((to - from):length(), 1e-6), from.x, from.y, from.z, to:unpack())
  search(self, chord, areas, function(way)
    return way.kind.drives and CAR_CLEARANCE or WALKER_CLEARANCE
  end)
  return areas
end

---@return wayberm.traffic.Overlaps
return function()
  return setmetatable({ cells = {} }, Overlaps)
end
