-- What import_bench.c measures: a map's roads, whose lanes it then lists. Nothing asks for a mesh.
local wb = require "wayberm"

---@param file string From the project's folder.
function _G.import(file)
  local world = wb.world { latitude = 48, longitude = 11 }
  world:import { file = "../../../" .. file }
end
