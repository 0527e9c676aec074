-- Specs for wb.model: the signs of junctions. Each stands on its origin, and faces +X.
local Face = require "wayberm.stock.face"
local draw = require "wayberm.paint.draw"
local mesh = require "wayberm.stock.mesh"

local polygon, rectangle, text = Face.polygon, Face.rectangle, Face.text
local STEEL, BLACK = "stock:steel", "stock:rubber"
local WHITE, RED, BLUE, YELLOW = "stock:white_paint", "stock:red_paint", "stock:blue_paint", "stock:yellow_paint"
local POST_RADIUS = 0.035
-- Mirrors what is drawn for traffic that drives on the right.
local RIGHT, LEFT = 1, -1

---A post with a face for each of `...`, from the top down: {the height of its middle, a function that draws it}.
local function sign(...)
  local faces = { ... }
  return function()
    local top = faces[1][1] + 0.15
    local parts = { mesh.tube(STEEL, 5, { { 0, -1, 0, POST_RADIUS }, { 0, top, 0, POST_RADIUS } }) }
    for _, face in ipairs(faces) do
      face[2](Face.new(parts, POST_RADIUS + 0.005, face[1]))
    end
    return { parts = parts, collider = mesh.post(POST_RADIUS, top) }
  end
end

local function give_way(face)
  return face:plate(polygon(3, 0.52, 180), RED, WHITE, 0.68)
end

local function british_give_way(face)
  face:plate(polygon(3, 0.56, 180), RED, WHITE, 0.76)
  face:layer(BLACK, text("GIVE", 0.37, 0.11, 0.125)):layer(BLACK, text("WAY", 0.29, 0.11, -0.025))
end

local function yield(face)
  face:plate(polygon(3, 0.56, 180), WHITE, RED, 0.94):layer(WHITE, { polygon(3, 0.29, 180) })
  face:layer(RED, text("YIELD", 0.3, 0.085, 0.075))
end

local function stop(face)
  face:plate(polygon(8, 0.42, 22.5), WHITE, RED, 0.94):layer(WHITE, text("STOP", 0.62, 0.26, 0))
end

local function all_way(face)
  face:plate(rectangle(0.5, 0.18), WHITE, RED, 0.94):layer(WHITE, text("ALL WAY", 0.42, 0.09, 0))
end

---Three arrows that chase each other round a circle.
local function circulation(side, radius)
  local shape, ring = { outlines = {}, strokes = {} }, polygon(18, 1, 10)
  for first = 1, #ring, 6 do
    table.insert(shape.strokes, { points = table.move(ring, first, first + 3, 1, {}), width = 0.24 })
    local base = ring[first + 3]
    local tip = { base[1] * 0.86 - base[2] * 0.6, base[2] * 0.86 + base[1] * 0.6 }
    table.insert(shape.outlines, draw.head(base, tip, 0.66))
  end
  return Face.shape(shape, side * radius, radius)
end

local function roundabout(side)
  return function(face)
    face:plate(polygon(16, 0.32), WHITE, BLUE, 0.95):layer(WHITE, circulation(side, 0.19))
  end
end

local function american_roundabout(side)
  return function(face)
    face:plate(rectangle(0.6, 0.6), BLACK, WHITE, 0.95):layer(BLACK, circulation(side, 0.19))
  end
end

---A white arrow on a blue disc, which points down to the side to pass on.
local function keep(side, radius)
  return function(face)
    local shaft = { points = { { -0.5, 0.5 }, { 0.15, -0.15 } }, width = 0.22 }
    local arrow = { strokes = { shaft }, outlines = { draw.head({ 0.1, -0.1 }, { 0.56, -0.56 }, 0.75) } }
    face:plate(polygon(16, radius), WHITE, BLUE, 0.94):layer(WHITE, Face.shape(arrow, side * radius, radius))
  end
end

---The nose of an island, and an arrow that bends round it.
local function american_keep(side)
  return function(face)
    local nose = draw.points { -0.2, 0.29, -0.2, 0.12, -0.17, 0.06, -0.12, 0.04, -0.07, 0.06, -0.04, 0.12, -0.04, 0.29 }
    local line = draw.round(draw.points { -0.1, -0.3, -0.1, -0.17, 0.11, -0.02, 0.11, 0.14 }, 0.08, 2)
    local head = draw.head({ 0.11, 0.13 }, { 0.11, 0.3 }, 0.2)
    local shape = { outlines = { nose, head }, strokes = { { points = line, width = 0.07 } } }
    face:plate(rectangle(0.56, 0.72), BLACK, WHITE, 0.96):layer(BLACK, Face.shape(shape, side, 1))
  end
end

local function bollard(side)
  return function()
    local parts = { mesh.box(WHITE, 0.2, 1.15, 0.34, 0, -0.2, 0) }
    Face.new(parts, 0.1, 0.33):layer(YELLOW, { rectangle(0.27, 0.48) })
    keep(side, 0.15)(Face.new(parts, 0.1, 0.77))
    return { parts = parts, collider = { parts[1] } }
  end
end

local function walker(size, y)
  return Face.shape(require("wayberm.paint.symbols").pedestrian, -size, size, 0, y)
end

local function crossing(face)
  face:plate(rectangle(0.6, 0.6), WHITE, BLUE, 0.95)
  face:layer(WHITE, { draw.points { -0.25, -0.21, 0.25, -0.21, 0, 0.24 } }):layer(BLACK, walker(0.24, -0.19))
end

local function american_crossing(face)
  face:plate(polygon(4, 0.5), BLACK, YELLOW, 0.95):layer(BLACK, walker(0.44, -0.25))
end

local function belisha_beacon()
  local parts = { { material = "stock:amber_light", sphere = 0.17, at = { 0, 2.68, 0 } } }
  for band = 0, 8 do
    local low, high = band == 0 and -1 or 0.3 * band, 0.3 * (band + 1)
    parts[#parts + 1] = mesh.tube(band % 2 == 0 and BLACK or WHITE, 6, { { 0, low, 0, 0.045 }, { 0, high, 0, 0.045 } })
  end
  return { parts = parts, collider = mesh.post(0.045, 2.7) }
end

return {
  give_way_sign = sign { 2.5, give_way },
  british_give_way_sign = sign { 2.5, british_give_way },
  yield_sign = sign { 2.5, yield },
  stop_sign = sign { 2.3, stop },
  all_way_stop_sign = sign({ 2.7, stop }, { 2.2, all_way }),

  roundabout_sign = sign({ 3.2, give_way }, { 2.35, roundabout(RIGHT) }),
  clockwise_roundabout_sign = sign({ 3.2, give_way }, { 2.35, roundabout(LEFT) }),
  british_roundabout_sign = sign({ 3.25, british_give_way }, { 2.35, roundabout(LEFT) }),
  american_roundabout_sign = sign({ 3.25, yield }, { 2.35, american_roundabout(RIGHT) }),

  keep_right_sign = sign { 1.1, keep(RIGHT, 0.3) },
  keep_left_sign = sign { 1.1, keep(LEFT, 0.3) },
  keep_right_bollard = bollard(RIGHT),
  keep_left_bollard = bollard(LEFT),
  american_keep_right_sign = sign { 1.8, american_keep(RIGHT) },
  american_keep_left_sign = sign { 1.8, american_keep(LEFT) },

  crossing_sign = sign { 2.5, crossing },
  american_crossing_sign = sign { 2.6, american_crossing },
  belisha_beacon = belisha_beacon,
}
