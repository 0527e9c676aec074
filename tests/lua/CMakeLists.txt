if(NOT TARGET wayberm::lua)
  return()
endif()

add_executable(run_lua_test runner.c)
wayberm_configure(run_lua_test)
target_link_libraries(run_lua_test PRIVATE wayberm_test_support wayberm::lua)

file(GLOB scripts CONFIGURE_DEPENDS *_test.lua)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  string(REGEX REPLACE "_test$" "" subject ${name})
  add_test(NAME lua/${subject} COMMAND run_lua_test "tests/lua/${name}.lua" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  file(STRINGS "${script}" labels REGEX "^-- no-[at]san$")
  list(TRANSFORM labels REPLACE "^-- " "")
  set_tests_properties(lua/${subject} PROPERTIES LABELS "${labels}")
endforeach()

# It lists the tree with find, and its result is the same on every system.
if(WIN32)
  set_tests_properties(lua/manual PROPERTIES DISABLED ON)
endif()
