-- Roads keep their centrelines: to a millimetre in plan and length, and to a centimetre in height.
local wb = require "wayberm"

local lane = wb.section { surfaces = { { points = { { 0, 0 }, { 3.5, 0 } } } } }
local profile = wb.profile { left = { lane }, right = { lane } }
local hills = wb.field.perlin { wavelength = 500, octaves = 3, seed = 3 } * 20

local function road(keys)
  local world = wb.world {}
  world:terrain { height = hills }
  keys.profile = profile
  return world:road(keys)
end

local roads = {
  { "smooth", road { points = { { 0, 0 }, { 110, 60 }, { 230, -20 }, { 300, 90 } } } },
  { "headed", road { points = { { 0, 0, heading = -30 }, { 140, 30 }, { 220, 150, heading = -120 } } } },
  { "closed", road { closed = true, points = { { 0, 0 }, { 160, 20 }, { 190, 170 }, { -20, 130 } } } },
  { "arcs", road { curve = "arcs", radius = 50, points = { { 0, 0 }, { 150, 10 }, { 190, 170 }, { 340, 200 } } } },
  { "spirals", road { curve = "arcs", radius = 70, spiral = 25, points = { { 0, 0 }, { 160, 20 }, { 220, 190 } } } },
  { "pinned", road { points = { { 0, 2, 0 }, { 120, 8, 40 }, { 260, 5, -10 } } } },
  { "graded", road { max_grade = 3, points = { { 0, 0 }, { 200, 80 }, { 420, 10 } } } },
}
local shares = { 0.1, 0.3, 0.5, 0.7, 0.9 }

local pinned = {
  smooth = {
    length = 424.4284,
    { 28.5282, -4.8364, 31.3440 },
    { 104.7432, -2.9450, 61.1257 },
    { 171.7031, -2.8789, 11.6717 },
    { 246.3008, -2.9691, -17.1637 },
    { 294.6738, -3.8285, 47.9531 },
  },
  headed = {
    length = 311.9487,
    { 28.6587, -5.4356, 12.0889 },
    { 90.0463, -3.2837, 22.4505 },
    { 151.4146, -3.1736, 33.1055 },
    { 204.7367, -3.8449, 64.1857 },
    { 228.1480, -2.8923, 120.2593 },
  },
  closed = {
    length = 747.9803,
    { 69.0210, -3.9946, -23.4658 },
    { 187.9479, -3.6137, 56.8315 },
    { 170.0327, 2.5322, 193.4418 },
    { 31.1591, 3.0772, 195.0245 },
    { -31.1480, -3.1834, 65.9590 },
  },
  arcs = {
    length = 451.7034,
    { 45.0383, -4.8693, 3.0026 },
    { 134.1874, -3.1277, 13.5263 },
    { 170.6976, -2.4411, 92.7903 },
    { 207.7813, -0.3955, 171.5456 },
    { 295.7349, -3.8225, 191.1470 },
  },
  spirals = {
    length = 332.1722,
    { 32.9403, -5.3897, 4.1175 },
    { 98.8216, -3.2086, 12.3527 },
    { 158.9964, -3.2237, 36.3596 },
    { 186.8463, -2.8264, 96.0644 },
    { 208.9447, -0.7221, 158.6767 },
  },
  pinned = {
    length = 278.4626,
    { 24.8310, 3.5292, 12.5071 },
    { 76.3982, 6.8073, 33.0990 },
    { 131.3933, 7.9669, 39.7382 },
    { 185.5213, 7.0746, 27.5542 },
    { 235.7879, 5.6381, 3.7388 },
  },
  graded = {
    length = 451.6882,
    { 38.7501, -4.8187, 23.1686 },
    { 119.8424, -2.9784, 62.6749 },
    { 207.9979, -3.8627, 80.2432 },
    { 296.7956, -4.5681, 65.8943 },
    { 379.9300, -3.7867, 30.8113 },
  },
}

for _, entry in ipairs(roads) do
  local name, made, line = entry[1], entry[2], pinned[entry[1]]
  assert(math.abs(made.length - line.length) < 1e-3, ("%s is %.4f m long"):format(name, made.length))
  for i, share in ipairs(shares) do
    local off = made:at(share * line.length).position - line[i]
    assert(math.sqrt(off.x ^ 2 + off.z ^ 2) < 1e-3 and math.abs(off.y) < 1e-2, ("%s has moved by %s"):format(name, off))
  end
end
