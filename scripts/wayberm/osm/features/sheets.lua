-- Covers a region with waters, whose outlines have no holes and a limited number of corners.
local wb = require "wayberm"

local sheets = {}

local MOST_CORNERS = 4096
-- Square metres. Water runs on unseen under a smaller island, but a larger one may have an underpass or a polder.
local LARGEST_COVERED = 5000

---The two parts of a region on either side of a line across its length.
---@param region wayberm.Region
---@param through? wayberm.Vec3 Default: its middle.
---@return wayberm.Region, wayberm.Region
function sheets.halves(region, through)
  local box = region:box()
  local middle = through or box.center
  local along, across = box.forward * box.length, box.forward:cross { 0, 1, 0 } * (box.width + 1)
  local half =
    wb.region { outline = { middle - across, middle + across, middle + across + along, middle - across + along } }
  return region * half, region - half
end

local function large_island(polygon)
  for _, hole in ipairs(polygon.holes) do
    local island = wb.region { outline = hole }
    if island.area > LARGEST_COVERED then
      return island
    end
  end
end

---@param site wayberm.Site
---@param region wayberm.Region
---@param keys { level: number, material: wayberm.AnyMaterial? }
function sheets.fill(site, region, keys)
  for _, polygon in ipairs(region:polygons()) do
    local island = large_island(polygon)
    -- An outline may not touch itself, so gaps of a few centimetres are closed.
    local closed = not island
      and wb.region { outline = polygon.outline }:offset(0.05):offset(-0.04):simplify(0.01):polygons()[1]
    if island or closed and #closed.outline > MOST_CORNERS then
      for _, half in ipairs { sheets.halves(wb.region(polygon), island and island:box().center) } do
        sheets.fill(site, half, keys)
      end
    elseif closed then
      site:add("water", { level = keys.level, material = keys.material, outline = closed.outline })
    end
  end
end

return sheets
