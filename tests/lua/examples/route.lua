local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}
parts.road(world)
parts.road(world, { points = { { 50, 0, -50 }, { 50, 0, 50 } } })
local route = world:route({ 5, 1.5 }, { 95, 1.5 })

return {
  ["wayberm.Route"] = { is = route },
  ["wayberm.LineSample"] = { gives = { route:at(0), route:at(45) } },
  ["wayberm.LineNearest"] = { gives = { route:nearest { 0, 0 } } },
  ["wayberm.RouteKeys"] = { takes = function(keys) world:route({ 0, 0 }, { 1, 0 }, keys) end },
  ["wayberm.Lane"] = { is = world:lane { 5, 1.5 } },
  ["wayberm.Conflict"] = { gives = world:lane({ 5, 1.5 }).next[1].conflicts },
  ["wayberm.LaneKeys"] = { takes = function(keys) world:lane({ 0, 0 }, keys) end },
  ["wayberm.LanesKeys"] = { takes = function(keys) world:lanes(keys) end },
}
