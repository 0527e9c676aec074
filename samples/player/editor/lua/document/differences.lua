-- The fewest changes that turn one value into another, so that an edit touches no more text than it must.
local values = require "editor.document.values"

---@class editor.Difference
---@field action "put"|"insert"|"remove" To put nil is to remove a key.
---@field path editor.Path
---@field value any

local function is_kept(old, new)
  return values.equal(old, new) or values.equal(old, values.rounded(new))
end

local function length_of(list)
  local length = 0
  while list[length + 1] ~= nil do
    length = length + 1
  end
  return length
end

local function sorted_keys(old, old_length, new, new_length)
  local keys = {}
  for key in pairs(old) do
    keys[#keys + 1] = (math.type(key) ~= "integer" or key < 1 or key > old_length) and key or nil
  end
  for key in pairs(new) do
    keys[#keys + 1] = old[key] == nil and (math.type(key) ~= "integer" or key < 1 or key > new_length) and key or nil
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

local function compare(old, new, path, found)
  local function add(action, key, value)
    found[#found + 1] = { action = action, path = values.subpath(path, #path, key), value = value }
  end
  if is_kept(old, new) then
    return
  elseif not (values.is_table(old) and values.is_table(new)) then
    return add("put", nil, new)
  end

  -- Of the lists, `head` items at the start and `tail` at the end are paired; between them, some come or go.
  local old_length, new_length = length_of(old), length_of(new)
  local paired, head, tail = math.min(old_length, new_length), 0, 0
  if paired == 2 and old_length + new_length == 5 and type(old[1]) == "number" then
    tail = 1 -- A position gains or loses its height.
  else
    while head < paired and is_kept(old[head + 1], new[head + 1]) do
      head = head + 1
    end
    while tail < paired - head and is_kept(old[old_length - tail], new[new_length - tail]) do
      tail = tail + 1
    end
  end
  head = paired - tail
  for i = 1, paired do
    local index = i <= head and i or i + old_length - paired
    compare(old[index], new[i <= head and i or i + new_length - paired], values.subpath(path, #path, index), found)
  end
  for _, key in ipairs(sorted_keys(old, old_length, new, new_length)) do
    compare(old[key], new[key], values.subpath(path, #path, key), found)
  end
  for index = old_length - tail, head + 1, -1 do
    add("remove", index)
  end
  for index = head + 1, new_length - tail do
    add("insert", index, new[index])
  end
end

---In an order in which each path is right when its turn comes. Those that put a value are also right at the start.
---@param path editor.Path of the two values
---@return editor.Difference[]
return function(old, new, path)
  local found = {}
  compare(old, new, path, found)
  return found
end
