-- A profile as the strips that lie across the road, from left to right.
local scene = require "editor.scene"
local sections = require "editor.profile.sections"
local values = require "editor.document.values"

---@class editor.Strip
---@field side "left"|"center"|"right"
---@field index? integer From the middle outward.
---@field path editor.Path In the profile's keys.
---@field id string
---@field item any What stands there: a section, its name, or the mirror image of either.
---@field section editor.Thing
---@field keys table The section's.
---@field is_mirrored boolean
---@field way integer 1 where outward is to the right, and -1 where it is to the left.
---@field inner number The offset of its inner edge.
---@field outer number
---@field height number Of its inner edge.

local strips = {}

---The thing behind a name. Anything else is given back.
---@param choice any
---@return any
function strips.thing_of(choice)
  if type(choice) ~= "string" or not choice:find ":" then
    return choice
  end
  return scene.cached("named " .. choice, function()
    return pcall(scene.wb.get, choice) and scene.doc:named(choice)
  end) or choice
end

local function strip_at(keys, side, index)
  local path = { side, index }
  local item = values.at(keys, path)
  local is_mirrored = not values.is_thing(item) and type(item) == "table"
  local section = strips.thing_of(is_mirrored and item.mirror or item)
  local strip =
    { side = side, index = index, path = path, id = side .. (index or ""), way = side == "left" and -1 or 1 }
  strip.item, strip.section, strip.keys, strip.is_mirrored = item, section, section.keys or {}, is_mirrored
  return strip
end

---@param keys table a profile's
---@param value wayberm.Profile what they make
---@return editor.Strip[]
function strips.of(keys, value)
  local list = {}
  for index = #(keys.left or {}), 1, -1 do
    list[#list + 1] = strip_at(keys, "left", index)
  end
  list[#list + 1] = keys.center and strip_at(keys, "center") or nil
  for index in ipairs(keys.right or {}) do
    list[#list + 1] = strip_at(keys, "right", index)
  end
  for i, place in ipairs(value:layout()) do
    list[i].inner, list[i].outer, list[i].height = place.inner, place.outer, place.height
  end
  return list
end

---Where a point of a strip's section lies across the road.
---@param strip editor.Strip
---@param u number
---@param h number
---@return number offset
---@return number height
function strips.place(strip, u, h)
  if strip.is_mirrored then
    local width, rise = sections.extent(strip.keys)
    u, h = width - u, h - rise
  end
  return strip.inner + strip.way * u, strip.height + h
end

---@param strip editor.Strip
---@return string
function strips.title(strip)
  return strip.keys.name or strip.section.name or strip.keys.role or "section"
end

---Where a strip that is dragged to an offset would go, counted without itself.
---@param list editor.Strip[]
---@param dragged editor.Strip
---@param offset number
---@param middle number the offset at which the two sides meet
---@return "left"|"right" side
---@return integer index
function strips.slot_at(list, dragged, offset, middle)
  local side, index = offset < middle and "left" or "right", 1
  for _, strip in ipairs(list) do
    local is_passed = strip.side == side
      and strip ~= dragged
      and (offset - (strip.inner + strip.outer) / 2) * strip.way > 0
    index = is_passed and index + 1 or index
  end
  return side, index
end

return strips
