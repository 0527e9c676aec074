wayberm_c_tests(wayberm::io PkgConfig::wayberm_stb PkgConfig::wayberm_jansson PkgConfig::wayberm_zlib)
target_sources(export_test PRIVATE glb.c)
target_link_libraries(export_test PRIVATE wayberm::lua)
set_tests_properties(io/assets io/export PROPERTIES LABELS no-tsan)
