-- Draws a ramp: an exit from the road on which it starts, an entry to the one on which it ends, or a link that is both.
local catalogue = require "editor.catalogue"
local new_sketch = require "editor.tools.sketch"
local pickers = require "editor.ui.pickers"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local terminals = require "editor.things.terminals"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

---@class editor.RampTool: editor.Tool
local tool = {
  name = "Ramp",
  tip = "Draw an exit or an entry, with its parallel lane.",
  icon = { { 3, 19, 3, 1 }, { 9, 19, 9, 15, 11, 10, 18, 5 }, { 9, 1, 9, 7, 15, 2 } },
}

local KINDS = {
  { "Exit", "exit", tip = "It leaves the road on which you start it." },
  { "Entry", "entry", tip = "It joins the road on which you end it." },
  { "Link", "link", tip = "It leaves one road and joins another." },
}

local LEAVE_HINT = "Click on the side of a road that the ramp is to leave."
local JOIN_HINT = "It needs a last click on the side of the road that it is to join."

local settings = { kind = "exit" }

local sketch = new_sketch(tool, { noun = "ramp", least = 2, first_hint = LEAVE_HINT })

function sketch.snap(keys)
  keys.roads = true
end

function sketch.prepare(point)
  local is_first = #sketch.points == 0
  local place = point.road and snapping.on_road(point.road)
  if place and settings.kind ~= (is_first and "entry" or "exit") then
    local side, usual = place.offset < 0 and "left" or "right", scene.world.drive_on or "right"
    point.terminal = { road = point.road, s = place.s, side = side ~= usual and side or nil }
    local verb = is_first and "leave" or "join"
    point.hint = ("Click to %s this road on its %s, at s = %.0f m."):format(verb, side, place.s)
    local position = point.road.value:at(place.s, place.offset).position
    point.x, point.y, point.z, point.to = position.x, position.y, position.z, nil
  elseif is_first then
    point.hint = "Click where the ramp comes from."
    return settings.kind == "entry"
  elseif #sketch.points == 1 and settings.kind ~= "entry" then
    point.hint = "Click where the ramp leads, well ahead: it parts from the road over some 100 m."
  end
end

function sketch.propose(places, _, is_final)
  local keys = { profile = settings.profile and catalogue.renew(settings.profile, "stock:ramp"), points = {} }
  for i, place in ipairs(places) do
    if place.terminal then
      local terminal = values.copy(place.terminal)
      terminal.road, terminal.lane, terminal.taper = scene.doc:present(terminal.road), settings.lane, settings.taper
      if not terminal.road then
        return "Its road is no longer in the file."
      end
      keys[i == 1 and "leaves" or "joins"] = terminal
    else
      keys.points[#keys.points + 1] = snapping.written(place)
    end
  end
  keys.points = keys.points[1] and keys.points or nil
  if settings.kind ~= "exit" and not keys.joins then
    return is_final and JOIN_HINT or nil, JOIN_HINT
  end
  local failure, ramp = session.propose(is_final, "Draw a ramp", function(edit)
    return edit:add("ramp", keys)
  end)
  return failure, not failure and roads.measure(ramp) or nil
end

function tool.panel()
  widgets.heading "New ramp"
  local changed, kind = widgets.choice(nil, settings.kind, KINDS)
  if changed then
    settings.kind = kind
    sketch:reset()
  end
  pickers.row("Profile", "profile", settings.profile, function(choice)
    settings.profile = choice
  end, { is_optional = true, tip = "All its lanes must run forward. With none, it has one lane." })
  widgets.setting("Lane", settings, "lane", terminals.LANE)
  widgets.setting("Taper", settings, "taper", terminals.TAPER)
  widgets.note "Draw it the way that its traffic runs."
  sketch:panel()
end

return tool
