-- The picture in the cross-section view: a slice through a road with the profile, to scale, which can be zoomed.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local numbers = require "editor.numbers"
local theme = require "editor.ui.theme"

local SKY, EARTH = 0x7f98b0, 0x8a7458
-- Units of the window for each metre.
local LEAST_SCALE, FITTED_SCALE, GREATEST_SCALE = 2, 160, 1500
local NOTCH_FACTOR = 1.25
-- In square units. A triangle that is smaller would hardly show.
local LEAST_AREA = 0.05
-- A fitted profile takes this share of the box, which leaves room to widen it, and has so many units of earth below.
local FITTED_SHARE, EARTH_DEPTH = 0.84, 22

---@class editor.Canvas
---@field box editor.Box
---@field scale number
---@field u number The offset that lies in the middle of the box.
---@field h number The height that lies on its floor.
---@field is_fitted boolean It follows the profile's size, until it is zoomed or panned.
local canvas = { is_fitted = true }

---@param low number the least offset
---@param high number
---@param bottom number the least height
function canvas.fit(low, high, bottom)
  canvas.scale = numbers.clamp(FITTED_SHARE * canvas.box.w / math.max(high - low, 0.01), LEAST_SCALE, FITTED_SCALE)
  canvas.u, canvas.h = (low + high) / 2, bottom - EARTH_DEPTH / canvas.scale
end

---@param u number
---@param h number
---@return number x
---@return number y
function canvas.project(u, h)
  local box = canvas.box
  return box.x + box.w / 2 + (u - canvas.u) * canvas.scale, box.y + box.h - (h - canvas.h) * canvas.scale
end

---@return number u
---@return number h
function canvas.pointer()
  local x, y = canvas.project(0, 0)
  return (input.x - x) / canvas.scale, (y - input.y) / canvas.scale
end

---Zooms about the pointer with the wheel, and pans while `is_dragged`.
---@param is_dragged boolean
function canvas.navigate(is_dragged)
  local notches = frame.contains_pointer(canvas.box) and not frame.popup and not frame.held and input.wheel or 0
  if notches ~= 0 then
    local u, h = canvas.pointer()
    canvas.scale = numbers.clamp(canvas.scale * NOTCH_FACTOR ^ notches, LEAST_SCALE, GREATEST_SCALE)
    local new_u, new_h = canvas.pointer()
    canvas.u, canvas.h = canvas.u + u - new_u, canvas.h + h - new_h
  elseif is_dragged then
    canvas.u, canvas.h = canvas.u - input.dx / canvas.scale, canvas.h + input.dy / canvas.scale
  end
  canvas.is_fitted = canvas.is_fitted and notches == 0 and not is_dragged
end

---What lies on the inner side of one edge of the box, by Sutherland and Hodgman's method.
local function clipped(corners, axis, limit, sign)
  local kept = {}
  for i, a in ipairs(corners) do
    local b = corners[i % #corners + 1]
    local from, to = (a[axis] - limit) * sign, (b[axis] - limit) * sign
    kept[#kept + 1] = from >= 0 and a or nil
    if (from >= 0) ~= (to >= 0) then
      local share = from / (from - to)
      kept[#kept + 1] = { a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share }
    end
  end
  return kept
end

---The part within the box of a convex shape `{ u, h, u, h, ... }`, as places in the window.
local function visible(shape)
  local box, corners, is_inside = canvas.box, {}, true
  for i = 1, #shape, 2 do
    local x, y = canvas.project(shape[i], shape[i + 1])
    corners[#corners + 1] = { x, y }
    is_inside = is_inside and x >= box.x and x <= box.x + box.w and y >= box.y and y <= box.y + box.h
  end
  if is_inside then
    return corners
  end
  corners = clipped(clipped(corners, 1, box.x, 1), 1, box.x + box.w, -1)
  return clipped(clipped(corners, 2, box.y, 1), 2, box.y + box.h, -1)
end

---Adds what is seen of a shape to a list of triangles, as `host.figure` takes them.
local function add_triangles(triangles, shape, color)
  local corners = visible(shape)
  for i = 3, #corners do
    local a, b, c = corners[1], corners[i - 1], corners[i]
    if math.abs((b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])) > 2 * LEAST_AREA then
      triangles[#triangles + 1] = { a[1], a[2], b[1], b[2], c[1], c[2], color }
    end
  end
end

---@param edge number[] `{ u, h, u, h }`
---@param color integer
---@param width number
function canvas.line(edge, color, width)
  local corners = visible(edge)
  for i = 2, #corners do
    host.line(corners[i - 1][1], corners[i - 1][2], corners[i][1], corners[i][2], color, width)
  end
end

---The heights of the box's floor and of its ceiling.
---@return number, number
function canvas.heights()
  return canvas.h, canvas.h + canvas.box.h / canvas.scale
end

---Halfway to the sky's colour, as what stands behind the slice is.
local function faded(color)
  return (color >> 1 & 0x7f7f7f) + (SKY >> 1 & 0x7f7f7f)
end

local last = {}

---A row of parked cars has thousands, so they are kept for as long as the slice and the view stay.
local function triangles_of(slice)
  local box = canvas.box
  local sight = table.concat({ box.x, box.y, box.w, box.h, canvas.scale, canvas.u, canvas.h }, " ")
  if last.slice == slice and last.sight == sight then
    return last
  end
  last = { slice = slice, sight = sight }
  for _, triangle in ipairs(slice.models) do
    add_triangles(last, triangle, faded(triangle.color))
  end
  for _, edge in ipairs(slice.surfaces) do
    local bottom = math.min(canvas.h, edge[2], edge[4])
    add_triangles(last, { edge[1], edge[2], edge[3], edge[4], edge[3], bottom, edge[1], bottom }, EARTH)
  end
  for _, triangle in ipairs(slice.solids) do
    add_triangles(last, triangle, triangle.color)
  end
  return last
end

---@param slice editor.Slice?
function canvas.draw(slice)
  frame.fill(canvas.box, SKY)
  local floor, ceiling = canvas.heights()
  canvas.line({ 0, floor, 0, ceiling }, theme.disabled, 1)
  if not slice then
    return
  end
  host.figure(triangles_of(slice), 0, 0)
  for _, layer in ipairs { { slice.surfaces, 5 }, { slice.markings, 5 }, { slice.sheets, 2 }, { slice.outlines, 1 } } do
    for _, edge in ipairs(layer[1]) do
      canvas.line(edge, edge.color, layer[2])
    end
  end
end

return canvas
