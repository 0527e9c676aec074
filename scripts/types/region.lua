---@meta

---@class wayberm
local wb = {}

---The union of all of these.
---@class (exact) wayberm.RegionKeys
---@field outline? wayberm.Position[] In either winding. What lies within an odd number of it and its holes is inside.
---@field holes? wayberm.Position[][]
---@field lines? wayberm.Position[][] With square ends and mitred corners.
---@field width? number Of the lines.
---@field regions? wayberm.Region[]

---@class wayberm.Polygon
---@field outline number[][] Each `{x, z}`, counter-clockwise from above.
---@field holes number[][][] Likewise, clockwise.

---The rectangle round a region that lies as most of its sides do.
---@class wayberm.RegionBox
---@field center wayberm.Vec3
---@field forward wayberm.Vec3 Along its length.
---@field yaw number The same in degrees.
---@field length number
---@field width number

---@alias wayberm.RoofShape
---| "hipped"
---| "gabled"
---| "skillion"
---| "pyramidal"
---| "dome"

---@class (exact) wayberm.RoofKeys
---@field height number Of its top over the eaves.
---@field shape? wayberm.RoofShape Default: "hipped".
---@field direction? number The yaw in which a skillion or a gabled roof falls. Default: across the region's box.

---A part of the ground plane. It never changes.
---@class wayberm.Region
---@field area number
---@field perimeter number
---@field bounds number[] `{x0, z0, x1, z1}`.
---@operator add(wayberm.Region): wayberm.Region
---@operator mul(wayberm.Region): wayberm.Region
---@operator sub(wayberm.Region): wayberm.Region
local Region = {}

---@param keys wayberm.RegionKeys|wayberm.Polygon
---@return wayberm.Region
function wb.region(keys) end

---Moves every side outward, or with a negative distance inward.
---@param distance number
---@return wayberm.Region
function Region:offset(distance) end

---@param step wayberm.Position
---@return wayberm.Region
function Region:move(step) end

---Leaves out the corners that it can without moving a side by more than the tolerance.
---@param tolerance number
---@return wayberm.Region
function Region:simplify(tolerance) end

---@param position wayberm.Position
---@return boolean
function Region:contains(position) end

---Its polygons, the largest first.
---@return wayberm.Polygon[]
function Region:polygons() end

---@return wayberm.RegionBox
function Region:box() end

---Two parts for a model, with the eaves at height 0.
---@param keys wayberm.RoofKeys
---@return wayberm.Part? slopes
---@return wayberm.Part? gables
function Region:roof(keys) end

---@class wayberm.World
local World = {}

---@class wayberm.RoadNear
---@field road wayberm.Road
---@field distance number From the edge of its ground, seen from above. Negative where they overlap.
---@field s number
---@field position wayberm.Vec3 Of its centreline there.
---@field low number The least height of its centreline, where that is within reach.
---@field high number The greatest.

---The roads whose ground lies within reach, the nearest first. It builds no mesh.
---@param place wayberm.Region|wayberm.Position
---@param reach? number Default: 0.
---@return wayberm.RoadNear[]
function World:roads_near(place, reach) end

---@class (exact) wayberm.RoadRegionKeys
---@field area number[] `{x0, z0, x1, z1}`. The region is complete within this.
---@field roads? wayberm.Road[] Default: all.
---@field verge? number How much it takes in of the ground beyond the carriageway, where there is any.
---@field margin? number How far it reaches beyond the carriageway at least.

---The carriageways, with round corners where they meet. It builds no mesh.
---@param keys wayberm.RoadRegionKeys
---@return wayberm.Region
function World:road_region(keys) end
