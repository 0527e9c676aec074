local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

test("a world's keys read back and are checked", function()
  local world = wb.world { seed = 7, area = { 0, 0, 64, 32 }, drive_on = "left" }
  assert(world.seed == 7 and world.area[3] == 64 and world.drive_on == "left" and world:stats().area[4] == 32)
  fails(function() wb.world { drive_on = "middle" } end, "drive_on")
  fails(function() wb.world { area = { 0, 0, -1, 1 } } end, "area")
  fails(function() wb.world { seed = 0.5 } end, "seed")
  fails(function() world:raod {} end, '"road"')
end)

test("stats count what is there now", function()
  local world = wb.world {}
  local posted = parts.lane:with { repeats = { { model = parts.post, light = {}, every = 10 } } }
  local road = parts.road(world, { profile = wb.profile { right = { posted } } })
  local stats = world:stats()
  assert(stats.roads == 1 and stats.props == 10 and stats.lights == 10 and stats.road_triangles >= 2)
  assert(stats.tiles == 0 and math.type(stats.props) == "integer")
  near(stats.road_metres, 100, 1e-6)
  road:remove()
  equal(world:stats().road_metres, 0)
end)

test("the hash follows the geometry alone", function()
  local a, b = wb.world {}, wb.world {}
  parts.road(a)
  local road = parts.road(b, { profile = parts.wide })
  assert(a:hash():match("^%x+$") and #a:hash() == 16 and a:hash() ~= b:hash())
  road:update { profile = parts.narrow }
  equal(a:hash(), b:hash())
end)

test("a problem names its road and its place", function()
  local world = wb.world {}
  equal(#world:problems(), 0)
  local road = parts.road(world, { curve = "arcs", radius = 500, points = { { 0, 0 }, { 50, 0 }, { 50, 50 } } })
  local problem = world:problems()[1]
  assert(problem.road == road and #problem.code > 0 and #problem.message > 0 and problem.position.x > 0)
end)

test("the camera's keys are set one by one or together", function()
  local world = wb.world {}
  local camera = world.camera
  assert(rawequal(camera, world.camera) and camera.fov == 50)
  camera.position = { 1, 2, 3 }
  world.camera = { target = { 10, 0 }, fov = 70 }
  assert(camera.position == wb.vec3(1, 2, 3) and camera.target == wb.vec3(10, 0, 0) and camera.fov == 70)
  world:terrain { height = 4 }
  equal(camera.target.y, 4)
  fails(function() camera.fov = 200 end, "camera: fov")
  fails(function() camera.position.y = 1 end)
  fails(function() camera.postion = { 0, 0 } end, '"position"')
  fails(function() world.camera = { position = { 9, 9, 9 }, fov = -1 } end, "fov")
  assert(camera.fov == 70 and camera.position.x == 1)
end)

test("the sky keeps the keys that a call leaves out", function()
  local world = wb.world {}
  world:sky { time = 20, fog = 0 }
  local sky = world:sky { time = 6 }
  assert(sky.time == 6 and sky.fog == 0 and sky.clouds == 0.4)
  fails(function() world:sky { fog = 2 } end, "sky: fog")
  equal(world:sky().fog, 0)
end)

test("a world that is dropped frees what it built, and values outlive it", function()
  wb.world {} -- The first one stays for the player.
  local before = parts.settle().meshes
  local function build()
    local world = wb.world {}
    parts.road(world, { profile = wb.profile { right = { parts.strip(wb.material { name = "kept" }, 1.25) } } })
    return world:probe(50, 1).section
  end
  local section = build()
  equal(parts.settle().meshes, before)
  equal(section.surfaces[1].material.name, "kept")
  near(parts.road(wb.world {}, { profile = wb.profile { left = { section } } }):at(0).left_width, 1.25, 1e-9)
end)

test("the sandbox refuses an export", function()
  fails(function() wb.world({}):export("out.glb") end, "--trust")
end)
