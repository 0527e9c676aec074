---@meta

---@class wayberm
local wb = {}

---A kind of lane, a road mark, or the upright face between two lanes of different heights.
---@class wayberm.OpenDrivePart
---@field kind "lane"|"mark"|"step"
---@field type string As the file says it.
---@field surface? string Of a lane's material.
---@field direction? "forward"|"backward"|"both" Of a lane's traffic.
---@field turn_lane? boolean It runs both ways, between lanes that run one way each.
---@field color? string
---@field width? number Of a mark.
---@field bold? boolean
---@field lines? wayberm.OpenDriveLine[] If the file lists a mark's lines.

---@class (exact) wayberm.OpenDriveLook
---@field section? wayberm.AnySection A lane's is brought to the file's width and heights. Any other has no width.
---@field height? number Of a lane, in a file that gives no heights at all.
---@field filler? boolean The lane is built only between others.

---Where a road comes from.
---@class wayberm.OpenDriveSource
---@field id string
---@field junction? string The id of the one that it is a connecting road of.
---@field line integer
---@field length number As `s`, to about a centimetre.

---The end by which a road meets a junction.
---@class wayberm.OpenDriveArm
---@field road integer Its index.
---@field direction "forward"|"backward" In which it leaves the junction.
---@field turns? string Of the traffic that a signal is for. Default: all.

---A signal, or one copy of an object.
---@class wayberm.OpenDriveItem
---@field id string
---@field type string
---@field subtype? string
---@field name? string
---@field country? string
---@field value? number
---@field unit? string
---@field dynamic? boolean
---@field road integer Its index.
---@field s number
---@field offset number
---@field above number
---@field yaw number From the road's direction. A signal's +X faces its traffic.
---@field length? number
---@field width? number
---@field height? number
---@field panel? boolean It is `length` metres of an object that runs on along the road.
---@field direction "forward"|"backward"|"both" Of the traffic that it is for.
---@field arm? wayberm.OpenDriveArm The one that it stands at.
---@field streams? wayberm.OpenDriveArm[] The cars that a signal is for, as they enter a junction.

---@class wayberm.OpenDriveJunction
---@field id string
---@field position wayberm.Vec3
---@field phases? { green: wayberm.OpenDriveArm[] }[] From its controllers.

---The roads of a file, before they are added.
---@class wayberm.OpenDriveImport
---@field world wayberm.World
---@field roads wayberm.RoadKeys[]
---@field sources wayberm.OpenDriveSource[] For each road.
---@field junctions wayberm.OpenDriveJunction[]
---@field signals wayberm.OpenDriveItem[]
---@field objects wayberm.OpenDriveItem[]
---@field warn fun(text: string)

---@class (exact) wayberm.OpenDriveKeys
---@field file string Its name ends in .xodr, and then perhaps .gz, .bz2 or .zip.
---@field look? fun(part: wayberm.OpenDrivePart): wayberm.OpenDriveLook? Default: `look` in "wayberm.opendrive".
---@field rules? fun(import: wayberm.OpenDriveImport): fun(roads: wayberm.Road[])? Default: `rules` there.
---@field features? boolean `false` leaves its objects out.

---@class wayberm.OpenDriveHeader
---@field latitude? number Of its origin with `keeps_coordinates`, else of its first road.
---@field longitude? number
---@field keeps_coordinates boolean A world with that origin has the file's own coordinates.
---@field drive_on "left"|"right" On its first road.

---Reads the start of an OpenDRIVE file, to tell what world it needs.
---@param file string
---@return wayberm.OpenDriveHeader
function wb.opendrive_header(file) end
