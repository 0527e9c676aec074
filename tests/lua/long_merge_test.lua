-- Roads that are drawn side by side share one mesh, but each keeps its own ground.
local check = require "check"
local wb = require "wayberm"
local test = check.test

local function flat(name, width, direction)
  return wb.section {
    name = name,
    surfaces = { { material = "stock:asphalt", points = { { 0, 0 }, { width, 0 } } } },
    lanes = direction and { { from = 0, to = width, direction = direction } },
  }
end

local track_lane, pit_lane, apron = flat("track", 6, "forward"), flat("pit", 5, "forward"), flat("apron", 2)
local track_profile = wb.profile { left = { track_lane, apron }, right = { track_lane, apron } }
local pit_profile = wb.profile { center = pit_lane, left = { apron }, right = { apron } }

-- A pit lane that starts on the track at `from`, runs 300 m at an offset, and ends on the track again.
local function add_pit(world, track, from, offset, start)
  local points = {}
  for along = 0, 500, 25 do
    local out = math.min(along, 500 - along, 100) / 100
    local at = track:at(from + along, start + (offset - start) * out * out * (3 - 2 * out))
    points[#points + 1] = { at.position, heading = out == 1 and at.rotation.y or nil }
  end
  return world:road { profile = pit_profile, points = points }
end

local function expect(world, road, s, offset, section)
  local at = road:at(s, offset).position
  for how, ground in pairs { probe = world:probe(at), ray = world:raycast(at + wb.vec3(0, 2, 0), { 0, -1, 0 }) } do
    local where = ("%s at s = %g, offset %g"):format(how, s, offset)
    assert(ground.road == road and not ground.junction, where)
    check.equal(ground.section, section, where)
    check.near((ground.s - s + 1) % road.length, 1, 0.1, where)
    check.near(ground.offset, offset, 0.05, where)
    assert((ground.lane ~= nil) == (section ~= apron), where)
  end
end

local function expect_side_by_side(world, track, pit, from)
  for along = 140, 360, 11 do
    for _, offset in ipairs { -7, -3, 3 } do
      expect(world, track, from + along, offset, offset == -7 and apron or track_lane)
    end
    expect(world, pit, along, 0, pit_lane)
    expect(world, pit, along, 3.5, apron)
  end
  for s = 1, 499, 7 do
    assert(world:probe(track:at(from + s, -3).position).road == track, s)
    assert(world:probe(pit:at(s).position).road, s)
  end
  for _, s in ipairs { 40, pit.length - 40 } do
    assert(world:probe(pit:at(s).position).junction, "they part and meet in a junction")
  end
end

local function straight(world)
  return world:road { profile = track_profile, points = { { 0, 0 }, { 900, 0 } } }
end

test("a pit lane and its track are roads between the places where they part", function()
  -- Its lanes touch the track's, have a narrow island between, and have a wide one.
  for _, offset in ipairs { 8.5, 11, 13 } do
    local world = wb.world {}
    local track = straight(world)
    local pit = add_pit(world, track, 200, offset, 3)
    check.equal(#world:junctions(), 1)
    expect_side_by_side(world, track, pit, 200)
    for z = -7.9, offset + 4.4, 0.3 do
      local ground = world:probe(450, z)
      assert(not ground or ground.road and not ground.junction, z)
    end
  end
end)

test("they are where the pit lane starts on the centreline", function()
  local world = wb.world {}
  local track = straight(world)
  expect_side_by_side(world, track, add_pit(world, track, 200, 11, 0), 200)
end)

test("they are on a bend on a hill, and over the seam of a closed circuit", function()
  local world = wb.world {}
  world:terrain { height = wb.field.perlin { wavelength = 600, octaves = 1 } * 25 }
  local points = {}
  for i = 1, 12 do
    points[i] = { 300 * math.cos(i * math.pi / 6), 300 * math.sin(i * math.pi / 6) }
  end
  local track = world:road { profile = track_profile, closed = true, points = points }
  for _, from in ipairs { 400, track.length - 250 } do
    local pit = add_pit(world, track, from, 11, 3)
    expect_side_by_side(world, track, pit, from)
    pit:remove()
  end
end)

test("a road that crosses both is a junction only where it crosses", function()
  local world = wb.world {}
  local track = straight(world)
  local pit = add_pit(world, track, 200, 11, 3)
  world:road { profile = track_profile, points = { { 450, -80 }, { 450, 80 } } }
  for _, z in ipairs { -3, 11 } do
    local ground = world:probe(450, z)
    assert(ground.junction and not ground.road)
  end
  for _, along in ipairs { 160, 340 } do
    expect(world, track, 200 + along, 3, track_lane)
    expect(world, pit, along, 0, pit_lane)
  end
end)

test("a side edit of the pit lane keeps its section for all its length", function()
  local world = wb.world {}
  local pit = add_pit(world, straight(world), 200, 11, 3)
  local boxes = flat("boxes", 5):with { ends = "square" }
  pit:update { stretches = { { from = 150, to = 350, right = { insert = boxes }, transition = 6 } } }
  for s = 151, 345, 10 do
    check.equal(world:probe(pit:at(s, 5).position).section, boxes, s)
  end
end)

test("a merge gives each road its own ground, and the junction only on its own side", function()
  local world = wb.world {}
  local track = straight(world)
  local ramp = world:road { profile = pit_profile, points = { { 300, 30 }, { 500, 3 } } }
  local near, far, own = world:probe(480, 3), world:probe(480, -3), world:probe(460, 8.4)
  assert(near.road == track and near.junction and far.road == track and not far.junction)
  assert(own.road == ramp and own.junction == near.junction and own.section == pit_lane)
  check.near(own.s, math.sqrt(160 ^ 2 + 21.6 ^ 2), 0.01)
end)

test("a world that finds the mesh in the cache names its own roads", function()
  local worlds = { wb.world {}, wb.world {} }
  for _, world in ipairs(worlds) do
    local track = straight(world)
    local pit = add_pit(world, track, 200, 11, 3)
    expect(world, pit, 250, 0, pit_lane)
  end
end)
