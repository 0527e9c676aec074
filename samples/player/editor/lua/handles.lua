-- Handles: places in the world that can be clicked and dragged. Where several overlap, the nearest has the pointer.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local marks = require "editor.marks"
local session = require "editor.session"
local theme = require "editor.ui.theme"

---How near the pointer must come, in units of the window.
local REACH = 11

---@class editor.HandleKeys
---@field hint string What dragging it does.
---@field locked? string Why it cannot be dragged.
---@field on? boolean It is drawn as selected.
---@field color? integer
---@field look? "dot"|"diamond"|"plus"|"lift"|"turn"

local handles = {}

local LOOKS = {
  dot = { radius = 5.5 },
  diamond = { radius = 7, sides = 4 },
  plus = { radius = 6, glyph = "+" },
  lift = { radius = 7, glyph = "↕" },
  turn = { radius = 7, glyph = "↻" },
}

local hovered, nearest, least = nil, nil, REACH

---Whether the pointer is on the scene with nothing in its hand, and on no handle.
---@return boolean
function handles.is_pointer_free()
  return not hovered and not frame.held and frame.is_in_scene()
end

---@param id string
---@return boolean
function handles.is_held(id)
  return frame.held == id
end

---What the left button is doing to a handle. Call it before `handles.draw`.
---@param id string
---@param locked? string
---@return boolean is_pressed The button has just gone down on it.
---@return boolean is_dragged
---@return boolean is_final The button has just come up.
function handles.sense(id, locked)
  local is_pressed = hovered == id and not frame.held and input.take "mouse1"
  frame.held = is_pressed and id or frame.held
  local is_dragged, is_final = frame.held == id and input.dragged, input.released == "mouse1"
  if is_dragged and locked then
    session.say(locked, true)
  end
  return is_pressed, is_dragged and not locked, is_final
end

---@param id string
---@param place editor.Location
---@param keys editor.HandleKeys
---@param rise? number It floats so many units above its place, on a stalk.
function handles.draw(id, place, keys, rise)
  local x, y = marks.project(place)
  if not x or x < 0 or x > input.width or y < 0 or y > input.height then
    return
  end
  if rise then
    host.line(x, y - 7, x, y - rise, theme.handle, 1.5)
    y = y - rise
  end
  local distance = input.distance_to(x, y)
  if distance < least and frame.is_in_scene() then
    nearest, least = id, distance
  end
  local look, is_live = LOOKS[keys.look or "dot"], (frame.held or hovered) == id
  local color = keys.on and theme.selected or keys.locked and theme.dim or keys.color or theme.handle
  marks.disc(x, y, look.radius + (is_live and 2 or 0), color, look.sides)
  if look.glyph then
    host.text(x, y - 8.5, look.glyph, theme.outline, 13, 0.5)
  end
  if is_live then
    frame.hint = keys.locked or keys.hint
  end
end

---A small button over the scene.
---@param id string
---@param x number Its middle.
---@param y number
---@param label string
---@param keys editor.HandleKeys
---@return boolean clicked
function handles.chip(id, x, y, label, keys)
  local w = host.measure(label, theme.font) + 10
  local box = { x = (x - w / 2) // 1, y = (y - 9) // 1, w = w, h = 18 }
  if frame.contains_pointer(box) and frame.is_in_scene() then
    nearest, least = id, 0
  end
  handles.sense(id)
  frame.fill(box, keys.on and theme.accent or hovered == id and theme.hovered or theme.panel, 0.92)
  frame.label(box, label, keys.locked and theme.disabled, 0.5)
  frame.hint = hovered == id and (keys.locked or keys.hint) or frame.hint
  return not keys.locked and hovered == id and frame.held == id and input.released == "mouse1"
end

function handles.finish_frame()
  if nearest ~= hovered then
    frame.wake_in(0)
  end
  hovered, nearest, least = nearest, nil, REACH
end

return handles
