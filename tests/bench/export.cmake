target_link_libraries(${bench} PRIVATE wayberm::lua PkgConfig::wayberm_jansson)
