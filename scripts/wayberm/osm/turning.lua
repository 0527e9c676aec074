-- Turning circles and turning loops at dead ends. Each is a level one-way ring, so that its ground, its kerb and the
-- way round it come from an ordinary junction. A circle's lane is so wide that it leaves only room for a drain.
local graph = require "wayberm.osm.graph"
local values = require "wayberm.osm.values"
local variants = require "wayberm.osm.variants"

-- Metres.
local SMALLEST, LARGEST = 12, 60 -- diameters
local LOOP_LANE = 4.5
local SHORTEST_LEG = 4 -- of the street, between its last corner and the ring
local HOLE = 0.4 -- the radius that a circle's lane leaves, which a drain covers

-- The directions of a ring's points from its centre, as the cosine and the sine of their angle from the street.
local ROOT = math.sqrt(0.5)
local COSINES, SINES = { 1, ROOT, 0, -ROOT, -1, -ROOT, 0, ROOT }, { 0, ROOT, 1, ROOT, 0, -ROOT, -1, -ROOT }

local turning = {}

---Metres across the carriageway, by the node's `highway`, where it has no `diameter`.
---@type table<string, number>
turning.diameters = { turning_circle = 18, turning_loop = 22 }

---What lies in the middle of a circle.
---@type wayberm.AnyModel
turning.drain = "stock:manhole"

---What a loop has round its island.
---@type wayberm.AnySection[]
turning.island = { "stock:kerb" }

local function is_car_lane(section)
  local lane = (variants.get(section).lanes or {})[1]
  return lane and (lane.kind or "car") == "car"
end

---The section of a street's lane, and what it has beyond its carriageway on one side.
local function parts_of(profile, side)
  local lane, border = profile.center and is_car_lane(profile.center) and profile.center, {}
  for _, section in ipairs(profile[side] or {}) do
    local role = variants.get(section).role
    lane = is_car_lane(section) and section or lane
    border[#border + 1] = not is_car_lane(section) and role ~= "parking" and role ~= "bicycle" and section or nil
  end
  return lane, border
end

local function profile_of(keys, is_start, drive_on, width, has_island)
  local profile = keys.profile
  for _, point in ipairs(is_start and {} or keys.points) do
    profile = point.profile or profile
  end
  local lane, border = parts_of(variants.get(profile), is_start and values.opposite[drive_on] or drive_on)
  return lane
    and variants.profile {
      name = "turning place",
      center = variants.section(lane, { direction = "forward", width = width, paint = false, is_level = true }),
      [drive_on] = border,
      [values.opposite[drive_on]] = has_island and turning.island or {},
    }
end

---Takes the end of the street back to the ring, as far as its last leg allows, and gives the ring's points.
local function lay_ring(points, is_start, radius, drive_on)
  local tip, before = points[is_start and 1 or #points], points[is_start and 2 or #points - 1]
  local x, z = before[1] - tip[1], before[2] - tip[2]
  local leg = math.sqrt(x * x + z * z)
  local back = math.max(math.min(radius, leg / 2 - SHORTEST_LEG), 0)
  x, z = x / leg, z / leg
  tip[1], tip[2] = tip[1] + back * x, tip[2] + back * z
  local ring, turn = {}, drive_on == "left" and -1 or 1
  for i, cosine in ipairs(COSINES) do
    local ahead, aside = radius * (cosine - 1), radius * SINES[i] * turn
    ring[i] = { tip[1] + ahead * x + aside * z, tip[2] + ahead * z - aside * x }
  end
  ring[1].node = tip.node
  return ring
end

local function add_ring(import, road, index, later)
  local node, keys, drive_on = road.nodes[index], road.keys, import.world.drive_on or "right"
  local diameter = values.length(node.tags.diameter) or turning.diameters[node.tags.highway]
  local outer, has_island = math.min(math.max(diameter, SMALLEST), LARGEST) / 2, node.tags.highway == "turning_loop"
  local width = has_island and LOOP_LANE or outer - HOLE
  local profile = profile_of(keys, index == 1, drive_on, width, has_island)
  if not profile then
    return
  end
  local points = lay_ring(keys.points, index == 1, outer - width / 2, drive_on)
  local ring = { name = keys.name, profile = profile, points = points, closed = true, level = keys.level }
  ring.grade_line, ring.max_grade, ring.rank, ring.speed_limit = keys.grade_line, 0, keys.rank, keys.speed_limit
  ring.rules = { { at = 0, control = "priority" } }
  for _, rule in ipairs(keys.rules or {}) do
    local reaches = rule.closed and not rule.at and not rule[index == 1 and "from" or "to"]
    ring.rules[#ring.rules + 1] = reaches and { closed = true, kinds = rule.kinds } or nil
  end
  local direction = index == 1 and "backward" or "forward"
  graph.add_rule(road, { at = { points[1][1], points[1][2] }, direction = direction, control = "priority", island = 0 })
  table.insert(import.roads, ring)
  table.insert(import.tags, node.way.tags)
  local number, inward = #import.roads, (drive_on == "left" and 1 or -1) * (outer - width / 2)
  table.insert(later.jobs, function(roads)
    return has_island or import.world:place { model = turning.drain, road = roads[number], s = 0, offset = inward }
  end)
end

---@param network wayberm.osm.Graph
---@param import wayberm.Import
---@param later wayberm.osm.Furniture
function turning.apply(network, import, later)
  for _, road in ipairs(network.roads) do
    for _, index in ipairs(road.rank and { 1, #road.nodes } or {}) do
      local node = road.nodes[index]
      local is_wanted = node.tags and turning.diameters[node.tags.highway] and not values.is_one_way(node.way.tags)
      if is_wanted and #network:arms_at(node, -math.huge) == 1 then
        add_ring(import, road, index, later)
      end
    end
  end
end

return turning
