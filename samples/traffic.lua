-- Two hundred cars in the town, each on a route to somewhere, and then to somewhere else.
local camera = require "wayberm.camera"
local town = require "lib.town"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local CARS = 200
local MODELS = { "stock:parked_red", "stock:parked_blue", "stock:parked_white", "stock:parked_grey" }
local TOWN_SPEED, MOTORWAY_SPEED = 12, 26
local GLANCE = 0.2 -- seconds between a driver's looks at the others
local CELL = 30 -- of the grid in which they are found
local PATIENCE = 8 -- seconds of waiting for crossing traffic, after which a driver pushes on

local world = wb.world { seed = 5 }
local _, motorway = town.build(world)
world:sky { time = 17 }

local starts = {}
for _, lane in ipairs(world:lanes()) do
  for s = 8, lane.road and lane.length - 8 or 0, 25 do
    starts[#starts + 1] = lane:at(s)
  end
end

---A route of some length from a place on a lane.
---@param from wayberm.LineSample
---@return wayberm.Route?
local function route_from(from)
  for _ = 1, 20 do
    local route = world:route(from.position, starts[math.random(#starts)].position, { heading = from.rotation.y })
    if route and route.length > 200 then
      return route
    end
  end
end

local drivers = {}
for i = 1, CARS do
  local start = table.remove(starts, math.random(#starts))
  local car =
    vehicle.new(world, { model = MODELS[i % #MODELS + 1], position = start.position, rotation = start.rotation })
  car:follow(route_from(start), {
    onward = function()
      local route = car.following --[[@as wayberm.Route]]
      return route_from(route:at(route.length))
    end,
  })
  drivers[i] = { car = car, waited = 0 }
end

local grid = {}

---Notes where a driver is, and where it will be in a moment.
local function report(driver)
  local car = driver.car
  driver.x, driver.y, driver.z = car.object.position:unpack()
  local x, _, z = car.following:point(car.s + 5 + car.speed * 0.5)
  local length = math.sqrt((x - driver.x) ^ 2 + (z - driver.z) ^ 2) + 0.01
  driver.dx, driver.dz = (x - driver.x) / length, (z - driver.z) / length
  local cell = driver.x // CELL * 1000 + driver.z // CELL
  if cell ~= driver.cell then
    grid[cell] = grid[cell] or {}
    grid[cell][driver] = true
    if driver.cell then
      grid[driver.cell][driver] = nil
    end
    driver.cell = cell
  end
end

---The free way before a driver, up to the nearest car that it must not run into.
local function gap_ahead(driver)
  local gap, x, z, dx, dz = math.huge, driver.x, driver.z, driver.dx, driver.dz
  local west, north = (x + dx * CELL / 2) / CELL - 0.5, (z + dz * CELL / 2) / CELL - 0.5
  for corner = 0, 3 do
    for other in pairs(grid[(west // 1 + corner % 2) * 1000 + north // 1 + corner // 2] or {}) do
      local ahead, aside = (other.x - x) * dx + (other.z - z) * dz, (other.z - z) * dx - (other.x - x) * dz
      if ahead > 1 and ahead < gap and math.abs(other.y - driver.y) < 3 then
        local alike = other.dx * dx + other.dz * dz
        local in_the_way = math.abs(aside) < 2.2 and (alike > 0.5 or alike > -0.8 and driver.waited < PATIENCE)
        -- It gives way to what comes from the right.
        local has_priority = aside > 0 and aside < 10 and other.dz * dx - other.dx * dz < -0.5 and other.car.speed > 1
        gap = (in_the_way or has_priority and ahead > 6) and ahead or gap
      end
    end
  end
  return gap
end

for i, driver in ipairs(drivers) do
  local car = driver.car
  world:start(function()
    wb.sleep(GLANCE * i / CARS)
    while car.following do
      report(driver)
      local limit = car.following:at(car.s).road == motorway and MOTORWAY_SPEED or TOWN_SPEED
      car.speed_limit = math.min(limit, math.max(gap_ahead(driver) - 7, 0) * 0.8)
      driver.waited = car.speed < 2 and driver.waited + GLANCE or 0
      wb.sleep(GLANCE)
    end
  end)
end

local watched, stop_watching = 1, camera.orbit(world, drivers[1].car, { distance = 45 })
world:on("key", function(name, down)
  if down and name == "n" then
    stop_watching()
    watched = watched % CARS + 1
    stop_watching = camera.orbit(world, drivers[watched].car, { distance = 45 })
  end
end)

world:on("draw", function()
  wb.hud.text { at = { 24, 20 }, text = ("car %d   N: the next   right button, wheel: look round"):format(watched) }
end)

return { world = world, drivers = drivers }
