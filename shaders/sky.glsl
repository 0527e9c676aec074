// The whole sky: clouds, stars, and the discs of the sun and the moon.
#include "atmosphere.glsl"
#include "hash.glsl"

vec3 star_light(vec3 direction) {
    vec3 place = direction * 140.0;
    vec4 star = random_at(ivec3(floor(place)));
    float size = max(0.09, 140.0 * pixel_size * 0.75);
    float off = length(fract(place) - 0.25 - 0.5 * star.xyz) / size;
    float brightness = square(square(saturate(star.w * 14.0 - 13.0))) + 0.06 * step(0.9, star.w);
    return mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.85, 0.7), star.x) * brightness * exp(-2.0 * off * off) *
           min(1.0, 0.2 / size);
}

// The sun's or the moon's, with an edge two pixels wide.
float disc(float from_middle) {
    const float RADIUS = 0.011;
    return smoothstep(-1.0, 1.0, (RADIUS - from_middle) / pixel_size);
}

vec3 heavenly_bodies(vec3 direction) {
    float from_sun = length(direction - to_sun), from_moon = length(direction - to_light);
    float sun = disc(from_sun) * 12.0 + 0.5 / (1.0 + square(from_sun * 22.0));
    float moon = disc(from_moon) * 1.6 + 0.06 / (1.0 + square(from_moon * 14.0));
    vec3 night = vec3(0.8, 0.88, 1.0) * moon;
#ifdef FINE
    night += star_light(direction) * smoothstep(0.02, 0.3, direction.y);
#endif
    return (direct_light * (1.0 - stars) + sun_glow * 0.3) * sun + night * stars;
}

float cloud_depth(vec2 place) {
    vec2 weather = texture(patterns, vec3(place, WEATHER_LAYER)).rg;
    float depth = weather.r + (weather.g - 0.5) * 0.22;
#ifdef FINE
    depth += (texture(patterns, vec3(place * 3.7, WEATHER_LAYER)).g - 0.5) * 0.1;
#endif
    return depth - mix(0.86, 0.14, clouds);
}

// One layer, bent down to the horizon. It is lit where it thins out towards the sun.
vec3 under_clouds(vec3 color, vec3 direction) {
    vec2 place = direction.xz / (max(direction.y, 0.0) + 0.14) * 0.085 + vec2(0.31, 0.62);
    float depth = cloud_depth(place), lit = saturate(0.85 - depth * 2.2);
#ifdef FINE
    float beyond = cloud_depth(place + to_light.xz * 0.006 - direction.xz * 0.005);
    lit = saturate(lit * 0.8 + (depth - beyond) * 4.5);
#endif
    float near_sun = square(square(dot(direction, to_sun) * 0.5 + 0.5));
    vec3 shade = mix(sky_light, horizon, 0.4) * 1.1;
    vec3 cloud = shade + (direct_light * (0.5 + 0.3 * near_sun) + sun_glow * (0.12 + 0.6 * near_sun)) * lit;
    return mix(color, cloud, smoothstep(0.0, 0.16, depth) * smoothstep(0.0, 0.2, direction.y) * 0.96);
}

vec3 whole_sky(vec3 direction, float bodies) {
    vec3 clear = clear_sky(direction);
    vec3 color = clear + heavenly_bodies(direction) * (bodies * smoothstep(-0.005, 0.015, direction.y));
    // Fog hides all that as it would something 1.5 km off.
    return mix(clear, under_clouds(color, direction), exp(-haze * 1500.0));
}
