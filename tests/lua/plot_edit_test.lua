-- Edits to pads and water cost only their neighbourhood, and leave the world that a fresh script builds.
-- no-tsan
local check = require "check"
local wb = require "wayberm"

local hills = wb.field.perlin { wavelength = 300, octaves = 3 } * 8

local function square(x, z, half)
  return { { x - half, z - half }, { x + half, z - half }, { x + half, z + half }, { x - half, z + half } }
end

local function two_streets()
  local world = wb.world { area = { -64, -64, 64, 64 } }
  world:terrain { height = hills }
  local near = world:road { profile = "stock:street", points = { { -200, 0 }, { 200, 0 } } }
  world:road { profile = "stock:street", points = { { -200, -900 }, { 900, 200 } } }
  return world, near
end

check.test("a pond rebuilds the road that bridges it, and no other", function()
  local world, near = two_streets()
  local stats, dry = world:stats(), near:at(200).position.y
  local pond = world:water { level = 9, outline = square(700, -700, 20) }
  check.equal(world:stats().pieces_built, stats.pieces_built)
  pond:update { outline = square(0, 0, 20) }
  assert(near:at(200).position.y > 9 + 1.5)
  assert(world:stats().pieces_built - stats.pieces_built <= 4, "400 m are four pieces at most")
  pond:remove()
  check.equal(near:at(200).position.y, dry)
end)

check.test("a road that is read before its first commit still learns of a later water", function()
  local world, near = two_streets()
  local length = near.length
  world:water { level = 20 }
  assert(near.length ~= length and near:at(200).position.y > 20)
end)

check.test("plots of every size are found, from a metre to a continent", function()
  for power = 0, 8 do
    local world, half = wb.world {}, 10 ^ power
    world:terrain {}
    world:water { level = 2, outline = square(half, -3, half) }
    check.equal(world:probe(2 * half - half / 4, -3).water_depth, 2)
    assert((world:probe(2 * half + half / 4, -3).water_depth or 0) == 0)
  end
end)

check.test("after random edits, pads and water give the hash of a fresh world", function()
  local materials = { wb.get "stock:paving", wb.get "stock:gravel", wb.get "stock:dirt" }
  local world, plots = two_streets(), {}
  for _ = 1, 60 do
    local outline = square(math.random(-60, 60), math.random(-60, 60), math.random(3, 50))
    local index, action = math.random(math.max(#plots, 1)), #plots < 3 and 1 or math.random(4)
    local kind = action <= 2 and (math.random(2) == 1 and "pad" or "water") or plots[index].kind
    local keys = kind == "pad" and { outline = outline, material = materials[math.random(3)] }
      or { outline = outline, level = math.random(-6, 1) }
    if action <= 2 then
      plots[#plots + 1] = { kind = kind, keys = keys, value = world[kind](world, keys) }
    elseif action == 3 then
      plots[index].keys = keys
      plots[index].value:update(keys)
    else
      table.remove(plots, index).value:remove()
    end
    if math.random(3) == 1 then
      local fresh = two_streets()
      for _, plot in ipairs(plots) do
        fresh[plot.kind](fresh, plot.keys)
      end
      check.equal(world:hash(), fresh:hash())
    end
  end
end)
