local wb = require "wayberm"

local world = wb.world {}

-- The HUD reads its table before it asks whether anything is being drawn.
return {
  ["wayberm.ObjectKeys"] = { takes = function(keys) world:spawn(keys) end },
  ["wayberm.Object"] = { is = world:spawn {} },
  ["wayberm.Event"] = { word = function(word) world:on(word, print) end },
  ["wayberm.TriggerKeys"] = { takes = function(keys) world:trigger(keys) end },
  ["wayberm.Trigger"] = { is = world:trigger { at = { 0, 0 }, radius = 1 } },
  ["wayberm.Input"] = { is = wb.input },
  ["wayberm.Save"] = { is = wb.save },
  ["wayberm.Hud"] = { is = wb.hud },
  ["wayberm.HudText"] = { takes = wb.hud.text },
  ["wayberm.HudRect"] = { takes = wb.hud.rect },
  ["wayberm.HudLine"] = { takes = wb.hud.line },
}
