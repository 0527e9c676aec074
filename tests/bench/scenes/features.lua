-- What features_bench.c measures: a generated town on hills by the sea, imported with its features.
package.path = "tests/lua/?.lua;" .. package.path
local sketch = require "sketch"
local wb = require "wayberm"

local BLOCK, HOUSE = 110, 18

local function add_block(map, x, z, number)
  if number % 9 == 0 then
    map[#map + 1] = sketch.box(x + 8, z + 8, x + BLOCK - 8, z + BLOCK - 8, { leisure = "park" })
    map[#map + 1] = sketch.box(x + 20, z + 70, x + 45, z + 95, { natural = "water" })
    map[#map + 1] = { { x, z + 50 }, { x + 60, z + 58 }, { x + BLOCK, z + 50 }, highway = "footway" }
    map[#map + 1] = { { x + 60, z + 58 }, { x + 55, z }, highway = "footway" }
  elseif number % 23 == 0 then
    map[#map + 1] = sketch.box(x + 8, z + 8, x + 60, z + 60, { amenity = "parking" })
  else
    for i = 0, 24 do
      -- An L, of which those on the edge reach onto the pavement.
      local u, v = x + 5 + i % 5 * (HOUSE + 2), z + 5 + i // 5 * (HOUSE + 2)
      local u1, v1, u2, v2 = u + HOUSE, v + HOUSE, u + 9 + number % 5, v + 8 + i % 6
      local house = { { u, v }, { u1, v }, { u1, v2 }, { u2, v2 }, { u2, v1 }, { u, v1 }, { u, v }, building = "yes" }
      map[#map + 1] = (i % 5 % 4 == 0 or i // 5 % 4 == 0) and house or nil
    end
    map[#map + 1] = { { x + 55, z + 55 }, natural = "tree" }
  end
end

---@param blocks integer Along each side.
---@return string
function _G.town(blocks)
  local size = blocks * BLOCK
  local map = { { { -500, size + 30 }, { size + 500, size + 30 }, natural = "coastline" } }
  for i = 0, blocks do
    local east, south = { highway = "residential" }, { highway = "residential" }
    for k = 0, blocks do
      east[k + 1], south[k + 1] = { k * BLOCK, i * BLOCK }, { i * BLOCK, k * BLOCK }
      if i < blocks and k < blocks then
        add_block(map, i * BLOCK, k * BLOCK, i * blocks + k)
      end
    end
    table.move({ east, south }, 1, 2, #map + 1, map)
  end
  return sketch.xml(map)
end

---@param blocks integer
---@return number seconds Of the processor.
---@return integer buildings
function _G.import(blocks)
  local files <close> = require "temporary"()
  local file, world = files.write("osm", _G.town(blocks)), wb.world { latitude = 0, longitude = 0 }
  world:terrain { height = 20 + wb.field.perlin { wavelength = 900, octaves = 3 } * 15, cell = 2 }
  local start = os.clock()
  local _, _, built = world:import { file = file, features = true }
  return os.clock() - start, #built.buildings
end
