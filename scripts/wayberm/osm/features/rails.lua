-- Railways and tramways. A track on its own ground is laid out among the map's roads, and crosses them at the nodes
-- that they share. A tramway in a street is painted on that.
local Site = require "wayberm.osm.features.site"
local lines = require "wayberm.osm.features.lines"
local wb = require "wayberm"

local rails = {}

---@class wayberm.osm.TrackStyle
---@field kind string Of its lane.
---@field gauge number Where the way has no `gauge`.
---@field bed wayberm.AnyMaterial
---@field sleepers? wayberm.AnyMaterial
---@field shares_streets? boolean

local BALLAST = wb.material { name = "ballast", color = "#6f675e", pattern = "gravel", grip = 0.6 }
local SLEEPERS = wb.material { name = "sleepers", color = "#4a4038" }
local TRAIN = { kind = "train", gauge = 1.435, bed = BALLAST, sleepers = SLEEPERS }

---By the value of `railway`.
---@type table<string, wayberm.osm.TrackStyle>
rails.styles = {
  rail = TRAIN,
  subway = TRAIN,
  preserved = TRAIN,
  narrow_gauge = { kind = "train", gauge = 1, bed = BALLAST, sleepers = SLEEPERS },
  funicular = { kind = "train", gauge = 1, bed = BALLAST, sleepers = SLEEPERS },
  light_rail = { kind = "tram", gauge = 1.435, bed = BALLAST, sleepers = SLEEPERS, shares_streets = true },
  tram = { kind = "tram", gauge = 1.435, bed = "stock:concrete", shares_streets = true },
}

---@type wayberm.AnyMaterial
rails.steel = "stock:steel"

-- Metres.
local RAIL_WIDTH, BED_MARGIN, BESIDE_STREET, LONGEST_PAINT, SHORTEST_TRACK = 0.07, 0.85, 3, 40, 4
local GAUGES = { 0.3, 2 }

local function gauge_of(tags)
  local gauge = (tonumber((tags.gauge or ""):match "^%d+" or "") or 0) / 1000
  return gauge >= GAUGES[1] and gauge <= GAUGES[2] and gauge or rails.styles[tags.railway].gauge
end

local function rail_at(u, height)
  local half = RAIL_WIDTH / 2
  local points = { { u - half, 0 }, { u - half, height }, { u + half, height }, { u + half, 0 } }
  return { material = rails.steel, closed = true, points = points }
end

local profiles = setmetatable({}, { __mode = "v" })

---@param tags wayberm.Tags
---@return wayberm.Profile
function rails.profile_of(tags)
  local style, gauge = rails.styles[tags.railway], gauge_of(tags)
  local key, width, height = ("%p %s"):format(style, gauge), gauge + 2 * BED_MARGIN, style.sleepers and 0.14 or 0.02
  local sleepers = style.sleepers
    and { material = style.sleepers, at = width / 2, width = gauge + 1, dash = { 0.25, 0.4 } }
  local profile = profiles[key]
    or wb.profile {
      name = tags.railway,
      center = wb.section {
        role = style.kind,
        surfaces = { { material = style.bed, points = { { 0, 0 }, { width, 0 } } } },
        markings = { sleepers },
        shapes = { rail_at(BED_MARGIN - RAIL_WIDTH / 2, height), rail_at(width - BED_MARGIN + RAIL_WIDTH / 2, height) },
        lanes = { { from = 0, to = width, kind = style.kind, direction = "both" } },
      },
    }
  profiles[key] = profile
  return profile
end

---A metro's tunnels lie deeper than a map says, and nothing of them shows.
local function is_track(tags)
  return rails.styles[tags.railway] and not (tags.railway == "subway" and Site.is_set(tags.tunnel))
end

function rails.find(site)
  return site:lines({}, is_track, "railway")
end

function rails.profiles(site, features, chosen)
  local tramways = {}
  for _, way in ipairs(features) do
    tramways[#tramways + 1] = rails.styles[way.tags.railway].shares_streets and way.tags.tunnel ~= "yes" and way or nil
  end
  local streets = lines.streets_near(site, tramways)
  for _, way in ipairs(tramways) do
    local length, within, longest = lines.measure(way.points, streets)
    way.is_in_street = within > length / 2 or longest > lines.widest_street
  end
  for _, way in ipairs(features) do
    way.is_in_street = way.is_in_street or way.tags.highway ~= nil
    chosen[way.id] = not way.is_in_street and rails.profile_of(way.tags) or nil
  end
end

---A paint's shape has its y to the east, and its x to the south.
local function paint_rails(site, way, samples)
  local middle, gauge, strokes = samples[(#samples + 1) // 2], gauge_of(way.tags), {}
  for side = 1, 2 do
    strokes[side] = { points = {}, width = 0.1 }
    for i, sample in ipairs(samples) do
      local forward = ((samples[i + 1] or sample).place - (samples[i - 1] or sample).place):normalized()
      local place = sample.place + forward:cross { 0, 1, 0 } * ((side - 1.5) * (gauge + RAIL_WIDTH)) - middle.place
      strokes[side].points[i] = { place.z, place.x }
    end
  end
  local position = { middle.place.x, middle.near.position.y + 0.5, middle.place.z }
  site:add("paint", { symbol = { strokes = strokes }, position = position, rotation = 0, material = rails.steel })
end

local function paint_run(site, way, run)
  local first = 1
  for i = 2, #run do
    if i == #run or run[i].distance - run[first].distance > LONGEST_PAINT then
      if run[i].distance - run[first].distance > 0.1 then
        paint_rails(site, way, table.move(run, first, i, 1, {}))
      end
      first = i
    end
  end
end

---Where a tramway leaves the street, as into a median, it has a bed of its own up to the street's edge.
local function lay_run(site, way, run)
  for _, sample in ipairs(run) do
    local is_beside = sample.near
      and sample.room < BESIDE_STREET
      and (sample.node or sample == run[1] or sample == run[#run])
    sample.above = is_beside and sample.near.position.y - site:height(sample.place.x, sample.place.z) or nil
  end
  local profile = rails.profile_of(way.tags)
  local points = lines.points(lines.corners(run), profile.width / 2)
  if points[1] then
    local name = way.tags.name or ("way %d"):format(way.id)
    site:add("road", { name = name, profile = profile, curve = "arcs", points = points, junctions = false }, way.tags)
  end
end

local function split(site, way, clearance)
  return lines.split(site, way, function(near)
    local tags = site.tags[near.road] or {}
    local is_apart = tags.tunnel == "yes" or Site.is_set(tags.bridge) and not Site.is_set(way.tags.bridge)
    return not is_apart and not (tags.railway and not tags.highway) and clearance or nil
  end)
end

function rails.connect(site, features)
  for _, way in ipairs(features) do
    for _, run in ipairs(way.is_in_street and split(site, way, gauge_of(way.tags) / 2 + BED_MARGIN) or {}) do
      if not run.is_on_road and lines.length(run) >= SHORTEST_TRACK then
        lay_run(site, way, run)
      end
    end
    for _, run in ipairs(way.is_in_street and split(site, way, -gauge_of(way.tags) / 2 - 0.1) or {}) do
      if run.is_on_road then
        paint_run(site, way, run)
      end
    end
  end
end

return rails
