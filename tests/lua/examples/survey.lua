local wb = require "wayberm"

local world = wb.world {}

return {
  ["wayberm.SurveyKeys"] = { takes = function(keys) world:survey(keys) end },
  ["wayberm.SurveyCosts"] = {
    takes = function(costs)
      world:survey { from = { 0, 0 }, to = { 50, 0 }, profile = "stock:driveway", costs = costs }
    end,
  },
}
