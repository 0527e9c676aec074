-- Specs for wb.section: what is driven, ridden and parked on. A lane's line is on its inner edge, so that lanes can
-- be listed in any number: the line goes with whichever has a neighbour inside.
local ASPHALT, PAINT = "stock:asphalt", "stock:white_paint"

-- How far a carriageway falls for each metre outward, to shed rain.
local CROSSFALL = 0.02

local DASHES = { material = PAINT, at = 0.06, width = 0.12, dash = { 3, 6 } }
local LONG_DASHES = { material = PAINT, at = 0.08, width = 0.15, dash = { 6, 12 } }
local LINE = { material = PAINT, at = 0.14, width = 0.12 }

---A plain strip with a crossfall.
---@param keys table the rest of the spec
local function strip(role, material, width, keys)
  keys.role = role
  keys.surfaces = { { material = material, points = { { 0, 0 }, { width, -width * CROSSFALL } } } }
  return keys
end

local function lane(material, width, ...)
  return strip("lane", material, width, { lanes = { { from = 0, to = width } }, markings = { ... } })
end

---A strip that is not for cars, and is used both ways.
local function way(kind, material, width)
  return strip(kind, material, width, { lanes = { { from = 0, to = width, kind = kind, direction = "both" } } })
end

---A grooved rail, as it shows in a street.
local function tram_rail(u)
  return { material = "stock:steel", at = u, width = 0.07 }, { material = "stock:rubber", at = u + 0.06, width = 0.04 }
end

local function tram_lane()
  local rail, groove = tram_rail(0.85)
  local spec = lane("stock:cobbles", 3.2, rail, groove, tram_rail(2.29))
  spec.role = "tram"
  spec.lanes[1].kind = "tram"
  spec.shapes =
    { { material = "stock:iron", closed = true, points = { { 1.59, 5.8 }, { 1.61, 5.8 }, { 1.6, 5.82 } } } }
  return spec
end

---It lies innermost, so the dashes are its neighbour's.
local function passing_lane()
  local spec = lane(ASPHALT, 3.25)
  spec.role = "passing"
  spec.ends = "hatched"
  return spec
end

---A lane in the middle of a road, from which both directions turn off. It has both its lines, and carries no route.
local function turn_lane()
  local markings = {}
  for _, at in ipairs { 0.08, 3.17 } do
    markings[#markings + 1] = { material = "stock:yellow_paint", at = at, width = 0.1 }
    markings[#markings + 1] =
      { material = "stock:yellow_paint", at = at < 1 and at + 0.2 or at - 0.2, width = 0.1, dash = { 3, 6 } }
  end
  local surface = { material = ASPHALT, points = { { 0, 0 }, { 3.25, 0 } } }
  return { role = "turn", surfaces = { surface }, markings = markings }
end

---Cars that stand so far apart, and turned by so many degrees from the road.
local function parking(width, every, yaw)
  return strip("parking", "stock:cobbles", width, {
    repeats = {
      {
        model = { "stock:parked_red", "stock:parked_blue", "stock:parked_white", "stock:parked_grey" },
        every = every,
        at = { yaw and width / 2 or 1.15 },
        rotation = yaw,
        chance = 0.55,
        upright = false,
        reflect = false,
        jitter = { s = yaw and 0.15 or 0.4, u = 0.08, yaw = 1.5 },
      },
    },
  })
end

return {
  lane = lane(ASPHALT, 3.25),
  dashed_lane = lane(ASPHALT, 3.25, DASHES),
  lined_lane = lane(ASPHALT, 3.25, LINE),
  narrow_lane = lane("stock:old_asphalt", 2.5),
  fast_lane = lane(ASPHALT, 3.65),
  dashed_fast_lane = lane(ASPHALT, 3.65, LONG_DASHES),
  bus_lane = lane("stock:red_asphalt", 3.25, LINE),
  cobbled_lane = lane("stock:cobbles", 2.5),
  gravel_lane = lane("stock:gravel", 2.5),
  dirt_lane = lane("stock:dirt", 3),
  race_lane = lane("stock:race_asphalt", 6, { material = PAINT, at = 5.85, width = 0.2 }),
  tram_lane = tram_lane,
  passing_lane = passing_lane,
  turn_lane = turn_lane,

  -- For a profile's `center`: a level lane for both ways, two for one way, and two ruts with grass between them.
  shared_lane = {
    role = "lane",
    surfaces = { { material = "stock:old_asphalt", points = { { 0, 0 }, { 3.2, 0 } } } },
    lanes = { { from = 0, to = 3.2, direction = "both" } },
  },
  ramp_lane = {
    role = "lane",
    surfaces = { { material = ASPHALT, points = { { 0, 0 }, { 4, 0 } } } },
    lanes = { { from = 0, to = 4, direction = "forward" } },
  },
  ring_lane = {
    role = "lane",
    surfaces = { { material = ASPHALT, points = { { 0, 0 }, { 5.5, 0 } } } },
    lanes = { { from = 0, to = 5.5, direction = "forward" } },
  },
  ruts = {
    role = "lane",
    surfaces = {
      { material = "stock:dirt", smooth = true, points = { { 0, 0 }, { 0.55, -0.06 }, { 1.1, 0 } } },
      { material = "stock:meadow", smooth = true, points = { { 1.1, 0 }, { 1.5, 0.04 }, { 1.9, 0 } } },
      { material = "stock:dirt", smooth = true, points = { { 1.9, 0 }, { 2.45, -0.06 }, { 3, 0 } } },
    },
    lanes = { { from = 0, to = 3, direction = "both" } },
  },

  edge_line = strip("shoulder", ASPHALT, 0.5, { markings = { LINE } }),
  hard_shoulder = strip(
    "shoulder",
    "stock:old_asphalt",
    2.8,
    { markings = { { material = PAINT, at = 0.13, width = 0.25 } } }
  ),
  cycle_lane = strip(
    "bicycle",
    "stock:red_asphalt",
    1.6,
    { markings = { LINE }, lanes = { { from = 0, to = 1.6, kind = "bicycle" } } }
  ),
  cycleway = way("bicycle", "stock:red_asphalt", 1.5),
  footway = way("foot", "stock:paving", 1.2),
  parking = parking(2.2, 6),
  angled_parking = parking(4.8, 3.5, -45),
  square_parking = parking(5, 2.6, -90),
}
