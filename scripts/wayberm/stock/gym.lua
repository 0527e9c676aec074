-- Specs for wb.section: the three that samples/gym.lua puts together in every way.
return {
  -- A low wall with a fence on it, and street lights on top of that.
  lamp_fence = {
    role = "barrier",
    surfaces = { { material = "stock:concrete", points = { { 0, 0 }, { 0.7, 0 } } } },
    shapes = {
      { material = "stock:brick", closed = true, points = { { 0.15, 0 }, { 0.55, 0 }, { 0.55, 0.5 }, { 0.15, 0.5 } } },
      {
        material = "stock:concrete",
        closed = true,
        points = { { 0.1, 0.5 }, { 0.6, 0.5 }, { 0.6, 0.58 }, { 0.1, 0.58 } },
      },
    },
    repeats = {
      { model = "stock:railing_panel", every = 1.5, span = true, at = { 0.35, 0.58 } },
      { model = "stock:street_lamp", every = 24, at = { 0.35, 0.58 }, scale = 0.85 },
    },
  },

  -- Slippery, with a raised outer edge that keeps a sliding car on it.
  dirt_road = {
    role = "lane",
    surfaces = {
      {
        material = "stock:mud",
        smooth = true,
        points = { { 0, 0 }, { 2.2, 0 }, { 3.2, 0.15 }, { 3.9, 0.5 }, { 4.4, 0.9 } },
      },
    },
    lanes = { { from = 0, to = 3.2 } },
  },

  -- Half of a crowned carriageway: it and its mirror make a whole one.
  half_bump = {
    role = "lane",
    surfaces = {
      {
        material = "stock:asphalt",
        smooth = true,
        points = { { 0, 0 }, { 1.2, -0.03 }, { 2.4, -0.12 }, { 3.6, -0.27 } },
      },
    },
    markings = {
      { material = "stock:yellow_paint", at = 0.12, width = 0.1, dash = { 3, 3 } },
      { material = "stock:white_paint", at = 3.35, width = 0.12 },
    },
    lanes = { { from = 0, to = 3.3 } },
  },
}
