local parts = require "parts"
local wb = require "wayberm"

local function entry_of(list)
  return function(keys) wb.section { [list] = { keys } } end
end

local world = wb.world {}
parts.road(world)

return {
  ["wayberm.Condition"] = { takes = function(keys) wb.section { markings = { { at = 0, when = keys } } } end },
  ["wayberm.Surface"] = { takes = entry_of "surfaces" },
  ["wayberm.Shape"] = { takes = entry_of "shapes" },
  ["wayberm.Marking"] = { takes = entry_of "markings" },
  ["wayberm.Repeat"] = { takes = entry_of "repeats" },
  ["wayberm.Jitter"] = { takes = function(keys) wb.section { repeats = { { every = 1, jitter = keys } } } end },
  ["wayberm.SectionLane"] = { takes = entry_of "lanes", is = world:probe(50, 1).lane },
  ["wayberm.SectionKeys"] = { takes = wb.section },
  ["wayberm.Section"] = { is = parts.lane },
  ["wayberm.ProfileKeys"] = { takes = wb.profile },
  ["wayberm.Profile"] = { is = parts.narrow },
  ["wayberm.SectionPlace"] = { gives = parts.narrow:layout() },
}
