local f = require("wayberm").field

return {
  ["wayberm.Fields"] = { is = f },
  ["wayberm.Field"] = { is = f.x },
  ["wayberm.NoiseKeys"] = { takes = f.perlin },
  ["wayberm.DistanceKeys"] = { takes = f.distance },
  ["wayberm.RegionsKeys"] = { takes = f.regions },
  ["wayberm.HeightmapKeys"] = { takes = f.heightmap },
  ["wayberm.ErosionKeys"] = { takes = function(keys) f.erode(f.x, keys) end },
  ["wayberm.GridKeys"] = { takes = function(keys) f.x:grid(keys) end },
  ["wayberm.Grid"] = { is = f.x:grid { samples = { 1, 1 } } },
}
