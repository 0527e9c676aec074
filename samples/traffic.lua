-- Cars and walkers in the town, at its signals, all-way stops and roundabout, and on its motorway.
local camera = require "wayberm.camera"
local town = require "lib.town"
local traffic = require "wayberm.traffic"
local wb = require "wayberm"

local REASONS = {
  signal = "waits for green",
  stop = "stops at the sign",
  yield = "gives way",
  room = "keeps the junction clear",
  queue = "queues",
}

local world = wb.world { seed = 5 }
town.build(world)
world:sky { time = 17 }
local crowd = traffic.new(world, { cars = 300, walkers = 200 })

local sight, watched = 1, 0
local caption, stop_watching = "", function() end

local function watch(target, name)
  stop_watching()
  caption, stop_watching = name, camera.orbit(world, target, { distance = 60 })
end

local function show_sight()
  local place = town.sights[sight]
  watched = 0
  watch({ place.at[1], world:height(place.at[1], place.at[2]), place.at[2] }, place.name)
end
show_sight()

world:on("key", function(name, down)
  if down and name == "j" then
    sight = sight % #town.sights + 1
    show_sight()
  elseif down and name == "n" then
    watched = watched % #crowd.cars + 1
    watch(crowd.cars[watched].object, "car " .. watched)
  end
end)

world:on("draw", function()
  local car = crowd.cars[watched]
  local state = car and (REASONS[car.held] or ("%.0f km/h"):format(car.speed * 3.6))
  wb.hud.text { at = { 24, 20 }, text = state and caption .. ": " .. state or caption, size = 24 }
  wb.hud.text { at = { 24, 52 }, text = "J: the next junction   N: the next car   right button, wheel: look round" }
end)

return { world = world, traffic = crowd }
