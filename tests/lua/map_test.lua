local check = require "check"
local wb = require "wayberm"

local function with_map(use)
  local kept
  wb.world({}):import {
    file = "maps/elements.osm",
    profile = function(_, way)
      kept = way.map
      use(way.map)
      return "stock:street"
    end,
  }
  return assert(kept)
end

local function ids(...)
  local list = {}
  for element in ... do
    list[#list + 1] = element.id
  end
  return table.concat(list, " ")
end

check.test("a map lists the newest copy of each element, in the file's order", function()
  with_map(function(map)
    check.equal(ids(map:elements "node"), "7 3")
    check.equal(ids(map:elements("node", "natural", "amenity")), "3")
    check.equal(ids(map:elements("way", "building")), "")
    check.equal(ids(map:elements "relation"), "7")
  end)
end)

check.test("each type of element has ids of its own", function()
  with_map(function(map)
    check.equal(map:get("node", 7).tags.barrier, "gate")
    check.equal(table.concat(map:get("way", 7).nodes, " "), "1 7")
    check.equal(map:get("relation", 7).tags.type, "restriction")
    check.equal(map:get("way", 1), nil)
  end)
end)

check.test("a relation keeps its members, missing and broken ones too", function()
  with_map(function(map)
    local from, missing, broken = table.unpack(map:get("relation", 7).members)
    check.equal(("%s %d %s"):format(from.type, from.id, from.role), "way 7 from")
    check.equal(("%s %d %q"):format(missing.type, missing.id, missing.role), 'node 99 ""')
    check.equal(map:get(broken.type, broken.id), nil)
  end)
end)

check.test("a node has a position, with tags or without", function()
  with_map(function(map)
    check.near(map:position(7).x, 111.3195, 1e-3)
    check.near(map:position(2).z, -110.5743, 1e-3)
    check.equal(map:position(99), nil)
  end)
end)

check.test("a map cannot be read after its import", function()
  local following
  local map = with_map(function(open) following = open:elements "way" end)
  check.fails(function() map:get("way", 7) end, "only while it is being imported")
  check.fails(following, "only while it is being imported")
end)
