-- Paints symbols, words and areas on roads.
local camera = require "editor.camera"
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local host = require "editor.host"
local input = require "editor.input"
local library = require "wayberm.paint"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local ARROWS = { "left", "left straight", "straight", "straight right", "right", "left right", "back" }
local SYMBOL_COLUMNS, SYMBOL_HEIGHT = 6, 42
---Metres: the length of an area that is only clicked, and its width where there is no lane.
local AREA_LENGTH, AREA_WIDTH = 4, 3

---@class editor.PaintTool: editor.Tool
local tool = {
  name = "Paint",
  tip = "Paint arrows, words and areas on a road.",
  icon = { { 7, 19, 7, 2 }, { 3, 7, 7, 2, 11, 7 }, { 7, 15, 10, 12, 18, 12 }, { 14, 8.5, 18, 12, 14, 15.5 } },
}

tool.FILLS = {
  { "Solid", "solid" },
  { "Hatch", "hatch" },
  { "Vees", "chevron", tip = "Chevrons." },
  { "Box", "box" },
  { "Zebra", "zebra" },
}

local settings = { mode = "symbol", symbol = "straight", text = "SLOW", fill = "zebra" }
---Where the button went down.
local start

local symbols = {}
for name in pairs(library.symbols) do
  symbols[#symbols + 1] = name
end
table.sort(symbols)
table.move(symbols, 1, #symbols, #ARROWS + 1)
table.move(ARROWS, 1, #ARROWS, 1, symbols)

---A stencil as a line drawing, unstretched: as a driver sees it.
local function draw_stencil(box, stencil)
  local lines, low_x, low_y, high_x, high_y = {}, math.huge, math.huge, -math.huge, -math.huge
  for _, outline in ipairs(stencil.outlines or {}) do
    lines[#lines + 1] = { points = outline, closed = true }
  end
  table.move(stencil.strokes or {}, 1, #(stencil.strokes or {}), #lines + 1, lines)
  for _, line in ipairs(lines) do
    for _, point in ipairs(line.points) do
      low_x, low_y = math.min(low_x, point[1]), math.min(low_y, point[2])
      high_x, high_y = math.max(high_x, point[1]), math.max(high_y, point[2])
    end
  end
  local scale = math.min((box.w - 10) / (high_x - low_x), (box.h - 10) / (high_y - low_y))
  local x, y = box.x + box.w / 2 - scale * (low_x + high_x) / 2, box.y + box.h / 2 + scale * (low_y + high_y) / 2
  for _, line in ipairs(lines) do
    for i = 1, #line.points - (line.closed and 0 or 1) do
      local a, b = line.points[i], line.points[i % #line.points + 1]
      host.line(x + scale * a[1], y - scale * a[2], x + scale * b[1], y - scale * b[2], theme.text, 1.5)
    end
  end
end

---Rows of buttons with the pictures of the symbols.
---@param current string
---@param locked? string
---@return string chosen
function tool.symbol_rows(current, locked)
  local chosen, row = current, nil
  for i, name in ipairs(symbols) do
    local column = (i - 1) % SYMBOL_COLUMNS + 1
    if column == 1 then
      row = frame.row(SYMBOL_HEIGHT)
    end
    local box = row and widgets.column(row, column, SYMBOL_COLUMNS)
    if box then
      chosen = widgets.blank_button(box, name, { on = name == current, tip = name, locked = locked }) and name or chosen
      draw_stencil(box, library.symbol(name, scene.world.drive_on))
    end
  end
  return chosen
end

---Where paint would go: along the road under the pointer, or where that cannot be named, at a position.
local function location()
  local ground = camera.pointer()
  local road = ground and scene.road_thing(ground.road)
  if road and not scene.lock(road) then
    return snapping.on_road(road)
  elseif ground and settings.mode == "area" then
    local near = ground.junction and roads.nearest(ground.position, AREA_WIDTH)
    return near and not scene.lock(near.thing) and snapping.on_road(near.thing) or nil
  end
  return ground and (ground.road or ground.junction) and snapping.pointer() or nil
end

local function edges_of(place)
  local lane = place.lane or { low = place.offset - AREA_WIDTH / 2, high = place.offset + AREA_WIDTH / 2 }
  return lane.low, lane.high
end

---From one place to another, over the whole width of their lanes.
local function area_keys(first, last)
  local from, to = math.min(first.s, last.s), math.max(first.s, last.s)
  if to - from < 1 then
    from, to = math.max(from - AREA_LENGTH // 2, 0), to + AREA_LENGTH // 2
  end
  local low, high = edges_of(first)
  local other_low, other_high = edges_of(last)
  local between = { numbers.round(math.min(low, other_low), 0.05), numbers.round(math.max(high, other_high), 0.05) }
  return { road = first.road, from = from, to = to, between = between, fill = settings.fill }
end

local function keys_at(place, is_dragged)
  local keys
  if settings.mode == "area" then
    keys = area_keys(place, is_dragged and snapping.on_road(place.road) or place)
  else
    keys = place.road and { road = place.road, s = place.s, offset = place.offset }
      or { position = { place.x, place.z } }
    keys[settings.mode] = settings[settings.mode]
    local sample, ground = place.road and place.road.value:at(place.s, place.offset), camera.pointer()
    if is_dragged and ground then
      local yaw = plan.bearing(sample and sample.position or place, ground.position)
      keys.rotation = snapping.angle(yaw - (sample and plan.yaw(sample.forward) or 0))
    end
  end
  keys.material = settings.material and catalogue.renew(settings.material, "stock:white_paint")
  return keys
end

function tool.frame()
  local is_held = frame.held == "paint"
  local place = is_held and start or handles.is_pointer_free() and not camera.is_moving() and location()
  frame.hint = not place and "Point at a road or a junction."
    or settings.mode == "area" and "Drag along and across the road to paint an area over its lanes."
    or "Click to paint it here, facing the traffic. Drag to turn it another way."
  if not place then
    return
  elseif not is_held and input.take "mouse1" then
    frame.held, start = "paint", place
  end
  local keys = keys_at(place, is_held and input.dragged)
  local failure = session.propose(is_held and input.released == "mouse1", "Paint", function(edit)
    return edit:add("paint", keys)
  end)
  local where = keys.from and ("%s m long"):format(numbers.text(keys.to - keys.from))
    or keys.s and ("s = %s%s"):format(numbers.text(keys.s), place.lane and "\nsnapped: lane" or "")
  marks.readout(where, failure)
end

function tool.panel()
  widgets.heading "New paint"
  local modes = { { "Symbol", "symbol" }, { "Words", "text" }, { "Area", "area" } }
  settings.mode = select(2, widgets.choice(nil, settings.mode, modes))
  if settings.mode == "symbol" then
    settings.symbol = tool.symbol_rows(settings.symbol)
  elseif settings.mode == "text" then
    settings.text = widgets.text("Text", settings.text) or settings.text
    local words = { { "SLOW", "SLOW" }, { "STOP", "STOP" }, { "BUS", "BUS" }, { "30", "30" }, { "50", "50" } }
    settings.text = select(2, widgets.choice(nil, settings.text, words))
  else
    settings.fill = select(2, widgets.choice(nil, settings.fill, tool.FILLS))
  end
  pickers.row("Material", "material", settings.material or "stock:white_paint", function(choice)
    settings.material = choice ~= "stock:white_paint" and choice or nil
  end)
end

return tool
