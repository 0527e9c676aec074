-- lua5.4 require_first.lua SCRIPTS: the stock interpreter can require any library in SCRIPTS/wayberm first.
local function quoted(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

local count = 0
for path in io.popen("cd " .. quoted(arg[1]) .. " && find wayberm -name '*.lua'"):lines() do
  local program = ([[
    package.path = ""
    local name = %q
    local library = require(name)
    assert(type(library) == "table" or type(library) == "function")
    assert(rawequal(library, require(name)))
    local wb = require "wayberm"
    local road = wb.world {}:road { profile = "stock:street", points = { { 0, 0 }, { 40, 0 } } }
    assert(road.length == 40 and require("wayberm.stock").profiles.street == wb.get "stock:street")
  ]]):format((path:gsub("%.lua$", ""):gsub("/", ".")))
  assert(os.execute(quoted(arg[-1]) .. " -e " .. quoted(program)), path)
  count = count + 1
end
assert(count > 10, "the libraries were not found")
