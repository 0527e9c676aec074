-- Specs for wb.model: the parts of traffic signals. A head's origin is on the axis of its pole, level with its foot,
-- and it faces +X. A lamp has the same origin, and is drawn over its head while it is lit.
local Face = require "wayberm.stock.face"
local draw = require "wayberm.paint.draw"
local mesh = require "wayberm.stock.mesh"

local STEEL, IRON, BLACK = "stock:steel", "stock:iron", "stock:rubber"
local WHITE, YELLOW = "stock:white_paint", "stock:yellow_paint"
local RED, AMBER, GREEN = "stock:red_light", "stock:amber_light", "stock:green_light"

-- Each lamp has a cube of housing. They count from 1, at the bottom.
local CELL, BACK, FRONT, LENS = 0.32, 0.07, 0.27, 0.125

local function middle_of(lamp)
  return (lamp - 0.5) * CELL
end

---A housing with a visor over each dark lens, and a backboard if that has a `border`.
local function head(lamps, material, border)
  return function()
    local parts = { mesh.box(material, FRONT - BACK, lamps * CELL, CELL, (BACK + FRONT) / 2, 0, 0) }
    if border then
      local board = Face.rectangle(CELL + 0.16, lamps * CELL + 0.2)
      Face.new(parts, BACK + 0.05, lamps * CELL / 2):plate(board, border, nil, nil, BLACK)
        :layer(BLACK, { Face.rectangle(CELL + 0.08, lamps * CELL + 0.12) })
    end
    for lamp = 1, lamps do
      Face.new(parts, FRONT, middle_of(lamp)):layer(BLACK, { Face.polygon(12, LENS + 0.015) })
      parts[#parts + 1] = mesh.box(material, 0.1, 0.012, 0.26, FRONT + 0.05, middle_of(lamp) + LENS + 0.018, 0)
    end
    return { parts = parts }
  end
end

---@param outlines fun(): number[][][]
local function lamp(number, material, outlines)
  return function()
    return { parts = Face.new({}, FRONT + 0.012, middle_of(number)):layer(material, outlines()).parts }
  end
end

local function disc()
  return { Face.polygon(12, LENS) }
end

local function line(width, ...)
  return { points = draw.points { ... }, width = width }
end

---@param side integer 1 for the right, -1 for the left
local function arrow(side)
  return function()
    local shape = { strokes = { line(0.42, -0.95, 0, 0.1, 0) }, outlines = { draw.head({ 0, 0 }, { 1, 0 }, 1.7) } }
    return Face.shape(shape, side * LENS, LENS)
  end
end

local function walking()
  return Face.shape(require("wayberm.paint.symbols").pedestrian, -0.24, 0.2, 0, -LENS)
end

local function standing()
  local limbs = { line(0.14, -0.09, 0, -0.09, 0.6), line(0.14, 0.09, 0, 0.09, 0.6), line(0.52, 0, 0.55, 0, 0.98) }
  return Face.shape({ outlines = { draw.circle(0, 1.13, 0.12, 2) }, strokes = limbs }, 0.2, 0.2, 0, -LENS)
end

local function hand()
  local strokes = { line(1, 0, -0.9, 0, 0.05), line(0.22, 0.4, -0.6, 0.8, 0) }
  for finger, tip in ipairs { 0.6, 0.85, 0.95, 0.8 } do
    strokes[#strokes + 1] = line(0.2, (finger - 2.5) * 0.267, 0, (finger - 2.5) * 0.267, tip)
  end
  return Face.shape({ strokes = strokes }, LENS, LENS)
end

local function pole(material, radius, height)
  return function()
    local path = { { 0, -1, 0, radius }, { 0, height, 0, radius * 0.8 }, { 0, height + 0.03, 0, 0.005 } }
    return { parts = { mesh.tube(material, 6, path) }, collider = mesh.post(radius, height) }
  end
end

---It runs behind the middle of the heads that it carries.
local function mast_arm()
  local outline = Face.shape({ outlines = { Face.polygon(6, 0.075) } }, 1, 1, 0, middle_of(2))[1]
  return { parts = { mesh.prism(STEEL, outline, 0, 1) } }
end

return {
  signal_pole = pole(STEEL, 0.06, 3.3),
  black_signal_pole = pole(IRON, 0.06, 3.3),
  signal_mast = pole(STEEL, 0.12, 6.3),
  signal_mast_arm = mast_arm,

  signal_head = head(3, IRON),
  british_signal_head = head(3, BLACK, WHITE),
  american_signal_head = head(3, YELLOW, BLACK),
  walk_head = head(2, IRON),
  american_walk_head = head(1, YELLOW),

  red_lamp = lamp(3, RED, disc),
  amber_lamp = lamp(2, AMBER, disc),
  green_lamp = lamp(1, GREEN, disc),
  red_left_lamp = lamp(3, RED, arrow(-1)),
  amber_left_lamp = lamp(2, AMBER, arrow(-1)),
  green_left_lamp = lamp(1, GREEN, arrow(-1)),
  red_right_lamp = lamp(3, RED, arrow(1)),
  amber_right_lamp = lamp(2, AMBER, arrow(1)),
  green_right_lamp = lamp(1, GREEN, arrow(1)),
  red_man_lamp = lamp(2, RED, standing),
  green_man_lamp = lamp(1, GREEN, walking),
  hand_lamp = lamp(1, AMBER, hand),
  walk_lamp = lamp(1, "stock:lamp_glow", walking),
}
