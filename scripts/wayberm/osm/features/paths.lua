-- Footways, cycleways and steps, as roads with lanes for feet or bicycles.
--
-- A map draws a path to the middle of a street, and draws pavements and crossings as paths of their own, where a
-- street's profile has them already. So only what lies off the streets is built, and each end at a street is led onto
-- its edge, where the two join. Bridges and underpasses are laid out among the map's roads, which gives them headroom.
local Site = require "wayberm.osm.features.site"
local junction_room = require "wayberm.osm.features.junction_room"
local lines = require "wayberm.osm.features.lines"
local osm = require "wayberm.osm"
local structures = require "wayberm.osm.features.path_structures"
local values = require "wayberm.osm.values"
local wb = require "wayberm"

local paths = {}

---@class wayberm.osm.PathStyle
---@field width number Where the way has no `width`.
---@field material wayberm.AnyMaterial Where it has no `surface`.
---@field kind string Of its lane.
---@field tread? number The going of a step.

---By the value of `highway`.
---@type table<string, wayberm.osm.PathStyle>
paths.styles = {
  footway = { width = 2, material = "stock:paving", kind = "foot" },
  pedestrian = { width = 4, material = "stock:paving", kind = "foot" },
  steps = { width = 2, material = "stock:concrete", kind = "foot", tread = 0.35 },
  path = { width = 1.5, material = "stock:gravel", kind = "foot" },
  bridleway = { width = 2, material = "stock:dirt", kind = "foot" },
  cycleway = { width = 2.5, material = "stock:red_asphalt", kind = "bicycle" },
}

local NARROWEST, WIDEST = 1, 12
-- Metres: a footway this near to a pavement is that pavement; a loose end this near to a road is led onto it; and by
-- this much it overlaps.
local SAME_PAVEMENT, JOIN_REACH, JOIN_OVERLAP = 1.2, 3, 0.3
-- Metres: what is left of a way beside a street is dropped if it is shorter, or never has more room.
local SHORTEST_RUN, LEAST_ROOM = 4, 1
-- Metres: a road further above or below the ground is no obstacle, if it is a bridge or a tunnel.
local SAME_LEVEL = 2.5
-- Metres: the height of a kerb, the gap at which two roads are plainly not meant to join, and the depth of a slab.
local KERB_HEIGHT, NO_JOIN, SLAB = 0.1, 2.3, 0.5
-- How fast a path comes back to the ground from a road that lies above or below that.
local EASING = { steps = 0.6, other = 0.15 }
-- The cosine of the sharpest turn within one road.
local SHARPEST_TURN = -0.2
local CLOSED_TO_FEET = { motorway = true, motorway_link = true }

---@param tags wayberm.Tags
---@return wayberm.osm.PathStyle?
function paths.style_of(tags)
  local is_cycleway = tags.highway == "path" and tags.bicycle == "designated"
  return paths.styles[is_cycleway and "cycleway" or tags.highway]
end

local function lanes_of(tags, style, width)
  local function lane(kind, from, to)
    local is_one_way = kind == "bicycle" and values.is_one_way(tags)
    return { kind = kind, from = from * width, to = to * width, direction = is_one_way and "forward" or "both" }
  end
  local other = style.kind == "foot" and "bicycle" or "foot"
  if tags[other] == "designated" or tags[other] == "yes" then
    return { lane("bicycle", 0, 0.5), lane("foot", 0.5, 1) }
  end
  return { lane(style.kind, 0, 1) }
end

local profiles = setmetatable({}, { __mode = "v" })

---@param tags wayberm.Tags
---@return wayberm.Profile
function paths.profile_of(tags)
  local style = assert(paths.style_of(tags))
  local width = math.min(math.max(values.length(tags.width) or style.width, NARROWEST), WIDEST) * 4 // 1 / 4
  local material = osm.surfaces[tags.surface] or osm.loose_surfaces[tags.surface] or style.material
  local lanes = lanes_of(tags, style, width)
  local key = ("%p %s %s %d %s"):format(style, width, material, #lanes, lanes[1].direction)
  local risers = style.tread and { material = "stock:old_asphalt", at = width / 2, width = width - 0.1 }
  if risers then
    risers.dash = { style.tread / 4, style.tread * 3 / 4 }
  end
  local profile = profiles[key]
    or wb.profile {
      name = tags.highway,
      center = wb.section {
        role = style.kind,
        surfaces = { { material = material, points = { { 0, 0 }, { width, 0 } } } },
        markings = { risers },
        lanes = lanes,
      },
    }
  profiles[key] = profile
  return profile
end

local function is_path(tags)
  local is_indoors = Site.is_set(tags.indoor)
    or tags.level and tags.level ~= "0" and not tags.layer and not structures.is_one(tags)
  return paths.style_of(tags) and tags.area ~= "yes" and not is_indoors and tags.man_made ~= "pier"
end

function paths.find(site)
  return site:lines({}, is_path, "highway")
end

function paths.profiles(site, features, chosen)
  for _, way in ipairs(structures.choose(site, features)) do
    chosen[way.id] = paths.profile_of(way.tags)
  end
end

---Roads that are drawn meet only those of their own level.
function paths.shape(site)
  for road, tags in pairs(site.tags) do
    if paths.style_of(tags) and road.level ~= 0 then
      road:update { level = 0 }
    end
  end
end

local function has_pavement(profile)
  for _, place in ipairs((type(profile) == "string" and wb.get(profile) or profile):layout()) do
    for _, lane in ipairs(place.section.lanes or {}) do
      if lane.kind == "foot" then
        return true
      end
    end
  end
  return false
end

---What is known of each road, by the road.
local function survey_roads(site)
  return setmetatable({}, {
    __index = function(known, road)
      local tags = site.tags[road] or {}
      known[road] = {
        is_path = paths.style_of(tags) ~= nil,
        is_kept_path = paths.style_of(tags) and not site.dropped[road],
        is_structure = structures.is_one(tags),
        is_closed = CLOSED_TO_FEET[tags.highway],
        has_pavement = road.profile and has_pavement(road.profile),
      }
      return known[road]
    end,
  })
end

local function clearance_for(site, roads, way)
  local half, is_foot = paths.profile_of(way.tags).width / 2, paths.style_of(way.tags).kind == "foot"
  return function(near, place)
    local road = roads[near.road]
    if
      road.is_structure and (road.is_path or math.abs(near.position.y - site:height(place.x, place.z)) > SAME_LEVEL)
    then
      return nil
    end
    return half + (is_foot and road.has_pavement and SAME_PAVEMENT or 0.1)
  end
end

local function is_worth_building(run)
  local room = 0
  for _, sample in ipairs(run) do
    room = math.max(room, sample.room)
  end
  local is_cut, length = run.before or run.after, lines.length(run)
  local shortest = run.before and run.after and 2 * SHORTEST_RUN or SHORTEST_RUN
  return not run.is_on_road and length > 0 and (not is_cut or length >= shortest and room >= LEAST_ROOM)
end

---The runs that are to be built, and how many of them have each node.
local function list_runs(site, roads, features)
  local runs, uses = {}, {}
  for _, way in ipairs(features) do
    local is_on_ground = not site.is_road[way.id] and not structures.is_one(way.tags)
    for _, run in ipairs(is_on_ground and lines.split(site, way, clearance_for(site, roads, way)) or {}) do
      if is_worth_building(run) then
        runs[#runs + 1], run.way = run, way
        for _, sample in ipairs(run) do
          uses[sample.node or false] = (uses[sample.node or false] or 0) + 1
        end
      end
    end
  end
  uses[false] = nil
  return runs, uses
end

---How far over the ground the end of a footbridge or an underpass lies, by each of their nodes.
local function structure_lifts(site, roads, features, uses)
  local lifts = {}
  for _, way in ipairs(features) do
    for i, node in ipairs(site.is_road[way.id] and way.nodes or {}) do
      local place = way.points[i]
      for _, near in ipairs(uses[node] and site.world:roads_near(place, 1) or {}) do
        lifts[node] = lifts[node]
          or roads[near.road].is_kept_path and near.position.y - site:height(place.x, place.z)
          or nil
      end
    end
  end
  return lifts
end

local function is_off_carriageway(site, middle, half)
  local x, z, reach = middle.x, middle.z, half:length()
  local paved = site.world:road_region { area = { x - reach, z - reach, x + reach, z + reach }, margin = 0.5 }
  return not paved:contains(middle + half) and not paved:contains(middle - half)
end

---Leads an end onto the edge of its road. Where that has no room for a junction, the end keeps its distance, and the
---gap gets a slab.
local function join_end(site, roads, room, run, tip)
  local near, is_first = tip.near, tip == run[1]
  local towards = (wb.vec3(near.position.x, 0, near.position.z) - tip.place):normalized()
  local height = near.position.y + (roads[near.road].has_pavement and KERB_HEIGHT or 0)
  local edge = tip.place + towards * (near.distance + JOIN_OVERLAP)
  if (near.road.level or 0) == 0 and room:claim(near.position) then
    local distance = tip.distance + (edge - tip.place):length() * (is_first and -1 or 1)
    local above = height - site:height(edge.x, edge.z)
    tip.is_corner = true
    table.insert(run, is_first and 1 or #run + 1, { place = edge, distance = distance, above = above, is_join = true })
  else
    tip.place = tip.place + towards * math.min(near.distance - NO_JOIN, 0)
    tip.above, tip.is_join = height - site:height(tip.place.x, tip.place.z), true
    local profile = paths.profile_of(run.way.tags)
    local half = towards:cross { 0, profile.width / 2, 0 }
    while (edge - tip.place):dot(towards) > 1 and not is_off_carriageway(site, edge, half) do
      edge = edge - towards * 0.5
    end
    local slab = { box = { (edge - tip.place):length() + 0.2, SLAB, profile.width } }
    slab.material = profile.center.surfaces[1].material
    local position = tip.place:lerp(edge, 0.5) + { 0, height - SLAB - 0.03, 0 }
    local model = wb.model { name = "path", parts = { slab } }
    site:add("place", { model = model, position = position, rotation = wb.rotation(towards) })
  end
end

local function join_ends(site, roads, room, run, uses, lifts)
  for side, tip in ipairs { run[1], run[#run] } do
    local is_cut = side == 1 and run.before or side == 2 and run.after
    local is_loose = is_cut or uses[tip.node] == 1 and not lifts[tip.node]
    if is_loose and tip.near and tip.room <= JOIN_REACH and not roads[tip.near.road].is_closed then
      join_end(site, roads, room, run, tip)
    end
  end
end

---Carries each height that is given along the paths, and lets it fade. Gives whether any shared node has changed.
local function spread_lifts(run, from, to, step, lifts, fixed)
  local easing, lift, is_changed = EASING[run.way.tags.highway] or EASING.other, 0, false
  for i = from, to, step do
    local sample = run[i]
    local fade = i == from and 0 or easing * math.abs(sample.distance - run[i - step].distance)
    lift = lift > 0 and math.max(lift - fade, 0) or math.min(lift + fade, 0)
    local own = sample.is_join and sample.above or lifts[sample.node or false]
    if own and not sample.is_join and not fixed[sample.node] and math.abs(lift) > math.abs(own) + 0.01 then
      lifts[sample.node], is_changed = lift, true
    elseif own then
      lift = own
    end
  end
  return is_changed
end

---Paths that meet are pinned there, so that they agree on the height.
local function pin_shared_nodes(runs, uses, fixed)
  local lifts = {}
  for node, count in pairs(uses) do
    lifts[node] = fixed[node] or count > 1 and 0 or nil
  end
  repeat
    local is_changed = false
    for _, run in ipairs(runs) do
      is_changed = spread_lifts(run, 1, #run, 1, lifts, fixed) or is_changed
      is_changed = spread_lifts(run, #run, 1, -1, lifts, fixed) or is_changed
    end
  until not is_changed
  for _, run in ipairs(runs) do
    for _, sample in ipairs(run) do
      sample.above = sample.above or lifts[sample.node or false]
    end
  end
end

local function add_path(site, way, corners)
  local profile, points = paths.profile_of(way.tags), {}
  for i, point in ipairs(lines.points(corners, profile.width / 2)) do
    points[values.as_mapped(way.tags, "forward") == "forward" and i or #corners + 1 - i] = point
  end
  local name = way.tags.name or ("way %d"):format(way.id)
  local keys = { name = name, profile = profile, curve = "arcs", points = points, max_grade = 100, rank = -10 }
  if points[1] then
    site:add("road", keys, way.tags)
  end
end

local function add_run(site, run)
  local corners, first = lines.corners(run), 1
  for i = 2, #corners do
    if i == #corners or lines.straightness(corners, i) < SHARPEST_TURN then
      corners[i].above = corners[i].above or i < #corners and 0 or nil
      add_path(site, run.way, table.move(corners, first, i, 1, {}))
      first = i
    end
  end
end

function paths.connect(site, features)
  site.dropped = structures.blocking(site, paths.style_of)
  local roads = survey_roads(site)
  local runs, uses = list_runs(site, roads, features)
  local room = runs[1] and junction_room(site.tags)
  local lifts = structure_lifts(site, roads, features, uses)
  for _, run in ipairs(runs) do
    join_ends(site, roads, room, run, uses, lifts)
  end
  pin_shared_nodes(runs, uses, lifts)
  for _, run in ipairs(runs) do
    add_run(site, run)
  end
end

return paths
