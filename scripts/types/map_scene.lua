---@meta

---@class wayberm
local wb = {}

---Loads a map, and calls `read` with it and the latitude and longitude of its middle. The map is gone afterwards.
---@generic T
---@param file string OpenStreetMap XML or PBF, which may be in .gz, .bz2 or .zip.
---@param read fun(map: wayberm.Map, latitude: number, longitude: number): T
---@return T # What `read` gave.
function wb.read_map(file, read) end

---Says what the script is busy with. The command shows that on a terminal, once it has taken a while.
---@param task? string Nil once the work is done.
---@param share? number How much of it is done, from 0 to 1.
function wb.progress(task, share) end
