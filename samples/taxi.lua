-- A taxi shift against the clock. Each fare buys more time; crashes and red lights cost money.
local camera = require "wayberm.camera"
local fines = require "lib.taxi.fines"
local hud = require "lib.taxi.hud"
local markers = require "lib.taxi.markers"
local town = require "lib.town"
local traffic = require "wayberm.traffic"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local SHIFT = 90 -- seconds at the start
local WAITING = 6 -- passengers at a time
local REACH, CRAWL = 7, 2 -- a passenger gets in or out within so many metres, and under so many m/s
local FLAGFALL, PER_METRE = 5, 0.05
local PACE = 9 -- m/s. A trip at this pace earns back its time and no tip; each second saved earns a tip.
local TIP_PER_SECOND = 0.5

local world = wb.world { seed = 5 }
local streets = town.build(world)
world:sky { time = 16.5 }

-- A taxi stops in the middle of a block, in the lane by the kerb.
local stops = {}
for _, lane in ipairs(world:lanes { area = { -300, -300, 300, 300 } }) do
  if lane.road and not lane.right and lane.length > 30 then
    local here = lane:at(lane.length / 2)
    local pavement, s = world:lane(here.position, { kind = "foot" })
    local kerb = pavement and pavement:at(s or 0).position
    if kerb and (kerb - here.position):length() < REACH then
      stops[#stops + 1] = { position = here.position, rotation = here.rotation, kerb = kerb }
    end
  end
end
table.sort(stops, function(a, b) return a.position:length() < b.position:length() end)

local car = vehicle.new(world, { tint = "#ffc61a", position = stops[1].position, rotation = stops[1].rotation })
markers.add_roof_sign(world, car)
camera.chase(world, car, { distance = 9, height = 4 })
local crowd = traffic.new(world, { cars = 120, walkers = 80, avoid = { car } })

-- A damaged save is an error, and no reason not to play.
local is_sound, saved = pcall(wb.save.read)
if not is_sound then
  print(saved)
end
local game = { world = world, car = car, traffic = crowd, stops = stops, waiting = {} }
game.best = is_sound and saved and saved.best or 0

local function say(text, color)
  game.message = { text = text, color = color, since = world.time }
end

local function distance_to(stop)
  return (stop.position - car.object.position):length()
end

---A stop that is not too near a position, nor where someone is waiting.
local function pick_stop(from, least)
  while true do
    local stop = stops[math.random(#stops)]
    if not stop.passenger and (stop.position - from):length() > least then
      return stop
    end
  end
end

local function add_passenger()
  local stop = pick_stop(car.object.position, 40)
  stop.passenger = markers.passenger(world, stop)
  table.insert(game.waiting, stop)
end

local function route_to(stop)
  return world:route(car.object.position, stop.position, { by = "time", heading = car.object.rotation.y })
end

local function pick_up(stop)
  stop.passenger:remove()
  stop.passenger = nil
  table.remove(game.waiting, 1)
  add_passenger()
  local goal = pick_stop(stop.position, 150)
  local route = route_to(goal)
  local length = route and route.length or distance_to(goal)
  game.trip = { goal = goal, fare = FLAGFALL + PER_METRE * length, allowed = length / PACE, began = world.time }
  game.trip.marker = markers.goal(world, goal)
  -- The longer the shift has lasted, the less time a fare brings.
  local bonus = game.trip.allowed * 0.92 ^ game.fares
  game.time_left = game.time_left + bonus
  say(("%.0f m, please!  +%.0f s"):format(length, bonus), hud.GOAL)
end

local function end_trip()
  if game.trip then
    game.trip.marker:remove()
  end
  game.trip, game.route = nil, nil
end

function game.tip()
  local trip = game.trip
  return trip.is_shaken and 0 or math.max(trip.allowed - (world.time - trip.began), 0) * TIP_PER_SECOND
end

local function drop_off()
  local fare, tip = game.trip.fare, game.tip()
  game.money, game.fares = game.money + fare + tip, game.fares + 1
  say(tip > 0 and ("+$%.2f, and a tip of $%.2f"):format(fare, tip) or ("+$%.2f"):format(fare), hud.FARE)
  end_trip()
end

fines.watch(world, car, crowd, function(reason, amount, is_crash)
  game.money = game.money - amount
  if game.trip and is_crash then
    game.trip.is_shaken = true
  end
  say(("%s  -$%d"):format(reason, amount), hud.FINE)
end)

local function close_menu()
  world.paused, game.menu = false, nil
end

local function start_shift()
  end_trip()
  close_menu()
  game.money, game.fares, game.time_left = 0, 0, SHIFT
  say("Stop in a green beam", hud.FARE)
end

local RESUME = { text = "Drive on", act = close_menu }
local RESTART = { text = "New shift", act = start_shift }
local QUIT = { text = "Quit", act = function() world:quit() end }

local function open_menu(menu)
  world.paused, game.menu, menu.chosen = true, menu, 1
end

local function end_shift()
  local note = ("$%.2f from %d fares"):format(game.money, game.fares)
  local is_best = game.money > game.best
  if is_best then
    game.best = game.money
    local is_saved, why = pcall(wb.save.write, { best = game.best })
    if not is_saved then
      print(why)
    end
  end
  open_menu { RESTART, QUIT, title = is_best and "A new best!" or "Time is up", note = note }
end

local show_route = markers.route(world)
local next_route = 0

world:on("update", function(dt)
  if not car.following then
    car:take_input()
  end
  table.sort(game.waiting, function(a, b) return distance_to(a) < distance_to(b) end)
  local goal = game.trip and game.trip.goal or game.waiting[1]
  if distance_to(goal) < REACH and math.abs(car.speed) < CRAWL then
    if game.trip then
      drop_off()
    else
      pick_up(goal)
    end
    next_route = 0
  elseif world.time >= next_route then
    game.route, next_route = route_to(goal), world.time + 0.5
    show_route(game.route, game.trip and hud.GOAL or hud.FARE)
  end
  game.time_left = math.max(game.time_left - dt, 0)
  if game.time_left == 0 then
    end_shift()
  end
end)

local MENU_STEPS = { up = -1, w = -1, pad_up = -1, down = 1, s = 1, pad_down = 1 }

wb.input.claim "escape"
world:on("key", function(name, down)
  local menu = game.menu
  if not down then
    return
  elseif name == "escape" or name == "pad_start" then
    if not menu then
      open_menu { RESUME, RESTART, QUIT, title = "Paused" }
    elseif menu[1] == RESUME then
      close_menu()
    end
  elseif menu and MENU_STEPS[name] then
    menu.chosen = (menu.chosen - 1 + MENU_STEPS[name]) % #menu + 1
  elseif menu and (name == "enter" or name == "pad_a") then
    menu[menu.chosen].act()
  elseif not menu and (name == "r" or name == "pad_y") and game.route then
    local back = game.route:at(0)
    car:place(back.position, back.rotation)
  end
end)

hud.show(game, streets)
for _ = 1, WAITING do
  add_passenger()
end
start_shift()

return game
