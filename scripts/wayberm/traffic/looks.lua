-- The objects of cars and walkers.
local looks = {}

local PAINTS = { "#ffffff", "#b9bec4", "#5d636b", "#24272b", "#c8281e", "#2c5aa0", "#2f6148", "#d9c9a3", "#7d1f2b" }
local COATS = { "#c8452c", "#33588f", "#e0b23c", "#3f7350", "#30333a", "#e8e4da", "#8a5a3c" }
local HIP, STANCE = 0.9, 0.1 -- where the legs of stock:walker_body belong
local STRIDE = 1.5 -- metres, for both legs
local SWING = 17 -- degrees that a leg swings for each m/s

---@param world wayberm.World
---@param index integer
---@param keys wayberm.TrafficKeys
---@return wayberm.Object
function looks.cars(world, index, keys)
  if keys.car_models then
    return world:spawn { model = keys.car_models[(index - 1) % #keys.car_models + 1] }
  end
  local model = keys.headlights and "stock:white_car" or "stock:parked_white"
  return world:spawn { model = model, tint = PAINTS[index % #PAINTS + 1] }
end

---@param world wayberm.World
---@param index integer
---@param keys wayberm.TrafficKeys
---@return wayberm.Object
---@return wayberm.Object[]? limbs
function looks.walkers(world, index, keys)
  if keys.walker_models then
    return world:spawn { model = keys.walker_models[(index - 1) % #keys.walker_models + 1] }
  end
  local body, limbs = world:spawn { model = "stock:walker_body", tint = COATS[index % #COATS + 1] }, {}
  for i, z in ipairs { -STANCE, STANCE } do
    limbs[i] = world:spawn { model = "stock:walker_leg", parent = body, position = { 0, HIP, z } }
  end
  return body, limbs
end

---@param walker wayberm.RoadUser one that has `limbs`
function looks.stride(walker)
  local angle = SWING * walker.speed * math.sin((walker.front / STRIDE + walker.eagerness * 100) * 2 * math.pi)
  walker.limbs[1]:move(0, HIP, -STANCE, 0, 0, angle)
  walker.limbs[2]:move(0, HIP, STANCE, 0, 0, -angle)
end

return looks
