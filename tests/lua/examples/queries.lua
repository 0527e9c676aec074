local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}
local posted = parts.lane:with { repeats = { { model = parts.post:with { solid = true }, every = 100, start = 10 } } }
parts.road(world, { profile = parts.narrow:with { right = { posted } } })
parts.road(world, { points = { { 50, 0, -50 }, { 50, 0, 50 } } })
world:terrain { height = -2 }
world:water { level = -1 }
world:spawn { model = parts.post:with { solid = true }, position = { 30, 0 } }

-- On a lane, a junction, the bed of the water, a post and an object.
local probes, hits, contacts = {}, {}, {}
for i, place in ipairs { { 20, 1 }, { 50, 0 }, { 20, 40 }, { 10, 0 }, { 30, 0 } } do
  probes[i] = world:probe(place)
  hits[i] = world:raycast({ place[1], 9, place[2] }, { 0, -1, 0 })
  contacts[i] = world:boxcast({ place[1], 9, place[2] }, 0, { 1, 1, 1 }, { 0, -20, 0 })
end

return {
  ["wayberm.Ground"] = { gives = probes },
  ["wayberm.Hit"] = { gives = hits },
  ["wayberm.Contact"] = { gives = contacts },
  ["wayberm.Nearest"] = { gives = { world:nearest { 0, 0 } } },
}
