local wb = require "wayberm"

return {
  ["wayberm.Pattern"] = { word = function(word) wb.material { pattern = word } end },
  ["wayberm.MaterialKeys"] = { takes = wb.material },
  ["wayberm.Material"] = { is = wb.material {} },
}
