-- Two hundred cars with sprung wheels lap ten streets, between trees and lamps, on rolling land.
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local world = wb.world {}
world:terrain {
  height = wb.field.perlin { wavelength = 600 } * 10,
  scatter = { { model = "stock:oak", density = 0.003 } },
}
for ring = 1, 10 do
  local r = 120 + 40 * ring
  local points = { { r, 0 }, { 0, r }, { -r, 0 }, { 0, -r } }
  local road = world:road { profile = "stock:street", closed = true, points = points }
  for i = 1, 20 do
    local start = road:at(road.length * i / 20, 1.75)
    local car = vehicle.new(world, { model = "stock:parked_red", position = start.position, rotation = start.rotation })
    car:follow(road, { speed = 14 })
  end
end
