# The extension for Godot 4. The target godot_addon leaves godot/addons/wayberm in the build folder, and godot_demo a
# project with that in godot/demo. On Linux, godot_bundle adds the shared libraries that it needs, in godot/bundle.
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

set(WAYBERM_GODOT_HEADER "" CACHE FILEPATH "A gdextension_interface.h. Without one, Godot is run to write it")
set(header "${WAYBERM_GODOT_HEADER}")
if(NOT header)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h")
  add_custom_command(OUTPUT "${header}" COMMENT "Asking Godot for its header" VERBATIM
    COMMAND "${PROJECT_SOURCE_DIR}/.ci/godot" --headless --quiet --dump-gdextension-interface)
endif()
get_filename_component(header_folder "${header}" DIRECTORY)

set(addon "${PROJECT_BINARY_DIR}/godot/addons/wayberm")
set(demo "${PROJECT_BINARY_DIR}/godot/demo")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(wayberm_godot MODULE EXCLUDE_FROM_ALL ${sources} "${header}")
wayberm_configure(wayberm_godot)
target_include_directories(wayberm_godot PRIVATE .)
target_include_directories(wayberm_godot SYSTEM PRIVATE "${header_folder}")
target_link_libraries(wayberm_godot PRIVATE wayberm::lua)
set_target_properties(wayberm_godot PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${addon}/bin")
if(WIN32)
  set_target_properties(wayberm_godot PROPERTIES PREFIX "")
  target_link_options(wayberm_godot PRIVATE -static)
else()
  # The old kind of search path also serves the libraries that those beside it need.
  target_link_options(wayberm_godot PRIVATE "LINKER:--exclude-libs,ALL,--no-undefined,--disable-new-dtags")
  set_target_properties(wayberm_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
endif()

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/shaders" shaders/*)
wayberm_embed(wayberm_godot shader_texts "${CMAKE_CURRENT_SOURCE_DIR}/shaders" ${shaders})

set(copy_folder "${CMAKE_COMMAND}" -E copy_directory)
add_custom_target(godot_addon DEPENDS wayberm_godot VERBATIM
  COMMAND ${copy_folder} "${CMAKE_CURRENT_SOURCE_DIR}/addon" "${addon}"
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/LICENSE" "${addon}")
add_custom_target(godot_demo DEPENDS godot_addon VERBATIM
  COMMAND ${copy_folder} "${CMAKE_CURRENT_SOURCE_DIR}/demo" "${demo}"
  COMMAND ${copy_folder} "${addon}" "${demo}/addons/wayberm"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${demo}/town/lib"
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/samples/lib/town.lua" "${demo}/town/lib")

if(NOT WIN32)
  set(bundled "${PROJECT_BINARY_DIR}/godot/bundle/addons/wayberm")
  add_custom_target(godot_bundle DEPENDS godot_addon VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${bundled}"
    COMMAND ${copy_folder} "${addon}" "${bundled}"
    COMMAND "${CMAKE_COMMAND}" "-DADDON=${bundled}" -P "${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake")
endif()
