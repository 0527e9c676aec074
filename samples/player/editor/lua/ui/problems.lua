-- What could not be built as asked: a pin at each place, and a list in which a click goes there.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local kinds = require "editor.kinds"
local marks = require "editor.marks"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local WIDTH, HEIGHT, MOST_LINES = 520, 240, 4
local VISIT_DISTANCE = 70
local PIN_HEIGHT = 22

local problems = { is_open = false }

---@return table[]? # nil in a world that is too large to search
function problems.list()
  return scene.cached(problems.list, host.problems)
end

local function place_of(problem)
  return problem[1] and { x = problem[1], y = problem[2], z = problem[3] }
end

function problems.draw_pins()
  for _, problem in ipairs(problems.list() or {}) do
    local x, y
    if place_of(problem) then
      x, y = marks.project(place_of(problem))
    end
    if x then
      host.line(x, y, x, y - PIN_HEIGHT, theme.warning, 2)
      marks.disc(x, y - PIN_HEIGHT, 7, theme.warning)
      host.text(x, y - PIN_HEIGHT - 8, "!", theme.outline, 13, 0.5)
      if input.distance_to(x, y - PIN_HEIGHT) < 9 and frame.is_in_scene() and not frame.held then
        marks.readout(problem.message)
      end
    end
  end
end

local function visit(problem, select_tool)
  if place_of(problem) then
    camera.look_at(place_of(problem), VISIT_DISTANCE)
  end
  for _, thing in ipairs(scene.things()) do
    if thing.file == problem.file and thing.line == problem.line and kinds.of[thing.kind] then
      session.use(select_tool)
      session.selection = { thing = thing }
    end
  end
end

local function row(index, problem, select_tool)
  local origin = problem.file ~= "" and scene.line_name(problem.file, problem.line) .. ": " or ""
  local room = MOST_LINES * 1.3 * theme.font
  local text = host.fit(origin .. problem.message, theme.font, frame.row_width() - 12, room)
  local box = frame.row(select(2, host.measure(text, theme.font)) + 8)
  if box then
    if widgets.blank_button(box, tostring(index), { tip = problem.code .. ": click to go there." }) then
      visit(problem, select_tool)
    end
    host.text(box.x + 6, box.y + 4, text, theme.text, theme.font)
  end
end

---@param room editor.Box The part of the window that shows the scene.
---@param select_tool editor.Tool
function problems.panel(room, select_tool)
  if not problems.is_open then
    return
  end
  local w, h = math.min(WIDTH, room.w - 2 * theme.padding), math.min(HEIGHT, room.h / 2)
  local corner = { x = room.x + theme.padding, y = room.y + room.h - h - theme.padding, w = w, h = h }
  frame.panel("problems", corner, function()
    local list = problems.list()
    widgets.heading "Problems"
    if not list or #list == 0 then
      widgets.note(list and "There are none." or "This world is too large to search here. `wayberm check` lists them.")
    end
    for i, problem in ipairs(list or {}) do
      row(i, problem, select_tool)
    end
  end, true)
end

return problems
