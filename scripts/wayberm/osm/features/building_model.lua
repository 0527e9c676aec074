-- One building's model: its walls as prisms, and a roof.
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

---Its regions are in the model's own coordinates.
---@class wayberm.osm.BuildingModel
---@field massing wayberm.osm.Massing
---@field style wayberm.osm.BuildingStyle
---@field plan wayberm.Region
---@field standing? wayberm.Region Beside a passage.
---@field parts wayberm.Part[]
local Model = {}
Model.__index = Model

function Model:add(part, height)
  part.at = (part.at or wb.vec3(0, 0, 0)) + wb.vec3(0, height - self.massing.floor, 0)
  table.insert(self.parts, part)
end

function Model:add_prism(region, from, to, material, keys)
  if to - from >= THINNEST and region.area > 0 then
    keys = keys or {}
    keys.outline, keys.height = region, to - from
    self:add({ prism = keys, material = material }, from)
  end
end

---Windows count from the top of a prism, so a band that a passage's ceiling cuts is cut at the storey above that.
function Model:add_band(from, to, material, has_windows)
  local passage, bay = self.massing.passage, has_windows and self.style.bay or nil
  local split = passage and passage.ceiling or from
  split = has_windows and to - (to - split) // self.style.storey * self.style.storey or split
  local shows_underside = passage or self.style.underside
  self:add_prism(self.plan, math.max(split, from), to, material, { bay = bay, open = not shows_underside or nil })
  if passage then
    self:add_prism(self.standing, from, math.min(split, to), material, { bay = bay, open = true })
  end
end

function Model:add_walls()
  local massing, style, storey = self.massing, self.style, self.style.storey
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
  local post = { 0.12, math.max(massing.eaves - massing.bottom - CANOPY / 2, THINNEST) }
  for _, polygon in ipairs((self.standing or self.plan):offset(-0.5):simplify(1):polygons()) do
    for _, corner in ipairs(polygon.outline) do
      self:add({ cylinder = post, at = wb.vec3(corner[1], 0, corner[2]), material = "stock:steel" }, massing.bottom)
    end
  end
  self:add_prism(self.plan, massing.eaves - CANOPY, massing.eaves, self.style.wall)
end

function Model:add_pitched_roof()
  local style, eaves = self.style, self.massing.eaves
  local region = self.plan:simplify(0.15):offset(OVERHANG)
  self:add_prism(region, eaves - CORNICE, eaves, style.wall)
  for i, part in ipairs { region:roof(style.roof) } do
    part.material = i == 1 and style.roofing or style.wall
    self:add(part, eaves)
  end
end

---A deck within a parapet, and on a large one whose height is not known anyway, the head of its stairs.
function Model:add_flat_roof()
  local style, plan, eaves = self.style, self.plan, self.massing.eaves
  local deck = plan.area > 60 and plan:offset(-PARAPET_WIDTH) or plan
  self:add_prism(deck, eaves - 0.02, eaves + 0.04, style.roofing)
  if deck ~= plan then
    self:add_prism(plan - deck, eaves, eaves + PARAPET, style.wall)
  end
  local box = style.is_guessed and plan.area > 200 and plan:box()
  if box and deck:offset(-3):contains(box.center) then
    self:add({ box = { 4.5, 2.5, 3.5 }, at = box.center, rotation = box.yaw, material = style.wall }, eaves)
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
  local model = setmetatable({ massing = massing, style = style, parts = {} }, Model)
  model.plan, model.standing = massing.region:move(-origin), massing.passage and massing.passage.region:move(-origin)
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
