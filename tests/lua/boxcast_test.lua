local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails, vec3 = check.test, check.equal, check.near, check.fails, wb.vec3

local CUBE, STILL = { 2, 2, 2 }, { 0, 0, 0 }

local function with_collider(part, keys)
  local world = wb.world {}
  keys = keys or {}
  keys.model = wb.model { collider = { part } }
  return world, world:spawn(keys)
end

test("a box stops where its face meets a collider, which rays pass through", function()
  local world, block = with_collider({ box = { 4, 4, 4 } }, { position = { 10, 0, 0 } })
  local contact = world:boxcast({ 0, 1, 0.5 }, 0, CUBE, { 20, 0, 0 })
  near(contact.share * 20, 7)
  near(contact.normal, { -1, 0, 0 })
  near(contact.position, { 8, 2, 0.5 })
  assert(contact.object == block and contact.model == block.model and contact.depth == 0)
  assert(not world:raycast({ 0, 1, 0 }, { 1, 0, 0 }))
  assert(not world:boxcast({ 0, 1, 0 }, 0, CUBE, { 6.99, 0, 0 }), "it falls short")
  assert(not world:boxcast({ 0, 1, 3.01 }, 0, CUBE, { 20, 0, 0 }), "it passes beside")
  assert(not world:boxcast({ 0, 4.01, 0 }, 0, CUBE, { 20, 0, 0 }), "it passes over")
  assert(not world:boxcast({ 0, 1, 0 }, 0, CUBE, { 20, 0, 0 }, block), "it is ignored")
  block.hidden = true
  assert(not world:boxcast({ 0, 1, 0 }, 0, CUBE, { 20, 0, 0 }), "it is hidden")
end)

test("a turned box meets a wall with its corner", function()
  local world = with_collider({ box = { 1, 4, 40 } }, { position = { 10.5, 0, 0 } })
  local contact = world:boxcast({ 0, 0, 0 }, 45, CUBE, { 20, 0, 0 })
  near(contact.share * 20, 10 - math.sqrt(2))
  near(contact.position, { 10, 1, 0 })
end)

test("an overlap gives the shortest way out, and the deepest overlap comes first", function()
  local world = with_collider { box = { 4, 9, 4 } }
  local deeper = world:spawn { model = wb.model { collider = { { box = { 4, 9, 4 } } } }, position = { 2.7, 0, 2.5 } }
  local contact = world:boxcast({ 2.7, 3, 0 }, 0, CUBE, STILL)
  assert(contact.object == deeper and contact.share == 0)
  near(contact.depth, 0.5)
  near(contact.normal, { 0, 0, -1 })
  near(world:boxcast({ 2.7, 3, 0 }, 0, CUBE, STILL, deeper).depth, 0.3)
end)

test("a cylinder is round, however large", function()
  local world = with_collider { cylinder = { 10, 5 } }
  for degrees = 0, 350, 10 do
    -- The box's corner points at the axis.
    local out = vec3(1, 0, 0):rotated(degrees)
    local contact = world:boxcast(out * 12 + vec3(0, 1, 0), degrees + 45, CUBE, out * -1)
    near(contact.share, 2 - math.sqrt(2), 1e-9)
    near(contact.normal, out, 1e-9)
  end
end)

test("a copy's scale, rotation and parent carry its colliders along", function()
  local world = wb.world {}
  local arm = world:spawn { position = { 100, 0, 0 }, rotation = 90 }
  local model = wb.model { collider = { { box = { 1, 1, 1 }, at = { 5, 0, 0 } } } }
  world:spawn { model = model, parent = arm, scale = { 4, 3, 1 } }
  near(world:model_top(100, -21.9), 3)
  assert(not world:model_top(100, -22.1) and not world:model_top(100.6, -20))
  arm.position = { 900, 0, 0 }
  assert(world:model_top(900, -20) and not world:model_top(100, -20))
end)

test("a moving object is found wherever it has got to, with its velocity", function()
  local world, block = with_collider { box = { 2, 2, 2 } }
  local stop = world:on("update", function() block:move(world.time * 30, 0, 0) end)
  for _ = 1, 300 do
    world:step()
    near(world:boxcast({ world.time * 30, 0, 5 }, 0, CUBE, { 0, 0, -5 }).velocity, { 30, 0, 0 }, 1e-6)
  end
  stop()
  world:step(0.1)
  near(world:boxcast({ 150, 0, 5 }, 0, CUBE, { 0, 0, -5 }).velocity, STILL)
  block:remove()
  assert(not world:boxcast({ 150, 0, 5 }, 0, CUBE, { 0, 0, -5 }))
end)

test("a placed collider counts where it reaches beyond what is drawn", function()
  local world = wb.world {}
  local model = parts.post:with { collider = { { box = { 2, 2, 2 }, at = { 300, 0, 0 } } } }
  world:place { model = model, position = { 0, 0, 0 } }
  near(world:model_top(300, 0), 2)
end)

test("it meets the terrain, and with a least slope only what is that steep", function()
  local world = wb.world {}
  world:terrain { height = wb.field.x }
  near(world:boxcast({ 0, 10, 0 }, 0, CUBE, { 20, 0, 0 }).share * 20, 9, 1e-6)
  assert(world:boxcast({ 0, 10, 0 }, 0, CUBE, { 20, 0, 0 }, nil, 44))
  assert(not world:boxcast({ 0, 10, 0 }, 0, CUBE, { 20, 0, 0 }, nil, 46))
end)

test("the top of a tilted box and of a lying cylinder have their slopes, and their material's grip", function()
  local world = with_collider { box = { 20, 1, 4 }, rotation = { 0, 0, 30 }, material = wb.material { grip = 0.2 } }
  local height, grip, nx, ny = world:model_top(3, 0)
  near(height, 3 * math.tan(math.rad(30)) + 1 / math.cos(math.rad(30)))
  near(vec3(nx, ny, grip), { -0.5, math.sqrt(0.75), 0.2 })
  assert(not world:model_top(3, 0, height - 0.1), "it is above the height that was given")

  world = with_collider { cylinder = { 5, 8 }, rotation = { 90, 0, 0 } }
  height, grip, nx, ny = world:model_top(3, 4)
  near(height, 4)
  near(vec3(nx, ny, grip), { 0.6, 0.8, 1 })
  assert(not world:model_top(5.1, 4) and not world:model_top(0, 8.1))
end)

test("mistakes name the argument", function()
  local world = wb.world {}
  fails(function() world:boxcast(STILL, 0, { 1, 0, 1 }, STILL) end, "boxcast_test.lua:", "world:boxcast: size")
  fails(function() world:boxcast(STILL, 0, CUBE, { 1e6, 0, 0 }) end, "motion", "500")
  fails(function() world:boxcast(STILL, 0, CUBE, STILL, nil, 91) end, "min_slope")
  fails(function() world:model_top(0, "north") end, "world:model_top: z")
  equal(world:boxcast(STILL, 0, CUBE, STILL), nil)
end)
