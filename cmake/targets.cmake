# How every target of the project is compiled. Nothing here touches a parent project's flags.

function(wayberm_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                                             POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
  # A fused multiply-add rounds once where the baseline rounds twice, and so would change the bits.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
    -Wno-missing-field-initializers -Wno-missing-braces
    $<$<C_COMPILER_ID:GNU>:-Wno-format-truncation> $<$<BOOL:${WAYBERM_WERROR}>:-Werror>)
endfunction()

# wayberm_library(NAME SOURCE...) makes wayberm::NAME, with the public headers.
function(wayberm_library name)
  add_library(wayberm_${name} ${ARGN})
  add_library(wayberm::${name} ALIAS wayberm_${name})
  wayberm_configure(wayberm_${name})
  target_include_directories(wayberm_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>")
endfunction()

# Lets a target include the core's own headers, as "room/file.h".
function(wayberm_see_inside target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/core")
endfunction()
