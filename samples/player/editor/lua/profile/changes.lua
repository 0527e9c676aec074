-- Changes to a profile and its sections: how they are shown on the roads that have it, and how they are written.
--
-- Sections and profiles never change. So a preview makes new ones, and updates each road whose keys name the old.
local differences = require "editor.document.differences"
local host = require "editor.host"
local preview = require "editor.preview"
local scene = require "editor.scene"
local session = require "editor.session"
local strips = require "editor.profile.strips"
local values = require "editor.document.values"

-- So many roads, the nearest to the camera, follow a drag. The others follow when it is let go.
local MAX_PREVIEWED_ROADS = 24

local changes = {}

---What a profile looks like with a change.
---@class editor.Outcome
---@field failure? string
---@field keys? table The profile's.
---@field value? wayberm.Profile
---@field swaps? table<editor.Thing, any> The new values, by the things that they stand in for.
---@field section? editor.Thing The one that is changed, if any.
---@field section_keys? table
---@field selected? string The id that the selected strip has then, if it has moved.

---A value with the things that `swaps` has replaced, or nil if it has none of them.
local function swapped(value, swaps)
  local is_changed = false
  local copy = values.copy(value, function(item)
    local swap = swaps[strips.thing_of(item)]
    is_changed = is_changed or swap ~= nil
    return swap or item
  end)
  return is_changed and copy or nil
end

---Where roads have a profile or a section, each as `{ road, key }`.
---@param things table<editor.Thing, any>
local function uses_of(things)
  local uses = {}
  for _, road in ipairs(scene.things "road") do
    for _, key in ipairs { "profile", "points", "stretches" } do
      uses[#uses + 1] = swapped(road.keys[key], things) and { road, key } or nil
    end
  end
  return uses
end

---The roads whose own `profile` it is.
---@param profile editor.Thing
---@return editor.Thing[]
function changes.roads_with(profile)
  return scene.about(profile, "roads", function()
    local roads = {}
    for _, road in ipairs(scene.things "road") do
      roads[#roads + 1] = strips.thing_of(road.keys.profile) == profile and road or nil
    end
    return roads
  end)
end

local function nearest_uses(subject, swaps)
  return scene.about(subject, "nearest uses", function()
    local uses, _, _, _, x, _, z = uses_of(swaps), host.camera()
    for i, use in ipairs(#uses > MAX_PREVIEWED_ROADS and uses or {}) do
      local position = use[1].value:nearest({ x, z }).position
      use.rank = (position.x - x) ^ 2 + (position.z - z) ^ 2 + i / #uses
    end
    if #uses > MAX_PREVIEWED_ROADS then
      table.sort(uses, function(a, b)
        return a.rank < b.rank
      end)
    end
    return table.move(uses, 1, MAX_PREVIEWED_ROADS, 1, {})
  end)
end

---Shows a change on the roads for this frame. `make` is called only when `wish` differs from the last one.
---@param subject editor.Thing what is changed
---@param wish table
---@param make fun(): editor.Outcome
---@return editor.Outcome
local function show(subject, wish, make)
  local last = scene.about(subject, "last change", function()
    return {}
  end)
  if not values.equal(wish, last.wish) then
    local is_made, outcome = pcall(make)
    last.wish, last.outcome = wish, is_made and outcome or { failure = preview.failure_of(is_made, outcome) }
  end
  local outcome, updates = last.outcome, {}
  for _, use in ipairs(outcome.swaps and nearest_uses(subject, outcome.swaps) or {}) do
    local road, key = use[1], use[2]
    updates[road] = updates[road] or {}
    updates[road][key] = swapped(road.keys[key], outcome.swaps)
  end
  for road, keys in pairs(updates) do
    outcome.failure = preview.update(road, keys) or outcome.failure
  end
  return outcome
end

local function finish(outcome, is_final, label, write)
  if is_final and outcome.failure then
    session.say("Not done: " .. outcome.failure, true)
  elseif is_final then
    session.change(label, function(edit)
      write(edit)
    end)
  end
  return outcome
end

---Proposes other keys for a profile.
---@param is_final boolean
---@param label string
---@param profile editor.Thing
---@param keys table
---@param write fun(edit: editor.Edit) makes that change
---@return editor.Outcome
function changes.profile(is_final, label, profile, keys, write)
  local outcome = show(profile, keys, function()
    local value = scene.wb.profile(preview.live(keys))
    return { keys = keys, value = value, swaps = { [profile] = value } }
  end)
  return finish(outcome, is_final, label, write)
end

---The strips of a profile that have a section.
local function strips_with(profile, section)
  local found = {}
  for _, strip in ipairs(strips.of(profile.keys, profile.value)) do
    found[#found + 1] = strip.section == section and strip or nil
  end
  return found
end

---Adds a section with these keys, and puts it in the place of some strips. A named one's copy is a variant of it.
---@param edit editor.Edit
---@param profile editor.Thing
---@param places editor.Strip[]
---@param keys table
function changes.write_copy(edit, profile, places, keys)
  local original, written = places[1].section, keys
  local options = { before = profile, name = keys.name or keys.role, base = original.name and original or nil }
  if options.base then
    written = {}
    for _, difference in ipairs(differences(original.keys, keys, {})) do
      written[difference.path[1]] = keys[difference.path[1]] or false
    end
  end
  local copy = edit:add("section", written, options)
  for _, strip in ipairs(places) do
    edit:set(profile, strip.path, strip.is_mirrored and { mirror = copy } or copy)
  end
end

---Why a strip's section can be neither changed nor replaced by a copy; nil if it can.
---@param profile editor.Thing
---@param strip editor.Strip
---@return string?
function changes.section_lock(profile, strip)
  if strip.section.kind ~= "section" then
    return "Locked: no call in the text makes it"
  end
  return scene.lock(strip.section) and scene.lock(profile, strip.path)
end

---Proposes other keys for a strip's section, wherever that is used. One that is not the scene's own, as a stock section
---is not, gives way to a copy in this profile alone.
---@param is_final boolean
---@param label string
---@param profile editor.Thing
---@param section editor.Thing
---@param keys table
---@return editor.Outcome
function changes.section(is_final, label, profile, section, keys)
  local is_own = not scene.lock(section)
  local outcome = show(is_own and section or profile, { section, keys, profile }, function()
    for _, difference in ipairs(is_own and differences(section.keys, keys, {}) or {}) do
      local failure = scene.lock(section, difference.path)
      if failure then
        return { failure = failure }
      end
    end
    local swap = { [section] = scene.wb.section(preview.live(keys)) }
    local swaps = { [section] = is_own and swap[section] or nil }
    for _, other in ipairs(is_own and scene.things "profile" or { profile }) do
      local other_keys = swapped(other.keys, swap)
      swaps[other] = other_keys and scene.wb.profile(preview.live(other_keys))
    end
    return { keys = profile.keys, value = swaps[profile], swaps = swaps, section = section, section_keys = keys }
  end)
  return finish(outcome, is_final and not values.equal(keys, section.keys), label, function(edit)
    if is_own then
      edit:set(section, {}, keys)
    else
      changes.write_copy(edit, profile, strips_with(profile, section), keys)
    end
  end)
end

return changes
