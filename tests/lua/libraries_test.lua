-- Lua's own libraries behave in the sandbox as its manual says.
local check = require "check"
local wb = require "wayberm"
local test, fails = check.test, check.fails

test("nothing reaches the system or the insides of functions", function()
  assert(not (package or os.execute or os.exit or os.getenv or os.remove or io.popen or io.output or io.read))
  assert(not (string.dump or ("").dump or debug.sethook or debug.getinfo or debug.getregistry))
  assert(require "os" == os and require "debug" == debug and not pcall(require, "package"))
  assert(os.clock() >= 0 and debug.traceback("x"):find "libraries_test")
end)

test("math.random follows the world's seed", function()
  local function first(seed)
    wb.world { seed = seed }
    return math.random(1 << 50)
  end
  assert(first(1) == first(1) and first(1) ~= first(2))
end)

test("load takes text and an environment", function()
  check.equal(load("return x", "chunk", "bt", { x = 3 })(), 3)
  check.equal(load "return type"(), type)
end)

test("coroutines pass values both ways", function()
  local co = coroutine.create(function(a, b)
    return coroutine.yield(a + b, nil)
  end)
  check.equal(table.pack(coroutine.resume(co, 1, 2)), { true, 3, n = 3 })
  check.equal({ coroutine.resume(co, "a", "b") }, { true, "a", "b" })
  check.equal({ coroutine.resume(co) }, { false, "cannot resume dead coroutine" })
  check.equal({ coroutine.resume((coroutine.running())) }, { false, "cannot resume non-suspended coroutine" })
  fails(function() coroutine.close((coroutine.running())) end, "running")
  fails(function() coroutine.resume(1) end, "expected, got number")
end)

test("a coroutine's variables are closed when it fails or is closed", function()
  local closed = 0
  local function body(action)
    local _ <close> = setmetatable({}, { __close = function() closed = closed + 1 end })
    action "fault"
  end
  local wrapped = coroutine.wrap(body)
  fails(function() wrapped(error) end, "fault")
  fails(wrapped, "dead coroutine")
  local waiting, failed = coroutine.create(body), coroutine.create(body)
  coroutine.resume(waiting, coroutine.yield)
  local _, message = coroutine.resume(failed, error)
  check.equal({ coroutine.close(waiting), coroutine.close(failed) }, { true, false, message })
  check.equal({ closed, coroutine.status(waiting) }, { 3, "dead" })
end)

test("xpcall hands on arguments and errors, and lets a coroutine yield", function()
  check.equal({ xpcall(error, string.upper, "fault", 0) }, { false, "FAULT" })
  local go = coroutine.wrap(function() return xpcall(coroutine.yield, print, 1) end)
  check.equal({ go(), go(2) }, { 1, true, 2 })
end)

test("a finalizer runs once, with its table", function()
  local seen = {}
  local metatable = { __gc = function(object) seen[#seen + 1] = object.name end }
  local kept = setmetatable({ name = "kept" }, metatable)
  setmetatable(setmetatable({ name = "dropped" }, metatable), metatable)
  setmetatable({}, { __gc = error })
  collectgarbage()
  collectgarbage()
  check.equal(seen, { "dropped" })
  assert(getmetatable(kept) == metatable and metatable.__gc)
  fails(function() setmetatable(setmetatable({}, { __metatable = 1 }), metatable) end, "protected")
end)

test("long lists are shifted, moved and sorted", function()
  local count, list = 70000, {}
  for i = 1, count do
    list[i] = i
  end
  table.insert(list, 2, -1)
  check.equal({ #list, list[1], list[2], list[3], list[count + 1] }, { count + 1, 1, -1, 2, count })
  check.equal({ table.remove(list, 1), #list, list[1], list[count] }, { 1, count, -1, count })
  check.equal(table.remove(list, count + 1), nil)
  fails(function() table.insert(list, count + 2, 0) end, "out of bounds")
  fails(function() table.remove(list, 0) end, "out of bounds")
  table.move(list, 1, count, 3)
  check.equal({ list[3], list[4], list[count + 2] }, { -1, 2, count })
  table.sort(list)
  check.equal({ list[1], list[2], list[3], list[4], list[5] }, { -1, -1, 2, 2, 3 })
  check.equal(#table.move(list, 3, count + 2, 1, {}), count)
end)

test("long searches give Lua's results", function()
  local text = ("key = value; "):rep(2000)
  check.equal({ text:find("(%w+)%s*=%s*(%w+)", -13) }, { #text - 12, #text - 2, "key", "value" })
  check.equal(select(2, text:gsub("%s*;%s*", ",")), 2000)
  check.equal(text:match("%s*x+", #text + 5), nil)
  fails(function() return text:find "%w*%s*[" end, "malformed pattern")
  check.equal({ (""):rep(1 << 60), ("ab"):rep(5, "-"), ("ab"):rep(0) }, { "", "ab-ab-ab-ab-ab", "" })
end)
