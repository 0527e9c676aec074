# Links `bench` with the noise libraries that it is measured against. libnoise is left out where it is missing.
pkg_check_modules(PEER_STB REQUIRED stb)
find_library(PEER_LIBNOISE noise)
target_sources(${bench} PRIVATE peers.c)
# The yardstick is stb_perlin at its best: compiled in, for this CPU, with fused multiply-adds as a compiler's default has.
target_include_directories(${bench} SYSTEM PRIVATE ${PEER_STB_INCLUDE_DIRS})
set_source_files_properties(peers.c PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
if(PEER_LIBNOISE)
  target_link_libraries(${bench} PRIVATE ${PEER_LIBNOISE})
  target_compile_definitions(${bench} PRIVATE HAVE_LIBNOISE)
endif()
