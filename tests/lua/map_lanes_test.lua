-- The cross-section that a way's tags give it, and the values that they are written in.
-- trusted
-- no-tsan
local check = require "check"
local mapping = require "mapping"
local osm = require "wayberm.osm"
local values = require "wayberm.osm.values"
local wb = require "wayberm"

local LETTERS = { car = "", bus = "B", hov = "H", bicycle = "c" }
local ROLES = { turn = "T", parking = "P", kerb = "|" }

local function profile_of(tags, drive_on)
  tags.highway = tags.highway or "residential"
  return osm.profile(tags, { drive_on = drive_on or "right" })
end

--- From the left of the road to its right: each lane's kind and direction, and a sign for some roles.
local function across(tags, drive_on)
  local marks = {}
  for _, place in ipairs(profile_of(tags, drive_on):layout()) do
    local lane, middle = (place.section.lanes or {})[1], (place.inner + place.outer) / 2
    local by_side = (middle < 0) == (drive_on == "left") and "forward" or "backward"
    by_side = math.abs(middle) < 0.01 and "both" or by_side
    local letter = lane and LETTERS[lane.kind or "car"]
    local arrow = lane and ({ forward = ">", backward = "<", both = "=" })[lane.direction or by_side]
    marks[#marks + 1] = letter and letter .. arrow or ROLES[place.section.role]
  end
  return table.concat(marks, " ")
end

local function lanes_of(tags)
  local sections = {}
  for _, place in ipairs(profile_of(tags):layout()) do
    sections[#sections + 1] = place.section.role == "lane" and place.section or nil
  end
  return sections
end

local function widths(tags)
  local list = {}
  for i, section in ipairs(lanes_of(tags)) do
    list[i] = ("%g"):format(section.width)
  end
  return table.concat(list, " ")
end

--- The line on each lane's inner edge.
local function lines(tags)
  local list = {}
  for i, section in ipairs(lanes_of(tags)) do
    local line = (section.markings or {})[1]
    list[i] = not line and "." or line.dash and ":" or "!"
  end
  return table.concat(list)
end

check.test("the lane counts make up for each other", function()
  check.equal(across { lanes = "3", ["lanes:both_ways"] = "1" }, "| < T > |")
  check.equal(across { ["lanes:both_ways"] = "1" }, "| < T > |")
  check.equal(across { lanes = "5", ["turn:lanes:both_ways"] = "left" }, "| < < T > > |")
  check.equal(across { lanes = "4", ["lanes:forward"] = "2", ["lanes:both_ways"] = "1" }, "| < T > > |")
  check.equal(across { lanes = "3", ["lanes:forward"] = "1", ["lanes:backward"] = "1" }, "| < T > |")
  check.equal(across { lanes = "1", ["lanes:both_ways"] = "1" }, "| = |")
  check.equal(across { ["lanes:forward"] = "2" }, "| < > > |")
  check.equal(across { lanes = "3", ["turn:lanes:backward"] = "left|through" }, "| < < > |")
  check.equal(across { oneway = "yes", ["turn:lanes"] = "left||" }, "| > > > |")
  check.equal(across { oneway = "-1", ["lanes:backward"] = "2" }, "| > > |")
  check.equal(across { oneway = "alternating", lanes = "2" }, "| = |")
end)

check.test("lanes for buses lie where the tags say, and leave cars one", function()
  check.equal(across { oneway = "yes", lanes = "3", ["bus:lanes"] = "designated||" }, "| B> > > |")
  check.equal(across { oneway = "yes", lanes = "2", ["lanes:psv"] = "1" }, "| > B> |")
  check.equal(across({ oneway = "yes", lanes = "2", ["lanes:psv"] = "1" }, "left"), "| B> > |")
  check.equal(across { lanes = "4", busway = "lane" }, "| B< < > B> |")
  check.equal(across { lanes = "4", ["psv:lanes:backward"] = "|designated" }, "| B< < > > |")
  check.equal(across { lanes = "2", ["busway:right"] = "lane" }, "| < > |")
  check.equal(across { oneway = "yes", lanes = "2", ["oneway:bus"] = "no" }, "| B< > |")
  check.equal(across { ["motor_vehicle:backward"] = "no" }, "| B< > |")
  check.equal(across { highway = "motorway", ["hov:lanes"] = "designated|", ["motor_vehicle:lanes"] = "no|" }, "H> >")
  local shared = { oneway = "yes", lanes = "2", ["bus:lanes"] = "|designated", ["motorcar:lanes"] = "|yes" }
  check.equal(across(shared), "| > > |")
end)

check.test("a list for each lane may count a cycle lane too", function()
  local tags = { oneway = "yes", ["turn:lanes"] = "through|through|right", ["bicycle:lanes"] = "no|designated|yes" }
  check.equal(across(tags), "| > > |")
end)

check.test("oneway holds for every class, and for a profile that is used as it is", function()
  for highway in pairs(osm.highways) do
    assert(not across { highway = highway, oneway = "yes", lanes = "2" }:find "[<=]", highway)
  end
  check.equal(across { highway = "track" }, "=")
  check.equal(across { highway = "track", lanes = "2" }, "< >")
  osm.highways.cycleway = "stock:cycle_path"
  check.equal(across { highway = "cycleway", oneway = "yes" }, "c> c>")
  osm.highways.cycleway = nil
end)

check.test("the lanes share the width from kerb to kerb", function()
  check.equal(widths { width = "8" }, "4 4")
  check.equal(widths { width = "4" }, "4")
  check.equal(widths { width = "5 m", lanes = "2" }, "2.5 2.5")
  check.equal(widths { highway = "unclassified", width = "20'" }, "3.05 3.05")
  check.equal(widths { width = "10.4", ["parking:both"] = "lane" }, "3 3")
  check.equal(widths { width = "6", ["parking:both"] = "street_side" }, "3 3")
  check.equal(widths { highway = "trunk", width = "8" }, "3.5 3.5")
  check.equal(widths { oneway = "yes", lanes = "2", ["width:lanes"] = "2.5|4" }, "2.5 4")
  check.equal(widths { width = "narrow" }, "3.25 3.25")
  check.equal(widths { width = "900", lanes = "2" }, "12 12")
end)

check.test("the surface picks the material, and a loose one takes no paint", function()
  local function material(tags)
    return lanes_of(tags)[1].surfaces[1].material
  end
  check.equal(material { surface = "sett" }, "stock:cobbles")
  check.equal(material { surface = "concrete:plates" }, "stock:concrete")
  check.equal(material { highway = "living_street", surface = "asphalt" }, "stock:asphalt")
  check.equal(material { highway = "track", surface = "gravel" }, "stock:gravel")
  check.equal(#lanes_of { highway = "track", surface = "asphalt" }[1].surfaces, 1)
  check.equal(material { surface = "cheese" }, "stock:asphalt")
  check.equal(lines { highway = "tertiary", surface = "gravel" }, "..")
end)

check.test("lines follow lane_markings, overtaking and change:lanes", function()
  check.equal(lines { highway = "tertiary" }, ".:")
  check.equal(lines { highway = "tertiary", lane_markings = "no" }, "..")
  check.equal(lines { highway = "tertiary", overtaking = "no" }, ".!")
  check.equal(lines { highway = "tertiary", lanes = "4" }, ":.!:")
  check.equal(lines {}, "..")
  check.equal(lines { lane_markings = "yes" }, ".:")
  check.equal(lines { highway = "primary", oneway = "yes", lanes = "3", ["change:lanes"] = "no|not_left|yes" }, "!.:")
end)

check.test("cycle lanes and parking lie on their sides", function()
  check.equal(across { cycleway = "lane" }, "| c< < > c> |")
  check.equal(across { ["cycleway:left"] = "track" }, "c< | < > |")
  check.equal(across { oneway = "yes", cycleway = "lane" }, "| > c> |")
  check.equal(across({ oneway = "yes", cycleway = "lane" }, "left"), "| c> > |")
  check.equal(across { oneway = "yes", cycleway = "opposite_lane" }, "| c< > |")
  check.equal(across { oneway = "yes", ["cycleway:left"] = "lane" }, "| c> > |")
  check.equal(across { oneway = "-1", ["cycleway:left"] = "lane", ["cycleway:left:oneway"] = "no" }, "| > c= |")
  check.equal(across { cycleway = "shared_lane", ["parking:both"] = "no" }, "| < > |")
  check.equal(across { ["parking:right"] = "lane", ["cycleway:right"] = "lane" }, "| < > c> P |")
  check.equal(across { ["parking:lane:left"] = "diagonal", ["parking:lane:right"] = "no_stopping" }, "| P < > |")
end)

check.test("ways that are alike share one profile", function()
  assert(profile_of { width = "7", surface = "sett" } == profile_of { width = "7.0", surface = "sett", name = "A" })
end)

check.test("a speed is read in all its spellings", function()
  local kmh = { ["50"] = 50, ["50 km/h"] = 50, ["50kph"] = 50, ["7,5"] = 7.5, ["50;30"] = 50, walk = 7 }
  kmh["30 mph"], kmh["30mph"], kmh["10 knots"] = 48.28032, 48.28032, 18.52
  kmh["DE:urban"], kmh["DE:rural"], kmh["RU:urban"], kmh["FR:motorway"], kmh["AT:living_street"] = 50, 100, 60, 130, 7
  kmh["DE:zone30"], kmh["DE:zone:20"], kmh["BE-VLG:rural"] = 30, 20, 70
  kmh["GB:nsl_single"], kmh["GB:zone20"] = 96.56064, 32.18688
  for text, wanted in pairs(kmh) do
    check.near(values.speed(text), wanted / 3.6, 1e-9, text)
  end
  for _, text in ipairs { "none", "signals", "DE:motorway", "", "0", "-50", "1e9", "99999", ":", "50 furlongs" } do
    check.equal(values.speed(text), nil, text)
  end
  check.near(values.length "16'3\"", 4.953)
end)

check.test("no mix of odd values fails, or leaves a road with no lane", function()
  local keys = { "lanes", "lanes:forward", "lanes:backward", "lanes:both_ways", "oneway", "width", "width:lanes" }
  table.move({ "turn:lanes", "turn:lanes:forward", "bus:lanes", "lanes:bus", "oneway:bus", "maxspeed" }, 1, 6, 8, keys)
  table.move({ "cycleway", "cycleway:width", "parking:both", "surface", "access:lanes" }, 1, 5, 14, keys)
  local words = { "", "0", "1", "3", "99", "-1", "yes", "no", "lane", "|", "||;", "no|no", "2|0.1", "0.01", "1e999" }
  math.randomseed(1)
  for _ = 1, 12 do
    local ways = {}
    for i = 1, 20 do
      local highway = ({ "primary", "track", "motorway", "service" })[i % 4 + 1]
      ways[i] = { { 0, 400 * i }, { 60, 400 * i }, highway = highway }
      for _ = 1, 6 do
        ways[i][keys[math.random(#keys)]] = words[math.random(#words)]
      end
    end
    local world = wb.world {}
    for _, road in ipairs(mapping.import(world, ways)) do
      assert(world:lane(road:at(30).position).road == road)
    end
  end
end)
