-- trusted
-- no-tsan
local check = require "check"
local wb = require "wayberm"

check.test("loading the library makes nothing", function()
  local before = wb.resources()
  require "wayberm.stock"
  check.equal(wb.resources().materials, before.materials)
  check.equal(wb.resources().models, before.models)
end)

local stock = require "wayberm.stock"

check.test("every part can be made, has its name, and is in the manual", function()
  local file <close> = assert(io.open "docs/stock.md")
  local manual = file:read "a"
  for _, shelf in pairs(stock) do
    for name, part in pairs(shelf) do
      check.equal(part.name, name)
      assert(part == wb.get("stock:" .. name), name)
      assert(manual:find("`" .. name .. "`", 1, true), name .. " is not in docs/stock.md")
    end
  end
end)

check.test("a name that is not on a shelf is an error", function()
  check.fails(function()
    return stock.profiles.stret
  end, "stock_test.lua", "stock:street")
  check.fails(function()
    return stock.models.asphalt
  end, "stock:asphalt is not among the models")
end)

check.test("models stay light", function()
  for name, model in pairs(stock.models) do
    local triangles = 0
    for _, part in ipairs(model.parts) do
      triangles = triangles + (part.triangles and #part.triangles or part.box and 12 or 48)
    end
    assert(triangles < 900, name .. " has " .. triangles .. " triangles")
  end
end)

check.test("no triangle faces away from its normals", function()
  local function vec3(point)
    return wb.vec3(table.unpack(point))
  end
  for name, model in pairs(stock.models) do
    for _, part in ipairs(model.parts) do
      local vertices, normals = part.vertices, part.normals
      for _, triangle in ipairs(normals and part.triangles or {}) do
        local a, b, c = table.unpack(triangle)
        local face = (vec3(vertices[b]) - vec3(vertices[a])):cross(vec3(vertices[c]) - vec3(vertices[a]))
        local sum = vec3(normals[a]):normalized() + vec3(normals[b]):normalized() + vec3(normals[c]):normalized()
        assert(face:dot(sum) > 0, name)
      end
    end
  end
end)

check.test("every section has a role, and every profile a lane", function()
  for name, section in pairs(stock.sections) do
    assert(section.role, name)
  end
  for name, profile in pairs(stock.profiles) do
    local world = wb.world {}
    world:road { profile = profile, points = { { 0, 0 }, { 60, 0 } } }
    check.equal(#world:problems(), 0)
    assert(world:probe(30, 1).lane or world:probe(30, 3.5).lane, name)
  end
end)

check.test("the gym's dirt is slippery, and two half bumps make a whole one", function()
  local bump, dirt = stock.sections.half_bump, stock.sections.dirt_road
  local world = wb.world {}
  local profile = wb.profile { left = { dirt }, right = { wb.mirror(bump), bump } }
  world:road { profile = profile, points = { { 0, 0 }, { 60, 0 } } }
  assert(world:probe(30, -1).grip < 0.5)
  assert(world:probe(30, 0.05 - dirt.width).height > 0.5)
  check.near(world:probe(30, bump.width - 2).height, world:probe(30, bump.width + 2).height, 1e-3)
  check.near(world:probe(30, bump.width).height, -bump.rise, 1e-3)
end)

check.test("an override reaches the profiles that use the part", function()
  local width = stock.profiles.street.width
  local paving = { material = "stock:paving", points = { { 0, 0 }, { 4, 0 } } }
  local wide = stock.sections.pavement:with { surfaces = { paving } }
  wb.override("stock:pavement", wide)
  check.near(stock.profiles.street.width, width + 1.5, 1e-9)
end)
