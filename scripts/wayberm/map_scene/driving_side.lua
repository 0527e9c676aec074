-- Guesses the side that a map's traffic keeps to, which few maps say. A roundabout turns clockwise where that is the
-- left. A map that has none is judged by where it lies.
local driving_side = {}

---Boxes of { south, west, north, east } in which all roads keep left. They stop short of borders with the right.
driving_side.left_regions = {
  { 49.1, -11, 61, -1.98 }, -- Ireland, and the west of Britain
  { 50.4, -2, 61, 1.45 }, -- the east of Britain
  { 51.1, 1, 53, 1.8 },
  { 34.5, 32, 35.8, 34.7 }, -- Cyprus
  { 35.7, 14.1, 36.1, 14.6 }, -- Malta
  { 23.9, 122.8, 33, 146 }, -- Japan
  { 33, 129, 34.5, 146 },
  { 34.5, 131, 41.6, 146 },
  { 41.6, 139.3, 45.6, 146 },
  { 22.15, 113.82, 22.45, 114.45 }, -- Hong Kong
  { 5, 67, 28, 92 }, -- South Asia
  { 28, 70, 33, 78.5 },
  { 6, 99, 17.5, 102.2 }, -- Thailand
  { -11, 95, 6.8, 119 }, -- Malaysia, Singapore and Indonesia
  { -11, 119, 4.3, 140.8 },
  { -48, 112, -10, 160 }, -- Australia
  { -48, 166, -34, 179 }, -- New Zealand
  { -35, 11, -18.1, 41 }, -- southern Africa
  { -18.1, 31, 3.3, 40.9 }, -- eastern Africa
}

---@param latitude number
---@param longitude number
local function lies_in_left_region(latitude, longitude)
  for _, box in ipairs(driving_side.left_regions) do
    if latitude >= box[1] and longitude >= box[2] and latitude <= box[3] and longitude <= box[4] then
      return true
    end
  end
  return false
end

---How many more of a way's corners turn clockwise than anticlockwise.
---@param map wayberm.Map
---@param nodes integer[]
local function clockwise_corners(map, nodes)
  local count = 0
  for i = 3, #nodes do
    local a, b, c = map:position(nodes[i - 2]), map:position(nodes[i - 1]), map:position(nodes[i])
    local turn = a and b and c and (b - a):cross(c - b).y or 0
    count = count + (turn < 0 and 1 or turn > 0 and -1 or 0)
  end
  return count
end

---@param map wayberm.Map
---@param latitude number
---@param longitude number
---@return "left"|"right"
function driving_side.of(map, latitude, longitude)
  local votes = 0
  for way in map:elements("way", "junction") do
    local tags = way.tags
    if tags.junction == "roundabout" and tags.highway and (tags.oneway or "yes") == "yes" then
      votes = votes + clockwise_corners(map, way.nodes)
    end
  end
  if math.abs(votes) >= 3 then
    return votes > 0 and "left" or "right"
  end
  return lies_in_left_region(latitude, longitude) and "left" or "right"
end

return driving_side
