# One program per subject; `./dev bench [SUBJECT]` builds and runs them. Each takes from the libraries what it calls.
add_library(bench_support STATIC EXCLUDE_FROM_ALL bench.c peers.c)
wayberm_configure(bench_support)
target_link_libraries(bench_support PUBLIC wayberm_test_support wayberm_player wayberm::lua wayberm::render
                                           PkgConfig::wayberm_jansson)
target_compile_definitions(bench_support PUBLIC "SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"")

# The yardstick is stb_perlin at its best: compiled in, for this CPU, with fused multiply-adds as a compiler's default has.
pkg_check_modules(PEER_STB REQUIRED stb)
target_include_directories(bench_support SYSTEM PRIVATE ${PEER_STB_INCLUDE_DIRS})
set_source_files_properties(peers.c PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")
# libnoise is left out where it is missing.
find_library(PEER_LIBNOISE noise)
if(PEER_LIBNOISE)
  target_link_libraries(bench_support PUBLIC ${PEER_LIBNOISE})
  target_compile_definitions(bench_support PUBLIC HAVE_LIBNOISE)
endif()

add_custom_target(benches)
file(GLOB sources CONFIGURE_DEPENDS *_bench.c)
foreach(source IN LISTS sources)
  get_filename_component(bench "${source}" NAME_WE)
  add_executable(${bench} EXCLUDE_FROM_ALL "${source}")
  wayberm_configure(${bench})
  target_link_libraries(${bench} PRIVATE bench_support)
  add_dependencies(benches ${bench})
endforeach()
