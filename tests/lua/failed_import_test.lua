-- no-tsan
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, fails = check.test, check.equal, check.fails

local MAP = "maps/corner.osm"

local function furnished()
  local world = wb.world { area = { -64, -64, 64, 64 } }
  local old = { terrain = world:terrain { height = 1, cell = 4 }, road = parts.road(world) }
  old.pad = world:pad { outline = { { 20, 20 }, { 40, 20 }, { 40, 40 } }, height = 3 }
  old.post = world:place { model = parts.post, road = old.road, s = 10 }
  return world, old
end

--- An import that does `meddle` from its first callback, and then fails.
local function fail_after(world, meddle)
  world:import {
    file = MAP,
    profile = function()
      meddle()
      error("too bad")
    end,
  }
end

local function ids(world)
  local found = {}
  for i, lane in ipairs(world:lanes()) do
    found[i] = lane.id
  end
  table.sort(found)
  return found
end

test("all that a failed import added is gone, even if it was built", function()
  local world = furnished()
  local before, added = world:hash(), {}
  fails(function()
    fail_after(world, function()
      added = world:import { file = MAP }
      added[#added + 1] = world:water { level = 5 }
      added[#added + 1] = world:pad { outline = { { -20, -20 }, { -40, -20 }, { -40, -40 } }, height = 9 }
      added[#added + 1] = world:place { model = parts.post, position = { 5, 5 } }
      added[#added + 1] = world:junction { at = { 0, 0 }, control = "signals" }
      assert(world:hash() ~= before)
    end)
  end, "too bad")
  equal(world:hash(), before)
  equal(#world:roads(), 1)
  equal(world:problems(), {})
  assert(#added > 4)
  for _, member in ipairs(added) do
    assert(member.removed)
  end
end)

test("what a failed import changed, replaced or removed is as it was", function()
  local world, old = furnished()
  local before = world:hash()
  fails(function()
    fail_after(world, function()
      old.road:update { points = { { 0, 0 }, { 30, 30 } } }
      old.road:remove()
      old.pad:update { height = 7 }
      old.pad:update { height = 8 }
      world:terrain({ height = 20 }):update { height = 30 }
    end)
  end, "too bad")
  equal(world:hash(), before)
  assert(not (old.road.removed or old.post.removed or old.terrain.removed) and old.pad.height == 3)
  assert(world:roads()[1] == old.road)
  old.terrain:update { height = 2 }
  check.near(world:height(-50, -50), 2, 1e-3)
end)

--- Pairs of things whose order matters, and a road on which others hang.
local function ordered()
  local world = wb.world { area = { -32, -32, 32, 32 } }
  local made = { world:terrain { cell = 4 } }
  local function add(kind, keys)
    made[#made + 1] = world[kind](world, keys)
    return made[#made]
  end
  local main = add("road", { profile = "stock:country_road", points = { { -400, 0 }, { 30, 0 } } })
  add("road", { profile = "stock:country_road", points = { { 0, -40 }, { 0, 40 } } })
  add("road", { after = main, profile = "stock:country_road", points = { { 80, 0 } } })
  add("ramp", { leaves = { road = main, s = 200 }, points = { { -80, 60 } } })
  add("place", { model = parts.post, road = main, s = 420 })
  add("junction", { at = { 0, 0 }, control = "signals" })
  add("junction", { at = { 0, 0 }, priority = { main }, radius = 12 })
  add("sculpt", { points = { { 20, 20 } }, radius = 10, raise = 3 })
  add("sculpt", { points = { { 20, 20 } }, radius = 8, smooth = 1 })
  add("sculpt", { points = { { 22, 20 } }, radius = 6, level = 1 })
  add("paint", { position = { -20, 0 }, size = { 3, 3 }, material = "stock:red_paint" })
  add("paint", { position = { -21, 0 }, size = { 3, 3 } })
  add("pad", { outline = { { -20, -20 }, { -30, -20 }, { -30, -30 } }, height = 2 })
  add("water", { level = -1 })
  return world, made, main
end

test("what a failed import removed is back in its order, with all that hung on it", function()
  local world, made, main = ordered()
  local before, lanes, roads = world:hash(), ids(world), world:roads()
  for _, is_built in ipairs { false, true } do
    for _, step in ipairs { 1, 2 } do
      fails(function()
        fail_after(world, function()
          for i = step, #made, step do
            made[i]:remove()
          end
          assert(not is_built or world:hash() ~= before)
        end)
      end, "too bad")
      equal(world:hash(), before)
      equal(ids(world), lanes)
      equal(world:roads(), roads)
    end
  end
  local fresh, _, its_main = ordered()
  for _, road in ipairs { main, its_main } do
    road:update { points = { { -400, 5 }, { 30, 2 } } }
  end
  equal(world:hash(), fresh:hash())
end)

test("the terrain is still the world's own after a failed import tried others", function()
  for _, cell in ipairs { 2, 1e9 } do
    local world, old = furnished()
    fails(function() fail_after(world, function() pcall(world.terrain, world, { cell = cell }) end) end, "too bad")
    world:terrain {}
    assert(old.terrain.removed)
  end
end)

test("a second try gives the ids that a first would have", function()
  local fresh, tried = wb.world {}, wb.world {}
  fails(function() fail_after(tried, function() tried:import { file = MAP } end) end, "too bad")
  fresh:import { file = MAP }
  tried:import { file = MAP }
  equal(ids(tried), ids(fresh))
end)

test("an import that fails in a coroutine is taken back too", function()
  local world = wb.world {}
  local ok, message = coroutine.resume(coroutine.create(fail_after), world, function() parts.road(world) end)
  assert(not ok and message:find("too bad"))
  equal(#world:roads(), 0)
end)

test("a failure within an import that goes on takes back only its own work", function()
  local world, kept = wb.world {}, nil
  world:import {
    file = MAP,
    profile = function()
      kept = kept or parts.road(world)
      assert(not pcall(fail_after, world, function() parts.road(world) end))
    end,
  }
  equal(world:roads(), { kept })
end)
