include(peers.cmake)
target_link_libraries(${bench} PRIVATE wayberm::lua)
target_compile_definitions(${bench} PRIVATE "SAMPLES=\"${PROJECT_SOURCE_DIR}/samples\"")
