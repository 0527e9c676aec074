-- The part of an edit that adds, writes out and deletes calls.
local Run = require "editor.document.run"
local Style = require "editor.document.style"
local layout = require "editor.document.layout"
local literals = require "editor.document.literals"
local locks = require "editor.document.locks"
local placement = require "editor.document.placement"
local references = require "editor.document.references"
local spell = require "editor.document.spell"
local values = require "editor.document.values"

local calls = {}

-- A computed number that differs by less from a round one is that one, as the cosine of a right angle is 0.
local NOISE = 1e-12

local VALUE_KINDS = { profile = true, section = true, material = true, model = true, junction_style = true }

local function depth_of(value)
  local depth = 0
  for _, item in pairs(values.is_table(value) and value or {}) do
    depth = math.max(depth, depth_of(item))
  end
  return values.is_table(value) and depth + 1 or 0
end

---The calls in a draft that have made the things in a value.
local function needed_calls(edit, draft, value)
  local needed = {}
  values.copy(value, function(item)
    local call = values.is_thing(item) and item.kind ~= "other" and edit:find_call(edit:present(item))
    needed[#needed + 1] = call and call.source == draft.source and call or nil
    return item
  end)
  return needed
end

---What makes a new thing: `world:road`, `wb.profile`, or `lane:with`.
local function maker_of(edit, draft, callee, base, where)
  if base then
    local code = spell(edit, draft, base, where)
    code = type(code) == "string" and Style.code(references.to_module(draft, where()) .. ".get", code) or code
    return draft:style():write(code) .. ":with"
  elseif VALUE_KINDS[callee] then
    return references.to_module(draft, where()) .. "." .. callee
  end
  return (references.to_world(draft, where()) or locks.refuse "the scene's file has no name for its world")
    .. ":"
    .. callee
end

---@class editor.AddOptions
---@field before? editor.Thing It is to use the new thing, which therefore goes into its file, and before it.
---@field name? string What its local is named after. Default: its own name.
---@field base? editor.Thing The new thing is a variant of this one, made by `:with`.

---Adds a call. What it gives can be edited and referred to at once, and has a `key` for afterwards.
---@param edit editor.Edit
---@param callee string a kind of thing, or "ramp"
---@param keys table
---@param options? editor.AddOptions
---@return editor.Thing
function calls.add(edit, callee, keys, options)
  keys, options = values.copy(keys), options or {}
  local kind, is_member = callee == "ramp" and "road" or callee, not VALUE_KINDS[callee]
  local user = options.before and edit:subject(options.before)
  local path = user and user.draft.source.path or edit.document.path
  local draft = edit:draft(locks.demand(path, edit.run:file_lock(path)))
  local function previous()
    local needed = needed_calls(edit, draft, { keys, options.base })
    return placement.previous(draft.source, kind, is_member, needed, user and user:call())
      or locks.refuse("the file has no place for a new %s", kind)
  end
  local function where()
    return layout.after_statement(previous())
  end

  local maker = maker_of(edit, draft, callee, options.base, where)
  local code, style = Style.code(maker, spell(edit, draft, keys, where)), draft:style()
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
  local thing = { kind = kind, is_member = is_member, keys = keys, file = path, key = edit.document:new_key() }
  local all = values.rounded(keys)
  for key, value in pairs(options.base and edit:keys(options.base) or {}) do
    all[key] = all[key] == nil and values.copy(value) or all[key]
  end
  setmetatable(thing, values.Thing)
  edit:track(thing, all, draft:mark(assert(call).children[2].from))
  table.insert(edit.added, thing)
  edit.document.added[thing.key] = true
  return thing
end

---Rounding to three decimals would make another road of a curvature or of a cubic's coefficient.
local function with_all_digits(item)
  local is_small = math.type(item) == "float" and math.abs(item) < 1 and math.abs(item - values.rounded(item)) > NOISE
  return is_small and Style.code(("%.6g"):format(item)) or item
end

---Gives a call a table of literals in place of the expression that computes its keys.
---@param edit editor.Edit
---@param thing editor.Thing
function calls.write_out(edit, thing)
  local subject = edit:subject(thing)
  local code = spell(edit, subject.draft, values.copy(subject.keys, with_all_digits), function()
    return subject:call().from
  end)
  local call, source = subject:call(), subject.draft.source
  local argument = call.arguments[#call.arguments]
  local taken = argument.from - source:line_around(argument.from) + 1
  local text = subject.draft:style():write(code, source:indent_at(argument.from), taken)
  subject.draft:apply { source:splice(argument.from, argument.to, text) }
end

---Deletes what stands on a road, and takes the road out of the keys of all else.
local function release(edit, thing, other)
  local function is_there()
    return not edit.subjects[other] or edit.subjects[other].anchor()
  end
  while is_there() do
    local path = values.path_to(edit:keys(other), thing)
    if not path then
      return
    elseif path[1] == "road" or path[1] == "leaves" or path[1] == "joins" then
      return edit:delete(other)
    end
    local steps = #path
    while steps > 1 and math.type(path[steps]) ~= "integer" do
      steps = steps - 1
    end
    local is_last = steps == 2 and #edit:keys(other)[path[1]] == 1
    edit:remove(other, values.subpath(path, is_last and 1 or steps))
  end
end

---Where the script reads a later item of a list by its number, which would mean another item without this field.
---@param field editor.Node
---@return editor.Node?
local function find_shifted_use(field)
  local list = field.parent --[[@as editor.Node]]
  local slots = assert(literals.container(list)).slots
  for _, member in ipairs(#field.children == 1 and field.source:find "member" or {}) do
    local holder, index = table.unpack(member.children)
    local slot = index.kind == "number" and literals.follow(holder) == list and slots[literals.scalar(index)]
    if slot and slot.parent.index >= field.index then
      return member
    end
  end
end

---Deletes a thing's call. A road takes along the paint, models, lots and ramps on it, and leaves its junctions.
---@param edit editor.Edit
---@param thing editor.Thing
function calls.delete(edit, thing)
  local subject = edit:subject(thing)
  if subject.thing.kind == "road" and subject:call().parent.kind ~= "block" then
    for _, others in ipairs { edit.run:list "", edit.added } do
      for _, other in ipairs(others) do
        release(edit, subject.thing, other)
      end
    end
  end
  local call = subject:call()
  local holder, declaration = assert(call.parent), call.target
  if holder.kind == "field" then
    local use = find_shifted_use(holder)
    if use then
      error(locks.at(use, "%s would no longer be the same thing", locks.quote(use)), 0)
    end
    return subject.draft:apply(layout.remove_field(holder))
  elseif declaration and declaration.kind == "declaration" and declaration.uses[1] then
    error(locks.at(declaration.uses[1], "`%s` is still used", declaration.text), 0)
  elseif holder.kind ~= "block" and not (declaration and #holder.children == 2) then
    local whole = holder.kind == "arguments" and holder.parent or holder
    error(locks.at(call, "its call is part of %s", locks.quote(whole)), 0)
  end
  subject.draft:apply { layout.remove_statement(holder.kind == "block" and call or holder) }
end

return calls
