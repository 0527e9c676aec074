---@meta

---@class wayberm.World
local World = {}

---@alias wayberm.Tags table<string, string>

---@class wayberm.Way
---@field id integer
---@field drive_on "left"|"right" The world's.
---@field map wayberm.Map

---@class (exact) wayberm.ImportKeys
---@field file string OpenStreetMap XML or PBF, which may be in .gz, .bz2 or .zip.
---@field profile? fun(tags: wayberm.Tags, way: wayberm.Way): wayberm.AnyProfile? Nil leaves the way out.
---@field latitude? number Of the world's origin. Default: the middle of the file's bounds, or of its nodes.
---@field longitude? number Likewise.

---@param keys wayberm.ImportKeys
---@return wayberm.Road[] roads
---@return wayberm.Tags[] tags For each road, those of the way that it starts with.
function World:import(keys) end
