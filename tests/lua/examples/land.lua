local wb = require "wayberm"

local world = wb.world {}

return {
  ["wayberm.BrushStrokeKeys"] = { takes = function(keys) world:sculpt(keys) end },
  ["wayberm.BrushStroke"] = { is = world:sculpt { points = { { 0, 0 } }, radius = 5, raise = 1 } },
}
