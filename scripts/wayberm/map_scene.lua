-- The scene that the wayberm command makes of a map: its roads and features on real heights, and a car to drive.
local camera = require "wayberm.camera"
local check_keys = require "wayberm.keys"
local driving_side = require "wayberm.map_scene.driving_side"
local vehicle = require "wayberm.vehicle"
local wb = require "wayberm"

local map_scene = {}

---The keys of its terrain, but for the height.
---@type wayberm.TerrainKeys
map_scene.terrain = {
  cell = 2,
  layers = {
    { material = "stock:grass" },
    { material = "stock:rock", where = wb.field.above(wb.field.slope, 42, 8) },
  },
}

local METRES_PER_DEGREE = 111200

---The middle of a file may lie far out at sea, half way along a ferry. That of its streets is in the town.
---@param map wayberm.Map
---@return number x
---@return number z
local function median_street(map)
  local xs, zs = {}, {}
  for way in map:elements("way", "highway") do
    local position = way.nodes[1] and map:position(way.nodes[1])
    if position then
      xs[#xs + 1], zs[#zs + 1] = position.x, position.z
    end
  end
  table.sort(xs)
  table.sort(zs)
  return xs[#xs // 2 + 1] or 0, zs[#zs // 2 + 1] or 0
end

---To three decimals, which a person can copy into a script.
---@param degrees number
local function rounded(degrees) return math.floor(degrees * 1000 + 0.5) / 1000 end

---@param file string
---@return wayberm.WorldKeys
local function survey_map(file)
  return wb.read_map(file, function(map, latitude, longitude)
    local x, z = median_street(map)
    local narrowing = math.max(wb.vec3(1, 0, 0):rotated(latitude).x, 0.01)
    latitude = rounded(math.max(-90, math.min(latitude - z / METRES_PER_DEGREE, 90)))
    longitude = rounded((longitude + x / (METRES_PER_DEGREE * narrowing) + 180) % 360 - 180)
    return { latitude = latitude, longitude = longitude, drive_on = driving_side.of(map, latitude, longitude) }
  end)
end

---It keeps the file's own coordinates, unless it must lie on real heights.
---@param file string
---@param needs_place boolean
---@return wayberm.WorldKeys
local function survey_opendrive(file, needs_place)
  local header = wb.opendrive_header(file)
  if header.keeps_coordinates or needs_place then
    return { latitude = header.latitude, longitude = header.longitude, drive_on = header.drive_on }
  end
  return { drive_on = header.drive_on }
end

---For each ending but a map's: a function that tells from such a file where its world lies.
---@type table<string, fun(file: string, needs_place: boolean): wayberm.WorldKeys>
map_scene.surveys = { xodr = survey_opendrive }

---@param file string
---@return fun(file: string, needs_place: boolean): wayberm.WorldKeys
local function survey_for(file)
  local before, last = file:lower():match("(%w*)%.(%w+)$")
  return map_scene.surveys[last] or map_scene.surveys[before] or survey_map
end

---@param roads wayberm.Road[]
---@return number
local function median_end(roads)
  local heights = {}
  for i, road in ipairs(roads) do
    heights[i] = math.min(road:at(0).position.y, road:at(road.length).position.y)
  end
  table.sort(heights)
  return heights[(#heights + 1) // 2] or 0
end

---@class (exact) wayberm.MapSceneKeys
---@field file string For `world:import`.
---@field heights? string|string[] For `world:heightmap`. Default: level ground.
---@field drive_on? "left"|"right" Default: as the map's roundabouts turn, or else by where it lies.

---Makes a world whose origin lies among the map's streets, and imports all that the file has.
---@param keys wayberm.MapSceneKeys
---@return wayberm.World world
---@return wayberm.Road[] roads
function map_scene.open(keys)
  keys = check_keys("map_scene.open", keys, "file heights drive_on")
  local survey = survey_for(tostring(keys.file))
  wb.progress("reading the map")
  local settings = survey(keys.file, keys.heights ~= nil)
  settings.drive_on = keys.drive_on or settings.drive_on
  local world = wb.world(settings)
  local terrain = world:terrain(map_scene.terrain)
  if keys.heights then
    if not world.latitude then
      error(('"%s" does not say where on the Earth it lies, so it cannot be laid on heights'):format(keys.file), 2)
    end
    wb.progress("reading the heights")
    terrain:update { height = world:heightmap { file = keys.heights } }
  end
  local roads = world:import { file = keys.file, features = true }
  -- Other files have heights of their own.
  if survey ~= survey_map and not keys.heights then
    terrain:update { height = median_end(roads) }
  end
  wb.progress()
  return world, roads
end

---@param car wayberm.Car
---@param world wayberm.World
---@param position wayberm.Position
---@return boolean placed
local function put_on_lane(car, world, position)
  local lane, s = world:lane(position)
  if not lane or not s then
    return false
  end
  local start = lane:at(math.max(0, math.min(s, lane.length - 5)))
  car:place(start.position, start.rotation)
  return true
end

---Enter puts a car on the lane nearest the pointer, and the next time leaves it there and flies on.
---@param world wayberm.World
function map_scene.offer_car(world)
  local car, stop_camera, is_driving

  local function get_in_or_out()
    if not is_driving then
      local pointed = world:pointer()
      car = car or vehicle.new(world)
      if not put_on_lane(car, world, pointed and pointed.position or { 0, 0 }) then
        return
      end
    end
    is_driving = not is_driving
    car.throttle, car.brake = 0, 1
    if stop_camera then
      stop_camera()
    end
    stop_camera = is_driving and camera.chase(world, car) or camera.fly(world)
  end

  world:on("key", function(name, down)
    if down and name == "enter" then
      get_in_or_out()
    elseif down and name == "r" and is_driving then
      put_on_lane(car, world, car.object.position)
    end
  end)

  world:on("update", function()
    if is_driving then
      car:take_input()
    end
  end)

  world:on("draw", function()
    local width, height = wb.hud.size()
    local help = is_driving and "arrows or WASD: drive   R: back on the road   Enter: fly"
      or "Enter: drive from the road under the pointer"
    wb.hud.text { at = { 24, height - 40 }, text = help }
    if is_driving then
      local speed = ("%.0f km/h"):format(math.abs(car.speed) * 3.6)
      local near = world:nearest(car.object.position)
      wb.hud.text { at = { width - 24, 14 }, text = speed, size = 36, align = "right" }
      wb.hud.text { at = { 24, 20 }, text = near and near.road.name or "" }
    end
  end)
end

return map_scene
