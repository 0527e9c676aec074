-- Selects things, moves them, and shows the handles and the settings of what is selected.
local camera = require "editor.camera"
local fields = require "editor.ui.fields"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local junction = require "editor.things.junction"
local junctions = require "editor.junctions"
local kinds = require "editor.kinds"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local points = require "editor.things.points"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local stretches = require "editor.things.stretches"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

---@class editor.SelectTool: editor.Tool
local tool = {
  name = "Select",
  tip = "Select, move and change what is there.",
  icon = { { 5, 2, 5, 16, 9, 12.5, 12, 18.5, 14, 17.5, 11.2, 11.6, 16, 11.5, 5, 2 } },
}

---What the button went down on, and where.
local grabbed, grabbed_at

local function can_drag(under)
  local kind = under and under.thing and kinds.of[under.thing.kind]
  return kind and kind.move and (kind.is_loose or under.thing == session.selection.thing)
end

local function outline(selection, color)
  local thing, place = selection.thing, selection.junction and junctions.at(selection.junction)
  if place then
    junction.outline(place, color)
  elseif thing and kinds.of[thing.kind].outline then
    kinds.of[thing.kind].outline(thing, color)
  end
end

local function move_grabbed()
  local thing = grabbed.thing
  local kind, by = kinds.of[thing.kind], snapping.shift(grabbed_at)
  session.selection = session.selection.thing == thing and session.selection or { thing = thing }
  if kind.move_lock(thing) then
    session.say(kind.move_lock(thing), true)
  elseif by then
    local failure = session.propose(input.released == "mouse1", "Move " .. kind.title:lower(), function(edit)
      kind.move(edit, thing, by)
    end)
    marks.readout(("by %s, %s m"):format(numbers.text(by.x), numbers.text(by.z)), failure)
  end
end

local function hover()
  local under = kinds.under_pointer()
  if under then
    outline(under, theme.guide)
  end
  local locked = can_drag(under) and kinds.of[under.thing.kind].move_lock(under.thing)
  frame.hint = locked
    or can_drag(under) and "Drag to move it, or click to select it here."
    or "Click to select. Drag to pan, drag with the right button to turn, and scroll to zoom."
  if input.take "mouse1" then
    grabbed, grabbed_at = under or {}, (camera.pointer() or {}).position
    frame.held = can_drag(under) and "move" or "pan"
    camera.pan(true)
  end
end

local function delete(thing)
  session.change("Delete " .. kinds.of[thing.kind].title:lower(), function(edit)
    edit:delete(thing)
  end, {})
end

local function delete_selected()
  local selection = session.selection
  local thing = selection.thing
  if selection.point then
    points.remove(kinds.of[thing.kind].points(thing), selection.point)
  elseif selection.stretch then
    stretches.remove(thing, selection.stretch)
  elseif thing and not kinds.of[thing.kind].is_fixed then
    delete(thing)
  end
end

---Draws what is selected, and works its handles.
function tool.show_selection()
  local selection = session.selection
  local thing = selection.thing
  outline(selection, theme.selected)
  if selection.junction then
    junction.handles(junctions.at(selection.junction))
  elseif thing and kinds.of[thing.kind].handles and not (frame.held == "move" and input.dragged) then
    kinds.of[thing.kind].handles(thing)
  end
end

function tool.frame()
  local is_held = frame.held == "move" or frame.held == "pan"
  if is_held and not input.dragged and input.released == "mouse1" then
    session.selection = { thing = grabbed.thing, at = grabbed.at, junction = grabbed.junction }
  elseif frame.held == "pan" then
    camera.pan(false)
  elseif frame.held == "move" and input.dragged then
    move_grabbed()
  elseif handles.is_pointer_free() and not camera.is_moving() then
    hover()
  end
  tool.show_selection()
  if frame.take_key("delete", "backspace") then
    delete_selected()
  end
end

function tool.panel()
  local selection = session.selection
  local thing = selection.thing
  if selection.junction then
    return junction.panel(junctions.at(selection.junction))
  elseif not thing then
    widgets.heading "Nothing is selected"
    return widgets.note "Click on anything to see the line that made it, and to change it. Road draws a new road."
  end
  local kind = kinds.of[thing.kind]
  fields.heading(kind.title, thing)
  kind.panel(thing)
  if not kind.is_fixed and widgets.button("Delete this " .. kind.title:lower(), { locked = scene.lock(thing) }) then
    delete(thing)
  end
end

return tool
