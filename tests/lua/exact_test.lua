-- Roads by exact geometry: plans, cubics and lane sections.
local check = require "check"
local strips = require "strips"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local lane, pavement = strips.lane, strips.pavement

local function exact(keys)
  local world = wb.world {}
  keys.profile = not keys.lane_sections and strips.plain or nil
  keys.plan = keys.plan or { { length = 100 } }
  return world:road(keys), world
end

local function at(road, distance, offset)
  return road:at(road:s_at(distance), offset)
end

--- The offsets of the lanes for cars that cross x on a road along +X, from left to right.
local function lanes_at(world, x)
  local found = {}
  for _, each in ipairs(world:lanes()) do
    for i = 1, 100 do
      local a, b = each:at(each.length * (i - 1) / 100).position, each:at(each.length * i / 100).position
      if (a.x <= x) ~= (b.x <= x) then
        found[#found + 1] = a.z + (b.z - a.z) * (x - a.x) / (b.x - a.x)
      end
    end
  end
  table.sort(found)
  return found
end

test("segments follow one another", function()
  local road = exact { plan = { { length = 50, start = { 10, 20 } }, { length = 10 * math.pi, curvature = 1 / 20 } } }
  near(road.length, 50 + 10 * math.pi, 1e-6)
  near(road:at(road.length).position, { 80, 0, 40 }, 1e-9)
  near(road:at(60).curvature, 1 / 20)
  near(exact({ plan = { { length = 10, heading = 90 } } }):at(10).position, { 0, 0, -10 })
end)

test("a spiral ends where the Fresnel integrals say", function()
  local road = exact { plan = { { length = 100, curvature = { 0, math.pi / 100 } } } }
  near(road:at(100).position, { 77.98934003768228, 0, 43.82591473903548 }, 1e-6)
end)

test("a cubic keeps to its curve, by its length", function()
  local parabola = exact { plan = { { length = 60, v = { 0, 0, 0.01 } } } }
  for distance = 0, 60, 7.5 do
    local place = at(parabola, distance).position
    local slope = 0.02 * place.x
    local root = math.sqrt(1 + slope * slope)
    near(place.z, 0.01 * place.x ^ 2, 1e-3)
    near((slope * root + math.log(slope + root)) / 0.04, distance, 1e-3)
  end
  local uneven = exact { plan = { { length = 100, u = { 0, 0, 100 }, v = { 0 } } } }
  near(at(uneven, 30).position, { 30, 0, 0 }, 1e-6)
  local by_length = exact { plan = { { length = 50, u = { 0, 1 }, v = { 0, 0, 0, 1e-4 }, by_length = true } } }
  near(at(by_length, 50).position, { 50, 0, 12.5 }, 1e-6)
end)

test("a kink and a gap are mended, and distances stay true beyond them", function()
  local road, world =
    exact { plan = { { length = 50 }, { length = 50, heading = -10 }, { length = 40, start = { 99.3, 8.9 } } } }
  near(at(road, 40).position, { 40, 0, 0 }, 1e-6)
  near(at(road, 75).position, { 50 + 25 * math.cos(math.rad(10)), 0, 25 * math.sin(math.rad(10)) }, 1e-5)
  near(at(road, 50).position, { 50, 0, 0 }, 0.05)
  equal(world:problems(), {})
end)

test("elevation and superelevation are read by distance, and s is longer", function()
  local road = exact {
    elevation = { { 0, 5, 0.1 }, { 50, 10, 0.1, -0.001 } },
    superelevation = { { 20, 0, 0.002 } },
  }
  near(road:s_at(50), 50 * math.sqrt(1.01), 1e-5)
  near(road:distance_at(road:s_at(77)), 77, 1e-4)
  equal({ road:s_at(-1), road:s_at(1e9), road:distance_at(1e9) }, { 0, road.length, 100 })
  near(at(road, 80).position, { 80, 12.1, 0 }, 1e-4)
  near(at(road, 10).right.y, 0)
  near(at(road, 100).right.y, -math.sin(0.16), 1e-4)
end)

test("a plan with no elevation follows the terrain", function()
  local world = wb.world {}
  world:terrain { height = 7 }
  local circle = { length = 100 * math.pi, curvature = 0.02 }
  local road = world:road { profile = strips.plain, plan = { circle }, closed = true }
  near(road:at(40).position.y, 7, 1e-6)
  equal(world:problems(), {})
end)

test("a lane section sizes its profile", function()
  local road, world = exact {
    offset = { { 0, 1, 0.01 } },
    lane_sections = {
      {
        profile = strips.even(lane, pavement),
        left = { 3, { width = 4, rise = 0.2 } },
        right = { { width = { { 0, 3 }, { 20, 3, 0, 3 / 1600, -2 / 64000 }, { 60, 4 } } } },
      },
    },
  }
  for _, case in ipairs { { 10, 3 }, { 30, 3.15625 }, { 40, 3.5 }, { 90, 4 } } do
    local x, width = case[1], case[2]
    near(road:at(x).right_width, 1 + x / 100 + width + 2, 0.01, "the right side at " .. x)
    near(road:at(x).left_width, 6 - x / 100, 0.01, "the left side at " .. x)
    near(lanes_at(world, x)[2], 1 + x / 100 + width / 2, 0.03, "the lane at " .. x)
  end
  near(road:at(0, -4).position.y, 0.25, 0.002)
end)

test("a level section stays level on a bank", function()
  local road = exact {
    superelevation = 0.2,
    lane_sections = { { profile = strips.shouldered, right = { false, { width = 3, level = true } } } },
  }
  near(road:at(50, 6).position.y, road:at(50, 3.5).position.y, 0.003)
end)

test("lanes go straight on from one lane section to the next", function()
  local wide = wb.profile { left = { lane }, right = { lane, lane } }
  local opening = { width = { { 0, 0, 0, 10.5 / 400, -7 / 8000 }, { 20, 3.5 } } }
  local road, world = exact {
    lane_sections = {
      { profile = strips.plain },
      { distance = 30, profile = wide, right = { opening } },
      { distance = 70, profile = wb.profile { left = { lane }, right = { lane, lane, pavement } } },
      { distance = 99.99, profile = strips.plain },
    },
  }
  equal(strips.names(road, 100), "plain lane, plain lane, plain lane, pavement")
  equal(strips.names(road, 70.2), strips.names(road, 100))
  for _, x in ipairs { 50.5, 69.9, 70.1, 75 } do
    near(lanes_at(world, x)[2], 1.75, 0.01)
    near(lanes_at(world, x)[3], 5.25, 0.01)
  end
  assert(world:route({ 1, 1.75 }, { 99, 5.25 }))
  equal(world:problems(), {})
end)

test("a bend takes only the outermost ground", function()
  local road, world = exact {
    plan = { { length = 20 }, { length = 7, curvature = 1 / 4.5 }, { length = 20 } },
    lane_sections = { { profile = strips.even(lane, pavement) } },
  }
  near(road:at(23).right_width, 4.41, 0.01)
  near(strips.width(road, 23, lane), 3.5, 0.002)
  near(road:at(5).right_width, 5.5, 0.002)
  equal(world:problems(), {})
end)

test("an exact road takes edits", function()
  local road = exact { plan = { { length = 400 } }, lane_sections = { { profile = strips.plain, right = { 3 } } } }
  road:update {
    stretches = {
      { from = 100, to = 150, right = { insert = strips.trap } },
      { from = 280, to = 300, profile = strips.shouldered },
    },
  }
  for s, width in pairs { [10] = 3, [120] = 7, [290] = 4.5, [399] = 3 } do
    near(road:at(s).right_width, width, 0.002, "the right side at " .. s)
  end
  near(road:update({ stretches = {}, profile = strips.shouldered }):at(10).right_width, 4.5)
  near(road:update({ points = { { 0, 0 }, { 0, 50 } } }).length, 50)
end)

test("a section may be nothing but a line", function()
  local double = wb.section { markings = { { at = -0.15 }, { at = 0.15 } } }
  local road = exact { lane_sections = { { profile = strips.plain:with { center = double } } } }
  equal({ double.width, road:at(5).right_width }, { 0, 3.5 })
end)

test("faults name their place", function()
  local function refuses(keys, ...)
    fails(function() exact(keys) end, ...)
  end
  refuses({ plan = { { length = 0 } } }, "plan", "needs 0.05 m")
  refuses({ plan = { { length = 5 }, { length = -1 } } }, "plan[2].length")
  refuses({ plan = { { length = 1e4, curvature = 1 } } }, "plan[1].curvature", "limit")
  refuses({ plan = { { length = 5, curvature = 1, v = { 0 } } } }, "give one")
  refuses({ elevation = { { 10, 0 }, { 5, 0 } } }, "elevation[2].distance", "never fall")
  refuses({ superelevation = { { 0, 0, 1 } } }, "superelevation", "reaches 100")
  refuses({ offset = 1 }, "offset", "needs lane sections")
  refuses({ lane_sections = { { profile = strips.plain, left = { 3, 3 } } } }, "lane_sections[1].left", "2 sizes")
  refuses({ connects = true, nodes = { 1, 2 } }, "nodes", "both name its junction")
  fails(function() strips.road { elevation = 3 } end, "elevation", "needs a plan")
end)
