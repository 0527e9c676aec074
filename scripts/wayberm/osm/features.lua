-- Builds what a map has besides its car roads. Each kind is a module in features/, whose tables say how it looks.
--
-- An import goes through all the kinds in each of these steps. Edits and queries never alternate within one, since a
-- query builds all the edits before it.
--
--   find      lists the features, from the map alone
--   profiles  has ways laid out among the roads, which gives them bridges and tunnels; or with false, drops roads
--   shape     adds to the terrain and its water, before any road has a height
--   connect   adds roads that join those of the map
--   build     adds models and paint
local Site = require "wayberm.osm.features.site"
local wb = require "wayberm"

---@class wayberm.osm.Kind
---@field find fun(site: wayberm.Site): wayberm.Feature[]
---@field profiles? fun(site: wayberm.Site, found: wayberm.Feature[], by_way: table<integer, wayberm.AnyProfile|false>)
---@field shape? fun(site: wayberm.Site, features: wayberm.Feature[])
---@field connect? fun(site: wayberm.Site, features: wayberm.Feature[])
---@field build? fun(site: wayberm.Site, features: wayberm.Feature[])

local features = {}

---In the order of building.
---@type string[]
features.order = { "water", "land_cover", "parking", "rails", "paths", "buildings", "trees" }

---@type table<string, wayberm.osm.Kind>
features.kinds = {}
for _, name in ipairs(features.order) do
  features.kinds[name] = require("wayberm.osm.features." .. name)
end

---A table names the kinds that it wants, or if it names none, those that it does not.
local function choice_of(asked, name)
  if asked == true then
    return true
  end
  for _, choice in pairs(asked) do
    if choice then
      return asked[name]
    end
  end
  return next(asked) ~= nil and asked[name] == nil
end

local function kind_with(kind, build_one)
  return {
    find = kind.find,
    build = function(site, found)
      for _, feature in ipairs(found) do
        build_one(feature, site)
      end
    end,
  }
end

local function run_step(site, chosen, step)
  for _, each in ipairs(chosen) do
    if each.kind[step] then
      site.kind = each.name
      wb.progress("building the " .. each.name:gsub("_", " "))
      each.kind[step](site, each.found)
    end
  end
  site:apply()
end

---Called by world:import before it lays out the roads.
---@param keys wayberm.osm.SiteKeys
---@param asked true|wayberm.FeatureKeys
---@param choose fun(tags: wayberm.Tags, way: wayberm.Way): wayberm.AnyProfile?
---@return fun(tags: wayberm.Tags, way: wayberm.Way): wayberm.AnyProfile? choose
---@return fun(roads: wayberm.Road[], tags: wayberm.Tags[]): table<string, any[]> finish
function features.prepare(keys, asked, choose)
  local site, chosen = Site.new(keys), {}
  for _, name in ipairs(features.order) do
    local choice, kind = choice_of(asked, name), features.kinds[name]
    if choice then
      kind = choice == true and kind or kind_with(kind, choice)
      chosen[#chosen + 1] = { name = name, kind = kind, found = kind.find(site) }
      site.built[name] = {}
    end
  end
  local profiles = {}
  for _, each in ipairs(chosen) do
    if each.kind.profiles then
      each.kind.profiles(site, each.found, profiles)
    end
  end

  local function choose_with_features(tags, way)
    local own, profile = profiles[way.id], choose(tags, way)
    profile = own ~= false and (profile or own) or nil
    site.is_road[way.id] = profile and true
    return profile
  end

  local function finish(roads, tags)
    for i, road in ipairs(roads) do
      site.tags[road] = tags[i]
    end
    for _, step in ipairs { "shape", "connect", "build" } do
      run_step(site, chosen, step)
    end
    for i = #roads, 1, -1 do
      if site.dropped[roads[i]] then
        table.remove(roads, i)
        table.remove(tags, i)
      end
    end
    wb.progress()
    site:report()
    return site.built
  end

  return choose_with_features, finish
end

return features
