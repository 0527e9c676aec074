local wb = require "wayberm"

wb.override("rural:lane", wb.get("rural:lane"):with {
  surfaces = { { material = "rural:grit", points = { { 0, 0 }, { 4, 0 } } } },
})
