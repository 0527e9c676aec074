# `./dev test windows` runs these on Linux, beside the release build and after packing the zips.
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()
set(native "${PROJECT_SOURCE_DIR}/build")

# The release build's tests of the command start it through a shell, and so can start this one in its place.
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/wayberm" CONTENT "#!/bin/sh\nexec wine '$<TARGET_FILE:wayberm>' \"$@\"\n"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
foreach(subject IN ITEMS command map shards shot window editor_window)
  add_test(NAME player/${subject} COMMAND "${native}/tests/player/${subject}_test")
  set_tests_properties(player/${subject} PROPERTIES ENVIRONMENT "WAYBERM_UNDER_WINE=${CMAKE_CURRENT_BINARY_DIR}/wayberm")
endforeach()

# These have the command's code within them.
set(player "${PROJECT_SOURCE_DIR}/tests/player")
foreach(subject IN ITEMS editor viewer)
  add_executable(${subject}_test "${player}/${subject}_test.c" "${player}/inside.c" "${player}/picture.c" "${player}/waiting.c")
  wayberm_configure(${subject}_test)
  target_link_libraries(${subject}_test PRIVATE wayberm_test_support wayberm_player)
  add_test(NAME player/${subject} COMMAND ${subject}_test)
endforeach()
target_compile_definitions(editor_test PRIVATE "TESTS_FOLDER=\"${PROJECT_SOURCE_DIR}/tests\"")

foreach(subject IN ITEMS hashes exports window console libraries)
  add_test(NAME zip/${subject} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/try_zip" ${subject})
endforeach()
# They look for the only window on the display.
set_tests_properties(player/window player/editor_window zip/window zip/console PROPERTIES RUN_SERIAL ON)
