-- Marks the junctions, and selects nothing else.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local junctions = require "editor.junctions"
local select_tool = require "editor.tools.select"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

---@class editor.JunctionTool: editor.Tool
local tool = {
  name = "Junction",
  tip = "Set a junction's control, crossings and turn lanes.",
  icon = { { 1, 7, 7, 7, 7, 1 }, { 13, 1, 13, 7, 19, 7 }, { 19, 13, 13, 13, 13, 19 }, { 7, 19, 7, 13, 1, 13 } },
}

function tool.frame()
  session.selection = session.selection.junction and session.selection or {}
  local selected = session.selection.junction and junctions.at(session.selection.junction)
  for i, junction in ipairs(junctions.all()) do
    if handles.sense("junction " .. i) then
      session.selection = { junction = junction.position }
    elseif junction ~= selected then
      handles.draw("junction " .. i, junction.position, { color = theme.guide, hint = "Click to select it." })
    end
  end
  if handles.is_pointer_free() then
    frame.hint = "Click a junction to select it."
    if input.take "mouse1" then
      local under = (camera.pointer() or {}).junction
      session.selection = { junction = under and junctions.at(under.position) and under.position or nil }
    end
  end
  select_tool.show_selection()
end

function tool.panel()
  if session.selection.junction then
    return select_tool.panel()
  end
  widgets.heading "Junction"
  widgets.note "Roads make a junction wherever they cross, or one ends on another. Click one of the blue dots."
end

return tool
