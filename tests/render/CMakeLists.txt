if(NOT TARGET wayberm::render)
  return()
endif()

add_library(wayberm_test_stage STATIC stage.c)
wayberm_configure(wayberm_test_stage)
target_include_directories(wayberm_test_stage SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/core/render/glad/include")
target_link_libraries(wayberm_test_stage PUBLIC wayberm_test_support wayberm::render)
wayberm_c_tests(wayberm_test_stage)
wayberm_posix_tests(headless)

set_tests_properties(render/light render/ground render/surface render/material render/paint PROPERTIES LABELS no-tsan)
# ThreadSanitizer cannot see how the software renderer's own threads keep in step.
set_tests_properties(render/gl_objects render/gl_host PROPERTIES ENVIRONMENT LP_NUM_THREADS=0)

# Mesa gives its renderer another name on request, and the renderer then draws as on a graphics card, with multisampling.
# Anisotropic filtering stays off, since with it llvmpipe takes minutes over a frame with a horizon.
set(renamed force_gl_renderer=Card "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/renamed_mesa.supp")
set(as_a_card ${renamed} MESA_EXTENSION_OVERRIDE=-GL_EXT_texture_filter_anisotropic)
foreach(subject IN ITEMS light ground surface material gl_host)
  add_test(NAME render/${subject}_as_a_card COMMAND ${subject}_test)
  set_tests_properties(render/${subject}_as_a_card PROPERTIES LABELS no-tsan ENVIRONMENT "${as_a_card}")
endforeach()
set_property(TEST render/gl_host_as_a_card APPEND PROPERTY ENVIRONMENT LP_NUM_THREADS=0)
set_tests_properties(render/card PROPERTIES LABELS no-tsan ENVIRONMENT "${as_a_card}")
set_tests_properties(render/anisotropy PROPERTIES LABELS no-tsan ENVIRONMENT "${renamed}")

set(rules -P "${PROJECT_SOURCE_DIR}/core/render/shader_rules.cmake")
add_test(NAME render/shaders_make_no_undefined_call
         COMMAND "${CMAKE_COMMAND}" "-DSHADERS=${PROJECT_SOURCE_DIR}/shaders" ${rules})
add_test(NAME render/undefined_calls_are_refused
         COMMAND "${CMAKE_COMMAND}" "-DSHADERS=${CMAKE_CURRENT_SOURCE_DIR}/undefined" ${rules})
set_tests_properties(render/undefined_calls_are_refused PROPERTIES PASS_REGULAR_EXPRESSION
                     "must rise.*-0\\.2,.*must rise.*0\\.50,.*must be numbers.*the base must")
