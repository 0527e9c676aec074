-- The handles of a list of points, which roads, rivers, strokes and outlines share: move, insert and remove.
local branches = require "editor.things.branches"
local handles = require "editor.handles"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local plan = require "editor.plan"
local preview = require "editor.preview"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local values = require "editor.document.values"

---Two points that are closer than this in the window get no handle for a third between them.
local LEAST_ROOM = 44

---@class editor.PointList
---@field thing editor.Thing
---@field key string Of the list.
---@field least integer How many points it needs.
---@field is_closed? boolean
---@field places? editor.Location[] Where the handles are drawn. Default: on the ground at each point.
---@field middles? editor.Location[] And those that insert one after each. Default: halfway to the next.
---@field measure? fun(index: integer, place: editor.Location): string The read-out while a point is dragged there.

local points = {}

---@param edit editor.Edit
---@param thing editor.Thing
---@param spot editor.Spot
---@param to editor.Location
function points.move(edit, thing, spot, to)
  -- Both at once, so that the document sees if one named number stands for the two.
  local position = values.copy(values.at(thing.keys, spot.path))
  position[1], position[spot.y and 3 or 2] = to.x, to.z
  edit:set(thing, spot.path, position)
end

---@param edit editor.Edit
---@param thing editor.Thing
---@param spots editor.Spot[]
---@param by editor.Location
function points.shift(edit, thing, spots, by)
  for _, spot in ipairs(spots) do
    points.move(edit, thing, spot, { x = numbers.round(spot.x + by.x, 0.001), z = numbers.round(spot.z + by.z, 0.001) })
  end
end

---Why a list cannot be moved as a whole; nil if it can.
---@param thing editor.Thing
---@param key string
---@return string?
function points.lock(thing, key)
  for _, spot in ipairs(paths.spots(thing.keys, key)) do
    local lock = scene.spot_lock(thing, spot)
    if lock then
      return lock
    end
  end
  return not thing.keys[key] and "It has no points to move." or nil
end

---Angles count from the leg before a point, or for the first point from the one after it.
local function snap_keys(list, spots, index, ignored)
  local way = index > 1 and -1 or 1
  local from, beyond = spots[index + way], spots[index + 2 * way]
  local heading = from and beyond and plan.bearing(beyond, from)
  return { from = from, heading = heading, roads = list.thing.kind == "road", ignored = ignored }
end

local function show_drag(list, index, snap, failure)
  marks.dot(snap, nil, 7)
  local position = ("%s, %s"):format(numbers.text(snap.x), numbers.text(snap.z))
  marks.readout(snapping.caption(not failure and list.measure and list.measure(index, snap) or position, snap), failure)
end

local function drag_point(list, spots, index, is_final)
  local thing = list.thing
  local attachments, ignored = thing.kind == "road" and branches.of(thing) or {}, { [thing] = true }
  for _, attached in ipairs(attachments) do
    ignored[attached.thing] = ignored[attached.thing] or (attached.point or index) == index
  end
  local snap = snapping.pointer(snap_keys(list, spots, index, ignored))
  if not snap then
    return
  end
  local function move_point(edit)
    points.move(edit, thing, spots[index], snap)
  end
  -- The others follow the road as it will be, so that comes first.
  preview.show(move_point)
  local failure = session.propose(is_final, "Move a point", function(edit)
    move_point(edit)
    for _, attached in ipairs(attachments) do
      local to = branches.follow(thing, attached, index, snap)
      if to then
        points.move(edit, attached.thing, attached.spot, to)
      end
    end
  end)
  show_drag(list, index, snap, failure)
end

---A new point between two others has a height of its own only if both of them have.
---@param before editor.Spot
---@param after editor.Spot
---@param place editor.Location
---@return number[]
function points.between(before, after, place)
  return before.y and after.y and { place.x, numbers.round(place.y, 0.1), place.z } or { place.x, place.z }
end

local function insert_point(list, spots, index, middle, is_dragged, is_final)
  local snap = is_dragged and snapping.pointer(snap_keys(list, spots, index + 1, { [list.thing] = true }))
    or { x = numbers.round(middle.x, 1), z = numbers.round(middle.z, 1) }
  local point = points.between(spots[index], spots[index % #spots + 1], { x = snap.x, y = middle.y, z = snap.z })
  show_drag(list, index + 1, snap, (session.propose(is_final, "Insert a point", function(edit)
    edit:insert(list.thing, { list.key, index + 1 }, point)
  end, { thing = list.thing, point = index + 1 })))
end

local function has_room(a, b)
  local x0, y0 = marks.project(a)
  local x1, y1 = marks.project(b)
  return x0 and x1 and (x1 - x0) ^ 2 + (y1 - y0) ^ 2 > LEAST_ROOM ^ 2
end

local function insert_handles(list, spots, places)
  for i = 1, not scene.lock(list.thing, { list.key }) and (list.is_closed and #spots or #spots - 1) or 0 do
    local a, b = places[i], places[i % #spots + 1]
    local middle = list.middles and list.middles[i] or scene.grounded { x = (a.x + b.x) / 2, z = (a.z + b.z) / 2 }
    local is_pressed, is_dragged, is_final = handles.sense("insert " .. i)
    if is_dragged or is_final and handles.is_held("insert " .. i) then
      insert_point(list, spots, i, middle, is_dragged, is_final)
    elseif is_pressed or has_room(a, b) then
      handles.draw("insert " .. i, middle, { look = "plus", hint = "Click or drag to insert a point here." })
    end
  end
end

---@param list editor.PointList
function points.handles(list)
  local thing, selection = list.thing, session.selection
  local spots = paths.spots(thing.keys, list.key)
  local places = list.places or spots
  insert_handles(list, spots, places)
  for i, spot in ipairs(spots) do
    local locked = scene.spot_lock(thing, spot)
    local is_pressed, is_dragged, is_final = handles.sense("point " .. i, locked)
    if is_pressed then
      selection.point, selection.stretch, selection.at = i, nil, nil
    end
    if is_dragged then
      drag_point(list, spots, i, is_final)
    else
      local hint = ("Point %d: click for its settings, or drag it. With Alt it moves alone, unsnapped."):format(i)
      handles.draw("point " .. i, places[i], { hint = hint, locked = locked, on = selection.point == i })
    end
  end
end

---Why a point cannot be removed; nil if it can.
---@param list editor.PointList
---@return string?
function points.removal_lock(list)
  local too_few = #list.thing.keys[list.key] <= list.least and ("It needs at least %d."):format(list.least)
  return scene.lock(list.thing, { list.key }) or too_few or nil
end

---@param list editor.PointList
---@param index integer
function points.remove(list, index)
  local lock = points.removal_lock(list)
  if lock then
    return session.say(lock, true)
  end
  session.change("Remove a point", function(edit)
    edit:remove(list.thing, { list.key, index })
  end, { thing = list.thing })
end

return points
