-- no-tsan
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"
local f = wb.field

local hills = f.perlin { wavelength = 200, octaves = 3 } * 8
local gravel, dirt = wb.get "stock:gravel", wb.get "stock:dirt"

local function land(height, more)
  local world = wb.world { area = { -64, -64, 64, 64 } }
  more = more or {}
  more.height = height
  return world, world:terrain(more)
end

check.test("a stroke has the biweight of the distance to its line, and applies once where it doubles back", function()
  local world = land()
  world:sculpt { points = { { -30, 0 }, { 30, 0 }, { 0, 0 } }, radius = 20, raise = 4 }
  for _, place in ipairs { { 10, 0, 0 }, { 10, 10, 10 }, { -5, -15, 15 }, { 42, 5, 13 }, { 0, 20, 20 } } do
    check.near(world:height(place[1], place[2]), 4 * (1 - (place[3] / 20) ^ 2) ^ 2, 1e-6)
  end
  check.equal(world:height(51, 0), 0)
end)

check.test("strokes apply in order, which an update keeps", function()
  local world = land(f.x * 0.1)
  local first = world:sculpt { points = { { 10, 0 } }, radius = 20, raise = 5 }
  world:sculpt { points = { { 10, 0 } }, radius = 20, level = 2 }
  check.equal(world:height(10, 0), 2)
  first:update { raise = 9 }
  check.equal(world:height(10, 0), 2)
  world:sculpt { points = { { 10, 0 } }, radius = 20, raise = -0.5 }
  check.equal(world:height(10, 0), 1.5)
end)

check.test("smoothing takes out an earlier stroke's bump, and leaves an even slope", function()
  local world = land(f.x * 0.2 + f.z * 0.1)
  local bump = world:sculpt { points = { { 4, 4 } }, radius = 4, raise = 3 }
  local smooth = world:sculpt { points = { { -56, -56 }, { 4, 4 }, { 50, 0 } }, radius = 20, smooth = 1 }
  local left = world:height(4, 4) - 1.2
  -- The bump's 50 m³ are spread over cells of 44 m², with a weight from 0.375² to 0.4375² where they lay.
  assert(left > 0.15 and left < 0.22, left)
  smooth:update { smooth = 0.5 }
  check.near(world:height(4, 4) - 1.2, (3 + left) / 2, 1e-5)
  bump:remove()
  for x = -60, 60, 7 do
    check.near(world:height(x, x // 2), x * 0.2 + x // 2 * 0.1, 1e-4)
  end
end)

check.test("smoothing follows a new terrain, and may come before there is one", function()
  local world = wb.world {}
  world:sculpt { points = { { 0, 0 } }, radius = 20, smooth = 1 }
  local terrain = world:terrain { height = 7 }
  check.near(world:height(0, 0), 7, 1e-6)
  terrain:update { height = 3 }
  check.near(world:height(0, 0), 3, 1e-6)
end)

check.test("paint covers the layers and earlier paint, lies under pads, and moves no ground", function()
  local world = land()
  local grass = world:probe(0, 0).material
  world:sculpt { points = { { -40, 0 }, { 40, 0 } }, radius = 10, material = gravel }
  world:sculpt { points = { { 0, -40 }, { 0, 40 } }, radius = 10, material = dirt }
  world:sculpt { points = { { 0, 30 } }, radius = 6, material = gravel }
  world:pad { outline = { { 25, -5 }, { 35, -5 }, { 35, 5 }, { 25, 5 } }, material = dirt }
  for _, place in ipairs { { -20, 0, gravel }, { 0, 0, dirt }, { 0, 30, gravel }, { 30, 0, dirt }, { 20, 9, grass } } do
    assert(world:probe(place[1], place[2]).material == place[3], place[1] .. ", " .. place[2])
  end
  check.equal(world:height(0, 0), 0)
end)

check.test("a pad takes the sculpted height, even from a later stroke that misses most of it", function()
  local world = land()
  world:pad { outline = parts.square(100) }
  check.equal(world:height(-90, -90), 0)
  local stroke = world:sculpt { points = { { 100, -100 }, { 100, 100 } }, radius = 0.1, raise = 8 }
  check.near(world:height(-90, -90), 2, 1e-5)
  stroke:remove()
  check.equal(world:height(-90, -90), 0)
end)

check.test("scatter and layers read the sculpted ground", function()
  local world = land(nil, {
    layers = { { material = dirt }, { material = gravel, where = f.height - 2 } },
    scatter = { { model = "stock:pine", density = 0.01, where = f.height - 2 } },
  })
  check.equal(world:stats().props, 0)
  world:sculpt { points = { { 0, 0 } }, radius = 60, raise = 20 }
  assert(world:probe(0, 0).material == gravel)
  -- The ground is over 2.5 m high within 48 m of the middle.
  check.near(world:stats().props, 0.01 * math.pi * 48 ^ 2, 12)
end)

check.test("a stroke rebuilds the road that it reaches, and no other", function()
  local world = land(hills)
  local near = world:road { profile = "stock:street", points = { { -200, 0 }, { 200, 0 } } }
  world:road { profile = "stock:street", points = { { -200, -900 }, { 900, 200 } } }
  local stats, before = world:stats(), near:at(200).position.y
  -- Both roads pass through its bounds.
  local stroke = world:sculpt { points = { { 100, -300 }, { 500, 100 } }, radius = 20, raise = 5 }
  check.equal(world:stats().pieces_built, stats.pieces_built)
  stroke:update { points = { { 0, 0 } }, radius = 150 }
  check.near(near:at(200).position.y, before + 5, 0.7)
  assert(world:stats().pieces_built - stats.pieces_built <= 4, "400 m are four pieces at most")
  stroke:remove()
  check.equal(near:at(200).position.y, before)
end)

check.test("on level ground, the first stroke or river changes no road that it does not reach", function()
  local world = land()
  local road = world:road { profile = "stock:street", points = { { 0, 4, 0 }, { 30, 0 }, { 200, 0 } } }
  local built, height = world:stats().pieces_built, road:at(20).position.y
  local stroke = world:sculpt { points = { { 100, 300 } }, radius = 40, raise = 3 }
  world:river { points = { { 0, -300 }, { 100, -300 } } }
  check.equal(world:stats().pieces_built, built)
  check.equal(road:at(20).position.y, height)
  stroke:update { points = { { 140, 0 } } }
  assert(road:at(140).position.y > 1.5)
  stroke:remove()
  check.equal(road:at(20).position.y, height)
end)

check.test("a change spreads along a chain of strokes that smooth", function()
  local function scene(raise)
    local world = land(hills)
    local first = world:sculpt { points = { { -60, 0 } }, radius = 15, raise = raise }
    for x = -50, 60, 8 do
      world:sculpt { points = { { x, 0 } }, radius = 14, smooth = 1 }
    end
    return world, first
  end
  local world, first = scene(1)
  local before = world:height(-20, 0)
  first:update { raise = 900 }
  assert(world:height(-20, 0) > before)
  check.equal(world:hash(), scene(900):hash())
end)

check.test("after random edits, strokes give the hash of a fresh world", function()
  local function scene()
    local world = land(hills, { scatter = { { model = "stock:pine", density = 0.002 } } })
    world:road { profile = "stock:street", points = { { -90, -20 }, { 90, 10 } } }
    world:road { profile = "stock:hill_road", points = { { -90, 1, 40 }, { 90, 1, 45 } } }
    world:pad { outline = { { 10, -60 }, { 50, -60 }, { 50, -30 }, { 10, -30 } } }
    return world
  end
  local function random_stroke()
    local x, z = math.random(-60, 60), math.random(-60, 60)
    local keys = { points = { { x, z }, { x + math.random(-30, 30), z + 9 } }, radius = math.random(5, 30) }
    local effect = math.random(4)
    keys[({ "raise", "level", "smooth", "material" })[effect]] =
      ({ math.random(-6, 6), math.random(-4, 4), 1, math.random(2) == 1 and gravel or dirt })[effect]
    return keys
  end
  math.randomseed(20)
  local world, strokes = scene(), {}
  for step = 1, 40 do
    local index = math.random(#strokes + 6)
    if not strokes[index] then
      local keys = random_stroke()
      strokes[#strokes + 1] = { keys = keys, value = world:sculpt(keys) }
    elseif step % 2 == 0 then
      table.remove(strokes, index).value:remove()
    else
      strokes[index].keys.points = random_stroke().points
      strokes[index].value:update { points = strokes[index].keys.points }
    end
    local hash = world:hash()
    if step % 8 == 0 then
      local fresh = scene()
      for _, stroke in ipairs(strokes) do
        fresh:sculpt(stroke.keys)
      end
      check.equal(hash, fresh:hash(), "step " .. step)
    end
  end
end)

check.test("a faulty stroke is refused by its key, and changes nothing", function()
  local world = land()
  local stroke = world:sculpt { points = { { 0, 0 } }, radius = 10, raise = 1 }
  local dab = { { 0, 0 } }
  check.fails(function() world:sculpt { points = dab, radius = 10 } end, "sculpt", "needs one of", "raise")
  check.fails(function() world:sculpt { points = {}, radius = 10, raise = 1 } end, "points")
  check.fails(function() stroke:update { radius = 0 } end, "radius", "0.1")
  check.fails(function() stroke:update { smooth = 2 } end, "smooth", "2")
  check.fails(function() stroke:update { points = { { 0, 0 }, { 2e5, 0 } } } end, "200000 m long")
  check.fails(function() stroke:update { points = { { 0, 0 }, { 6e3, 0 } }, smooth = 1 } end, "500 times")
  check.equal(world:height(0, 0), 1)
  for i = 1, 14 do
    world:sculpt { points = dab, radius = 1, material = wb.material { name = "paint " .. i } }
  end
  check.fails(function() stroke:update { material = dirt } end, "material", "16")
end)
