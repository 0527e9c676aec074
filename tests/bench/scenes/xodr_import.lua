-- What xodr_import_bench.c measures, and the file that it measures it on.
local wb = require "wayberm"

local world = wb.world {}

---A grid of streets on a slope, with signals and crossings at every other junction.
---@param file string From the project's folder.
---@param blocks integer
function _G.write_town(file, blocks)
  world:terrain { height = wb.field.x * 0.01 }
  local side = blocks * 120
  for i = 0, blocks do
    local at, profile = i * 120, i % 3 == 1 and "stock:avenue" or "stock:street"
    world:road { profile = profile, points = { { -60, at }, { side / 2, at + 8 }, { side + 60, at } } }
    world:road { profile = profile, points = { { at, -60 }, { at + 8, side / 2 }, { at, side + 60 } } }
    world:junction { at = { at, at }, control = "signals", crossings = true }
  end
  world:export("../../../" .. file)
end

---@param file string
function _G.import(file)
  world:import { file = file:sub(1, 1) == "/" and file or "../../../" .. file }
end
