-- Shapes and paints the terrain. Each drag is one `world:sculpt`.
local camera = require "editor.camera"
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local USUAL_MATERIAL = "stock:dirt"
---As shares of the radius: how far the pointer goes between two points, and how far the written line may stray from it.
local SPACING, TOLERANCE = 0.2, 0.08

local MODES = {
  { "Raise", "raise", hint = "Click or drag to raise the land." },
  { "Lower", "lower", hint = "Click or drag to lower the land." },
  { "Level", "level", hint = "Drag to level the land to the height at which you start." },
  { "Smooth", "smooth", hint = "Click or drag to smooth the land." },
  { "Paint", "paint", hint = "Click or drag to cover the land with a material." },
}

---@class editor.BrushTool: editor.Tool
local tool = {
  name = "Brush",
  tip = "Raise, lower, level, smooth or paint the land.",
  icon = { { 0, 18, 4, 16, 7, 11, 10, 9.5, 13, 11, 16, 16, 20, 18 }, { 10, 7, 10, 0.5 }, { 7, 3.5, 10, 0.5, 13, 3.5 } },
}

local settings = { mode = "raise", radius = 40, height = 4, share = 0.6, material = USUAL_MATERIAL }
---The places that the pointer has passed since the button went down.
local trail

local function stroke()
  local mode, keys = settings.mode, { radius = settings.radius, points = {} }
  for i, place in ipairs(plan.simplify(trail, TOLERANCE * settings.radius)) do
    keys.points[i] = { place.x, place.z }
  end
  keys.raise = mode == "raise" and settings.height or mode == "lower" and -settings.height or nil
  keys.level = mode == "level" and numbers.round(trail[1].y, 0.1) or nil
  keys.smooth = mode == "smooth" and settings.share or nil
  keys.material = mode == "paint" and catalogue.renew(settings.material, USUAL_MATERIAL) or nil
  return keys
end

function tool.frame()
  for _, mode in ipairs(MODES) do
    frame.hint = mode[2] == settings.mode and mode.hint or frame.hint
  end
  local ground = (frame.held == "brush" or handles.is_pointer_free()) and camera.pointer()
  local place = ground
    and { x = numbers.round(ground.position.x, 1), y = ground.position.y, z = numbers.round(ground.position.z, 1) }
  if place then
    marks.ring({ x = place.x, z = place.z }, settings.radius, theme.handle)
  end
  if place and not frame.held and input.take "mouse1" then
    frame.held, trail = "brush", { place }
  elseif frame.held ~= "brush" then
    return
  elseif place and input.dragged and plan.distance(trail[#trail], place) >= SPACING * settings.radius then
    trail = paths.join(trail, place)
  end
  local keys = stroke()
  marks.readout(nil, (session.propose(input.released == "mouse1", "Brush", function(edit)
    return edit:add("sculpt", keys)
  end)))
end

function tool.panel()
  widgets.heading "Brush"
  settings.mode = select(2, widgets.choice(nil, settings.mode, MODES))
  widgets.setting("Radius", settings, "radius", { unit = " m", step = 2, min = 2, max = 500 })
  if settings.mode == "raise" or settings.mode == "lower" then
    widgets.setting("By", settings, "height", { unit = " m", step = 0.5, min = 0.5, max = 500 })
  elseif settings.mode == "smooth" then
    widgets.setting("Strength", settings, "share", { step = 0.05, min = 0.05, max = 1 })
  elseif settings.mode == "paint" then
    pickers.row("Material", "material", catalogue.renew(settings.material, USUAL_MATERIAL), function(choice)
      settings.material = choice
    end)
  end
end

return tool
