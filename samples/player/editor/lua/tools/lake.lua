-- Fills a hollow with water. An outline is drawn round it, and the water rises to that line's lowest place.
local new_sketch = require "editor.tools.sketch"
local numbers = require "editor.numbers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local session = require "editor.session"
local widgets = require "editor.ui.widgets"

---How many heights are read along each side of the outline, and along each side of the box round it.
local SAMPLES = 12
---Metres: by which the water stays under the rim, for dips between the samples; and the least depth of a lake.
local FREEBOARD, LEAST_DEPTH = 0.2, 0.2

---@class editor.LakeTool: editor.Tool
local tool = {
  name = "Lake",
  tip = "Fill a hollow with water.",
  icon = { { 0, 5, 3, 6, 6, 14, 10, 16, 14, 14, 17, 6, 20, 5 }, { 4, 9, 7, 8, 10, 9.5, 13, 8, 16, 9 } },
}

local sketch = new_sketch(tool, {
  noun = "lake",
  least = 3,
  may_close = true,
  first_hint = "Click round a hollow, on the land above the shore.",
})

local function lowest_on(outline)
  local lowest = math.huge
  for i, a in ipairs(outline) do
    local b = outline[i % #outline + 1]
    for k = 1, SAMPLES do
      lowest = math.min(lowest, scene.world:height(a.x + (b.x - a.x) * k / SAMPLES, a.z + (b.z - a.z) * k / SAMPLES))
    end
  end
  return lowest
end

local function lowest_in(outline)
  local west, north, east, south, lowest = math.huge, math.huge, -math.huge, -math.huge, math.huge
  for _, corner in ipairs(outline) do
    west, east = math.min(west, corner.x), math.max(east, corner.x)
    north, south = math.min(north, corner.z), math.max(south, corner.z)
  end
  for i = 0.5, SAMPLES do
    for k = 0.5, SAMPLES do
      local place = { x = west + (east - west) * i / SAMPLES, z = north + (south - north) * k / SAMPLES }
      lowest = plan.is_inside(place, outline) and math.min(lowest, scene.world:height(place.x, place.z)) or lowest
    end
  end
  return lowest
end

function sketch.propose(corners, _, is_final)
  local keys = { level = numbers.round(lowest_on(corners) - FREEBOARD, 0.1), outline = {} }
  local depth = keys.level - lowest_in(corners)
  if depth < LEAST_DEPTH then
    return "No water would stay in this outline. Draw it round a hollow, or dig one with the Brush."
  end
  for i, corner in ipairs(corners) do
    keys.outline[i] = { corner.x, corner.z }
  end
  local failure = session.propose(is_final, "Draw a lake", function(edit)
    return edit:add("water", keys)
  end)
  return failure, ("level %s m · %.1f m deep"):format(numbers.text(keys.level), depth)
end

function tool.panel()
  widgets.heading "New lake"
  widgets.note "The water rises as far as the outline holds it. Select it afterwards for another level."
  sketch:panel()
end

return tool
