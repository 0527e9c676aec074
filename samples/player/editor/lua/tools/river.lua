-- Draws a river, from its source down.
local new_sketch = require "editor.tools.sketch"
local session = require "editor.session"
local widgets = require "editor.ui.widgets"

---@class editor.RiverTool: editor.Tool
local tool = {
  name = "River",
  tip = "Draw a river. Roads bridge it by themselves.",
  icon = {},
}
for i = 1, 3 do
  local y = 5 * i
  tool.icon[i] = { 1, y + 1, 4, y - 1, 7, y - 1, 13, y + 1.5, 16, y + 1.5, 19, y - 0.5 }
end

local settings = { width = 10, depth = 1 }

local sketch = new_sketch(tool, {
  noun = "river",
  least = 2,
  first_hint = "Click at the river's source, and go on downstream.",
})

function sketch.propose(places, _, is_final)
  local keys = { width = settings.width, depth = settings.depth ~= 1 and settings.depth or nil, points = {} }
  for i, place in ipairs(places) do
    keys.points[i] = { place.x, place.z }
  end
  local failure = session.propose(is_final, "Draw a river", function(edit)
    return edit:add("river", keys)
  end)
  local fall = places[1].y - places[#places].y
  return failure, fall >= 0 and ("%.1f m downhill"):format(fall) or ("%.1f m uphill, so it cuts a gorge"):format(-fall)
end

function tool.panel()
  widgets.heading "New river"
  widgets.setting("Width", settings, "width", { unit = " m", min = 1, max = 200 })
  widgets.setting("Depth", settings, "depth", { unit = " m", step = 0.5, min = 0.5, max = 20 })
  sketch:panel()
end

return tool
