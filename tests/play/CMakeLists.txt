wayberm_c_tests(wayberm_test_scenes)
target_compile_definitions(endless_test PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
set_tests_properties(play/endless PROPERTIES LABELS no-tsan)
