-- A road's own `rules`.
local check = require "check"
local wb = require "wayberm"

local function street(world, points, rules, keys)
  keys = keys or {}
  keys.profile, keys.points, keys.rules = "stock:street", points, rules
  return world:road(keys)
end

--- A side street that runs north to a main one.
local function tee(rules)
  local world = wb.world {}
  local main = street(world, { { -100, 0 }, { 100, 0 } })
  return world, street(world, { { 0, 100 }, { 0, 0 } }, rules), main
end

local function control(world)
  return world:lane({ 1.5, 60 }).next[1].control
end

check.test("a closed range has no lanes, and the junction at its end stays open to the others", function()
  local world, _, main = tee()
  main:update { rules = { { from = { 0, 0 }, closed = true } } }
  assert(world:route({ 1.5, 50 }, { -50, -1.5 }) and world:route({ -50, 1.5 }, { -1.5, 50 }))
  assert(world:lane({ 60, 1.5 }):nearest({ 60, 1.5 }).distance > 40)
  assert(world:route({ 20, 5 }, { 80, 5 }, { kind = "foot" }))
  main:update { rules = false }
  check.near(world:route({ -50, 1.5 }, { 50, 1.5 }).length, 100, 0.1)
end)

check.test("no lane jumps from a closure to the road that carries on", function()
  local world = wb.world {}
  street(world, { { 0, 0 }, { 100, 0 } }, { { at = 50, closed = true, kinds = { "car", "foot" } } })
  street(world, { { 100, 0 }, { 200, 0 } })
  check.equal({ #world:lane({ 20, 1.5 }).next, #world:lane({ 150, 1.5 }).previous }, { 0, 1 })
  assert(not world:route({ 20, 5 }, { 80, 5 }, { kind = "foot" }))
end)

check.test("a range on a closed road may pass its seam", function()
  local world = wb.world {}
  local ring = { { 0, 0 }, { 200, 0 }, { 200, 200 }, { 0, 200 } }
  local road = street(world, ring, { { from = { 0, 200 }, to = { 200, 0 }, speed_limit = 5 } }, { closed = true })
  for share, wanted in pairs { [0.1] = 5, [0.5] = false, [0.9] = 5 } do
    check.equal(world:lane(road:at(share * road.length, 1.5).position).speed_limit or false, wanted)
  end
end)

check.test("a limit for one direction wins over the road's", function()
  local world = wb.world {}
  local rules = { { from = 50, direction = "backward", speed_limit = 5 } }
  street(world, { { 0, 0 }, { 100, 0 } }, rules, { speed_limit = 9 })
  local function limit(x, z)
    return world:lane({ x, z }).speed_limit
  end
  check.equal({ limit(25, -1.5), limit(75, -1.5), limit(75, 1.5) }, { 9, 5, 9 })
end)

check.test("a sign counts within 30 m, for the traffic that it faces", function()
  check.equal(control(tee { { at = 75, control = "stop" } }), "stop")
  check.equal(control(tee { { at = 55, control = "stop" } }), "give_way")
  check.equal(control(tee { { at = 90, direction = "backward", control = "stop" } }), "give_way")
  check.equal(control(tee { { at = 90, control = "priority" } }), "priority")
  check.equal(control(tee { { at = 90, control = "stop" }, { at = 80, control = "signals" } }), "signals")
end)

check.test("a junction's settings win over its roads' rules, and keep those that they do not mention", function()
  local world, side = tee { { at = 90, control = "signals" } }
  local settings = world:junction { at = { 0, 0 }, radius = 9 }
  check.equal(control(world), "signals")
  settings:update { priority = { side } }
  check.equal(control(world), "priority")
  settings:update { priority = false, road_rules = false }
  check.equal(control(world), "give_way")
end)

check.test("a world whose rules were edited has the hash of one that was built with them", function()
  local rules = { { at = 90, control = "signals", crossing = true, turns = { "left right" } } }
  local world, side = tee()
  local plain = world:hash()
  side:update { rules = rules }
  check.equal(world:hash(), tee(rules):hash())
  assert(world:hash() ~= plain)
end)

check.test("a rule's node lets another road meet this one between its points", function()
  local world = wb.world {}
  street(world, { { -100, 0, node = 1 }, { 100, 0, node = 2 } }, { { at = 100, node = 3 } })
  street(world, { { 0, 100, node = 4 }, { 0, 0, node = 3 } })
  assert(world:route({ 1.5, 50 }, { 50, 1.5 }))
end)

check.test("world:allows tells the lanes of a path that spans two junctions", function()
  local world = wb.world {}
  local main = street(world, { { -100, 0, node = 1 }, { 0, 0, node = 2 }, { 100, 0, node = 3 }, { 200, 0, node = 4 } })
  street(world, { { 0, 0, node = 2 }, { 0, 100, node = 5 } })
  street(world, { { 100, 0, node = 3 }, { 100, 100, node = 6 } })
  main:update { rules = { { path = { 1, 2, 3, 6 } } } }
  local lanes = world:route({ -50, 1.5 }, { 50, 1.5 }):lanes()
  assert(world:allows(lanes) and world:allows {})
  for _, turn in ipairs(lanes[#lanes].next) do
    check.equal(world:allows { lanes[1], lanes[2], lanes[3], turn }, turn.turn == "straight")
    assert(world:allows { lanes[3], turn })
  end
  check.fails(function()
    world:allows { main }
  end, "lanes[1]", "a lane")
end)

check.test("a rule that makes no sense is refused by name", function()
  local function refuses(rule, ...)
    check.fails(function()
      street(wb.world {}, { { 0, 0, node = 1 }, { 100, 0, node = 2 } }, { rule })
    end, ...)
  end
  refuses({ control = "stop" }, "rules[1].at", "missing")
  refuses({ at = "here" }, "rules[1].at", "position")
  refuses({ at = 5, to = 9 }, "rules[1].at")
  refuses({ at = 5, speed_limit = 9 }, "rules[1].speed_limit")
  refuses({ from = 9, to = 5 }, "rules[1].to", "above")
  refuses({ closed = true, direction = "forward" }, "rules[1].direction")
  refuses({ path = { 1, 2 } }, "rules[1].path", "3 nodes")
  refuses({ path = { 1, 7, 8 } }, "rules[1].path[2]", "got 7")
  refuses({ at = 5, turns = { "up" } }, "rules[1].turns[1]")
end)
