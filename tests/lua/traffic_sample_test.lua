-- Plays the sample with a town full of traffic.
-- trusted
-- no-asan
-- no-tsan
local check = require "check"
local playing = require "playing"
local watch = require "traffic_watch"

package.path = "samples/?.lua;" .. package.path

local tap, assert_on_road = playing.tap, playing.assert_on_road

check.test("in traffic.lua three hundred cars keep to the roads, touch nobody, and keep moving", function()
  local game = dofile "samples/traffic.lua"
  local driven = {}
  for i, record in ipairs((watch(game.world, game.traffic, 80))) do
    assert_on_road(game.world, game.traffic.cars[i], "car " .. i)
    driven[i] = record.driven
  end
  table.sort(driven)
  check.equal(#driven, 300)
  assert(
    driven[1] > 30 and driven[150] > 400,
    ("the slowest went %.0f m, and the median %.0f m"):format(driven[1], driven[150])
  )
  tap(game.world, "n")
  game.world:step()
  check.near(game.world.camera.target, game.traffic.cars[1].object.position, 3)
  tap(game.world, "j")
  check.near(game.world.camera.target.x, 0, 0.01, "the roundabout's x")
end)
