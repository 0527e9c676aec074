local opendrive = require "wayberm.opendrive"
local wb = require "wayberm"

local FILE = "../maps/tee.xodr"

local world = wb.world {}
local parts, seen = {}, nil
world:import {
  file = FILE,
  look = function(part)
    parts[#parts + 1] = part
    return opendrive.look(part)
  end,
  rules = function(import) seen = import end,
}

return {
  ["wayberm.OpenDrivePart"] = { gives = parts },
  ["wayberm.OpenDriveLook"] = {
    takes = function(keys)
      world:import { file = FILE, look = function() return keys end }
    end,
  },
  ["wayberm.OpenDriveSource"] = { gives = seen.sources },
  ["wayberm.OpenDriveArm"] = { gives = seen.signals[1].streams },
  ["wayberm.OpenDriveItem"] = { gives = { seen.signals[1], seen.signals[2], table.unpack(seen.objects) } },
  ["wayberm.OpenDriveJunction"] = { gives = seen.junctions },
  ["wayberm.OpenDriveImport"] = { gives = { seen } },
  ["wayberm.OpenDriveKeys"] = {
    takes = function(keys)
      keys.file = FILE
      world:import(keys)
    end,
  },
  ["wayberm.OpenDriveHeader"] = { gives = { wb.opendrive_header(FILE) } },
}
