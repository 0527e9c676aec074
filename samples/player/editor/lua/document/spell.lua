-- Puts code in the place of each thing in a value: its variable, its defined name, or failing those a call that makes
-- its like.
local Style = require "editor.document.style"
local locks = require "editor.document.locks"
local plan = require "editor.plan"
local references = require "editor.document.references"
local values = require "editor.document.values"

-- Metres. A road whose points are this near to the origin on average lies in no direction from it.
local CENTRE_RADIUS = 40

---What a thing's variable is named after. A road with no name is called by its shape, or by where it lies.
local function name_for(kind, keys)
  local points = kind == "road" and not keys.name and keys.points
  if not points or not points[1] then
    return keys.name
  elseif keys.closed then
    return "ring"
  end
  local x, z = 0, 0
  for _, point in ipairs(points) do
    point = type(point[1]) == "table" and point[1] or point
    x, z = x + point[1] / #points, z + point[#point] / #points
  end
  if math.max(math.abs(x), math.abs(z)) > CENTRE_RADIUS then
    return plan.compass_point(plan.yaw { x = x, z = z }) .. " road"
  end
end

local spell

local function spell_thing(edit, draft, thing, where)
  thing = thing.kind ~= "other" and edit:present(thing) or locks.refuse "it has a value that cannot be written out"
  local call = edit:find_call(thing)
  local text = call and references.name_call(call, draft, where(), name_for(thing.kind, edit:keys(thing)))
  if text then
    return Style.code(text)
  elseif thing.name then
    return thing.name
  elseif call and call.source == draft.source and call.to > where() and (thing.is_member or call.target) then
    error(locks.at(call, "this %s is made later in the file than the call that is to use it", thing.kind), 0)
  elseif thing.is_member then
    error({ reason = ("no variable holds this %s"):format(thing.kind), file = thing.file, line = thing.line }, 0)
  end
  local keys = spell(edit, draft, thing.keys, where)
  return Style.code(references.to_module(draft, where()) .. "." .. thing.kind, keys)
end

---A value with code in place of each thing. It may give earlier calls their locals, which changes the draft.
---@param edit editor.Edit
---@param draft editor.Draft
---@param where fun(): integer? the byte at which the code is to stand
function spell(edit, draft, value, where)
  if values.is_thing(value) then
    return spell_thing(edit, draft, value, where)
  elseif values.is_reference(value) then
    local section = spell(edit, draft, value.mirror, where)
    return Style.code(references.to_module(draft, where()) .. ".mirror", section)
  elseif type(value) == "number" and value - value ~= 0 then
    locks.refuse("%s is no number to write", value)
  elseif type(value) ~= "table" or Style.is_code(value) then
    return value
  end
  local keys, spelt = {}, {}
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys, Style.precedes)
  for _, key in ipairs(keys) do
    spelt[spell(edit, draft, key, where)] = spell(edit, draft, value[key], where)
  end
  return spelt
end

return spell
