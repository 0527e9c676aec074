-- Holds scripts/types/ to the bindings. The files in examples/ map each class to how the bindings show its keys:
--
--   takes = function(keys) end   hands `keys` to the bindings as such a table
--   is = value                   a userdata, or a table of functions
--   gives = { result, ... }      tables that between them have every key
--   word = function(word) end    for an alias of words: hands one to the bindings
--
-- trusted
local check = require "check"

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

local function list_files(folder, ending)
  local command = package.config:sub(1, 1) == "/" and "ls " .. folder or "dir /b " .. folder:gsub("/", "\\")
  local listing <close> = assert(io.popen(command))
  local names = {}
  for name in listing:lines() do
    names[#names + 1] = name:sub(-#ending) == ending and name or nil
  end
  return names
end

local classes, is_parent = {}, {}

local function class_named(name)
  classes[name] = classes[name] or { keys = {}, parents = {} }
  return classes[name]
end

local function parse(text)
  local current, by_variable = nil, {}
  for line in text:gmatch("[^\n]+") do
    local name, parents = line:gsub("%(exact%) ", ""):match("^%-%-%-@class ([%w_.]+):?(.*)")
    local alias = line:match("^%-%-%-@alias ([%w_.]+)$")
    local key = line:match("^%-%-%-@field ([%w_]+)") or line:match('^%-%-%-| "(.-)"')
    local variable = line:match("^local ([%w_]+) = {}")
    local owner, method = line:match("^function ([%w_]+)[.:]([%w_]+)")
    if name or alias then
      current = class_named(name or alias)
      for parent in (parents or ""):gmatch("[%w_.]+") do
        current.parents[parent], is_parent[parent] = true, true
      end
    elseif key then
      current.keys[key] = true
    elseif variable then
      by_variable[variable] = current
    elseif owner then
      assert(by_variable[owner], line).keys[method] = true
    end
  end
end

local function defined_keys(name, keys)
  local class = assert(classes[name], name .. " is not defined")
  for key in pairs(class.keys) do
    keys[key] = true
  end
  for parent in pairs(class.parents) do
    defined_keys(parent, keys)
  end
  return keys
end

local function set_of(text, pattern)
  local set = {}
  for word in text:gmatch(pattern) do
    set[word] = true
  end
  return set
end

-- The bindings list their keys when they meet one that is like none of them.
local stranger = ("?"):rep(40)

local function keys_in_error(run)
  return set_of(check.fails(run, "the keys are: "):match("the keys are: ([^\n]*)"), "[%w_]+")
end

local function keys_of_tables(tables)
  local keys = {}
  for _, each in ipairs(tables) do
    for key in pairs(each) do
      keys[key] = true
    end
  end
  return keys
end

local bound_keys = {
  takes = function(run)
    return keys_in_error(function() run { [stranger] = 1 } end)
  end,
  is = function(value)
    return type(value) == "table" and keys_of_tables { value } or keys_in_error(function() return value[stranger] end)
  end,
  gives = keys_of_tables,
  word = function(run)
    return set_of(check.fails(function() run(stranger) end):match("must be (.*), got"), '"(.-)"')
  end,
}

local function assert_none_missing(from, keys, complaint)
  local missing = {}
  for key in pairs(keys) do
    missing[#missing + 1] = not from[key] and key or nil
  end
  table.sort(missing)
  assert(#missing == 0, complaint .. table.concat(missing, ", "))
end

local examples = {}
for _, file in ipairs(list_files("scripts/types", ".lua")) do
  parse(read("scripts/types/" .. file))
end
for _, file in ipairs(list_files("tests/lua/examples", ".lua")) do
  for name, example in pairs(require("examples." .. file:sub(1, -5))) do
    assert(not examples[name], name .. " has two examples")
    examples[name] = example
  end
end

for name, example in pairs(examples) do
  check.test(name .. " has the keys of the bindings", function()
    assert(next(example), "the example is empty")
    local defined = defined_keys(name, {})
    for way, shown in pairs(example) do
      local bound = bound_keys[way](shown)
      assert_none_missing(defined, bound, "the definitions lack: ")
      assert_none_missing(bound, defined, "the bindings lack: ")
    end
  end)
end

check.test("each class has an example, or is part of one that has", function()
  local covered = keys_of_tables { examples, is_parent }
  assert_none_missing(covered, classes, "there is no example of: ")
end)

check.test("the manual names every key", function()
  local named = {}
  for _, page in ipairs(list_files("docs", ".md")) do
    for code in read("docs/" .. page):gsub("```.-```", ""):gmatch("`(.-)`") do
      named[#named + 1] = set_of(code, "[%w_]+")
    end
  end
  local keys = {}
  for name in pairs(classes) do
    defined_keys(name, keys)
  end
  assert_none_missing(keys_of_tables(named), keys, "docs/ does not name: ")
end)
