wayberm_c_tests()
set_tests_properties(core/road_property PROPERTIES LABELS no-tsan)
