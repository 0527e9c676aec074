-- The profiles, models and materials that there are to choose from: the scene's, its mods', and the stock library's.
local host = require "editor.host"
local scene = require "editor.scene"
local values = require "editor.document.values"

---The modules of the stock library that hold each kind. Reading their names makes nothing.
local SHELVES = {
  profile = { "profiles" },
  section = { "lanes", "borders" },
  model = { "buildings", "nature", "furniture", "signs", "cars", "people", "signals" },
  material = { "materials" },
}

local catalogue = {}

---A name that `wb.define` gave, or else the thing.
---@alias editor.Choice string|editor.Thing

---@class editor.Shelf
---@field title string
---@field [integer] editor.Choice

local function own_shelf(kind)
  local shelf = { title = "This scene and its mods" }
  for _, name in ipairs(host.names()) do
    -- What a name stands for is known only once that has been made.
    local thing = not name:find "^stock:" and pcall(scene.wb.get, name) and scene.doc:named(name)
    shelf[#shelf + 1] = thing and thing.kind == kind and name or nil
  end
  for _, thing in ipairs(scene.things(kind)) do
    local is_once = not thing.library and thing.count == 1 or not scene.lock(thing)
    shelf[#shelf + 1] = not thing.name and is_once and thing or nil
  end
  return shelf
end

---@param kind "profile"|"section"|"model"|"material"
---@return editor.Shelf[]
function catalogue.shelves(kind)
  return scene.cached("shelves/" .. kind, function()
    local own = own_shelf(kind)
    local shelves = { #own > 0 and own or nil }
    for _, module in ipairs(SHELVES[kind]) do
      local shelf = { title = "Stock " .. module }
      for name in pairs(require("wayberm.stock." .. module)) do
        shelf[#shelf + 1] = "stock:" .. name
      end
      table.sort(shelf)
      shelves[#shelves + 1] = shelf
    end
    return shelves
  end)
end

---@param choice editor.Choice?
---@return string
function catalogue.title(choice)
  if type(choice) == "string" then
    return (choice:gsub("^stock:", ""))
  elseif not (choice and values.is_thing(choice)) then
    return choice and "several" or "none"
  end
  return choice.name and catalogue.title(choice.name) or choice.keys.name or scene.origin(choice)
end

---A choice as the scene's calls take it.
---@param choice editor.Choice
---@return any
function catalogue.value(choice)
  return type(choice) == "string" and choice or choice.value
end

---Where a choice comes from.
---@param choice editor.Choice
---@return string
function catalogue.origin(choice)
  local thing = type(choice) == "string" and scene.doc:named(choice) or choice
  local name = thing.name or type(choice) == "string" and choice or nil
  if name and name:find "^stock:" and not (thing.file and not thing.library) then
    return ("%s, of the stock library"):format(name)
  end
  return thing.file and ("%s, made at %s"):format(name or catalogue.title(thing), scene.origin(thing)) or name
end

---Whether two choices stand for one value.
---@param a editor.Choice?
---@param b editor.Choice?
---@return boolean
function catalogue.is_same(a, b)
  local function name_of(choice)
    return values.is_thing(choice) and choice.name or choice
  end
  return name_of(a) == name_of(b)
end

---A choice that was made before the last reload, or `fallback` if it has gone.
---@param choice editor.Choice
---@param fallback string
---@return editor.Choice
function catalogue.renew(choice, fallback)
  if type(choice) ~= "string" then
    return scene.doc:present(choice) or fallback
  end
  return (choice:find "^stock:" or pcall(scene.wb.get, choice)) and choice or fallback
end

return catalogue
