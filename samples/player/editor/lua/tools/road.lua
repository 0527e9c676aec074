-- Draws a road. One that starts on another branches from it, and one that starts at the free end of a road with the
-- same profile extends that road.
local catalogue = require "editor.catalogue"
local new_sketch = require "editor.tools.sketch"
local paths = require "editor.paths"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

local USUAL_PROFILE = "stock:street"

---@class editor.RoadTool: editor.Tool
local tool = {
  name = "Road",
  tip = "Draw a road, extend one, or branch from one.",
  icon = { { 2, 19, 7, 1 }, { 18, 19, 13, 1 }, { 10, 19, 10, 14 }, { 10, 10.5, 10, 7 }, { 10, 4, 10, 1.5 } },
}

tool.CURVES = {
  { "Smooth", "smooth", tip = "Through every point, as a country road runs." },
  { "Arcs", "arcs", tip = "Straight from point to point, with round corners." },
}

local settings = { profile = USUAL_PROFILE, curve = "smooth" }

local function profile()
  settings.profile = catalogue.renew(settings.profile, USUAL_PROFILE)
  return settings.profile
end

---The road that a sketch which starts at this point extends.
local function extended(start)
  local thing = start.point and start.road
  if not values.at(thing and thing.keys, { "points", start.point }) or scene.lock(thing, { "points" }) then
    return nil
  end
  for _, other in ipairs(roads.around(start, 0.1)) do
    if other ~= thing and other.value:nearest({ start.x, start.z }).distance < 1 then
      return nil
    end
  end
  return catalogue.is_same(roads.profile_from(thing, start.point), profile()) and thing or nil
end

---What lies along a road by `s` would slide if that grew at its start.
local function counts_from_start(thing)
  for _, other in ipairs(scene.things()) do
    if values.at(other.keys, { "road" }) == thing and other.kind ~= "lots" then
      return true
    end
    for _, terminal in ipairs { "leaves", "joins" } do
      if values.at(other.keys, { terminal, "road" }) == thing then
        return true
      end
    end
  end
  return thing.keys.stretches ~= nil or thing.keys.rules ~= nil
end

local function describe(points, is_closed)
  return function(edit)
    local start = points[1]
    local thing = not is_closed and start.extends and scene.doc:present(start.extends)
    if thing then
      for i = 2, #points do
        local index = start.is_start and 1 or #thing.keys.points + i - 1
        edit:insert(thing, { "points", index }, snapping.written(points[i]))
      end
      return thing
    end
    local keys = { profile = profile(), curve = settings.curve == "arcs" and "arcs" or nil, points = {} }
    for i, point in ipairs(points) do
      keys.points[i] = snapping.written(point)
    end
    keys.closed = is_closed or nil
    return edit:add("road", keys)
  end
end

local sketch = new_sketch(tool, {
  noun = "road",
  least = 2,
  may_close = true,
  first_hint = "Click to start a road. Start on another road to branch from it, or at its end to extend it.",
})

local function start_at(point)
  point.road = point.road and scene.doc:present(point.road)
  point.is_start = point.road and point.s < point.road.value.length / 2
  local thing = extended(point)
  point.extends = thing and not (point.is_start and counts_from_start(thing)) and thing or nil
  if point.road then
    point.heading = plan.yaw(point.road.value:at(point.s).forward)
    point.hint = point.extends and "Click to extend this road."
      or point.point and "Click to start a new road at this end."
      or "Click to branch from this road."
  end
end

function sketch.snap(keys)
  local start = sketch.points[1]
  keys.roads, keys.heading = true, keys.heading or start and start.heading
  keys.ignored = start and start.extends and { [scene.doc:present(start.extends) or false] = true }
end

function sketch.prepare(point)
  if not point.road and settings.above ~= 0 then
    point.above = settings.above
  end
  if #sketch.points == 0 then
    start_at(point)
  elseif point.road then
    point.hint = "Click to end the road here, in a junction."
  end
end

function sketch.propose(points, is_closed, is_final)
  local label = points[1].extends and "Extend a road" or "Draw a road"
  local failure, road = session.propose(is_final, label, describe(points, is_closed))
  return failure, not failure and roads.measure(road) or nil
end

---Takes up this tool at an end of a road.
---@param thing editor.Thing
---@param index integer
function tool.extend(thing, index)
  session.use(tool)
  settings.profile = roads.profile_from(thing, index) or settings.profile
  local spot, s = paths.spot(thing.keys, { "points", index }), thing.value:s_of(index)
  local start = { x = spot.x, y = thing.value:at(s).position.y, z = spot.z, road = thing, s = s, point = index }
  start.pinned, start.above = spot.y, thing.keys.points[index].above
  start_at(start)
  sketch.points = { start }
end

function tool.panel()
  widgets.heading "New road"
  pickers.profile(profile(), function(choice)
    settings.profile = choice
    if sketch.points[1] then
      start_at(sketch.points[1])
    end
  end)
  settings.curve = select(2, widgets.choice("Curve", settings.curve, tool.CURVES))
  local tip = "Of the next points over the ground. From 6 m up a road is a bridge."
  local height = { unit = " m", step = 0.5, default = 0, unset = "on the ground", tip = tip }
  widgets.setting("Height", settings, "above", height)
  sketch:panel()
end

return tool
