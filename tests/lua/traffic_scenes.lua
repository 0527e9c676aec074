-- Road networks for the tests of traffic.
local wb = require "wayberm"

local scenes = {}

function scenes.ray(degrees, length)
  return { length * math.cos(math.rad(degrees)), length * math.sin(math.rad(degrees)) }
end

---A road along X and one along Z, which cross at the origin. The first has priority.
function scenes.crossroads(world, junction, profile)
  local main = world:road { profile = profile or "stock:street", points = { { -160, 0 }, { 160, 0 } }, rank = 2 }
  local side = world:road { profile = "stock:street", points = { { 0, -160 }, { 0, 160 } }, rank = 1 }
  junction = junction or {}
  junction.at = { 0, 0 }
  return main, side, world:junction(junction)
end

---So many blocks each way. Each street takes the next of the profiles, and runs `overhang` past the last corner.
function scenes.grid(world, blocks, size, profiles, overhang)
  local roads, near, far = {}, -(overhang or 0), blocks * size + (overhang or 0)
  for i = 0, blocks do
    local profile = profiles[i % #profiles + 1]
    roads[#roads + 1] = world:road { profile = profile, points = { { near, i * size }, { far, i * size } } }
    roads[#roads + 1] = world:road { profile = profile, points = { { i * size, near }, { i * size, far } } }
  end
  return roads
end

function scenes.roundabout(world, radius, profile, arms)
  local points = {}
  for i = 1, 12 do
    points[i] = scenes.ray(world.drive_on == "left" and 30 * i or -30 * i, radius)
  end
  profile = profile or wb.profile { center = "stock:ramp_lane", left = { "stock:kerb" }, right = { "stock:kerb" } }
  world:road { profile = profile, points = points, closed = true }
  for degrees = 0, 270, 90 do
    world:road { profile = arms or "stock:street", points = { scenes.ray(degrees, radius), scenes.ray(degrees, 170) } }
  end
end

return scenes
