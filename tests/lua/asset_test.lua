-- Files that the bindings write and read back.
-- trusted
local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails

-- Gives a file name with that ending, in a value that deletes the file when it is closed.
local function scratch(ending)
  local stem = os.tmpname()
  local function delete()
    os.remove(stem)
    os.remove(stem .. ending)
  end
  return setmetatable({ name = stem .. ending }, { __close = delete })
end

local function slope()
  local world = wb.world { area = { 0, 0, 16, 8 } }
  world:terrain { height = wb.field.x / 2 }
  return world
end

test("an exported heightmap reads back by the keys that the export gives", function()
  local file <close> = scratch ".png"
  local keys = slope():export(file.name)
  keys.file = file.name
  local map = wb.field.heightmap(keys)
  near(map:at(6, 3), 3, 1e-3)
  near(map:with { range = { 0, 80 } }:at(16, 3), 80, 1e-3)
  equal(slope():export(file.name, { area = { 0, 0, 8, 8 }, lod = 1 }).samples, { 5, 5 })
end)

test("an exported road loads as a model", function()
  local file <close> = scratch ".glb"
  local world = wb.world {}
  parts.road(world)
  world:export(file.name)
  local model = wb.model { file = file.name, parts = { { sphere = 2 } }, solid = true }
  near(model.bounds.high, { 100, 4, 3 }, 1e-3)
  assert(model.file == file.name and not model:with { solid = false }.solid)
end)

test("a pattern is baked into files that a material can use", function()
  local color <close> = scratch("_color.png")
  local stem = color.name:gsub("_color.png$", "")
  local maps = wb.bake { pattern = "window", size = 16, file = stem }
  equal(#maps.color, 16 * 16 * 4)
  wb.material { texture = color.name, normal_map = stem .. "_normal.png", roughness_map = stem .. "_roughness.png" }
  assert(os.remove(stem .. "_normal.png") and os.remove(stem .. "_roughness.png"))
  assert(not io.open(stem .. "_alpha.png"))
  fails(function() wb.bake { pattern = "window", size = 16, file = "no/such/folder" } end, "folder_color.png")
end)

test("an export may leave the patterns out", function()
  local file <close> = scratch(".glb")
  local function has_pictures(keys)
    slope():export(file.name, keys)
    local written <close> = assert(io.open(file.name, "rb"))
    return written:read("a"):find("grass_normal", 1, true) ~= nil
  end
  assert(has_pictures { pattern_size = 16 })
  assert(not has_pictures { patterns = false })
  fails(function() has_pictures { pattern_size = 0 } end, "pattern_size: must be a power of two")
end)

test("an export refuses what it cannot write", function()
  fails(function() slope():export("world.obj") end, ".glb", "world.obj")
  fails(function() slope():export() end, "world:export: file")
  fails(function() slope():export("no/such/folder.glb") end, "folder.glb")
end)

test("materials share a file's texture for as long as one lives", function()
  local file <close> = scratch ".png"
  slope():export(file.name)
  local before = parts.settle().textures
  local first = wb.material { texture = file.name }
  local second = first:with { normal_map = file.name, roughness_map = file.name, tile = 3 }
  equal(wb.resources().textures, before + 1)
  first:release()
  second:release()
  equal(wb.resources().textures, before)
  fails(function() wb.material { texture = file.name, normal_map = "absent.png" } end, "normal_map")
  fails(function() wb.material { normal_map = file.name, roughness_map = "absent.png" } end, "roughness_map")
  equal(wb.resources().textures, before)
end)
