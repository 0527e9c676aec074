target_link_libraries(${bench} PRIVATE wayberm::lua wayberm::render)
target_compile_definitions(${bench} PRIVATE "SOURCE_ROOT=\"${PROJECT_SOURCE_DIR}\"")
