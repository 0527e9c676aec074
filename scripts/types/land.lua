---@meta

---@class wayberm.World
local World = {}

---@class (exact) wayberm.BrushStrokeKeys
---@field points wayberm.Position[] Joined by straight lines. One point makes a round dab.
---@field radius number The stroke has full strength on its line, and none this far from it.
---@field smooth? number From 0 to 1: how far the ground moves towards the mean of its surroundings.
---@field level? number The height to level the ground to.
---@field raise? number Metres to raise the ground by. Negative ones dig.
---@field material? wayberm.AnyMaterial What to paint the ground with.

---@class wayberm.BrushStroke: wayberm.BrushStrokeKeys
---@field removed boolean
local BrushStroke = {}

---Makes one stroke of a brush. Strokes apply in order, to the bare terrain, before rivers, pads and roads.
---@param keys wayberm.BrushStrokeKeys
---@return wayberm.BrushStroke
function World:sculpt(keys) end

---The stroke keeps its place in the order.
---@param changes wayberm.BrushStrokeKeys|table
---@return wayberm.BrushStroke self
function BrushStroke:update(changes) end

function BrushStroke:remove() end
