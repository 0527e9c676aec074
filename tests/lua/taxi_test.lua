-- Plays samples/taxi.lua with no window.
-- trusted
-- no-tsan
local check = require "check"
local wb = require "wayberm"

package.path = "samples/?.lua;" .. package.path

local game = dofile "samples/taxi.lua"
local world, car = game.world, game.car

local function tap(...)
  for _, key in ipairs { ... } do
    wb.input.set(key, true)
    world:step()
    wb.input.set(key, false)
    world:step()
  end
end

local function new_shift()
  tap("escape", "down", "enter")
  assert(game.money == 0 and game.time_left > 89)
end

-- Sends the taxi at a position from 12 m before it, and lets it roll for so long.
local function rush_at(position, forward, seconds)
  car:place(position - forward * 12, wb.rotation(forward).y)
  car.velocity = forward * 15
  world:step(seconds)
end

check.test("Esc stops the clock and the traffic, and Esc again goes on", function()
  world:step(2)
  tap "escape"
  local time_left, position = game.time_left, game.traffic.cars[1].object.position
  world:step(5)
  assert(game.menu and game.time_left == time_left and game.traffic.cars[1].object.position == position)
  tap "escape"
  world:step(1)
  check.near(game.time_left, time_left - 1, 0.05)
end)

check.test("running into the traffic is fined, by the speed", function()
  -- The fastest has a free road ahead.
  local other = game.traffic.cars[1]
  for _, user in ipairs(game.traffic.cars) do
    other = user.speed > other.speed and user or other
  end
  local closing = 15 + other.speed
  local forward = wb.vec3(1, 0, 0):rotated(other.object.rotation)
  car:place(other.object.position + forward * 6, wb.rotation(-forward).y)
  car.velocity = forward * -15
  world:step(0.2)
  game.traffic:remove()
  assert(game.message.text:find "You hit a car", game.message.text)
  check.near(game.money, -closing, 2)
end)

check.test("a stop line costs $10 on red, and nothing on green", function()
  local signalled
  for _, lane in ipairs(world:lanes()) do
    signalled = signalled or lane.control == "signals" and lane.turn == "straight" and lane
  end
  local line = signalled:at(signalled.stop_s)
  for color, fine in pairs { red = 10, green = 0 } do
    new_shift()
    local function will_show()
      for _, turn in ipairs(color == "red" and signalled.previous[1].next or { signalled }) do
        if turn:signal() ~= color or turn:signal(world.time + 2) ~= color then
          return false
        end
      end
      return true
    end
    car:place(game.stops[1].position)
    while not will_show() do
      world:step(1)
    end
    rush_at(line.position, line.forward, 1.2)
    check.equal(game.money, -fine, "the money after a light that is " .. color)
  end
end)

check.test("the route leads to a passenger and on to their goal, where they pay", function()
  new_shift()
  car:place(game.stops[1].position, game.stops[1].rotation)
  local owed
  while game.fares == 0 do
    world:step(0.6)
    assert(not game.menu, "time ran out")
    if game.route and not car.following then
      car:follow(game.route, { speed = 15 })
    end
    owed = game.trip and game.money + game.trip.fare or owed
  end
  car:follow(nil)
  assert(game.money >= owed and #game.waiting == 6)
end)

check.test("when time is up the best score is saved, and the next game knows it", function()
  car:place(game.stops[1].position)
  game.money = 77
  world:step(game.time_left + 1)
  assert(world.paused and game.menu.title == "A new best!")
  tap "enter"
  game.money = 50
  world:step(91)
  check.equal(game.menu.title, "Time is up")
  check.equal(wb.save.read().best, 77)
  tap("down", "enter")
  check.equal(world:step(), false)
  check.equal(dofile("samples/taxi.lua").best, 77)
end)
