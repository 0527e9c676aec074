-- The splices that add, remove and reorder the fields of a table and the statements of a block. Commas and line
-- breaks follow those around them, and no comment outside what is removed is lost.
local layout = {}

-- A table on one line is broken or unfolded only when that line grows past this.
layout.MAX_WIDTH = 120

---@param field editor.Node
local function end_with_separator(field)
  return field.separator and field.separator + 1 or field.to
end

---Where a field's last line ends, if no other code shares its lines.
---@param field editor.Node
local function end_of_own_lines(field)
  return field.source:starts_line(field.from) and field.source:end_of_line(end_with_separator(field)) or nil
end

---A comma, or a semicolon where a table has those.
local function separator_in(node)
  local first = node.children[1]
  return first and first.separator and node.source.text:sub(first.separator, first.separator) or ","
end

local function line_width(source, offset)
  local start, stop = source:line_around(offset)
  return stop - start
end

---A point stays on one line.
---@param node editor.Node a table with a field
local function is_point(node)
  return node.children[1].children[1].kind == "number"
end

---Writes a field, given its line's indent and how many columns are taken; or with neither, on one line.
---@alias editor.FieldWriter fun(indent?: string, taken?: integer): string

local function insert_first(style, node, write)
  local source, inside = node.source, node.text:sub(2, -2)
  if not inside:find "[\r\n]" then
    local blanks = inside:match "^[ \t]*"
    local text = style.padding .. write() .. (blanks == inside and style.padding or " ")
    return { source:splice(node.from + 1, node.from + 1 + #blanks, text) }
  end
  local indent, at = source:indent_at(node.from) .. style.indent, source:end_of_line(node.from + 1) or node.from + 1
  local text = style.newline .. indent .. write(indent, #indent + 1) .. (style.trailing_comma and "," or "")
  return { source:splice(at, at, text) }
end

---@param style editor.Style
---@param node editor.Node a table
---@param index integer the place that the new field is to have among all of them
---@param write editor.FieldWriter
---@param may_break? boolean A table on one line goes on in the next, if the field makes that line too long.
---@return editor.Splice[]
function layout.insert_field(style, node, index, write, may_break)
  local source, previous, following = node.source, node.children[index - 1], node.children[index]
  local neighbour, separator = previous or following, separator_in(node)
  if not neighbour then
    return insert_first(style, node, write)
  end
  local indent = source:indent_at(neighbour.from)
  local overflows = not source:is_one_line(node) and line_width(source, neighbour.to) + #write() + 2 > style.width
  local has_own_line = end_of_own_lines(neighbour) or overflows and source:line_at(node.from) < neighbour.line
  local at = source:end_of_line(previous and end_with_separator(previous) or node.from + 1)
  if has_own_line and at then
    local text = style.newline .. indent .. write(indent, #indent + 1)
    if previous and not previous.separator then
      return { source:splice(previous.to, previous.to, separator), source:splice(at, at, text) }
    end
    return { source:splice(at, at, text .. separator) }
  end
  local gap = has_own_line and style.newline .. indent or style.gap
  local is_too_long = line_width(source, neighbour.to) + #separator + #gap + #write() > layout.MAX_WIDTH
  if may_break and previous and is_too_long and not has_own_line and not is_point(node) then
    gap = style.newline .. indent .. style.indent
  end
  if previous then
    return { source:splice(previous.to, previous.to, separator .. gap .. write()) }
  end
  return { source:splice(following.from, following.from, write() .. separator .. gap) }
end

---Removes a range of code, with its lines if it has them to itself.
local function remove_range(source, from, to)
  local start = source:line_around(from)
  local _, stop, following = source:line_around(to)
  local after_blanks = math.min(source.text:match("^[ \t]*()", to), stop)
  if after_blanks < stop then
    return source:splice(from, after_blanks, "")
  elseif source:starts_line(from) then
    return source:splice(start, following, "")
  end
  return source:splice(from - #source.text:sub(start, from - 1):match "[ \t]*$", to, "")
end

---@param field editor.Node
---@return editor.Splice[]
function layout.remove_field(field)
  local source, node = field.source, field.parent --[[@as editor.Node]]
  local previous, stop = node.children[field.index - 1], end_with_separator(field)
  local function is_bare(from, to)
    return not source.text:sub(from, to - 1):find "[^%s,;]"
  end
  if #node.children == 1 and is_bare(node.from + 1, field.from) and is_bare(field.to, node.to - 1) then
    return { source:splice(node.from + 1, node.to - 1, "") }
  elseif previous and not field.separator and is_bare(previous.to, field.from) and not end_of_own_lines(field) then
    return { source:splice(previous.to, field.to, "") }
  end
  local splices = {}
  if previous and not field.separator then
    splices[1] = source:splice(previous.separator, previous.separator + 1, "")
  end
  if is_bare(field.to, stop) then
    splices[#splices + 1] = remove_range(source, field.from, stop)
  else
    splices[#splices + 1] = source:splice(field.from, field.to, "")
    splices[#splices + 1] = source:splice(stop - 1, stop, "")
  end
  return splices
end

---Gives each of some fields the text of another. Where they have lines of their own, their comments go along.
---@param fields editor.Node[]
---@param origins editor.Node[] for each, the one whose text it gets
---@return editor.Splice[]
function layout.reorder_fields(fields, origins)
  local source, splices, have_own_lines = fields[1].source, {}, true
  for _, field in ipairs(fields) do
    have_own_lines = have_own_lines and end_of_own_lines(field) ~= nil
  end
  for i, field in ipairs(fields) do
    local origin = origins[i]
    splices[#splices + 1] = source:splice(field.from, field.to, origin.text)
    if have_own_lines then
      local comment = source.text:sub(end_with_separator(origin), end_of_own_lines(origin) - 1)
      splices[#splices + 1] = source:splice(end_with_separator(field), assert(end_of_own_lines(field)), comment)
    end
  end
  return splices
end

---Gives each field of a table on one line a line of its own.
---@param style editor.Style
---@param node editor.Node
---@return editor.Splice[]
function layout.unfold(style, node)
  local source, splices, last = node.source, {}, node.children[#node.children]
  local indent = source:indent_at(node.from)
  local function break_before(offset, text)
    local from = offset
    while source.text:find("^[ \t]", from - 1) do
      from = from - 1
    end
    splices[#splices + 1] = source:splice(from, offset, text)
  end
  for _, field in ipairs(node.children) do
    break_before(field.from, style.newline .. indent .. style.indent)
  end
  if style.trailing_comma and not last.separator then
    splices[#splices + 1] = source:splice(last.to, last.to, separator_in(node))
  end
  break_before(node.to - 1, style.newline .. indent)
  return splices
end

---The outermost table around a node that could be unfolded to shorten its line, if that is too long.
---@param node editor.Node a table
---@return editor.Node?
function layout.table_to_unfold(node)
  local source, found = node.source, nil
  if line_width(source, node.from) <= layout.MAX_WIDTH then
    return nil
  end
  while node.kind ~= "block" and source:is_one_line(node) do
    found = node.kind == "table" and node.children[1] and not is_point(node) and node or found
    node = assert(node.parent)
  end
  return found
end

local function end_of_statement(statement)
  return statement.source.text:match("^[ \t]*;()", statement.to) or statement.to
end

---Where a statement that is to follow another begins.
---@param previous editor.Node
---@return integer
function layout.after_statement(previous)
  return previous.source:end_of_line(end_of_statement(previous)) or end_of_statement(previous)
end

---@param style editor.Style
---@param previous editor.Node the statement that it is to follow
---@param text string
---@param joins_previous boolean no blank line parts it from the one before
---@return editor.Splice splice
---@return integer offset where the text will start
function layout.insert_statement(style, previous, text, joins_previous)
  local source, at = previous.source, layout.after_statement(previous)
  local indent = source:indent_at(previous.from)
  local lead, tail = style.newline:rep(joins_previous and 1 or 2) .. indent, ""
  if not source:end_of_line(at) or not joins_previous and not source:is_blank(source:line_at(at) + 1) then
    tail = style.newline
  end
  return source:splice(at, at, lead .. text .. tail), at + #lead
end

---@param statement editor.Node
---@return editor.Splice
function layout.remove_statement(statement)
  local source = statement.source
  local splice = remove_range(source, statement.from, end_of_statement(statement))
  local stop, following = splice.at + #splice.old, source:line_at(statement.to) + 1
  local takes_lines = splice.at == source:line_start(statement.line) and stop == source:line_start(following)
  -- Of the blank lines on its two sides, one goes too.
  if takes_lines and source:is_blank(statement.line - 1) and source:is_blank(following) then
    return source:splice(source:line_start(statement.line - 1), stop, "")
  end
  return splice
end

return layout
