-- Cuts a way where it runs on the ground of a road, and gives what is left the points of a road.
local wb = require "wayberm"

local lines = {}

---Metres. A way that stays on streets for longer runs along one, and does not just cross it.
lines.widest_street = 40

-- Metres: between samples near a road; how far off roads are looked for; and the nearest that two points may be.
local STEP, LOOKOUT, CLOSEST = 1.5, 12, 1.5
-- Metres by which a corner is cut.
local CORNER_CUT = 0.3
-- Metres: a street with its pavements, as far as one can tell before it is laid out.
local STREET_WIDTH = 13

---@class wayberm.osm.Sample
---@field place wayberm.Vec3
---@field distance number Along its way.
---@field node? integer
---@field near? wayberm.RoadNear The road that it has the least room from.
---@field room number Negative on that road.
---@field is_corner? boolean It is kept, though it is no node.
---@field above? number Pins it.

---@class wayberm.osm.Run
---@field [integer] wayberm.osm.Sample
---@field is_on_road boolean
---@field way? wayberm.Feature
---@field before? wayberm.osm.Run
---@field after? wayberm.osm.Run

---@param site wayberm.Site
---@param place wayberm.Vec3
---@param clearance_of fun(near: wayberm.RoadNear, place: wayberm.Vec3): number? Nil for a road that is not in the way.
---@return wayberm.osm.Sample
function lines.sample(site, place, clearance_of)
  local sample = { place = place, room = LOOKOUT / 2, distance = 0 }
  for _, near in ipairs(site.world:roads_near(place, LOOKOUT)) do
    local clearance = clearance_of(near, place)
    if clearance and near.distance - clearance < sample.room then
      sample.near, sample.room = near, near.distance - clearance
    end
  end
  return sample
end

---The runs of a way, which lie by turns on roads and off them.
---@param site wayberm.Site
---@param way wayberm.Feature
---@param clearance_of fun(near: wayberm.RoadNear, place: wayberm.Vec3): number?
---@return wayberm.osm.Run[]
function lines.split(site, way, clearance_of)
  local runs, passed = {}, 0
  local function add(place, distance, node)
    local sample, run = lines.sample(site, place, clearance_of), runs[#runs]
    sample.distance, sample.node = distance, node
    if not run or run.is_on_road ~= (sample.room < 0) then
      runs[#runs + 1] = { is_on_road = sample.room < 0, before = run }
      if run then
        run.after = runs[#runs]
      end
    end
    table.insert(runs[#runs], sample)
    return math.max(STEP, math.abs(sample.room) - STEP / 2)
  end
  for i, from in ipairs(way.points) do
    local to = way.points[i + 1] or from
    local length, along = (to - from):length(), add(from, passed, way.nodes[i])
    while along < length - STEP / 2 do
      along = along + add(from:lerp(to, along / length), passed + along)
    end
    passed = passed + length
  end
  return runs
end

---A field that is negative on the streets near some ways. It reads the map alone, and so serves before there are roads.
---@param site wayberm.Site
---@param ways wayberm.Feature[]
---@return wayberm.Field
function lines.streets_near(site, ways)
  local points = {}
  for i, way in ipairs(ways) do
    points[i] = way.points
  end
  local function is_in_sight(tags)
    return tags.tunnel ~= "yes"
  end
  local streets = ways[1] and site:streets(STREET_WIDTH, is_in_sight, { wb.region { lines = points, width = 1 } })
  return wb.field.regions { regions = { streets }, reach = 1 }
end

---@param points wayberm.Vec3[]
---@param field wayberm.Field
---@return number length
---@return number within The length of it where the field is negative.
---@return number longest The same in one piece.
function lines.measure(points, field)
  local length, within, piece, longest = 0, 0, 0, 0
  for i = 2, #points do
    local leg = (points[i] - points[i - 1]):length()
    local steps = 1 + leg // (2 * STEP)
    for k = 1, steps do
      local place = points[i - 1]:lerp(points[i], (k - 0.5) / steps)
      piece = field:at(place.x, place.z) < 0 and piece + leg / steps or 0
      within, longest = within + (piece > 0 and leg / steps or 0), math.max(longest, piece)
    end
    length = length + leg
  end
  return length, within, longest
end

---@param run wayberm.osm.Sample[]
---@return number
function lines.length(run)
  return run[#run].distance - run[1].distance
end

---The cosine of the turn at a sample.
---@param samples wayberm.osm.Sample[]
---@param i integer
---@return number
function lines.straightness(samples, i)
  local here = samples[i].place
  return (here - samples[i - 1].place):normalized():dot((samples[i + 1].place - here):normalized())
end

---A run's ends and its nodes, less those that crowd each other. Of two such, an end or a pinned one stays.
---@param run wayberm.osm.Sample[]
---@return wayberm.osm.Sample[]
function lines.corners(run)
  local kept = { run[1] }
  for i = 2, #run do
    local sample = run[i]
    local is_crowded = (sample.place - kept[#kept].place):length() < CLOSEST
    if is_crowded and #kept > 1 and (i == #run or sample.above and not kept[#kept].above) then
      kept[#kept] = sample
    elseif not is_crowded and (sample.node or sample.is_corner or sample.above or i == #run) then
      kept[#kept + 1] = sample
    end
  end
  return kept
end

---The radius that cuts a corner only a little, as far as half of each leg has room for it.
local function radius_at(corners, i, half_width)
  local here, cosine = corners[i].place, math.min(lines.straightness(corners, i), 1 - 1e-9)
  local half_cosine, half_sine = math.sqrt(math.max(1 + cosine, 1e-9) / 2), math.sqrt((1 - cosine) / 2)
  local leg = math.min((here - corners[i - 1].place):length(), (here - corners[i + 1].place):length())
  local wanted = math.max(CORNER_CUT * half_cosine / (1 - half_cosine), 1.1 * half_width)
  return math.min(wanted, 0.49 * leg * half_cosine / half_sine, 500)
end

---The same corners, less each that the road would fold at. One that is pinned costs a neighbour instead.
---@param corners wayberm.osm.Sample[]
---@param half_width number
---@return wayberm.osm.Sample[]
function lines.eased(corners, half_width)
  local i = 2
  while i < #corners do
    local crowding = (corners[i].place - corners[i - 1].place):length()
          < (corners[i].place - corners[i + 1].place):length()
        and i - 1
      or i + 1
    local is_spare = corners[i].above and not corners[crowding].above and crowding > 1 and crowding < #corners
    if radius_at(corners, i, half_width) < 1.09 * half_width then
      table.remove(corners, is_spare and crowding or i)
      i = math.max(2, i - 2)
    else
      i = i + 1
    end
  end
  return corners
end

---The points of a road with `curve = "arcs"`.
---@param corners wayberm.osm.Sample[]
---@param half_width number
---@return table[] # None if too little is left of it.
function lines.points(corners, half_width)
  local points = {}
  for i, corner in ipairs(lines.eased(corners, half_width)) do
    points[i] = { corner.place.x, corner.place.z, above = corner.above }
    points[i].radius = i > 1 and i < #corners and radius_at(corners, i, half_width) or nil
  end
  local is_short = #corners <= 2 and (corners[#corners].place - corners[1].place):length() < CLOSEST / 2
  return is_short and {} or points
end

return lines
