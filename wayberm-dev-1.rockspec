-- Run `luarocks make` in a checkout. It builds the plain Lua module, which has no renderer.
rockspec_format = "3.0"
package = "wayberm"
version = "dev-1"
source = { url = "." }
description = {
  summary = "Terrain and roads, scripted in Lua",
  detailed = "Builds, queries and exports worlds. It needs CMake, pkg-config, stb, jansson, expat, libpng and meshoptimizer.",
  license = "MIT",
}
dependencies = { "lua ~> 5.4" }
build = {
  type = "command",
  build_command = 'cmake -S . -B build/rock -DCMAKE_C_FLAGS="$(CFLAGS)" -DWAYBERM_RENDER=OFF -DWAYBERM_TESTS=OFF'
    .. " -DWAYBERM_INSTALL=OFF && cmake --build build/rock --parallel 4 --target wayberm_module",
  install = { lib = { wayberm = "build/rock/wayberm.so" } },
  copy_directories = {},
}
