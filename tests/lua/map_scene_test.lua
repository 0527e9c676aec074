-- trusted
-- no-tsan
local check = require "check"
local map_scene = require "wayberm.map_scene"
local temporary = require "temporary"
local wb = require "wayberm"

local test, equal, near = check.test, check.equal, check.near

--- A map of one way, through places that are given in thousandths of a degree from the first two numbers.
local function map_of(latitude, longitude, places, tags, more)
  local nodes, refs = {}, {}
  for i, place in ipairs(places) do
    nodes[i] = ("<node id='%d' lat='%f' lon='%f'/>"):format(i, latitude + place[1] / 1000, longitude + place[2] / 1000)
    refs[i] = ("<nd ref='%d'/>"):format(i)
  end
  local way = "<way id='1'>" .. table.concat(refs) .. "<tag k='highway' v='residential'/>" .. (tags or "") .. "</way>"
  return "<osm>" .. table.concat(nodes) .. way .. (more or "") .. "</osm>"
end

local STREET = { { 0, 0 }, { 0, 2 } }

test("the origin lies among the streets, however far a ferry goes", function()
  local files <close> = temporary()
  local file = files.write("a.osm", map_of(43.737, 7.422, STREET, "", "<node id='9' lat='42.7' lon='9.4'/>"))
  local world = map_scene.open { file = file }
  near(world.latitude, 43.737, 0.002)
  near(world.longitude, 7.422, 0.005)
  near(wb.read_map(file, function(_, latitude) return latitude end), (43.737 + 42.7) / 2)
end)

test("traffic keeps to the side that the roundabouts show, or else to that of the country", function()
  local files <close> = temporary()
  local function side(latitude, longitude, places, drive_on)
    local tags = places ~= STREET and "<tag k='junction' v='roundabout'/>" or nil
    local file = files.write("a.osm", map_of(latitude, longitude, places, tags))
    return map_scene.open({ file = file, drive_on = drive_on }).drive_on
  end
  local clockwise = { { 0.3, 0 }, { 0.2, 0.2 }, { 0, 0.3 }, { -0.2, 0.2 }, { -0.3, 0 } }
  local anticlockwise = { { 0.3, 0 }, { 0.2, -0.2 }, { 0, -0.3 }, { -0.2, -0.2 }, { -0.3, 0 } }
  equal(side(18, -76.8, clockwise), "left", "Kingston")
  equal(side(51.5, -0.1, anticlockwise), "right")
  equal(side(51.5, -0.1, STREET), "left", "London")
  equal(side(51.5, -0.1, STREET, "right"), "right")
  equal(side(35.7, 139.7, STREET), "left", "Tokyo")
  equal(side(50.95, 1.85, STREET), "right", "Calais")
  equal(side(35.18, 129.07, STREET), "right", "Busan")
end)

test("Enter gives a car on a lane, which the keys drive", function()
  local files <close> = temporary()
  local heights = files.write("a.asc", "ncols 2 nrows 2 xllcenter 7.99 yllcenter 46.99 cellsize 0.019\n400 400 400 400")
  local world = map_scene.open { file = files.write("a.osm", map_of(47, 8, STREET)), heights = heights }
  map_scene.offer_car(world)
  equal(world:stats().objects, 0)
  for _, down in ipairs { true, false } do
    wb.input.set("enter", down)
    world:step(0.1)
  end
  local start = world.camera.target
  near(start.y, 401.5, 0.5)
  wb.input.set("w", true)
  world:step(1)
  wb.input.set("w", false)
  assert((world.camera.target - start):length() > 1)
end)
