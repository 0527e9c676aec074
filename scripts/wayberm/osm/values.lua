-- Reads the values of OpenStreetMap's tags. A value that makes no sense is nil, as if the tag were absent.
local values = {}

local KMH, MPH, KNOT = 1 / 3.6, 0.44704, 1852 / 3600
local FOOT, INCH = 0.3048, 0.0254
local FASTEST = 400 * KMH

local METRES = { [""] = 1, m = 1, cm = 0.01, km = 1000, ft = FOOT, feet = FOOT }
local SPEEDS = { [""] = KMH, ["km/h"] = KMH, kmh = KMH, kph = KMH, kmph = KMH, mph = MPH, knots = KNOT }

---The limits that a `maxspeed` such as "DE:rural" stands for, by country and then by kind of road.
---@type table<string, table<string, string>>
values.implicit_speeds = {
  default = { urban = "50", rural = "90", trunk = "110", motorway = "130", living_street = "20", bicycle_road = "30" },
  AT = { rural = "100", trunk = "100", living_street = "walk" },
  BE = { rural = "70", trunk = "120", motorway = "120" },
  ["BE-BRU"] = { urban = "30", rural = "70" },
  ["BE-WAL"] = { rural = "90" },
  BY = { urban = "60", motorway = "110" },
  CH = { rural = "80", trunk = "100", motorway = "120" },
  DE = { rural = "100", trunk = "none", motorway = "none", living_street = "walk" },
  DK = { rural = "80" },
  ES = { trunk = "100", motorway = "120" },
  FI = { rural = "80", trunk = "100", motorway = "120" },
  FR = { rural = "80" },
  GB = {
    urban = "30 mph",
    nsl_restricted = "30 mph",
    rural = "60 mph",
    national = "60 mph",
    nsl_single = "60 mph",
    nsl_dual = "70 mph",
    motorway = "70 mph",
  },
  NL = { rural = "80", trunk = "100", living_street = "15" },
  NO = { rural = "80", motorway = "110" },
  PL = { trunk = "120", motorway = "140" },
  PT = { trunk = "100", motorway = "120" },
  RO = { trunk = "100" },
  RU = { urban = "60", motorway = "110" },
  SE = { rural = "70", trunk = "90", motorway = "110" },
}
values.implicit_speeds.UK = values.implicit_speeds.GB

---Kilometres an hour, for `maxspeed=walk`.
values.walking_pace = 7

---The parts of a text, empty ones too, with no space round them.
---@param text string
---@param separator ";"|"|"
---@return string[]
function values.split(text, separator)
  local parts = {}
  for part in (text .. separator):gmatch("([^" .. separator .. "]*)" .. separator) do
    parts[#parts + 1] = part:match "%S.*" and part:match "%S.*":match ".*%S" or ""
  end
  return parts
end

local function first_of(list)
  return list:find "[;%s]" and values.split(list, ";")[1] or list
end

---A positive number and its unit. A comma for the decimal point is a common mistake.
local function measure(text, units)
  local whole, fraction, unit = text:match "^(%d+)[.,]?(%d*)%s*([%a/]*)$"
  local amount = whole and units[unit:lower()] and tonumber(whole .. "." .. fraction) * units[unit:lower()]
  return amount and amount > 0 and amount or nil
end

---Metres, from such as `7.5`, `7.5 m` or `16'3"`. Of a list, the first.
---@param text? string
---@return number?
function values.length(text)
  if not text then
    return nil
  end
  text = first_of(text)
  local feet, inches = text:match "^(%d+%.?%d*)'%s*(%d*)\"?$"
  return feet and tonumber(feet) * FOOT + (tonumber(inches) or 0) * INCH or measure(text, METRES)
end

local function implicit_speed(country, kind)
  local tables, limit = values.implicit_speeds, nil
  for _, name in ipairs { country, country:match "^%a*", "default" } do
    limit = limit or tables[name] and tables[name][kind]
  end
  local zone = kind:match "^zone:?(%d+)$" or kind:match "^%d+$"
  local is_in_miles = tables[country] and (tables[country].urban or ""):find "mph" or country == "US"
  return limit or zone and zone .. (is_in_miles and " mph" or "")
end

---Metres a second, from such as `50`, `30 mph`, `walk`, `DE:rural` or `DE:zone30`. Of a list, the first. It is nil for
---`none`, `signals` and `variable`.
---@param text? string
---@return number?
function values.speed(text)
  if not text then
    return nil
  end
  text = first_of(text)
  local country, kind = text:match "^([%a-]+):(.+)$"
  text = country and implicit_speed(country:upper(), kind) or text
  local speed = text == "walk" and values.walking_pace * KMH or measure(text, SPEEDS)
  return speed and speed <= FASTEST and speed or nil
end

local ONE_WAY = { yes = 1, ["true"] = 1, ["1"] = 1, reversible = 1, ["-1"] = -1, reverse = -1 }
local OPPOSITE = { left = "right", right = "left", forward = "backward", backward = "forward" }
values.opposite = OPPOSITE

---@param tags wayberm.Tags
---@return boolean
function values.is_one_way(tags)
  if tags.oneway then
    return ONE_WAY[tags.oneway] ~= nil
  end
  return tags.highway == "motorway" or tags.junction == "roundabout" or tags.junction == "circular"
end

---What the tags call a side or a direction of the road, and the other way round. A road runs the way that its traffic
---does, so they differ on a way with `oneway=-1`.
---@param tags wayberm.Tags
---@param word string "left", "right", "forward" or "backward"
---@return string
function values.as_mapped(tags, word)
  return ONE_WAY[tags.oneway] == -1 and OPPOSITE[word] or word
end

local SPEED_SOURCES = { "maxspeed:type", "source:maxspeed", "zone:maxspeed", "zone:traffic" }

---The limit for the traffic that runs one way along the road, in metres a second.
---@param tags wayberm.Tags
---@param direction "forward"|"backward"
---@return number?
function values.speed_limit(tags, direction)
  local text = tags["maxspeed:" .. values.as_mapped(tags, direction)] or tags.maxspeed
  if text then
    return values.speed(text)
  end
  local limit = nil
  for _, key in ipairs(SPEED_SOURCES) do
    limit = limit or tags[key] and values.speed(tags[key])
  end
  return limit or tags.highway == "living_street" and values.speed "default:living_street" or nil
end

return values
