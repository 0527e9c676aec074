-- The window's furniture: the toolbar, the bar along the top, the status line, messages and help.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local host = require "editor.host"
local input = require "editor.input"
local kinds = require "editor.kinds"
local numbers = require "editor.numbers"
local problems = require "editor.ui.problems"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local TOOL_HEIGHT, ICON_SIZE, TOOL_FONT = 50, 20, 11
---In a low window the icons shrink, and under this size they are left out.
local LEAST_ICON_SIZE = 12
local NOTICE_POLL_SECONDS = 0.5

local SNAPS = {
  { "Roads", "roads", "Snap to the ends and the centrelines of roads." },
  { "Lanes", "lanes", "Snap paint, and roads that merge, to the middle of a lane." },
  { "Angles", "angles", "Snap to steps of 15 degrees." },
  { "Grid", "grid", "Snap to a grid of 5 m." },
}

local HELP = {
  { "Left button", "what the status line says" },
  { "Right drag", "turn the camera" },
  { "Middle drag", "pan, as does Shift with a right drag" },
  { "Wheel", "zoom" },
  { "W A S D, Q E", "pan and turn" },
  { "1 to 9, 0", "the tools" },
  { "Alt", "while it is held, nothing snaps" },
  { "Delete", "remove what is selected" },
  { "Escape", "cancel, and then back to Select" },
  { "Ctrl+Z, Ctrl+Y", "undo and redo" },
  { "Home", "back to the first view" },
  { "F6, F9, F11", "lanes, quality, full screen" },
  { "F12", "save a picture" },
  { "Ctrl+Q", "quit" },
}

local bars = {}

function bars.open_help()
  frame.open_popup("help", 460, function()
    widgets.heading "Mouse and keys"
    for _, line in ipairs(HELP) do
      widgets.note(("%-16s%s"):format(line[1], line[2]), theme.text)
    end
    widgets.note "Each change is written to the scene's file at once, so there is nothing to save."
    if widgets.button "Close" then
      frame.popup = nil
    end
  end)
end

local function icon_figure(icon, size)
  local figure, scale = { size = size }, size / ICON_SIZE
  for _, line in ipairs(icon) do
    for i = 1, #line - 3, 2 do
      local x0, y0, x1, y1 = table.unpack(line, i, i + 3)
      figure[#figure + 1] = { x0 * scale, y0 * scale, x1 * scale, y1 * scale, theme.text, 1.5 * scale }
    end
  end
  return figure
end

local icon_figures = {}

local function draw_icon(icon, x, y, size)
  local last = icon_figures[icon]
  icon_figures[icon] = last and last.size == size and last or icon_figure(icon, size)
  host.figure(icon_figures[icon], x, y)
end

---@param tools editor.Tool[]
function bars.toolbar(tools)
  local bar = { x = 0, y = theme.top_bar, w = theme.toolbar, h = input.height - theme.top_bar - theme.status_bar }
  frame.cover(bar)
  local pitch = math.min(TOOL_HEIGHT, bar.h // #tools)
  local size = math.min(ICON_SIZE, pitch - 2 * TOOL_FONT)
  local has_icons = size >= LEAST_ICON_SIZE
  for i, tool in ipairs(tools) do
    local box = { x = 4, y = bar.y + (i - 1) * pitch, w = bar.w - 8, h = pitch - 3 }
    local tip = i <= 10 and ("%s (%d)"):format(tool.tip, i % 10) or tool.tip
    if widgets.blank_button(box, tool.name, { on = session.tool == tool, tip = tip }) then
      session.use(tool)
    end
    local top = box.y + (box.h - (has_icons and size + 2 or 0) - 1.25 * TOOL_FONT) // 2
    if has_icons then
      draw_icon(tool.icon, box.x + (box.w - size) // 2, top + 1, size)
    end
    host.text(box.x + box.w / 2, top + (has_icons and size + 3 or 0), tool.name, theme.text, TOOL_FONT, 0.5)
  end
end

function bars.top()
  frame.cover { x = 0, y = 0, w = input.width, h = theme.top_bar }
  -- In a narrow window the buttons close up.
  local x, margin = 4, input.width < 800 and 3 or 10
  local function next_box(label)
    local box = { x = x, y = 6, w = host.measure(label, theme.font) // 1 + 2 * margin + 1, h = theme.row }
    x = x + box.w + theme.gap
    return box
  end
  local function button(label, keys)
    return widgets.button_at(next_box(label), label, keys)
  end
  for _, step in ipairs { { "Undo", "undo", "Z" }, { "Redo", "redo", "Y" } } do
    local label, way, letter = table.unpack(step)
    local what = scene.doc[way .. "_label"](scene.doc)
    local tip = what and ("%s: %s (Ctrl+%s)"):format(label, what, letter)
    if button(label, { tip = tip, locked = not what and ("There is nothing to %s."):format(way) or nil }) then
      session.step(way)
    end
  end
  frame.label(next_box "Snap", "Snap", theme.dim, 1)
  for _, snap in ipairs(SNAPS) do
    local label, kind, tip = table.unpack(snap)
    snapping[kind] = button(label, { on = snapping[kind], tip = tip }) ~= snapping[kind]
  end
  frame.label(next_box "View", "View", theme.dim, 1)
  if button("Top", { on = camera.is_overhead(), tip = "Look straight down, with north at the top." }) then
    camera.toggle_overhead()
  end
  if button("Traffic", { on = host.shows_lanes(), tip = "Draw the lanes, and the turns between them (F6)." }) then
    host.shows_lanes(not host.shows_lanes())
  end
  x = x + margin
  local count = #(problems.list() or {})
  local label = count > 0 and ("%d problem%s"):format(count, count > 1 and "s" or "") or "Problems"
  local keys = { id = "problems", on = problems.is_open, tip = "Lists what could not be built as asked." }
  keys.color = count > 0 and theme.warning or nil
  problems.is_open = button(label, keys) ~= problems.is_open
  if button("Help", { tip = "The mouse and the keys (F1)." }) then
    bars.open_help()
  end
  local rest = { x = x, y = 0, w = input.width - x - theme.padding, h = theme.top_bar }
  frame.label(rest, scene.file_name(host.status()), theme.dim, 1)
end

local function under_pointer()
  local ground = handles.is_pointer_free() and not camera.is_moving() and camera.pointer()
  if not ground then
    return ""
  end
  local under, position = kinds.under_pointer(), ground.position
  local place = ("x %d  z %d"):format(numbers.round(position.x, 1), numbers.round(position.z, 1))
  return under and ("%s   %s"):format(kinds.describe(under), place) or place
end

function bars.status()
  local bar = { x = 0, y = input.height - theme.status_bar, w = input.width, h = theme.status_bar }
  frame.cover(bar)
  local facts = scene.world and under_pointer() or ""
  local facts_width = math.min(host.measure(facts, theme.font), bar.w / 2)
  frame.label({ x = bar.w - theme.padding - facts_width, y = bar.y, w = facts_width, h = bar.h }, facts, theme.dim, 1)
  bar.x, bar.w = theme.padding, bar.w - facts_width - 3 * theme.padding
  frame.label(bar, frame.hint or scene.world and session.tool.tip or "")
end

local function banner(room, y, text, color)
  text = host.fit(text, theme.font, room.w - 4 * theme.padding, room.h / 2)
  local w, h = host.measure(text, theme.font)
  local x = room.x + (room.w - w) // 2
  host.rect(x - theme.padding, y, x + w + theme.padding, y + h + theme.padding, color, 0.94)
  host.text(x, y + theme.padding / 2, text, theme.text, theme.font)
  return y + h + theme.padding + theme.gap
end

---The scene's error, and what was last done or refused.
---@param room editor.Box The part of the window that shows the scene.
function bars.messages(room)
  local _, failure, notice = host.status()
  local y, message = room.y + theme.padding, session.message
  if failure then
    y = banner(room, y, "The file has an error. Mend it, and save it.\n\n" .. failure, theme.error)
  elseif not scene.world then
    y = banner(room, y, "Building…", theme.panel)
  end
  local lock = scene.world and scene.file_lock()
  if lock then
    y = banner(room, y, ("This scene can only be looked at: %s."):format(lock), theme.panel)
  end
  if message and host.clock() < message.expires then
    y = banner(room, y, message.text, message.is_failure and theme.error or theme.panel)
    frame.wake_in(message.expires - host.clock())
  end
  if notice then
    banner(room, y, notice, theme.panel)
    frame.wake_in(NOTICE_POLL_SECONDS)
  end
end

return bars
