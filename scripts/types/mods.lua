---@meta

---@class wayberm
local wb = {}

---@alias wayberm.Nameable wayberm.Material|wayberm.Model|wayberm.Section|wayberm.Profile|wayberm.JunctionStyle

---Gives a value a name, which then serves wherever the value does. A function is called for the value when the name is
---first needed.
---@generic T: wayberm.Nameable
---@param name string Of the form "mod:thing".
---@param value T
---@return T
---@overload fun(name: string, make: fun(): wayberm.Nameable)
function wb.define(name, value) end

---Replaces what a name stands for, for all who use that name, earlier ones too.
---@generic T: wayberm.Nameable
---@param name string
---@param value T Of the same kind as the old one.
---@return T
function wb.override(name, value) end

---The value that a name has now. What is made from this value keeps it after an override.
---@param name string
---@return any
function wb.get(name) end

---@class wayberm.World
---@field state table Plain data that outlives a reload.
