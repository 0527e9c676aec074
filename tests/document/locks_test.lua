-- Where each thing came from, and what cannot be edited.
local check = require "check"
local kit = require "kit"

--- Checks that a path of the last thing is locked, at a line that counts from the end of the usual head.
local function is_locked(text, path, line, reason)
  local doc = kit.open(kit.HEAD .. text)
  local things = doc:things()
  local lock = assert(doc:lock(things[#things], path), "it is not locked")
  check.equal({ lock.file, lock.line - 2, lock.reason }, { "main.lua", line, reason })
  kit.refuses(doc, function(edit)
    edit:set(things[#things], path, 12.5)
  end, reason)
  return doc, things[#things]
end

check.test("every kind of thing knows its file and line", function()
  local doc = kit.open(kit.HEAD .. [[
world:terrain { height = 0 }
local lane = wb.section { surfaces = { { points = { { 0, 0 }, { 3, 0 } } } }, lanes = { { from = 0, to = 3 } } }
local profile = wb.profile { left = { lane }, right = { wb.mirror(lane) } }
local road = world:road {
  profile = profile,
  points = { { 0, 0 }, { 90, 0 } },
  stretches = {
    { from = 20, to = 40, left = { insert = lane, after = 1 } },
  },
}
world:junction { at = { 0, 0 } }
world:paint { road = road, s = 9, text = "A" }
world:place { model = "stock:oak", position = { 0, 20 } }
world:pad { outline = { { 0, 30 }, { 9, 30 }, { 0, 39 } } }
world:water { level = -9 }
world:sculpt { points = { { 0, 90 } }, radius = 9, raise = 1 }
world:lots { road = road, side = "left" }
world:river { points = { { 0, 200 }, { 90, 200 } } }
world:water { level = -8 }:remove()
wb.world {}:water { level = 1 }
]])
  local found = {}
  for _, thing in ipairs(doc:things()) do
    found[#found + 1] = ("%s %s:%d"):format(thing.kind, thing.file, thing.line - 2)
    check.equal(doc:lock(thing, {}), nil)
    assert(doc:thing(thing.kind, thing.id) == thing)
  end
  check.equal(
    table.concat(found, ", "):gsub(" main.lua", ""),
    "terrain:1, road:4, junction:11, paint:12, place:13, pad:14, water:15, sculpt:16, lots:17, river:18"
  )
  local road = doc:things("road")[1]
  local profile = road.keys.profile
  check.equal({ profile.line - 2, profile.keys.left[1].line - 2, profile.keys.right[1].mirror.line - 2 }, { 3, 2, 2 })
  check.equal({ doc:where(road, { "stretches", 1, "left" }) }, { "main.lua", 2 + 8 })
end)

check.test("a computed value is locked, and its neighbours are not", function()
  local doc, water = is_locked(
    "world:water {\nlevel = 2 * 3, material = 'stock:water' }",
    { "level" },
    2,
    "the script computes it: `2 * 3`"
  )
  check.equal(doc:lock(water, { "material" }), nil)
  check.equal(doc:lock(water, { "outline" }), nil)
  is_locked("local y = math.pi\nworld:water { level = y }", { "level" }, 1, "the script computes it: `math.pi`")
  is_locked("local y = 1\ny = 1\nworld:water { level = y }", { "level" }, 1, "`y` is assigned more than once")
  is_locked(
    "local function lake(y)\nworld:water { level = y }\nend\nlake(1)",
    { "level" },
    1,
    "`y` is a function's parameter"
  )
  is_locked("local y = 1\nfor y = 1, 1 do\nworld:water { level = y }\nend", { "level" }, 2, "`y` is a loop's variable")
end)

check.test("a call that runs more than once is locked", function()
  is_locked(
    "for _ = 1, 3 do\nworld:water { level = 1 }\nend",
    { "level" },
    2,
    "its call runs 3 times, in the loop at line 3"
  )
  is_locked(
    "local function f()\nworld:water { level = 1 }:update {}\nend\nf() f()",
    { "level" },
    2,
    "its call runs 2 times, in the function at line 3"
  )
  is_locked(
    "for _ = 1, 2 do world:water { level = 1 } end if false then world:water { level = 2 } end",
    { "level" },
    1,
    "its line has several calls, and which of them made it is not certain"
  )
end)

check.test("a value that the script changes afterwards is locked", function()
  is_locked(
    "local w = world:water { level = 1 }\nw:update { level = 1 }",
    { "level" },
    2,
    "`level` is set again by `:update`"
  )
  is_locked(
    "local o = { {0,0}, {9,0} }\ntable.insert(o, {0,9})\nworld:pad { outline = o }",
    { "outline", 1, 1 },
    1,
    "the script changes `outline` after this"
  )
  is_locked("local k = {}\nk.level = 1\nworld:water(k)", { "level" }, 1, "the script adds `level` after this")
end)

check.test("an edit that the script would overwrite is refused", function()
  local doc = kit.open(kit.HEAD .. "local k = { level = 1 }\nk.level = 1\nworld:water(k)")
  kit.refuses(doc, function(edit, things)
    edit:set(things[1], { "level" }, 2)
  end, "the script changes `level` after this")
end)

check.test("one literal cannot take two values", function()
  local doc = kit.open(kit.HEAD .. "local R = 9\nworld:pad { outline = { { 0, 0 }, { 9, 0 }, { R, R } } }")
  kit.refuses(doc, function(edit, things)
    edit:set(things[1], { "outline", 3 }, { 5, 6 })
  end, "one literal stands for two values in `{ R, R }`")
end)

check.test("what a library or another call makes is locked", function()
  is_locked("pcall(world.water, world, { level = 1 })", { "level" }, 1, "no call in the text makes it")
  is_locked("world['wa' .. 'ter'](world, { level = 1 })", { "level" }, 1, "`world['wa' .. 'ter']` makes it")
  local doc = kit.open(kit.HEAD .. 'world:road { profile = "stock:street", points = { { 0, 0 }, { 9, 0 } } }')
  check.equal(doc:lock(doc:named "stock:lane", { "role" }).reason, "it belongs to the stock library")
end)

check.test("a call is not deleted from a list if that would change what a later number means", function()
  local lakes = "local lakes = { world:water { level = 1 }, world:water { level = 2 }, world:water { level = 3 } }\n"
  local doc = kit.open(kit.HEAD .. lakes .. "local deep = lakes[2]\n")
  kit.refuses(doc, function(edit, things)
    edit:delete(things[1])
  end, "main.lua:4:", "`lakes[2]`")
  assert(doc:edit("Delete", function(edit)
    edit:delete(doc:things()[3])
  end))
end)

check.test("writing out a computed table keeps the digits of small numbers", function()
  local keys = '{ profile = "stock:footpath", plan = { { start = { 0, 0 }, length = 90, curvature = 1 / 800 } } }'
  local doc = kit.open(kit.HEAD .. "world:road(assert(" .. keys .. "))\n")
  assert(doc:edit("Write out", function(edit)
    edit:write_out(doc:things()[1])
  end))
  assert(kit.read():find("curvature = 0.00125", 1, true), kit.read())
end)
