-- Runs a world's clock, and holds its traffic to what must be true everywhere.
local LOOK = 0.2 -- seconds between looks
local CAR, WALKER = { 2.1, 0.86 }, { 0.15, 0.2 } -- half the length and the width of the stock models
local CELL = 5

---Two rectangles overlap unless a line along a side of one runs between them.
local function overlap(a, b)
  for _, axis in ipairs { { a.dx, a.dz }, { -a.dz, a.dx }, { b.dx, b.dz }, { -b.dz, b.dx } } do
    local x, z, reach = axis[1], axis[2], 0
    for _, body in ipairs { a, b } do
      local along, across = math.abs(body.dx * x + body.dz * z), math.abs(body.dx * z - body.dz * x)
      reach = reach + body.size[1] * along + body.size[2] * across
    end
    if math.abs((a.x - b.x) * x + (a.z - b.z) * z) > reach then
      return false
    end
  end
  return math.abs(a.y - b.y) < 1.5
end

local function look_at(user, size, record, cells, time)
  local object = user.object
  if object.hidden then
    record.at, record.exits = nil, record.exits + (record.at and 1 or 0)
    return
  end
  local at, yaw = object.position, math.rad(object.rotation.y)
  local moved = (at - (record.at or at)):length()
  local could = LOOK * 1.25 * math.max(user.speed, record.speed) + 0.15
  if moved > could then
    error(("one jumped %.1f m to %s, at %.1f s"):format(moved, at, time), 0)
  end
  record.braking = math.max(record.braking, record.at and (record.speed - user.speed) / LOOK or 0)
  record.at, record.speed, record.driven = at, user.speed, record.driven + moved
  record.standing = user.speed < 0.1 and record.standing + LOOK or 0
  record.longest_stand = math.max(record.longest_stand, record.standing)

  local x, y, z = at:unpack()
  local body = { x = x, y = y, z = z, dx = math.cos(yaw), dz = -math.sin(yaw), size = size }
  local key = x // CELL * 1e5 + z // CELL
  for i = 0, 8 do
    local other = cells[key + (i // 3 - 1) * 1e5 + i % 3 - 1]
    while other do
      if (other.x - x) ^ 2 + (other.z - z) ^ 2 < CELL ^ 2 and overlap(body, other) then
        error(("a car touches a %s at %s, at %.1f s"):format(size == CAR and "car" or "walker", at, time), 0)
      end
      other = other.neighbour
    end
  end
  if size == CAR then
    body.neighbour, cells[key] = cells[key], body
  end
end

---Fails if a car touches a car or a walker, or if one jumps while it is shown. `each` is called after every look.
---Gives a record of each car and of each walker: `driven`, `longest_stand`, the hardest `braking`, and `exits`.
return function(world, traffic, seconds, each)
  local records = { cars = {}, walkers = {} }
  for _ = 1, seconds / LOOK do
    world:step(LOOK + 1e-9)
    local cells = {}
    for _, list in ipairs { "cars", "walkers" } do
      for i, user in ipairs(traffic[list]) do
        local record = records[list][i]
          or { driven = 0, speed = 0, standing = 0, longest_stand = 0, braking = 0, exits = 0 }
        records[list][i] = record
        look_at(user, list == "cars" and CAR or WALKER, record, cells, world.time)
      end
    end
    if each then
      each()
    end
  end
  return records.cars, records.walkers
end
