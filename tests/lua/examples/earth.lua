local wb = require "wayberm"

local world = wb.world { latitude = 47, longitude = 8 }

return {
  ["wayberm.WorldHeightmapKeys"] = { takes = function(keys) world:heightmap(keys) end },
}
