#version 450 core
// Water shows its bed less the deeper it is, and mirrors the sky and the shore.
#include "shading.glsl"
#include "sky.glsl"

flat in float level;
flat in uvec4 factors;

out vec4 frag_color;

// Metres of water that hide 63% of the bed, for a material that is wholly opaque.
const float CLARITY = 2.2;

vec3 rippled_normal(vec2 place, float distance) {
    vec2 swell = texture(patterns, vec3((place + time * vec2(0.25, 0.125)) / 128.0, WEATHER_LAYER)).ba - 0.5;
    vec2 chop = texture(patterns, vec3((place.yx - time * vec2(0.25, -0.125)) * (3.0 / 64.0), WEATHER_LAYER)).ab - 0.5;
    vec2 slope = (swell * 0.05 + chop * 0.07) / (1.0 + distance / 250.0);
    return normalize(vec3(-slope.x, 1.0, -slope.y));
}

#ifdef FINE
// Follows a mirrored ray across the picture so far, in strides that grow. Alpha is how sure the find is.
vec4 screen_space_reflection(vec3 position, vec3 direction) {
    mat3 to_view = transpose(mat3(eye_right / tan_x, eye_up / tan_y, eye_forward));
    vec3 start = to_view * position, step = to_view * direction;
    float before = 0.0, along = 0.5 + 0.01 * start.z;
    bool bracketed = false;
    float after = 0.0;
    vec2 place = vec2(0.0);
    for (int i = 0; i < 28; i++) {
        vec3 at = start + step * along;
        vec2 here = at.xy / at.z * 0.5 + 0.5;
        // Past the sides, the shore is taken to go on as it is at the edge.
        here.x = saturate(here.x);
        if (at.z <= 0.0 || here.y != saturate(here.y)) break;
        float behind = at.z - distance_ahead(textureLod(scene_depth, here, 0.0).x);
        if (behind > 0.0 && (bracketed || behind < 0.5 * along + 1.0)) {
            bracketed = true;
            after = along;
            place = here;
        } else {
            before = along;
        }
        if (bracketed && after - before < 0.01 * after) break;
        along = bracketed ? 0.5 * (before + after) : along * 1.45;
    }
    float sure = bracketed ? saturate(min(place.y, 1.0 - place.y) * 12.0) : 0.0;
    return vec4(inverse_tone_map(textureLod(scene_color, place, 0.0).rgb), sure);
}
#endif

void main() {
    // From the pixel's own ray: across a sea's huge triangles, an interpolated position would be too coarse.
    vec3 ray = ray_through(gl_FragCoord.xy * fragment_size), direction = normalize(ray);
    float ahead = min(abs(level) / max(abs(ray.y), 1e-7), 4.0 * view_range);
    vec3 position = ray * ahead;
    float distance = length(position);
    float bed = distance_ahead(texelFetch(scene_depth, ivec2(gl_FragCoord.xy * fragment_size), 0).x);
    float depth = max(bed - ahead, 0.0) * length(ray) * mix(abs(direction.y), 1.0, 0.12);

    Surface water = plain_surface(Material(factors, uvec4(0u)));
    vec3 normal = rippled_normal((eye_wrapped + position).xz, distance), mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y);
    vec3 mirror = whole_sky(mirrored, 0.0);
#ifdef FINE
    vec4 shore = screen_space_reflection(position, mirrored);
    // Far off, ripples that are too small to see tilt a share of the water to the sky above the shore.
    mirror = mix(mirror, shore.rgb, shore.a);
    mirror = mix(mirror, clear_sky(vec3(mirrored.x, 0.35, mirrored.z)), 0.18 * saturate(distance / 400.0));
#endif

    float sunlit = sunlit_share(position, vec3(0.0, 1.0, 0.0));
    float murk = 1.0 - exp(-depth * max(water.opacity, 0.2) / CLARITY);
    vec3 body = water.albedo * (sky_light + direct_light * to_light.y * sunlit) * mix(0.9, 0.3, 1.0 - exp(-depth / 9.0));
    float grazing = 1.0 - saturate(abs(dot(normal, direction)));
    // More than Schlick's fifth power gives: a sky that is exposed for the land is too dim to show in that.
    float fresnel = (0.03 + 0.9 * pow(saturate(grazing), 3.5)) * saturate(depth * 12.0);
    Brdf brdf = Brdf(vec3(0.0), vec3(0.02), normal, -direction, 0.12 + 0.15 * saturate(distance / 1500.0), 0.0);
    vec3 glints = reflected(brdf, to_light) * direct_light * sunlit + punctual_lighting(brdf, position) * lamps_on;

    float coverage = 1.0 - (1.0 - murk) * (1.0 - fresnel);
    vec3 color = (body * murk * (1.0 - fresnel) + mirror * fresnel) / max(coverage, 1e-4) + glints + water.emissive;
    frag_color = vec4(tone_map(through_haze(color, direction, haze_share(position, distance))), coverage);
}
