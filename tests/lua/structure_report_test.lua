-- What a world tells of its bridges and tunnels: their list, and the problems under them.
-- no-tsan
local check = require "check"
local lands = require "lands"
local wb = require "wayberm"

local f = wb.field
local lane, plain, land, eastward = lands.lane, lands.plain, lands.land, lands.eastward

check.test("a road lists its bridges and tunnels, whole through pieces and junctions", function()
  local world = land(f.curve(f.x, { { -200, 0 }, { -100, -50 }, { 0, 0 }, { 100, 50 }, { 200, 0 } }))
  local road = eastward(world, 0, 0)
  local side = world:road { profile = plain, points = { { -100, 0, 0 }, { -100, 0, 60 } } }
  local found = road:structures()
  check.equal({ #found, found[1].kind, found[2].kind }, { 2, "bridge", "tunnel" })
  for i, ends in ipairs { { 12, 188 }, { 230, 370 } } do
    check.near(found[i].from, ends[1], 2.01)
    check.near(found[i].to, ends[2], 2.01)
  end
  check.equal(side:structures(), { { kind = "bridge", from = 0, to = side.length } })
  road:update { bridge = false, tunnel = false }
  side:remove()
  check.equal(road:structures(), {})
  check.equal(eastward(wb.world {}, 9, 0):structures(), {})
end)

check.test("a bridge across the seam of a ring is listed in two parts", function()
  local world = land(f.min(-f.x, 0))
  local points = { { 80, 0, 0 }, { 0, 0, 80 }, { -80, 0, 0 }, { 0, 0, -80 } }
  local ring = world:road { profile = plain, closed = true, points = points }
  world:road { profile = plain, points = { { 80, 0, 0 }, { 150, 0, 0 } } }
  local found = ring:structures()
  check.equal({ #found, found[1].from, found[2].to }, { 2, 0, ring.length })
  check.near(ring:at(found[1].to).position.x, 6, 2.1)
  check.near(ring:at(found[2].from).position.x, 6, 2.1)
end)

local function codes(world)
  local list = {}
  for i, problem in ipairs(world:problems()) do
    list[i] = problem.code
  end
  return list
end

check.test("too little headroom over a lane for cars is told, once", function()
  local function crossing(height, kind)
    local way = lane:with { lanes = { { from = 0, to = 4, kind = kind } } }
    local world = land(0)
    world:road { profile = wb.profile { left = { way }, right = { way } }, points = { { 0, 0, -50 }, { 0, 0, 50 } } }
    eastward(world, height, 0)
    return world
  end
  -- The deck is 1.7 m deep.
  check.equal(codes(crossing(5.15)), { "low_headroom" })
  assert(crossing(5.15):problems()[1].message:find("3.4 m", 1, true))
  check.equal(codes(crossing(5.8)), {})
  check.equal(codes(crossing(5.15, "foot")), {})
end)

check.test("a road under water is told, but not a ford or a tunnel", function()
  for height, expected in pairs { [-3] = { "under_water" }, [-0.2] = {}, [-30] = {} } do
    local world = land(-3)
    world:water { level = 0 }
    eastward(world, height, 0)
    check.equal(codes(world), expected)
  end
end)
