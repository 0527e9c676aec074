-- Lines a road with plots and houses.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local land = require "editor.things.land"
local marks = require "editor.marks"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local widgets = require "editor.ui.widgets"

local STYLES = {
  { "Village", { frontage = 22, depth = 26, setback = 5, models = { "stock:cottage", "stock:house", "stock:villa" } } },
  { "Terrace", { frontage = 11, depth = 16, setback = 1, models = { "stock:townhouse", "stock:shop", "stock:cafe" } } },
  { "Blocks", { frontage = 30, depth = 32, setback = 4, models = { "stock:apartments", "stock:office" } } },
}

---@type editor.Tool
local tool = {
  name = "Lots",
  tip = "Line a road with plots and houses.",
  icon = {
    { 0, 18, 20, 18 },
    { 2, 14, 2, 8, 5, 4, 8, 8, 8, 14, 2, 14 },
    { 12, 14, 12, 8, 15, 4, 18, 8, 18, 14, 12, 14 },
  },
}

local style = STYLES[1][2]

function tool.frame()
  frame.hint = "Click on a road to line both its sides with houses, or beside it for that side alone."
  local ground = handles.is_pointer_free() and not camera.is_moving() and camera.pointer()
  local near = ground and roads.nearest(ground.position)
  if not near or near.clearance > style.depth then
    return
  elseif scene.lock(near.thing) then
    return marks.readout(nil, scene.lock(near.thing))
  end
  local keys = { road = near.thing, side = near.clearance > 0 and (near.offset < 0 and "left" or "right") or nil }
  for key, value in pairs(style) do
    keys[key] = value
  end
  local failure, lots = session.propose(input.take "mouse1", "Lay out lots", function(edit)
    return edit:add("lots", keys)
  end)
  if lots then
    land.lots.outline({ value = lots }, theme.guide)
  end
  marks.readout(lots and ("%d plots"):format(#lots.plots), failure)
end

function tool.panel()
  widgets.heading "New lots"
  style = select(2, widgets.choice(nil, style, STYLES))
  widgets.note "The plots follow their road, and keep clear of other roads and of water. Select one to resize them."
end

return tool
