-- no-tsan
-- Junctions on hills, whose heights are solved in groups.
local check = require "check"
local kerbs = require "kerbs"
local parts = require "parts"
local roughness = require "roughness"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near
local f, problems = wb.field, parts.problems

-- The default max_grade, and what a road may pass it by unreported.
local LIMIT, SLACK = 0.12, 0.025

local function world_on(height)
  local world = wb.world {}
  world:terrain { height = height }
  return world
end

local function street(world, points, keys)
  keys = keys or {}
  keys.profile, keys.points = keys.profile or "stock:street", points
  return world:road(keys)
end

local function height(road, s) return road:at(s).position.y end

--- Two streets along a hillside, and a link straight up between them.
local function ladder(slope, apart)
  local world = world_on(slope * f.z)
  local lower = street(world, { { -150, 0 }, { 150, 0 } })
  local upper = street(world, { { -150, apart }, { 150, apart } })
  return world, street(world, { { 0, 0 }, { 0, apart } }), lower, upper
end

test("two streets move towards each other until their link keeps its grade", function()
  for _, case in ipairs { { 0.15, 30 }, { 0.2, 20 }, { 0.18, 60 }, { -0.25, 25 } } do
    local world, link, lower, upper = ladder(case[1], case[2])
    for _, road in ipairs { link, lower, upper } do
      near(roughness.steepest(road), 0, LIMIT + SLACK, "the steepest grade")
    end
    -- Each takes half of what the link cannot climb, and is on the terrain again within 100 m.
    near(height(lower, 150), case[1] * case[2] - height(upper, 150), 0.05)
    near(height(lower, 50), 0, 0.001)
    equal(kerbs.drive(world), 12)
    equal(world:problems(), {})
  end
end)

test("a major road keeps its line where the link can keep its grade alone", function()
  local _, link, lower, upper = ladder(0.08, 60)
  near(roughness.steepest(link), 0, LIMIT + 0.01)
  for s = 0, 300, 5 do
    near(height(lower, s), 0, 0.001)
    near(height(upper, s), 4.8, 0.001)
  end
end)

test("a road that moves keeps its line in plan and its length, and bends in vertical curves", function()
  local _, _, moved = ladder(0.2, 20)
  assert(height(moved, 150) > 0.5)
  near(moved.length, 300, 1e-6)
  for s = 1, 299 do
    local place = moved:at(s).position
    near(place.x, s - 150, 1e-6)
    near(place.z, 0, 1e-6)
    -- A radius of 100 m. Within the junction the height is that of its triangles.
    if math.abs(s - 150) > 20 then
      near(height(moved, s - 1) - 2 * place.y + height(moved, s + 1), 0, 1 / 100)
    end
  end
end)

test("a road that follows the terrain gives way before one that is pinned", function()
  local world = world_on(0.2 * f.z)
  local pinned = street(world, { { -150, 0, 0 }, { 150, 0, 0 } })
  local free = street(world, { { -150, 25 }, { 150, 25 } })
  local link = street(world, { { 0, 0 }, { 0, 25 } })
  near(height(pinned, 150), 0, 0.02)
  near(roughness.steepest(link), 0, LIMIT + SLACK)
  assert(height(free, 150) < 25 * (LIMIT + SLACK))
end)

test("pinned points are kept, and a grade that they force is reported with no max_grade given", function()
  local world = world_on(0.2 * f.z)
  local lower = street(world, { { -150, 0 }, { 0, 0, 0 }, { 150, 0 } })
  local upper = street(world, { { -150, 25 }, { 0, 4.5, 25 }, { 150, 25 } })
  local link = street(world, { { 0, 0 }, { 0, 25 } })
  near(height(lower, lower.length / 2), 0, 0.1)
  near(height(upper, upper.length / 2), 4.5, 0.1)
  local steep = problems(world, "steep_grade")
  equal({ #steep, steep[1].road }, { 1, link })
  -- It climbs 4.5 m in 25 m.
  assert(tonumber(steep[1].message:match "about (%d+)%%") >= 18)
end)

test("a roundabout on a hillside drives well all the way round", function()
  for _, radius in ipairs { 12, 30 } do
    local world = world_on(0.17 * f.x + 0.06 * f.z)
    local ring = {}
    for i = 1, 8 do
      ring[i] = { radius * math.cos(-i * math.pi / 4), radius * math.sin(-i * math.pi / 4) }
    end
    street(world, ring, { profile = "stock:ramp", closed = true })
    for i = 1, 7, 2 do
      street(world, { ring[i], { ring[i][1] * (1 + 60 / radius), ring[i][2] * (1 + 60 / radius) } })
    end
    assert(kerbs.drive(world) >= 12)
    near(roughness.of_lanes(world), 0, 0.2)
  end
end)

test("a side road is not led up a steep bank", function()
  local world = wb.world {}
  street(world, { { -150, 0, 0 }, { 150, 0, 0 } }, { profile = "stock:race_track", bank = 18 })
  street(world, { { 0, 0, 0 }, { 0, 0, 90 } })
  kerbs.drive(world)
  near(roughness.of_lanes(world), 0, 0.2)
end)

test("a road that may be steep stays as it is, and banks the side road", function()
  local world = world_on(0.22 * f.x)
  local steep = street(world, { { -100, 0 }, { 100, 0 } }, { max_grade = 22.5 })
  street(world, { { 0, 0 }, { 0, 60 } })
  for s = 0, steep.length, 5 do
    near(height(steep, s), 0.22 * steep:at(s).position.x, 0.02)
  end
  equal(world:problems(), {})
end)

--- The points of the streets of a grid, with blocks of about 45 m.
local function grid(count)
  local plans = {}
  for i = 0, count - 1 do
    local at, last = 45 * i + i * i % 7, 45 * count
    plans[#plans + 1] = { { -40, at }, { last, at } }
    plans[#plans + 1] = { { at, -40 }, { at, last } }
  end
  return plans
end

local function hills(seed) return f.perlin { wavelength = 260, octaves = 4, seed = seed } * 30 end

local function heights_of(roads)
  local list = {}
  for i, road in pairs(roads) do
    list[i] = {}
    for s = 0, road.length, 6 do
      table.insert(list[i], height(road, s))
    end
  end
  return list
end

test("a town of more junctions than a group holds is the same after any edits as when built afresh", function()
  local plans, world, roads = grid(6), world_on(hills(4)), {}
  local lane = { profile = "stock:country_lane" }
  for edit = 1, 30 do
    local i = edit <= #plans and edit * 5 % #plans + 1 or math.random(#plans)
    if not roads[i] then
      roads[i] = street(world, plans[i], lane)
    elseif edit % 2 == 0 then
      roads[i]:remove()
      roads[i] = nil
    else
      plans[i][2] = { plans[i][2][1] + math.random(-9, 9), plans[i][2][2] + math.random(-9, 9) }
      roads[i]:update { points = plans[i] }
    end
    local edited, fresh, twins = heights_of(roads), world_on(hills(4)), {}
    for k = #plans, 1, -1 do
      twins[k] = roads[k] and street(fresh, plans[k], lane)
    end
    equal(edited, heights_of(twins), "the heights after edit " .. edit)
  end
end)

test("an edit moves no junction far along a chain of short links", function()
  local world = world_on(0.17 * f.z)
  local lower = street(world, { { -50, 0 }, { 2050, 0 } })
  street(world, { { -50, 30 }, { 2050, 30 } })
  for x = 40, 2000, 40 do
    street(world, { { x, 0 }, { x, 30 } })
  end
  local before = heights_of({ lower })[1]
  street(world, { { 0, 0 }, { 0, 30 } })
  local after = heights_of({ lower })[1]
  assert(after[9] ~= before[9])
  -- A group has up to 16 junctions, which are 8 of these links.
  for i = 600 // 6, #before do
    equal(after[i], before[i])
  end
  near(roughness.of_lanes(world), 0, 0.22)
end)

test("a road that ends over another is reported with the gap that is built", function()
  local world, _, lower = ladder(0.2, 20)
  local lift = height(lower, 175)
  assert(lift > 0.3)
  -- A hillock 24 m high keeps this one up.
  world:terrain { height = 0.2 * f.z + 24 * f.below(f.z, -12, 4) }
  local stray = street(world, { { 25, -70 }, { 25, 0 } }, { max_grade = 1 })
  local misses = problems(world, "missed_junction")
  equal({ #misses, misses[1].road }, { 1, stray })
  near(tonumber(misses[1].message:match "([%d.]+) m above"), height(stray, stray.length) - height(lower, 175), 0.06)
end)

test("a crossing is too low, or high enough, by the heights that are built", function()
  for _, case in ipairs { { 4, 2.4, 0 }, { 5, -2.4, 1 } } do
    local world = wb.world {}
    street(world, { { -80, -case[1], 15 }, { 80, -case[1], 15 } }, { profile = "stock:country_lane" })
    local upper = street(world, { { 0, 0 }, { 0, 100 } }, { profile = "stock:country_lane" })
    equal(#problems(world, "missed_junction"), 1 - case[3])
    -- This pulls the start of the upper road up or down.
    street(world, { { -80, case[2], 0 }, { 0, case[2], 0 }, { 80, case[2], 0 } }, { profile = "stock:country_lane" })
    local gap = height(upper, 15) + case[1]
    local reported = false
    for _, problem in ipairs(problems(world, "missed_junction")) do
      reported = reported or math.abs(problem.position.z - 15) < 1
    end
    assert(gap > 4.5 == (case[3] == 0), gap)
    equal(reported, case[3] == 1)
  end
end)

local RURAL = { "country_lane", "country_road", "mountain_road", "rally_track", "village_street" }

--- A main road, and three more that each start on an earlier one.
local function branching(seed)
  math.randomseed(seed)
  local world, roads = world_on(f.perlin { wavelength = 300, octaves = 5, seed = seed } * 50), {}
  local x, z, heading = -140, 0, 0
  for i = 1, 4 do
    local points = { { x, z } }
    for _ = 1, i == 1 and 5 or 2 do
      x, z = x + 55 * math.cos(heading), z + 55 * math.sin(heading)
      points[#points + 1], heading = { x, z }, heading + math.random(-20, 20) / 60
    end
    roads[i] = street(world, points, { profile = "stock:" .. RURAL[math.random(#RURAL)], bank = "auto" })
    local start = roads[1]:at(50 * i + math.random(30))
    x, z = start.position.x, start.position.z
    heading = math.atan(start.forward.z, start.forward.x) + (-1) ^ i * math.random(60, 120) / 60
  end
  return world
end

test("roads that branch on rough hills drive well, and are steep only where that is reported", function()
  local turns = 0
  for seed = 1, 25 do
    local world = branching(seed)
    turns = turns + kerbs.drive(world)
    near(roughness.of_lanes(world), 0, 0.25, "the steepest grade of seed " .. seed)
    local steep = {}
    for _, problem in ipairs(problems(world, "steep_grade")) do
      steep[problem.road] = true
    end
    for _, road in ipairs(world:roads()) do
      for s = 2, road.length - 2, 2 do
        local grade = math.abs(height(road, s + 2) - height(road, s - 2)) / 4
        assert(steep[road] or grade < LIMIT + SLACK + 0.01, ("seed %d has a grade of %g"):format(seed, grade))
      end
    end
  end
  assert(turns > 25 * 12)
end)
