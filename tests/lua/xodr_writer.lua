-- Writes small OpenDRIVE files for tests. An element is { name, key = value, ..., children }.
local writer = {}

local function serialize(element, lines)
  local keys = {}
  for key, value in pairs(element) do
    if type(key) == "string" then
      keys[#keys + 1] = (' %s="%s"'):format(key, math.type(value) == "float" and ("%.17g"):format(value) or value)
    end
  end
  table.sort(keys)
  lines[#lines + 1] = "<" .. element[1] .. table.concat(keys) .. (element[2] and ">" or "/>")
  for i = 2, #element do
    lines[#lines + 1] = type(element[i]) == "string" and element[i] or nil
    if type(element[i]) == "table" then
      serialize(element[i], lines)
    end
  end
  lines[#lines + 1] = element[2] and "</" .. element[1] .. ">" or nil
  return lines
end

--- Each element has a line of its own.
function writer.file(elements)
  return table.concat(serialize({ "OpenDRIVE", table.unpack(elements) }, {}), "\n")
end

--- With a number for its width, or else an element; and then any other children.
function writer.lane(id, kind, width, ...)
  return { "lane", id = id, type = kind, type(width) == "number" and { "width", sOffset = 0, a = width } or width, ... }
end

--- Its lanes may come in any order.
function writer.section(s, ...)
  local left, centre, right = { "left" }, { "center" }, { "right" }
  for _, lane in ipairs { ... } do
    table.insert(lane.id > 0 and left or lane.id < 0 and right or centre, lane)
  end
  return { "laneSection", s = s, left, centre, right }
end

function writer.geometry(x, y, hdg, length, shape)
  return { "geometry", x = x, y = y, hdg = hdg, length = length, shape or { "line" } }
end

--- `keys` has the attributes, and `plan`, `lanes`, `from` and `to`. Any other children follow.
function writer.road(keys, ...)
  local link = { "link" }
  for name, target in pairs { predecessor = keys.from, successor = keys.to } do
    local kind = target[2] and "road" or "junction"
    link[#link + 1] = { name, elementType = kind, elementId = target[1], contactPoint = target[2] }
  end
  local lanes = keys.lanes or { writer.section(0, writer.lane(1, "driving", 3.5), writer.lane(-1, "driving", 3.5)) }
  local plan, sections = { "planView", table.unpack(keys.plan) }, { "lanes", table.unpack(lanes) }
  return { "road", id = keys.id, junction = keys.junction or -1, rule = keys.rule, link, plan, sections, ... }
end

--- Four arms "0" to "3", anticlockwise from the east, which run out from 10 m to 100 m. `wanted(from, to)` picks the
--- connecting roads, which have ids such as "02". `dress(arm)` gives more children for an arm.
function writer.crossroads(options)
  local elements, junction = {}, { "junction", id = "J", table.unpack(options.junction or {}) }
  local lanes = { writer.section(0, table.unpack(options.lanes or {})) }
  for arm = 0, 3 do
    local angle = arm * math.pi / 2
    local cos, sin = math.cos(angle), math.sin(angle)
    local keys = { id = arm, from = { "J" }, plan = { writer.geometry(10 * cos, 10 * sin, angle, 90) } }
    keys.lanes = options.lanes and lanes
    elements[#elements + 1] = writer.road(keys, table.unpack(options.dress and options.dress(arm) or {}))
    for step = 1, 3 do
      local to, shape = (arm + step) % 4, step ~= 2 and { "arc", curvature = (step - 2) / 10 } or nil
      if not options.wanted or options.wanted(arm, to) then
        elements[#elements + 1] = writer.road {
          id = arm .. to,
          junction = "J",
          from = { arm, "start" },
          to = { to, "start" },
          plan = { writer.geometry(10 * cos, 10 * sin, angle + math.pi, shape and 5 * math.pi or 20, shape) },
          lanes = { writer.section(0, writer.lane(-1, "driving", 3.5)) },
        }
        local connection = { "connection", incomingRoad = arm, connectingRoad = arm .. to, contactPoint = "start" }
        connection[2] = { "laneLink", from = 1, to = -1 }
        junction[#junction + 1] = connection
      end
    end
  end
  elements[#elements + 1] = junction
  return elements
end

return writer
