-- Geometry as seen from above. A place is anything with `x` and `z`.
local numbers = require "editor.numbers"

local plan = {}

local COMPASS = { "east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east" }

---@class editor.Location
---@field x number
---@field z number
---@field y? number

---@param a editor.Location
---@param b editor.Location
---@return number
function plan.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2)
end

---The yaw of a direction: 0 is east, and 90 north.
---@param way editor.Location
---@return number
function plan.yaw(way)
  return math.deg(math.atan(-way.z, way.x))
end

---@param yaw number
---@return string # the nearest of the eight, such as "north-east"
function plan.compass_point(yaw)
  return COMPASS[math.floor(yaw / 45 + 0.5) % 8 + 1]
end

---@param from editor.Location
---@param to editor.Location
---@return number
function plan.bearing(from, to)
  return plan.yaw { x = to.x - from.x, z = to.z - from.z }
end

---@param from editor.Location
---@param yaw number
---@param distance number
---@return editor.Location
function plan.ahead(from, yaw, distance)
  return { x = from.x + distance * math.cos(math.rad(yaw)), z = from.z - distance * math.sin(math.rad(yaw)) }
end

---@param place editor.Location
---@param a editor.Location
---@param b editor.Location
---@return number
function plan.distance_to_segment(place, a, b)
  local dx, dz = b.x - a.x, b.z - a.z
  local share = ((place.x - a.x) * dx + (place.z - a.z) * dz) / math.max(dx ^ 2 + dz ^ 2, 1e-9)
  share = numbers.clamp(share, 0, 1)
  return plan.distance(place, { x = a.x + share * dx, z = a.z + share * dz })
end

---@param place editor.Location
---@param line editor.Location[]
---@return number
function plan.distance_to_line(place, line)
  local least = math.huge
  for i, a in ipairs(line) do
    least = math.min(least, plan.distance_to_segment(place, a, line[i + 1] or a))
  end
  return least
end

---By the even-odd rule.
---@param place editor.Location
---@param outline editor.Location[]
---@return boolean
function plan.is_inside(place, outline)
  local is_inside = false
  for i, a in ipairs(outline) do
    local b = outline[i % #outline + 1]
    if (a.z > place.z) ~= (b.z > place.z) and place.x < a.x + (b.x - a.x) * (place.z - a.z) / (b.z - a.z) then
      is_inside = not is_inside
    end
  end
  return is_inside
end

---Leaves out the places that lie within `tolerance` of the line through the others (Douglas and Peucker).
---@param line editor.Location[]
---@param tolerance number
---@return editor.Location[]
function plan.simplify(line, tolerance)
  local kept = { line[1] }
  local function keep_up_to(first, last)
    local furthest, most = nil, tolerance
    for i = first + 1, last - 1 do
      local distance = plan.distance_to_segment(line[i], line[first], line[last])
      if distance > most then
        furthest, most = i, distance
      end
    end
    if furthest then
      keep_up_to(first, furthest)
      keep_up_to(furthest, last)
    else
      kept[#kept + 1] = line[last]
    end
  end
  if #line > 1 then
    keep_up_to(1, #line)
  end
  return kept
end

return plan
