-- What is drawn over the scene: lines, dots and read-outs at places in the world. Nothing in the world hides them.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local numbers = require "editor.numbers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local theme = require "editor.ui.theme"

local DISC_SIDES, RING_SIDES = 12, 36
---Metres between the samples of a line that follows a road or the ground, and the most that one line has.
local SAMPLE_SPACING, MAX_SAMPLES = 4, 200

local marks = {}

---Where a place is in the window, or nothing if it is behind the camera.
---@param place editor.Location On the ground, unless it has a height.
---@return number? x
---@return number? y
function marks.project(place)
  return host.project(place.x, place.y or scene.world:height(place.x, place.z), place.z)
end

---How far a place is from the pointer, in the window.
---@param place editor.Location
---@return number
function marks.distance(place)
  local x, y = marks.project(place)
  return x and input.distance_to(x, y) or math.huge
end

local function disc_figure(radius, color, sides)
  local figure, step = {}, 2 * math.pi / sides
  for layer, r in ipairs { radius + 1.5, radius } do
    local fill = layer == 1 and theme.outline or color
    for i = 1, sides do
      local x0, y0 = r * math.cos(i * step), r * math.sin(i * step)
      local x1, y1 = r * math.cos((i + 1) * step), r * math.sin((i + 1) * step)
      figure[#figure + 1] = { 0, 0, x0, y0, x1, y1, fill }
      figure[#figure + 1] = { x0, y0, x1, y1, fill, 0.6 } -- Lines have smooth edges, and triangles do not.
    end
  end
  return figure
end

local discs = {}

---A filled circle, or with 4 sides a diamond, with a dark rim.
---@param x number
---@param y number
---@param radius number
---@param color integer
---@param sides? integer
function marks.disc(x, y, radius, color, sides)
  local look = ("%s %s %s"):format(radius, color, sides)
  discs[look] = discs[look] or disc_figure(radius, color, sides or DISC_SIDES)
  host.figure(discs[look], x, y)
end

---@param place editor.Location
---@param color? integer
---@param radius? number
function marks.dot(place, color, radius)
  local x, y = marks.project(place)
  if x and y then
    marks.disc(x, y, radius or 4, color or theme.handle)
  end
end

---Straight from each place to the next.
---@param places editor.Location[]
---@param color integer
---@param width? number
function marks.line(places, color, width)
  local last_x, last_y
  for _, place in ipairs(places) do
    local x, y = marks.project(place)
    if x and last_x then
      host.line(last_x, last_y, x, y, color, width or 2)
    end
    last_x, last_y = x, y
  end
end

---The same over the ground.
---@param places editor.Location[]
---@param is_closed boolean?
---@param color integer
---@param width? number
function marks.draped(places, is_closed, color, width)
  local samples = {}
  for i = 1, is_closed and #places or #places - 1 do
    local a, b = places[i], places[i % #places + 1]
    local count = numbers.clamp(plan.distance(a, b) // (3 * SAMPLE_SPACING), 1, MAX_SAMPLES // #places)
    for k = 0, count do
      samples[#samples + 1] = { x = a.x + (b.x - a.x) * k / count, z = a.z + (b.z - a.z) * k / count }
    end
  end
  marks.line(samples, color, width)
end

---@param middle editor.Location At the ring's height, or else it lies on the ground.
---@param radius number In metres.
---@param color integer
function marks.ring(middle, radius, color)
  local places = {}
  for i = 0, RING_SIDES do
    places[i + 1] = plan.ahead(middle, 360 * i / RING_SIDES, radius)
    places[i + 1].y = middle.y
  end
  marks.line(places, color, 1.5)
end

---The lines along roads that have been worked out since the world last changed.
local sampled = {}

---@param road wayberm.Road
---@param from number
---@param to number
---@param offset? number
---@return editor.Location[] # not to be changed
function marks.along_road(road, from, to, offset)
  if sampled.world ~= scene.world or sampled.revision ~= scene.world.revision then
    sampled = { world = scene.world, revision = scene.world.revision }
  end
  local key = ("%p %s %s %s"):format(road, from, to, offset)
  if not sampled[key] then
    local places, at = {}, road.at
    local count = numbers.clamp(math.abs(to - from) // SAMPLE_SPACING, 1, MAX_SAMPLES)
    for i = 0, count do
      places[#places + 1] = at(road, from + (to - from) * i / count, offset).position
    end
    sampled[key] = { road = road, places = places }
  end
  return sampled[key].places
end

local readout

---Figures beside the pointer, or why what it is doing will not work.
---@param text string?
---@param failure? string
function marks.readout(text, failure)
  readout = (text or failure) and { text = failure or text, plate = failure and theme.error }
end

---Draws the read-out, over all else.
function marks.finish_frame()
  if readout then
    frame.plate(input.x + 18, input.y + 18, readout.text, nil, readout.plate)
  end
  readout = nil
end

return marks
