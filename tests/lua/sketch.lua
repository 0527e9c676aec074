-- Maps that are sketched in metres round the equator, and imported with their features. It needs a trusted test.
--
-- An element is `{ {x, z}, {x, z}, ..., key = "value" }`. With one place it is a node, and equal places are one node.
-- With `outer` or `inner`, which are lists of ways, it is a multipolygon. A way or a place that is `false` is missing.
local features = require "wayberm.osm.features"
local temporary = require "temporary"
local wb = require "wayberm"

local sketch = {}

local MISSING = 999999999

local function tags_of(element)
  local tags = {}
  for key, value in pairs(element) do
    if type(key) == "string" and type(value) ~= "table" then
      tags[#tags + 1] = ('<tag k="%s" v="%s"/>'):format(key, value)
    end
  end
  table.sort(tags)
  return table.concat(tags)
end

function sketch.xml(elements)
  local lines, ids, count = { "<osm>" }, {}, 0
  local function add(name, attributes, inner)
    count = count + 1
    lines[#lines + 1] = ("<%s id='%d' %s>%s</%s>"):format(name, count, attributes, inner, name)
    return count
  end
  local function node(place, tags)
    local text = ("lat='%.9f' lon='%.9f'"):format(-place[2] / 110574.2758, place[1] / 111319.4908)
    ids[text] = ids[text] or add("node", text, tags)
    return ids[text]
  end
  local function way(places)
    local refs = {}
    for i, place in ipairs(places) do
      refs[i] = ("<nd ref='%d'/>"):format(place and node(place, "") or MISSING)
    end
    return add("way", "", table.concat(refs) .. tags_of(places))
  end
  for _, element in ipairs(elements) do
    local members = {}
    for _, role in ipairs { "outer", "inner" } do
      for _, member in ipairs(element[role] or {}) do
        local id = member and way(member) or MISSING
        members[#members + 1] = ("<member type='way' ref='%d' role='%s'/>"):format(id, role)
      end
    end
    if members[1] then
      add("relation", "", table.concat(members) .. "<tag k='type' v='multipolygon'/>" .. tags_of(element))
    elseif #element == 1 then
      node(element[1], tags_of(element))
    else
      way(element)
    end
  end
  return table.concat(lines, "\n") .. "</osm>"
end

--- A closed way.
function sketch.box(x0, z0, x1, z1, tags)
  return table.move({ { x0, z0 }, { x1, z0 }, { x1, z1 }, { x0, z1 }, { x0, z0 } }, 1, 5, 1, tags or {})
end

--- Takes the import's `features`, and a `world` or the `height` of its terrain. Gives the world, and what was built,
--- with the `roads` and the `warnings`.
function sketch.import(elements, keys)
  keys = keys or {}
  local world, warnings, prepare = keys.world or wb.world {}, {}, features.prepare
  if keys.height then
    world:terrain { height = keys.height }
  end
  local files <close> = temporary()
  local _ <close> = setmetatable({}, { __close = function() features.prepare = prepare end })
  function features.prepare(site, ...)
    site.warn = function(text) warnings[#warnings + 1] = text end
    return prepare(site, ...)
  end
  local file = files.write("osm", sketch.xml(elements))
  local roads, _, built = world:import { file = file, latitude = 0, longitude = 0, features = keys.features or true }
  built.roads, built.warnings = roads, warnings
  return world, built
end

--- The height of the solid model over a place, or nil.
function sketch.roof(world, x, z)
  local hit = world:raycast({ x, 2000, z }, { 0, -1, 0 })
  return hit and hit.model and hit.position.y or nil
end

return sketch
