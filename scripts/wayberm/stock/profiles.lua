-- Specs for wb.profile.
local wb = require "wayberm"

---Stock sections by their short names, from the centreline outward.
---@param names string separated by spaces
local function side(names)
  local sections = {}
  for name in names:gmatch "%S+" do
    sections[#sections + 1] = "stock:" .. name
  end
  return sections
end

---A profile that is alike on both sides.
---@param names string
---@param center? string
local function even(names, center)
  return { left = side(names), right = side(names), center = center and "stock:" .. center }
end

local function uneven(left, right)
  return { left = side(left), right = side(right) }
end

---One carriageway of a dual road has its edge line on the inside too.
local function motorway()
  local half = side "fast_lane dashed_fast_lane hard_shoulder guard_rail"
  table.insert(half, 1, wb.mirror "stock:edge_line")
  return { center = "stock:barrier_median", left = half, right = half }
end

return {
  country_lane = even "narrow_lane verge hedge",
  country_road = uneven(
    "lane edge_line gravel_shoulder marked_verge",
    "dashed_lane edge_line gravel_shoulder marked_verge"
  ),
  mountain_road = uneven("lane edge_line guard_rail", "dashed_lane edge_line guard_rail"),
  hill_road = uneven("lane edge_line drop_rail", "dashed_lane edge_line drop_rail"),
  moor_road = even "narrow_lane parapet",
  farm_track = even("verge", "ruts"),
  rally_track = even "dirt_lane berm",
  race_track = even "race_lane striped_kerb run_off track_wall",
  circuit = even "race_lane apex_kerb lawn track_wall",

  driveway = { center = "stock:shared_lane" },
  alley = uneven("cobbled_lane kerb footway", "cobbled_lane kerb lantern_pavement"),
  village_street = uneven("narrow_lane kerb pavement", "narrow_lane kerb lantern_pavement"),
  street = uneven("lane kerb pavement", "dashed_lane kerb lit_pavement"),
  high_street = uneven("lane parking kerb lit_pavement", "dashed_lane parking kerb lit_pavement"),
  avenue = even("lane dashed_lane cycle_lane kerb tree_strip pavement", "green_median"),
  tram_street = even("tram_lane lined_lane kerb lit_pavement", "tram_median"),

  motorway = motorway,
  ramp = { center = "stock:ramp_lane", left = side "edge_line guard_rail", right = side "hard_shoulder guard_rail" },
  left_hand_ramp = {
    center = "stock:ramp_lane",
    left = side "hard_shoulder guard_rail",
    right = side "edge_line guard_rail",
  },
  roundabout = { center = "stock:ring_lane", left = side "kerb verge", right = side "kerb pavement" },
  left_hand_roundabout = { center = "stock:ring_lane", left = side "kerb pavement", right = side "kerb verge" },

  cycle_path = even "cycleway verge",
  footpath = even "footway",
}
