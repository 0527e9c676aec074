-- A selected road: the handles of its points and stretches, and its settings.
local branches = require "editor.things.branches"
local camera = require "editor.camera"
local fields = require "editor.ui.fields"
local handles = require "editor.handles"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local plan = require "editor.plan"
local points = require "editor.things.points"
local preview = require "editor.preview"
local road_tool = require "editor.tools.road"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local split = require "editor.things.split"
local stretches = require "editor.things.stretches"
local terminals = require "editor.things.terminals"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

local LIFT_RISE = 34
local HEIGHT_STEP = 0.1
local KMH = 3.6
local WALL = { "style", "earthworks", "wall" }

---@class editor.RoadKind: editor.Kind
local road = { title = "Road" }

local function s_range(thing, index)
  local value, count = thing.value, #thing.keys.points
  local is_inner = index > 1 and index < count
  return is_inner and value:s_of(index - 1) or nil, is_inner and value:s_of(index + 1) or nil
end

function road.points(thing)
  local keys, value = thing.keys, thing.value
  return keys.points
    and scene.about(thing, "points", function()
      local has_other_start = keys.after or keys.leaves or keys.joins
      local list = { thing = thing, key = "points", is_closed = keys.closed }
      list.least, list.places, list.middles = keys.closed and 3 or has_other_start and 1 or 2, {}, {}
      for i, spot in ipairs(paths.spots(keys, "points")) do
        local s, next_s = value:s_of(i), value:s_of(i % #keys.points + 1)
        list.places[i] = { x = spot.x, y = spot.y or value:at(s).position.y, z = spot.z }
        list.middles[i] = value:at((s + next_s + (next_s < s and value.length or 0)) / 2).position
      end
      function list.measure(index, place)
        -- A probe has the workers build all that has changed there. The samples would build each junction in turn.
        scene.world:probe(place.x, place.z)
        return roads.measure(value, s_range(thing, index))
      end
      return list
    end)
end

function road.outline(thing, color)
  local value = thing.value
  -- While it is dragged, the road itself is what to look at.
  if not preview.is_showing(thing) then
    marks.line(marks.along_road(value, 0, value.length), color, 2)
  end
end

function road.move_lock(thing)
  return points.lock(thing, "points")
end

function road.move(edit, thing, by)
  for _, attached in ipairs(branches.of(thing)) do
    points.shift(edit, attached.thing, { attached.spot }, by)
  end
  points.shift(edit, thing, paths.spots(thing.keys, "points"), by)
end

---@return "ground"|"above"|"fixed"
local function height_mode(thing, index)
  local is_fixed = paths.spot(thing.keys, { "points", index }).y
  return is_fixed and "fixed" or thing.keys.points[index].above and "above" or "ground"
end

---The value that holds a point's height.
local function height_path(thing, index)
  local spot = paths.spot(thing.keys, { "points", index })
  return spot.y and paths.join(spot.path, 2) or { "points", index, "above" }
end

local function set_height_mode(thing, index, mode)
  local spot, place = paths.spot(thing.keys, { "points", index }), road.points(thing).places[index]
  session.change("Set a point's height", function(edit)
    if spot.y then
      edit:remove(thing, paths.join(spot.path, 2))
    elseif mode == "fixed" then
      edit:insert(thing, paths.join(spot.path, 2), numbers.round(place.y, HEIGHT_STEP))
    end
    local above = mode == "above" and numbers.round(place.y - scene.world:height(spot.x, spot.z), HEIGHT_STEP) or nil
    edit:set(thing, { "points", index, "above" }, above)
    if mode == "ground" then
      edit:set(thing, { "points", index, "grade" }, nil)
    end
  end)
end

local function lift_handle(list, index)
  local thing, place = list.thing, list.places[index]
  local path = height_path(thing, index)
  local locked = scene.lock(thing, path)
  local _, is_dragged, is_final = handles.sense("lift", locked)
  if is_dragged then
    local start, metres = values.at(thing.keys, path) or 0, camera.metres_per_unit(place)
    local height = numbers.round(start + (input.press_y - input.y) * metres, metres > 0.1 and 0.5 or HEIGHT_STEP)
    local failure = session.propose(is_final, "Set a point's height", function(edit)
      edit:set(thing, path, height)
    end)
    local words = path[3] == "above" and "%s m above the ground\n%s" or "height %s m\n%s"
    marks.readout(words:format(numbers.text(height), list.measure(index, place)), failure)
    place = { x = place.x, y = place.y + height - start, z = place.z }
  end
  local hint = "Drag up or down to set this point's height. A high road becomes a bridge, and a deep one a tunnel."
  handles.draw("lift", place, { look = "lift", hint = hint, locked = locked }, LIFT_RISE)
end

local function is_corner(thing, index)
  local keys = thing.keys
  return keys.curve == "arcs" and (keys.closed or index > 1 and index < #keys.points)
end

---The middle of an arc lies r (1 / cos(turn / 2) - 1) from its corner.
local function radius_handle(list, index)
  local thing, places = list.thing, list.places
  local corner, before, after = places[index], places[(index - 2) % #places + 1], places[index % #places + 1]
  local turn = math.rad(numbers.angle(plan.bearing(corner, after) - plan.bearing(before, corner)))
  local path, ground = { "points", index, "radius" }, (camera.pointer() or {}).position
  local _, is_dragged, is_final = handles.sense("radius", scene.lock(thing, path))
  if is_dragged and ground then
    local radius = plan.distance(corner, ground) / math.max(1 / math.cos(turn / 2) - 1, 1e-3)
    radius = math.max(numbers.round(radius, 1), 1)
    local failure = session.propose(is_final, "Set a corner's radius", function(edit)
      edit:set(thing, path, radius)
    end)
    marks.readout(("radius = %d\n%s"):format(radius, list.measure(index, corner)), failure)
  end
  local middle = thing.value:at(thing.value:s_of(index)).position
  local keys = { look = "diamond", color = theme.guide, locked = scene.lock(thing, path) }
  keys.hint = "Drag away from the corner for a wider bend, and towards it for a tighter one."
  handles.draw("radius", middle, keys)
end

function road.handles(thing)
  local list, selection = road.points(thing), session.selection
  stretches.handles(thing)
  terminals.handles(thing)
  if selection.at then
    marks.dot(thing.value:at(thing.value:nearest({ selection.at.x, selection.at.z }).s).position, theme.guide, 3)
  end
  if not list then
    return
  elseif thing.keys.curve == "arcs" then
    marks.line(paths.join(list.places, list.is_closed and list.places[1] or nil), theme.dim, 1)
  end
  if selection.point and is_corner(thing, selection.point) then
    radius_handle(list, selection.point)
  end
  points.handles(list)
  if selection.point and not (input.dragged and handles.is_held("point " .. selection.point)) then
    lift_handle(list, selection.point)
  end
end

local function split_button(thing, s)
  local lock = scene.about(thing, "split " .. s, function()
    return split.lock(thing, s)
  end)
  return { "Split", tip = "Makes two roads of it here.", locked = lock }
end

local function point_panel(thing, index)
  local list, keys = road.points(thing), thing.keys
  local function path(key)
    return { "points", index, key }
  end
  widgets.heading(("Point %d of %d"):format(index, #keys.points), scene.origin(thing, { "points", index }))
  fields.spot(thing, paths.spot(keys, { "points", index }))
  local mode = height_mode(thing, index)
  local changed, chosen = widgets.choice("Height", mode, {
    { "Ground", "ground", tip = "The road follows the terrain." },
    { "Above", "above", tip = "So far above the terrain, or below it." },
    { "Fixed", "fixed", tip = "A height that no change of the terrain moves." },
  }, { locked = scene.lock(thing, height_path(thing, index)) or scene.lock(thing, { "points", index }) })
  if changed then
    set_height_mode(thing, index, chosen)
  elseif mode ~= "ground" then
    fields.number(mode == "above" and "Above" or "Up, y", thing, height_path(thing, index), { unit = " m", step = 0.5 })
  end
  if mode ~= "ground" or keys.points[index].grade then
    local grade =
      { unit = "%", step = 0.5, default = 0, unset = "free", tip = "Pins the slope here, as a survey does." }
    fields.number("Grade", thing, path "grade", grade)
  end
  local bank = { unit = "°", step = 0.5, default = 0, unset = "the road's", tip = "Positive lowers the right side." }
  fields.number("Bank", thing, path "bank", bank)
  if is_corner(thing, index) then
    local radius = { unit = " m", min = 1, default = keys.radius or 50, unset = "the road's" }
    fields.number("Radius", thing, path "radius", radius)
    local spiral = { unit = " m", min = 0, default = keys.spiral or 0, unset = "the road's" }
    spiral.tip = "The length over which the bend is eased in and out."
    fields.number("Spiral", thing, path "spiral", spiral)
  end
  fields.pick("Profile", "profile", thing, path "profile", { is_optional = true, tip = "From this point on." })

  local s = thing.value:s_of(index)
  local is_end = not keys.closed and (s == 0 or index == #keys.points and not keys.joins)
  local extend = { "Extend", tip = "Draws on from this end.", locked = scene.lock(thing, { "points" }) }
  local remove = { "Remove", tip = "Removes this point (Delete).", locked = points.removal_lock(list) }
  local clicked = widgets.buttons { is_end and extend or split_button(thing, s), remove }
  if clicked == "Extend" then
    road_tool.extend(thing, index)
  elseif clicked == "Split" then
    split.at(thing, s)
  elseif clicked then
    points.remove(list, index)
  end
end

local function place_panel(thing, at)
  local s = thing.value:nearest({ at.x, at.z }).s
  widgets.heading("Where you clicked", ("s = %.0f m"):format(s))
  local tip = "A length of the road with another profile or bank, or a bridge."
  local add = { "Add a stretch", tip = tip, locked = scene.lock(thing, { "stretches" }) }
  local clicked = widgets.buttons { split_button(thing, s), add }
  if clicked == "Split" then
    split.at(thing, s)
  elseif clicked then
    stretches.add(thing, s)
  end
end

---The shortest path whose removal takes away the value at a path and nothing else.
local function outermost(keys, path)
  local holder = #path > 1 and values.at(keys, path, #path - 1)
  local is_alone = holder and not next(holder, (next(holder)))
  return is_alone and outermost(keys, values.subpath(path, #path - 1)) or path
end

local function wall_rows(thing)
  local wall = values.at(thing.keys, WALL)
  local tip = "Retaining walls take the place of high cuts and fills."
  local options = { { "Auto", nil, tip = "As the terrain's earthworks have it." }, { "Yes", true }, { "Never", false } }
  local changed, chosen =
    widgets.choice("Walls", wall and true, options, { tip = tip, locked = scene.lock(thing, WALL) })
  if changed then
    session.change("Set walls", function(edit)
      edit:set(thing, chosen == nil and outermost(thing.keys, WALL) or WALL, chosen and { material = "stock:masonry" })
    end)
  elseif wall then
    local above = { unit = " m", step = 0.5, min = 0.5, default = 2, tip = "A higher cut or fill gets a wall." }
    fields.number("Walls from", thing, paths.join(WALL, "above"), above)
    fields.pick("Material", "material", thing, paths.join(WALL, "material"), { is_optional = true })
  end
end

local function whole_panel(thing)
  local keys = thing.keys
  fields.text("Name", thing, { "name" })
  if keys.points then
    fields.choice("Curve", thing, { "curve" }, road_tool.CURVES)
    fields.toggle("Closed", thing, { "closed" }, { tip = "It runs on from its last point to its first." })
  end
  if keys.curve == "arcs" then
    fields.number("Corners", thing, { "radius" }, { unit = " m", min = 1, default = 50, tip = "Their radius." })
  end
  if type(keys.bank) ~= "number" then
    fields.choice("Banking", thing, { "bank" }, { { "None", nil }, { "In bends", "auto" } })
  end
  local grade = { unit = "%", min = 1, max = 100, default = 12, tip = "Where it follows the terrain." }
  fields.number("Max grade", thing, { "max_grade" }, grade)
  local bridge = { unit = " m", step = 0.5, min = 0.5, default = 6, tip = "Higher fill than this becomes a bridge." }
  bridge.unset = keys.bridge == false and "never" or nil
  fields.number("Bridge from", thing, { "bridge" }, bridge)
  local limit = { unit = " km/h", step = 5, min = 5, default = 50, unset = "none", factor = KMH }
  fields.number("Speed limit", thing, { "speed_limit" }, limit)
  wall_rows(thing)
end

function road.panel(thing)
  local selection = session.selection
  widgets.note(scene.about(thing, "measure", function()
    return roads.measure(thing.value)
  end))
  if thing.keys.profile then
    fields.profile(thing)
  elseif thing.keys.leaves or thing.keys.joins then
    fields.pick("Profile", "profile", thing, { "profile" })
  end
  if selection.point then
    point_panel(thing, selection.point)
  elseif selection.stretch then
    stretches.panel(thing, selection.stretch)
  elseif selection.at then
    place_panel(thing, selection.at)
  end
  terminals.panel(thing)
  widgets.heading "The whole road"
  whole_panel(thing)
end

return road
