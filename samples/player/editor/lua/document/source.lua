-- The text of one Lua file with its syntax tree. It never changes: an edit makes a new one.
local syntax = require "editor.document.syntax"

---The kinds and their children are listed in syntax.h.
---@class editor.Node
---@field source editor.Source
---@field id integer
---@field kind string
---@field from integer Its first byte.
---@field to integer The byte after its last.
---@field text string
---@field line integer
---@field parent? editor.Node
---@field children editor.Node[]
---@field index integer Among its parent's children.
---@field declaration? editor.Node Of a name that is a local's.
---@field target? editor.Node What this value is assigned to.
---@field value? editor.Node Of a declaration whose local is assigned just once.
---@field assignments? integer Of a declaration.
---@field uses editor.Node[] Of a declaration.
---@field scope_from integer Of a declaration.
---@field scope_to integer
---@field separator? integer Where a field's comma or semicolon is.
---@field callee? string The last name of what a call calls: "road" in `world:road {}`.
---@field arguments editor.Node[] Of a call.

---@class editor.Source
---@field path string
---@field text string
---@field root editor.Node
---@field tree any
---@field nodes table<integer, editor.Node>
---@field calls? table<integer, editor.Node[]>
local Source = {}
Source.__index = Source

local function nodes_of(source, ids)
  for i, id in ipairs(ids) do
    ids[i] = source:node(id)
  end
  return ids
end

-- A node's fields that are worked out when they are first read.
local derived = {}

for _, link in ipairs { "parent", "declaration", "target", "value" } do
  local field = link .. "_id"
  derived[link] = function(node)
    return node[field] and node.source:node(node[field])
  end
end

function derived.text(node)
  return node.source.text:sub(node.from, node.to - 1)
end

function derived.line(node)
  return node.source:line_at(node.from)
end

function derived.children(node)
  local children = nodes_of(node.source, node.source.tree:children(node.id))
  for i, child in ipairs(children) do
    child.index = i
  end
  return children
end

function derived.index(node)
  return node.parent and node.parent.children and rawget(node, "index")
end

function derived.uses(node)
  return nodes_of(node.source, node.source.tree:uses(node.id))
end

function derived.arguments(node)
  return node.children[2].children
end

function derived.callee(node)
  local called = node.kind == "call" and node.children[1]
  -- As after `local section = wb.section`.
  local aliased = called and called.declaration and called.declaration.value
  if aliased and aliased.kind == "member" then
    called = aliased
  end
  if called and called.kind == "member" then
    called = called.children[2]
  end
  return called and (called.kind == "name" or called.kind == "key") and called.text or nil
end

local Node = {}

function Node.__index(node, key)
  local value = derived[key] and derived[key](node)
  node[key] = value
  return value
end

---Gives nil and a line if the text is no Lua.
---@param path string
---@param text string
---@return editor.Source?
---@return integer?
function Source.parse(path, text)
  local tree, line = syntax.parse(text)
  if not tree then
    return nil, line
  end
  local self = setmetatable({ path = path, text = text, tree = tree, nodes = {} }, Source)
  self.root = self:node(tree:root())
  return self
end

---@param id integer
---@return editor.Node
function Source:node(id)
  local node = self.nodes[id]
  if not node then
    node = self.tree:node(id)
    node.source, node.id = self, id
    self.nodes[id] = setmetatable(node, Node)
  end
  return node
end

---The nodes of a kind that start in a range of bytes, each after those within it.
---@param kind string
---@param from? integer
---@param to? integer
---@return editor.Node[]
function Source:find(kind, from, to)
  return nodes_of(self, self.tree:find(kind, from, to))
end

---The call whose arguments start at that byte.
---@param offset integer
---@return editor.Node?
function Source:call_at(offset)
  local arguments = self:find("arguments", offset, offset + 1)[1]
  return arguments and arguments.parent
end

---The calls that Lua may report as on a line, in the order in which they are made. Up to 5.4.5 that is the line on
---which a call starts, and from then on the one on which its arguments do.
---@param line integer
---@return editor.Node[]
function Source:calls_on(line)
  if not self.calls then
    self.calls = {}
    for _, arguments in ipairs(self:find "arguments") do
      local call = assert(arguments.parent)
      for number in pairs { [call.line] = true, [arguments.line] = true } do
        self.calls[number] = self.calls[number] or {}
        table.insert(self.calls[number], call)
      end
    end
  end
  return self.calls[line] or {}
end

---The local that a name would mean at that byte.
---@param name string
---@param offset integer
---@return editor.Node?
function Source:local_at(name, offset)
  local found
  for _, declaration in ipairs(self:find("declaration", 1, offset)) do
    if declaration.scope_from <= offset and offset <= declaration.scope_to and declaration.text == name then
      found = declaration
    end
  end
  return found
end

---The statement of the file's own block in which a node lies.
---@param node editor.Node
---@return editor.Node
function Source:statement_of(node)
  while node.parent ~= self.root do
    node = assert(node.parent)
  end
  return node
end

---@param offset integer
---@return integer
function Source:line_at(offset)
  return self.tree:line_at(offset)
end

---Past the last line, it gives the end of the code.
---@param line integer
---@return integer
function Source:line_start(line)
  return self.tree:line_start(line)
end

---Where the line with that byte starts, where its line break does, and where the next line does.
---@param offset integer
---@return integer, integer, integer
function Source:line_around(offset)
  local line = self:line_at(offset)
  local start, following = self:line_start(line), self:line_start(line + 1)
  return start, math.min(self.text:find("[\r\n]", start) or following, following), following
end

---The blanks with which the line with that byte begins.
---@param offset integer
---@return string
function Source:indent_at(offset)
  return self.text:match("^[ \t]*", (self:line_around(offset)))
end

---@param offset integer
---@return boolean
function Source:starts_line(offset)
  return self:line_around(offset) + #self:indent_at(offset) == offset
end

---@param line integer
---@return boolean
function Source:is_blank(line)
  return line >= 1 and not self.text:sub(self:line_start(line), self:line_start(line + 1) - 1):find "%S"
end

---Where the line ends, if only blanks and comments follow the byte before `offset`.
---@param offset integer
---@return integer?
function Source:end_of_line(offset)
  local text = self.text
  while true do
    offset = text:match("^[ \t]*()", offset)
    local level = text:match("^%-%-%[(=*)%[", offset)
    if not level then
      local _, stop = self:line_around(offset)
      return (offset >= stop or text:find("^%-%-", offset)) and stop or nil
    end
    offset = select(2, text:find("]" .. level .. "]", offset + #level + 4, true)) + 1
  end
end

---@param node editor.Node
---@return boolean
function Source:is_one_line(node)
  return node.line == self:line_at(node.to - 1)
end

---@param from integer
---@param to integer
---@param new string
---@return editor.Splice
function Source:splice(from, to, new)
  return { at = from, old = self.text:sub(from, to - 1), new = new }
end

return Source
