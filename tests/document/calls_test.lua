-- Adding and deleting calls, and referring to what they make.
local check = require "check"
local kit = require "kit"

local STREET = 'world:road { profile = "stock:street", points = { { 0, 0 }, { 90, 0 } } }\n'
local LANE = { name = "Mill Lane", profile = "stock:alley", points = { { 0, 50 }, { 90, 50 } } }

local function add_lane(edit)
  edit:add("road", LANE)
end

check.test("a new call comes before the camera, the sky and a final return", function()
  local ending = "\n-- The view.\nworld.camera.position = { 0, 9, 0 }\nworld:sky { time = 16 }\nreturn world"
  kit.rewrites(ending, add_lane, [[

world:road {
  name = "Mill Lane",
  profile = "stock:alley",
  points = { { 0, 50 }, { 90, 50 } },
}
]] .. ending)
end)

check.test("a new call joins the others of its kind", function()
  local text = STREET .. "%s\nworld:water { level = -1 }\n"
  local line = 'world:road { name = "Mill Lane", profile = "stock:alley", points = { { 0, 50 }, { 90, 50 } } }\n'
  kit.rewrites(text:format "", add_lane, text:format(line))
end)

check.test("a new call has the file's names, indent, quotes, commas, brackets and line ends", function()
  local before = "local W=require('wayberm')\r\nlocal town=W.world({\r\n\tseed=1,\r\n\tdrive_on='left'\r\n})"
  kit.rewrites_file(
    before,
    function(edit)
      local profile = edit:add("profile", { name = "mews", right = { "stock:lane", { mirror = "stock:kerb" } } })
      edit:add("road", { profile = profile, points = { { 0, 0 }, { 50, 0 } } })
    end,
    before
      .. "\r\n\r\n"
      .. "local mews=W.profile({name='mews', right={'stock:lane', W.mirror('stock:kerb')}})\r\n\r\n"
      .. "town:road({\r\n\tprofile=mews,\r\n\tpoints={{0, 0}, {50, 0}}\r\n})"
  )
end)

check.test("a call that is referred to gets a local, named after it or after where it lies", function()
  kit.rewrites(STREET, function(edit, things)
    local lane = edit:add("road", LANE)
    edit:add("paint", { road = lane, s = 20, text = "SLOW" })
    edit:add("paint", { road = things[1], s = 9, symbol = "left" })
  end, "local east_road = " .. STREET .. [[
local mill_lane = world:road { name = "Mill Lane", profile = "stock:alley", points = { { 0, 50 }, { 90, 50 } } }

world:paint { road = mill_lane, s = 20, text = "SLOW" }
world:paint { road = east_road, s = 9, symbol = "left" }
]])
end)

check.test("a local's name is never a keyword, a global or one that the file has", function()
  local doc = kit.open(kit.HEAD)
  assert(doc:edit("Add", function(edit)
    for i, name in ipairs { "end", "world", "world", "5th Avenue", "Straße", "table" } do
      local road =
        edit:add("road", { name = name, profile = "stock:alley", points = { { 0, 30 * i }, { 20, 30 * i } } })
      edit:add("place", { road = road, s = 5, model = "stock:oak" })
    end
  end))
  local names = {}
  for name in kit.read():gmatch "local (%S+) = world:road" do
    names[#names + 1] = name
  end
  check.equal(names, { "road_end", "world_road", "world_2", "road_5th_avenue", "road", "table_2" })
end)

check.test("a new profile comes before the roads, and its sections before it", function()
  local text = "%s\n-- The street.\nworld:road { profile = %s, points = { { 0, 0 }, { 90, 0 } } }\n"
  kit.rewrites(
    text:format("", '"stock:street"'),
    function(edit, things, doc)
      local profile = edit:add("profile", { name = "mine", left = { "stock:lane" } })
      local section = edit:add("section", { name = "my kerb" }, { before = profile, base = doc:named "stock:kerb" })
      edit:insert(profile, { "left", 2 }, section)
      edit:set(things[1], { "profile" }, profile)
    end,
    text:format(
      [[

local my_kerb = wb.get("stock:kerb"):with { name = "my kerb" }

local mine = wb.profile { name = "mine", left = { "stock:lane", my_kerb } }
]],
      "mine"
    )
  )
end)

check.test("a profile of another file is reached through what that file returns", function()
  local module = 'local wb = require "wayberm"\nlocal M = {}\nlocal a = wb.profile { left = { "stock:lane" } }\n'
    .. "M.first = a\nM.more = { second = wb.profile { right = { %s } } }\nreturn M\n"
  kit.write("kit.lua", module:format '"stock:lane"')
  local text = 'local my = require "kit"\nworld:road { profile = my.%s, points = { { 0, 0 }, { 90, 0 } } }\n'
  local doc = kit.rewrites(text:format "first", function(edit, things, doc)
    local second = doc:things("profile")[2]
    edit:set(things[1], { "profile" }, second)
    edit:insert(second, { "right", 2 }, "stock:kerb")
  end, text:format "more.second")
  kit.same(kit.read "kit.lua", module:format '"stock:lane", "stock:kerb"')
  assert(doc:undo())
  kit.same(kit.read "kit.lua", module:format '"stock:lane"')
end)

check.test("a deleted road takes along what stands on it, and leaves its junctions", function()
  local side = 'local side = world:road { profile = "stock:street", points = { { 40, 0 }, { 40, 60 } } }\n'
  kit.rewrites("\n-- Main Street.\nlocal main = " .. STREET .. "\n" .. side .. [[

world:paint { road = side, s = 20, text = "SLOW" } -- by the school
world:place { road = main, s = 9, model = "stock:oak" }
world:junction { at = { 40, 0 }, priority = { main, side }, arms = { { road = side, control = "stop" } } }
]], function(edit, things)
    edit:delete(things[2])
  end, "\n-- Main Street.\nlocal main = " .. STREET .. [[

-- by the school
world:place { road = main, s = 9, model = "stock:oak" }
world:junction { at = { 40, 0 }, priority = { main } }
]])
end)

check.test("a road that the script still uses is not deleted", function()
  local doc = kit.open(kit.HEAD .. "local main = " .. STREET .. "world.state.length = main.length\n")
  kit.refuses(doc, function(edit, things)
    edit:delete(things[1])
  end, "main.lua:4:", "`main` is still used")
end)

check.test("a road cannot be referred to before it is made", function()
  local doc = kit.open(kit.HEAD .. "world:junction { at = { 0, 0 } }\n" .. STREET)
  kit.refuses(doc, function(edit, things)
    edit:set(things[1], { "priority" }, { things[2] })
  end, "main.lua:4:", "is made later")
end)

check.test("a thing keeps its key through edits, undo and saves from outside", function()
  local doc = kit.open(kit.HEAD .. "world:water { level = 1 } world:water { level = 2 }\n")
  local first, second = table.unpack(doc:things())
  local key, added = second.key, nil
  assert(doc:edit("Both", function(edit)
    edit:delete(first)
    added = edit:add("water", { level = 3 })
  end))
  check.equal(doc:find(key).keys.level, 2)
  check.equal(doc:find(added.key).keys.level, 3)
  check.equal(doc:find(first.key), nil)
  assert(doc:undo())
  kit.write("main.lua", "-- A lake.\n" .. kit.read():gsub("level = 2", "level = 7"))
  assert(rig.load())
  doc:refresh()
  check.equal({ doc:find(key).keys.level, doc:find(key).line, doc:find(key).key }, { 7, 4, key })
end)
