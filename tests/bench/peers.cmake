# Links `bench` with the noise libraries that it is measured against. libnoise is left out where it is missing.
pkg_check_modules(PEER_STB REQUIRED IMPORTED_TARGET stb)
find_library(PEER_LIBNOISE noise)
target_sources(${bench} PRIVATE peers.c)
target_link_libraries(${bench} PRIVATE PkgConfig::PEER_STB)
if(PEER_LIBNOISE)
  target_link_libraries(${bench} PRIVATE ${PEER_LIBNOISE})
  target_compile_definitions(${bench} PRIVATE HAVE_LIBNOISE)
endif()
