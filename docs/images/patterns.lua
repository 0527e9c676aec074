-- Lays each pattern's colour map over its normal map, in a PAM file that the variable SHEET names.
local wb = require "wayberm"

local SIZE = 128
local rows = {
  { "asphalt", "dirt", "grass", "rock", "concrete", "gravel", "sand", "snow", "paving" },
  { "cobbles", "timber", "foliage", "brick", "roof_tiles", "window", "leaves", "needles", "ochre_plaster" },
}

local sheet <close> = assert(io.open(assert(os.getenv("SHEET")), "wb"))
sheet:write(("P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"):format(9 * SIZE, 4 * SIZE))
for _, names in ipairs(rows) do
  local baked = {}
  for i, name in ipairs(names) do
    local material = wb.get("stock:" .. name)
    -- No stock material is a facade.
    local pattern = name == "ochre_plaster" and "facade" or material.pattern
    baked[i] = wb.bake { pattern = pattern, color = material.color, size = SIZE }
  end
  for _, kind in ipairs { "color", "normal" } do
    for line = 0, SIZE - 1 do
      for _, maps in ipairs(baked) do
        sheet:write(maps[kind]:sub(4 * SIZE * line + 1, 4 * SIZE * (line + 1)))
      end
    end
  end
end
