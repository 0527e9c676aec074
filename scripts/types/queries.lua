---@meta

---@class wayberm.World
local World = {}

---The terrain's height, after roads and pads have shaped it.
---@param x number
---@param z number
---@return number
---@overload fun(self: wayberm.World, position: wayberm.Position): number
function World:height(x, z) end

---@class wayberm.Ground
---@field height number
---@field normal wayberm.Vec3
---@field material wayberm.Material The surface's, or the terrain layer that weighs most; never paint.
---@field grip number
---@field road? wayberm.Road
---@field s? number On `road`.
---@field offset? number From its centreline, positive to the right.
---@field section? wayberm.Section
---@field lane? wayberm.SectionLane With its `kind` and `direction` filled in.
---@field junction? wayberm.Junction
---@field water_depth? number Over this ground.

---The topmost ground, or with `y` the topmost at or below it.
---@param x number
---@param z number
---@param y? number
---@return wayberm.Ground?
---@overload fun(self: wayberm.World, position: wayberm.Position): wayberm.Ground?
function World:probe(x, z, y) end

---What `probe` finds, as plain numbers, which leave the collector no work.
---@param x number
---@param z number
---@param y? number
---@return number? height nil where there is no ground
---@return number grip
---@return number normal_x
---@return number normal_y
---@return number normal_z
function World:ground(x, z, y) end

---@class wayberm.Hit: wayberm.Ground
---@field position wayberm.Vec3
---@field distance number
---@field model? wayberm.Model The solid model that was hit.
---@field object? wayberm.Object Whose model that is, unless it is a prop.

---The first ground, shape, structure or solid model along a ray.
---@param from wayberm.Position
---@param direction wayberm.Direction Of any length.
---@param range? number Default: 10000.
---@param ignored? wayberm.Object The ray passes through it, and through what it carries.
---@return wayberm.Hit?
function World:raycast(from, direction, range, ignored) end

---@class wayberm.Contact
---@field share number How much of its motion the box makes before it touches, from 0 to 1.
---@field depth number Where it overlaps from the start, how far along `normal` it must go to be free. Else 0.
---@field position wayberm.Vec3 The middle of where the two touch.
---@field normal wayberm.Vec3 Towards the box.
---@field velocity wayberm.Vec3 Of what was hit.
---@field model? wayberm.Model Nil for the terrain, and for a road's own shapes and structures.
---@field road? wayberm.Road That it belongs to or stands along.
---@field object? wayberm.Object

---The first thing that a moving box touches: all that rays hit, and colliders.
---@param position wayberm.Position The box stands on it.
---@param rotation wayberm.Rotation
---@param size number[]|wayberm.Vec3 `{w, h, d}`.
---@param motion wayberm.Direction The whole way. With none, only overlaps are found.
---@param ignored? wayberm.Object The box passes through it, and through what it carries.
---@param min_slope? number It passes through floors and ceilings that are flatter, in degrees. Default: 0.
---@return wayberm.Contact?
function World:boxcast(position, rotation, size, motion, ignored, min_slope) end

---The highest top of a collider or a solid model, or with `y` the highest at or below it, as `ground` gives it.
---@param x number
---@param z number
---@param y? number
---@param ignored? wayberm.Object
---@return number? height nil where there is none
---@return number grip
---@return number normal_x
---@return number normal_y
---@return number normal_z
function World:model_top(x, z, y, ignored) end

---@class wayberm.Nearest
---@field road wayberm.Road
---@field s number
---@field offset number Positive to the right.
---@field distance number To the centreline; seen from above if the position has no height.

---The nearest point of any road's centreline, or nil in a world with no roads.
---@param position wayberm.Position
---@return wayberm.Nearest?
function World:nearest(position) end
