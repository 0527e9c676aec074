-- Laying roads with the mouse within a game. Click to lay a road, drag its points, pick profiles, and print the result
-- as Lua. To change a scene's own file, use `wayberm edit`.
local camera = require "wayberm.camera"
local wb = require "wayberm"

local PROFILES = { "street", "country_road", "country_lane", "avenue", "motorway", "tram_street", "rally_track" }
local GRAB = 14 -- pixels
local HELP = [[
click: add a point      drag: move it      Delete: take it away
1-7: its profile        Space: new road    Enter: print as Lua
WASD, Q, E and the right button: fly]]

local world = wb.world { area = { -128, -128, 128, 128 } }
world:terrain {
  height = wb.field.perlin { wavelength = 500, octaves = 5, seed = 2 } * 25,
  layers = { { material = "stock:grass" } },
}
world.camera = { position = { 0, 130, 170 }, target = { 0, 0 } }
camera.fly(world)

-- The drawing is plain data in world.state, so it outlives a save of this file. Each plan is a list of points.
world.state.plans = world.state.plans or { {} }
local plans, roads = world.state.plans, {}
local plan, chosen, dragging = plans[#plans], nil, false

local function profile_of(points)
  return points[1].profile or "stock:street"
end

local function build(points)
  if roads[points] then
    roads[points]:remove()
  end
  -- Too few points, or two on one spot, are no road yet.
  local built, road = pcall(world.road, world, { profile = points[1] and profile_of(points), points = points })
  roads[points] = built and road or nil
end

local function as_lua()
  local lines = {}
  for _, points in ipairs(plans) do
    if roads[points] then
      lines[#lines + 1] = ("world:road {\n  profile = %q,\n  points = {"):format(profile_of(points))
      for i, point in ipairs(points) do
        local change = i > 1 and point.profile and (", profile = %q"):format(point.profile) or ""
        lines[#lines + 1] = ("    { %.1f, %.1f%s },"):format(point[1], point[2], change)
      end
      lines[#lines + 1] = "  },\n}"
    end
  end
  return table.concat(lines, "\n")
end

local function move(point, position)
  point[1], point[2] = math.floor(position.x * 10 + 0.5) / 10, math.floor(position.z * 10 + 0.5) / 10
end

local function on_screen(point)
  return world:project { point[1], point[2] }
end

world:on("click", function(position, _, button)
  if button ~= "mouse1" then
    return
  end
  local at_x, at_y = world:project(position)
  for _, points in ipairs(plans) do
    for i, point in ipairs(points) do
      local x, y = on_screen(point)
      if x and (x - at_x) ^ 2 + (y - at_y) ^ 2 < GRAB ^ 2 then
        -- A new road may start on another's point, to branch from it.
        if #plan > 0 then
          plan, chosen, dragging = points, i, true
          return
        end
        position = wb.vec3(point[1], 0, point[2])
      end
    end
  end
  chosen = #plan + 1
  plan[chosen] = {}
  move(plan[chosen], position)
  build(plan)
end)

world:on("update", function()
  dragging = dragging and wb.input.down "mouse1"
  local moved = wb.input.axis "mouse_dx" ~= 0 or wb.input.axis "mouse_dy" ~= 0
  local under = dragging and moved and world:pointer()
  if under then
    move(plan[chosen], under.position)
    build(plan)
  end
end)

world:on("key", function(name, down)
  local picked = PROFILES[tonumber(name)]
  if down and picked and chosen then
    plan[chosen].profile = "stock:" .. picked
    build(plan)
  elseif down and (name == "delete" or name == "backspace") and chosen then
    table.remove(plan, chosen)
    chosen, dragging = #plan > 0 and #plan or nil, false
    build(plan)
  elseif down and name == "space" and #plan > 0 then
    plan, chosen, dragging = {}, nil, false
    plans[#plans + 1] = plan
  elseif down and name == "enter" then
    print(as_lua())
  end
end)

world:on("draw", function()
  for _, points in ipairs(plans) do
    for i, point in ipairs(points) do
      local x, y = on_screen(point)
      local color = points == plan and i == chosen and "#ffd54a" or "#ffffff"
      if x then
        wb.hud.rect { at = { x - 5, y - 5 }, size = { 10, 10 }, color = color }
        local label = (point.profile or ""):gsub("stock:", "")
        wb.hud.text { at = { x + 10, y - 9 }, text = label, size = 14, color = color }
      end
    end
  end
  wb.hud.text { at = { 20, select(2, wb.hud.size()) - 80 }, text = HELP, size = 16 }
  for i, name in ipairs(PROFILES) do
    wb.hud.text { at = { 20, 20 * i }, text = i .. " " .. name, size = 16 }
  end
end)

for _, points in ipairs(plans) do
  build(points)
end

return { world = world, as_lua = as_lua }
