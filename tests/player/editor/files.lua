-- The tools on files as people write them.
local check = require "lua.check"
local hand = require "player.editor.hand"
local scene = require "editor.scene"
local test = check.test

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function open(text)
  rawget(_G, "rig").save(text)
  hand.look(0, 0)
end

local function drag_the_end()
  hand.click { -70, 0 }
  hand.drag({ 0, 0 }, { 13, 20 })
end

test("a drag rewrites two numbers, however the road is written", function()
  local head = "\u{FEFF}local wb=require'wayberm'\r\nlocal w=wb.world{style=wb.junction_style{}}\r\n"
  for _, body in ipairs {
    "w:road{profile='stock:street',points={{-99,0},{%s,%s}}}",
    "w:road{profile='stock:street',points={{0,60},{50,60}}} w:road{profile='stock:street',points={{-99,0},{%s,%s}}}",
    "local line={\r\n\t{-99,0}, -- west\r\n\t{%s;%s}\r\n}\r\nw:road({profile='stock:street',points=line})",
    "w:road{profile='stock:street',points={wb.vec3(-99,0,0),wb.vec3( %s, 0x0, %s )}}",
    "local keys={profile='stock:street',['points']={{-99,0},{%s,%s}}}\r\nw:road(keys)",
    "local function build()\r\n  return w:road{profile='stock:street',points={{-99,0},{%s,%s}}}\r\nend\r\nbuild()",
  } do
    open(head .. body:format(0, 0))
    drag_the_end()
    check.equal(read "a.lua", head .. body:format(13, 20))
    hand.press("ctrl", "z")
    check.equal(read "a.lua", head .. body:format(0, 0))
    hand.press "escape"
  end
end)

test("a road of a required file is changed there", function()
  local text = 'return function(w)\n  w:road { profile = "stock:street", points = { { -99, 0 }, { %d, %d } } }\nend'
  assert(io.open("streets.lua", "wb")):write(text:format(0, 0)):close()
  hand.open 'require "streets"(world)'
  drag_the_end()
  hand.sees "streets.lua:2"
  check.equal(read "streets.lua", text:format(13, 20))
  hand.expect 'require "streets"(world)'
end)

test("a point whose two numbers are one local is not dragged to another place than is shown", function()
  local text = 'local A = 0\nworld:road { profile = "stock:street", points = { { -99, 0 }, { A, A } } }'
  hand.open(text)
  drag_the_end()
  hand.sees "one literal stands for two values"
  hand.expect(text)
  check.equal(scene.world:roads()[1].points[2], { 0, 0 })
end)

test("a typed name is quoted", function()
  hand.open 'world:road { profile = "stock:street", points = { { -99, 0 }, { 0, 0 } } }'
  hand.click { -70, 0 }
  hand.enter("Name", [[O'Neill "Way" \ å]])
  check.equal(scene.world:roads()[1].name, [[O'Neill "Way" \ å]])
end)

test("a road that the script surveys is locked until its values are written out", function()
  hand.open 'world:road(assert(world:survey { from = { -99, 0 }, to = { 0, 0 }, profile = "stock:street" }))'
  local hash = scene.world:hash()
  hand.click { -70, 0 }
  hand.point { -71, 0 }
  assert(not hand.screen():find "Drag to move it")
  hand.click "Write out its values"
  check.equal(scene.world:hash(), hash)
  hand.drag({ 0, 0 }, { 13, 20 })
  check.equal(scene.world:roads()[1].points[2], { 13, 0, 20, grade = 0 })
  hand.click "Ground"
  check.equal(scene.world:roads()[1].points[2], { 13, 20 })
end)

test("a spawned object names the line of its spawn", function()
  hand.open 'local m = "stock:barn"\nworld:spawn { model = m, position = { 0, 40 } }\nworld:spawn { model = m }'
  hand.click { 2, 42 }
  hand.sees "Object · a.lua:6"
  hand.press "delete"
  hand.point { 2, 2 }
  hand.sees "Object · a.lua:7"
end)
