local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}
parts.road(world)
parts.road(world, { points = { { 50, 0, 0 }, { 50, 0, 50 } } })

return {
  ["wayberm.Arm"] = { gives = world:junctions()[1].arms },
  ["wayberm.Junction"] = { gives = world:junctions() },
  ["wayberm.JunctionKeys"] = { takes = function(keys) world:junction(keys) end },
  ["wayberm.JunctionSettings"] = { is = world:junction { at = { 0, 0 } } },
  ["wayberm.ArmKeys"] = { takes = function(keys) world:junction { at = { 0, 0 }, arms = { keys } } end },
  ["wayberm.ForbiddenTurn"] = { takes = function(keys) world:junction { at = { 0, 0 }, forbid = { keys } } end },
  ["wayberm.Phase"] = { takes = function(keys) world:junction { at = { 0, 0 }, phases = { keys } } end },
  ["wayberm.SignalGroup"] = {
    takes = function(keys) world:junction { at = { 0, 0 }, phases = { { green = { keys } } } } end,
  },
}
