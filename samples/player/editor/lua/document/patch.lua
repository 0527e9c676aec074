-- Changes to a text. A patch is a list of splices that apply one after the other.
local patch = {}

---At byte `at`, `old` gives way to `new`.
---@class editor.Splice
---@field at integer
---@field old string
---@field new string

---@alias editor.Patch editor.Splice[]

-- Past so many changed lines, a comparison gives up and takes all between the first and the last as one change.
local MAX_CHANGED_LINES = 400

local function growth(splice)
  return #splice.new - #splice.old
end

---@param text string
---@param splices editor.Patch
---@return string
function patch.apply(text, splices)
  for _, splice in ipairs(splices) do
    local stop = splice.at + #splice.old
    assert(text:sub(splice.at, stop - 1) == splice.old, "a patch must fit its text")
    text = text:sub(1, splice.at - 1) .. splice.new .. text:sub(stop)
  end
  return text
end

---@param splices editor.Patch
---@return editor.Patch
function patch.invert(splices)
  local inverse = {}
  for i = #splices, 1, -1 do
    inverse[#inverse + 1] = { at = splices[i].at, old = splices[i].new, new = splices[i].old }
  end
  return inverse
end

---Where a byte is afterwards, or nil if it is gone.
---@param splices editor.Patch
---@param offset integer
---@param first? integer the splice to begin with
---@return integer?
function patch.follow(splices, offset, first)
  for i = first or 1, #splices do
    local splice = splices[i]
    if offset >= splice.at + #splice.old then
      offset = offset + growth(splice)
    elseif offset >= splice.at then
      return nil
    end
  end
  return offset
end

---Makes `mine` fit a text to which `theirs` has been applied, by operational transformation. Both were made for the
---same text. It gives nil if they change the same bytes.
---@param mine editor.Patch
---@param theirs editor.Patch
---@return editor.Patch?
function patch.rebase(mine, theirs)
  local places, rebased = {}, {}
  for i, other in ipairs(theirs) do
    places[i] = other.at
  end
  for k, splice in ipairs(mine) do
    local at = splice.at
    for i, other in ipairs(theirs) do
      if at + #splice.old <= places[i] and (at < places[i] or splice.old == "") then
        places[i] = places[i] + growth(splice)
      elseif places[i] + #other.old <= at then
        at = at + growth(other)
      else
        return nil
      end
    end
    rebased[k] = { at = at, old = splice.old, new = splice.new }
  end
  return rebased
end

local function is_in_word(text, at)
  return at > 1 and text:find("^[%w_.\128-\255][%w_.\128-\255]", at - 1) ~= nil
end

---Without what its two texts share at either end. It never parts a word or a number.
local function trimmed(at, old, new)
  local head, tail, most = 0, 0, math.min(#old, #new)
  while head < most and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  while is_in_word(old, head + 1) or is_in_word(new, head + 1) do
    head = head - 1
  end
  while tail < most - head and old:byte(-tail - 1) == new:byte(-tail - 1) do
    tail = tail + 1
  end
  while tail > 0 and (is_in_word(old, #old - tail + 1) or is_in_word(new, #new - tail + 1)) do
    tail = tail - 1
  end
  return { at = at + head, old = old:sub(head + 1, #old - tail), new = new:sub(head + 1, #new - tail) }
end

local function lines_of(text)
  local lines, starts = {}, {}
  for at, line in text:gmatch "()([^\r\n]*\r?\n?)" do
    if line ~= "" then
      lines[#lines + 1], starts[#starts + 1] = line, at
    end
  end
  starts[#starts + 1] = #text + 1
  return lines, starts
end

---Whether the best path to diagonal k comes from the one above it, by a line that was added.
local function comes_by_addition(reach, d, k)
  return k == -d or (k ~= d and reach[k - 1] < reach[k + 1])
end

---Myers' greedy search (1986, "An O(ND) difference algorithm and its variations"). For each number of changed lines
---it gives how far into `a` each diagonal has come, or nil if there are too many.
local function search(a, b)
  local trace = { [-1] = { [1] = 0 } }
  for d = 0, MAX_CHANGED_LINES do
    local before, reach = trace[d - 1], {}
    trace[d] = reach
    for k = -d, d, 2 do
      local x = comes_by_addition(before, d, k) and before[k + 1] or before[k - 1] + 1
      while a[x + 1] and a[x + 1] == b[x - k + 1] do
        x = x + 1
      end
      reach[k] = x
      if x >= #a and x - k >= #b then
        return trace, d
      end
    end
  end
end

---The patch that turns one text into another, from the last change to the first.
---@param old string
---@param new string
---@return editor.Patch
function patch.between(old, new)
  local a, a_starts = lines_of(old)
  local b, b_starts = lines_of(new)
  local trace, changes = search(a, b)
  if not trace then
    return { trimmed(1, old, new) }
  end
  -- A hunk has how many lines of each text lie before its start (x, y) and before its end (to_x, to_y).
  local hunks, k = {}, #a - #b
  for d = changes, 1, -1 do
    local is_added = comes_by_addition(trace[d - 1], d, k)
    k = is_added and k + 1 or k - 1
    local x = trace[d - 1][k]
    local to_x, to_y = is_added and x or x + 1, is_added and x - k + 1 or x - k
    local last = hunks[#hunks]
    if last and last.x == to_x and last.y == to_y then
      last.x, last.y = x, x - k
    else
      hunks[#hunks + 1] = { x = x, y = x - k, to_x = to_x, to_y = to_y }
    end
  end
  local splices = {}
  local function add(x, to_x, y, to_y)
    local at = a_starts[x + 1]
    splices[#splices + 1] =
      trimmed(at, old:sub(at, a_starts[to_x + 1] - 1), new:sub(b_starts[y + 1], b_starts[to_y + 1] - 1))
  end
  for _, hunk in ipairs(hunks) do
    if hunk.to_x - hunk.x == hunk.to_y - hunk.y then
      -- As many lines came as went, so each was most likely edited where it stands.
      for back = 1, hunk.to_x - hunk.x do
        add(hunk.to_x - back, hunk.to_x - back + 1, hunk.to_y - back, hunk.to_y - back + 1)
      end
    else
      add(hunk.x, hunk.to_x, hunk.y, hunk.to_y)
    end
  end
  return splices
end

return patch
