local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

local MAIN = 'world:road { profile = "stock:street", points = { { -100, 0 }, { 0, 0 } } }\n'

test("a road is drawn by clicks, and shown with its figures before anything is written", function()
  hand.open()
  hand.clicks("Road", { -100, 0 })
  hand.point { -20, 0 }
  hand.sees "80 m · grade 0% · straight"
  check.equal(#scene.world:roads(), 1)
  hand.clicks({ -20, 0 }, { 31, -42 })
  hand.expect ""
  hand.press "mouse2"
  hand.expect 'world:road { profile = "stock:street", points = { { -100, 0 }, { -20, 0 }, { 31, -42 } } }'
  check.equal(#scene.world:roads(), 1)
end)

test("a second click on the last point finishes, Backspace takes one back, and Escape leaves nothing", function()
  hand.open()
  hand.clicks("Road", { -100, 50 }, { 0, 50 })
  hand.press "escape"
  check.equal(#scene.world:roads(), 0)
  hand.clicks({ -100, 0 }, { -50, 70 })
  hand.press "backspace"
  hand.clicks({ 0, 0 }, { 0, 0 })
  hand.expect(MAIN)
end)

test("taking another tool finishes the road, and Select then has it", function()
  hand.open()
  hand.clicks("Road", { -100, 0 }, { 0, 0 }, "Select")
  hand.expect(MAIN)
  hand.sees "Delete this road"
end)

test("a click on the first point closes the road", function()
  hand.open()
  hand.clicks("Road", "Arcs", { -100, 0 }, { 0, 0 }, { 0, -80 }, { -100, -80 }, { -100, 0 })
  check.equal(scene.world:roads()[1].closed, true)
  check.equal(scene.world:roads()[1].curve, "arcs")
  check.equal(#scene.world:roads()[1].points, 4)
end)

test("a road that starts near another's end extends it, at either end", function()
  hand.open(MAIN)
  hand.click "Road"
  hand.point { 2, 1 }
  hand.sees "extend"
  hand.clicks({ 2, 1 }, { 50, 0 }, "Finish", { -101, 2 }, { -140, 0 }, { -170, 22 }, "Finish")
  check.equal(scene.world:roads()[1].points, { { -170, 22 }, { -140, 0 }, { -100, 0 }, { 0, 0 }, { 50, 0 } })
end)

test("with another profile, chosen by its picture, it is a new road that meets that end", function()
  hand.open(MAIN)
  hand.clicks("Road", "street", "country_lane", { 2, 1 }, { 50, 0 }, "Finish")
  hand.expect(MAIN .. 'world:road { profile = "stock:country_lane", points = { { 0, 0 }, { 50, 0 } } }')
end)

test("the picker offers the scene's own profiles, named or not", function()
  local own = 'wb.define("my:wide", wb.profile { right = { "stock:lane", "stock:lane" } })\n'
    .. 'local slim = wb.profile { name = "slim", right = { "stock:lane" } }\n'
  hand.open(own)
  hand.clicks("Road", "street", "my:wide", { -100, 0 }, { 0, 0 }, "Finish")
  hand.clicks("my:wide", "slim", { -100, 50 }, { 0, 50 }, "Finish")
  hand.expect(
    own
      .. 'world:road { profile = "my:wide", points = { { -100, 0 }, { 0, 0 } } }\n'
      .. "world:road { profile = slim, points = { { -100, 50 }, { 0, 50 } } }"
  )
end)

test("a branch starts on the centreline, leaves at a round angle, and makes a junction", function()
  hand.open(MAIN)
  hand.clicks("Road", { -50, 2 })
  hand.point { -49, 60 }
  hand.sees "snapped: 90°"
  hand.clicks({ -49, 60 }, "Finish")
  hand.expect(MAIN .. 'world:road { profile = "stock:street", points = { { -50, 0 }, { -50, 60 } } }')
  check.equal(#scene.world:junctions(), 1)
end)

test("a click on a road ends the new one there: squarely, or in a lane where it merges", function()
  hand.open(MAIN)
  hand.clicks("Road", { -80, 60 }, { -79, 3 }, { -90, -20 })
  hand.point { -20, -2.5 }
  hand.sees "snapped: lane"
  hand.click { -20, -2.5 }
  check.equal(scene.world:roads()[2].points[2], { -80, 0 })
  check.equal(scene.world:roads()[3].points[2], { -20, -1.6 })
end)

test("the grid takes points to 5 m, and Alt lets nothing snap", function()
  hand.open(MAIN)
  hand.clicks("Road", "Grid", { -61, 43 })
  hand.hold("alt", true)
  hand.click { -52, 2 }
  hand.hold("alt", false)
  hand.click "Finish"
  check.equal(scene.world:roads()[2].points, { { -60, 45 }, { -52, 2 } })
end)

test("points get the height that is set, and a branch from a raised road gets that road's", function()
  hand.open(nil, "")
  hand.click "Road"
  local x, y = hand.locate "on the ground"
  hand.drag("on the ground", { x = x - 40, y = y }, { x = x + 84, y = y })
  hand.clicks({ -100, 0 }, { 0, 0 }, "Finish", "×", { -50, 7, 0 }, { -50, 90 }, "Finish")
  check.equal(scene.world:roads()[1].points[2], { 0, 0, above = 7 })
  check.equal(scene.world:roads()[1]:structures()[1].kind, "bridge")
  check.equal(scene.world:roads()[2].points, { { -50, 7, 0 }, { -50, 90 } })
  check.equal(#scene.world:junctions(), 1)
end)

test("a roundabout is a circle of the radius that is dragged, and runs anticlockwise", function()
  hand.open()
  hand.click "Ring"
  hand.drag({ -20, 10 }, { 0, 10 })
  local ring = scene.world:roads()[1]
  check.near(ring.length, 2 * math.pi * 20, 0.01)
  check.near(ring:at(30).curvature, -1 / 20, 1e-6)
  hand.clicks("Road", { -120, 10 }, { -41, 11 })
  check.equal(scene.world:roads()[2].points[2], { -40, 10 })
  check.equal(#scene.world:junctions(), 1)
  check.equal(#scene.world:problems(), 0)
end)

test("a survey between two clicks writes a road that keeps within the grade, as plain points", function()
  hand.open(nil, "height = wb.field.x * 0.12")
  hand.look(0, 0, 700)
  hand.click "Survey"
  hand.enter("Min radius", "20")
  hand.clicks({ -150, 0 }, { 150, 0 })
  hand.sees "Surveying"
  hand.advance()
  local road = scene.world:roads()[1]
  check.near(road:at(road.length).position, { 150, 18, 0 }, 0.1)
  assert(road.length > 36 / 0.08 and not hand.file():find "survey")
end)
