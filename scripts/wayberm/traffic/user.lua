-- The state of one road user.

---A car or a walker. Its places are measured along its path, as path.lua says.
---@class wayberm.RoadUser
---@field object wayberm.Object
---@field speed number In m/s.
---@field held? wayberm.traffic.Hold Why it stands, if it does.
---@field index integer
---@field kind wayberm.traffic.Kind
---@field scene wayberm.traffic.Scene
---@field network wayberm.traffic.Network
---@field length number
---@field eagerness number Its share of the speed limit.
---@field setback number How far before a line it stops.
---@field offset number How far to the right of its path it keeps.
---@field front number
---@field path wayberm.traffic.Leg[] Empty while it is off the map.
---@field trail wayberm.Lane[] The last few that it has left behind.
---@field exit? number Where its path leaves the map.
---@field off_since? number
---@field reservations wayberm.traffic.Passage[]
---@field passage? wayberm.traffic.Passage The first that it has not reserved.
---@field authority number As far as its front may go with what it has reserved.
---@field free_to number The least authority of those ahead of it.
---@field leader? wayberm.RoadUser Whose that is.
---@field limit number As far as its front may go before it next looks.
---@field acceleration number
---@field held_since number
---@field moved_at number When it last did not stand in a junction.
---@field waited number Seconds for which it has been held since its last reservation, but for red lights.
---@field change? wayberm.traffic.Change
---@field goal? table The lane that it wants to be in at the next junction.
---@field next_look number When it next thinks of changing lanes.
---@field limbs? wayberm.Object[]
---@field roll number The road's lean, in degrees.
---@field glide wayberm.traffic.Glide
---@field is_obstacle? boolean It only stands in for one.

---Adds one to a scene. It is not yet on the map.
---@param scene wayberm.traffic.Scene
---@param network wayberm.traffic.Network
---@param object wayberm.Object
---@return wayberm.RoadUser
return function(scene, network, object)
  local kind = network.kind
  local user = { object = object, index = #scene.users + 1, kind = kind, scene = scene, network = network }
  user.length, user.front, user.speed, user.path, user.reservations = kind.length, 0, 0, {}, {}
  user.trail = {}
  user.eagerness = kind.least_eagerness + (1 - kind.least_eagerness) * scene:random()
  -- Walkers do not queue, so each keeps its own distance from the kerb and from the middle of the pavement.
  user.setback = kind.drives and 0.4 or 0.1 + scene:random()
  user.offset = kind.drives and 0 or network.side * (0.2 + 0.25 * scene:random())
  user.waited, user.held_since, user.moved_at, user.next_look, user.roll = 0, 0, 0, 0, 0
  scene.users[user.index] = user
  return user
end
