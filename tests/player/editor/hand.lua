-- A person's hand on the editor. A place is `{ x, z }` in the world, or a text on the screen.
-- The camera looks straight down on the origin, where a unit of the window is a third of a metre.
local check = require "lua.check"
local host = require "editor.host"
local marks = require "editor.marks"
local rig = rawget(_G, "rig")

local hand = { advance = rig.advance, resize = rig.resize }

local HEAD = 'local wb = require "wayberm"\n\nlocal world = wb.world { %s }\n'
local head

---The keys of the world. Making the stock junction style's signs would be most of each run.
hand.world_keys = "style = wb.junction_style {}"

---@param height? number Of the camera.
function hand.look(x, z, height)
  host.set_camera(x, height or 257.3, z + 0.01, x, 0, z)
  rig.advance()
end

---Saves the scene with other text after its head, as from a text editor.
function hand.save(body)
  rig.save(head .. "\n" .. body)
  rig.advance()
end

---@param terrain? string Its keys. By default there is none, which is quicker.
function hand.open(body, terrain)
  head = HEAD:format(hand.world_keys) .. (terrain and ("world:terrain { %s }\n"):format(terrain) or "")
  hand.save(body or "")
  hand.look(0, 0)
end

---What the file has after its head, which must be as it was.
function hand.file()
  local file <close> = assert(io.open("a.lua", "rb"))
  local text = file:read "a"
  check.equal(text:sub(1, #head), head, "the head")
  return (text:sub(#head + 1):gsub("^\n+", ""))
end

---Expects the file to be a text, but for white space and commas that end a list.
function hand.expect(text)
  local function squeezed(code)
    return (code:gsub("%s+", " "):gsub(", }", " }"):gsub(" $", ""))
  end
  if squeezed(hand.file()) ~= squeezed(text) then
    error(("the file is\n%s\nand the screen has\n%s"):format(hand.file(), hand.screen()), 2)
  end
end

function hand.screen()
  local lines = {}
  for i, text in ipairs(rig.texts()) do
    lines[i] = text[1]:gsub("\n", " ")
  end
  return table.concat(lines, " | ")
end

function hand.sees(words)
  if not hand.screen():find(words, 1, true) then
    error(("%q is not on the screen:\n%s"):format(words, hand.screen()), 2)
  end
end

---The last text of that wording, or with `after` the first that follows another.
local function find_text(wording, after)
  local found
  for _, text in ipairs(rig.texts()) do
    found = text[1] == wording and (not after or after == true and not found) and text or found
    after = after == text[1] or after
  end
  return found or error(("there is no %q on the screen:\n%s"):format(wording, hand.screen()), 3)
end

---@param place number[]|string|{ x: number, y: number }
---@param after? string
---@return number, number
function hand.locate(place, after)
  if type(place) == "string" then
    return table.unpack(find_text(place, after), 2)
  elseif place.x then
    return place.x, place.y
  end
  return marks.project { x = place[1], y = place[3] and place[2], z = place[3] or place[2] }
end

function hand.point(place, after)
  rig.move(hand.locate(place, after))
  rig.advance()
end

function hand.hold(name, is_down)
  rig.key(name, is_down)
  rig.advance()
end

---Presses keys or buttons, and lets them go, all within one frame.
function hand.press(...)
  local names = { ... }
  for _, name in ipairs(names) do
    rig.key(name, true)
  end
  for i = #names, 1, -1 do
    rig.key(names[i], false)
  end
  rig.advance()
end

function hand.click(place, after)
  rig.move(hand.locate(place, after))
  hand.press "mouse1"
end

function hand.clicks(...)
  for _, place in ipairs { ... } do
    hand.click(place)
  end
end

---Takes hold of the first place, and moves through the others. It does not let go.
function hand.pull(from, ...)
  rig.move(hand.locate(from))
  hand.hold("mouse1", true)
  for _, place in ipairs { ... } do
    hand.point(place)
  end
end

function hand.drag(...)
  hand.pull(...)
  hand.hold("mouse1", false)
end

---Clicks the field beside a label, and types over it.
function hand.enter(label, text)
  local _, y = hand.locate(label)
  hand.click { x = 1162, y = y }
  for _, code in utf8.codes(text) do
    rig.type(code)
  end
  hand.press "enter"
end

return hand
