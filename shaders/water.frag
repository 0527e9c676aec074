#version 450 core
// Water shows its bed less the deeper it is, and mirrors the sky and the shore.
#include "shading.glsl"
#include "sky.glsl"

flat in float level;
flat in uvec4 factors;
flat in int is_river;
centroid in vec3 current;

out vec4 frag_color;

// Metres of water that hide 63% of the bed, for a material that is wholly opaque.
const float CLARITY = 2.2;
// A current stirs up silt, which makes it so many times as murky.
const float SILT = 3.0;

// Seconds for which ripples drift with a current before they start over. It divides the period of `time`.
const float DRIFT = 2.0;
const vec3 FOAM_ALBEDO = vec3(0.62, 0.66, 0.67), AERATED_ALBEDO = vec3(0.16, 0.3, 0.32);

vec2 ripples(vec2 place) {
    vec2 swell = texture(patterns, vec3((place + time * vec2(0.25, 0.125)) / 128.0, WEATHER_LAYER)).ba - 0.5;
    vec2 chop = texture(patterns, vec3((place.yx - time * vec2(0.25, -0.125)) * (3.0 / 64.0), WEATHER_LAYER)).ab - 0.5;
    return swell * 0.05 + chop * 0.07;
}

// Noise round 0 that a current has drawn out into streaks: two slopes, and the lie of the foam. `pixel` is in metres.
vec3 streaks(vec2 place, vec2 along, float pixel) {
    const float COARSE = 1.0 / 32.0, FINER = 1.0 / 8.0;
    float lod = log2(pixel * float(textureSize(patterns, 0).x));
    vec3 sum = vec3(0.0);
    for (int i = -1; i <= 1; i++) {
        vec2 at = place + along * float(i);
        vec2 coarse = textureLod(patterns, vec3(at * COARSE, WEATHER_LAYER), lod + log2(COARSE)).ba - 0.5;
        vec3 fine = textureLod(patterns, vec3((place + along * (0.3 * float(i))).yx * FINER, WEATHER_LAYER),
                               lod + log2(FINER)).gba - 0.5;
        sum += vec3(coarse + 0.6 * fine.yz, 0.7 * (coarse.x - coarse.y) + fine.x + 0.5 * fine.y);
    }
    return sum * 0.5;
}

// A flow map (Vlachos 2010): two copies drift downstream half a period apart, and each fades out before it starts over.
vec3 flowing(vec2 place, float pixel) {
    vec2 flow = current.xy, along = 0.45 * flow / max(length(flow), 0.2);
    // Noise sets the places out of step, or the whole river would pulse.
    float phase = fract(time / DRIFT + 2.0 * textureLod(patterns, vec3(place / 128.0, WEATHER_LAYER), 4.0).r);
    float weight = abs(2.0 * phase - 1.0);
    vec3 first = streaks(place - flow * (DRIFT * (phase - 0.5)), along, pixel);
    vec3 second = streaks(place + 11.3 - flow * (DRIFT * (fract(phase + 0.5) - 0.5)), along, pixel);
    return mix(first, second, weight) * inversesqrt(1.0 - 2.0 * weight * (1.0 - weight));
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
    if (is_river != 0) ahead = 1.0 / gl_FragCoord.w;
    vec3 position = ray * ahead;
    float distance = length(position);
    float bed = distance_ahead(texelFetch(scene_depth, ivec2(gl_FragCoord.xy * fragment_size), 0).x);
    vec3 dx = dFdx(position), dy = dFdy(position), up = vec3(0.0, 1.0, 0.0);
    if (is_river != 0) up = faceforward(normalize(cross(dx, dy)), direction, cross(dx, dy));
    float depth = max(bed - ahead, 0.0) * length(ray) * mix(abs(dot(direction, up)), 1.0, 0.12);

    Surface water = plain_surface(Material(factors, uvec4(0u)));
    vec2 place = (eye_wrapped + position).xz, slope = ripples(place);
    float foam = 0.0, clarity = CLARITY;
    if (is_river != 0) {
        float speed = length(current.xy), pixel = sqrt(length(dx) * length(dy));
        // Rapids break in patches that stay in their place, as over rocks.
        float rocks = textureLod(patterns, vec3(place / 64.0, WEATHER_LAYER), 2.0).r - 0.5;
        float broken = saturate(sqrt(max(current.z, 0.0)) * (0.85 + 1.6 * rocks));
        vec3 noise = flowing(place, pixel);
        slope = mix(slope, noise.xy * (0.06 + 0.07 * speed + 0.5 * broken), saturate(2.0 * speed));
        clarity /= mix(1.0, SILT, saturate(2.0 * speed)) + 6.0 * broken;
        water.albedo = mix(water.albedo, AERATED_ALBEDO, 0.6 * broken);
        // The crests break first. A fast river also lines its banks with foam.
        float share = 0.9 * broken + 0.1 * speed * (1.0 - saturate(depth * 4.0));
        foam = smoothstep(0.0, 1.1, noise.z * 1.7 + share - 0.1) * saturate(share * 4.0) * saturate(depth * 10.0);
    }
    slope /= 1.0 + distance / 250.0;
    vec3 normal = normalize(up - vec3(slope.x, 0.0, slope.y)), mirrored = reflect(direction, normal);
    mirrored.y = abs(mirrored.y);
    vec3 mirror = whole_sky(mirrored, 0.0);
#ifdef FINE
    vec4 shore = screen_space_reflection(position, mirrored);
    // Far off, ripples that are too small to see tilt a share of the water to the sky above the shore.
    mirror = mix(mirror, shore.rgb, shore.a);
    mirror = mix(mirror, clear_sky(vec3(mirrored.x, 0.35, mirrored.z)), 0.18 * saturate(distance / 400.0));
#endif

    float sunlit = sunlit_share(position, vec3(0.0, 1.0, 0.0));
    float murk = 1.0 - exp(-depth * max(water.opacity, 0.2) / clarity);
    vec3 body = water.albedo * (sky_light + direct_light * to_light.y * sunlit) * mix(0.9, 0.3, 1.0 - exp(-depth / 9.0));
    float grazing = 1.0 - saturate(abs(dot(normal, direction)));
    // More than Schlick's fifth power gives: a sky that is exposed for the land is too dim to show in that.
    float fresnel = (0.03 + 0.9 * pow(saturate(grazing), 3.5)) * saturate(depth * 12.0);
    Brdf brdf = Brdf(vec3(0.0), vec3(0.02), normal, -direction, 0.12 + 0.15 * saturate(distance / 1500.0), 0.0);
    vec3 glints = reflected(brdf, to_light) * direct_light * sunlit + punctual_lighting(brdf, position) * lamps_on;

    float coverage = 1.0 - (1.0 - murk) * (1.0 - fresnel);
    vec3 color = (body * murk * (1.0 - fresnel) + mirror * fresnel) / max(coverage, 1e-4) + glints + water.emissive;
    if (foam > 0.0) {
        vec3 white = FOAM_ALBEDO * (sky_light + direct_light * saturate(dot(normal, to_light)) * sunlit);
        coverage = mix(coverage, 1.0, foam);
        color = mix(color, white, foam / coverage);
    }
    frag_color = vec4(tone_map(through_haze(color, direction, haze_share(position, distance))), coverage);
}
