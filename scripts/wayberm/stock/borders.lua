-- Specs for wb.section: what lies beside and between the lanes.
local GRASS, GRAVEL, CONCRETE = "stock:grass", "stock:gravel", "stock:concrete"

---Ground of one material, from {0, 0} through some points.
local function ground(material, ...)
  return { { material = material, points = { { 0, 0 }, ... } } }
end

local function rounded(material, ...)
  return { { material = material, smooth = true, points = { { 0, 0 }, ... } } }
end

local function solid(material, points)
  return { material = material, closed = true, points = points }
end

local function upright_slab(material, u, thickness, low, high)
  return solid(material, { { u, low }, { u + thickness, low }, { u + thickness, high }, { u, high } })
end

local function pavement(...)
  return {
    role = "pavement",
    surfaces = ground("stock:paving", { 2.5, 0.04 }),
    lanes = { { from = 0.5, to = 2.5, kind = "foot", direction = "both" } },
    repeats = { ... },
  }
end

local function trees(model, every, u)
  return { model = model, every = every, at = { u }, jitter = { yaw = 180, scale = 0.15 } }
end

-- stylua: ignore
local W_BEAM = {
  { 0.3, 0.44 }, { 0.22, 0.51 }, { 0.29, 0.6 }, { 0.22, 0.69 }, { 0.3, 0.76 }, { 0.32, 0.76 }, { 0.32, 0.44 },
}
-- stylua: ignore
local CONCRETE_BARRIER = {
  { 0.7, 0 }, { 0.7, 0.08 }, { 0.87, 0.33 }, { 0.92, 0.9 }, { 1.08, 0.9 }, { 1.13, 0.33 }, { 1.3, 0.08 }, { 1.3, 0 },
}
local PARAPET = { { 0.15, 0 }, { 0.15, 1.05 }, { 0.1, 1.05 }, { 0.3, 1.2 }, { 0.5, 1.05 }, { 0.45, 1.05 }, { 0.45, 0 } }

local AT_DROPS = { drop = 2 }
local ON_BRIDGES = { bridge = true }
local INSIDE_BENDS = { bend = "inside", radius = 120 }

local function with(spec, keys)
  for key, value in pairs(keys) do
    spec[key] = value
  end
  return spec
end

return {
  -- In town.
  kerb = { role = "kerb", surfaces = ground(CONCRETE, { 0.25, -0.01 }, { 0.27, 0.12 }, { 0.45, 0.12 }) },
  pavement = pavement(),
  lit_pavement = pavement { model = "stock:street_lamp", every = 32, at = { 0.3 } },
  lantern_pavement = pavement { model = "stock:lantern", every = 22, at = { 0.3 } },
  tree_strip = {
    role = "verge",
    surfaces = rounded(GRASS, { 1.1, 0.06 }, { 2.2, 0 }),
    repeats = { trees("stock:lime", 16, 1.1), { model = "stock:street_lamp", every = 32, start = 0, at = { 0.4 } } },
  },
  railing = {
    role = "barrier",
    surfaces = ground(CONCRETE, { 0.3, 0 }),
    repeats = { { model = "stock:railing_panel", every = 1.5, span = true, at = { 0.15 } } },
  },

  -- In the country.
  gravel_shoulder = { role = "gravel", surfaces = ground(GRAVEL, { 0.6, -0.04 }) },
  verge = { role = "verge", surfaces = rounded(GRASS, { 0.5, 0.02 }, { 1.2, -0.05 }) },
  marked_verge = {
    role = "verge",
    surfaces = rounded(GRASS, { 0.5, 0.02 }, { 1.2, -0.05 }),
    repeats = { { model = "stock:marker_post", every = 25, at = { 0.5 } } },
  },
  ditch = { role = "ditch", surfaces = rounded(GRASS, { 0.7, -0.4 }, { 1.2, -0.4 }, { 2, 0 }) },
  berm = {
    role = "verge",
    surfaces = {
      { material = "stock:mud", smooth = true, points = { { 0, 0 }, { 0.6, 0.1 }, { 1.1, 0.35 } } },
      { material = "stock:meadow", smooth = true, points = { { 1.1, 0.35 }, { 1.5, 0.38 }, { 2.4, 0.05 } } },
    },
    repeats = { { model = "stock:stake", every = 12, at = { 1.3 }, jitter = { s = 1, yaw = 40 } } },
  },
  hedge = {
    role = "barrier",
    surfaces = ground(GRASS, { 1.4, 0 }),
    shapes = {
      {
        material = "stock:dark_foliage",
        closed = true,
        smooth = true,
        points = { { 0.35, 0 }, { 0.3, 0.7 }, { 0.7, 1 }, { 1.1, 0.7 }, { 1.05, 0 } },
      },
    },
    repeats = {
      { model = "stock:bush", every = 1.2, at = { 0.7 }, scale = 0.62, jitter = { yaw = 180, scale = 0.15 } },
    },
  },
  stone_wall = {
    role = "barrier",
    surfaces = ground(GRAVEL, { 0.7, 0 }),
    shapes = { upright_slab("stock:masonry", 0.15, 0.45, 0, 0.7), upright_slab(CONCRETE, 0.11, 0.53, 0.7, 0.79) },
  },
  rail_fence = {
    role = "barrier",
    surfaces = ground(GRASS, { 0.5, 0 }),
    shapes = {
      upright_slab("stock:timber", 0.16, 0.04, 0.42, 0.55),
      upright_slab("stock:timber", 0.16, 0.04, 0.92, 1.05),
    },
    repeats = { { model = "stock:fence_post", every = 2.5, at = { 0.26 } } },
  },
  guard_rail = {
    role = "barrier",
    surfaces = ground(GRAVEL, { 0.9, -0.04 }),
    shapes = { solid("stock:steel", W_BEAM) },
    repeats = { { model = "stock:rail_post", every = 3, at = { 0.38 } } },
  },

  -- These read their surroundings.
  drop_rail = {
    role = "barrier",
    surfaces = ground(GRAVEL, { 0.9, -0.04 }),
    shapes = { with(solid("stock:steel", W_BEAM), { when = AT_DROPS, terminal = "stock:rail_terminal" }) },
    repeats = { { model = "stock:rail_post", every = 3, at = { 0.38 }, when = AT_DROPS } },
  },
  parapet = {
    role = "parapet",
    surfaces = ground(GRAVEL, { 0.6, 0 }),
    shapes = { with(solid("stock:masonry", PARAPET), { when = ON_BRIDGES, terminal = "stock:parapet_pier" }) },
  },
  apex_kerb = {
    role = "kerb",
    surfaces = ground("stock:race_asphalt", { 1.1, 0.02 }),
    markings = {
      { material = "stock:white_paint", at = 0.55, width = 1.1, when = INSIDE_BENDS },
      { material = "stock:red_paint", at = 0.55, width = 1.1, dash = { 1.5, 1.5 }, when = INSIDE_BENDS },
    },
  },

  -- On a race track.
  lawn = { role = "verge", surfaces = ground(GRASS, { 5, -0.05 }) },
  gravel_trap = { role = "trap", surfaces = ground("stock:sand", { 12, -0.1 }) },
  striped_kerb = {
    role = "kerb",
    surfaces = ground("stock:white_paint", { 1.1, 0.05 }),
    markings = { { material = "stock:red_paint", at = 0.55, width = 1.1, dash = { 1.5, 1.5 } } },
  },
  run_off = {
    role = "verge",
    surfaces = {
      { material = GRASS, points = { { 0, 0 }, { 2, -0.05 } } },
      { material = "stock:sand", points = { { 2, -0.05 }, { 6, -0.05 } } },
    },
  },
  track_wall = {
    role = "barrier",
    surfaces = ground(GRAVEL, { 0.9, 0 }),
    shapes = {
      upright_slab("stock:blue_paint", 0.2, 0.5, 0, 0.55),
      upright_slab("stock:white_paint", 0.2, 0.5, 0.55, 0.95),
    },
  },

  -- For a profile's `center`.
  barrier_median = {
    role = "median",
    surfaces = ground(CONCRETE, { 2, 0 }),
    shapes = { solid(CONCRETE, CONCRETE_BARRIER) },
    repeats = { { model = "stock:twin_lamp", every = 48, at = { 1, 0.5 } } },
  },
  green_median = {
    role = "median",
    surfaces = {
      { material = CONCRETE, points = { { 0, 0 }, { 0.02, 0.13 }, { 0.2, 0.13 } } },
      { material = GRASS, smooth = true, points = { { 0.2, 0.13 }, { 1.7, 0.22 }, { 3.2, 0.13 } } },
      { material = CONCRETE, points = { { 3.2, 0.13 }, { 3.38, 0.13 }, { 3.4, 0 } } },
    },
    repeats = { trees({ "stock:lime", "stock:lime", "stock:maple" }, 16, 1.7) },
  },
  splitter_island = {
    role = "median",
    surfaces = {
      { material = CONCRETE, points = { { 0, 0 }, { 0.02, 0.12 }, { 0.2, 0.12 } } },
      { material = "stock:paving", points = { { 0.2, 0.12 }, { 1.6, 0.12 } } },
      { material = CONCRETE, points = { { 1.6, 0.12 }, { 1.78, 0.12 }, { 1.8, 0 } } },
    },
  },
  tram_median = {
    role = "median",
    surfaces = ground("stock:cobbles", { 0.7, 0 }),
    repeats = { { model = "stock:tram_mast", every = 24, at = { 0.35 } } },
  },
}
