-- Places models.
local camera = require "editor.camera"
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local roads = require "editor.roads"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local USUAL_MODEL = "stock:cottage"
---Metres from a road's edge within which a model turns to face it.
local FACING_REACH = 30

---@class editor.ModelTool: editor.Tool
local tool = {
  name = "Model",
  tip = "Place a building, a tree, a sign or any other model.",
  icon = { { 1, 10, 10, 2, 19, 10 }, { 4, 8, 4, 18, 16, 18, 16, 8 }, { 8, 18, 8, 12, 12, 12, 12, 18 } },
}

local settings = { model = USUAL_MODEL, faces_road = true, rotation = 0 }
---Where the button went down.
local start

local function model()
  settings.model = catalogue.renew(settings.model, USUAL_MODEL)
  return settings.model
end

---Beside a road it faces that, and on one it stands along it.
local function resting_yaw(place)
  local near = settings.faces_road and roads.nearest(place, FACING_REACH)
  if not near then
    return settings.rotation
  end
  local sample = near.sample
  return numbers.round(near.clearance > 0 and plan.bearing(place, sample.position) or plan.yaw(sample.forward), 1)
end

function tool.frame()
  frame.hint = "Click to place it. Drag to turn it as you do."
  local is_held, ground = frame.held == "model", camera.pointer()
  local place = is_held and start or handles.is_pointer_free() and not camera.is_moving() and snapping.pointer()
  if not place then
    return
  elseif not is_held and input.take "mouse1" then
    frame.held, start = "model", place
  end
  local is_turned = is_held and input.dragged and ground
  if is_turned then
    settings.rotation = snapping.angle(plan.bearing(place, ground.position))
    marks.line({ place, ground.position }, theme.selected, 1.5)
  end
  local yaw = is_turned and settings.rotation or resting_yaw(place)
  local failure = session.propose(is_held and input.released == "mouse1", "Place a model", function(edit)
    return edit:add("place", { model = model(), position = { place.x, place.z }, rotation = yaw ~= 0 and yaw or nil })
  end)
  marks.readout(is_turned and ("%d°"):format(yaw) or nil, failure)
end

function tool.panel()
  widgets.heading "New model"
  pickers.row("Model", "model", model(), function(choice)
    settings.model, settings.rotation = choice, 0
  end)
  local tip = "Turns its front to the nearest road."
  settings.faces_road = select(2, widgets.toggle("Face a road", settings.faces_road, { tip = tip }))
  widgets.note "To move or turn one that stands, use Select."
end

return tool
