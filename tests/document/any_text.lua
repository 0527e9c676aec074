-- What holds for any text, as tests/fuzz/document_fuzz.c tries it. The parser takes whatever Lua takes. Each way of
-- changing a table or a block then leaves Lua, with the fields in their new order, and can be undone to the byte.
local Draft = require "editor.document.draft"
local Source = require "editor.document.source"
local encoding = require "editor.document.encoding"
local layout = require "editor.document.layout"
local literals = require "editor.document.literals"
local patch = require "editor.document.patch"

local function is_lua(text)
  local code = text:gsub("^\xef\xbb\xbf", ""):gsub("^#[^\r\n]*", ""):gsub("[\0\x1a]+$", "")
  return load(code, "=text", "t") ~= nil
end

local function texts_of(nodes)
  local texts = {}
  for i, node in ipairs(nodes) do
    texts[i] = node.text
  end
  return texts
end

local function changed(source, splices)
  local draft = Draft.new(source)
  draft:apply(splices)
  assert(patch.apply(draft.source.text, patch.invert(draft.patch)) == source.text, "undo restores every byte")
  return draft.source
end

local function check_fields(node, splices, wanted)
  local source = changed(node.source, splices)
  assert(is_lua(source.text), "it stays Lua")
  local got = texts_of(source:find("table", node.from, node.from + 1)[1].children)
  assert(table.concat(got, "\0") == table.concat(wanted, "\0"), "it has the fields that it should")
end

local function try_table(style, node, choice)
  local fields = node.children
  local index, wanted = choice % (#fields + 1) + 1, texts_of(fields)
  table.insert(wanted, index, "new")
  check_fields(node, layout.insert_field(style, node, index, function()
    return "new"
  end), wanted)
  if #fields == 0 then
    return
  end
  index, wanted = choice % #fields + 1, texts_of(fields)
  table.remove(wanted, index)
  check_fields(node, layout.remove_field(fields[index]), wanted)
  if node.source:is_one_line(node) then
    check_fields(node, layout.unfold(style, node), texts_of(fields))
  end
  if index > 1 then
    wanted = texts_of(fields)
    wanted[1], wanted[index] = wanted[index], wanted[1]
    check_fields(node, layout.reorder_fields({ fields[1], fields[index] }, { fields[index], fields[1] }), wanted)
  end
  for _, slot in pairs(literals.container(node).slots) do
    literals.agrees(slot, { 1 })
    literals.replaceable(slot, 1, 2)
  end
end

--- A statement that starts with a bracket joins the one before it, which only the run of the scene can notice.
local function try_statement(style, statement)
  local source = statement.source
  local count, following = #source.root.children, source.root.children[statement.index + 1]
  if statement.kind == "return" or following and following.text:find "^%(" then
    return
  end
  local longer = changed(source, { (layout.insert_statement(style, statement, "new {}", false)) })
  assert(#longer.root.children == count + 1 and longer.root.children[statement.index + 1].text == "new {}")
  assert(#changed(source, { layout.remove_statement(statement) }).root.children == count - 1)
end

return function(bytes)
  local text = encoding.decode(bytes)
  encoding.encode(text, bytes)
  local source = Source.parse("any.lua", text)
  if not is_lua(text) then
    return
  end
  assert(source, "the parser takes what Lua takes")
  local style = Draft.new(source):style()
  local quoted = load("return " .. style:quoted(text))
  assert(quoted and quoted() == text, "a string gives its text back")

  local tables, statements = source:find "table", source.root.children
  for i = 1, math.min(#tables, 4) do
    try_table(style, tables[(#text + i) % #tables + 1], #text // i)
  end
  if #statements > 0 then
    try_statement(style, statements[#text % #statements + 1])
  end
end
