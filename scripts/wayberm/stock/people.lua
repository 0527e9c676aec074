-- Specs for wb.model: a person of 1.75 m who faces +X, whole and in parts that can be moved. A tint dyes the coat.
local mesh = require "wayberm.stock.mesh"

local HIP, STANCE = 0.9, 0.1 -- the height of the hips, and how far each is from the middle

---A limb or a trunk through some places, from the bottom up: x, y, z and the radius.
local function limb(material, ...)
  return mesh.smooth(mesh.tube(material, 7, { ... }))
end

---Its hip is at `y` and `z`.
local function add_leg(parts, y, z)
  local foot = y - HIP
  parts[#parts + 1] = limb("stock:denim", { 0, foot + 0.06, z, 0.05 }, { 0.02, y - 0.42, z, 0.07 }, { 0, y, z, 0.095 })
  parts[#parts + 1] = mesh.box("stock:rubber", 0.26, 0.08, 0.1, 0.05, foot, z)
  return parts
end

local function ring(y, depth, width)
  local corners = {}
  for i = 1, 8 do
    corners[i] = mesh.point(depth * math.cos(i * math.pi / 4), y, -width * math.sin(i * math.pi / 4))
  end
  return corners
end

local function body()
  local trunk = { ring(0.82, 0.13, 0.21), ring(1.1, 0.12, 0.18), ring(1.4, 0.12, 0.22), ring(1.5, 0.06, 0.09) }
  local face = { ring(1.48, 0.05, 0.05), ring(1.56, 0.085, 0.07), ring(1.66, 0.1, 0.085) }
  local hair = { ring(1.66, 0.105, 0.09), ring(1.72, 0.085, 0.07), ring(1.75, 0.04, 0.03) }
  local parts = {
    mesh.smooth(mesh.loft("stock:cloth", trunk, true)),
    mesh.smooth(mesh.loft("stock:skin", face)),
    mesh.smooth(mesh.loft("stock:hair", hair, true)),
  }
  parts[1].tinted = true
  for side = -1, 1, 2 do
    local z = side * 0.26
    local arm = limb("stock:cloth", { 0.05, 0.9, z, 0.04 }, { -0.02, 1.15, z, 0.05 }, { 0, 1.44, side * 0.2, 0.05 })
    arm.tinted = true
    parts[#parts + 1] = arm
    parts[#parts + 1] = mesh.box("stock:skin", 0.07, 0.11, 0.04, 0.06, 0.8, side * 0.26)
  end
  return parts
end

return {
  walker = function()
    return { parts = add_leg(add_leg(body(), HIP, STANCE), HIP, -STANCE) }
  end,
  walker_body = function()
    return { parts = body() }
  end,
  -- Its origin is the hip.
  walker_leg = function()
    return { parts = add_leg({}, 0, 0) }
  end,
}
