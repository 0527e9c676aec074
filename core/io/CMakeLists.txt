if(NOT WAYBERM_IO)
  return()
endif()
option(WAYBERM_ASSIMP "Read model files through assimp, if it is installed" ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET GLOBAL expat)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)

file(GLOB sources CONFIGURE_DEPENDS *.c)
wayberm_library(io ${sources})
wayberm_see_inside(wayberm_io)
target_link_libraries(wayberm_io PUBLIC wayberm::core
                                 PRIVATE PkgConfig::STB PkgConfig::JANSSON PkgConfig::EXPAT PkgConfig::ZLIB)

if(WAYBERM_ASSIMP)
  pkg_check_modules(ASSIMP IMPORTED_TARGET GLOBAL assimp)
  if(ASSIMP_FOUND)
    target_link_libraries(wayberm_io PRIVATE PkgConfig::ASSIMP)
    target_compile_definitions(wayberm_io PRIVATE WBM_HAVE_ASSIMP)
  endif()
endif()
