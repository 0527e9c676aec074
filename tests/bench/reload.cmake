target_link_libraries(${bench} PRIVATE wayberm_player)
target_compile_definitions(${bench} PRIVATE "SAMPLES=\"${PROJECT_SOURCE_DIR}/samples\"")
