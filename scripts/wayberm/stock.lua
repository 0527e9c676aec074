-- The stock library. Each part is named "stock:NAME" and refers to the others by name, so a mod can override any of
-- them. A part is made when it is first used: a scene pays only for what it shows.
local wb = require "wayberm"

---Defines the specs that some modules return. A spec that takes work to write is a function that gives it.
---@param title string
---@param make fun(spec: table): any
---@param ... string the modules, below wayberm.stock
---@return table # the parts by their short names, overrides included
local function shelf(title, make, ...)
  local names, places = {}, {}
  for _, module in ipairs { ... } do
    for name, spec in pairs(require("wayberm.stock." .. module)) do
      names[#names + 1] = name
      wb.define("stock:" .. name, function()
        local keys = type(spec) == "function" and spec() or spec
        keys.name = name
        return make(keys)
      end)
    end
  end
  table.sort(names)
  for place, name in ipairs(names) do
    places[name] = place
  end

  local function get(_, name)
    if type(name) ~= "string" then
      return nil
    end
    local part = wb.get("stock:" .. name)
    return places[name] and part or error(("stock:%s is not among the %s"):format(name, title), 2)
  end
  local function after(self, name)
    local following = names[(places[name] or 0) + 1]
    return following, following and self[following]
  end
  return setmetatable({}, {
    __index = get,
    __pairs = function(self)
      return after, self, nil
    end,
  })
end

---@class wayberm.Stock
---@field materials table<string, wayberm.Material>
---@field models table<string, wayberm.Model>
---@field sections table<string, wayberm.Section>
---@field profiles table<string, wayberm.Profile>
---@field junction_styles table<string, wayberm.JunctionStyle>
local stock = {
  materials = shelf("materials", wb.material, "materials"),
  models = shelf("models", wb.model, "nature", "furniture", "signs", "signals", "buildings", "cars", "people"),
  sections = shelf("sections", wb.section, "lanes", "borders", "gym"),
  profiles = shelf("profiles", wb.profile, "profiles"),
  junction_styles = shelf("junction styles", wb.junction_style, "junction_styles"),
}

return stock
