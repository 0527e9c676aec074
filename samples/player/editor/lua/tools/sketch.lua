-- Drawing a line click by click, which the tools for roads, ramps, rivers, lakes and pads share.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local input = require "editor.input"
local marks = require "editor.marks"
local paths = require "editor.paths"
local plan = require "editor.plan"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

---How near the pointer must come to the first or the last point to mean it, in units of the window.
local REACH = 10
---Metres: no point is put nearer than this to the last.
local LEAST_LEG = 1

---@class editor.SketchKeys
---@field noun string
---@field least integer How many points it needs.
---@field may_close? boolean A click on the first point closes it.
---@field first_hint string
---@field snap? fun(keys: editor.SnapKeys) Adds to how the next point snaps.
---@field prepare? fun(point: editor.Snap): boolean? Adds to a point before it is used, or with false refuses it.
---@field propose fun(points: editor.Snap[], is_closed: boolean, is_final: boolean): string?, string?
---Gives a failure, or else figures for the read-out.

---@class editor.Sketch: editor.SketchKeys
---@field points editor.Snap[]
local Sketch = {}
Sketch.__index = Sketch

function Sketch:reset()
  local had_points = #self.points > 0
  self.points = {}
  return had_points
end

---@param is_closed? boolean
function Sketch:finish(is_closed)
  if #self.points >= self.least then
    local failure = self.propose(self.points, is_closed or false, true)
    if failure then
      session.say("Not done: " .. failure, true)
    end
    -- What is refused can still be mended.
    self.points = failure and self.points or {}
  else
    self.points = {}
  end
end

---@return "add"|"finish"|"close"|nil
---@return editor.Snap?
function Sketch:intent()
  local points = self.points
  local last, keys = points[#points], {}
  if not frame.is_in_scene() or camera.is_moving() then
    return nil
  elseif last and marks.distance(last) < REACH then
    return #points >= self.least and "finish" or nil
  elseif self.may_close and #points >= 3 and marks.distance(points[1]) < REACH then
    return "close"
  end
  keys.from, keys.heading = last, points[2] and plan.bearing(points[#points - 1], last)
  if self.snap then
    self.snap(keys)
  end
  local point = snapping.pointer(keys)
  if point and self.prepare and self.prepare(point) == false then
    return nil
  end
  return point and (not last or plan.distance(last, point) >= LEAST_LEG) and "add" or nil, point
end

function Sketch:hint(intent, point)
  if intent == "finish" or intent == "close" then
    return ("Click to %s the %s."):format(intent, self.noun)
  elseif #self.points == 0 then
    return point and point.hint or self.first_hint
  end
  return point and point.hint or "Click to add a point. A right click or Enter finishes, and Backspace takes one back."
end

function Sketch:frame()
  local intent, point = self:intent()
  frame.hint = self:hint(intent, point)
  if intent and not frame.held and input.take "mouse1" then
    self.points[#self.points + 1] = point
    if not point or point.road and #self.points > 1 then
      return self:finish(intent == "close")
    end
    intent = nil
  elseif input.is_right_click() and not frame.popup or frame.take_key "enter" then
    return self:finish()
  elseif frame.take_key "backspace" then
    table.remove(self.points)
  end

  local shown = intent == "add" and paths.join(self.points, point) or self.points
  if #shown >= self.least then
    local failure, figures = self.propose(shown, intent == "close", false)
    marks.readout(intent and snapping.caption(figures or "", point or {}), intent and failure)
  elseif intent and point and point.to then
    marks.readout("snapped: " .. point.to)
  end
  marks.line(paths.join(shown, intent == "close" and shown[1] or nil), theme.handle, 1)
  for i, each in ipairs(shown) do
    marks.dot(each, i == #self.points and theme.selected or nil, each == point and 3 or 5)
  end
end

function Sketch:panel()
  local too_few = #self.points < self.least and ("It needs %d points."):format(self.least) or nil
  local clicked = #self.points > 0 and widgets.buttons { { "Finish", locked = too_few }, { "Back" }, { "Cancel" } }
  if clicked == "Finish" then
    self:finish()
  elseif clicked == "Back" then
    table.remove(self.points)
  elseif clicked then
    self:reset()
  end
end

---Makes a sketch the work of a tool.
---@param tool editor.Tool
---@param keys editor.SketchKeys
---@return editor.Sketch
return function(tool, keys)
  local sketch = setmetatable(keys, Sketch) --[[@as editor.Sketch]]
  sketch.points = {}
  for _, hook in ipairs { "frame", "finish", "reset" } do
    tool[hook] = function()
      return sketch[hook](sketch)
    end
  end
  return sketch
end
