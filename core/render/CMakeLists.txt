find_program(WAYBERM_GLAD glad REQUIRED DOC "The generator of glad 2")
find_file(WAYBERM_FONT DejaVuSansMono.ttf REQUIRED DOC "The overlay's font: TrueType, with a fixed pitch"
          PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF truetype NO_CMAKE_FIND_ROOT_PATH)

set(made "${CMAKE_CURRENT_BINARY_DIR}")
set(shaders "${PROJECT_SOURCE_DIR}/shaders")

# With --mx, GL's functions are members of a struct and not globals, so a host's own loader is left alone.
add_custom_command(OUTPUT "${made}/glad/src/gl.c" "${made}/glad/include/glad/gl.h"
  COMMAND "${WAYBERM_GLAD}" --quiet --reproducible --api gl:core=4.5 --extensions GL_EXT_texture_filter_anisotropic
          --out-path "${made}/glad" c --mx
  COMMENT "Generating the GL loader" VERBATIM)
set_source_files_properties("${made}/glad/src/gl.c" PROPERTIES COMPILE_OPTIONS "-w;-O1")

file(GLOB shader_files CONFIGURE_DEPENDS "${shaders}/*")
file(GLOB stages RELATIVE "${shaders}" "${shaders}/*.vert" "${shaders}/*.frag")
list(TRANSFORM stages PREPEND "${made}/shaders/" OUTPUT_VARIABLE assembled)
add_custom_command(OUTPUT ${assembled}
  COMMAND "${CMAKE_COMMAND}" "-DSHADERS=${shaders}" "-DASSEMBLED=${made}/shaders"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/assemble_shaders.cmake"
  DEPENDS ${shader_files} ../pattern/look.h assemble_shaders.cmake COMMENT "Assembling the shaders" VERBATIM)
add_custom_target(shader_check
  COMMAND "${CMAKE_COMMAND}" "-DSHADERS=${shaders}" -P "${CMAKE_CURRENT_SOURCE_DIR}/shader_rules.cmake"
  COMMAND "${CMAKE_COMMAND}" "-DASSEMBLED=${made}/shaders" -P "${CMAKE_CURRENT_SOURCE_DIR}/check_shaders.cmake"
  DEPENDS ${assembled} VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_egl\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "_wgl\\.c$")
endif()
wayberm_library(render ${sources} "${made}/glad/src/gl.c")
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
wayberm_embed(wayberm_render shader_files "${made}/shaders" ${stages})
get_filename_component(font_folder "${WAYBERM_FONT}" DIRECTORY)
get_filename_component(font_name "${WAYBERM_FONT}" NAME)
wayberm_embed(wayberm_render font_files "${font_folder}" "${font_name}")
wayberm_see_inside(wayberm_render)
target_include_directories(wayberm_render SYSTEM PRIVATE "${made}/glad/include")
target_compile_definitions(wayberm_render PRIVATE gladLoadGLContext=wbm_gl_load gladLoadGLContextUserPtr=wbm_gl_load_with
                                                  CGLM_ALL_UNALIGNED EGL_NO_X11)
target_link_libraries(wayberm_render PUBLIC wayberm::core)
wayberm_use(wayberm_render PRIVATE cglm stb)
if(WIN32)
  target_link_libraries(wayberm_render PRIVATE opengl32)
else()
  wayberm_use(wayberm_render PRIVATE egl)
endif()
