// What terrain.vert hands to terrain.frag. The includer defines IN_OR_OUT as `out` or `in`.
#ifndef DEPTH
IN_OR_OUT Varyings {
    vec3 position;
    vec2 normal; // Its X and Z.
#ifdef DEBUG
    vec3 cell_and_level;
#elif NUMBER > 0
    vec4 weights[NUMBER];
#endif
} varyings;
#endif
