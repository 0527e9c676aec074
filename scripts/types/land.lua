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

---@class (exact) wayberm.LotsKeys
---@field name? string Its models have it too.
---@field road wayberm.Road
---@field side? "both"|"left"|"right" Default: both.
---@field from? number The `s` at which the row starts. Default: the road's start.
---@field to? number Default: the road's end. On a closed road it may be the smaller.
---@field frontage? number Along the road's edge. Default: 20.
---@field depth? number From the road's edge. Default: 30.
---@field setback? number From the road's edge to a model's front. Default: 5, or a sixth of the depth if that is less.
---@field models? wayberm.AnyModel|wayberm.AnyModel[] Each plot is levelled, and gets one that fits.

---@class wayberm.Plot
---@field outline number[][] A list of `{x, z}`, which starts with the front.
---@field position wayberm.Vec3 The middle of the model's footprint on the levelled ground, or else of the plot.
---@field rotation number The yaw that turns a model to face the road.
---@field s number At the middle of its front.
---@field side "left"|"right"
---@field model? wayberm.Model

---@class wayberm.Lots: wayberm.LotsKeys
---@field plots wayberm.Plot[] Those on the right and then those on the left, each along the road.
---@field removed boolean
local Lots = {}

---Divides the land along a road into plots that overlap no road, no water and no other lot. They follow every edit.
---@param keys wayberm.LotsKeys
---@return wayberm.Lots
function World:lots(keys) end

---@param changes wayberm.LotsKeys|table
---@return wayberm.Lots self
function Lots:update(changes) end

function Lots:remove() end
