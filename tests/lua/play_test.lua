local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local crate = wb.model { name = "crate", solid = true, parts = { { box = { 2, 2, 2 } } } }

-- A list, and a function that makes callbacks which add to it.
local function new_log()
  local log = {}
  return log, function(word)
    return function() log[#log + 1] = word end
  end
end

check.test("the clock ticks 60 times a second, however it is stepped", function()
  local world, ticks = wb.world {}, 0
  world:on("update", function(dt)
    ticks = ticks + 1
    check.equal({ dt, world.time }, { 1 / 60, ticks / 60 })
  end)
  for _ = 1, 100 do
    world:step(0.01)
  end
  for _ = 1, 60 do
    world:step(1 / 60)
  end
  world:step()
  world:step(0)
  check.equal(ticks, 121)
  check.fails(function() world:step(-1) end, "seconds", "-1")
  check.fails(function() world:step(1e12) end, "limit")
end)

check.test("an object's fields are set and read back", function()
  local world = wb.world {}
  world:terrain { height = 7 }
  local object =
    world:spawn { name = "box", model = crate, position = { 1, 2 }, rotation = 90, scale = 2, data = { 5 } }
  check.equal({ object.name, object.model, object.data[1], object.hidden }, { "box", crate, 5, false })
  check.equal(
    { object.position, object.rotation, object.scale },
    { wb.vec3(1, 7, 2), wb.vec3(0, 90, 0), wb.vec3(2, 2, 2) }
  )
  object.position, object.model, object.light = { 3, 4, 5 }, nil, { intensity = 9 }
  check.equal({ object.position, object.model, object.light.intensity }, { wb.vec3(3, 4, 5), nil, 9 })
  check.fails(function() object.position.y = 1 end, "never changes")
  check.fails(function() object.postion = { 0, 0 } end, "play_test.lua:", '"position"')
  check.fails(function() object.position = { 0 / 0, 1 } end, "position[1]")
  check.fails(function() world:spawn { position = { 1e12, 0, 0 } } end, "limit")
  object:remove()
  object:remove()
  assert(object.removed)
  check.fails(function() return object.position end, "removed")
end)

check.test("an object keeps its model alive, and is no part of the hash", function()
  local world = wb.world {}
  local before, hash = parts.settle(world).models, world:hash()
  local model = wb.model { parts = { { sphere = 1 } } }
  local object = world:spawn { model = model }
  model:release()
  check.equal({ parts.settle(world).models, world:hash() }, { before + 1, hash })
  object:remove()
  check.equal(parts.settle(world).models, before)
end)

check.test("an object follows an override of its model's name", function()
  wb.define("play:thing", parts.post)
  local object = wb.world({}):spawn { model = "play:thing" }
  wb.override("play:thing", crate)
  check.equal(object.model, crate)
end)

check.test("rays hit solid objects, moving or at rest, and those that others carry", function()
  local world = wb.world {}
  local carrier = world:spawn { position = { 100, 0, 0 }, rotation = 90, scale = 2 }
  local carried = world:spawn { model = crate, parent = carrier, position = { 5, 0, 0 } }
  world:spawn { model = parts.post, position = { 50, 0, -10 } }
  for _ = 1, 2 do
    local hit = world:raycast({ 0, 1, -10 }, { 1, 0, 0 }, 500)
    check.equal({ hit.object, hit.model }, { carried, crate })
    check.near(hit.distance, 98)
    assert(not world:raycast({ 0, 1, -10 }, { 1, 0, 0 }, 500, carrier))
    world:step(1)
  end
  carrier.position = { 300, 0, 0 }
  check.near(world:raycast({ 0, 1, -10 }, { 1, 0, 0 }, 500).distance, 298)
  carrier.hidden = true
  assert(not world:raycast({ 0, 1, -10 }, { 1, 0, 0 }, 500))
  carrier:remove()
  assert(carried.removed)
end)

check.test("a trigger sees what passes through it within one step, in order", function()
  local world, log, note = wb.world {}, new_log()
  local bullet = world:spawn {}
  world:trigger { at = { 70, 0, 0 }, radius = 0.1, enter = note "ball in", leave = note "ball out" }
  world:trigger { at = { 30, 0, 3 }, box = { 8, 1, 0.1 }, rotation = 90, enter = note "box in", leave = note "box out" }
  world:trigger { at = { 30, 0, 3 }, box = { 8, 1, 0.1 }, enter = note "beside the way" }
  bullet.position = { 100, 0, 0 }
  world:step(1)
  check.equal(log, { "box in", "box out", "ball in", "ball out" })
  bullet:place { 0, 0, 0 }
  world:step(1)
  check.equal(#log, 4)
end)

check.test("what is inside a new trigger enters it once, and a jump leaves it", function()
  local world, log, note = wb.world {}, new_log()
  local still = world:spawn { position = { 1e5, 0, 0 } }
  world:spawn { parent = still }
  world:step(1)
  world:trigger { at = { 0, 0, 0 }, radius = 2e5, enter = note "in", leave = note "out" }
  world:step(1)
  still.position = { 1e5, 1, 0 }
  world:step(1)
  still:place { 3e5, 0, 0 }
  world:step(1)
  check.equal(log, { "in", "out" })
  check.fails(function() world:trigger { at = { 0, 0 } } end, "needs one of radius and box")
  check.fails(function() world:trigger { at = { 0, 0 }, radius = 1, enter = 5 } end, "enter", "a function")
end)

check.test("callbacks may add and remove callbacks, objects, triggers and roads", function()
  local world, log, note = wb.world {}, new_log()
  local runner, stop_first, stop_second = world:spawn {}, nil, nil
  stop_first = world:on("update", function()
    stop_first()
    stop_second()
    stop_second()
    world:on("update", note "added")
    parts.road(world)
    runner.position = { 90, 0, 0 }
  end)
  stop_second = world:on("update", note "removed")
  world:trigger {
    at = { 10, 0, 0 },
    radius = 1,
    leave = note "gone",
    enter = function(object)
      object:remove()
      world:roads()[1]:remove()
    end,
  }
  world:trigger { at = { 20, 0, 0 }, radius = 1, enter = note "gone" }
  world:step(2 / 60)
  check.equal({ log, #world:roads() }, { { "added" }, 0 })
end)

check.test("callbacks that come and go leave no memory behind", function()
  local world = wb.world {}
  local function churn()
    for _ = 1, 2000 do
      world:on("draw", print)()
      world:spawn({}):remove()
      world:trigger({ at = { 0, 0, 0 }, radius = 1 }):remove()
      world:start(wb.sleep)
      world:step()
    end
    parts.settle(world)
    return collectgarbage "count"
  end
  local first = churn()
  check.near(churn(), first, 20)
end)

check.test("coroutines start at once, wake on the clock in order, and can be stopped", function()
  local world, log = wb.world {}, {}
  local function sleeper(name, seconds)
    while true do
      log[#log + 1] = ("%s %.2f"):format(name, world.time)
      wb.sleep(seconds)
    end
  end
  local stop = world:start(sleeper, "a", 0.5)
  world:start(sleeper, "b", 1)
  world:step(1)
  stop()
  world:step(1)
  check.equal(log, { "a 0.00", "b 0.00", "a 0.50", "b 1.00", "a 1.00", "b 2.00" })
  check.fails(function() wb.sleep(1) end, "only within a function that world:start runs")
  check.fails(coroutine.wrap(function() wb.sleep(1) end), "world:start")
end)

check.test("an error in a callback or a coroutine is raised by step, and the world goes on", function()
  local world, woken = wb.world {}, false
  world:start(function()
    wb.sleep(0.5)
    error "woke badly"
  end)
  world:start(function()
    wb.sleep(0.5)
    woken = true
  end)
  check.fails(function() world:step(1) end, "play_test.lua:", "woke badly")
  world:step()
  assert(woken)
  local stop = world:on("update", function() world:step() end)
  check.fails(function() world:step() end, "cannot be called from one of this world's own callbacks")
  check.fails(coroutine.wrap(function() world:step() end), "own callbacks")
  stop()
  world:step()
  check.fails(function() world:on("updat", print) end, '"update"')
end)

check.test("input that a test sets is read at once, and announced in the next step", function()
  local world, log = wb.world {}, {}
  world:on("key", function(name, down) log[#log + 1] = { name, down } end)
  wb.input.set("space", true)
  wb.input.set("pad_left_x", -0.25)
  wb.input.set("wheel", 2)
  wb.input.set("horn", 1)
  check.equal({ wb.input.down "space", wb.input.axis "space", wb.input.axis "pad_left_x", #log }, { true, 1, -0.25, 0 })
  wb.input.set("space", false)
  world:step()
  check.equal(log, { { "space", true }, { "horn", true }, { "space", false } })
  check.equal({ wb.input.down "space", wb.input.axis "wheel", wb.input.down "horn" }, { false, 0, true })
  check.fails(function() wb.input.down "spcae" end, "spcae", '"space"')
end)

check.test("a click gives the point on the ground", function()
  local world, clicked = wb.world {}, nil
  world:terrain { height = wb.field.x * 0.1 }
  world.camera = { position = { 0, 60, 80 }, target = { 0, 0, 0 } }
  world:on("click", function(position, hit, button) clicked = { position, hit.grip, button } end)
  check.equal({ world:project { 0, 0, 0 } }, { 640, 360 })
  assert(not world:project { 0, 60, 100 })
  local x, y = world:project { 20, -10 }
  wb.input.set("mouse_x", x)
  wb.input.set("mouse_y", y)
  wb.input.set("mouse1", true)
  wb.input.set("mouse1", false)
  check.near(world:pointer().position, { 20, 2, -10 }, 1e-3)
  wb.input.set("mouse_x", 0)
  world:step()
  check.near(clicked[1], { 20, 2, -10 }, 1e-3)
  check.equal(clicked[3], "mouse1")
end)

check.test("the HUD works only while drawing", function()
  check.fails(function() wb.hud.text { at = { 0, 0 }, text = "x" } end, 'world:on("draw"')
end)

check.test("an object's tint can be given, read, changed and taken away", function()
  local thing = wb.world({}):spawn { tint = "#ff0000" }
  check.equal(table.concat(thing.tint, " "), "1.0 0.0 0.0")
  thing.tint = { 0, 0.5, 1 }
  check.equal(table.concat(thing.tint, " "), "0.0 0.5 1.0")
  check.fails(function() thing.tint = "yelow" end, "object: tint")
  thing.tint = nil
  check.equal(thing.tint, nil)
end)

check.test("while it is paused, only keys reach a game; once it has quit, nothing does", function()
  local world, updates, woke = wb.world {}, 0, false
  world:on("update", function() updates = updates + 1 end)
  world:on("key", function(_, down) world.paused = down end)
  world:start(function()
    wb.sleep(1)
    woke = true
  end)
  world.paused = true
  assert(world:step(5) and world.time == 0 and updates == 0 and not woke)
  wb.input.set("p", true)
  wb.input.set("p", false)
  world:step()
  assert(not world.paused and updates == 0)
  world:step(1)
  assert(world.time == 1 and updates == 60 and woke)
  world:on("update", function() world:quit() end)
  assert(world:step(1) == false and updates == 61)
  check.fails(function() world.paused = "yes" end, "world: paused")
  check.fails(function() wb.input.claim "esacpe" end, "input.claim", '"escape"')
end)
