-- Prints one line for each case. plain_lua_test.c compares those of plain Lua with those of a script.

local function show(value)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\n", "n"))
  end
  return io.type(value) or math.type(value) and tostring(value) or type(value) == "boolean" and tostring(value)
    or type(value)
end

local function show_all(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = show(words[i])
  end
  return table.concat(words, ", ")
end

local function closer(close)
  return setmetatable({}, { __close = close })
end

-- A list whose length comes from a metamethod, which the sandbox treats as if it were long. It notes each access.
local function spy(length)
  local log = {}
  return setmetatable({}, {
    __len = function() log[#log + 1] = "#" return length end,
    __index = function(_, i) log[#log + 1] = "get " .. i return i * 7 % 5 end,
    __newindex = function(_, i, value) log[#log + 1] = "set " .. i .. " " .. show(value) end,
  }), function() return table.concat(log, "; ") end
end

local function range(count)
  local list = {}
  for i = 1, count do
    list[i] = i
  end
  return list
end

-- The frames of a traceback that lie in the case.
local function own_frames(text)
  return text:match "^(.-)\n[^\n]*xpcall"
end

local env = setmetatable({ all = show_all, closer = closer, spy = spy, range = range, own_frames = own_frames },
  { __index = _G })

local cases = [==[
return all(print()), all(print(1, 1.0, nil, "a", setmetatable({}, { __tostring = function() return "b" end })))
print(setmetatable({}, { __tostring = function() return {} end }))
return io.write() == io.stdout, io.write "" == io.stdout, io.stdout:write "" == io.stdout, all(io.stderr:write "")
io.write(1, " ", 1.0, " ", 2 ^ 53, " ", -0.0, " ", 0.1, " ", 1 / 0, " ", math.mininteger):write(" ", 2.0, "\27[0m ")
io.write("before ", {})
io.write(nil)
io.stdout:write("before ", true)
io.stdout.write "text"
return all(io.stdout:close())
return all(io.open "data.txt":write "x")
local file = io.open "data.txt" file:close() file:write "x"

return all(io.open "missing.txt")
return all(io.open "data.txt/inner")
return all(io.open "")
return all(io.open("data.txt", "rb")), all(io.open("data.txt", nil))
io.open("data.txt", "x")
io.open("data.txt", "")
io.open("data.txt", "rw")
io.open("data.txt", "rb+")
io.open("data.txt", {})
io.open()
io.open({}, {})
return all(io.open "data.txt":read("n", "n", "L", 3, 0, "a", "a", "l"))
return all(io.open "empty.txt":read "a"), all(io.open "empty.txt":read()), all(io.open "empty.txt":seek "end")
local file = io.open "data.txt" return file:seek("set", 6), file:read(), file:seek(), file:seek("end", -2), file:read()
local file = io.open "data.txt" return all(file:close()), io.type(file), tostring(file)
local kept do local file <close> = io.open "data.txt" kept = file end return io.type(kept)

return all(io.lines "data.txt")
local step, _, _, file = io.lines "data.txt" while step() do end return io.type(file), all(pcall(step))
local step, a, b, file = io.lines "data.txt" for _ in step, a, b, file do break end return io.type(file)
return all(io.lines("data.txt", "n", 1, "L")())
for _ in io.lines("data.txt", "x") do end
io.lines "missing.txt"
io.lines {}

return all(loadfile "missing.lua")
return all(loadfile "broken.lua")
return all(loadfile "values.lua"), all(loadfile("values.lua", "t", { x = 3, select = select })(1, 2))
return all(loadfile("values.lua", "b"))
return all(pcall(loadfile("values.lua", nil, nil)))
loadfile {}
loadfile("values.lua", {})
return all(dofile "values.lua"), all(dofile("values.lua", 1, 2))
dofile "missing.lua"
dofile "broken.lua"
dofile "raises.lua"
local go = coroutine.wrap(function() return dofile "yields.lua" end) return all(go()), all(go(2, 3))
return all((require "values")), require "string" == string, require "_G" == _G
return (select(2, pcall(require, "raises")):match "raises.lua.*")

return load "return 1"(), load("return x", "n", "t", { x = 2 })(), load("return 3", nil, "bt")(), all(load "x =")
return all(load("return 1", "n", "b")), all(pcall(load("return x", "=n", nil, nil)))
local parts = { "return ", "4" } return load(function() return table.remove(parts, 1) end)()
return all(load(function() return {} end))
load()
load(nil)
load("", "", {})

local go = coroutine.wrap(function() end) go() go()
coroutine.wrap(function() error "inner" end)()
coroutine.wrap(function() error("bare", 0) end)()
coroutine.wrap(function() coroutine.wrap(function() error "deep" end)() end)()
coroutine.wrap(function() error(7) end)()
coroutine.wrap(function() error {} end)()
coroutine.wrap(error)()
local go = coroutine.wrap(error) pcall(go, "first") go()
local go go = coroutine.wrap(function() go() end) go()
coroutine.wrap(function() local _ <close> = closer(function() error "second" end) error "first" end)()
local seen pcall(coroutine.wrap(function() local _ <close> = closer(function(_, e) seen = e end) x.y() end)) return seen
local go = coroutine.wrap(function(...) return coroutine.yield(...) end) return all(go(1, nil)), all(go(nil, 2, nil))
coroutine.wrap(1)
local co = coroutine.create(coroutine.yield) return all(coroutine.resume(co, 1, nil)), all(coroutine.resume(co))
local co = coroutine.create(math.abs) coroutine.resume(co, 1) return all(coroutine.resume(co, 1, 2))
local co = coroutine.create(error) return all(coroutine.resume(co, "x")), all(coroutine.resume(co, 1))
return all(coroutine.resume(coroutine.running(), 1, 2))
local outer = coroutine.running() return coroutine.wrap(function() return all(coroutine.resume(outer, 1)) end)()
local co = coroutine.create(function() error "x" end) coroutine.resume(co) return debug.traceback(co)
coroutine.resume(1)
coroutine.resume()
local co = coroutine.create(print) return all(coroutine.close(co)), coroutine.status(co), all(coroutine.close(co))
local co = coroutine.create(error) coroutine.resume(co, "x") return all(coroutine.close(co)), all(coroutine.close(co))
local co = coroutine.create(function() local _ <close> = closer(function() error "x" end) coroutine.yield() end) \
  coroutine.resume(co) return all(coroutine.close(co))
coroutine.close(coroutine.running())
coroutine.close {}

return all(xpcall(function(...) return ... end, print, 1, nil))
return all(xpcall(error, function(...) return select("#", ...), 2 end, "x"))
return own_frames(select(2, xpcall(function() error "x" end, debug.traceback)))
return own_frames(select(2, xpcall(function() error "x" end, function(e) return (debug.traceback(e, 2)) end)))
return all(xpcall(function() x.y() end, function() return select(2, pcall(error, "at", 3)) end))
local go = coroutine.wrap(function() return xpcall(function() error(coroutine.yield(), 0) end, string.upper) end) \
  go() return all(go "x")
return (xpcall(error, error))
xpcall(print)
xpcall(print, 1)

local object, meta = {}, { __gc = type } \
  return setmetatable(object, meta, 1) == object, getmetatable(object) == meta, meta.__gc == type
local order = {} for i = 1, 3 do setmetatable({}, { __gc = function() order[#order + 1] = i end }) end \
  collectgarbage() return table.concat(order, " ")
local calls = 0 \
  setmetatable({}, { __gc = function(self) calls = calls + 1 setmetatable(self, calls < 2 and getmetatable(self) \
  or nil) end }) for _ = 1, 4 do collectgarbage() end return calls
local meta, ran = {} setmetatable({}, meta) meta.__gc = function() ran = true end collectgarbage() return ran
local closed setmetatable({}, { __gc = function() local _ <close> = closer(function() closed = true end) x() end }) \
  collectgarbage() return closed
setmetatable(setmetatable({}, { __metatable = 1 }), { __gc = type })
setmetatable({}, 1)
setmetatable(1, {})
setmetatable {}

return all(("abc"):find("b", -2)), all(("a.c"):find(".", 1, true)), all(("abc"):find("", 9)), all(string.find(123, 2))
return all(("x"):rep(9000):find "(x-)y?$"):len(), all(("a b"):rep(3000):gsub("%s+", "", 2)):len()
return all(("a b c"):gmatch("%a", 2)()), all(("k=v"):match "(%w)=()"), all(("abc"):gsub("b", { b = 1 }))
string.find()
string.find({}, {}, {})
string.find("a", "a", 1.5)
string.match({}, "a", {})
string.gmatch("a", nil, {})
string.gsub("a", "a", true, {})
string.gsub("a", "a", "%2")
local _ = ("x"):rep(9000):find "x*x*["
local _ = ("a"):find()
return ("ab"):rep(3, ","), ("ab"):rep(0), ("ab"):rep(-1), (""):rep(3, "-"), string.rep(1, 2.0), ("ab"):rep(1, "-")
string.rep("x", 1.5)
string.rep("x", 1 << 62, "yyyy")
string.rep("x", 2, {})

local list, log = spy(3) return all(table.insert(list, 2, "x")), log()
local list, log = spy(3) return all(table.insert(list, 4, "x")), all(table.insert(list, "y")), log()
table.insert(spy(3), 5, "x")
table.insert(spy(3), 0, "x")
table.insert(spy(3), 1.5, "x")
table.insert(spy(3), 1, 2, 3)
table.insert(spy "long", 1, 2)
local list, log = spy(3) return all(table.remove(list, 1)), all(table.remove(list, 4)), all(table.remove(list)), log()
local list, log = spy(0) return all(table.remove(list, 0)), log()
return (select(2, pcall(table.remove, spy(3), 5)):match "%(.*")
local list = range(70000) table.insert(list, 2, 0) return table.remove(list, 1), #list, list[1], list[2], list[70000]
local list = range(70000) return table.move(list, 1, 70000, 3) == list, list[2], list[3], list[70002]
local list = range(70000) table.move(list, 3, 70000, 1) return list[1], list[69998], #table.move(list, 1, 70000, 1, {})
table.move(1, 1, 70000, 1)
table.move({}, 1, 70000, 1, "text")
table.move({}, -1, math.maxinteger, 1)
table.move({}, 1, 70000, math.maxinteger)
local list, log = spy(4) return all(table.sort(list)), log()
local list = range(70000) list[9] = {} table.sort(list)
table.sort(spy(4), 1)
table.sort()
]==]

for case in cases:gsub("\\\n", ""):gmatch "[^\n]+" do
  io.write(case, " --> ")
  print(show_all(pcall(assert(load(case, "=case", "t", env)))))
end
print "the end"
