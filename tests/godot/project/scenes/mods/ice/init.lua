local wb = require "wayberm"

local ice = wb.material { name = "ice", grip = 0.125, texture = "ice.png" }
local lane = wb.section {
  surfaces = { { material = ice, points = { { 0, 0 }, { 4, 0 } } } },
  lanes = { { from = 0, to = 4 } },
}
wb.define("ice:road", wb.profile { left = { lane }, right = { lane } })
