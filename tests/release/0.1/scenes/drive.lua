-- The gym, with a car. The dirt road is slippery, and its raised edges keep you on it.
local camera = require "wayberm.camera"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local world = require "gym"
local roads = world:roads()
local car = vehicle.new(world)

---@param number integer
local function start_on(number)
  local start = roads[number]:at(8, 1.8)
  car:place(start.position, start.rotation)
  world.state.road = number
end

start_on(world.state.road or 3)
camera.chase(world, car)

world:on("update", function()
  car:take_input()
end)

world:on("key", function(name, down)
  if down and name == "r" then
    start_on(world.state.road)
  elseif down and name == "n" then
    start_on(world.state.road % #roads + 1)
  end
end)

world:on("draw", function()
  local width, height = wb.hud.size()
  local speed = ("%.0f km/h"):format(math.abs(car.speed) * 3.6)
  wb.hud.text { at = { width - 24, height - 64 }, text = speed, size = 36, align = "right" }
  wb.hud.text { at = { 24, 20 }, text = "arrows or WASD: drive   R: start again   N: next road" }
end)

return { world = world, car = car }
