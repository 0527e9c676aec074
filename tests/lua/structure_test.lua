local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near

test("a bridge takes its looks from the terrain's keys", function()
  local world = wb.world { area = { -32, -32, 32, 32 } }
  world:terrain { bridge = { material = parts.concrete, deck = { { 0, 0 }, { 0, -2 } }, span = 500 } }
  local road = parts.road(world, { points = { { -50, 20, 0 }, { 50, 20, 0 } } })
  local underside = world:raycast({ 20, 1, 1 }, { 0, 1, 0 })
  equal(underside.material, parts.concrete)
  near(underside.position.y, 18, 0.01)
  road:update { bridge = false }
  assert(world:height(20, 0) > 19)
end)

test("a tunnel takes its looks from the terrain's keys", function()
  local world = wb.world { area = { -32, -32, 32, 32 } }
  local tunnel = { material = parts.concrete, lining = { { 0, 0 }, { 0, 5 } }, light_every = 0 }
  world:terrain { height = 40, tunnel = tunnel }
  parts.road(world, { points = { { -50, 0, 0 }, { 50, 0, 0 } } })
  local roof = world:raycast({ 0, 1, 1 }, { 0, 1, 0 })
  equal(roof.material, parts.concrete)
  near(roof.position.y, 5, 0.01)
  equal(world:stats().lights, 0)
end)
