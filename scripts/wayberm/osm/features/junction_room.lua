-- Where a path may join a street. Junctions with little road between them become one, which would then cover a whole
-- block, so no join may lie between two that are near each other.
local wb = require "wayberm"

local JunctionRoom = {}
JunctionRoom.__index = JunctionRoom

-- Metres: places nearer than the first are one junction anyway, and one nearer than the second may become part of it.
local SAME_JUNCTION, REACH = 8, 22

local function key_of(column, row)
  return column * 0x1000000 + row
end

---@param place wayberm.Vec3
function JunctionRoom:take(place)
  local key = key_of(math.floor(place.x / REACH), math.floor(place.z / REACH))
  self.squares[key] = self.squares[key] or {}
  table.insert(self.squares[key], wb.vec3(place.x, 0, place.z))
end

---Takes a place on a street's centreline, if it has room.
---@param position wayberm.Vec3
---@return boolean
function JunctionRoom:claim(position)
  local place, near = wb.vec3(position.x, 0, position.z), {}
  local column, row = math.floor(place.x / REACH), math.floor(place.z / REACH)
  for i = 0, 8 do
    for _, other in ipairs(self.squares[key_of(column + i % 3 - 1, row + i // 3 - 1)] or {}) do
      near[#near + 1] = (other - place):length() < REACH and other or nil
    end
  end
  for i, one in ipairs(near) do
    for k = 1, i - 1 do
      if (one - near[k]):length() > SAME_JUNCTION and (one - place):dot(near[k] - place) < 0 then
        return false
      end
    end
  end
  self:take(place)
  return true
end

---With the junctions of a map's roads, which are the nodes that have three arms or more.
---@param roads table<wayberm.Road, any>
return function(roads)
  local room, arms, places = setmetatable({ squares = {} }, JunctionRoom), {}, {}
  for road in pairs(roads) do
    local points, is_closed = road.points or {}, road.closed
    for i, point in ipairs(points) do
      local node = point.node
      if node then
        arms[node] = (arms[node] or 0) + ((i == 1 or i == #points) and not is_closed and 1 or 2)
        -- Two roads may have it in slightly different places, and the order of `pairs` must not matter.
        local known = places[node]
        places[node] = known and (known[1] < point[1] or known[1] == point[1] and known[2] < point[2]) and known
          or point
      end
    end
  end
  for node, count in pairs(arms) do
    if count > 2 then
      room:take(wb.vec3(places[node][1], 0, places[node][2]))
    end
  end
  return room
end
