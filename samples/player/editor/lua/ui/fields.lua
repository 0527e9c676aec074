-- Rows of the sidebar that each stand for one value in the file: they show it or its lock, preview it, and write it.
local numbers = require "editor.numbers"
local paths = require "editor.paths"
local pickers = require "editor.ui.pickers"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

local fields = {}

local function setter(thing, path, value)
  return function(edit)
    edit:set(thing, path, value)
  end
end

local function write(label, thing, path, value)
  session.change("Set " .. (label or path[#path]):lower(), setter(thing, path, value))
end

local function with_lock(keys, thing, path)
  return setmetatable({ locked = scene.lock(thing, path) }, { __index = keys })
end

---@param label string
---@param thing editor.Thing
---@param path editor.Path
---@param keys editor.NumberKeys|{ factor: number? } What is shown is the file's value times `factor`.
function fields.number(label, thing, path, keys)
  local value = values.at(thing.keys, path)
  local shown = tonumber(value) and (keys.factor and numbers.round(value * keys.factor, 0.1) or value)
  local state, number = widgets.number(label, shown, with_lock(keys, thing, path))
  if state then
    number = number and keys.factor and number / keys.factor or number
    session.propose(state == "set", "Set " .. label:lower(), setter(thing, path, number))
  end
end

---@param label string?
---@param thing editor.Thing
---@param path editor.Path
---@param options table[] As for `widgets.choice`. The first is the default, which is not written.
---@param keys? editor.WidgetKeys
function fields.choice(label, thing, path, options, keys)
  local value, default = values.at(thing.keys, path), options[1][2]
  if value == nil then
    value = default
  end
  local changed, chosen = widgets.choice(label, value, options, with_lock(keys, thing, path))
  if chosen == default then
    chosen = nil
  end
  if changed then
    write(label, thing, path, chosen)
  end
end

---@param label string
---@param thing editor.Thing
---@param path editor.Path Of a value that is false by default.
---@param keys? editor.WidgetKeys
function fields.toggle(label, thing, path, keys)
  fields.choice(label, thing, path, { { "No", false }, { "Yes", true } }, keys)
end

---@param label string
---@param thing editor.Thing
---@param path editor.Path
---@param keys? editor.WidgetKeys
function fields.text(label, thing, path, keys)
  local entered = widgets.text(label, values.at(thing.keys, path), with_lock(keys, thing, path))
  if entered then
    write(label, thing, path, entered ~= "" and entered or nil)
  end
end

local function chooser(label, thing, path)
  return function(choice)
    write(label, thing, path, choice)
  end
end

---@param label string
---@param kind "profile"|"section"|"model"|"material"
---@param thing editor.Thing
---@param path editor.Path
---@param keys? editor.WidgetKeys|{ is_optional: boolean }
function fields.pick(label, kind, thing, path, keys)
  pickers.row(label, kind, values.at(thing.keys, path), chooser(label, thing, path), with_lock(keys, thing, path))
end

---@param thing editor.Thing A road that has a `profile`.
function fields.profile(thing)
  pickers.profile(thing.keys.profile, chooser("profile", thing, { "profile" }), scene.lock(thing, { "profile" }))
end

---@param thing editor.Thing
---@param spot editor.Spot
function fields.spot(thing, spot)
  local x, z = paths.of_plan(spot)
  fields.number("East, x", thing, x, { unit = " m" })
  fields.number("South, z", thing, z, { unit = " m" })
end

---The title of a thing's panel, with the line that made it, and why it is locked if it is.
---@param title string
---@param thing editor.Thing
function fields.heading(title, thing)
  widgets.heading(title, scene.origin(thing))
  if scene.lock(thing) then
    widgets.note(scene.lock(thing), theme.warning)
  end
  local tip =
    "Puts the present values in the call, in place of the code that computes them, so that they can be changed."
  if scene.lock(thing) and scene.doc:can_write_out(thing) and widgets.button("Write out its values", { tip = tip }) then
    session.change("Write out values", function(edit)
      edit:write_out(thing)
    end)
  end
end

return fields
