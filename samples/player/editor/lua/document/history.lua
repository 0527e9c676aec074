-- A stack of steps to undo or to redo. A step is a patch for each file, so a long history takes little memory, and it
-- outlasts changes that are made elsewhere in those files.
local patch = require "editor.document.patch"

---@class editor.Step
---@field label string
---@field patches table<string, editor.Patch> By path.
---@field bases table<string, string> The text that a patch fits, where that is not what the steps above it leave.

---@class editor.History
---@field steps editor.Step[]
local History = {}
History.__index = History

---@return editor.History
function History.new()
  return setmetatable({ steps = {} }, History)
end

---@param label string
---@param patches table<string, editor.Patch>
function History:push(label, patches)
  self.steps[#self.steps + 1] = { label = label, patches = patches, bases = {} }
end

---@return string?
function History:label()
  local step = self.steps[#self.steps]
  return step and step.label
end

---Notes that a file, which the history has left as `text`, now holds something else.
---@param path string
---@param text string
function History:diverge(path, text)
  for i = #self.steps, 1, -1 do
    local step = self.steps[i]
    if step.patches[path] then
      step.bases[path] = step.bases[path] or text
      return
    end
  end
end

---The top step's patches, made to fit the files as they are; or nil and a file in which it clashes with a later change.
---@param text_of fun(path: string): string?
---@return table<string, editor.Patch>?
---@return string?
function History:peek(text_of)
  local step, patches = self.steps[#self.steps], {}
  for path, splices in pairs(step.patches) do
    local base, text = step.bases[path], text_of(path)
    patches[path] = text and (base and patch.rebase(splices, patch.between(base, text)) or not base and splices) or nil
    if not patches[path] then
      return nil, path
    end
  end
  return patches
end

---Takes the top step off.
---@param text_of? fun(path: string): string? the files' texts, if the step is dropped and not applied
function History:pop(text_of)
  local step = table.remove(self.steps)
  for path, splices in pairs(step.patches) do
    local base = step.bases[path] or text_of and text_of(path)
    if base then
      self:diverge(path, patch.apply(base, splices))
    end
  end
end

return History
