---@meta

---@class wayberm.World
local World = {}

---A line with square ends.
---@class (exact) wayberm.Stroke
---@field points number[][]
---@field width number
---@field closed? boolean

---The union of its outlines and strokes, less its holes. A point is `{ x, y }` in metres: to the right, and ahead.
---@class (exact) wayberm.Stencil
---@field outlines? number[][][] None may cross itself.
---@field strokes? wayberm.Stroke[]
---@field holes? number[][][]
---@field scale? number[] `{ x, y }`: stretches all of it, the widths of its strokes too.

---@class (exact) wayberm.Lettering
---@field gap number Metres between two letters.
---@field space number What a space adds to that.
---@field line_height number From the foot of one line to that of the next.

---@alias wayberm.FillPattern
---| "solid"
---| "bars"
---| "chevrons" # Bars that are mirrored about the middle, and point at the traffic that arrives.
---| "grid" # Bars, and their mirror image across them.

---@class (exact) wayberm.Fill
---@field pattern wayberm.FillPattern
---@field width? number Of a bar.
---@field spacing? number From the middle of a bar to that of the next, square to them.
---@field angle? number From the road's direction to a bar's, towards the side on which the world drives. Default: 0.
---@field border? number The width of a line round the area. Default: none.

---@class (exact) wayberm.LocationKeys
---@field name? string
---@field road? wayberm.Road It follows this road, and goes when the road does.
---@field s? number
---@field offset? number Default: 0.
---@field position? wayberm.Position In place of `road`.

---@class (exact) wayberm.PaintKeys: wayberm.LocationKeys
---@field symbol? string|wayberm.Stencil Such as "left", "straight right", "bicycle" or "give_way".
---@field text? string
---@field size? number[] `{ along, across }`. Alone it makes a rectangle, over which a texture is stretched.
---@field material? wayberm.AnyMaterial Default: "stock:white_paint".
---@field rotation? wayberm.Rotation A yaw; with a `road`, from its direction. Default: it faces its traffic.
---@field from? number The `s` at which an area starts.
---@field to? number
---@field between? number[] An area's two offsets.
---@field taper? number[] Its two offsets at `to`. Default: the same.
---@field fill? string|wayberm.Fill "solid" (the default), "hatch", "chevron", "box" or "zebra".

---@class wayberm.Paint: wayberm.PaintKeys
---@field removed boolean
local Paint = {}

---Paint that drapes over roads and junctions. Later paint lies over earlier paint.
---@param keys wayberm.PaintKeys
---@return wayberm.Paint
function World:paint(keys) end

---@param changes wayberm.PaintKeys|table
---@return wayberm.Paint self
function Paint:update(changes) end

function Paint:remove() end

---@class (exact) wayberm.PlacedKeys: wayberm.LocationKeys
---@field model? wayberm.AnyModel
---@field light? wayberm.Light
---@field above? number Lifts it from the ground, or from the height of its position. Default: 0.
---@field rotation? wayberm.Rotation On a road, its yaw counts from the road's direction.
---@field scale? wayberm.Scale Default: 1.

---@class wayberm.Placed: wayberm.PlacedKeys
---@field removed boolean
local Placed = {}

---A model, a light or both, that stands still. With no height it stands on the road or the ground.
---@param keys wayberm.PlacedKeys
---@return wayberm.Placed
function World:place(keys) end

---@param changes wayberm.PlacedKeys|table
---@return wayberm.Placed self
function Placed:update(changes) end

function Placed:remove() end
