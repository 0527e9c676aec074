// Windows: a frame round dark glass, and behind that a room, which may be lit. A facade has a wall round each.
#include "hash.glsl"
#include "material.glsl"

// How much of a pixel, `blur` wide, a bar covers whose middle is `off` away.
vec2 bar_share(vec2 off, vec2 half_width, vec2 blur) {
    return clamp((half_width - off) / blur + 0.5, vec2(0.0), min(2.0 * half_width / blur, 1.0));
}

// How bright the room looks along a ray that enters at `place`, in metres from the pane's middle.
float room_light(vec2 place, vec2 size, vec3 ray) {
    vec3 walls = vec3(size * 0.5 + vec2(0.7, 0.5), 3.5), from = vec3(place, 0.0);
    vec3 ways = (walls - from * sign(ray)) / max(abs(ray), 1e-4);
    float way = min(ways.x, min(ways.y, ways.z));
    vec3 from_bulb = from + ray * way - vec3(0.0, -0.3 * size.y, 1.6);
    float albedo = way != ways.y ? 1.0 : ray.y > 0.0 ? 0.45 : 1.3;
    return albedo * 2.6 / (1.6 + dot(from_bulb, from_bulb));
}

Surface pane_surface(Material material, Mapping own, vec3 position, vec3 position_dx, vec3 position_dy, vec3 normal, uint seed) {
    vec2 repeats = repeats_of(material);
    vec2 pane = floor(own.place * repeats), within = own.place * repeats - pane - 0.5;
    vec4 random = random_at(ivec3(pane, seed >> 8));

    // The pane's size in metres, from how fast its coordinates change.
    mat2x3 onto = mat2x3(own.u, own.v);
    vec2 dx = position_dx * onto, dy = position_dy * onto, blur = sqrt(dx * dx + dy * dy) + 1e-6;
    vec2 rate = sqrt(own.dx * own.dx + own.dy * own.dy) * repeats + 1e-9, size = blur / rate;

    // A wall that is too narrow for a window has coordinates that do not change, and so a pane of no sensible size.
    float opening = step(max(size.x, size.y), 100.0);
    // Far off, a facade's pane is a mean with the wall.
    if (pattern_of(material) == FACADE) {
        const vec2 SHARE = vec2(WBM_FACADE_PANE);
        within.y += WBM_FACADE_RISE;
        vec2 covered = mix(bar_share(abs(within), 0.5 * SHARE, rate), SHARE, smoothstep(0.25, 0.6, rate));
        opening *= covered.x * covered.y;
        within = clamp(within / SHARE, -0.5, 0.5) * (1.0 - smoothstep(0.1, 0.3, rate));
        size = min(size * SHARE, 100.0);
    }
    vec2 place = within * size;

    float casements = clamp(round(size.x / WBM_PANE_CASEMENT), 1.0, size.x > 1.8 ? 2.0 : 3.0);
    vec2 from_bars = vec2(abs(fract((within.x + 0.5) * casements + 0.5) - 0.5) * size.x / casements,
                          abs(place.y + WBM_PANE_TRANSOM * size.y));
    vec2 bars = max(bar_share(from_bars, vec2(WBM_PANE_MULLION), blur),
                    bar_share(0.5 * size - abs(place), vec2(WBM_PANE_FRAME), blur));
    float glass = (1.0 - bars.x) * (1.0 - bars.y);

    vec3 direction = normalize(position);
    float room = room_light(place, size, vec3(direction * onto, -dot(direction, normal)));
    float curtain = step(0.5 - 0.3 * random.y * random.y, abs(within.x)) + step(within.y + 0.5, random.z * 2.0 - 1.3);
    room = curtain > 0.0 ? 0.3 : room;

    Surface surface = plain_surface(material);
    vec3 bulb = mix(vec3(1.0, 0.85, 0.6), vec3(0.8, 1.0, 1.5), random.w * random.w * random.w);
    // Rounding can put a sample that lies on a pane's edge into the next pane, so the light ends just short of the edge.
    vec2 pixels_inside = (0.5 * size - abs(place)) / blur;
    bulb *= saturate(16.0 * min(pixels_inside.x, pixels_inside.y));
    surface.emissive *= bulb * (glass * room * (0.25 + random.z) * step(random.x, 0.45 * lamps_on - 0.01));
    vec3 behind = curtain > 0.0 ? vec3(0.24, 0.23, 0.21) : vec3(WBM_PANE_GLASS) * (0.7 + room);
    surface.emissive *= opening;
    vec3 frame = pattern_of(material) == FACADE ? vec3(WBM_FACADE_FRAME) : surface.albedo;
    surface.albedo = mix(surface.albedo, mix(frame, behind, glass), opening);
    glass *= opening;
    surface.metallic = mix(surface.metallic, 0.75, glass);
    surface.roughness = mix(surface.roughness, WBM_PANE_ROUGHNESS, glass);
    // No two panes lie quite true.
    surface.slope = onto * (random.yw - 0.5) * 0.05 * opening;
    return surface;
}
