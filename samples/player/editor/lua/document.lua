-- The scene's Lua files as the editor's document.
--
-- An edit changes the files' text in memory, and the scene is run from that text. Only if the run is sound, and has
-- the new values, are the files written; that run is then the one that is shown. A file that has changed on disk since
-- it was read is never written: the scene is run from its new text, and the edit is refused.
local Edit = require "editor.document.edit"
local History = require "editor.document.history"
local Run = require "editor.document.run"
local encoding = require "editor.document.encoding"
local fields = require "editor.document.fields"
local host = require "editor.document.host"
local literals = require "editor.document.literals"
local locks = require "editor.document.locks"
local patch = require "editor.document.patch"
local values = require "editor.document.values"

---@class editor.Document
---@field path string Of the scene's file.
---@field run editor.Run
---@field keyed table<string, editor.Thing> The things of the live run that have been asked for their keys.
---@field key_count integer
---@field added table<string, true> The keys of the things whose calls the editor has written.
---@field done editor.History
---@field undone editor.History
local Document = {}
Document.__index = Document

---What has become of a file between a run and the next.
local function patch_after(run, path)
  if not run.patches[path] then
    local old, new = run:text(path), run.next:text(path) or ""
    run.patches[path] = old == new and {} or patch.between(old, new)
  end
  return run.patches[path]
end

---The same thing in the next run. A thing is known by its call, or else by its place among those of its line.
local function successor(thing)
  local run, following = thing.run, thing.run.next
  local source = run:source(thing.file)
  if not thing.is_member and thing.library or not source then
    local address = thing.name and following:names()[thing.name]
    return address and following:thing_at(address)
  end
  local call = run:call(thing)
  local offset =
    patch.follow(patch_after(run, thing.file), call and call.children[2].from or source:line_start(thing.line))
  local new_source = offset and following:source(thing.file)
  if not (offset and new_source) then
    return nil
  elseif call then
    return following:made_at(thing.kind, thing.file, offset)
  end
  for i, peer in ipairs(run:on_line(thing.kind, thing.file, thing.line)) do
    if peer == thing then
      return following:on_line(thing.kind, thing.file, new_source:line_at(offset))[i]
    end
  end
end

---The same thing in the live run, if it is still there.
---@param thing editor.Thing
---@return editor.Thing?
function Document:present(thing)
  if thing.run ~= self.run and rawget(thing, "key") then
    return self.keyed[thing.key]
  end
  local found = thing ---@type editor.Thing?
  while found and found.run ~= self.run do
    found = found.run.next and successor(found)
  end
  return found
end

---@return string
function Document:new_key()
  self.key_count = self.key_count + 1
  return "#" .. self.key_count
end

local function new_run(self, is_trial)
  return Run.new(is_trial, function(thing)
    local now = self:present(thing)
    if now and now ~= thing then
      return now.key
    end
    local key = self:new_key()
    self.keyed[key] = now
    return key
  end)
end

---@return editor.Document
function Document.new()
  local self = { path = host.scene_path(), keyed = {}, key_count = 0, added = {} }
  self.done, self.undone = History.new(), History.new()
  self.run = new_run(self, false)
  return setmetatable(self, Document)
end

---Makes a run the live one.
---@param patches table<string, editor.Patch> what the document itself has done to the files
local function advance(self, run, patches)
  local old = self.run
  old.is_over, old.next, old.patches = true, run, patches
  for path, bytes in pairs(old.files) do
    if not patches[path] and run.files[path] ~= bytes then
      self.done:diverge(path, old:text(path) --[[@as string]])
      self.undone:diverge(path, old:text(path) --[[@as string]])
    end
  end
  local keyed = {}
  for key, thing in pairs(self.keyed) do
    local now = successor(thing)
    if now then
      now.key, keyed[key] = key, now
    end
  end
  self.run, self.keyed = run, keyed
end

---Call when the live run has been replaced by one that the document has not made.
function Document:refresh()
  advance(self, new_run(self, false), {})
end

---The things of a kind, or all that the world keeps, in the order of their making.
---@param kind? string
---@return editor.Thing[]
function Document:things(kind)
  return self.run:list(kind or "")
end

---@param kind string
---@param id integer the core's
---@return editor.Thing?
function Document:thing(kind, id)
  for _, thing in ipairs(self.run:list(kind)) do
    if thing.id == id then
      return thing
    end
  end
end

---@param key string
---@return editor.Thing?
function Document:find(key)
  return self.keyed[key]
end

---The thing that a name such as "stock:street" stands for, once the scene has made it.
---@param name string
---@return editor.Thing?
function Document:named(name)
  local address = self.run:names()[name]
  return address and self.run:thing_at(address)
end

---The scene's own value for its world.
---@return any
function Document:world()
  return next(self.run.files) and host.value() or nil
end

---Why the value at a path cannot be set, or nil if it can. An empty path asks about the call as a whole.
---@param thing editor.Thing
---@param path editor.Path
---@return editor.Lock?
function Document:lock(thing, path)
  local now = self:present(thing)
  if not now then
    return { reason = ("this %s is no longer there"):format(thing.kind) }
  end
  local call, lock = self.run:open_call(now)
  return lock or path[1] and self.run:key_lock(now, path[1]) or select(2, fields.examine(call, now.keys, path))
end

---Whether all that locks a thing is that its call is given a computed table, which `Edit:write_out` replaces.
---@param thing editor.Thing Of the live run.
---@return boolean
function Document:can_write_out(thing)
  local call = thing.is_member and thing.kind ~= "terrain" and self.run:open_call(thing)
  return call and #call.arguments > 0 and not Run.table_of(call) or false
end

---@param thing editor.Thing
---@param path editor.Path
---@return any value
---@return editor.Lock?
function Document:get(thing, path)
  return values.at((self:present(thing) or thing).keys, path), self:lock(thing, path)
end

---The file and the line of the value at a path, or of what comes nearest to it.
---@param thing editor.Thing
---@param path editor.Path
---@return string, integer
function Document:where(thing, path)
  thing = self:present(thing) or thing
  local call = path[1] and thing.run and thing.run:call(thing)
  local container = call and Run.table_of(call)
  local place = container and literals.walk(container, path)
  local node = place and (place.slot and literals.follow(place.slot) or place.depth > 0 and place.container.node)
  return thing.file, node and node.line or thing.line
end

---Runs the scene from the files on disk, and takes that run if it is sound.
local function reload(self)
  if host.try {} then
    local run = new_run(self, true)
    host.accept {}
    run.is_trial = false
    advance(self, run, {})
  end
end

---Runs the scene with patched files, and writes them unless `judge` finds fault with the run.
---@param patches table<string, editor.Patch>
---@param judge? fun(run: editor.Run): editor.Lock?
---@return true?
---@return string?
local function commit(self, patches, judge)
  local old, drafts = self.run, {}
  for path, splices in pairs(patches) do
    local lock = old:file_lock(path)
    if lock or not host.holds(path, old.files[path]) then
      reload(self)
      return nil, lock and locks.explain(lock) or ("%s has changed on disk"):format(path)
    end
    drafts[path] = encoding.encode(patch.apply(old:text(path) --[[@as string]], splices), old.files[path])
  end
  local is_sound, why = host.try(drafts)
  if not is_sound then
    return nil, why
  end
  local run = new_run(self, true)
  local lock = judge and judge(run)
  if lock then
    host.discard()
    return nil, locks.explain(lock)
  end
  is_sound, why = host.accept(drafts)
  if is_sound then
    run.is_trial = false
    advance(self, run, patches)
  end
  return is_sound, why
end

---Why a run does not have what an edit has written, if it does not.
---@param subject editor.Subject
---@param run editor.Run
---@return editor.Lock?
local function find_fault(subject, run)
  local offset, thing = subject.anchor(), subject.thing
  local made = offset and run:made_at(thing.kind, thing.file, offset)
  if offset and not made and thing.is_member then
    local line = subject.draft.source:line_at(offset)
    return { reason = ("the world would not have this %s"):format(thing.kind), file = thing.file, line = line }
  end
  for key in pairs(made and subject.touched or {}) do
    local lock = run:key_lock(made --[[@as editor.Thing]], key)
    if lock then
      return lock
    end
  end
end

local function inverses_of(patches)
  local inverses = {}
  for path, splices in pairs(patches) do
    inverses[path] = patch.invert(splices)
  end
  return inverses
end

---Makes one step of undo, all of it or nothing.
---@param label string
---@param describe fun(edit: editor.Edit)
---@return true?
---@return string? why it was refused
function Document:edit(label, describe)
  local edit = Edit.new(self)
  local is_possible, fault = xpcall(describe, function(fault)
    return type(fault) == "table" and fault or debug.traceback(tostring(fault), 2)
  end, edit)
  if not is_possible then
    return nil, type(fault) == "table" and locks.explain(fault) or error(fault, 0)
  end
  local patches = {}
  for path, draft in pairs(edit.drafts) do
    patches[path] = draft.source.text ~= draft.original.text and draft.patch or nil
  end
  if not next(patches) then
    return true
  end
  local is_done, why = commit(self, patches, function(run)
    for _, subject in pairs(edit.subjects) do
      local lock = find_fault(subject, run)
      if lock then
        return lock
      end
    end
  end)
  if is_done then
    self.done:push(label, inverses_of(patches))
    self.undone = History.new()
    for _, thing in ipairs(edit.added) do
      local offset = edit.subjects[thing].anchor()
      local made = offset and self.run:made_at(thing.kind, thing.file, offset)
      if made then
        made.key, self.keyed[thing.key] = thing.key, made
      end
    end
  end
  return is_done, why
end

---Moves the top step of one history to the other.
local function step(self, from, to, verb)
  local function text_of(path)
    return self.run:text(path)
  end
  local label = from:label()
  if not label then
    return nil, "there is nothing to " .. verb
  end
  local patches, clash = from:peek(text_of)
  if not patches then
    -- It is dropped, so that it does not bar the way to those before it.
    from:pop(text_of)
    return nil, ('what "%s" changed in %s has since been changed by hand'):format(label, clash)
  end
  local is_done, why = commit(self, patches)
  if is_done then
    from:pop()
    to:push(label, inverses_of(patches))
  end
  return is_done, why
end

---@return true?, string?
function Document:undo()
  return step(self, self.done, self.undone, "undo")
end

---@return true?, string?
function Document:redo()
  return step(self, self.undone, self.done, "redo")
end

---@return string?
function Document:undo_label()
  return self.done:label()
end

---@return string?
function Document:redo_label()
  return self.undone:label()
end

return Document
