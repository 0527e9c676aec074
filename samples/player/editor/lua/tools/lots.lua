-- Lines a road with plots and houses.
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local input = require "editor.input"
local land = require "editor.things.land"
local marks = require "editor.marks"
local numbers = require "editor.numbers"
local roads = require "editor.roads"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"
local values = require "editor.document.values"
local widgets = require "editor.ui.widgets"

---Metres from a road within which the pointer means it.
local REACH = 30
local STYLES = {
  { "Village", { models = { "stock:cottage", "stock:house", "stock:villa" } } },
  { "Terrace", { frontage = 11, depth = 16, setback = 1, models = { "stock:townhouse", "stock:shop", "stock:cafe" } } },
  { "Blocks", { frontage = 30, depth = 32, setback = 4, models = { "stock:apartments", "stock:office" } } },
}

---@class editor.LotsTool: editor.Tool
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
---What the button went down on.
local start

---The road and its side that the pointer means.
local function target(ground)
  local near = roads.nearest(ground, REACH)
  local side = near and near.clearance > 0 and (near.offset < 0 and "left" or "right") or nil
  return near and { road = near.thing, side = side, s = numbers.round(near.s, 1) }
end

function tool.frame()
  frame.hint = "Click a road to line it with houses, or beside it for one side. Drag along it to line only a part."
  local is_held = frame.held == "lots"
  local ground = (is_held or handles.is_pointer_free() and not camera.is_moving()) and camera.pointer()
  local aim = is_held and start or ground and target(ground.position)
  if not aim then
    return
  elseif scene.lock(aim.road) then
    return marks.readout(nil, scene.lock(aim.road))
  elseif not is_held and input.take "mouse1" then
    frame.held, start = "lots", aim
  end
  local keys = values.copy(style)
  keys.road, keys.side = aim.road, aim.side
  if is_held and input.dragged and ground then
    local s = numbers.round(aim.road.value:nearest(ground.position).s, 1)
    keys.from, keys.to = math.min(aim.s, s), math.max(aim.s, s, math.min(aim.s, s) + 1)
  end
  local failure, lots = session.propose(is_held and input.released == "mouse1", "Lay out lots", function(edit)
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
