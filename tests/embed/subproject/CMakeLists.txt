# A project that takes in Wayberm's source, from the folder SOURCE or from the git URL REPOSITORY.
cmake_minimum_required(VERSION 3.22)
project(subproject LANGUAGES C)

function(describe_flags variable)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(${variable} "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${CMAKE_C_STANDARD} ${BUILD_SHARED_LIBS} ${options} ${definitions}"
      PARENT_SCOPE)
endfunction()

describe_flags(before)
if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(wayberm GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(wayberm)
else()
  add_subdirectory("${SOURCE}" wayberm)
endif()
describe_flags(after)

if(NOT before STREQUAL after)
  message(FATAL_ERROR "Wayberm changed its parent's flags from \"${before}\" to \"${after}\"")
endif()
if(TARGET wayberm OR TARGET wayberm_test_support OR TARGET core_only)
  message(FATAL_ERROR "Wayberm added its player, its tests or its samples")
endif()

add_executable(host "${wayberm_SOURCE_DIR}/samples/embed/core_only.c")
target_link_libraries(host PRIVATE wayberm::core)
add_executable(logging_host logging_host.c)
target_link_libraries(logging_host PRIVATE wayberm::core)
