-- Places on a road that is still only a table of keys, as seen from above. Asking the world would build the road.
local variants = require "wayberm.osm.variants"

local USUAL_TRANSITION = 50 -- metres

local centreline = {}

---@class wayberm.osm.Place
---@field s number
---@field length number Of the whole road.
---@field x number
---@field z number
---@field ahead number[] The direction of rising `s`.
---@field profile wayberm.Profile
---@field becomes? wayberm.Profile The next, if the transition to that may have begun.

local function leg_of(from, to)
  local x, z = to[1] - from[1], to[2] - from[2]
  return x, z, math.max(math.sqrt(x * x + z * z), 1e-9)
end

---Of the arc at a point: by how much it is shorter than its legs, how far along them it reaches, and its centre.
local function arc_at(keys, i)
  local before, point, after = keys.points[i - 1], keys.points[i], keys.points[i + 1]
  if keys.curve ~= "arcs" or not (before and after and point.radius) then
    return 0, 0
  end
  local ax, az, a = leg_of(before, point)
  local bx, bz, b = leg_of(point, after)
  local sine = ax * bz - az * bx
  local tangent = math.abs(sine) / math.max(a * b + ax * bx + az * bz, 1e-9)
  local reach, inward = point.radius * tangent, sine < 0 and -point.radius or point.radius
  local centre = { point[1] - (reach * ax + inward * az) / a, point[2] - (reach * az - inward * ax) / a }
  return 2 * point.radius * (tangent - math.atan(tangent)), reach, { centre = centre, inward = inward }
end

---Moves a place from a leg onto the arc that cuts its corner.
local function move_onto(arc, place)
  local x, z, away = leg_of(arc.centre, { place.x, place.z })
  local radius, sign = math.abs(arc.inward), arc.inward < 0 and -1 or 1
  place.x, place.z = arc.centre[1] + x * radius / away, arc.centre[2] + z * radius / away
  place.ahead = { -sign * z / away, sign * x / away }
end

---To the centimetre, because the last bits of math.atan differ between systems.
local function rounded(metres)
  return math.floor(metres * 100) / 100
end

---The place that is nearest to a position.
---@param keys wayberm.RoadKeys
---@param x number
---@param z number
---@return wayberm.osm.Place
function centreline.nearest(keys, x, z)
  local points, profile, length, least, found = keys.points or {}, keys.profile, 0, math.huge, {}
  for i = 1, keys.closed and #points or #points - 1 do
    local from = points[i]
    local saving, reach, arc = arc_at(keys, i)
    local dx, dz, leg = leg_of(from, points[i % #points + 1])
    local along = math.min(math.max(((x - from[1]) * dx + (z - from[2]) * dz) / leg, 0), leg)
    local foot = { from[1] + dx * along / leg, from[2] + dz * along / leg }
    local _, _, away = leg_of(foot, { x, z })
    profile, length = from.profile or profile, length - saving
    if from.profile and found.s and not found.becomes and length - found.s < (from.transition or USUAL_TRANSITION) then
      found.becomes = variants.get(from.profile)
    end
    if away < least then
      local _, next_reach, next_arc = arc_at(keys, i + 1)
      least = away
      found = { s = rounded(length + along), x = foot[1], z = foot[2], ahead = { dx / leg, dz / leg } }
      if along < reach or leg - along < next_reach then
        move_onto(along < reach and arc or next_arc, found)
      end
      found.profile = variants.get(profile)
    end
    length = length + leg
  end
  found.length = rounded(length)
  return found
end

local DRIVEN = { lane = true, turn = true, passing = true, tram = true, bicycle = true }

local function carriageway_of(profile)
  local left, right, has_cars = 0, 0, false
  for _, place in ipairs(profile:layout()) do
    local lane = (place.section.lanes or {})[1]
    local is_for_cars = lane and (lane.kind or "car") == "car"
    local near, far = math.min(place.inner, place.outer), math.max(place.inner, place.outer)
    if is_for_cars or DRIVEN[place.section.role] then
      left, right, has_cars = right > left and left or near, far, has_cars or is_for_cars
    elseif has_cars and near >= 0 then
      break
    elseif not has_cars then
      left, right = 0, 0
    end
  end
  return left, right
end

---The offsets between which the road has lanes at a place, up to its kerbs or its parking.
---@param place wayberm.osm.Place
---@return number left
---@return number right
function centreline.carriageway(place)
  local left, right = carriageway_of(place.profile)
  local next_left, next_right = carriageway_of(place.becomes or place.profile)
  return math.max(left, next_left), math.min(right, next_right)
end

return centreline
