-- Choosing a profile, a model or a material: a row that shows the choice, and the popup that it opens.
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local profile_picture = require "editor.profile_picture"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local POPUP_WIDTH, CELL_WIDTH, PICTURE_HEIGHT, CAPTION_HEIGHT = 940, 148, 68, 20

local PICTURED = { profile = true, section = true }

local pickers = {}

local function draw_card(box, choice, kind)
  local picture = { x = box.x + 3, y = box.y + 3, w = box.w - 6, h = box.h - CAPTION_HEIGHT - 3 }
  profile_picture.draw(picture, choice, kind == "section")
  local caption = { x = box.x + 3, y = box.y + box.h - CAPTION_HEIGHT, w = box.w - 6, h = CAPTION_HEIGHT }
  frame.label(caption, catalogue.title(choice), nil, 0.5)
end

local function cell(box, kind, choice, current)
  local keys = { id = tostring(choice), on = catalogue.is_same(choice, current) }
  keys.tip = frame.contains_pointer(box) and catalogue.origin(choice) or nil
  if not PICTURED[kind] then
    return widgets.button_at(box, catalogue.title(choice), keys)
  end
  local clicked = widgets.blank_button(box, keys.id, keys)
  draw_card(box, choice, kind)
  return clicked
end

---Opens the popup.
---@param kind "profile"|"section"|"model"|"material"
---@param current editor.Choice?
---@param choose fun(choice: editor.Choice) Called in a later frame.
function pickers.open(kind, current, choose)
  frame.open_popup(kind .. " picker", POPUP_WIDTH, function()
    local columns = math.max(frame.row_width() // CELL_WIDTH, 1)
    for _, shelf in ipairs(catalogue.shelves(kind)) do
      widgets.heading(shelf.title)
      local row
      for i, choice in ipairs(shelf) do
        if (i - 1) % columns == 0 then
          row = frame.row(PICTURED[kind] and PICTURE_HEIGHT + CAPTION_HEIGHT or theme.row)
        end
        if row and cell(widgets.column(row, (i - 1) % columns + 1, columns), kind, choice, current) then
          frame.popup = nil
          choose(choice)
        end
      end
    end
  end)
end

---A labelled button with the name of a choice.
---@param label string
---@param kind "profile"|"section"|"model"|"material"
---@param current editor.Choice?
---@param choose fun(choice: editor.Choice?) Called in a later frame.
---@param keys? editor.WidgetKeys|{ is_optional: boolean }
function pickers.row(label, kind, current, choose, keys)
  keys = keys or {}
  local box = widgets.labelled(label, keys)
  if box and keys.is_optional and widgets.reset(box, label, current ~= nil and not keys.locked) then
    choose(nil)
  end
  local own = { id = label, tip = keys.tip, locked = keys.locked }
  if box and widgets.button_at(box, catalogue.title(current) .. " ▾", own) then
    pickers.open(kind, current, choose)
  end
end

---A button with the picture of a profile.
---@param current editor.Choice
---@param choose fun(choice: editor.Choice)
---@param locked? string
function pickers.profile(current, choose, locked)
  local box = frame.row(PICTURE_HEIGHT + CAPTION_HEIGHT)
  if not box then
    return
  end
  local keys = { locked = locked }
  keys.tip = frame.contains_pointer(box) and catalogue.origin(current) .. ". Click for other profiles." or nil
  if widgets.blank_button(box, "profile", keys) then
    pickers.open("profile", current, choose)
  end
  draw_card(box, current)
  local caption = { x = box.x, y = box.y + PICTURE_HEIGHT, w = box.w - 8, h = CAPTION_HEIGHT }
  frame.label(caption, locked and "" or "▾", nil, 1)
end

return pickers
