local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, fails = check.test, check.equal, check.fails

test("every key reads back", function()
  local keys = {
    name = "wet",
    color = "#102030",
    roughness = 0.2,
    metallic = 0.5,
    emissive = "#010203",
    opacity = 0.75,
    grip = 0,
    pattern = "cobbles",
    tile = 4,
  }
  local material = wb.material(keys)
  for key, value in pairs(keys) do
    equal(material[key], value)
  end
  equal(tostring(material), 'material "wet"')
  equal(wb.material {}.grip, 1)
  equal(wb.material().name, nil)
end)

test("neither the table given nor one read back changes a value", function()
  local keys = { color = { 0.25, 0.5, 1 } }
  local material = wb.material(keys)
  keys.color[1], keys.name = 0, "late"
  material.color[2] = 0
  equal(material.color[1], 0.25)
  equal(material.color[2], 0.5)
  equal(material.name, nil)
  fails(function() material.grip = 2 end, "grip")
  fails(function() material.color = "#000000" end, "color")
end)

test("a variant replaces whole keys, and false removes one", function()
  local dry = wb.material { name = "dry", color = "#ff0000", grip = 0.5 }
  local wet = dry:with { name = false, grip = 0.25 }
  assert(wet.name == nil and wet.color == "#ff0000" and wet.grip == 0.25)
  assert(dry.name == "dry" and dry.grip == 0.5 and dry ~= wet)
  equal(wet:with { grip = false }.grip, 1)
  fails(function() dry:with { grp = 1 } end, 'material "dry"', 'did you mean "grip"')
  fails(function() dry:with { grp = false } end, 'did you mean "grip"')
  fails(function() dry.with { grip = 1 } end, "material")
end)

test("bad keys are refused by name", function()
  fails(function() wb.material { name = "a", roughness = 2 } end, 'material "a": roughness')
  fails(function() wb.material { grip = 0 / 0 } end, "grip")
  fails(function() wb.material { tile = math.huge } end, "tile")
  fails(function() wb.material { tile = 0 } end, "tile")
  fails(function() wb.material { grip = "1" } end, "grip")
  fails(function() wb.material { pattern = "asfalt" } end, "pattern", '"asphalt"')
  fails(function() wb.material { texture = "absent.png" } end, "texture", "absent.png")
  fails(function() wb.material "red" end, "takes one table")
  fails(function() wb.material({}, {}) end, "takes one table")
end)

test("tile and wrap take one value, or one for each way", function()
  local both = wb.material { tile = { 3.5, 12 }, wrap = { "clamp", "mirror" } }
  equal(both.tile[2], 12)
  equal(both:with { color = "#ffffff" }.wrap[1], "clamp")
  equal(both:with { tile = 2, wrap = "mirror" }.tile, 2)
  fails(function() wb.material { tile = { 3 } } end, "tile", "{across, along}", "a list of 1")
  fails(function() wb.material { tile = { 3, 0 } } end, "tile[2]", "0")
  fails(function() wb.material { tile = { 3, 1e9 } } end, "tile[2]")
  fails(function() wb.material { tile = { 3, 4, along = 5 } } end, "tile", "along")
  fails(function() wb.material { wrap = { "clamp", "miror" } } end, "wrap[2]", "miror")
  fails(function() wb.material { wrap = 1 } end, "wrap")
  fails(function() wb.material { alpha_mode = "cutout" } end, "alpha_mode", "cutout")
  fails(function() wb.material { alpha_cutoff = -1 } end, "alpha_cutoff", "-1")
end)

test("release, close and the collector each drop the count", function()
  local before = parts.settle().materials
  local released = wb.material {}
  equal(wb.resources().materials, before + 1)
  released:release()
  released:release()
  equal(wb.resources().materials, before)
  do
    local closed <close> = wb.material { name = "closed" }
    equal(closed.name, "closed")
  end
  equal(wb.resources().materials, before)
  wb.material {}
  equal(parts.settle().materials, before)
end)

test("a released handle is of no more use", function()
  local dead = wb.material { name = "dead" }
  dead:release()
  fails(function() return dead.name end, "released")
  fails(function() return dead.grip end, "released")
  fails(function() dead:with {} end, "released")
  fails(function() parts.strip(dead, 1) end, "surfaces[1].material", "released")
  assert(dead == dead and dead ~= parts.asphalt)
end)

test("what uses a released material keeps it, and a probe gives an equal handle", function()
  local paint = wb.material { name = "paint", grip = 0.3 }
  local strip = parts.strip(paint, 3)
  paint:release()
  local world = wb.world {}
  local road = parts.road(world, { profile = wb.profile { right = { strip:with { name = "again" } } } })
  road:update { name = "renamed" }
  local found = world:probe(50, 1).material
  assert(found == paint and found.name == "paint" and found.grip == 0.3)
  assert(rawequal(found, world:probe(60, 1).material))
  found:release()
  equal(world:probe(50, 1).material.name, "paint")
end)

test("a material that no script made tells of itself", function()
  local world = wb.world {}
  world:terrain {}
  local grass = world:probe(0, 0).material
  assert(rawequal(grass, world:probe(5, 5).material))
  equal(#grass.color, 3)
  equal(grass:with { grip = 0.1 }.pattern, grass.pattern)
end)

test("a method of a released material fails when it is called, where pcall can catch it", function()
  local paint = wb.material {}
  paint:release()
  local with = paint.with
  check.fails(function() with(paint, {}) end, "material was released")
end)

test("a baked pattern is RGBA in the colour that was asked for", function()
  local maps = wb.bake { pattern = "snow", size = 16, color = "#4080c0" }
  equal({ maps.size, maps.tile, #maps.color, #maps.normal, #maps.roughness }, { 16, 4, 1024, 1024, 1024 })
  equal(maps.alpha, nil)
  for channel, wanted in ipairs { 0x40, 0x80, 0xc0, 0xff } do
    check.near(maps.color:byte(channel), wanted, 4)
  end
  equal(wb.bake { pattern = "snow", size = 16, layer = "broad" }.tile, 51.2)
  maps = wb.bake { pattern = "leaves", size = 16 }
  equal({ maps.tile or "none", #maps.alpha }, { "none", 1024 })
end)

test("baking keeps no texture", function()
  local before = wb.resources().textures
  wb.bake { pattern = "facade", size = 16 }
  equal(wb.resources().textures, before)
end)

test("what cannot be baked is named", function()
  fails(function() wb.bake {} end, "wb.bake", "pattern")
  fails(function() wb.bake { pattern = "bricks" } end, "brick")
  fails(function() wb.bake { pattern = "none" } end, "pattern: must name a pattern")
  fails(function() wb.bake { pattern = "brick", size = 1e30 } end, "size: must be a power of two")
  fails(function() wb.bake { pattern = "brick", file = "wall" } end, "file: ", "--trust")
end)
