-- Learns how a file is laid out, and writes values in the same way. Where a file shows nothing, it is as the samples.
local layout = require "editor.document.layout"
local syntax = require "editor.document.syntax"
local values = require "editor.document.values"

---@class editor.Style
---@field newline string
---@field indent string One level.
---@field quote string
---@field padding string Inside the braces of a table on one line.
---@field gap string After a comma.
---@field equals string With its blanks.
---@field trailing_comma boolean In a table of several lines.
---@field open string Between a function and its table: " ", "" or "(".
---@field width integer The longest that a line should be.
local Style = {}
Style.__index = Style

---Code that stands for a value: `text`, or a call of `text` with an `argument`.
---@class editor.Code
---@field text string
---@field argument any
---@field is_unfolded? boolean Its table has a line for each key, even if one line would hold them all.

local Code = {}

-- A habit is judged by so many of the file's last nodes.
local SAMPLE_SIZE = 60
local USUAL_WIDTH = 100
-- A list of more plain points than this fills its lines, and a shorter one has a line for each.
local MAX_POINTS_ONE_BY_ONE = 12

-- The order in which a person would write keys. Those that are not here stand at the star, in alphabetical order.
local ORDER = [[
  name role insert remove replace material model light profile road from to direction after leaves joins at position s
  side offset between symbol text fill control every frontage width depth setback * left center right points outline
  surfaces shapes markings repeats lanes priority arms forbid phases stretches
]]

local RANKS = {}
for at, key in ORDER:gmatch "()(%S+)" do
  RANKS[key] = at
end

local ESCAPES = { ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t", ["\\"] = "\\\\" }

---What `habit` says most often of the last nodes of a kind.
local function commonest(source, kind, usual, habit)
  local ids, votes, best = source.tree:find(kind), { [usual] = 0 }, usual
  for i = #ids, math.max(1, #ids - SAMPLE_SIZE), -1 do
    local vote = habit(source:node(ids[i]))
    if vote ~= nil then
      votes[vote] = (votes[vote] or 0) + 1
      if votes[vote] > votes[best] then
        best = vote
      end
    end
  end
  return best
end

---@param source editor.Source
---@return editor.Style
function Style.of(source)
  local text = source.text
  local function between(from, to, pattern)
    return text:sub(from, to - 1):match(pattern)
  end
  local function is_unfolded(node)
    return node.children[1] and source:starts_line(node.children[1].from)
  end

  local self = setmetatable({ width = USUAL_WIDTH }, Style)
  self.newline = text:match "\r?\n" or text:match "\r" or "\n"
  self.indent = commonest(source, "table", text:match "[\r\n](\t)" or text:match "[\r\n]( +)%S" or "  ", function(node)
    return is_unfolded(node)
        and source:indent_at(node.children[1].from):sub(#source:indent_at(node.from) + 1):match ".+"
      or nil
  end)
  self.quote = commonest(source, "string", '"', function(node)
    return node.text:match "^['\"]"
  end)
  self.gap = commonest(source, "field", " ", function(node)
    return node.separator and text:match("^.( ?)[^%s}]", node.separator)
  end)
  self.equals = commonest(source, "field", " = ", function(node)
    return node.children[2] and between(node.children[1].to, node.children[2].from, "^ ?= ?$")
  end)
  self.padding = commonest(source, "table", self.equals == "=" and "" or " ", function(node)
    return node.children[1] and between(node.from, node.children[1].from, "^{( ?)$")
  end)
  self.trailing_comma = commonest(source, "table", true, function(node)
    if is_unfolded(node) then
      return node.children[#node.children].separator ~= nil
    end
  end)
  self.open = commonest(source, "arguments", " ", function(node)
    local only = #node.children == 1 and node.children[1]
    return only and only.kind == "table" and between(node.parent.children[1].to, only.from, "^[ (]?$") or nil
  end)
  for from, to in text:gmatch "()[^\r\n]+()" do
    if to - from > USUAL_WIDTH then
      self.width = layout.MAX_WIDTH
      break
    end
  end
  return self
end

---@param text string
---@param argument? any
---@return editor.Code
function Style.code(text, argument)
  return setmetatable({ text = text, argument = argument }, Code)
end

---@return boolean
function Style.is_code(value)
  return getmetatable(value) == Code
end

---@param text string
---@return boolean
function Style.is_name(text)
  return text:find "^[A-Za-z_][A-Za-z0-9_]*$" ~= nil and load("local " .. text) ~= nil
end

---Whether a person would write key `a` before key `b`.
---@return boolean
function Style.precedes(a, b)
  local rank_a, rank_b = RANKS[a] or RANKS["*"], RANKS[b] or RANKS["*"]
  if rank_a ~= rank_b then
    return rank_a < rank_b
  elseif type(a) == "number" and type(b) == "number" then
    return a < b
  end
  return (type(a) == "table" and a.text or tostring(a)) < (type(b) == "table" and b.text or tostring(b))
end

---@param text string
---@param quote? string
---@return string
function Style:quoted(text, quote)
  quote = quote or self.quote
  -- A file is UTF-8, so bytes that are not can only be written as escapes.
  local unsafe = syntax.mend(text) == text and "[\0-\31\127\\" or "[\0-\31\127-\255\\"
  local escaped = text:gsub(unsafe .. quote .. "]", function(character)
    return ESCAPES[character] or character == quote and "\\" .. quote or ("\\%03d"):format(character:byte())
  end)
  return quote .. escaped .. quote
end

---A key with its equals sign.
---@return string
function Style:key(key)
  return (type(key) == "string" and Style.is_name(key) and key or "[" .. self:write(key) .. "]") .. self.equals
end

---A table's fields in their order, each as its key's text and its value.
local function fields_of(self, value)
  local fields, keys = {}, {}
  for i, item in ipairs(value) do
    fields[i] = { "", item }
  end
  for key in pairs(value) do
    if math.type(key) ~= "integer" or not fields[key] then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, Style.precedes)
  for _, key in ipairs(keys) do
    fields[#fields + 1] = { self:key(key), value[key] }
  end
  return fields
end

---Whether a value is a number, or a list of those.
local function is_numeric(value)
  for key, item in pairs(type(value) == "table" and value or { value }) do
    if type(key) ~= "number" or type(item) ~= "number" then
      return false
    end
  end
  return true
end

---A table on several lines.
local function unfolded(self, fields, indent)
  local inner, lines = indent .. self.indent, { "{" }
  local is_filled = #fields > MAX_POINTS_ONE_BY_ONE
  for _, field in ipairs(fields) do
    is_filled = is_filled and field[1] == "" and is_numeric(field[2])
  end
  for i, field in ipairs(fields) do
    local text = field[1] .. self:write(field[2], inner, #inner + #field[1] + 1)
    text = text .. ((i < #fields or self.trailing_comma) and "," or "")
    if is_filled and i > 1 and #lines[#lines] + #self.gap + #text <= self.width then
      lines[#lines] = lines[#lines] .. self.gap .. text
    else
      lines[#lines + 1] = inner .. text
    end
  end
  return table.concat(lines, self.newline) .. self.newline .. indent .. "}"
end

local function write_call(self, code, indent, taken)
  if not values.is_table(code.argument) or Style.is_code(code.argument) then
    return code.text .. "(" .. self:write(code.argument, indent, taken and taken + #code.text + 2) .. ")"
  end
  local head, tail = code.text .. self.open, self.open == "(" and ")" or ""
  taken = taken and (code.is_unfolded and self.width or taken + #head + #tail)
  return head .. self:write(code.argument, indent, taken) .. tail
end

---A value as code. With no `indent`, it is all on one line.
---@param indent? string of the line on which it starts
---@param taken? integer how many columns of that line are taken besides
---@return string
function Style:write(value, indent, taken)
  if type(value) == "number" then
    return values.numeral(value)
  elseif type(value) == "string" then
    return self:quoted(value)
  elseif type(value) ~= "table" then
    return tostring(value)
  elseif Style.is_code(value) then
    return value.argument == nil and value.text or write_call(self, value, indent, taken)
  end
  local fields, texts = fields_of(self, value), {}
  for i, field in ipairs(fields) do
    texts[i] = field[1] .. self:write(field[2])
  end
  if #fields == 0 then
    return "{}"
  end
  local line = "{" .. self.padding .. table.concat(texts, "," .. self.gap) .. self.padding .. "}"
  local fits = not indent or taken + #line <= self.width or #fields <= 4 and is_numeric(value)
  return fits and line or unfolded(self, fields, indent)
end

return Style
