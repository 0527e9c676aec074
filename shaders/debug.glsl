// The view modes other than shaded.
#include "frame.glsl"
#include "hash.glsl"

// As in wbm_view_mode.
const int VIEW_WIREFRAME = 1, VIEW_NORMALS = 2;

layout(location = 4) uniform bool as_lines;

vec3 rainbow(float turn) { return 0.62 + 0.3 * cos(2.0 * PI * (turn + vec3(0.0, 0.33, 0.67))); }

// `tint` tells one tile or piece from the next.
vec4 debug_color(vec3 normal, vec3 tint) {
    if (as_lines) return vec4(0.05, 0.07, 0.12, 0.55);
    if (view_mode == VIEW_NORMALS) return vec4(normal * 0.5 + 0.5, 1.0);
    float light = 0.72 + 0.28 * dot(normal, normalize(vec3(-0.4, 0.8, 0.45)));
    return vec4((view_mode == VIEW_WIREFRAME ? mix(tint, vec3(0.85), 0.8) : tint) * light, 1.0);
}
