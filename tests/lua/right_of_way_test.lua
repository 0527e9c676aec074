-- Conflicts between turns, and signals.
local check = require "check"
local kit = require "junction_kit"

local function all_turns(world)
  local turns = {}
  for _, kind in ipairs { "car", "tram", "bicycle", "foot" } do
    local own = kit.turns(world, nil, kind)
    table.move(own, 1, #own, #turns + 1, turns)
  end
  return turns
end

local function comes_within(a, b, distance)
  for s = 0, a.length, 0.5 do
    if b:nearest(a:at(s).position).distance < distance then
      return true
    end
  end
end

-- Between two roads of one lane each way, the textbook counts 16 crossings and 8 merges. Of three that end in one lane
-- each pair is listed, which makes 12.
check.test("a crossroads has the conflicts of the textbook", function()
  local crossing, merging = 0, 0
  for _, turn in ipairs(kit.turns((kit.crossroads("country_road", "country_road")))) do
    for _, conflict in ipairs(turn.conflicts) do
      crossing, merging = crossing + (conflict.merges and 0 or 0.5), merging + (conflict.merges and 0.5 or 0)
    end
  end
  check.equal(crossing, 16)
  check.equal(merging, 12)
end)

check.test("two straight ways conflict where they cross, and the lesser road's yields", function()
  local world = kit.crossroads("street", "village_street")
  local main, side = kit.turn_from(world, { -50, 2 }, "straight"), kit.turn_from(world, { -2, -50 }, "straight")
  local conflict = kit.conflict(side, main)
  local place = side:at(conflict.s).position
  check.near(place.x, side:at(0).position.x, 0.01)
  check.near(place.z, main:at(0).position.z, 0.25)
  check.near(conflict.to - conflict.from, 2 * 2.8, 0.6)
  assert(conflict.yields and not kit.conflict(main, side).yields)
end)

check.test("a turn across the oncoming traffic waits for it, on either side of the road", function()
  for drive_on, side in pairs { right = 1, left = -1 } do
    local world = kit.crossroads("street", "village_street", { drive_on = drive_on })
    local across = kit.turn_from(world, { -50, 2 * side }, side > 0 and "left" or "right")
    check.equal(across.control, "priority")
    assert(kit.conflict(across, kit.turn_from(world, { 50, -2 * side }, "straight")).yields)
    assert(kit.conflict(across, kit.turn_from(world, { 50, -2 * side }, drive_on)).yields)
  end
end)

check.test("at an all-way stop each waits for whoever comes from the right", function()
  local world = kit.crossroads("street", "village_street")
  world:junction { at = { 0, 0 }, control = "all_stop" }
  local eastward, northward = kit.turn_from(world, { -50, 2 }, "straight"), kit.turn_from(world, { 2, 50 }, "straight")
  assert(kit.conflict(eastward, northward).yields)
end)

check.test("cars wait at a marked crossing, and walkers at an unmarked one over the main road", function()
  local world = kit.crossroads("street", "village_street")
  for _, crossings in ipairs { false, true } do
    world:junction { at = { 0, 0 }, crossings = crossings }
    local count = 0
    for _, conflict in ipairs(kit.turn_from(world, { -50, 2 }, "straight").conflicts) do
      if conflict.lane.kind == "foot" then
        check.equal(conflict.yields, crossings)
        count = count + 1
      end
    end
    check.equal(count, 4, "two crossings, each both ways")
  end
end)

check.test("in any junction, turns that touch conflict, both list it, and exactly one yields", function()
  for seed = 1, 6 do
    local turns = all_turns(kit.random_junction(seed, seed % 3 == 1 and "all_stop" or "priority"))
    for _, a in ipairs(turns) do
      local listed = {}
      for _, there in ipairs(a.conflicts) do
        local back = kit.conflict(there.lane, a)
        assert(back.yields ~= there.yields and back.s == there.other_s)
        assert(there.from <= there.s and there.s <= there.to)
        check.near((a:at(there.s).position - there.lane:at(there.other_s).position):length(), 0, 2.1)
        listed[there.lane] = true
      end
      for _, b in ipairs(a.kind == "car" and not a.changes_lane and turns or {}) do
        local is_apart = b.kind == "car" and a.previous[1].road == b.previous[1].road
        assert(listed[b] or is_apart or not comes_within(a, b, 0.5), "seed " .. seed)
      end
    end
  end
end)

local function judge_signals(world)
  local colours = {}
  for _, turn in ipairs(all_turns(world)) do
    if turn.control == "signals" then
      local seen = {}
      for time = 1, 240 do
        seen[time] = turn:signal(time - 0.5):sub(1, 1)
      end
      colours[turn] = table.concat(seen)
      assert(colours[turn]:find "g", "each has its green")
      assert(not colours[turn]:find "gr" and not colours[turn]:find "ra", "amber comes between green and red")
    end
  end
  assert(next(colours))
  for turn, own in pairs(colours) do
    for _, conflict in ipairs(turn.conflicts) do
      local other = colours[conflict.lane]
      for time = 1, other and conflict.yields and turn.turn == "straight" and #own - 1 or 0 do
        assert(own:sub(time, time) == "r" or other:sub(time, time + 1) == "rr", "red, with time to clear")
      end
    end
  end
end

check.test("an automatic plan serves everyone, and sends no stream straight into another", function()
  for seed = 1, 10 do
    judge_signals(kit.random_junction(seed, "signals"))
  end
  for _, path in ipairs { "cycle_path", "footpath" } do
    local world = kit.crossroads("street", path)
    world:junction { at = { 0, 0 }, control = "signals" }
    judge_signals(world)
  end
end)

check.test("a left-turn lane gets a phase in which nothing crosses it", function()
  local world, avenue = kit.crossroads("avenue", "street")
  local arms = { { road = avenue, turns = { "left", "straight right" } } }
  world:junction { at = { 0, 0 }, control = "signals", crossings = true, arms = arms }
  judge_signals(world)
  local left = kit.turn_from(world, { -60, 3 }, "left")
  for time = 0, 120 do
    for _, conflict in ipairs(left:signal(time) == "green" and left.conflicts or {}) do
      assert(conflict.lane:signal(time) == "red" or conflict.lane.turn == "left")
    end
  end
end)

check.test("phases keep their times, from the cycle's offset on, by the world's clock", function()
  local world, main, side = kit.crossroads("country_road", "country_road")
  local phases = {
    { green = { main }, time = 20, amber = 4, clearance = 2 },
    { green = { side }, time = 10, amber = 3, clearance = 1 },
  }
  world:junction { at = { 0, 0 }, control = "signals", phases = phases, cycle_offset = 5 }
  local first, second = kit.turns(world, main)[1], kit.turns(world, side)[1]
  for time, wanted in pairs {
    [5] = "green red", [24.9] = "green red", [25] = "amber red", [29] = "red red", [31] = "red green",
    [41] = "red amber", [44] = "red red", [45] = "green red", [-35] = "green red",
  } do
    check.equal(first:signal(time) .. " " .. second:signal(time), wanted, "at " .. time)
  end
  check.equal(first:signal(), "red")
  world:step(6)
  check.equal(first:signal(), "green")
  assert(world:lane({ -50, 2 }):signal() == nil)
end)

check.test("amber is longer on a faster road", function()
  local function amber_at(speed_limit)
    local world = kit.crossroads({ profile = "stock:avenue", speed_limit = speed_limit }, "street")
    world:junction { at = { 0, 0 }, control = "signals" }
    local turn, seconds = kit.turn_from(world, { -60, 3 }, "straight"), 0
    for time = 0.5, 50 do
      seconds = seconds + (turn:signal(time) == "amber" and 1 or 0)
    end
    return seconds
  end
  check.equal(amber_at(10), 3)
  check.equal(amber_at(25), 5)
end)

check.test("phases that are unsafe or leave a stream out are mended, and reported", function()
  for expected, both in pairs { ["straight into another stream"] = true, ["never give green"] = false } do
    local world, main, side = kit.crossroads("avenue", "street")
    world:junction { at = { 0, 0 }, control = "signals", phases = { { green = { main, both and side or nil } } } }
    judge_signals(world)
    assert(kit.messages(world, "unsafe_signals"):find(expected), expected)
  end
end)
