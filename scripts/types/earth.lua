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

---@class (exact) wayberm.WorldHeightmapKeys
---@field file string|string[] .hgt, .asc in degrees, or GeoTIFF in degrees, UTM or Web Mercator. The later wins.

---Heights in metres, from files that say where on the Earth they lie. They may be in .gz, .bz2 or .zip.
---@param keys wayberm.WorldHeightmapKeys
---@return wayberm.Field
function World:heightmap(keys) end
