-- Maps that a test draws in metres. The test must be trusted.
local mapping = {}

--- Imports ways given as `{ {x, z}, {x, z}, ..., key = "value" }`, around the equator. Equal places are one node.
function mapping.import(world, ways, keys)
  local lines, ids, count = { "<osm>" }, {}, 0
  for i, way in ipairs(ways) do
    local inner = {}
    for _, place in ipairs(way) do
      local text = ("lat='%.9f' lon='%.9f'"):format(-place[2] / 110574.3, place[1] / 111319.5)
      if not ids[text] then
        count = count + 1
        ids[text] = count
        lines[#lines + 1] = ("<node id='%d' %s/>"):format(count, text)
      end
      inner[#inner + 1] = ("<nd ref='%d'/>"):format(ids[text])
    end
    way.highway = way.highway or "residential"
    for key, value in pairs(way) do
      inner[#inner + 1] = type(key) == "string" and ("<tag k='%s' v='%s'/>"):format(key, value) or nil
    end
    lines[#lines + 1] = ("<way id='%d'>%s</way>"):format(i, table.concat(inner))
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
