---@meta

---@class wayberm.World
local World = {}

---Factors on the usual prices, each 1 by default and at most 100. Only their ratios matter.
---@class (exact) wayberm.SurveyCosts
---@field length? number Of each metre of road, and of its bends. At least 0.01.
---@field earth? number Of cuts and fills.
---@field bridge? number|false With `false` the road has none, and goes round lakes and rivers.
---@field tunnel? number|false With `false` the road has none.

---@class (exact) wayberm.SurveyKeys
---@field from wayberm.Position With no height, on the ground, or on the road that lies there.
---@field to wayberm.Position Likewise.
---@field via? wayberm.Position[] Passed in this order. With no height, at whichever suits the road.
---@field profile wayberm.Profile|string
---@field max_grade? number Percent, from 0.5 to 100. Default: 10.
---@field min_radius? number Default: 25. No bend is tighter than the profile needs.
---@field avoid? (wayberm.Position[]|wayberm.Region)[]|wayberm.Region|wayberm.Field A field counts from 0.5 up.
---@field costs? wayberm.SurveyCosts
---@field ignore? wayberm.Road[] Roads that it takes no notice of, such as the one that it is to replace.

---Finds a good road over the terrain. It adds nothing to the world: hand the keys to `world:road`.
---@param keys wayberm.SurveyKeys
---@return wayberm.RoadKeys? keys
---@return string? reason Why there is no way.
function World:survey(keys) end
