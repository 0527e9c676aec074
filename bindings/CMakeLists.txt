include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.c)
wayberm_library(lua ${sources})
target_link_libraries(wayberm_lua PUBLIC wayberm::core wayberm::io)
wayberm_use(wayberm_lua PUBLIC lua5.4)

set(scripts "${PROJECT_SOURCE_DIR}/scripts")
file(GLOB_RECURSE libraries CONFIGURE_DEPENDS RELATIVE "${scripts}" "${scripts}/wayberm/*.lua")
wayberm_embed(wayberm_lua shipped_libraries "${scripts}" ${libraries})
