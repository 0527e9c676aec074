-- Level sections of known widths, and ways to measure them on a road along +X, whose right is +Z.
local wb = require "wayberm"

local strips = {}

strips.asphalt = wb.material { name = "asphalt" }
strips.paving = wb.material { name = "paving", color = "#b0a090" }
strips.white = wb.material { name = "white", color = "#ffffff" }

--- A flat section with a material of its own.
function strips.flat(name, width, keys)
  keys = keys or {}
  keys.name = name
  keys.surfaces = { { material = wb.material { name = name }, points = { { 0, 0 }, { width, 0 } } } }
  return wb.section(keys)
end

strips.lane = wb.section {
  name = "plain lane",
  role = "lane",
  surfaces = { { material = strips.asphalt, points = { { 0, 0 }, { 3.5, 0 } } } },
  markings = { { material = strips.white, at = 0.1, dash = { 3, 6 } } },
  lanes = { { from = 0, to = 3.5 } },
}
strips.pavement = wb.section {
  name = "pavement",
  role = "footway",
  surfaces = { { material = strips.paving, points = { { 0, 0 }, { 0, 0.15 }, { 2, 0.15 } } } },
  lanes = { { from = 0, to = 2, kind = "foot", direction = "both" } },
}
strips.shoulder = strips.flat("hard strip", 1, { role = "shoulder" })
strips.trap = strips.flat("trap", 4)

--- A profile with these sections on each side.
function strips.even(...)
  return wb.profile { left = { ... }, right = { ... } }
end

strips.plain = strips.even(strips.lane)
strips.shouldered = strips.even(strips.lane, strips.shoulder)

--- Gives a road and its world. It is 400 m long unless `keys` has points.
function strips.road(keys, world)
  world = world or wb.world {}
  keys.profile = keys.profile or strips.shouldered
  keys.points = keys.points or { { 0, 0, 0 }, { 400, 0, 0 } }
  return world:road(keys), world
end

--- A road of 400 m with a transition that ends at 200.
function strips.change(from, to, transition, pairs)
  local middle = { 200, 0, 0, profile = to, transition = transition, pairs = pairs }
  return strips.road { profile = from, points = { { 0, 0, 0 }, middle, { 400, 0, 0 } } }
end

--- The names of the sections at `s`, from left to right.
function strips.names(road, s)
  local names = {}
  for i, place in ipairs(road:layout(s)) do
    names[i] = place.section.name
  end
  return table.concat(names, ", ")
end

--- How much of the right side, or with `side` -1 of the left, a section has at `s`.
function strips.width(road, s, section, side)
  local width = 0
  for _, place in ipairs(road:layout(s)) do
    if place.section == section and (place.outer - place.inner) * (side or 1) > 0 then
      width = width + math.abs(place.outer - place.inner)
    end
  end
  return width
end

--- The same for the right side, as probes 5 cm apart find it.
function strips.probed(world, x, section)
  local count = 0
  for z = 0.025, 16, 0.05 do
    local ground = world:probe(x, z)
    count = count + (ground and ground.section == section and 1 or 0)
  end
  return count * 0.05
end

--- The codes of a world's problems.
function strips.problems(world)
  local codes = {}
  for i, problem in ipairs(world:problems()) do
    codes[i] = problem.code
  end
  return codes
end

--- A closed road through twelve points of a circle, which turns right.
function strips.ring(radius, keys)
  keys.closed, keys.points = true, {}
  for i = 0, 11 do
    keys.points[i + 1] = { radius * math.sin(i * math.pi / 6), 0, -radius * math.cos(i * math.pi / 6) }
  end
  return strips.road(keys)
end

return strips
