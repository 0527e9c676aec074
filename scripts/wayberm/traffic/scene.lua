-- What all the users of one traffic share: the ways, the dice, and the view.
local make_overlaps = require "wayberm.traffic.overlaps"

local VIEW_DISTANCE = 400 -- metres, beyond which a car is too small to be missed
local ARMS_LENGTH = 30 -- metres, within which it is in view wherever the camera looks
local VIEW_COSINE = 0.4 -- of the angle from the middle of the picture to beyond its corners

---@class wayberm.traffic.Scene
---@field world wayberm.World
---@field networks wayberm.traffic.Network[]
---@field overlaps wayberm.traffic.Overlaps
---@field users wayberm.RoadUser[]
---@field reserved integer How many reservations have been made.
---@field package state integer
local Scene = {}
Scene.__index = Scene

---From 0 up to 1, by SplitMix64. It leaves `math.random` alone, so that traffic depends only on the world's seed.
---@return number
function Scene:random()
  self.state = self.state + 0x9e3779b97f4a7c15
  local bits = (self.state ~ self.state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return ((bits ~ bits >> 31) >> 11) * 0x1p-53
end

---As the script's camera has it.
---@param position wayberm.Vec3
---@return boolean
function Scene:is_in_view(position)
  local camera = self.world.camera
  local eye = camera.position --[[@as wayberm.Vec3]]
  local step, forward = position - eye, (camera.target - eye):normalized()
  local distance = step:length()
  return distance < ARMS_LENGTH or distance < VIEW_DISTANCE and step:dot(forward) > VIEW_COSINE * distance
end

---@param world wayberm.World
---@return wayberm.traffic.Scene
return function(world)
  local scene = { world = world, networks = {}, overlaps = make_overlaps(), users = {}, reserved = 0 }
  scene.state = math.tointeger(world.seed) or 0
  return setmetatable(scene, Scene)
end
