-- Holds the README and docs/ to the tree: their links, pictures, file names and C names, and the table of contents.
--
-- trusted
local check = require "check"

local CONTENTS = "docs/README.md"
local SOURCE_ENDINGS = { c = true, h = true, lua = true, md = true, glsl = true, cmake = true, sh = true, gd = true }

-- Names that start with one of these are not in the tree: they are made by a build, lie in a package, or are a user's.
local NOT_IN_THE_TREE = {
  "build/", "bin/", "include/lua/", "lib/", "licences/", "share/", "godot/addons/", "addons/", ".wayberm/", "mods/",
  "main.lua", "mod.lua", "profiles.lua", "hills.lua", "Road.lua", "util.lua", "walls.lua", "gdextension_interface.h",
}

local function read(path)
  local file <close> = assert(io.open(path))
  return file:read("a")
end

-- `tree` has each path from the root, and `tails` each of its ends: "a/b.c" gives "b.c" too.
local tree, tails, pages = {}, {}, {}
local listing <close> = assert(io.popen "find . -name .git -prune -o -path ./build -prune -o -print")
for line in listing:lines() do
  local path = line:sub(3)
  tree[path] = true
  for start in ("/" .. path):gmatch "()/" do
    tails[path:sub(start)] = true
  end
  if path == "README.md" or path:find "^docs/[^/]+%.md$" then
    local text = read(path)
    pages[#pages + 1] = { path = path, text = text, prose = text:gsub("```.-```", "") }
  end
end
table.sort(pages, function(a, b)
  return a.path < b.path
end)

-- As GitHub makes them from headings.
local function anchors_of(path)
  local anchors = {}
  for heading in ("\n" .. read(path):gsub("```.-```", "")):gmatch "\n#+ ([^\n]+)" do
    anchors[heading:lower():gsub("%]%b()", ""):gsub("[^%w_ -]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

local function resolve(page, target)
  if target == "" then
    return page.path
  end
  local parts = {}
  for part in (page.path:gsub("[^/]*$", "") .. target):gmatch "[^/]+" do
    if part == ".." then
      table.remove(parts)
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return table.concat(parts, "/")
end

-- Each is { written, path, anchor }. Those to the web are left out.
local function links_of(page)
  local links = {}
  for written in page.prose:gsub("`[^`]*`", ""):gmatch "%]%(([^)]*)%)" do
    if not written:find "^https?://" then
      local target, anchor = written:match "^([^#]*)#?(.*)$"
      links[#links + 1] = { written = written, path = resolve(page, target), anchor = anchor }
    end
  end
  return links
end

local function paths_linked_from(sources)
  local linked = {}
  for _, page in ipairs(sources) do
    for _, link in ipairs(links_of(page)) do
      linked[link.path] = true
    end
  end
  return linked
end

-- Calls `inspect(page, complain)` for each page, and fails with all of the complaints.
local function test_pages(promise, inspect)
  check.test(promise, function()
    local complaints = {}
    for _, page in ipairs(pages) do
      inspect(page, function(complaint)
        complaints[#complaints + 1] = page.path .. ": " .. complaint
      end)
    end
    assert(#complaints == 0, "\n" .. table.concat(complaints, "\n"))
  end)
end

test_pages("each link leads to a file, and to a heading that is in it", function(page, complain)
  for _, link in ipairs(links_of(page)) do
    if not tree[link.path] then
      complain("there is no file for " .. link.written)
    elseif link.anchor ~= "" and not anchors_of(link.path)[link.anchor] then
      complain("there is no heading for " .. link.written)
    end
  end
end)

local function names_a_source(word)
  if not word:find "^[%w_.][%w_./-]*$" or word:find "^%.%w+$" or word:find "%u%u" then
    return false
  end
  return SOURCE_ENDINGS[word:match "%.(%w+)$"] or word:find "/$" or tree[word:match "^([^/]+)/"]
end

local function is_elsewhere(page, name)
  for _, start in ipairs(NOT_IN_THE_TREE) do
    if name:sub(1, #start) == start then
      return true
    end
  end
  for example in page.text:gmatch "```.-```" do
    if example:find(name, 1, true) then
      return true
    end
  end
  return false
end

test_pages("each file that is named is in the tree, or is one of the page's examples", function(page, complain)
  for name in page.prose:gmatch "`([^`]*)`" do
    if names_a_source(name) and not tails[name:gsub("^%./", ""):gsub("/$", "")] and not is_elsewhere(page, name) then
      complain("there is no " .. name)
    end
  end
end)

local public_names = {}
for path in pairs(tree) do
  if path:find "^core/include/wayberm/.+%.h$" then
    for name in read(path):gmatch "[%w_]+" do
      public_names[name] = true
    end
  end
end

test_pages("each C name outside the page on the architecture is in a public header", function(page, complain)
  for name in page.text:gmatch "[%w_]+" do
    if name:lower():find "^wbm_." and not public_names[name] and page.path ~= "docs/architecture.md" then
      complain("there is no " .. name)
    end
  end
end)

local in_contents = paths_linked_from { { path = CONTENTS, prose = read(CONTENTS) } }

test_pages("each page is in the table of contents", function(page, complain)
  if not in_contents[page.path] and page.path ~= CONTENTS and page.path ~= "README.md" then
    complain("is not in " .. CONTENTS)
  end
end)

local guides = {}
for name in read(CONTENTS):match("\n## Guides\n(.-)\n## "):gmatch "\n%- %b[]%((.-)%)" do
  guides["docs/" .. name] = true
end
assert(guides["docs/roads.md"], "the contents list no guides")

test_pages("each guide shows a picture", function(page, complain)
  if guides[page.path] and not page.prose:find "!%b[]%(images/" then
    complain "has no picture"
  end
end)

test_pages("a scene that is marked for a picture has that picture on its page", function(page, complain)
  local linked = paths_linked_from { page }
  for name, after in page.text:gmatch "\n<!%-%- picture: ([%w-]+)[^\n]*\n([^\n]*)" do
    if after ~= "```lua" then
      complain("no scene follows the mark of " .. name)
    elseif not linked["docs/images/" .. name .. ".webp"] then
      complain("does not show " .. name)
    end
  end
end)

check.test("each picture is shown on some page", function()
  local linked = paths_linked_from(pages)
  for path in pairs(tree) do
    assert(linked[path] or not path:find "^docs/images/[^/]+%.webp$", "no page shows " .. path)
  end
end)
