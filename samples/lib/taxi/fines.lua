-- What a taxi is fined for: crashes, red lights and driving at people.
local wb = require "wayberm"

local SCRATCH = 2 -- m/s: a softer knock is free
local GRACE = 1.5 -- seconds after a fine in which there is no other, as one crash is often several knocks
local RED_LIGHT, WALKER = 10, 20
local TOO_NEAR = 1.3 -- metres from a walker to the middle of the bonnet

-- The first whose word is in the model's name counts. The price is for each m/s.
local CRASHES = {
  { words = { "parked", "car" }, reason = "You hit a car", price = 1 },
  { words = { "oak", "lime", "maple", "birch", "poplar" }, reason = "You hit a tree", price = 0.4 },
  { words = { "lamp", "lantern", "sign", "post" }, reason = "You hit a post", price = 0.6 },
}
local WALL = { reason = "You hit a wall", price = 0.5 }

---@param hit wayberm.CarHit
local function crash_of(hit)
  local name = hit.model and hit.model.name or ""
  for _, crash in ipairs(CRASHES) do
    for _, word in ipairs(crash.words) do
      if name:find(word, 1, true) then
        return crash
      end
    end
  end
  return WALL
end

---Lays a thin trigger across a lane's stop line. It is red if it is for every turn from that lane.
---@param world wayberm.World
---@param car wayberm.Car
---@param lane wayberm.Lane one that leads to signals
local function watch_stop_line(world, car, lane, fine)
  local turn = lane.next[1]
  local line = turn:at(turn.stop_s or 0)
  world:trigger {
    at = line.position,
    rotation = line.rotation,
    box = { 0.2, 4, lane.width },
    enter = function(object)
      local is_red = object == car.object and car.velocity:dot(line.forward) > 0
      for _, way in ipairs(lane.next) do
        is_red = is_red and way:signal() == "red"
      end
      if is_red then
        fine("Red light", RED_LIGHT)
      end
    end,
  }
end

local fines = {}

---@param world wayberm.World
---@param car wayberm.Car
---@param crowd wayberm.Traffic
---@param report fun(reason: string, amount: integer, is_crash?: boolean)
function fines.watch(world, car, crowd, report)
  for _, lane in ipairs(world:lanes()) do
    if lane.next[1] and lane.next[1].control == "signals" then
      watch_stop_line(world, car, lane, report)
    end
  end

  local last = -math.huge
  local function crash(reason, amount)
    if world.time > last + GRACE then
      last = world.time
      report(reason, amount, true)
    end
  end

  world:on("update", function()
    -- A taxi that stands is not to blame.
    if math.abs(car.speed) < SCRATCH then
      return
    elseif car.hit and car.hit.speed > SCRATCH then
      local kind = crash_of(car.hit)
      crash(kind.reason, math.ceil(kind.price * car.hit.speed))
    end
    local bonnet = car.object.position + wb.vec3(1.5, 0, 0):rotated(car.object.rotation)
    for _, walker in ipairs(crowd.walkers) do
      if (walker.object.position - bonnet):length() < TOO_NEAR then
        crash("Mind the people", WALKER)
      end
    end
  end)
end

return fines
