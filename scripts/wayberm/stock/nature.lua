-- Specs for wb.model: trees, bushes and rocks. Crowns are cards that a pattern cuts into twigs, with normals that
-- point out of the crown, so that it is shaded as one body. Everything reaches below the ground, to stand on a slope.
local mesh = require "wayberm.stock.mesh"

local point, sin, cos, sqrt = mesh.point, math.sin, math.cos, math.sqrt

-- Radians. Turning by this again and again spreads things most evenly.
local GOLDEN_ANGLE = 2.39996
local TWIG_UVS = { { 0, 1 }, { 1, 1 }, { 1, 0 }, { 0, 0 } }
local BLADE_UVS = { { 0, 0 }, { 0.1, 0 }, { 0, 0.1 } }
local BOUGH_UVS = { { 0, 0.5 }, { 0.6, 1 }, { 1, 0.5 }, { 0.6, 0 } }

---Covers a ball with square twigs, which face roughly away from it.
---@param crown wayberm.stock.Part
---@param ball number[] x, y, z and the radius
---@param heart number the height of the crown's middle
local function add_twigs(crown, ball, heart, count, roll)
  local x, y, z, radius = table.unpack(ball)
  for i = 1, count do
    local up, turn = 1 - 1.7 * (i - 0.5) / count, i * GOLDEN_ANGLE + x
    local out = sqrt(1 - up * up) * radius * 0.62
    local mx, my, mz = x + out * cos(turn), y + up * radius * 0.55, z + out * sin(turn)
    local yaw, tilt, half = turn + roll(-0.9, 0.9), up + roll(-0.6, 0.6), radius * roll(0.62, 0.85)
    local corners, normals = {}, {}
    for k, uv in ipairs(TWIG_UVS) do
      local across, along = (uv[1] * 2 - 1) * half, (1 - uv[2] * 2) * half
      local inward = along * sin(tilt)
      local cx, cy = mx + across * sin(yaw) - inward * cos(yaw), my + along * cos(tilt)
      local cz = mz - across * cos(yaw) - inward * sin(yaw)
      corners[k] = point(cx, cy, cz)
      normals[k] = point(cx - x * 0.6, cy - y * 0.6 - heart * 0.4 + radius * 0.3, cz - z * 0.6)
    end
    mesh.card(crown, corners, TWIG_UVS, normals)
  end
end

---@class wayberm.stock.Broadleaf
---@field seed integer
---@field leaves string
---@field bark? string none for a bush
---@field trunk? number its radius
---@field low number where the crown begins
---@field height number
---@field spread number the crown's radius
---@field limbs integer

---@param tree wayberm.stock.Broadleaf
local function broadleaf(tree)
  return function()
    local roll, crown = mesh.dice(tree.seed), mesh.part(tree.leaves)
    local parts, depth = { crown }, tree.height - tree.low
    local radius = sqrt(tree.spread * depth / tree.limbs) * 1.15
    for limb = 1, tree.limbs do
      local share, turn = (limb - 1) / (tree.limbs - 1), limb * GOLDEN_ANGLE
      local out = math.max(tree.spread - radius * 0.6, 0.3)
        * sqrt(1 - (1.35 * share - 0.35) ^ 2 + 1e-9)
        * roll(0.8, 1.1)
      local x, y, z = out * cos(turn), tree.low + radius * 0.6 + (depth - radius * 1.5) * share, out * sin(turn)
      add_twigs(crown, { x, y, z, radius * roll(0.85, 1.15) }, tree.low + depth / 2, 8, roll)
      if tree.bark and limb <= 5 then
        local fork = tree.low * 0.8 + depth * share * 0.3
        parts[#parts + 1] =
          mesh.tube(tree.bark, 3, { { 0, fork, 0, tree.trunk * 0.55 }, { x, y, z, tree.trunk * 0.15 } })
      end
    end
    if tree.bark then
      parts[#parts + 1] = mesh.tube(tree.bark, 6, {
        { 0, -0.8, 0, tree.trunk * 1.7 },
        { 0, 0.7, 0, tree.trunk },
        { roll(-0.1, 0.1), tree.low, roll(-0.1, 0.1), tree.trunk * 0.8 },
        { 0, tree.height - radius, 0, tree.trunk * 0.15 },
      })
    end
    return { parts = parts, collider = tree.bark and mesh.post(tree.trunk, tree.height / 2) }
  end
end

---Adds a bough that is folded along its spine, so that it shows from the side too.
local function add_bough(crown, y, turn, length, droop)
  local c, s, half = cos(turn), sin(turn), length * 0.4
  local function place(out, aside, down)
    return point(out * c - aside * s, y - out * droop - down, out * s + aside * c)
  end
  local side, tip = length * 0.6, point(c, 0.6, s)
  mesh.card(
    crown,
    { place(0, 0, 0), place(side, half, half * 0.7), place(length, 0, 0), place(side, -half, half * 0.7) },
    BOUGH_UVS,
    { point(c * 0.3, 1, s * 0.3), point(c - s * 0.6, 0.3, s + c * 0.6), tip, point(c + s * 0.6, 0.3, s - c * 0.6) }
  )
end

---@class wayberm.stock.Conifer
---@field seed integer
---@field needles string
---@field bark string
---@field low number where the crown begins
---@field height number
---@field spread number the crown's radius
---@field taper number 1 for a cone, less for a dome
---@field droop number the slope of the lowest boughs
---@field boughs integer

---Lua's `^` is the system's, whose last bit may differ.
---@param base number above 0
---@param exponent number
local function power(base, exponent)
  return math.exp(exponent * math.log(base))
end

---@param tree wayberm.stock.Conifer
local function conifer(tree)
  return function()
    local roll, crown, depth = mesh.dice(tree.seed), mesh.part(tree.needles), tree.height - tree.low
    for i = 1, tree.boughs do
      local below = power(1 - (i - 0.5) / tree.boughs, 1.05)
      local length = (0.35 + tree.spread * power(below, tree.taper)) * roll(0.8, 1.15)
      local droop = tree.droop + roll(-0.15, 0.15) + 0.9 * power(1 - below, 6)
      add_bough(crown, tree.height - depth * below, i * GOLDEN_ANGLE, length, droop)
    end
    local trunk = { { 0, -1, 0, tree.height / 50 }, { 0, tree.height - 0.3, 0, 0.02 } }
    local collider = mesh.post(tree.height / 56, tree.height / 2)
    return { parts = { crown, mesh.tube(tree.bark, 5, trunk) }, collider = collider }
  end
end

---A lump with broken faces.
local function lump(seed, radius, height, x, z)
  local roll, rings = mesh.dice(seed), {}
  for i, level in ipairs { { -0.5, 0.75 }, { 0.25, 1 }, { 0.75, 0.75 }, { 1, 0.3 } } do
    rings[i] = {}
    for side = 1, 6 do
      local turn, out = (side + i * 0.4 + roll(-0.25, 0.25)) * math.pi / 3, radius * level[2] * roll(0.75, 1.15)
      rings[i][side] = point(x + out * cos(turn) * 1.2, height * (level[1] + roll(-0.1, 0.1)), z - out * sin(turn))
    end
  end
  return mesh.loft("stock:rock", rings, true)
end

---A clump of blades, some of which may carry a flower.
---@param petals? string their material
local function tuft(seed, petals)
  return function()
    local roll, blades, heads = mesh.dice(seed), mesh.part "stock:grass", petals and mesh.part(petals)
    for i = 1, 12 do
      local c, s, out, height = cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE), roll(0.03, 0.3), roll(0.15, 0.42)
      local x, z = c * (out + height * 0.4), s * (out + height * 0.4)
      local left, right =
        point(c * out - s * 0.02, -0.05, s * out + c * 0.02), point(c * out + s * 0.02, -0.05, s * out - c * 0.02)
      -- Both sides, and each lit almost as the ground is.
      for side = -1, 1, 2 do
        local normal = point(c * side * 0.5, 1, s * side * 0.5)
        mesh.card(blades, { left, right, point(x, height, z) }, BLADE_UVS, { normal, normal, normal })
      end
      if heads and i % 3 == 0 then
        mesh.face(
          heads,
          { point(x + 0.04, height, z), point(x - 0.02, height, z - 0.04), point(x - 0.02, height, z + 0.04) }
        )
      end
    end
    return { parts = { blades, heads } }
  end
end

local BARK, LEAVES, PALE = "stock:bark", "stock:leaves", "stock:pale_leaves"

return {
  oak = broadleaf {
    seed = 1,
    bark = BARK,
    leaves = LEAVES,
    trunk = 0.4,
    low = 3,
    height = 12,
    spread = 5.2,
    limbs = 12,
  },
  lime = broadleaf { seed = 2, bark = BARK, leaves = PALE, trunk = 0.2, low = 3, height = 9, spread = 3, limbs = 9 },
  poplar = broadleaf {
    seed = 3,
    bark = BARK,
    leaves = LEAVES,
    trunk = 0.3,
    low = 2,
    height = 18,
    spread = 1.9,
    limbs = 12,
  },
  maple = broadleaf {
    seed = 4,
    bark = BARK,
    leaves = "stock:autumn_leaves",
    trunk = 0.26,
    low = 2.6,
    height = 10,
    spread = 3.9,
    limbs = 10,
  },
  birch = broadleaf {
    seed = 5,
    bark = "stock:birch_bark",
    leaves = PALE,
    trunk = 0.16,
    low = 3.5,
    height = 12.5,
    spread = 2.5,
    limbs = 9,
  },
  bush = broadleaf { seed = 6, leaves = LEAVES, low = -0.3, height = 2.2, spread = 1.5, limbs = 4 },
  shrub = broadleaf { seed = 7, leaves = PALE, low = -0.2, height = 1, spread = 0.9, limbs = 3 },
  spruce = conifer {
    seed = 8,
    bark = BARK,
    needles = "stock:needles",
    low = 2.6,
    height = 16,
    spread = 3.4,
    taper = 1,
    droop = 0.45,
    boughs = 100,
  },
  pine = conifer {
    seed = 9,
    bark = "stock:pine_bark",
    needles = "stock:pine_needles",
    low = 6,
    height = 14,
    spread = 3.2,
    taper = 0.6,
    droop = 0,
    boughs = 64,
  },
  tuft = tuft(13),
  daisies = tuft(14, "stock:white_paint"),
  buttercups = tuft(15, "stock:yellow_paint"),
  boulder = function()
    return { parts = { lump(10, 1.3, 1.5, 0, 0), lump(11, 0.7, 0.7, 1.3, 0.9) }, solid = true }
  end,
  stone = function()
    return { parts = { lump(12, 0.45, 0.4, 0, 0) } }
  end,
}
