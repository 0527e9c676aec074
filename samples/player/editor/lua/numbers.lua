-- Numbers as a person would type them.
local numbers = {}

---No value of a scene is larger: it is the limit of a coordinate.
numbers.LARGEST = 1e7

---To the nearest multiple of a step that has at most three decimals. A whole number becomes an integer.
---@param value number
---@param step number
---@return number
function numbers.round(value, step)
  local rounded = math.floor(math.floor(value / step + 0.5) * step * 1000 + 0.5) / 1000
  return math.tointeger(rounded) or rounded
end

---Where the bounds cross, it gives the low one.
---@param value number
---@param low number
---@param high number
---@return number
function numbers.clamp(value, low, high)
  return math.max(math.min(value, high), low)
end

---@param value number
---@return string
function numbers.text(value)
  return (("%.2f"):format(numbers.round(value, 0.01)):gsub("%.?0+$", ""))
end

---@param text string With a decimal point or a decimal comma.
---@return number?
function numbers.read(text)
  local value = tonumber((text:gsub(",", ".")))
  return value and math.abs(value) <= numbers.LARGEST and numbers.round(value, 0.001) or nil
end

---An angle in degrees, from over -180 to 180.
---@param degrees number
---@return number
function numbers.angle(degrees)
  return 180 - (180 - degrees) % 360
end

return numbers
