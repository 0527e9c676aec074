-- no-tsan
-- Every stock profile becomes every other, as a real road would.
local check = require "check"
local stock = require "wayberm.stock"
local strips = require "strips"

local names = {}
for name in pairs(stock.profiles) do
  names[#names + 1] = name
end
table.sort(names)

--- Calls `judge` for each pair, with a transition that lies between 80 and 200. It gives a fault, or nothing.
local function each_pair(judge)
  local faults = {}
  for i, first in ipairs(names) do
    for k = i + 1, #names do
      local from, to = stock.profiles[first], stock.profiles[names[k]]
      if (i + k) % 2 == 0 then
        from, to = to, from
      end
      local road, world = strips.change(from, to)
      local fault = judge(road, world, from, to)
      faults[#faults + 1] = fault and ("%s to %s: %s"):format(from.name, to.name, fault)
    end
  end
  assert(#names >= 16 and #faults == 0, #faults .. " faults\n" .. table.concat(faults, "\n"))
end

local SQUARE = { foot = true, bicycle = true, tram = true }

local function kind_of(place)
  local lanes = place and place.section.lanes
  return lanes and lanes[1] and (lanes[1].kind or "car")
end

check.test("no way for feet, bicycles or trams is ever a sliver", function()
  each_pair(function(road, _, from, to)
    local narrowest = math.huge
    for _, profile in ipairs { from, to } do
      for _, place in ipairs(profile:layout()) do
        narrowest = kind_of(place) and math.min(narrowest, place.section.width) or narrowest
      end
    end
    for s = 79.75, 201, 0.5 do
      local layout, width = road:layout(s), 0
      for i, place in ipairs(layout) do
        width = width + math.abs(place.outer - place.inner)
        -- Strips of one kind that lie side by side are one way.
        if kind_of(layout[i + 1]) ~= kind_of(place) then
          if SQUARE[kind_of(place)] and width < 0.9 * narrowest then
            return ("%s is %.2f m wide at %g"):format(place.section.name, width, s)
          end
          width = 0
        end
      end
    end
  end)
end)

check.test("edges never jump, and nothing is reported", function()
  each_pair(function(road, world)
    local last = road:at(79)
    for s = 79.25, 201, 0.25 do
      local here = road:at(s)
      local left, right = here.left_width - last.left_width, here.right_width - last.right_width
      if math.max(math.abs(left), math.abs(right)) > 0.25 then
        return "an edge jumps at " .. s
      end
      last = here
    end
    return world:problems()[1] and world:problems()[1].message
  end)
end)

local function car_lanes(world, x, way)
  local found = {}
  for _, lane in ipairs(world:lanes()) do
    local first, last = lane:at(0).position, lane:at(lane.length).position
    if (last.x - first.x) * way > 0 and (first.x - x) * (last.x - x) <= 0 then
      found[#found + 1] = lane:at(lane:nearest({ x, first.z }).s).position
    end
  end
  return found
end

local function route_fault(world, route)
  for s = 0, route.length, 0.5 do
    local x, y, z, curvature = route:point(s)
    local height = world:ground(x, z)
    if not height or math.abs(height - y) > 0.05 then
      return ("the route leaves the ground at %.1f"):format(x)
    elseif math.abs(curvature) > 1 / 12 then
      return ("the route bends by a radius of %.1f m at %.1f"):format(1 / math.abs(curvature), x)
    end
  end
end

check.test("every car's lane leads smoothly through", function()
  each_pair(function(_, world)
    for _, trip in ipairs { { 60, 220, 1 }, { 220, 60, -1 } } do
      for _, start in ipairs(car_lanes(world, trip[1], trip[3])) do
        for _, goal in ipairs(car_lanes(world, trip[2], trip[3])) do
          local route = world:route(start, goal, { heading = 90 - 90 * trip[3] })
          local fault = not route and "no route from z = " .. start.z or route_fault(world, route)
          if fault then
            return fault
          end
        end
      end
    end
  end)
end)
