-- Where in a file a new call goes: with the others of its kind, after all that it refers to, and before what is to
-- use it.
local Run = require "editor.document.run"

local placement = {}

---The call that a statement is, or gives a name to.
---@param statement editor.Node
---@return editor.Node?
function placement.call_of(statement)
  local value = statement.kind == "local" and statement.children[#statement.children] or statement
  return value.kind == "call" and value or nil
end

---Whether a statement sets the view or the sky, or returns, as those do with which a scene ends.
local function is_closing(statement)
  local target = statement.kind == "assignment" and statement.children[1].text
  return statement.kind == "return" or statement.callee == "sky" or target and target:find "^[%w_]+%.camera%f[%W]"
end

---Whether a call is made while its statement of the file's own block runs.
local function is_immediate(call)
  local node = call
  while node and node.kind ~= "function" do
    node = node.parent
  end
  return not node
end

---The statement of the file's own block that the new one is to follow.
---@param source editor.Source
---@param kind string
---@param is_member boolean
---@param needed editor.Node[] the calls that it refers to
---@param user? editor.Node a call that is to refer to it
---@return editor.Node?
function placement.previous(source, kind, is_member, needed, user)
  local statements, calls = source.root.children, source:find "call"
  local last, first = #statements, 1
  while statements[last] and is_closing(statements[last]) do
    last = last - 1
  end
  if user then
    last = math.min(last, source:statement_of(user).index - 1)
  end
  local peer
  for _, call in ipairs(calls) do
    local is_peer = call.callee ~= "with" and Run.makes(call, kind, is_member)
    if not is_member and Run.makes(call, "road", true) then
      -- Any road may come to use it.
      last = math.min(last, source:statement_of(call).index - 1)
    elseif is_peer and source:statement_of(call).index <= last then
      peer = is_immediate(call) and source:statement_of(call).index or nil
    elseif is_member and call.callee == "world" then
      first = math.max(first, source:statement_of(call).index)
    end
  end
  for _, call in ipairs(needed) do
    first = math.max(first, source:statement_of(call).index)
  end
  local previous = statements[math.max(first, math.min(peer or last, last))]
  return previous and previous.kind ~= "return" and previous or nil
end

return placement
