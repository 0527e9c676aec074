#version 450 core
// A halo round each lamp, which also shows it from further away than its pool of light does.
#include "atmosphere.glsl"
#include "lights.glsl"

layout(location = 0) uniform mat4 view_projection;

out vec2 place;
flat out vec3 light;

void main() {
    const float LEAST_PIXELS = 5.0;
    Light lamp = light_at(gl_VertexID / 6);
    int corner = gl_VertexID % 6 / 3 + gl_VertexID % 3;
    place = vec2(corner & 1, corner >> 1) * 2.0 - 1.0;

    float distance = max(length(lamp.position), 1e-3), brightest = max(lamp.candela.r, max(lamp.candela.g, lamp.candela.b));
    vec3 direction = lamp.position / distance;
    // Seen from outside its beam, a lamp is a spark; a narrow one, not even that.
    float seen = max(beam(lamp, -direction), 0.3 * saturate(dot(-direction, lamp.direction) - lamp.cone_edge + 1.0));
    seen = max(seen, 4.0 * bounce(lamp));
    float size = clamp(0.085 * sqrt(brightest * seen), 0.05, 2.2), drawn = max(size, LEAST_PIXELS * pixel_size * distance);
    float faded = pow(saturate(size / drawn), 0.3) * (1.0 - haze_share(lamp.position, distance)) * saturate(distance - 1.0);
    light = lamp.candela / max(brightest, 1e-6) * pow(saturate(seen), 0.25) * faded * (lamps_on > 0.0 ? lamps_on : 0.6);

    // Drawn nearer than it is, or the lamp's own housing would cut it.
    float nearer = max(1.0 - (0.6 + 0.004 * distance) / distance, 0.3);
    gl_Position = view_projection * vec4((lamp.position + (eye_right * place.x + eye_up * place.y) * drawn) * nearer, 1.0);
}
