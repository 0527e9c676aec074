-- How steep each class of way on a map may be, and which of two gives way in height. Change these before importing.
local grades = {}

---Percent, by the value of `highway`, or else of `railway`.
---@type table<string, number>
-- stylua: ignore
grades.max_grades = {
  motorway = 6, trunk = 8, primary = 10, secondary = 12, tertiary = 15,
  motorway_link = 9, trunk_link = 10, primary_link = 12, secondary_link = 12, tertiary_link = 15,
  unclassified = 18, residential = 20, living_street = 20, service = 22, track = 25,
  cycleway = 15, pedestrian = 25, footway = 30, path = 40, bridleway = 30, steps = 80,
  rail = 3, narrow_gauge = 6, subway = 5, light_rail = 7, tram = 10, funicular = 80,
  other = 20,
}

---From 0 to 10. Where two ways cross or meet, one rank more makes a way twice as hard to move.
---@type table<string, integer>
-- stylua: ignore
grades.ranks = {
  rail = 8, narrow_gauge = 7, subway = 7, light_rail = 6, tram = 3,
  motorway = 7, trunk = 6, primary = 6, secondary = 5, tertiary = 4,
  motorway_link = 5, trunk_link = 5, primary_link = 5, secondary_link = 4, tertiary_link = 4,
  unclassified = 3, residential = 3, road = 3, living_street = 3, service = 2, track = 1,
  other = 0,
}

---What a way says of its own slope, such as `incline=-18%`, with a little to spare.
local function mapped_grade(tags)
  local percent = tonumber((tags.incline or ""):match "^[-+]?([%d.]+)%s*%%$" or "")
  return percent and math.min(1.1 * percent, 100) or 0
end

---A way's greatest grade and its rank.
---@param tags wayberm.Tags
---@param asked? wayberm.MaxGrade the import's `max_grade`
---@return number max_grade
---@return integer rank
function grades.of(tags, asked)
  local class = tags.highway or tags.railway or "other"
  local max_grade = asked
  if type(asked) == "function" then
    max_grade = asked(tags)
  elseif type(asked) == "table" then
    max_grade = asked[class]
  end
  max_grade = max_grade or math.max(grades.max_grades[class] or grades.max_grades.other, mapped_grade(tags))
  return max_grade --[[@as number]], grades.ranks[class] or grades.ranks.other
end

return grades
