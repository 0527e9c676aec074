-- One file while it is being edited: its text so far, and the patch that has led there.
local Source = require "editor.document.source"
local Style = require "editor.document.style"
local patch = require "editor.document.patch"

---@class editor.Draft
---@field source editor.Source
---@field patch editor.Patch
---@field original editor.Source
---@field learnt? editor.Style
local Draft = {}
Draft.__index = Draft

---@param source editor.Source
---@return editor.Draft
function Draft.new(source)
  return setmetatable({ source = source, original = source, patch = {} }, Draft)
end

---@return editor.Style
function Draft:style()
  self.learnt = self.learnt or Style.of(self.original)
  return self.learnt
end

---Applies splices that were all made for the present text. Those at one byte keep their order.
---@param splices editor.Splice[]
function Draft:apply(splices)
  local order, pieces, taken, growth = {}, {}, 1, 0
  for i, splice in ipairs(splices) do
    order[splice] = i
  end
  table.sort(splices, function(a, b)
    return a.at < b.at or a.at == b.at and order[a] < order[b]
  end)
  local text = self.source.text
  for _, splice in ipairs(splices) do
    assert(splice.at >= taken, "splices must not overlap")
    if splice.old ~= splice.new then
      table.insert(pieces, text:sub(taken, splice.at - 1) .. splice.new)
      table.insert(self.patch, { at = splice.at + growth, old = splice.old, new = splice.new })
      taken, growth = splice.at + #splice.old, growth + #splice.new - #splice.old
    end
  end
  local source, line = Source.parse(self.source.path, table.concat(pieces) .. text:sub(taken))
  self.source = source or error { reason = "the file would no longer be Lua", file = self.source.path, line = line }
end

---Keeps track of a byte. The result gives where it is now, or nil once it is gone.
---@param offset integer
---@param is_original? boolean the offset is one in the file as it was at first
---@return fun(): integer?
function Draft:mark(offset, is_original)
  local first = is_original and 1 or #self.patch + 1
  return function()
    return patch.follow(self.patch, offset, first)
  end
end

return Draft
