local wb = require "wayberm"

return {
  ["wayberm.Pattern"] = { word = function(word) wb.material { pattern = word } end },
  ["wayberm.AlphaMode"] = { word = function(word) wb.material { alpha_mode = word } end },
  ["wayberm.Wrap"] = { word = function(word) wb.material { wrap = word } end },
  ["wayberm.MaterialKeys"] = { takes = wb.material },
  ["wayberm.Material"] = { is = wb.material {} },
  ["wayberm.PatternLayer"] = { word = function(word) wb.bake { pattern = "snow", layer = word } end },
  ["wayberm.BakeKeys"] = { takes = wb.bake },
  ["wayberm.PatternMaps"] = {
    gives = { wb.bake { pattern = "snow", size = 16 }, wb.bake { pattern = "needles", size = 16 } },
  },
}
