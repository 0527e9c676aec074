-- Files that last as long as a variable: `local files <close> = temporary()`. It needs a trusted test.

---@return { write: fun(name: string, bytes: string): string }
return function()
  local stem, written = os.tmpname(), {}
  local function write(name, bytes)
    local path = stem .. "." .. name
    local file <close> = assert(io.open(path, "wb"))
    assert(file:write(bytes))
    written[path] = true
    return path
  end
  local function remove_all()
    os.remove(stem)
    for path in pairs(written) do
      os.remove(path)
    end
  end
  return setmetatable({ write = write }, { __close = remove_all })
end
