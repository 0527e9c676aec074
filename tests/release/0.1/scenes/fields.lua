-- Fields keep their values to the bit, near the origin and far from it.
local wb = require "wayberm"
local f = wb.field

local noise = { wavelength = 240, octaves = 4, lacunarity = 2.3, gain = 0.45, seed = 5 }
local hills = f.perlin(noise) * 60
local fields = {
  { "perlin", hills },
  { "defaults", f.perlin { wavelength = 90 } },
  { "simplex", f.simplex(noise) },
  { "ridged", f.ridged(noise) },
  { "cells", f.cells(noise) },
  { "arithmetic", f.clamp(f.abs(hills) / 3 - f.max(f.x, f.z) * 1e-9, 1, 12) + f.min(-hills, 2) },
  { "mix", f.mix(hills, 7, f.above(hills, 0, 40)) + f.below(hills, 5, 60) },
  { "curve", f.curve(hills, { { -40, 0 }, { 0, 3 }, { 40, 25 } }) },
  { "terrace", f.terrace(hills, 6) },
  { "warp", f.warp(hills, hills, f.simplex(noise) * 30) },
  { "distance", f.distance { points = { { -50, -40 }, { 200, 10 }, { 60, 180 } }, closed = true } },
  { "blur", f.blur(hills, 12) },
  { "erode", f.erode(hills, { cell = 8, iterations = 12 }) },
  { "heightmap", f.heightmap { file = "ground.asc" } },
}
local places = { { 0.5, 0.25 }, { 37.3, 61.9 }, { 131.7, 18.1 }, { -7531.4, 2468.2 }, { 40000003.5, -9000001.25 } }

local pinned = {
  perlin = { -0x1.6f63e2p+3, -0x1.af7038p+1, 0x1.a1e92ap+0, 0x1.44342cp+2, -0x1.599a28p+3 },
  defaults = { -0x1.0ea3ep-2, 0x1.43b054p-4, -0x1.321b6p-2, -0x1.1cf836p-4, -0x1.1f9364p-1 },
  simplex = { -0x1.8e2d9p-2, 0x1.307a54p-4, -0x1.9885bap-2, -0x1.315b98p-2, -0x1.b2e1a8p-2 },
  ridged = { 0x1.23a91ep-1, 0x1.2a3d9cp-1, 0x1.20a7eap-1, -0x1.8f095ep-4, 0x1.12b4d4p-1 },
  cells = { -0x1.af18cp-5, -0x1.fe59cep-2, 0x1.5fdd2p-4, -0x1.f919dp-2, -0x1.1d5a86p-6 },
  arithmetic = { 0x1.74ed4p+2, 0x1.8fd012p+1, -0x1.43d254p-1, -0x1.b045a4p+1, 0x1.63d768p+2 },
  mix = { -0x1.0e7bcp+3, 0x1.38597p+0, 0x1.4e964ep+2, 0x1.b902b8p+2, -0x1.e33182p+2 },
  curve = { 0x1.11c87p+1, 0x1.5fa462p+1, 0x1.f2ececp+1, 0x1.724fe4p+2, 0x1.1851c2p+1 },
  terrace = { -0x1.8p+3, -0x1.05b5a8p+2, 0x1.1705f4p-5, 0x1.8p+2, -0x1.8p+3 },
  warp = { -0x1.25467cp+3, -0x1.e9a558p+1, 0x1.1146ccp+2, 0x1.31d446p+2, -0x1.41f68ep+3 },
  distance = { -0x1.b2b10ep+4, -0x1.041974p+5, -0x1.556622p+4, 0x1.ed2a74p+12, 0x1.38cdc2p+25 },
  blur = { -0x1.74275ep+3, -0x1.f9493ep+1, 0x1.f04d6ap+0, 0x1.3ee84ep+2, -0x1.6e695p+3 },
  erode = { -0x1.7dda28p+3, -0x1.2976p+2, -0x1.49e01cp-1, 0x1.04d916p+2, -0x1.b8ffd6p+3 },
  heightmap = { 0x1.0f4a16p+0, 0x1.2add12p+2, 0x1.087a7p+2, 0x1p+1, 0x1p+1 },
}

for _, entry in ipairs(fields) do
  local name, field = entry[1], entry[2]
  for i, place in ipairs(places) do
    local value = field:at(place[1], place[2])
    assert(value == pinned[name][i], ("%s at place %d is %a, and was %a"):format(name, i, value, pinned[name][i]))
  end
end
wb.world {}
