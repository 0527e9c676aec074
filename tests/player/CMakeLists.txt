find_package(X11 REQUIRED)

# A shell loads it too, which has no sanitizer.
add_library(stay_loaded MODULE stay_loaded.c)
wayberm_configure(stay_loaded)
target_compile_options(stay_loaded PRIVATE -fno-sanitize=all)
target_link_options(stay_loaded PRIVATE -fno-sanitize=all)

add_library(wayberm_test_player STATIC inside.c picture.c process.c screen.c waiting.c)
wayberm_configure(wayberm_test_player)
target_compile_definitions(wayberm_test_player PRIVATE "WAYBERM_COMMAND=\"$<TARGET_FILE:wayberm>\""
                                                       "STAY_LOADED=\"$<TARGET_FILE:stay_loaded>\"")
target_include_directories(wayberm_test_player PUBLIC .)
target_link_libraries(wayberm_test_player PUBLIC wayberm_test_support wayberm_player X11::X11 PkgConfig::wayberm_stb
                                                 PkgConfig::wayberm_jansson)
add_dependencies(wayberm_test_player wayberm stay_loaded)

# A test named *window_test.c runs on a display of its own.
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  string(REGEX REPLACE "_test$" "" subject ${name})
  add_executable(${name} "${source}")
  wayberm_configure(${name})
  target_link_libraries(${name} PRIVATE wayberm_test_player)
  set(launcher "")
  if(subject MATCHES "window$")
    set(launcher xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24 -nolisten tcp -noreset")
  endif()
  add_test(NAME player/${subject} COMMAND ${launcher} $<TARGET_FILE:${name}>)
  # ThreadSanitizer cannot see how the software renderer's own threads keep in step.
  set_tests_properties(player/${subject} PROPERTIES ENVIRONMENT LP_NUM_THREADS=0)
endforeach()

target_compile_definitions(editor_test PRIVATE "TESTS_FOLDER=\"${PROJECT_SOURCE_DIR}/tests\"")
target_compile_definitions(keys_window_test PRIVATE "SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")

set_tests_properties(player/command player/map player/shards player/shot player/viewer player/endurance player/keys_window
                     player/editor_window
                     PROPERTIES LABELS no-tsan)
