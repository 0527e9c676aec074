-- Sections and profiles of known sizes, for the tests of the bindings.
local wb = require "wayberm"

local parts = {}

parts.asphalt = wb.material { name = "asphalt", grip = 0.9 }
parts.concrete = wb.material { name = "concrete", grip = 0.8 }
parts.post = wb.model { name = "post", parts = { { box = { 0.2, 2, 0.2 } } } }

function parts.strip(material, width, rise)
  return wb.section { surfaces = { { material = material, points = { { 0, 0 }, { width, rise or 0 } } } } }
end

parts.lane = parts.strip(parts.asphalt, 3):with { name = "lane", lanes = { { from = 0, to = 3 } } }
parts.ramp = parts.strip(parts.concrete, 2, 1):with { name = "ramp" }
parts.narrow = wb.profile { name = "narrow", left = { parts.lane }, right = { parts.lane } }
parts.wide = parts.narrow:with { name = "wide", right = { parts.lane, parts.ramp } }

-- A road along +X from the origin, 100 m long, unless `keys` says otherwise.
function parts.road(world, keys)
  keys = keys or {}
  keys.profile = keys.profile or parts.narrow
  keys.points = keys.points or { { 0, 0, 0 }, { 100, 0, 0 } }
  return world:road(keys)
end

function parts.square(half)
  return { { -half, -half }, { half, -half }, { half, half }, { -half, half } }
end

-- Those of one code.
function parts.problems(world, code)
  local list = {}
  for _, problem in ipairs(world:problems()) do
    list[#list + 1] = problem.code == code and problem or nil
  end
  return list
end

-- What is alive once nothing unused is left.
function parts.settle(world)
  for _ = 1, 3 do
    collectgarbage()
    if world then
      world:wait()
    end
  end
  return wb.resources()
end

return parts
