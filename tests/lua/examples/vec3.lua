local wb = require "wayberm"

return { ["wayberm.Vec3"] = { is = wb.vec3() } }
