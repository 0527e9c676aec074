-- A hundred winding streets of 1 km. Each subject takes a count of calls, and visits places all over them.
local wb = require "wayberm"

local function strip(points, lanes)
  return wb.section { surfaces = { { material = wb.material {}, points = points } }, lanes = lanes }
end
local side = {
  strip({ { 0, 0 }, { 3.5, -0.07 } }, { { from = 0, to = 3.5 } }),
  strip { { 0, 0 }, { 0, 0.15 }, { 2, 0.15 } },
}
local street, world = wb.profile { left = side, right = side }, wb.world {}
local roads, xs, zs = {}, {}, {}
for i = 1, 100 do
  local points = {}
  for k = 0, 10 do
    points[k + 1] = { 100 * k, k % 3, 60 * i + 15 * math.sin(k + i) }
  end
  roads[i] = world:road { profile = street, points = points }
end
for i = 1, 4096 do
  local place = roads[math.random(100)]:at(1000 * math.random(), 10 * math.random() - 5).position
  xs[i], zs[i] = place.x, place.z
end

function _G.probe(calls)
  for i = 1, calls do
    assert(world:probe(xs[i % 4096 + 1], zs[i % 4096 + 1]).grip == 1)
  end
end

function _G.raycast(calls)
  local down = wb.vec3(0, -1, 0)
  for i = 1, calls do
    assert(world:raycast(wb.vec3(xs[i % 4096 + 1], 9, zs[i % 4096 + 1]), down, 20))
  end
end

function _G.at(calls)
  for i = 1, calls do
    roads[i % 100 + 1]:at(i % 997, 1)
  end
end
