-- A road's stretches: a band along each, handles at its ends, and its settings.
local fields = require "editor.ui.fields"
local handles = require "editor.handles"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local NEW_LENGTH, LEAST_LENGTH = 40, 1
---Metres from the road's edge to the first band, and from each band to the next of three.
local BAND_GAP = 1.5
---With the metres of fill or cut from which a stretch that asks for one gets it.
local STRUCTURES = { { "Bridge", "bridge", 1, "above" }, { "Tunnel", "tunnel", 7, "under" } }

local stretches = {}

local function drag_end(thing, index, key, is_final)
  local stretch, place = thing.keys.stretches[index], snapping.on_road(thing)
  if not place then
    return stretch[key]
  end
  local s = key == "from" and math.min(place.s, stretch.to - LEAST_LENGTH)
    or math.max(place.s, stretch.from + LEAST_LENGTH)
  local failure = session.propose(is_final, "Move a stretch's end", function(edit)
    edit:set(thing, { "stretches", index, key }, s)
  end)
  local length = math.abs(s - stretch[key == "from" and "to" or "from"])
  marks.readout(("%s = %s · %s m long"):format(key, numbers.text(s), numbers.text(length)), failure)
  return s
end

---@param thing editor.Thing
function stretches.handles(thing)
  local road, selection = thing.value, session.selection
  for i, stretch in ipairs(thing.keys.stretches or {}) do
    local ends = { from = stretch.from, to = stretch.to }
    local offset = road:at((ends.from + ends.to) / 2).right_width + BAND_GAP * ((i - 1) % 3 + 1)
    for _, key in ipairs { "from", "to" } do
      local is_pressed, is_dragged, is_final = handles.sense(key .. i, scene.lock(thing, { "stretches", i, key }))
      if is_pressed then
        selection.stretch, selection.point, selection.at = i, nil, nil
      end
      ends[key] = is_dragged and drag_end(thing, i, key, is_final) or ends[key]
    end
    marks.line(marks.along_road(road, ends.from, ends.to, offset), theme.stretch, selection.stretch == i and 4 or 2)
    for _, key in ipairs { "from", "to" } do
      marks.line({ road:at(ends[key]).position, road:at(ends[key], offset).position }, theme.stretch, 1)
      handles.draw(key .. i, road:at(ends[key], offset).position, {
        look = "diamond",
        color = theme.stretch,
        on = selection.stretch == i,
        locked = scene.lock(thing, { "stretches", i, key }),
        hint = ("Stretch %d: click for its settings, or drag its end along the road."):format(i),
      })
    end
  end
end

---@param thing editor.Thing
---@param middle number
function stretches.add(thing, middle)
  local index, length = #(thing.keys.stretches or {}) + 1, thing.value.length // 1
  local from = numbers.round(numbers.clamp(middle - NEW_LENGTH / 2, 0, length - NEW_LENGTH), 1)
  local to = numbers.round(math.min(from + NEW_LENGTH, length), 1)
  session.change("Add a stretch", function(edit)
    edit:insert(thing, { "stretches", index }, { from = from, to = to })
  end, { thing = thing, stretch = index })
end

---@param thing editor.Thing
---@param index integer
function stretches.remove(thing, index)
  session.change("Remove a stretch", function(edit)
    if #thing.keys.stretches == 1 then
      edit:set(thing, { "stretches" }, nil)
    else
      edit:remove(thing, { "stretches", index })
    end
  end, { thing = thing })
end

---@param thing editor.Thing
---@param index integer
function stretches.panel(thing, index)
  local stretch = thing.keys.stretches[index]
  local function path(key)
    return { "stretches", index, key }
  end
  widgets.heading(("Stretch %d"):format(index), scene.origin(thing, { "stretches", index }))
  fields.number("From", thing, path "from", { unit = " m", max = stretch.to - LEAST_LENGTH })
  fields.number("To", thing, path "to", { unit = " m", min = stretch.from + LEAST_LENGTH })
  fields.pick("Profile", "profile", thing, path "profile", { is_optional = true, tip = "In place of the road's." })
  fields.number("Bank", thing, path "bank", { unit = "°", step = 0.5, default = 0, unset = "the road's" })
  for _, kind in ipairs(STRUCTURES) do
    local label, key, threshold, side = table.unpack(kind)
    fields.choice(label, thing, path(key), {
      { "Auto", nil, tip = "As on the rest of the road." },
      { "Yes", stretch[key] or threshold, tip = ("Wherever the road is %d m %s the ground."):format(threshold, side) },
      { "Never", false, tip = "Earthworks take its place." },
    })
  end
  if widgets.button("Remove this stretch", { locked = scene.lock(thing, { "stretches" }) }) then
    stretches.remove(thing, index)
  end
end

return stretches
