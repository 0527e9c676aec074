-- What the person is doing. A frame sees at most one press, release or typed character, so that nothing is lost or
-- taken out of order however slowly the window draws.

---How far the pointer may stray before a click becomes a drag.
local CLICK_SLACK = 4

---@class editor.Event
---@field x? number Where the pointer was.
---@field y? number
---@field pressed? string A key or a button, by the names of `wb.input`.
---@field released? string
---@field letter? string What is printed on that key.
---@field typed? string
---@field wheel? number
---@field seconds? number
---@field is_first? boolean

---@class editor.Input: editor.Event
local input = {
  width = 0,
  height = 0,
  x = -1,
  y = -1,
  ---How far the pointer has come since the last frame.
  dx = 0,
  dy = 0,
  wheel = 0,
  seconds = 0,
  ---Whether the window has been drawn since the last frame.
  is_first = false,
  ---@type table<string, boolean>
  down = {},
  ---Where the last button went down, and whether the pointer has left that place since.
  press_x = 0,
  press_y = 0,
  dragged = false,
}

---@param event editor.Event
function input.begin(event)
  local x, y = event.x or input.x, event.y or input.y
  input.x, input.y, input.dx, input.dy = x, y, x - input.x, y - input.y
  input.pressed, input.released, input.letter, input.typed = event.pressed, event.released, event.letter, event.typed
  input.wheel, input.seconds, input.is_first = event.wheel or 0, event.seconds or 0, event.is_first or false
  if event.pressed and event.pressed:find "^mouse" and not input.down.mouse1 then
    input.press_x, input.press_y, input.dragged = x, y, false
  end
  if event.pressed or event.released then
    input.down[event.pressed or event.released] = event.pressed ~= nil
  end
  input.dragged = input.dragged or input.distance_to(input.press_x, input.press_y) > CLICK_SLACK
end

---Whether a key or a button went down in this frame. Only the first to ask hears of it.
---@param name string
---@return boolean
function input.take(name)
  if input.pressed ~= name then
    return false
  end
  input.pressed = nil
  return true
end

---Whether the right button has just been clicked, and was not dragged to move the camera.
---@return boolean
function input.is_right_click()
  return input.released == "mouse2" and not input.dragged
end

---From the pointer to a place in the window.
---@param x number
---@param y number
---@return number
function input.distance_to(x, y)
  return math.sqrt((input.x - x) ^ 2 + (input.y - y) ^ 2)
end

return input
