local parts = require "parts"
local wb = require "wayberm"

local world = wb.world { area = { 0, 0, 8, 8 } }
world:terrain {}
parts.road(world, { curve = "arcs", radius = 500, points = { { 0, 0 }, { 50, 0 }, { 50, 50 } } })

local file = os.tmpname()
local layout = world:export(file .. ".r16", { weights = true })
for _, layer in ipairs(layout.layers) do os.remove(layer.file) end
os.remove(file .. ".r16")
os.remove(file)
local report = world:export(file, { tiles = 8 })
os.remove(file .. "/tile_0_0.glb")
os.remove(file .. "/index.json")
os.remove(file)

return {
  ["wayberm.WorldKeys"] = { takes = wb.world },
  ["wayberm.World"] = { is = world },
  ["wayberm.Camera"] = { is = world.camera, takes = function(keys) world.camera = keys end },
  ["wayberm.Sky"] = { takes = function(keys) world:sky(keys) end, gives = { world:sky() } },
  ["wayberm.Problem"] = { gives = world:problems() },
  ["wayberm.Stats"] = { gives = { world:stats() } },
  ["wayberm.ExportKeys"] = { takes = function(keys) world:export(file, keys) end },
  ["wayberm.HeightmapLayout"] = { gives = { layout } },
  ["wayberm.TiledReport"] = { gives = { report } },
}
