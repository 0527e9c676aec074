-- What shapes the land, when it is selected: pads, lakes, rivers, strokes of the brush, lots, and the terrain itself.
local camera = require "editor.camera"
local fields = require "editor.ui.fields"
local marks = require "editor.marks"
local paths = require "editor.paths"
local plan = require "editor.plan"
local points = require "editor.things.points"
local scene = require "editor.scene"
local session = require "editor.session"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

---How near a click must come to a line, in units of the window.
local PICK_REACH = 8
---Metres.
local DEFAULT_RIVER_WIDTH, DEFAULT_RIVER_DEPTH = 8, 1
local RIVER_SPACING, MAX_RIVER_SAMPLES = 8, 200

---A kind that is drawn by a list of points.
---@param title string
---@param key string
---@param least integer
---@param settings fun(thing: editor.Thing)
---@param point_settings? fun(thing: editor.Thing, index: integer)
---@return editor.Kind
local function drawn(title, key, least, settings, point_settings)
  local kind, is_closed = { title = title }, key == "outline"
  function kind.points(thing)
    return thing.keys[key] and { thing = thing, key = key, least = least, is_closed = is_closed }
  end
  function kind.outline(thing, color)
    local places = paths.spots(values.copy { [key] = thing.value[key] }, key)
    marks.draped(places, is_closed, color)
    if #places == 1 then
      marks.dot(places[1], color)
    end
  end
  function kind.handles(thing)
    return thing.keys[key] and points.handles(kind.points(thing))
  end
  function kind.move_lock(thing)
    return points.lock(thing, key)
  end
  function kind.move(edit, thing, by)
    points.shift(edit, thing, paths.spots(thing.keys, key), by)
  end
  function kind.panel(thing)
    settings(thing)
    local index = session.selection.point
    if not index then
      return
    end
    widgets.heading(("Point %d of %d"):format(index, #thing.keys[key]), scene.origin(thing, { key, index }))
    fields.spot(thing, paths.spot(thing.keys, { key, index }))
    if point_settings then
      point_settings(thing, index)
    end
    if widgets.button("Remove this point", { locked = points.removal_lock(kind.points(thing)) }) then
      points.remove(kind.points(thing), index)
    end
  end
  return kind
end

local function spots_of(thing, key)
  return scene.about(thing, "spots", function()
    return paths.spots(thing.keys, key)
  end)
end

local pad = drawn("Pad", "outline", 3, function(thing)
  local first = spots_of(thing, "outline")[1]
  local height = { unit = " m", step = 0.5, default = scene.world:height(first.x, first.z), unset = "the mean" }
  fields.number("Height", thing, { "height" }, height)
  fields.number("Blend", thing, { "blend" }, { unit = " m", min = 1, default = 8, tip = "The width of its slopes." })
  fields.pick("Material", "material", thing, { "material" }, { is_optional = true })
end)

function pad.distance(thing, ground)
  return plan.is_inside(ground.position, spots_of(thing, "outline")) and 0
end

local water = drawn("Water", "outline", 3, function(thing)
  fields.number("Level", thing, { "level" }, { unit = " m", step = 0.5, default = 0 })
end)

function water.distance(thing, ground)
  return ground.water_depth and (not thing.keys.outline or pad.distance(thing, ground)) and 0
end

local function river_sizes(thing, path, width, depth)
  fields.number("Width", thing, paths.join(path, "width"), { unit = " m", min = 1, default = width })
  fields.number("Depth", thing, paths.join(path, "depth"), { unit = " m", step = 0.5, min = 0.5, default = depth })
end

local river = drawn("River", "points", 2, function(thing)
  river_sizes(thing, {}, DEFAULT_RIVER_WIDTH, DEFAULT_RIVER_DEPTH)
end, function(thing, index)
  local keys = thing.keys
  river_sizes(thing, { "points", index }, keys.width or DEFAULT_RIVER_WIDTH, keys.depth or DEFAULT_RIVER_DEPTH)
end)

---As it is laid.
local function course_of(value)
  local places, count = {}, math.min(value.length // RIVER_SPACING + 1, MAX_RIVER_SAMPLES)
  for i = 0, count do
    places[#places + 1] = value:at(value.length * i / count).position
  end
  return places
end

function river.outline(thing, color)
  marks.line(course_of(thing.value), color)
end

function river.distance(thing, ground)
  local distance = plan.distance_to_line(ground.position, scene.about(thing, "course", function()
    return course_of(thing.value)
  end))
  local width = thing.keys.width or DEFAULT_RIVER_WIDTH
  return distance < (ground.water_depth and 2 * width or width / 2) and distance
end

local sculpt = drawn("Brush stroke", "points", 1, function(thing)
  local keys = thing.keys
  fields.number("Radius", thing, { "radius" }, { unit = " m", min = 1 })
  if keys.raise then
    fields.number("Raise", thing, { "raise" }, { unit = " m", step = 0.5 })
  end
  if keys.level then
    fields.number("Level", thing, { "level" }, { unit = " m", step = 0.5 })
  end
  if keys.smooth then
    fields.number("Smooth", thing, { "smooth" }, { step = 0.05, min = 0, max = 1 })
  end
  fields.pick("Material", "material", thing, { "material" }, { is_optional = true })
end)

function sculpt.distance(thing, ground)
  local distance = plan.distance_to_line(ground.position, spots_of(thing, "points"))
  return distance < math.max(PICK_REACH * camera.metres_per_unit(ground.position), thing.keys.radius / 3) and distance
end

---@class editor.LotsKind: editor.Kind
local lots = { title = "Lots" }

---@param value wayberm.Lots
---@return editor.Location[][]
local function outlines_of(value)
  local outlines = {}
  for i, plot in ipairs(value.plots) do
    outlines[i] = {}
    for k, corner in ipairs(plot.outline) do
      outlines[i][k] = { x = corner[1], y = plot.position.y, z = corner[2] }
    end
  end
  return outlines
end

function lots.outline(thing, color)
  for _, outline in ipairs(outlines_of(thing.value)) do
    marks.line(paths.join(outline, outline[1]), color, 1.5)
  end
end

function lots.distance(thing, ground, first)
  for _, outline in ipairs(scene.about(thing, "plots", function()
    return outlines_of(thing.value)
  end)) do
    if plan.is_inside((first or ground).position, outline) then
      return 0
    end
  end
end

function lots.panel(thing)
  fields.choice("Side", thing, { "side" }, { { "Both", "both" }, { "Left", "left" }, { "Right", "right" } })
  fields.number("From", thing, { "from" }, { unit = " m", step = 2, min = 0, default = 0, unset = "the start" })
  local length = thing.keys.road.value.length // 1
  fields.number("To", thing, { "to" }, { unit = " m", step = 2, min = 0, default = length, unset = "the end" })
  fields.number("Frontage", thing, { "frontage" }, { unit = " m", min = 4, default = 20, tip = "A plot's width." })
  fields.number("Depth", thing, { "depth" }, { unit = " m", min = 4, default = 30 })
  fields.number("Setback", thing, { "setback" }, { unit = " m", min = 0, default = 5, tip = "From the road's edge." })
end

---@class editor.TerrainKind: editor.Kind
local terrain = { title = "Terrain", is_fixed = true }

function terrain.distance()
  return 0
end

function terrain.panel()
  widgets.note "Its heights, layers and trees are fields, which are changed in the file. The Brush shapes it by hand."
end

return { pad = pad, water = water, river = river, sculpt = sculpt, lots = lots, terrain = terrain }
