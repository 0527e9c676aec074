-- Capitals, digits and signs. Each is drawn with a pen 1 wide on a grid 4 wide and 6 high, and stretched to 0.4 by
-- 2.4 m, so that a driver sees it in its usual proportions.
local draw = require "wayberm.paint.draw"

local SCALE = { 0.1, 0.4 }
local RADIUS, STEPS = 1.2, 3

---A stroke with sharp corners.
local function line(...)
  return { points = draw.points { ... }, width = 1 }
end

---A stroke with round corners.
local function curve(...)
  return { points = draw.round(draw.points { ... }, RADIUS, STEPS), width = 1 }
end

local function oval(x0, y0, x1, y1, width)
  local corners = draw.points { x0, y0, x1, y0, x1, y1, x0, y1 }
  return { points = draw.round(corners, RADIUS, STEPS, true), width = width or 1, closed = true }
end

---The outline of a slanting stroke whose ends are level.
local function slant(x0, y0, x1, y1)
  local run = (x1 - x0) / (y1 - y0)
  local half = 0.47 * math.sqrt(1 + run * run)
  return draw.points { x0 - half, y0, x0 + half, y0, x1 + half, y1, x1 - half, y1 }
end

---@return wayberm.Stencil
local function letter(...)
  local shape = { scale = SCALE, outlines = {}, strokes = {} }
  for _, part in ipairs { ... } do
    table.insert(part.width and shape.strokes or shape.outlines, part)
  end
  return shape
end

local stem, ring = line(0.5, 0, 0.5, 6), oval(0.5, 0.5, 3.5, 5.5)
local bowl = curve(0.5, 5.5, 3.5, 5.5, 3.5, 2.8, 0.5, 2.8)
local function dot(x, y)
  return line(x, y, x, y + 0.8)
end

---@type table<string, wayberm.Stencil>
local letters = {
  A = letter(slant(0.5, 0, 2.1, 6), slant(3.7, 0, 2.1, 6), line(1, 1.7, 3.2, 1.7)),
  B = letter(stem, curve(0.5, 5.5, 3.3, 5.5, 3.3, 3.1, 0.5, 3.1), curve(0.5, 3.1, 3.5, 3.1, 3.5, 0.5, 0.5, 0.5)),
  C = letter(curve(3.5, 4.1, 3.5, 5.5, 0.5, 5.5, 0.5, 0.5, 3.5, 0.5, 3.5, 1.9)),
  D = letter(stem, curve(0.5, 5.5, 3.5, 5.5, 3.5, 0.5, 0.5, 0.5)),
  E = letter(line(3.7, 5.5, 0.5, 5.5, 0.5, 0.5, 3.7, 0.5), line(0.5, 3.1, 3.1, 3.1)),
  F = letter(line(3.7, 5.5, 0.5, 5.5, 0.5, 0), line(0.5, 3.1, 3.1, 3.1)),
  G = letter(curve(3.5, 4.2, 3.5, 5.5, 0.5, 5.5, 0.5, 0.5, 3.5, 0.5, 3.5, 3.2), line(2, 2.7, 3.5, 2.7)),
  H = letter(stem, line(3.5, 0, 3.5, 6), line(0.5, 3.1, 3.5, 3.1)),
  I = letter(stem),
  J = letter(curve(3.3, 6, 3.3, 0.5, 0.5, 0.5, 0.5, 1.9)),
  K = letter(stem, slant(0.7, 2, 3.4, 6), slant(3.5, 0, 1.8, 3.6)),
  L = letter(line(0.5, 6, 0.5, 0.5, 3.6, 0.5)),
  M = letter(stem, line(4.5, 0, 4.5, 6), slant(2.5, 1.4, 0.6, 6), slant(2.5, 1.4, 4.4, 6)),
  N = letter(stem, line(3.5, 0, 3.5, 6), slant(3.45, 0, 0.55, 6)),
  O = letter(ring),
  P = letter(stem, bowl),
  Q = letter(ring, slant(3.7, -0.3, 2.2, 2)),
  R = letter(stem, bowl, slant(3.5, 0, 2.1, 2.8)),
  S = letter(curve(3.5, 4.3, 3.5, 5.5, 0.5, 5.5, 0.5, 3.05, 3.5, 3.05, 3.5, 0.5, 0.5, 0.5, 0.5, 1.7)),
  T = letter(line(0, 5.5, 4, 5.5), line(2, 0, 2, 5.5)),
  U = letter(curve(0.5, 6, 0.5, 0.5, 3.5, 0.5, 3.5, 6)),
  V = letter(slant(2.1, 0, 0.5, 6), slant(2.1, 0, 3.7, 6)),
  W = letter(slant(1.5, 0, 0.5, 6), slant(1.5, 0, 2.8, 5), slant(4.1, 0, 2.8, 5), slant(4.1, 0, 5.1, 6)),
  X = letter(slant(0.5, 0, 3.5, 6), slant(3.5, 0, 0.5, 6)),
  Y = letter(line(2, 0, 2, 2.7), slant(2, 2.6, 0.5, 6), slant(2, 2.6, 3.5, 6)),
  Z = letter(line(0.2, 5.5, 4, 5.5), line(0, 0.5, 4, 0.5), slant(0.57, 1, 3.43, 5)),

  ["0"] = letter(oval(0.5, 0.5, 3.3, 5.5)),
  ["1"] = letter(line(1.7, 0, 1.7, 6), draw.points { 0, 4, 1.2, 4.8, 1.2, 6, 0, 5.1 }),
  ["2"] = letter(curve(0.5, 4.3, 0.5, 5.5, 3.5, 5.5, 3.5, 3.5, 0.5, 1.8, 0.5, 0.5), line(0, 0.5, 4, 0.5)),
  ["3"] = letter(
    curve(0.5, 4.3, 0.5, 5.5, 3.4, 5.5, 3.4, 3.1, 1.5, 3.1),
    curve(1.5, 3.1, 3.5, 3.1, 3.5, 0.5, 0.5, 0.5, 0.5, 1.7)
  ),
  ["4"] = letter(line(3, 0, 3, 6), line(0, 1.7, 4.2, 1.7), slant(0.55, 2.2, 2.9, 6)),
  ["5"] = letter(line(3.7, 5.5, 0.7, 5.5, 0.7, 2.9), curve(0.7, 3.4, 3.5, 3.4, 3.5, 0.5, 0.5, 0.5, 0.5, 1.7)),
  ["6"] = letter(curve(3.3, 5.5, 0.5, 5.5, 0.5, 2), oval(0.5, 0.5, 3.5, 3.4)),
  ["7"] = letter(line(0, 5.5, 4, 5.5), slant(1.5, 0, 3.49, 5)),
  ["8"] = letter(oval(0.65, 3.15, 3.35, 5.5), oval(0.5, 0.5, 3.5, 3.15)),
  ["9"] = letter(curve(0.7, 0.5, 3.5, 0.5, 3.5, 4), oval(0.5, 2.6, 3.5, 5.5)),

  ["."] = letter(dot(0.5, 0)),
  [","] = letter(slant(0.5, -0.7, 0.9, 0.8)),
  [":"] = letter(dot(0.5, 0.8), dot(0.5, 3.6)),
  ["'"] = letter(line(0.5, 4.3, 0.5, 6)),
  ["!"] = letter(dot(0.5, 0), line(0.5, 1.6, 0.5, 6)),
  ["?"] = letter(dot(2, 0), curve(0.5, 4.3, 0.5, 5.5, 3.5, 5.5, 3.5, 3.1, 2, 3.1, 2, 1.5)),
  ["-"] = letter(line(0, 2.8, 2.4, 2.8)),
  ["+"] = letter(line(0, 3, 3.4, 3), line(1.7, 1.3, 1.7, 4.7)),
  ["/"] = letter(slant(0.5, 0, 2.7, 6)),
  ["("] = letter(curve(2, 5.9, 0.5, 4.6, 0.5, 1.4, 2, 0.1)),
  [")"] = letter(curve(0, 5.9, 1.5, 4.6, 1.5, 1.4, 0, 0.1)),
  ["&"] = letter(curve(4.2, 0.3, 0.9, 4, 0.9, 5.5, 3, 5.5, 3, 4.1, 0.5, 2.5, 0.5, 0.5, 2.9, 0.5, 4, 2.8)),

  ["Æ"] = letter(slant(0.5, 0, 2.8, 6), line(1.2, 1.7, 3, 1.7)),
  ["Ø"] = letter(ring, slant(0.6, -0.3, 3.4, 6.3)),
  ["Ł"] = letter(line(1.2, 6, 1.2, 0.5, 4.2, 0.5), draw.points { 0, 2, 2.8, 3.4, 2.8, 4.3, 0, 2.9 }),
}
draw.add(letters["Æ"], letters.E, 2.5, 0)
letters["’"] = letters["'"]
letters["ß"] = draw.add(draw.add(letter(), letters.S, 0, 0), letters.S, 5, 0)

local function thin(...)
  return { points = draw.points { ... }, width = 0.6 }
end

-- Each accent lies about x = 0, and is followed by the letters that have it and by their plain ones.
local accents = {
  { letter(slant(-0.4, 6.4, 0.6, 7.3)), "ÁĆÉÍŃÓŚÚÝŹ", "ACEINOSUYZ" },
  { letter(slant(0.4, 6.4, -0.6, 7.3)), "ÀÈÌÒÙ", "AEIOU" },
  { letter(thin(-1.1, 6.55, 0, 7.1, 1.1, 6.55)), "ÂÊÎÔÛŴŶ", "AEIOUWY" },
  { letter(thin(-1.1, 7.2, 0, 6.65, 1.1, 7.2)), "ČĎĚŇŘŠŤŽ", "CDENRSTZ" },
  { letter(thin(-1.4, 6.6, -0.5, 7, 0.5, 6.6, 1.4, 7)), "ÃÑÕ", "ANO" },
  { letter(dot(-0.9, 6.4), dot(0.9, 6.4)), "ÄËÏÖÜ", "AEIOU" },
  { letter(dot(0, 6.4)), "İŻ", "IZ" },
  { letter(oval(-0.65, 6.4, 0.65, 7.4, 0.45)), "ÅŮ", "AU" },
  { letter(thin(0, 0.3, 0, -0.4, 0.6, -0.7, -0.7, -1.1)), "ÇŞ", "CS" },
  { letter(thin(1.5, 0.3, 0.9, -0.7, 1.9, -0.9)), "ĄĘ", "AE" },
}
local middles = { A = 2.1, I = 0.5, W = 2.8 }
for _, accent in ipairs(accents) do
  local number = 0
  for _, code in utf8.codes(accent[2]) do
    number = number + 1
    local plain = accent[3]:sub(number, number)
    letters[utf8.char(code)] = draw.add(draw.add(letter(), letters[plain], 0, 0), accent[1], middles[plain] or 2, 0)
  end
end

-- A small letter is painted as its capital. In Unicode it comes 32 after that up to U+00DE, and 1 after it beyond.
local small = {}
for character, shape in pairs(letters) do
  local code = utf8.codepoint(character)
  if code >= 0x41 and code <= 0xDE or code >= 0x100 and code <= 0x17D then
    small[utf8.char(code + (code <= 0xDE and 32 or 1))] = shape
  end
end
small["ı"] = letters.I
for character, shape in pairs(small) do
  letters[character] = shape
end

return letters
