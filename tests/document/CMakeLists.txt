# The editor's document, with no window.
add_library(document_rig STATIC rig.c)
wayberm_configure(document_rig)
target_compile_definitions(document_rig PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(document_rig PUBLIC wayberm_test_support wayberm_player)

add_executable(run_document_test runner.c)
wayberm_configure(run_document_test)
target_link_libraries(run_document_test PRIVATE document_rig)
# It lies beside the command, so that it finds the samples as that does.
set_target_properties(run_document_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

file(GLOB scripts CONFIGURE_DEPENDS *_test.lua)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  string(REGEX REPLACE "_test$" "" subject ${name})
  add_test(NAME document/${subject} COMMAND run_document_test "${script}")
endforeach()
set_tests_properties(document/property document/values PROPERTIES LABELS no-tsan)
if(WIN32)
  # It makes its links with a shell.
  set_tests_properties(document/disk PROPERTIES DISABLED ON)
endif()
