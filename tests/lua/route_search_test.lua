-- A search reads what earlier ones have found of the lane graph. That must never show in a route.
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local lane = parts.lane:with { role = "lane" }
local street = wb.profile { left = { lane }, right = { lane } }
local STREETS, BLOCK = 6, 80

-- Its blocks are alike, so that many ways are equally long.
local function town(profile)
  profile = profile or street
  local world, roads = wb.world {}, {}
  for i = 0, STREETS - 1 do
    local at, far, limit = i * BLOCK, (STREETS - 1) * BLOCK + 30, i == 4 and 30 or 8
    roads[#roads + 1] = world:road { profile = profile, speed_limit = limit, points = { { -30, at }, { far, at } } }
    roads[#roads + 1] = world:road { profile = profile, points = { { at, -30 }, { at, far } } }
  end
  return world, roads
end

-- On a lane of an east-west street, in the middle of a block.
local function place(n)
  return { (n * 7 % (STREETS - 1) + 0.5) * BLOCK, n * 5 // 3 % STREETS * BLOCK + (n % 2 == 0 and 1.5 or -1.5) }
end

local function describe(route)
  local ids = {}
  for i, each in ipairs(route:lanes()) do
    ids[i] = each.id
  end
  return ("%a along %s"):format(route.length, table.concat(ids, " "))
end

local function trip(world, roads, n)
  local keys = { by = n % 3 == 0 and "time" or "distance", avoid = n % 4 == 0 and { roads[4], roads[8] } or nil }
  return describe(assert(world:route(place(n), place(3 * n + 11), keys)))
end

check.test("a route is the same whatever was asked before it", function()
  local world, roads = town()
  for n = 1, 24 do
    local fresh, its_roads = town()
    check.equal(trip(world, roads, n), trip(fresh, its_roads, n))
  end
end)

-- By the method of Bellman and Ford, from the end of one lane to that of each other.
local function distances_from(first)
  local least, changed = { [first.id] = 0 }, { first }
  for _, each in ipairs(changed) do
    for _, after in ipairs(each.next) do
      if least[each.id] + after.length < (least[after.id] or math.huge) then
        least[after.id] = least[each.id] + after.length
        changed[#changed + 1] = after
      end
    end
  end
  return least
end

check.test("no way along the lanes is shorter than a route", function()
  local world = town()
  for n = 1, 24 do
    local route = assert(world:route(place(n), place(3 * n + 11)))
    local lanes, driven = route:lanes(), 0
    for i = 2, #lanes do
      driven = driven + lanes[i].length
    end
    -- The search estimates the lengths of turns.
    check.near(driven, distances_from(lanes[1])[lanes[#lanes].id], 3)
  end
end)

check.test("a route after an edit takes the new street", function()
  local world = town()
  local from, to = { -20, 1.5 }, { 5 * BLOCK + 20, 5 * BLOCK + 1.5 }
  local before = world:route(from, to).length
  world:road { profile = street, points = { { 120, 80 }, { 280, 240 } } }
  assert(world:route(from, to).length < before - 80)
end)

-- Each leaves most roads of a town as they are. They make and unmake junctions, a ring, a joint and a one-way street.
local EDITS = {
  function(world, roads)
    roads.lane = world:road { profile = "stock:street", points = { { 40, 80 }, { 40, 160 } } }
  end,
  function(_, roads)
    roads.lane:update { points = { { 50, 80 }, { 30, 160 } } }
  end,
  function(world, roads)
    local points = { { 480, -20 }, { 520, 20 }, { 480, 60 }, { 440, 20 } }
    roads.ring = world:road { profile = "stock:street", closed = true, points = points }
  end,
  function(world, roads)
    roads.spur = world:road { profile = "stock:street", points = { { 400, 20 }, { 440, 20 } } }
  end,
  function(world)
    world:road { profile = "stock:street", points = { { 480, 60 }, { 480, 100 } } }
  end,
  function(_, roads)
    roads.spur:update { profile = wb.profile { center = lane:with { lanes = { { from = 0, to = 3 } } } } }
  end,
  function(_, roads)
    roads.spur:update { profile = "stock:street" }
  end,
  function(world)
    world:road { profile = "stock:street", points = { { 480, 100 }, { 480, 200 }, { 400, 200 } } }
  end,
  function(_, roads)
    roads.lane:remove()
  end,
  function(_, roads)
    roads.ring:remove()
  end,
}

local function tour(world)
  local found = {}
  for _, kind in ipairs { "car", "foot" } do
    for n = 1, 6 do
      local far = n % 2 == 0 and { 520, 20 } or { 482, 90 }
      for _, ends in ipairs { { place(n), far }, { far, place(n) }, { place(n), place(3 * n + 11) } } do
        local route, reason = world:route(ends[1], ends[2], { kind = kind })
        found[#found + 1] = route and describe(route) or reason
      end
    end
  end
  return table.concat(found, "\n")
end

check.test("a route after an edit is the same whatever was asked before that", function()
  local world, roads = town "stock:street"
  tour(world)
  for count, edit in ipairs(EDITS) do
    edit(world, roads)
    local unasked, its_roads = town "stock:street"
    for i = 1, count do
      unasked:nearest(0, 0)
      EDITS[i](unasked, its_roads)
    end
    check.equal(tour(world), tour(unasked))
  end
end)

check.test("a restriction across two junctions binds only those who came by its start, each time", function()
  local world = wb.world {}
  local function mapped(rules, ...)
    local points = {}
    for i, each in ipairs { ... } do
      points[i] = { each[1], each[2], node = each[3] }
    end
    world:road { profile = street, points = points, rules = rules }
  end
  -- From the south by 2 and 3 nobody may turn south again, to 6.
  mapped({ { path = { 5, 2, 3, 6 } } }, { 0, 400, 7 }, { 0, 200, 5 }, { 0, 0, 2 })
  mapped(nil, { -600, 0, 1 }, { 0, 0, 2 }, { 300, 0, 3 }, { 700, 0, 4 })
  mapped(nil, { 300, 0, 3 }, { 300, 200, 6 }, { 300, 900, 8 }, { 300, 1000, 9 })
  mapped(nil, { 700, 0, 4 }, { 700, 900, 10 }, { 300, 900, 8 })
  for _ = 1, 2 do
    check.near(world:route({ -500, 1.5 }, { 298.5, 950 }).length, 800 + 950, 20)
    assert(world:route({ 1.5, 350 }, { 298.5, 950 }).length > 350 + 700 + 900)
  end
end)
