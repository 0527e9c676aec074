// What terrain.vert hands to terrain.frag. The includer defines IN_OR_OUT as `out` or `in`.
#include "multisample.glsl"

#ifndef DEPTH
IN_OR_OUT Varyings {
    centroid vec3 position;
    centroid vec2 normal; // Its X and Z.
#ifdef MULTISAMPLE
    vec3 centre_position;
#endif
#ifdef DEBUG
    vec3 cell_and_level;
#elif NUMBER > 0
    centroid vec4 weights[NUMBER];
#endif
} varyings;
#endif
