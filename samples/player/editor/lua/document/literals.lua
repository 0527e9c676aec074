-- Finds the literal that a value came from, or says why there is none.
local locks = require "editor.document.locks"
local syntax = require "editor.document.syntax"
local values = require "editor.document.values"

local literals = {}

-- Locals may be defined by each other in a circle.
local MAX_STEPS = 32

local SCALARS = { number = true, string = true, constant = true }
local MAKERS = { mirror = true, get = true, with = true, section = true, profile = true, material = true, model = true }

---The value of a number, a string, a constant or a key.
---@param node editor.Node
function literals.scalar(node)
  local text = node.text
  if node.kind == "key" then
    return text
  end
  local number = node.kind == "number" and tonumber(text)
  if number then
    return number
  end
  -- Just one literal, in no environment: Lua knows its escapes best.
  local chunk = load("return " .. syntax.mend(text), "=literal", "t", {})
  return chunk and chunk()
end

---A table's constructor, or a call of wb.vec3.
---@class editor.Container
---@field node editor.Node
---@field slots table<any, editor.Node> The expression for each key that is known from the text.
---@field count integer Of its values with no key.
---@field is_open boolean It may make more keys than those.

local containers = setmetatable({}, { __mode = "k" })

---@param node editor.Node
---@return editor.Container?
function literals.container(node)
  local is_vector = node.callee == "vec3" and #node.arguments == 3
  if containers[node] or node.kind ~= "table" and not is_vector then
    return containers[node]
  end
  local container = { node = node, slots = {}, count = 0, is_open = false }
  for _, field in ipairs(is_vector and node.arguments or node.children) do
    local key, slot = nil, field
    if not is_vector then
      key, slot = field.children[#field.children - 1], field.children[#field.children]
    end
    if not key then
      container.count = container.count + 1
      container.slots[container.count] = slot
      local may_spread = slot.kind == "call" or slot.kind == "operation" and slot.text == "..."
      container.is_open = container.is_open or may_spread and field.index == #field.parent.children
    elseif (key.kind == "key" or SCALARS[key.kind]) and literals.scalar(key) ~= nil then
      container.slots[literals.scalar(key)] = slot
    else
      container.is_open = true
    end
  end
  containers[node] = container
  return container
end

---Looks through brackets, locals that are assigned once, and the members of tables that such locals hold.
---@param node editor.Node
---@param steps? integer
---@return editor.Node
function literals.follow(node, steps)
  steps = (steps or 0) + 1
  local behind
  if steps > MAX_STEPS then
    return node
  elseif node.kind == "name" then
    behind = node.declaration and node.declaration.value
  elseif node.kind == "operation" then
    behind = #node.children == 1 and node.children[1].from > node.from and node.text:find "^%(" and node.children[1]
  elseif node.kind == "member" and (node.children[2].kind == "key" or SCALARS[node.children[2].kind]) then
    local holder = literals.follow(node.children[1], steps + steps)
    behind = holder.kind == "table" and literals.container(holder).slots[literals.scalar(node.children[2])]
  end
  return behind and literals.follow(behind, steps) or node
end

---Whether all that is literal in an expression is so in a value. What is computed agrees with anything.
---@param node editor.Node
---@return boolean
function literals.agrees(node, value)
  node = literals.follow(node)
  if SCALARS[node.kind] then
    return literals.scalar(node) == value
  end
  local container = literals.container(node)
  if not container then
    return true
  elseif not values.is_table(value) then
    return false
  end
  for key, slot in pairs(container.slots) do
    if not literals.agrees(slot, value[key]) then
      return false
    end
  end
  for key in pairs(value) do
    if not container.slots[key] and not container.is_open then
      return false
    end
  end
  return true
end

---Whether an expression just names a thing or makes one, so that another may take its place.
local function is_plain_reference(node)
  while node.kind == "member" and node.children[2].kind == "key" do
    node = node.children[1]
  end
  if node.kind == "name" then
    return not node.declaration or node.declaration.value ~= nil
  end
  return MAKERS[node.callee] or false
end

---The node to rewrite so that a slot, which gives `old`, gives `new`; or nil and a lock. A number that has a name is
---rewritten where it is named, for all its uses. Anything else is, only if this is its one use.
---@param slot editor.Node
---@return editor.Node?
---@return editor.Lock?
function literals.replaceable(slot, old, new)
  local literal = literals.follow(slot)
  if SCALARS[literal.kind] then
    local declaration = slot.declaration
    local is_only_use = declaration and declaration.value == literal and #declaration.uses == 1
    local are_numbers = type(old) == "number" and type(new) == "number"
    return (are_numbers or is_only_use and type(new) ~= "table") and literal or slot
  elseif literals.container(literal) or values.is_reference(old) and is_plain_reference(slot) then
    return slot
  end
  return nil, locks.computed(literal)
end

---How far a path leads in the text.
---@class editor.Place
---@field container editor.Container The last on the way.
---@field depth integer How many of the path's steps lead to that.
---@field slot? editor.Node What it has for the next step, which is the last if there is a slot.

---Walks a path of one step or more from a call's table. Where it meets something computed, it gives a lock as well.
---@param container editor.Container
---@param path editor.Path
---@return editor.Place
---@return editor.Lock?
function literals.walk(container, path)
  for depth = 0, #path - 1 do
    local place = { container = container, depth = depth, slot = container.slots[path[depth + 1]] }
    if depth == #path - 1 or not place.slot then
      return place
    end
    local inner = literals.follow(place.slot)
    local following = literals.container(inner)
    if not following then
      local lock = SCALARS[inner.kind] and locks.at(inner, "%s is no table", locks.quote(inner))
      return place, lock or locks.computed(inner)
    end
    container = following
  end
  error "a path must have a step"
end

return literals
