-- What the tests of routes and maps share: driving along a line, and along every lane of a world.
local driving = {}

-- Metres. A line follows the true curve of a road, and the mesh its chords.
local MESH_ERROR = 0.04

local function fail(line, s, what)
  local here = line:at(s).position
  error(("at %.2f of %.2f m (%.2f, %.2f, %.2f): %s"):format(s, line.length, here.x, here.y, here.z, what), 0)
end

--- The line lies on the ground of roads, is measured truly, and turns by at most `sharpest` radians a metre.
function driving.check_line(world, line, sharpest)
  local steps = math.ceil(line.length)
  local before = line:at(0)
  for i = 1, steps do
    local s, step = line.length * i / steps, line.length / steps
    local here = line:at(s)
    local position = here.position
    local ground = world:probe(position.x, position.z, position.y + 1)
    if not (ground and (ground.road or ground.junction) and math.abs(ground.height - position.y) < MESH_ERROR) then
      fail(line, s, ground and ("off the road, whose height is %.2f"):format(ground.height) or "over nothing")
    end
    local abreast = here.road and here.road:at(here.road_s)
    if abreast and math.abs((abreast.position - position):dot(abreast.forward)) > 2 then
      fail(line, s, ("not beside s = %.2f of its road"):format(here.road_s))
    end
    local moved = position - before.position
    if math.abs(moved:length() - step) > 0.02 then
      fail(line, s, ("%.3f m on in a step of %.3f"):format(moved:length(), step))
    end
    local turn = math.abs(before.forward:cross(here.forward).y)
    if before.forward:dot(here.forward) < 0 or turn > (sharpest or 0.5) * math.max(step, 0.1) then
      fail(line, s, ("a kink of %.2f"):format(turn))
    end
    before = here
  end
end

--- Each lane passes `check_line`, and those that follow it start where it ends. Gives how many there are.
function driving.check_lanes(world, keys, sharpest)
  local lanes = world:lanes(keys)
  for _, lane in ipairs(lanes) do
    driving.check_line(world, lane, sharpest)
    for _, following in ipairs(lane.next) do
      local gap = (following:at(0).position - lane:at(lane.length).position):length()
      if gap > 0.05 then
        fail(lane, lane.length, ("the next lane starts %.2f m away"):format(gap))
      end
    end
  end
  return #lanes
end

return driving
