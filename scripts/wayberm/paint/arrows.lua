-- Lane arrows. They are drawn as the driver sees them, and stretched along the road to about 5 m.
local draw = require "wayberm.paint.draw"

local STRETCH, LENGTH, SHAFT = 4, 1.25, 0.16
-- The least length of bare shaft under the last branch.
local TAIL = 0.15

---What one word adds to an arrow. Its shape points to the right, has the shaft on x = 0, and lies below y = 0.
---@class wayberm.ArrowBranch
---@field shape wayberm.Stencil
---@field side integer|"across" 1 for the right, -1 for the left, 0 for both; or that of the oncoming traffic.
---@field rank number On one side, those of lower rank lie further ahead.
---@field joins number The y at which the shaft meets it.
---@field room number How far down the next branch on its side starts.

local function shape(line, base, tip, width)
  return { strokes = { { points = line, width = SHAFT } }, outlines = { draw.head(base, tip, width) } }
end

local function curve(numbers, radius, steps)
  return draw.round(draw.points(numbers), radius, steps)
end

local ahead = { outlines = { draw.head({ 0, -0.47 }, { 0, 0 }, 0.62) } }
local bear = shape(draw.points { 0, -0.8, 0, -0.66, 0.5, -0.27 }, { 0.48, -0.285 }, { 0.88, 0.03 }, 0.5)
local turn = shape(curve({ 0, -0.62, 0, -0.24, 0.56, -0.24 }, 0.38, 3), { 0.54, -0.24 }, { 1, -0.24 }, 0.48)
local hook = shape(curve({ 0, -0.48, 0, -0.1, 0.7, -0.1, 0.7, -0.5 }, 0.35, 4), { 0.7, -0.48 }, { 0.7, -0.88 }, 0.56)

local arrows = {}

---@type table<string, wayberm.ArrowBranch>
arrows.branches = {
  straight = { shape = ahead, side = 0, rank = 0, joins = -0.46, room = 0.5 },
  slight_left = { shape = bear, side = -1, rank = 1, joins = -0.78, room = 0.68 },
  slight_right = { shape = bear, side = 1, rank = 1, joins = -0.78, room = 0.68 },
  left = { shape = turn, side = -1, rank = 2, joins = -0.6, room = 0.6 },
  right = { shape = turn, side = 1, rank = 2, joins = -0.6, room = 0.6 },
  back = { shape = hook, side = "across", rank = 3, joins = -0.46, room = 0.86 },
}
arrows.branches.u_turn = arrows.branches.back

---Stacks branches on one shaft.
---@param branches wayberm.ArrowBranch[]
---@param drive_on "right"|"left"
---@return wayberm.Stencil
function arrows.join(branches, drive_on)
  table.sort(branches, function(a, b)
    return a.rank < b.rank or a.rank == b.rank and tostring(a.side) < tostring(b.side)
  end)
  local arrow, free, top = { scale = { 1, STRETCH } }, { [-1] = 0, [1] = 0 }, -math.huge
  for _, branch in ipairs(branches) do
    local side = branch.side == "across" and (drive_on == "left" and 1 or -1) or branch.side --[[@as integer]]
    local y = side == 0 and math.min(free[-1], free[1]) or free[side]
    draw.add(arrow, branch.shape, 0, y, side < 0 and -1 or 1)
    top = math.max(top, y + branch.joins)
    for each in pairs(free) do
      free[each] = (side == 0 or side == each) and y - branch.room or free[each]
    end
  end
  local bottom = math.min(-LENGTH, free[-1] - TAIL, free[1] - TAIL)
  return draw.add(arrow, { strokes = { { points = { { 0, bottom }, { 0, top } }, width = SHAFT } } }, 0, 0)
end

---An arrow that curves gently into the next lane.
---@param side integer 1 for the right, -1 for the left
---@return wayberm.Stencil
function arrows.merge(side)
  local line = curve({ 0, 0, 0, 0.55, 0.36, 0.91 }, 0.42, 4)
  return draw.add({ scale = { 1, STRETCH } }, shape(line, { 0.345, 0.895 }, { 0.7, LENGTH }, 0.56), 0, 0, side)
end

return arrows
