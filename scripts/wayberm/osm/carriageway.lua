-- Gives a way's lanes their sections: each with its width and surface, and the line between itself and its inner
-- neighbour. The way's own line lies in their middle.
local values = require "wayberm.osm.values"
local variants = require "wayberm.osm.variants"

-- Metres, of a lane whose width the tags give.
local NARROWEST, WIDEST = 2, 12

---Whether a driver in a lane may not cross its edge on one side of the road.
local function keeps(lane, side)
  return lane.keeps and lane.keeps[lane.direction == "backward" and values.opposite[side] or side]
end

---The line between two neighbours: "dashed", "lined", or none beside a turning lane, which has its own.
local function line_between(tags, lanes, left, right)
  if left.kind == "turn" or right.kind == "turn" then
    return nil
  elseif left.direction ~= right.direction then
    return (#lanes > 2 or tags.overtaking == "no" or left.kind ~= right.kind) and "lined" or "dashed"
  end
  return (left.kind ~= right.kind or keeps(left, "right") and keeps(right, "left")) and "lined" or "dashed"
end

---Shares what the tags leave of the whole width among the lanes that have none of their own.
local function share_width(lanes, width)
  local count = 0
  for _, lane in ipairs(lanes) do
    count, width = count + (lane.width and 0 or 1), width and width - (lane.width or 0)
  end
  for _, lane in ipairs(lanes) do
    local own = lane.width or width and width / count
    lane.width = own and math.min(math.max(own, NARROWEST), WIDEST)
  end
end

---Whether a section's lanes run as wanted where it lies, with no change.
local function runs(section, direction, by_side)
  local lane = (variants.get(section).lanes or {})[1]
  return not lane or (lane.direction or by_side) == direction
end

---@param osm wayberm.Osm
---@param tags wayberm.Tags
---@param style wayberm.OsmStyle
---@param lanes wayberm.osm.Lane[]
---@param drive_on "left"|"right"
---@param finish wayberm.osm.Changes The surface and the paint of them all, and their whole width.
---@return wayberm.ProfileKeys
return function(osm, tags, style, lanes, drive_on, finish)
  share_width(lanes, finish.width)
  local keys, middle = { left = {}, right = {} }, (#lanes + 1) / 2
  local is_marked = style.dashed or tags.lane_markings == "yes" or #lanes > 2
  for i, lane in ipairs(lanes) do
    local side, inner = i < middle and "left" or "right", i < middle and i + 1 or i - 1
    local has_line = is_marked and finish.paint ~= false and (i > middle or i <= middle - 1)
    local line = has_line and line_between(tags, lanes, lanes[math.min(i, inner)], lanes[math.max(i, inner)])
    local special = osm.lanes[lane.kind]
    local section = special or style[line] or style.lane
    local changes = { width = lane.width, material = not (special and lane.kind == "bus") and finish.material or nil }
    if lane.kind == "turn" then
      changes.paint = finish.paint
    elseif special or line and not style[line] then
      changes.paint = line and osm.lanes[line] or false
    end
    changes.kind = lane.kind ~= "car" and lane.kind or nil
    local by_side = i == middle and "both" or side == drive_on and "forward" or "backward"
    changes.direction = not runs(section, lane.direction, by_side) and lane.direction or nil
    section = variants.section(section, changes)
    if i == middle then
      keys.center = section
    else
      table.insert(keys[side], side == "left" and 1 or #keys.right + 1, section)
    end
  end
  return keys
end
