local wb = require "wayberm"

---Calls a function with a map that is being imported.
local function with_map(use)
  wb.world({}):import {
    file = "../maps/elements.osm",
    profile = function(_, way)
      use(way.map)
      return "stock:street"
    end,
  }
end

local map, way, relation
with_map(function(open) map, way, relation = open, open:get("way", 7), open:get("relation", 7) end)

return {
  ["wayberm.Map"] = { is = map },
  ["wayberm.Element"] = { gives = { way, relation } },
  ["wayberm.SeaKeys"] = { takes = function(keys) with_map(function(open) open:sea(keys) end) end },
  ["wayberm.Member"] = { gives = relation.members },
  ["wayberm.ElementType"] = { word = function(word) with_map(function(open) open:get(word, 1) end) end },
}
