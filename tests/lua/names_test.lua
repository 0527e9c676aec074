local check = require "check"
local wb = require "wayberm"
local test, fails = check.test, check.fails

local function strip(width, material)
  return wb.section { surfaces = { { material = material, points = { { 0, 0 }, { width, 0 } } } } }
end

local function lay(profile)
  local world = wb.world {}
  return world, world:road { profile = profile, points = { { 0, 0, 0 }, { 50, 0, 0 } } }
end

test("an override reaches all that was made from the name, however indirectly", function()
  wb.define("deep:paint", wb.material { grip = 0.1 })
  wb.define("deep:lane", strip(3, "deep:paint"))
  local street = wb.profile { left = { wb.mirror "deep:lane" }, right = { "deep:lane", strip(1, "deep:paint") } }
  local world, road = lay(street)
  check.equal(world:probe(10, 3.5).grip, 0.1)
  wb.override("deep:paint", wb.material { grip = 0.7 })
  check.equal({ world:probe(10, -1).grip, world:probe(10, 1).grip, world:probe(10, 3.5).grip }, { 0.7, 0.7, 0.7 })
  wb.override("deep:lane", strip(5))
  check.equal(street.width, 11)
  check.near(road:at(10).left_width, 5)
end)

test("a value binds at once, and a name late", function()
  local narrow = wb.define("bind:lane", strip(3))
  local by_value, by_name = wb.profile { right = { wb.get "bind:lane" } }, wb.profile { right = { "bind:lane" } }
  wb.override("bind:lane", strip(4))
  check.equal({ narrow.width, by_value.width, by_name.width, by_name.right }, { 3, 3, 4, { "bind:lane" } })
end)

test("what an override brings follows its own names", function()
  wb.define("chain:lane", strip(3))
  wb.define("chain:street", wb.profile { right = { "chain:lane" } })
  local world = lay "chain:street"
  wb.define("chain:paint", wb.material { grip = 0.2 })
  wb.override("chain:lane", strip(3, "chain:paint"))
  wb.override("chain:paint", wb.material { grip = 0.3 })
  check.equal(world:probe(10, 1).grip, 0.3)
end)

test("terrain follows names, and a removed road does not come back", function()
  wb.define("land:grass", wb.material { grip = 0.2 })
  local world, road = lay(wb.profile { right = { strip(3, "land:grass") } })
  world:terrain { height = 0, layers = { { material = "land:grass" } } }
  road:remove()
  wb.override("land:grass", wb.material { grip = 0.4 })
  check.equal({ world:probe(10, 1).grip, #world:roads() }, { 0.4, 0 })
end)

test("a cycle is an error, and changes nothing", function()
  wb.define("loop:a", strip(3))
  wb.define("loop:b", wb.mirror "loop:a")
  fails(function() wb.override("loop:a", wb.mirror "loop:a") end, '"loop:a"', "cycle")
  fails(function() wb.override("loop:a", wb.mirror "loop:b") end, "cycle")
  check.equal(wb.get("loop:b").width, 3)
  wb.define("loop:c", function() return wb.mirror "loop:d" end)
  wb.define("loop:d", function() return wb.mirror "loop:c" end)
  fails(function() wb.get "loop:c" end, '"loop:c"', "cycle")
end)

test("an override that a user of the name cannot take is undone", function()
  wb.define("wide:lane", strip(3))
  local single, double = wb.profile { right = { "wide:lane" } }, wb.profile { right = { "wide:lane", "wide:lane" } }
  fails(function() wb.override("wide:lane", strip(400)) end, "names_test.lua:", "limit", '"wide:lane"')
  check.equal({ wb.get("wide:lane").width, single.width, double.width }, { 3, 3, 6 })
end)

test("a function makes a name's value once, when that is first needed", function()
  local calls = 0
  wb.define("lazy:lane", function()
    calls = calls + 1
    return strip(2)
  end)
  check.equal(calls, 0)
  assert(wb.profile({ right = { "lazy:lane" } }).width == 2 and wb.get "lazy:lane" == wb.get "lazy:lane")
  check.equal(calls, 1)
  wb.define("lazy:nothing", function() end)
  fails(function() wb.get "lazy:nothing" end, '"lazy:nothing" must return a material, model, section, profile or')
end)

test("a name keeps a released handle alive", function()
  local paint = wb.define("kept:paint", wb.material { grip = 0.25 })
  paint:release()
  fails(function() strip(1, paint) end, "released")
  collectgarbage()
  check.equal(lay(wb.profile { right = { strip(3, "kept:paint") } }):probe(10, 1).grip, 0.25)
  check.equal(wb.get("kept:paint").grip, 0.25)
end)

test("what holds a released handle can still be made again", function()
  wb.define("held:paint", wb.material { grip = 0.1 })
  local own = wb.material { grip = 0.9 }
  local post = wb.model { parts = { { box = { 1, 1, 1 }, material = "held:paint" } } }
  local section = wb.section {
    surfaces = { { material = own, points = { { 0, 0 }, { 3, 0 } } } },
    repeats = { { model = post, every = 10, at = { 1 } } },
  }
  own:release()
  post:release()
  local world, road = lay(wb.profile { right = { section:with { name = "variant" } } })
  world:wait()
  wb.override("held:paint", wb.material { grip = 0.2 })
  world:wait()
  check.equal({ world:probe(12, 2.5).grip, #road:props() }, { 0.9, 5 })
end)

test("following a name keeps nothing alive", function()
  wb.define("weak:paint", wb.material {})
  local weak = setmetatable({ strip(1, "weak:paint") }, { __mode = "v" })
  collectgarbage()
  assert(weak[1] == nil)
  wb.override("weak:paint", wb.material {})
end)

test("stock names work with no require, and can be overridden", function()
  local world = lay(wb.profile { right = { strip(3, "stock:asphalt") } })
  wb.override("stock:asphalt", wb.get("stock:asphalt"):with { grip = 0.05 })
  check.equal({ world:probe(10, 1).grip, require("wayberm.stock").materials.asphalt.grip }, { 0.05, 0.05 })
  fails(function() wb.define("stock:asphalt", wb.material {}) end, "twice", "the stock library")
end)

test("slips are named", function()
  wb.define("slip:lane", strip(1))
  fails(function() strip(1, "slip:lane") end, 'material: must be a material, but "slip:lane" names a section')
  fails(function() strip(1, "asphalt") end, 'did you mean "stock:asphalt"?')
  fails(function() strip(1, "#ff0000") end, 'a name has the form "mod:thing"')
  fails(function() strip(1, { color = "#ff0000" }) end, "wb.material { ... } makes one")
  fails(function() wb.define("lane", strip(1)) end, '"mod:thing"')
  fails(function() wb.define("slip:field", wb.field.x) end, "got a field")
  fails(function() wb.override("slip:lane", wb.material {}) end, "must be a section")
  fails(function() wb.override("slip:lame", strip(1)) end, 'did you mean "slip:lane"?')
  fails(function() wb.get() end, "name: must be a string, got nil")
end)
