-- Paths into the keys of a call, such as `{ "points", 2, "bank" }`, and the positions that they lead to.
local values = require "editor.document.values"

local paths = {}

---@param path editor.Path
---@param ... string|integer
---@return editor.Path
function paths.join(path, ...)
  local joined = table.move(path, 1, #path, 1, {})
  return table.move({ ... }, 1, select("#", ...), #path + 1, joined)
end

---A position of a thing, and where its numbers lie.
---@class editor.Spot: editor.Location
---@field path editor.Path Of the list of two or three numbers.

---@param keys table
---@param path editor.Path Of a position, or of a point that starts with one.
---@return editor.Spot?
function paths.spot(keys, path)
  local value = values.at(keys, path)
  if type(value) ~= "table" then
    return nil
  elseif type(value[1]) == "table" then
    return paths.spot(keys, paths.join(path, 1))
  end
  return value[2] and { x = value[1], y = value[3] and value[2], z = value[3] or value[2], path = path } or nil
end

---@param keys table
---@param key string Of a list of positions or points.
---@return editor.Spot[]
function paths.spots(keys, key)
  local spots = {}
  for i in ipairs(keys[key] or {}) do
    spots[#spots + 1] = paths.spot(keys, { key, i })
  end
  return spots
end

---@param spot editor.Spot
---@return editor.Path x
---@return editor.Path z
function paths.of_plan(spot)
  return paths.join(spot.path, 1), paths.join(spot.path, spot.y and 3 or 2)
end

return paths
