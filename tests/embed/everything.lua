-- One of each thing that a host must fetch apart from the roads.
local wb = require "wayberm"

local world = wb.world {}
local shed = wb.model {
  parts = { { box = { 4, 3, 4 }, material = "stock:brick" } },
  collider = { { box = { 4, 3, 4 } } },
}
world:place { model = shed, position = { 0, 0 } }
world:water { level = -1 }
world:spawn { model = "stock:oak", position = { 20, 0, 0 } }
world:spawn { model = shed, position = { 40, 0, 0 } }
