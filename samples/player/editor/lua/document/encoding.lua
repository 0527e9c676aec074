-- Files in UTF-16 or UTF-32 are edited as UTF-8 and written back as they were. All others are edited byte by byte.
local encoding = {}

-- By their byte order marks, each with the format of one unit.
local WIDE = { { "\255\254\0\0", "<I4" }, { "\0\0\254\255", ">I4" }, { "\255\254", "<I2" }, { "\254\255", ">I2" } }

local FIRST_HIGH, FIRST_LOW, FIRST_PAIRED = 0xD800, 0xDC00, 0x10000

local function unit_of(bytes)
  for _, wide in ipairs(WIDE) do
    if bytes:sub(1, #wide[1]) == wide[1] then
      return wide[2]
    end
  end
end

---@param bytes string
---@return string
function encoding.decode(bytes)
  local unit = unit_of(bytes)
  if not unit then
    return bytes
  end
  local size, characters, high = unit:packsize(), {}, nil
  for at = 1, #bytes - size + 1, size do
    local code = unit:unpack(bytes, at)
    if high and code & ~0x3FF == FIRST_LOW then
      characters[#characters] = utf8.char(FIRST_PAIRED + ((high - FIRST_HIGH) << 10) + code - FIRST_LOW)
    else
      characters[#characters + 1] = utf8.char(math.min(code, 0x10FFFF))
    end
    high = code & ~0x3FF == FIRST_HIGH and code or nil
  end
  return table.concat(characters)
end

---@param text string
---@param like string the bytes of a file whose encoding it is to have
---@return string
function encoding.encode(text, like)
  local unit = unit_of(like)
  if not unit then
    return text
  end
  local units = {}
  for _, code in utf8.codes(text, true) do
    if code >= FIRST_PAIRED and unit:packsize() == 2 then
      units[#units + 1] = unit:pack(FIRST_HIGH + ((code - FIRST_PAIRED) >> 10))
      code = FIRST_LOW + (code & 0x3FF)
    end
    units[#units + 1] = unit:pack(code)
  end
  return table.concat(units)
end

return encoding
