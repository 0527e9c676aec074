include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
wayberm_library(lua ${sources})
target_include_directories(wayberm_lua PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
configure_file("${PROJECT_SOURCE_DIR}/core/base/assert.h" generated/assertions.h COPYONLY)
wayberm_see_base(wayberm_lua c_library.h sanitizer.h)
target_link_libraries(wayberm_lua PUBLIC wayberm::core wayberm::io)
wayberm_use(wayberm_lua PUBLIC lua5.4)

set(scripts "${PROJECT_SOURCE_DIR}/scripts")
file(GLOB_RECURSE libraries CONFIGURE_DEPENDS RELATIVE "${scripts}" "${scripts}/wayberm/*.lua")
wayberm_embed(wayberm_lua shipped_libraries "${scripts}" ${libraries})

set(entries "")
foreach(path IN LISTS libraries)
  string(REGEX REPLACE "\\.lua$" "" stem ${path})
  string(REPLACE "/" "_" symbol ${stem})
  string(REPLACE "/" "." name ${stem})
  string(APPEND entries "ENTRY(${symbol}, \"${name}\")\n")
endforeach()
configure_file(module_entries.c.in module_entries.c @ONLY)

# The plain Lua module. It takes Lua from the interpreter that loads it, as a second copy would share no state.
add_library(wayberm_module MODULE $<TARGET_OBJECTS:wayberm_lua> "${CMAKE_CURRENT_BINARY_DIR}/module_entries.c")
wayberm_configure(wayberm_module)
wayberm_hide_symbols(wayberm_module)
target_include_directories(wayberm_module PRIVATE $<TARGET_PROPERTY:wayberm_lua,INCLUDE_DIRECTORIES>)
target_link_libraries(wayberm_module PRIVATE wayberm::io)
set_target_properties(wayberm_module PROPERTIES PREFIX "" OUTPUT_NAME wayberm LINKER_LANGUAGE C
                                                LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(WIN32)
  # A DLL must name the one that it takes each function from.
  target_link_libraries(wayberm_module PRIVATE ${WAYBERM_SHARED_LUA} PkgConfig::wayberm_lua5.4)
else()
  target_link_options(wayberm_module PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module.map")
endif()
