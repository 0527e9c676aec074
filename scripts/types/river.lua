---@meta

---@class wayberm.World
local World = {}

---A position, whose height counts for nothing.
---@class wayberm.RiverPoint
---@field [integer] number|wayberm.Position
---@field width? number Default: the river's.
---@field depth? number Default: the river's.

---@class (exact) wayberm.RiverKeys
---@field points? (wayberm.RiverPoint|wayberm.Position)[] From the source down.
---@field from? wayberm.RiverPoint|wayberm.Position In place of `points`: the source of a river that finds its own way.
---@field length? number With `from`: how far it runs, unless it reaches other water first.
---@field width? number Of the water. Default: 8.
---@field depth? number In the middle. Default: 1.
---@field material? wayberm.AnyMaterial Of the water. Default: clear blue.

---@class wayberm.River: wayberm.RiverKeys
---@field length number As laid, seen from above.
---@field removed boolean
local River = {}

---@class wayberm.RiverSample
---@field position wayberm.Vec3 On the surface, in the middle.
---@field forward wayberm.Vec3 Downstream.
---@field width number
---@field depth number
---@field speed number Of the current, in m/s.

---Carves a bed, and fills it with water that only runs downhill.
---@param keys wayberm.RiverKeys
---@return wayberm.River
function World:river(keys) end

---@param s number Metres from the source.
---@return wayberm.RiverSample
function River:at(s) end

---@param changes wayberm.RiverKeys|table
---@return wayberm.River self
function River:update(changes) end

function River:remove() end
