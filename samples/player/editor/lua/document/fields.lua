-- The part of an edit that changes the table which a call is given.
local Run = require "editor.document.run"
local Style = require "editor.document.style"
local differences = require "editor.document.differences"
local layout = require "editor.document.layout"
local literals = require "editor.document.literals"
local locks = require "editor.document.locks"
local spell = require "editor.document.spell"
local values = require "editor.document.values"

local demand = locks.demand

local fields = {}

---Where a path leads in a call's table, and why a value cannot be put there.
---@param call editor.Node
---@param keys table what the call is given
---@param path editor.Path
---@return editor.Place?
---@return editor.Lock?
function fields.examine(call, keys, path)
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
  return place, is_computed and locks.computed(place.container.node) or nil
end

local function place_of(subject, path)
  return demand(fields.examine(subject:call(), subject.keys, path))
end

---The same, for a table that fields may be added to or taken from: `wb.vec3(1, 2, 3)` becomes `{ 1, 2, 3 }` first.
local function open_place(subject, path)
  local place = demand(literals.walk(demand(Run.table_of(subject:call())), path))
  local node, draft = place.container.node, subject.draft
  if node.kind == "table" then
    return place
  end
  local source, brackets = draft.source, node.children[2]
  -- Comments and line breaks within the brackets stay.
  local function padding(from, to)
    return source.text:sub(from, to - 1):match ".*[^ \t].*" or draft:style().padding
  end
  local first, last = node.arguments[1].from, node.arguments[3].to
  draft:apply {
    source:splice(node.from, first, "{" .. padding(brackets.from + 1, first)),
    source:splice(last, node.to, padding(last, node.to - 1) .. "}"),
  }
  return open_place(subject, path)
end

---Refuses a list whose items are not those that its text shows.
local function check_list(subject, place, path)
  local list = values.at(subject.keys, path, #path - 1)
  if place.container.count ~= #list then
    error(locks.computed(place.container.node), 0)
  end
  return list
end

local function spell_for(edit, subject, path, value)
  local draft = subject.draft
  return spell(edit, draft, value, draft:mark(open_place(subject, path).container.node.from))
end

---Adds a field. If its line thereby becomes too long, a call that the editor has written is unfolded. One that a person
---has written keeps its layout, and the field starts a new line.
local function add_field(edit, subject, node, index, key, code)
  local draft, is_own = subject.draft, edit.document.added[rawget(subject.thing, "key")]
  local mark, style = draft:mark(node.from), draft:style()
  local head, was_too_long = key ~= nil and style:key(key) or "", layout.table_to_unfold(node) ~= nil
  local function write(indent, taken)
    return head .. style:write(code, indent, taken and taken + #head)
  end
  draft:apply(layout.insert_field(style, node, index, write, not is_own))
  while is_own and not was_too_long do
    local offset = assert(mark())
    local long = layout.table_to_unfold(draft.source:find("table", offset, offset + 1)[1])
    if not long then
      return
    end
    draft:apply(layout.unfold(style, long))
  end
end

---Adds a key that a table lacks, and any tables that lead on from it.
local function add_key(edit, subject, path, value)
  local place = open_place(subject, path)
  for i = #path, place.depth + 2, -1 do
    value = { [path[i]] = value }
  end
  local key, code = path[place.depth + 1], spell_for(edit, subject, path, value)
  local container = open_place(subject, path).container
  local is_listed, index = key == container.count + 1, 1
  for i, field in ipairs(container.node.children) do
    local other = field.children[2] and field.children[1]
    if not other or not is_listed and not Style.precedes(key, other.kind == "key" and other.text or "*") then
      index = i + 1
    end
  end
  add_field(edit, subject, container.node, index, not is_listed and key or nil, code)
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

local function put(edit, subject, path, value)
  if value == nil and #path == 1 and subject:call().callee == "with" then
    value = false
  end
  if not place_of(subject, path).slot then
    add_key(edit, subject, path, value)
  elseif value == nil then
    subject.draft:apply(layout.remove_field(open_place(subject, path).slot.parent))
  else
    local code = spell_for(edit, subject, path, value)
    local slot = place_of(subject, path).slot
    local node = demand(literals.replaceable(slot, values.at(subject.keys, path), value))
    subject.draft:apply { replacement(subject.draft, node, code) }
  end
  store(subject, path, value)
end

local function insert(edit, subject, path, value)
  local list_path = values.subpath(path, #path - 1)
  if not values.at(subject.keys, list_path) then
    return put(edit, subject, list_path, { value })
  end
  local code = spell_for(edit, subject, path, value)
  local place = open_place(subject, path)
  local list, slots = check_list(subject, place, path), place.container.slots
  local index = math.max(1, math.min(path[#path] --[[@as integer]], #list + 1))
  local position = index > 1 and slots[index - 1].parent.index + 1 or slots[1] and slots[1].parent.index or 1
  add_field(edit, subject, place.container.node, position, nil, code)
  table.insert(list, index, values.rounded(value))
end

local function remove(_, subject, path)
  local place = open_place(subject, path)
  local list = check_list(subject, place, path)
  subject.draft:apply(layout.remove_field((place.slot or locks.refuse("there is no item %s", path[#path])).parent))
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
local function touch(edit, subject, key, is_replaced)
  if not subject.touched[key] and subject.thing.run then
    demand(nil, edit.run:key_lock(subject.thing, key))
  end
  subject.touched[key] = true
  local inherited = subject.keys[key]
  if inherited ~= nil and not is_replaced and not demand(Run.table_of(subject:call())).slots[key] then
    put(edit, subject, { key }, inherited)
  end
end

---Gives a path a value, or with nil removes its key. Only what differs is rewritten.
---@param edit editor.Edit
---@param thing editor.Thing
---@param path editor.Path
function fields.set(edit, thing, path, value)
  local subject = edit:subject(thing)
  if value == nil and math.type(path[#path]) == "integer" and values.at(subject.keys, path) ~= nil then
    local list = values.at(subject.keys, path, #path - 1)
    if path[#path] <= #list and list[1] ~= nil then
      return fields.remove(edit, thing, path)
    end
  end
  local changes = differences(values.at(subject.keys, path), values.copy(value), path)
  for _, change in ipairs(changes) do
    touch(edit, subject, change.path[1], #change.path == 1 and type(change.value) ~= "number")
  end
  for _, change in ipairs(put_numbers(subject, changes)) do
    ACTIONS[change.action](edit, subject, change.path, change.value)
  end
  local place = #changes > 0 and #path > 0 and fields.examine(subject:call(), subject.keys, path)
  if place and place.slot and not literals.agrees(place.slot, values.at(subject.keys, path)) then
    error(locks.at(place.slot, "one literal stands for two values in %s", locks.quote(place.slot)), 0)
  end
end

---Inserts an item into a list, which is made if it is missing. An index past its end appends.
---@param edit editor.Edit
---@param thing editor.Thing
---@param path editor.Path ends with the index
function fields.insert(edit, thing, path, value)
  local subject = edit:subject(thing)
  touch(edit, subject, path[1])
  insert(edit, subject, path, values.copy(value))
end

---Removes an item of a list, or a key.
---@param edit editor.Edit
---@param thing editor.Thing
---@param path editor.Path
function fields.remove(edit, thing, path)
  if math.type(path[#path]) ~= "integer" then
    return fields.set(edit, thing, path, nil)
  end
  local subject = edit:subject(thing)
  touch(edit, subject, path[1])
  if not values.at(subject.keys, path, #path - 1) then
    locks.refuse("there is no item %s", path[#path])
  end
  remove(edit, subject, path)
end

---Moves an item of a list, so that it has the index `to`.
---@param edit editor.Edit
---@param thing editor.Thing
---@param path editor.Path of the list
---@param from integer
---@param to integer
function fields.move(edit, thing, path, from, to)
  local subject, item = edit:subject(thing), values.subpath(path, #path, from)
  touch(edit, subject, path[1])
  if values.at(subject.keys, item) == nil or values.at(subject.keys, path)[to] == nil then
    locks.refuse("there is no item %d to move to %d", from, to)
  end
  local place = open_place(subject, item)
  local list, moved = check_list(subject, place, item), {}
  local first = math.min(from, to)
  for i = first, math.max(from, to) do
    moved[#moved + 1] = place.container.slots[i].parent
  end
  local origins = table.move(moved, 1, #moved, 1, {})
  table.insert(origins, to - first + 1, table.remove(origins, from - first + 1))
  subject.draft:apply(layout.reorder_fields(moved, origins))
  table.insert(list, to, table.remove(list, from))
end

return fields
