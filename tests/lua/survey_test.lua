local wb = require "wayberm"
local check = require "check"
local f = wb.field

local PROFILE = "stock:country_road"
local rolling = f.perlin { wavelength = 400, octaves = 4, seed = 3 } * 10

local function world_of(ground)
  local world = wb.world { area = { 0, 0, 8, 8 } }
  world:terrain { height = ground }
  return world
end

local function rectangle(x0, z0, x1, z1) return { { x0, z0 }, { x1, z0 }, { x1, z1 }, { x0, z1 } } end

local function grade_of(place) return 100 * math.abs(place.forward.y) / math.sqrt(1 - place.forward.y ^ 2) end

--- Builds what a survey gives, and holds it to what was asked. Gives the road, and its mean distance from the ground.
local function build(world, ground, asked)
  asked.from, asked.profile = asked.from or { 0, 0 }, asked.profile or PROFILE
  local road, off, count = world:road(assert(world:survey(asked))), 0, 0
  for s = 0, road.length, 4 do
    local here = road:at(s)
    assert(grade_of(here) <= (asked.max_grade or 10) + 0.2, ("a grade of %.2f%%"):format(grade_of(here)))
    assert(math.abs(here.curvature) * (asked.min_radius or 25) <= 1 + 1e-6, "a bend that is too tight")
    off, count = off + math.abs(here.position.y - ground:at(here.position.x, here.position.z)), count + 1
  end
  for s, goal in pairs { [0] = asked.from, [road.length] = asked.to } do
    local here = road:at(s).position
    check.near(math.abs(here.x - goal[1]) + math.abs(here.z - goal[#goal]), 0, 1e-3, "an end")
  end
  local problem = world:problems()[1]
  assert(not problem, problem and problem.message)
  return road, off / count
end

local function metres_of(road, kind)
  local metres = 0
  for _, structure in ipairs(road:structures()) do
    metres = metres + (structure.kind == kind and structure.to - structure.from or 0)
  end
  return metres
end

local function reason_for(world, asked)
  asked.from, asked.profile = asked.from or { 0, 0 }, PROFILE
  local keys, reason = world:survey(asked)
  assert(not keys, "a way was found")
  return reason
end

--- In degrees, between two roads at a place.
local function angle_at(a, b, position)
  local first, second = a:at(a:nearest(position).s).forward, b:at(b:nearest(position).s).forward
  return math.deg(math.acos(math.min(math.abs(first:dot(second)), 1)))
end

check.test("over a plain the road is a straight line of two points, with or without a terrain", function()
  for _, world in ipairs { wb.world {}, world_of(0) } do
    check.equal(world:survey { from = { 0, 0 }, to = { 310, 97 }, profile = PROFILE }, {
      profile = PROFILE,
      curve = "arcs",
      max_grade = 10,
      points = { { 0, 0, 0, grade = 0 }, { 310, 0, 97, grade = 0 } },
    })
    check.equal(#world:survey({ from = { 0, 0 }, to = { 3, 1 }, profile = PROFILE }).points, 2)
  end
end)

check.test("switchbacks are hardly longer than the climb needs, hug the slope, and have few points", function()
  local ground = f.x * 0.3 + f.perlin { wavelength = 200, octaves = 3, seed = 2 } * 5
  local asked = { to = { 300, 0 }, max_grade = 9, min_radius = 15, avoid = f.above(f.abs(f.z), 130) }
  local road, off = build(world_of(ground), ground, asked)
  local needed = (ground:at(300, 0) - ground:at(0, 0)) / 0.09
  assert(road.length > needed and road.length < 1.2 * needed, road.length)
  assert(off < 2 and #road.points < road.length / 50)
  check.near(road:at(road.length).position.y, ground:at(300, 0), 0.01)
  for s = 0, road.length, 4 do
    assert(math.abs(road:at(s).position.z) < 130 - road:at(s).right_width)
  end
end)

check.test("any land, profile, grade and radius gives a sound road", function()
  local lands = {
    function(seed) return f.x * 0.2 + f.perlin { wavelength = 256, octaves = 4, seed = seed } * 12 end,
    function(seed) return f.perlin { wavelength = 400, octaves = 6, seed = seed } * 50 end,
    function(seed) return f.erode(f.ridged { wavelength = 2300, octaves = 6, seed = seed } * 160) end,
    function(seed)
      return f.curve(f.perlin { wavelength = 900, seed = seed }, { { -1, 0 }, { -0.04, 6 }, { 0.04, 30 }, { 1, 40 } })
    end,
  }
  local profiles = { "stock:footpath", "stock:farm_track", "stock:mountain_road", "stock:street", "stock:avenue" }
  local grades, radii = { 5, 8, 12 }, { 10, 20, 35, 60, 120, 15, 25 }
  for seed = 1, 12 do
    local ground = lands[seed % #lands + 1](seed)
    local ok, failure = pcall(build, world_of(ground), ground, {
      to = { 350 + seed * 97 % 150, seed * 131 % 400 - 200 },
      profile = profiles[seed % #profiles + 1],
      max_grade = grades[seed % #grades + 1],
      min_radius = radii[seed % #radii + 1],
    })
    assert(ok, ("seed %d: %s"):format(seed, failure))
  end
end)

check.test("a tunnel goes through a high, thin ridge, but not a low one, nor where it is dear or forbidden", function()
  local function tunnel_through(height, costs)
    local ground = f.curve(f.x, { { 140, 0 }, { 200, height }, { 260, 0 } })
    return metres_of(build(world_of(ground), ground, { to = { 400, 0 }, costs = costs }), "tunnel")
  end
  -- The ridge is over 15 m high for 97 m.
  check.near(tunnel_through(80), 97, 15)
  check.equal(tunnel_through(12), 0)
  check.equal(tunnel_through(35, { tunnel = 50 }), 0)
  check.equal(tunnel_through(35, { tunnel = false }), 0)
end)

check.test("water is bridged where it is narrow, with air under the deck", function()
  local half_width = f.curve(f.z, { { 60, 110 }, { 140, 15 }, { 220, 110 } })
  local ground = f.min((f.abs(f.x - 250) - half_width) * 0.1, 4)
  local world = world_of(ground)
  world:water { level = 0 }
  local road = build(world, ground, { to = { 500, 0 } })
  local middle = road:at(road:nearest({ 250, 140 }).s).position
  check.near(middle.z, 140, 20)
  assert(metres_of(road, "bridge") < 80 and middle.y > 3)
  check.equal(
    reason_for(world, { from = { 0, -50 }, to = { 500, -50 }, costs = { bridge = false } }),
    "water blocks every way between `from` and `to`"
  )
end)

check.test("a river gets a bridge, and a brook a culvert, even where bridges are forbidden", function()
  for kind, keys in pairs { bridge = { width = 12 }, culvert = { width = 3, costs = { bridge = false } } } do
    local ground = f.z * -0.02
    local world = world_of(ground)
    world:river { points = { { 150, -700 }, { 150, 700 } }, width = keys.width }
    local road = build(world, ground, { to = { 300, 0 }, costs = keys.costs })
    check.equal(#road:structures(), 1)
    check.equal(road:structures()[1].kind, kind)
  end
end)

check.test("a gorge is spanned in a straight line", function()
  local ground = f.curve(f.abs(f.x - 200), { { 0, -80 }, { 60, 0 } })
  check.equal(#build(world_of(ground), ground, { to = { 400, 0 } }).points, 2)
end)

check.test("a place that is just too steep to reach directly gets a bend", function()
  local ground = f.x * 0.072
  assert(build(world_of(ground), ground, { to = { 60, 0 }, max_grade = 7 }).length < 80)
end)

check.test("a cliff that no switchback can climb gets a ramp", function()
  local ground = f.above(f.x, 200, 10) * 35
  assert(build(world_of(ground), ground, { to = { 400, 0 }, max_grade = 8 }).length > 35 / 0.08)
end)

check.test("a high cliff gets a winding tunnel, up it or down it, and hardly longer than the climb needs", function()
  for _, height in ipairs { 400, -400 } do
    local ground = f.curve(f.x, { { 0, 0 }, { 400, 0 }, { 420, height }, { 900, height } })
    local road = build(world_of(ground), ground, { to = { 900, 0 } })
    assert(road.length > 4000 and road.length < 4700, road.length)
    assert(metres_of(road, "tunnel") > 0.75 * road.length)
  end
end)

check.test("a high mountain does not pull its tunnel up into an arch", function()
  local ground = f.curve(f.x, { { 0, 0 }, { 200, 0 }, { 210, 400 }, { 2700, 400 }, { 2710, 0 } })
  local world = world_of(ground)
  local road = world:road(assert(world:survey { from = { 0, 0 }, to = { 2900, 0 }, profile = PROFILE }))
  check.near(road:at(road.length / 2).position.y, 0, 1.5)
end)

check.test("the road's whole width keeps out of outlines and regions, however thin, and finds a gap", function()
  local walls = { rectangle(200, -9000, 201, 80), wb.region { outline = rectangle(200, 120, 201, 9000) } }
  local world = world_of(rolling)
  build(world, rolling, { to = { 400, 0 }, avoid = walls })
  check.equal(world:roads_near(wb.region { outline = walls[1] }), {})
  check.equal(world:roads_near(walls[2]), {})
end)

check.test("the road passes its via points in order, at their heights", function()
  local via = { { 200, 200 }, { 350, 6, -50 } }
  local road = build(world_of(rolling), rolling, { to = { 550, 0 }, via = via })
  local first, second = road:nearest(via[1]), road:nearest(via[2])
  assert(first.s < second.s and first.distance < 0.1 and second.distance < 0.1)
end)

check.test("dear earth makes the road longer, and keeps it nearer to the ground", function()
  local hills = rolling * 5
  local direct, high = build(world_of(hills), hills, { to = { 600, 0 }, costs = { length = 10 } })
  local winding, low = build(world_of(hills), hills, { to = { 600, 0 }, costs = { earth = 10 } })
  assert(winding.length > direct.length and low < high / 2)
end)

check.test("a road that lies askew is crossed and joined nearly square", function()
  local world = world_of(rolling)
  local other = world:road { profile = PROFILE, points = { { -600, -200 }, { 1200, 200 } } }
  local across = build(world, rolling, { to = { 600, 0 }, max_grade = 6, min_radius = 40 })
  check.equal(#world:junctions(), 1)
  assert(angle_at(across, other, world:junctions()[1].position) > 65)
  local mouth = other:at(1500).position
  local onto = build(world, rolling, { from = { 1200, 260 }, to = { mouth.x, mouth.z }, max_grade = 6 })
  check.equal(#world:junctions(), 2)
  assert(angle_at(onto, other, mouth) > 65)
end)

check.test("a road that takes no junctions is passed with headroom", function()
  local world = world_of(rolling * 0.3)
  world:road { profile = "stock:motorway", junctions = false, points = { { 150, -900 }, { 250, 900 } } }
  assert(metres_of(build(world, rolling * 0.3, { to = { 400, 50 } }), "bridge") > 20)
end)

check.test("a survey that ignores a road finds it again", function()
  local world, asked = world_of(rolling), { from = { 0, 0 }, to = { 400, 100 }, profile = PROFILE }
  local keys = assert(world:survey(asked))
  asked.ignore = { world:road(keys) }
  check.equal(world:survey(asked), keys)
end)

check.test("pads stay level: the road goes round them, or ends on one at its height", function()
  local world = world_of(rolling)
  world:pad { outline = rectangle(150, -40, 220, 40) }
  world:pad { outline = rectangle(380, -25, 430, 25), height = 5 }
  local road = build(world, rolling, { to = { 400, 0 } })
  check.near(road:at(road.length - 15).position.y, 5, 0.2)
end)

check.test("lots are no obstacle, whether or not the world has a pad elsewhere", function()
  for _, has_pad in ipairs { true, false } do
    local world = world_of(has_pad and 1 or 2)
    local street = world:road { profile = PROFILE, points = { { 200, -300 }, { 200, 300 } } }
    local shed = wb.model { parts = { { box = { 6, 3, 6 } } } }
    assert(#world:lots { road = street, models = shed }.plots > 0)
    if has_pad then
      world:pad { outline = rectangle(5000, 5000, 5020, 5020) }
    end
    local road = world:road(assert(world:survey { from = { 0, 0 }, to = { 400, 0 }, profile = PROFILE }))
    check.near(road.length, 400, 1)
  end
end)

check.test("a stroke of the brush is seen, though the same was asked before", function()
  local world, asked = world_of(0), { from = { 0, 0 }, to = { 400, 0 }, profile = PROFILE }
  check.equal(#world:survey(asked).points, 2)
  world:sculpt { points = { { 200, 0 } }, radius = 50, raise = 40 }
  assert(world:road(assert(world:survey(asked))):nearest({ 200, 0 }).distance > 35)
end)

check.test("where there is no way it says why", function()
  local world = world_of(rolling)
  local moat = f.below(f.abs(f.distance { points = { { 300, 0 } } } - 60), 10)
  local blocked = "what the road must avoid blocks every way between `from` and `to`"
  check.equal(reason_for(world, { to = { 300, 0 }, avoid = moat }), blocked)
  check.equal(reason_for(world, { to = { 360, 0 }, avoid = moat }), "`to` lies in what the road must avoid")
  local doubled = { to = { 300, 0 }, via = { { 0.5, 0 } } }
  check.equal(reason_for(world, doubled), "`from` and `via[1]` lie within 1 m of each other")
  world = world_of(f.x * -0.1)
  world:water { level = -7 }
  check.equal(reason_for(world, { to = { 100, 0 } }), "`to` lies 3.0 m under water")
  check.equal(
    reason_for(world_of(f.x * 10), { to = { 600, 0 }, max_grade = 1 }),
    "at a grade of 1% the road would be over 500 km long"
  )
  local outside = f.above(f.abs(f.z), 40) + f.above(f.abs(f.x - 100), 140)
  local trench = { to = { 200, 0 }, max_grade = 5, min_radius = 60, avoid = outside }
  assert(reason_for(world_of(f.x * 0.3), trench):find("a grade of 5% and a radius of 60 m", 1, true))
end)

check.test("a wrong key or value is an error that names it", function()
  local world = wb.world {}
  local function fails(keys, ...)
    keys.from, keys.to, keys.profile = { 0, 0 }, keys.to or { 100, 0 }, keys.profile == nil and PROFILE or nil
    check.fails(function() world:survey(keys) end, "world:survey", ...)
  end
  fails({ profile = false }, "profile")
  fails({ max_grade = 0.1 }, "max_grade", "0.1")
  fails({ min_radius = 1e4 }, "min_radius", "2000")
  fails({ to = { 3e5, 0 } }, "to", "limit")
  fails({ costs = { earth = -1 } }, "costs.earth")
  fails({ costs = { tunnels = 2 } }, "tunnel")
  fails({ avoid = f.slope }, "avoid")
  fails({ avoid = { { { 0, 0 }, { 1, 1 } } } }, "avoid[1]", "three corners")
  fails({ avoid = "lake" }, "a list of outlines, a region or a field")
  fails({ ignore = { wb.world({}):road { profile = PROFILE, points = { { 0, 0 }, { 9, 0 } } } } }, "another world")
end)
