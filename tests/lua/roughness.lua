-- How smooth a world is to drive on.
local roughness = {}

--- The steepest grade of the ground under any lane, and the most that it changes from one metre to the next.
function roughness.of_lanes(world)
  local steepest, sharpest = 0, 0
  for _, lane in ipairs(world:lanes { kind = "car" }) do
    local heights = {}
    for s = 0.1, lane.length - 0.1 do
      local p, n = lane:at(s).position, #heights + 1
      heights[n] = world:probe(p.x, p.z, p.y + 1).height
      steepest = math.max(steepest, n > 1 and math.abs(heights[n] - heights[n - 1]) or 0)
      sharpest = math.max(sharpest, n > 2 and math.abs(heights[n] - 2 * heights[n - 1] + heights[n - 2]) or 0)
    end
  end
  return steepest, sharpest
end

--- Rise over run, of a road as it is built.
function roughness.grade(road, s)
  local forward = road:at(s).forward
  return math.abs(forward.y) / math.sqrt(1 - forward.y ^ 2)
end

--- The steepest grade of a road, from `from` on.
function roughness.steepest(road, from)
  local steepest = 0
  for s = from or 0, road.length, 0.5 do
    steepest = math.max(steepest, roughness.grade(road, s))
  end
  return steepest
end

-- Where two crossfalls of 2% meet in a crown or a gutter, with a little to spare.
roughness.CROWN = 0.05

return roughness
