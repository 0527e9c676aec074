-- What the player calls: each frame of the editor, and the news of a reload.
local bars = require "editor.ui.bars"
local camera = require "editor.camera"
local frame = require "editor.ui.frame"
local handles = require "editor.handles"
local host = require "editor.host"
local input = require "editor.input"
local junctions = require "editor.junctions"
local kinds = require "editor.kinds"
local marks = require "editor.marks"
local paths = require "editor.paths"
local plan = require "editor.plan"
local preview = require "editor.preview"
local problems = require "editor.ui.problems"
local scene = require "editor.scene"
local session = require "editor.session"
local theme = require "editor.ui.theme"

local TOOL_NAMES = "select road roundabout survey junction paint model lots brush river lake pad ramp profile"
---How many frames may follow an event before the interface has come to rest.
local MAX_SETTLING_FRAMES = 3
local LEAST_VIEW_DISTANCE = 60

---@type editor.Tool[]
local tools = {}
for name in TOOL_NAMES:gmatch "%S+" do
  tools[#tools + 1] = require("editor.tools." .. name)
end
local select_tool = tools[1]
session.tool = select_tool

local main = {}

local function follow_shortcuts()
  local letter = input.pressed and (input.letter ~= "" and input.letter or input.pressed)
  local digit = tonumber(input.pressed or "")
  if input.down.ctrl and (letter == "z" or letter == "y") then
    session.step((letter == "y" or input.down.shift) and "redo" or "undo")
  elseif digit then
    session.use(tools[(digit + 9) % 10 + 1])
  elseif input.take "f1" then
    bars.open_help()
  elseif input.take "escape" and not session.cancel() then
    session.selection = session.tool == select_tool and {} or session.selection
    session.use(select_tool)
  end
end

local function edit_scene(room)
  if frame.has_keys() then
    follow_shortcuts()
  end
  camera.frame()
  problems.draw_pins()
  session.tool.frame()

  bars.top()
  bars.toolbar(tools)
  if session.tool.panel then
    frame.panel("sidebar", { x = room.x + room.w, y = room.y, w = theme.sidebar, h = room.h }, session.tool.panel)
  end
  problems.panel(room, select_tool)
end

---@param event editor.Event
local function run_frame(event)
  input.begin(event)
  frame.begin()
  local room = { x = theme.toolbar, y = theme.top_bar, w = input.width - theme.toolbar - theme.sidebar }
  room.h = input.height - theme.top_bar - theme.status_bar
  if scene.world then
    edit_scene(room)
  end
  bars.messages(scene.world and room or { x = 0, y = 0, w = input.width, h = input.height })
  frame.draw_popup()
  bars.status()
  marks.finish_frame()
  handles.finish_frame()
  frame.finish()
  preview.finish_frame()
  session.finish_frame()
end

---Runs frames with nothing new in them, so that the picture and what the pointer is on are up to date.
local function settle()
  for _ = 1, MAX_SETTLING_FRAMES do
    run_frame {}
    if frame.rest > 0 then
      return
    end
  end
end

---Runs a frame for each event in turn.
---@param events { width: number, height: number, [integer]: editor.Event }|editor.Event
---@return number rest Seconds for which nothing changes by itself.
---@return boolean is_typing
function main.advance(events)
  input.width, input.height = events.width, events.height
  local is_first = true
  local function move_to(event, wheel, seconds)
    run_frame { x = event.x, y = event.y, wheel = wheel, seconds = seconds, is_first = is_first }
    is_first = false
  end
  for i, event in ipairs(events) do
    if i > 1 then
      settle()
    end
    if is_first or event.x and (event.x ~= input.x or event.y ~= input.y) then
      move_to(event)
    end
    -- A click beside a field enters what was typed.
    if frame.focus and event.pressed == "mouse1" and not frame.contains_pointer(frame.focus.box) then
      run_frame { pressed = "enter" }
      run_frame { released = "enter" }
    end
    run_frame(event)
  end
  move_to(events, events.wheel, events.seconds)
  if frame.rest == 0 or events.wheel ~= 0 then
    settle()
  end
  return frame.rest, frame.focus ~= nil
end

---The file was read anew.
---@param is_sound boolean
---@param keeps_camera boolean The person has said where it stands.
function main.loaded(is_sound, keeps_camera)
  if not is_sound then
    return
  end
  local is_first = not scene.world
  if frame.held and frame.held ~= "pan" and input.down.mouse1 and input.dragged then
    session.say("Not done: the file was saved during the drag.", true)
  end
  -- Each of these began on the old text, and would write that over the new.
  frame.held, frame.focus, frame.popup = nil, nil, nil
  scene.doc:refresh()
  session.refresh()
  if is_first and not keeps_camera and #scene.things "road" == 0 then
    camera.start()
  end
end

---The problems of the last edit have been found.
function main.searched()
  scene.forget(problems.list)
end

local function look_at(thing)
  local places = paths.spots(thing.keys, thing.keys.outline and "outline" or "points")
  places[1] = places[1] or paths.spot(thing.keys, { thing.keys.at and "at" or "position" })
  places[1] = places[1] or thing.keys.road and thing.keys.road.value:at(thing.keys.s or thing.keys.from or 0).position
  local middle, reach = places[#places // 2 + 1], 0
  for _, place in ipairs(places) do
    reach = math.max(reach, plan.distance(place, middle))
  end
  if middle then
    camera.look_at(middle, math.max(2 * reach, LEAST_VIEW_DISTANCE))
  end
end

---Selects the last thing that is made at or before a line of the scene's file, and a point that has that line alone.
---A line that starts only a profile shows that in the Profile tool.
---@param line integer
---@param keeps_camera boolean
function main.select_line(line, keeps_camera)
  local found
  for _, thing in ipairs(scene.things()) do
    local is_candidate = thing.file == host.status() and thing.line <= line and (kinds.of[thing.kind] or thing.keys.at)
    found = is_candidate and (not found or thing.line > found.line) and thing or found
  end
  for _, profile in ipairs(found and found.line == line and {} or scene.things "profile") do
    if profile.file == host.status() and profile.line == line then
      return require("editor.tools.profile").show(profile)
    end
  end
  if not found then
    return session.say(("Line %d makes nothing that can be selected."):format(line), true)
  end
  local place = found.kind == "junction" and paths.spot(found.keys, { "at" })
  session.selection = place and { junction = junctions.at(place) and place } or { thing = found }
  local on_line = {}
  for i in ipairs(found.keys.points or {}) do
    on_line[#on_line + 1] = select(2, scene.doc:where(found, { "points", i })) == line and i or nil
  end
  session.selection.point = #on_line == 1 and on_line[1] or nil
  if not keeps_camera then
    look_at(found)
  end
end

---After a fault in the editor: drops whatever was under way, which may be what is at fault.
function main.recover()
  frame.popup, frame.focus, session.selection = nil, nil, {}
  session.cancel()
  session.use(select_tool)
  session.say("The editor has failed at that; the terminal says how. The file is unharmed.", true)
  preview.finish_frame()
  preview.finish_frame()
end

return main
