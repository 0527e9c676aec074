---@meta

---@class wayberm.World
local World = {}

---@alias wayberm.Turn "straight"|"left"|"right"|"back"

---A road as it leaves a junction. One that passes through has two arms.
---@class wayberm.Arm
---@field road wayberm.Road
---@field s number Where the junction's ground ends and the road's own begins.
---@field direction "forward"|"backward" Along the road, for whoever leaves the junction.

---Two answers about one junction compare equal.
---@class wayberm.Junction
---@field id integer The same after any edit that leaves the junction in being, and after a reload.
---@field position wayberm.Vec3
---@field arms wayberm.Arm[] Clockwise from the west.

---From west to east.
---@return wayberm.Junction[]
function World:junctions() end

---@class (exact) wayberm.ArmName
---@field road wayberm.Road
---@field direction? "forward"|"backward" In which the arm leaves the junction. Default: all of the road's arms.

---@class (exact) wayberm.ArmKeys: wayberm.ArmName
---@field control? "give_way"|"stop"
---@field crossing? boolean Marks a pedestrian crossing. Default: the junction's `crossings`.
---@field driveway? boolean The other road's pavement runs on across it. Default: if it is narrow and has none itself.
---@field island? number The length of a splitter island, up to 100. Default: none, except at a roundabout.
---@field radius? number Of the kerb at this arm's corners. Default: the junction's.
---@field turns? string[] For each arriving car lane, from the driver's left: such as `{ "left", "straight right" }`.

---@class (exact) wayberm.ForbiddenTurn
---@field from wayberm.Road
---@field to wayberm.Road
---@field turn? wayberm.Turn Default: all turns between them.

---@class (exact) wayberm.SignalGroup: wayberm.ArmName
---@field turns? string Such as `"straight right"`. Default: all.

---@class (exact) wayberm.Phase
---@field green (wayberm.Road|wayberm.SignalGroup)[] Who may go. With none, the phase is for the crossings alone.
---@field time? number Seconds of green. Default: as in an automatic plan.
---@field amber? number Seconds. Default: by the speed limit.
---@field clearance? number Seconds of red for all, after that. Default: by the length of the turns.

---@class (exact) wayberm.JunctionKeys
---@field at? wayberm.Position Needed, except in an update.
---@field radius? number Of the kerb at a right-angled corner, up to 50. Default: 6.
---@field crossings? boolean Marks a pedestrian crossing over each arm.
---@field control? "priority"|"all_stop"|"signals" Default: "priority", where lesser roads give way.
---@field priority? wayberm.Road[] The roads that have priority, in place of their ranks.
---@field arms? wayberm.ArmKeys[]
---@field forbid? wayberm.ForbiddenTurn[]
---@field u_turns? boolean Allows them.
---@field phases? wayberm.Phase[] The signals' plan. Default: an automatic one.
---@field cycle_offset? number The world's time at which the first phase starts. Default: 0.
---@field road_rules? boolean `false` ignores what its roads' `rules` say of its arms and its control.
---@field style? wayberm.AnyJunctionStyle Its paint, signs and signal heads. Default: the world's.

---@class wayberm.JunctionSettings: wayberm.JunctionKeys
---@field removed boolean
local JunctionSettings = {}

---Changes the keys that are given, and keeps the others.
---@param keys wayberm.JunctionKeys
---@return wayberm.JunctionSettings self
function JunctionSettings:update(keys) end

function JunctionSettings:remove() end

---Settings for whichever junction is nearest to `at`, now and after any edit. Of those that reach one junction the
---nearest win, and of equally near ones the latest.
---@param keys wayberm.JunctionKeys
---@return wayberm.JunctionSettings
function World:junction(keys) end
