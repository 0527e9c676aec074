# How every target of the project is compiled. Nothing here touches a parent project's flags.

if(MINGW)
  enable_language(RC)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/windows/wayberm.rc.in" wayberm.rc @ONLY)
  add_library(wayberm_manifest OBJECT "${CMAKE_CURRENT_BINARY_DIR}/wayberm.rc")
endif()

function(wayberm_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                                             POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L $<$<BOOL:${WAYBERM_ASSERTIONS}>:WBM_ASSERTIONS>)
  # A parent's fast maths would change the bits, and so would a fused multiply-add, which rounds once and not twice.
  target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
    -Wno-missing-field-initializers -Wno-missing-braces
    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> $<$<BOOL:${WAYBERM_WERROR}>:-Werror>)
  if(WAYBERM_OPTIMISE)
    target_compile_options(${target} PRIVATE -O2)
  endif()
  if(MINGW)
    # Its isfinite and isnan convert to float in a branch that is never taken.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
    target_compile_options(${target} PRIVATE "SHELL:-include \"${PROJECT_SOURCE_DIR}/core/base/windows/exact_maths.h\"")
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      # Each thread gets as much stack as on Linux.
      target_link_options(${target} PRIVATE LINKER:--stack,8388608)
      target_sources(${target} PRIVATE $<TARGET_OBJECTS:wayberm_manifest>)
    endif()
  endif()
endfunction()

# For code that goes into a library: only what is marked WBM_API or WBM_INTERNAL_API is exported.
function(wayberm_hide_symbols target)
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${target} PRIVATE WBM_BUILDING_LIBRARY)
endfunction()

# wayberm_library(NAME SOURCE...) makes the static library wayberm::NAME, with the public headers.
function(wayberm_library name)
  add_library(wayberm_${name} STATIC ${ARGN})
  add_library(wayberm::${name} ALIAS wayberm_${name})
  wayberm_configure(wayberm_${name})
  wayberm_hide_symbols(wayberm_${name})
  target_include_directories(wayberm_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>")
endfunction()

# Lets a target include the core's own headers, as "room/file.h".
function(wayberm_see_inside target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/core")
endfunction()

# wayberm_see_base(TARGET HEADER...) lets it include only those of core/base/, with no other private header in reach.
function(wayberm_see_base target)
  foreach(header IN ITEMS internal_api.h ${ARGN})
    configure_file("${PROJECT_SOURCE_DIR}/core/base/${header}" "shared/base/${header}" COPYONLY)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/shared")
endfunction()

# wayberm_use(TARGET PUBLIC|PRIVATE MODULE...) links pkg-config modules, each as PkgConfig::wayberm_MODULE, and notes
# them for the installed package.
function(wayberm_use target scope)
  find_package(PkgConfig REQUIRED)
  foreach(module IN LISTS ARGN)
    pkg_check_modules(wayberm_${module} REQUIRED IMPORTED_TARGET GLOBAL ${module})
    target_link_libraries(${target} ${scope} PkgConfig::wayberm_${module})
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY WAYBERM_${scope}_MODULES ${ARGN})
endfunction()

# wayberm_use_package(TARGET NAME) does the same, privately, for a library that has a CMake package in place of a
# pkg-config module. Its target is NAME::NAME, and its file libNAME.
function(wayberm_use_package target name)
  find_package(${name} REQUIRED CONFIG)
  target_link_libraries(${target} PRIVATE ${name}::${name})
  set_property(TARGET ${target} APPEND PROPERTY WAYBERM_PACKAGES ${name})
endfunction()
