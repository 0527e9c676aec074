-- Reads an exported OpenDRIVE file as the standard says, with no help from the engine.
-- Its places are in the world's axes.
local wb = require "wayberm"
local reader = {}

local ENTITIES = { amp = "&", lt = "<", gt = ">", quot = '"' }

local function unescape(text)
  return (text:gsub("&(#?)(%w+);", function(is_number, name)
    return is_number == "#" and utf8.char(tonumber(name) or 0) or assert(ENTITIES[name])
  end))
end

local Element = {}
Element.__index = Element

--- The elements at the end of a path such as "lanes/laneSection", in which "*" stands for any.
function Element:all(path)
  local name, rest = path:match "^([^/]+)/?(.*)"
  local found = {}
  for _, child in ipairs(self) do
    if name == "*" or child.tag == name then
      local more = rest == "" and { child } or child:all(rest)
      table.move(more, 1, #more, #found + 1, found)
    end
  end
  return found
end

function Element:first(path) return self:all(path)[1] end

local function parse(text)
  local open = { setmetatable({}, Element) }
  for closes, tag, attributes, is_empty in text:gmatch "<(/?)(%a%w*)([^>]-)(/?)>" do
    if closes == "/" then
      assert(table.remove(open).tag == tag)
    else
      local element = setmetatable({ tag = tag }, Element)
      for key, value in attributes:gmatch '(%w+)="([^"]*)"' do
        element[key] = key ~= "name" and tonumber(value) or unescape(value)
      end
      table.insert(open[#open], element)
      open[#open + 1] = is_empty == "" and element or nil
    end
  end
  assert(#open == 1)
  return open[1][1]
end

--- Exports a world. Gives the root, with `text`, `warnings`, their `codes`, and the `roads` by id.
function reader.export(world, keys)
  local path = os.tmpname()
  local warnings = world:export(path .. ".xodr", keys)
  local file = assert(io.open(path .. ".xodr", "rb"))
  local text = file:read "a"
  file:close()
  os.remove(path .. ".xodr")
  os.remove(path)
  local root = parse(text)
  root.text, root.warnings, root.codes, root.roads = text, warnings, {}, {}
  for i, warning in ipairs(warnings) do
    root.codes[i] = warning.code
  end
  for _, road in ipairs(root:all "road") do
    root.roads[road.id] = road
  end
  return root
end

--- A new world, of an exported file.
function reader.import(root, keys)
  local path, world = os.tmpname(), wb.world(keys or {})
  local file = assert(io.open(path .. ".xodr", "wb"))
  file:write(root.text)
  file:close()
  world:import { file = path .. ".xodr" }
  os.remove(path .. ".xodr")
  os.remove(path)
  return world
end

--- Of some records, the one that holds at `s`, and how far it has run by then.
function reader.record_at(records, s)
  for i = #records, 1, -1 do
    local start = records[i].s or records[i].sOffset
    if start <= s then
      return records[i], s - start
    end
  end
end

--- The value and the slope.
function reader.cubic_at(records, s)
  local k, x = reader.record_at(records, s)
  if not k then
    return 0, 0
  end
  return k.a + x * (k.b + x * (k.c + x * k.d)), k.b + x * (2 * k.c + 3 * x * k.d)
end

--- The file's x, y and heading, so far along one record of a plan view.
function reader.follow(geometry, distance)
  local first = geometry[1].curvStart or geometry[1].curvature or 0
  local change = ((geometry[1].curvEnd or first) - first) / geometry.length
  local function heading(s) return geometry.hdg + s * (first + s * change / 2) end
  local x, y, steps = geometry.x, geometry.y, 16
  for i = 0, 2 * steps do -- Simpson's rule
    local weight = (i % (2 * steps) == 0 and 1 or 2 + i % 2 * 2) * distance / (6 * steps)
    local angle = heading(distance * i / (2 * steps))
    x, y = x + weight * math.cos(angle), y + weight * math.sin(angle)
  end
  return x, y, heading(distance)
end

function reader.place(road, s, t, height)
  local x, y, heading = reader.follow(reader.record_at(road:all "planView/geometry", s))
  local z, grade = reader.cubic_at(road:all "elevationProfile/elevation", s)
  local roll = reader.cubic_at(road:all "lateralProfile/superelevation", s)
  local rise = math.sin(roll) / math.sqrt(1 + grade * grade)
  local ahead, left = -t * rise * grade, t * math.cos(roll)
  local cos, sin = math.cos(heading), math.sin(heading)
  return wb.vec3(x + ahead * cos - left * sin, z + t * rise + (height or 0), -(y + ahead * sin + left * cos))
end

--- Each lane at `s`, from left to right, as { id, type, width, middle, element }; and the same by id.
function reader.lanes_at(road, s)
  local section, along = reader.record_at(road:all "lanes/laneSection", s)
  local t = reader.cubic_at(road:all "lanes/laneOffset", s)
  for _, element in ipairs(section:all "left/lane") do
    t = t + reader.cubic_at(element:all "width", along)
  end
  local lanes, by_id = {}, {}
  for _, element in ipairs(section:all "*/lane") do
    local width = reader.cubic_at(element:all "width", along)
    local height = reader.record_at(element:all "height", along) or { inner = 0, outer = 0 }
    local middle = reader.place(road, s, t - width / 2, (height.inner + height.outer) / 2)
    by_id[element.id] = { id = element.id, type = element.type, width = width, middle = middle, element = element }
    lanes[#lanes + 1] = element.id ~= 0 and by_id[element.id] or nil
    t = t - width
  end
  return lanes, by_id
end

--- One value of each item.
function reader.each(items, key)
  local values = {}
  for i, item in ipairs(items) do
    values[i] = item[key]
  end
  return values
end

return reader
