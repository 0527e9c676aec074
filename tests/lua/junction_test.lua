local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

test("a junction is the same to a probe and in the list", function()
  local world = wb.world {}
  local through = parts.road(world)
  local side = parts.road(world, { points = { { 50, 0, 0 }, { 50, 0, 60 } } })
  local junction = world:junctions()[1]
  assert(#world:junctions() == 1 and junction == world:probe(50, 0).junction and junction ~= {})
  near((junction.position - wb.vec3(50, 0, 0)):length(), 0, 0.5)
  local arms = { [through] = 0, [side] = 0 }
  for _, arm in ipairs(junction.arms) do
    arms[arm.road] = arms[arm.road] + 1
    equal(arm.direction, (arm.road == through and arm.s < 50) and "backward" or "forward")
  end
  assert(arms[through] == 2 and arms[side] == 1)
end)

test("a junction's settings reach its corners", function()
  local world = wb.world {}
  parts.road(world)
  parts.road(world, { points = { { 50, 0, -50 }, { 50, 0, 50 } } })
  world:junction { at = { 50, 0 }, radius = 1 }
  equal(world:probe(55, 5), nil)
  world:junction { at = wb.vec3(50, 0, 0), radius = 12 }
  assert(world:probe(55, 5).junction)
  fails(function() world:junction { radius = 3 } end, "junction: at")
  fails(function() world:junction { at = { 0, 0 }, radius = -1 } end, "radius")
end)

test("roads that only their smoothing parts still join", function()
  for _, height in ipairs { false, -8 } do
    local world = wb.world {}
    -- One road lies in a trench 8 m deep, and the other is too stiff to dip more than halfway into it.
    world:terrain { height = -8 * wb.field.below(wb.field.abs(wb.field.x), 9, 2) }
    parts.road(world, { max_grade = 0.5, points = { { -150, 0 }, { 150, 0 } } })
    parts.road(world, { points = { height and { 0, height, -80 } or { 0, -80 }, { 0, 80 } } })
    equal(#world:junctions(), height and 0 or 1)
    equal((world:problems()[1] or {}).code, height and "missed_junction" or nil)
  end
end)

-- A crown 25 cm high and 8 m wide, which falls by 13% at its edges.
local crowned_lane = parts.lane:with {
  surfaces = {
    { material = parts.asphalt, smooth = true, points = { { 0, 0 }, { 1.5, -0.03 }, { 3, -0.12 }, { 4, -0.25 } } },
  },
  lanes = { { from = 0, to = 4 } },
}
local crowned = wb.profile { left = { crowned_lane }, right = { crowned_lane } }

test("level roads are not too steep for the crowns that they cross", function()
  for _, pair in ipairs { { crowned, crowned }, { crowned, parts.narrow }, { parts.narrow, crowned } } do
    for _, reach in ipairs { 0, 60 } do
      local world = wb.world {}
      parts.road(world, { profile = pair[1], max_grade = 5 })
      parts.road(world, { profile = pair[2], max_grade = 5, points = { { 50, 0, -60 }, { 50, 0, reach } } })
      assert(#world:junctions() == 1)
      equal(#world:problems(), 0)
    end
  end
end)

test("a junction's problem calls a road by its name only if it has one", function()
  for name, title in pairs { [""] = "a road takes", side = 'road "side" takes' } do
    local world = wb.world {}
    parts.road(world, { points = { { -80, 2.4, 0 }, { 80, 2.4, 0 } } })
    parts.road(world, { name = name, max_grade = 1, points = { { 0, 0 }, { 0, 60 } } })
    equal(world:problems()[1].message:sub(1, #title), title)
  end
end)

test("a crown has no groove across it where its road starts to widen", function()
  for lanes = 2, 4 do
    for step = 0, 10 do
      local side = { parts.strip(parts.asphalt, 1 + step / 10):with { lanes = { { from = 0, to = 1 } } } }
      for i = 2, lanes do
        side[i] = parts.lane
      end
      local world = wb.world {}
      parts.road(world, { profile = crowned, points = { { 0, 0, 0 }, { 100, 0, 0 } } })
      local wider = wb.profile { left = side, right = side }
      parts.road(world, { profile = wider, points = { { 0, 0, 0 }, { -100, 0, 0 } } })
      parts.road(world, { points = { { 0, 0, 0 }, { 0, 0, 100 } } })
      -- A line along the road is level, but for a gentle fit to the wider one.
      for x = 4, 30, 0.125 do
        local here, onward = world:probe(x, -1.5).height, world:probe(x + 0.125, -1.5).height
        near(onward, here, 0.005, ("the step at x = %g, towards %d lanes and %d dm"):format(x, lanes, step))
      end
    end
  end
end)
