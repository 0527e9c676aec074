-- Splits a road in two. The first keeps its call; the second is a new one, and takes along whatever lay on its part.
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local plan = require "editor.plan"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local values = require "editor.document.values"

---Metres: a split that is nearer than this to a point is made at that point.
local POINT_REACH = 2
---Keys that belong to the road's start, or that the second road gets in its own way.
local NOT_COPIED = { name = true, points = true, stretches = true, after = true, leaves = true }

local split = {}

local function is_bend(sample)
  return math.abs(sample.curvature) > 1e-6
end

---Why a road cannot be split at an `s`; nil if it can.
---@param thing editor.Thing
---@param s number
---@return string?
function split.lock(thing, s)
  local keys = thing.keys
  if not keys.points or keys.rules or keys.leaves or keys.joins then
    return "Only a road that is drawn by points, with no rules and no ramp's terminal, can be split."
  elseif keys.closed then
    return "A closed road has to be opened first."
  elseif s < POINT_REACH or s > thing.value.length - POINT_REACH then
    return "This is the end of the road."
  elseif keys.curve == "arcs" and is_bend(thing.value:at(s)) then
    return "A road of arcs is split on one of its straights."
  end
  for i = math.max(roads.points_before(thing, s), 1), #keys.points do
    local lock = scene.spot_lock(thing, paths.spot(keys, { "points", i }))
    if lock then
      return lock
    end
  end
  return scene.lock(thing, { "points" }) or scene.lock(thing, { "stretches" })
end

local function less(s, by)
  return numbers.round(s - by, 0.1)
end

---Gives the second road's stretches, and cuts the first's short.
local function split_stretches(edit, thing, s)
  local own, later, kept = thing.keys.stretches or {}, {}, 0
  for _, stretch in ipairs(own) do
    if stretch.to > s then
      local copy = values.copy(stretch)
      copy.from, copy.to = math.max(less(stretch.from, s), 0), less(stretch.to, s)
      later[#later + 1] = copy
    end
    kept = kept + (stretch.from < s and 1 or 0)
  end
  if kept == 0 then
    edit:set(thing, { "stretches" }, nil)
  end
  for i = kept > 0 and #own or 0, 1, -1 do
    if own[i].from >= s then
      edit:remove(thing, { "stretches", i })
    elseif own[i].to > s then
      edit:set(thing, { "stretches", i, "to" }, less(s, 0))
    end
  end
  return later[1] and later
end

---Whether the place of some junction settings lies along the second road.
local function is_beyond(settings, thing, s)
  local at = paths.spot(settings.keys, { "at" })
  return thing.value:nearest({ at.x, at.z }).s > s
end

---The second road has to be made before anything that may come to name it.
local function first_user(thing)
  for _, other in ipairs(scene.things()) do
    if values.path_to(other.keys, thing) and other.file == thing.file and not scene.lock(other) then
      return other
    end
  end
end

---Lots stay where they are: a row that the split runs through becomes two.
local function hand_over_lots(edit, lots, second, s)
  local from, to = lots.keys.from or 0, lots.keys.to
  if to and to <= s then
    return
  end
  local keys = values.copy(lots.keys)
  keys.road, keys.from, keys.to = second, from > s and less(from, s) or nil, to and less(to, s)
  if from >= s then
    edit:set(lots, {}, keys)
  else
    edit:set(lots, { "to" }, nil)
    edit:add("lots", keys)
  end
end

local function hand_over(edit, thing, second, s)
  local function visit(other, keys, path)
    for key, value in pairs(keys) do
      local start = keys.s or tonumber(keys.from)
      if value == thing and (key == "after" or other.kind == "junction" and is_beyond(other, thing, s)) then
        edit:set(other, paths.join(path, key), second)
      elseif value == thing and start and start > s then
        edit:set(other, paths.join(path, key), second)
        for _, along in ipairs(keys.s and { "s" } or { "from", "to" }) do
          edit:set(other, paths.join(path, along), less(keys[along], s))
        end
      elseif type(value) == "table" and not values.is_thing(value) then
        visit(other, value, paths.join(path, key))
      end
    end
  end
  for _, other in ipairs(scene.things()) do
    if other.kind == "lots" and other.keys.road == thing then
      hand_over_lots(edit, other, second, s)
    elseif other ~= thing and other.kind ~= "terrain" then
      visit(other, other.keys, {})
    end
  end
end

---The point at which the two roads meet, and whether that is one of the old road's.
local function joint_of(thing, s, before)
  local keys, road = thing.keys, thing.value
  for _, index in ipairs(keys.curve ~= "arcs" and { before, before + 1 } or {}) do
    if keys.points[index] and math.abs(road:s_of(index) - s) < POINT_REACH then
      return values.copy(keys.points[index]), index
    end
  end
  local position = road:at(s).position
  local x, y, z = numbers.round(position.x, 0.1), numbers.round(position.y, 0.1), numbers.round(position.z, 0.1)
  return roads.has_pinned_heights(thing) and { x, y, z } or { x, z }
end

---@param thing editor.Thing
---@param s number Where `split.lock` has no objection.
function split.at(thing, s)
  local keys, road = thing.keys, thing.value
  local before = roads.points_before(thing, s)
  local joint, index = joint_of(thing, s, before)
  s = index and road:s_of(index) or s
  -- One heading for both ends keeps the line smooth.
  if keys.curve ~= "arcs" then
    joint.heading = joint.heading or numbers.round(plan.yaw(road:at(s).forward), 0.1)
  end
  local last_kept = index or before
  session.change("Split a road", function(edit)
    local later = { points = { values.copy(joint), table.unpack(values.copy(keys.points), last_kept + 1) } }
    later.points[1].profile, later.points[1].transition, later.points[1].pairs = nil, nil, nil
    for key, value in pairs(keys) do
      if not NOT_COPIED[key] then
        later[key] = values.copy(value)
      end
    end
    later.profile, later.stretches = roads.profile_from(thing, last_kept), split_stretches(edit, thing, s)
    for i = #keys.points, last_kept + 1, -1 do
      edit:remove(thing, { "points", i })
    end
    if not index then
      edit:insert(thing, { "points", last_kept + 1 }, joint)
    elseif joint.heading then
      edit:set(thing, { "points", index, "heading" }, joint.heading)
    end
    local second = edit:add("road", later, { before = first_user(thing) })
    hand_over(edit, thing, second, s)
    return second
  end)
end

return split
