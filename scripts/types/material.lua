---@meta

---@class wayberm
local wb = {}

---`"#rrggbb"`, or `{r, g, b}` from 0 to 1, in sRGB.
---@alias wayberm.Color string|number[]

---@alias wayberm.Pattern
---| "none"
---| "asphalt"
---| "dirt"
---| "grass"
---| "rock"
---| "concrete"
---| "gravel"
---| "sand"
---| "snow"
---| "paving"
---| "cobbles"
---| "wood"
---| "foliage"
---| "brick"
---| "tiles" # Of a roof.
---| "window" # A pane to each `tile`. After dusk some show `emissive`.
---| "leaves" # A twig to each `tile`, cut out.
---| "needles" # A conifer's bough to each `tile`, cut out.
---| "facade" # A wall of its colour, with a window in each `tile`.

---What a material's alpha does, which is its `opacity` times that of its `texture`.
---@alias wayberm.AlphaMode
---| "auto" # Blended if `opacity` is under 1, and else masked.
---| "opaque" # Nothing.
---| "mask" # It is solid where alpha is at least `alpha_cutoff`, and absent elsewhere.
---| "blend" # It covers that share of what lies behind.

---What a texture shows beyond its edges.
---@alias wayberm.Wrap
---| "repeat"
---| "clamp" # The edge's own colour.
---| "mirror" # Every other repeat is reflected.

---@class (exact) wayberm.MaterialKeys
---@field name? string
---@field color? wayberm.Color Default: light grey, or white under a texture.
---@field roughness? number From 0, a mirror, to 1. Default: 0.9.
---@field metallic? number From 0 to 1. Default: 0.
---@field emissive? wayberm.Color The light that it gives off. Default: none.
---@field opacity? number From 0 to 1. Default: 1.
---@field grip? number How well tyres hold. Default: 1.
---@field pattern? wayberm.Pattern Detail that needs no file.
---@field texture? string A PNG or JPEG file, relative to this script.
---@field normal_map? string Likewise.
---@field roughness_map? string Likewise. Its green, or its grey, multiplies `roughness`.
---@field tile? number|number[] Metres per repeat of a texture, or `{across, along}`. Default: 1.
---@field wrap? wayberm.Wrap|wayberm.Wrap[] One for both ways, or `{across, along}`. Default: "repeat".
---@field alpha_mode? wayberm.AlphaMode Default: "auto".
---@field alpha_cutoff? number The least alpha at which a mask is solid, or a blend casts a shadow. Default: 0.5.

---@class wayberm.Material: wayberm.MaterialKeys
---@field grip number
local Material = {}

---A material, or the name that `wb.define` gave one.
---@alias wayberm.AnyMaterial wayberm.Material|string

---@param keys? wayberm.MaterialKeys
---@return wayberm.Material
function wb.material(keys) end

---A variant with these keys replaced. `false` removes one.
---@param changes wayberm.MaterialKeys|table
---@return wayberm.Material
function Material:with(changes) end

---Drops the script's count at once. Whatever uses the material keeps it alive.
function Material:release() end

---@alias wayberm.PatternLayer
---| "grain" # What is seen from close by. It repeats after 4 m.
---| "broad" # Patches and stains. It repeats after 51.2 m.

---@class (exact) wayberm.BakeKeys
---@field pattern wayberm.Pattern
---@field layer? wayberm.PatternLayer Default: "grain".
---@field size? integer Texels along a side: a power of two, from 16 to 4096. Default: 512.
---@field color? wayberm.Color The colour that it varies. Default: half of white's light.
---@field file? string Also writes each map, as `FILE_color.png` and so on. Not in the sandbox.

---Each map is a string of RGBA bytes, the top row first.
---@class wayberm.PatternMaps
---@field size integer
---@field tile? number Metres per repeat. Nil for a pattern that fills each `tile` of its material.
---@field color string In sRGB, with the alpha.
---@field normal string In tangent space, with green up the picture.
---@field roughness string Its green multiplies a material's roughness.
---@field alpha? string Grey. Only for a pattern that is cut out.

---Bakes a pattern into textures that tile, for another renderer.
---@param keys wayberm.BakeKeys
---@return wayberm.PatternMaps
function wb.bake(keys) end
