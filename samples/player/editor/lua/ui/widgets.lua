-- Buttons and fields. Those that take no box are rows of the panel in hand.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local numbers = require "editor.numbers"
local theme = require "editor.ui.theme"

local STEPPER_WIDTH, RESET_WIDTH = 20, 16
---How far the pointer travels for each step of a number that is dragged.
local UNITS_PER_STEP = 6
local MAX_TYPED_BYTES = 200

---@class editor.WidgetKeys
---@field tip? string
---@field locked? string Why it cannot be changed.
---@field on? boolean It is drawn as chosen.
---@field id? string Default: its label.
---@field color? integer Of a button's label.

---@class editor.NumberKeys: editor.WidgetKeys
---@field step? number Default: 1.
---@field min? number
---@field max? number
---@field unit? string
---@field default? number Shown while there is no value. With one, the value can be taken away.
---@field unset? string What is shown in the default's place.

local widgets = {}

local function inset(box, left, right)
  return { x = box.x + left, y = box.y, w = box.w - left - (right or left), h = box.h }
end

---One of `count` equal parts of a box.
---@param box editor.Box
---@param index integer
---@param count integer
---@return editor.Box
function widgets.column(box, index, count)
  local pitch = (box.w + theme.gap) / count
  return { x = (box.x + (index - 1) * pitch) // 1, y = box.y, w = (pitch - theme.gap) // 1, h = box.h }
end

---A button with nothing on it yet.
---@param box editor.Box
---@param id string
---@param keys editor.WidgetKeys
---@return boolean clicked
function widgets.blank_button(box, id, keys)
  local clicked, hovered = frame.sense(frame.id(keys.id or id), box, keys.locked or keys.tip)
  local resting = hovered and not keys.locked and theme.hovered or theme.control
  frame.fill(box, keys.on and theme.accent or resting, keys.locked and 0.5)
  return clicked and not keys.locked
end

---@param box editor.Box
---@param label string
---@param keys? editor.WidgetKeys
---@return boolean clicked
function widgets.button_at(box, label, keys)
  keys = keys or {}
  local clicked = widgets.blank_button(box, label, keys)
  frame.label(inset(box, 2), label, keys.locked and theme.disabled or keys.color, 0.5)
  return clicked
end

---@param label string
---@param keys? editor.WidgetKeys
---@return boolean clicked
function widgets.button(label, keys)
  local box = frame.row()
  return box ~= nil and widgets.button_at(box, label, keys)
end

---Buttons side by side, each a label with its keys: `{ "Split", tip = "..." }`.
---@param list editor.WidgetKeys[]
---@param box? editor.Box
---@return string? label Of the one that was clicked.
function widgets.buttons(list, box)
  box = box or frame.row()
  local clicked
  for i, keys in ipairs(box and list or {}) do
    clicked = widgets.button_at(widgets.column(box, i, #list), keys[1], keys) and keys[1] or clicked
  end
  return clicked
end

---@param title string
---@param aside? string Stands at the right.
function widgets.heading(title, aside)
  frame.begin_group(title)
  local box = frame.row()
  if box then
    host.rect(box.x, box.y + box.h - 1, box.x + box.w, box.y + box.h, theme.rule)
    frame.label(box, title, theme.selected)
    frame.label(inset(box, host.measure(title, theme.font) + theme.padding, 0), aside or "", theme.dim, 1)
  end
end

---Text that takes as many lines as it needs.
---@param text string
---@param color? integer
function widgets.note(text, color)
  text = host.fit(text, theme.font, frame.row_width(), 20 * theme.font)
  local box = frame.row(select(2, host.measure(text, theme.font)))
  if box then
    host.text(box.x, box.y, text, color or theme.dim, theme.font)
  end
end

local function draw_padlock(x, y)
  host.rect(x, y - 1, x + 8, y + 5, theme.warning)
  for _, side in ipairs { 1.5, 6.5 } do
    host.line(x + side, y, x + side, y - 4.5, theme.warning)
  end
  host.line(x + 1.5, y - 4.5, x + 6.5, y - 4.5, theme.warning)
end

---Starts a row with a label, and gives the room beside that.
---@param label string
---@param keys editor.WidgetKeys
---@return editor.Box?
function widgets.labelled(label, keys)
  local box = frame.row()
  if not box then
    return nil
  end
  local room = inset(box, 0, box.w - theme.label_width)
  frame.sense(frame.id(label .. "/label"), room, keys.locked or keys.tip)
  frame.label(inset(room, 0, keys.locked and 14 or 2), label, theme.dim)
  if keys.locked then
    draw_padlock(room.x + room.w - 13, room.y + room.h / 2)
  end
  return inset(box, theme.label_width, 0)
end

---One of a few values, each `{ label, value, tip = ... }`. With no label, the buttons have the whole row.
---@param label string?
---@param value any
---@param options table[]
---@param keys? editor.WidgetKeys
---@return boolean changed
---@return any value
function widgets.choice(label, value, options, keys)
  keys = keys or {}
  local box
  if label then
    box = widgets.labelled(label, keys)
  else
    box = frame.row()
  end
  if not box then
    return false, value
  end
  local chosen = value
  for i, option in ipairs(options) do
    local id = ("%s/%s"):format(label, option[1])
    local own = { id = id, on = option[2] == value, tip = option.tip or keys.tip, locked = keys.locked }
    if widgets.button_at(widgets.column(box, i, #options), option[1], own) then
      chosen = option[2]
    end
  end
  return chosen ~= value, chosen
end

---@param label string
---@param value boolean
---@param keys? editor.WidgetKeys
---@return boolean changed
---@return boolean value
function widgets.toggle(label, value, keys)
  return widgets.choice(label, value, { { "No", false }, { "Yes", true } }, keys)
end

---Takes the keys for the field in focus, and gives its text once that is entered.
local function type_in(box)
  local focus = frame.focus
  focus.box = box
  if input.typed and (focus.is_fresh or #focus.text < MAX_TYPED_BYTES) then
    focus.text, focus.is_fresh = (focus.is_fresh and "" or focus.text) .. input.typed, false
  elseif input.take "backspace" then
    focus.text, focus.is_fresh = focus.is_fresh and "" or focus.text:gsub("[^\128-\191]?[\128-\191]*$", ""), false
  elseif input.take "right" or input.take "end" then
    focus.is_fresh = false
  elseif input.take "escape" then
    frame.focus = nil
  elseif input.take "enter" or input.take "tab" then
    frame.focus = nil
    return not focus.is_fresh and focus.text or nil
  end
  local room, shown = inset(box, 4), focus.text
  while host.measure(shown, theme.font) > room.w and shown ~= "" do
    shown = shown:gsub("^.[\128-\191]*", "")
  end
  local width = host.measure(shown, theme.font)
  frame.fill({ x = room.x, y = box.y + 4, w = width, h = box.h - 8 }, theme.accent, focus.is_fresh and 1 or 0)
  frame.label(room, shown)
  host.rect(room.x + width, box.y + 4, room.x + width + 1, box.y + box.h - 4, theme.text)
  frame.hint = "Type, then press Enter. Escape leaves it as it was."
end

---A box that shows one text, and on a click offers another to be typed over.
local function entry(id, box, shown, text, color, keys)
  local clicked, hovered = frame.sense(id, box, keys.locked or keys.tip)
  frame.fill(box, hovered and not keys.locked and theme.outline or theme.field)
  if frame.focus and frame.focus.id == id then
    return type_in(box)
  end
  frame.label(inset(box, 4), shown, keys.locked and theme.disabled or color, keys.align)
  if clicked and not input.dragged and not keys.locked then
    frame.focus = { id = id, text = text, is_fresh = true, box = box }
    frame.sense(id, box)
  end
end

---@param label string
---@param value string?
---@param keys? editor.WidgetKeys
---@return string? entered
function widgets.text(label, value, keys)
  keys = keys or {}
  local box = widgets.labelled(label, keys)
  return box and entry(frame.id(label), box, value or "none", value or "", not value and theme.disabled or nil, keys)
end

---Takes room from the right of a box for a cross that takes a value away.
---@param box editor.Box
---@param label string
---@param is_offered any
---@return boolean clicked
function widgets.reset(box, label, is_offered)
  box.w = box.w - RESET_WIDTH
  if not is_offered then
    return false
  end
  local place = { x = box.x + box.w, y = box.y, w = RESET_WIDTH, h = box.h }
  local clicked, hovered = frame.sense(frame.id(label .. "/reset"), place, "Goes back to the default.")
  frame.label(place, "×", not hovered and theme.dim or nil, 1)
  return clicked
end

local function bounded(value, keys)
  return numbers.clamp(value, keys.min or -numbers.LARGEST, keys.max or numbers.LARGEST)
end

local function stepped(value, steps, keys)
  local step = keys.step or 1
  return bounded(numbers.round(value + steps * step, step), keys)
end

---A number that is stepped with its buttons, dragged sideways, or typed.
---@param label string
---@param value number?
---@param keys editor.NumberKeys
---@return "dragging"|"set"|nil state
---@return number? value With "set", nil takes it away.
function widgets.number(label, value, keys)
  local box = widgets.labelled(label, keys)
  if not box then
    return nil
  end
  local id, start = frame.id(label), value or keys.default or 0
  local state, result
  local is_reset = widgets.reset(box, label, keys.default and value and not keys.locked)
  for steps, place in pairs { [-1] = inset(box, 0, box.w - STEPPER_WIDTH), inset(box, box.w - STEPPER_WIDTH, 0) } do
    if widgets.button_at(place, steps < 0 and "-" or "+", { id = label .. steps, locked = keys.locked }) then
      state, result = "set", stepped(start, steps, keys)
    end
  end
  if frame.held == id and input.dragged and not keys.locked then
    state = input.released == "mouse1" and "set" or "dragging"
    result = stepped(start, (input.x - input.press_x) / UNITS_PER_STEP, keys)
  end
  local number = result or value
  local shown = not number and keys.unset or numbers.text(number or start) .. (keys.unit or "")
  local tip = (keys.tip and keys.tip .. " " or "") .. "Drag sideways, or click and type."
  local own = { tip = tip, locked = keys.locked, align = 0.5 }
  local typed = entry(id, inset(box, STEPPER_WIDTH), shown, numbers.text(start), not number and theme.dim or nil, own)
  if typed and numbers.read(typed) then
    state, result = "set", bounded(numbers.read(typed), keys)
  end
  if is_reset or typed == "" and keys.default then
    return "set", nil
  end
  return state, result
end

---Holds the value that a setting had when the button went down on it.
local dragged

---The same for a number that is kept in a table, and changes as it is dragged.
---@param label string
---@param settings table
---@param key string
---@param keys editor.NumberKeys
function widgets.setting(label, settings, key, keys)
  local id = frame.id(label)
  local before = frame.held == id and dragged or { value = settings[key] }
  local state, value = widgets.number(label, before.value, keys)
  dragged = frame.held == id and before or dragged
  if state then
    settings[key] = value
  end
end

return widgets
