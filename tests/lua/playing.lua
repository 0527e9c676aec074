-- For tests that play the sample games.
local wb = require "wayberm"

local playing = {}

function playing.tap(world, key)
  wb.input.set(key, true)
  world:step()
  wb.input.set(key, false)
end

function playing.assert_on_road(world, car, what)
  local at = car.object.position
  local ground = world:probe(at.x, at.z, at.y + 0.5)
  assert(ground and (ground.road or ground.junction), ("%s left the road at %s"):format(what, at))
  return ground
end

return playing
