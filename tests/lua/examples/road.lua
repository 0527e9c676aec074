local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}
local panels = parts.lane:with { repeats = { { model = parts.post, light = {}, every = 50, span = true } } }
local road = parts.road(world, { profile = wb.profile { right = { panels } } })

local gorge = wb.world {}
gorge:terrain { height = -20 }
local viaduct = gorge:road { profile = wb.profile { right = { parts.lane } }, points = { { 0, 0, 0 }, { 50, 0, 0 } } }

local walled = gorge:road {
  profile = viaduct.profile,
  points = { { 0, -15, 100 }, { 50, -15, 100 } },
  style = { earthworks = { wall = {} } },
}

local function with_place(keys)
  keys[1], keys[2] = 0, 0
  return keys
end

return {
  ["wayberm.Point"] = { takes = function(keys) world:road { points = { with_place(keys) } } end },
  ["wayberm.SideWidths"] = { takes = function(keys) world:road { points = { { 0, 0, left = keys } } } end },
  ["wayberm.SideEdit"] = {
    takes = function(keys) road:update { stretches = { { from = 0, to = 1, left = keys } } } end,
  },
  ["wayberm.Stretch"] = { takes = function(keys) road:update { stretches = { keys } } end },
  ["wayberm.RampTerminal"] = { takes = function(keys) world:ramp { leaves = keys } end },
  ["wayberm.PlanSegment"] = { takes = function(keys) world:road { plan = { keys } } end },
  ["wayberm.LaneSection"] = { takes = function(keys) world:road { lane_sections = { keys } } end },
  ["wayberm.SectionSizing"] = {
    takes = function(keys) world:road { lane_sections = { { profile = road.profile, right = { keys } } } } end,
  },
  ["wayberm.RoadKeys"] = { takes = function(keys) world:road(keys) end },
  ["wayberm.Road"] = { is = road },
  ["wayberm.RoadSample"] = { gives = { road:at(0) } },
  ["wayberm.Prop"] = { gives = road:props() },
  ["wayberm.Structure"] = { gives = { viaduct:structures()[1], walled:structures()[1] } },
}
