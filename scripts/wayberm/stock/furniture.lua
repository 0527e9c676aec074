-- Specs for wb.model: what stands beside a road. Repeated in a section, -Z is towards the centreline, so that is the
-- way that lamps reach. Signs face +X.
local mesh = require "wayberm.stock.mesh"

local box = mesh.box
local STEEL, IRON, GLOW = "stock:steel", "stock:iron", "stock:lamp_glow"
local WHITE, RED = "stock:white_paint", "stock:red_paint"

---A mast with a curved arm to each of `sides`, which are -1 or 1.
local function street_lamp(height, reach, intensity, sides)
  return function()
    local bend = height - 1.1
    local parts = { mesh.tube(STEEL, 6, { { 0, -1, 0, 0.11 }, { 0, bend, 0, 0.06 } }) }
    local lights = {}
    for i, side in ipairs(sides) do
      local z = side * reach
      local arm = { { 0, bend, 0, 0.06 }, { 0, height - 0.4, z * 0.15, 0.05 }, { 0, height, z * 0.8, 0.04 } }
      parts[#parts + 1] = mesh.tube(STEEL, 4, arm)
      parts[#parts + 1] = box(STEEL, 0.32, 0.1, 0.85, 0, height - 0.03, z)
      parts[#parts + 1] = box(GLOW, 0.24, 0.06, 0.6, 0, height - 0.09, z + side * 0.05)
      lights[i] = {
        color = "#ffd9a6",
        intensity = intensity,
        range = height * 3.2,
        at = { 0, height - 0.2, z },
        angle = 155,
        direction = { 0, -1, side * 0.2 },
      }
    end
    return { parts = parts, lights = lights, collider = mesh.post(0.1, bend) }
  end
end

local function lantern()
  return {
    parts = {
      mesh.tube(IRON, 6, { { 0, -0.5, 0, 0.1 }, { 0, 0.9, 0, 0.08 }, { 0, 1, 0, 0.05 }, { 0, 3.6, 0, 0.04 } }),
      mesh.tube(GLOW, 4, { { 0, 3.6, 0, 0.11 }, { 0, 4.05, 0, 0.22 } }),
      mesh.tube(IRON, 4, { { 0, 4.04, 0, 0.01 }, { 0, 4.05, 0, 0.3 }, { 0, 4.3, 0, 0.02 } }),
    },
    lights = { { color = "#ffc98a", intensity = 130, range = 16, at = { 0, 3.8, 0 } } },
    collider = mesh.post(0.09, 4),
  }
end

---A regular polygon that faces +X and lies `x` ahead of the post. With a negative radius it faces back.
local function plate(material, sides, radius, x, y)
  local part, corners = mesh.part(material), {}
  for i = 1, sides do
    local turn = 2 * math.pi * (i + 0.5) / sides
    corners[i] = mesh.point(x, y - math.abs(radius) * math.cos(turn), -radius * math.sin(turn))
  end
  mesh.face(part, corners)
  return part
end

---A sign with a border, and with whatever `...` adds to its face.
local function sign(sides, radius, border, field, share, ...)
  return {
    parts = {
      mesh.tube(STEEL, 5, { { 0, -0.5, 0, 0.035 }, { 0, 2.5, 0, 0.035 } }),
      plate(STEEL, sides, -radius, 0.04, 2.3),
      plate(border, sides, radius, 0.045, 2.3),
      plate(field, sides, radius * share, 0.05, 2.3),
      ...,
    },
    collider = mesh.post(0.035, 2.5),
  }
end

---Strokes on a sign's face, each from {right, up} to {right, up} of its middle.
local function strokes(material, width, lines)
  local part = mesh.part(material)
  for _, line in ipairs(lines) do
    local left, right = line[1] - width / 2, line[3] + width / 2
    local low, high = 2.3 + line[2] - width / 2, 2.3 + line[4] + width / 2
    mesh.face(part, { { 0.055, low, -left }, { 0.055, low, -right }, { 0.055, high, -right }, { 0.055, high, -left } })
  end
  return part
end

local function speed_sign()
  -- stylua: ignore
  local fifty = strokes(IRON, 0.04, {
    { -0.16, 0.11, -0.05, 0.11 }, { -0.16, 0, -0.16, 0.11 }, { -0.16, 0, -0.05, 0 }, { -0.05, -0.11, -0.05, 0 },
    { -0.16, -0.11, -0.05, -0.11 },
    { 0.05, 0.11, 0.16, 0.11 }, { 0.05, -0.11, 0.16, -0.11 }, { 0.05, -0.11, 0.05, 0.11 }, { 0.16, -0.11, 0.16, 0.11 },
  })
  return sign(14, 0.38, RED, WHITE, 0.76, fifty)
end

local function traffic_light()
  return {
    parts = {
      mesh.tube(STEEL, 6, { { 0, -0.5, 0, 0.06 }, { 0, 2.4, 0, 0.05 } }),
      box(IRON, 0.22, 0.95, 0.32, 0, 2.4, 0),
      plate("stock:red_glow", 8, 0.1, 0.115, 3.17),
      plate("stock:glass", 8, 0.1, 0.115, 2.88),
      plate("stock:glass", 8, 0.1, 0.115, 2.59),
    },
    collider = mesh.post(0.06, 3.3),
  }
end

local function bench()
  return {
    parts = {
      box("stock:timber", 0.45, 0.05, 1.7, 0, 0.42, 0),
      box("stock:timber", 0.05, 0.33, 1.7, -0.23, 0.55, 0),
      box(IRON, 0.45, 0.42, 0.05, 0, 0, -0.7),
      box(IRON, 0.45, 0.42, 0.05, 0, 0, 0.7),
      box(IRON, 0.04, 0.85, 0.05, -0.27, 0, -0.7),
      box(IRON, 0.04, 0.85, 0.05, -0.27, 0, 0.7),
    },
    collider = { box(nil, 0.52, 0.88, 1.7, -0.03, 0, 0) },
  }
end

---There are thousands of these in a scene, so its bars are flat and nothing has ends.
local function railing_panel()
  local flats = mesh.part(IRON)
  local function add_flat(left, right, low, high)
    mesh.face(flats, { { left, low, 0 }, { right, low, 0 }, { right, high, 0 }, { left, high, 0 } })
    mesh.face(flats, { { right, low, 0 }, { left, low, 0 }, { left, high, 0 }, { right, high, 0 } })
  end
  add_flat(-0.5, 0.5, 0.14, 0.19)
  for x = -0.25, 0.25, 0.25 do
    add_flat(x - 0.009, x + 0.009, 0.19, 0.96)
  end
  local function rail_end(x)
    return { { x, 0.95, 0 }, { x, 1, -0.03 }, { x, 1, 0.03 } }
  end
  local post = mesh.tube(IRON, 3, { { -0.49, 0, 0, 0.03 }, { -0.49, 0.99, 0, 0.03 } })
  local rail = mesh.loft(IRON, { rail_end(-0.5), rail_end(0.5) })
  return { parts = { flats, post, rail }, collider = { box(nil, 1, 1, 0.06, 0, 0, 0) } }
end

---The end of a guard rail: the beam flares outward and is anchored in the ground.
local function rail_terminal()
  local function ring(x, y, z)
    return { { x, y, z - 0.05 }, { x, y + 0.32, z - 0.05 }, { x, y + 0.32, z + 0.05 }, { x, y, z + 0.05 } }
  end
  return {
    parts = {
      mesh.loft(STEEL, { ring(0, 0.45, 0), ring(0.6, 0.45, 0), ring(4, -0.35, 0.4) }, true),
      box(STEEL, 0.07, 1.2, 0.12, 0.1, -0.48, 0.11),
    },
    collider = { box(nil, 1.6, 0.77, 0.15, 0.8, 0, 0.04) },
  }
end

---A spec of boxes, each given as the arguments of mesh.box. The first is also its collider.
local function boxes(...)
  local list = { ... }
  return function()
    local parts = {}
    for i, arguments in ipairs(list) do
      parts[i] = box(table.unpack(arguments))
    end
    return { parts = parts, collider = { parts[1] } }
  end
end

return {
  street_lamp = street_lamp(8, 2, 900, { -1 }),
  twin_lamp = street_lamp(11, 2.6, 1700, { -1, 1 }),
  lantern = lantern,
  traffic_light = traffic_light,
  bench = bench,
  speed_sign = speed_sign,
  warning_sign = function()
    return sign(3, 0.52, RED, WHITE, 0.7, strokes(IRON, 0.05, { { 0, -0.02, 0, 0.15 }, { 0, -0.11, 0, -0.11 } }))
  end,
  marker_post = boxes({ WHITE, 0.05, 1.3, 0.12, 0, -0.3, 0 }, { IRON, 0.06, 0.2, 0.13, 0, 0.68, 0 }),
  rail_post = boxes { STEEL, 0.07, 1.2, 0.12, 0, -0.48, 0 },
  rail_terminal = rail_terminal,
  parapet_pier = boxes(
    { "stock:masonry", 0.6, 1.8, 0.6, 0.3, -0.5, 0 },
    { "stock:concrete", 0.7, 0.12, 0.7, 0.3, 1.3, 0 }
  ),
  bollard = function()
    local shaft = mesh.tube(IRON, 8, { { 0, -0.3, 0, 0.08 }, { 0, 0.9, 0, 0.08 }, { 0, 0.95, 0, 0.01 } })
    local band = mesh.tube(WHITE, 8, { { 0, 0.7, 0, 0.085 }, { 0, 0.8, 0, 0.085 } })
    return { parts = { shaft, band }, collider = mesh.post(0.08, 0.95) }
  end,
  manhole = function()
    return { parts = { mesh.tube(IRON, 12, { { 0, -0.3, 0, 0.55 }, { 0, 0.015, 0, 0.55 }, { 0, 0.02, 0, 0.01 } }) } }
  end,
  concrete_block = boxes { "stock:concrete", 0.6, 0.9, 1, 0, -0.2, 0 },
  gate_panel = boxes(
    { WHITE, 0.06, 0.12, 1.5, 0, 0.9, 0 },
    { RED, 0.07, 0.13, 0.5, 0, 0.895, 0 },
    { STEEL, 0.05, 1.2, 0.05, 0, -0.3, 0 }
  ),
  fence_post = boxes { "stock:timber", 0.12, 1.6, 0.12, 0, -0.4, 0 },
  stake = boxes({ "stock:timber", 0.05, 1.2, 0.05, 0, -0.3, 0 }, { RED, 0.06, 0.25, 0.06, 0, 0.9, 0 }),
  tram_mast = boxes({ IRON, 0.18, 7.3, 0.18, 0, -0.5, 0 }, { IRON, 0.06, 0.06, 4.8, 0, 5.85, 0 }),
  railing_panel = railing_panel,
}
