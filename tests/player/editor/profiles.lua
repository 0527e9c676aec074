local canvas = require "editor.profile.canvas"
local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local sections = require "editor.profile.sections"
local test = check.test

local ROAD = "world:road { profile = %s, points = { { -50, %d }, { 50, %d } } }\n"
local OWN = [[
local lane = wb.section {
  name = "lane",
  surfaces = { { points = { { 0, 0 }, { %s } } } }, -- 2%% crossfall
  markings = { { at = %s } },
  lanes = { { from = 0, to = %s } },
}
local walk = wb.section {
  name = "walk",
  surfaces = { { points = { { 0, 0 }, { %s } } }, { points = { { %s }, %s{ 2, 0.1 } } } },
}
local own = wb.profile { left = { %s }, right = { %s } }
]]

local function road(profile, z)
  return ROAD:format(profile, z, z)
end

---The scene above, with some of its parts other than usual.
local function own(parts)
  local kerb, lane = parts.kerb or "0.2, 0.1", parts.lane or { "3, -0.06", "2.9", "3" }
  local sides = parts.sides or { "lane, walk", "lane, walk" }
  return OWN:format(lane[1], lane[2], lane[3], kerb, kerb, parts.added or "", sides[1], sides[2]) .. road("own", -30)
end

local function open(body)
  hand.open(body)
  hand.click "Profile"
end

local function in_picture(u, h)
  local x, y = canvas.project(u, h)
  return { x = x, y = y }
end

---In one of the rows under the picture.
local function in_row(row, u)
  local depths = { widths = 10, sections = 38, additions = 66 }
  return { x = canvas.project(u, 0), y = canvas.box.y + canvas.box.h + depths[row] }
end

---From the end of the popup.
local function pick(name)
  hand.point { x = 640, y = 300 }
  hand.advance(-30)
  hand.click(name)
end

local function width_of(index)
  local layout = scene.world:roads()[index]:layout(50)
  return layout[#layout].outer - layout[1].outer
end

test(
  "a section's width is dragged: the road follows, and its crossfall, lane and edge line keep their places",
  function()
    open(own {})
    hand.pull(in_row("widths", 3), in_row("widths", 3.5))
    hand.sees "3.5 m wide"
    check.near(width_of(1), 11)
    hand.expect(own {})
    hand.hold("mouse1", false)
    hand.expect(own { lane = { "3.5, -0.07", "3.4", "3.5" } })
    hand.click "Undo"
    check.near(width_of(1), 10)
  end
)

test("Escape ends a drag, and leaves the road and the file as they were", function()
  open(own {})
  hand.pull(in_row("widths", -3), in_row("widths", -4))
  check.near(width_of(1), 12)
  hand.press "escape"
  hand.hold("mouse1", false)
  check.near(width_of(1), 10)
  hand.expect(own {})
end)

test("a point where two surfaces join moves in both, and points are added and removed", function()
  open(own {})
  hand.click(in_row("sections", -4))
  hand.drag(in_picture(-3.2, 0.04), in_picture(-3.4, 0.24))
  hand.expect(own { kerb = "0.4, 0.3" })
  hand.drag(in_picture(-4.2, 0.14), in_picture(-4.5, 0.44))
  hand.expect(own { kerb = "0.4, 0.3", added = "{ 1.5, 0.5 }, " })
  hand.press "delete"
  hand.expect(own { kerb = "0.4, 0.3" })
end)

test("sections are added, reordered, taken across the road, mirrored and removed", function()
  open(own {})
  hand.click(in_row("additions", 5))
  pick "verge"
  hand.expect(own { sides = { "lane, walk", 'lane, walk, "stock:verge"' } })
  hand.drag(in_row("sections", 5.6), in_row("sections", 3.4))
  hand.expect(own { sides = { "lane, walk", 'lane, "stock:verge", walk' } })
  hand.drag(in_row("sections", 3.6), in_row("sections", -4.8))
  hand.click "Mirror"
  hand.expect(own { sides = { 'lane, walk, wb.mirror("stock:verge")', "lane, walk" } })
  hand.click "Left to right"
  hand.clicks(in_row("sections", -4), "Remove")
  hand.expect(own { sides = { 'lane, wb.mirror("stock:verge")', 'lane, walk, wb.mirror("stock:verge")' } })
end)

test(
  "a stock profile is copied for the road that was clicked, and a stock section is copied when it changes",
  function()
    local second = road('"stock:cycle_path"', -60)
    open(road('"stock:cycle_path"', -30) .. second)
    hand.drag(in_row("widths", 1.5), in_row("widths", 2))
    hand.sees "Locked: it belongs to the stock library"
    hand.clicks({ 0, -30 }, "Copy it for this road")
    hand.drag(in_row("widths", 1.5), in_row("widths", 2))
    hand.expect([[
local cycleway = wb.get("stock:cycleway"):with {
  surfaces = { { material = "stock:red_asphalt", points = { { 0, 0 }, { 2, -0.04 } } } },
  lanes = { { from = 0, to = 2, direction = "both", kind = "bicycle" } },
}
local my_cycle_path = wb.profile {
  name = "my cycle path",
  left = { cycleway, "stock:verge" },
  right = { cycleway, "stock:verge" },
}
]] .. road("my_cycle_path", -30) .. second)
    check.near(width_of(1), width_of(2) + 1)
  end
)

test("the guide's steps write the guide's file", function()
  open(road('"stock:street"', -30))
  hand.clicks({ 0, -30 }, "Copy it for this road")
  hand.drag(in_row("widths", -6.2), in_row("widths", -7.2))
  hand.click(in_row("additions", -3.7))
  pick "tree_strip"
  local guide <close> = assert(io.open(package.path:match "^[^?]*" .. "../docs/editor-profiles.md"))
  hand.expect(guide:read("a"):match "(local pavement.-)world:road" .. road("my_street", -30))
end)

test("a section that is separated changes on its side alone", function()
  open(own {})
  hand.clicks(in_row("sections", 1.5), "Separate")
  hand.enter("Width", "4")
  check.near(width_of(1), 11)
  assert(hand.file():find("left = { lane, walk }, right = { lane_section, walk }", 1, true), hand.file())
end)

test("a point that the script computes is not dragged", function()
  local text = own { lane = { "6 / 2, -0.06", "2.9", "3" } }
  open(text)
  hand.drag(in_row("widths", 3), in_row("widths", 4))
  hand.sees "the script computes it: `6 / 2`"
  hand.expect(text)
end)

test("every stock section can be made narrower and wider", function()
  hand.open()
  for _, shelf in ipairs(require("editor.catalogue").shelves "section") do
    for _, name in ipairs(shelf) do
      local original = scene.wb.get(name)
      for _, factor in ipairs { 0.8, 2 } do
        local keys = sections.resize(scene.doc:named(name).keys, original.width * factor)
        check.near(scene.wb.section(require("editor.preview").live(keys)).width, original.width * factor, 1e-3, name)
      end
    end
  end
end)

local AWKWARD = [[
local stock = require "wayberm.stock"
local function strip(width)
  local repeats = { { model = "stock:stake", every = 9, at = 1 } }
  return wb.section { surfaces = { { points = { { 0, 0 }, { width, 0 } } } }, repeats = repeats }
end
wb.define("my:flipped", wb.mirror "stock:kerb")
local fence = wb.section { shapes = { { points = { { 0, 0 }, { 0, 1 } } } } }
local half = { stock.sections.lane, "my:flipped", strip(2), strip(1.5), wb.mirror(stock.sections.guard_rail), fence }
local base = wb.profile { left = half, right = half, center = "stock:tram_median", offset = 1 }
local lopsided = base:with { left = false }
]]

test("no input makes the tool fail, and undo gives back every byte and the first world", function()
  local text = AWKWARD .. road("base", -30) .. road("lopsided", -60)
  open(text)
  local hash, random = scene.world:hash(), math.random
  math.randomseed(tonumber(os.getenv "MONKEY_SEED") or 1)
  for _ = 1, tonumber(os.getenv "MONKEY_STEPS") or 25 do
    local texts, u = rawget(_G, "rig").texts(), (random() - 0.5) * 18
    local word = texts[random(#texts)]
    local places = { in_picture(u, 0), in_row("sections", u), { x = random(1000, 1270), y = random(100, 500) } }
    places[4], places[5] = word[2] > 70 and word[3] > 40 and { x = word[2], y = word[3] } or { 0, -60 }, { 0, -30 }
    local place, dice = places[math.min(random(7), random(4, 5))], random(10)
    if dice <= 5 or not place.x then
      hand.click(place)
    elseif dice <= 9 then
      hand.drag(place, { x = place.x + random(-90, 90), y = place.y + random(-30, 30) })
    else
      hand.press "delete"
    end
  end
  hand.press "escape"
  while scene.doc:undo_label() do
    assert(scene.doc:undo())
    require("editor.session").refresh()
  end
  check.equal(hand.file(), text)
  check.equal(scene.world:hash(), hash)
end)

test("the line of a profile opens it in the tool", function()
  hand.open(road('"stock:street"', 0) .. 'local _ = wb.profile { name = "spare", right = { "stock:lane" } }\n')
  require("editor.main").select_line(scene.things("road")[1].line + 1, true)
  hand.advance()
  hand.sees "spare"
end)
