-- Small junctions, and ways to read their turns.
local wb = require "wayberm"

local kit = {}

--- A road along X and one along Z, which cross at the origin.
function kit.crossroads(along_x, along_z, world_keys)
  local world = wb.world(world_keys or {})
  local function road(keys, points)
    keys = type(keys) == "table" and keys or { profile = "stock:" .. keys }
    keys.points = keys.points or points
    return world:road(keys)
  end
  return world, road(along_x, { { -150, 0 }, { 150, 0 } }), road(along_z, { { 0, -150 }, { 0, 150 } })
end

--- The turns of a kind that come from a road, or with no road all of them.
function kit.turns(world, road, kind)
  local found = {}
  for _, lane in ipairs(world:lanes { kind = kind }) do
    local from = lane.previous[1]
    if lane.turn and (not road or (from and from.road == road)) then
      found[#found + 1] = lane
    end
  end
  return found
end

--- The distinct values of a key, sorted and joined.
function kit.values(lanes, key)
  local seen, list = {}, {}
  for _, lane in ipairs(lanes) do
    local value = tostring(lane[key])
    list[#list + 1] = not seen[value] and value or nil
    seen[value] = true
  end
  table.sort(list)
  return table.concat(list, " ")
end

--- The turn that drivers keep to, from the lane at a position.
function kit.turn_from(world, position, turn)
  local lane = world:lane(position)
  while lane.next[1].road do
    lane = lane.next[1]
  end
  for _, next in ipairs(lane.next) do
    if next.turn == turn and not next.changes_lane then
      return next
    end
  end
end

function kit.conflict(lane, other)
  for _, conflict in ipairs(lane.conflicts) do
    if conflict.lane == other then
      return conflict
    end
  end
end

--- The messages of a world's problems that have a code, one on each line.
function kit.messages(world, code)
  local found = {}
  for _, problem in ipairs(world:problems()) do
    found[#found + 1] = problem.code == code and problem.message or nil
  end
  return table.concat(found, "\n")
end

--- Three to five random arms, with random settings.
function kit.random_junction(seed, control)
  local world = wb.world { seed = seed, drive_on = seed % 3 == 0 and "left" or "right" }
  math.randomseed(seed)
  local names =
    { "street", "avenue", "village_street", "high_street", "tram_street", "country_road", "alley", "cycle_path" }
  local count = math.random(3, 5)
  for i = 1, count do
    local angle = 2 * math.pi * (i + 0.4 * math.random()) / count
    local far = { 90 * math.cos(angle), 90 * math.sin(angle) }
    local points = math.random(2) == 1 and { { 0, 0 }, far } or { far, { 0, 0 } }
    world:road { profile = "stock:" .. names[math.random(i < 3 and 5 or #names)], points = points }
  end
  world:junction { at = { 0, 0 }, control = control, crossings = seed % 2 == 0, u_turns = seed % 5 == 0 }
  return world
end

return kit
