-- 100 km of winding street with a crown, and 10,000 pieces of paint to put on it.
local wb = require "wayberm"

local ROADS, LENGTH, EACH = 50, 2000, 200
local world, roads, paints = wb.world {}, {}, {}
local tile = wb.material { color = "#2050a0" }

local kinds = {
  arrows = function(keys, i)
    keys.symbol = ({ "straight", "left", "straight right", "right", "straight left" })[i % 5 + 1]
  end,
  words = function(keys, i)
    keys.text = ({ "BUS", "STOP", "30", "SLOW" })[i % 4 + 1]
  end,
  rectangles = function(keys)
    keys.material, keys.size = tile, { 3, 2 }
  end,
  hatchings = function(keys)
    keys.from, keys.to, keys.between, keys.fill = keys.s - 4, keys.s + 4, { -1, 1 }, "hatch"
    keys.s, keys.offset = nil, nil
  end,
}
local mix = { "arrows", "arrows", "arrows", "arrows", "arrows", "arrows", "words", "rectangles", "hatchings" }

function kinds.mixed(keys, i)
  kinds[mix[i % #mix + 1]](keys, i)
end

-- The streets are new each time, so that nothing about them is known yet.
function _G.lay_streets()
  for i = 1, ROADS do
    local points = {}
    for x = 0, LENGTH, 50 do
      points[#points + 1] = { x, 8 * math.sin(x / 210), 200 * i + 20 * (math.sin(x / 60) + math.sin(x / 173)) }
    end
    if roads[i] then
      roads[i]:remove()
    end
    roads[i] = world:road { profile = "stock:street", points = points }
  end
  paints = {}
  world:wait()
  collectgarbage()
end

function _G.paint(kind)
  for i = 0, ROADS * EACH - 1 do
    local keys = { road = roads[i // EACH + 1], s = (i % EACH + 0.5) * LENGTH / EACH, offset = i % 2 * 3.4 - 1.7 }
    kinds[kind](keys, i)
    paints[i + 1] = world:paint(keys)
  end
end

function _G.move_one()
  paints[5000]:update { rotation = 180 - (paints[5000].rotation or 0) }
end
