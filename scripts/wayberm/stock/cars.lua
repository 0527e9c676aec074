-- Specs for wb.model: a hatchback, 4.3 m by 1.8 m, with its origin on the ground midway between the axles.
local mesh = require "wayberm.stock.mesh"

local box = mesh.box
local AXLE, TRACK, RADIUS, TREAD = 1.35, 0.78, 0.33, 0.24

-- From tail to nose: x, half the width, the sill's height and the top's.
local BODY = {
  { -2.15, 0.66, 0.4, 0.78 },
  { -2.05, 0.82, 0.27, 0.95 },
  { -1.4, 0.88, 0.2, 0.99 },
  { 0.95, 0.88, 0.2, 0.94 },
  { 1.7, 0.85, 0.2, 0.84 },
  { 2.05, 0.76, 0.23, 0.72 },
  { 2.15, 0.58, 0.32, 0.6 },
}
-- The same for the cabin, whose foot is inside the body.
local CABIN =
  { { -1.98, 0.7, 0.93 }, { -1.4, 0.6, 1.38 }, { -0.55, 0.62, 1.43 }, { 0.2, 0.6, 1.39 }, { 1.1, 0.72, 0.9 } }

-- The x of each pillar's foot and head, and its radius.
local PILLARS = { { -1.9, -1.38, 0.1 }, { -0.5, -0.52, 0.06 }, { 1.05, 0.2, 0.05 } }

-- The body and the cabin.
local COLLIDER = { box(nil, 4.3, 0.8, 1.76, 0, 0.15, 0), box(nil, 2.2, 0.5, 1.4, -0.55, 0.95, 0) }

---A ring round the X axis, from the points {half width, y} of its one side, bottom to top.
local function ring(x, side)
  local corners = {}
  for i, point in ipairs(side) do
    corners[i], corners[2 * #side + 1 - i] = { x, point[2], -point[1] }, { x, point[2], point[1] }
  end
  return corners
end

local function shell(paint)
  local body, cabin, roof = {}, {}, {}
  for i, station in ipairs(BODY) do
    local x, half, sill, top = table.unpack(station)
    local side = {
      { half - 0.1, sill },
      { half - 0.02, sill + 0.04 },
      { half, (sill + top) / 2 },
      { half - 0.04, top - 0.07 },
      { half - 0.2, top },
    }
    body[i] = ring(x, side)
  end
  for i, station in ipairs(CABIN) do
    local x, half, top = table.unpack(station)
    cabin[i] = ring(x, { { 0.81, 0.85 }, { half, top } })
    if top > 1 then
      roof[#roof + 1] = ring(x, { { half + 0.03, top - 0.04 }, { half - 0.1, top + 0.03 } })
    end
  end
  local parts = {
    mesh.smooth(mesh.loft(paint, body, true)),
    mesh.loft("stock:glass", cabin),
    mesh.smooth(mesh.loft(paint, roof, true)),
    box("stock:rubber", 0.06, 0.16, 0.9, 2.14, 0.34, 0),
    box("stock:rubber", 0.3, 0.2, 1.5, -2.03, 0.24, 0),
    box("stock:white_paint", 0.02, 0.11, 0.48, -2.155, 0.5, 0),
  }
  for side = -1, 1, 2 do
    for _, pillar in ipairs(PILLARS) do
      local foot, head, radius = table.unpack(pillar)
      parts[#parts + 1] = mesh.tube(
        paint,
        4,
        { { foot, 0.88, side * (0.81 - radius / 2), radius }, { head, 1.38, side * 0.59, radius * 0.7 } }
      )
    end
    parts[#parts + 1] = box(paint, 0.08, 0.11, 0.18, 0.72, 0.96, side * 0.92)
  end
  for _, part in ipairs(parts) do
    part.tinted = part.material == paint
  end
  return parts
end

---A short cylinder whose axis runs along Z through x, y, z.
local function disc(material, radius, width, x, y, z)
  return { material = material, cylinder = { radius, width }, rotation = { 90, 0, 0 }, at = { x, y, z - width / 2 } }
end

local function add_wheel(parts, x, y, z)
  parts[#parts + 1] = disc("stock:rubber", RADIUS, TREAD, x, y, z)
  local spokes = mesh.part "stock:steel"
  for side = -1, 1, 2 do
    local function corner(turn, out)
      return mesh.point(
        x + out * math.cos(turn * side),
        y + out * math.sin(turn * side),
        z + side * (TREAD / 2 + 0.005)
      )
    end
    for i = 1, 5 do
      local turn = i * 2 * math.pi / 5
      mesh.face(spokes, { corner(turn + math.pi, 0.04), corner(turn - 0.4, 0.23), corner(turn + 0.4, 0.23) })
    end
  end
  parts[#parts + 1] = spokes
  return parts
end

---@param paint string
---@param options { wheels?: boolean, lit?: boolean }
local function car(paint, options)
  return function()
    local parts = shell(paint)
    for side = -1, 1, 2 do
      parts[#parts + 1] = box(options.lit and "stock:lamp_glow" or "stock:steel", 0.2, 0.1, 0.3, 2, 0.58, side * 0.55)
      parts[#parts + 1] =
        box(options.lit and "stock:red_glow" or "stock:red_glass", 0.16, 0.12, 0.42, -2.08, 0.7, side * 0.5)
      -- The arches are dark discs, just proud of the body.
      parts[#parts + 1] = disc("stock:rubber", RADIUS + 0.06, 1.77, side * AXLE, RADIUS + 0.09, 0)
      if options.wheels then
        add_wheel(parts, AXLE, RADIUS, side * TRACK)
        add_wheel(parts, -AXLE, RADIUS, side * TRACK)
      end
    end
    local beam =
      { color = "#fff3dc", intensity = 3000, range = 60, angle = 65, at = { 2.2, 0.7, 0 }, direction = { 1, 0, 0 } }
    return { parts = parts, collider = COLLIDER, lights = options.lit and { beam } or nil }
  end
end

return {
  car = car("stock:car_red", { wheels = true, lit = true }),
  car_body = car("stock:car_red", { lit = true }),
  white_car = car("stock:car_white", { wheels = true, lit = true }),
  white_car_body = car("stock:car_white", { lit = true }),
  wheel = function()
    return { parts = add_wheel({}, 0, 0, 0) }
  end,
  parked_red = car("stock:car_red", { wheels = true }),
  parked_blue = car("stock:car_blue", { wheels = true }),
  parked_white = car("stock:car_white", { wheels = true }),
  parked_grey = car("stock:car_grey", { wheels = true }),
}
