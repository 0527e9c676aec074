-- Specs for wb.model: houses and town buildings. The front faces +X, and the plinth goes 2 m into the ground.
local mesh = require "wayberm.stock.mesh"

local box = mesh.box
local STOREY, PLINTH, FOOTING = 3, 0.4, 2
local TRIM = "stock:plaster"

---@class wayberm.stock.Building
---@field wall string
---@field depth number along X
---@field width number along Z
---@field storeys integer
---@field roof? string the tiles of a pitched roof; without them it is flat
---@field pitch? number how far the ridge rises over the eaves
---@field glazing? string
---@field bay? number metres of wall to a window
---@field pane? number[] a window's width and height
---@field shutters? string
---@field awning? string makes the ground floor a shop
---@field terraced? boolean has no windows in its sides

-- The four walls, the front first: the way that each faces.
local FACINGS = { { 1, 0 }, { 0, -1 }, { -1, 0 }, { 0, 1 } }

---The corners of a rectangle on a wall that lies `out` from the middle. `middle` counts to the right.
local function rectangle(facing, out, middle, width, low, height)
  local x, z = facing[1], facing[2]
  local left, right, high = middle - width / 2, middle + width / 2, low + height
  return {
    { x * out + z * left, low, z * out - x * left },
    { x * out + z * right, low, z * out - x * right },
    { x * out + z * right, high, z * out - x * right },
    { x * out + z * left, high, z * out - x * left },
  }
end

---Each pane has a square of the window pattern to itself, and so a light of its own.
local function add_pane(glazing, corners)
  local u = #glazing.vertices // 4
  mesh.card(glazing, corners, { { u, 1 }, { u + 1, 1 }, { u + 1, 0 }, { u, 0 } })
end

---@param plan wayberm.stock.Building
local function add_openings(parts, plan)
  local glazing, joinery = mesh.part(plan.glazing or "stock:window"), mesh.part(plan.shutters or "stock:green_paint")
  local width, height = table.unpack(plan.pane or { 1.15, 1.45 })
  for side, facing in ipairs(FACINGS) do
    local is_gable = facing[1] == 0
    local out, length = (is_gable and plan.width or plan.depth) / 2 + 0.03, is_gable and plan.depth or plan.width
    local bays = is_gable and plan.terraced and 0 or length // (plan.bay or 2.9)
    for bay = 1, bays do
      local middle = ((bay - 0.5) / bays - 0.5) * (length - 0.5)
      for storey = 1, plan.storeys do
        local floor = PLINTH + (storey - 1) * STOREY
        if side == 1 and storey == 1 and bay == (bays + 1) // 2 then
          mesh.face(joinery, rectangle(facing, out, middle, 1.2, 0.15, 2.4))
        elseif side == 1 and storey == 1 and plan.awning then
          add_pane(glazing, rectangle(facing, out, middle, length / bays - 0.6, floor + 0.2, 2.1))
        else
          add_pane(glazing, rectangle(facing, out, middle, width, floor + 2.4 - height, height))
          if plan.shutters then
            mesh.face(joinery, rectangle(facing, out - 0.015, middle, width * 1.8, floor + 2.4 - height, height))
          end
        end
      end
    end
  end
  parts[#parts + 1] = joinery
  parts[#parts + 1] = glazing
end

---Two slopes and their gables, with the ridge along Z.
local function add_pitched_roof(parts, plan, eaves)
  local half, ends, ridge = plan.depth / 2, plan.width / 2, eaves + plan.pitch
  local edge, low = half + 0.5, eaves - 0.5 * plan.pitch / half
  local verge = ends + (plan.terraced and 0.05 or 0.4)
  parts[#parts + 1] = mesh.prism(plan.wall, { { -half, eaves }, { half, eaves }, { 0, ridge } }, -ends, ends)
  local front = { { 0, ridge }, { edge, low }, { edge, low + 0.2 }, { 0, ridge + 0.2 } }
  local back = { { -edge, low }, { 0, ridge }, { 0, ridge + 0.2 }, { -edge, low + 0.2 } }
  parts[#parts + 1] = mesh.prism(plan.roof, front, -verge, verge)
  parts[#parts + 1] = mesh.prism(plan.roof, back, -verge, verge)
end

---A cornice round a deck of gravel, with a stair head and some plant on it.
local function add_flat_roof(parts, plan, eaves)
  local depth, width = plan.depth, plan.width
  parts[#parts + 1] = box("stock:concrete", depth + 0.5, 0.5, width + 0.5, 0, eaves, 0)
  parts[#parts + 1] = box("stock:old_asphalt", depth - 0.5, 0.05, width - 0.5, 0, eaves + 0.5, 0)
  parts[#parts + 1] = box(plan.wall, depth * 0.3, 2.4, width * 0.25, -depth * 0.15, eaves + 0.5, width * 0.15)
  parts[#parts + 1] = box("stock:steel", 1.6, 1.1, 2.4, depth * 0.2, eaves + 0.5, -width * 0.25)
end

---Gives the parts, the collider, which is the walls as one block, and the height of the eaves.
---@param plan wayberm.stock.Building
local function walls_and_roof(plan)
  local depth, width, eaves = plan.depth, plan.width, PLINTH + plan.storeys * STOREY
  local parts = {
    box("stock:masonry", depth + 0.04, FOOTING + PLINTH, width + 0.04, 0, -FOOTING, 0),
    box(plan.wall, depth, eaves - PLINTH, width, 0, PLINTH, 0),
  }
  local add_roof = plan.roof and add_pitched_roof or add_flat_roof
  add_roof(parts, plan, eaves)
  return parts, { box(nil, depth + 0.04, FOOTING + eaves, width + 0.04, 0, -FOOTING, 0) }, eaves
end

---@param plan wayberm.stock.Building
local function building(plan)
  return function()
    local parts, collider, eaves = walls_and_roof(plan)
    if plan.roof then
      parts[#parts + 1] = box("stock:brick", 0.7, 2, 0.9, -0.9, eaves + plan.pitch - 1.1, plan.width * 0.27)
    end
    if plan.storeys > 2 then
      parts[#parts + 1] = box(TRIM, plan.depth + 0.24, 0.22, plan.width + 0.08, 0, PLINTH + STOREY, 0)
    end
    if plan.awning then
      local wall, ends = plan.depth / 2, plan.width / 2 - 0.4
      parts[#parts + 1] = mesh.prism(plan.awning, { { wall, 2.8 }, { wall + 1.2, 2.7 }, { wall, 3.35 } }, -ends, ends)
    end
    add_openings(parts, plan)
    return { parts = parts, collider = collider, solid = true }
  end
end

local function barn()
  local parts, collider =
    walls_and_roof { wall = "stock:red_timber", roof = "stock:slate", pitch = 3.8, depth = 9, width = 13, storeys = 1 }
  parts[#parts + 1] = box(TRIM, 0.1, 3, 4.3, 4.5, 0, 0)
  parts[#parts + 1] = box("stock:timber", 0.16, 2.8, 3.9, 4.5, 0, 0)
  return { parts = parts, collider = collider, solid = true }
end

---A nave along Z, with a steeple at one end.
local function church()
  local parts, collider =
    walls_and_roof { wall = TRIM, roof = "stock:slate", pitch = 5, depth = 10, width = 18, storeys = 2 }
  local glazing, louvres = mesh.part "stock:window", mesh.part "stock:iron"
  for side, facing in ipairs(FACINGS) do
    for bay = 1, side % 2 * 4 do
      add_pane(glazing, rectangle(facing, 5.03, (bay - 2.5) * 4, 1.2, 2, 3.4))
    end
    mesh.face(louvres, rectangle(facing, 2.53, 0, 1.3, 15, 2.4))
  end
  mesh.face(louvres, rectangle(FACINGS[1], 2.53, 0, 1.8, 0, 3.2))
  local spire =
    mesh.tube("stock:slate", 4, { { 0, 18.9, 0, 0.01 }, { 0, 19, 0, 4.1 }, { 0, 21, 0, 2.3 }, { 0, 30, 0, 0.05 } })
  spire.normals, spire.rotation = nil, 45
  for _, part in ipairs { box(TRIM, 5, 19 + FOOTING, 5, 0, -FOOTING, 0), louvres, spire } do
    part.at = { 0, part.at and part.at[2] or 0, 11 }
    parts[#parts + 1] = part
  end
  parts[#parts + 1] = glazing
  collider[2] = box(nil, 5, 19 + FOOTING, 5, 0, -FOOTING, 11)
  return { parts = parts, collider = collider, solid = true }
end

local TILES, SLATE, BRICK, OCHRE = "stock:roof_tiles", "stock:slate", "stock:brick", "stock:ochre_plaster"

return {
  cottage = building {
    wall = TRIM,
    roof = TILES,
    pitch = 3.2,
    depth = 7,
    width = 10,
    storeys = 1,
    shutters = "stock:green_paint",
  },
  house = building { wall = BRICK, roof = SLATE, pitch = 3, depth = 8, width = 10, storeys = 2 },
  villa = building {
    wall = OCHRE,
    roof = TILES,
    pitch = 2.4,
    depth = 9,
    width = 11,
    storeys = 2,
    shutters = "stock:timber",
  },
  townhouse = building {
    wall = BRICK,
    roof = SLATE,
    pitch = 3.6,
    depth = 12,
    width = 10,
    storeys = 4,
    bay = 2.4,
    terraced = true,
  },
  shop = building {
    wall = OCHRE,
    roof = TILES,
    pitch = 3.6,
    depth = 12,
    width = 10,
    storeys = 3,
    awning = "stock:red_paint",
    terraced = true,
  },
  cafe = building {
    wall = "stock:blue_plaster",
    roof = TILES,
    pitch = 3.2,
    depth = 12,
    width = 10,
    storeys = 3,
    bay = 2.4,
    awning = "stock:green_paint",
    terraced = true,
  },
  apartments = building { wall = TRIM, depth = 16, width = 20, storeys = 5, pane = { 1.6, 1.5 } },
  office = building {
    wall = "stock:concrete",
    depth = 16,
    width = 20,
    storeys = 7,
    glazing = "stock:office_window",
    bay = 3.2,
    pane = { 2.8, 1.7 },
  },
  tower = building {
    wall = "stock:blue_plaster",
    depth = 20,
    width = 20,
    storeys = 15,
    glazing = "stock:office_window",
    bay = 3.3,
    pane = { 3.1, 2.3 },
  },
  barn = barn,
  church = church,
}
