-- A car park is one paved area, with bays and parked cars. Its aisles only say where those lie, and are no roads.
local Site = require "wayberm.osm.features.site"
local osm = require "wayberm.osm"
local wb = require "wayberm"

local parking = {}

parking.bay = { width = 2.5, depth = 5 }
parking.aisle_width = 6
---The share of the bays that have a car.
parking.occupancy = 0.45
---@type wayberm.AnyModel[]
parking.cars =
  { "stock:parked_red", "stock:parked_blue", "stock:parked_white", "stock:parked_grey", "stock:parked_grey" }
---@type wayberm.AnyMaterial
parking.paint = "stock:white_paint"
---The layer of the terrain for each `surface` that is not asphalt. It gets no paint.
---@type table<string, string>
parking.surfaces =
  { gravel = "dirt", unpaved = "dirt", compacted = "dirt", dirt = "dirt", ground = "dirt", grass = "meadow" }

local OPEN_AIR = { surface = true, street_side = true, layby = true }
local UP = wb.vec3(0, 1, 0)
-- Metres.
local LINE_WIDTH, LINE_LIFT, ROAD_CLEARANCE, AISLE_OVERSHOOT = 0.1, 0.03, 1.5, 2
-- Metres: a larger area is paved, but has no bays.
local LONGEST = 1500

local function is_car_park(tags)
  return tags.amenity == "parking" and OPEN_AIR[tags.parking or "surface"] and not Site.is_set(tags.building)
end

local function is_aisle(tags)
  return tags.service == "parking_aisle" and not Site.is_set(tags.tunnel) and not Site.is_set(tags.bridge)
end

---The nodes at which streets meet aisles.
local function street_nodes(site)
  local nodes = {}
  for way in site.map:elements("way", "highway") do
    for _, node in ipairs(osm.highways[way.tags.highway] and not is_aisle(way.tags) and way.nodes or {}) do
      nodes[node] = true
    end
  end
  return nodes
end

---The car park that an aisle lies in, but for those that reach out of it to a street: they are its entrances.
local function car_park_of(aisle, numbers, streets)
  local number = 0
  for i, point in ipairs(aisle.points) do
    local here = numbers:at(point.x, point.z)
    if here == 0 and streets[aisle.nodes[i]] then
      return 0
    end
    number = math.max(number, here)
  end
  return number
end

---The car parks, each with its `aisles`.
function parking.find(site)
  local found, numbered = site:areas(is_car_park, "amenity"), { regions = {}, values = {}, reach = AISLE_OVERSHOOT }
  for i, park in ipairs(found) do
    park.aisles, numbered.regions[i], numbered.values[i] = {}, park.region, i
  end
  local aisles = found[1] and site:lines({}, is_aisle, "service") or {}
  local numbers, streets = aisles[1] and wb.field.regions(numbered), aisles[1] and street_nodes(site)
  for _, aisle in ipairs(aisles) do
    local park = found[car_park_of(aisle, numbers, streets)]
    if park then
      table.insert(park.aisles, aisle)
    end
  end
  return found
end

function parking.profiles(_, features, profiles)
  for _, park in ipairs(features) do
    for _, aisle in ipairs(park.aisles) do
      profiles[aisle.id] = false
    end
  end
end

local function lines_of(park)
  local lines = {}
  for i, aisle in ipairs(park.aisles) do
    lines[i] = aisle.points
  end
  return lines
end

function parking.shape(site, features)
  local by_layer, all = {}, {}
  for i, park in ipairs(features) do
    local name = parking.surfaces[park.tags.surface] or "asphalt"
    all[i] = wb.region { regions = { park.region }, lines = lines_of(park), width = parking.aisle_width }
    by_layer[name] = by_layer[name] or {}
    table.insert(by_layer[name], all[i])
  end
  for name, regions in pairs(by_layer) do
    site.land:cover(name, site.land:mask(regions))
  end
  if all[1] then
    site.land:clear(all)
  end
end

---Aisles along a car park that has none on the map. One that is too narrow for any has a single row of bays.
local function made_up_lines(region)
  local box, lines = region:box(), {}
  local across, along = box.forward:cross(UP), box.forward * (box.length / 2)
  local first = parking.bay.depth + parking.aisle_width / 2 + 0.1
  for offset = first - box.width / 2, math.max(box.width / 2 - 2, first - box.width / 2), 2 * first do
    lines[#lines + 1] = { box.center + across * offset - along, box.center + across * offset + along }
  end
  return lines
end

---Calls a function with the middle of each bay beside some lines, and the way into it.
local function each_bay(lines, visit)
  local width, out = parking.bay.width, (parking.aisle_width + parking.bay.depth) / 2
  for _, line in ipairs(lines) do
    for i = 2, #line do
      local step = line[i] - line[i - 1]
      local length = step:length()
      for distance = (length % width + width) / 2, length - width / 2 + 0.01, width do
        local middle, side = line[i - 1] + step * (distance / length), step:cross(UP) / length
        visit(middle + side * out, side)
        visit(middle - side * out, -side)
      end
    end
  end
end

local function is_near_road(site, place)
  for _, near in ipairs(site.world:roads_near(place, ROAD_CLEARANCE)) do
    if (site.tags[near.road] or {}).tunnel ~= "yes" then
      return true
    end
  end
  return false
end

---Whether a bay has room, which it then takes. `taken` has the middles of the others, by the square that they lie in.
local function claim(site, free, taken, middle, inward)
  local along, across = inward * (parking.bay.depth / 2 - 0.3), inward:cross(UP) * (parking.bay.width / 2 - 0.3)
  for _, corner in ipairs { along + across, along - across, across - along, -along - across } do
    if free:at(middle.x + corner.x, middle.z + corner.z) > 0 then
      return false
    end
  end
  local size = parking.bay.depth
  local column, row = math.floor(middle.x / size), math.floor(middle.z / size)
  for i = 0, 8 do
    for _, other in ipairs(taken[(column + i % 3 - 1) * 0x100000 + row + i // 3 - 1] or {}) do
      local apart, is_parallel = other[1] - middle, math.abs(other[2]:dot(inward)) > 0.95
      local beside = is_parallel and parking.bay.width - 0.3 or size - 0.6
      if math.abs(apart:dot(inward)) < size - 0.6 and math.abs(apart:dot(inward:cross(UP))) < beside then
        return false
      end
    end
  end
  if is_near_road(site, middle + along) or is_near_road(site, middle - along) then
    return false
  end
  local key = column * 0x100000 + row
  taken[key] = taken[key] or {}
  table.insert(taken[key], { middle, inward })
  return true
end

local function on_ground(site, place)
  return wb.vec3(place.x, site:height(place.x, place.z), place.z)
end

local function add_line(site, paint, origin, from, to)
  local half, first = (to - from):normalized():cross(UP) * (LINE_WIDTH / 2), #paint.vertices
  from, to = on_ground(site, from) - origin, on_ground(site, to) - origin
  table.move({ from + half, to + half, to - half, from - half }, 1, 4, first + 1, paint.vertices)
  table.move(
    { first + 1, first + 2, first + 3, first + 1, first + 3, first + 4 },
    1,
    6,
    #paint.triangles + 1,
    paint.triangles
  )
end

local function add_car(site, id, middle, inward)
  local facing = inward * (Site.chance(id, 2) < 0.7 and 1.5 or -1.5)
  local forward = on_ground(site, middle + facing) - on_ground(site, middle - facing)
  local right = on_ground(site, middle + facing:cross(UP)) - on_ground(site, middle - facing:cross(UP))
  local rotation = wb.rotation(forward, right:cross(forward))
  site:add("place", { model = Site.pick(parking.cars, id, 3), position = { middle.x, middle.z }, rotation = rotation })
end

local function furnish(site, park)
  local lines = park.aisles[1] and lines_of(park) or made_up_lines(park.region)
  local room = park.region - wb.region { lines = lines, width = parking.aisle_width }
  local free = wb.field.regions { regions = { room }, reach = 1 }
  free = site.walls and wb.field.max(free, 0.5 - site.walls) or free
  local origin, taken, count = on_ground(site, park.region:box().center), {}, 0
  local paint = { material = parking.paint, vertices = {}, triangles = {}, at = { 0, LINE_LIFT, 0 } }
  each_bay(lines, function(middle, inward)
    if claim(site, free, taken, middle, inward) then
      local along, across = inward * (parking.bay.depth / 2), inward:cross(UP) * (parking.bay.width / 2)
      add_line(site, paint, origin, middle + across - along, middle + across + along)
      add_line(site, paint, origin, middle - across - along, middle - across + along)
      count = count + 1
      if Site.chance(park.id * 4096 + count, 1) < parking.occupancy then
        add_car(site, park.id * 4096 + count, middle, inward)
      end
    end
  end)
  if count > 0 and not parking.surfaces[park.tags.surface] then
    site:add("place", { model = wb.model { name = "bays", parts = { paint } }, position = origin })
  end
end

function parking.build(site, features)
  for _, park in ipairs(features) do
    if park.region:box().length < LONGEST then
      furnish(site, park)
    end
  end
end

return parking
