-- What world:paint looks like: its symbols, letters and fills. A mod adds to these tables, or replaces their entries,
-- before the paint that uses them is made. A shape is read once, so put a new one in its place to change it.
local arrows = require "wayberm.paint.arrows"

---@class wayberm.PaintLibrary
local paint = {
  ---@type table<string, wayberm.Stencil>
  symbols = require "wayberm.paint.symbols",
  ---The words that combine into one arrow, as in "straight right".
  arrows = arrows.branches,
  ---By character.
  letters = require "wayberm.paint.letters",
  ---@type wayberm.Lettering
  lettering = { gap = 0.1, space = 0.25, line_height = 4 },
  ---@type table<string, wayberm.Fill>
  fills = {
    solid = { pattern = "solid" },
    hatch = { pattern = "bars", width = 0.25, spacing = 1.5, angle = 45, border = 0.12 },
    chevron = { pattern = "chevrons", width = 0.4, spacing = 1.8, angle = 45, border = 0.15 },
    box = { pattern = "grid", width = 0.15, spacing = 2, angle = 45, border = 0.2 },
    zebra = { pattern = "bars", width = 0.5, spacing = 1, angle = 0 },
  },
}

-- The arrows that have been joined, as a tree: by the driving side, and then by each branch in turn.
local joined = { left = {}, right = {} }

---The shape that a name stands for, or nil and the word in it that is unknown.
---@param name string
---@param drive_on? "right"|"left"
---@return wayberm.Stencil?, string?
function paint.symbol(name, drive_on)
  if paint.symbols[name] then
    return paint.symbols[name]
  end
  local node, branches = joined[drive_on or "right"], {}
  for word in name:gmatch("%S+") do
    local branch = paint.arrows[word]
    if not branch then
      return nil, word
    end
    if not branches[branch] then
      branches[branch], branches[#branches + 1] = true, branch
      node[branch] = node[branch] or {}
      node = node[branch]
    end
  end
  if #branches == 0 then
    return nil, name
  end
  node.shape = node.shape or arrows.join(branches, drive_on or "right")
  return node.shape
end

return paint
