-- Copies that bridges and tunnels leave no room for.
-- no-tsan
local check = require "check"
local lands = require "lands"
local wb = require "wayberm"

local lane, plain, land, eastward = lands.lane, lands.plain, lands.land, lands.eastward
local ridge = lands.ridge

local function with_repeat(keys)
  keys.every = 10
  return wb.profile { left = { lane }, right = { lane:with { repeats = { keys } } } }
end

local function count_props(road, from, to)
  local count = 0
  for _, prop in ipairs(road:props()) do
    count = count + (prop.s > from and prop.s < to and 1 or 0)
  end
  return count
end

local function box(width, height)
  return wb.model { parts = { { box = { 0.2, height, width } } } }
end

check.test("copies that do not fit a lining are left out, for as long as the tunnel is there", function()
  -- The lining is 6.35 m high in the middle, and 4.7 m over the edge. The tunnel runs from s = 130 to 270.
  for _, case in ipairs {
    { 14, { model = box(0.2, 6), at = { 0.5 } } },
    { 0, { model = box(0.2, 7), at = { 0.5 } } },
    { 14, { model = box(0.2, 4), at = { 3.9 } } },
    { 0, { model = box(0.2, 6), at = { 3.9 } } },
    { 0, { model = box(3, 1), at = { 3.9 } } },
    { 14, { light = {}, at = { 0, 5 } } },
    { 0, { light = {}, at = { 0, 8 } } },
  } do
    local world = land(ridge(50))
    local road = eastward(world, 0, 0, { profile = with_repeat(case[2]) })
    check.equal({ count_props(road, 130, 270), count_props(road, 0, 120) }, { case[1], 12 })
    assert(world:stats().lights >= 8, "the tunnel has its own lights")
    world:terrain { height = 0 }
    check.equal(#road:props(), 40)
    world:terrain { height = ridge(50) }
    check.equal(count_props(road, 130, 270), case[1])
    world:pad { outline = { { -150, -50 }, { 150, -50 }, { 150, 50 }, { -150, 50 } }, height = 0 }
    check.equal(#road:props(), 40)
  end
end)

check.test("a chamber has no copy that is higher than it is", function()
  for height, count in pairs { [3] = 40, [9] = 0 } do
    local world = land(40)
    local road = eastward(world, 0, 0, { profile = with_repeat { model = box(0.2, height), at = { 3.9 } } })
    world:road { profile = plain, points = { { 0, 0, 0 }, { 0, 0, -100 } } }
    check.equal(#road:props(), count)
  end
end)

check.test("a copy that would break through a parapet is left out, but not one that hangs over it", function()
  local crown = wb.model { parts = { { box = { 0.2, 3, 0.2 } }, { box = { 3, 3, 3 }, at = { 0, 3, 0 } } } }
  for model, count in pairs { [box(2, 0.5)] = 0, [box(0.4, 1)] = 40, [crown] = 40 } do
    local road = eastward(land(-20), 0, 0, { profile = with_repeat { model = model, at = { 3.9 } } })
    check.equal(#road:props(), count)
  end
end)
