-- Cars and walkers that wander along a world's lanes, and obey the rules of its junctions.
--
-- Ten times a second each of them plans its path, looks at who is ahead, and sees whether it may enter the next
-- junction. In every step it then moves as it decided. The files in traffic/ have one of those jobs each.
local check_keys = require "wayberm.keys"
local checks = require "wayberm.traffic.checks"
local edits = require "wayberm.traffic.edits"
local following = require "wayberm.traffic.following"
local kinds = require "wayberm.traffic.kinds"
local lane_changes = require "wayberm.traffic.lane_changes"
local looks = require "wayberm.traffic.looks"
local make_network = require "wayberm.traffic.network"
local make_scene = require "wayberm.traffic.scene"
local make_user = require "wayberm.traffic.user"
local motion = require "wayberm.traffic.motion"
local obstacles = require "wayberm.traffic.obstacles"
local path = require "wayberm.traffic.path"
local placing = require "wayberm.traffic.placing"
local rules = require "wayberm.traffic.rules"

local STEPS_PER_LOOK = 6 -- following.REACTION, in steps of the world's clock
local STRANDED = 180 -- seconds, which is longer than any usual signal is red
local USUAL_SPACING, USUAL_MOST = 100, 200 -- metres of lane for each user if no count is given, and the most then

---@class (exact) wayberm.TrafficKeys
---@field cars? integer
---@field walkers? integer
---@field area? number[] `{x0, z0, x1, z1}`, to which they keep. Default: everywhere.
---@field speed_limit? number In m/s, for lanes that have none. Default: 50 km/h.
---@field avoid? (wayberm.Object|wayberm.Car)[] As for `avoid`. No car starts on top of one.
---@field headlights? boolean Of the stock cars.
---@field car_models? wayberm.AnyModel[] Each faces +X, and is about 4.3 m by 1.8 m.
---@field walker_models? wayberm.AnyModel[]

---@class wayberm.Traffic
---@field cars wayberm.RoadUser[]
---@field walkers wayberm.RoadUser[]
---@field package scene wayberm.traffic.Scene
---@field package obstacles wayberm.traffic.Obstacle[]
---@field package revision integer
---@field package steps integer
---@field package stop? fun()
local Traffic = {}
Traffic.__index = Traffic

---Whether a car has long stood in a junction, as behind a parked obstacle, and would not be missed.
local function is_stranded(user, time)
  local first = user.reservations[1]
  user.moved_at = (user.speed > 0.1 or not first or first.from > user.front) and time or user.moved_at
  return time - user.moved_at > STRANDED and not user.scene:is_in_view(user.object.position)
end

---@param user wayberm.RoadUser
---@param time number
local function think(user, time)
  if user.off_since then
    placing.bring_back(user, time)
  elseif user.exit and user.front + user.speed * following.REACTION >= user.exit or is_stranded(user, time) then
    placing.take_off(user, time)
  else
    path.update(user)
    if user.kind.drives then
      lane_changes.update(user, time)
    end
    following.look(user)
    rules.obey(user, time)
  end
end

---A user whose object a script has removed leaves the traffic.
local function drop_removed(self)
  for _, list in ipairs { self.scene.users, self.cars, self.walkers } do
    for i = #list, 1, -1 do
      if list[i].object.removed then
        placing.lift(table.remove(list, i))
      end
    end
  end
end

---@param self wayberm.Traffic
---@param dt number
local function step(self, dt)
  local scene, turn = self.scene, self.steps % STEPS_PER_LOOK
  local users, time, revision = scene.users, scene.world.time, scene.world.revision
  for i = 1, #users do
    if users[i].object.removed then
      drop_removed(self)
      break
    end
  end
  if revision ~= self.revision then
    edits.catch_up(scene)
  end
  self.revision, self.steps = revision, self.steps + 1
  for _, obstacle in ipairs(turn == 0 and self.obstacles or {}) do
    obstacles.update(obstacle, scene.overlaps)
  end
  for i = turn + 1, #users, STEPS_PER_LOOK do
    think(users[i], time)
  end
  for i = 1, #users do
    local user = users[i]
    if not user.off_since and motion.advance(user, dt) and user.limbs then
      looks.stride(user)
    end
  end
end

---Has traffic brake for an object, give way to it and overtake it, as if it were one of its cars.
---@param thing wayberm.Object|{ object: wayberm.Object } an object with no parent, or a `wayberm.vehicle`
---@param keys? { length?: number } Default: 4.3 m, along its X.
---@return fun() stop
function Traffic:avoid(thing, keys)
  local length = check_keys("traffic:avoid", keys, "length").length or kinds.cars.length
  local object = checks.object_of(thing)
  if not object then
    error(("traffic:avoid: takes an object or a vehicle, got %s"):format(thing), 2)
  elseif not checks.is_up_to(length, 100) then
    error(("traffic:avoid: length: must be above 0 and at most 100, got %s"):format(length), 2)
  end
  local obstacle = { object = object, length = length, legs = {} }
  table.insert(self.obstacles, obstacle)
  obstacles.update(obstacle, self.scene.overlaps)
  return function()
    obstacles.forget(obstacle)
    for i = #self.obstacles, 1, -1 do
      if self.obstacles[i] == obstacle then
        table.remove(self.obstacles, i)
      end
    end
  end
end

---Takes away all its cars and walkers.
function Traffic:remove()
  if self.stop then
    self.stop()
  end
  for _, user in ipairs(self.scene.users) do
    user.object:remove()
  end
  drop_removed(self)
  self.stop = nil
end

---Adds the `"cars"` or the `"walkers"`.
---@return string? what is wrong, if it cannot
local function populate(self, keys, key, network)
  local usual = math.min((network.reaches[#network.reaches] or 0) // USUAL_SPACING, USUAL_MOST)
  for i = 1, keys[key] or not (keys.cars or keys.walkers) and usual or 0 do
    local is_made, object, limbs = pcall(looks[key], self.scene.world, i, keys)
    if not is_made then
      return ("%s_models: %s"):format(key:sub(1, -2), tostring(object):match "model: (.*)" or object)
    end
    local user = make_user(self.scene, network, object)
    self[key][i], user.limbs = user, limbs
    if not placing.put_anywhere(user) then
      object:remove()
      drop_removed(self)
      local fault = '%s: the "%s" lanes have room for only %d, got %d'
      return keys[key] and fault:format(key, network.kind.lanes, i - 1, keys[key])
    end
  end
end

local traffic = {}

---@param world wayberm.World
---@param keys? wayberm.TrafficKeys With neither `cars` nor `walkers`, it has a few of each.
---@return wayberm.Traffic
function traffic.new(world, keys)
  if not checks.has_method(world, "lanes") then
    error(("traffic: takes a world first, got a %s"):format(type(world)), 2)
  end
  keys = check_keys("traffic", keys, "cars walkers area speed_limit avoid headlights car_models walker_models")
  local fault = checks.find_fault(keys)
  local is_area, area_fault = pcall(world.lanes, world, { area = keys.area })
  if fault or not is_area then
    error("traffic: " .. (fault or tostring(area_fault):match "area.*" or area_fault), 2)
  end

  local scene, area = make_scene(world), keys.area and table.move(keys.area, 1, 4, 1, {})
  local self = setmetatable({ cars = {}, walkers = {}, scene = scene, obstacles = {}, steps = 0 }, Traffic)
  local roads = make_network(world, kinds.cars, area, keys.speed_limit)
  local pavements = make_network(world, kinds.walkers, area)
  scene.networks = { roads, (keys.walkers or keys.cars and 0) ~= 0 and pavements or nil }
  edits.catch_up(scene)
  for _, thing in ipairs(keys.avoid or {}) do
    self:avoid(thing)
  end
  fault = populate(self, keys, "cars", roads) or populate(self, keys, "walkers", pavements)
  if fault then
    self:remove()
    error("traffic: " .. fault, 2)
  end
  self.revision = world.revision
  self.stop = world:on("update", function(dt)
    step(self, dt)
  end)
  return self
end

return traffic
