-- What shows of a map's rules between junctions: barriers across a road, and crossings.
--
-- A crossing is a junction of the street with a stub of path that lies hidden in its carriageway. So it gets its paint,
-- its signs or signals, and its lanes for walkers as any junction does. With no room for that, it is only paint.
local centreline = require "wayberm.osm.centreline"
local graph = require "wayberm.osm.graph"
local variants = require "wayberm.osm.variants"

-- Metres.
local CROSSING_LENGTH, MARGIN = 3, 0.2
local STUB_REACH, STUB_WIDTH = 0.5, 1
local BEYOND_CROSSING = 3.75 -- from the middle of a marked crossing to the stub
local LEAST_ROOM = 14 -- from the stub to an end of the road
-- Sets the name of a stub's place apart from those of a map's nodes.
local STUB_BIT = 1 << 62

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

local function edges(fill)
  return { { from = 0, to = 0.15, fill = fill }, { from = CROSSING_LENGTH - 0.15, to = CROSSING_LENGTH, fill = fill } }
end

---For a crossing that is only paint, by its `crossing:markings`: bands across the road, within 3 m along it.
---@type table<string, { from: number, to: number, fill: string|wayberm.Fill }[]>
furniture.crossings = {
  default = { { from = 0, to = CROSSING_LENGTH, fill = "zebra" } },
  lines = edges "solid",
  dashes = edges "zebra",
  dots = edges { pattern = "bars", width = 0.15, spacing = 0.6 },
}

---@class wayberm.osm.Furniture
---@field world wayberm.World
---@field jobs fun(roads: wayberm.Road[])[]
---@field seen table<string, boolean>
local Furniture = {}
Furniture.__index = Furniture

---@param world wayberm.World
---@return wayberm.osm.Furniture
function furniture.new(world)
  return setmetatable({ world = world, jobs = {}, seen = {} }, Furniture)
end

---Where a node lies on its road, but only for the first of the roads that end there.
---@param road wayberm.osm.Road
---@param node wayberm.MapNode
---@param what string
---@return wayberm.osm.Place?
function Furniture:claim(road, node, what)
  local is_first = road.rank and not self.seen[what .. node.id]
  self.seen[what .. node.id] = self.seen[what .. node.id] or is_first
  return is_first and centreline.nearest(road.keys, node.x, node.z) or nil
end

---@param road wayberm.osm.Road
---@param index integer
---@param kinds string[] Whom it stops.
function Furniture:barrier(road, index, kinds)
  local node = road.nodes[index]
  local look = furniture.barriers[node.tags.barrier]
  look = look == nil and furniture.barriers.default or look
  local place = look and kinds[1] == "car" and self:claim(road, node, "barrier")
  if not (look and place) then
    return
  end
  local left, right = centreline.carriageway(place)
  local count = math.max((right - left) / look.every // 1, 1)
  local s = math.max(math.min(place.s, place.length - 1), math.min(1, place.length / 2))
  table.insert(self.jobs, function(roads)
    for i = 1, count do
      local offset = (left + right) / 2 + (i - (count + 1) / 2) * look.every
      self.world:place { model = look.model, road = roads[road.index], s = s, offset = offset }
    end
  end)
end

local function add_paint(self, road, place, tags)
  local left, right = centreline.carriageway(place)
  local from = math.min(math.max(place.s - CROSSING_LENGTH / 2, 0), place.length - CROSSING_LENGTH - MARGIN)
  local look = furniture.crossings[tags["crossing:markings"]] or furniture.crossings.default
  for _, band in ipairs(from >= 0 and right - left > 2 * MARGIN and look or {}) do
    local keys = { from = from + band.from, to = from + band.to, fill = band.fill }
    table.insert(self.jobs, function(roads)
      keys.road, keys.between = roads[road.index], { left + MARGIN, right - MARGIN }
      self.world:paint(keys)
    end)
  end
end

---@param road wayberm.osm.Road
---@param index integer
function Furniture:paint_crossing(road, index)
  local place = self:claim(road, road.nodes[index], "crossing")
  return place and add_paint(self, road, place, road.nodes[index].tags)
end

---Whether a stub there would lie within the carriageway, on the ground, and clear of the road's ends.
local function has_room(keys, tags, place)
  local left, right = centreline.carriageway(place)
  local is_on_the_ground = (tags.bridge or "no") == "no" and (tags.tunnel or "no") == "no"
  local is_within = math.min(-left, right) > STUB_REACH + MARGIN
  return is_on_the_ground and is_within and not keys.closed and math.min(place.s, place.length - place.s) > LEAST_ROOM
end

---@param road wayberm.osm.Road
---@param index integer
---@param is_marked boolean
---@param has_signals boolean
function Furniture:crossing(road, index, is_marked, has_signals)
  local node = road.nodes[index]
  local place = self:claim(road, node, "crossing")
  if not place then
    return
  end
  local beyond = is_marked and BEYOND_CROSSING or 0
  local stub = centreline.nearest(road.keys, place.x + beyond * place.ahead[1], place.z + beyond * place.ahead[2])
  if not has_room(road.keys, node.way.tags, stub) then
    return is_marked and add_paint(self, road, place, node.tags)
  end
  local name = node.id ~ STUB_BIT
  local at, x, z = { stub.x, stub.z, node = name }, -stub.ahead[2] * STUB_REACH, stub.ahead[1] * STUB_REACH
  local rule = { at = { stub.x, stub.z }, node = name, direction = "forward", crossing = is_marked }
  rule.control = has_signals and "signals" or nil
  graph.add_rule(road, rule)
  local center = variants.section("stock:footway", { width = STUB_WIDTH })
  table.insert(self.jobs, function()
    self.world:road {
      name = "crossing",
      profile = variants.profile { center = center, left = {}, right = {} },
      points = { { stub.x - x, stub.z - z }, at, { stub.x + x, stub.z + z } },
      rank = road.rank - 1,
      grade_line = road.keys.grade_line,
      max_grade = 0,
      level = road.keys.level,
      bridge = road.keys.bridge,
      tunnel = road.keys.tunnel,
    }
  end)
end

---@param roads wayberm.Road[]
function Furniture:build(roads)
  for _, job in ipairs(self.jobs) do
    job(roads)
  end
end

return furniture
