# Small hosts. Copy this folder anywhere, and build it against an install:
#     cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(wayberm_hosts LANGUAGES C)

if(NOT TARGET wayberm::core)
  find_package(wayberm 0.1 REQUIRED COMPONENTS core render lua)
endif()
find_package(PkgConfig QUIET)

add_executable(core_only core_only.c)
target_link_libraries(core_only PRIVATE wayberm::core)

add_executable(own_engine own_engine.c)
target_link_libraries(own_engine PRIVATE wayberm::lua)

add_executable(own_streaming own_streaming.c)
target_link_libraries(own_streaming PRIVATE wayberm::lua)

add_executable(own_lua own_lua.c)
target_link_libraries(own_lua PRIVATE wayberm::lua)

if(NOT PKG_CONFIG_FOUND)
  return()
endif()

pkg_check_modules(host_egl IMPORTED_TARGET egl)
if(host_egl_FOUND)
  add_executable(own_gl own_gl.c)
  target_link_libraries(own_gl PRIVATE wayberm::lua wayberm::render PkgConfig::host_egl)
endif()

pkg_check_modules(host_ode IMPORTED_TARGET ode)
if(host_ode_FOUND)
  add_library(ode_ground STATIC ode_ground.c)
  target_link_libraries(ode_ground PUBLIC wayberm::core PkgConfig::host_ode)
  target_include_directories(ode_ground INTERFACE .)
  add_executable(own_physics own_physics.c)
  target_link_libraries(own_physics PRIVATE ode_ground wayberm::lua)
endif()
