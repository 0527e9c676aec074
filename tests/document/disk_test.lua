-- Nothing is lost, and nothing but the scene's own files is written.
local Document = require "editor.document"
local check = require "check"
local kit = require "kit"

local LAKE = kit.HEAD .. "world:water { level = 1 }\n"

local function raise(level)
  return function(edit, things)
    edit:set(things[1], { "level" }, level)
  end
end

local function set_level(doc, level, index)
  return doc:edit("Level " .. level, function(edit)
    edit:set(doc:things()[index or 1], { "level" }, level)
  end)
end

local function save_outside(doc, old, new)
  kit.write("main.lua", (kit.read():gsub(old, new)))
  assert(rig.load())
  doc:refresh()
end

check.test("an edit that would break the scene is refused with its error", function()
  local doc = kit.open(LAKE .. "assert(#world:roads() == 0, 'no roads here')\n")
  kit.refuses(doc, raise "high", "main.lua:3:", "level")
  kit.refuses(doc, raise(0 / 0), "no number")
  kit.refuses(doc, function(edit, things)
    edit:set(things[1], { "level" }, 2)
    edit:add("pad", { outline = {} })
  end, "outline")
end)

check.test("a file that has changed on disk is taken, and not overwritten", function()
  local doc = kit.open(LAKE)
  local theirs = LAKE:gsub("1", "5") .. "-- mine\n"
  kit.write("main.lua", theirs)
  check.equal({ set_level(doc, 2) }, { nil, "main.lua has changed on disk" })
  kit.same(kit.read(), theirs)
  check.equal(doc:things()[1].keys.level, 5)
  assert(set_level(doc, 2))
  kit.same(kit.read(), (theirs:gsub("5", "2")))
end)

check.test("a file that is broken or gone on disk is left so", function()
  local doc = kit.open(LAKE)
  assert(set_level(doc, 2))
  kit.write("main.lua", "half a thought")
  kit.refuses(doc, raise(3), "has changed on disk")
  check.equal(doc:undo(), nil)
  kit.same(kit.read(), "half a thought")
  os.remove "main.lua"
  check.equal(set_level(doc, 3), nil)
  check.equal(io.open "main.lua", nil)
end)

check.test("undo and redo go all the way, and a new edit ends redo", function()
  local doc = kit.open(LAKE)
  for level = 2, 60 do
    assert(set_level(doc, level))
  end
  for level = 60, 2, -1 do
    check.equal(doc:undo_label(), "Level " .. level)
    assert(doc:undo())
  end
  kit.same(kit.read(), LAKE)
  check.equal({ doc:undo() }, { nil, "there is nothing to undo" })
  assert(doc:redo())
  check.equal(doc:redo_label(), "Level 3")
  assert(set_level(doc, 9))
  check.equal(doc:redo_label(), nil)
end)

check.test("undo and redo keep what has been typed meanwhile", function()
  local doc = kit.open(LAKE .. "world:water { level = 10 }\n")
  assert(set_level(doc, 2))
  save_outside(doc, "^", "-- A title.\n")
  assert(set_level(doc, 20, 2))
  assert(set_level(doc, 3))
  save_outside(doc, " }\n", " } -- a lake\n")
  for _ = 1, 3 do
    assert(doc:undo())
  end
  local text = "-- A title.\n"
    .. kit.HEAD
    .. "world:water { level = %d } -- a lake\nworld:water { level = %d } -- a lake\n"
  kit.same(kit.read(), text:format(1, 10))
  save_outside(doc, "A title", "Two lakes")
  for _ = 1, 3 do
    assert(doc:redo())
  end
  kit.same(kit.read(), (text:format(3, 20):gsub("A title", "Two lakes")))
end)

check.test("a step whose value has been typed over is passed, and those before it can be undone", function()
  local doc = kit.open(LAKE .. "world:water { level = 10 }\n")
  assert(set_level(doc, 20, 2))
  assert(set_level(doc, 2))
  save_outside(doc, "= 2 ", "= 2.5 ")
  check.equal({ doc:undo() }, { nil, 'what "Level 2" changed in main.lua has since been changed by hand' })
  assert(doc:undo())
  kit.same(kit.read(), LAKE:gsub("1", "2.5") .. "world:water { level = 10 }\n")
end)

check.test("a sample is never written", function()
  local path = rig.source .. "/samples/hello.lua"
  local text = kit.read(path)
  assert(rig.load(path))
  local doc = Document.new()
  local _, why = doc:edit("Flood", function(edit)
    edit:add("water", { level = 1 })
  end)
  assert(why:find "is one of the samples", why)
  kit.same(kit.read(path), text)
end)

check.test("a link that leads out of the scene's folder is not followed, and one within it stays a link", function()
  if package.config:sub(1, 1) ~= "/" then
    return -- On Windows few users may make a link.
  end
  assert(os.execute "mkdir scene && ln -s ../main.lua scene/out.lua && ln -s real.lua scene/in.lua")
  kit.write("main.lua", LAKE)
  assert(rig.load "scene/out.lua")
  kit.refuses(Document.new(), raise(2), "outside the scene's folder")

  kit.write("scene/real.lua", LAKE)
  assert(os.execute "chmod 640 scene/real.lua")
  assert(rig.load "scene/in.lua")
  assert(set_level(Document.new(), 2))
  kit.same(kit.read "scene/real.lua", (LAKE:gsub("1", "2")))
  assert(os.execute "test -L scene/in.lua && find scene/real.lua -perm 640 | grep -q .")
  assert(os.execute "test $(ls -A scene | wc -l) = 3", "a temporary file is left")
end)

check.test("the document's own write starts no second build, and a save from outside does", function()
  kit.open(LAKE)
  assert(rig.watch())
  repeat
  until not rig.take(0.1) -- A file that was just written is read twice.
  local doc = Document.new()
  assert(set_level(doc, 2))
  check.equal(rig.take(0.2), false)
  kit.write("main.lua", (LAKE:gsub("1", "3")))
  assert(rig.take(60))
  doc:refresh()
  check.equal(doc:things()[1].keys.level, 3)
  assert(rig.load())
end)
