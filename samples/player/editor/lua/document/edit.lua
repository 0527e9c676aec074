-- One step of undo while it is being put together. Each method changes the drafts of the files at once, or raises a
-- lock, which `Document:edit` turns into a refusal.
local Draft = require "editor.document.draft"
local calls = require "editor.document.calls"
local fields = require "editor.document.fields"
local locks = require "editor.document.locks"
local values = require "editor.document.values"

---A thing as this edit has left it so far.
---@class editor.Subject
---@field thing editor.Thing
---@field keys table
---@field draft editor.Draft
---@field anchor fun(): integer? Where its call's arguments start.
---@field touched table<string|integer, true> Its keys.
local Subject = {}
Subject.__index = Subject

---@return editor.Node
function Subject:call()
  local offset = self.anchor()
  return offset and self.draft.source:call_at(offset) or locks.refuse("this %s has been deleted", self.thing.kind)
end

---@class editor.Edit
---@field document editor.Document
---@field run editor.Run
---@field drafts table<string, editor.Draft> By path.
---@field subjects table<editor.Thing, editor.Subject>
---@field added editor.Thing[]
local Edit = {}
Edit.__index = Edit

Edit.set, Edit.insert, Edit.remove, Edit.move = fields.set, fields.insert, fields.remove, fields.move
Edit.add, Edit.delete, Edit.write_out = calls.add, calls.delete, calls.write_out

---@param document editor.Document
---@return editor.Edit
function Edit.new(document)
  return setmetatable({ document = document, run = document.run, drafts = {}, subjects = {}, added = {} }, Edit)
end

---@param path string
---@return editor.Draft
function Edit:draft(path)
  self.drafts[path] = self.drafts[path] or Draft.new(assert(self.run:source(path)))
  return self.drafts[path]
end

---The same thing in the live run, unless this edit has added it.
---@param thing editor.Thing
---@return editor.Thing
function Edit:present(thing)
  local found = self.subjects[thing] and thing or self.document:present(thing)
  return found or locks.refuse("this %s is no longer there", thing.kind)
end

---Begins to keep track of a thing, whose call's arguments start at `anchor`.
---@param thing editor.Thing
---@param keys table
---@param anchor fun(): integer?
function Edit:track(thing, keys, anchor)
  local subject = { thing = thing, keys = keys, draft = self:draft(thing.file), anchor = anchor, touched = {} }
  self.subjects[thing] = setmetatable(subject, Subject)
end

---@param thing editor.Thing one that is to be changed
---@return editor.Subject
function Edit:subject(thing)
  thing = self:present(thing)
  if not self.subjects[thing] then
    local call = locks.demand(self.run:open_call(thing))
    self:track(thing, values.copy(thing.keys), self:draft(thing.file):mark(call.children[2].from, true))
  end
  return self.subjects[thing]
end

---A thing's keys as the edit has left them so far.
---@param thing editor.Thing
---@return table
function Edit:keys(thing)
  return (self.subjects[thing] or thing).keys
end

---A thing's call in its draft, if it has one, though it may be locked.
---@param thing editor.Thing
---@return editor.Node?
function Edit:find_call(thing)
  if self.subjects[thing] then
    return self.subjects[thing]:call()
  end
  local call = self.run:call(thing)
  local offset = call and self:draft(thing.file):mark(call.children[2].from, true)()
  return offset and self:draft(thing.file).source:call_at(offset)
end

return Edit
