---@meta

---@class wayberm.World
local World = {}

---A road as it leaves a junction. One that passes through has two arms.
---@class wayberm.Arm
---@field road wayberm.Road
---@field s number Where the junction's ground ends and the road's own begins.
---@field direction "forward"|"backward" Along the road, for whoever leaves the junction.

---Two answers about one junction compare equal.
---@class wayberm.Junction
---@field id integer Stays while the roads that make it stay as they are.
---@field position wayberm.Vec3
---@field arms wayberm.Arm[] Clockwise from the west.

---From west to east.
---@return wayberm.Junction[]
function World:junctions() end

---@class (exact) wayberm.JunctionKeys
---@field at wayberm.Position
---@field radius? number Of the kerb at a right-angled corner, up to 50. Default: 6.
---@field crossings? boolean Paints a pedestrian crossing over each arm.

---Settings for whichever junction is nearest to `at`, now and after any edit.
---@param keys wayberm.JunctionKeys
function World:junction(keys) end
