-- A rally stage against the clock, and against the ghost of your best run. Change the seed for another stage.
local camera = require "wayberm.camera"
local make_stage = require "lib.rally_stage"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local SEED, GATES = 7, 6
local HELP = "arrows: drive   R: recover   Enter: restart   P: autopilot"

local world, road = make_stage(SEED)
local car = vehicle.new(world)
local ghost = world:spawn { model = wb.get("stock:parked_white"):with { collider = false }, hidden = true }

-- world.state outlives a save, so the best run on each stage does too.
world.state.best = world.state.best or {}
local run, message, stop_countdown

---@param number integer from 0, the start
local function gate_at(number)
  return road:at(15 + (road.length - 75) * number / GATES)
end

local function clock(seconds)
  return ("%d:%05.2f"):format(seconds // 60, seconds % 60)
end

local function restart()
  car:follow(nil)
  car:place(gate_at(0).position, gate_at(0).rotation)
  run, ghost.hidden = nil, true
  if stop_countdown then
    stop_countdown()
  end
  stop_countdown = world:start(function()
    for count = 3, 1, -1 do
      message = tostring(count)
      wb.sleep(1)
    end
    run, message = { time = 0, splits = {}, trail = {} }, "Go!"
  end)
end

local function pass_gate(number)
  local best = world.state.best[SEED]
  run.splits[number], run.said_at = run.time, run.time
  message = best and ("%+.2f"):format(run.time - best.splits[number]) or clock(run.time)
  if number == GATES then
    run.finished = true
    if not best or run.time < best.time then
      world.state.best[SEED], message = run, "Best time: " .. clock(run.time)
    end
  end
end

local red, white = wb.material { color = "#d8352a" }, wb.material { color = "#f2f0ea" }
local arch = wb.model {
  parts = {
    { box = { 0.4, 7, 0.4 }, at = { 0, -2, -6.5 }, material = white },
    { box = { 0.4, 7, 0.4 }, at = { 0, -2, 6.5 }, material = white },
    { box = { 0.3, 1, 13.4 }, at = { 0, 5, 0 }, material = red },
  },
}
for number = 1, GATES do
  local gate = gate_at(number)
  world:spawn { model = arch, position = gate.position, rotation = gate.rotation.y }
  world:trigger {
    at = gate.position,
    rotation = gate.rotation,
    box = { 1, 12, 20 },
    enter = function(object)
      if object == car.object and run and #run.splits == number - 1 then
        pass_gate(number)
      end
    end,
  }
end

world:on("update", function(dt)
  if not run or run.finished then
    car.throttle, car.brake = 0, 1
    return
  elseif not car.following then
    car:take_input()
  end
  run.time = run.time + dt
  table.insert(run.trail, { car.object.position, car.object.rotation })
  if run.time > (run.said_at or 0) + 2 then
    message = nil
  end

  local best = world.state.best[SEED]
  local pose = best and best.trail[#run.trail]
  if pose then
    ghost.position, ghost.rotation = pose[1], pose[2]
  end
  ghost.hidden = not pose or (pose[1] - car.object.position):length() < 3
end)

world:on("key", function(name, down)
  if down and name == "enter" then
    restart()
  elseif down and name == "r" and run then
    local back = road:at(road:nearest(car.object.position).s)
    car:place(back.position, back.rotation)
  elseif down and name == "p" and run then
    car:follow(not car.following and road or nil, { offset = 0 })
  end
end)

world:on("draw", function()
  local width, height = wb.hud.size()
  local best = world.state.best[SEED]
  wb.hud.rect { at = { 16, 16 }, size = { 200, 96 }, color = "#101418", opacity = 0.55 }
  wb.hud.text { at = { 28, 22 }, text = clock(run and run.time or 0), size = 36 }
  wb.hud.text { at = { 28, 66 }, text = ("gate %d of %d"):format(run and #run.splits or 0, GATES), size = 16 }
  wb.hud.text { at = { 28, 86 }, text = "best " .. (best and clock(best.time) or "–"), size = 16 }
  wb.hud.text { at = { width / 2, height / 5 }, text = message or "", size = 56, align = "center", color = "#ffd54a" }
  local speed = ("%.0f km/h"):format(math.abs(car.speed) * 3.6)
  wb.hud.text { at = { width - 24, 22 }, text = speed, size = 36, align = "right" }
  wb.hud.text { at = { 24, height - 40 }, text = HELP, size = 16 }
end)

restart()
camera.chase(world, car)

return { world = world, car = car }
