-- Lays a roundabout: a closed one-way road whose four arcs make a circle.
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

---Metres. The engine takes a closed road of up to 500 m for a roundabout.
local MIN_RADIUS, MAX_RADIUS = 8, 79

---@class editor.RoundaboutTool: editor.Tool
local tool = {
  name = "Ring",
  tip = "Lay a roundabout. Roads that end on it become its arms.",
  icon = { {}, { 10, 0, 10, 4 }, { 10, 16, 10, 20 }, { 0, 10, 4, 10 }, { 16, 10, 20, 10 } },
}
for i = 0, 16 do
  table.move({ 10 + 6 * math.cos(i * math.pi / 8), 10 + 6 * math.sin(i * math.pi / 8) }, 1, 2, 2 * i + 1, tool.icon[1])
end

local settings = { radius = 18 }
local middle

local function profile()
  local usual = scene.world.drive_on == "left" and "stock:left_hand_roundabout" or "stock:roundabout"
  return settings.profile and catalogue.renew(settings.profile, usual) or usual
end

local function propose(radius, is_final)
  -- Traffic runs with the points, and keeps the island on the side away from the kerb.
  local way, points = scene.world.drive_on == "left" and -1 or 1, {}
  for i, corner in ipairs { { -1, 1 }, { 1, 1 }, { 1, -1 }, { -1, -1 } } do
    points[i] = { middle.x + corner[1] * radius, middle.z + way * corner[2] * radius }
  end
  marks.readout(("radius %s m"):format(radius), (session.propose(is_final, "Lay a roundabout", function(edit)
    return edit:add("road", { profile = profile(), closed = true, curve = "arcs", radius = radius, points = points })
  end)))
end

function tool.frame()
  frame.hint = "Click to lay a roundabout, or drag from its middle to size it. Then draw roads that end on it."
  local pointer = (frame.held == "ring" or handles.is_pointer_free()) and snapping.pointer()
  if frame.held == "ring" then
    if input.dragged and pointer then
      settings.radius = numbers.clamp(numbers.round(plan.distance(middle, pointer), 1), MIN_RADIUS, MAX_RADIUS)
    end
    propose(settings.radius, input.released == "mouse1")
  elseif pointer then
    middle = pointer
    frame.held = input.take "mouse1" and "ring" or nil
    marks.dot(middle)
    marks.ring({ x = middle.x, z = middle.z }, settings.radius, theme.handle)
  end
end

function tool.panel()
  widgets.heading "New roundabout"
  pickers.profile(profile(), function(choice)
    settings.profile = choice
  end)
  widgets.setting("Radius", settings, "radius", { unit = " m", min = MIN_RADIUS, max = MAX_RADIUS })
end

return tool
