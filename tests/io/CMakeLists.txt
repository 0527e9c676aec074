wayberm_c_tests(wayberm::io PkgConfig::wayberm_stb PkgConfig::wayberm_jansson PkgConfig::wayberm_zlib)
