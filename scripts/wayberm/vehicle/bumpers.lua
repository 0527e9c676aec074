-- What stops a car at a wall. In turn, six points round it cast a ray to where they will soon be, and remember
-- the face that they met; every step, each point is kept in front of its face.
local chassis = require "wayberm.vehicle.chassis"
local wb = require "wayberm"

local cos, sin, sqrt, vec3 = math.cos, math.sin, math.sqrt, wb.vec3

local ALONG = { 2.15, -2.1, 2.2, 2.15, -2.1, -2.15 }
local ACROSS = { -0.88, 0.88, 0, 0.88, -0.88, 0 }
local HEIGHT = 0.5 -- over kerbs, and under the top of a guard rail
local ROUND = 7 -- looks: a little more than the six take
local MARGIN = 0.3
local CRUMPLE = 0.25 -- a point this near to its face shares in a knock
local STEEPEST_GROUND = 0.55 -- the upward part of a normal, above which the wheels deal with it
local SCRAPE = 0.25 -- speed lost along a wall, for each m/s lost against it

local bumpers = {}

---@class wayberm.Bumpers
---@field next integer The point that looks next.
---@field waited integer Steps since the last look.
---@field foresight number Seconds.
---@field faces (number[]|false)[] For each point: its face's normal in x and z, and that face's distance from 0.
---@field count integer Of faces.

---@return wayberm.Bumpers
function bumpers.new()
  local faces = { false, false, false, false, false, false }
  return { next = 1, waited = 0, foresight = ROUND / 60, faces = faces, count = 0 }
end

---@param self wayberm.Bumpers
---@param point integer
---@param body wayberm.Chassis
---@param world wayberm.World
---@param object wayberm.Object the car's own
local function look(self, point, body, world, object)
  local foresight = self.foresight
  local along, across, c, s = ALONG[point], ACROSS[point], cos(body.yaw), sin(body.yaw)
  local dx, dz = c * along + s * across + body.vx * foresight, c * across - s * along + body.vz * foresight
  local dy = sin(body.pitch) * along - sin(body.roll) * across + body.vy * foresight
  local range = sqrt(dx * dx + dy * dy + dz * dz)
  local hit = range > 0
    and world:raycast(vec3(body.x, body.y + HEIGHT, body.z), vec3(dx, dy, dz), range + MARGIN, object)
  local face = false ---@type number[]|false
  if hit and math.abs(hit.normal.y) < STEEPEST_GROUND then
    local normal = vec3(hit.normal.x, 0, hit.normal.z):normalized()
    face = { normal.x, normal.z, normal:dot(hit.position) }
  end
  self.count = self.count + (face and 1 or 0) - (self.faces[point] and 1 or 0)
  self.faces[point] = face
end

---Looks all round, after a jump in position or speed.
---@param self wayberm.Bumpers
---@param body wayberm.Chassis
---@param world wayberm.World
---@param object wayberm.Object
function bumpers.look_round(self, body, world, object)
  for point = 1, #ALONG do
    look(self, point, body, world, object)
  end
end

---Moves the body out of the faces. The points that touch take one knock together, or a head-on crash would spin it.
---@param self wayberm.Bumpers
---@param body wayberm.Chassis
---@return number impact
local function collide(self, body)
  local x, z, c, s = body.x, body.z, cos(body.yaw), sin(body.yaw)
  local middle, normal, weight = vec3(0, 0, 0), vec3(0, 0, 0), 0
  for point, face in ipairs(self.faces) do
    local ox, oz = c * ALONG[point] + s * ACROSS[point], c * ACROSS[point] - s * ALONG[point]
    local depth = face and face[3] - (x + ox) * face[1] - (z + oz) * face[2] or -CRUMPLE
    if face and depth > -CRUMPLE then
      local share, left = depth + CRUMPLE, math.max(depth - (body.x - x) * face[1] - (body.z - z) * face[2], 0)
      middle, normal = middle + vec3(ox, 0, oz) * share, normal + vec3(face[1], 0, face[2]) * share
      body.x, body.z, weight = body.x + face[1] * left, body.z + face[2] * left, weight + share
    end
  end
  if body.x == x and body.z == z then
    return 0
  end
  normal = normal:normalized()
  local impact = chassis.knock(body, middle.x / weight, middle.z / weight, normal.x, normal.z)
  local kept = math.max(0, 1 - SCRAPE * impact / (sqrt(body.vx ^ 2 + body.vz ^ 2) + 0.01))
  body.vx, body.vz = body.vx * kept, body.vz * kept
  return impact
end

---@param self wayberm.Bumpers
---@param body wayberm.Chassis
---@param world wayberm.World
---@param object wayberm.Object
---@param every integer steps from one look to the next
---@param dt number
---@return number impact the speed at which it ran into something, or 0
function bumpers.step(self, body, world, object, every, dt)
  local impact = self.count > 0 and collide(self, body) or 0
  self.waited = self.waited + 1
  if self.waited >= every then
    self.foresight = ROUND * every * dt
    look(self, self.next, body, world, object)
    self.next, self.waited = self.next % #ALONG + 1, 0
  end
  return impact
end

return bumpers
