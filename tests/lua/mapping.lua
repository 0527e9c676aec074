-- Maps that a test draws in metres. The test must be trusted.
local mapping = {}

local function tags_of(element)
  local tags = {}
  for key, value in pairs(element) do
    tags[#tags + 1] = type(key) == "string" and ("<tag k='%s' v='%s'/>"):format(key, value) or nil
  end
  return table.concat(tags)
end

local function position_of(place)
  return ("lat='%.9f' lon='%.9f'"):format(-place[2] / 110574.3, place[1] / 111319.5)
end

--- A restriction is `{ from, via, ..., to, key = "value" }`: the numbers of ways, or for its node a place.
local function relation_of(id, restriction, ids)
  local members = {}
  for i, member in ipairs(restriction) do
    local is_node, role = type(member) == "table", i == 1 and "from" or i == #restriction and "to" or "via"
    local ref = is_node and ids[position_of(member)] or member
    members[i] = ("<member type='%s' ref='%d' role='%s'/>"):format(is_node and "node" or "way", ref, role)
  end
  restriction.type = restriction.type or "restriction"
  return ("<relation id='%d'>%s%s</relation>"):format(id, table.concat(members), tags_of(restriction))
end

--- Imports ways given as `{ {x, z}, {x, z}, ..., key = "value" }`, around the equator. Equal places are one node, with
--- the tags of the first. The list may also have `restrictions`.
function mapping.import(world, ways, keys)
  local lines, ids, count = { "<osm>" }, {}, 0
  for i, way in ipairs(ways) do
    local inner = {}
    for _, place in ipairs(way) do
      local text = position_of(place)
      if not ids[text] then
        count = count + 1
        ids[text] = count
        lines[#lines + 1] = ("<node id='%d' %s>%s</node>"):format(count, text, tags_of(place))
      end
      inner[#inner + 1] = ("<nd ref='%d'/>"):format(ids[text])
    end
    way.highway = way.highway or "residential"
    lines[#lines + 1] = ("<way id='%d'>%s%s</way>"):format(i, table.concat(inner), tags_of(way))
  end
  for i, restriction in ipairs(ways.restrictions or {}) do
    lines[#lines + 1] = relation_of(i, restriction, ids)
  end
  keys = keys or {}
  keys.file, keys.latitude, keys.longitude = os.tmpname(), 0, 0
  local file <close> = assert(io.open(keys.file, "w"))
  file:write(table.concat(lines, "\n"), "</osm>"):flush()
  local roads, tags = world:import(keys)
  os.remove(keys.file)
  return roads, tags
end

--- Of the world's problems, with spaces between.
function mapping.codes(world)
  local list = {}
  for i, problem in ipairs(world:problems()) do
    list[i] = problem.code
  end
  return table.concat(list, " ")
end

return mapping
