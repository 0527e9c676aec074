-- What cars and walkers are like. All is in metres and seconds.

---@class wayberm.traffic.Kind
---@field lanes string The kind of lane that it uses.
---@field drives boolean It queues, changes lanes, and slows for bends.
---@field length number
---@field wheelbase number Two points this far apart keep to the line.
---@field speed number Where a lane has no limit.
---@field least_eagerness number Each goes at its own share of the limit, from this to 1.
---@field acceleration number
---@field braking number In comfort.
---@field gap number To the one in front, when standing.
---@field foresight number How far it plans past the next junction.
---@field spacing number Between the places at which it may be put down.

---@type table<string, wayberm.traffic.Kind>
return {
  cars = {
    lanes = "car",
    drives = true,
    length = 4.3,
    wheelbase = 3.2,
    speed = 50 / 3.6,
    least_eagerness = 0.82,
    acceleration = 2.2,
    braking = 2.5,
    gap = 2,
    foresight = 80,
    spacing = 9,
  },
  walkers = {
    lanes = "foot",
    drives = false,
    length = 0.5,
    wheelbase = 0.8,
    speed = 1.6,
    least_eagerness = 0.75,
    acceleration = 2,
    braking = 2.5,
    gap = 0.5,
    foresight = 4,
    spacing = 2,
  },
}
