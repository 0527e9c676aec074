-- Checks that the #include lines of the given files point the way the architecture does.

local function set(words)
  local members = {}
  for word in words:gmatch("%S+") do
    members[word] = true
  end
  return members
end

local ground = " base jobs registry"
local world = " world network road terrain field" .. ground

-- The rooms whose own headers each room of the core may include.
local below = {
  base = set "base",
  jobs = set "jobs base",
  registry = set(ground),
  field = set("field" .. ground),
  terrain = set("terrain field" .. ground),
  road = set("road" .. ground),
  network = set("network road" .. ground),
  world = set(world),
  scene = set("scene" .. world),
  render = set("render scene" .. world),
  io = set("io scene" .. world),
}

local hosts = " player embed samples"

-- Headers that only some rooms may know.
local reserved = {
  { "wayberm/lua%.h wayberm/play%.h lua%.h lauxlib%.h lualib%.h", set("include bindings" .. hosts) },
  { "wayberm/render%.h", set("render" .. hosts) },
  { "wayberm/export%.h wayberm/assets%.h wayberm/heightmap%.h wayberm/osm%.h", set("io bindings" .. hosts) },
  { "glad/ cglm/", set "render" },
  { "GL/ EGL/", set "render embed" },
  { "GLFW/", set "player" },
  { "assimp/ expat%.h png%.h", set "io" },
  { "jansson%.h", set "io player" },
  { "unistd%.h fcntl%.h dirent%.h sys/ signal%.h", set("base" .. hosts) },
}

local function exists(path)
  local file = io.open(path)
  return file ~= nil and file:close()
end

local function fault_of(path, header, quoted)
  local room = path:match("^core/(%w+)/") or path:match("^samples/(%w+)/") or path:match("^(%w+)/")
  for _, rule in ipairs(reserved) do
    for pattern in rule[1]:gmatch("%S+") do
      if header:find("^" .. pattern) and not rule[2][room] then
        return ("%s may not know %s"):format(room, header)
      end
    end
  end
  if header:find("..", 1, true) then
    return "a header is named from its library's root, never through .."
  end
  local other = header:match("^(%w+)/")
  if quoted and below[other] and exists("core/" .. header) and not (below[room] or {})[other] then
    return ("%s may not include the inside of %s"):format(room, other)
  end
end

local sound = true
for _, path in ipairs(arg) do
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    local opening, header = line:match('^#%s*include%s*([<"])(.-)[>"]')
    local fault = header and fault_of(path, header, opening == '"')
    if fault then
      print(("%s:%d: %s"):format(path, number, fault))
      sound = false
    end
  end
end
os.exit(sound)
