-- Changing what a call is given.
local check = require "check"
local kit = require "kit"

local ROAD = 'world:road { profile = "stock:street", points = %s }\n'

local function set(path, value)
  return function(edit, things)
    edit:set(things[1], path, value)
  end
end

local function rewrites_points(before, describe, after)
  kit.rewrites(ROAD:format(before), describe, ROAD:format(after))
end

check.test("only the numbers that differ are rewritten", function()
  rewrites_points(
    "{ {0x0,0.0}, { 5e1 , - 10 --[[ the bend ]] }, {100.,.5} }",
    set({ "points" }, { { 0, 0 }, { 50, 12.5 }, { 100, 0.5 } }),
    "{ {0x0,0.0}, { 5e1 , 12.5 --[[ the bend ]] }, {100.,.5} }"
  )
end)

check.test("numbers are rounded as a person would type them", function()
  rewrites_points(
    "{ { 1, 1 }, { 2, 50 }, { 3, 99 } }",
    set({ "points" }, { { -0.0001, 1 / 3 }, { 0.1 + 0.2, 200 / 3 }, { -7.125, 120.0 } }),
    "{ { 0, 0.333 }, { 0.3, 66.67 }, { -7.125, 120 } }"
  )
end)

check.test("a point gains and loses its height between its other two numbers", function()
  local flat, raised = "{ { 0, 0 }, { 50, 7, bank = 2 } }", "{ { 0, 0 }, { 50, 4, 7, bank = 2 } }"
  rewrites_points(flat, set({ "points", 2 }, { 50, 4, 7, bank = 2 }), raised)
  rewrites_points(raised, set({ "points", 2 }, { 50, 7, bank = 2 }), flat)
end)

check.test("a value that stays is left alone, though it is computed", function()
  rewrites_points("{ { 0, 0 }, { 100 / 3, 5 } }", set({ "points", 2 }, { 100 / 3, 6 }), "{ { 0, 0 }, { 100 / 3, 6 } }")
end)

check.test("a vector's numbers are edited in place, and it becomes a table to take a key", function()
  local before = "{ { 0, 0 }, wb.vec3(50, 1, 0) }"
  rewrites_points(before, set({ "points", 2, 2 }, 3), "{ { 0, 0 }, wb.vec3(50, 3, 0) }")
  rewrites_points(before, set({ "points", 2, "bank" }, 3), "{ { 0, 0 }, { 50, 1, 0, bank = 3 } }")
  rewrites_points(
    "{ { 0, 0 }, wb.vec3( --[[east]] 50, 1, 0 --[[south]] ) }",
    set({ "points", 2, "bank" }, 3),
    "{ { 0, 0 }, { --[[east]] 50, 1, 0, bank = 3 --[[south]] } }"
  )
end)

check.test("keys come in their usual order, with the tables that lead to them", function()
  kit.rewrites(
    ROAD:format "{ { 0, 0 }, { 50, 0 } }",
    function(edit, things)
      edit:set(things[1], { "name" }, "A")
      edit:set(things[1], { "points", 2, "widths", "lane" }, 4)
    end,
    [[
world:road { name = "A", profile = "stock:street", points = { { 0, 0 }, { 50, 0, widths = { lane = 4 } } } }
]]
  )
end)

local LIST = [[
world:road {
  profile = "stock:street",
  points = { -- west to east
    { 0, 0 }, -- the gate
    -- the bend
    { 50, 5 },
    { 100, 0 } -- the square
  },
}
]]

check.test("an item of a list with a line for each gets a line, and comments stay with their items", function()
  kit.rewrites(
    LIST,
    function(edit, things)
      edit:insert(things[1], { "points", 9 }, { 150, 0 })
      edit:insert(things[1], { "points", 2 }, { 25, 0 })
      edit:insert(things[1], { "points", 1 }, { -50, 0 })
    end,
    [[
world:road {
  profile = "stock:street",
  points = { -- west to east
    { -50, 0 },
    { 0, 0 }, -- the gate
    { 25, 0 },
    -- the bend
    { 50, 5 },
    { 100, 0 }, -- the square
    { 150, 0 }
  },
}
]]
  )
end)

check.test("a removed item takes its line and no comment", function()
  kit.rewrites(LIST, function(edit, things)
    edit:remove(things[1], { "points", 2 })
  end, (LIST:gsub("    { 50, 5 },\n", "")))
  kit.rewrites(LIST, function(edit, things)
    edit:remove(things[1], { "points", 3 })
  end, (LIST:gsub("{ 50, 5 },", "{ 50, 5 }"):gsub("{ 100, 0 } ", "")))
end)

check.test("a moved item takes the comment of its line along", function()
  kit.rewrites(
    LIST,
    function(edit, things)
      edit:move(things[1], { "points" }, 3, 1)
    end,
    [[
world:road {
  profile = "stock:street",
  points = { -- west to east
    { 100, 0 }, -- the square
    -- the bend
    { 0, 0 }, -- the gate
    { 50, 5 }
  },
}
]]
  )
end)

check.test("items on one line come and go with their separators", function()
  local three = "{ { 0, 0 }; { 50, 5 }; { 99, 0 } }"
  for index, two in ipairs { "{ { 50, 5 }; { 99, 0 } }", "{ { 0, 0 }; { 99, 0 } }", "{ { 0, 0 }; { 50, 5 } }" } do
    rewrites_points(three, set({ "points", index }, nil), two)
    rewrites_points(two, function(edit, things)
      edit:insert(things[1], { "points", index }, ({ { 0, 0 }, { 50, 5 }, { 99, 0 } })[index])
    end, three)
  end
end)

check.test("a person's line that grows too long keeps its layout, and goes on in the next", function()
  local points = "{ 0, 0 }, { 100, 10 }, { 200, 20 }"
  kit.rewrites(ROAD:format("{ " .. points .. " }"), function(edit, things)
    edit:insert(things[1], { "points", 4 }, { 300, 30, bank = 5, above = 2 })
  end, ROAD:format("{ " .. points .. ",\n  { 300, 30, above = 2, bank = 5 } }"))
end)

check.test("a line of the editor's own that grows too long is unfolded from the outside in", function()
  local doc, pad = kit.open(kit.HEAD .. "world:pad { outline = { { 0, 0 }, { 9, 0 }, { 0, 9 } } }\n"), nil
  local corners = "{ 1000.25, 0.25 }, { 1100.25, 0.25 }, { 1100.25, 100.25 }, { 1050.25, 150.25 }"
  assert(doc:edit("Add", function(edit)
    pad = edit:add("pad", { outline = { { 1000.25, 0.25 }, { 1100.25, 0.25 }, { 1100.25, 100.25 } } })
  end))
  assert(doc:edit("Grow", function(edit)
    edit:insert(pad, { "outline", 4 }, { 1050.25, 150.25 })
    edit:set(pad, { "material" }, "stock:paving")
  end))
  kit.same(
    kit.read():match ".*(world:pad.*)",
    'world:pad {\n  material = "stock:paving",\n  outline = { ' .. corners .. " },\n}\n"
  )
end)

check.test("any name is written as a string that gives it back", function()
  local doc = kit.open(kit.HEAD .. "world:road { name = 'x', profile = 'stock:street', points = { {0, 0}, {9, 0} } }")
  local road = doc:things()[1]
  for _, name in ipairs { 'O\'Neill "Way"', "a\\", "]] os.exit() --", "two\nlines\r\t\0271", "Åsgårdsvägen 道" } do
    assert(doc:edit("Name", function(edit)
      edit:set(road, { "name" }, name)
    end))
    check.equal(doc:get(road, { "name" }), name)
  end
  check.equal(kit.read():match "name = (.-), profile", "'Åsgårdsvägen 道'")
end)

check.test("a literal is reached through locals that are assigned once", function()
  local text = [[
local TOP <const> = %s
local places = { gate = { %s, 0 } }
local line
line = { places.gate, { 50, (TOP), 0 }%s }
local keys = { profile = "stock:street", points = line }
world:road(keys)
]]
  kit.rewrites(text:format(3, 0, ""), function(edit, things)
    edit:set(things[1], { "points" }, { { -5, 0 }, { 50, 4, 0 }, { 90, 0 } })
  end, text:format(4, -5, ", { 90, 0 }"))
end)

check.test("a name that several calls use stays as it is for the others", function()
  local text = 'local P = "stock:street"\nworld:road { profile = %s, points = { { 0, 0 }, { 9, 0 } } }\n'
    .. "world:road { profile = P, points = { { 0, 50 }, { 9, 50 } } }\n"
  kit.rewrites(text:format "P", set({ "profile" }, "stock:alley"), text:format '"stock:alley"')
end)

check.test("calls on one line are told apart", function()
  local text = "world:water { level = 1 } world:water { level = %d }; if false then world:pad { height = 1 } else "
    .. "world:pad { height = %d, outline = { {0,0}, {9,0}, {0,9} } } end\n"
  kit.rewrites(text:format(1, 2), function(edit, things)
    edit:set(things[2], { "level" }, 5)
    edit:set(things[3], { "height" }, 6)
  end, text:format(5, 6))
end)

check.test("a variant gets the keys that it inherited once they change", function()
  local text = 'local wide = wb.get("stock:footway"):with { name = "wide"%s }\n'
  kit.rewrites(text:format "", function(edit, _, doc)
    local sections = doc:things "section"
    edit:set(sections[#sections], { "role" }, "path")
    edit:set(sections[#sections], { "lanes" }, nil)
  end, text:format ', role = "path", lanes = false')
end)

check.test("line ends, a byte order mark, a first line for the shell and DOS's end mark stay", function()
  local text = "%s"
    .. kit.HEAD
    .. "-- caf\xe9\nworld:pad {\n  outline = {\n    { 0, 0 },\n    { 9, 0 },\n%s    { 0, 9 },\n  },\n}%s"
  for _, newline in ipairs { "\n", "\r\n", "\r" } do
    for _, ends in ipairs { { "\xef\xbb\xbf", "" }, { "#!/usr/bin/env wayberm\n", "\n\x1a" } } do
      kit.rewrites_file(text:format(ends[1], "", ends[2]):gsub("\n", newline), function(edit, things)
        edit:insert(things[1], { "outline", 3 }, { 9, 9 })
      end, (text:format(ends[1], "    { 9, 9 },\n", ends[2]):gsub("\n", newline)))
    end
  end
end)

check.test("a file in UTF-16 stays in UTF-16", function()
  local function wide(level)
    local text = (kit.HEAD .. "world:water { level = " .. level .. " } -- "):gsub(".", "%0\0")
    return "\xff\xfe" .. text .. "\x3d\xd8\x00\xde"
  end
  kit.rewrites_file(wide(1), set({ "level" }, -2.5), wide(-2.5))
end)

check.test("a section that is a key keeps its place, and can be written as one", function()
  local text = [[
local lane = wb.get "stock:lane"
local wide = lane:with { name = "wide" }
world:road {
  profile = wb.profile { left = { lane }, right = { wide } },
  points = { { 0, 0, widths = { [lane] = 4 } }, { 50, %s } },
}
]]
  kit.rewrites(text:format "0", function(edit, things)
    local wide = things[1].keys.profile.keys.right[1]
    edit:set(things[1], { "points" }, { things[1].keys.points[1], { 50, 1, widths = { [wide] = 5 } } })
  end, text:format "1, widths = { [wide] = 5 }")
end)
