-- The kinds of thing that can be selected, and finding the one under the pointer.
local camera = require "editor.camera"
local decor = require "editor.things.decor"
local junctions = require "editor.junctions"
local land = require "editor.things.land"
local scene = require "editor.scene"
local widgets = require "editor.ui.widgets"

---@class editor.Kind
---@field title string
---@field panel fun(thing: editor.Thing) Its rows in the sidebar.
---@field outline? fun(thing: editor.Thing, color: integer)
---@field handles? fun(thing: editor.Thing)
---@field points? fun(thing: editor.Thing): editor.PointList?
---@field distance? fun(thing: editor.Thing, ground: wayberm.Hit, first: wayberm.Hit?): number|false|nil If it is hit.
---@field move? fun(edit: editor.Edit, thing: editor.Thing, by: editor.Location)
---@field move_lock? fun(thing: editor.Thing): string?
---@field is_loose? boolean It can be dragged without being selected first.
---@field is_fixed? boolean It cannot be deleted.

local kinds = {
  ---@type table<string, editor.Kind>
  of = { road = require "editor.things.road", paint = decor.paint, place = decor.place },
}
kinds.of.spawn = {
  title = "Object",
  is_fixed = true,
  panel = function()
    widgets.note "It may move in a game, and is changed in the file. What `world:place` puts can be dragged."
  end,
}
for name, kind in pairs(land) do
  kinds.of[name] = kind
end

---The nearest thing of the first kind that has one under the pointer. Of equally near ones, the last lies on top.
local function find(names, ground, first)
  for _, name in ipairs(names) do
    local best, least = nil, math.huge
    for _, thing in ipairs(scene.things(name)) do
      local distance = kinds.of[name].distance(thing, ground, first)
      if distance and distance <= least then
        best, least = thing, distance
      end
    end
    if best then
      return { thing = best }
    end
  end
end

local function object_of(hit)
  for _, thing in ipairs(hit.object and scene.things "spawn" or {}) do
    if thing.value == hit.object then
      return { thing = thing }
    end
  end
end

local function pick(ground, first)
  local found = first and first.model and (object_of(first) or find({ "place", "lots" }, ground, first))
    or find({ "place", "paint" }, ground, first)
  local junction = ground.junction and not ground.road and junctions.at(ground.junction.position)
  local road = scene.road_thing(ground.road)
  return found
    or junction and { junction = junction.position }
    or road and { thing = road, at = ground.position }
    or find({ "river", "water", "pad", "lots", "sculpt", "terrain" }, ground, first)
end

---What a click would select.
---@return editor.Selection?
function kinds.under_pointer()
  local ground, first = camera.pointer()
  if ground and ground.picked == nil then
    ground.picked = pick(ground, first) or false
  end
  return ground and ground.picked or nil
end

---What a selection is, and the line that made it.
---@param selection editor.Selection
---@return string
function kinds.describe(selection)
  local thing = selection.thing
  if thing then
    local name = thing.keys.name and (" “%s”"):format(thing.keys.name) or ""
    return ("%s%s · %s"):format(kinds.of[thing.kind].title, name, scene.origin(thing))
  end
  local junction = junctions.at(selection.junction)
  local maker = junction.settings or (junctions.arms(junction)[1] or {}).road
  return maker and ("Junction · %s"):format(scene.origin(maker)) or "Junction"
end

return kinds
