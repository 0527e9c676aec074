---@meta

---@class wayberm
local wb = {}

---@class (exact) wayberm.Light
---@field color? wayberm.Color Default: white.
---@field intensity? number Candela. Default: 500.
---@field range? number How far it reaches. Default: 25.
---@field at? wayberm.Direction Within whatever carries it.
---@field angle? number Makes it a spot with this whole opening, up to 180.
---@field direction? wayberm.Direction A spot's axis. Default: down.

---A polygon that rises from the part's `at`. The first two may also be given in that order, without their names.
---@class (exact) wayberm.Prism
---@field outline? wayberm.Position[]|wayberm.Region In either winding. It may not cross itself or a hole.
---@field height? number
---@field holes? wayberm.Position[][]
---@field open? boolean It has only its walls.
---@field bay? number Stretches each wall's texture to a whole number of these widths.

---One of `box`, `cylinder`, `cone`, `sphere`, `prism`, or `vertices` with `triangles`.
---@class (exact) wayberm.Part
---@field material? wayberm.AnyMaterial Default: light grey.
---@field at? wayberm.Position Where it stands.
---@field rotation? wayberm.Rotation About `at`.
---@field tinted? boolean In a model that has such parts, the `tint` of an object colours no others.
---@field box? number[]|wayberm.Vec3 `{w, h, d}`, along X, Y and Z.
---@field cylinder? number[] `{radius, height}`.
---@field cone? number[] `{radius, height}`.
---@field sphere? number Its radius.
---@field prism? wayberm.Prism
---@field rectangle? number[] `{w, h}`: an upright sheet that faces +X, with the material's textures stretched over it.
---@field vertices? wayberm.Position[]
---@field triangles? integer[][]|integer[] Three vertices each, counting from 1, counter-clockwise from outside.
---@field normals? wayberm.Direction[] One for each vertex. Default: flat faces.
---@field uvs? number[][] A `{u, v}` for each vertex, in metres. Default: projected.

---@class (exact) wayberm.ModelKeys
---@field name? string
---@field file? string A glTF, OBJ or FBX file, relative to this script.
---@field parts? wayberm.Part[]
---@field lights? wayberm.Light[]
---@field solid? boolean Rays and cars hit the triangles of its copies.
---@field collider? wayberm.Part[] Boxes and cylinders that cars hit and rays do not. They are not drawn.

---@class wayberm.Bounds
---@field low wayberm.Vec3
---@field high wayberm.Vec3

---A model faces +X.
---@class wayberm.Model: wayberm.ModelKeys
---@field bounds wayberm.Bounds The box that holds it.
local Model = {}

---A model, or the name that `wb.define` gave one.
---@alias wayberm.AnyModel wayberm.Model|string

---@param keys wayberm.ModelKeys
---@return wayberm.Model
function wb.model(keys) end

---A variant with these keys replaced. `false` removes one.
---@param changes wayberm.ModelKeys|table
---@return wayberm.Model
function Model:with(changes) end

---Drops the script's count at once. Whatever uses the model keeps it alive.
function Model:release() end
