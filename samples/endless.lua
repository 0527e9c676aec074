-- A road with no end: it is laid ahead of the car and taken up behind it, through one profile after another.
local camera = require "wayberm.camera"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"
local f = wb.field

local PROFILES =
  { "country_road", "country_lane", "village_street", "avenue", "motorway", "mountain_road", "rally_track" }
local AHEAD, BEHIND = 4, 1 -- roads
local LEG = 130

local world = wb.world { seed = 3, area = { 0, -128, 256, 128 } }
local woods = f.above(f.perlin { wavelength = 400, octaves = 3, seed = 2 }, 0.1, 0.2)
world:terrain {
  height = f.perlin { wavelength = 1100, octaves = 6, gain = 0.45, seed = 6 } * 90,
  layers = {
    { material = "stock:grass" },
    { material = "stock:forest_floor", where = woods },
    { material = "stock:rock", where = f.above(f.slope, 34, 6) },
  },
  scatter = {
    { model = { "stock:spruce", "stock:oak" }, density = 0.004, where = woods * f.above(f.road_distance, 6, 4) },
  },
}

local roads, x, z, heading, profile = {}, 0, 0, 0, "stock:country_road"

---Lays three more legs, which always make some way east, and changes the profile along them.
local function extend()
  local points = { not roads[1] and { x, z } or nil }
  for _ = 1, 3 do
    heading = math.max(-55, math.min(heading + math.random(-30, 30), 55))
    x, z = x + LEG * math.cos(math.rad(heading)), z - LEG * math.sin(math.rad(heading))
    points[#points + 1] = { x, z }
  end
  local before = profile
  profile = "stock:" .. PROFILES[math.random(#PROFILES)]
  points[#points - 1].profile = profile
  roads[#roads + 1] = world:road { profile = before, after = roads[#roads], points = points, max_grade = 8 }
end

---@param road wayberm.Road?
---@return integer?
local function place_of(road)
  for place, each in ipairs(roads) do
    if each == road then
      return place
    end
  end
end

for _ = 0, AHEAD do
  extend()
end
local start = roads[1]:at(5, 1.75)
local car = vehicle.new(world, { position = start.position, rotation = start.rotation })
local metres = 0

local function hand_over_to_autopilot()
  car:follow(world:nearest(car.object.position).road, {
    speed = 27,
    onward = function()
      return roads[
        place_of(car.following --[[@as wayberm.Road]]) + 1
      ]
    end,
  })
end

world:start(function()
  while true do
    wb.sleep(1)
    for _ = BEHIND + 2, place_of(world:nearest(car.object.position).road) do
      table.remove(roads, 1):remove()
    end
    while #roads <= BEHIND + AHEAD do
      extend()
    end
  end
end)

world:on("update", function(dt)
  metres = metres + car.speed * dt
  if not car.following then
    car:take_input()
  end
end)

world:on("key", function(name, down)
  if down and name == "p" and car.following then
    car:follow(nil)
  elseif down and name == "p" then
    hand_over_to_autopilot()
  end
end)

world:on("draw", function()
  wb.hud.text { at = { 24, 20 }, text = ("%.1f km   %.0f km/h"):format(metres / 1000, car.speed * 3.6), size = 28 }
  wb.hud.text { at = { 24, 58 }, text = car.following and "P: take the wheel" or "P: autopilot" }
end)

hand_over_to_autopilot()
camera.chase(world, car)

return { world = world, car = car }
