local parts = require "parts"
local wb = require "wayberm"

return {
  ["wayberm.Light"] = { takes = function(keys) wb.model { lights = { keys } } end },
  ["wayberm.Part"] = { takes = function(keys) wb.model { parts = { keys } } end },
  ["wayberm.Prism"] = { takes = function(keys) wb.model { parts = { { prism = keys } } } end },
  ["wayberm.ModelKeys"] = { takes = wb.model },
  ["wayberm.Bounds"] = { gives = { parts.post.bounds } },
  ["wayberm.Model"] = { is = parts.post },
}
