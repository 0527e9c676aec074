-- Who gives way, which turns exist, and the settings that decide it.
local check = require "check"
local kit = require "junction_kit"
local wb = require "wayberm"

local function control_of(world, road)
  return kit.values(kit.turns(world, road), "control")
end

check.test("the road with more lanes has priority, and then the wider", function()
  for _, pair in ipairs { { "street", "avenue" }, { "farm_track", "street" }, { "alley", "country_road" } } do
    local world, lesser, greater = kit.crossroads(pair[1], pair[2])
    check.equal(control_of(world, lesser), "give_way")
    check.equal(control_of(world, greater), "priority")
  end
end)

check.test("a road that passes through outranks one that ends, unless that has a rank", function()
  local world, street, avenue = kit.crossroads("street", { profile = "stock:avenue", points = { { 0, 0 }, { 0, 99 } } })
  check.equal(control_of(world, avenue), "give_way")
  avenue:update { rank = 1 }
  check.equal(control_of(world, avenue), "priority")
  check.equal(control_of(world, street), "give_way")
end)

check.test("of two equal roads one gives way, and stays the one when either is moved", function()
  local world, east, south = kit.crossroads("street", "street")
  for x = 0, 20, 5 do
    south:update { points = { { x, -150 }, { 0, 150 } } }
    check.equal(control_of(world, east) .. " " .. control_of(world, south), "priority give_way")
  end
end)

check.test("a main road that is drawn in two pieces is one road", function()
  local world = wb.world {}
  local west = world:road { profile = "stock:avenue", points = { { -100, 0 }, { 0, 0 } } }
  local east = world:road { profile = "stock:avenue", points = { { 100, 10 }, { 0, 0 } } }
  local side = world:road { profile = "stock:street", points = { { 0, -100 }, { 0, 100 } } }
  check.equal(control_of(world, west) .. " " .. control_of(world, east), "priority priority")
  check.equal(control_of(world, side), "give_way")
end)

check.test("whoever enters a roundabout gives way, even from a larger road that passes by", function()
  local world, ring = wb.world {}, {}
  for i = 1, 8 do
    ring[i] = { 25 * math.cos(-i * math.pi / 4), 25 * math.sin(-i * math.pi / 4) }
  end
  local roundabout = world:road { profile = "stock:ramp", points = ring, closed = true }
  local arm = world:road { profile = "stock:avenue", points = { { 25, 0 }, { 150, 0 } } }
  check.equal(control_of(world, roundabout) .. " " .. control_of(world, arm), "priority give_way")
end)

check.test("settings can be changed and taken back, and then leave no trace", function()
  local world, avenue, street = kit.crossroads("avenue", "street")
  local hash = world:hash()
  local settings = world:junction { at = { 0, 0 }, control = "all_stop" }
  check.equal(kit.values(kit.turns(world), "control"), "stop")
  settings:update { control = "priority", priority = { street } }
  check.equal(control_of(world, avenue) .. " " .. control_of(world, street), "give_way priority")
  settings:update { priority = false, arms = { { road = street, direction = "forward", control = "stop" } } }
  check.equal(control_of(world, street), "give_way stop")
  settings:remove()
  assert(settings.removed and world:hash() == hash)
end)

check.test("of the settings that reach a junction the nearest win, and of those the latest", function()
  local world = kit.crossroads("avenue", "street")
  local near = world:junction { at = { 3, 0 }, control = "signals" }
  world:junction { at = { 900, 0 }, control = "all_stop" }
  check.equal(kit.values(kit.turns(world), "control"), "signals")
  local later = world:junction { at = { 0, 3 } }
  check.equal(kit.values(kit.turns(world), "control"), "give_way priority")
  near:update { crossings = true }
  check.equal(kit.values(kit.turns(world), "control"), "give_way priority")
  later:remove()
  near:remove()
  check.equal(kit.values(kit.turns(world), "control"), "stop")
end)

check.test("settings move to a junction that comes nearer, and back when it goes", function()
  for _, x in ipairs { 55, 400 } do
    local world, _, first = kit.crossroads("avenue", "street")
    world:junction { at = { x, 0 }, control = "all_stop" }
    check.equal(control_of(world, first), "stop")
    local second = world:road { profile = "stock:street", points = { { 90, 0 }, { 90, 100 } } }
    check.equal(control_of(world, first) .. " " .. control_of(world, second), "give_way stop")
    second:remove()
    check.equal(control_of(world, first), "stop")
  end
end)

check.test("a stop line lies on its turn, clear of the road that it gives way to", function()
  local world, _, side = kit.crossroads("street", "village_street")
  for _, turn in ipairs(kit.turns(world, side)) do
    check.near((turn:at(turn.stop_s).position - turn.stop_line):length(), 0, 1e-6)
    check.near(math.abs(turn.stop_line.z), 7, 3)
  end
end)

check.test("lanes with arrows have those turns alone, and two go round side by side", function()
  local world, avenue = kit.crossroads("avenue", "avenue")
  local arm = { road = avenue, direction = "backward", turns = { "left", "left straight" } }
  world:junction { at = { 0, 0 }, arms = { arm } }
  local inner, outer = { -60, 3 }, { -60, 6.5 }
  check.equal(kit.values(world:lane(inner).next, "turn"), "left")
  check.equal(kit.values(world:lane(outer).next, "turn"), "left straight")
  local exits = { kit.turn_from(world, inner, "left").next[1], kit.turn_from(world, outer, "left").next[1] }
  assert(exits[1].right == exits[2])
  assert(kit.turn_from(world, outer, "straight"))
end)

check.test("a pocket on either side leads only to its own side", function()
  for after, turn in pairs { [0] = "left", [1] = "right" } do
    local pocket = { from = 100, to = 150, right = { insert = "stock:lane", after = after }, transition = 25 }
    local world = kit.crossroads({ profile = "stock:street", stretches = { pocket } }, "street")
    local lanes = { world:lane { -25, 1.7 }, (world:lane { -25, 5 }) }
    check.equal(kit.values(lanes[after + 1].next, "turn"), turn)
    check.equal(kit.values(lanes[2 - after].next, "turn"), after == 0 and "right straight" or "left straight")
  end
end)

check.test("no turn leads into a lane that ends square too soon after the junction to leave it", function()
  local lane = wb.get("stock:dashed_lane"):with { ends = "square" }
  -- The junction's mouth is at about s = 164.
  for to, exits in pairs { [168] = 1, [200] = 2 } do
    local extra = { from = 0, to = to, right = { insert = lane, after = "lane" } }
    local world = kit.crossroads({ profile = "stock:street", stretches = { extra } }, "street")
    local count = 0
    for _, turn in ipairs(world:lane({ -60, 4.9 }).next) do
      count = count + (turn.turn == "straight" and 1 or 0)
    end
    check.equal(count, exits)
    local route = world:route({ -60, 4.9 }, { 100, 1.6 })
    for s = 0, route.length, 0.5 do
      assert(math.abs(route:at(s).curvature) < 1 / 20, s)
    end
  end
end)

check.test("a forbidden turn is gone, and the others stay", function()
  local world, main, side = kit.crossroads("avenue", "street")
  local settings = world:junction { at = { 0, 0 }, forbid = { { from = side, to = main, turn = "left" } } }
  check.equal(kit.values(kit.turns(world, side), "turn"), "right straight")
  settings:update { forbid = { { from = side, to = main } } }
  check.equal(kit.values(kit.turns(world, side), "turn"), "straight")
  check.equal(kit.values(kit.turns(world, main), "turn"), "left right straight")
end)

check.test("a U-turn exists only where it is allowed, and a car can drive it", function()
  for _, drive_on in ipairs { "right", "left" } do
    local world = kit.crossroads("avenue", "street", { drive_on = drive_on })
    check.equal(kit.values(kit.turns(world), "turn"), "left right straight")
    world:junction { at = { 0, 0 }, u_turns = true }
    local count = 0
    for _, turn in ipairs(kit.turns(world)) do
      for s = 0, turn.turn == "back" and not turn.changes_lane and turn.length or -1, 0.5 do
        local x, _, z, curvature = turn:point(s)
        assert(world:probe(x, z).material.name:find "asphalt" and math.abs(curvature) < 1 / 2.5)
        count = count + (s == 0 and 1 or 0)
      end
    end
    check.equal(count, 4)
  end
end)

check.test("an arm's arrows alone decide whether it has a U-turn", function()
  local world, avenue = kit.crossroads("avenue", "street")
  local arm = { road = avenue, direction = "backward", turns = { "back left", "straight" } }
  local settings = world:junction { at = { 0, 0 }, arms = { arm } }
  check.equal(kit.values(world:lane({ -60, 3 }).next, "turn"), "back left")
  arm.turns[1] = "left"
  settings:update { arms = { arm }, u_turns = true }
  check.equal(kit.values(world:lane({ -60, 3 }).next, "turn"), "left")
end)

check.test("settings far from any junction go to the nearest, and are reported", function()
  local world, main = kit.crossroads("street", "street")
  local settings = world:junction { at = { 120, 0 }, control = "all_stop" }
  check.equal(kit.values(kit.turns(world, main), "control"), "stop")
  assert(kit.messages(world, "unused_settings"):find "120 m away at 0.0, 0.0, gets them")
  world:junction { at = { 20, 20 } }
  assert(kit.messages(world, "unused_settings"):find "^[^\n]*has others$")
  settings:remove()
  check.equal(#world:problems(), 0)
end)

check.test("what does not fit the junction is reported", function()
  local world, main, side = kit.crossroads("avenue", { profile = "stock:street", points = { { 0, 0 }, { 0, 99 } } })
  local apart = world:road { profile = "stock:street", points = { { 0, 500 }, { 99, 500 } } }
  local settings = world:junction { at = { 0, 0 } }
  for expected, arm in pairs {
    ["no arm of the junction"] = { road = apart },
    ["does not leave the junction"] = { road = side, direction = "backward" },
    ["is for 3 lanes"] = { road = main, turns = { "left", "straight", "right" } },
    ['has the arrow "straight"'] = { road = side, turns = { "straight right" } },
  } do
    settings:update { arms = { arm } }
    assert(kit.messages(world, "unused_settings"):find(expected, 1, true), expected)
  end
  settings:update { arms = { { road = side, control = "stop" } } }
  check.equal(#world:problems(), 0)
end)

check.test("bad settings are refused by their key and value", function()
  local world, main, side = kit.crossroads("avenue", "street")
  local function refuses(keys, ...)
    keys.at = { 0, 0 }
    check.fails(function() world:junction(keys) end, ...)
  end
  refuses({ control = "lights" }, "control", "lights")
  refuses({ priority = { "avenue" } }, "priority[1]", "a road")
  refuses({ arms = { { road = main, turns = { "left", "strait" } } } }, "arms[1].turns[2]", "strait")
  refuses({ arms = { { road = main, island = 500 } } }, "arms[1].island", "500")
  refuses({ forbid = { { from = main } } }, "forbid[1]", "to")
  refuses({ phases = { { green = { main } } } }, "phases", "signals")
  local settings = world:junction { at = { 0, 0 }, priority = { side } }
  side:remove()
  refuses({ priority = { side } }, "priority[1]", "removed")
  settings:update { radius = 9 }
end)

check.test("arrows tell the two branches of a gentle fork apart", function()
  local world = wb.world {}
  local profile = wb.profile { right = { "stock:lane", "stock:lane" } }
  local stem = world:road { profile = profile, points = { { -150, 0 }, { 0, 0 } } }
  local left = world:road { profile = profile, points = { { 0, 0 }, { 150, -30 } } }
  local right = world:road { profile = profile, points = { { 0, 0 }, { 150, 50 } } }
  local settings = world:junction { at = { 0, 0 } }
  for _, first in ipairs { "left", "straight" } do
    settings:update { arms = { { road = stem, turns = { first, "right" } } } }
    assert(kit.turn_from(world, { -140, 1.6 }, first).next[1].road == left)
    assert(kit.turn_from(world, { -140, 4.9 }, "right").next[1].road == right)
    check.equal(kit.messages(world, "unused_settings"), "")
  end
end)

check.test("a ban on a turn that does not exist is reported", function()
  local world, main, side = kit.crossroads("avenue", { profile = "stock:street", points = { { 0, 0 }, { 0, 99 } } })
  local forbid = { { from = side, to = main }, { from = main, to = side, turn = "straight" } }
  world:junction { at = { 0, 0 }, forbid = forbid }
  assert(kit.messages(world, "unused_settings"):find "^forbid%[2%][^\n]*$")
end)
