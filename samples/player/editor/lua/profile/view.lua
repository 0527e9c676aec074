-- The cross-section view: the picture of a profile with handles on it, and under that a row of its sections.
local canvas = require "editor.profile.canvas"
local changes = require "editor.profile.changes"
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local pickers = require "editor.ui.pickers"
local profile_picture = require "editor.profile_picture"
local scene = require "editor.scene"
local sections = require "editor.profile.sections"
local session = require "editor.session"
local strips = require "editor.profile.strips"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

local HEIGHT_SHARE, GREATEST_HEIGHT = 0.34, 300
local HANDLE_ROW, STRIP_ROW = 20, 36
local REACH, LEAST_SPLIT_LENGTH = 9, 44
-- Metres. While Alt is held, everything goes by the finest.
local WIDTH_STEP, POINT_STEP, FINEST_STEP = 0.05, 0.01, 0.005

local view = {
  ---@type string? The id of the strip that is selected.
  strip = nil,
  ---@type integer? Which of its vertices is.
  vertex = nil,
}

---@class editor.SectionHandle
---@field id string
---@field x number
---@field y number
---@field hint string
---@field locked? string
---@field glyph? string
---@field on? boolean
---@field press? fun()
---@field click? fun()
---@field drag? fun(du: number, dh: number, is_final: boolean): editor.Outcome, string By metres, to the right and up.

---A value that is dragged by less than half a step stays as it is, however it was written.
local function dragged(value, by, step)
  step = input.down.alt and FINEST_STEP or step
  return math.abs(by) < step / 2 and value or numbers.round(value + by, step)
end

local function choose(strip, vertex)
  view.strip, view.vertex = strip and strip.id, vertex
end

---@param profile editor.Thing
---@param side "left"|"right"
---@param index integer
local function add_section(profile, side, index)
  pickers.open("section", nil, function(choice)
    session.change("Add a section", function(edit)
      edit:insert(profile, { side, index }, choice)
    end)
    choose { id = side .. index }
  end)
end

local function add_width_handle(handles, profile, strip, y)
  local width = sections.extent(strip.keys)
  local handle = { id = "width " .. strip.id, x = canvas.project(strip.outer, 0), y = y, glyph = "↔" }
  handle.hint = ("Drag to change the width of %s."):format(strips.title(strip))
  handle.locked = changes.section_lock(profile, strip)
  function handle.press()
    choose(strip)
  end
  function handle.drag(du, _, is_final)
    local keys = sections.resize(strip.keys, dragged(width, du * strip.way * (strip.index and 1 or 2), WIDTH_STEP))
    local outcome = changes.section(is_final, "Resize a section", profile, strip.section, keys)
    return outcome, numbers.text((sections.extent(keys))) .. " m wide"
  end
  handles[#handles + 1] = strip.keys.surfaces and strip.keys.surfaces[1] and handle or nil
end

local function add_insertion_handles(handles, profile, list, y)
  local function add(side, index, offset, nudge)
    local handle = { id = "add " .. side .. index, x = canvas.project(offset, 0) + nudge, y = y, glyph = "+" }
    handle.hint, handle.locked = "Click to add a section here.", scene.lock(profile, { side })
    function handle.click()
      add_section(profile, side, index)
    end
    handles[#handles + 1] = handle
  end
  local middle, half = profile.keys.offset or 0, 0
  for _, strip in ipairs(list) do
    half = strip.index and half or (strip.outer - strip.inner) / 2
    if strip.index then
      add(strip.side, strip.index + 1, strip.outer, 0)
    end
  end
  add("left", 1, middle - half, half == 0 and -REACH or 0)
  add("right", 1, middle + half, half == 0 and REACH or 0)
end

local function add_vertex_handles(handles, profile, strip)
  local vertices, count = sections.vertices(strip.keys)
  local locked, way = changes.section_lock(profile, strip), strip.way * (strip.is_mirrored and -1 or 1)
  local function add(id, keys, index, label)
    local vertex = sections.vertices(keys)[index]
    local handle = { id = id, locked = locked, on = keys == strip.keys and view.vertex == index }
    handle.x, handle.y = canvas.project(strips.place(strip, vertex.u, vertex.h))
    function handle.drag(du, dh, is_final)
      local u, h = dragged(vertex.u, du * way, POINT_STEP), dragged(vertex.h, dh, POINT_STEP)
      local moved = sections.move_vertex(keys, index, u, h)
      local now = sections.vertices(moved)[index]
      view.vertex = is_final and index or view.vertex
      local outcome = changes.section(is_final, label, profile, strip.section, moved)
      return outcome, ("%s m out, %s m up"):format(numbers.text(now.u), numbers.text(now.h))
    end
    handles[#handles + 1] = handle
    return handle
  end
  for index = count > 0 and 2 or 1, #vertices do
    local handle = add("vertex " .. index, strip.keys, index, "Move a section's point")
    handle.hint = "Drag to move this point of the section, or click to type its place."
    function handle.press()
      choose(strip, index)
    end
    if index <= count and (vertices[index].u - vertices[index - 1].u) * canvas.scale > LEAST_SPLIT_LENGTH then
      handle = add("split " .. index, sections.split_before(strip.keys, index), index, "Add a point to a section")
      handle.glyph, handle.hint = "+", "Drag to add a point to the section."
    end
  end
end

---@return editor.SectionHandle[]
local function handles_of(profile, list)
  local handles, floor = {}, canvas.box.y + canvas.box.h
  for _, strip in ipairs(list) do
    add_width_handle(handles, profile, strip, floor + HANDLE_ROW / 2)
    if strip.id == view.strip then
      add_vertex_handles(handles, profile, strip)
    end
  end
  add_insertion_handles(handles, profile, list, floor + 1.5 * HANDLE_ROW + STRIP_ROW)
  return handles
end

local function is_shown(handle, box)
  return handle.x >= box.x and handle.x <= box.x + box.w and handle.y >= box.y and handle.y <= box.y + box.h
end

---Works the handle that is held, or else the nearest.
---@return editor.SectionHandle? handle
---@return editor.Outcome?
local function work_handles(handles, box)
  local active, least = nil, REACH
  for _, handle in ipairs(handles) do
    local distance = frame.held == handle.id and -1 or input.distance_to(handle.x, handle.y)
    if distance < least and is_shown(handle, box) and (frame.held or handle.id) == handle.id then
      active, least = handle, distance
    end
  end
  if not active then
    return nil
  end
  local was_held = frame.held == active.id
  local is_clicked = frame.sense(active.id, { x = input.x, y = input.y, w = 1, h = 1 })
  frame.hint = active.locked or active.hint
  if frame.held ~= active.id then
    return active
  elseif not was_held and active.press then
    active.press()
  elseif active.locked and (input.dragged or is_clicked) then
    session.say(active.locked, true)
  elseif input.dragged and active.drag then
    local du, dh = (input.x - input.press_x) / canvas.scale, (input.press_y - input.y) / canvas.scale
    local outcome, figures = active.drag(du, dh, input.released == "mouse1")
    marks.readout(figures, outcome.failure)
    return active, outcome
  elseif is_clicked and active.click then
    active.click()
  end
  return active
end

local function strip_box(strip)
  local box, a, b = canvas.box, canvas.project(strip.inner, 0), canvas.project(strip.outer, 0)
  local left, right = math.max(math.min(a, b) + 1, box.x), math.min(math.max(a, b) - 1, box.x + box.w)
  -- One with no width can still be clicked.
  local w = math.max(right - left, 3)
  return right > left - 3 and { x = left, y = box.y + box.h + HANDLE_ROW, w = w, h = STRIP_ROW } or nil
end

---@return editor.Outcome?
local function reorder(profile, list, strip)
  local side, index = strips.slot_at(list, strip, canvas.pointer(), profile.keys.offset or 0)
  local locked = scene.lock(profile, { strip.side }) or scene.lock(profile, { side })
  local is_final = input.released == "mouse1"
  if locked then
    session.say(locked, true)
  end
  if locked or side == strip.side and index == strip.index then
    return nil
  end
  local keys = values.copy(profile.keys)
  keys[side] = keys[side] or {}
  table.insert(keys[side], index, (table.remove(keys[strip.side], strip.index)))
  local outcome = changes.profile(is_final, "Move a section", profile, keys, function(edit)
    if side == strip.side then
      edit:move(profile, { side }, strip.index, index)
    else
      edit:insert(profile, { side, index }, strip.item)
      edit:remove(profile, strip.path)
    end
  end)
  choose(is_final and { id = side .. index } or strip)
  marks.readout(nil, outcome.failure)
  return { keys = outcome.keys, value = outcome.value, selected = side .. index }
end

---@return editor.Outcome?
local function work_strips(profile, list)
  for _, strip in ipairs(list) do
    local id, box = "strip " .. strip.id, strip_box(strip)
    if box and select(2, frame.sense(id, box)) then
      frame.hint = ("Click to select %s%s."):format(strips.title(strip), strip.index and ", or drag to move it" or "")
    end
    if frame.held == id and input.dragged and strip.index then
      return reorder(profile, list, strip)
    elseif frame.held == id then
      choose(strip)
    end
  end
end

local function work_picture(list)
  local is_clicked, is_hovered = frame.sense("cross-section", canvas.box)
  frame.hint = is_hovered and "Click a section to see its points. Scroll to zoom, and drag to pan." or frame.hint
  canvas.navigate(frame.held == "cross-section" and input.dragged)
  if is_clicked and not input.dragged then
    local u = canvas.pointer()
    choose(nil)
    for _, strip in ipairs(list) do
      if (u - strip.inner) * (u - strip.outer) <= 0 then
        choose(strip)
      end
    end
  end
end

local function draw_strips(list, selected)
  local floor, ceiling = canvas.heights()
  for _, strip in ipairs(list) do
    local box = strip_box(strip)
    if box then
      frame.fill(box, strip.id == selected and theme.accent or theme.control)
      local lines = { strips.title(strip), numbers.text(math.abs(strip.outer - strip.inner)) }
      for i, text in ipairs(lines) do
        local color = (i == 1 or strip.id == selected) and theme.text or theme.dim
        frame.label({ x = box.x, y = box.y + (i - 1) * box.h / 2, w = box.w, h = box.h / 2 }, text, color, 0.5)
      end
    end
    for _, u in ipairs(strip.id == selected and { strip.inner, strip.outer } or {}) do
      canvas.line({ u, floor, u, ceiling }, theme.accent, 1)
    end
  end
end

local function draw_handles(handles, active, box)
  for _, handle in ipairs(handles) do
    local is_active = active and active.id == handle.id
    if is_shown(handle, box) and (is_active or not (frame.held and input.dragged)) then
      local color = handle.on and theme.selected or handle.locked and theme.disabled or theme.handle
      marks.disc(handle.x, handle.y, (handle.glyph and 6 or 4) + (is_active and 2 or 0), color)
      if handle.glyph then
        host.text(handle.x, handle.y - 8.5, handle.glyph, theme.outline, 13, 0.5)
      end
    end
  end
end

local function slice_of(value)
  local last = scene.cached(slice_of, function()
    return {}
  end)
  if last.value ~= value then
    last.value, last.slice = value, profile_picture.slice(value)
  end
  return last.slice
end

---@param profile editor.Thing
---@return editor.Strip[]
function view.strips(profile)
  return scene.about(profile, "strips", function()
    return strips.of(profile.keys, profile.value)
  end)
end

local function fit(list)
  local low, high, bottom = 0, 0, 0
  for _, strip in ipairs(list) do
    low, high = math.min(low, strip.inner, strip.outer), math.max(high, strip.inner, strip.outer)
    local vertices, count = sections.vertices(strip.keys)
    for i = 1, count do
      bottom = math.min(bottom, select(2, strips.place(strip, vertices[i].u, vertices[i].h)))
    end
  end
  canvas.fit(low, high, bottom)
end

---The strips as a change would leave them.
local function strips_after(outcome)
  local list = strips.of(outcome.keys, outcome.value)
  for _, strip in ipairs(list) do
    strip.keys = strip.section == outcome.section and outcome.section_keys or strip.keys
  end
  return list
end

---The sidebar comes after the view, so what it proposes is shown a frame later.
local function proposal()
  return scene.cached(proposal, function()
    return {}
  end)
end

---Shows a change that the sidebar is making.
---@param outcome editor.Outcome
function view.propose(outcome)
  if outcome ~= proposal().shown then
    frame.wake_in(0)
  end
  proposal().next = outcome
end

---Works the view and draws it, along the bottom of the scene.
---@param profile editor.Thing
function view.frame(profile)
  local h = math.min(input.height * HEIGHT_SHARE, GREATEST_HEIGHT) // 1
  local box = { x = theme.toolbar, y = input.height - theme.status_bar - h, h = h }
  box.w = math.max(input.width - theme.toolbar - theme.sidebar, 1)
  frame.cover(box)
  canvas.box = { x = box.x + 4, y = box.y + 4, w = box.w - 8, h = h - 2 * HANDLE_ROW - STRIP_ROW - 6 }
  local list = view.strips(profile)
  if canvas.is_fitted then
    fit(list)
  end

  local fit_box = { x = box.x + box.w - 52, y = box.y + 8, w = 44, h = theme.row }
  local handles, active, outcome = handles_of(profile, list), nil, nil
  if not frame.popup and (canvas.is_fitted or frame.held or not frame.contains_pointer(fit_box)) then
    active, outcome = work_handles(handles, box)
    outcome = outcome or not active and work_strips(profile, list) or nil
    if not active then
      work_picture(list)
    else
      canvas.navigate(false)
    end
  end
  local proposed = proposal()
  outcome, proposed.shown, proposed.next = outcome or proposed.next, proposed.next, nil

  local is_changed = outcome and outcome.value
  canvas.draw(slice_of(is_changed or profile.value))
  list = is_changed and strips_after(outcome) or list
  draw_strips(list, is_changed and outcome.selected or view.strip)
  for _, handle in ipairs(is_changed and active and { active } or {}) do
    -- It stays under the pointer, though a width has only its row to move along.
    handle.x, handle.y = input.x, handle.id:find "^width" and handle.y or input.y
  end
  draw_handles(handles, active, box)
  if not canvas.is_fitted and widgets.button_at(fit_box, "Fit", { tip = "Shows the whole profile again." }) then
    canvas.is_fitted = true
  end
end

return view
