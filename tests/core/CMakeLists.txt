wayberm_c_tests()
# These check geometry at length. Others run the same jobs on threads.
set_tests_properties(core/road_property core/network_property core/network core/union core/coverage core/earthworks
                     core/fallbacks PROPERTIES LABELS no-tsan)
