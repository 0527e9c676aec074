if(NOT TARGET wayberm::render)
  return()
endif()

add_library(wayberm_test_stage STATIC stage.c)
wayberm_configure(wayberm_test_stage)
target_include_directories(wayberm_test_stage SYSTEM PUBLIC "${PROJECT_BINARY_DIR}/core/render/glad/include")
target_link_libraries(wayberm_test_stage PUBLIC wayberm_test_support wayberm::render)
wayberm_c_tests(wayberm_test_stage)

set_tests_properties(render/light render/ground render/surface PROPERTIES LABELS no-tsan)
# ThreadSanitizer cannot see how the software renderer's own threads keep in step.
set_tests_properties(render/gl_objects render/gl_host PROPERTIES ENVIRONMENT LP_NUM_THREADS=0)
