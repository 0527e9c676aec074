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

-- Where two crossfalls of 2% meet in a crown or a gutter, with a little to spare.
roughness.CROWN = 0.05

return roughness
