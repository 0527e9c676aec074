wayberm_c_tests()
set_tests_properties(core/road_property core/network_property core/network core/union PROPERTIES LABELS no-tsan)
