-- What the tests of a junction's ground share: measuring it along lanes and straight lines.
local wb = require "wayberm"

local kerbs = {}

local STEP = 0.25

--- The ground's points every 25 cm along a line. One that is not on a road has `off` set.
local function ground_along(world, line)
  local points = {}
  for s = 0, line.length, STEP do
    local x, y, z = line:point(s)
    local ground = world:probe(x, z, y + 1.5)
    points[#points + 1] = { at = wb.vec3(x, ground and ground.height or y, z), off = not (ground and ground.section) }
  end
  return points
end

--- What is wrong with driving along a line, and where: a place off the road, something in the way, a step of over 3 cm,
--- or a change of grade of over 20 points from one metre to the next. Nothing if it drives well.
function kerbs.fault(world, line)
  local points = ground_along(world, line)
  local function rise(from, to) return points[to].at.y - points[from].at.y end
  for i = 5, #points - 4 do
    local here, own = points[i].at, rise(i - 1, i)
    if points[i].off then
      return "off the road", here
    elseif i % 4 == 0 and world:raycast(here + wb.vec3(0, 0.6, 0), points[i + 4].at - here, 1) then
      return "blocked", here
    elseif math.min(math.abs(own - rise(i - 2, i - 1)), math.abs(own - rise(i, i + 1))) > 0.03 then
      return "a step", here
    elseif math.abs(rise(i, i + 4) - rise(i - 4, i)) > 0.2 then
      return "a kink", here
    end
  end
end

--- Fails unless every lane for cars drives well. Gives how many of them are turns.
function kerbs.drive(world)
  local turns = 0
  for _, lane in ipairs(world:lanes { kind = "car" }) do
    local fault, place = kerbs.fault(world, lane)
    if fault then
      error(("%s at %.1f, %.1f"):format(fault, place.x, place.z), 2)
    end
    turns = turns + (lane.junction and 1 or 0)
  end
  return turns
end

--- Along a straight line between two places: the greatest rise or fall within 5 cm, and the set of materials.
function kerbs.walk(world, from, to)
  local steps = math.ceil(math.sqrt((to[1] - from[1]) ^ 2 + (to[2] - from[2]) ^ 2) / 0.05)
  local greatest, materials, last = 0, {}, nil
  for i = 0, steps do
    local x, z = from[1] + (to[1] - from[1]) * i / steps, from[2] + (to[2] - from[2]) * i / steps
    local ground = world:probe(x, z)
    if not (ground and ground.section) then
      error(("there is no road at %.2f, %.2f"):format(x, z), 2)
    end
    greatest, last = math.max(greatest, math.abs(ground.height - (last or ground.height))), ground.height
    materials[ground.material] = true
  end
  return greatest, materials
end

return kerbs
