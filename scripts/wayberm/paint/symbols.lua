-- The symbols that are no lane arrows, in metres. Most are drawn as the driver sees them, and stretched along the road.
local arrows = require "wayberm.paint.arrows"
local draw = require "wayberm.paint.draw"

local function line(width, numbers)
  return { points = draw.points(numbers), width = width }
end

local function loop(width, points)
  return { points = points, width = width, closed = true }
end

local bicycle = {
  scale = { 1, 2.4 },
  strokes = {
    loop(0.055, draw.circle(-0.33, 0.21, 0.19)),
    loop(0.055, draw.circle(0.33, 0.21, 0.19)),
    loop(0.045, draw.points { -0.33, 0.21, -0.04, 0.21, 0.225, 0.52, -0.15, 0.52 }),
    line(0.045, { -0.04, 0.21, -0.185, 0.62 }),
    line(0.05, { -0.28, 0.63, -0.08, 0.63 }),
    line(0.045, { 0.33, 0.21, 0.17, 0.69, 0.32, 0.69 }),
  },
}

local function chevron(y)
  return draw.points { -0.5, y, 0, y + 0.13, 0.5, y, 0.5, y + 0.07, 0, y + 0.2, -0.5, y + 0.07 }
end

---@type table<string, wayberm.Stencil>
return {
  merge_left = arrows.merge(-1),
  merge_right = arrows.merge(1),
  give_way = {
    outlines = { draw.points { 0, 0, 0.625, 3.75, -0.625, 3.75 } },
    holes = { draw.points { 0, 0.91, 0.373, 3.15, -0.373, 3.15 } },
  },
  bicycle = bicycle,
  shared_lane = draw.add({ scale = bicycle.scale, outlines = { chevron(0.8), chevron(0.97) } }, bicycle, 0, 0),
  pedestrian = {
    scale = { 1, 1.6 },
    outlines = { draw.circle(0.03, 1.13, 0.11) },
    strokes = {
      line(0.19, { 0.01, 0.98, -0.03, 0.54 }),
      line(0.11, { -0.07, 0.58, -0.13, 0.3, -0.3, 0.03 }),
      line(0.11, { -0.01, 0.6, 0.16, 0.33, 0.22, 0 }),
      line(0.075, { -0.03, 0.95, -0.22, 0.8, -0.27, 0.58 }),
      line(0.075, { 0.05, 0.94, 0.19, 0.73, 0.36, 0.64 }),
    },
  },
  wheelchair = {
    outlines = { draw.circle(-0.14, 1.25, 0.125) },
    strokes = {
      line(0.1, { -0.14, 1.2, -0.1, 0.58, 0.31, 0.58, 0.47, 0.16, 0.65, 0.22 }),
      line(0.09, { -0.12, 0.85, 0.25, 0.85 }),
      {
        points = draw.round(draw.points { -0.24, 0.76, -0.46, 0.66, -0.46, 0.04, 0.17, 0.04, 0.27, 0.3 }, 0.34, 5),
        width = 0.09,
      },
    },
  },
  diamond = {
    outlines = { draw.points { 0, 0, 0.5, 2, 0, 4, -0.5, 2 } },
    holes = { draw.points { 0, 0.62, 0.345, 2, 0, 3.38, -0.345, 2 } },
  },
  cross = {
    outlines = {
      draw.points { -1.2, 0, -0.8, 0, 1.2, 6, 0.8, 6 },
      draw.points { 1.2, 0, 0.8, 0, -1.2, 6, -0.8, 6 },
    },
  },
  ring = { scale = { 1, 3 }, strokes = { loop(0.09, draw.circle(0, 0, 0.8, 10)) } },
}
