if(NOT TARGET wayberm::lua)
  return()
endif()

add_library(wayberm_test_scenes STATIC scenes.c)
wayberm_configure(wayberm_test_scenes)
target_link_libraries(wayberm_test_scenes PUBLIC wayberm_test_support wayberm::lua)
target_include_directories(wayberm_test_scenes PUBLIC "${PROJECT_SOURCE_DIR}/bindings/lua")

wayberm_c_tests(wayberm_test_scenes)
target_compile_definitions(examples_test PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(plain_lua_test PRIVATE CASES="${CMAKE_CURRENT_SOURCE_DIR}/plain_lua_cases.lua")
set_tests_properties(script/examples script/junction_style script/patterns script/script_memory PROPERTIES LABELS no-tsan)
wayberm_posix_tests(terminal)

# The stock interpreter has no sanitizer's runtime in it.
find_program(LUA_EXE NAMES lua5.4)
if(LUA_EXE AND NOT WIN32 AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_test(NAME script/plain_module COMMAND "${LUA_EXE}" "${CMAKE_CURRENT_SOURCE_DIR}/plain_module.lua")
  add_test(NAME script/require_first
           COMMAND "${LUA_EXE}" "${CMAKE_CURRENT_SOURCE_DIR}/require_first.lua" "${PROJECT_SOURCE_DIR}/scripts")
  set_tests_properties(script/plain_module script/require_first
                       PROPERTIES ENVIRONMENT "LUA_CPATH_5_4=${PROJECT_BINARY_DIR}/?.so")
endif()
