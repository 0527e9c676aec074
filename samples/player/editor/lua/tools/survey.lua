-- Has `world:survey` find a road between two clicks. It is written as plain points, so that it can be changed by hand
-- and need not be searched for again at each reload.
local catalogue = require "editor.catalogue"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local marks = require "editor.marks"
local pickers = require "editor.ui.pickers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local session = require "editor.session"
local snapping = require "editor.snapping"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local USUAL_PROFILE = "stock:country_road"

---@class editor.SurveyTool: editor.Tool
local tool = {
  name = "Survey",
  tip = "Find a good road over the terrain between two places.",
  icon = { { 2, 18, 14, 16, 16, 13, 5, 10, 6, 7, 15, 6 }, { 15, 6, 15, 0, 19, 2, 15, 4 } },
}

local settings = { profile = USUAL_PROFILE, max_grade = 8, min_radius = 40 }
local from, to

local function profile()
  settings.profile = catalogue.renew(settings.profile, USUAL_PROFILE)
  return settings.profile
end

local function search()
  local asked = { from = { from.x, from.z }, to = { to.x, to.z }, profile = catalogue.value(profile()) }
  asked.max_grade, asked.min_radius = settings.max_grade, settings.min_radius
  from, to = nil, nil
  local is_sound, found, reason = pcall(scene.world.survey, scene.world, asked)
  if not (is_sound and found) then
    return session.say(("No road was found: %s"):format(reason or found), true)
  end
  found.profile = profile()
  session.change("Survey a road", function(edit)
    return edit:add("road", found)
  end)
end

function tool.frame()
  -- The search starts only once the window has said so.
  if to and input.is_first then
    return search()
  elseif to then
    frame.wake_in(0)
    return session.say "Surveying…"
  end
  frame.hint = from and "Click where the road shall end." or "Click where the road shall start."
  local pointer = handles.is_pointer_free() and snapping.pointer { roads = true }
  if from then
    marks.dot(from, theme.selected, 5)
  end
  if pointer and from then
    marks.draped({ from, pointer }, false, theme.handle, 1)
    local figures = ("%.0f m away, %+.0f m in height"):format(plan.distance(from, pointer), pointer.y - from.y)
    marks.readout(snapping.caption(figures, pointer))
  end
  if pointer and input.take "mouse1" then
    from, to = from or pointer, from and pointer
  elseif input.is_right_click() then
    tool.reset()
  end
end

function tool.reset()
  local had_start = from ~= nil
  from, to = nil, nil
  return had_start
end

function tool.panel()
  widgets.heading "Survey"
  pickers.profile(profile(), function(choice)
    settings.profile = choice
  end)
  widgets.setting("Max grade", settings, "max_grade", { unit = "%", min = 1, max = 30 })
  widgets.setting("Min radius", settings, "min_radius", { unit = " m", step = 5, min = 10, max = 2000 })
  widgets.note "It finds bends, bridges and tunnels that keep within these limits."
end

return tool
