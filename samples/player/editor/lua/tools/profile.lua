-- Changes what roads look like across: a profile's sections, and their widths and points.
local camera = require "editor.camera"
local canvas = require "editor.profile.canvas"
local catalogue = require "editor.catalogue"
local changes = require "editor.profile.changes"
local fields = require "editor.ui.fields"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local pickers = require "editor.ui.pickers"
local road_kind = require "editor.things.road"
local scene = require "editor.scene"
local sections = require "editor.profile.sections"
local session = require "editor.session"
local strips = require "editor.profile.strips"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local view = require "editor.profile.view"
local widgets = require "editor.ui.widgets"

local USUAL_PROFILE = "stock:street"
local LINE = { material = "stock:white_paint", at = 0.06 }
local DASH = { 3, 6 }

---@class editor.ProfileTool: editor.Tool
local tool = {
  name = "Profile",
  tip = "Change what roads look like across, or start a profile of your own.",
  icon = { { 0, 12, 4, 12, 4, 16, 10, 15, 16, 16, 16, 12, 20, 12 }, { 18, 12, 18, 2, 13, 2 }, { 10, 8, 10, 11 } },
}

---@type editor.Choice[] What has been picked or copied while no road was selected. The last that still exists is shown.
local chosen = {}
local shown_key

---Where a road's keys have the profile that it has at a place.
local function profile_path(road, at)
  local path, s = { "profile" }, at and road.value:nearest({ at.x, at.z }).s or 0
  for i, point in ipairs(road.keys.points or {}) do
    path = point.profile and road.value:s_of(i) <= s and { "points", i, "profile" } or path
  end
  for i, stretch in ipairs(road.keys.stretches or {}) do
    path = stretch.profile and stretch.from <= s and s <= stretch.to and { "stretches", i, "profile" } or path
  end
  return path
end

---@return editor.Thing profile
---@return editor.Thing? road the selected one, if that has it
---@return editor.Path? path in that road's keys
local function current()
  local selection = session.selection
  local road = selection.thing and selection.thing.kind == "road" and selection.thing or nil
  if road then
    local path = scene.about(road, ("profile path %p"):format(selection), function()
      return profile_path(road, selection.at)
    end)
    return strips.thing_of(values.at(road.keys, path) or "stock:ramp"), road, path
  end
  for i = #chosen, 1, -1 do
    local profile = type(chosen[i]) == "string" and strips.thing_of(chosen[i]) or scene.doc:present(chosen[i])
    if values.is_thing(profile) then
      return profile
    end
  end
  return strips.thing_of((scene.things("road")[1] or { keys = {} }).keys.profile or USUAL_PROFILE)
end

local function selected_strip(profile)
  for _, strip in ipairs(view.strips(profile)) do
    if strip.id == view.strip then
      view.vertex = sections.vertices(strip.keys)[view.vertex] and view.vertex
      return strip
    end
  end
end

local function remove_vertex(profile, strip)
  local keys = sections.remove_vertex(strip.keys, view.vertex)
  if keys and not changes.section_lock(profile, strip) then
    changes.section(true, "Remove a section's point", profile, strip.section, keys)
    view.vertex = nil
  end
end

local function remove_strip(profile, strip)
  session.change("Remove a section", function(edit)
    edit:remove(profile, strip.path)
  end)
  view.strip = nil
end

local function pick_road()
  frame.hint = "Click on a road to see its profile."
  local ground = camera.pointer()
  local road = ground and scene.road_thing(ground.road)
  if road then
    road_kind.outline(road, theme.guide)
  end
  if input.take "mouse1" and road then
    session.selection = { thing = road, at = ground.position }
  end
end

---Takes this tool, with a profile in it.
---@param profile editor.Thing
function tool.show(profile)
  session.use(tool)
  session.selection, chosen = {}, { profile }
end

function tool.frame()
  if handles.is_pointer_free() and not camera.is_moving() then
    pick_road()
  end
  local profile, road = current()
  if road then
    road_kind.outline(road, theme.selected)
  end
  if profile.key ~= shown_key then
    shown_key, view.strip, view.vertex, canvas.is_fitted = profile.key, nil, nil, true
  end
  local strip = selected_strip(profile)
  view.frame(profile)
  if strip and frame.take_key("delete", "backspace") then
    (view.vertex and remove_vertex or remove_strip)(profile, strip)
  end
end

---A name that none of the scene's profiles has.
local function name_of_copy(profile)
  local taken, stem = {}, "my " .. (profile.keys.name or "profile"):gsub("^my ", ""):gsub(" %d+$", ""):gsub("_", " ")
  for _, other in ipairs(scene.things "profile") do
    taken[other.keys.name or ""] = true
  end
  local name, number = stem, 1
  while taken[name] do
    number = number + 1
    name = stem .. " " .. number
  end
  return name
end

---Adds a copy of a profile to the scene's file, and gives it to some roads.
---@param places { [1]: editor.Thing, [2]: editor.Path }[]
local function copy(profile, places)
  local keys = values.copy(profile.keys)
  keys.name = name_of_copy(profile)
  session.change("Start a profile", function(edit)
    local own = edit:add("profile", keys, { before = places[1] and places[1][1] })
    for _, place in ipairs(places) do
      edit:set(place[1], place[2], own)
    end
    table.insert(chosen, own)
  end)
end

local function copy_buttons(profile, road, path)
  local all = {}
  for _, other in ipairs(changes.roads_with(profile)) do
    all[#all + 1] = not scene.lock(other, { "profile" }) and { other, { "profile" } } or nil
  end
  local tip = "Writes a copy of this profile into your file, where you can change it."
  if road and widgets.button("Copy it for this road", { tip = tip, locked = scene.lock(road, path) }) then
    copy(profile, { { road, path } })
  end
  local label = #all > 1 and ("Copy it for its %d roads"):format(#all)
    or #all == 1 and "Copy it for its road"
    or "Copy it"
  if (#all > 1 or not road) and widgets.button(label, { tip = tip }) then
    copy(profile, all)
  end
end

local function side_buttons(profile)
  local clicked = widgets.buttons {
    {
      "Left to right",
      tip = "Makes the right side a mirror image of the left.",
      locked = scene.lock(profile, { "right" }),
    },
    {
      "Right to left",
      tip = "Makes the left side a mirror image of the right.",
      locked = scene.lock(profile, { "left" }),
    },
  }
  if clicked then
    local from, to = clicked:lower():match "(%a+) to (%a+)"
    session.change("Mirror a side", function(edit)
      edit:set(profile, { to }, profile.keys[from] or nil)
    end)
  end
end

local function vertex_rows(profile, strip, locked)
  local vertex = sections.vertices(strip.keys)[view.vertex]
  for axis, label in ipairs { "Outward", "Up" } do
    local place = { vertex.u, vertex.h }
    local state, value = widgets.number(label, place[axis], { unit = " m", step = 0.01, locked = locked })
    if state then
      place[axis] = value
      local keys = sections.move_vertex(strip.keys, view.vertex, place[1], place[2])
      view.propose(changes.section(state == "set", "Move a section's point", profile, strip.section, keys))
    end
  end
  local is_needed = not sections.remove_vertex(strip.keys, view.vertex) and "The section cannot do without this point."
  if widgets.button("Remove the point", { locked = locked or is_needed or nil }) then
    remove_vertex(profile, strip)
  end
end

---The material of the selected point's surface or shape, or else of the first surface.
local function material_row(profile, strip, locked)
  local vertex = sections.vertices(strip.keys)[view.vertex or 1]
  local function choose(material)
    local keys = values.copy(strip.keys)
    keys[vertex.list][vertex.part].material = material
    changes.section(true, "Set a section's material", profile, strip.section, keys)
  end
  if vertex then
    pickers.row("Material", "material", strip.keys[vertex.list][vertex.part].material, choose, { locked = locked })
  end
end

local function line_row(profile, strip, locked)
  local first = (strip.keys.markings or {})[1]
  local options = { { "None", "none" }, { "Solid", "solid" }, { "Dashed", "dashed" } }
  local keys = { locked = locked, tip = "Its first marking. A new one runs along its inner edge." }
  local is_changed, look =
    widgets.choice("Line", not first and "none" or first.dash and "dashed" or "solid", options, keys)
  if is_changed then
    local section = values.copy(strip.keys)
    local markings = first and section.markings or { values.copy(LINE) }
    markings[1].dash = look == "dashed" and DASH or nil
    if look == "none" then
      table.remove(markings, 1)
    end
    section.markings = markings[1] and markings or nil
    changes.section(true, "Set a section's line", profile, strip.section, section)
  end
end

local function strip_buttons(profile, strip)
  local locked = scene.lock(profile, strip.path)
  local clicked = widgets.buttons {
    { "Mirror", tip = "Swaps its inner and its outer edge.", locked = locked, on = strip.is_mirrored },
    { "Separate", tip = "Gives this place a copy of the section, so that it changes alone.", locked = locked },
    { "Remove", tip = "Removes the section (Delete).", locked = locked },
  }
  if clicked == "Mirror" then
    session.change("Mirror a section", function(edit)
      edit:set(profile, strip.path, strip.is_mirrored and strip.item.mirror or { mirror = strip.item })
    end)
  elseif clicked == "Separate" then
    session.change("Separate a section", function(edit)
      changes.write_copy(edit, profile, { strip }, strip.keys)
    end)
  elseif clicked then
    remove_strip(profile, strip)
  end
end

local function strip_panel(profile, strip)
  local locked, section = changes.section_lock(profile, strip), strip.section
  widgets.heading("Section", section.library and catalogue.title(section) or scene.origin(section))
  pickers.row("Section", "section", section.name or section, function(choice)
    session.change("Replace a section", function(edit)
      edit:set(profile, strip.path, choice)
    end)
  end, { locked = scene.lock(profile, strip.path), tip = "Puts another section in its place." })
  if strip.keys.surfaces and strip.keys.surfaces[1] then
    local keys = { unit = " m", step = 0.05, min = 0.05, locked = locked }
    local state, width = widgets.number("Width", (sections.extent(strip.keys)), keys)
    if state then
      local resized = sections.resize(strip.keys, width --[[@as number]])
      view.propose(changes.section(state == "set", "Resize a section", profile, section, resized))
    end
    line_row(profile, strip, locked)
  end
  material_row(profile, strip, locked)
  strip_buttons(profile, strip)
  if view.vertex then
    widgets.heading "Point"
    vertex_rows(profile, strip, locked)
  end
end

function tool.panel()
  local profile, road, path = current()
  local lock = scene.lock(profile)
  widgets.heading("Profile", not profile.library and scene.origin(profile) or nil)
  pickers.row("Show", "profile", profile.name or profile, function(choice)
    session.selection, chosen = {}, { choice }
  end, { tip = "Shows another profile. Roads keep theirs." })
  if lock then
    widgets.note(
      profile.library and "This profile is not yours to change. Start your own from it:" or lock,
      theme.warning
    )
  else
    fields.text("Name", profile, { "name" })
    fields.pick(
      "Middle",
      "section",
      profile,
      { "center" },
      { is_optional = true, tip = "A median, on the centreline." }
    )
    side_buttons(profile)
  end
  copy_buttons(profile, road, path)
  local strip = selected_strip(profile)
  if strip then
    strip_panel(profile, strip)
  elseif not lock then
    widgets.note "Below, drag ↔ for a width, click + to add a section, and drag one to move it. Click one for more."
  end
end

return tool
