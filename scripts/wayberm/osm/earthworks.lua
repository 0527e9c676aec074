-- Which roads of a map have retaining walls in place of cuts and fills. A town has no room for slopes, and those of a
-- ramp would dig away the ground over its own tunnel.
local variants = require "wayberm.osm.variants"

local earthworks = {}

---The `style` of such a road. With nil, every road has the terrain's.
---@type wayberm.RoadStyle?
earthworks.walled = { earthworks = { material = "stock:grass", wall = { material = "stock:masonry", above = 2 } } }

---By the value of `highway`: those that have walls even with no kerb.
---@type table<string, boolean>
earthworks.in_town = { residential = true, living_street = true, service = true, pedestrian = true }

---@param profile wayberm.AnyProfile
local function has_kerb(profile)
  for _, side in ipairs { "left", "right" } do
    for _, section in ipairs(variants.get(profile)[side] or {}) do
      if variants.get(section).role == "kerb" then
        return true
      end
    end
  end
  return false
end

---@param keys wayberm.RoadKeys
---@param tags wayberm.Tags
function earthworks.style(keys, tags)
  if not keys.style and (keys.tunnel or earthworks.in_town[tags.highway] or has_kerb(keys.profile)) then
    keys.style = earthworks.walled
  end
end

return earthworks
