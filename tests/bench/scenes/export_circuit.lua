-- A circuit of 1.2 km on flat ground.
local world = require("wayberm").world {}
world:terrain {}
world:road {
  profile = "stock:country_road",
  closed = true,
  points = { { 0, 0 }, { 200, -30 }, { 330, 60 }, { 300, 220 }, { 150, 180 }, { 40, 300 }, { -60, 150 } },
}
