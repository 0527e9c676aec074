local wb = require "wayberm"

local world = wb.world {}
local ways = {}
world:import {
  file = "../maps/corner.osm",
  profile = function(_, way)
    ways[#ways + 1] = way
  end,
}

return {
  ["wayberm.Way"] = { gives = ways },
  ["wayberm.FeatureKeys"] = { takes = function(keys) world:import { file = "none.osm", features = keys } end },
  ["wayberm.ImportKeys"] = { takes = function(keys) world:import(keys) end },
}
