-- Where a ramp leaves or joins a road: a handle that slides along that road, and its settings.
local fields = require "editor.ui.fields"
local handles = require "editor.handles"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local TERMINALS = { { "leaves", "Exit" }, { "joins", "Entry" } }

local terminals = {
  LANE = { unit = " m", step = 10, min = 0, default = 120, tip = "The length of the parallel lane." },
  TAPER = { unit = " m", step = 5, min = 5, default = 60, tip = "The length over which that lane opens or closes." },
}

local function handle(thing, key, title)
  local locked = scene.lock(thing, { key, "s" })
  local _, is_dragged, is_final = handles.sense(key, locked)
  local place = is_dragged and snapping.on_road(thing.keys[key].road)
  if place then
    local failure = session.propose(is_final, "Move an " .. title:lower(), function(edit)
      edit:set(thing, { key, "s" }, place.s)
    end)
    marks.readout("s = " .. numbers.text(place.s), failure)
  end
  local ramp, hint = thing.value, ("Drag the %s along its road."):format(title:lower())
  local keys = { look = "diamond", color = theme.guide, hint = hint, locked = locked }
  handles.draw(key, ramp:at(key == "leaves" and 0 or ramp.length).position, keys)
end

local function rows(thing, key, title)
  widgets.heading(title, scene.origin(thing, { key }))
  fields.number("Along, s", thing, { key, "s" }, { unit = " m", step = 5, tip = "Of the gore's tip, on the road." })
  fields.number("Lane", thing, { key, "lane" }, terminals.LANE)
  fields.number("Taper", thing, { key, "taper" }, terminals.TAPER)
end

local function for_each(thing, act)
  for _, terminal in ipairs(TERMINALS) do
    if thing.keys[terminal[1]] then
      act(thing, table.unpack(terminal))
    end
  end
end

---@param thing editor.Thing Any road.
function terminals.handles(thing)
  for_each(thing, handle)
end

---@param thing editor.Thing Any road.
function terminals.panel(thing)
  for_each(thing, rows)
end

return terminals
