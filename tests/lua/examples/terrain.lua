local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}

return {
  ["wayberm.Layer"] = { takes = function(keys) world:terrain { layers = { keys } } end },
  ["wayberm.Scatter"] = { takes = function(keys) world:terrain { scatter = { keys } } end },
  ["wayberm.Earthworks"] = { takes = function(keys) world:terrain { earthworks = keys } end },
  ["wayberm.Wall"] = { takes = function(keys) world:terrain { earthworks = { wall = keys } } end },
  ["wayberm.RoadStyle"] = { takes = function(keys) parts.road(world, { style = keys }) end },
  ["wayberm.Bridge"] = { takes = function(keys) world:terrain { bridge = keys } end },
  ["wayberm.Tunnel"] = { takes = function(keys) world:terrain { tunnel = keys } end },
  ["wayberm.TerrainKeys"] = { takes = function(keys) world:terrain(keys) end },
  ["wayberm.Terrain"] = { is = world:terrain {} },
  ["wayberm.PadKeys"] = { takes = function(keys) world:pad(keys) end },
  ["wayberm.Pad"] = { is = world:pad { outline = parts.square(5) } },
  ["wayberm.WaterKeys"] = { takes = function(keys) world:water(keys) end },
  ["wayberm.Water"] = { is = world:water {} },
}
