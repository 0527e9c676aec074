-- Makes a section for each part of an OpenDRIVE file, by the tables of wayberm.opendrive.
local wb = require "wayberm"

-- Metres. The import stretches each to what the file says.
local WIDTH, STEP = 3, 0.15

local sections = {}

---@param style wayberm.OpenDriveLane
---@param material wayberm.AnyMaterial?
---@param direction string
local function flat(style, material, direction)
  return wb.section {
    role = style.role,
    surfaces = { { material = material, points = { { 0, 0 }, { WIDTH, 0 } } } },
    lanes = { style.kind and { from = 0, to = WIDTH, kind = style.kind, direction = direction } },
  }
end

---With each lane that would go by its side of the road going that way instead.
---@param section wayberm.Section
---@param direction string
local function directed(section, direction)
  local lanes = {}
  for i, lane in ipairs(section.lanes or {}) do
    lanes[i] = { from = lane.from, to = lane.to, kind = lane.kind, direction = lane.direction or direction }
  end
  return lanes[1] and section:with { lanes = lanes } or section
end

---@param tables wayberm.OpenDrive
---@param part wayberm.OpenDrivePart
---@return wayberm.OpenDriveLook
function sections.lane(tables, part)
  local style = tables.lanes[part.turn_lane and "turn_lane" or part.type] or tables.lanes.default
  local direction, section = style.both_ways and "both" or part.direction or "both", style.section
  if section then
    section = directed(type(section) == "string" and wb.get(section) or section, direction)
  else
    section = flat(style, tables.surfaces[(part.surface or ""):lower():match "[^:]*$"] or style.material, direction)
  end
  return { section = section, height = style.height, filler = style.filler }
end

---@param tables wayberm.OpenDrive
---@param part wayberm.OpenDrivePart
---@return wayberm.OpenDriveLook?
function sections.mark(tables, part)
  local usual = tables.marks[part.type]
  local lines = usual and part.lines or usual or {}
  -- Some tools list the lines of a double mark with no offsets.
  local is_stacked = lines[2] and lines[1].at == lines[2].at and usual[2]
  -- The width of a double mark may be that of both its lines.
  local width = not lines[2] and part.width or tables.line_widths[part.bold and "bold" or "standard"]
  local markings = {}
  for i, line in ipairs(lines) do
    local color = line.color ~= "standard" and line.color or part.color
    markings[i] = {
      at = (is_stacked and usual[i] or line).at or 0,
      width = line.width or width,
      dash = line.dash,
      material = tables.colors[color] or tables.colors.default,
    }
  end
  return markings[1] and { section = wb.section { markings = markings } }
end

---@param tables wayberm.OpenDrive
---@return wayberm.OpenDriveLook
function sections.step(tables)
  return { section = wb.section { surfaces = { { material = tables.step, points = { { 0, 0 }, { 0, STEP } } } } } }
end

return sections
