-- Random edits of scenes that are laid out at random. After each, the scene has what a plain model of it has, and no
-- other bytes have changed; undo gives back every byte. SEEDS in the environment asks for more scenes.
local check = require "check"
local kit = require "kit"
local patch = require "editor.document.patch"

local SEEDS, EDITS = tonumber(os.getenv "SEEDS") or 8, 25

local random = math.random

local function pick(list)
  return list[random(#list)]
end

--- In quarters, so that each has a short numeral.
local function number(least, most)
  return random(least * 4, most * 4) / 4
end

local function name()
  local pieces = {}
  for i = 1, random(4) do
    pieces[i] = pick { "a", '"', "'", "\\", "]]", "--", " ", "\n", "é", "}", "%" }
  end
  return table.concat(pieces)
end

local function marking()
  return {
    at = number(1, 9),
    width = random(2) == 1 and 0.25 or nil,
    dash = random(3) == 1 and { 3, number(1, 9) } or nil,
  }
end

local function position()
  return random(2) == 1 and { number(-50, 50), number(-50, 50) } or { number(-50, 50), number(0, 9), number(-50, 50) }
end

local makers = {
  section = function()
    local markings = {}
    for i = 1, random(0, 4) do
      markings[i] = marking()
    end
    return { name = name(), surfaces = { { points = { { 0, 0 }, { 10, number(-1, 1) } } } }, markings = markings }
  end,
  place = function()
    return { light = { range = 5 }, position = position(), rotation = random(2) == 1 and number(-90, 90) or nil }
  end,
}

--- Writes a scene in every way that Lua allows. Its comments are numbered.
local function write_scene(model)
  local comments, locals, is_tidy = 0, {}, random(3) == 1
  local function gap(usual)
    comments = comments + 1
    local odd = { "", " ", "\t", "\n", "\n    ", " -- c#, }\n", "--[[c# {]]", "--[==[c#\n]] ]==]" }
    return random(is_tidy and 30 or 3) > 1 and usual or (pick(odd):gsub("#", comments))
  end
  local function write(value)
    local text
    if type(value) == "number" then
      text = pick({ "%g", "%.2f", "%a", "%e" }):format(value)
    elseif type(value) == "string" then
      text = (random(2) == 1 or value:find "^\n") and ("%q"):format(value) or "[=[" .. value .. "]=]"
    else
      local fields, keys = {}, {}
      for key in pairs(value) do
        keys[#keys + 1] = type(key) == "string" and key or nil
      end
      table.sort(keys)
      for i, item in ipairs(value) do
        fields[i] = write(item)
      end
      for _, key in ipairs(keys) do
        local field = (random(5) == 1 and '["%s"]' or "%s"):format(key)
          .. gap " "
          .. "="
          .. gap " "
          .. write(value[key])
        table.insert(fields, random(#fields + 1), field)
      end
      local space, separator = pick { " ", "\n  " }, pick { ",", ",", ";" }
      text = "{"
      for i, field in ipairs(fields) do
        text = text .. gap(space) .. field .. gap "" .. ((i < #fields or random(2) == 1) and separator or "")
      end
      text = text .. gap(space:sub(1, 1)) .. "}"
    end
    if random(12) == 1 then
      local variable = "v" .. comments .. "_" .. #locals
      locals[#locals + 1] = ("local %s = %s\n"):format(variable, text)
      return variable
    end
    return text
  end

  local text = pick { "", "\xef\xbb\xbf" } .. kit.HEAD
  for i, thing in ipairs(model) do
    local argument = write(thing.keys)
    argument = argument:find "^{" and random(2) == 1 and gap " " .. argument or "(" .. gap "" .. argument .. ")"
    local call = (thing.kind == "place" and "world:place" or "wb.section") .. argument
    text = ("%s--[[<%d]]\n%s%s%s--[[%d>]]\n"):format(text, i, table.concat(locals), call, pick { "\n", ";", " " }, i)
    thing.number, locals = i, {}
  end
  return (text .. pick { "", "return world", "return world\n" }):gsub("\n", pick { "\n", "\r\n" })
end

--- Each changes a thing of the model, and does the same with `edit`. It gives "removal" if comments may go, and
--- "number" if just one numeral may change.
local changes = { place = {}, section = {} }

local function set(edit, thing, path, value)
  edit:set(thing.found, path, value)
  local holder = thing.keys
  for i = 1, #path - 1 do
    holder = holder[path[i]]
  end
  holder[path[#path]] = value
end

function changes.place.move(edit, thing)
  set(edit, thing, { "position" }, position())
  return "removal"
end

function changes.place.nudge(edit, thing)
  set(edit, thing, { "position", 1 }, number(-50, 50))
  return "number"
end

function changes.place.turn(edit, thing)
  local rotation = random(2) == 1 and number(-90, 90) or nil
  set(edit, thing, { "rotation" }, rotation)
  return not rotation and "removal"
end

function changes.section.rename(edit, thing)
  set(edit, thing, { "name" }, name())
end

function changes.section.tilt(edit, thing)
  set(edit, thing, { "surfaces", 1, "points", 2, 2 }, number(-1, 1))
  return "number"
end

function changes.section.insert(edit, thing)
  local index, item = random(#thing.keys.markings + 1), marking()
  edit:insert(thing.found, { "markings", index }, item)
  table.insert(thing.keys.markings, index, item)
end

function changes.section.remove(edit, thing)
  local markings = thing.keys.markings
  if markings[1] then
    local index = random(#markings)
    edit:remove(thing.found, { "markings", index })
    table.remove(markings, index)
  end
  return "removal"
end

function changes.section.reorder(edit, thing)
  local markings = thing.keys.markings
  if markings[1] then
    local from, to = random(#markings), random(#markings)
    edit:move(thing.found, { "markings" }, from, to)
    table.insert(markings, to, table.remove(markings, from))
  end
end

function changes.section.replace(edit, thing)
  set(edit, thing, { "markings" }, makers.section().markings)
  return "removal"
end

local NAMES = {
  place = { "move", "nudge", "turn" },
  section = { "rename", "tilt", "insert", "insert", "remove", "reorder", "replace" },
}

local function comments_of(text)
  local found = {}
  for comment in text:gmatch "c%d+[, \r\n]" do
    found[#found + 1] = comment
  end
  table.sort(found)
  return found
end

local function numerals_as_zero(text)
  return (text:gsub("%-?%f[%w_]%d[%w.]*[pe][+-]%d+", "0"):gsub("%-?%f[%w_]%d[%w.]*", "0"))
end

local function check_bytes(before, after, thing, manner)
  if manner ~= "removal" then
    check.equal(comments_of(after), comments_of(before), "the list of comments")
  end
  if manner == "number" then
    kit.same(numerals_as_zero(after), numerals_as_zero(before))
  end
  if thing.number then
    local others = ("^(.*<%d]]).*(%%[%%[%d>.*)$"):format(thing.number, thing.number)
    check.equal({ after:match(others) }, { before:match(others) }, "the text of the other things")
  end
  check.equal(after:find "[^\r]\n" ~= nil, before:find "[^\r]\n" ~= nil, "the kind of line ends")
end

local function try_seed(seed)
  math.randomseed(seed)
  local model = {}
  for i = 1, 5 do
    local kind = pick { "place", "section" }
    model[i] = { kind = kind, keys = makers[kind]() }
  end
  local texts = { (write_scene(model)) }
  local doc = kit.open(texts[1])
  local seen = { place = 0, section = 0 }
  for _, thing in ipairs(model) do
    seen[thing.kind] = seen[thing.kind] + 1
    thing.key = doc:things(thing.kind)[seen[thing.kind]].key
  end

  for _ = 1, EDITS do
    local index = random(#model)
    local thing, manner = model[index], nil
    assert(doc:edit("Edit", function(edit)
      thing.found = doc:find(thing.key)
      if random(10) == 1 then
        thing = { kind = thing.kind, keys = makers[thing.kind]() }
        thing.key = edit:add(thing.kind, thing.keys).key
        table.insert(model, thing)
      elseif random(15) == 1 and #model > 1 then
        edit:delete(table.remove(model, index).found)
        manner = "removal"
      else
        for _ = 1, random(4) == 1 and 3 or 1 do
          local done = changes[thing.kind][pick(NAMES[thing.kind])](edit, thing) or "addition"
          manner = (not manner or manner == done or done == "removal") and done
            or manner == "removal" and manner
            or "mix"
        end
      end
    end))
    for _, each in ipairs(model) do
      check.equal(assert(doc:find(each.key), "a thing is lost").keys, each.keys, "a thing's keys")
    end
    check.equal(#doc:things "place" + #doc:things "section", #model)
    local text = kit.read()
    check_bytes(texts[#texts], text, thing, manner)
    texts[#texts + 1] = text ~= texts[#texts] and text or nil
  end

  for i = #texts - 1, 1, -1 do
    assert(doc:undo())
    kit.same(kit.read(), texts[i])
  end
end

check.test("an edit changes its value and nothing else, and undo restores every byte", function()
  for seed = 1, SEEDS do
    local is_sound, fault = xpcall(try_seed, debug.traceback, seed)
    assert(is_sound, ("with seed %d, in\n%s\n%s"):format(seed, kit.read(), fault))
  end
end)

local function random_lines(count)
  local lines = {}
  for i = 1, count do
    lines[i] = pick { "a\n", "b b\n", "c = 1\r\n", "\n", "c = 12\n", "d" }
  end
  return table.concat(lines)
end

check.test("the patch between two texts leads from one to the other, and its inverse back", function()
  math.randomseed(1)
  for round = 1, 500 do
    local old, new = random_lines(random(0, 12)), random_lines(round == 1 and 600 or random(0, 12))
    local splices = patch.between(old, new)
    check.equal(patch.apply(old, splices), new)
    check.equal(patch.apply(new, patch.invert(splices)), old)
  end
end)

check.test("two patches that do not clash give one text in either order", function()
  math.randomseed(2)
  local merged = 0
  for _ = 1, 500 do
    local head, middle, tail = random_lines(random(0, 4)), "-- stays\n", random_lines(random(0, 4))
    local new_head, new_tail = random_lines(random(0, 4)), random_lines(random(0, 4))
    local base = head .. middle .. tail
    local mine = { { at = 1, old = head, new = new_head } }
    local theirs = patch.between(base, head .. middle .. new_tail)
    local rebased = patch.rebase(mine, theirs)
    if rebased then
      merged = merged + 1
      check.equal(patch.apply(patch.apply(base, theirs), rebased), new_head .. middle .. new_tail)
    end
  end
  assert(merged > 400, merged)
end)
