-- Worlds, exported as OpenDRIVE and read back as a simulator would.
-- trusted
-- no-tsan
local check = require "check"
local reader = require "xodr_reader"
local wb = require "wayberm"
local test, equal, near = check.test, check.equal, check.near
local each, export, lanes_at = reader.each, reader.export, reader.lanes_at

local END = 1e-7 -- So far before a section's end is still within it.

local function section(width, keys)
  keys.surfaces = keys.surfaces or { { points = { { 0, 0 }, { width, 0 } } } }
  return wb.section(keys)
end

local function lane(width, direction, kind)
  return section(width, { role = "lane", lanes = { { from = 0, to = width, direction = direction, kind = kind } } })
end

local LANE = lane(3.5)
local PLAIN = wb.profile { left = { LANE }, right = { LANE } }
local WIDE = wb.profile { left = { LANE, LANE }, right = { LANE, LANE } }

local function straight(profile, keys, world_keys)
  local world = wb.world(world_keys or {})
  keys = keys or {}
  keys.profile, keys.points = profile, keys.points or { { 0, 0, 0 }, { 300, 0, 0 } }
  world:road(keys)
  return world
end

local function crossroads(profile, settings, world_keys)
  local world = wb.world(world_keys or {})
  world:road { name = "main", profile = profile, rank = 1, points = { { -100, 0, 0 }, { 100, 0, 0 } } }
  world:road { name = "side", profile = profile, points = { { 0, 0, -100 }, { 0, 0, 100 } } }
  if settings then
    settings.at = { 0, 0 }
    world:junction(settings)
  end
  return world
end

local function is_for_cars(own) return own.type == "driving" or own.type == "bidirectional" end

local function connecting_roads(file, type)
  local found = {}
  for _, road in ipairs(file:all "road") do
    found[#found + 1] = road.junction ~= -1 and lanes_at(road, 0)[1].type == type and road or nil
  end
  return found
end

local function check_plan(road)
  local records = road:all "planView/geometry"
  for i = 2, #records do
    local x, y, heading = reader.follow(records[i - 1], records[i - 1].length)
    near(wb.vec3(x, y, math.sin(heading - records[i].hdg)), wb.vec3(records[i].x, records[i].y, 0), 1e-4, "a joint")
    near(records[i].s, records[i - 1].s + records[i - 1].length, 1e-9)
  end
  near(road.length, records[#records].s + records[#records].length, 1e-9)
end

--- The road and the `s` just beyond one end of a lane section.
local function beyond(file, road, word, s)
  local step = word == "successor" and 2 * END or -END
  if s + step > 0 and s + step < road.length then
    return road, s + step
  end
  local link = road:first("link/" .. word)
  local other = file.roads[link.elementId]
  return other, link.contactPoint == "start" and 0 or other.length - END
end

local function check_links(file, road)
  local sections = road:all "lanes/laneSection"
  for i, own in ipairs(sections) do
    for word, s in pairs { predecessor = own.s, successor = (sections[i + 1] or { s = road.length }).s - END } do
      for _, here in ipairs((lanes_at(road, s))) do
        for _, link in ipairs(is_for_cars(here) and here.element:all("link/" .. word) or {}) do
          local there = select(2, lanes_at(beyond(file, road, word, s)))[link.id]
          near(here.middle, there.middle, 0.015 + math.abs(here.width - there.width) / 2, "a linked lane")
        end
      end
    end
  end
end

--- Holds the file to its world: its lanes lie on the ground, and on the world's unless they taper. Gives the file.
local function faithful(world)
  local file = export(world)
  for _, road in ipairs(file:all "road") do
    check_plan(road)
    check_links(file, road)
    for s = 0.7, road.length - 0.7, 6.1 do
      local _, ahead = lanes_at(road, s + 0.5)
      for _, own in ipairs((lanes_at(road, s))) do
        assert(own.width > -1e-6, "a negative width")
        if is_for_cars(own) and own.width > 2 then
          local middle, found = own.middle, world:lane(own.middle)
          near(world:probe(middle.x, middle.z, middle.y + 1).height, middle.y, road.junction == -1 and 0.02 or 0.06)
          local tapers = not ahead[own.id] or math.abs(ahead[own.id].width - own.width) > 1e-3
          near(found:nearest(middle).distance, 0, tapers and own.width / 2 or 0.04, "the distance to a lane")
        end
      end
    end
  end
  return file
end

test("a straight road is one line, with its sections as lanes of their own widths and heights", function()
  local file = export(straight("stock:street", { points = { { 10, 2, 20 }, { 10, 2, -80 } } }))
  local road, header = file:first "road", file:first "header"
  equal({ header.revMajor, header.revMinor, header.south, header.north }, { 1, 7, -20, 80 })
  equal({ road.length, road.junction, road.rule, file.codes }, { 100, -1, "RHT", {} })
  local line = road:first "planView/geometry"
  equal({ line.x, line.y, line[1].tag, #road:all "planView/geometry" }, { 10, -20, "line", 1 })
  near(line.hdg, math.pi / 2, 1e-15)
  local lanes, by_id = lanes_at(road, 50)
  equal(each(lanes, "type"), { "sidewalk", "curb", "driving", "driving", "curb", "sidewalk" })
  equal(each(lanes, "width"), { 2.5, 0.45, 3.25, 3.25, 0.45, 2.5 })
  near(by_id[-1].middle, wb.vec3(10 + 1.625, 2 - 0.02 * 1.625, -30), 1e-9, "the lane, with its crossfall")
  near(by_id[3].middle.y, 2 - 0.02 * 3.25 + 0.12 + 0.02, 1e-9, "the pavement, behind its kerb")
  equal(by_id[-1].element:first("material").surface, "asphalt")
end)

test("a corner is written as the straights, spirals and arc that it is made of", function()
  local corner = { curve = "arcs", radius = 50, spiral = 20, points = { { 0, 0, 0 }, { 200, 0, 0 }, { 200, 0, -200 } } }
  local records = faithful(straight(PLAIN, corner)):all "road/planView/geometry"
  equal(each(each(records, 1), "tag"), { "line", "spiral", "arc", "spiral", "line" })
  near(records[3][1].curvature, 1 / 50, 1e-15, "a bend to the left")
  near(records[3].length, 50 * math.pi / 2 - 20, 1e-9)
end)

test("numbers come back to the bit, even far from the origin", function()
  local x, y, z, limit, width = 654321 + 1 / 3, 0.1 + 0.2, -5432109.87654321, 50 / 3.6, 10 / 3
  local profile = wb.profile { right = { lane(math.pi), lane(width) } }
  local world = straight(profile, { speed_limit = limit, points = { { x, y, z }, { x + 100, y, z } } })
  local road = export(world):first "road"
  local line = road:first "planView/geometry"
  equal({ line.x, line.y, road:first("elevationProfile/elevation").a }, { x, -z, y })
  equal({ road:first("type/speed").max, each(lanes_at(road, 0), "width") }, { limit, { math.pi, width } })
end)

test("a road with exact geometry gets its own numbers back, and each lane its own ground", function()
  local world = wb.world {}
  local first = { start = { 1 / 3, 2 / 3 }, hdg = 0, length = 50 + 1 / 7 }
  local v, elevation = { 0, 0, 1 / 900, -1 / 90000 }, { 0, 1 / 7, 1 / 30, 1 / 7000, -1 / 3e6 }
  world:road {
    plan = { first, { start = { 1 / 3 + first.length, 2 / 3 }, hdg = 0, length = 60, v = v } },
    elevation = { elevation },
    lane_sections = { { profile = WIDE, right = { { width = { { 0, 0, 0.03 } } } } } },
  }
  local road = export(world):first "road"
  local records, height = road:all "planView/geometry", road:all "elevationProfile/elevation"
  equal({ records[1].x, records[1].y, records[1].length, records[2].length }, { 1 / 3, -2 / 3, first.length, 60 })
  equal({ records[2][1].tag, records[2][1].c, records[2][1].d }, { "poly3", -v[3], -v[4] })
  equal({ #height, height[1].s, height[1].a, height[1].b, height[1].c, height[1].d }, { 1, table.unpack(elevation) })
  for s = 5, 105, 20 do
    local widths = each(lanes_at(road, s), "width")
    near(widths[3], 0.03 * s, 0.01)
    equal({ #widths, widths[4] }, { 4, 3.5 })
  end
end)

test("a name stays text, and what XML cannot hold is replaced with a warning", function()
  local name = '<a href="x">&amp;\t\'中\n]]>'
  equal(export(straight(PLAIN, { name = name })):first("road").name, name)
  local file = export(straight(PLAIN, { name = "bell\a caf\xe9" }))
  equal({ file:first("road").name, file.codes }, { "bell\u{FFFD} café", { "unfit_name" } })
end)

test("s is measured in plan, and a bank lowers the right side", function()
  local world = straight(PLAIN, { bank = 10, points = { { 0, 0, 0 }, { 100, 10, 0 } } })
  local road = faithful(world):first "road"
  near(road.length, 100, 1e-9)
  near(road:first("elevationProfile/elevation").b, 0.1, 1e-12)
  near(road:first("lateralProfile/superelevation").a, math.rad(10), 1e-9)
end)

test("a banked ring on hills follows its ground, and leads into itself", function()
  local world = wb.world {}
  world:terrain { height = wb.field.perlin { wavelength = 400 } * 15 }
  local points = { { 0, 0 }, { 150, -30 }, { 190, 90 }, { 20, 120 } }
  world:road { profile = "stock:country_road", closed = true, bank = "auto", points = points }
  local road = faithful(world):first "road"
  equal({ road:first("link/successor").elementId, road:first("link/successor").contactPoint }, { road.id, "start" })
  equal(select(2, lanes_at(road, road.length - END))[-1].element:first("link/successor").id, -1)
end)

test("a lane opens from nothing along its taper, and has no predecessor", function()
  local stretches = { { from = 100, to = 200, profile = WIDE, transition = 60 } }
  local road = faithful(straight(PLAIN, { stretches = stretches })):first "road"
  for s, width in pairs { [20] = 7, [40.001] = 7, [70] = 10.5, [100] = 14, [230] = 10.5, [280] = 7 } do
    local total = 0
    for _, own in ipairs((lanes_at(road, s))) do
      total = total + own.width
    end
    near(total, width, 1e-3, "the width at " .. s)
  end
  local _, opening = lanes_at(road, 40.001)
  equal({ #opening[-1].element:all "link/predecessor", #opening[-2].element:all "link/predecessor" }, { 1, 0 })
end)

test("a lane with a square end closes ahead of it, where drivers merge", function()
  local extra = section(3.5, { role = "extra", ends = "square", lanes = { { from = 0, to = 3.5 } } })
  local world = straight(PLAIN, { stretches = { { from = 0, to = 200, right = { insert = extra } } } })
  local _, lanes = lanes_at(faithful(world):first "road", 199)
  equal({ lanes[-2].type, lanes[-3].type }, { "driving", "restricted" })
  assert(lanes[-2].width < 0.1)
  near(lanes[-2].width + lanes[-3].width, 3.5, 0.002)
end)

test("the stock profiles become each other with no gap in a lane", function()
  local points = { { 0, 0, 0 } }
  for i, name in ipairs { "country_lane", "country_road", "street", "avenue", "tram_street", "motorway" } do
    points[i + 1] = { 130 * i, i, i % 2 * 15, profile = "stock:" .. name }
  end
  faithful(straight("stock:farm_track", { points = points }))
end)

test("a lane for both ways is bidirectional, and leads into a lane for each", function()
  for _, width in ipairs { 3, 5 } do
    local track = wb.profile { center = lane(width, "both") }
    local points = { { 0, 0, 0 }, { 200, 0, 0, profile = PLAIN } }
    local road = faithful(straight(track, { bank = 5, points = points })):first "road"
    local lanes = lanes_at(road, 0)
    equal(each(lanes, "type"), { "bidirectional" })
    equal(each(lanes[1].element:all "link/successor", "id"), { 1, -1 })
    near(lanes[1].middle, wb.vec3(0, 0, 0))
    local fork = road:all("lanes/laneSection")[2].s
    for _, own in ipairs((lanes_at(road, fork))) do
      near(own.type == "driving" and own.middle.z or 0, 0, 1e-6, "each starts on the line of the first")
    end
  end
end)

test("a one-way road has all its lanes on the driving side", function()
  local one_way = wb.profile { left = { lane(3, "forward") }, right = { lane(3, "forward") } }
  for side, ids in pairs { right = { -1, -2 }, left = { 2, 1 } } do
    local lanes = lanes_at(faithful(straight(one_way, {}, { drive_on = side })):first "road", 10)
    equal(each(lanes, "id"), ids)
    near(lanes[1].middle, wb.vec3(10, 0, -1.5))
  end
end)

test("a road whose lanes lie the other way round has the other rule", function()
  local file = export(straight(wb.profile { left = { lane(3, "forward") }, right = { lane(3, "backward") } }))
  equal({ file:first("road").rule, file.codes }, { "LHT", {} })
end)

test("what the format cannot say is named in a warning, with its road", function()
  local mixed = wb.profile { right = { lane(3, "forward"), lane(3, "backward"), lane(3, "forward") } }
  local world = straight(mixed, { name = "odd" })
  local file = export(world)
  equal({ file.codes, file.warnings[1].road == world:roads()[1] }, { { "lane_direction" }, true })
  assert(file.warnings[1].message:find 'road "odd"')
  equal(each(lanes_at(file:first "road", 1), "type"), { "driving", "bidirectional", "driving" })

  file = export(straight(wb.profile { right = { lane(3, nil, "horse"), lane(3, nil, "bus") } }))
  equal({ each(lanes_at(file:first "road", 1), "type"), file.codes }, { { "special1", "bus" }, { "lane_kind" } })
  local hump = { { points = { { 0, 0 }, { 2, 0.2 }, { 4, 0 } } } }
  local humped = section(4, { surfaces = hump, lanes = { { from = 0, to = 4 } }, markings = { { at = 2 } } })
  equal(faithful(straight(wb.profile { right = { humped } })).codes, { "uneven_lane", "left_out" })
  world = straight(PLAIN)
  world:paint { road = world:roads()[1], s = 20, offset = 1.75, symbol = "left" }
  equal(export(world).codes, { "left_out" })
  equal(export(wb.world {}).codes, { "no_roads" })
end)

test("a file that Wayberm could not read back has a warning", function()
  local lanes = {}
  for i = 1, 41 do
    lanes[i] = LANE
  end
  local file = export(straight(wb.profile { right = lanes }))
  equal(file.codes, { "past_import_limit" })
  assert(file.warnings[1].message:find "41 lanes on one side of a road, and Wayberm's own import takes only 40")
  lanes[41] = nil
  equal(export(straight(wb.profile { right = lanes })).codes, {})
end)

test("lines become the marks of the nearest borders, with their dashes and colours", function()
  local yellow = wb.material { color = "#e8c020" }
  local marked = LANE:with {
    markings = {
      { at = 0.1, material = yellow, dash = { 3, 9 } },
      { at = 3.3, width = 0.25, material = "stock:white_paint" },
    },
  }
  local solid = LANE:with { markings = { { at = 0.1, material = yellow } } }
  local _, lanes = lanes_at(export(straight(wb.profile { left = { solid }, right = { marked } })):first "road", 0)
  local centre, edge = lanes[0].element:first "roadMark", lanes[-1].element:first "roadMark"
  equal({ centre.type, centre.color, centre.laneChange }, { "solid broken", "yellow", "increase" })
  equal({ each(centre:all "type/line", "tOffset"), each(centre:all "type/line", "space") }, { { 0.1, -0.1 }, { 0, 9 } })
  equal({ edge.type, edge.color, edge.weight, edge:first("type/line").tOffset }, { "solid", "white", "bold", 0.2 })
  equal(lanes[1].element:all "roadMark", {})
end)

test("a speed limit holds where and which way it was given", function()
  local rules = { { from = 100, to = 200, direction = "forward", speed_limit = 10 } }
  local road = export(straight(PLAIN, { speed_limit = 25, rules = rules })):first "road"
  for s, limits in pairs { [99] = { 25, 25 }, [101] = { 25, 10 }, [201] = { 25, 25 } } do
    local _, lanes = lanes_at(road, s)
    equal({ lanes[1].element:first("speed").max, lanes[-1].element:first("speed").max }, limits)
  end
  equal(road:first("type/speed").unit, "m/s")
end)

test("a closed length keeps its ground, as restricted lanes", function()
  local road = faithful(straight(PLAIN, { rules = { { from = 100, to = 200, closed = true } } })):first "road"
  equal({ road.length, each(lanes_at(road, 150), "type") }, { 300, { "restricted", "restricted" } })
  equal(lanes_at(road, 50)[1].element:all "link/successor", {})
  local world = crossroads(PLAIN)
  world:roads()[2]:update { rules = { { from = 112, closed = true } } }
  local turns = 0
  for _, own in ipairs(world:lanes()) do
    turns = turns + (own.junction and 1 or 0)
  end
  equal(#connecting_roads(export(world), "driving"), turns, "the turns beside a closure")
end)

test("roads that meet at an angle are linked, and their lanes meet on the mitre", function()
  local world = wb.world {}
  world:road { profile = "stock:street", bank = 3, points = { { -100, 0, 0 }, { 0, 4, 0 } } }
  world:road { profile = "stock:street", points = { { 100, 6, 40 }, { 0, 4, 0 } } }
  local file = faithful(world)
  equal({ #file:all "junction", each(file:all "road/link/successor", "contactPoint") }, { 0, { "end", "end" } })
  equal(select(2, lanes_at(file:first "road", 100))[-1].element:first("link/successor").id, 1)
end)

test("wide, banked roads of two profiles keep their lanes round a mitre, and their lines meet", function()
  local world = wb.world {}
  world:road { profile = "stock:high_street", bank = 6, points = { { -120, 0, 0 }, { 0, 6, 0 } } }
  world:road { profile = "stock:avenue", bank = 6, points = { { 0, 6, 0 }, { 100, 4, 70 } } }
  local first, second = table.unpack(faithful(world):all "road")
  if not first:first "link/successor" then
    first, second = second, first
  end
  near(reader.place(first, first.length, 0), reader.place(second, 0, 0), 1e-6)
end)

test("each turn of a junction is a connecting road, on either side of the road", function()
  for side, id in pairs { right = -1, left = 1 } do
    local file = faithful(crossroads("stock:street", nil, { drive_on = side }))
    equal({ #connecting_roads(file, "driving"), #connecting_roads(file, "sidewalk") }, { 12, 4 })
    equal({ #file:all "junction", #file:all "junction/connection" }, { 1, 16 })
    for _, connection in ipairs(file:all "junction/connection") do
      local road, link = file.roads[connection.connectingRoad], connection:first "laneLink"
      equal({ road:first("link/predecessor").elementId, link.to }, { connection.incomingRoad, id })
      equal(link.from, road:first("lanes/laneSection/*/lane/link/predecessor").id)
      equal(road.rule, side == "left" and "LHT" or "RHT")
    end
  end
end)

test("forbidden turns and changes of lane get no connecting road", function()
  local world = crossroads(WIDE)
  equal(#connecting_roads(export(world), "driving"), 4 * (2 + 1 + 1))
  local main, side = table.unpack(world:roads())
  world:junction { at = { 0, 0 }, forbid = { { from = main, to = side, turn = "left" } } }
  equal(#connecting_roads(export(world), "driving"), 14)
end)

test("the side road has signs, and gives way in each conflict with the main road", function()
  local world = crossroads(PLAIN)
  world:junction { at = { 0, 0 }, arms = { { road = world:roads()[2], direction = "forward", control = "stop" } } }
  local file = export(world)
  local function comes_from(id) return file.roads[file.roads[id]:first("link/predecessor").elementId].name end
  local count = 0
  for _, priority in ipairs(file:all "junction/priority") do
    assert(comes_from(priority.high) == "main" or comes_from(priority.low) == "side")
    count = count + (comes_from(priority.high) ~= comes_from(priority.low) and 1 or 0)
  end
  equal(count, 12 + 8, "crossings and merges between the two roads")
  equal(each(file:all "road/signals/signal", "type"), { 205, 206 })
  for _, post in ipairs(file:all "road/signals/signal/positionInertial") do
    local way = post.y > 0 and 1 or -1
    near(post.x, -way * (3.5 + 0.75), 1e-9, "a post, on its drivers' right")
    near(-post.y, world:lane({ -way * 1.75, -way * 50 }).next[1].stop_line.z, 0.1)
    near(post.hdg, way * math.pi / 2)
  end
  equal(#file:all "road/signals/signalReference", 6)
  for _, road in ipairs(file:all "road") do
    for _, reference in ipairs(road:all "signals/signalReference") do
      local turn = world:lane(reader.place(road, 0.5, 0))
      near(reader.place(road, reference.s, 0).z, turn.stop_line.z, 0.05, "the place to wait")
    end
  end
end)

test("lights that switch together share a controller, and a protected turn has an arrow", function()
  local world = crossroads(WIDE)
  local arms = { { road = world:roads()[1], turns = { "left", "straight right" } } }
  world:junction { at = { 0, 0 }, control = "signals", arms = arms }
  local file, signals = export(world), {}
  for _, road in ipairs(file:all "road") do
    for _, signal in ipairs(road:all "signals/signal") do
      signals[signal.id] = ("%s %s"):format(road.name, signal.name)
      equal(signal.dynamic, "yes")
    end
  end
  local phases = {}
  for _, controller in ipairs(file:all "controller") do
    local ids = each(controller:all "control", "signalId")
    equal({ #ids, signals[ids[1]] }, { 2, signals[ids[2]] })
    phases[controller.sequence + 1] = signals[ids[1]]
  end
  equal(phases, { "main left turn light", "main traffic light", "side traffic light" })
  equal(each(file:all "junction/controller", "id"), each(file:all "controller", "id"))
  equal(file.codes, { "signal_times" })
end)

test("a crossing is a crosswalk from kerb to kerb, where people cross", function()
  local world = crossroads("stock:street", { crossings = true, control = "signals" })
  local file, count = export(world), 0
  for _, road in ipairs(file:all "road") do
    for _, object in ipairs(road:all "objects/object") do
      local middle = reader.place(road, object.s, object.t, object.zOffset)
      local way = world:lane(middle, { kind = "foot" })
      local heading = select(3, reader.follow(reader.record_at(road:all "planView/geometry", object.s))) + object.hdg
      near(way:at(way.length / 2).position, middle, 0.05)
      near(math.abs(way:at(way.length / 2).forward:dot(wb.vec3(math.cos(heading), 0, -math.sin(heading)))), 1, 0.01)
      equal({ object.type, object.length }, { "crosswalk", 6.5 })
      count = count + 1
    end
  end
  equal({ count, #file:all "road/signals/signal" }, { 4, 4 + 8 })
end)

test("a ramp, a roundabout and a sharp corner on a slope keep their lanes", function()
  local world = wb.world {}
  world:terrain { height = wb.field.x * 0.03 }
  local motorway = world:road { profile = "stock:motorway", points = { { 0, 0 }, { 500, 0 } } }
  world:ramp { leaves = { road = motorway, s = 220 }, points = { { 380, 60 } } }
  local ring = { { 20, 300 }, { 0, 280 }, { -20, 300 }, { 0, 320 } }
  world:road { profile = "stock:ramp", closed = true, points = ring }
  world:road { profile = "stock:street", points = { { 20, 300 }, { 100, 300 } } }
  world:road { profile = "stock:street", points = { { 100, 300 }, { 90, 360 } } }
  world:road { profile = "stock:country_road", points = { { -90, 300 }, { -20, 300 } } }
  assert(#faithful(world):all "junction" >= 3)
end)

test("a wall beside the lanes is a barrier for as far as it stands, and a wire over them is none", function()
  local function box(u, h)
    return { closed = true, points = { { u, h }, { u + 0.4, h }, { u + 0.4, h + 1 }, { u, h + 1 } } }
  end
  local wall = section(1, { name = "wall", shapes = { box(0.1, 0) } })
  local profile = wb.profile { left = { LANE:with { shapes = { box(1, 5) } } }, right = { LANE } }
  local stretches = { { from = 100, to = 200, right = { insert = wall }, transition = 20 } }
  local objects = export(straight(profile, { stretches = stretches })):all "road/objects/object"
  equal({ each(objects, "name"), each(objects, "type") }, { { "wall" }, { "barrier" } })
  local pieces = objects[1]:all "repeat"
  local piece, last = reader.record_at(pieces, 150), pieces[#pieces]
  equal({ piece.distance, piece.tStart, piece.tEnd, piece.widthStart, piece.heightEnd }, { 0, -3.8, -3.8, 0.4, 1 })
  near(pieces[1].s, 90, 10)
  near(last.s + last.length, 210, 10)
end)

test("bridges and tunnels have their ranges", function()
  local world = straight(PLAIN, { points = { { 0, 0, 0 }, { 400, 0, 0 } } })
  local heights = { { 50, 0 }, { 70, -20 }, { 130, -20 }, { 150, 0 }, { 250, 0 }, { 270, 40 }, { 330, 40 }, { 350, 0 } }
  world:terrain { height = wb.field.curve(wb.field.x, heights) }
  local objects, structures = export(world):first "road/objects", world:roads()[1]:structures()
  equal(each(structures, "kind"), { "bridge", "tunnel" })
  for _, structure in ipairs(structures) do
    local written = objects:first(structure.kind)
    near(written.s, structure.from, 1e-6)
    near(written.length, structure.to - structure.from, 1e-6)
  end
end)

test("a world on the Earth has its projection, and any other has none", function()
  local text = export(straight(PLAIN, {}, { latitude = 43.7384, longitude = -7.4246 })).text
  assert(text:find("+proj=tmerc +lat_0=43.7384 +lon_0=-7.4246 +k=1 +x_0=0 +y_0=0 +datum=WGS84", 1, true))
  assert(not export(straight(PLAIN)).text:find "geoReference")
end)

test("an area takes the lengths of road that touch it, with no link to any other", function()
  local file = export(crossroads(PLAIN), { area = { 50, -10, 60, 10 } })
  equal({ #file:all "road", #file:all "junction", #file:all "road/link/*" }, { 1, 0, 0 })
  equal(#export(crossroads(PLAIN, nil, { area = { 50, -10, 60, 10 } })):all "road", 4 + 12, "with the world's own area")
  near(reader.place(file:first "road", file:first("road").length, 0), wb.vec3(100, 0, 0))
end)

test("the order of adding roads does not show in the file", function()
  local roads = {
    { profile = "stock:avenue", points = { { -100, 0 }, { 100, 10 } } },
    { profile = "stock:street", points = { { 0, -100 }, { 10, 100 } } },
    { profile = "stock:alley", points = { { 8, 70 }, { 90, 70 } } },
  }
  local a, b = wb.world {}, wb.world {}
  for i = 1, #roads do
    a:road(roads[i])
    b:road(roads[#roads + 1 - i])
  end
  assert(export(a).text == export(b).text)
end)

local function hillside_town(keys)
  local world = wb.world(keys)
  world:terrain { height = wb.field.x * 0.03 }
  local points = { { -120, 0 }, { 0, 5 }, { 200, 30, profile = "stock:country_road" } }
  world:road { name = "main", profile = "stock:street", speed_limit = 50 / 3.6, points = points }
  local narrow = wb.profile { left = { lane(10 / 3) }, right = { lane(10 / 3) } }
  world:road { name = "side", profile = narrow, points = { { 10, -90 }, { 0, 5 }, { 20, 90 } } }
  return world
end

test("an export that is imported has the same lanes and turns, on either side of the road", function()
  for _, side in ipairs { "right", "left" } do
    local world = hillside_town { drive_on = side }
    local copy = reader.import(export(world), { drive_on = side })
    equal(#copy:junctions(), 1)
    for _, own in ipairs(world:lanes()) do
      local here, twins = own:at(own.length / 2), 0
      for _, other in ipairs(copy:lanes()) do
        local found = other:nearest(here.position)
        local is_twin = found.distance < 0.04 and other:at(found.s).forward:dot(here.forward) > 0.999
        twins = twins + (is_twin and other.speed_limit == own.speed_limit and other.turn == own.turn and 1 or 0)
      end
      assert(twins > 0, ("a lane at %s is lost"):format(here.position))
    end
  end
end)

test("a road comes through an import and a second export with every number as it was", function()
  local first = export(hillside_town {})
  local second = export(reader.import(first))
  local function numbers(file)
    local roads = {}
    for _, road in ipairs(file:all "road") do
      if road.junction == -1 then
        local plan, heights = road:all "planView/geometry", road:all "elevationProfile/elevation"
        local width = select(2, lanes_at(road, 0))[1].element:first "width"
        roads[plan[1].x] = { road.name, road.length, plan, heights, road.name == "side" and width }
      end
    end
    return roads
  end
  equal(numbers(second), numbers(first))
end)

test("an avenue that is imported again has its median, its crossfall and its kerbs at their heights", function()
  local world = straight "stock:avenue"
  local copy = reader.import(export(world))
  for _, offset in ipairs { -13, -6.5, -3, 1.4, 3, 6.5, 9, 13 } do
    near(copy:probe(150, offset).height, world:probe(150, offset).height, 0.01, "the height at " .. offset)
  end
end)
