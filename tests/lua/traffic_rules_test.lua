-- Traffic obeys the rules of the road.
-- no-tsan
local check = require "check"
local scenes = require "traffic_scenes"
local traffic = require "wayberm.traffic"
local watch = require "traffic_watch"
local wb = require "wayberm"

local function nose_of(car)
  return car.object.position + wb.vec3(2.15, 0, 0):rotated(car.object.rotation)
end

---Watches the traffic, and calls `crossed(turn, slowest)` as a car's nose passes a stop line: with a turn that starts
---there, and the car's least speed in the 8 m before.
local function watch_lines(world, crowd, seconds, crossed)
  local lines, before, slowest = {}, {}, {}
  for _, lane in ipairs(world:lanes()) do
    if lane.turn == "straight" and not lane.changes_lane then
      lines[#lines + 1] = { turn = lane, at = lane.stop_line, forward = lane:at(lane.stop_s).forward }
    end
  end
  return watch(world, crowd, seconds, function()
    for i, car in ipairs(crowd.cars) do
      local nose, line_ahead = nose_of(car), nil
      for _, line in ipairs(lines) do
        local along = (nose - line.at):dot(line.forward)
        if before[i] == line and along > 0 then
          crossed(line.turn, slowest[i])
        elseif along <= 0 and along > -8 and (nose - line.at - line.forward * along):length() < 1 then
          line_ahead = line
        end
      end
      slowest[i], before[i] = line_ahead and math.min(slowest[i] or math.huge, car.speed), line_ahead
    end
  end)
end

check.test("cars keep to the speed limit, and take a bend at no more than a third of gravity", function()
  local world = wb.world {}
  local road = world:road {
    profile = "stock:country_road",
    curve = "arcs",
    radius = 30,
    points = { { 0, 0 }, { 600, 0 }, { 600, 200 } },
    speed_limit = 25,
    stretches = { { from = 100, to = 200, speed_limit = 8 } },
  }
  local crowd, fastest = traffic.new(world, { cars = 6 }), 0
  local cars = watch(world, crowd, 120, function()
    for _, car in ipairs(crowd.cars) do
      local s = road:nearest(car.object.position).s
      fastest = math.max(fastest, car.speed)
      assert(car.speed <= (s > 100 and s < 200 and 8 or 25) + 0.3, ("%.1f m/s at %.0f m"):format(car.speed, s))
      assert(car.speed ^ 2 * math.abs(road:at(s).curvature) < 9.81 / 3 * 1.1)
    end
  end)
  assert(fastest > 20)
  for _, car in ipairs(cars) do
    assert(car.braking < 4.5)
  end
end)

for _, side in ipairs { "right", "left" } do
  check.test("nobody drives through a red light, keeping " .. side, function()
    local world, count = wb.world { drive_on = side }, 0
    scenes.crossroads(world, { control = "signals" })
    watch_lines(world, traffic.new(world, { cars = 24 }), 150, function(turn)
      count = count + 1
      assert(turn:signal() ~= "red" or turn:signal(world.time - 0.2) ~= "red", "at " .. world.time)
    end)
    assert(count > 30)
  end)
end

check.test("at an all-way stop each car stops, and each arm has its turn", function()
  local world, counts = wb.world {}, {}
  scenes.crossroads(world, { control = "all_stop" })
  watch_lines(world, traffic.new(world, { cars = 20 }), 120, function(turn, slowest)
    counts[#counts + 1], counts[turn] = not counts[turn] and turn or nil, (counts[turn] or 0) + 1
    assert(slowest < 0.5)
  end)
  check.equal(#counts, 4)
  for _, turn in ipairs(counts) do
    assert(counts[turn] >= 4)
  end
end)

check.test("the side road waits for gaps, and the main road keeps over half its speed", function()
  local world = wb.world { seed = 1 }
  local main, side, junction = scenes.crossroads(world)
  junction:update { forbid = { { from = main, to = side }, { from = side, to = main } } }
  local slowest, count = { priority = math.huge, give_way = math.huge }, { priority = 0, give_way = 0 }
  local crowd = traffic.new(world, { cars = 16 })
  world:step(20)
  watch_lines(world, crowd, 200, function(turn, speed)
    slowest[turn.control], count[turn.control] = math.min(slowest[turn.control], speed), count[turn.control] + 1
  end)
  assert(count.priority > 10 and count.give_way > 10)
  assert(slowest.give_way < 0.5 and slowest.priority > 7, ("%g and %g"):format(slowest.give_way, slowest.priority))
end)

check.test("nobody waits in a junction whose far side is blocked", function()
  local world = wb.world {}
  scenes.crossroads(world)
  local crowd = traffic.new(world, { cars = 20 })
  crowd:avoid(world:spawn { model = "stock:parked_red", position = { 32, 1.6 } })
  world:step(60)
  local standing, passes = {}, 0
  watch(world, crowd, 60, function()
    for i, car in ipairs(crowd.cars) do
      local is_inside = car.object.position:length() < 6
      standing[i], passes = is_inside and (standing[i] or 0) + 0.2 or 0, passes + (standing[i] == 0.2 and 1 or 0)
      assert(standing[i] < 8)
    end
  end)
  assert(passes > 10)
end)

check.test("walkers use the crossings, and start across only on green", function()
  local world = wb.world {}
  scenes.crossroads(world, { control = "signals", crossings = true })
  local crowd = traffic.new(world, { cars = 8, walkers = 30, area = { -60, -60, 60, 60 } })
  local on_road, crossed = {}, 0
  watch(world, crowd, 150, function()
    for i, walker in ipairs(crowd.walkers) do
      local at = walker.object.position
      local is_on_road = math.min(math.abs(at.x), math.abs(at.z)) < 3
      if is_on_road and not on_road[i] then
        local crossing = world:lane(at, { kind = "foot" })
        assert(crossing:signal() == "green" or crossing:signal(world.time - 3) == "green", "at " .. world.time)
        crossed = crossed + 1
      end
      on_road[i] = is_on_road
    end
  end)
  assert(crossed > 15)
end)

check.test("cars stop for walkers at a marked crossing, who hardly wait", function()
  local world = wb.world {}
  scenes.crossroads(world, { crossings = true })
  local crowd = traffic.new(world, { cars = 8, walkers = 12, area = { -70, -70, 70, 70 } })
  local _, walkers = watch(world, crowd, 120)
  for _, walker in ipairs(walkers) do
    assert(walker.longest_stand < 10 and walker.driven > 100)
  end
end)

for side, sign in pairs { right = 1, left = -1 } do
  check.test("cars overtake on the inside lane and move back, keeping " .. side, function()
    local world = wb.world { drive_on = side }
    world:road { profile = "stock:motorway", points = { { 0, 0 }, { 3000, 0 } }, speed_limit = 30 }
    local crowd, lanes, changes, looks = traffic.new(world, { cars = 40 }), {}, { 0, 0 }, { 0, 0 }
    watch(world, crowd, 120, function()
      for i, car in ipairs(crowd.cars) do
        local at = car.object.position
        local lane = not car.object.hidden and at.x > 50 and at.x < 2950 and (math.abs(at.z) < 5.1 and 1 or 2)
        if lane then
          assert(at.z * sign * math.cos(math.rad(car.object.rotation.y)) > 0)
          looks[lane], changes[lane] = looks[lane] + 1, changes[lane] + (lanes[i] and lanes[i] ~= lane and 1 or 0)
        end
        lanes[i] = lane
      end
    end)
    assert(changes[1] > 5 and changes[2] > 5 and looks[2] > 1.5 * looks[1])
  end)
end

check.test("cars change lanes to reach the turn that only another lane has", function()
  local world = wb.world {}
  local both = wb.profile { right = { "stock:lane", "stock:dashed_lane" } }
  local road = world:road { profile = both, points = { { -300, 0 }, { 0, 0 } } }
  world:road { profile = "stock:street", points = { { 0, -60 }, { 0, 60 } } }
  world:junction { at = { 0, 0 }, arms = { { road = road, turns = { "left", "right" } } } }
  local crowd, first, moved = traffic.new(world, { cars = 1 }), nil, { 0, 0 }
  watch(world, crowd, 1200, function()
    local at = crowd.cars[1].object.position
    local lane = at.z < 3.25 and 1 or 2
    if at.x < -280 then
      first = lane
    elseif first and at.x > -25 then
      first, moved[lane] = nil, moved[lane] + (lane ~= first and 1 or 0)
    end
  end)
  assert(moved[1] > 0 and moved[2] > 0)
end)

for side, sign in pairs { right = 1, left = -1 } do
  check.test("cars leave and join a motorway by its ramps with no hard braking, keeping " .. side, function()
    local world = wb.world { seed = 4, drive_on = side }
    local motorway = world:road { profile = "stock:motorway", points = { { 0, 0 }, { 1400, 0 } }, speed_limit = 30 }
    world:road { profile = "stock:street", points = { { 700, 100 * sign }, { 700, 300 * sign } } }
    world:ramp { leaves = { road = motorway, s = 300 }, points = { { 540, 60 * sign }, { 700, 130 * sign } } }
    world:ramp { joins = { road = motorway, s = 1050 }, points = { { 700, 130 * sign }, { 860, 60 * sign } } }
    local crowd, was_off, joined = traffic.new(world, { cars = 50 }), {}, 0
    local cars = watch(world, crowd, 150, function()
      for i, car in ipairs(crowd.cars) do
        local at = car.object.position
        if was_off[i] and at.x > 1300 then
          assert(car.speed > 12)
          joined = joined + 1
        end
        was_off[i] = at.z * sign > 50 or was_off[i] and at.x <= 1300
      end
    end)
    assert(joined > 3)
    for _, car in ipairs(cars) do
      assert(car.braking < 7, car.braking)
    end
  end)
end
