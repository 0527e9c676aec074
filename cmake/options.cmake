# What is built. On its own the project builds everything; inside another, the libraries whose dependencies are there.

include(CMakeDependentOption)

# wayberm_can_build(VARIABLE MODULE...)
function(wayberm_can_build variable)
  if(NOT PROJECT_IS_TOP_LEVEL)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      execute_process(COMMAND "${PKG_CONFIG_EXECUTABLE}" --exists ${ARGN} RESULT_VARIABLE missing)
    endif()
    if(NOT PKG_CONFIG_FOUND OR missing)
      set(${variable} OFF PARENT_SCOPE)
      return()
    endif()
  endif()
  set(${variable} ON PARENT_SCOPE)
endfunction()

wayberm_can_build(can_io stb jansson expat libpng zlib)
# It has no pkg-config module. Found here, its target is seen in every folder.
find_package(meshoptimizer QUIET CONFIG)
if(NOT meshoptimizer_FOUND AND NOT PROJECT_IS_TOP_LEVEL)
  set(can_io OFF)
endif()
wayberm_can_build(can_lua lua5.4)
wayberm_can_build(can_render cglm egl stb)
find_program(WAYBERM_GLAD glad DOC "The generator of glad 2")
if(NOT WAYBERM_GLAD AND NOT PROJECT_IS_TOP_LEVEL)
  set(can_render OFF)
endif()

option(WAYBERM_IO "Build wayberm::io" ${can_io})
option(WAYBERM_RENDER "Build wayberm::render" ${can_render})
cmake_dependent_option(WAYBERM_LUA "Build wayberm::lua" ${can_lua} WAYBERM_IO OFF)
cmake_dependent_option(WAYBERM_PLAYER "Build the wayberm command" ${PROJECT_IS_TOP_LEVEL} "WAYBERM_LUA;WAYBERM_RENDER" OFF)
cmake_dependent_option(WAYBERM_GODOT "Build the extension for Godot 4, which needs Godot for its header" OFF WAYBERM_LUA OFF)
option(WAYBERM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WAYBERM_INSTALL "Build the shared libraries too, and the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(WAYBERM_ASSERTIONS "Check the invariants that the code asserts" OFF)
set(WAYBERM_OPTIMISE "" CACHE STRING
    "ON optimises these libraries in any kind of build. OFF leaves that to the build, and does not warn if it is slow")
option(WAYBERM_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "-O")
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

# Whether the flags that the parent project hands down ask for optimisation. As with the compiler, the last one counts.
function(wayberm_is_optimised variable)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" kind)
  get_directory_property(options COMPILE_OPTIONS)
  string(REGEX MATCHALL "[ ;:]-O[0-9a-z]*" levels " ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${kind}} ${options}")
  list(POP_BACK levels last)
  if(last AND NOT last MATCHES "O0$")
    set(${variable} ON PARENT_SCOPE)
  else()
    set(${variable} OFF PARENT_SCOPE)
  endif()
endfunction()

# Where the kind of build is chosen later, only a context can tell, in its log.
if(NOT PROJECT_IS_TOP_LEVEL AND WAYBERM_OPTIMISE STREQUAL "")
  set(wayberm_warns_if_unoptimised ON)
  wayberm_is_optimised(optimised)
  if(NOT optimised AND NOT CMAKE_CONFIGURATION_TYPES)
    message(WARNING "Wayberm is not optimised in this build, and will be several times slower. Pass "
                    "-DCMAKE_BUILD_TYPE=Release, or -DWAYBERM_OPTIMISE=ON to optimise Wayberm alone. "
                    "-DWAYBERM_OPTIMISE=OFF silences this.")
  endif()
endif()
