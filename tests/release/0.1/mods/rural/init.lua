local wb = require "wayberm"

wb.define("rural:grit", wb.material { color = "#8d8577", pattern = "gravel", grip = 0.6 })
wb.define("rural:lane", wb.section { surfaces = { { material = "rural:grit", points = { { 0, 0 }, { 2.5, 0 } } } } })
wb.define("rural:road", wb.profile { left = { "rural:lane" }, right = { "rural:lane" } })
