-- A road's or a stretch's own style of earthworks, bridges and tunnels.
-- no-tsan
local check = require "check"
local lands = require "lands"
local wb = require "wayberm"

local earth, concrete, stone, plain = lands.earth, lands.concrete, lands.stone, lands.plain
local land, eastward, up = lands.land, lands.eastward, lands.up

local gravel, brick = wb.material { name = "gravel" }, wb.material { name = "brick", color = "#a04030" }
local flat_deck = { { 0, 0 }, { 0.5, 0 }, { 0.5, -3 } }

local function tan(degrees)
  return math.tan(math.rad(degrees))
end

check.test("a road's style overrides the terrain's earthworks key by key, for that road alone", function()
  local world = land(0, { earthworks = { material = earth, cut_slope = 50, verge = 3 } })
  eastward(world, -8, 0)
  eastward(world, -8, 60, { style = { earthworks = { cut_slope = 30, material = gravel } } })
  eastward(world, -8, 120, { style = { earthworks = { verge = 0 } } })
  eastward(world, 5, 180, { style = { earthworks = { fill_slope = 20, material = brick } } })
  check.near(world:height(0, 9), -8 + 2 * tan(50), 0.06)
  check.near(world:height(0, 69), -8 + 2 * tan(30), 0.06)
  check.near(world:height(0, 129), -8 + 3.5 * tan(50), 0.06)
  check.near(world:height(0, 189), 5 - 2 * tan(20), 0.06)
  for z, material in pairs { [9] = earth, [69] = gravel, [129] = earth, [189] = brick } do
    check.equal(world:probe(0, z).material, material)
  end
end)

check.test("stretches lie over the road's style and over each other, key by key", function()
  local world = land(0)
  eastward(world, -8, 0, {
    style = { earthworks = { cut_slope = 60, verge = 2 } },
    stretches = {
      { from = 100, to = 300, style = { earthworks = { verge = 4 } } },
      { from = 200, to = 350, style = { earthworks = { cut_slope = 30 } } },
    },
  })
  for x, rise in pairs { [-150] = 3 * tan(60), [-50] = tan(60), [50] = tan(30), [130] = 3 * tan(30) } do
    check.near(world:height(x, 9), -8 + rise, 0.08, "the cut at " .. x)
  end
end)

check.test("a style gives a bridge its deck, its span and its material, and leaves the threshold alone", function()
  local world = land(-20)
  local road = eastward(world, 0, 0, { style = { bridge = { deck = flat_deck, span = 50, material = brick } } })
  eastward(world, 0, 50, { style = { bridge = { deck = flat_deck } } })
  local underside = world:raycast({ 0, -10, 0 }, up)
  check.near(underside.position.y, -3, 0.001)
  check.equal({ underside.material, world:raycast({ 0, -10, 50 }, up).material }, { brick, concrete })
  local first = world:raycast({ -100, -10, 0 }, { 1, 0, 0 }).position.x
  check.near(world:raycast({ first + 5, -10, 0 }, { 1, 0, 0 }).position.x - first, 50, 4, "the span")
  road:update { bridge = false }
  check.equal(road:structures(), {})
end)

check.test("a road that follows the terrain keeps its own deck clear of the water", function()
  local world = land(-10)
  world:water { level = -2 }
  local style = { bridge = { deck = flat_deck } }
  local road = world:road { profile = plain, points = { { -100, 0 }, { 100, 0 } }, style = style }
  check.near(world:raycast({ road:at(100).position.x, -2, 0 }, up).position.y, -2 + 1.5, 0.05)
end)

check.test("a style gives a tunnel its lining, its lights and its materials", function()
  local world = land(lands.ridge(60))
  local lining = { { 2, 0 }, { 2, 8 } }
  local road = eastward(world, 0, 0, { style = { tunnel = { lining = lining, material = brick, light_every = 0 } } })
  local roof, side = world:raycast({ 0, 1, 0 }, up), world:raycast({ 0, 1, 0 }, { 0, 0, 1 })
  check.near(roof.position.y, 8, 0.001)
  check.near(side.position.z, 6, 0.001)
  check.equal({ roof.material, world:stats().lights }, { brick, 0 })
  local mouth = road:at(road:structures()[1].from + 2).position
  check.equal(world:probe(mouth.x, 0).material, stone, "the terrain's portal")
  road:update { style = { tunnel = { portal_material = gravel, light_every = 10 } } }
  check.equal(world:probe(mouth.x, 0).material, gravel)
  check.near(world:stats().lights, 18, 1, "lights in 180 m")
end)

check.test("where a stretch changes the lining, a bulkhead closes the step", function()
  local world = land(30)
  local wide = { tunnel = { lining = { { 12, 0 }, { 12, 11 } } } }
  eastward(world, 0, 0, { stretches = { { from = 180, to = 220, style = wide } } })
  for _, way in ipairs { -1, 1 } do
    check.near(world:raycast({ 0, 10, 15 }, { way, 0, 0 }).position.x, 20 * way, 0.001)
  end
end)

check.test("a junction has the style of its major road", function()
  local world = land(-20)
  eastward(world, 0, 0, { style = { bridge = { material = brick } } })
  world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, 100 } } }
  check.equal(world:raycast({ 1, -1.9, 6 }, up).material, brick)
  check.equal(world:raycast({ 0, -1.9, 60 }, up).material, concrete)
end)

check.test("a style that changes nothing keeps the hash, and so does one that is taken away again", function()
  local world = land(lands.ridge(40))
  local road = eastward(world, 0, 0)
  local bare = world:hash()
  road:update { style = { earthworks = { cut_slope = 45 }, bridge = {} } }
  check.equal(world:hash(), bare)
  road:update { style = { earthworks = { material = gravel, wall = {} }, tunnel = { material = brick } } }
  assert(world:hash() ~= bare)
  road:update { style = false }
  check.equal(world:hash(), bare)
end)

check.test("earth for which the tiles have no room is the terrain's, and is reported", function()
  local world = land(0)
  for i = 1, 15 do
    eastward(world, -3, 30 * i, { style = { earthworks = { material = wb.material { name = "earth " .. i } } } })
  end
  local problems = world:problems()
  check.equal({ #problems, problems[1].code }, { 1, "too_many_materials" })
  check.equal(world:probe(0, problems[1].position.z + 7).material, earth)
end)

check.test("a bad key of a style is an error that names it, and the road stays as it was", function()
  local world = land(4)
  local road = eastward(world, 0, 0, { style = { earthworks = { wall = {} } } })
  local function refuses(changes, ...)
    check.fails(function() road:update(changes) end, ...)
  end
  refuses({ style = { earthworks = { cut_slope = 89 } } }, "style.earthworks.cut_slope", "89")
  refuses({ style = { earthworks = { wall = { above = -1 } } } }, "style.earthworks.wall.above", "-1")
  refuses({ style = { earthworks = { wall = { above = 0 / 0 } } } }, "style.earthworks.wall.above")
  refuses({ style = { earthworks = { wall = 2 } } }, "style.earthworks.wall", "2")
  refuses({ style = { bridge = 6 } }, "style.bridge", "6")
  refuses({ style = { walls = {} } }, "walls")
  local low = { tunnel = { lining = { { 1, 0.5 } } } }
  local stretches = { { from = 0, to = 9 }, { from = 9, to = 20, style = low } }
  refuses({ stretches = stretches }, "stretches[2].style.tunnel.lining")
  check.equal(#road:structures(), 2)
end)
