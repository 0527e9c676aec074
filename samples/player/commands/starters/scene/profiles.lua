-- What the roads look like across. See them with `wayberm preview profiles.lua`, change a number, and save.
local wb = require "wayberm"
local stock = require "wayberm.stock"

local asphalt = wb.material { name = "asphalt", color = "#45474b", pattern = "asphalt" }
local paint = wb.material { name = "paint", color = "#e8e8e2" }
local paving = wb.material { name = "paving", color = "#a19b91", pattern = "paving" }
local dirt = wb.material { name = "dirt", color = "#8a6e4e", pattern = "dirt", grip = 0.5 }

-- A section is one strip of a road. Its points are { outward, up }, in metres from its inner edge.
local lane = wb.section {
  name = "lane",
  role = "lane",
  surfaces = { { material = asphalt, points = { { 0, 0 }, { 3.25, -0.06 } } } },
  markings = { { material = paint, at = 0.04, width = 0.08, dash = { 3, 4 } } },
  lanes = { { from = 0, to = 3.25 } },
}

local pavement = wb.section {
  name = "pavement",
  surfaces = { { material = paving, points = { { 0, 0 }, { 0, 0.14 }, { 2, 0.18 } } } },
  repeats = { { model = stock.models.street_lamp, every = 24, at = { 0.4 } } },
}

local dirt_lane = wb.section {
  name = "dirt lane",
  role = "lane",
  surfaces = { { material = dirt, points = { { 0, 0 }, { 2.5, -0.08 } } } },
  lanes = { { from = 0, to = 2.5 } },
}

local bank = wb.section {
  name = "bank",
  surfaces = { { material = dirt, smooth = true, points = { { 0, 0 }, { 0.8, 0.1 }, { 1.6, 0.6 }, { 2.2, 0.6 } } } },
}

-- A profile lists sections from the centreline outward, on each side.
return {
  street = wb.profile { name = "street", left = { lane, pavement }, right = { lane, pavement } },
  track = wb.profile { name = "track", left = { dirt_lane }, right = { dirt_lane, bank } },
}
