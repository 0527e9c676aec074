-- Who may use a way or pass a barrier.
local values = require "wayberm.osm.values"

local access = {}

---The kinds of lane that the tags speak of.
access.kinds = { "car", "hov", "bus", "bicycle", "foot" }

---For each, the keys that apply to it, from the most specific.
---@type table<string, string[]>
access.keys = {
  car = { "motorcar", "motor_vehicle", "vehicle", "access" },
  hov = { "hov", "motorcar", "motor_vehicle", "vehicle", "access" },
  bus = { "bus", "psv", "motor_vehicle", "vehicle", "access" },
  bicycle = { "bicycle", "vehicle", "access" },
  foot = { "foot", "access" },
}

---The values that keep the public out. `destination`, `delivery` and `customers` do not.
---@type table<string, boolean>
access.closed = {
  no = true,
  private = true,
  agricultural = true,
  forestry = true,
  emergency = true,
  military = true,
  psv = true,
  bus = true,
}

local MOTORS = { car = true, hov = true, bus = true }
local VEHICLES = { car = true, hov = true, bus = true, bicycle = true }

---Whom each `barrier` stops, unless its own tags say otherwise. Any other stops nobody, unless it is `locked`.
---@type table<string, table<string, boolean>>
access.barriers = {
  block = MOTORS,
  bollard = MOTORS,
  bus_trap = { car = true, hov = true },
  chain = MOTORS,
  cycle_barrier = MOTORS,
  debris = MOTORS,
  jersey_barrier = MOTORS,
  kissing_gate = VEHICLES,
  log = MOTORS,
  motorcycle_barrier = MOTORS,
  planter = MOTORS,
  stile = VEHICLES,
  turnstile = VEHICLES,
}

---Whether a value such as "agricultural;forestry" keeps a kind of traffic out.
---@param value string
---@param kind string
---@return boolean
function access.excludes(value, kind)
  for _, word in ipairs(values.split(value, ";")) do
    if not access.closed[word] or kind == "bus" and (word == "bus" or word == "psv") then
      return false
    end
  end
  return true
end

---Nil where the tags do not say.
---@param tags wayberm.Tags
---@param kind string
---@param direction? string as the tags have it
---@return boolean?
function access.is_closed(tags, kind, direction)
  for _, key in ipairs(access.keys[kind]) do
    local value = direction and tags[key .. ":" .. direction] or tags[key]
    if value then
      return access.excludes(value, kind)
    end
  end
  return nil
end

---The kinds that may not use a way, or pass a node that is a barrier.
---@param tags wayberm.Tags
---@param barrier? string
---@return string[]
function access.closed_kinds(tags, barrier)
  local kinds, stopped = {}, access.barriers[barrier] or barrier and tags.locked == "yes" and VEHICLES
  for _, kind in ipairs(access.kinds) do
    local is_closed = access.is_closed(tags, kind)
    if is_closed or is_closed == nil and stopped and stopped[kind] then
      kinds[#kinds + 1] = kind
    end
  end
  return kinds
end

return access
