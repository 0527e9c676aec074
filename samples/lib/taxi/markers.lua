-- What the taxi game adds to the town. The glowing models are white, so that a tint gives them any colour.
local hud = require "lib.taxi.hud"
local wb = require "wayberm"

local ARROWS, ARROW_GAP = 24, 6

local glow = wb.material { color = "#404040", emissive = "#ffffff" }
local haze = glow:with { opacity = 0.3 }

local beam = wb.model {
  parts = {
    { cylinder = { 0.7, 80 }, at = { 0, 3, 0 }, material = haze },
    { cylinder = { 3.2, 0.5 }, at = { 0, -0.2, 0 }, material = haze },
  },
}

local arrow = wb.model {
  parts = {
    {
      vertices = { { 1.6, 0.25, 0 }, { -0.8, 0, -0.9 }, { 0, 0.1, 0 }, { -0.8, 0, 0.9 } },
      triangles = { { 1, 2, 3 }, { 1, 3, 4 } },
      at = { 0, 0.08, 0 },
      material = glow,
    },
  },
}

local markers = {}

---@param world wayberm.World
---@param car wayberm.Car
function markers.add_roof_sign(world, car)
  local sign = wb.model { parts = { { box = { 0.2, 0.16, 0.6 }, material = glow } } }
  world:spawn { model = sign, parent = car.object, position = { -0.5, 1.45, 0 }, tint = "#ffe9a8" }
end

---A beam on the lane, which carries a person on the pavement beside it.
---@param world wayberm.World
---@return wayberm.Object
function markers.passenger(world, stop)
  local marker = world:spawn { model = beam, position = stop.position, tint = hud.FARE }
  local aside = stop.kerb - stop.position
  local facing = wb.rotation(stop.position - stop.kerb).y
  local body = world:spawn { model = "stock:walker_body", parent = marker, position = aside, rotation = facing }
  body.tint = hud.FARE
  for z = -0.1, 0.1, 0.2 do
    world:spawn { model = "stock:walker_leg", parent = body, position = { 0, 0.9, z } }
  end
  return marker
end

---@param world wayberm.World
---@return wayberm.Object
function markers.goal(world, stop)
  return world:spawn { model = beam, position = stop.position, tint = hud.GOAL }
end

---Gives a function that lays arrows along the first part of a route.
---@param world wayberm.World
---@return fun(route: wayberm.Route?, color: wayberm.Color)
function markers.route(world)
  local arrows = {}
  for i = 1, ARROWS do
    arrows[i] = world:spawn { model = arrow, hidden = true }
  end
  return function(route, color)
    for i, object in ipairs(arrows) do
      -- Counted back from the route's end, so that they keep their places as its start moves on.
      local s = route and route.length % ARROW_GAP + i * ARROW_GAP
      object.hidden = not route or s > route.length
      if route and not object.hidden then
        local here = route:at(s)
        object:place(here.position, here.rotation)
        object.tint = color
      end
    end
  end
end

return markers
