if(TARGET wayberm::io)
  wayberm_c_tests(wayberm::io PkgConfig::STB PkgConfig::JANSSON PkgConfig::ZLIB)
endif()
