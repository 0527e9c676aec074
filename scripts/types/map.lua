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

---What a closed way or a multipolygon encloses.
---@param type wayberm.ElementType
---@param id integer
---@return wayberm.Region region
---@return integer broken How many of its members are missing, lack nodes or close no ring.
function Map:region(type, id) end

---@class (exact) wayberm.SeaKeys
---@field coasts integer[] The ids of ways that have the sea on their right.
---@field reach number How far the sea reaches beyond the furthest coast.
---@field middle? wayberm.Position Where a coast breaks off, it runs on straight away from here.

---@param keys wayberm.SeaKeys
---@return wayberm.Region
function Map:sea(keys) end

---Where any node lies in the world, at height 0.
---@param id integer
---@return wayberm.Vec3?
function Map:position(id) end
