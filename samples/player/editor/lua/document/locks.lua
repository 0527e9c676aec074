-- Why something cannot be edited. While an edit is being put together, a lock is raised as an error.
local syntax = require "editor.document.syntax"

local locks = {}

---@class editor.Lock
---@field reason string
---@field file? string Where to look.
---@field line? integer

-- Of code that a reason quotes.
local MAX_QUOTED_BYTES = 40

---@param node editor.Node
---@param reason string a format
---@return editor.Lock
function locks.at(node, reason, ...)
  return { reason = reason:format(...), file = node.source.path, line = node.line }
end

---A node's code, cut short to fit in a message.
---@param node editor.Node
---@return string
function locks.quote(node)
  local text = syntax.mend(node.text):gsub("%s+", " ")
  if #text > MAX_QUOTED_BYTES then
    text = text:sub(1, utf8.offset(text, 0, MAX_QUOTED_BYTES) - 1) .. "..."
  end
  return "`" .. text .. "`"
end

---Why an expression that is no literal is locked.
---@param node editor.Node
---@return editor.Lock
function locks.computed(node)
  local declaration = node.declaration
  if not declaration then
    return locks.at(node, "the script computes it: %s", locks.quote(node))
  elseif declaration.parent.kind == "loop" then
    return locks.at(declaration, "`%s` is a loop's variable", node.text)
  elseif declaration.parent.kind == "function" then
    return locks.at(declaration, "`%s` is a function's parameter", node.text)
  elseif (declaration.assignments or 0) > 1 then
    return locks.at(declaration, "`%s` is assigned more than once", node.text)
  end
  return locks.at(declaration, "the script computes `%s`", node.text)
end

---Gives a value back, unless a lock comes with it.
---@param lock? editor.Lock
function locks.demand(value, lock)
  if lock then
    error(lock, 0)
  end
  return value
end

---@param reason string a format
function locks.refuse(reason, ...)
  error({ reason = reason:format(...) }, 0)
end

---@param lock editor.Lock
---@return string
function locks.explain(lock)
  return lock.line and lock.file ~= "" and ("%s:%d: %s"):format(lock.file, lock.line, lock.reason) or lock.reason
end

return locks
