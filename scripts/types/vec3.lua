---@meta

---@class wayberm
local wb = {}

---A place or a direction. It never changes: make a new one.
---@class wayberm.Vec3
---@field x number East.
---@field y number Up.
---@field z number South.
---@field [integer] number The same three, from 1.
---@operator add(wayberm.Direction): wayberm.Vec3
---@operator sub(wayberm.Direction): wayberm.Vec3
---@operator mul(number|wayberm.Vec3): wayberm.Vec3
---@operator div(number|wayberm.Vec3): wayberm.Vec3
---@operator unm: wayberm.Vec3
local Vec3 = {}

---`{x, z}` on the ground, `{x, y, z}`, or a vec3.
---@alias wayberm.Position wayberm.Vec3|number[]

---`{x, y, z}`, or a vec3.
---@alias wayberm.Direction wayberm.Vec3|number[]

---Degrees about X (roll), Y (yaw) and Z (pitch), applied as roll, pitch, yaw.
---A number is a yaw: 90 turns east to north.
---@alias wayberm.Rotation wayberm.Vec3|number[]|number

---A factor for each axis, or one for all.
---@alias wayberm.Scale wayberm.Vec3|number[]|number

---`{x0, z0, x1, z1}`.
---@alias wayberm.Area number[]

---@param x number
---@param y number
---@param z number
---@return wayberm.Vec3
---@overload fun(xyz?: wayberm.Direction): wayberm.Vec3
function wb.vec3(x, y, z) end

---The rotation that turns +X to `forward`, and +Y as near to `up` as it can go.
---@param forward wayberm.Direction
---@param up? wayberm.Direction Default: +Y.
---@return wayberm.Vec3
function wb.rotation(forward, up) end

---@return number
function Vec3:length() end

---@param other wayberm.Direction
---@return number
function Vec3:dot(other) end

---@param other wayberm.Direction
---@return wayberm.Vec3
function Vec3:cross(other) end

---The same direction, with a length of 1.
---@return wayberm.Vec3
function Vec3:normalized() end

---This vector at 0, and `other` at 1.
---@param other wayberm.Direction
---@param t number
---@return wayberm.Vec3
function Vec3:lerp(other, t) end

---@param rotation wayberm.Rotation
---@return wayberm.Vec3
function Vec3:rotated(rotation) end

---@return number x, number y, number z
function Vec3:unpack() end
