local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

local ROAD = 'local main = world:road { profile = "stock:motorway", points = { { -400, 0 }, { 300, 0 } } }\n'

test("an exit leaves the side that is clicked, slides along its road, and goes with that", function()
  hand.open(ROAD)
  hand.clicks("Ramp", { -150, 7 }, { 30, 61 }, "Finish")
  hand.expect(ROAD .. "world:ramp { leaves = { road = main, s = 250 }, points = { { 30, 61 } } }")
  assert(scene.world:route({ -390, 7 }, { 30, 61 }))
  hand.click "Select"
  hand.drag({ scene.world:roads()[2]:at(0).position:unpack() }, { -170, 9 })
  hand.enter("Lane", "80")
  hand.expect(ROAD .. "world:ramp { leaves = { road = main, s = 230, lane = 80 }, points = { { 30, 61 } } }")
  hand.click("Profile", "Ramp")
  hand.sees "Copy it"
  hand.clicks("Select", { -100, -7 })
  hand.press "delete"
  hand.expect ""
end)

test("an entry needs a road to join, and may join its other side", function()
  hand.open(ROAD)
  hand.clicks("Ramp", "Entry", { 90, -70 }, { 31, -47 }, "Finish")
  hand.sees "Not done: It needs a last click"
  hand.click { -140, -7 }
  local joins = 'joins = { road = main, s = 260, side = "left" }'
  hand.expect(ROAD .. "world:ramp { " .. joins .. ", points = { { 90, -70 }, { 31, -47 } } }")
end)

test("an exit starts only on a road, and fits a short one with a shorter lane", function()
  hand.open(ROAD)
  hand.look(-250, 0)
  hand.clicks("Ramp", { -300, 80 }, { -300, 7 }, { -150, 61 }, "Finish")
  hand.sees "must be from 180"
  hand.enter("Lane", "30")
  hand.click "Finish"
  hand.expect(ROAD .. "world:ramp { leaves = { road = main, s = 100, lane = 30 }, points = { { -150, 61 } } }")
end)

test("a link needs no points, and its road gets a local", function()
  hand.open((ROAD:gsub("local main = ", "")))
  hand.clicks("Ramp", "Link", { -170, 7 }, { 90, 7 })
  local terminals = "leaves = { road = west_road, s = 230 }, joins = { road = west_road, s = 490 }"
  hand.expect(ROAD:gsub("main", "west_road") .. "world:ramp { " .. terminals .. " }")
end)

test("a ramp whose road goes while it is drawn says so, and writes nothing", function()
  hand.open(ROAD)
  hand.clicks("Ramp", { -150, 7 }, { 30, 61 })
  hand.save ""
  hand.click "Finish"
  hand.sees "Its road is no longer in the file."
  hand.expect ""
end)
