-- Gathers what an import's features ask of the terrain, and changes it once: its height, its layers and its scatter.
local wb = require "wayberm"

local f = wb.field
local MOST_LAYERS = 12
-- Metres that scatter keeps from walls and paving.
local SCATTER_CLEARANCE = 2.5

---@class wayberm.osm.Land
---@field height wayberm.Field The bare terrain.
---@field is_flat boolean The world has no heights of its own.
---@field cell number
---@field private keys wayberm.osm.SiteKeys
---@field private covers table<string, wayberm.Field>
---@field private plants table[]
---@field private cleared wayberm.Field?
---@field private is_changed boolean
local Land = {}
Land.__index = Land

---The terrain's layers, from the bottom up. Where it has no room for all, the lowest go.
---@type { name: string, material: wayberm.AnyMaterial }[]
Land.layers = {
  { name = "field", material = wb.material { name = "field", color = "#8a8150", pattern = "dirt", grip = 0.55 } },
  { name = "meadow", material = "stock:meadow" },
  { name = "town", material = wb.material { name = "yard", color = "#8b867c", pattern = "concrete", grip = 0.9 } },
  { name = "dirt", material = "stock:dirt" },
  { name = "lawn", material = wb.material { name = "lawn", color = "#52703a", pattern = "grass", grip = 0.6 } },
  { name = "wood", material = "stock:forest_floor" },
  { name = "rock", material = "stock:rock" },
  { name = "sand", material = "stock:sand" },
  { name = "paving", material = "stock:paving" },
  { name = "asphalt", material = "stock:asphalt" },
}

---For a terrain that has none of its own. A town's cuts and fills have long been grown over.
---@type wayberm.Earthworks
Land.earthworks = { material = "stock:grass" }

-- By terrain: its own layers and scatter, and what imports have added, so that a second one needs no more layers.
local earlier = setmetatable({}, { __mode = "k" })

---@param keys wayberm.osm.SiteKeys
---@return wayberm.osm.Land
function Land.new(keys)
  local height = keys.terrain and keys.terrain.height or 0
  local land = { keys = keys, covers = {}, plants = {}, cell = keys.terrain and keys.terrain.cell or 1 }
  land.is_flat = type(height) == "number"
  land.height = land.is_flat and f.max(height, height) or height
  return setmetatable(land, Land)
end

---@param height wayberm.Field
function Land:reshape(height)
  self.height, self.is_changed = height, true
end

---From 0 outside some regions to 1 inside.
---@param regions wayberm.Region[]
---@return wayberm.Field
function Land:mask(regions)
  local blend = math.max(self.cell, 1) * 1.5
  return f.below(f.regions { regions = { wb.region { regions = regions } }, reach = blend }, 0, blend)
end

---@param name string Of one of the layers.
---@param where wayberm.Field
function Land:cover(name, where)
  self.covers[name], self.is_changed = self.covers[name] and f.max(self.covers[name], where) or where, true
end

---@param scatter wayberm.Scatter
function Land:plant(scatter)
  self.plants[#self.plants + 1], self.is_changed = scatter, true
end

---Keeps all scatter off some regions, the terrain's own too.
---@param regions wayberm.Region[]
---@return wayberm.Field distance
function Land:clear(regions)
  local distance = f.regions { regions = { wb.region { regions = regions } }, reach = SCATTER_CLEARANCE + 1 }
  local open = f.above(distance, SCATTER_CLEARANCE, 1)
  self.cleared, self.is_changed = self.cleared and f.min(self.cleared, open) or open, true
  return distance
end

---@private
function Land:list_layers(own)
  local wanted = {}
  for _, layer in ipairs(Land.layers) do
    wanted[#wanted + 1] = self.covers[layer.name] and layer or nil
  end
  local layers, first = table.move(own, 1, #own, 1, {}), math.max(1, #own + #wanted - MOST_LAYERS + 1)
  if first > 1 then
    self.keys.warn(
      ("the terrain has room for only %d of the %d kinds of land cover"):format(MOST_LAYERS - #own, #wanted)
    )
  end
  for i = first, #wanted do
    layers[#layers + 1] = { material = wanted[i].material, where = self.covers[wanted[i].name], on_earthworks = true }
  end
  return layers
end

---@private
function Land:list_scatter(own)
  local scatter = table.move(self.plants, 1, #self.plants, #own + 1, own)
  for _, kind in ipairs(self.cleared and scatter or {}) do
    kind.where = self.cleared * (kind.where or 1)
  end
  return scatter
end

function Land:apply()
  if not self.is_changed then
    return
  end
  local terrain = self.keys.terrain or self.keys.world:terrain {}
  local own, last = terrain.layers, earlier[terrain]
  if last and own and #own == last.layer_count then
    own = last.own
    for name, where in pairs(last.covers) do
      self:cover(name, where)
    end
  end
  own = own and own[1] and own or { { material = "stock:grass" } }
  local layers = self:list_layers(own)
  terrain:update {
    height = self.height,
    layers = layers,
    scatter = self:list_scatter(terrain.scatter or {}),
    earthworks = terrain.earthworks or Land.earthworks,
  }
  earlier[terrain] = { own = own, covers = self.covers, layer_count = #layers }
  self.keys.terrain, self.covers, self.plants, self.cleared, self.is_changed = terrain, {}, {}, nil, false
end

return Land
