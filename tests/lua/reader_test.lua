local check = require "check"
local wb = require "wayberm"
local test, fails = check.test, check.fails

local function strip(points)
  return function() wb.section { name = "kerb", surfaces = { { points = points } } } end
end

local function material(keys)
  return function() wb.material(keys) end
end

test("an error has the caller's line, the thing, the path and the nearest key", function()
  local message = fails(function()
    wb.section { name = "kerb", surfaces = { { points = { { 0, 0 }, { 1, 0 } } }, { ponts = {} } } }
  end)
  check.equal(
    message,
    'tests/lua/reader_test.lua:15: section "kerb": surfaces[2].ponts: unknown key, did you mean "points"?'
  )
end)

test("a key that is near none gets the list of keys", function()
  fails(material { shininess = 1 }, "shininess: unknown key; the keys are: ", "roughness")
  fails(function() return wb.material({}).shininess end, "the keys are: ", "release")
end)

test("of several unknown keys it is always the same one", function()
  fails(material { zz = 1, yy = 1, aa = 1, mm = 1, bb = 1 }, ": aa: ")
end)

test("a wrong type is shown as it was given", function()
  fails(material { grip = "0.5" }, 'grip: must be a number, got the string "0.5"')
  fails(material { grip = wb.vec3() }, "got a vec3")
  fails(material { grip = true }, "got true")
  fails(material { name = 7 }, "name: must be a string, got 7")
  fails(material { name = "a\0b" }, "name: must not have a zero byte")
  fails(material { name = "100%s %d", grip = ("é"):rep(99) }, '"100%s %d"', 'é..."')
  fails(material { "#ff0000" }, '[1]: the string "#ff0000" stands here with no key')
  fails(material { [1.5] = 1 }, "neither a name nor a whole number")
  fails(material { pattern = "gras" }, 'did you mean "grass"?')
end)

test("NaN and infinity are refused wherever they lie", function()
  fails(material { grip = 0 / 0 }, "grip: must be a finite number, got NaN")
  fails(strip { { 0, 0 }, { 1 / 0, 0 } }, "surfaces[1].points[2][1]: must be a finite number, got infinity")
end)

test("a list has no holes and no keys", function()
  fails(strip { { 0, 0 }, nil, { 1, 0 } }, "points[2]: is nil")
  fails(strip { [1] = { 0, 0 }, [2] = { 1, 0 }, [900] = { 2, 0 } }, "points[3]: is nil")
  fails(strip { [0] = { 0, 0 }, { 1, 0 } }, "counts from 1")
  fails(function() wb.section { surfaces = { points = {} } } end, 'surfaces: must be a list, but has the key "points"')
end)

test("a list past its limit is refused before it is read", function()
  local points = {}
  for i = 1, 5000 do
    points[i] = true
  end
  fails(strip(points), "5000 entries are past the limit of 4096")
end)

test("a tuple has just its numbers", function()
  fails(strip { { 0, 0 }, { 1 } }, "points[2]: must be {u, h}, got 1 number")
  fails(strip { { 0, 0 }, { 1, 0, 0 } }, "got 3 entries")
  fails(strip { { 0, 0 }, { nil, 0 } }, "points[2][1]: is nil")
  fails(strip { { 0, 0 }, { u = 1, h = 0 } }, "numbers in order, with no keys")
  fails(strip { { 0, 0 }, { 1, 0, smooth = true } }, "points[2].smooth: unknown key")
  fails(strip { 0, 0, 1, 0 }, "points[1]: must be {u, h}, got 0")
end)

test("a colour is six hex digits or three shares", function()
  check.equal(wb.material({ color = "#aAbBcC" }).color, "#aAbBcC")
  for _, color in ipairs { "red", "#fff", "#12345g", "ff0000", "#ff00001" } do
    fails(material { color = color }, 'color: must be "#rrggbb" or {r, g, b}')
  end
  fails(material { color = { 255, 0, 0 } }, "color[1]: must be from 0 to 1, got 255; divide it by 255")
end)

test("a key from a metatable is not dropped in silence", function()
  fails(material(setmetatable({ name = "ice" }, { __index = { grip = 0.2 } })), "grip: comes from a metatable")
  fails(material(setmetatable({}, { __index = rawget })), "only what comes from a metatable")
  fails(strip(setmetatable({}, { __index = { { 0, 0 }, { 1, 0 } } })), "points: has only what comes from a metatable")
  wb.material(setmetatable({ name = "ice" }, { __index = { describe = print } }))
end)

test("a value shares no table with the script", function()
  local points = { { 0, 0 }, { 2, 0 } }
  local section = wb.section { surfaces = { { points = points } } }
  points[2][1] = 5
  section.surfaces[1].points[2][1] = 6
  check.equal(section.surfaces, { { points = { { 0, 0 }, { 2, 0 } } } })
  check.equal(section:with({ name = "again" }).width, 2)
  fails(function() section.role = "kerb" end, "role: cannot be set; section:with { role = ... }")
end)

test("false stands for nil", function()
  local section = wb.section { role = "kerb", surfaces = { { points = { { 0, 0 }, { 2, 0 } } } }, lanes = false }
  assert(section.lanes == nil and section:with({ role = false }).role == nil)
end)
