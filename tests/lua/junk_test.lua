-- Puts each kind of junk in each place of a table that has every key. The call must work, or be refused at this file's
-- line with the outermost key in its message.
-- no-tsan
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local f, material, post, lane = wb.field, parts.asphalt, parts.post, parts.lane
local dead = wb.material {}
dead:release()
local loop = {}
loop[1] = loop

local never_right = { 0 / 0, math.huge, print, dead, loop, { [true] = 1 }, wb.vec3(1, 0, 0) / 0 }
local seldom_right = { true, false, 0, -1, 1e-300, 1e300, math.mininteger, "a\0b", "a:b", {}, { {} }, lane, f.slope }

local function try(make, keys, outermost, must_fail)
  local ok, message = pcall(function() return (make(keys)) end)
  assert(not (ok and must_fail), outermost .. " took junk")
  if not ok then
    assert(message:find("^tests/lua/junk_test.lua:%d+: "), message)
    assert(not must_fail or message:find(outermost, 1, true), message)
  end
end

local function spoil(make, keys, within, outermost)
  for key, good in pairs(within) do
    for _, junk in ipairs { never_right, seldom_right } do
      for _, value in ipairs(junk) do
        within[key] = value
        try(make, keys, outermost or key, junk == never_right)
      end
    end
    within[key] = good
    if type(good) == "table" then
      spoil(make, keys, good, outermost or key)
    end
  end
end

local function test(name, make, keys)
  check.test(name .. " survives junk", function()
    make(keys)
    spoil(make, keys, keys)
  end)
end

-- Gives a function that adds such a part to a new world, and asks that world something.
local function in_world(method)
  return function(keys)
    local world = wb.world { area = { 0, 0, 8, 8 } }
    world[method](world, keys)
    return world:probe(1, 1)
  end
end

local function light()
  return { color = { 1, 1, 1 }, intensity = 5, range = 9, at = { 0, 1, 0 }, angle = 50, direction = { 0, -1, 0 } }
end

test("a material", wb.material, {
  name = "m", color = { 0, 0, 1 }, roughness = 1, metallic = 1, emissive = "#000000", opacity = 1, grip = 1,
  pattern = "rock", tile = 2,
})

test("a model", wb.model, {
  solid = true,
  lights = { light() },
  parts = {
    { material = material, at = { 0, 0 }, rotation = { 0, 0, 0 }, box = { 1, 1, 1 } },
    { cylinder = { 1, 1 } },
    { sphere = 1 },
    {
      vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } },
      triangles = { { 1, 2, 3 } },
      normals = { { 0, 0, 1 }, { 0, 0, 1 }, { 0, 0, 1 } },
      uvs = { { 0, 0 }, { 1, 0 }, { 0, 1 } },
    },
  },
})

test("a section", function(keys)
  return in_world "road" { profile = wb.profile { left = { wb.section(keys) } }, points = { { 0, 0 }, { 9, 0 } } }
end, {
  role = "lane",
  surfaces = { { material = material, smooth = true, points = { { 0, 0 }, { 3, 0 } } } },
  shapes = { { material = material, closed = true, points = { { 0, 0 }, { 1, 0 }, { 0, 1 } } } },
  markings = { { material = material, at = 1, width = 0.1, dash = { 1, 1 } } },
  lanes = { { from = 0, to = 3, kind = "bus", direction = "both" } },
  repeats = {
    {
      model = { post }, light = light(), every = 4, start = 1, at = { 1, 0 }, rotation = 5, scale = { 1, 1, 1 },
      upright = true, reflect = true, span = false, chance = 1, jitter = { s = 1, u = 1, yaw = 1, scale = 0.1 },
    },
  },
})

test("a profile", wb.profile, { name = "p", left = { lane }, right = { lane }, center = lane })
test("noise", function(keys) return f.ridged(keys):at(1, 2) end, {
  wavelength = 9, octaves = 2, lacunarity = 2, gain = 0.5, seed = 1,
})
test("a grid", function(keys) return (f.x:grid(keys)) end, { origin = { 0, 0 }, cell = 1, samples = { 2, 2 } })
test("a world", function(keys) return wb.world(keys):stats() end, {
  seed = 1, area = { 0, 0, 8, 8 }, drive_on = "left",
})

test("a road", in_world "road", {
  profile = parts.narrow, closed = false, curve = "arcs", radius = 9, spiral = 2, max_grade = 9, bank = 1, level = 0,
  junctions = true, bridge = 5, tunnel = 5,
  points = {
    { 0, 0, heading = 0, grade = 1, above = 1 },
    { 30, 0, 0, bank = 1, radius = 9, spiral = 1, node = 1, profile = parts.wide, transition = 5 },
    { 30, 30, profile = parts.narrow, pairs = { { lane, lane } } },
  },
  stretches = { { from = 5, to = 9, profile = parts.wide, transition = 1, bank = 1, bridge = 1, tunnel = 1 } },
})

test("a terrain", in_world "terrain", {
  height = f.x,
  cell = 1,
  layers = { { material = material, where = 1 } },
  scatter = { { model = post, density = 0.01, where = 1, scale = { 1, 2 }, range = 50 } },
  earthworks = { material = material, cut_slope = 40, fill_slope = 40, verge = 2 },
  bridge = { material = material, deck = { { 0, 0 }, { 0, -1 } }, pier = parts.square(1), span = 20 },
  tunnel = { portal_material = material, lining = { { 0, 0 }, { 0, 5 } }, light = light(), light_every = 9 },
})

test("a pad", in_world "pad", { outline = parts.square(4), height = 1, blend = 2, material = material })
test("water", in_world "water", { outline = parts.square(4), level = 1, material = material })

-- The same for what follows a road.
local function on_road(method)
  return function(keys)
    local world = wb.world {}
    local given = { road = parts.road(world) }
    for key, value in pairs(keys) do
      given[key] = value
    end
    world[method](world, given)
    return world:problems()
  end
end

local function triangle(size)
  return { { 0, 0 }, { size, 0 }, { 0, size } }
end

test("a symbol", on_road "paint", {
  name = "p", s = 9, offset = 1, rotation = 5, size = { 2, 1 }, material = material,
  symbol = {
    outlines = { triangle(2) }, holes = { triangle(1) }, scale = { 1, 2 },
    strokes = { { points = triangle(3), width = 0.1, closed = true } },
  },
})
test("a text", on_road "paint", { s = 9, text = "A" })
test("an area", on_road "paint", {
  from = 5, to = 9, between = { 0, 1 }, taper = { 0, 2 },
  fill = { pattern = "grid", width = 0.1, spacing = 1, angle = 30, border = 0.1 },
})
test("a placed model", on_road "place", {
  model = post, light = light(), s = 5, offset = 1, above = 1, rotation = { 0, 0, 0 }, scale = { 1, 1, 1 },
})

test("a junction", in_world "junction", { at = { 0, 0 }, radius = 3, crossings = true })
test("the sky", in_world "sky", { time = 3, fog = 0, clouds = 1 })
test("the camera", function(keys) wb.world({}).camera = keys end, {
  position = { 0, 1, 2 }, target = { 0, 0 }, fov = 40, up = { 0, 1, 0 },
})
