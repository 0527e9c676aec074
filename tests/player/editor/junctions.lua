local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

hand.world_keys = ""

local ROADS = [[
local main = world:road { profile = "stock:street", points = { { -120, 0 }, { 120, 0 } } }
local side = world:road { profile = "stock:street", points = { { 0, 0 }, { 0, -90 } } }
]]

local function open()
  hand.open(ROADS)
  hand.look(0, 0, 120)
  hand.clicks("Junction", { 0, 0 })
end

local function expect_settings(keys)
  hand.expect(("%sworld:junction { at = { 0, 0 }, %s }"):format(ROADS, keys))
end

local function turns_from(position)
  local turns = {}
  for _, turn in ipairs(scene.world:lane(position).next) do
    turns[turn.turn] = true
  end
  return turns
end

test("a junction's call comes with its first setting, and goes with its last", function()
  open()
  hand.click "Signals"
  hand.click("Yes", "Crossings")
  expect_settings 'control = "signals", crossings = true'
  check.equal(scene.world:lane({ -40, 1.6 }).next[1].control, "signals")
  hand.click "Priority"
  hand.click("No", "Crossings")
  hand.expect(ROADS)
end)

test("a click on an arm marks its crossing, and names a direction only for a road that has two arms", function()
  open()
  hand.click("≡", "A")
  hand.click "Stop"
  expect_settings 'arms = { { road = side, control = "stop", crossing = true } }'
  hand.click "By rank"
  hand.click("≡", "A")
  hand.expect(ROADS)
  hand.click "≡"
  expect_settings 'arms = { { road = main, direction = "forward", crossing = true } }'
end)

test("clicks on a lane's arrows go through the turns that there are roads for", function()
  open()
  check.equal(turns_from { -40, 1.6 }, { left = true, straight = true })
  hand.click "←↑"
  check.equal(turns_from { -40, 1.6 }, { straight = true })
  hand.click("←", "Lane 1")
  check.equal(turns_from { -40, 1.6 }, { left = true, straight = true })
  hand.click "Usual turns"
  hand.expect(ROADS)
end)

test("a turn lane opens on the driver's left, and takes the turn", function()
  open()
  hand.clicks("A", "Add a turn lane")
  hand.sees "Lane 2"
  check.equal(turns_from { -20, 1.6 }, { left = true })
  check.equal(turns_from { -20, 4.8 }, { straight = true })
end)

test("settings that are there are the ones that change", function()
  hand.open(ROADS .. "world:junction { at = { 3, 4 }, radius = 9 }\n")
  hand.click { 0, 0 }
  hand.sees "a.lua:7"
  hand.enter("Kerb radius", "12")
  hand.expect(ROADS .. "world:junction { at = { 3, 4 }, radius = 12 }")
end)
