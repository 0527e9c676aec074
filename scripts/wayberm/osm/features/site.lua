-- What the kinds of feature share during one import: the map's shapes, the ground, and the edits that wait.
local Land = require "wayberm.osm.features.land"
local osm = require "wayberm.osm"
local wb = require "wayberm"

local MOST_NAMED = 3
-- Metres between the samples along an outline.
local SAMPLE_STEP = 12

---@class wayberm.osm.SiteKeys
---@field world wayberm.World
---@field map wayberm.Map
---@field terrain? wayberm.Terrain
---@field warn fun(text: string)

---One element of a map with its shape, which is one of the last three.
---@class wayberm.Feature: wayberm.Element
---@field region? wayberm.Region
---@field points? wayberm.Vec3[] In step with its `nodes`. A way with gaps is a feature for each part.
---@field position? wayberm.Vec3

---@class wayberm.Site
---@field world wayberm.World
---@field map wayberm.Map
---@field land wayberm.osm.Land
---@field warn fun(text: string)
---@field tags table<wayberm.Road, wayberm.Tags>
---@field is_road table<integer, boolean> By a way's id: whether it was laid out among the roads.
---@field dropped table<wayberm.Road, boolean> Roads of the map that are to go again.
---@field built table<string, any[]> The parts of the world that each kind has added.
---@field walls? wayberm.Field The distance to the buildings, up to a few metres.
---@field shore? wayberm.Field The distance to the sea, up to about a hundred metres.
---@field kind string The one at work.
---@field private waiting table[]
---@field private broken table<string, boolean>
---@field private multipolygons? wayberm.Element[]
---@field private outlines table<integer, wayberm.Tags> By the id of an outer way: its relation's tags.
local Site = {}
Site.__index = Site

---@param keys wayberm.osm.SiteKeys
---@return wayberm.Site
function Site.new(keys)
  local site = { world = keys.world, map = keys.map, warn = keys.warn, land = Land.new(keys) }
  site.tags, site.is_road, site.built, site.waiting, site.broken, site.outlines = {}, {}, {}, {}, {}, {}
  site.dropped = {}
  return setmetatable(site, Site)
end

---Whether a tag is there, and does not say no.
---@param value? string
---@return boolean
function Site.is_set(value)
  return value ~= nil and value ~= "no" and value ~= "false" and value ~= "0"
end

---A number from 0 to 1 that depends on a feature and a salt alone.
---@param id integer
---@param salt integer
---@return number
function Site.chance(id, salt)
  local bits = (id + salt * 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  return ((bits ~ bits >> 27) * 0x94d049bb133111eb >> 11) / (1 << 53)
end

---@generic T
---@param list T[]
---@param id integer
---@param salt integer
---@return T
function Site.pick(list, id, salt)
  return list[1 + math.floor(Site.chance(id, salt) * #list)]
end

---Notes an element for the import's one warning.
---@param element wayberm.Element
function Site:skip(element)
  self.broken[("%s %d"):format(element.type, element.id)] = true
end

function Site:report()
  local names = {}
  for name in pairs(self.broken) do
    names[#names + 1] = name
  end
  table.sort(names)
  if names[1] then
    local more = #names > MOST_NAMED and (" and %d more"):format(#names - MOST_NAMED) or ""
    local named = table.concat(names, ", ", 1, math.min(#names, MOST_NAMED))
    self.warn(("missing or broken members were skipped in %s%s"):format(named, more))
  end
end

---An old multipolygon has no tags of its own, and takes those of its outer way. Its courtyards may repeat them.
local function inherited_tags(map, relation)
  for key in pairs(relation.tags) do
    if key ~= "type" and key ~= "source" and key ~= "created_by" and key ~= "name" then
      return relation.tags
    end
  end
  for _, member in ipairs(relation.members) do
    local way = member.role == "outer" and member.type == "way" and map:get("way", member.id)
    if way and next(way.tags) then
      return way.tags
    end
  end
  return relation.tags
end

---@private
function Site:list_multipolygons()
  self.multipolygons = {}
  for relation in self.map:elements("relation", "type") do
    if relation.tags.type == "multipolygon" then
      local own = relation.tags
      relation.tags = inherited_tags(self.map, relation)
      table.insert(self.multipolygons, relation)
      for _, member in ipairs(relation.members) do
        local inner = relation.tags ~= own and member.role == "inner" and self.map:get(member.type, member.id)
        local is_alike = inner and inner.tags.building and inner.tags.building == relation.tags.building
        if member.type == "way" and (member.role == "outer" or is_alike) then
          self.outlines[member.id] = relation.tags
        end
      end
    end
  end
  return self.multipolygons
end

---Gives an element its region, or false if nothing is left of it.
---@private
function Site:enclose(element)
  local broken
  element.region, broken = self.map:region(element.type, element.id)
  if broken > 0 or element.region.area == 0 then
    self:skip(element)
  end
  return element.region.area > 0
end

---The multipolygons and the ways that are areas, of those with any of some keys.
---@param is_wanted fun(tags: wayberm.Tags, is_closed: boolean): any
---@param ... string
---@return wayberm.Feature[]
function Site:areas(is_wanted, ...)
  local found, kept = {}, {}
  for _, relation in ipairs(self.multipolygons or self:list_multipolygons()) do
    local feature = is_wanted(relation.tags, true) and { type = "relation", id = relation.id, tags = relation.tags }
    if feature and self:enclose(feature) then
      feature.members, kept[relation.tags] = relation.members, true
      found[#found + 1] = feature
    end
  end
  for way in self.map:elements("way", ...) do
    local is_closed = way.nodes[1] == way.nodes[#way.nodes]
    if not kept[self.outlines[way.id]] and is_wanted(way.tags, is_closed) and self:enclose(way) then
      found[#found + 1] = way
    end
  end
  return found
end

---The ways that are lines, of those with any of some keys. They are appended to `found`.
---@param found wayberm.Feature[]
---@param is_wanted fun(tags: wayberm.Tags, is_closed: boolean): any
---@param ... string
---@return wayberm.Feature[]
function Site:lines(found, is_wanted, ...)
  for way in self.map:elements("way", ...) do
    local part
    for _, node in ipairs(is_wanted(way.tags, way.nodes[1] == way.nodes[#way.nodes]) and way.nodes or {}) do
      local position = self.map:position(node)
      part = position and (part or { type = "way", id = way.id, tags = way.tags, nodes = {}, points = {} })
      if part then
        part.nodes[#part.nodes + 1], part.points[#part.points + 1] = node, position
        found[#found + 1] = #part.points == 2 and part or nil
      else
        self:skip(way)
      end
    end
  end
  return found
end

---The strips that the map's streets take, as far as they have a point in a field's reach.
---@param width number
---@param is_wanted fun(tags: wayberm.Tags): any
---@param near wayberm.Region[]
---@return wayberm.Region
function Site:streets(width, is_wanted, near)
  local reach, lines = 100, {}
  local distance = wb.field.regions { regions = near, reach = reach }
  for way in self.map:elements("way", "highway") do
    local points, is_near = {}, false
    for _, node in ipairs(osm.highways[way.tags.highway] and is_wanted(way.tags) and way.nodes or {}) do
      local position = self.map:position(node)
      points[#points + 1] = position
      is_near = is_near or position ~= nil and distance:at(position.x, position.z) < reach
    end
    lines[#lines + 1] = is_near and points or nil
  end
  return wb.region { lines = lines, width = width }
end

---The height of the bare terrain, which is quick to ask, since it builds nothing.
---@param x number
---@param z number
---@return number
function Site:height(x, z)
  return self.land.height:at(x, z)
end

---Those along a region's outlines, from the lowest up.
---@param region wayberm.Region
---@return number[]
function Site:heights(region)
  local heights, field = {}, self.land.height
  for _, polygon in ipairs(region:polygons()) do
    local x0, z0 = table.unpack(polygon.outline[#polygon.outline])
    for _, point in ipairs(polygon.outline) do
      local x, z = point[1], point[2]
      local steps = 1 + math.sqrt((x - x0) * (x - x0) + (z - z0) * (z - z0)) // SAMPLE_STEP
      for i = 1, steps do
        heights[#heights + 1] = field:at(x0 + (x - x0) * i / steps, z0 + (z - z0) * i / steps)
      end
      x0, z0 = x, z
    end
  end
  table.sort(heights)
  return heights
end

---Calls a method of the world, such as "place" or "road", once this step's queries are over.
---@param method string
---@param keys table
---@param tags? wayberm.Tags Of a road.
function Site:add(method, keys, tags)
  table.insert(self.waiting, { method = method, keys = keys, tags = tags, kind = self.kind })
end

---Makes the edits that wait.
function Site:apply()
  self.land:apply()
  for road in pairs(self.dropped) do
    road:remove()
  end
  for _, edit in ipairs(self.waiting) do
    local part = self.world[edit.method](self.world, edit.keys)
    table.insert(self.built[edit.kind], part)
    self.tags[part] = edit.tags
  end
  self.waiting = {}
end

return Site
