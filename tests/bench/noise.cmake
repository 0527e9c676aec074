include(peers.cmake)
