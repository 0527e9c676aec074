---@meta

---@alias wayberm.ElementType
---| "node"
---| "way"
---| "relation"

---@class wayberm.Member
---@field type wayberm.ElementType
---@field id integer An extract often lacks the element.
---@field role string

---@class wayberm.Element
---@field type wayberm.ElementType
---@field id integer
---@field tags wayberm.Tags
---@field nodes? integer[] The ids of a way's.
---@field members? wayberm.Member[] A relation's.

---An OpenStreetMap file, while it is being imported. Only the nodes that have tags are elements.
---@class wayberm.Map
local Map = {}

---The elements of one type in the file's order: those that have any of the keys, or with no keys all.
---@param type wayberm.ElementType
---@param ... string
---@return fun(): wayberm.Element?
function Map:elements(type, ...) end

---@param type wayberm.ElementType
---@param id integer
---@return wayberm.Element?
function Map:get(type, id) end

---Where any node lies in the world, at height 0.
---@param id integer
---@return wayberm.Vec3?
function Map:position(id) end
