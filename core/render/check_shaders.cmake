# Runs glslangValidator on the programs in the folder ASSEMBLED, with sets of features that between them reach every line.
cmake_minimum_required(VERSION 3.22)
find_program(validator glslangValidator REQUIRED)

# check(SHADER SET...), where a set is macros with commas between them.
function(check shader)
  set(vertex "${ASSEMBLED}/${shader}.vert")
  if(NOT EXISTS "${vertex}")
    set(vertex "${ASSEMBLED}/screen.vert")
  endif()
  foreach(set IN LISTS ARGN)
    string(REPLACE "," ";-D" macros "-D${set}")
    execute_process(COMMAND "${validator}" --quiet -l ${macros} "${vertex}" "${ASSEMBLED}/${shader}.frag"
                    RESULT_VARIABLE failed)
    if(failed)
      message(SEND_ERROR "The ${shader} shader is invalid with ${set}")
    endif()
  endforeach()
endfunction()

check(mesh PLAIN FINE,LIGHTS,SKY_OCCLUSION,TEXTURED,BLEND,CUTOUT TEXTURED,MARKING TRANSLUCENT DEBUG DEPTH DEPTH,CUTOUT
      FINE,PANES FINE,LEAF_CARDS DEPTH,LEAF_CARDS DEPTH,TRANSLUCENT DEPTH,TRANSLUCENT,MULTISAMPLE
      FINE,MULTISAMPLE,TEXTURED,BLEND,TRANSLUCENT FINE,MULTISAMPLE,LEAF_CARDS)
check(terrain NUMBER=1,TEXTURED NUMBER=4,FINE,LIGHTS,SKY_OCCLUSION,TEXTURED,MULTISAMPLE NUMBER=0,DEBUG NUMBER=0,DEPTH)
check(glow NUMBER=0 NUMBER=1)
check(sky PLAIN FINE)
check(water PLAIN FINE,LIGHTS)
check(present PLAIN OCCLUSION,FXAA,BLOOM)
foreach(shader IN ITEMS bloom upscale occlusion overlay)
  check(${shader} PLAIN)
endforeach()
