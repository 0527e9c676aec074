local wb = require "wayberm"

return {
  ["wayberm.Pattern"] = { word = function(word) wb.material { pattern = word } end },
  ["wayberm.AlphaMode"] = { word = function(word) wb.material { alpha_mode = word } end },
  ["wayberm.Wrap"] = { word = function(word) wb.material { wrap = word } end },
  ["wayberm.MaterialKeys"] = { takes = wb.material },
  ["wayberm.Material"] = { is = wb.material {} },
}
