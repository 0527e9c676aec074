local check = require "lua.check"
local hand = require "player.editor.hand"
local host = require "editor.host"
local plan = require "editor.plan"
local scene = require "editor.scene"
local test = check.test

local ROAD = 'world:road { profile = "stock:street", points = { { -100, 0 }, { 0, 0 } } }\n'

test("the status line names the line that made whatever is under the pointer", function()
  hand.open(ROAD .. 'world:place { model = "stock:barn", position = { 0, 40 } }\n', "")
  for words, place in pairs {
    ["Road · a.lua:6"] = { -70, 1 },
    ["Model · a.lua:7"] = { 2, 42 },
    ["Terrain · a.lua:4"] = { -70, 60 },
  } do
    hand.point(place)
    hand.sees(words)
  end
end)

test("undo and redo, by buttons and by keys, give back every byte and keep the selection", function()
  hand.open(ROAD)
  hand.click { -70, 0 }
  hand.drag({ 0, 0 }, { 13, 29 })
  local moved = hand.file()
  hand.click "Undo"
  check.equal(hand.file(), ROAD)
  hand.sees "Point 2 of 2"
  hand.press("ctrl", "y")
  check.equal(hand.file(), moved)
  hand.press("ctrl", "z")
  check.equal(hand.file(), ROAD)
end)

test("a save from outside is followed, and ends a drag without a write", function()
  hand.open(ROAD)
  hand.click { -70, 0 }
  hand.pull({ 0, 0 }, { 13, 29 })
  local saved = ROAD:gsub("%-100", "-130")
  hand.save(saved)
  hand.hold("mouse1", false)
  check.equal(hand.file(), saved)
  hand.sees "130 m · grade"
  hand.sees "saved during the drag"
end)

test("a file with an error shows it over the last good world, and is not written", function()
  hand.open(ROAD)
  hand.save(ROAD .. "oops(")
  hand.sees "The file has an error"
  hand.click { -70, 0 }
  hand.drag({ 0, 0 }, { 13, 29 })
  hand.sees "Not done"
  check.equal(hand.file(), ROAD .. "oops(")
  check.equal(scene.world:roads()[1].points[2], { 0, 0 })
end)

test("a scene that has never been sound shows its error, and opens once it is mended", function()
  hand.open "oops("
  hand.click { x = 300, y = 300 }
  hand.sees "a.lua:5"
  hand.save(ROAD)
  hand.sees "Nothing is selected"
end)

test("a click on a problem goes to its place, and selects its road", function()
  hand.open(
    ROAD
      .. 'world:road { profile = "stock:street", curve = "arcs", radius = 1, '
      .. "points = { { 500, 50 }, { 530, 50 }, { 530, 80 } } }\n"
  )
  hand.click "1 problem"
  hand.click { x = 300, y = 665 }
  local x, _, z = select(4, host.camera())
  check.near(plan.distance({ x = x, z = z }, { x = 530, z = 50 }), 0, 5)
  hand.sees "Road | a.lua:6"
end)

test("the ground stays under the pointer in a pan and a zoom, and a turn keeps its distance", function()
  hand.open(ROAD)
  local function assert_at(place, x, y)
    local now_x, now_y = hand.locate(place)
    check.near(math.abs(now_x - x) + math.abs(now_y - y), 0, 0.01)
  end
  hand.drag({ -60, 50 }, { x = 700, y = 300 })
  assert_at({ -60, 50 }, 700, 300)
  hand.advance(3)
  assert_at({ -60, 50 }, 700, 300)
  local height = select(2, host.camera())
  check.near(height, 257.3 * 0.82 ^ 3, 0.01)
  hand.hold("mouse2", true)
  hand.point { x = 700, y = 200 }
  check.near(select(2, host.camera()), height * math.sin(math.rad(60)), 0.1)
  hand.expect(ROAD)
end)

test("at rest it asks for no frame, and hovering builds nothing", function()
  hand.open(ROAD)
  local _, serial = hand.advance()
  hand.point { -70, 0 }
  hand.click { -70, 0 }
  check.equal({ hand.advance() }, { math.huge, serial })
end)

test("a button says at once what it does, and a locked one why not", function()
  hand.open()
  hand.point "Survey"
  hand.sees "Find a good road"
  hand.point "Undo"
  hand.sees "There is nothing to undo."
end)

test("typing in a field reaches no shortcut, and a click beside it enters the text", function()
  hand.open(ROAD)
  hand.clicks({ -70, 0 }, "Name")
  hand.click { x = 1162, y = select(2, hand.locate "Name") }
  rawget(_G, "rig").type(("2"):byte())
  hand.press "2"
  hand.press "delete"
  hand.click("Yes", "Closed")
  check.equal(scene.world:roads()[1].name, "2")
end)

test("on a dense display and in a small window, the tools work as ever and the sidebar scrolls", function()
  hand.resize(1280, 720, 2)
  hand.open()
  hand.clicks("Road", { -150, 0 }, { -50, 0 }, "Finish", "Select")
  check.equal(scene.world:roads()[1].points, { { -150, 0 }, { -50, 0 } })
  hand.point "Name"
  assert(not hand.screen():find "Delete this road")
  hand.advance(-20)
  hand.click "Delete this road"
  hand.expect ""
end)

test("in a large scene, the problems of an edit are listed a moment after it", function()
  local others = 'for z = 900, 1300, 10 do world:road { profile = "stock:footpath", points = { {0, z}, {9, z} } } end'
  hand.open('world:road { profile = "stock:street", curve = "arcs", radius = 20,\n'
    .. "points = { { -50, 0 }, { 0, 0 }, { 0, 50 } } }\n" .. others)
  hand.click { -40, 0 }
  hand.enter("Corners", "1")
  hand.sees "Problems"
  local deadline = os.time() + 60
  repeat
    hand.advance()
  until hand.screen():find "1 problem" or os.time() > deadline
  hand.click "1 problem"
  hand.sees "a.lua:5: "
end)

test("a line of the file selects what it makes, and the camera goes there", function()
  hand.open(ROAD .. 'world:road {\n profile = "stock:street",\n points = {\n { 900, 0 },\n { 1000, 0 } } }\n')
  require("editor.main").select_line(10, false)
  hand.advance()
  hand.sees "Point 2 of 2 | a.lua:10"
  check.near(select(4, host.camera()), 950, 50)
end)

test("Delete takes nothing from behind a popup, or out of the hand", function()
  hand.open(ROAD)
  hand.clicks({ -70, 0 }, "Help")
  hand.press "delete"
  hand.press "escape"
  hand.pull({ -70, 0 }, { -70, 20 })
  hand.press "delete"
  hand.hold("mouse1", false)
  hand.expect((ROAD:gsub(" 0 }", " 20 }")))
end)

test("a save from outside closes a picker, whose choice was for the old text", function()
  hand.open(ROAD)
  hand.clicks({ -70, 0 }, "street")
  hand.sees "Stock profiles"
  hand.save(ROAD .. "-- Saved.\n")
  assert(not hand.screen():find "Stock profiles")
end)

test("a selected point that is taken away while another tool is in hand is selected no more", function()
  hand.open((ROAD:gsub("} }", "}, { 50, 0 } }", 1)))
  hand.clicks({ -70, 0 }, { 50, 0 }, "Road")
  hand.save(ROAD)
  hand.click "Select"
  hand.sees "The whole road"
end)
