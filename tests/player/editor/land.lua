local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

test("a pad is drawn by its corners, picked by its inside, and reshaped", function()
  hand.open(nil, "")
  hand.clicks("Pad", { -60, 0 }, { 0, 0 }, { 0, 40 })
  hand.point { -60, 40 }
  hand.sees "2400 m²"
  hand.clicks({ -60, 40 }, { -60, 0 }, "Select", { -150, -80 }, { -20, 10 })
  hand.drag({ 0, 40 }, { 17, 52 })
  hand.enter("Height", "2")
  hand.expect "world:pad { height = 2, outline = { { -60, 0 }, { 0, 0 }, { 17, 52 }, { -60, 40 } } }"
  check.near(scene.world:height(-20, 10), 2, 0.01)
end)

test("an outline that crosses itself is refused with the engine's words, and can be mended", function()
  hand.open(nil, "")
  hand.clicks("Pad", { -60, 0 }, { 0, 0 }, { -60, 40 }, { 0, 40 }, "Finish")
  hand.sees "cross"
  hand.expect ""
  hand.clicks("Back", "Finish")
  hand.expect "world:pad { outline = { { -60, 0 }, { 0, 0 }, { -60, 40 } } }"
end)

test("a stroke of the brush is written with only the points that its shape needs, and can be changed", function()
  hand.open(nil, "")
  hand.click "Brush"
  hand.pull({ -100, 0 }, { -80, 0 }, { -60, 0 }, { -40, 0 }, { -40, 30 })
  check.near(scene.world:height(-70, 0), 4, 0.01)
  hand.hold("mouse1", false)
  check.equal(#scene.things "sculpt"[1].keys.points, 3)
  hand.clicks("Select", { 80, -80 }, { -85, 4, 2 })
  hand.enter("Raise", "-3")
  check.near(scene.world:height(-70, 0), -3, 0.05)
end)

test("the brush levels to the height at which it starts, and paints", function()
  hand.open(nil, "height = wb.field.x * 0.1")
  hand.clicks("Brush", "Level")
  hand.drag({ -50, 0 }, { 0, 0 })
  check.near(scene.world:height(-10, 0), -5, 0.01)
  hand.click("Paint", "Smooth")
  hand.click { 50, 50 }
  assert(scene.world:probe(50, 50).material == scene.wb.get "stock:dirt")
end)

test("lots line the side of a road that is clicked, or the part that is dragged along", function()
  hand.open('world:road { profile = "stock:street", points = { { -150, 0 }, { 50, 0 } } }\n', "")
  hand.clicks("Lots", { -100, 20 })
  hand.drag({ -100, -15 }, { -40, -15 })
  local right, left = table.unpack(scene.things "lots")
  check.equal({ right.keys.side, #right.value.plots }, { "right", 200 // 20 })
  check.equal({ left.keys.side, left.keys.from, left.keys.to, #left.value.plots }, { "left", 50, 110, 3 })
  hand.clicks("Select", { right.value.plots[2].position:unpack() })
  hand.enter("Frontage", "40")
  check.equal(#scene.things "lots"[1].value.plots, 5)
end)

test("a river is drawn, bridged by a road that is drawn over it, picked by its water, and widened", function()
  hand.open(nil, "")
  hand.clicks("River", { -50, -80 }, { -50, 80 }, "Finish", "Road", { -150, 0 }, { 50, 0 }, "Finish")
  check.equal(scene.world:roads()[1]:structures()[1].kind, "bridge")
  hand.clicks("Select", { -48, 40 })
  hand.enter("Width", "20")
  hand.drag({ -50, 80 }, { -50, 99 })
  check.equal(scene.things "river"[1].keys, { width = 20, points = { { -50, -80 }, { -50, 99 } } })
end)

test("a lake rises to just under the lowest place of its outline, and needs a hollow", function()
  hand.open(nil, "height = wb.field.max(wb.field.abs(wb.field.x), wb.field.abs(wb.field.z)) * 0.1")
  hand.clicks("Lake", { -150, 15, 0 }, { -100, 10, 0 }, { -100, 10, 50 }, "Finish")
  hand.sees "Not done: No water would stay"
  hand.clicks("Cancel", { -40, 4, -40 }, { 60, 6, -40 }, { 60, 6, 60 }, { -40, 6, 60 }, "Finish")
  hand.expect "world:water { level = 3.8, outline = { { -40, -40 }, { 60, -40 }, { 60, 60 }, { -40, 60 } } }"
end)

test("a road on a slope gets retaining walls, and loses them without a trace", function()
  local road = 'world:road { profile = "stock:street", points = { { -100, 0, 0 }, { 0, 0, 0 } } }'
  hand.open(road, "height = wb.field.z * 0.6")
  hand.click { -70, 0, 0 }
  hand.click("Yes", "Walls")
  check.equal(scene.world:roads()[1]:structures()[1].kind, "wall")
  hand.point "Name"
  hand.advance(-20)
  hand.enter("Walls from", "20")
  check.equal(scene.world:roads()[1]:structures(), {})
  hand.click("Never", "Walls")
  check.equal(scene.things "road"[1].keys.style, { earthworks = { wall = false } })
  hand.click("Auto", "Walls")
  hand.expect(road)
end)
