---@meta

---@class wayberm.World
local World = {}

---Where a place on the Earth lies, at height 0. The world must have a latitude and a longitude.
---@param latitude number
---@param longitude number
---@return wayberm.Vec3
function World:locate(latitude, longitude) end

---The reverse of `locate`.
---@param position wayberm.Position
---@return number latitude
---@return number longitude
function World:coordinates(position) end
