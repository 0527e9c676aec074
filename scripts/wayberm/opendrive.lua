-- What world:import makes of an OpenDRIVE file's lanes, marks, signals and objects. Change these tables, or replace
-- `look` and `rules`.
local furnishing = require "wayberm.opendrive.furnishing"
local sections = require "wayberm.opendrive.sections"

local ASPHALT, WORN, CONCRETE, PAVING = "stock:asphalt", "stock:old_asphalt", "stock:concrete", "stock:paving"

---@class wayberm.OpenDrive
local opendrive = {}

---How to build one type of lane.
---@class wayberm.OpenDriveLane
---@field section? wayberm.AnySection It is stretched to the lane's width. Default: flat ground, from the next three.
---@field material? wayberm.AnyMaterial
---@field role? string
---@field kind? string Of its traffic, if it has any.
---@field both_ways? boolean Its traffic runs both ways, whatever the file says.
---@field height? number Above the carriageway, in a file that gives no heights at all.
---@field filler? boolean It is built only between other lanes.

local CAR = { material = ASPHALT, role = "lane", kind = "car" }
local WALK = { material = PAVING, role = "pavement", kind = "foot", both_ways = true, height = 0.15 }
local SHOULDER = { material = WORN, role = "shoulder" }

---By a lane's `type`. `turn_lane` is for one that runs both ways between the others, and `default` for the rest.
---@type table<string, wayberm.OpenDriveLane>
opendrive.lanes = {
  driving = CAR,
  bidirectional = CAR,
  entry = CAR,
  exit = CAR,
  onRamp = CAR,
  offRamp = CAR,
  connectingRamp = CAR,
  slipLane = CAR,
  mwyEntry = CAR,
  mwyExit = CAR,
  HOV = { material = ASPHALT, role = "HOV", kind = "HOV" },
  bus = { material = "stock:red_asphalt", role = "bus", kind = "bus" },
  taxi = { material = ASPHALT, role = "taxi", kind = "taxi" },
  turn_lane = { material = ASPHALT, role = "turn" },
  biking = { material = "stock:red_asphalt", role = "bicycle", kind = "bicycle" },
  tram = { material = "stock:cobbles", role = "tram", kind = "tram" },
  rail = { material = "stock:gravel", role = "rail", kind = "rail" },
  sidewalk = WALK,
  walking = WALK,
  shared = WALK,
  shoulder = SHOULDER,
  stop = { material = WORN, role = "stop" },
  parking = { material = WORN, role = "parking" },
  restricted = { material = ASPHALT, role = "restricted" },
  median = { material = CONCRETE, role = "median" },
  curb = { material = CONCRETE, role = "kerb", height = 0.15 },
  border = { material = CONCRETE, role = "border" },
  none = { material = ASPHALT, role = "none", filler = true },
  default = SHOULDER,
}

---By the `surface` of a lane's material, in lower case. It wins over the type's material.
---@type table<string, wayberm.AnyMaterial>
opendrive.surfaces = { cobble = "stock:cobbles", cobblestone = "stock:cobbles", pavement = PAVING, soil = "stock:dirt" }
local STOCK = "asphalt old_asphalt race_asphalt red_asphalt concrete paving cobbles gravel dirt mud sand grass meadow"
for name in STOCK:gmatch "%S+" do
  opendrive.surfaces[name] = "stock:" .. name
end

---Of the upright face between two lanes of different heights.
---@type wayberm.AnyMaterial
opendrive.step = CONCRETE

---@class wayberm.OpenDriveLine
---@field at? number Outward from the lane's edge; between the two sides, to the right.
---@field dash? number[]
---@field width? number
---@field color? string

local DASH, APART = { 3, 6 }, 0.12

---By a road mark's `type`: its lines, unless the file lists those itself. A type with no entry is not painted.
---@type table<string, wayberm.OpenDriveLine[]>
opendrive.marks = {
  solid = { {} },
  broken = { { dash = DASH } },
  ["solid solid"] = { { at = -APART }, { at = APART } },
  ["solid broken"] = { { at = -APART }, { at = APART, dash = DASH } },
  ["broken solid"] = { { at = -APART, dash = DASH }, { at = APART } },
  ["broken broken"] = { { at = -APART, dash = DASH }, { at = APART, dash = DASH } },
  ["botts dots"] = { { dash = { 0.1, 1.1 } } },
  custom = {},
}

---Of a line with none of its own, by the mark's weight.
opendrive.line_widths = { standard = 0.12, bold = 0.25 }

---By a mark's `color`. `default` is for the rest.
---@type table<string, wayberm.AnyMaterial>
opendrive.colors = {
  yellow = "stock:yellow_paint",
  orange = "stock:yellow_paint",
  red = "stock:red_paint",
  blue = "stock:blue_paint",
  green = "stock:green_paint",
  black = "stock:rubber",
  default = "stock:white_paint",
}

---What a signal or an object means, and how it looks. An empty one leaves it out with no warning.
---@class wayberm.OpenDriveThing
---@field control? "priority"|"give_way"|"stop"|"signals" For the junction ahead, whose style then puts up the signs.
---@field crossing? boolean It is a pedestrian crossing.
---@field speed? boolean Its value is a speed limit, on a road with none of its own.
---@field model? wayberm.AnyModel|fun(item: wayberm.OpenDriveItem): wayberm.AnyModel? Faces +X.
---@field fit? "height"|"box" An object's model is scaled evenly to its height, or to all its sizes.
---@field panel? wayberm.AnyModel For an object that runs on along its road. It is stretched along its X.
---@field paint? wayberm.AnyMaterial An object is a rectangle of this on the ground.

local LIGHT = { control = "signals", model = "stock:traffic_light" }
local GIVE_WAY = { control = "give_way", model = "stock:give_way_sign" }
local STOP = { control = "stop", model = "stock:stop_sign" }
local SPEED = { speed = true, model = furnishing.speed_sign }
local WARNING = { model = "stock:warning_sign" }

---By a signal's "type-subtype", or else its type: those of the format itself, of Germany and of the United States.
---@type table<string, wayberm.OpenDriveThing>
opendrive.signals = {
  ["1000001"] = LIGHT,
  ["1000008"] = LIGHT,
  ["1000009"] = LIGHT,
  ["1000010"] = LIGHT,
  ["1000011"] = LIGHT,
  ["1000012"] = LIGHT,
  ["1000020"] = LIGHT,
  ["1000002"] = {}, -- A junction puts up its own lights for walkers and bicycles.
  ["1000013"] = {},
  ["1000003"] = { crossing = true },
  ["101"] = WARNING,
  ["102"] = WARNING,
  ["205"] = GIVE_WAY,
  ["206"] = STOP,
  ["215"] = { model = "stock:roundabout_sign" },
  ["222"] = { model = "stock:keep_right_sign" },
  ["222-10"] = { model = "stock:keep_left_sign" },
  ["274"] = SPEED,
  ["293"] = { crossing = true },
  ["301"] = { control = "priority" },
  ["306"] = { control = "priority" },
  ["350"] = { model = "stock:crossing_sign" },
  ["R1-1"] = STOP,
  ["R1-2"] = { control = "give_way", model = "stock:yield_sign" },
  ["R2-1"] = SPEED,
}

local BLOCK = { model = "stock:concrete_block", fit = "box", panel = "stock:concrete_block" }

---By an object's "type-subtype", or else its type, in lower case.
---@type table<string, wayberm.OpenDriveThing>
opendrive.objects = {
  tree = { model = "stock:lime", fit = "height" },
  vegetation = { model = "stock:bush", fit = "height" },
  streetlamp = { model = "stock:lantern", fit = "height" },
  ["pole-streetlamp"] = { model = "stock:lantern", fit = "height" },
  ["pole-bollard"] = { model = "stock:bollard" },
  pole = { model = "stock:signal_pole", fit = "height" },
  ["guide-post"] = { model = "stock:marker_post" },
  ["rail-pole"] = { model = "stock:rail_post" },
  building = { model = "stock:apartments", fit = "box" },
  railing = { panel = "stock:railing_panel" },
  ["barrier-railing"] = { panel = "stock:railing_panel" },
  barrier = BLOCK,
  soundbarrier = BLOCK,
  obstacle = BLOCK,
  crosswalk = { crossing = true },
  patch = { paint = WORN },
}

---What one of a file's lanes, marks or steps is built as. Nil leaves a mark or a step out.
---@param part wayberm.OpenDrivePart
---@return wayberm.OpenDriveLook?
function opendrive.look(part)
  return sections[part.kind](opendrive, part)
end

---Adds the signals' rules to the roads' keys, and gives a function that adds the rest once the roads are there.
---@param import wayberm.OpenDriveImport
---@return fun(roads: wayberm.Road[])
function opendrive.rules(import)
  return furnishing.plan(opendrive, import)
end

return opendrive
