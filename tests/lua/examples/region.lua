local wb = require "wayberm"

local region = wb.region { outline = { { 0, 0 }, { 10, 0 }, { 10, 10 } } }
local world = wb.world {}
world:road { profile = "stock:driveway", points = { { 0, 0 }, { 20, 0 } } }

return {
  ["wayberm.RegionKeys"] = { takes = wb.region },
  ["wayberm.Region"] = { is = region },
  ["wayberm.Polygon"] = { gives = region:polygons() },
  ["wayberm.RegionBox"] = { gives = { region:box() } },
  ["wayberm.RoofKeys"] = { takes = function(keys) region:roof(keys) end },
  ["wayberm.RoofShape"] = { word = function(word) region:roof { shape = word, height = 1 } end },
  ["wayberm.RoadNear"] = { gives = world:roads_near(region) },
  ["wayberm.RoadRegionKeys"] = { takes = function(keys) world:road_region(keys) end },
}
