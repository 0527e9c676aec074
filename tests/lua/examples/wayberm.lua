local wb = require "wayberm"

return {
  ["wayberm"] = { is = wb },
  ["wayberm.Resources"] = { gives = { wb.resources() } },
}
