local wb = require "wayberm"

local function under(name)
  return function(keys) wb.junction_style { [name] = keys } end
end

local function head_part(name)
  return function(keys) wb.junction_style { heads = { height = 2, [name] = keys } } end
end

return {
  ["wayberm.StyleLine"] = { takes = under "cycle_crossing" },
  ["wayberm.StyleStopLine"] = { takes = function(keys) under "stop" { lines = { keys } } end },
  ["wayberm.StyleSymbol"] = { takes = function(keys) under "stop" { symbols = { keys } } end },
  ["wayberm.SidedSign"] = { takes = function(keys) under "stop" { sign = keys } end },
  ["wayberm.StyleApproach"] = { takes = under "stop" },
  ["wayberm.StyleCrossing"] = { takes = under "crossing" },
  ["wayberm.StyleIsland"] = { takes = under "island" },
  ["wayberm.StyleArrows"] = { takes = under "arrows" },
  ["wayberm.StyleGore"] = { takes = under "gore" },
  ["wayberm.StyleHead"] = { takes = head_part "cars" },
  ["wayberm.StyleMast"] = { takes = head_part "mast" },
  ["wayberm.StyleHeads"] = { takes = under "heads" },
  ["wayberm.JunctionStyleKeys"] = { takes = wb.junction_style },
  ["wayberm.JunctionStyle"] = { is = wb.junction_style {} },
}
