-- Random input on a scene that is written in many ways. The editor may refuse anything, but never fail.
local check = require "lua.check"
local hand = require "player.editor.hand"
local rig = rawget(_G, "rig")
local scene = require "editor.scene"

local STEPS, FIRST_SEED = tonumber(os.getenv "MONKEY_STEPS") or 120, tonumber(os.getenv "MONKEY_SEED") or 1

local SCENE = [[
local stock = require "wayberm.stock"
local narrow = stock.profiles.street:with { left = { "stock:lane" } }
local main = world:road {
  profile = stock.profiles.country_road,
  points = { wb.vec3(-170, 0, -60), { { -60, -60 }, bank = 2 }, { 90, 1, -60, profile = narrow } },
  stretches = { { from = 20, to = 40, left = { insert = wb.mirror "stock:verge" } } },
}
world:road { after = main, profile = narrow, points = { { 110, 20 } } }
world:ramp { leaves = { road = main, s = 140, lane = 20, taper = 20 }, points = { { 60, -10 } } }
world:road { profile = narrow, plan = { { start = { -170, 70 }, length = 90, curvature = -0.004 } } }
local side = world:road { profile = "stock:street", curve = "arcs", points = { {-120,-90}, {-120,20}, {0,20} } }
world:junction { at = { -120, -60 }, arms = { { road = side, crossing = true } } }
world:paint { road = side, from = 50, to = 70, between = { -3, 3 }, fill = { pattern = "solid" } }
world:paint { position = wb.vec3(-60, 0, 20), size = { 8, 4 } }
world:place { model = stock.models.barn, position = { 30, 0, 70 }, rotation = { 0, 30, 0 }, scale = { 2, 1, 2 } }
world:place { model = "stock:house", road = side, s = 150, offset = 16 }
world:pad { outline = { { -60, 50 }, wb.vec3(-20, 0, 50), { -20, 90 }, { -60, 90 } } }
world:water { level = -2 }
world:river { points = { { 80, -100 }, { 70, 100, width = 12 } } }
world:lots { road = side, side = "left", from = 120, models = stock.models.cottage }
world:sculpt { points = { wb.vec3(-150, 0, 0) }, radius = 20, raise = 2 }
world:spawn { model = "stock:church", position = { -70, -20 } }
]]

local function anywhere()
  return { x = math.random(70, 980), y = math.random(40, 690) }
end

local function on_a_road()
  local roads = scene.things "road"
  local road = roads[1] and roads[math.random(#roads)].value
  local index = road and road.points and math.random(2 * #road.points)
  local s = road and (index and road.points[index] and road:s_of(index) or math.random() * road.length)
  local x, y = hand.locate(road and { road:at(s).position:unpack() } or anywhere())
  return x and { x = x, y = y } or anywhere()
end

local function on_a_text()
  local texts = rig.texts()
  local text = texts[math.random(#texts)]
  return { x = text[2], y = text[3] }
end

local PLACES = { anywhere, on_a_road, on_a_road, on_a_text, on_a_text }
local KEYS = { "escape", "enter", "delete", "backspace", "mouse2", "1", "1", "1" }

local function act()
  local place, dice = PLACES[math.random(#PLACES)](), math.random(20)
  if dice <= 12 then
    hand.click(place)
  elseif dice <= 16 then
    hand.drag(place, { x = place.x + math.random(-60, 60), y = place.y + math.random(-60, 60) })
  else
    rig.type(math.random(45, 57))
    hand.press(KEYS[math.random(#KEYS)])
  end
end

check.test("no input makes it fail or leaves a preview behind, and undo gives back every byte", function()
  hand.open(SCENE, "")
  local hash = scene.world:hash()
  math.randomseed(FIRST_SEED)
  for _ = 1, STEPS do
    act()
  end
  for _ = 1, 4 do
    hand.press "escape"
  end
  local shown, text = scene.world:hash(), hand.file()
  while scene.doc:undo_label() do
    hand.press("ctrl", "z")
  end
  check.equal(hand.file(), SCENE)
  check.equal(scene.world:hash(), hash)
  hand.save(text)
  check.equal(scene.world:hash(), shown)
end)
