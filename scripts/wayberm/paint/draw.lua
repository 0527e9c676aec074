-- Makes the outlines and strokes of a shape.
local draw = {}

---@param numbers number[] x, y, x, y, ...
---@return number[][]
function draw.points(numbers)
  local points = {}
  for i = 1, #numbers, 2 do
    points[#points + 1] = { numbers[i], numbers[i + 1] }
  end
  return points
end

---@return number x, number y, number length
local function direction(from, to)
  local x, y = to[1] - from[1], to[2] - from[2]
  local length = math.sqrt(x * x + y * y)
  return x / length, y / length, length
end

---Replaces each corner of a line with a curve, which at a right angle is a quarter of a circle.
---@param points number[][]
---@param radius number how far from the corner the curve starts, where there is room
---@param steps integer the straight lengths in each curve
---@param closed? boolean
---@return number[][]
function draw.round(points, radius, steps, closed)
  local rounded, count = {}, #points
  for i, corner in ipairs(points) do
    if not closed and (i == 1 or i == count) then
      rounded[#rounded + 1] = corner
    else
      local ax, ay, before = direction(corner, points[(i - 2) % count + 1])
      local bx, by, after = direction(corner, points[i % count + 1])
      -- A side is shared with the next corner, unless it ends the line.
      before = (closed or i > 2) and before / 2 or before
      after = (closed or i < count - 1) and after / 2 or after
      local reach = math.min(radius, before, after)
      for step = 0, steps do
        -- A rational Bezier curve, whose middle point has the weight that makes a circle.
        local t = step / steps
        local a, b = (1 - t) * (1 - t), t * t
        local share = reach / (a + b + math.sqrt(2) * t * (1 - t))
        rounded[#rounded + 1] = { corner[1] + (a * ax + b * bx) * share, corner[2] + (a * ay + b * by) * share }
      end
    end
  end
  return rounded
end

---@param x number
---@param y number
---@param radius number
---@param steps? integer the straight lengths in each quarter; 4 by default
---@return number[][]
function draw.circle(x, y, radius, steps)
  local square = { x - radius, y - radius, x + radius, y - radius, x + radius, y + radius, x - radius, y + radius }
  return draw.round(draw.points(square), radius, steps or 4, true)
end

---The outline of an arrow's head.
---@param base number[] the middle of its base
---@param tip number[]
---@param width number
---@return number[][]
function draw.head(base, tip, width)
  local x, y = direction(base, tip)
  x, y = x * width / 2, y * width / 2
  return { { base[1] + y, base[2] - x }, tip, { base[1] - y, base[2] + x } }
end

---Adds the outlines and strokes of one shape to another: its x times `mirror`, and then moved.
---@param shape wayberm.Stencil
---@param other wayberm.Stencil
---@param x number
---@param y number
---@param mirror? number 1 or -1
---@return wayberm.Stencil shape
function draw.add(shape, other, x, y, mirror)
  local function moved(points)
    local copy = {}
    for i, point in ipairs(points) do
      copy[i] = { point[1] * (mirror or 1) + x, point[2] + y }
    end
    return copy
  end
  shape.outlines, shape.strokes = shape.outlines or {}, shape.strokes or {}
  for _, outline in ipairs(other.outlines or {}) do
    table.insert(shape.outlines, moved(outline))
  end
  for _, stroke in ipairs(other.strokes or {}) do
    table.insert(shape.strokes, { points = moved(stroke.points), width = stroke.width, closed = stroke.closed })
  end
  return shape
end

return draw
