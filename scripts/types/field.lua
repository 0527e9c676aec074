---@meta

---@class wayberm
---@field field wayberm.Fields

---@class wayberm.Fields
---@field x wayberm.Field
---@field z wayberm.Field
---@field height wayberm.Field The terrain's; only in a `where`.
---@field slope wayberm.Field The terrain's, in degrees; only in a `where`.
---@field road_distance wayberm.Field From the nearest road's edge, up to 200; only in a `where`.
local Fields = {}

---A function of the ground position. It has the keys of the table that it was made from.
---@class wayberm.Field
---@field name? string
---@field wavelength? number
---@field octaves? integer
---@field lacunarity? number
---@field gain? number
---@field seed? integer
---@field points? wayberm.Position[]
---@field closed? boolean
---@field file? string
---@field origin? wayberm.Position
---@field size? number[]
---@field range? number[]
---@field samples? integer[]
---@field endian? "little"|"big"
---@field encoding? "levels"|"signed"|"float"|"terrarium"|"terrain_rgb"
---@field cell? number
---@field iterations? integer
---@field strength? number
---@field regions? wayberm.Region[]
---@field values? number[]
---@field reach? number
---@operator add(wayberm.AnyField): wayberm.Field
---@operator sub(wayberm.AnyField): wayberm.Field
---@operator mul(wayberm.AnyField): wayberm.Field
---@operator div(wayberm.AnyField): wayberm.Field
---@operator unm: wayberm.Field
local Field = {}

---@alias wayberm.AnyField wayberm.Field|number

---@class (exact) wayberm.NoiseKeys
---@field wavelength number The size of the largest features.
---@field octaves? integer Default: 1.
---@field lacunarity? number How many times finer each octave is. Default: 2.
---@field gain? number How many times as strong each octave is. Default: 0.5.
---@field seed? integer Default: 0.
---@field name? string

---Rolling noise, from -1 to 1.
---@param keys wayberm.NoiseKeys
---@return wayberm.Field
function Fields.perlin(keys) end

---Rolling noise with no favoured direction, from -1 to 1.
---@param keys wayberm.NoiseKeys
---@return wayberm.Field
function Fields.simplex(keys) end

---Sharp crests and smooth valleys, from -1 to 1.
---@param keys wayberm.NoiseKeys
---@return wayberm.Field
function Fields.ridged(keys) end

---The distance to the nearest of scattered points, from -1 to 1.
---@param keys wayberm.NoiseKeys
---@return wayberm.Field
function Fields.cells(keys) end

---@class (exact) wayberm.DistanceKeys
---@field points wayberm.Position[]
---@field closed? boolean Makes it an outline, inside which the distance is negative.
---@field name? string

---The distance to a point, or to a line through several.
---@param keys wayberm.DistanceKeys
---@return wayberm.Field
function Fields.distance(keys) end

---@class (exact) wayberm.RegionsKeys
---@field regions wayberm.Region[] They may touch, but should not overlap.
---@field reach number A distance stops at this either way. A value is 0 further outside.
---@field values? number[] One for each region.
---@field name? string

---The distance to the regions' nearest side, negative inside them; or with `values`, that of the nearest region.
---@param keys wayberm.RegionsKeys
---@return wayberm.Field
function Fields.regions(keys) end

---@class (exact) wayberm.HeightmapKeys
---@field file string PNG, .r16, .raw, .hgt or .asc, relative to this script.
---@field origin? wayberm.Position Of the first sample, in the north-west. Default: `{0, 0}`.
---@field size? number[] `{w, d}`, from the first sample to the last. .hgt and .asc know theirs.
---@field range? number[] `{low, high}`: the heights of black and white. .hgt and .asc are in metres.
---@field samples? integer[] `{w, h}`, for a raw file that is not square.
---@field endian? "little"|"big" Of a raw file. Default: "little".
---@field encoding? "levels"|"signed"|"float"|"terrarium"|"terrain_rgb" All but the first are in metres.
---@field name? string

---@param keys wayberm.HeightmapKeys
---@return wayberm.Field
function Fields.heightmap(keys) end

---@class (exact) wayberm.ErosionKeys
---@field cell? number The width of the finest gullies. Default: 4.
---@field iterations? integer Default: 24.
---@field strength? number Default: 1.
---@field name? string

---`f`, as heights, after water has cut gullies into it and scree has slid.
---@param f wayberm.AnyField
---@param keys? wayberm.ErosionKeys
---@return wayberm.Field
function Fields.erode(f, keys) end

---A weighted mean of `f` within `radius`.
---@param f wayberm.AnyField
---@param radius number
---@return wayberm.Field
function Fields.blur(f, radius) end

---@param f wayberm.AnyField
---@return wayberm.Field
function Fields.abs(f) end

---@param a wayberm.AnyField
---@param b wayberm.AnyField
---@param ... wayberm.AnyField
---@return wayberm.Field
function Fields.min(a, b, ...) end

---@param a wayberm.AnyField
---@param b wayberm.AnyField
---@param ... wayberm.AnyField
---@return wayberm.Field
function Fields.max(a, b, ...) end

---@param f wayberm.AnyField
---@param low wayberm.AnyField
---@param high wayberm.AnyField
---@return wayberm.Field
function Fields.clamp(f, low, high) end

---`a` where `t` is 0, and `b` where it is 1.
---@param a wayberm.AnyField
---@param b wayberm.AnyField
---@param t wayberm.AnyField
---@return wayberm.Field
function Fields.mix(a, b, t) end

---Rises from 0 to 1 as `f` passes `level`, over a band `blend` wide.
---@param f wayberm.AnyField
---@param level wayberm.AnyField
---@param blend? wayberm.AnyField Default: 0, a step.
---@return wayberm.Field
function Fields.above(f, level, blend) end

---Falls from 1 to 0 as `f` passes `level`, over a band `blend` wide.
---@param f wayberm.AnyField
---@param level wayberm.AnyField
---@param blend? wayberm.AnyField Default: 0, a step.
---@return wayberm.Field
function Fields.below(f, level, blend) end

---Maps `f` through straight lines between points of rising `in`.
---@param f wayberm.AnyField
---@param points number[][] A list of `{in, out}`.
---@return wayberm.Field
function Fields.curve(f, points) end

---Level at each multiple of `step`, with a smooth riser between.
---@param f wayberm.AnyField
---@param step wayberm.AnyField
---@return wayberm.Field
function Fields.terrace(f, step) end

---`f` as it is at `{x + dx, z + dz}`.
---@param f wayberm.AnyField
---@param dx wayberm.AnyField
---@param dz wayberm.AnyField
---@return wayberm.Field
function Fields.warp(f, dx, dz) end

---A variant with these keys replaced. `false` removes one.
---@param changes table
---@return wayberm.Field
function Field:with(changes) end

---@param x number
---@param z number
---@return number
function Field:at(x, z) end

---@class (exact) wayberm.GridKeys
---@field samples integer[] `{w, h}`.
---@field origin? wayberm.Position Of the first sample. Default: `{0, 0}`.
---@field cell? number Between samples. Default: 1.

---@class wayberm.Grid: wayberm.GridKeys
local Grid = {}

---Many samples at once, with the same bits as `at`.
---@param keys wayberm.GridKeys
---@return wayberm.Grid
function Field:grid(keys) end

---@param i integer The column, from 0.
---@param j integer The row, from 0.
---@return number
function Grid:get(i, j) end

---The samples as 32-bit floats, row by row.
---@return string
function Grid:bytes() end
