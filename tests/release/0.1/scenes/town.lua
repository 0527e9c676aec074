-- A generated town at dusk, with cars that wander along its lanes. lib/town.lua lays it out.
local stock = require "wayberm.stock"
local town = require "lib.town"
local wb = require "wayberm"

local SPEED = 10

local world = wb.world { seed = 5 }
town.build(world)

local cars = {}
for _, lane in ipairs(world:lanes { area = { -200, -200, 200, 200 } }) do
  if lane.road and math.random() < 0.4 then
    local object = world:spawn { model = stock.models.car }
    cars[#cars + 1] = { object = object, lane = lane, s = math.random() * lane.length }
  end
end

---Any of the lanes that follow, but for turns out of the wrong lane.
local function choose_next(lane)
  local choices = {}
  for _, following in ipairs(lane.next) do
    choices[#choices + 1] = not following.changes_lane and following or nil
  end
  choices = #choices > 0 and choices or lane.next
  return choices[math.random(#choices)]
end

local function drive(seconds)
  for _, car in ipairs(cars) do
    car.s = car.s + SPEED * seconds
    while car.s > car.lane.length do
      car.s, car.lane = car.s - car.lane.length, choose_next(car.lane)
    end
    local here = car.lane:at(car.s)
    car.object.position, car.object.rotation = here.position, here.rotation
  end
end
drive(2)
world:on("update", drive)

world:sky { time = 18.6 }
world.camera.position = { 150, world:height(0, 0) + 62, 30 }
world.camera.target = { -30, -4 }
