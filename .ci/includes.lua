-- Checks that the #include lines of the given files point the way the architecture does.

local function set(words)
  local members = {}
  for word in words:gmatch("%S+") do
    members[word] = true
  end
  return members
end

-- The rooms that each room stands on directly. It may include those, and whatever they may.
local arrows = {
  base = "",
  jobs = "base",
  registry = "jobs geometry",
  geometry = "base",
  field = "registry",
  pattern = "field",
  terrain = "field geometry",
  road = "registry geometry",
  ["road/section"] = "road",
  ["road/strips"] = "road/section",
  ["road/alignment"] = "road/strips",
  ["road/layout"] = "road/alignment",
  ["road/sweep"] = "road/alignment",
  ["road/ramp"] = "road/alignment",
  network = "road/sweep",
  junction = "network",
  lanes = "network",
  structures = "network terrain",
  world = "structures junction lanes road/ramp",
  scene = "world",
  render = "scene pattern",
  io = "world pattern",
}

local function may_include(room, other)
  for below in (arrows[room] or ""):gmatch("%S+") do
    if may_include(below, other) then
      return true
    end
  end
  return room == other
end

local hosts = " player embed samples"

-- Headers that only some rooms may know.
local reserved = {
  { "wayberm/lua%.h wayberm/play%.h lua%.h lauxlib%.h lualib%.h", set("include bindings" .. hosts) },
  { "wayberm/render%.h", set("render" .. hosts) },
  { "wayberm/export%.h wayberm/assets%.h wayberm/heightmap%.h wayberm/osm%.h", set("io bindings" .. hosts) },
  { "glad/ cglm/", set "render" },
  { "GL/ EGL/", set "render embed" },
  { "GLFW/", set "player" },
  { "assimp/ expat%.h png%.h archive%.h archive_entry%.h tiffio%.h zlib%.h", set "io" },
  { "jansson%.h", set "io player" },
  { "setjmp%.h", set "base io" },
  { "unistd%.h fcntl%.h dirent%.h sys/ signal%.h locale%.h io%.h", set "base embed" },
  { "windows%.h", set "base render" },
}

-- The private headers that the bindings and the command may include.
local lent = set "base/c_library.h base/process.h base/sanitizer.h"

local function exists(path)
  local file = io.open(path)
  return file ~= nil and file:close()
end

-- The deepest folder of a path that is a room.
local function room_in(path)
  local outer, inner = path:match("^(%w+)/"), path:match("^(%w+/%w+)/")
  -- Exact geometry is one of the ways to lay an alignment.
  inner = inner == "road/exact" and "road/alignment" or inner
  return arrows[inner] and inner or outer
end

local function fault_of(path, header, quoted)
  local room = room_in(path:match("^core/(.*)") or path:match("^samples/(%w+/)") or path)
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
  local other = room_in(header)
  if quoted and not lent[header] and arrows[other] and exists("core/" .. header) and not may_include(room, other) then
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
