local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

local function road(points, more)
  return ('world:road { profile = "stock:street", %spoints = { %s } }\n'):format(more or "", points)
end

local STRAIGHT = road "{ -150, 0 }, { -50, 0 }, { 50, 0 }"

local function live(index)
  return scene.world:roads()[index or 1]
end

local function open_and_select(body, terrain)
  hand.open(body, terrain)
  hand.click { -120, 0 }
end

test("a point follows the mouse in the world, and only letting go writes its two numbers", function()
  local text = "-- The high street.\nworld:road {\n  profile = 'stock:street', -- for now\n"
    .. "  points = { {-150,0},   {-50,0}, {50,0} }\n}\n"
  open_and_select(text)
  hand.pull({ -50, 0 }, { -45, 38 })
  check.equal(live().points[2], { -45, 38 })
  hand.sees "m · grade 0% · radius"
  check.equal(hand.file(), text)
  hand.hold("mouse1", false)
  check.equal(hand.file(), (text:gsub("{%-50,0}", "{-45,38}")))
end)

test("Escape in a drag puts the point back", function()
  open_and_select(STRAIGHT)
  local before = scene.world:hash()
  hand.pull({ -50, 0 }, { -45, 38 })
  hand.press "escape"
  hand.hold("mouse1", false)
  check.equal(scene.world:hash(), before)
  hand.expect(STRAIGHT)
end)

test("roads that share a point keep together, and a dragged end snaps to another", function()
  open_and_select(STRAIGHT .. road "{ 50, 0 }, { 90, 60 }" .. road "{ -170, 60 }, { -170, 90 }")
  hand.drag({ 50, 0 }, { 57, -13 })
  hand.drag({ -150, 0 }, { -168, 58 })
  hand.expect(
    road "{ -170, 60 }, { -50, 0 }, { 57, -13 }" .. road "{ 57, -13 }, { 90, 60 }" .. road "{ -170, 60 }, { -170, 90 }"
  )
end)

test("points are inserted by a click or a drag, and removed down to two", function()
  open_and_select(STRAIGHT)
  hand.click { 0, 0 }
  hand.drag({ -100, 0 }, { -93, 21 })
  hand.expect(road "{ -150, 0 }, { -93, 21 }, { -50, 0 }, { 0, 0 }, { 50, 0 }")
  hand.press "delete"
  hand.clicks({ -50, 0 }, "Remove", { 0, 0 }, "Remove", { 50, 0 })
  hand.press "delete"
  hand.sees "It needs at least 2."
  hand.expect(road "{ -150, 0 }, { 50, 0 }")
end)

test("a selected road is dragged as a whole, and deleted", function()
  open_and_select(STRAIGHT)
  hand.drag({ -120, 0 }, { -110, 20 })
  hand.expect(road "{ -140, 20 }, { -40, 20 }, { 60, 20 }")
  hand.click "Delete this road"
  hand.expect ""
  hand.sees "Nothing is selected"
end)

test("a point's height is dragged, fixed, typed, and given back to the ground", function()
  open_and_select(STRAIGHT, "height = 2")
  hand.click { -50, 0 }
  local x, y = hand.locate "↕"
  hand.drag("↕", { x = x, y = y - 15 })
  hand.expect(road "{ -150, 0 }, { -50, 0, above = 5 }, { 50, 0 }")
  hand.click "Fixed"
  hand.expect(road "{ -150, 0 }, { -50, 7, 0 }, { 50, 0 }")
  hand.enter("Up, y", "9,5")
  check.near(live():at(live():s_of(2)).position.y, 9.5, 0.001)
  hand.click "Ground"
  hand.expect(STRAIGHT)
end)

test("a bank is stepped, dragged and taken away", function()
  open_and_select(STRAIGHT)
  hand.click { -50, 0 }
  hand.click("+", "Bank")
  hand.expect(road "{ -150, 0 }, { -50, 0, bank = 0.5 }, { 50, 0 }")
  local x, y = hand.locate "0.5°"
  hand.drag("0.5°", { x = x + 30, y = y })
  hand.expect(road "{ -150, 0 }, { -50, 0, bank = 3 }, { 50, 0 }")
  hand.click("×", "Bank")
  hand.expect(STRAIGHT)
end)

test("a corner's radius is dragged by the middle of its arc", function()
  open_and_select(road("{ -150, 0 }, { 0, 0 }, { 0, -100 }", 'curve = "arcs", '))
  hand.click { 0, 0 }
  local inset = 1 - math.sqrt(0.5)
  hand.drag({ -50 * inset, -50 * inset }, { -80 * inset, -80 * inset })
  hand.expect(road("{ -150, 0 }, { 0, 0, radius = 80 }, { 0, -100 }", 'curve = "arcs", '))
end)

test("a stretch is added where the road was clicked, has its ends dragged, and gets a profile", function()
  open_and_select(STRAIGHT)
  hand.click "Add a stretch"
  check.equal(live().stretches, { { from = 10, to = 50 } })
  local beside = live():at(0).right_width + 1.5
  hand.drag({ -100, beside }, { -70, 20 })
  hand.drag({ -140, beside }, { 0, 0 })
  check.equal(live().stretches, { { from = 79, to = 80 } })
  hand.enter("From", "30")
  hand.clicks("none ▾", "high_street")
  check.equal(live().stretches, { { from = 30, to = 80, profile = "stock:high_street" } })
  hand.press "delete"
  hand.expect(STRAIGHT)
end)

test("a split keeps the line, and hands over the stretches, paint, models and roads beyond it", function()
  hand.open [[
local main = world:road {
  profile = "stock:street",
  speed_limit = 10,
  points = { { -150, 0 }, { -50, 0 }, { 50, 0 } },
  stretches = { { from = 10, to = 20, bank = 1 }, { from = 60, to = 90, bank = 2 } },
}
world:paint { road = main, s = 30, offset = 1.6, symbol = "left" }
world:place { road = main, s = 150, offset = 8, model = "stock:bench" }
world:road { after = main, profile = "stock:street", points = { { 90, 10 } } }
]]
  hand.clicks({ -80, -2 }, "Split")
  check.equal(live(1).points, { { -150, 0 }, { -80, 0, heading = 0 } })
  check.equal(live(2).points, { { -80, 0, heading = 0 }, { -50, 0 }, { 50, 0 } })
  check.equal(live(1).stretches, { { from = 10, to = 20, bank = 1 }, { from = 60, to = 70, bank = 2 } })
  check.equal(live(2).stretches, { { from = 0, to = 20, bank = 2 } })
  check.equal(live(2).speed_limit, 10)
  local paint, bench = scene.things("paint")[1].value, scene.things("place")[1].value
  assert(paint.road == live(1) and paint.s == 30 and bench.road == live(2) and bench.s == 80)
  assert(live(3).after == live(2))
end)

test("a split leaves each row of lots where it was", function()
  local lots = "world:lots { road = main, side = %q, from = %d, to = %d }\n"
  lots = lots:format("left", 0, 40) .. lots:format("right", 40, 120) .. lots:format("left", 120, 180)
  hand.open("local main = " .. STRAIGHT .. lots)
  hand.clicks({ -80, -2 }, "Split")
  local rows = {}
  for i, row in ipairs(scene.things "lots") do
    rows[i] = { row.keys.road.value == live(1) and 1 or 2, from = row.keys.from, to = row.keys.to }
  end
  check.equal(rows, { { 1, from = 0, to = 40 }, { 1, from = 40 }, { 2, from = 50, to = 110 }, { 2, to = 50 } })
end)

test("a split at a point of a bend moves the road by little", function()
  hand.open(road "{ -150, 0 }, { -50, 40 }, { 50, 0 }")
  local before = live():at(150).position
  hand.clicks({ -150, 0 }, { -50, 40 }, "Split")
  check.equal(#live(1).points + #live(2).points, 4)
  check.near(live(2):nearest(before).distance, 0, 0.1)
end)

test("Extend draws on from an end, whatever profile the tool had", function()
  open_and_select((STRAIGHT:gsub("street", "alley")))
  hand.clicks({ 50, 0 }, "Extend", { 90, 0 }, "Finish")
  hand.expect((road("{ -150, 0 }, { -50, 0 }, { 50, 0 }, { 90, 0 }"):gsub("street", "alley")))
end)

test("a road gets another profile, a speed limit in km/h, and any name as a string", function()
  open_and_select(STRAIGHT)
  hand.clicks("street", "avenue")
  hand.enter("Speed limit", "36")
  hand.enter("Name", 'Stra\u{df}e "A" ]] \\')
  check.equal({ live().profile, live().speed_limit, live().name }, { "stock:avenue", 10, 'Stra\u{df}e "A" ]] \\' })
end)

test("a computed point and a road from a loop are locked, with the reason", function()
  local text = "local x = 25\n"
    .. road "{ -150, 0 }, { x * 2, 0 }"
    .. "for z = 40, 80, 40 do\n  "
    .. road "{ -150, z }, { 50, z }"
    .. "end\n"
  open_and_select(text)
  hand.drag({ 50, 0 }, { 60, 20 })
  hand.sees "x * 2"
  hand.click { -120, 40 }
  hand.sees "runs 2 times"
  hand.press "delete"
  check.equal(hand.file(), text)
end)

test("a road that ends on another stays on its centreline, whether a point of that moves or all of it", function()
  open_and_select(road "{ -150, 0 }, { 50, 0 }" .. road "{ -30, 0 }, { -30, 80 }")
  hand.drag({ 50, 0 }, { 50, -72 })
  check.near(live(1):nearest(live(2).points[1]).distance, 0, 0.3)
  hand.click "Undo"
  hand.drag({ -120, 0 }, { -110, -20 })
  hand.expect(road "{ -140, -20 }, { 60, -20 }" .. road "{ -20, -20 }, { -30, 80 }")
end)

test("a corner's spiral and a pinned point's grade are set in the sidebar", function()
  local corner = 'world:road { profile = "stock:street", curve = "arcs", points = { { -99, 0 }, { %s }, { 0, 99 } } }'
  hand.open(corner:format "0, 0, 0")
  hand.clicks({ -70, 0 }, { 0, 0 })
  hand.enter("Spiral", "10")
  hand.enter("Grade", "2")
  hand.expect(corner:format "0, 0, 0, grade = 2, spiral = 10")
end)
