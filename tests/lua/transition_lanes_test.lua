-- Lanes and routes through transitions, side edits and widths.
local check = require "check"
local strips = require "strips"

local test, equal, near = check.test, check.equal, check.near
local lane, pavement, even = strips.lane, strips.pavement, strips.even

--- The lanes from a position on, while each leads to just one.
local function follow(world, position)
  local chain = { (world:lane(position)) }
  while #chain[#chain].next == 1 do
    chain[#chain + 1] = chain[#chain].next[1]
  end
  return chain
end

local function assert_smooth(chain, radius)
  for i, own in ipairs(chain) do
    for s = 0, own.length, 0.5 do
      near(own:at(s).curvature, 0, 1 / radius, "the curvature at x = " .. own:at(s).position.x)
    end
    if i > 1 then
      local last = chain[i - 1]:at(chain[i - 1].length)
      near(own:at(0).position, last.position, 0.01)
      near(own:at(0).forward, last.forward, 0.01)
    end
  end
end

test("what changes beside a lane does not cut it", function()
  local _, world = strips.change(strips.shouldered, even(lane, pavement))
  equal(#world:lanes(), 2)
  near(world:lane({ 10, 2 }).length, 400, 1e-3)
end)

test("a lane that closes merges over its whole taper, and one that opens branches off", function()
  local _, world = strips.change(even(lane, lane, strips.shoulder), even(lane, pavement), 60)
  local chain = follow(world, { 10, 5 })
  local last = chain[#chain]
  near(last:at(last.length).position, { 400, 0, 1.75 }, 1e-3)
  -- A smoothstep of 3.5 m over 25 m bends by a radius of 30 m.
  assert_smooth(chain, 30)
  local fork = follow(world, { 390, -2 })
  equal(#fork[#fork].next, 2)
  assert_smooth({ fork[#fork], fork[#fork].next[1] }, 30)
  assert_smooth({ fork[#fork], fork[#fork].next[2] }, 30)
end)

test("a lane that is hatched or ends square merges while it is still a lane", function()
  for _, keys in ipairs { { ends = "square" }, { ends = "hatched" }, { min_width = 2.5 } } do
    keys.name = "extra"
    local _, world = strips.change(even(lane, lane:with(keys)), strips.plain, 60)
    local chain = follow(world, { 10, 5 })
    assert_smooth(chain, 15)
    near(chain[#chain]:at(1e9).position, { 400, 0, 1.75 }, 1e-3)
    local route = world:route({ 10, 5 }, { 390, 2 })
    for s = 0, route.length do
      local here = route:at(s).position
      assert(world:probe(here).lane, ("%s: no lane at %s"):format(keys.ends, here))
    end
  end
end)

test("an inserted lane can be entered and left", function()
  local _, world = strips.road { stretches = { { from = 150, to = 250, right = { insert = lane, after = 1 } } } }
  equal(world:lane({ 200, 5 }).left, (world:lane { 200, 2 }))
  assert(world:route({ 10, 2 }, { 200, 5 }))
  assert_smooth(follow(world, { 200, 5 }), 30)
  near(world:route({ 200, 5 }, { 390, 2 }):at(1e9).position, { 390, 0, 1.75 }, 1e-3)
end)

test("a lane that starts square near the end of its taper still has room to branch off", function()
  local stub = lane:with { name = "stub", min_width = 3 }
  local _, world = strips.road { stretches = { { from = 150, to = 250, right = { insert = stub, after = 0 } } } }
  for _, own in ipairs(world:lanes()) do
    assert_smooth({ own }, 15)
  end
  assert(world:route({ 10, 2 }, { 200, 2 }) and world:route({ 200, 2 }, { 390, 2 }))
end)

test("a lane that takes another's place at once leads straight on", function()
  local stretch = { from = 150, to = 250, right = { replace = { [1] = lane:with { min_width = 3 } } } }
  local _, world = strips.road { profile = even(lane, lane), stretches = { stretch } }
  for _, own in ipairs(world:lanes()) do
    assert_smooth({ own }, 1000)
  end
  near(world:route({ 10, 2 }, { 390, 2 }).length, 380, 1e-3)
end)

test("lanes that widen stay neighbours", function()
  local _, world = strips.road {
    profile = even(lane, lane),
    points = { { 0, 0, 0 }, { 400, 0, 0, widths = { lane = 5 } } },
  }
  assert(world:lane({ 200, 2 }).right)
  near(world:route({ 5, 2 }, { 400, 7.5 }):at(1e9).position, { 400, 0, 7.5 }, 0.01)
end)

test("a junction anywhere on a transition joins every lane", function()
  for x = 130, 210, 8 do
    local _, world = strips.change(even(lane, lane, strips.shoulder), even(lane, pavement), 60)
    world:road { profile = even(lane, pavement), points = { { x, 0, -100 }, { x, 0, 100 } } }
    equal(strips.problems(world), {}, "the problems at " .. x)
    for _, from in ipairs { { 10, 2 }, { 10, 5 }, { 390, -2 }, { x - 2, -90 }, { x + 2, 90 } } do
      for _, to in ipairs { { 20, -2 }, { 20, -5 }, { 380, 2 }, { x + 2, -80 }, { x - 2, 80 } } do
        local is_back = math.abs(from[1] - to[1]) + math.abs(from[2] - to[2]) < 30
        local route = not is_back and assert(world:route(from, to))
        for s = 0, route and route.length or -1 do
          local here = route:at(s)
          local ground = world:probe(here.position.x, here.position.z)
          assert(ground and ground.material == strips.asphalt, ("%g: off the road at %s"):format(x, here.position))
          near(here.curvature, 0, 1 / 2.5, ("%g: the curvature at %s"):format(x, here.position))
        end
      end
    end
  end
end)
