-- Shapes and repeats that are built only where their conditions hold.
local check = require "check"
local lands = require "lands"
local strips = require "strips"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near
local f = wb.field

local post = wb.model { name = "post", parts = { { box = { 0.1, 1, 0.1 } } } }
local cap = wb.model { name = "cap", parts = { { box = { 1, 0.8, 0.3 } } } }

--- A road whose edges lie 4.5 m out, with posts and a wall 4 m out.
local function guarded(when)
  local wall = { { 0.3, 0 }, { 0.7, 0 }, { 0.7, 0.8 }, { 0.3, 0.8 } }
  return strips.even(
    strips.lane,
    strips.flat("guard", 1, {
      shapes = { { closed = true, points = wall, terminal = cap, when = when } },
      repeats = { { model = post, every = 1, at = { 0.1 }, when = when } },
    })
  )
end

--- The runs of posts on the right, or with `side` -1 on the left, each as the `s` of its first and its last.
local function runs(road, side)
  local found = {}
  for _, prop in ipairs(road:props()) do
    local centre = road:at(prop.s)
    if prop.model == post and (prop.position - centre.position):dot(centre.right) * side > 0 then
      if #found == 0 or prop.s - found[#found][2] > 1.5 then
        found[#found + 1] = { prop.s }
      end
      found[#found][2] = prop.s
    end
  end
  return found
end

--- Each run covers a wanted range, but for a step of the survey, and reaches at most `lead` further.
local function assert_runs(road, side, wanted, lead)
  local found = runs(road, side)
  local function show()
    local texts = {}
    for i, run in ipairs(found) do
      texts[i] = ("%.1f to %.1f"):format(run[1], run[2])
    end
    return "the runs are " .. table.concat(texts, ", ")
  end
  assert(#found == #wanted, show())
  for i, range in ipairs(wanted) do
    local before, beyond = range[1] - found[i][1], found[i][2] - range[2]
    assert(math.min(before, beyond) >= -3 and math.max(before, beyond) <= (lead or 3), show())
  end
end

--- 1 between two values of x, and 0 elsewhere.
local function band(from, to)
  return f.clamp(f.min(f.x - from, to - f.x) + 0.5, 0, 1)
end

--- 1 beyond a value of z.
local function beyond(z)
  return f.clamp(f.z - z, 0, 1)
end

local function level_road(height, when, more)
  local world = lands.land(height)
  more = more or {}
  more.profile = guarded(when)
  return lands.eastward(world, 0, 0, more), world
end

test("drop and rise hold beside ground that is low or high enough, on that side alone", function()
  for key, sign in pairs { drop = -1, rise = 1 } do
    local road = level_road(sign * beyond(8) * (3 * band(-100, -40) + band(40, 100)), { [key] = 2 })
    assert_runs(road, 1, { { 100, 160 } }, 12)
    assert_runs(road, -1, {})
    assert_runs(level_road(-sign * 3 * beyond(8), { [key] = 2 }), 1, {})
  end
end)

test("a drop counts within 10 m of the edge", function()
  assert_runs(level_road(-5 * beyond(12), { drop = 2 }), 1, { { 0, 400 } })
  assert_runs(level_road(-5 * beyond(16), { drop = 2 }), 1, {})
end)

test("short runs and short gaps are smoothed away", function()
  local road = level_road(-3 * beyond(8) * (band(-150, -100) + band(-94, -50) + band(100, 103)), { drop = 2 })
  assert_runs(road, 1, { { 50, 150 } }, 12)
end)

test("a shape stands where its run is, with a terminal at each end that points away", function()
  local road, world = level_road(-3 * beyond(8) * band(-50, 50), { drop = 2 })
  for x, top in pairs { [-70] = 0, [-48] = 0.8, [0] = 0.8, [48] = 0.8, [70] = 0 } do
    near(world:raycast({ x, 5, 4 }, lands.down).position.y, top, 1e-3, "the top at " .. x)
    near(world:raycast({ x, 5, -4 }, lands.down).position.y, 0, 1e-3)
  end
  local ways = {}
  for _, prop in ipairs(road:props()) do
    if prop.model == cap then
      ways[#ways + 1] = math.floor(wb.vec3(1, 0, 0):rotated(prop.rotation).x + 0.5)
      near(math.abs(prop.position.x), 55, 7)
    end
  end
  equal(ways, { -1, 1 })
end)

local function structure_range(road, kind)
  for _, structure in ipairs(road:structures()) do
    if structure.kind == kind then
      return { structure.from, structure.to }
    end
  end
  error("the road has no " .. kind)
end

test("bridge and tunnel hold just where the road is one, and false where it is none", function()
  for kind, height in pairs { bridge = -25, tunnel = 40 } do
    local road = level_road(lands.ridge(height), { [kind] = true })
    local range = structure_range(road, kind)
    assert_runs(road, 1, { range })
    assert_runs(road, -1, { range })
    assert_runs(level_road(lands.ridge(height), { [kind] = false }), 1, { { 0, range[1] }, { range[2], 400 } })
    assert_runs(level_road(lands.ridge(height), { [kind] = true }, { [kind] = false }), 1, {})
    assert_runs(level_road(lands.ridge(-height), { [kind] = true }), 1, {})
  end
end)

test("an overpass is a bridge while the road below is there", function()
  local world = lands.land(0)
  local road = lands.eastward(world, 5.5, 0, { profile = guarded { bridge = true } })
  assert_runs(road, 1, {})
  local hash = world:hash()
  local below = world:road { profile = lands.plain, points = { { 0, 0, -60 }, { 0, 0, 60 } } }
  assert_runs(road, 1, { structure_range(road, "bridge") })
  below:remove()
  assert_runs(road, 1, {})
  equal(world:hash(), hash)
end)

test("a bend has an inside and an outside, up to a radius", function()
  -- A right turn of radius 50 from 150 to 228.5, and a left turn of radius 100 from 478.5 to 635.6.
  local function bends(when)
    local points = { { 0, 0, 0 }, { 200, 0, 0, radius = 50 }, { 200, 0, 400, radius = 100 }, { 500, 0, 400 } }
    return (strips.road { profile = guarded(when), curve = "arcs", points = points })
  end
  local tight, wide = { 150, 150 + 25 * math.pi }, { 400 + 25 * math.pi, 400 + 75 * math.pi }
  assert_runs(bends { bend = "inside", radius = 100 }, 1, { tight })
  assert_runs(bends { bend = "inside", radius = 100 }, -1, { wide })
  assert_runs(bends { bend = "outside", radius = 60 }, -1, { tight })
  assert_runs(bends { bend = "outside", radius = 60 }, 1, {})
end)

test("a run that is a whole closed road has no ends", function()
  local road = strips.ring(60, { profile = guarded { bend = "inside", radius = 80 } })
  assert_runs(road, 1, { { 0, road.length } })
  for _, prop in ipairs(road:props()) do
    assert(prop.model ~= cap)
  end
end)

test("all of one table must hold, and any of a list", function()
  local height = -3 * beyond(8) * band(-150, -50) + 3 * beyond(8) * band(50, 150)
  assert_runs(level_road(height, { drop = 2, rise = 2 }), 1, {})
  assert_runs(level_road(height, { drop = 2, bridge = true }), 1, {})
  assert_runs(level_road(height, { { drop = 2 }, { rise = 2 } }), 1, { { 50, 150 }, { 250, 350 } }, 12)
end)

test("an inserted section reads its surroundings too", function()
  local world = lands.land(-3 * beyond(8) * band(-50, 150))
  local stretch = { from = 50, to = 250, transition = 6, right = { insert = guarded({ drop = 2 }).right[2] } }
  assert_runs(lands.eastward(world, 0, 0, { profile = strips.plain, stretches = { stretch } }), 1, { { 150, 250 } }, 12)
end)

test("runs follow an edit of the terrain, as in a fresh world", function()
  local when = { { drop = 2, bridge = false }, { tunnel = true } }
  local world = wb.world { area = { -64, -64, 64, 64 } }
  local terrain = world:terrain { height = 0 }
  local road = lands.eastward(world, 0, 0, { profile = guarded(when) })
  assert_runs(road, 1, {})
  for _, height in ipairs { -3 * beyond(8) * band(-50, 50), lands.ridge(40) } do
    terrain:update { height = height }
    equal(#runs(road, 1), 1)
    local fresh = wb.world { area = { -64, -64, 64, 64 } }
    fresh:terrain { height = height }
    equal(runs(road, 1), runs(lands.eastward(fresh, 0, 0, { profile = guarded(when) }), 1))
    equal(world:hash(), fresh:hash())
  end
end)

test("a bad condition is refused by name", function()
  check.fails(function() guarded {} end, "when", "drop")
  check.fails(function() guarded { drop = -1 } end, "when", "drop", "-1")
  check.fails(function() guarded { { drop = 1 }, { bend = "left" } } end, "when[2].bend", '"inside"')
  check.fails(function() guarded { dorp = 1 } end, "dorp", '"drop"')
end)
