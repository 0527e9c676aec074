# Each numbered folder holds programs as they were written for that release. Nobody edits them: if one fails, the
# project has broken its promise. `./dev test embed release` builds the hosts among them against an install.
add_test(NAME release/frozen COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_frozen")

file(GLOB scenes RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */scenes/*.lua)
foreach(scene IN LISTS scenes)
  string(REGEX MATCH "^(.*)/scenes/(.*)\\.lua$" matched ${scene})
  set(name release/${CMAKE_MATCH_1}/${CMAKE_MATCH_2})
  add_test(NAME ${name} COMMAND wayberm check ${scene} --mods ${CMAKE_MATCH_1}/mods --time-limit 0
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS no-tsan)
endforeach()
