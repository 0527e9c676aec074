-- The stock interpreter builds, queries and exports a world.
local wb = require "wayberm"

local world = wb.world { area = { -10, -10, 60, 10 } }
local lane = wb.section { surfaces = { { material = "stock:asphalt", points = { { 0, 0 }, { 3, 0 } } } } }
local road = world:road { profile = wb.profile { right = { lane } }, points = { { 0, 2, 0 }, { 50, 2, 0 } } }
assert(math.abs(road.length - 50) < 1e-9 and world:probe(10, 1).road == road)
assert(require("wayberm.stock").materials.asphalt == world:probe(10, 1).material)

local path = os.tmpname()
world:export(path .. ".glb")
local file = assert(io.open(path .. ".glb", "rb"))
assert(file:read(4) == "glTF")
file:close()
os.remove(path .. ".glb")
os.remove(path)

local ok, message = pcall(wb.material, { colour = "#000000" })
assert(not ok and message:find('plain_module.lua:18: material: colour: unknown key, did you mean "color"?', 1, true))

-- A module that is loaded again takes the values of the first.
package.loaded.wayberm = nil
assert(require("wayberm").profile { left = { lane } }.width == 3)
