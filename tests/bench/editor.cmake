target_link_libraries(${bench} PRIVATE wayberm_player)
