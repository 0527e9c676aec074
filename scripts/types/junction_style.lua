---@meta

---@class wayberm
local wb = {}

---@alias wayberm.AnyJunctionStyle wayberm.JunctionStyle|string

---A line of paint. Its dashes are evened out to fit its length.
---@class (exact) wayberm.StyleLine
---@field width number
---@field material? wayberm.AnyMaterial Default: the style's.
---@field dash? number[] `{paint, gap}`. Default: solid.
---@field shape? string|wayberm.Stencil Is stretched over each dash, as a driver who comes to the line sees it.

---@class (exact) wayberm.StyleStopLine: wayberm.StyleLine
---@field at? number How far past the place where traffic waits it starts. Default: 0.
---@field both_ways? boolean It crosses the lanes that leave as well.

---@class (exact) wayberm.StyleSymbol
---@field symbol? string|wayberm.Stencil As in `world:paint`.
---@field text? string
---@field distance number From its front to the place where traffic waits.

---A sign that differs by the side on which the world drives.
---@class (exact) wayberm.SidedSign
---@field right wayberm.AnyModel
---@field left wayberm.AnyModel

---What traffic meets as it arrives under one kind of control.
---@class (exact) wayberm.StyleApproach
---@field lines? wayberm.StyleStopLine[]
---@field symbols? wayberm.StyleSymbol[] Each is painted in every lane that waits.
---@field sign? wayberm.AnyModel|wayberm.SidedSign Stands beside the line, with its +X towards the driver.

---@class (exact) wayberm.StyleCrossing
---@field bars? wayberm.StyleLine Along its middle, so dashes make a zebra.
---@field border? wayberm.StyleLine Along each of its two edges.
---@field sign? wayberm.AnyModel|wayberm.SidedSign At each of its ends.

---@class (exact) wayberm.StyleIsland
---@field section? wayberm.AnySection From kerb to kerb. Default: plain concrete, 1.8 m wide.
---@field sign? wayberm.AnyModel|wayberm.SidedSign On each of its noses.

---@class (exact) wayberm.StyleArrows
---@field distance? number From the front of the first to the place where traffic waits. Default: 4.
---@field every? number Default: 20.
---@field count? integer In each lane, where the road has room for them. Default: 2.
---@field draw? fun(turns: string, drive_on: "right"|"left"): (string|wayberm.Stencil)? Default: `world:paint`'s arrows.

---@class (exact) wayberm.StyleGore
---@field width number Of a bar, along the road.
---@field every number
---@field material? wayberm.AnyMaterial Default: the style's.
---@field chevrons? boolean Where both roads run the same way. Else the bars are straight, and slant.

---Four models with one origin, which is where the head is mounted.
---@class (exact) wayberm.StyleHead
---@field model wayberm.AnyModel With every lamp dark.
---@field red? wayberm.AnyModel Is drawn over that while it shows red.
---@field amber? wayberm.AnyModel
---@field green? wayberm.AnyModel

---Carries a head over each lane.
---@class (exact) wayberm.StyleMast
---@field pole wayberm.AnyModel
---@field arm? wayberm.AnyModel 1 m long, along +Z. It is stretched from the pole to the furthest head.
---@field height number Of the origins of the arm and its heads, above the road.
---@field lanes? integer An approach with fewer has none.
---@field far_side? boolean It stands beyond the junction, where the road goes on.

---@class (exact) wayberm.StyleHeads
---@field pole? wayberm.AnyModel
---@field height number Of a head's origin, above the foot of its pole.
---@field spacing? number From the main head to a turn's beside it.
---@field far_side? boolean A second pole repeats the heads beyond the junction.
---@field mast? wayberm.StyleMast|false
---@field cars? wayberm.StyleHead
---@field left? wayberm.StyleHead For a left turn that has a phase of its own.
---@field right? wayberm.StyleHead
---@field walkers? wayberm.StyleHead At each end of a marked crossing.

---What is left out is not built.
---@class (exact) wayberm.JunctionStyleKeys
---@field name? string
---@field material? wayberm.AnyMaterial Of its paint. Default: "stock:white_paint".
---@field give_way? wayberm.StyleApproach|false
---@field stop? wayberm.StyleApproach|false
---@field all_stop? wayberm.StyleApproach|false
---@field signals? wayberm.StyleApproach|false
---@field roundabout? wayberm.StyleApproach|false An entry that gives way to one.
---@field crossing? wayberm.StyleCrossing|false
---@field signal_crossing? wayberm.StyleCrossing|false A crossing of a junction that has signals.
---@field cycle_crossing? wayberm.StyleLine|false Along each edge of a cycle track that runs over a mouth.
---@field arrows? wayberm.StyleArrows|false
---@field gore? wayberm.StyleGore|false The hatching between two roads that part.
---@field island? wayberm.StyleIsland|false A splitter island.
---@field heads? wayberm.StyleHeads|false
---@field setback? number From the roadway to a post. Default: 0.75.

---@class wayberm.JunctionStyle: wayberm.JunctionStyleKeys
local JunctionStyle = {}

---The paint, signs and signal heads of junctions.
---@param keys wayberm.JunctionStyleKeys
---@return wayberm.JunctionStyle
function wb.junction_style(keys) end

---A variant with some keys replaced.
---@param changes wayberm.JunctionStyleKeys
---@return wayberm.JunctionStyle
function JunctionStyle:with(changes) end
