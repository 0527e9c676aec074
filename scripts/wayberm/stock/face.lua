-- Draws the face of a sign or of a lamp, as parts of a model. A face looks along +X, and is drawn as its reader sees
-- it: x to the right and y up, in metres from its middle. Each layer lies just in front of the one before.
local mesh = require "wayberm.stock.mesh"

local LAYER = 0.004

---@class wayberm.stock.Face
---@field parts table[] Those of the model, which it adds to.
---@field depth number The X of its top layer.
---@field height number The Y of its middle.
local Face = {}
Face.__index = Face

---@param parts table[]
---@param depth number
---@param height number
---@return wayberm.stock.Face
function Face.new(parts, depth, height)
  return setmetatable({ parts = parts, depth = depth, height = height }, Face)
end

---The corners of a regular polygon.
---@param first? number the angle of the first, in degrees anticlockwise from straight up
---@return number[][]
function Face.polygon(sides, radius, first)
  local corners = {}
  for i = 1, sides do
    local angle = math.rad((first or 0) + 360 * (i - 1) / sides)
    corners[i] = { -radius * math.sin(angle), radius * math.cos(angle) }
  end
  return corners
end

---@return number[][]
function Face.rectangle(width, height)
  local x, y = width / 2, height / 2
  return { { -x, -y }, { x, -y }, { x, y }, { -x, y } }
end

---Adds a convex outline, in either winding.
local function fill(face, part, outline, is_back)
  local area, corners = 0, {}
  for i, point in ipairs(outline) do
    local after = outline[i % #outline + 1]
    area = area + point[1] * after[2] - after[1] * point[2]
  end
  for i, point in ipairs(outline) do
    corners[(area > 0) ~= is_back and i or #outline + 1 - i] = mesh.point(face.depth, face.height + point[2], -point[1])
  end
  mesh.face(part, corners)
end

---Nil where the two are at one place.
local function direction(from, to)
  local x, y = to[1] - from[1], to[2] - from[2]
  local length = math.sqrt(x * x + y * y)
  return length > 1e-9 and { x / length, y / length } or nil
end

---The quadrilaterals of a line with mitred corners.
local function outlines_of(stroke)
  local points, legs, outlines = stroke.points, {}, {}
  for i = 1, #points - (stroke.closed and 0 or 1) do
    local from, to = points[i], points[i % #points + 1]
    local way = direction(from, to)
    legs[#legs + 1] = way and { from = from, to = to, way = way }
  end
  local function edges(here, a, b)
    local reach = stroke.width / 2 / math.max(1 + a[1] * b[1] + a[2] * b[2], 0.5)
    local x, y = (a[2] + b[2]) * reach, -(a[1] + b[1]) * reach
    return { here[1] + x, here[2] + y }, { here[1] - x, here[2] - y }
  end
  for i, leg in ipairs(legs) do
    local before = legs[i - 1] or stroke.closed and legs[#legs] or leg
    local after = legs[i + 1] or stroke.closed and legs[1] or leg
    local right, left = edges(leg.from, before.way, leg.way)
    local next_right, next_left = edges(leg.to, leg.way, after.way)
    outlines[i] = { right, next_right, next_left, left }
  end
  return outlines
end

---The convex outlines of a shape, scaled and then moved.
---@param shape wayberm.Stencil its own `scale` is left out, and its outlines must be convex
---@param x_scale number below 0 it is mirrored
---@return number[][][]
function Face.shape(shape, x_scale, y_scale, x, y)
  local placed = {}
  local function place(outlines)
    for _, outline in ipairs(outlines) do
      local points = {}
      for i, point in ipairs(outline) do
        points[i] = { point[1] * x_scale + (x or 0), point[2] * y_scale + (y or 0) }
      end
      placed[#placed + 1] = points
    end
  end
  place(shape.outlines or {})
  for _, stroke in ipairs(shape.strokes or {}) do
    place(outlines_of(stroke))
  end
  return placed
end

---The outlines of a line of capitals, centred on `y`.
---@return number[][][]
function Face.text(text, width, height, y)
  local letters, outlines = require "wayberm.paint.letters", {}
  -- A letter is 4 wide and 6 high.
  local function width_of(character)
    return ({ I = 1, W = 5.6, [" "] = 1.5 })[character] or 4
  end
  local x, GAP = 0, 0.9
  for character in text:gmatch "." do
    x = x - (width_of(character) + GAP) / 2
  end
  x = x + GAP / 2
  local scale = width / (-2 * x)
  for character in text:gmatch "." do
    local own = Face.shape(letters[character] or {}, scale, height / 6, x * scale, y - height / 2)
    table.move(own, 1, #own, #outlines + 1, outlines)
    x = x + width_of(character) + GAP
  end
  return outlines
end

---Adds a layer of convex outlines.
---@param material string
---@param outlines number[][][]
---@return wayberm.stock.Face
function Face:layer(material, outlines)
  local part = mesh.part(material)
  self.depth = self.depth + LAYER
  for _, outline in ipairs(outlines) do
    fill(self, part, outline, false)
  end
  self.parts[#self.parts + 1] = part
  return self
end

---Adds a plate with a back, and a field within its border.
---@param outline number[][]
---@param border string
---@param field? string
---@param share? number of the plate's size, that the field has
---@param back? string its material; steel by default
---@return wayberm.stock.Face
function Face:plate(outline, border, field, share, back)
  local rear = mesh.part(back or "stock:steel")
  fill(self, rear, outline, true)
  self.parts[#self.parts + 1] = rear
  self:layer(border, { outline })
  return field and self:layer(field, Face.shape({ outlines = { outline } }, share or 1, share)) or self
end

return Face
