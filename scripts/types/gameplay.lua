---@meta

---@class wayberm
---@field input wayberm.Input
---@field hud wayberm.Hud
---@field save wayberm.Save
local wb = {}

---@class wayberm.World
---@field time number Seconds on its clock, which ticks 60 times a second.
---@field paused boolean May be set. The clock then stands still, and only "key", "click" and "draw" go on.
local World = {}

---@class (exact) wayberm.ObjectKeys
---@field name? string
---@field model? wayberm.AnyModel
---@field light? wayberm.Light
---@field position? wayberm.Position `{x, z}` stands on the ground. Default: the origin.
---@field rotation? wayberm.Rotation
---@field scale? wayberm.Scale
---@field parent? wayberm.Object Carries it. Its position, rotation and scale are then within the parent's.
---@field hidden? boolean
---@field tint? wayberm.Color Multiplies the colour and the glow of its model.
---@field data? any The script's own.

---All of its keys but `parent` can be set.
---@class wayberm.Object
---@field name? string
---@field model? wayberm.AnyModel
---@field light? wayberm.Light
---@field position wayberm.Vec3
---@field rotation wayberm.Vec3
---@field scale wayberm.Vec3
---@field parent? wayberm.Object
---@field hidden boolean
---@field tint? wayberm.Color
---@field data any
---@field removed boolean
local Object = {}

---@param keys? wayberm.ObjectKeys
---@return wayberm.Object
function World:spawn(keys) end

---Sets its position, and with six numbers its rotation too. Unlike new vectors, they leave no garbage.
---@param x number
---@param y number
---@param z number
---@param roll? number
---@param yaw? number
---@param pitch? number
function Object:move(x, y, z, roll, yaw, pitch) end

---Moves it in a jump: it is not drawn on the way, and no trigger on the way hears of it.
---@param position wayberm.Position
---@param rotation? wayberm.Rotation
function Object:place(position, rotation) end

---Takes along what it carries.
function Object:remove() end

---@alias wayberm.Event
---| "update" # Each step: `function(dt)`.
---| "draw" # Each frame, for the HUD.
---| "key" # A key or button went down or came up: `function(name, down)`.
---| "click" # A mouse button went down over something: `function(position, hit, button)`.

---@param event wayberm.Event
---@param fn function
---@return fun() unsubscribe
function World:on(event, fn) end

---Runs `fn(...)` at once, as a coroutine that may call `wb.sleep`.
---@param fn function
---@param ... any
---@return fun() stop
function World:start(fn, ...) end

---Waits on the world's clock, for at least one step.
---@param seconds? number
function wb.sleep(seconds) end

---Runs the clock with no window. What is left of a step waits for the next call.
---@param seconds? number Default: one step.
---@return boolean running False once the game has quit.
function World:step(seconds) end

---Ends the game after this step: the window closes.
function World:quit() end

---@class (exact) wayberm.TriggerKeys
---@field name? string
---@field at wayberm.Position Its middle.
---@field radius? number
---@field box? number[] `{w, h, d}`, in place of a radius.
---@field rotation? wayberm.Rotation
---@field enter? fun(object: wayberm.Object)
---@field leave? fun(object: wayberm.Object)

---@class wayberm.Trigger: wayberm.TriggerKeys
---@field removed boolean
local Trigger = {}

---@param keys wayberm.TriggerKeys
---@return wayberm.Trigger
function World:trigger(keys) end

function Trigger:remove() end

---What lies under the mouse.
---@return wayberm.Hit?
function World:pointer() end

---Where a position is on the screen, or nil if it is behind the camera.
---@param position wayberm.Position
---@return number? x
---@return number? y
function World:project(position) end

---@class wayberm.Input
local Input = {}

---@param name string Such as "w", "space", "mouse1" or "pad_a".
---@return boolean
function Input.down(name) end

---@param name string Such as "pad_left_x", "mouse_dx" or "wheel". A key gives 0 or 1.
---@return number
function Input.axis(name) end

---Feeds input, as a test does. It stays until it is set again.
---@param name string
---@param value number|boolean
function Input.set(name, value) end

---Takes a key away from the window, which would otherwise act on it.
---@param name string Such as "escape".
---@param claimed? boolean False gives it back.
function Input.claim(name, claimed) end

---The game's one save slot. Both calls raise an error where the file is at fault.
---@class wayberm.Save
local Save = {}

---@return table? data What was last written, or nil.
function Save.read() end

---Replaces what the slot holds, whole or not at all.
---@param data table Booleans, numbers, strings, vec3s and tables of those: at most 1 MB.
function Save.write(data) end

---It works only during "draw". Places are in pixels from the top left.
---@class wayberm.Hud
local Hud = {}

---@class wayberm.HudPaint
---@field color? wayberm.Color Default: white.
---@field opacity? number

---@class (exact) wayberm.HudText: wayberm.HudPaint
---@field at number[] Its top edge, and the side that `align` names.
---@field text string|number UTF-8.
---@field size? number Default: 18.
---@field align? "left"|"center"|"right"

---@param keys wayberm.HudText
function Hud.text(keys) end

---@class (exact) wayberm.HudRect: wayberm.HudPaint
---@field at number[]
---@field size number[]

---@param keys wayberm.HudRect
function Hud.rect(keys) end

---@class (exact) wayberm.HudLine: wayberm.HudPaint
---@field from number[]
---@field to number[]
---@field width? number

---@param keys wayberm.HudLine
function Hud.line(keys) end

---@return number width
---@return number height
function Hud.size() end
