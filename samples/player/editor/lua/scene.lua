-- The scene as it is now: its document, its world, and what has been worked out about them since the last reload.
local host = require "editor.host"
local paths = require "editor.paths"

local scene = {
  doc = require("editor.document").new(),
  ---@type wayberm.World Nil until a run has been sound.
  world = nil,
  ---@type wayberm The scene's own module.
  wb = nil,
}

local known = {}

---Call after each reload.
function scene.refresh()
  known = {}
  scene.world, scene.wb = scene.doc:world(), host.module()
end

---What `make` gives, which is kept until the next reload.
---@generic T
---@param key any
---@param make fun(): T
---@return T
function scene.cached(key, make)
  if known[key] == nil then
    known[key] = make() or false
  end
  return known[key] or nil
end

---@param key any As `scene.cached` was given it.
function scene.forget(key)
  known[key] = nil
end

---As `scene.cached`, for something about a thing.
---@generic T
---@param thing editor.Thing
---@param topic string
---@param make fun(): T
---@return T
function scene.about(thing, topic, make)
  return scene.cached(("%p %s"):format(thing, topic), make)
end

---The things of a kind that the scene's scripts have made, or all that its world keeps. Previews have no line.
---@param kind? string
---@return editor.Thing[]
function scene.things(kind)
  return scene.cached("things " .. (kind or ""), function()
    local things = {}
    for _, thing in ipairs(scene.doc:things(kind)) do
      things[#things + 1] = thing.file ~= "" and thing or nil
    end
    return things
  end)
end

---The thing that a road of the world stands for. A preview has none.
---@param road wayberm.Road?
---@return editor.Thing?
function scene.road_thing(road)
  return road
    and scene.cached(scene.road_thing, function()
      local things = {}
      for _, thing in ipairs(scene.things "road") do
        things[thing.value] = thing
      end
      return things
    end)[road]
end

---@param path string
---@return string
function scene.file_name(path)
  return path:match "[^/\\]*$"
end

---@param file string
---@param line integer
---@return string # such as "main.lua:12"
function scene.line_name(file, line)
  return ("%s:%d"):format(scene.file_name(file), line)
end

---@param thing editor.Thing
---@param path? editor.Path
---@return string
function scene.origin(thing, path)
  local file, line = thing.file, thing.line
  if path then
    file, line = scene.doc:where(thing, path)
  end
  return file and file ~= "" and scene.line_name(file, line) or "no line"
end

---Why a value cannot be changed, or with no path the call as a whole; nil if it can.
---@param thing editor.Thing
---@param path? editor.Path
---@return string?
function scene.lock(thing, path)
  return scene.about(thing, "lock " .. table.concat(path or {}, " "), function()
    local lock = scene.doc:lock(thing, path or {})
    local place = lock and lock.file and lock.file ~= "" and (" (%s)"):format(scene.line_name(lock.file, lock.line))
    return lock and ("Locked: %s%s"):format(lock.reason, place or "")
  end)
end

---Why the scene's own file may not be written; nil if it may.
---@return string?
function scene.file_lock()
  return (scene.doc.run:file_lock(scene.doc.path) or {}).reason
end

---Why a position cannot be moved; nil if it can.
---@param thing editor.Thing
---@param spot editor.Spot
---@return string?
function scene.spot_lock(thing, spot)
  local x, z = paths.of_plan(spot)
  return scene.lock(thing, x) or scene.lock(thing, z)
end

---A place at its own height, or else on the ground.
---@param place editor.Location
---@return editor.Location
function scene.grounded(place)
  return { x = place.x, y = place.y or scene.world:height(place.x, place.z), z = place.z }
end

return scene
