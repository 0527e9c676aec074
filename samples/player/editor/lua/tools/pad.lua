-- Draws the outline of a level plot.
local catalogue = require "editor.catalogue"
local new_sketch = require "editor.tools.sketch"
local pickers = require "editor.ui.pickers"
local session = require "editor.session"
local widgets = require "editor.ui.widgets"

---@class editor.PadTool: editor.Tool
local tool = {
  name = "Pad",
  tip = "Level a plot: a square, a yard or a car park.",
  icon = { { 6, 6, 19, 6, 14, 14, 1, 14, 6, 6 }, { 1, 14, 1, 17, 14, 17, 19, 9, 19, 6 }, { 14, 14, 14, 17 } },
}

---@type editor.Choice?
local material

local sketch = new_sketch(tool, {
  noun = "pad",
  least = 3,
  may_close = true,
  first_hint = "Click at each corner of the plot.",
})

function sketch.propose(corners, _, is_final)
  local keys, area = { outline = {}, material = material and catalogue.renew(material, "stock:paving") }, 0
  for i, corner in ipairs(corners) do
    local following = corners[i % #corners + 1]
    keys.outline[i], area = { corner.x, corner.z }, area + (corner.x * following.z - following.x * corner.z) / 2
  end
  local failure = session.propose(is_final, "Draw a pad", function(edit)
    return edit:add("pad", keys)
  end)
  return failure, ("%.0f m²"):format(math.abs(area))
end

function tool.panel()
  widgets.heading "New pad"
  pickers.row("Material", "material", material, function(choice)
    material = choice
  end, { is_optional = true, tip = "With none, it is covered as the terrain is." })
  sketch:panel()
end

return tool
