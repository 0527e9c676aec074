---@meta

---@class wayberm.World
local World = {}

---@alias wayberm.Tags table<string, string>

---Percent: for all ways, for some classes, or for each way. Where it gives none, `wayberm.osm.grades` does.
---@alias wayberm.MaxGrade number|table<string, number>|fun(tags: wayberm.Tags): number?

---One road's part in the heights that are fitted to the terrain for a whole map.
---@alias wayberm.GradeLine userdata

---@class wayberm.Way
---@field id integer
---@field drive_on "left"|"right" The world's.
---@field map wayberm.Map

---@class wayberm.MapWay
---@field id integer
---@field tags wayberm.Tags

---A node that a road passes: one of its ends, or one that has tags, is shared, or starts another way.
---@class wayberm.MapNode
---@field id integer
---@field x number
---@field z number
---@field distance number From the road's start, along the map's own line.
---@field way wayberm.MapWay By which the road goes on, or at its end arrives.
---@field tags? wayberm.Tags

---The roads of a map, before they are added. Its lists are in step, and a road may be appended with its tags.
---@class wayberm.Import
---@field world wayberm.World
---@field map wayberm.Map
---@field roads wayberm.RoadKeys[]
---@field tags wayberm.Tags[]
---@field nodes wayberm.MapNode[][] For each road, the map's nodes along it.
---@field warn fun(text: string)

---True builds a kind as usual. A function is called for each of its features instead.
---@alias wayberm.FeatureChoice boolean|fun(feature: wayberm.Feature, site: wayberm.Site)

---The kinds that are wanted, or if none is, those that are not.
---@class (exact) wayberm.FeatureKeys
---@field buildings? wayberm.FeatureChoice
---@field paths? wayberm.FeatureChoice
---@field rails? wayberm.FeatureChoice
---@field water? wayberm.FeatureChoice
---@field trees? wayberm.FeatureChoice
---@field land_cover? wayberm.FeatureChoice
---@field parking? wayberm.FeatureChoice

---@class (exact) wayberm.ImportKeys
---@field file string OpenStreetMap XML or PBF, which may be in .gz, .bz2 or .zip.
---@field profile? fun(tags: wayberm.Tags, way: wayberm.Way): wayberm.AnyProfile? Nil leaves the way out.
---@field rules? fun(import: wayberm.Import): fun(roads: wayberm.Road[])? Default: `rules` in "wayberm.osm".
---@field max_grade? wayberm.MaxGrade
---@field features? boolean|wayberm.FeatureKeys Also builds what is not a car road.
---@field latitude? number Of the world's origin. Default: the middle of the file's bounds, or of its nodes.
---@field longitude? number Likewise.

---@overload fun(self: wayberm.World, keys: wayberm.OpenDriveKeys): wayberm.Road[], wayberm.OpenDriveSource[]
---@param keys wayberm.ImportKeys
---@return wayberm.Road[] roads
---@return wayberm.Tags[] tags For each road, those of the way that it starts with.
---@return table<string, any[]> built With `features`: the parts of the world that each kind has added.
function World:import(keys) end
