// Water shows its bed less the deeper it is. Its ripples go with the current, which is in UV.
render_mode cull_disabled, depth_draw_always;

uniform vec4 color;
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

// Metres of water that hide 63% of the bed, for a material that is wholly opaque.
const float CLARITY = 2.2;

// Smooth noise from 0 to 1, three at once.
vec3 noise_at(vec2 place) {
    vec2 within = smoothstep(0.0, 1.0, fract(place));
    vec3 corner = vec3(place, 0.0);
    return mix(mix(random_at(corner), random_at(corner + vec3(1.0, 0.0, 0.0)), within.x),
               mix(random_at(corner + vec3(0.0, 1.0, 0.0)), random_at(corner + vec3(1.0, 1.0, 0.0)), within.x), within.y);
}

void fragment() {
    float bed = texture(scene_depth, SCREEN_UV).x;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    bed = bed * 2.0 - 1.0;
#endif
    vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, bed, 1.0);
    float depth = max(length(behind.xyz / behind.w) - length(VERTEX), 0.0) * mix(abs(dot(NORMAL, VIEW)), 1.0, 0.12);

    // A flow map: two copies drift in turn, and each starts again while the other shows.
    float phase = fract(TIME * 0.5);
    vec2 flow = (UV + vec2(0.25, 0.125)) * 2.0;
    vec3 ripple = mix(noise_at((UV2 - flow * phase) * 1.3), noise_at((UV2 - flow * fract(phase + 0.5)) * 1.3 + 7.0), abs(2.0 * phase - 1.0));
    vec2 lean = ((ripple.xy - 0.5) * 0.14 + (noise_at(UV2 * 0.17 + TIME * 0.1).xy - 0.5) * 0.06) / (1.0 + length(VERTEX) / 120.0);
    float foam = COLOR.a * smoothstep(0.9 - COLOR.a * 0.7, 1.0, ripple.z + 0.2);

    float murk = 1.0 - exp(-depth * max(color.a, 0.2) / CLARITY);
    float mirrored = pow(1.0 - min(abs(dot(NORMAL, VIEW)), 1.0), 3.5) * min(depth * 12.0, 1.0);
    NORMAL = normalize(NORMAL + TANGENT * lean.x + BINORMAL * lean.y);
    ALBEDO = for_renderer(mix(to_linear(color.rgb) * mix(0.9, 0.3, 1.0 - exp(-depth / 9.0)), vec3(0.8), foam));
    ALPHA = 1.0 - (1.0 - murk) * (1.0 - mirrored) * (1.0 - foam);
    ROUGHNESS = mix(0.08, 0.7, foam);
}
