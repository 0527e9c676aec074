---@meta

---@class wayberm
local wb = {}

---`{u, h}`: outward from a section's inner edge, and up.
---@alias wayberm.SectionPoint number[]

---Holds where all of its keys do. A side is the edge of the road that lies nearest to the section.
---@class (exact) wayberm.Condition
---@field drop? number Within 10 m outside that edge, the bare terrain lies at least this far below it.
---@field rise? number Or this far above it.
---@field bridge? boolean Whether the road is a bridge there.
---@field tunnel? boolean Whether it is a tunnel.
---@field bend? "inside"|"outside" The section lies on this side of a bend.
---@field radius? number The road's radius is at most this. Default: 1000 with `bend`, else any.

---Where a part is built: where a condition holds, or any of a list.
---@alias wayberm.When wayberm.Condition|wayberm.Condition[]

---A strip of ground. The first starts at `{0, 0}`, each next one where the last ended, and `u` never decreases.
---@class (exact) wayberm.Surface
---@field points wayberm.SectionPoint[]
---@field material? wayberm.AnyMaterial Default: light grey.
---@field smooth? boolean Shades it as a curve.
---@field uv? "road"|"section" Textures start at the centreline (the default), or at the section's inner edge.

---Something extruded that stands on the ground: a rail, a wall, a fence.
---@class (exact) wayberm.Shape
---@field points wayberm.SectionPoint[]
---@field material? wayberm.AnyMaterial Default: light grey.
---@field closed? boolean Makes it a solid, capped wherever it ends.
---@field smooth? boolean Shades it as a curve.
---@field terminal? wayberm.AnyModel Stands at each free end, with its +X pointing away. Default: the shape ramps down.
---@field when? wayberm.When Default: everywhere.

---@class (exact) wayberm.Marking
---@field at number The `u` of its middle.
---@field material? wayberm.AnyMaterial Default: light grey.
---@field width? number Default: 0.12.
---@field dash? number[] `{paint, gap}`, starting painted. Default: a solid line.
---@field when? wayberm.When Default: everywhere.

---How far each copy may stray to either side.
---@class (exact) wayberm.Jitter
---@field s? number Metres along the road.
---@field u? number Metres across it.
---@field yaw? number Degrees.
---@field scale? number A share of its size.

---A model, a light or both, at `s = start + k * every`. The model's +X follows the road, and its +Z points outward.
---@class (exact) wayberm.Repeat
---@field every number At least 0.01.
---@field model? wayberm.AnyModel|wayberm.AnyModel[] Each copy picks one of a list.
---@field light? wayberm.Light
---@field start? number Default: half of `every`.
---@field at? number[]|number `{u, h}`, or `{u}` on the ground. Default: `{0}`.
---@field rotation? wayberm.Rotation
---@field scale? wayberm.Scale
---@field upright? boolean Ignores bank and grade. Default: true, but false for panels.
---@field reflect? boolean `false` turns a copy half round where it would be reflected, for signs.
---@field span? boolean Makes each copy a panel, modelled 1 m long and stretched to touch its neighbours.
---@field chance? number That a copy is there, from 0 to 1. Default: 1.
---@field jitter? wayberm.Jitter|number[]
---@field when? wayberm.When Default: everywhere.

---@alias wayberm.LaneDirection "forward"|"backward"|"both"

---@class (exact) wayberm.SectionLane
---@field from number The `u` of one edge.
---@field to number And of the other.
---@field kind? string Default: "car".
---@field direction? wayberm.LaneDirection Default: as its side of the road and the world's `drive_on` say.

---How a section starts and stops: it narrows to nothing, keeps its width up to a square end, or narrows under hatching.
---@alias wayberm.Ends "taper"|"square"|"hatched"

---@class (exact) wayberm.SectionKeys
---@field name? string
---@field role? string Sections with one role become each other in a transition.
---@field surfaces? wayberm.Surface[]
---@field shapes? wayberm.Shape[]
---@field markings? wayberm.Marking[]
---@field repeats? wayberm.Repeat[]
---@field lanes? wayberm.SectionLane[]
---@field ends? wayberm.Ends With no partner. Default: "square" with lanes for feet, bicycles or trams, else "taper".
---@field min_width? number A taper ends square at this width.

---One strip of a road.
---@class wayberm.Section: wayberm.SectionKeys
---@field width number
---@field rise number The height of its outer edge over its inner one.
---@field mirrored boolean Whether it is the mirror image of what its keys draw.
local Section = {}

---A section, or the name that `wb.define` gave one.
---@alias wayberm.AnySection wayberm.Section|string

---@param keys wayberm.SectionKeys
---@return wayberm.Section
function wb.section(keys) end

---The section with its inner and outer edge swapped.
---@param section wayberm.AnySection
---@return wayberm.Section
function wb.mirror(section) end

---A variant with these keys replaced. `false` removes one.
---@param changes wayberm.SectionKeys|table
---@return wayberm.Section
function Section:with(changes) end

---@class (exact) wayberm.ProfileKeys
---@field name? string
---@field left? wayberm.AnySection[] From the middle outward.
---@field right? wayberm.AnySection[] From the middle outward.
---@field center? wayberm.AnySection A median that straddles the centreline.
---@field offset? number Lays the whole profile this far to the right of the centreline. Default: 0.

---What a road looks like across.
---@class wayberm.Profile: wayberm.ProfileKeys
---@field width number
local Profile = {}

---A profile, or the name that `wb.define` gave one.
---@alias wayberm.AnyProfile wayberm.Profile|string

---@param keys wayberm.ProfileKeys
---@return wayberm.Profile
function wb.profile(keys) end

---A variant with these keys replaced. `false` removes one.
---@param changes wayberm.ProfileKeys|table
---@return wayberm.Profile
function Profile:with(changes) end

---@class wayberm.SectionPlace
---@field section wayberm.Section
---@field inner number The offset of its inner edge, positive to the right.
---@field outer number And of its outer edge.
---@field height number Of its inner edge.

---Where each section lies, from the left edge to the right.
---@return wayberm.SectionPlace[]
function Profile:layout() end
