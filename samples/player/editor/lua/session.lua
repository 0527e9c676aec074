-- What the person is working on: the tool, the selection, and the way by which every change reaches the document.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local input = require "editor.input"
local junctions = require "editor.junctions"
local preview = require "editor.preview"
local scene = require "editor.scene"

local MESSAGE_SECONDS, FAILURE_SECONDS = 3, 8

---@class editor.Tool
---@field name string
---@field tip string
---@field icon number[][] Lines in a square of 20 units, each as x, y, x, y and so on.
---@field frame fun() Acts on the scene, and draws over it.
---@field panel? fun() Fills the sidebar's rows.
---@field finish? fun() Writes what is half done, if that is enough, as another tool is taken.
---@field reset? fun(): boolean? Drops what is half done, and says whether there was any.

---@class editor.Selection
---@field thing? editor.Thing
---@field point? integer Of a road, a river, a stroke or an outline.
---@field stretch? integer
---@field at? editor.Location Where it was clicked.
---@field junction? editor.Location In place of a thing: a junction need have no line of its own.
---@field arm? integer

local session = {
  ---@type editor.Tool
  tool = nil,
  ---@type editor.Selection
  selection = {},
  ---@type { text: string, is_failure: boolean?, expires: number }?
  message = nil,
}

local pending

---Shows a text for a moment.
---@param text string
---@param is_failure? boolean
function session.say(text, is_failure)
  local expires = host.clock() + (is_failure and FAILURE_SECONDS or MESSAGE_SECONDS)
  session.message = { text = text, is_failure = is_failure, expires = expires }
end

---Drops whatever is half done.
---@return boolean? # whether there was any
function session.cancel()
  local was_dragging = frame.held ~= nil and input.down.mouse1
  frame.held = nil
  return session.tool.reset and session.tool.reset() or was_dragging
end

---@param tool editor.Tool
function session.use(tool)
  if session.tool.finish then
    session.tool.finish()
  end
  session.cancel()
  session.tool = tool
end

---Leaves out of a selection whatever an edit, an undo or a save has taken away.
---@param selection editor.Selection
---@return editor.Selection
local function surviving(selection)
  local thing = selection.thing and scene.doc:present(selection.thing)
  if not thing then
    return selection.junction and junctions.at(selection.junction) and selection or {}
  end
  local keys = thing.keys
  selection.thing = thing
  selection.point = (keys.points or keys.outline or {})[selection.point] and selection.point
  selection.stretch = (keys.stretches or {})[selection.stretch] and selection.stretch
  return selection
end

---Call when the world has been replaced.
function session.refresh()
  preview.forget()
  scene.refresh()
  session.selection = surviving(session.selection)
end

local function defer(label, act)
  pending = function()
    local is_done, why = act()
    -- Not only after an edit: a document that finds its file changed takes the new text, and refuses.
    if scene.doc:world() ~= scene.world then
      session.refresh()
    end
    session.say(is_done and label or ("Not done: %s"):format(why), not is_done)
  end
end

---Writes an edit as one step of undo, or says why not. That waits for the frame's end, since it replaces the world.
---@param label string
---@param describe fun(edit: editor.Edit): editor.Thing? What it returns is selected.
---@param selection? editor.Selection What is selected afterwards.
function session.change(label, describe, selection)
  defer(label, function()
    local subject
    local is_done, why = scene.doc:edit(label, function(edit)
      subject = describe(edit)
    end)
    if is_done and (selection or subject and subject ~= session.selection.thing) then
      session.selection = selection or { thing = subject }
    end
    return is_done, why
  end)
end

---Previews an edit while it is being made, and writes it once it is final.
---@param is_final boolean
---@param label string
---@param describe fun(edit: editor.Edit): editor.Thing?
---@param selection? editor.Selection
---@return string? failure
---@return any value As `preview.show` gives it.
function session.propose(is_final, label, describe, selection)
  if is_final then
    session.change(label, describe, selection)
  end
  return preview.show(describe)
end

---@param way "undo"|"redo"
function session.step(way)
  local label = scene.doc[way .. "_label"](scene.doc)
  if not session.cancel() and label then
    defer(("%s: %s"):format(way == "undo" and "Undone" or "Redone", label), function()
      return scene.doc[way](scene.doc)
    end)
  end
end

function session.finish_frame()
  local act = pending
  pending = nil
  if act then
    act()
  end
end

return session
