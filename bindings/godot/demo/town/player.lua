-- What car.gd calls.
local wb = require "wayberm"

---@class GodotPlayer
---@field object? wayberm.Object
local player = {}

---@param position number[]
---@param forward number[]
function player.move(position, forward)
  player.object.position = position
  player.object.rotation = wb.rotation(forward)
end

return player
