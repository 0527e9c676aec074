-- The camera, which turns about a place on the ground, and what it sees under the pointer.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local numbers = require "editor.numbers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local wb = require "wayberm"

local DRAG_DEGREES, KEY_DEGREES_PER_SECOND = 0.3, 90
local MIN_PITCH, USUAL_PITCH, MAX_PITCH = 3, 42, 89.5
local MIN_DISTANCE, MAX_DISTANCE = 4, 12000
---The share of the distance that a notch of the wheel, and a second of a key, each cover.
local NOTCH_SHARE, SPEED_SHARE = 0.18, 0.8
local CLEARANCE = 1.5
---How many models a ray passes through on its way to the ground.
local MAX_MODELS = 8

local camera = {}

---@return wayberm.Vec3 position
---@return wayberm.Vec3 target
local function pose()
  local x, y, z, target_x, target_y, target_z = host.camera()
  return wb.vec3(x, y, z), wb.vec3(target_x, target_y, target_z)
end

local function set_pose(position, target)
  local y = math.max(position.y, scene.world:height(position.x, position.z) + CLEARANCE)
  host.set_camera(position.x, y, position.z, target:unpack())
end

---@return number yaw
---@return number pitch Down from the level.
---@return number distance
local function angles()
  local position, target = pose()
  local sight = target - position
  local level = plan.distance(position, target)
  return level > 0 and plan.yaw(sight) or 90, math.deg(math.atan(-sight.y, level)), sight:length()
end

local function aim(target, yaw, pitch, distance)
  pitch = numbers.clamp(pitch, MIN_PITCH, MAX_PITCH)
  set_pose(target - wb.vec3(distance, 0, 0):rotated { 0, yaw, -pitch }, target)
end

---Where the line of sight through a place in the window reaches a height.
local function meet_level(x, y, height)
  local position, way = pose(), wb.vec3(host.ray(x, y))
  local distance = (height - position.y) / way.y
  return distance > 0 and distance < MAX_DISTANCE and position + way * distance or nil
end

local function cast(x, y)
  local from, way = pose(), wb.vec3(host.ray(x, y))
  local first = scene.world:raycast(from, way, MAX_DISTANCE)
  local hit = first
  for _ = 1, MAX_MODELS do
    hit = hit and hit.model and scene.world:raycast(hit.position + way * 0.05, way, MAX_DISTANCE) or hit
  end
  -- A world with no terrain is drawn on at height 0.
  local level = not hit and meet_level(x, y, 0)
  return hit or level and { position = level } or nil, first
end

---The ground under the pointer. It is looked for only when the pointer or the camera has moved, so that a preview which
---changes the ground does not chase itself.
---@return wayberm.Hit? ground
---@return wayberm.Hit? first What hides that, or the same.
function camera.pointer()
  local seen = scene.cached(camera.pointer, function()
    return {}
  end)
  local sight = table.concat({ input.x, input.y, input.width, input.height, host.camera() }, " ")
  if seen.sight ~= sight then
    seen.sight, seen.ground, seen.first = sight, cast(input.x, input.y)
  end
  return seen.ground, seen.first
end

---How many metres a unit of the window covers at a place.
---@param place editor.Location With its height.
---@return number
function camera.metres_per_unit(place)
  local x, y = input.width / 2, input.height / 2
  local middle, beside = wb.vec3(host.ray(x, y)), wb.vec3(host.ray(x, y + 1))
  return (middle - beside):length() * math.abs(middle:dot(pose() - { place.x, place.y, place.z }))
end

---@param place editor.Location
---@param distance number
function camera.look_at(place, distance)
  local target = scene.grounded(place)
  local yaw, pitch = angles()
  aim(wb.vec3(target.x, target.y, target.z), yaw, math.max(pitch, USUAL_PITCH), distance)
end

---Looks north at the origin: the view for a scene with nothing in it yet.
function camera.start()
  aim(wb.vec3(0, scene.world:height(0, 0), 0), 90, USUAL_PITCH, 300)
end

---@return boolean
function camera.is_overhead()
  return select(2, angles()) > MAX_PITCH - 1
end

---Moves the target along the line of sight onto the ground, which changes nothing in the picture.
local function settle()
  local ground = cast(input.width / 2, input.height / 2)
  if ground then
    set_pose(pose(), ground.position)
  end
end

function camera.toggle_overhead()
  settle()
  aim(select(2, pose()), 90, camera.is_overhead() and USUAL_PITCH or MAX_PITCH, (select(3, angles())))
end

local function shift(by)
  local position, target = pose()
  set_pose(position + by, target + by)
end

local function turn(left, down)
  local yaw, pitch, distance = angles()
  aim(select(2, pose()), yaw + left, pitch + down, distance)
end

local grabbed

---Keeps the ground that the button went down on under the pointer. Call on each frame of such a drag.
---@param is_first boolean
function camera.pan(is_first)
  if is_first then
    grabbed = (camera.pointer() or {}).position
  end
  local under = grabbed and meet_level(input.x, input.y, grabbed.y)
  if under and input.dragged and (input.dx ~= 0 or input.dy ~= 0) then
    shift(grabbed - under)
  end
end

local function zoom()
  local position, target = pose()
  local pivot = (camera.pointer() or { position = target }).position
  local distance = (pivot - position):length()
  local wanted = numbers.clamp(distance * (1 - NOTCH_SHARE) ^ input.wheel, MIN_DISTANCE, MAX_DISTANCE)
  if distance > 0 then
    set_pose(pivot:lerp(position, wanted / distance), pivot:lerp(target, wanted / distance))
    settle()
  end
end

local function axis(more, less)
  return (input.down[more] and 1 or 0) - (input.down[less] and 1 or 0)
end

local function follow_keys()
  local ahead, right = axis("w", "s") + axis("up", "down"), axis("d", "a") + axis("right", "left")
  local left_turn = axis("e", "q")
  if ahead == 0 and right == 0 and left_turn == 0 then
    return
  end
  local yaw, _, distance = angles()
  shift(wb.vec3(ahead, 0, right):rotated(yaw) * (SPEED_SHARE * distance * input.seconds))
  if left_turn ~= 0 then
    turn(left_turn * KEY_DEGREES_PER_SECOND * input.seconds, 0)
  end
  frame.wake_in(0)
end

local gesture

function camera.frame()
  local is_first = (input.pressed == "mouse2" or input.pressed == "mouse3") and frame.is_in_scene()
  if is_first then
    gesture = (input.pressed == "mouse3" or input.down.shift) and "pan" or "turn"
    settle()
  end
  gesture = (input.down.mouse2 or input.down.mouse3) and gesture or nil
  if gesture == "pan" then
    camera.pan(is_first)
  elseif gesture and input.dragged and (input.dx ~= 0 or input.dy ~= 0) then
    turn(-input.dx * DRAG_DEGREES, input.dy * DRAG_DEGREES)
  end
  if input.wheel ~= 0 and frame.is_in_scene() then
    zoom()
  end
  if frame.has_keys() and not input.down.ctrl then
    follow_keys()
  end
end

---Whether a button is moving the camera, so that a tool need not follow the pointer.
---@return boolean
function camera.is_moving()
  return gesture ~= nil and input.dragged
end

return camera
