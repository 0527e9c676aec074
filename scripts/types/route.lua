---@meta

---@class wayberm.World
local World = {}

---@class wayberm.LineSample
---@field position wayberm.Vec3 On the ground, in the middle of the lane unless an offset was given.
---@field forward wayberm.Vec3
---@field up wayberm.Vec3
---@field right wayberm.Vec3
---@field rotation wayberm.Vec3 Turns a model to face the way of travel.
---@field curvature number 1/m, seen from above, positive turning right.
---@field road? wayberm.Road Outside junctions.
---@field road_s? number The `s` of that road.
---@field turn? wayberm.Turn Inside a junction.

---@class wayberm.LineNearest
---@field s number
---@field offset number Positive to the right.
---@field distance number

---A smooth line along lanes. It never changes, whatever becomes of the roads.
---@class wayberm.Line
---@field length number
local Line = {}

---@param s number The true distance from the start, clamped to the line.
---@param offset? number To the right. Default: 0.
---@return wayberm.LineSample
function Line:at(s, offset) end

---The same place as plain numbers, which leave no garbage.
---@param s number
---@return number x
---@return number y
---@return number z
---@return number curvature
function Line:point(s) end

---@param position wayberm.Position
---@param from? number Looks only between these two values of `s`. Default: everywhere.
---@param to? number
---@return wayberm.LineNearest
function Line:nearest(position, from, to) end

---@class wayberm.Route: wayberm.Line
local Route = {}

---Those that it uses, in order.
---@return wayberm.Lane[]
function Route:lanes() end

---@class (exact) wayberm.RouteKeys
---@field kind? string Of the lanes to use. Default: "car".
---@field heading? number A yaw: the route starts on a lane that runs within 90 degrees of it.
---@field by? "distance"|"time" What it keeps least. Default: "distance".
---@field avoid? (wayberm.Road|wayberm.Lane)[] It uses none of these.

---The best way between the lanes that are nearest to two positions.
---@param from wayberm.Position
---@param to wayberm.Position
---@param keys? wayberm.RouteKeys
---@return wayberm.Route? route
---@return string? reason Why there is none.
function World:route(from, to, keys) end

---Where a turn meets one from another arm, or a crossing.
---@class wayberm.Conflict
---@field lane wayberm.Lane The other.
---@field s number On this lane: where the two cross, or first touch as they merge.
---@field other_s number The same place on the other.
---@field yields boolean True for exactly one of the two.
---@field merges boolean Both lead into one lane.
---@field from number The range of this lane over which the two are too near to pass.
---@field to number
---@field other_from number The same range of the other.
---@field other_to number

---One direction of a lane along part of a road, or one way through a junction.
---@class wayberm.Lane: wayberm.Line
---@field kind string
---@field width number
---@field next wayberm.Lane[] Those that start where it ends.
---@field previous wayberm.Lane[] Those that lead into it.
---@field id integer The same after any edit that leaves the lane in being, and after a reload.
---@field speed_limit? number Metres a second.
---@field left? wayberm.Lane Its neighbour that runs the same way.
---@field right? wayberm.Lane
---@field road? wayberm.Road
---@field junction? wayberm.Junction
---@field turn? wayberm.Turn
---@field changes_lane boolean A turn from or into another lane than drivers would keep to.
---@field control? "priority"|"give_way"|"stop"|"signals" Of a turn.
---@field stop_line? wayberm.Vec3 Of a turn: the position on its way at which to wait.
---@field stop_s? number The `s` of that position.
---@field conflicts? wayberm.Conflict[] Of a turn, by rising `s`.
local Lane = {}

---@param time? number Default: the world's.
---@return "green"|"amber"|"red"|nil
function Lane:signal(time) end

---@class (exact) wayberm.LaneKeys
---@field kind? string Default: "car".

---@class (exact) wayberm.LanesKeys: wayberm.LaneKeys
---@field area? number[] `{x0, z0, x1, z1}`: only those in or near it.

---@param keys? wayberm.LanesKeys
---@return wayberm.Lane[]
function World:lanes(keys) end

---The nearest lane.
---@param position wayberm.Position
---@param keys? wayberm.LaneKeys
---@return wayberm.Lane? lane
---@return number? s Where on it.
function World:lane(position, keys) end

---Whether these lanes may be driven in a row, as far as turn restrictions that span several junctions go.
---@param lanes wayberm.Lane[]
---@return boolean
function World:allows(lanes) end
