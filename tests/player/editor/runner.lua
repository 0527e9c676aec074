-- Runs one case of a file in a fresh editor. Gives its name, if the file has that many, and its failure.
local tests_folder, file, number = ...

-- Compiling the editor takes as long as most cases do. So the first case of a file leaves the compiled modules in the
-- scratch folder for the others.
local find_module = package.searchers[2]
package.searchers[2] = function(name)
  local chunk = loadfile(name .. ".luac", "b")
  if not chunk then
    chunk = find_module(name)
    if chunk then
      assert(io.open(name .. ".luac", "wb")):write(string.dump(chunk)):close()
    end
  end
  return chunk
end

package.path = tests_folder .. "/?.lua"
package.searchers[3] = function(name)
  return assert(loadfile(assert(package.searchpath(name, package.path))))
end

local cases = {}
rawset(_G, "test_cases", cases)
require("player.editor." .. file)
local case = cases[number]
if case then
  return case.name, select(2, xpcall(case.run, debug.traceback))
end
