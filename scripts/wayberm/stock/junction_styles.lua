-- Specs for wb.junction_style. Sizes are in metres, and follow each country's usual practice in towns.

local function bar(width, at)
  return { width = width, at = at }
end

---A row of triangles that point at the driver.
local function teeth(base, height, gap)
  local tooth = { outlines = { { { 0, 0 }, { 0.5, 1 }, { -0.5, 1 } } } }
  return { width = height, dash = { base, gap }, shape = tooth }
end

---The head of cars, or of one turn.
---@param turn? "left"|"right"
local function head(model, turn)
  local lamp = (turn and "_" .. turn or "") .. "_lamp"
  return { model = model, red = "stock:red" .. lamp, amber = "stock:amber" .. lamp, green = "stock:green" .. lamp }
end

-- The red man shows while a crossing clears.
local WALKERS = {
  model = "stock:walk_head",
  red = "stock:red_man_lamp",
  amber = "stock:red_man_lamp",
  green = "stock:green_man_lamp",
}

---Draws the arrows of `wayberm.paint` at another size.
local function arrows_scaled(across, along)
  return function(name, drive_on)
    local shape = assert(require("wayberm.paint").symbol(name, drive_on))
    local scale = shape.scale or { 1, 1 }
    local scaled = { scale[1] * across, scale[2] * along }
    return { outlines = shape.outlines, strokes = shape.strokes, holes = shape.holes, scale = scaled }
  end
end

local function continental()
  local stop = { lines = { bar(0.5) }, sign = "stock:stop_sign" }
  local sharks_teeth = { teeth(0.5, 0.7, 0.25) }
  return {
    give_way = { lines = sharks_teeth, sign = "stock:give_way_sign" },
    roundabout = {
      lines = sharks_teeth,
      sign = { right = "stock:roundabout_sign", left = "stock:clockwise_roundabout_sign" },
    },
    stop = stop,
    all_stop = stop,
    signals = { lines = { bar(0.5) } },
    crossing = { bars = { width = 3, dash = { 0.5, 0.5 } }, sign = "stock:crossing_sign" },
    signal_crossing = { bars = { width = 3, dash = { 0.5, 0.5 } } },
    cycle_crossing = { width = 0.4, dash = { 0.5, 0.5 } },
    arrows = { distance = 3, every = 18, count = 3 },
    gore = { width = 0.7, every = 3 },
    island = {
      section = "stock:splitter_island",
      sign = { right = "stock:keep_right_sign", left = "stock:keep_left_sign" },
    },
    heads = {
      pole = "stock:signal_pole",
      height = 2.3,
      spacing = 0.36,
      mast = { pole = "stock:signal_mast", arm = "stock:signal_mast_arm", height = 5.2, lanes = 2 },
      cars = head "stock:signal_head",
      left = head("stock:signal_head", "left"),
      right = head("stock:signal_head", "right"),
      walkers = WALKERS,
    },
  }
end

local function british()
  local function dashes(at)
    return { width = 0.2, dash = { 0.6, 0.3 }, at = at }
  end
  -- A filter has an arrow on its green lamp alone.
  local function filter(turn)
    local spec = head "stock:british_signal_head"
    spec.green = head(spec.model, turn).green
    return spec
  end
  local stop = { lines = { bar(0.4) }, symbols = { { text = "STOP", distance = 2.3 } }, sign = "stock:stop_sign" }
  local studs = { width = 0.12, dash = { 0.12, 0.4 } }
  return {
    give_way = {
      lines = { dashes(0.1), dashes(0.6) },
      symbols = { { symbol = "give_way", distance = 2.3 } },
      sign = "stock:british_give_way_sign",
    },
    roundabout = {
      lines = { { width = 0.3, dash = { 1, 0.5 }, at = 0.4 } },
      sign = { right = "stock:roundabout_sign", left = "stock:british_roundabout_sign" },
    },
    stop = stop,
    all_stop = stop,
    signals = { lines = { bar(0.3) } },
    crossing = { bars = { width = 2.4, dash = { 0.6, 0.6 } }, border = studs, sign = "stock:belisha_beacon" },
    signal_crossing = { border = studs },
    cycle_crossing = { width = 0.3, dash = { 0.3, 0.3 } },
    arrows = { distance = 6, every = 22, count = 2, draw = arrows_scaled(0.8, 0.8) },
    gore = { width = 1, every = 3, chevrons = true },
    island = {
      section = "stock:splitter_island",
      sign = { right = "stock:keep_right_bollard", left = "stock:keep_left_bollard" },
    },
    heads = {
      pole = "stock:black_signal_pole",
      height = 2.3,
      spacing = 0.48,
      far_side = true,
      cars = head "stock:british_signal_head",
      left = filter "left",
      right = filter "right",
      walkers = WALKERS,
    },
  }
end

local function american()
  local function stop(sign)
    return { lines = { bar(0.6) }, symbols = { { text = "STOP", distance = 2.4 } }, sign = sign }
  end
  local yield_line, edge = { teeth(0.6, 0.9, 0.2) }, { width = 0.3 }
  return {
    give_way = { lines = yield_line, sign = "stock:yield_sign" },
    roundabout = { lines = yield_line, sign = { right = "stock:american_roundabout_sign", left = "stock:yield_sign" } },
    stop = stop "stock:stop_sign",
    all_stop = stop "stock:all_way_stop_sign",
    signals = { lines = { bar(0.6) } },
    crossing = { bars = { width = 2.4, dash = { 0.6, 0.7 } }, border = edge, sign = "stock:american_crossing_sign" },
    signal_crossing = { border = edge },
    cycle_crossing = { width = 0.15, dash = { 0.6, 0.9 } },
    arrows = { distance = 3, every = 15, count = 3, draw = arrows_scaled(1.5, 0.6) },
    gore = { width = 0.6, every = 5, chevrons = true },
    island = {
      section = "stock:splitter_island",
      sign = { right = "stock:american_keep_right_sign", left = "stock:american_keep_left_sign" },
    },
    heads = {
      pole = "stock:signal_pole",
      height = 2.4,
      spacing = 0.48,
      mast = { pole = "stock:signal_mast", arm = "stock:signal_mast_arm", height = 5.2, far_side = true },
      cars = head "stock:american_signal_head",
      left = head("stock:american_signal_head", "left"),
      right = head("stock:american_signal_head", "right"),
      walkers = {
        model = "stock:american_walk_head",
        red = "stock:hand_lamp",
        amber = "stock:hand_lamp",
        green = "stock:walk_lamp",
      },
    },
  }
end

return { continental = continental, british = british, american = american }
