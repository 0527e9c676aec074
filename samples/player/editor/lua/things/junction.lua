-- A selected junction: its control, and for each arm its sign, its crossing and the turns of its lanes.
--
-- Junctions are made by roads that meet, so one may have no line in the file. Its `world:junction` call is added with
-- the first setting, and goes with the last.
local camera = require "editor.camera"
local handles = require "editor.handles"
local junctions = require "editor.junctions"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local plan = require "editor.plan"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

local ARROWS = { left = "←", straight = "↑", right = "→" }
---The order in which clicks go through a lane's turns.
local CYCLE = { "left", "left straight", "straight", "straight right", "right", "left right", "left straight right" }
local SIGNS = {
  { "By rank", nil, tip = "The lesser road gives way." },
  { "Give way", "give_way", tip = "This arm gives way." },
  { "Stop", "stop", tip = "This arm has a stop sign." },
}
---Metres.
local POCKET_LENGTH, POCKET_TAPER = 35, 20
---Units of the window between the rows of an arm's buttons, and the least between two lanes' own.
local ROW_PITCH, LANE_PITCH = 32, 34

local junction = {}

local function count_keys(keys)
  local count = 0
  for _ in pairs(keys) do
    count = count + 1
  end
  return count
end

---Sets a key of the junction's settings.
local function set(edit, place, key, value)
  local settings = place.settings
  if not settings and value ~= nil then
    local at = { numbers.round(place.position.x, 1), numbers.round(place.position.z, 1) }
    edit:add("junction", { at = at, [key] = value })
  elseif settings and value == nil and settings.keys[key] ~= nil and count_keys(settings.keys) == 2 and edit.delete then
    edit:delete(settings)
  elseif settings then
    edit:set(settings, { key }, value)
  end
end

local function change(label, place, key, value)
  session.change(label, function(edit)
    set(edit, place, key, value)
  end)
end

local function entries_of(place)
  return place.settings and place.settings.keys.arms or {}
end

---What the settings say of an arm.
local function arm_value(place, arm, key)
  local value
  for _, entry in ipairs(entries_of(place)) do
    if entry.road == arm.road and (entry.direction or arm.direction) == arm.direction and entry[key] ~= nil then
      value = entry[key]
    end
  end
  return value
end

local function set_arm(edit, place, arm, key, value)
  local entries, settings = entries_of(place), place.settings
  for i = #entries, 1, -1 do
    local entry = entries[i]
    if entry.road == arm.road and (entry.direction == arm.direction or not entry.direction and not arm.has_twin) then
      local is_emptied = value == nil and entry[key] ~= nil and count_keys(entry) == (entry.direction and 3 or 2)
      if not is_emptied then
        return edit:set(settings, { "arms", i, key }, value)
      end
      return #entries == 1 and set(edit, place, "arms", nil) or #entries > 1 and edit:remove(settings, { "arms", i })
    end
  end
  local entry = { road = arm.road, direction = arm.has_twin and arm.direction or nil, [key] = value }
  if value ~= nil and #entries > 0 then
    edit:insert(settings, { "arms", #entries + 1 }, entry)
  elseif value ~= nil then
    set(edit, place, "arms", { entry })
  end
end

local function change_arm(label, place, arm, key, value)
  session.change(label, function(edit)
    set_arm(edit, place, arm, key, value)
  end)
end

local function lock_of(place, key)
  return place.settings and scene.lock(place.settings, { key })
end

local function has_crossing(place, arm)
  local own = arm_value(place, arm, "crossing")
  return own or own == nil and place.settings ~= nil and place.settings.keys.crossings == true
end

local function toggle_crossing(place, arm)
  local wanted, usual = not has_crossing(place, arm), place.settings and place.settings.keys.crossings or false
  if wanted == usual then
    change_arm("Set a crossing", place, arm, "crossing", nil)
  else
    change_arm("Set a crossing", place, arm, "crossing", wanted)
  end
end

---The turns in a set, as the words of `turns` or as arrows.
local function spell(turns, as_arrows)
  local words = {}
  for _, turn in ipairs(junctions.TURNS) do
    words[#words + 1] = turns[turn] and (as_arrows and ARROWS[turn] or turn) or nil
  end
  return table.concat(words, as_arrows and "" or " ")
end

local function set_turns(place, arm, index, turns)
  local all = {}
  for i, lane in ipairs(arm.lanes) do
    all[i] = spell(i == index and turns or next(lane.turns) and lane.turns or arm.turns)
  end
  change_arm("Set a lane's turns", place, arm, "turns", all)
end

---The set after this one, among those that the arm allows.
local function next_turns(arm, turns)
  local sets, current = {}, 0
  for _, words in ipairs(CYCLE) do
    local set_of_words, is_possible = {}, true
    for word in words:gmatch "%S+" do
      set_of_words[word], is_possible = true, is_possible and arm.turns[word]
    end
    sets[#sets + 1] = is_possible and set_of_words or nil
    current = is_possible and words == spell(turns) and #sets or current
  end
  return sets[current % #sets + 1]
end

local function add_pocket(place, arm)
  local road = arm.road
  local middle, outward = road.value:nearest(place.position).s, arm.direction == "forward" and 1 or -1
  local far = numbers.clamp(arm.s + outward * POCKET_LENGTH, 0, road.value.length)
  local side = (outward < 0) == (scene.world.drive_on ~= "left") and "right" or "left"
  local stretch = { from = numbers.round(math.min(middle, far), 1), to = numbers.round(math.max(middle, far), 1) }
  stretch[side], stretch.transition = { insert = "stock:lane", after = 0 }, POCKET_TAPER
  session.change("Add a turn lane", function(edit)
    edit:insert(road, { "stretches", #(road.keys.stretches or {}) + 1 }, stretch)
    -- They were for another number of lanes.
    set_arm(edit, place, arm, "turns", nil)
  end)
end

local function letter_of(index)
  return string.char(("A"):byte() + (index - 1) % 26)
end

---The buttons stand in rows up the arm, as that runs in the window, with the lanes' on the side on which they lie.
local function arm_chips(place, arm, index)
  local selection, locked = session.selection, lock_of(place, "arms")
  local beyond = plan.ahead(arm.mouth, arm.yaw, 1)
  local x, y = marks.project(arm.mouth)
  local next_x, next_y = marks.project { x = beyond.x, y = arm.mouth.y, z = beyond.z }
  if not (x and next_x) then
    return
  end
  local angle = math.atan(next_y - y, next_x - x)
  local ahead_x, ahead_y = math.cos(angle), math.sin(angle)
  local function chip(name, row, across, label, keys)
    local along, id = row * ROW_PITCH, ("%s %d"):format(name, index)
    local clicked =
      handles.chip(id, x + along * ahead_x + across * ahead_y, y + along * ahead_y - across * ahead_x, label, keys)
    selection.arm = clicked and index or selection.arm
    return clicked
  end
  local hint = "Click to mark a pedestrian crossing over this arm, or to take it away."
  if chip("crossing", 0.3, 0, "≡", { hint = hint, on = has_crossing(place, arm), locked = locked }) then
    toggle_crossing(place, arm)
  end
  local metres = camera.metres_per_unit(arm.mouth)
  for i, lane in ipairs(next(arm.turns) and arm.lanes or {}) do
    local across = arm.lanes[1].offset / metres + (i - 1) * math.max(lane.width / metres, LANE_PITCH)
    local keys = { hint = "Where this lane may go. Click for other turns.", locked = locked }
    keys.on = arm_value(place, arm, "turns") ~= nil
    if chip("lane " .. i, 1.3, across, spell(lane.turns, true), keys) then
      set_turns(place, arm, i, next_turns(arm, lane.turns))
    end
  end
  hint = ("Click for all the settings of arm %s."):format(letter_of(index))
  chip("arm", 2.3, 0, letter_of(index), { hint = hint, on = selection.arm == index })
end

---@param place editor.Junction
---@param color integer
function junction.outline(place, color)
  local radius = 0
  for _, arm in ipairs(junctions.arms(place)) do
    radius = math.max(radius, plan.distance(arm.mouth, place.position))
  end
  marks.ring(place.position, radius, color)
end

---@param place editor.Junction
function junction.handles(place)
  for i, arm in ipairs(junctions.arms(place)) do
    arm_chips(place, arm, i)
  end
end

local function lane_rows(place, arm, locked)
  for i, lane in ipairs(arm.lanes) do
    local box = widgets.labelled(("Lane %d"):format(i), { locked = locked, tip = "Counted from the driver's left." })
    for k, turn in ipairs(box and junctions.TURNS or {}) do
      local is_last = spell(lane.turns) == turn and "A lane has to lead somewhere."
      local why = locked or not arm.turns[turn] and "No road leads that way." or is_last or nil
      local keys = { id = turn .. i, on = lane.turns[turn], tip = "Whether it may go " .. turn .. ".", locked = why }
      if widgets.button_at(widgets.column(box, k, #junctions.TURNS), ARROWS[turn], keys) then
        local turns = values.copy(lane.turns)
        turns[turn] = not turns[turn] or nil
        set_turns(place, arm, i, turns)
      end
    end
  end
  local clicked = widgets.buttons {
    { "Add a turn lane", tip = "Opens a lane before the junction.", locked = scene.lock(arm.road, { "stretches" }) },
    { "Usual turns", locked = locked or not arm_value(place, arm, "turns") and "Its turns are the usual ones." or nil },
  }
  if clicked == "Usual turns" then
    change_arm("Reset an arm's turns", place, arm, "turns", nil)
  elseif clicked then
    add_pocket(place, arm)
  end
end

local function arm_panel(place, arm, index)
  local locked = lock_of(place, "arms")
  local title = ("Arm %s, %s"):format(letter_of(index), plan.compass_point(arm.yaw))
  widgets.heading(title, scene.origin(arm.road))
  local changed, sign = widgets.choice(nil, arm_value(place, arm, "control"), SIGNS, { locked = locked })
  if changed then
    change_arm("Set an arm's sign", place, arm, "control", sign)
  end
  if widgets.toggle("Crossing", has_crossing(place, arm), { locked = locked }) then
    toggle_crossing(place, arm)
  end
  local keys = { unit = " m", min = 0, max = 100, default = 0, unset = "auto", locked = locked }
  keys.tip = "The length of a splitter island."
  local state, length = widgets.number("Island", arm_value(place, arm, "island"), keys)
  if state then
    session.propose(state == "set", "Set an island", function(edit)
      set_arm(edit, place, arm, "island", length)
    end)
  end
  if #arm.lanes > 0 then
    lane_rows(place, arm, locked)
  end
end

---@param place editor.Junction
function junction.panel(place)
  local settings = place.settings
  local keys = settings and settings.keys or {}
  widgets.heading("Junction", settings and scene.origin(settings) or "no settings yet")
  if settings and scene.lock(settings) then
    widgets.note(scene.lock(settings), theme.warning)
  end
  local changed, control = widgets.choice(nil, keys.control or "priority", {
    { "Priority", "priority", tip = "Lesser roads give way." },
    { "All stop", "all_stop", tip = "Every arm stops." },
    { "Signals", "signals", tip = "Traffic lights, with an automatic plan." },
  }, { locked = lock_of(place, "control") })
  if changed then
    change("Set a junction's control", place, "control", control ~= "priority" and control or nil)
  end
  for _, switch in ipairs { { "Crossings", "crossings" }, { "U-turns", "u_turns" } } do
    local label, key = table.unpack(switch)
    if widgets.toggle(label, keys[key] or false, { locked = lock_of(place, key) }) then
      change("Set " .. label:lower(), place, key, not keys[key] or nil)
    end
  end
  local kerb = { unit = " m", min = 0, max = 50, default = 6, locked = lock_of(place, "radius") }
  local state, radius = widgets.number("Kerb radius", keys.radius, kerb)
  if state then
    session.propose(state == "set", "Set kerb radius", function(edit)
      set(edit, place, "radius", radius)
    end)
  end
  local arm = junctions.arms(place)[session.selection.arm]
  if arm then
    arm_panel(place, arm, session.selection.arm)
  else
    widgets.note "On each arm, click ≡ for a crossing, the arrows for a lane's turns, or the letter for more."
  end
end

return junction
