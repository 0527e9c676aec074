set(rooms base jobs registry field terrain road network world scene)
list(TRANSFORM rooms APPEND "/*.c" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

wayberm_library(core ${sources})
wayberm_see_inside(wayberm_core)
target_link_libraries(wayberm_core PUBLIC Threads::Threads m)
include(field/kernels.cmake OPTIONAL)
