-- Variants of sections and profiles. Equal changes give the same value, so that ways which are alike share a profile.
local wb = require "wayberm"

---@class wayberm.osm.Changes
---@field direction? wayberm.LaneDirection Of its lanes, but for those that are walked on.
---@field kind? string Of its lanes.
---@field width? number
---@field material? wayberm.AnyMaterial In place of its first surface's, wherever it has that.
---@field is_level? boolean It has no crossfall.
---@field paint? wayberm.AnySection|false The section whose markings it takes, or false for none.

local variants = {}

local WEAK_KEYS = { __mode = "k" }
local sections = setmetatable({}, WEAK_KEYS)
local profiles = setmetatable({}, { __mode = "v" })

---A section or a profile, given as itself or by its name.
---@param part any
---@return any
function variants.get(part)
  return type(part) == "string" and wb.get(part) or part
end

local function name_of(part)
  return type(part) == "userdata" and ("%p"):format(part) or tostring(part)
end

local function copy(source)
  local made = {}
  for key, value in pairs(source) do
    made[key] = value
  end
  return made
end

local function changed_surfaces(section, scale, changes)
  local surfaces = {}
  for i, surface in ipairs(section.surfaces) do
    surfaces[i] = copy(surface)
    surfaces[i].points = {}
    for k, point in ipairs(surface.points) do
      surfaces[i].points[k] = { point[1] * scale, changes.is_level and 0 or point[2] * scale }
    end
    if changes.material and surface.material == section.surfaces[1].material then
      surfaces[i].material = changes.material
    end
  end
  return surfaces
end

local function changed_lanes(section, scale, changes)
  local lanes = {}
  for i, lane in ipairs(section.lanes or {}) do
    local direction = lane.kind ~= "foot" and changes.direction or lane.direction
    local kind = changes.kind or lane.kind
    lanes[i] = { from = lane.from * scale, to = lane.to * scale, kind = kind, direction = direction }
  end
  return lanes
end

---Each line keeps its distance from the nearer edge.
local function changed_markings(source, width)
  local markings = {}
  for i, marking in ipairs(source and source.markings or {}) do
    markings[i] = copy(marking)
    markings[i].at = marking.at + (marking.at > source.width / 2 and width - source.width or 0)
  end
  return markings
end

---@param section wayberm.AnySection
---@param changes wayberm.osm.Changes
---@return wayberm.AnySection
function variants.section(section, changes)
  if next(changes) == nil then
    return section
  end
  local base, paint = variants.get(section), variants.get(changes.paint)
  local known = sections[base] or {}
  sections[base] = known
  local width = changes.width and math.floor(changes.width * 100 + 0.5) / 100 or base.width
  local look = ("%s %s %s"):format(name_of(changes.material), name_of(paint), changes.is_level)
  local key = ("%s %s %s %s"):format(changes.direction, changes.kind, width, look)
  known[key] = known[key]
    or base:with {
      surfaces = base.surfaces and changed_surfaces(base, width / base.width, changes),
      lanes = changed_lanes(base, width / base.width, changes),
      markings = changed_markings(paint == nil and base or paint, width),
    }
  return known[key]
end

---@param keys wayberm.ProfileKeys with `left` and `right`
---@return wayberm.Profile
function variants.profile(keys)
  local signature = { tostring(keys.name), name_of(keys.center), tostring(keys.offset) }
  for _, side in ipairs { "left", "right" } do
    signature[#signature + 1] = side
    for _, section in ipairs(keys[side]) do
      signature[#signature + 1] = name_of(section)
    end
  end
  local known = table.concat(signature, " ")
  local profile = profiles[known] or wb.profile(keys)
  profiles[known] = profile
  return profile
end

---A profile with all its traffic running forward.
---@param profile wayberm.AnyProfile
---@return wayberm.Profile
function variants.one_way(profile)
  local function forward(section)
    return variants.get(section).lanes and variants.section(section, { direction = "forward" }) or section
  end
  local base = variants.get(profile)
  local keys = { name = base.name, offset = base.offset, left = {}, right = {} }
  keys.center = base.center and forward(base.center)
  for _, side in ipairs { "left", "right" } do
    for i, section in ipairs(base[side] or {}) do
      keys[side][i] = forward(section)
    end
  end
  return variants.profile(keys)
end

return variants
