-- What the mod adds. See it with `wayberm preview .`, change a number, and save.
local wb = require "wayberm"

-- A name serves wherever its value does, in any scene or mod, and other mods may override it.
wb.define("my_mod:planting", wb.material { name = "planting", color = "#4d6b2f", pattern = "grass" })

-- A section is one strip of a road. Its points are { outward, up }, in metres from its inner edge.
wb.define("my_mod:planter", wb.section {
  name = "planter",
  role = "verge",
  surfaces = {
    { material = "stock:concrete", points = { { 0, 0 }, { 0, 0.35 }, { 0.2, 0.35 } } },
    { material = "my_mod:planting", smooth = true, points = { { 0.2, 0.35 }, { 1, 0.45 }, { 1.8, 0.35 } } },
    { material = "stock:concrete", points = { { 1.8, 0.35 }, { 2, 0.35 }, { 2, 0.12 } } },
  },
  repeats = { { model = "stock:birch", every = 12, at = { 1 }, jitter = { yaw = 180, scale = 0.15 } } },
})

-- A profile lists sections from the centreline outward, on each side.
wb.define("my_mod:boulevard", wb.profile {
  name = "boulevard",
  left = { "stock:lane", "my_mod:planter", "stock:pavement" },
  right = { "stock:dashed_lane", "stock:kerb", "stock:lit_pavement" },
})

-- To change a part wherever it is used, override it:
-- wb.override("stock:asphalt", wb.material { color = "#8a4a40", pattern = "asphalt" })
