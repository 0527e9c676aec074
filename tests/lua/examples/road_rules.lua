local parts = require "parts"
local wb = require "wayberm"

local world, import = wb.world {}, nil
wb.world({}):import { file = "../maps/elements.osm", rules = function(given) import = given end }
local nodes = { table.unpack(import.nodes[1]) }

return {
  ["wayberm.RoadRule"] = { takes = function(keys) parts.road(world, { rules = { keys } }) end },
  ["wayberm.Import"] = { gives = { import } },
  ["wayberm.MapNode"] = { gives = nodes },
  ["wayberm.MapWay"] = { gives = { nodes[1].way } },
}
