---@meta

---@class wayberm
local wb = {}

---@class (exact) wayberm.WorldKeys
---@field seed? integer Drives scatter, repeats and `math.random`. Default: 0.
---@field area? wayberm.Area What `wait`, `hash` and `export` cover. Default: roads and placed models, with a margin.
---@field drive_on? "right"|"left" Default: "right".
---@field style? wayberm.AnyJunctionStyle Of its junctions. Default: "stock:continental".
---@field latitude? number Of the origin, in degrees north. With `longitude`, it puts the world on the Earth.
---@field longitude? number Of the origin, in degrees east.

---@class wayberm.World: wayberm.WorldKeys
---@field camera wayberm.Camera
---@field revision integer Changes with each edit of its roads, terrain, paint or placed models.
local World = {}

---The player shows a scene's first world.
---@param keys? wayberm.WorldKeys
---@return wayberm.World
function wb.world(keys) end

---@class wayberm.Camera
---@field position? wayberm.Position
---@field target? wayberm.Position What it looks at.
---@field fov? number From the top of the picture to the bottom, 1 to 170. Default: 50.
---@field up? wayberm.Direction Default: +Y.

---@class (exact) wayberm.Sky
---@field time? number The hour. The sun is up from 6 to 18. Default: 15.5.
---@field fog? number From 0, clear air, to 1. Default: 0.2.
---@field clouds? number How much of the sky they cover, from 0 to 1. Default: 0.4.

---Changes the keys that are given, and gives all of them.
---@param keys? wayberm.Sky
---@return wayberm.Sky
function World:sky(keys) end

---Finishes the background work, and frees what is unused.
function World:wait() end

---Something that could not be built as asked.
---@class wayberm.Problem
---@field code string A fixed word.
---@field message string Says what was built instead.
---@field position wayberm.Vec3
---@field road? wayberm.Road

---@return wayberm.Problem[]
function World:problems() end

---@class wayberm.Stats
---@field roads integer
---@field junctions integer
---@field pieces integer Lengths of road and junctions that are built on their own.
---@field props integer The roads' repeats, the placed models, and the scatter over `area`.
---@field objects integer
---@field lights integer
---@field road_triangles integer
---@field road_metres number
---@field tiles integer At the finest level, over `area`.
---@field terrain_triangles integer Likewise.
---@field pieces_built integer Since the world began.
---@field road_seconds number Spent on building them.
---@field area wayberm.Area The world's, or its default as it is now.

---@return wayberm.Stats
function World:stats() end

---A digest of all geometry in the world's area, in hexadecimal.
---@return string
function World:hash() end

---@class (exact) wayberm.ExportKeys
---@field area? wayberm.Area Default: the world's.
---@field lod? integer The terrain's cells are 2^lod times its finest. Default: 0.
---@field patterns? boolean `false` leaves out the textures that patterns are baked into. Default: true.
---@field pattern_size? integer Of those: a power of two, from 16 to 4096. Default: 512.
---@field simplify? number Metres by which the terrain may be out, from 0.001 to 1000. Default: every cell is written.
---@field levels? integer How many coarser levels of detail to add, up to 3. Default: 0.
---@field collision? boolean Adds bare meshes of all that cars hit.
---@field lights? boolean `false` leaves the lights out. Default: true.
---@field preset? "gltf"|"godot"|"blender" Names and the units of lights, as that program expects them. Default: "gltf".
---@field weights? boolean Also writes a grey PNG for each of the terrain's materials.
---@field tiles? number Writes a folder, with a .glb for each square so many metres wide, and an index.
---@field shard? integer[] `{ k, n }`: writes only the kth of n shares of those files.

---What a tiled export did, in files.
---@class wayberm.TiledReport
---@field files integer In the whole export.
---@field share integer Of those, this shard's.
---@field written integer
---@field skipped integer Those that were finished already.
---@field removed integer Left by an earlier export, and no part of this one.

---The keys with which `wb.field.heightmap` reads an exported heightmap.
---@class wayberm.HeightmapLayout
---@field origin number[]
---@field size number[]
---@field range number[]
---@field samples integer[]
---@field layers? { file: string, name?: string }[] With `weights`: each image, and its material's name.

---Writes glTF (.glb), the road network (.json), OpenDRIVE (.xodr), a heightmap (.png, .r16, .raw), or with `tiles` a
---folder. The sandbox refuses it.
---@param file string Relative to this script.
---@param keys? wayberm.ExportKeys
---@return wayberm.HeightmapLayout|wayberm.TiledReport|wayberm.Problem[]|nil result For OpenDRIVE, its warnings.
function World:export(file, keys) end
