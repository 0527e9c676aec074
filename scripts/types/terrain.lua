---@meta

---@class wayberm.World
local World = {}

---@class (exact) wayberm.Layer
---@field material? wayberm.AnyMaterial Default: light grey.
---@field where? wayberm.AnyField How much it covers the earlier layers, from 0 to 1. Default: 1.
---@field on_earthworks? boolean It also covers cuts and fills, which are otherwise bare.

---Copies of a model, strewn over the ground. They keep off roads, pads and water.
---@class (exact) wayberm.Scatter
---@field model wayberm.AnyModel|wayberm.AnyModel[] Each copy picks one of a list.
---@field density number Copies per square metre, where `where` is 1.
---@field where? wayberm.AnyField From 0 to 1. Default: 1.
---@field scale? number[]|number `{low, high}`. Default: 1.
---@field range? number How far away it is still drawn. Default: 75 to 150 times its size.

---Retaining walls, which stand at the verge in place of cuts and fills.
---@class (exact) wayberm.Wall
---@field material? wayberm.AnyMaterial Default: concrete.
---@field above? number Where the bare ground at the verge lies further over or under the road than this. Default: 2.

---@class (exact) wayberm.Earthworks
---@field material? wayberm.AnyMaterial Of cuts and fills. Default: bare earth.
---@field cut_slope? number From 10 to 75. Default: 45.
---@field fill_slope? number From 10 to 75. Default: 34.
---@field verge? number Level ground beside a road. Default, and at least: one and a half cells.
---@field wall? wayberm.Wall|false Default: none.

---@class (exact) wayberm.Bridge
---@field material? wayberm.AnyMaterial Default: concrete.
---@field deck? wayberm.SectionPoint[] Its right half, from the road's edge to the underside. Default: a box girder.
---@field pier? wayberm.Position[] A convex plan, with X along the road. Default: a slab.
---@field span? number Between piers. Default: 30.

---@class (exact) wayberm.Tunnel
---@field material? wayberm.AnyMaterial Default: concrete.
---@field portal_material? wayberm.AnyMaterial Default: `material`.
---@field lining? wayberm.SectionPoint[] Its right half, from the road's edge up to the roof. Default: an arch.
---@field light? wayberm.Light Hangs under the roof. Default: a warm lamp.
---@field light_every? number 0 for no lights. Default: 16.

---For a road or a stretch. Each key within these overrides the terrain's key of that name.
---@class (exact) wayberm.RoadStyle
---@field earthworks? wayberm.Earthworks
---@field bridge? wayberm.Bridge
---@field tunnel? wayberm.Tunnel

---@class (exact) wayberm.TerrainKeys
---@field height? wayberm.AnyField Default: 0.
---@field cell? number The finest grid. Default: 1.
---@field layers? wayberm.Layer[] Later ones cover earlier ones. Default: grass.
---@field scatter? wayberm.Scatter[]
---@field earthworks? wayberm.Earthworks
---@field bridge? wayberm.Bridge What bridges look like.
---@field tunnel? wayberm.Tunnel What tunnels look like.

---@class wayberm.Terrain: wayberm.TerrainKeys
---@field removed boolean
local Terrain = {}

---A second call replaces the first.
---@param keys? wayberm.TerrainKeys
---@return wayberm.Terrain
function World:terrain(keys) end

---@param changes wayberm.TerrainKeys|table
---@return wayberm.Terrain self
function Terrain:update(changes) end

function Terrain:remove() end

---@class (exact) wayberm.PadKeys
---@field outline wayberm.Position[] It may not cross itself.
---@field height? number Default: the terrain's mean along the outline.
---@field blend? number The width of the slope around it. Default: 8.
---@field material? wayberm.AnyMaterial Default: the terrain's layers.

---@class wayberm.Pad: wayberm.PadKeys
---@field removed boolean
local Pad = {}

---Levels a plot. It never moves a road.
---@param keys wayberm.PadKeys
---@return wayberm.Pad
function World:pad(keys) end

---@param changes wayberm.PadKeys|table
---@return wayberm.Pad self
function Pad:update(changes) end

function Pad:remove() end

---@class (exact) wayberm.WaterKeys
---@field level? number Default: 0.
---@field outline? wayberm.Position[] Default: everywhere.
---@field material? wayberm.AnyMaterial Default: clear blue.

---@class wayberm.Water: wayberm.WaterKeys
---@field removed boolean
local Water = {}

---Fills what lies below a level.
---@param keys wayberm.WaterKeys
---@return wayberm.Water
function World:water(keys) end

---@param changes wayberm.WaterKeys|table
---@return wayberm.Water self
function Water:update(changes) end

function Water:remove() end
