-- The ground rules of the immediate-mode interface: who has the pointer, panels and their rows, tips and popups.
--
-- Every frame describes the whole interface anew. What is drawn later lies on top, but the scene's tools come first, so
-- they are told whether the pointer is theirs from where the panels lay a frame earlier.
local host = require "editor.host"
local input = require "editor.input"
local numbers = require "editor.numbers"
local theme = require "editor.ui.theme"

local TIP_SECONDS, TIP_WIDTH = 0.4, 320
local WHEEL_STEP = 2 * (theme.row + theme.gap)

---@class editor.Box
---@field x number
---@field y number
---@field w number
---@field h number

local frame = {
  ---@type string? Whatever the left button went down on, until it is let go.
  held = nil,
  ---@type { id: string, text: string, is_fresh: boolean, box: editor.Box }? The field that is being typed in.
  focus = nil,
  ---@type function? Draws a panel that has the pointer to itself.
  popup = nil,
  ---@type string? What the mouse would do here, for the status line.
  hint = nil,
  ---Seconds until the interface changes by itself.
  rest = math.huge,
}

local covered, covering = {}, {} -- The panels of the last frame, and of this one.
local scrolling = {} -- By a panel's name: how far it is scrolled, and how high all its rows were.
local layout, in_popup, has_seen_focus
local tip, last_tip, tip_since

---@param box editor.Box
---@return boolean
function frame.contains_pointer(box)
  return input.x >= box.x and input.x < box.x + box.w and input.y >= box.y and input.y < box.y + box.h
end

---Whether the pointer is on the scene, and not on a panel.
---@return boolean
function frame.is_in_scene()
  for _, box in ipairs(covered) do
    if frame.contains_pointer(box) then
      return false
    end
  end
  return not frame.popup and frame.contains_pointer { x = 0, y = 0, w = input.width, h = input.height }
end

---Whether the keys are the scene's: no field and no popup has them.
---@return boolean
function frame.has_keys()
  return not frame.focus and not frame.popup
end

---As `input.take`, for keys that change the scene. They wait until a drag is over.
---@param ... string The names of keys that all mean the same.
---@return boolean
function frame.take_key(...)
  for _, name in ipairs(frame.has_keys() and not frame.held and { ... } or {}) do
    if input.take(name) then
      return true
    end
  end
  return false
end

---Asks for a frame within so many seconds.
---@param seconds number
function frame.wake_in(seconds)
  frame.rest = math.min(frame.rest, math.max(seconds, 0))
end

---@param box editor.Box
---@param color integer
---@param opacity? number
function frame.fill(box, color, opacity)
  host.rect(box.x, box.y, box.x + box.w, box.y + box.h, color, opacity)
end

---Fills a box, and keeps the pointer there from the scene.
---@param box editor.Box
---@param color? integer
function frame.cover(box, color)
  covering[#covering + 1] = box
  frame.fill(box, color or theme.panel)
end

---One line of text, cut short to fit, halfway down a box.
---@param box editor.Box
---@param text string
---@param color? integer
---@param align? number 0 for the left, 0.5 for the middle and 1 for the right.
function frame.label(box, text, color, align)
  local x, y = box.x + box.w * (align or 0), box.y + box.h / 2 - theme.font * 0.62
  host.text(x, y, host.fit(text, theme.font, box.w, 0), color or theme.text, theme.font, align)
end

---Text on a dark plate, moved as far as it takes to stay in the window.
---@param x number
---@param y number
---@param text string
---@param color? integer
---@param plate? integer
function frame.plate(x, y, text, color, plate)
  text = host.fit(text, theme.font, math.min(TIP_WIDTH, input.width - 24), input.height / 2)
  local w, h = host.measure(text, theme.font)
  x, y = numbers.clamp(x, 0, input.width - w - 14), numbers.clamp(y, 0, input.height - h - 10)
  host.rect(x, y, x + w + 12, y + h + 8, plate or theme.outline, 0.92)
  host.text(x + 6, y + 4, text, color or theme.text, theme.font)
end

---Makes a box answer to the left button.
---@param id string Tells it from all others, from frame to frame.
---@param box editor.Box
---@param about? string Its tip.
---@return boolean clicked The button went down and came up on it.
---@return boolean hovered
function frame.sense(id, box, about)
  has_seen_focus = has_seen_focus or frame.focus ~= nil and frame.focus.id == id
  local is_reachable = (in_popup or not frame.popup) and (frame.held or id) == id
  if not (is_reachable and frame.contains_pointer(box)) then
    return false, false
  end
  tip, frame.hint = about, about or frame.hint
  if input.take "mouse1" then
    frame.held = id
  end
  return frame.held == id and input.released == "mouse1", true
end

---The next row of the panel in hand, or nil while that is scrolled out of sight.
---@param height? number
---@return editor.Box?
function frame.row(height)
  local box = { x = layout.x, y = layout.y, w = layout.w, h = height or theme.row }
  layout.y = layout.y + box.h + theme.gap
  return box.y >= layout.top and box.y + box.h <= layout.bottom and box or nil
end

---How wide the rows of the panel in hand are.
---@return number
function frame.row_width()
  return layout.w
end

---A name that is unique within the panel in hand, and under its last heading.
---@param name string
---@return string
function frame.id(name)
  return layout and ("%s/%s/%s"):format(layout.name, layout.heading, name) or name
end

---@param heading string
function frame.begin_group(heading)
  layout.heading = heading
end

local function scroll(name, box, state)
  local most = math.max(state.height - box.h, 0)
  if most > 0 then
    local track = { x = box.x + box.w - theme.padding + 2, y = box.y, w = theme.padding - 4, h = box.h }
    frame.sense(name .. "/scroll", track)
    if frame.held == name .. "/scroll" then
      state.offset = (input.y - box.y) / box.h * state.height - box.h / 2
    elseif frame.contains_pointer(box) and (in_popup or not frame.popup) then
      state.offset = state.offset - input.wheel * WHEEL_STEP
    end
    state.offset = numbers.clamp(state.offset, 0, most)
    track.y, track.h = box.y + box.h * state.offset / state.height, box.h ^ 2 / state.height
    frame.fill(track, theme.disabled)
  end
  state.offset = math.min(state.offset, most)
end

---A panel that is as high as its rows, and scrolls where those need more room than it has.
---@param name string
---@param room editor.Box
---@param fill_rows function
---@param rises? boolean It stands on the bottom of its room.
function frame.panel(name, room, fill_rows, rises)
  scrolling[name] = scrolling[name] or { offset = 0, height = 0 }
  local state = scrolling[name]
  local box = { x = room.x, y = room.y, w = room.w, h = math.min(room.h, state.height) }
  box.y = rises and room.y + room.h - box.h or box.y
  frame.cover(box)
  scroll(name, box, state)
  local start = box.y + theme.padding - state.offset
  layout = { name = name, heading = "", x = box.x + theme.padding, y = start, w = box.w - 2 * theme.padding }
  layout.top, layout.bottom = box.y, box.y + box.h
  fill_rows()
  local height = layout.y - start - theme.gap + 2 * theme.padding
  if math.abs(height - state.height) > 0.5 then
    state.height = height
    frame.wake_in(0)
  end
  layout = nil
end

---Shows a panel in the middle of the window, until `frame.popup` is cleared, or a click beside it or Escape does that.
---@param title string
---@param width number
---@param fill_rows function
function frame.open_popup(title, width, fill_rows)
  frame.popup = function()
    local w = math.min(width, input.width - 2 * theme.padding)
    local room = { x = (input.width - w) // 2, y = theme.top_bar + theme.padding, w = w }
    room.h = input.height - room.y - theme.status_bar - theme.padding
    host.rect(0, 0, input.width, input.height - theme.status_bar, 0, 0.35)
    frame.hint = "A click beside this panel, or Escape, closes it."
    frame.panel(title, room, fill_rows)
    if input.take "escape" or not frame.contains_pointer(covering[#covering]) and input.take "mouse1" then
      frame.popup = nil
    end
  end
end

function frame.begin()
  host.clear()
  covering, layout, in_popup, has_seen_focus = {}, nil, false, false
  tip, frame.hint, frame.rest = nil, nil, math.huge
end

function frame.draw_popup()
  if frame.popup then
    in_popup = true
    frame.popup()
  end
end

function frame.finish()
  if tip ~= last_tip or frame.held then
    last_tip, tip_since = tip, host.clock()
  end
  local wait = tip and tip_since + TIP_SECONDS - host.clock()
  if wait and wait <= 0 then
    frame.plate(input.x + 14, input.y + 20, tip)
  elseif wait and not frame.held then
    frame.wake_in(wait)
  end
  frame.held = input.down.mouse1 and frame.held or nil
  frame.focus = has_seen_focus and frame.focus or nil
  covered = covering
end

return frame
