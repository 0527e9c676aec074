-- trusted
-- no-tsan
local check = require "check"
local temporary = require "temporary"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

--- An ASCII grid whose samples have the heights that `height(latitude, longitude)` gives, or are voids.
local function grid(south, west, cell, columns, rows, height)
  local lines = { ("ncols %d nrows %d xllcenter %s yllcenter %s cellsize %s"):format(columns, rows, west, south, cell) }
  for row = rows - 1, 0, -1 do
    for column = 0, columns - 1 do
      lines[#lines + 1] = height(south + row * cell, west + column * cell) or -9999
    end
  end
  return table.concat(lines, "\n")
end

local function level(height)
  return function() return height end
end

local function height_at(world, field, latitude, longitude)
  local place = world:locate(latitude, longitude)
  return field:at(place.x, place.z)
end

local function codes(world)
  local found = {}
  for _, problem in ipairs(world:problems()) do
    found[#found + 1] = problem.code
  end
  return found
end

test("a world is true to scale at its origin, and finds its way back", function()
  local world = wb.world { latitude = 0, longitude = 30 }
  assert(world.latitude == 0 and world.longitude == 30)
  near(world:locate(0, 30.001), { 6378137 * math.rad(0.001), 0, 0 }, 1e-6)
  near(world:locate(90, 0), { 0, 0, -10001965.729 }, 1e-3, "the pole, a quarter of a meridian away")
  local latitude, longitude = world:coordinates(world:locate(-3.5, 32.25))
  near(latitude, -3.5)
  near(longitude, 32.25)
end)

test("a place that makes no sense is refused", function()
  fails(function() wb.world { latitude = 47 } end, "longitude: is needed too")
  fails(function() wb.world { latitude = 121.5, longitude = 25 } end, "latitude", "121.5")
  fails(function() wb.world({}):locate(47, 8) end, "no place on the Earth")
  fails(function() wb.world({}):coordinates { 0, 0 } end, "no place on the Earth")
  local world = wb.world { latitude = 0, longitude = 0 }
  fails(function() world:locate(0, 90) end, "limit of 8000 km")
  fails(function() world:locate(0 / 0, 0) end, "latitude")
  fails(function() world:import { file = "maps/corner.osm", latitude = 50 } end, "latitude: cannot move the origin")
end)

test("a map's nodes lie where the world locates them", function()
  local world = wb.world { latitude = 50.3, longitude = 7.5 }
  local road = world:import({ file = "maps/corner.osm" })[1]
  near(road:at(0).position, world:locate(50, 7.9985), 1e-3)
end)

test("a tile's samples lie at their coordinates, in each quarter of the globe", function()
  local files <close> = temporary()
  local samples = string.pack(">i2i2i2i2i2i2i2i2i2", 0, 10, 20, 100, 110, 120, 200, 210, 220)
  local tiles = { ["N46E008.hgt"] = { 46, 8 }, ["s34w071.HGT"] = { -34, -71 }, ["n69_w150_1arc.hgt"] = { 69, -150 } }
  for name, corner in pairs(tiles) do
    local world = wb.world { latitude = corner[1] + 0.1, longitude = corner[2] + 0.9 }
    local field = world:heightmap { file = files.write(name, samples) }
    near(height_at(world, field, corner[1] + 1, corner[2]), 0, 1e-3, name)
    near(height_at(world, field, corner[1] + 0.25, corner[2] + 0.75), 165, 1e-3, name)
    near(height_at(world, field, corner[1] - 0.5, corner[2] + 1.5), 220, 1e-3, "beyond its corner")
  end
end)

test("a grid's corner is half a cell from its first sample", function()
  local files <close> = temporary()
  local world = wb.world { latitude = 47, longitude = 8 }
  local file = files.write("a.asc", "ncols 2 nrows 2 xllcorner 8 YLLCORNER 47 cellsize 0.01\n10 20\n30 40")
  near(height_at(world, world:heightmap { file = file }, 47.01, 8.01), 25, 1e-3)
end)

test("tiles of one grid leave no seam, and no step across the gap between them", function()
  local files <close> = temporary()
  local function bowl(latitude, longitude) return 1e5 * ((latitude - 47) ^ 2 + (longitude - 7.9) ^ 2) end
  local world, tiles = wb.world { latitude = 47, longitude = 8 }, {}
  for i, corner in ipairs { { 47, 8.01 }, { 46.99, 8 }, { 47, 8 }, { 46.99, 8.01 } } do
    tiles[i] = files.write(i .. ".asc", grid(corner[1], corner[2], 0.001, 10, 10, bowl))
  end
  local joined = world:heightmap { file = tiles }
  local whole = world:heightmap { file = files.write("whole.asc", grid(46.99, 8, 0.001, 20, 20, bowl)) }
  for x = 600, 900, 13 do
    near(joined:at(x, x - 700), whole:at(x, x - 700), 1e-3)
  end
end)

test("the later file wins but for its voids, and the nearest holds its edge", function()
  local files <close> = temporary()
  local world = wb.world { latitude = 47, longitude = 8 }
  local wide = files.write("wide.asc", grid(46.95, 7.95, 0.01, 11, 11, level(100)))
  for _, cell in ipairs { 0.01, 0.003 } do
    local function holed(_, longitude) return math.abs(longitude - 8.01) > 0.008 and 500 or nil end
    local count = math.floor(0.12 / cell)
    local fine = files.write("fine.asc", grid(46.98, 7.98, cell, count, count // 3 + 1, holed))
    local field = world:heightmap { file = { wide, fine } }
    near(height_at(world, field, 47, 7.99), 500, 1e-3, "where both have data")
    near(height_at(world, field, 47, 8.01), 100, 1e-3, "in the later's void")
    near(height_at(world, field, 47.04, 8), 100, 1e-3, "beside the later")
    near(height_at(world, field, 47, 7.8), 100, 1e-3, "beyond the earlier")
    near(height_at(world, field, 47, 8.2), 500, 1e-3, "beyond the later")
    near(height_at(world, world:heightmap { file = { fine, wide } }, 47, 7.99), 100, 1e-3, "the other way round")
  end
end)

test("heights run on across the antimeridian", function()
  local files <close> = temporary()
  local function rising(_, longitude) return 100 * ((longitude + 360) % 360 - 180) end
  local world = wb.world { latitude = -16.5, longitude = -179.99 }
  local west = files.write("west.asc", grid(-16.6, 179.9, 0.01, 11, 21, rising))
  local east = files.write("east.asc", grid(-16.6, -180, 0.01, 11, 21, rising))
  local globe = files.write("globe.asc", grid(-19, -179, 2, 180, 4, rising))
  for _, file in ipairs { { west, east }, globe } do
    local field = world:heightmap { file = file }
    near(height_at(world, field, -16.5, 179.955), -4.5, 0.01)
    near(height_at(world, field, -16.5, -179.955), 4.5, 0.01)
  end
end)

test("ways that end at longitudes 180 and -180 are joined", function()
  local files <close> = temporary()
  local file = files.write("a.osm", [[<osm>
    <node id="1" lat="-16.8" lon="179.999"/><node id="2" lat="-16.8" lon="180"/>
    <node id="3" lat="-16.8" lon="-180"/><node id="4" lat="-16.8" lon="-179.999"/>
    <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="residential"/></way>
    <way id="2"><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/></way></osm>]])
  for _, keys in ipairs { {}, { latitude = -16.8, longitude = 180 }, { latitude = -16.7, longitude = -179.9 } } do
    local roads = wb.world(keys):import { file = file }
    equal(#roads, 1)
    near(roads[1].length, 2 * 106.6, 0.1)
  end
end)

test("a heightmap that cannot be placed is refused with the cure", function()
  local files <close> = temporary()
  local world = wb.world { latitude = 47, longitude = 8 }
  local function load(name, bytes)
    return function() world:heightmap { file = files.write(name, bytes) } end
  end
  fails(load("a.asc", grid(5200000, 430000, 30, 2, 2, level(1))), "not in degrees", "gdalwarp -s_srs EPSG:CODE")
  fails(load("a.asc", grid(0, 0, 1, 2, 2, level(1))), "not in degrees")
  fails(load("a.asc", grid(8, 47, 0.01, 2, 2, level(1))), "lies at latitude 8.0", "limit of 2000 km")
  fails(load("a.asc", grid(47, 8, 0.01, 2, 2, level(nil))), "is a void")
  fails(load("tile.hgt", "\0\0\0\0\0\0\0\0"), "name it after its south-west corner")
  fails(load("a.png", ""), "wb.field.heightmap")
  fails(function() world:heightmap { file = {} } end, "is an empty list")
  fails(function() world:heightmap { file = { 7 } } end, "file[1]")
  fails(function() wb.world({}):heightmap { file = { "a.asc", "b.asc" } } end, "needs a world that has a latitude")
end)

test("a world with no latitude lays a heightmap from its corner", function()
  local files <close> = temporary()
  local file = files.write("a.asc", grid(47, 8, 0.01, 3, 3, function(_, longitude) return 100 * longitude end))
  equal(wb.world({}):heightmap({ file = file }):at(500, 500), wb.field.heightmap({ file = file }):at(500, 500))
end)

test("a map that does not line up with its heights is a problem, whichever came first", function()
  local files <close> = temporary()
  local file = files.write("a.asc", grid(49.99, 7.99, 0.001, 21, 21, level(0)))
  local world = wb.world {}
  world:import { file = "maps/corner.osm" }
  equal(codes(world), {})
  local terrain = world:terrain { height = wb.field.heightmap { file = file } * 0.5 + 1, cell = 4 }
  equal(codes(world), { "misaligned_heights" })
  assert(world:problems()[1].message:find("wb.world { latitude = 50.000", 1, true))
  -- A hundredth of a degree is 717 m by 1112 m there.
  terrain:update { height = wb.field.heightmap { file = file, origin = { -717, -1112 } } }
  equal(codes(world), {})

  world = wb.world { latitude = 50.002, longitude = 8 }
  terrain = world:terrain { height = wb.field.heightmap { file = file }, cell = 4 }
  world:import { file = "maps/corner.osm" }
  equal(codes(world), { "misaligned_heights" })
  terrain:update { height = world:heightmap { file = file } }
  equal(codes(world), {})
  terrain:update { height = world:heightmap { file = files.write("b.asc", grid(49, 8, 0.01, 2, 2, level(0))) } }
  equal(codes(world), { "beyond_heights" })
end)

test("a map far from the origin is a problem", function()
  local world = wb.world { latitude = 8, longitude = 50 }
  world:import { file = "maps/corner.osm" }
  equal(codes(world), { "far_from_origin" })
end)
