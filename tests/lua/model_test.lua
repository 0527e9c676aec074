local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

local function bounds_of(part)
  return wb.model { parts = { part } }.bounds
end

test("a part stands on its place", function()
  local box = bounds_of { box = { 2, 4, 6 }, at = { 10, 1, 0 } }
  assert(box.low == wb.vec3(9, 1, -3) and box.high == wb.vec3(11, 5, 3))
  near(bounds_of { cylinder = { 1, 3 } }.high.y, 3, 1e-6)
  near(bounds_of { cone = { 1, 5 } }.high.y, 5, 1e-6)
  near(bounds_of { sphere = 2 }.high.y, 4, 1e-6)
  near(bounds_of { sphere = 2 }.low.y, 0, 1e-6)
end)

test("a place may be written in any form", function()
  for _, at in ipairs { { 3, 7 }, { 3, 0, 7 }, wb.vec3(3, 0, 7) } do
    equal(bounds_of { box = { 2, 2, 2 }, at = at }.low, wb.vec3(2, 0, 6))
  end
end)

test("a yaw of 90 turns east to north", function()
  local arrow = { vertices = { { 0, 0, 0 }, { 5, 0, 0 }, { 0, 1, 0 } }, triangles = { { 1, 2, 3 } }, rotation = 90 }
  near(bounds_of(arrow).low.z, -5, 1e-6)
end)

test("triangles count their vertices from 1, in either form of list", function()
  local vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 2, 0 } }
  equal(bounds_of { vertices = vertices, triangles = { 1, 2, 3 } }.high, wb.vec3(1, 2, 0))
  fails(function() bounds_of { vertices = vertices, triangles = { { 0, 1, 2 } } } end, "triangles[1]", "from 1")
  fails(function() bounds_of { vertices = vertices, triangles = { { 1, 2, 4 } } } end, "parts[1].triangles[1]")
  fails(function() bounds_of { vertices = vertices, triangles = { 1, 2 } } end, "three corners")
  fails(function() bounds_of { vertices = vertices } end, "triangles")
  fails(function() bounds_of { vertices = vertices, triangles = { 1, 2, 3 }, uvs = { { 0, 0 } } } end, "1 uvs")
  fails(function() bounds_of { vertices = vertices, triangles = { 1, 2, 3 }, normals = { { 0, 0, 1 } } } end, "normals")
end)

test("a rectangle stands on its place, and faces along X", function()
  local sheet = bounds_of { rectangle = { 2, 1 }, at = { 5, 3, 0 } }
  assert(sheet.low == wb.vec3(5, 3, -1) and sheet.high == wb.vec3(5, 4, 1))
  local world = wb.world {}
  world:place { model = wb.model { parts = { { rectangle = { 2, 1 } } }, solid = true }, position = { 0, 0 } }
  near(world:raycast({ 9, 0.5, 0.5 }, { -1, 0, 0 }).normal, { 1, 0, 0 }, 1e-6)
  fails(function() bounds_of { rectangle = { 1, 0 } } end, "parts[1].rectangle", "{1, 0}")
  fails(function() bounds_of { rectangle = { 1, 1 }, sphere = 1 } end, "parts[1]", "just one")
end)

test("a part has just one shape", function()
  fails(function() bounds_of { at = { 0, 0 } } end, "parts[1]", "needs one of")
  fails(function() bounds_of { sphere = 1, box = { 1, 1, 1 } } end, "parts[1]", "just one")
  fails(function() bounds_of { box = { 1, 1 } } end, "parts[1].box", "{w, h, d}")
  fails(function() bounds_of { cone = { 1, -1 } } end, "parts[1].cone")
end)

test("lights and files are checked", function()
  fails(function() parts.post:with { lights = { { rang = 3 } } } end, "lights[1].rang", '"range"')
  fails(function() parts.post:with { lights = { {}, { angle = 200 } } } end, "lights[2].angle")
  fails(function() wb.model { file = "absent.glb" } end, "absent.glb")
end)

test("a model keeps its materials, and no longer than it lives", function()
  local before = parts.settle()
  local paint = wb.material {}
  local model = wb.model { parts = { { sphere = 1, material = paint } }, solid = true }
  assert(model.solid and model.parts[1].material == paint)
  paint:release()
  local variant = model:with { solid = false }
  model:release()
  equal(wb.resources().materials, before.materials + 1)
  equal(wb.resources().models, before.models + 1)
  variant:release()
  local after = wb.resources()
  assert(after.materials == before.materials and after.models == before.models and after.meshes == before.meshes)
  fails(function() return model.bounds end, "released")
end)

test("a collider is a list of boxes and cylinders, which is no part of what is drawn", function()
  local model = wb.model { parts = { { box = { 1, 1, 1 } } }, collider = { { cylinder = { 5, 9 } } } }
  equal(model.bounds.high, wb.vec3(0.5, 1, 0.5))
  equal(model.collider[1].cylinder[2], 9)
  assert(not model:with({ collider = false }).collider)
  assert(wb.model { collider = { { box = { 1, 2, 30 } } } }, "an invisible wall needs no parts")
  fails(function() model:with { collider = { { sphere = 1 } } } end, "collider[1]", "a box or a cylinder")
  fails(function() model:with { collider = { { box = { 1, 0, 1 } } } } end, "collider[1].box[2]")
  fails(function() model:with { collider = { box = { 1, 1, 1 } } } end, "collider")
end)
