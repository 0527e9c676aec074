-- Keeps junctions whole when a road moves: points of other roads that lie at one of its points go with that point, and
-- roads that end on its centreline are drawn along.
local input = require "editor.input"
local paths = require "editor.paths"
local roads = require "editor.roads"
local scene = require "editor.scene"

---Metres from a centreline within which an end counts as lying on it.
local ON_LINE = 0.5
---Metres between the places at which other roads are looked for.
local SEARCH_SPACING = 40

local branches = {}

---@class editor.Attachment
---@field thing editor.Thing
---@field spot editor.Spot
---@field point? integer The road's own point that it lies at.

local function neighbours(thing)
  local found, is_listed = {}, { [thing] = true }
  for s = 0, thing.value.length + SEARCH_SPACING / 2, SEARCH_SPACING do
    for _, other in ipairs(roads.around(thing.value:at(s).position, SEARCH_SPACING / 2)) do
      found[#found + 1], is_listed[other] = not is_listed[other] and other or nil, true
    end
  end
  return found
end

local function attachment(thing, own, other, index, spot)
  for i, place in ipairs(own) do
    if place.x == spot.x and place.z == spot.z then
      return { thing = other, spot = spot, point = i }
    end
  end
  local is_end = not other.keys.closed and (index == 1 or index == #other.keys.points)
  return is_end and thing.value:nearest({ spot.x, spot.z }).distance < ON_LINE and { thing = other, spot = spot } or nil
end

---The points of other roads that can follow this one. It is asked before the road has moved. Alt leaves them behind.
---@param thing editor.Thing
---@return editor.Attachment[]
function branches.of(thing)
  local all = scene.about(thing, "branches", function()
    local found, own = {}, paths.spots(thing.keys, "points")
    for _, other in ipairs(neighbours(thing)) do
      for i, spot in ipairs(paths.spots(other.keys, "points")) do
        local attached = attachment(thing, own, other, i, spot)
        found[#found + 1] = attached and not scene.spot_lock(other, spot) and attached or nil
      end
    end
    return found
  end)
  return input.down.alt and {} or all
end

---Where an attachment belongs once one of the road's points has moved, or nil if it stays. The road is being previewed.
---@param thing editor.Thing
---@param attached editor.Attachment
---@param index integer
---@param to editor.Location
---@return editor.Location?
function branches.follow(thing, attached, index, to)
  if attached.point then
    return attached.point == index and to or nil
  end
  local near = thing.value:nearest { attached.spot.x, attached.spot.z }
  return near.distance >= ON_LINE and roads.round_place(thing.value, near.s) or nil
end

return branches
