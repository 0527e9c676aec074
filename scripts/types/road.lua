---@meta

---@class wayberm.World
local World = {}

---Keys that change the profile.
---@class wayberm.Change
---@field profile? wayberm.AnyProfile
---@field transition? number Its length. Default: fitted to the change.
---@field pairs? wayberm.AnySection[][] A list of `{old, new}`: sections that shall become each other.

---All the sections of a side that match: a section, its name, its role, or its number from the centre of the profile.
---@alias wayberm.Which wayberm.Section|string|integer

---@class (exact) wayberm.SideWidths
---@field widths? table<wayberm.Which, number> In metres.

---Changes one side of whatever profile is in force.
---@class (exact) wayberm.SideEdit: wayberm.SideWidths
---@field insert? wayberm.AnySection
---@field after? wayberm.Which `insert` goes outside the outermost match, or with 0 innermost. Default: outermost.
---@field remove? wayberm.Which
---@field replace? table<wayberm.Which, wayberm.AnySection>

---`{x, z}` follows the terrain and `{x, y, z}` pins the height. A transition to its `profile` ends at the point.
---@class (exact) wayberm.Point: wayberm.Change
---@field [integer] number|wayberm.Position
---@field above? number With `{x, z}`: pins the road this far above the raw terrain, or below it.
---@field terrain_shift? wayberm.Position `{x, z}` from the road to where it takes the terrain's height.
---@field bank? number Positive lowers the right side. Default: the road's.
---@field heading? number Pins the direction, as a yaw: 0 is east, 90 north.
---@field grade? number Pins the slope, in percent.
---@field radius? number Of this corner, with `curve = "arcs"`. Default: the road's.
---@field spiral? number Likewise.
---@field node? integer A map's name for this place. Two roads that both have nodes meet only at equal ones.
---@field in_junction? boolean Two junctions are one where all the road between them starts from such points.
---@field widths? table<wayberm.Which, number> On both sides. They ease from point to point. Default: the sections' own.
---@field left? wayberm.SideWidths Over `widths`.
---@field right? wayberm.SideWidths Likewise.

---Overrides between two values of `s`, with the transitions outside them.
---@class (exact) wayberm.Stretch: wayberm.Change
---@field from number
---@field to number
---@field bank? number
---@field bridge? number|false
---@field tunnel? number|false
---@field speed_limit? number Metres a second.
---@field style? wayberm.RoadStyle Over the road's, key by key.
---@field both? wayberm.SideEdit For each side. Edits stack in the order of their stretches, and this one comes first.
---@field left? wayberm.SideEdit
---@field right? wayberm.SideEdit

---Where a ramp leaves or joins a road, which gets a parallel lane there.
---@class (exact) wayberm.RampTerminal
---@field road wayberm.Road
---@field s number Of the gore's tip, where the ramp itself starts or ends.
---@field side? "left"|"right" Of the road, seen towards rising `s`. Default: the side on which the world drives.
---@field lane? number The length of the parallel lane at its full width. Default: 120.
---@field taper? number The length over which that opens or closes. Default: 60.
---@field gore? number The length over which the two part. Default: 12 times `gap`, from 30 to 100.
---@field gap? number Between their lanes by then. Default: room for a nose with both verges.
---@field section? wayberm.AnySection Of the parallel lane. Default: the road's surface, behind a broad dashed line.

---A piece of a plan: a line, an arc or a spiral by its `curvature`, or a cubic by `v`, or by `u` and `v`.
---@class (exact) wayberm.PlanSegment
---@field length number
---@field start? wayberm.Position Default: where the last one ends, or the origin.
---@field heading? number A yaw: 0 is east, 90 north. Default: as the last one ends, or east.
---@field hdg? number The same in radians, as OpenDRIVE has it.
---@field curvature? number|number[] 1/m, positive turning right. Two numbers are its start's and its end's.
---@field u? number[] `{a, b, c, d}`: metres ahead, as a cubic of a parameter from 0 to 1.
---@field v? number[] The same for metres to the right. With no `u` it is a cubic of the metres ahead.
---@field by_length? boolean The parameter runs from 0 to `length`.

---A constant, or a list of `{distance, a, b, c, d}`: from that distance on, the value is a + b x + c x^2 + d x^3.
---@alias wayberm.Polynomials number|number[][]

---@class (exact) wayberm.SectionSizing
---@field width? wayberm.Polynomials By the distance into the lane section. Default: the section's own.
---@field rise? number Its outer edge is this much higher than the section has it.
---@field level? boolean It does not lean with the road's bank.

---From `distance` on the road has this profile, with no transition.
---@class (exact) wayberm.LaneSection
---@field height? number Lays the profile this far above the centreline.
---@field distance? number Along the plan. Default: 0.
---@field profile wayberm.AnyProfile
---@field left? (number|false|wayberm.SectionSizing)[] For the profile's sections on that side, outward.
---@field right? (number|false|wayberm.SectionSizing)[] A number is a width, and `false` leaves the section as it is.

---@class (exact) wayberm.RoadKeys
---@field name? string
---@field profile? wayberm.AnyProfile
---@field points? (wayberm.Point|wayberm.Position)[]
---@field closed? boolean
---@field curve? "smooth"|"arcs" Through every point (the default), or straight legs with round corners.
---@field radius? number Of the corners of "arcs". Default: the largest that fits, up to 50.
---@field spiral? number The length over which an arc is eased in and out. Default: 0.
---@field max_grade? number Percent, where the road follows the terrain. Default: 12.
---@field grade_line? wayberm.GradeLine|false An imported road's fitted heights, for the points that have not moved.
---@field bank? number|"auto" Positive lowers the right side. "auto" banks by curvature. Default: 0.
---@field stretches? wayberm.Stretch[] Later ones win.
---@field after? wayberm.Road Starts at that road's end, and carries on from it.
---@field leaves? wayberm.RampTerminal Makes it a ramp that starts as an exit from that road.
---@field joins? wayberm.RampTerminal Makes it a ramp that ends as an entry to that road.
---@field level? integer Only roads of one level meet. Default: 0.
---@field junctions? boolean `false` keeps it from meeting any road.
---@field bridge? number|false Fill higher than this becomes a bridge. Default: 6.
---@field tunnel? number|false A cut deeper than this becomes a tunnel. Default: 15.
---@field speed_limit? number Metres a second. Default: none.
---@field rules? wayberm.RoadRule[] Speed limits, closures, signs and turn restrictions.
---@field rank? number In a junction, the higher has priority. Default: 0.
---@field style? wayberm.RoadStyle Of its earthworks and structures. Default: the terrain's.
---@field plan? wayberm.PlanSegment[] In place of `points`, which win if both are given.
---@field scale? number Metres in the world for each of the plan's, from 0.5 to 2. Default: 1.
---@field elevation? wayberm.Polynomials Of a plan. Default: it follows the terrain.
---@field superelevation? wayberm.Polynomials Of a plan: its bank in radians, positive lowering the right side.
---@field lane_sections? wayberm.LaneSection[] In place of `profile`, which wins if both are given.
---@field offset? wayberm.Polynomials Lays the lane sections this far to the right.
---@field nodes? (integer|false)[] Names for a plan's two ends. Roads that have any meet only where they name the same.
---@field connects? boolean It lies within the junction that its `nodes` name, and its lanes are that junction's turns.

---@class wayberm.Road: wayberm.RoadKeys
---@field length number Along the centreline, in three dimensions.
---@field removed boolean
local Road = {}

---@param keys wayberm.RoadKeys
---@return wayberm.Road
function World:road(keys) end

---A road with `leaves`, `joins` or both. Its `profile` is by default the stock ramp for the side that is driven on.
---@param keys wayberm.RoadKeys
---@return wayberm.Road
function World:ramp(keys) end

---In the order of adding.
---@return wayberm.Road[]
function World:roads() end

---Replaces these keys. After an error the road is as it was.
---@param changes wayberm.RoadKeys|table
---@return wayberm.Road self
function Road:update(changes) end

function Road:remove() end

---@class wayberm.RoadSample
---@field position wayberm.Vec3 On the ground surface; beyond the edge, level with it.
---@field forward wayberm.Vec3
---@field up wayberm.Vec3
---@field right wayberm.Vec3
---@field rotation wayberm.Vec3 Turns a model to face along the road.
---@field curvature number 1/m, seen from above, positive turning right.
---@field left_width number
---@field right_width number
---@field profile wayberm.Profile In a transition, the one that it comes from.

---@param s number Clamped to the road, or wrapped on a closed one.
---@param offset? number From the centreline, positive to the right. Default: 0.
---@return wayberm.RoadSample
function Road:at(s, offset) end

---Where each section lies as built, from the left edge to the right.
---@param s number
---@return wayberm.SectionPlace[]
function Road:layout(s) end

---Where one of its points lies.
---@param i integer
---@return number s
function Road:s_of(i) end

---The `s` at a distance along the plan, which is the centreline seen from above. OpenDRIVE calls that distance s.
---@param distance number Clamped to the road.
---@return number s
function Road:s_at(distance) end

---The other way round.
---@param s number Clamped to the road.
---@return number distance
function Road:distance_at(s) end

---@param position wayberm.Position
---@return wayberm.Nearest
function Road:nearest(position) end

---A placed repeat.
---@class wayberm.Prop
---@field model? wayberm.Model
---@field light? wayberm.Light The repeat's own, placed in the world.
---@field position wayberm.Vec3
---@field rotation wayberm.Vec3
---@field scale wayberm.Vec3
---@field reflected boolean Whether it is reflected in its own Z.
---@field s number
---@field from? wayberm.Vec3 One end of a panel.
---@field to? wayberm.Vec3 The other.

---By rising `s`.
---@return wayberm.Prop[]
function Road:props() end

---A length of road that is a bridge or a tunnel, has a retaining wall on one side, or lies over a culvert.
---@class wayberm.Structure
---@field kind "bridge"|"tunnel"|"wall"|"culvert"
---@field side? "left"|"right" Of a wall.
---@field from number The `s` at which it starts.
---@field to number The `s` at which it ends.

---By rising `s`. One across the seam of a closed road is given in two parts.
---@return wayberm.Structure[]
function Road:structures() end
