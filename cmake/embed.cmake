# wayberm_embed(TARGET NAME FOLDER FILE...) compiles files into a target, one of whose sources includes "NAME.h". That
# defines the array NAME of {path, bytes, size}, which ends with a null path. A zero follows each file's bytes.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(wayberm_embed target name folder)
    set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
    list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE paths)
    add_custom_command(OUTPUT "${generated}/${name}.h"
      COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DFOLDER=${folder}" "-DFILES=${ARGN}" "-DOUTPUT=${generated}/${name}.h"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" ${paths}
      COMMENT "Embedding ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE "${generated}/${name}.h")
    target_include_directories(${target} SYSTEM PRIVATE "${generated}")
  endfunction()
  return()
endif()

set(rows "")
foreach(path IN LISTS FILES)
  file(READ "${FOLDER}/${path}" hex HEX)
  file(SIZE "${FOLDER}/${path}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "    {\"${path}\", \"${bytes}\", ${size}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <stddef.h>\n"
     "static const struct {\n    const char *path, *bytes;\n    size_t size;\n} ${NAME}[] = {\n${rows}    {0},\n};\n")
