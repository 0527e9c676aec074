-- Reshapes the keys of a section. Each function gives new keys, in which the ground is still one line that never runs
-- backwards, and in which lanes, markings, shapes and models have kept their places on it.
local numbers = require "editor.numbers"
local values = require "editor.document.values"

local sections = {}

-- Metres. What lies this near to an end of a run of ground, as an edge line does, keeps its distance from that end.
local EDGE_ZONE = 0.6
-- Ground that is no steeper than this has a crossfall, which it keeps as it is resized. Steeper ground keeps its rise.
local MAX_CROSSFALL = 0.1
local LEAST_RUN, LONG_RUN = 0.05, 0.3
local PRECISION, SHARE_STEP = 0.001, 0.01

---A point of a section's ground, or of one of its shapes.
---@class editor.Vertex
---@field u number
---@field h number
---@field list "surfaces"|"shapes"
---@field part integer Which of those it belongs to. Where two surfaces join, that is the inner one.
---@field index integer Among that part's points.
---@field is_joint? boolean It is also the first point of the next surface.

---The points of the ground from the inner edge outward, and then those of the shapes.
---@param keys table
---@return editor.Vertex[] all
---@return integer count of those on the ground
function sections.vertices(keys)
  local vertices, count = {}, 0
  for _, list in ipairs { "surfaces", "shapes" } do
    for part, each in ipairs(keys[list] or {}) do
      for index, point in ipairs(each.points) do
        if list == "surfaces" and part > 1 and index == 1 then
          vertices[#vertices].is_joint = true
        else
          vertices[#vertices + 1] = { u = point[1], h = point[2], list = list, part = part, index = index }
        end
      end
    end
    count = list == "surfaces" and #vertices or count
  end
  return vertices, count
end

---@param keys table
---@return number width
---@return number rise
function sections.extent(keys)
  local vertices, count = sections.vertices(keys)
  local last = vertices[count] or { u = 0, h = 0 }
  return last.u, last.h
end

---A value that does not move is not rounded either.
local function shifted(value, by)
  return by == 0 and value or numbers.round(value + by, PRECISION)
end

local function shift_vertex(keys, vertex, du, dh)
  local point = { shifted(vertex.u, du), shifted(vertex.h, dh) }
  keys[vertex.list][vertex.part].points[vertex.index] = point
  if vertex.is_joint then
    keys.surfaces[vertex.part + 1].points[1] = values.copy(point)
  end
end

---Moves the ground's vertex `last` and all beyond it, and spreads what lies on the segment before it.
local function stretch(keys, last, du, dh)
  local vertices, count = sections.vertices(keys)
  local from, to, width = vertices[last - 1].u, vertices[last].u, vertices[count].u
  local zone = math.min(EDGE_ZONE, (to - from) / 3, (to + du - from) / 3)
  local function share(u, margin)
    return u >= to - margin and 1 or u <= from + margin and 0 or (u - from - margin) / (to - from - 2 * margin)
  end
  local function spread(u)
    return shifted(u, du * share(u, zone))
  end

  keys = values.copy(keys)
  for i = last, count do
    shift_vertex(keys, vertices[i], du, dh)
  end
  for _, lane in ipairs(keys.lanes or {}) do
    lane.from, lane.to = spread(lane.from), spread(lane.to)
  end
  for _, marking in ipairs(keys.markings or {}) do
    marking.at = spread(marking.at)
    marking.width = marking.width == width and shifted(width, du) or marking.width
  end
  for _, each in ipairs(keys.repeats or {}) do
    if type(each.at) == "number" then
      each.at = spread(each.at)
    elseif each.at then
      each.at = { spread(each.at[1]), each.at[2] and shifted(each.at[2], dh * share(each.at[1], 0)) }
    end
  end
  for _, shape in ipairs(keys.shapes or {}) do
    local low, high = math.huge, -math.huge
    for _, point in ipairs(shape.points) do
      low, high = math.min(low, point[1]), math.max(high, point[1])
    end
    local middle = (low + high) / 2
    for _, point in ipairs(shape.points) do
      point[1], point[2] = shifted(point[1], du * share(middle, zone)), shifted(point[2], dh * share(middle, 0))
    end
  end
  return keys
end

---Gives a section another width. Its longer runs of ground share the difference, so kerbstones keep their size.
---@param keys table with ground
---@param width number
---@return table
function sections.resize(keys, width)
  local vertices, count = sections.vertices(keys)
  local runs, longest, total = {}, 0, 0
  for i = 2, count do
    runs[i] = vertices[i].u - vertices[i - 1].u
    longest = math.max(longest, runs[i])
  end
  for i = 2, count do
    runs[i] = runs[i] > 0 and runs[i] >= math.min(LONG_RUN, longest) and runs[i] or nil
    total = total + (runs[i] or 0)
  end
  local left = width - vertices[count].u
  if total == 0 then
    return stretch(keys, count, math.max(left, 0), 0)
  end
  for i = count, 2, -1 do
    local run, rise = runs[i], vertices[i].h - vertices[i - 1].h
    if run then
      local du = total - run < PRECISION and left or numbers.round(left * run / total, SHARE_STEP)
      du = math.max(du, math.min(LEAST_RUN - run, 0))
      keys = stretch(keys, i, du, math.abs(rise) < MAX_CROSSFALL * run and rise / run * du or 0)
      left, total = left - du, total - run
    end
  end
  return keys
end

---Moves a vertex, though on the ground not past its neighbours. The first is the inner edge, and stays.
---@param keys table
---@param index integer
---@param u number
---@param h number
---@return table
function sections.move_vertex(keys, index, u, h)
  local vertices, count = sections.vertices(keys)
  local vertex = vertices[index]
  if index == 1 and count > 0 then
    return keys
  elseif index == count then
    return stretch(
      keys,
      count,
      math.max(u, vertices[index - 1].u, math.min(LEAST_RUN, vertex.u)) - vertex.u,
      h - vertex.h
    )
  elseif index < count then
    u = numbers.clamp(u, vertices[index - 1].u, vertices[index + 1].u)
  end
  keys = values.copy(keys)
  shift_vertex(keys, vertex, u - vertex.u, h - vertex.h)
  return keys
end

---Adds a vertex halfway between one of the ground's and the one before it. It gets that one's index.
---@param keys table
---@param index integer
---@return table
function sections.split_before(keys, index)
  local vertices = sections.vertices(keys)
  local a, b = vertices[index - 1], vertices[index]
  keys = values.copy(keys)
  local middle = { numbers.round((a.u + b.u) / 2, PRECISION), numbers.round((a.h + b.h) / 2, PRECISION) }
  table.insert(keys.surfaces[b.part].points, b.index, middle)
  return keys
end

---Gives nil for a vertex that its part cannot do without.
---@param keys table
---@param index integer
---@return table?
function sections.remove_vertex(keys, index)
  local vertex = sections.vertices(keys)[index]
  local part = keys[vertex.list][vertex.part]
  local is_end = vertex.index == 1 or vertex.index == #part.points
  if vertex.list == "surfaces" and is_end or #part.points <= (part.closed and 3 or 2) then
    return nil
  end
  keys = values.copy(keys)
  table.remove(keys[vertex.list][vertex.part].points, vertex.index)
  return keys
end

return sections
