-- A town on hills: a roundabout, four avenues, three rings of streets, and a motorway round it all with two
-- interchanges. The avenues have signals, and the middle ring four all-way stops. No road is a dead end, so traffic can
-- drive for ever.
local stock = require "wayberm.stock"
local wb = require "wayberm"
local f = wb.field

local ROUNDABOUT, MOTORWAY = 25, 450

---From the middle outward: each ring street, and the buildings inside it.
local RINGS = {
  {
    radius = 112,
    profile = "high_street",
    buildings = { "shop", "cafe", "townhouse", "shop", "cafe", "shop", "townhouse" },
  },
  {
    radius = 196,
    profile = "street",
    buildings = { "townhouse", "townhouse", "shop", "cafe", "villa", "townhouse", "apartments" },
  },
  { radius = 280, profile = "village_street", buildings = { "house", "villa", "cottage" }, garden = 4 },
}

---The ground that each building takes: from front to back, and along the street.
local PLOTS = {
  cottage = { 7, 10 },
  house = { 8, 10 },
  villa = { 9, 11 },
  townhouse = { 12, 10 },
  shop = { 12, 10 },
  cafe = { 12, 10 },
  apartments = { 16, 20 },
  office = { 16, 20 },
  tower = { 20, 20 },
  church = { 11, 28 },
}

---What is built first, facing the middle: a yaw and a distance for each.
local LANDMARKS = {
  { "church", 135, 60 },
  { "office", 225, 72 },
  { "office", 135, 150 },
  { "tower", 165, 160 },
  { "tower", 196, 142 },
  { "tower", 224, 150 },
}

---A place at a yaw from the middle. The further out, the less round the town is.
local function polar(yaw, radius)
  local angle = math.rad(yaw)
  local bulge = radius * (1 + math.min((radius - ROUNDABOUT) / 3000, 0.07) * math.sin(3 * angle + 1))
  return { bulge * math.cos(angle), -bulge * math.sin(angle) }
end

local function lay_terrain(world)
  local materials, models = stock.materials, stock.models
  local from_middle = f.distance { points = { { 0, 0 }, { 1, 0 } } }
  local hills = f.perlin { wavelength = 620, octaves = 2, seed = 4 } * 36
  local mountains = (f.ridged { wavelength = 1300, octaves = 5, seed = 2 } + 1) * 70
  local woods = f.above(f.perlin { wavelength = 260, octaves = 2, seed = 9 }, 0.05, 0.3)
  world:terrain {
    height = hills + mountains * f.above(from_middle, 1000, 800),
    layers = {
      { material = materials.grass },
      { material = materials.meadow, where = f.above(from_middle, 330, 60) * (1 - woods) },
      { material = materials.rock, where = f.above(f.slope, 38, 8) },
    },
    scatter = {
      {
        model = { models.oak, models.maple, models.birch },
        density = 0.005,
        where = f.above(f.road_distance, 24, 2) * f.max(woods, f.below(from_middle, 320, 20)),
        scale = { 0.7, 1.2 },
      },
    },
  }
end

local function ring(world, name, profile, radius, keys)
  keys.name, keys.profile, keys.closed, keys.points = name, profile, true, {}
  for yaw = 15, 360, 15 do
    table.insert(keys.points, polar(yaw, radius))
  end
  return world:road(keys)
end

local function lay_streets(world)
  local lane = stock.sections.ramp_lane
  local circle = wb.profile {
    left = { lane, "stock:kerb" },
    right = { lane, "stock:kerb", "stock:lit_pavement" },
  }
  local streets = { ring(world, "roundabout", circle, ROUNDABOUT, {}) }
  for i, plan in ipairs(RINGS) do
    streets[#streets + 1] = ring(world, "ring " .. i, stock.profiles[plan.profile], plan.radius, {})
  end
  for yaw = 0, 330, 30 do
    local is_avenue = yaw % 90 == 0
    local points = { is_avenue and polar(yaw, ROUNDABOUT) or nil }
    for _, plan in ipairs(RINGS) do
      points[#points + 1] = polar(yaw, plan.radius)
    end
    streets[#streets + 1] = world:road {
      name = (is_avenue and "avenue " or "street ") .. yaw,
      profile = stock.profiles[is_avenue and "avenue" or "street"],
      points = points,
    }
    for i = 1, is_avenue and 2 or 0 do
      world:junction { at = polar(yaw, RINGS[i].radius), control = "signals", crossings = true }
    end
    if yaw % 90 == 30 then
      world:junction { at = polar(yaw, RINGS[2].radius), control = "all_stop", crossings = true }
    end
  end
  return streets
end

---A ramp between the end of a bridge and the motorway's outer lane, some way before (-1) or after (1) the bridge.
---`side` is 1 for the carriageway on the motorway's right, and -1 for the other.
local function lay_ramp(world, motorway, s, terminal, side, way)
  local far, near = motorway:at(s + side * way * 230, side * 7), motorway:at(s + side * way * 130, side * 21)
  local heading = wb.rotation(far.forward * side).y
  local points = { { terminal, grade = 0 }, near.position, { far.position, heading = heading } }
  world:road {
    name = way > 0 and "entry" or "exit",
    profile = stock.profiles.ramp,
    speed_limit = 22,
    points = way > 0 and points or { points[3], points[2], points[1] },
  }
end

---A diamond: a road from the outer ring bridges the motorway, and four ramps meet it.
local function lay_interchange(world, motorway, yaw)
  local s = motorway:nearest(polar(yaw, MOTORWAY)).s
  local below, terminals = motorway:at(s).position, {}
  for side = -1, 1, 2 do
    local beside = motorway:at(s, side * 46).position
    terminals[side] = wb.vec3(beside.x, below.y + 7.5, beside.z)
    lay_ramp(world, motorway, s, terminals[side], side, -1)
    lay_ramp(world, motorway, s, terminals[side], side, 1)
  end
  world:road {
    name = "link " .. yaw,
    profile = stock.profiles.mountain_road,
    points = { polar(yaw, RINGS[#RINGS].radius), { terminals[-1], grade = 0 }, { terminals[1], grade = 0 } },
  }
end

local function make_plot(name, middle, front)
  local depth, width = table.unpack(PLOTS[name])
  local along = wb.vec3(front.z, 0, -front.x)
  return { name = name, x = middle.x, z = middle.z, front = front * (depth / 2), along = along * (width / 2) }
end

---Two plots overlap unless a line along a side of one runs between them.
local function overlap(a, b)
  if math.abs(a.x - b.x) > 32 or math.abs(a.z - b.z) > 32 then
    return false
  end
  local apart, halves = wb.vec3(a.x - b.x, 0, a.z - b.z), { a.front, a.along, b.front, b.along }
  for _, side in ipairs(halves) do
    local axis, reach = side:normalized(), -0.5
    for _, half in ipairs(halves) do
      reach = reach + math.abs(half:dot(axis))
    end
    if math.abs(apart:dot(axis)) > reach then
      return false
    end
  end
  return true
end

local function is_free(world, taken, plot)
  for along = -1, 1 do
    for deep = -1, 1 do
      local aside = plot.along * along + plot.front * deep
      local ground = world:probe(plot.x + aside.x, plot.z + aside.z)
      if ground.road or ground.junction then
        return false
      end
    end
  end
  for i = #taken, 1, -1 do
    if overlap(plot, taken[i]) then
      return false
    end
  end
  return true
end

---A building stands level with its street, as far as its foundations reach.
local function build_on(world, taken, plot, street_height)
  taken[#taken + 1] = plot
  local ground = world:height(plot.x, plot.z)
  local height = math.max(ground - 0.5, math.min(street_height or ground, ground + 1))
  world:spawn {
    model = stock.models[plot.name],
    position = { plot.x, height, plot.z },
    rotation = wb.rotation(plot.front),
  }
end

local function district_of(position)
  local radius = math.sqrt(position.x ^ 2 + position.z ^ 2)
  for _, plan in ipairs(RINGS) do
    if radius < plan.radius + 28 then
      return plan
    end
  end
  return RINGS[#RINGS]
end

local function line_with_buildings(world, taken, street, side)
  local s = 0
  while s < street.length do
    local district = district_of(street:at(s).position)
    local name, garden = district.buildings[math.random(#district.buildings)], district.garden or 0
    local depth, width = table.unpack(PLOTS[name])
    local here = street:at(s + width / 2)
    local front = wb.vec3(here.forward.z, 0, -here.forward.x):normalized() * side
    local setback = (side > 0 and here.right_width or here.left_width) + 0.8 + garden + depth / 2
    local plot = make_plot(name, here.position - front * setback, front)
    if plot.x ^ 2 + plot.z ^ 2 > ROUNDABOUT ^ 2 and is_free(world, taken, plot) then
      build_on(world, taken, plot, here.position.y + 0.1)
      s = s + width + 2 * garden + 0.2
    else
      s = s + 2
    end
  end
end

---A road's own lamps keep out of junctions, so the roundabout and the avenues' crossings get some of their own.
local function furnish(world)
  world:spawn { model = stock.models.oak, position = { 0, 0 }, scale = 1.5 }
  for yaw = 22.5, 360, 45 do
    world:spawn { model = stock.models.street_lamp, position = polar(yaw, ROUNDABOUT - 5.5), rotation = yaw - 90 }
  end
  for yaw = 0, 270, 90 do
    for i = 1, #RINGS - 1 do
      for side = -1, 1, 2 do
        local middle, aside = polar(yaw, RINGS[i].radius + side * 15), wb.vec3(0, 0, side * 11.5):rotated(yaw)
        local position = { middle[1] + aside.x, middle[2] + aside.z }
        world:spawn { model = stock.models.street_lamp, position = position, rotation = yaw + 90 - side * 90 }
      end
    end
  end
end

local town = {}

---A junction of each kind.
town.sights = {
  { name = "signals", at = polar(0, RINGS[1].radius) },
  { name = "the roundabout", at = { 0, 0 } },
  { name = "an all-way stop", at = polar(30, RINGS[2].radius) },
  { name = "a side street that gives way", at = polar(60, RINGS[1].radius) },
  { name = "an interchange", at = polar(90, MOTORWAY) },
}

---Lays the terrain, the roads and the buildings. The world's seed picks the buildings.
---@param world wayberm.World
---@return wayberm.Road[] streets
---@return wayberm.Road motorway
function town.build(world)
  lay_terrain(world)
  local streets = lay_streets(world)
  local motorway = ring(world, "motorway", stock.profiles.motorway, MOTORWAY, { max_grade = 4, speed_limit = 28 })
  lay_interchange(world, motorway, 90)
  lay_interchange(world, motorway, 270)

  local taken = {}
  for _, landmark in ipairs(LANDMARKS) do
    local place = polar(landmark[2], landmark[3])
    local middle = wb.vec3(place[1], 0, place[2])
    build_on(world, taken, make_plot(landmark[1], middle, -middle:normalized()))
  end
  for _, street in ipairs(streets) do
    line_with_buildings(world, taken, street, 1)
    line_with_buildings(world, taken, street, -1)
  end
  furnish(world)
  return streets, motorway
end

return town
