-- Shows an edit in the live world before it is written. A tool describes an edit once, as a function for `doc:edit`;
-- here that function gets a stand-in, which calls `:update` and adds things that no script made. Whatever a frame does
-- not ask for again is taken back at its end.
local frame = require "editor.ui.frame"
local scene = require "editor.scene"
local values = require "editor.document.values"

---What takes a key back to its default, where `false` means something else.
local DEFAULTS = { bridge = 6, tunnel = 15, junctions = true }

local preview = {}

---By thing: `{ value, original, shown, failure, is_asked }`. The last is cleared by each frame.
local updated = {}
---In the order in which a frame adds them: `{ kind, value, shown, failure }`.
local added, added_count = {}, 0

---Keys as the scene takes them.
local function live(value)
  if values.is_thing(value) then
    return value.value
  elseif type(value) ~= "table" then
    return value
  elseif value.mirror then
    return scene.wb.mirror(live(value.mirror))
  end
  local copy = {}
  for key, each in pairs(value) do
    copy[key] = live(each)
  end
  return copy
end

---The scene's own words, without the place that it blames.
local function failure_of(is_sound, message)
  return not is_sound and (message:gsub("^.-%.lua:%d*:? *", "")) or nil
end

preview.live, preview.failure_of = live, failure_of

---Updates a thing for this frame.
---@param thing editor.Thing
---@param changes table As for `:update`.
---@return string? failure
function preview.update(thing, changes)
  changes = live(changes)
  local entry = updated[thing] or { value = thing.value, original = {} }
  updated[thing], entry.is_asked = entry, true
  if not values.equal(changes, entry.shown) then
    for key in pairs(changes) do
      if entry.original[key] == nil then
        local original = entry.value[key]
        entry.original[key] = original == nil and DEFAULTS[key] or original or false
      end
    end
    local all = {}
    for key, original in pairs(entry.original) do
      all[key] = changes[key] == nil and original or changes[key] or false
    end
    entry.shown, entry.failure = changes, failure_of(pcall(entry.value.update, entry.value, all))
  end
  return entry.failure
end

local function remove_added(entry)
  if entry and entry.value then
    entry.value:remove()
  end
end

local function add(kind, keys)
  keys = live(keys)
  added_count = added_count + 1
  local entry = added[added_count]
  if not (entry and entry.kind == kind and values.equal(keys, entry.shown)) then
    remove_added(entry)
    local is_sound, made = pcall(scene.world[kind], scene.world, keys)
    entry = { kind = kind, shown = keys, value = is_sound and made or nil }
    added[added_count], entry.failure = entry, failure_of(is_sound, made)
  end
  return entry
end

---@class editor.StandIn
---@field changes table<editor.Thing, table>
---@field failure? string
local StandIn = {}
StandIn.__index = StandIn

---The table that holds the last step of a path, in this edit's copy of a thing's keys.
local function holder_of(self, thing, path)
  self.changes[thing] = self.changes[thing] or {}
  local holder = self.changes[thing]
  if holder[path[1]] == nil then
    holder[path[1]] = values.copy(thing.keys[path[1]])
  end
  for i = 1, #path - 1 do
    holder[path[i]] = holder[path[i]] or {}
    holder = holder[path[i]]
  end
  return holder, path[#path]
end

function StandIn:set(thing, path, value)
  local holder, key = holder_of(self, thing, path)
  holder[key] = values.copy(value)
  if #path == 1 and value == nil then
    holder[key] = DEFAULTS[key] or false
  end
end

function StandIn:insert(thing, path, value)
  local list, index = holder_of(self, thing, path)
  table.insert(list, math.min(index, #list + 1), values.copy(value))
end

function StandIn:remove(thing, path)
  table.remove(holder_of(self, thing, path))
end

function StandIn:add(kind, keys)
  local entry = add(kind, keys)
  self.failure = self.failure or entry.failure
  return entry
end

---Shows an edit for this frame.
---@param describe fun(edit: editor.Edit|editor.StandIn): editor.Thing?
---@return string? failure Why the scene does not take it.
---@return any value In the live world, of the thing that `describe` returns.
function preview.show(describe)
  local edit = setmetatable({ changes = {} }, StandIn)
  local subject = describe(edit)
  for thing, changes in pairs(edit.changes) do
    edit.failure = preview.update(thing, changes) or edit.failure
  end
  return edit.failure, subject and subject.value
end

---@param thing editor.Thing
---@return boolean
function preview.is_showing(thing)
  return updated[thing] ~= nil
end

---Takes back what this frame has not asked for. Another frame then draws over the world as it has become.
function preview.finish_frame()
  while #added > added_count do
    remove_added(table.remove(added))
    frame.wake_in(0)
  end
  added_count = 0
  for thing, entry in pairs(updated) do
    if not entry.is_asked then
      updated[thing] = nil
      entry.value:update(entry.original)
      frame.wake_in(0)
    end
    entry.is_asked = false
  end
end

---Call when the world has been replaced.
function preview.forget()
  updated, added, added_count = {}, {}, 0
end

return preview
