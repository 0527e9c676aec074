-- A small picture of a profile: a slice through a road that is built with it, drawn out towards the horizon.
local frame = require "editor.ui.frame"
local host = require "editor.host"
local numbers = require "editor.numbers"
local scene = require "editor.scene"

local SKY, LAND = 0xa9c4dc, 0x7d9160
---Shares of the picture's height: where the horizon lies, and where the slice does.
local HORIZON, FRONT = 0.42, 0.93
---How large the far end is, and where between the ends the models stand.
local FAR_SIZE, MODEL_SIZE = 0.12, 0.62
---A narrow road is not enlarged past this many metres across.
local LEAST_WIDTH, LEAST_SECTION_WIDTH = 11, 5
local SAMPLE_LENGTH = 60

local profile_picture = {}

---Shapes are `{ u, h, u, h, ..., color = 0xRRGGBB }`. The list itself holds the lowest `u` and `h`, then the highest.
---@class editor.Slice
---@field surfaces table[] Edges.
---@field markings table[]
---@field sheets table[]
---@field outlines table[] The edges of solids.
---@field solids table[] Triangles.
---@field models table[]

---@param profile wayberm.Profile|string A value of the scene's.
---@return editor.Slice? # nil if no road can be built with it
function profile_picture.slice(profile)
  local studio = scene.cached(profile_picture.slice, function()
    -- It has no junctions, so the signs of the usual style need not be made.
    return scene.wb.world { style = scene.wb.junction_style {} }
  end)
  local points = { { 0, 0, 0 }, { 0, 0, -SAMPLE_LENGTH } }
  local is_built, road = pcall(studio.road, studio, { profile = profile, points = points })
  if not is_built then
    return nil
  end
  local slice = host.slice(studio)
  road:remove()
  return slice
end

local function darker(color)
  return (color >> 1 & 0x7f7f7f) + (color >> 2 & 0x3f3f3f)
end

---The picture's shapes for `host.figure`, in a box of that size.
local function figure_of(slice, width, height, least_width)
  local figure = {}
  local scale, middle_u = 0.94 * width / math.max(slice[3] - slice[1], least_width), (slice[1] + slice[3]) / 2
  local function place(u, h, size)
    local x = width / 2 + (u - middle_u) * scale * size
    local y = HORIZON * height + ((FRONT - HORIZON) * height - h * scale) * size
    return numbers.clamp(x, 0, width), numbers.clamp(y, 0, height)
  end
  local function draw_out(edges, tint)
    for _, edge in ipairs(edges) do
      local color = tint and tint(edge.color) or edge.color
      local x0, y0 = place(edge[1], edge[2], 1)
      local x1, y1 = place(edge[3], edge[4], 1)
      local x2, y2 = place(edge[3], edge[4], FAR_SIZE)
      local x3, y3 = place(edge[1], edge[2], FAR_SIZE)
      figure[#figure + 1] = { x0, y0, x1, y1, x2, y2, color }
      figure[#figure + 1] = { x0, y0, x2, y2, x3, y3, color }
      figure[#figure + 1] = { x0, y0, x3, y3, color, 0.6 }
      figure[#figure + 1] = { x1, y1, x2, y2, color, 0.6 }
    end
  end
  local function fill(triangles, size)
    for _, each in ipairs(triangles) do
      local x0, y0 = place(each[1], each[2], size)
      local x1, y1 = place(each[3], each[4], size)
      local x2, y2 = place(each[5], each[6], size)
      figure[#figure + 1] = { x0, y0, x1, y1, x2, y2, each.color }
    end
  end
  draw_out(slice.surfaces)
  draw_out(slice.markings)
  draw_out(slice.sheets)
  draw_out(slice.outlines, darker)
  fill(slice.solids, 1)
  fill(slice.models, MODEL_SIZE)
  return figure
end

---@param box editor.Box
---@param choice editor.Choice
---@param is_section? boolean The choice is a section, which is shown alone.
function profile_picture.draw(box, choice, is_section)
  frame.fill(box, SKY)
  host.rect(box.x, box.y + HORIZON * box.h, box.x + box.w, box.y + box.h, LAND)
  local picture = scene.cached("picture " .. tostring(choice), function()
    local value = choice.value or choice
    if is_section then
      value = select(2, pcall(scene.wb.profile, { right = { value } }))
    end
    return { slice = profile_picture.slice(value) }
  end)
  if picture.slice and (picture.w ~= box.w or picture.h ~= box.h) then
    picture.w, picture.h = box.w, box.h
    picture.figure = figure_of(picture.slice, box.w, box.h, is_section and LEAST_SECTION_WIDTH or LEAST_WIDTH)
  end
  host.figure(picture.figure or {}, box.x, box.y)
end

return profile_picture
