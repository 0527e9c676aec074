-- no-tsan
local check = require "check"
local parts = require "parts"
local roughness = require "roughness"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near
local f, problems = wb.field, parts.problems

local function says(problem, text) assert(problem.message:find(text, 1, true), problem.message) end

test("roads that cross round a small triangle have no kink sharper than a crown", function()
  require "wayberm.stock"
  for _, slope in ipairs { 0, 0.08 } do
    for _, size in ipairs { 8, 12, 16 } do
      local world = wb.world {}
      world:terrain { height = slope * f.z }
      world:road { profile = "stock:avenue", points = { { -150, 0 }, { 150, 0 } } }
      world:road { profile = "stock:street", points = { { -60, -100 - size }, { 60, 100 - size } } }
      world:road { profile = "stock:country_road", points = { { 100, -80 - size }, { -100, 80 - size } } }
      equal(#world:junctions(), 1)
      local _, sharpest = roughness.of_lanes(world)
      -- A lane that turns on a hillside, at a radius of 5 m or more, changes its grade by that too.
      near(sharpest, 0, roughness.CROWN + slope / 5, ("the kink at a slope of %g and a size of %g"):format(slope, size))
    end
  end
end)

test("a grade that a junction makes too steep is reported where it is, with its road", function()
  local world = wb.world {}
  parts.road(world, { points = { { -80, 2.4, 0 }, { 80, 2.4, 0 } } })
  local side = parts.road(world, { max_grade = 1, points = { { 0, 0 }, { 0, 60 } } })
  local problem = problems(world, "steep_grade")[1]
  equal(problem.road, side)
  -- It falls 2.4 m in under 60 m, which is over 4% on average.
  local steepest = roughness.steepest(side, 5)
  assert(steepest > 0.04)
  -- The message rounds to a whole point what it has measured over 4 m.
  near(tonumber(problem.message:match "about (%d+)%%"), 100 * steepest, 0.7)
  near(roughness.grade(side, side:nearest(problem.position).s), steepest, 0.002)
end)

test("an end that the terrain keeps from a road is reported however far, with its own road", function()
  for _, height in ipairs { -40, 4, 40 } do
    for _, length in ipairs { 60, 70, 80, 90 } do
      local world = wb.world {}
      parts.road(world, { points = { { -80, height, 0 }, { 80, height, 0 } } })
      local side = parts.road(world, { points = { { 0, length }, { 0, 0 } } })
      local misses = problems(world, "missed_junction")
      equal({ #misses, misses[1].road }, { 1, side })
      says(misses[1], ("%.1f m %s"):format(math.abs(height), height > 0 and "below" or "above"))
    end
  end
end)

test("roads that join each other far below a viaduct have not missed it", function()
  local world = wb.world {}
  parts.road(world, { points = { { -80, 30, 0 }, { 80, 30, 0 } } })
  parts.road(world, { points = { { 0, 60 }, { 0, 0 } } })
  parts.road(world, { points = { { 0, 0 }, { 0, -60 } } })
  equal(#world:problems(), 0)
end)

test("an end that stops just short of an edge is reported, with how far", function()
  for _, gap in ipairs { 0.4, 0.7, 1.9, 2.1 } do
    local world = wb.world {}
    parts.road(world)
    local side = parts.road(world, { points = { { 50, 3 + gap }, { 50, 80 } } })
    local misses = problems(world, "missed_junction")
    equal(#misses, gap > 0.5 and gap < 2 and 1 or 0)
    if misses[1] then
      equal(misses[1].road, side)
      says(misses[1], gap .. " m short")
    end
  end
end)

test("an end that runs beside an edge, lies above it or joins another road is not short of it", function()
  for _, roads in ipairs {
    { { { 20, 4.5 }, { 80, 4.5 } } },
    { { { 50, 6, 4 }, { 50, 6, 80 } } },
    { { { 50, 4.5 }, { 50, 80 } }, { { 20, 4.5 }, { 80, 4.5 } } },
  } do
    local world = wb.world {}
    parts.road(world)
    for _, points in ipairs(roads) do
      parts.road(world, { profile = wb.profile { center = parts.strip(parts.asphalt, 1) }, points = points })
    end
    equal(#problems(world, "missed_junction"), 0)
  end
end)

test("an end that its grade keeps far off the ground is reported", function()
  local world = wb.world {}
  world:terrain { height = 0.3 * f.x }
  local road = parts.road(world, { max_grade = 10, points = { { 0, 0 }, { 200, 0 } } })
  -- The ground rises 60 m and the road 20 m, which leaves half the rest at each end.
  local stranded = problems(world, "off_ground")
  equal({ #stranded, stranded[1].road }, { 2, road })
  near(tonumber(stranded[1].message:match "starts ([%d.]+) m above"), 20, 0.2)
  near(tonumber(stranded[2].message:match "ends ([%d.]+) m below"), 20, 0.2)
  local onward = parts.road(world, { after = road, points = { { 260, 45, 0 } } })
  equal(#problems(world, "off_ground"), 1, "an end that leads on is not stranded")
  onward:remove()
  for _, keys in ipairs { { max_grade = 31 }, { max_grade = 10, points = { { 0, 20, 0 }, { 200, 39, 0 } } } } do
    road:update(keys)
    equal(#world:problems(), 0)
  end
end)

test("two pinned points may have any grade between them, unless a limit is given", function()
  for _, case in ipairs { { 35, nil, 0 }, { 100, nil, 0 }, { 50, 60, 0 }, { 35, 30, 1 } } do
    local world = wb.world {}
    parts.road(world, { max_grade = case[2], points = { { 0, 0, 0 }, { 100, case[1], 0 } } })
    equal(#problems(world, "steep_grade"), case[3])
  end
end)
