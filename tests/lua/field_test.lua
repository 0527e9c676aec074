local check = require "check"
local parts = require "parts"
local wb = require "wayberm"

local test, equal, near, fails = check.test, check.equal, check.near, check.fails
local f = wb.field

test("operators take fields and numbers on either side", function()
  equal((f.x * 2 + f.z / 4 - 1):at(3, 8), 7)
  equal((10 - f.x):at(3, 0), 7)
  equal((12 / -f.z):at(0, 3), -4)
  equal(f.min(f.x, 5, f.z):at(9, 2), 2)
  equal(f.max(1, 2):at(0, 0), 2)
  equal(f.clamp(f.abs(f.x), 1, 4):at(-9, 0), 4)
  equal(f.mix(10, 20, f.x):at(0.5, 0), 15)
  equal(f.above(f.x, 3, 2):at(3, 0), 0.5)
  equal(f.below(f.x, 3):at(2, 0), 1)
  equal(f.warp(f.x, f.z, 0):at(1, 2), 3)
  equal(f.terrace(f.x, 10):at(20, 0), 20)
  equal(f.curve(f.x, { { 0, 0 }, { 4, 8 } }):at(1, 0), 2)
  equal(f.distance { points = parts.square(5), closed = true }:at(1, 0), -4)
  near(f.blur(f.x, 8):at(3, 0), 3, 1e-3)
  near(f.erode(7):at(0, 0), 7, 1e-3)
end)

test("a field's keys read back and vary", function()
  local noise = f.perlin { name = "hills", wavelength = 50, seed = 1 }
  assert(noise.name == "hills" and noise.wavelength == 50 and noise.octaves == nil)
  equal(noise:with { seed = 2 }:at(3, 4), f.perlin { wavelength = 50, seed = 2 }:at(3, 4))
  equal(noise:with { seed = false }:at(3, 4), f.perlin { wavelength = 50 }:at(3, 4))
  local named = (noise * 2):with { name = "twice" }
  assert(named.name == "twice" and named:at(3, 4) == 2 * noise:at(3, 4))
  equal(f.erode(noise, { iterations = 2 }):with { iterations = 0 }.iterations, 0)
  fails(function() named:with { seed = 1 } end, "seed")
end)

test("a grid has the bits of at", function()
  local field = f.simplex { wavelength = 20, octaves = 3 }
  local grid = field:grid { origin = { -3, 5 }, cell = 0.5, samples = { 3, 2 } }
  equal(grid:get(2, 1), field:at(-2, 5.5))
  equal(#grid:bytes(), 24)
  equal(string.unpack("f", grid:bytes(), 21), grid:get(2, 1))
  fails(function() grid:get(3, 0) end, "from 0 to 2")
  fails(function() field:grid { samples = { 1e5, 1e5 } } end, "samples", "limit")
end)

test("mistakes are explained", function()
  fails(function() f.perlin { wavelenght = 3 } end, 'did you mean "wavelength"')
  fails(function() f.perlin { wavelength = 3, octaves = 1.5 } end, "octaves")
  fails(function() return f.x + "a" end, "a field or a number")
  fails(function() return f.x * math.huge end, "right side")
  fails(function() return f.slope > 30 end, "above(")
  fails(function() f.slope:at(0, 0) end, "slope")
  fails(function() f.x:at(0 / 0, 0) end, "field:at: x")
  fails(function() f.heightmap { file = "absent.png", size = { 1, 1 }, range = { 0, 1 } } end, "absent.png")
end)
