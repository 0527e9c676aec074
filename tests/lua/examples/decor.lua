local paint = require "wayberm.paint"
local parts = require "parts"
local wb = require "wayberm"

local world = wb.world {}
local road = parts.road(world)

local function symbol(keys)
  world:paint { road = road, s = 9, symbol = keys }
end

local function fill(keys)
  world:paint { road = road, from = 0, to = 9, between = { 0, 1 }, fill = keys }
end

local function letter(keys)
  local usual = paint.lettering
  paint.lettering = keys
  local ok, message = pcall(world.paint, world, { road = road, s = 9, text = "A" })
  paint.lettering = usual
  assert(ok, message)
end

return {
  ["wayberm.Stroke"] = { takes = function(keys) symbol { strokes = { keys } } end },
  ["wayberm.Stencil"] = { takes = symbol },
  ["wayberm.Lettering"] = { takes = letter },
  ["wayberm.FillPattern"] = { word = function(word) fill { pattern = word } end },
  ["wayberm.Fill"] = { takes = fill },
  ["wayberm.PaintKeys"] = { takes = function(keys) world:paint(keys) end },
  ["wayberm.Paint"] = { is = world:paint { road = road, s = 9, symbol = "left" } },
  ["wayberm.PlacedKeys"] = { takes = function(keys) world:place(keys) end },
  ["wayberm.Placed"] = { is = world:place { model = parts.post, position = { 0, 0 } } },
}
