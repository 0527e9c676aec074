local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local function hillside()
  local world = wb.world {}
  world:terrain { height = wb.field.z / 10 }
  return world
end

check.test("a road takes its height from where its points' shifts lead, evenly between them", function()
  local road = parts.road(hillside(), { points = { { 0, 0 }, { 200, 0, terrain_shift = { 0, 20 } } } })
  for share = 0, 1, 0.25 do
    check.near(road:at(share * road.length).position, { 200 * share, 2 * share, 0 }, 1e-3)
  end
end)

check.test("above counts from the shifted place, and a new shift moves the road", function()
  local road = parts.road(hillside(), { points = { { 0, 0, above = 1 }, { 100, 0 } } })
  road:update { points = { { 0, 0, above = 1, terrain_shift = { 0, -30 } }, { 100, 0 } } }
  check.near(road:at(0).position.y, -2, 1e-6)
end)

check.test("a shift must be a place within reach", function()
  for _, shift in ipairs { 3, { 0, 1e9 } } do
    check.fails(function()
      parts.road(hillside(), { points = { { 0, 0, terrain_shift = shift }, { 100, 0 } } })
    end, "terrain_shift")
  end
end)
