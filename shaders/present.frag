#version 450 core
// The scene on its way to the host's framebuffer.
#include "frame.glsl"

out vec4 frag_color;

vec4 scene_at(ivec2 pixel) { return texelFetch(scene_color, clamp(pixel, ivec2(0), ivec2(screen) - 1), 0); }

// Finds which way an edge runs from the brightness of the four corners, and blurs along it.
vec3 fxaa(ivec2 pixel, vec3 middle) {
    float a = scene_at(pixel + ivec2(-1, -1)).g, b = scene_at(pixel + ivec2(1, -1)).g;
    float c = scene_at(pixel + ivec2(-1, 1)).g, d = scene_at(pixel + ivec2(1, 1)).g;
    vec2 along = vec2(a + b - c - d, b + d - a - c);
    float contrast = max(abs(along.x), abs(along.y));
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.25 * contrast + 1e-4), -3.0, 3.0) * 0.4;
    vec3 blurred = textureLod(scene_color, (gl_FragCoord.xy + along) / screen, 0.0).rgb +
                   textureLod(scene_color, (gl_FragCoord.xy - along) / screen, 0.0).rgb;
    return mix(middle, blurred * 0.5, 0.8 * smoothstep(0.06, 0.16, contrast));
}

float open_sky(ivec2 pixel) {
    float own = depth_at(pixel), sum = 0.0, weights = 0.0;
    for (int i = 0; i < 16; i++) {
        ivec2 other = clamp(pixel + ivec2(i & 3, i >> 2) - 2, ivec2(0), ivec2(screen) - 1);
        float weight = saturate(1.2 - 12.0 * abs(depth_at(other) - own) / (own + 1e-12));
        sum += weight * texelFetch(mask, other, 0).x;
        weights += weight;
    }
    return sum / weights;
}

// Each smaller level of `bloom` is a wider halo. Reading it off-centre, in a cross that turns, rounds its square texels.
vec3 halo() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 16; i++) {
        float level = float(i / 4), turn = 1.5708 * float(i) + 0.7854 * level;
        vec2 pixel = gl_FragCoord.xy + vec2(cos(turn), sin(turn)) * 3.0 * exp2(level);
        sum += textureLod(bloom, pixel / screen, level).rgb;
    }
    return sum / 16.0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 scene = texelFetch(scene_color, pixel, 0);
#ifdef FXAA
    scene.rgb = fxaa(pixel, scene.rgb);
#endif
#ifdef OCCLUSION
    // The root, because these are display values.
    scene.rgb *= sqrt(1.0 - 0.9 * scene.a * (1.0 - open_sky(pixel)));
#endif
#ifdef BLOOM
    scene.rgb = sqrt(mix(scene.rgb * scene.rgb, vec3(1.0), halo() * (0.4 * square(lamps_on))));
#endif
    frag_color = vec4(scene.rgb, 1.0);
}
