-- Roads over rivers: bridges, their piers, and culverts.
-- trusted
-- no-tsan
local check = require "check"
local mapping = require "mapping"
local wb = require "wayberm"
local f = wb.field

--- The river runs east along z = 0.
local function valley(width, height, keys)
  local world = wb.world { area = { -64, -64, 64, 64 } }
  keys = keys or {}
  keys.height = height or 0
  world:terrain(keys)
  return world, world:river { points = { { -200, 0 }, { 200, 0 } }, width = width }
end

local function across(world, keys)
  keys = keys or {}
  keys.profile, keys.points = "stock:country_road", keys.points or { { 0, -150 }, { 0, 150 } }
  return world:road(keys)
end

local function kinds(road)
  local list = {}
  for i, structure in ipairs(road:structures()) do
    list[i] = structure.kind
  end
  return table.concat(list, " ")
end

--- From the water up to whatever lies over the middle of the river.
local function headroom(world, river)
  local water = river:at(200).position
  return world:raycast(water, { 0, 1, 0 }, 50).distance
end

local function is_open(world, river, z)
  return not world:raycast({ -30, river:at(200).position.y + 0.1, z }, { 1, 0, 0 }, 60)
end

check.test("a road that follows level ground rises as high over a river of any width as over a wide lake", function()
  local lake = wb.world {}
  lake:terrain { height = -5 }
  lake:water {}
  local wanted = across(lake):at(150).position.y
  for _, width in ipairs { 4.5, 12, 60 } do
    local world, river = valley(width)
    local road = across(world)
    check.equal(kinds(road), "bridge")
    local spare = road:at(150).position.y - river:at(200).position.y - wanted
    assert(spare > -0.03 and spare < 0.7, ("%g m to spare at a width of %g"):format(spare, width))
    check.equal(mapping.codes(world), "")
  end
end)

check.test("a road from a map bridges a river, and keeps its deck clear of it", function()
  for _, width in ipairs { 4.5, 20 } do
    local world, river = valley(width)
    local road = mapping.import(world, { { { 0, -147 }, { 0, 150 }, highway = "tertiary" } })[1]
    assert(kinds(road):find("bridge"))
    assert(headroom(world, river) > 1.3, "too low at a width of " .. width)
  end
end)

check.test("no pier stands in a river that one span can cross, wherever the road starts", function()
  for start = -150, -125, 5 do
    local world, river = valley(30, f.min(f.abs(f.z) * 0.3, 20))
    across(world, { points = { { 0, 20, start }, { 0, 20, 150 } } })
    for z = -14, 14 do
      assert(is_open(world, river, z), ("a pier at %d, from %d"):format(z, start))
    end
  end
end)

check.test("a wider river has piers in it", function()
  local world, river = valley(120)
  across(world)
  local blocked = 0
  for z = -55, 55 do
    blocked = blocked + (is_open(world, river, z) and 0 or 1)
  end
  assert(blocked >= 2 and blocked < 20)
end)

check.test("a small stream passes under a road in a culvert, and is open on both sides", function()
  for _, skew in ipairs { 0, 120 } do
    local world, river = valley(3, f.x * -0.02)
    local road = across(world, { points = { { -skew, -150 }, { skew, 150 } } })
    check.equal(kinds(road), "culvert")
    local culvert, water = road:structures()[1], river:at(200).position
    assert(culvert.from < road.length / 2 and road.length / 2 < culvert.to)
    assert(world:height(0, 0) > water.y + 1 and world:probe(0, 0).road == road)
    check.equal(mapping.codes(world), "")
    for _, x in ipairs { -13, 13 } do
      check.near(world:probe(x, 0).water_depth, 1, 0.1, "the stream at " .. x)
      local level = river:at(200 + x).position.y
      local jamb = world:raycast({ x, level + 0.2, 1.4 }, { -x, 0, 0 }, 13)
      local barrel = world:raycast({ x, level + 0.2, 0 }, { -x, 0, 0 }, 13)
      assert(jamb.material ~= barrel.material, "the headwall has no opening")
    end
  end
end)

check.test("a stream under a junction, and a river under a causeway, get culverts too", function()
  local world = valley(3)
  local road = across(world)
  across(world, { points = { { 0, 8 }, { 100, 90 } } })
  check.equal(kinds(road), "culvert")
  check.equal(kinds(across(valley(14), { bridge = false })), "culvert")
  local file = os.tmpname()
  world:export(file .. ".json")
  local json <close> = assert(io.open(file .. ".json"))
  assert(json:read("a"):find('"culvert"'))
  os.remove(file .. ".json")
  os.remove(file)
end)

check.test("a road's slopes neither fill a river beside it nor drain it", function()
  for _, height in ipairs { 5, -5 } do
    local world, river = valley(8)
    across(world, { points = { { -100, height, 15 }, { 100, height, 15 } } })
    check.near(world:probe(0, 2).water_depth, 0.75, 0.02)
    assert(world:height(0, 5.5) > river:at(200).position.y)
  end
end)

check.test("an edit of a river rebuilds the road that it moves, and no other", function()
  local world, points = wb.world { area = { -64, -64, 64, 64 } }, {}
  world:terrain { height = f.x * -0.02 }
  for i = 0, 12 do
    points[i + 1] = { 200 * i - 200, 0 }
  end
  local river = world:river { points = points }
  local near, far = across(world), across(world, { points = { { 2000, -150 }, { 2000, 150 } } })
  local built = world:stats().pieces_built
  points[2] = { 0, 60 }
  river:update { points = points }
  assert(near:structures()[1].from > 180 and far:structures()[1].from < 150)
  assert(world:stats().pieces_built - built <= 3, "300 m are three pieces")
  river:remove()
  check.equal(kinds(near) .. kinds(far), "")
  check.near(near:at(150).position.y, 0, 1e-6)
end)
