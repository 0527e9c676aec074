-- trusted
-- no-tsan
local check = require "check"
local town = require "../../samples/lib/town"
local wb = require "wayberm"

check.test("the sample town is built as asked, and traffic can go from any lane to any other", function()
  local world = wb.world {}
  town.build(world)
  check.equal(world:problems(), {})
  local lanes, onward, backward = world:lanes(), {}, {}
  for _, lane in ipairs(lanes) do
    onward[lane] = table.move({ lane.left or lane.right, lane.right }, 1, 2, #lane.next + 1, lane.next)
    for _, following in ipairs(onward[lane]) do
      backward[following] = backward[following] or {}
      table.insert(backward[following], lane)
    end
  end
  for _, links in ipairs { onward, backward } do
    local reached, is_reached = { lanes[1] }, { [lanes[1]] = true }
    for _, lane in ipairs(reached) do
      for _, other in ipairs(links[lane] or {}) do
        reached[#reached + 1] = not is_reached[other] and other or nil
        is_reached[other] = true
      end
    end
    check.equal(#reached, #lanes, "the count of lanes reached")
  end
end)
