local check = require "check"
local paint = require "wayberm.paint"
local parts = require "parts"
local wb = require "wayberm"

local crate = wb.model { solid = true, parts = { { box = { 4, 1, 1 } } } }

local function street(keys)
  local world = wb.world(keys)
  return world, parts.road(world)
end

-- The hash of a street with one paint in its right lane.
local function hash_of(keys, world_keys)
  local world, road = street(world_keys)
  keys.road = road
  keys.s, keys.offset = not keys.between and 50 or nil, not keys.between and 1.5 or nil
  world:paint(keys)
  check.equal(world:problems(), {}, keys.symbol or keys.text)
  return world:hash()
end

local function top_at(world, x, z)
  local hit = world:raycast({ x, 500, z }, { 0, -1, 0 })
  return hit and hit.model == crate and hit.height or nil
end

check.test("each stock symbol, arrow and fill fits a lane of 3 m, and looks like no other", function()
  local seen = {}
  local function note(name, keys)
    local hash = hash_of(keys)
    assert(not seen[hash], name .. " looks like " .. tostring(seen[hash]))
    seen[hash] = name
  end
  for name in pairs(paint.symbols) do
    note(name, { symbol = name })
  end
  for name in pairs(paint.fills) do
    note(name, { from = 10, to = 30, between = { 0, 3 }, fill = name })
  end
  local words = { "straight", "left", "right", "slight_left", "slight_right", "back" }
  for set = 1, (1 << #words) - 1 do
    local name = ""
    for i, word in ipairs(words) do
      name = set >> i - 1 & 1 == 1 and name .. " " .. word or name
    end
    note(name, { symbol = name })
  end
end)

check.test("the words of an arrow come in any order, and a U-turn turns across the road", function()
  check.equal(hash_of { symbol = "left straight right" }, hash_of { symbol = " right  left straight left" })
  check.equal(hash_of { symbol = "u_turn" }, hash_of { symbol = "back" })
  for drive_on, side in pairs { right = -1, left = 1 } do
    assert(paint.symbol("back", drive_on).outlines[1][2][1] * side > 0)
    check.equal(
      hash_of({ symbol = "back" }, { drive_on = drive_on }),
      hash_of({ symbol = paint.symbol("back", drive_on) }, { drive_on = drive_on })
    )
  end
end)

check.test("each letter has a shape, and a small one is painted as its capital", function()
  for character in pairs(paint.letters) do
    hash_of { text = character }
  end
  check.equal(hash_of { text = "é\r\nłžöı" }, hash_of { text = "É\nŁŽÖI" })
  assert(hash_of { text = "É" } ~= hash_of { text = "E" })
end)

check.test("a mod adds symbols, letters and fills, and replaces them", function()
  local square = { outlines = { { { 0, 0 }, { 2, 0 }, { 2, 2 }, { 0, 2 } } } }
  check.fails(function() hash_of { text = "Ж" } end, 'text: "Ж" (U+0416) has no shape', "letters")
  paint.symbols.square, paint.letters["Ж"] = square, square
  check.equal(hash_of { text = "Ж" }, hash_of { symbol = "square" })
  check.equal(hash_of { symbol = "square" }, hash_of { symbol = square })
  paint.symbols.square = { outlines = square.outlines, scale = { 0.5, 2 } }
  check.equal(hash_of { symbol = "square" }, hash_of { symbol = square, size = { 4, 1 } })
  paint.symbols.square = { outlines = { { { 0, 0 }, { 1, 1 } } } }
  check.fails(function() hash_of { symbol = "square" } end, 'symbol["square"].outlines[1]: needs three')
  paint.symbols.square, paint.letters["Ж"] = nil, nil
  collectgarbage()
end)

check.test("paint is stock:white_paint, and follows an override of it", function()
  local white = wb.get "stock:white_paint"
  local world, road = street()
  world:paint { road = road, s = 50, offset = 1.5, symbol = "left" }
  check.equal(world:hash(), hash_of { symbol = "left", material = white })
  wb.override("stock:white_paint", parts.concrete)
  local overridden = world:hash()
  wb.override("stock:white_paint", white)
  check.equal(overridden, hash_of { symbol = "left", material = parts.concrete })
end)

check.test("paint is updated and removed as any part, and no probe or ray meets it", function()
  local world, road = street()
  local bare = world:hash()
  local word = world:paint { road = road, s = 20, text = "BUS" }
  check.equal(word:update { s = 50, offset = 1.5, text = false, size = { 2, 2 } }.s, 50)
  check.equal(world:hash(), hash_of { size = { 2, 2 } })
  check.equal(world:probe(50, 1.5).material, parts.asphalt)
  check.near(world:raycast({ 50, 5, 1.5 }, { 0, -1, 0 }).height, 0)
  check.fails(function() word:update { position = { 0, 0 } } end, "road: does not go with `position`")
  check.equal(word.position, nil)
  word:remove()
  word:remove()
  check.equal(world:hash(), bare)
end)

check.test("what follows a road goes with it, and what has a position stays", function()
  local world, road = street()
  local arrow = world:paint { road = road, s = 20, symbol = "left" }
  local sign = world:place { road = road, s = 20, model = crate }
  local fixed = world:paint { name = "box", position = { 50, 0 }, size = { 1, 1 } }
  road:remove()
  check.equal({ arrow.removed, sign.removed, fixed.removed }, { true, true, false })
  check.fails(function() sign:update {} end, "was removed")
  check.fails(function() world:paint { road = road, s = 1, text = "A" } end, "road: this road was removed")
  check.equal(top_at(world, 20, 0), nil)
  local problem = world:problems()[1]
  check.equal(problem.code, "off_road")
  check.equal(problem.message, 'the paint "box" lies on no road or junction, at {50, 0}; it is left out')
  parts.road(world)
  check.equal(world:problems(), {})
end)

check.test("an area runs across the seam of a closed road, and is reported once that is opened", function()
  local world = wb.world {}
  local road = parts.road(world, { closed = true, points = { { 0, 0, 0 }, { 90, 0, 0 }, { 45, 0, 80 } } })
  local area = world:paint { road = road, from = road.length - 10, to = 10, between = { -3, 3 }, fill = "zebra" }
  check.equal(world:problems(), {})
  assert(world:stats().road_triangles > 0 and area.to == 10)
  road:update { closed = false }
  assert(world:problems()[1].message:find "no longer allows")
end)

check.test("a placed model stands on its road, turns with it, and is counted", function()
  local world, road = street()
  road:update { profile = parts.wide, points = { { 0, 5, 0 }, { 0, 5, 100 } } }
  local placed = world:place { model = crate, light = {}, road = road, s = 30, offset = 4, scale = { 1, 2, 1 } }
  check.near(top_at(world, -4, 31.9), 5 + 0.5 + 2, 1e-3)
  check.equal(top_at(world, -2.1, 30), nil)
  placed:update { rotation = 90, above = 1 }
  check.near(top_at(world, -2.1, 30), 5 + 0.5 + 1 + 2, 1e-3)
  check.equal({ world:stats().props, world:stats().lights }, { 1, 1 })
  placed:update { s = 130 }
  assert(top_at(world, -4, 100) and world:problems()[1].message:find "it stands at the road's end")
end)

check.test("a placed model with no height follows the terrain, its pads and its roads", function()
  local world = wb.world {}
  world:place { model = crate, position = { 50, 0 } }
  world:place { model = crate, position = { 50, 9, 20 } }
  check.near(top_at(world, 50, 0), 1)
  local terrain = world:terrain { height = 2 }
  check.near(top_at(world, 50, 0), 3)
  local pad = world:pad { outline = parts.square(60), height = 4 }
  check.near(top_at(world, 50, 0), 5)
  pad:remove()
  terrain:update { height = -1 }
  check.near(top_at(world, 50, 0), 0)
  local road = parts.road(world)
  check.near(top_at(world, 50, 0), 1)
  check.near(top_at(world, 50, 20), 10)
  world:place { model = crate, road = road, s = 20, offset = 30 }
  check.near(top_at(world, 20, 30), 0)
end)

check.test("a world's default area takes in its placed models, so that they count in its hash", function()
  local world = street()
  local far = world:place { model = crate, position = { 900, 0 } }
  local hash = world:hash()
  assert(world:stats().area[3] > 902)
  far:update { rotation = 180 }
  assert(world:hash() ~= hash)
end)

check.test("bad keys are refused by name", function()
  local world, road = street()
  local function refuses(keys, ...)
    keys.road = keys.road == nil and road or keys.road
    check.fails(function() world:paint(keys) end, "decor_test.lua:", ...)
  end
  refuses({ s = 5 }, "needs a `symbol`")
  refuses({ symbol = "left" }, "s: is missing")
  refuses({ road = false, symbol = "left" }, "needs a `road`")
  refuses({ road = select(2, street()), s = 5, symbol = "left" }, "another world")
  refuses({ s = 5, symbol = "straight lefft" }, 'unknown symbol "lefft"', 'did you mean "left"')
  refuses({ s = 5, symbol = "give way" }, 'did you mean "give_way"')
  refuses({ s = 5, symbol = "elephant" }, '"slight_left"', '"bicycle"')
  refuses({ s = 5, symbol = "left", text = "A" }, "text: does not go with `symbol`")
  refuses({ s = 5, text = "caf\xe9" }, "text: is not UTF-8: byte 4 is 0xE9")
  refuses({ s = 5, text = ("A"):rep(257) }, "limit of 256")
  refuses({ s = 5, text = "" }, "text: has no letters")
  refuses({ s = 5, size = { 2000, 1 } }, "size[1]", "limit of 1000")
  refuses({ s = 5, offset = 1e4, size = { 1, 1 } }, "offset", "limit")
  refuses({ from = 5, to = 9, fill = "hatch" }, "between: is missing")
  refuses({ from = 5, to = 9, between = { 0, 1 }, fill = "hatched" }, 'did you mean "hatch"')
  refuses({ from = 9, to = 5, between = { 0, 1 } }, "to: must be at least")
  refuses({ from = 0, to = 2e4, between = { 0, 1 } }, "limit of 10000")
  refuses({ from = 5, to = 9, between = { 1, 1 } }, "between: must be at least")
  refuses({ from = 5, to = 9, between = { 0, 1 }, taper = { 1, 0 } }, "edges would cross")
  refuses({ from = 5, to = 9, between = { 0, 1 }, rotation = 45 }, "rotation: must be 0 or 180")
  refuses({ from = 0, to = 99, between = { 0, 9 }, fill = { pattern = "grid", width = 0.01, spacing = 0.02 } }, "limit")
  check.fails(function() world:place { position = { 0, 0 } } end, "needs a `model`, a `light` or both")
  check.fails(function() world:place { position = { 0, 0 }, model = crate, scale = 1e4 } end, "limit of 2000")
  check.equal(world:stats().pieces, 1)
end)

check.test("two models that differ only in which parts take a tint are not the same", function()
  local hashes = {}
  for tinted = 1, 2 do
    local body = { box = { 4, 1, 2 }, material = "stock:concrete", tinted = tinted == 1 }
    local roof = { box = { 2, 2, 1 }, material = "stock:asphalt", tinted = tinted == 2 }
    local world = wb.world {}
    world:place { position = { 0, 0 }, model = wb.model { parts = { body, roof } } }
    hashes[tinted] = world:hash()
  end
  assert(hashes[1] ~= hashes[2])
end)
