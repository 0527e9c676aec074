local wb = require "wayberm"

local world = wb.world {}
local river = world:river { points = { { 0, 0 }, { 50, 0 } } }

return {
  ["wayberm.RiverKeys"] = { takes = function(keys) world:river(keys) end },
  ["wayberm.RiverPoint"] = {
    takes = function(keys)
      keys[1], keys[2] = 0, 0
      world:river { points = { keys, { 50, 0 } } }
    end,
  },
  ["wayberm.River"] = { is = river },
  ["wayberm.RiverSample"] = { gives = { river:at(10) } },
}
