---@meta wayberm

-- Definitions for lua-language-server, a file for each subject. They are never run.
-- Units are metres, degrees and seconds. Y is up, east is +X and north is -Z.

---@class wayberm
---@field version string The engine's, such as "0.2.0".
local wb = {}

---@class wayberm.Resources
---@field materials integer
---@field models integer
---@field meshes integer
---@field textures integer
---@field tiles integer Pieces of terrain.
---@field bytes integer The memory that all of them hold.

---Frees what is unused, and counts what is alive.
---@return wayberm.Resources
function wb.resources() end

return wb
