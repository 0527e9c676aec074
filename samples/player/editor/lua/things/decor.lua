-- Selected paint and placed models, which lie either along a road or at a position: moving, turning and settings.
local camera = require "editor.camera"
local fields = require "editor.ui.fields"
local handles = require "editor.handles"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local paint_tool = require "editor.tools.paint"
local paths = require "editor.paths"
local plan = require "editor.plan"
local points = require "editor.things.points"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"

---In units of the window: the ring that carries the handle for turning, and how near a click must come.
local RING_RADIUS, PICK_REACH = 42, 12
---Metres from its middle within which a click means a symbol, and a model that a ray does not hit.
local PAINT_REACH, MODEL_REACH = 1.6, 1
---A ray that hits a model further than this from a placed one has hit another copy.
local LARGEST_MODEL = 20

local function is_area(keys)
  return keys.between ~= nil
end

---Where its middle is, and the yaw from which its rotation counts.
---@param keys table The thing's, or its live value.
---@return editor.Location
---@return number
local function anchor(thing, keys)
  local road = thing.keys.road
  if not road then
    local position = keys.position
    return scene.grounded { x = position[1], y = position[3] and position[2], z = position[3] or position[2] }, 0
  end
  local s, offset = keys.s or 0, keys.offset or 0
  if is_area(thing.keys) then
    s, offset = (keys.from + keys.to) / 2, (keys.between[1] + keys.between[2]) / 2
  end
  local sample = road.value:at(s, offset)
  return sample.position, plan.yaw(sample.forward)
end

local function resting_anchor(thing)
  return scene.about(thing, "anchor", function()
    return (anchor(thing, thing.keys))
  end)
end

local function yaw_path(thing)
  return type(thing.keys.rotation) == "table" and { "rotation", 2 } or { "rotation" }
end

local function yaw_of(thing)
  local keys = thing.keys
  local is_oncoming = keys.road and ((keys.offset or 0) < 0) == (scene.world.drive_on ~= "left")
  return values.at(keys, yaw_path(thing)) or thing.kind == "paint" and is_oncoming and 180 or 0
end

local function move_lock(thing)
  local keys = thing.keys
  if not keys.road then
    return scene.spot_lock(thing, paths.spot(keys, { "position" }))
  end
  local first, second = is_area(keys) and "from" or "s", is_area(keys) and "to" or "offset"
  return scene.lock(thing, { first }) or scene.lock(thing, { second })
end

local function move(edit, thing, by)
  local keys, from = thing.keys, resting_anchor(thing)
  local to = { x = numbers.round(from.x + by.x, 0.001), z = numbers.round(from.z + by.z, 0.001) }
  if not keys.road then
    return points.move(edit, thing, paths.spot(keys, { "position" }), to)
  end
  local place = snapping.on_road(keys.road, { x = to.x, y = from.y, z = to.z })
  if is_area(keys) then
    local along = numbers.round(place.s - (keys.from + keys.to) / 2, 0.5)
    edit:set(thing, { "from" }, keys.from + along)
    edit:set(thing, { "to" }, keys.to + along)
  else
    edit:set(thing, { "s" }, place.s)
    edit:set(thing, { "offset" }, place.offset)
  end
end

local function turn_handle(thing)
  local middle, base = anchor(thing, thing.value)
  local path, yaw, ground = yaw_path(thing), yaw_of(thing), (camera.pointer() or {}).position
  local _, is_dragged, is_final = handles.sense("turn", scene.lock(thing, path))
  if is_dragged and ground then
    yaw = snapping.angle(plan.bearing(middle, ground) - base)
    marks.readout(("%d°"):format(yaw), (session.propose(is_final, "Turn", function(edit)
      edit:set(thing, path, yaw)
    end)))
  end
  local tip = plan.ahead(middle, base + yaw, RING_RADIUS * camera.metres_per_unit(middle))
  tip.y = middle.y
  marks.line({ middle, tip }, theme.selected, 1.5)
  handles.draw("turn", tip, { look = "turn", hint = "Drag round to turn it.", locked = scene.lock(thing, path) })
end

local function area_handles(thing)
  local live, road = thing.value, thing.keys.road
  local s, offset = (live.from + live.to) / 2, (live.between[1] + live.between[2]) / 2
  for i, side in ipairs {
    { path = { "from" }, live.from, offset },
    { path = { "to" }, live.to, offset },
    { path = { "between", 1 }, s, live.between[1] },
    { path = { "between", 2 }, s, live.between[2] },
  } do
    local locked, ground = scene.lock(thing, side.path), (camera.pointer() or {}).position
    local _, is_dragged, is_final = handles.sense("side " .. i, locked)
    if is_dragged and ground then
      local near = road.value:nearest(ground)
      local value = i <= 2 and numbers.round(near.s, 0.5) or numbers.round(near.offset, 0.1)
      marks.readout(numbers.text(value) .. " m", (session.propose(is_final, "Resize paint", function(edit)
        edit:set(thing, side.path, value)
      end)))
    end
    local keys = { look = "diamond", hint = "Drag this side of the area.", locked = locked }
    handles.draw("side " .. i, road.value:at(side[1], side[2]).position, keys)
  end
end

local function outline(thing, color)
  local live, road = thing.value, thing.keys.road
  if is_area(thing.keys) then
    local left = marks.along_road(road.value, live.from, live.to, live.between[1])
    local right = marks.along_road(road.value, live.from, live.to, live.between[2])
    for _, side in ipairs { left, right, { left[1], right[1] }, { left[#left], right[#right] } } do
      marks.line(side, color, 1.5)
    end
  else
    local middle = anchor(thing, live)
    marks.ring(middle, RING_RADIUS * camera.metres_per_unit(middle), color)
  end
end

local function show_handles(thing)
  (is_area(thing.keys) and area_handles or turn_handle)(thing)
end

local function location_rows(thing)
  local keys = thing.keys
  if is_area(keys) then
    fields.number("From", thing, { "from" }, { unit = " m", step = 0.5 })
    fields.number("To", thing, { "to" }, { unit = " m", step = 0.5 })
    fields.number("Left edge", thing, { "between", 1 }, { unit = " m", step = 0.1 })
    fields.number("Right edge", thing, { "between", 2 }, { unit = " m", step = 0.1 })
    return
  elseif keys.road then
    fields.number("Along, s", thing, { "s" }, { unit = " m", step = 0.5 })
    fields.number("Offset", thing, { "offset" }, { unit = " m", step = 0.1, default = 0 })
  else
    fields.spot(thing, paths.spot(keys, { "position" }))
  end
  local default = type(keys.rotation) ~= "table" and yaw_of(thing) or nil
  fields.number("Rotation", thing, yaw_path(thing), { unit = "°", step = 5, default = default })
end

---@class editor.PaintKind: editor.Kind
local paint = { title = "Paint", is_loose = true, outline = outline, handles = show_handles }
paint.move, paint.move_lock = move, move_lock

function paint.distance(thing, ground)
  local keys, distance = thing.keys, plan.distance(resting_anchor(thing), ground.position)
  if not is_area(keys) then
    return distance < math.max(PAINT_REACH, keys.size and math.min(keys.size[1], keys.size[2]) / 2 or 0) and distance
  elseif distance > math.abs(keys.to - keys.from) + math.abs(keys.between[2] - keys.between[1]) then
    return nil
  end
  local near = keys.road.value:nearest(ground.position)
  local is_along = (near.s - keys.from) * (near.s - keys.to) <= 0
  return is_along and (near.offset - keys.between[1]) * (near.offset - keys.between[2]) <= 0 and PAINT_REACH or nil
end

function paint.panel(thing)
  local keys = thing.keys
  if type(keys.symbol) == "string" then
    local symbol = paint_tool.symbol_rows(keys.symbol, scene.lock(thing, { "symbol" }))
    if symbol ~= keys.symbol then
      session.change("Set symbol", function(edit)
        edit:set(thing, { "symbol" }, symbol)
      end)
    end
  elseif keys.text then
    fields.text("Text", thing, { "text" })
  elseif is_area(keys) and type(keys.fill) ~= "table" then
    fields.choice(nil, thing, { "fill" }, paint_tool.FILLS)
  end
  fields.pick("Material", "material", thing, { "material" }, { is_optional = true })
  location_rows(thing)
end

---@class editor.PlaceKind: editor.Kind
local place = { title = "Model", is_loose = true, outline = outline, handles = show_handles }
place.move, place.move_lock = move, move_lock

function place.distance(thing, ground, first)
  local foot = resting_anchor(thing)
  if first and first.model then
    local model = thing.keys.model
    local is_hit = model and (model.value or scene.wb.get(model)) == first.model
    local distance = plan.distance(foot, first.position)
    return is_hit and distance < LARGEST_MODEL and distance or nil
  end
  local is_near = plan.distance(foot, ground.position) < MODEL_REACH or marks.distance(foot) < PICK_REACH
  return is_near and plan.distance(foot, ground.position) or nil
end

function place.panel(thing)
  if thing.keys.model then
    fields.pick("Model", "model", thing, { "model" })
  end
  location_rows(thing)
  fields.number("Above", thing, { "above" }, { unit = " m", step = 0.1, default = 0 })
  if type(thing.keys.scale) ~= "table" then
    fields.number("Scale", thing, { "scale" }, { step = 0.05, min = 0.05, default = 1 })
  end
end

return { paint = paint, place = place }
