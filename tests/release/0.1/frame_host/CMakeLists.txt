cmake_minimum_required(VERSION 3.22)
project(frame_host LANGUAGES C)

find_package(wayberm 0.1 REQUIRED COMPONENTS core lua)

add_executable(with_static host.c)
target_link_libraries(with_static PRIVATE wayberm::lua)

add_executable(with_shared host.c)
target_link_libraries(with_shared PRIVATE wayberm::lua_shared)
