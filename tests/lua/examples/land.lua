local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}

local lots = world:lots { road = parts.road(world), models = "stock:house" }

return {
  ["wayberm.LotsKeys"] = { takes = function(keys) world:lots(keys) end },
  ["wayberm.Lots"] = { is = lots },
  ["wayberm.Plot"] = { gives = lots.plots },
  ["wayberm.BrushStrokeKeys"] = { takes = function(keys) world:sculpt(keys) end },
  ["wayberm.BrushStroke"] = { is = world:sculpt { points = { { 0, 0 } }, radius = 5, raise = 1 } },
}
