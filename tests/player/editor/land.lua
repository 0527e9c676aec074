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
