# find_package(wayberm [COMPONENTS core io render lua]) for the archive of ready-made libraries. They are all shared and
# hold what they depend on, so wayberm::NAME and wayberm::NAME_shared are the same, and nothing else need be installed.
get_filename_component(wayberm_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

function(wayberm_import target file headers)
  if(TARGET ${target})
    return()
  endif()
  add_library(${target} SHARED IMPORTED)
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${wayberm_prefix}/${headers}"
                                             INTERFACE_LINK_LIBRARIES "${ARGN}")
  if(WIN32)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${wayberm_prefix}/bin/${file}.dll"
                                               IMPORTED_IMPLIB "${wayberm_prefix}/lib/${file}.lib")
  else()
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${wayberm_prefix}/lib/lib${file}.so")
  endif()
endfunction()

macro(wayberm_load name)
  wayberm_import(wayberm::${name} wayberm_${name} include ${ARGN})
  wayberm_import(wayberm::${name}_shared wayberm_${name} include ${ARGN})
  set(wayberm_${name}_FOUND TRUE)
endmacro()

wayberm_import(wayberm::lua54 lua54 include/lua)
wayberm_load(core)
wayberm_load(io wayberm::core)
wayberm_load(render wayberm::core)
wayberm_load(lua wayberm::io wayberm::lua54)

foreach(wayberm_component IN LISTS wayberm_FIND_COMPONENTS)
  if(wayberm_FIND_REQUIRED_${wayberm_component} AND NOT wayberm_${wayberm_component}_FOUND)
    set(wayberm_FOUND FALSE)
    set(wayberm_NOT_FOUND_MESSAGE "there is no wayberm::${wayberm_component}")
  endif()
endforeach()
