-- How fast a way can be driven: within its limit, slowly enough for its bends, and braking in time for both.
local speeds = {}

local CORNERING = 3 -- m/s² across
local SLOWEST = 2.5 -- m/s, in the tightest turn
local ROAD_STEP, TURN_STEP = 5, 2 -- metres between samples

---@class wayberm.traffic.Profile
---@field step number
---@field speeds number[]
---@field rolls number[] How far a car leans with the road, in degrees.

---Of the circle through three points of a way.
local function curvature_at(way, s)
  local reach = math.min(way.length / 2, TURN_STEP)
  local middle = way.first + math.max(reach, math.min(s, way.length - reach))
  local ax, _, az = way.line:point(middle - reach)
  local bx, _, bz = way.line:point(middle)
  local cx, _, cz = way.line:point(middle + reach)
  return reach > 0.5 and math.abs((bx - ax) * (cz - bz) - (bz - az) * (cx - bx)) / (reach ^ 2 * reach) or 0
end

---@param way wayberm.traffic.Way
---@return wayberm.traffic.Profile
local function make_profile(way)
  local steps = math.max(math.ceil(way.length / (way.road and ROAD_STEP or TURN_STEP)), 1)
  local profile = { step = math.max(way.length, 1e-6) / steps, speeds = {}, rolls = {} }
  local speed = math.huge
  for i = steps + 1, 1, -1 do
    local s = (i - 1) * profile.step
    local cornering = math.max(math.sqrt(CORNERING / curvature_at(way, s)), SLOWEST)
    speed = math.min(way.speed_limit, cornering, math.sqrt(speed ^ 2 + 2 * way.kind.braking * profile.step))
    profile.speeds[i] = speed
    profile.rolls[i] = way.lane and way.lane:at(way.first + s).rotation.x or 0
  end
  way.profile = profile
  return profile
end

---@param way wayberm.traffic.Way
---@param s number
---@return number speed
---@return number roll
function speeds.at(way, s)
  local profile = way.profile or make_profile(way)
  local list, rolls = profile.speeds, profile.rolls
  local along = math.max(0, math.min(s / profile.step, #list - 1.000001))
  local i = math.floor(along) + 1
  local share = along + 1 - i
  return list[i] + (list[i + 1] - list[i]) * share, rolls[i] + (rolls[i + 1] - rolls[i]) * share
end

return speeds
