-- What shows of a map's rules between junctions: barriers across a road, and painted crossings.
local variants = require "wayberm.osm.variants"

-- Metres.
local CROSSING_LENGTH, MARGIN = 3, 0.2

local furniture = {}

---The model for each `barrier` that stops cars, and the metres between its copies. `default` is for the others.
---@type table<string, { model: wayberm.AnyModel, every: number }|false>
furniture.barriers = {
  bollard = { model = "stock:bollard", every = 1.5 },
  cycle_barrier = { model = "stock:bollard", every = 1.5 },
  block = { model = "stock:concrete_block", every = 2 },
  jersey_barrier = { model = "stock:concrete_block", every = 1.1 },
  planter = { model = "stock:concrete_block", every = 2 },
  bus_trap = false,
  default = { model = "stock:gate_panel", every = 1.5 },
}

---A fill for world:paint.
---@type string|wayberm.Fill
furniture.crossing = "zebra"

---@class wayberm.osm.Furniture
---@field world wayberm.World
---@field items table[]
---@field seen table<string, boolean>
local Furniture = {}
Furniture.__index = Furniture

---@param world wayberm.World
---@return wayberm.osm.Furniture
function furniture.new(world)
  return setmetatable({ world = world, items = {}, seen = {} }, Furniture)
end

local function leg_of(from, to)
  local x, z = to[1] - from[1], to[2] - from[2]
  return x, z, math.sqrt(x * x + z * z)
end

---By how much the arc at a corner is shorter than its two legs.
local function saving_at(before, point, after)
  local ax, az, a = leg_of(before, point)
  local bx, bz, b = leg_of(point, after)
  local tangent = math.abs(ax * bz - az * bx) / math.max(a * b + ax * bx + az * bz, 1e-9)
  return 2 * (point.radius or 0) * (tangent - math.atan(tangent))
end

---The `s` of a node, the profile there and the road's length, as seen from above. Asking the world would build it.
local function locate(keys, node)
  local points, s, length, least = keys.points, 0, 0, math.huge
  local current, profile = keys.profile, keys.profile
  for i = 1, keys.closed and #points or #points - 1 do
    local from, to = points[i], points[i % #points + 1]
    current = from.profile or current
    length = length - (i > 1 and keys.curve == "arcs" and saving_at(points[i - 1], from, to) or 0)
    local x, z, leg = leg_of(from, to)
    local along = math.min(math.max(((node.x - from[1]) * x + (node.z - from[2]) * z) / math.max(leg, 1e-9), 0), leg)
    local _, _, away = leg_of({ from[1] + x * along / leg, from[2] + z * along / leg }, { node.x, node.z })
    if away < least then
      s, profile, least = length + along, current, away
    end
    length = length + leg
  end
  -- To the centimetre, because the last bits of math.atan differ between systems.
  return math.floor(s * 100) / 100, variants.get(profile), math.floor(length * 100) / 100
end

---The offsets between which a profile has lanes for anything on wheels.
local function carriageway_of(profile)
  local left, right = math.huge, -math.huge
  for _, place in ipairs(profile:layout()) do
    local lane = (place.section.lanes or {})[1]
    if lane and lane.kind ~= "foot" and (lane.kind ~= "bicycle" or place.height < 0.05) then
      left, right = math.min(left, place.inner, place.outer), math.max(right, place.inner, place.outer)
    end
  end
  return left, right
end

---Once for each node, however many roads end there.
function Furniture:add(road, index, what, build)
  local node = road.course[index]
  local key = what .. node.id
  if not self.seen[key] and road.rank then
    local s, profile, length = locate(road.keys, node)
    local left, right = carriageway_of(profile)
    self.seen[key] = true
    self.items[#self.items + 1] = left < right and { road.index, build, s, length, left, right } or nil
  end
end

---@param road wayberm.osm.Road
---@param index integer
---@param kinds string[] Whom it stops.
function Furniture:barrier(road, index, kinds)
  local look = furniture.barriers[road.course[index].tags.barrier]
  look = look == nil and furniture.barriers.default or look
  if look and kinds[1] == "car" then
    self:add(road, index, "barrier", function(built, s, length, left, right)
      local count = math.max((right - left) / look.every // 1, 1)
      s = math.max(math.min(s, length - 1), math.min(1, length / 2))
      for i = 1, count do
        local offset = (left + right) / 2 + (i - (count + 1) / 2) * look.every
        self.world:place { model = look.model, road = built, s = s, offset = offset }
      end
    end)
  end
end

---@param road wayberm.osm.Road
---@param index integer
function Furniture:crossing(road, index)
  self:add(road, index, "crossing", function(built, s, length, left, right)
    local from = math.min(math.max(s - CROSSING_LENGTH / 2, 0), length - CROSSING_LENGTH - MARGIN)
    if from >= 0 then
      local to, between = from + CROSSING_LENGTH, { left + MARGIN, right - MARGIN }
      self.world:paint { road = built, from = from, to = to, between = between, fill = furniture.crossing }
    end
  end)
end

---@param roads wayberm.Road[]
function Furniture:build(roads)
  for _, item in ipairs(self.items) do
    item[2](roads[item[1]], table.unpack(item, 3))
  end
end

return furniture
