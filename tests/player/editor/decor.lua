local check = require "lua.check"
local hand = require "player.editor.hand"
local test = check.test

local CALL = 'world:road { profile = "stock:street", points = { { -50, 0 }, { 50, 0 } } }\n'
local ROAD = "local road = " .. CALL

local function open(body)
  hand.open(body)
  hand.look(0, 0, 110)
end

test("a symbol snaps to the middle of its lane, and gives its road a name", function()
  open(CALL)
  hand.clicks("Paint", { -20, 2.5 })
  hand.expect(ROAD .. 'world:paint { road = road, s = 30, offset = 1.6, symbol = "straight" }')
end)

test("paint is dragged along its road and into another lane, turned, and deleted", function()
  open(ROAD .. 'world:paint { road = road, s = 30, offset = 1.6, text = "SLOW" }\n')
  hand.drag({ -20, 1.6 }, { -5, -1 })
  hand.drag("↻", { -5.3, -20 })
  hand.enter("Text", "BUS")
  hand.expect(ROAD .. 'world:paint { road = road, s = 45, offset = -1.6, text = "BUS", rotation = 90 }')
  hand.press "delete"
  hand.expect(ROAD)
end)

test("an area covers the lanes that the drag touches, and its sides are dragged", function()
  open(ROAD)
  hand.clicks("Paint", "Area", "Box")
  hand.drag({ -20, 1 }, { -10, -2 })
  hand.expect(ROAD .. 'world:paint { road = road, from = 30, to = 40, between = { -3.25, 3.25 }, fill = "box" }')
  hand.click "Select"
  hand.drag({ -10, 0 }, { -4, 1 })
  hand.drag({ -16, 1 }, { -14, 1 })
  hand.expect(ROAD .. 'world:paint { road = road, from = 32, to = 48, between = { -3.25, 3.25 }, fill = "box" }')
end)

test("paint on a road that a loop makes gets a position", function()
  local loop = "for z = 0, 30, 30 do\n  " .. CALL:gsub(" 0 }", " z }") .. "end\n"
  open(loop)
  hand.clicks("Paint", "Words", { -20, 2 })
  hand.expect(loop .. 'world:paint { position = { -20, 2 }, text = "SLOW" }')
end)

test("a model faces the road that it is put beside, or the way that it is dragged", function()
  open(ROAD)
  hand.clicks("Model", { -20, 15 }, "cottage ▾", "barn")
  hand.drag({ 10, -20 }, { -10, -20.4 })
  hand.expect(
    ROAD
      .. 'world:place { model = "stock:cottage", position = { -20, 15 }, rotation = 90 }\n'
      .. 'world:place { model = "stock:barn", position = { 10, -20 }, rotation = 180 }'
  )
end)

test("of two equal models, the one whose roof is grabbed moves and turns", function()
  local first = 'world:place { model = "stock:house", position = { -20, 15 } }\n'
  open(first .. 'world:place { model = "stock:house", position = { -5, 15 } }\n')
  hand.drag({ -3, 16 }, { 7, 6 })
  hand.drag("↻", { 25, -15 })
  hand.expect(first .. 'world:place { model = "stock:house", position = { 5, 5 }, rotation = 45 }')
end)
