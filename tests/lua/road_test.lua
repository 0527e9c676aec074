local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local narrow, wide = parts.narrow, parts.wide

test("a point may be written in any form", function()
  local world = wb.world {}
  local far = wb.vec3(100, 0, 0)
  local forms = { { 100, 0 }, { 100, 0, 0 }, far, { far, bank = 0 }, { { 100, 0 }, bank = 0 }, { 100, 0, bank = 0 } }
  for _, last in ipairs(forms) do
    local road = parts.road(world, { points = { { 0, 0 }, last } })
    near(road.length, 100, 1e-6)
    road:remove()
  end
end)

test("a place on a road has its frame, its widths and its profile", function()
  local road = parts.road(wb.world {}, { profile = wide, points = { { 0, 2, 0 }, { 0, 2, -100 } } })
  local place = road:at(40, 4)
  near((place.position - wb.vec3(4, 2.5, -40)):length(), 0, 1e-3)
  near(place.forward.z, -1, 1e-9)
  near(place.right.x, 1, 1e-9)
  near(road:at(40).up.y, 1, 1e-9)
  near(road:at(40).rotation.y, 90, 1e-6)
  assert(place.left_width == 3 and place.right_width == 5 and rawequal(place.profile, wide))
  near(road:at(40, 50).position.y, 3, 1e-3)
  equal(road:at(-5).position, road:at(0).position)
  equal(road:at(1e6).position, road:at(road.length).position)
  near(road:s_of(2), 100, 1e-6)
  fails(function() road:s_of(0) end, "road:s_of")
  fails(function() road:s_of(3) end, "road:s_of")
  fails(function() road:at(0 / 0) end, "road:at: s")
  fails(function() road.at(5) end, "road")
end)

test("every key can be updated and read back", function()
  local world = wb.world {}
  local road = parts.road(world, { points = { { 0, 0, 0 }, { 100, 0, 0 }, { 100, 0, 100 } } })
  local changes = {
    { "name", "main" },
    { "profile", wide },
    { "curve", "arcs" },
    { "radius", 20 },
    { "spiral", 5 },
    { "max_grade", 4 },
    { "bank", "auto" },
    { "bank", 3 },
    { "level", -1 },
    { "junctions", false },
    { "bridge", false },
    { "tunnel", 4 },
    { "closed", true },
  }
  local keys = { points = road.points }
  for _, change in ipairs(changes) do
    local key, value = change[1], change[2]
    assert(road:update { [key] = value } == road)
    equal(road[key], value)
    keys[key] = value
  end
  local fresh = wb.world {}
  fresh:road(keys)
  equal(world:hash(), fresh:hash())
  road:update { closed = false, spiral = false, bank = false }
  near(road.length, 160 + 10 * math.pi, 1e-3)
  equal(road.spiral, nil)
end)

test("a failed update leaves the road as it was", function()
  local road = parts.road(wb.world {}, { name = "main" })
  fails(function() road:update { name = "other", points = { { 0, 0 } } } end, "points")
  fails(function() road:update { profil = wide } end, 'road "main"', '"profile"')
  fails(function() road:update { profile = false } end, "profile")
  fails(function() road.profile = wide end, "profile")
  road.points[2][1] = 5
  assert(road.name == "main" and road:update({}).length == 100)
end)

test("points and stretches change the profile", function()
  local road = parts.road(wb.world {}, {
    points = {
      { 0, 0 },
      { 200, 0, profile = wide, transition = 20, pairs = { { parts.lane, parts.lane } } },
      { 300, 0 },
    },
    stretches = { { from = 50, to = 80, profile = wide, transition = 10, bank = 5 } },
  })
  for s, width in pairs { [39] = 3, [65] = 5, [91] = 3, [179] = 3, [201] = 5 } do
    near(road:at(s).right_width, width, 1e-6)
  end
  near(road:at(65).right.y, -math.sin(math.rad(5)), 1e-6)
end)

test("an error names the point", function()
  local world = wb.world {}
  local function point(last)
    return function()
      parts.road(world, { points = { { 0, 0 }, last } })
    end
  end
  fails(point { 1 / 0, 0 }, "points[2]")
  fails(point { 5 }, "points[2]")
  fails(point { 1, 2, 3, 4 }, "points[2]")
  fails(point { 1, nil, 3 }, "points[2]")
  fails(point "here", "points[2]")
  fails(point { 0, 0 }, "points[2]", "distinct")
  fails(point { 9, 0, bnak = 1 }, "points[2].bnak", '"bank"')
  fails(point { 9, 0, pairs = { { parts.lane } } }, "points[2].pairs[1]")
  fails(point { 9, 0, profile = parts.lane }, "points[2].profile")
  fails(point { 1e8, 0 }, "points[2]", "limit")
  fails(function() parts.road(world, { bank = "Auto" }) end, "bank", '"auto"')
  fails(function() parts.road(world, { stretches = { { from = 5, to = 1 } } }) end, "stretches[1].to")
  equal(#world:roads(), 0)
end)

test("the world lists its roads, held by the script or not", function()
  local world = wb.world {}
  local roads = {}
  for i = 1, 3 do
    roads[i] = parts.road(world, { name = "road " .. i, points = { { 0, 50 * i }, { 100, 50 * i } } })
  end
  roads[2]:remove()
  roads[3] = nil
  collectgarbage()
  local listed = world:roads()
  assert(#listed == 2 and rawequal(listed[1], roads[1]) and listed[2].name == "road 3")
end)

test("a removed road is of no more use, and holds nothing", function()
  local world = wb.world {}
  parts.road(world):remove()
  local before = parts.settle(world).materials
  local road = parts.road(world, { profile = wb.profile { right = { parts.strip(wb.material {}, 3) } } })
  assert(not road.removed and world:probe(50, 1))
  road:remove()
  road:remove()
  assert(road.removed and not world:probe(50, 1))
  equal(parts.settle(world).materials, before)
  fails(function() return road.length end, "removed")
  fails(function() return road.points end, "removed")
  fails(function() road:at(0) end, "removed")
  fails(function() road:props() end, "removed")
  fails(function() road:update {} end, "removed")
  fails(function() parts.road(world, { after = road }) end, "after", "removed")
end)

test("a road can be updated once the one before it is gone", function()
  local world = wb.world {}
  local first = parts.road(world)
  local second = parts.road(world, { after = first, points = { { 200, 0, 0 } } })
  assert(second.after == first)
  first:remove()
  second:update { profile = wide }
  near(second:at(0).position.x, 100, 1e-6)
  fails(function() parts.road(wb.world {}, { after = second }) end, "after", "another world")
end)

test("a road keeps its world alive", function()
  local road = parts.road(wb.world {})
  parts.settle()
  near(road:nearest({ 30, -2 }).offset, -2, 1e-6)
end)

test("a road follows the names that it was made from", function()
  wb.define("test:lane", parts.lane)
  local road = parts.road(wb.world {}, { profile = wb.profile { right = { "test:lane" } } })
  equal(road:at(1).right_width, 3)
  wb.override("test:lane", parts.ramp)
  equal(road:at(1).right_width, 2)
  road:update { profile = narrow }
  wb.override("test:lane", parts.strip(parts.asphalt, 7))
  equal(road:at(1).right_width, 3)
end)

test("props are where their repeats put them", function()
  local lit = parts.lane:with {
    repeats = {
      { model = parts.post, light = { at = { 0, 2, -1 }, angle = 90 }, every = 40, start = 10, at = { 2 }, scale = 2 },
    },
  }
  local props = parts.road(wb.world {}, { profile = wb.profile { left = { lit } } }):props()
  equal(#props, 3)
  local prop = props[2]
  assert(prop.model == parts.post and prop.s == 50 and prop.reflected and not prop.from)
  near((prop.position - wb.vec3(50, 0, -2)):length(), 0, 1e-3)
  near(prop.scale.y, 2, 1e-9)
  near((prop.light.at - wb.vec3(50, 4, 0)):length(), 0, 1e-3)
  equal(prop.light.angle, 90)
end)

test("panels have ends, and jitter may be written either way", function()
  local function props(keys)
    keys.model, keys.every = { parts.post }, 25
    local profile = wb.profile { right = { parts.lane:with { repeats = { keys } } } }
    return parts.road(wb.world {}, { profile = profile }):props()
  end
  local panel = props({ span = true })[1]
  near(panel.to.x - panel.from.x, 25, 1e-3)
  local named, listed = props({ jitter = { s = 3, u = 1 } })[2], props({ jitter = { 3, 1 } })[2]
  assert(named.position == listed.position and named.position.x ~= 37.5)
end)
