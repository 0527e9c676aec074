-- One step of undo while it is being put together. Each method changes the drafts of the files at once, or raises a
-- lock, which `Document:edit` turns into a refusal.
local Draft = require "editor.document.draft"
local Run = require "editor.document.run"
local Style = require "editor.document.style"
local differences = require "editor.document.differences"
local layout = require "editor.document.layout"
local literals = require "editor.document.literals"
local placement = require "editor.document.placement"
local references = require "editor.document.references"
local values = require "editor.document.values"

---A thing as this edit has left it so far.
---@class editor.Subject
---@field thing editor.Thing
---@field keys table
---@field draft editor.Draft
---@field anchor fun(): integer? Where its call's arguments start.
---@field touched table<string|integer, true> Its keys.

---@class editor.Edit
---@field document editor.Document
---@field run editor.Run
---@field drafts table<string, editor.Draft> By path.
---@field subjects table<editor.Thing, editor.Subject>
---@field added editor.Thing[]
local Edit = {}
Edit.__index = Edit

local VALUE_KINDS = { profile = true, section = true, material = true, model = true, junction_style = true }

---@param document editor.Document
---@return editor.Edit
function Edit.new(document)
  return setmetatable({ document = document, run = document.run, drafts = {}, subjects = {}, added = {} }, Edit)
end

local function demand(value, lock)
  if lock then
    error(lock, 0)
  end
  return value
end

local function refuse(reason, ...)
  error({ reason = reason:format(...) }, 0)
end

local function draft_of(self, path)
  self.drafts[path] = self.drafts[path] or Draft.new(self.run:source(path))
  return self.drafts[path]
end

---The same thing in the live run, unless this edit has added it.
local function present(self, thing)
  return self.subjects[thing] and thing
    or self.document:present(thing)
    or refuse("this %s is no longer there", thing.kind)
end

local function subject_of(self, thing)
  thing = present(self, thing)
  if not self.subjects[thing] then
    local call = demand(self.run:open_call(thing))
    local draft = draft_of(self, thing.file)
    local anchor = draft:mark(call.children[2].from, true)
    self.subjects[thing] =
      { thing = thing, keys = values.copy(thing.keys), draft = draft, anchor = anchor, touched = {} }
  end
  return self.subjects[thing]
end

local function call_of(subject)
  local offset = subject.anchor()
  return offset and subject.draft.source:call_at(offset) or refuse("this %s has been deleted", subject.thing.kind)
end

---A thing's call in its draft, if it has one, though it may be locked.
local function find_call(self, thing)
  if self.subjects[thing] then
    return call_of(self.subjects[thing])
  end
  local call = self.run:call(thing)
  local draft = call and draft_of(self, thing.file)
  local offset = draft and draft:mark(call.children[2].from, true)()
  return offset and draft.source:call_at(offset)
end

---Where a path leads in a call's table, and why a value cannot be put there.
---@param call editor.Node
---@param keys table what the call is given
---@param path editor.Path
---@return editor.Place?
---@return editor.Lock?
function Edit.examine(call, keys, path)
  local container, lock = Run.table_of(call)
  if not container or #path == 0 then
    return nil, lock
  end
  local place
  place, lock = literals.walk(container, path)
  if lock then
    return place, lock
  elseif place.slot then
    return place, select(2, literals.replaceable(place.slot, values.at(keys, path)))
  end
  local is_inherited = place.depth == 0 and call.callee == "with"
  local is_computed = not is_inherited and values.at(keys, path, place.depth + 1) ~= nil
  return place, is_computed and literals.computed(place.container.node) or nil
end

-- Turning values into code.

local spell

local function spell_thing(self, draft, thing, where)
  thing = thing.kind ~= "other" and present(self, thing) or refuse "it has a value that cannot be written out"
  local call = find_call(self, thing)
  local text = call and references.name_call(call, draft, where(), (self.subjects[thing] or thing).keys.name)
  if text then
    return Style.code(text)
  elseif thing.name then
    return thing.name
  elseif thing.is_member or call and call.source == draft.source and call.to > where() and call.target then
    local lock = { file = thing.file, line = call and call.line or thing.line }
    local why = call and call.source == draft.source and call.to > where() and "is made later in the file"
    lock.reason = ("this %s %s, so it cannot be referred to"):format(thing.kind, why or "has no name of its own")
    error(lock, 0)
  end
  local keys = spell(self, draft, thing.keys, where)
  return Style.code(references.to_module(draft, where()) .. "." .. thing.kind, keys)
end

---A value with code in place of each thing. It may give earlier calls their locals, which changes the draft.
---@param where fun(): integer? the byte at which the code is to stand
function spell(self, draft, value, where)
  if values.is_thing(value) then
    return spell_thing(self, draft, value, where)
  elseif values.is_reference(value) then
    local section = spell(self, draft, value.mirror, where)
    return Style.code(references.to_module(draft, where()) .. ".mirror", section)
  elseif type(value) == "number" and value - value ~= 0 then
    refuse("%s is no number to write", value)
  elseif type(value) ~= "table" then
    return value
  end
  local keys, spelt = {}, {}
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys, Style.precedes)
  for _, key in ipairs(keys) do
    spelt[spell(self, draft, key, where)] = spell(self, draft, value[key], where)
  end
  return spelt
end

-- Changing one place.

local function place_of(subject, path)
  return demand(Edit.examine(call_of(subject), subject.keys, path))
end

---The same, for a table that fields may be added to or taken from: `wb.vec3(1, 2, 3)` becomes `{ 1, 2, 3 }` first.
local function open_place(subject, path)
  local place = demand(literals.walk(demand(Run.table_of(call_of(subject))), path))
  local node, draft = place.container.node, subject.draft
  if node.kind == "table" then
    return place
  end
  local source, padding = draft.source, draft:style().padding
  draft:apply {
    source:splice(node.from, node.arguments[1].from, "{" .. padding),
    source:splice(node.arguments[3].to, node.to, padding .. "}"),
  }
  return open_place(subject, path)
end

---Refuses a list whose items are not those that its text shows.
local function check_list(subject, place, path)
  local list = values.at(subject.keys, path, #path - 1)
  if place.container.count ~= #list then
    error(literals.computed(place.container.node), 0)
  end
  return list
end

local function spell_for(self, subject, path, value)
  local draft = subject.draft
  return spell(self, draft, value, draft:mark(open_place(subject, path).container.node.from))
end

---Changes a table, and unfolds the tables on its line for as long as that has thereby become too long.
local function change_table(draft, node, splices)
  local mark, style = draft:mark(node.from), draft:style()
  local was_too_long = layout.table_to_unfold(style, node) ~= nil
  draft:apply(splices)
  while not was_too_long do
    local offset = assert(mark())
    local long = layout.table_to_unfold(style, draft.source:find("table", offset, offset + 1)[1])
    if not long then
      return
    end
    draft:apply(layout.unfold(style, long))
  end
end

local function add_field(draft, node, index, key, code)
  local style = draft:style()
  local head = key ~= nil and style:key(key) or ""
  local function write(indent, taken)
    return head .. style:write(code, indent, taken and taken + #head)
  end
  change_table(draft, node, layout.insert_field(style, node, index, write))
end

---Adds a key that a table lacks, and any tables that lead on from it.
local function add_key(self, subject, path, value)
  local place = open_place(subject, path)
  for i = #path, place.depth + 2, -1 do
    value = { [path[i]] = value }
  end
  local key, code = path[place.depth + 1], spell_for(self, subject, path, value)
  local container = open_place(subject, path).container
  local is_listed, index = key == container.count + 1, 1
  for i, field in ipairs(container.node.children) do
    local other = field.children[2] and field.children[1]
    if not other or not is_listed and not Style.precedes(key, other.kind == "key" and other.text or "*") then
      index = i + 1
    end
  end
  add_field(subject.draft, container.node, index, not is_listed and key or nil, code)
end

local function store(subject, path, value)
  local holder = subject.keys
  for i = 1, #path - 1 do
    holder[path[i]] = holder[path[i]] or {}
    holder = holder[path[i]]
  end
  holder[path[#path]] = values.rounded(value)
end

local function replacement(draft, node, code)
  local source, style = draft.source, draft:style()
  local quote = type(code) == "string" and node.text:match "^['\"]"
  local text = quote and style:quoted(code, quote)
  if not text and node.parent.kind == "field" and source:starts_line(node.parent.from) then
    text = style:write(code, source:indent_at(node.from), node.from - source:line_around(node.from) + 1)
  end
  return source:splice(node.from, node.to, text or style:write(code))
end

local function put(self, subject, path, value)
  if value == nil and #path == 1 and call_of(subject).callee == "with" then
    value = false
  end
  if not place_of(subject, path).slot then
    add_key(self, subject, path, value)
  elseif value == nil then
    subject.draft:apply(layout.remove_field(open_place(subject, path).slot.parent))
  else
    local code = spell_for(self, subject, path, value)
    local slot = place_of(subject, path).slot
    local node = demand(literals.replaceable(slot, values.at(subject.keys, path), value))
    change_table(subject.draft, slot.parent.parent, { replacement(subject.draft, node, code) })
  end
  store(subject, path, value)
end

local function insert(self, subject, path, value)
  local list_path = values.subpath(path, #path - 1)
  if not values.at(subject.keys, list_path) then
    return put(self, subject, list_path, { value })
  end
  local code = spell_for(self, subject, path, value)
  local place = open_place(subject, path)
  local list, slots = check_list(subject, place, path), place.container.slots
  local index = math.max(1, math.min(path[#path] --[[@as integer]], #list + 1))
  local position = index > 1 and slots[index - 1].parent.index + 1 or slots[1] and slots[1].parent.index or 1
  add_field(subject.draft, place.container.node, position, nil, code)
  table.insert(list, index, values.rounded(value))
end

local function remove(_, subject, path)
  local place = open_place(subject, path)
  local list = check_list(subject, place, path)
  subject.draft:apply(layout.remove_field((place.slot or refuse("there is no item %s", path[#path])).parent))
  table.remove(list, path[#path])
end

local ACTIONS = { put = put, insert = insert, remove = remove }

---Rewrites all numbers that stay numbers in one go, as a drag has many. It gives the changes that are left.
local function put_numbers(subject, changes)
  local splices, rewritten, others = {}, {}, {}
  for _, change in ipairs(changes) do
    local old, new = values.at(subject.keys, change.path), change.value
    if change.action == "put" and type(old) == "number" and type(new) == "number" and new - new == 0 then
      local node = demand(literals.replaceable(place_of(subject, change.path).slot, old, new))
      splices[#splices + 1] = not rewritten[node] and node.source:splice(node.from, node.to, values.numeral(new)) or nil
      rewritten[node] = true
      store(subject, change.path, new)
    else
      others[#others + 1] = change
    end
  end
  if #splices > 0 then
    subject.draft:apply(splices)
  end
  return others
end

---Makes sure that a key may be changed. One that a `:with` has inherited is written out first, unless it is replaced.
local function touch(self, subject, key, is_replaced)
  if not subject.touched[key] and subject.thing.run then
    demand(nil, self.run:key_lock(subject.thing, key))
  end
  subject.touched[key] = true
  local inherited = subject.keys[key]
  if inherited ~= nil and not is_replaced and not demand(Run.table_of(call_of(subject))).slots[key] then
    put(self, subject, { key }, inherited)
  end
end

---Gives a path a value, or with nil removes its key. Only what differs is rewritten.
---@param thing editor.Thing
---@param path editor.Path
function Edit:set(thing, path, value)
  local subject = subject_of(self, thing)
  if value == nil and math.type(path[#path]) == "integer" and values.at(subject.keys, path) ~= nil then
    local list = values.at(subject.keys, path, #path - 1)
    if path[#path] <= #list and list[1] ~= nil then
      return self:remove(thing, path)
    end
  end
  local changes = differences(values.at(subject.keys, path), values.copy(value), path)
  for _, change in ipairs(changes) do
    touch(self, subject, change.path[1], #change.path == 1 and type(change.value) ~= "number")
  end
  for _, change in ipairs(put_numbers(subject, changes)) do
    ACTIONS[change.action](self, subject, change.path, change.value)
  end
  local place = #changes > 0 and #path > 0 and Edit.examine(call_of(subject), subject.keys, path)
  if place and place.slot and not literals.agrees(place.slot, values.at(subject.keys, path)) then
    error(
      literals.lock(
        place.slot,
        "%s cannot have this value, since one literal stands for two",
        literals.quote(place.slot)
      ),
      0
    )
  end
end

---Inserts an item into a list, which is made if it is missing. An index past its end appends.
---@param thing editor.Thing
---@param path editor.Path ends with the index
function Edit:insert(thing, path, value)
  local subject = subject_of(self, thing)
  touch(self, subject, path[1])
  insert(self, subject, path, values.copy(value))
end

---Removes an item of a list, or a key.
---@param thing editor.Thing
---@param path editor.Path
function Edit:remove(thing, path)
  if math.type(path[#path]) ~= "integer" then
    return self:set(thing, path, nil)
  end
  local subject = subject_of(self, thing)
  touch(self, subject, path[1])
  if not values.at(subject.keys, path, #path - 1) then
    refuse("there is no item %s", path[#path])
  end
  remove(self, subject, path)
end

---Moves an item of a list, so that it has the index `to`.
---@param thing editor.Thing
---@param path editor.Path of the list
---@param from integer
---@param to integer
function Edit:move(thing, path, from, to)
  local subject, item = subject_of(self, thing), values.subpath(path, #path, from)
  touch(self, subject, path[1])
  if values.at(subject.keys, item) == nil or values.at(subject.keys, path)[to] == nil then
    refuse("there is no item %d to move to %d", from, to)
  end
  local place = open_place(subject, item)
  local list, fields = check_list(subject, place, item), {}
  local first = math.min(from, to)
  for i = first, math.max(from, to) do
    fields[#fields + 1] = place.container.slots[i].parent
  end
  local origins = table.move(fields, 1, #fields, 1, {})
  table.insert(origins, to - first + 1, table.remove(origins, from - first + 1))
  subject.draft:apply(layout.reorder_fields(fields, origins))
  table.insert(list, to, table.remove(list, from))
end

-- Adding and deleting calls.

local function depth_of(value)
  local depth = 0
  for _, item in pairs(values.is_table(value) and value or {}) do
    depth = math.max(depth, depth_of(item))
  end
  return values.is_table(value) and depth + 1 or 0
end

---The calls in a draft that have made the things in a value.
local function needed_calls(self, draft, value)
  local calls = {}
  values.copy(value, function(item)
    local call = values.is_thing(item) and item.kind ~= "other" and find_call(self, present(self, item))
    calls[#calls + 1] = call and call.source == draft.source and call or nil
    return item
  end)
  return calls
end

---What makes a new thing: `world:road`, `wb.profile`, or `lane:with`.
local function maker_of(self, draft, callee, base, where)
  if base then
    local code = spell(self, draft, base, where)
    code = type(code) == "string" and Style.code(references.to_module(draft, where()) .. ".get", code) or code
    return draft:style():write(code) .. ":with"
  elseif VALUE_KINDS[callee] then
    return references.to_module(draft, where()) .. "." .. callee
  end
  return (references.to_world(draft, where()) or refuse "the scene's file has no name for its world") .. ":" .. callee
end

---@class editor.AddOptions
---@field before? editor.Thing It is to use the new thing, which therefore goes into its file, and before it.
---@field name? string What its local is named after. Default: its own name.
---@field base? editor.Thing The new thing is a variant of this one, made by `:with`.

---Adds a call. What it gives can be edited and referred to at once, and has a `key` for afterwards.
---@param callee string a kind of thing, or "ramp"
---@param keys table
---@param options? editor.AddOptions
---@return editor.Thing
function Edit:add(callee, keys, options)
  keys, options = values.copy(keys), options or {}
  local kind, is_member = callee == "ramp" and "road" or callee, not VALUE_KINDS[callee]
  local user = options.before and subject_of(self, options.before)
  local path = user and user.draft.source.path or self.document.path
  local draft = draft_of(self, demand(path, self.run:file_lock(path)))
  local function previous()
    local needed = needed_calls(self, draft, { keys, options.base })
    return placement.previous(draft.source, kind, is_member, needed, user and call_of(user))
      or refuse("the file has no place for a new %s", kind)
  end
  local function where()
    return layout.after_statement(previous())
  end

  local maker = maker_of(self, draft, callee, options.base, where)
  local code, style = Style.code(maker, spell(self, draft, keys, where)), draft:style()
  local statement = previous()
  local peer = placement.call_of(statement)
  local follows_one_line = peer and Run.makes(peer, kind, is_member) and draft.source:is_one_line(statement)
  code.is_unfolded = depth_of(keys) > 2 and not follows_one_line
  local head = is_member and ""
    or "local " .. references.new_name(draft.source, options.name or keys.name, kind) .. style.equals
  local indent = draft.source:indent_at(statement.from)
  local text = head .. style:write(code, indent, #indent + #head)
  local splice, start = layout.insert_statement(style, statement, text, follows_one_line and not text:find "[\r\n]")
  draft:apply { splice }

  local call = placement.call_of(draft.source:statement_of(draft.source:find("call", start, start + #text)[1]))
  local thing = { kind = kind, is_member = is_member, keys = keys, file = path, key = self.document:new_key() }
  local all = values.rounded(keys)
  for key, value in pairs(options.base and (self.subjects[options.base] or options.base).keys or {}) do
    all[key] = all[key] == nil and values.copy(value) or all[key]
  end
  setmetatable(thing, values.Thing)
  local anchor = draft:mark(assert(call).children[2].from)
  self.subjects[thing] = { thing = thing, keys = all, draft = draft, anchor = anchor, touched = {} }
  table.insert(self.added, thing)
  return thing
end

---The path of a place in a value at which it holds a thing.
local function find_reference(value, thing, path)
  if value == thing then
    return path
  end
  for key, item in pairs(values.is_table(value) and value or {}) do
    local found = find_reference(item, thing, values.subpath(path, #path, key))
    if found then
      return found
    end
  end
end

---Deletes what stands on a road, and takes the road out of the keys of all else.
local function release(self, thing, other)
  local function is_there()
    return not self.subjects[other] or self.subjects[other].anchor()
  end
  while is_there() do
    local path = find_reference((self.subjects[other] or other).keys, thing, {})
    if not path then
      return
    elseif path[1] == "road" then
      return self:delete(other)
    end
    local steps = #path
    while steps > 1 and math.type(path[steps]) ~= "integer" do
      steps = steps - 1
    end
    local is_last = steps == 2 and #(self.subjects[other] or other).keys[path[1]] == 1
    self:remove(other, values.subpath(path, is_last and 1 or steps))
  end
end

---Deletes a thing's call. A road takes along the paint, models and lots that stand on it, and leaves its junctions.
---@param thing editor.Thing
function Edit:delete(thing)
  local subject = subject_of(self, thing)
  if subject.thing.kind == "road" and call_of(subject).parent.kind ~= "block" then
    for _, others in ipairs { self.run:list "", self.added } do
      for _, other in ipairs(others) do
        release(self, subject.thing, other)
      end
    end
  end
  local call = call_of(subject)
  local holder, declaration =
    call.parent, --[[@as editor.Node]]
    call.target
  if holder.kind == "field" then
    return subject.draft:apply(layout.remove_field(holder))
  elseif declaration and declaration.kind == "declaration" and declaration.uses[1] then
    error(literals.lock(declaration.uses[1], "`%s` is still used", declaration.text), 0)
  elseif holder.kind ~= "block" and not (declaration and #holder.children == 2) then
    error(
      literals.lock(
        call,
        "its call is part of %s",
        literals.quote(holder.kind == "arguments" and holder.parent or holder)
      ),
      0
    )
  end
  subject.draft:apply { layout.remove_statement(holder.kind == "block" and call or holder) }
end

return Edit
