-- Ways to write the parts of a model as triangles. Each gives a part for wb.model's `parts`, or adds to one.
local mesh = {}

---@alias wayberm.stock.Point number[] x, y and z
---@class wayberm.stock.Part
---@field tinted? boolean
---@field material string
---@field vertices wayberm.stock.Point[]
---@field triangles integer[][]
---@field normals? wayberm.stock.Point[]
---@field uvs? number[][]
---@field rotation? number

---To the millimetre, because the last bits of math.sin differ between systems and a model's hash must not.
---@return wayberm.stock.Point
function mesh.point(x, y, z)
  return { (x * 1000 + 0.5) // 1 / 1000, (y * 1000 + 0.5) // 1 / 1000, (z * 1000 + 0.5) // 1 / 1000 }
end

---A private stream of random numbers, so that a model is the same in every scene.
---@param seed integer
---@return fun(low: number, high: number): number
function mesh.dice(seed)
  return function(low, high)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return low + (high - low) * (seed >> 40) / (1 << 24)
  end
end

---@param material string
---@return wayberm.stock.Part
function mesh.part(material)
  return { material = material, vertices = {}, triangles = {} }
end

---Adds a convex face, with its corners counter-clockwise from outside.
---@param part wayberm.stock.Part
---@param corners wayberm.stock.Point[]
function mesh.face(part, corners)
  local first = #part.vertices + 1
  table.move(corners, 1, #corners, first, part.vertices)
  for i = first + 1, first + #corners - 2 do
    part.triangles[#part.triangles + 1] = { first, i, i + 1 }
  end
end

---The direction that a triangle faces.
local function face_normal(a, b, c)
  local ux, uy, uz, vx, vy, vz = b[1] - a[1], b[2] - a[2], b[3] - a[3], c[1] - a[1], c[2] - a[2], c[3] - a[3]
  local x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
  local length = math.sqrt(x * x + y * y + z * z) + 1e-12
  return x / length, y / length, z / length
end

---Turns a triangle over if it faces away from its corners' normals.
local function face_outward(part, triangle)
  local vertices, agreement = part.vertices, 0
  local x, y, z = face_normal(vertices[triangle[1]], vertices[triangle[2]], vertices[triangle[3]])
  for _, corner in ipairs(triangle) do
    local nx, ny, nz = table.unpack(part.normals[corner])
    agreement = agreement + (x * nx + y * ny + z * nz) / math.sqrt(nx * nx + ny * ny + nz * nz)
  end
  if agreement < 0 then
    triangle[2], triangle[3] = triangle[3], triangle[2]
  end
end

---Adds a face with a place in its pattern for each corner. With normals, its corners may run either way.
---@param part wayberm.stock.Part
---@param corners wayberm.stock.Point[]
---@param uvs number[][]
---@param normals? wayberm.stock.Point[]
function mesh.card(part, corners, uvs, normals)
  part.uvs = table.move(uvs, 1, #uvs, #part.vertices + 1, part.uvs or {})
  part.normals = normals and table.move(normals, 1, #normals, #part.vertices + 1, part.normals or {})
  mesh.face(part, corners)
  for i = 0, normals and #corners - 3 or -1 do
    face_outward(part, part.triangles[#part.triangles - i])
  end
end

---A skin over rings of equally many corners. Each ring runs counter-clockwise as the next one sees it.
---@param material string
---@param rings wayberm.stock.Point[][]
---@param capped? boolean
---@return wayberm.stock.Part
function mesh.loft(material, rings, capped)
  local part, sides = mesh.part(material), #rings[1]
  for i, ring in ipairs(rings) do
    table.move(ring, 1, sides, #part.vertices + 1, part.vertices)
    for side = 1, i > 1 and sides or 0 do
      local this, next = (i - 1) * sides + side, (i - 1) * sides + side % sides + 1
      part.triangles[#part.triangles + 1] = { this - sides, next - sides, next }
      part.triangles[#part.triangles + 1] = { this - sides, next, this }
    end
  end
  if capped then
    local reversed = {}
    for side = 1, sides do
      reversed[side] = rings[1][sides + 1 - side]
    end
    mesh.face(part, reversed)
    mesh.face(part, rings[#rings])
  end
  return part
end

---Rounds a part's shading over the corners that its triangles share.
---@param part wayberm.stock.Part
---@return wayberm.stock.Part
function mesh.smooth(part)
  local vertices, sums = part.vertices, {}
  for i = 1, #vertices do
    sums[i] = { 0, 0, 0 }
  end
  for _, triangle in ipairs(part.triangles) do
    local x, y, z = face_normal(vertices[triangle[1]], vertices[triangle[2]], vertices[triangle[3]])
    for _, corner in ipairs(triangle) do
      local sum = sums[corner]
      sum[1], sum[2], sum[3] = sum[1] + x, sum[2] + y, sum[3] + z
    end
  end
  part.normals = sums
  return part
end

---A round tube that rises through some places, such as a trunk or a mast.
---@param material string
---@param sides integer
---@param path number[][] x, y, z and the radius
---@return wayberm.stock.Part
function mesh.tube(material, sides, path)
  local rings = {}
  for i, place in ipairs(path) do
    local x, y, z, radius = table.unpack(place)
    local before, after = path[i - 1] or place, path[i + 1] or place
    local dx, dy, dz = after[1] - before[1], after[2] - before[2], after[3] - before[3]
    local length = math.sqrt(dx * dx + dy * dy + dz * dz)
    dx, dy, dz = dx / length, dy / length, dz / length
    rings[i] = {}
    for side = 1, sides do
      -- A level circle, turned by the shortest way from upright to the path's direction.
      local u, w = radius * math.cos(2 * math.pi * side / sides), -radius * math.sin(2 * math.pi * side / sides)
      local lean = u * dx + w * dz
      rings[i][side] = mesh.point(x + u - dx * lean / (1 + dy), y - lean, z + w - dz * lean / (1 + dy))
    end
  end
  return mesh.smooth(mesh.loft(material, rings))
end

---A convex outline in X and Y, counter-clockwise from +Z, drawn out between two values of Z.
---@param material string
---@param outline number[][]
---@param from number
---@param to number
---@return wayberm.stock.Part
function mesh.prism(material, outline, from, to)
  local back, front = {}, {}
  for i, corner in ipairs(outline) do
    back[i], front[i] = { corner[1], corner[2], from }, { corner[1], corner[2], to }
  end
  return mesh.loft(material, { back, front }, true)
end

---A box that stands on x, y, z.
---@param material? string
---@return table
function mesh.box(material, width, height, depth, x, y, z)
  return { material = material, box = { width, height, depth }, at = { x, y, z } }
end

---The collider of a post or a trunk. It starts below the ground, to stand on a slope.
---@param radius number
---@param height number
---@return table
function mesh.post(radius, height)
  return { { cylinder = { radius, height + 0.5 }, at = { 0, -0.5, 0 } } }
end

return mesh
