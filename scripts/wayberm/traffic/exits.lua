-- Where traffic leaves the map.
--
-- The graph falls into strongly connected components, which Kosaraju's algorithm finds: within one, traffic can go
-- round for ever. A small one that can be entered and never left would in time collect every car, so its dead ends
-- become exits. Then each way that can only lead off the map learns where, so that cars can keep away from an exit
-- that is in view.
local lines = require "wayberm.traffic.lines"

local exits = {}

---All ways, each after those that a depth-first search reaches from it.
local function postorder(ways)
  local order = {}
  local visited = {} ---@type table<wayberm.traffic.Way, integer> how many of its next ways have been tried
  for _, root in ipairs(ways) do
    local stack = {} ---@type wayberm.traffic.Way[]
    if not visited[root] then
      stack[1], visited[root] = root, 0
    end
    while #stack > 0 do
      local way = stack[#stack]
      visited[way] = visited[way] + 1
      local following = way.next[visited[way]]
      if not following then
        order[#order + 1] = table.remove(stack)
      elseif not visited[following] then
        stack[#stack + 1], visited[following] = following, 0
      end
    end
  end
  return order
end

---@return wayberm.traffic.Way[][] components
---@return table<wayberm.traffic.Way, wayberm.traffic.Way[]> component_of
local function find_components(ways)
  local order, components, component_of = postorder(ways), {}, {}
  for i = #order, 1, -1 do
    if not component_of[order[i]] then
      local component = { order[i] }
      components[#components + 1], component_of[order[i]] = component, component
      for _, way in ipairs(component) do
        for _, before in ipairs(way.previous) do
          if not component_of[before] then
            component[#component + 1], component_of[before] = before, component
          end
        end
      end
    end
  end
  return components, component_of
end

local function length_of(ways)
  local length = 0
  for _, way in ipairs(ways) do
    length = length + way.length
  end
  return length
end

---Whether any of a component's `"next"` or `"previous"` ways lies outside it.
local function is_open(component, component_of, direction)
  for _, way in ipairs(component) do
    for _, other in ipairs(way[direction]) do
      if component_of[other] ~= component then
        return true
      end
    end
  end
  return false
end

---Sets the `exit` of each way that can only lead off the map, if most of the map can be driven without such ways.
---@param ways wayberm.traffic.Way[]
function exits.find(ways)
  local components, component_of = find_components(ways)
  local half, has_core = length_of(ways) / 2, false
  for _, component in ipairs(components) do
    if length_of(component) >= half then
      has_core = #component > 1
    elseif is_open(component, component_of, "previous") and not is_open(component, component_of, "next") then
      for _, way in ipairs(component) do
        way.next = way.next[1] and not way.next[1].lane and {} or way.next
      end
    end
  end
  for _, way in ipairs(ways) do
    way.exit = has_core and #way.next == 0 and lines.position(way, way.length) or nil
  end
  for _, way in ipairs(has_core and postorder(ways) or {}) do
    local exit = way.exit or way.next[1].exit
    for _, following in ipairs(way.next) do
      exit = following.exit and exit
    end
    way.exit = exit
  end
end

return exits
