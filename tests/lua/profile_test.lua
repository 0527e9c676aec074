local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, fails = check.test, check.equal, check.fails
local lane, ramp = parts.lane, parts.ramp

test("a section ends where its last surface does", function()
  local kerb = wb.section {
    surfaces = { { points = { { 0, 0 }, { 0, 0.25 } } }, { points = { { 0, 0.25 }, { 2, 0.5 } }, smooth = true } },
  }
  assert(kerb.width == 2 and kerb.rise == 0.5 and kerb.surfaces[2].smooth)
  kerb.surfaces[2].points[2][1] = 9
  equal(kerb:with({}).width, 2)
end)

test("lists read back with the handles that they were given", function()
  assert(rawequal(lane.surfaces[1].material, parts.asphalt) and rawequal(parts.wide.right[2], ramp))
  equal(lane:with { lanes = false }.lanes, nil)
  equal(parts.wide:with { left = false }.width, 5)
  equal(wb.profile { left = parts.wide.right, right = parts.wide.left }.width, parts.wide.width)
end)

test("an error names the path of its value", function()
  local function section(keys)
    return function()
      lane:with(keys)
    end
  end
  local flat = { { 0, 0 }, { 1, 0 } }
  fails(section { surfaces = { { ponts = flat } } }, 'section "lane": surfaces[1].ponts: unknown key', '"points"?')
  fails(section { surfaces = { { points = flat }, { points = flat } } }, "surfaces[2].points[1]")
  fails(section { surfaces = { { points = { { 0, 0 }, nil, { 1, 0 } } } } }, "surfaces[1].points")
  fails(section { surfaces = { { points = { { 0, 0 }, { 1, 0 / 0 } } } } }, "surfaces[1].points[2]")
  fails(section { surfaces = { { points = flat, material = parts.post } } }, "surfaces[1].material", "model")
  fails(section { shapes = { { points = flat, closed = true } } }, "shapes[1].points")
  fails(section { markings = { { width = 1 } } }, "markings[1].at")
  fails(section { markings = { { at = 1, dash = { 0, 0 } } } }, "markings[1].dash", "limit")
  fails(section { repeats = { { model = parts.post, every = 0.001 } } }, "repeats[1].every", "limit")
  fails(section { repeats = { { model = {}, every = 1 } } }, "repeats[1].model")
  fails(section { repeats = { { model = { parts.post, lane }, every = 1 } } }, "repeats[1].model[2]")
  fails(section { repeats = { { model = parts.post, every = 1, jitter = { yawn = 1 } } } }, "jitter.yawn", '"yaw"')
  fails(section { lanes = { { from = 0, to = 1, direction = "forwards" } } }, "lanes[1].direction", '"forward"')
  fails(function() wb.profile { left = { lane, nil, lane } } end, "left")
  fails(function() wb.profile { right = lane } end, "right")
  fails(function() wb.profile {} end, "profile")
end)

test("a list past its limit is refused", function()
  local many = {}
  for i = 1, 129 do
    many[i] = lane
  end
  fails(function() wb.profile { left = many } end, "left", "limit", "128")
end)

test("mirrored twice, a section is itself", function()
  local mirror = wb.mirror(ramp)
  assert(rawequal(wb.mirror(mirror), ramp) and rawequal(wb.mirror(ramp), mirror) and mirror ~= ramp)
  assert(mirror.width == 2 and mirror.rise == -1 and mirror.name == "ramp")
  assert(mirror.mirrored and not ramp.mirrored)
  fails(function() wb.mirror(parts.narrow) end, "mirror", "section")
  fails(function() wb.mirror() end, "mirror", "section")
end)

test("the variant of a mirror is a mirror", function()
  local variant = wb.mirror(ramp):with { name = "other" }
  assert(variant.rise == -1 and variant.name == "other" and variant.mirrored)
  equal(wb.mirror(variant).rise, 1)
end)

test("the mirror of a name follows that name", function()
  wb.define("test:ramp", ramp)
  local mirror = wb.mirror("test:ramp")
  local profile = wb.profile { right = { mirror, wb.mirror(mirror) } }
  assert(mirror == wb.mirror(ramp) and wb.mirror(mirror) == ramp and not wb.mirror(mirror).mirrored)
  wb.override("test:ramp", parts.strip(parts.concrete, 5, 2))
  assert(mirror.rise == -2 and profile.width == 10 and wb.mirror(ramp).rise == -1)
end)

test("a layout runs from the left edge to the right", function()
  local layout = wb.profile { center = ramp, left = { lane }, right = { wb.mirror(ramp) } }:layout()
  equal(#layout, 3)
  assert(layout[1].section == lane and layout[1].inner == -1 and layout[1].outer == -4)
  assert(layout[2].section == ramp and layout[2].inner == -1 and layout[2].outer == 1)
  assert(layout[3].section == wb.mirror(ramp) and layout[3].outer == 3)
  equal(layout[3].height - layout[1].height, 1)
end)
