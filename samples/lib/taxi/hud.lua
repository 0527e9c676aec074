-- The taxi game's meter, map and menus. Sizes are for a screen 720 pixels high, and grow with it.
local wb = require "wayberm"

local hud = { FARE = "#5be37d", GOAL = "#ffc61a", FINE = "#ff6655" }

local PANEL, DIM = "#101418", "#aab2ba"
local MAP_SIZE, MAP_METRES = 210, 640 -- across
local MESSAGE_SECONDS = 3
local HELP = "arrows: drive   R: back on the road   Esc: pause"

local scale = 1

local function text(x, y, size, words, color, align)
  wb.hud.text { at = { x * scale, y * scale }, text = words, size = size * scale, color = color, align = align }
end

local function rect(x, y, width, height, color, opacity)
  local size = { width * scale, height * scale }
  wb.hud.rect { at = { x * scale, y * scale }, size = size, color = color, opacity = opacity }
end

---Positions along a road or a route, about every 20 m.
local function trace(way)
  local points, count = {}, math.ceil(way.length / 20 + 0.01)
  for i = 0, count do
    points[i + 1] = way:at(way.length * i / count).position
  end
  return points
end

local function draw_map(game, lines, left, top)
  local function on_map(position)
    local x = math.max(0, math.min(position.x / MAP_METRES + 0.5, 1))
    local y = math.max(0, math.min(position.z / MAP_METRES + 0.5, 1))
    return left + x * MAP_SIZE, top + y * MAP_SIZE
  end
  local function line(points, width, color)
    local from
    for _, point in ipairs(points) do
      local x, y = on_map(point)
      local to = { x * scale, y * scale }
      if from then
        wb.hud.line { from = from, to = to, width = width * scale, color = color }
      end
      from = to
    end
  end
  local function dot(position, color)
    local x, y = on_map(position)
    rect(x - 4, y - 4, 8, 8, color)
  end

  rect(left, top, MAP_SIZE, MAP_SIZE, PANEL, 0.65)
  for _, points in ipairs(lines) do
    line(points, 1.5, "#6f7880")
  end
  if game.route then
    line(trace(game.route), 3, game.trip and hud.GOAL or hud.FARE)
  end
  for _, stop in ipairs(game.trip and { game.trip.goal } or game.waiting) do
    dot(stop.position, game.trip and hud.GOAL or hud.FARE)
  end
  local at, yaw = game.car.object.position, game.car.object.rotation.y
  local function corner(along, across)
    return at + wb.vec3(along, 0, across):rotated(yaw)
  end
  line({ corner(-14, -13), corner(18, 0), corner(-14, 13) }, 3, "#ffffff")
end

local function draw_meter(game)
  rect(16, 16, 250, game.trip and 122 or 96, PANEL, 0.65)
  text(28, 22, 44, ("%s$%.2f"):format(game.money < 0 and "-" or "", math.abs(game.money)))
  text(28, 80, 18, ("fares %d   best $%.2f"):format(game.fares, game.best), DIM)
  if game.trip then
    text(28, 106, 18, ("$%.2f + tip $%.2f"):format(game.trip.fare, game.tip()), hud.GOAL)
  end
end

local function draw_menu(menu, width)
  rect(0, 0, width, 720, PANEL, 0.7)
  text(width / 2, 190, 56, menu.title, hud.GOAL, "center")
  text(width / 2, 266, 24, menu.note or "", nil, "center")
  for i, item in ipairs(menu) do
    local is_chosen = i == menu.chosen
    local words = is_chosen and "> " .. item.text .. " <" or item.text
    text(width / 2, 290 + 48 * i, 30, words, not is_chosen and DIM or nil, "center")
  end
end

---@param game table as samples/taxi.lua keeps it
---@param streets wayberm.Road[] for the map
function hud.show(game, streets)
  local lines = {}
  for i, street in ipairs(streets) do
    lines[i] = trace(street)
  end
  game.world:on("draw", function()
    local width, height = wb.hud.size()
    scale = height / 720
    width = width / scale
    draw_meter(game)
    draw_map(game, lines, width - MAP_SIZE - 16, 720 - MAP_SIZE - 16)
    text(width / 2, 14, 56, math.ceil(game.time_left), game.time_left < 10 and hud.FINE or nil, "center")
    text(width - 24, 22, 36, ("%.0f km/h"):format(math.abs(game.car.speed) * 3.6), nil, "right")
    text(24, 680, 16, HELP)
    if game.menu then
      draw_menu(game.menu, width)
    elseif game.world.time < game.message.since + MESSAGE_SECONDS then
      local room = #game.message.text * 30 * 0.6 + 32
      rect((width - room) / 2, 144, room, 50, PANEL, 0.65)
      text(width / 2, 150, 30, game.message.text, game.message.color, "center")
    end
  end)
end

return hud
