-- The parts of one building's model: walls as prisms, and a roof.
local styles = require "wayberm.osm.features.building_styles"
local wb = require "wayberm"

-- Metres.
local OVERHANG, CORNICE, PARAPET, PARAPET_WIDTH, CANOPY = 0.35, 0.2, 0.45, 0.3, 0.4
local THINNEST = 0.05

---A building as it stands among the roads. Its heights are the world's.
---@class wayberm.osm.Massing
---@field region wayberm.Region
---@field passage? { region: wayberm.Region, ceiling: number } What is left of it round a road that passes through.
---@field bottom number
---@field floor number Of its lowest storey.
---@field street number Of the storey at the street.
---@field eaves number

local Model = {}
Model.__index = Model

function Model:add_prism(region, from, to, material, bay)
  if to - from < THINNEST then
    return
  end
  self.polygons[region] = self.polygons[region] or region:polygons(self.origin)
  for _, polygon in ipairs(self.polygons[region]) do
    local prism = { outline = polygon.outline, holes = polygon.holes, height = to - from, bay = bay }
    table.insert(self.parts, { prism = prism, material = material, at = { 0, from - self.origin.y, 0 } })
  end
end

---Windows count from the top of a prism, so a band that a passage's ceiling cuts is cut at the storey above that.
function Model:add_band(from, to, material, has_windows)
  local massing, bay = self.massing, has_windows and styles.bay or nil
  local passage = massing.passage
  local split = passage and passage.ceiling or from
  split = has_windows and to - (to - split) // styles.storey * styles.storey or split
  self:add_prism(massing.region, math.max(split, from), to, material, bay)
  if passage then
    self:add_prism(passage.region, from, math.min(split, to), material, bay)
  end
end

function Model:add_walls()
  local massing, style, storey = self.massing, self.style, styles.storey
  local floor = math.min(massing.floor, massing.eaves)
  local top = floor + (massing.eaves - floor + 0.01) // storey * storey
  local shops = floor + math.max(0, (massing.street - floor + 1.5) // storey) * storey
  self:add_band(massing.bottom, floor, style.wall)
  if style.shopfront and shops + storey <= top and not style.underside then
    self:add_band(floor, shops, style.facade, true)
    self:add_band(shops, shops + storey, style.shopfront, true)
    floor = shops + storey
  end
  self:add_band(floor, top, style.facade, style.facade ~= style.wall)
  self:add_band(top, massing.eaves, style.wall)
end

function Model:add_posts()
  local massing = self.massing
  local standing = massing.passage and massing.passage.region or massing.region
  for _, polygon in ipairs(standing:offset(-0.5):simplify(1):polygons(self.origin)) do
    for _, corner in ipairs(polygon.outline) do
      local at = { corner[1], massing.bottom - self.origin.y, corner[2] }
      table.insert(
        self.parts,
        { cylinder = { 0.12, massing.eaves - massing.bottom - CANOPY / 2 }, at = at, material = "stock:steel" }
      )
    end
  end
  self:add_prism(massing.region, massing.eaves - CANOPY, massing.eaves, self.style.wall)
end

function Model:add_pitched_roof()
  local style, eaves = self.style, self.massing.eaves
  local region = self.massing.region:simplify(0.15):offset(OVERHANG)
  self:add_prism(region, eaves - CORNICE, eaves + 0.01, style.wall)
  local roof = style.roof
  local slopes, gables =
    region:roof { shape = roof.shape, height = roof.height, direction = roof.direction, origin = self.origin }
  for material, part in ipairs { slopes, gables } do
    part.material, part.at = material == 1 and style.roofing or style.wall, { 0, eaves - self.origin.y, 0 }
    table.insert(self.parts, part)
  end
end

---A deck within a parapet, and on a large one whose height is not known anyway, the head of its stairs.
function Model:add_flat_roof()
  local style, region, eaves = self.style, self.massing.region, self.massing.eaves
  local deck = region:offset(-PARAPET_WIDTH)
  self:add_prism(deck, eaves - 0.1, eaves + 0.04, style.roofing)
  if region.area > 60 then
    self:add_prism(region - deck, eaves, eaves + PARAPET, style.wall)
  end
  local box = style.is_guessed and region.area > 200 and region:box()
  if box and deck:offset(-3):contains(box.center) then
    local at = { box.center.x - self.origin.x, eaves - self.origin.y, box.center.z - self.origin.z }
    table.insert(self.parts, { box = { 4.5, 2.5, 3.5 }, at = at, rotation = box.yaw, material = style.wall })
  end
end

---@param name string
---@param massing wayberm.osm.Massing
---@param style wayberm.osm.BuildingStyle
---@return wayberm.Model? model
---@return wayberm.Vec3 position
return function(name, massing, style)
  local x0, z0, x1, z1 = table.unpack(massing.region.bounds)
  local origin = wb.vec3((x0 + x1) // 2, massing.floor, (z0 + z1) // 2)
  local model = setmetatable({ massing = massing, style = style, origin = origin, parts = {}, polygons = {} }, Model)
  if style.is_canopy then
    model:add_posts()
  else
    model:add_walls()
  end
  if style.roof then
    model:add_pitched_roof()
  elseif not style.is_canopy then
    model:add_flat_roof()
  end
  return model.parts[1] and wb.model { name = name, parts = model.parts, solid = true }, origin
end
