local check = require "check"
local wb = require "wayberm"

local function corners(x0, z0, x1, z1)
  return { { x0, z0 }, { x1, z0 }, { x1, z1 }, { x0, z1 } }
end

local function box(...)
  return wb.region { outline = corners(...) }
end

local L = box(0, 0, 30, 10) + box(0, 0, 8, 25)

--- A world with nothing but one solid model, and a function that gives the model's top at a place.
local function top_of(parts)
  local world = wb.world {}
  world:place { model = wb.model { parts = parts, solid = true }, position = { 0, 0, 0 } }
  return function(x, z)
    local hit = world:raycast({ x, 100, z }, { 0, -1, 0 })
    return hit and hit.position.y, hit and hit.normal
  end,
    world
end

check.test("a union, an intersection and a difference have their areas, near the origin and far from it", function()
  for _, at in ipairs { 0, 9e8 } do
    local a, b = box(at, 0, at + 10, 10), box(at + 6, 2, at + 20, 8)
    check.equal({ (a + b).area, (a * b).area, (a - b).area, (b - b).area }, { 160, 24, 76, 0 })
    check.equal((a + b).bounds, { at, 0, at + 20, 10 })
  end
end)

check.test("each hole goes with the outline round it, and a region does not depend on its order", function()
  local rings = box(0, 0, 50, 50) - box(5, 5, 45, 45) + (box(10, 10, 40, 40) - box(20, 20, 30, 30))
  local polygons = rings:polygons()
  check.equal({ #polygons, polygons[1].holes[1][1], polygons[2].holes[1][1] }, { 2, { 5, 5 }, { 20, 20 } })
  check.equal({ rings:contains { 2, 2 }, rings:contains { 7, 7 }, rings:contains { 25, 25 } }, { true, false, false })
  check.equal((L + box(50, 0, 60, 5)):polygons(), (box(50, 0, 60, 5) + L):polygons())
end)

check.test("an outline that crosses itself keeps both its lobes", function()
  check.equal(wb.region({ outline = { { 0, 0 }, { 10, 10 }, { 10, 0 }, { 0, 10 } } }).area, 50)
end)

check.test("an offset moves every side, and a wing that is too narrow goes", function()
  check.equal(L:offset(1):polygons(), (box(-1, -1, 31, 11) + box(-1, -1, 9, 26)):polygons())
  check.equal(L:offset(-4.5):polygons(), box(4.5, 4.5, 25.5, 5.5):polygons())
  check.equal(L:offset(-6).area, 0)
end)

check.test("lines are drawn at their width, and simplifying drops only small detail", function()
  check.equal(wb.region({ lines = { { { 0, 0 }, { 10, 0 }, { 10, 10 } } }, width = 2 }).area, 40)
  local notched = box(0, 0, 20, 10) - box(5, -1, 6, 0.1)
  check.equal({ notched:simplify(0.2).area, notched:simplify(0.01).area }, { 200, notched.area })
end)

check.test("a box lies as the sides do", function()
  local found = wb.region({ outline = { { 0, 0 }, { 16, -12 }, { 19, -8 }, { 3, 4 } } }):box()
  check.near(found.length, 20, 1e-9)
  check.near(found.width, 5, 1e-9)
  check.near(found.yaw % 180, math.deg(math.atan(3, 4)), 1e-9)
  check.near((found.center - { 9.5, 0, -4 }):length(), 0, 1e-9)
end)

check.test("on any plan of square corners, a hipped roof rises with the distance from the nearest wall", function()
  math.randomseed(1)
  for _ = 1, 25 do
    local plan, cells = wb.region {}, {}
    for i = 0, 24 do
      cells[i] = math.random() < 0.75
      plan = cells[i] and plan + box(i % 5 * 6, i // 5 * 6, i % 5 * 6 + 6, i // 5 * 6 + 6) or plan
    end
    -- Less a margin, so that no two cells touch at only a corner.
    local top, pitch = top_of { (wb.region(plan:offset(-0.5):polygons()[1]):roof { height = 3 }) }, nil
    for _ = 1, 30 do
      local x, z = 30 * math.random(), 30 * math.random()
      local height, wall = top(x, z), math.min(x, z, 30 - x, 30 - z)
      for i = 0, 24 do
        local away = math.max(math.abs(x - i % 5 * 6 - 3), math.abs(z - i // 5 * 6 - 3)) - 3
        wall = cells[i] and wall or math.min(wall, away)
      end
      if height and wall > 1.5 then
        pitch = pitch or height / (wall - 0.5)
        check.near(height, pitch * (wall - 0.5), 0.02)
      end
    end
  end
end)

check.test("every roof covers its plan once, however ragged that is", function()
  math.randomseed(2)
  for round = 1, 60 do
    local outline = {}
    for i = 1, math.random(3, 24) do
      outline[i] = wb.vec3(math.random(5, 20), 0, 0):rotated(i * 15)
    end
    local plan = wb.region { outline = outline } - box(-2, -8, 1 + round % 3, -5)
    for _, shape in ipairs { "hipped", "gabled", "skillion", "pyramidal", "dome" } do
      local roof, area = plan:roof { shape = shape, height = 4 }, 0
      for i = 1, #roof.triangles, 3 do
        local a, b, c = table.unpack(roof.triangles, i, i + 2)
        a, b, c = roof.vertices[a], roof.vertices[b], roof.vertices[c]
        area = area + math.abs((b[3] - a[3]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[3] - a[3])) / 2
        assert(a[2] >= 0 and a[2] <= 4 + 1e-9)
      end
      check.near(area, plan.area, 0.002 * plan.area, shape .. " " .. round)
    end
  end
end)

check.test("a gabled roof has a gable at the end of each wing, and a skillion falls in its direction", function()
  local top, world = top_of { L:roof { shape = "gabled", height = 5 } }
  check.near(top(29.9, 5), 5, 0.01)
  check.near(top(4, 24.9), 4, 0.01)
  check.near(world:raycast({ 40, 2, 5 }, { -1, 0, 0 }).position.x, 30, 0.001)
  top = top_of { box(0, 0, 10, 10):roof { shape = "skillion", height = 2, direction = 90 } }
  check.near(top(5, 2.5), 0.5, 0.001)
end)

check.test("a prism is solid in either winding, with its keys named or not, and its courtyard is open", function()
  local outline, reversed = corners(0, 0, 20, 20), corners(20, 0, 0, 20)
  local holes = { corners(5, 5, 15, 15) }
  local region = wb.region { outline = outline, holes = holes }:move { 100, 0 }:move { -100, 0 }
  local prisms = { { outline = outline, height = 7, holes = holes }, { reversed, 7, holes = holes }, { region, 7 } }
  for _, prism in ipairs(prisms) do
    local top, world = top_of { { prism = prism, at = { 0, 1, 0 } } }
    check.equal({ (top(2, 10)), (top(10, 10)) }, { 8 })
    check.equal(world:raycast({ 10, 4, 10 }, { 1, 0, 0 }).position.x, 15)
    check.equal(world:raycast({ 2, -5, 10 }, { 0, 1, 0 }).position.y, 1)
  end
end)

check.test("a prism that is no solid is refused, with the place", function()
  local function refuses(prism, ...)
    check.fails(function()
      wb.model { parts = { { prism = prism } } }
    end, "parts[1].prism", ...)
  end
  refuses({ { { 0, 0 }, { 9, 9 }, { 9, 0 }, { 0, 9 } }, 3 }, "crosses itself")
  refuses({ corners(0, 0, 9, 9), 3, holes = { corners(5, 5, 12, 7) } }, "crosses itself")
  refuses({ { { 0, 0 }, { 9, 0 } }, 3 }, "three corners")
  refuses({ { { 0, 0 }, { 4, 0 }, { 9, 0 } }, 3 }, "no area")
  refuses({ outline = corners(0, 0, 9, 9) }, "height")
end)

check.test("the field of a region is the distance to its outline, as far as it reaches", function()
  math.randomseed(3)
  local outline = {}
  for i = 1, 360 do
    outline[i] = wb.vec3(math.random(60, 100), 0, 0):rotated(i)
  end
  local star = wb.region { outline = outline }
  local field = wb.field.regions { regions = { star }, reach = 5 }
  local exact = wb.field.clamp(wb.field.distance { points = star:polygons()[1].outline, closed = true }, -5, 5)
  for _ = 1, 3000 do
    local x, z = math.random() * 300 - 150, math.random() * 300 - 150
    check.near(field:at(x, z), exact:at(x, z), 1e-5)
  end
end)

check.test("with values it tells the region that holds a place, also beside a side that two share", function()
  local field = wb.field.regions { regions = { box(0, 0, 10, 10), box(10, 0, 99, 99) }, values = { 1, 2 }, reach = 3 }
  local found = {}
  for i, x in ipairs { -4, -2, 9.9, 10.1, 50 } do
    found[i] = field:at(x, 5)
  end
  check.equal(found, { 0, 1, 1, 2, 2 })
  check.equal(wb.field.regions({ regions = {}, reach = 3 }):at(0, 0), 3)
end)

check.test("roads near a place are listed by the distance from their edges", function()
  local world = wb.world {}
  local far = world:road { profile = "stock:driveway", points = { { 0, 5, 20 }, { 100, 15, 20 } } }
  local near = world:road { profile = "stock:driveway", points = { { 0, 0, 0 }, { 100, 0, 0 } } }
  local found = world:roads_near(box(40, 5, 60, 12), 7)
  check.equal({ #found, found[1].road, found[2].road }, { 2, near, far })
  check.near(found[1].distance, 5 - 1.6, 1e-6)
  check.near(found[2].low, 9, 0.01)
  check.near(found[2].high, 11, 0.01)
  check.near(world:roads_near({ 30, 1 })[1].distance, -0.6, 1e-6)
  check.equal(world:roads_near { 30, 10 }, {})
end)

check.test("the region of roads holds all their carriageway, and no more verge than is asked for", function()
  local world = wb.world {}
  world:road { profile = "stock:street", points = { { -60, 0 }, { 60, 0 } } }
  world:road { profile = "stock:street", points = { { 0, 0 }, { 25, 60 } } }
  local region = world:road_region { area = { -40, -40, 40, 40 }, margin = 0.3, verge = 1 }
  for x = -20, 20, 0.4 do
    for z = -8, 20, 0.4 do
      local ground = world:probe(x, z)
      assert(not ground or ground.material ~= wb.get "stock:asphalt" or region:contains { x, z }, x .. ", " .. z)
    end
  end
  assert(region:contains { -30, 4.2 } and not region:contains { -30, 4.3 })
end)
