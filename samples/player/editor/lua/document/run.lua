-- The things that one run of the scene has made, and the call in the text that made each.
local Source = require "editor.document.source"
local encoding = require "editor.document.encoding"
local host = require "editor.document.host"
local literals = require "editor.document.literals"
local locks = require "editor.document.locks"
local values = require "editor.document.values"

---A road, a pad, a profile and so on. It describes one run: after an edit or a reload, find it again by its key.
---@class editor.Thing
---@field kind string The name of the call that makes one: "road", "place", "profile".
---@field id integer The core's.
---@field file string "" if there is none.
---@field line integer
---@field keys table As the script computed them. Do not change them.
---@field key string The same in every run, for as long as its call is there.
---@field value any The scene's own value.
---@field name? string The name that `wb.define` has given it.
---@field is_member boolean A world keeps it.
---@field library? string As in wayberm/provenance.h, as are the next two.
---@field ordinal integer
---@field count integer
---@field address lightuserdata
---@field run editor.Run

---@class editor.Run
---@field files table<string, string> The bytes of each Lua file, by its path.
---@field key_of fun(thing: editor.Thing): string
---@field by_address table<lightuserdata, editor.Thing>
---@field is_trial boolean
---@field is_over? boolean Its script is gone.
---@field next? editor.Run
---@field patches table<string, editor.Patch> What has become of its files by the next run.
---@field known table<string, table> What has been worked out so far.
local Run = {}
Run.__index = Run

local KINDS = { ["placed model"] = "place", ["junction style"] = "junction_style", object = "spawn" }
local NOTHING = {}

---Gives `make(self, key)`, and remembers it.
local function remembered(make)
  return function(self, key)
    local known = self.known[make] or {}
    self.known[make] = known
    known[key] = known[key] or table.pack(make(self, key))
    return table.unpack(known[key], 1, known[key].n)
  end
end

-- A thing's fields that are worked out when they are first read.
local derived = {}

---Puts a thing in the place of each address.
local function with_things(run, value)
  if type(value) == "userdata" then
    return run:thing_at(value)
  end
  local by_address
  for key, item in pairs(value) do
    if type(item) == "table" or type(item) == "userdata" then
      value[key] = with_things(run, item)
    end
    if type(key) == "userdata" then
      by_address = by_address or {}
      by_address[key], value[key] = value[key], nil
    end
  end
  for address, item in pairs(by_address or NOTHING) do
    value[run:thing_at(address)] = item
  end
  return value
end

function derived.keys(thing)
  return with_things(thing.run, not thing.run.is_over and host.keys(thing.run, thing.address) or {})
end

function derived.key(thing)
  return thing.run.key_of(thing)
end

function derived.value(thing)
  return not thing.run.is_over and host.value(thing.address) or nil
end

function derived.name(thing)
  return not thing.is_member and select(2, thing.run:names())[thing.address] or nil
end

function values.Thing.__index(thing, key)
  local value = derived[key] and rawget(thing, "run") and derived[key](thing) or nil
  thing[key] = value
  return value
end

---@param is_trial boolean it is the run that `host.try` has made, and not the live one
---@param key_of fun(thing: editor.Thing): string
---@return editor.Run
function Run.new(is_trial, key_of)
  local self = setmetatable({ is_trial = is_trial, key_of = key_of, known = {}, by_address = {}, patches = {} }, Run)
  self.files = host.files(self)
  return self
end

local function adopt(self, made)
  made.run, made.kind = self, KINDS[made.kind] or made.kind
  self.by_address[made.address] = self.by_address[made.address] or setmetatable(made, values.Thing)
  return self.by_address[made.address]
end

---Whatever is no plain data has an address. What has no provenance, such as a field, is of the kind "other".
---@param address lightuserdata
---@return editor.Thing
function Run:thing_at(address)
  return self.by_address[address]
    or adopt(self, host.describe(self, address) or { kind = "other", address = address, file = "", line = 0 })
end

---Those of a kind, or with "" all that the world keeps, in the order of their making. It asks the script each time,
---since a stock part is made only when it is first used.
---@param kind string
---@return editor.Thing[]
function Run:list(kind)
  for described, called in pairs(KINDS) do
    kind = kind == called and described or kind
  end
  local things = self.is_over and {} or host.things(self, kind)
  for i, made in ipairs(things) do
    things[i] = adopt(self, made)
  end
  return things
end

---The addresses of the defined things by their names, and the names by the addresses.
---@return table<string, lightuserdata>, table<lightuserdata, string>
function Run:names()
  local addresses, names = self.is_over and {} or host.names(self), {}
  for name, address in pairs(addresses) do
    names[address] = names[address] and names[address] < name and names[address] or name
  end
  return addresses, names
end

local index_by_line = remembered(function(self, kind)
  local lines = {}
  for _, thing in ipairs(self:list(kind)) do
    if thing.is_member or not thing.library then
      local place = thing.line .. ":" .. thing.file
      lines[place] = lines[place] or {}
      table.insert(lines[place], thing)
    end
  end
  return lines
end)

---@param kind string
---@param file string
---@param line integer
---@return editor.Thing[]
function Run:on_line(kind, file, line)
  return index_by_line(self, kind)[line .. ":" .. file] or {}
end

---A file as UTF-8.
---@type fun(self: editor.Run, path: string): string?
Run.text = remembered(function(self, path)
  return self.files[path] and encoding.decode(self.files[path])
end)

---@type fun(self: editor.Run, path: string): editor.Source?
Run.source = remembered(function(self, path)
  return self:text(path) and (Source.parse(path, self:text(path)))
end)

---Why a file may not be written, if it may not.
---@type fun(self: editor.Run, path: string): editor.Lock?
Run.file_lock = remembered(function(self, path)
  local reason = host.why_read_only(path)
  if not reason and not self:source(path) then
    reason = "its file is not Lua's text"
  elseif not reason and encoding.encode(self:text(path), self.files[path]) ~= self.files[path] then
    reason = "its file has broken characters, which an edit would change"
  end
  return reason and { reason = reason, file = path, line = 1 }
end)

---Whether a call is one that makes a thing of a kind.
---@param call editor.Node
---@param kind string
---@param is_member boolean
---@return boolean
function Run.makes(call, kind, is_member)
  local callee = call.callee
  return callee == kind or callee == "ramp" and kind == "road" or callee == "with" and not is_member
end

---The table that a call is given.
---@param call editor.Node
---@return editor.Container?
---@return editor.Lock?
function Run.table_of(call)
  local argument = call.arguments[#call.arguments]
  if not argument then
    return nil, locks.at(call, "%s is given no table", locks.quote(call))
  end
  argument = literals.follow(argument)
  if argument.kind == "table" then
    return literals.container(argument)
  end
  return nil, locks.computed(argument)
end

local function fits(call, thing)
  local container = Run.table_of(call)
  for key, slot in pairs(container and container.slots or {}) do
    if not literals.agrees(slot, thing.keys[key]) then
      return false
    end
  end
  return true
end

---The innermost node around a call that may have it run more than once, or never.
local function control_of(call)
  local node = call.parent
  while
    node
    and node.kind ~= "loop"
    and node.kind ~= "function"
    and node.kind ~= "statement"
    and node.kind ~= "operation"
  do
    node = node.parent
  end
  return node
end

local function repeated(call, count)
  local control = control_of(call)
  while control and control.kind ~= "loop" and control.kind ~= "function" do
    control = control_of(control)
  end
  local place = control and (", in the %s at line %d"):format(control.kind, control.line) or ""
  return locks.at(call, "its call runs %d times%s", count, place)
end

local function only(list, passes)
  local found
  for _, item in ipairs(list) do
    if passes(item) then
      if found then
        return nil
      end
      found = item
    end
  end
  return found
end

---Lua tells only a call's line. Where that has several calls, they are told apart by their order if each surely runs
---once, and else by their literals.
local function choose(self, thing, calls)
  local run_in_order = #calls == thing.count
  for _, call in ipairs(calls) do
    run_in_order = run_in_order and (#calls == 1 or not control_of(call))
  end
  if run_in_order then
    return calls[thing.ordinal]
  elseif #calls == 1 then
    return nil, repeated(calls[1], thing.count)
  end
  local call = only(calls, function(each)
    return fits(each, thing)
  end)
  local maker = call
    and only(self:on_line(thing.kind, thing.file, thing.line), function(each)
      return fits(call, each)
    end)
  if maker == thing then
    return call
  end
  return nil, locks.at(calls[1], "its line has several calls, and which of them made it is not certain")
end

---The call that made a thing, and no other.
---@type fun(self: editor.Run, thing: editor.Thing): editor.Node?, editor.Lock?
Run.call = remembered(function(self, thing)
  local lock = { file = thing.file, line = thing.line }
  local source = self:source(thing.file)
  if thing.library and thing.library:find "^wayberm/stock" then
    return nil, { reason = "it belongs to the stock library" }
  elseif thing.library or not source then
    local library = thing.library and thing.library:match "^(.+)%.lua$"
    lock.reason = library and ("the library %s makes it"):format((library:gsub("/", ".")))
      or "no call in the text makes it"
    return nil, lock
  end
  local all, calls = source:calls_on(thing.line), {}
  for _, call in ipairs(all) do
    calls[#calls + 1] = Run.makes(call, thing.kind, thing.is_member) and call or nil
  end
  if #calls > 0 then
    return choose(self, thing, calls)
  end
  lock.reason = ("%s makes it"):format(all[1] and locks.quote(all[#all].children[1]) or "another call")
  return nil, lock
end)

---The call of a thing that may be edited.
---@param thing editor.Thing
---@return editor.Node?
---@return editor.Lock?
function Run:open_call(thing)
  local call, lock = self:call(thing)
  local file_lock = call and self:file_lock(thing.file)
  if file_lock then
    return nil, { reason = file_lock.reason, file = thing.file, line = thing.line }
  end
  return call, lock
end

local key_locks = remembered(function()
  return {}
end)

local function find_key_lock(self, thing, key)
  local file, line = host.update_line(self, thing.address, tostring(key))
  if file then
    return { reason = ("`%s` is set again by `:update`"):format(key), file = file, line = line }
  end
  local call = self:call(thing)
  local container = call and Run.table_of(call)
  if not container then
    return nil
  end
  local slot = container.slots[key]
  if slot and not literals.agrees(slot, thing.keys[key]) then
    return locks.at(literals.follow(slot), "the script changes `%s` after this", key)
  elseif not slot and thing.keys[key] ~= nil and call.callee ~= "with" then
    return locks.at(container.node, "the script adds `%s` after this", key)
  end
end

---Why a key of a thing does not have the value that its call's text shows, if it does not.
---@param thing editor.Thing
---@param key string|integer
---@return editor.Lock?
function Run:key_lock(thing, key)
  local known = key_locks(self, thing)
  if known[key] == nil then
    known[key] = find_key_lock(self, thing, key) or false
  end
  return known[key] or nil
end

---The thing of a kind that the call with its arguments at that byte has made.
---@param kind string
---@param path string
---@param offset integer
---@return editor.Thing?
function Run:made_at(kind, path, offset)
  local source = self:source(path)
  local call = source and source:call_at(offset)
  for _, line in ipairs(call and { call.line, call.children[2].line } or {}) do
    for _, thing in ipairs(self:on_line(kind, path, line)) do
      if self:call(thing) == call then
        return thing
      end
    end
  end
end

return Run
