# The sample hosts, built here so that the linters and sanitizers see them. `run` builds them against an install.
add_subdirectory("${PROJECT_SOURCE_DIR}/samples/embed" "${PROJECT_BINARY_DIR}/samples/embed")

function(host_test host says)
  wayberm_configure(${host})
  add_test(NAME embed/${host} COMMAND ${host} ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(embed/${host} PROPERTIES PASS_REGULAR_EXPRESSION "${says}" FAIL_REGULAR_EXPRESSION "Sanitizer")
endfunction()

host_test(core_only "junctions: 1\nat 50, 2: asphalt, 2.0 m right")
host_test(own_engine "loaded: [1-9][0-9]* meshes, [1-9].*closed: 0 meshes, [0-9]+ tiles, 0 instances, 0 lights, 0 tri" samples/gym.lua)
add_test(NAME embed/own_engine_takes_everything COMMAND own_engine "${CMAKE_CURRENT_SOURCE_DIR}/everything.lua")
set_tests_properties(embed/own_engine_takes_everything PROPERTIES FAIL_REGULAR_EXPRESSION "Sanitizer" PASS_REGULAR_EXPRESSION
  "loaded: [^\n]* 1 instances, 0 lights, 12 triangles to collide with, 2 objects, 1 bodies of water, 2 models, 9 textures.*closed: 0 meshes.* 0 models, 0 textures")
host_test(own_streaming "from 5000 m: [1-9][0-9]* triangles of roads in [1-9] nodes.*closed: 0 nodes" samples/gym.lua)
host_test(own_lua "paving costs 10000")
wayberm_configure(own_gl)

if(TARGET ode_ground)
  wayberm_configure(ode_ground)
  wayberm_c_tests(ode_ground wayberm::lua)
  host_test(own_physics "in the tunnel, 30 m under the hill\non the new road, [56][0-9] m to the side.* [45] m above it\nnever more than [1-9] mm")
endif()
