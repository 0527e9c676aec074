-- How a file can refer to the module, to the world, and to a thing that a call has made.
local Style = require "editor.document.style"
local literals = require "editor.document.literals"

local references = {}

local MAX_STEPS = 8
local MAX_NAME_LENGTH = 24
local WORLD_METHODS = { road = true, terrain = true, sky = true, place = true, water = true, import = true }

---A way to reach a value: from a local, from a global, or from what its file returns; and then by some members.
---@class editor.Address
---@field declaration? editor.Node
---@field global? string
---@field members string Such as ".street".

local function gather(node, members, found, steps)
  local parent, target = node.parent, node.target
  if steps > MAX_STEPS then
    return
  end
  while target and target.kind == "member" and target.children[2].kind == "key" do
    target, members = target.children[1], "." .. target.children[2].text .. members
  end
  local declaration = target and (target.kind == "declaration" and target or target.declaration)
  if declaration and declaration.value then
    found[#found + 1] = { declaration = declaration, members = members }
    for _, use in ipairs(declaration.uses) do
      gather(use, members, found, steps + 1)
    end
  elseif target and target.kind == "name" and not declaration then
    found[#found + 1] = { global = target.text, members = members }
  elseif parent.kind == "field" and parent.children[1].kind == "key" then
    gather(parent.parent, "." .. parent.children[1].text .. members, found, steps + 1)
  elseif parent.kind == "return" and parent.parent == node.source.root and node.index == 1 then
    found[#found + 1] = { members = members }
  elseif parent.kind == "arguments" and parent.parent.callee == "define" then
    gather(parent.parent, members, found, steps + 1)
  end
end

---The name of the module that a call requires, if it is such a call.
local function required_by(call)
  local argument = call.callee == "require" and call.arguments[1]
  return argument and argument.kind == "string" and literals.scalar(argument) or nil
end

local function is_module(name, path)
  local stem = name:gsub("%.", "/")
  for _, ending in ipairs { "/" .. stem .. ".lua", "/" .. stem .. "/init.lua" } do
    if ("/" .. path):sub(-#ending) == ending then
      return true
    end
  end
  return false
end

---An expression that gives, at a byte of a file, what a call in that file or another has made.
---@param call editor.Node
---@param source editor.Source
---@param offset integer
---@return string?
function references.to_call(call, source, offset)
  local addresses = {}
  gather(call, "", addresses, 0)
  local is_here = call.source == source
  for _, address in ipairs(addresses) do
    local declaration = address.declaration
    if declaration then
      if is_here and call.to <= offset and source:local_at(declaration.text, offset) == declaration then
        return declaration.text .. address.members
      end
    elseif address.global then
      if (not is_here or call.to <= offset) and not source:local_at(address.global, offset) then
        return address.global .. address.members
      end
    elseif not is_here then
      for _, each in ipairs(source:find("call", 1, offset)) do
        local name = required_by(each)
        local module = name and is_module(name, call.source.path) and references.to_call(each, source, offset)
        if module then
          return module .. address.members
        end
      end
    end
  end
end

---What the file calls the `wayberm` module.
---@param draft editor.Draft
---@param offset integer
---@return string
function references.to_module(draft, offset)
  local source = draft.source
  for _, call in ipairs(source:find("call", 1, offset)) do
    local name = required_by(call) == "wayberm" and references.to_call(call, source, offset)
    if name then
      return name
    end
  end
  return ("require(%s)"):format(draft:style():quoted "wayberm")
end

---Whether a call is a statement, after which a byte lies in the same block.
local function is_statement_before(call, offset)
  local block = call.parent
  return block.kind == "block" and call.to <= offset and (offset <= block.to or block == call.source.root)
end

---A name that the file does not use yet.
---@param source editor.Source
---@param wish any a thing's name, if it has one
---@param kind string
---@return string
function references.new_name(source, wish, kind)
  local taken = {}
  for _, node_kind in ipairs { "declaration", "name" } do
    for _, node in ipairs(source:find(node_kind)) do
      taken[node.text] = true
    end
  end
  local stem = type(wish) == "string" and wish:lower():gsub("'", ""):gsub("[^a-z0-9]+", "_"):match "^_?(.-)_?$" or ""
  if wish and wish:find "[\128-\255]" or #stem > MAX_NAME_LENGTH or stem == "" then
    stem = kind
  elseif not Style.is_name(stem) then
    stem = kind .. "_" .. stem
  elseif taken[stem] and stem:sub(-#kind) ~= kind and not taken[stem .. "_" .. kind] then
    stem = stem .. "_" .. kind
  end
  local name, number = stem, 1
  while taken[name] or _G[name] do
    number = number + 1
    name = stem .. "_" .. number
  end
  return name
end

---As `to_call`, but a call that is a statement of this file is given a local if it needs one.
---@param call editor.Node
---@param draft editor.Draft
---@param offset integer
---@param wish any
---@return string?
function references.name_call(call, draft, offset, wish)
  local source = draft.source
  if call.source ~= source or not is_statement_before(call, offset) then
    return references.to_call(call, source, offset)
  end
  local name = references.new_name(source, wish, call.callee or "thing")
  draft:apply { source:splice(call.from, call.from, "local " .. name .. draft:style().equals) }
  return name
end

---What the file calls its world.
---@param draft editor.Draft
---@param offset integer
---@return string?
function references.to_world(draft, offset)
  local source = draft.source
  local calls = source:find("call", 1, offset)
  for _, call in ipairs(calls) do
    if call.callee == "world" then
      return references.name_call(call, draft, offset) or source:local_at("world", offset) and "world"
    end
  end
  -- Another file has made it.
  for _, call in ipairs(calls) do
    local receiver = WORLD_METHODS[call.callee] and call.children[1].children[1]
    if receiver and receiver.kind == "name" and source:local_at(receiver.text, offset) == receiver.declaration then
      return receiver.text
    end
  end
  return source:local_at("world", offset) and "world"
end

return references
