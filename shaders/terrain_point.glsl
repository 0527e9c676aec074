// What terrain.vert hands to terrain.frag. The includer defines POINT as `out` or `in`.
#ifndef DEPTH
POINT Point {
    vec3 position;
    vec2 normal; // Its X and Z.
#ifdef DEBUG
    vec3 cell_and_level;
#elif NUMBER > 0
    vec4 weights[NUMBER];
#endif
} point;
#endif
