// Metallic-roughness shading under the sun, the sky and the lamps. An includer that defines MATTE has no highlights.
#include "atmosphere.glsl"
#include "tone_map.glsl"
#include "lights.glsl"
#include "material.glsl"
#include "shadows.glsl"

// What every light meets at a pixel.
struct Brdf {
    vec3 diffuse, specular, normal, to_eye;
    float roughness, leafy;
};

// GGX with Kelemen's visibility and Schlick's Fresnel, in units where white that faces the light shows 1.
vec3 reflected(Brdf brdf, vec3 towards) {
    float facing = dot(brdf.normal, towards);
    // Leaves pass light round to their far side, and glow against it.
    float through = saturate(facing * 0.65 + 0.25) + 0.25 * square(square(saturate(-dot(towards, brdf.to_eye))));
    vec3 scattered = brdf.diffuse * mix(saturate(facing), through, brdf.leafy);
#ifdef MATTE
    return scattered;
#else
    vec3 halfway = unit_or(towards + brdf.to_eye, brdf.normal);
    float alpha = square(max(brdf.roughness, 0.08)), grazing = saturate(dot(halfway, towards));
    float spread = square(saturate(dot(brdf.normal, halfway))) * (alpha * alpha - 1.0) + 1.0;
    float highlight = square(alpha / spread) / (4.0 * max(grazing * grazing, 0.15));
    float rim = square(square(1.0 - grazing)) * (1.0 - grazing) * (1.0 - brdf.roughness);
    return scattered + mix(brdf.specular, vec3(1.0), rim) * (highlight * saturate(facing));
#endif
}

vec3 reflected_sky(Brdf brdf) {
    vec3 normal = brdf.normal;
    vec3 ground = (direct_light * to_light.y + sky_light) * vec3(0.13, 0.13, 0.09);
    vec3 around = mix(ground, sky_light, normal.y * 0.5 + 0.5) + sun_glow * (0.07 * saturate(dot(normal, to_sun) + 0.5));
#ifdef MATTE
    return (brdf.diffuse + brdf.specular) * around;
#else
    vec3 mirrored = reflect(-brdf.to_eye, normal);
#ifdef FINE
    vec3 above = clear_sky(mirrored);
#else
    vec3 above = mix(horizon, zenith, saturate(2.0 * mirrored.y));
#endif
    vec3 sharp = mix(0.5 * ground + 0.1 * horizon, above, saturate(5.0 * mirrored.y + 0.75));
    float grazing = 1.0 - saturate(dot(normal, brdf.to_eye)), smoothness = 1.0 - brdf.roughness;
    float rim = square(square(grazing)) * grazing * (0.03 + 0.97 * smoothness * smoothness);
    return brdf.diffuse * around + mix(brdf.specular, vec3(1.0), rim) * mix(around, sharp, smoothness);
#endif
}

vec3 punctual_lighting(Brdf brdf, vec3 position) {
    vec3 sum = vec3(0.0);
#ifdef LIGHTS
    ivec2 list = cluster_lights(gl_FragCoord.xy * fragment_size, position);
    for (int i = list.x; i < list.y; i++) {
        Light lamp = light_at(int(texelFetch(clusters, i).x));
        vec3 offset = lamp.position - position;
        float squared = dot(offset, offset);
        vec3 towards = offset * inversesqrt(squared + 1e-6);
        vec3 bounced = brdf.diffuse * (bounce(lamp) * saturate(0.5 + dot(brdf.normal, towards)) * squared / (squared + 60.0));
        sum += (reflected(brdf, towards) * beam(lamp, -towards) + bounced) * lamp.candela * falloff(squared, lamp.range);
    }
#endif
    return sum * (lit_share(length(position)) * NIGHT_EXPOSURE / PI);
}

// The display's colour, and the share of it that corners can take away.
vec4 shade(Surface surface, vec3 position, vec3 normal) {
    float distance = length(position);
    vec3 direction = position / distance;
    vec3 bumped = normalize(normal - surface.slope + normal * dot(normal, surface.slope));
    vec3 albedo = clamp(surface.albedo, 0.0, 1.0);
    Brdf brdf = Brdf(albedo * (1.0 - surface.metallic), mix(vec3(0.035 - 0.015 * surface.leafy), albedo, surface.metallic), bumped,
                           -direction, surface.roughness, surface.leafy);

    vec2 sheltered = sky_occlusion(position, normal);
    float dark = max(lamps_on, sheltered.y);
    // Relief cannot catch a light that the surface as a whole has turned away from.
    float sunlit = sunlit_share(position, normal) * max(saturate(dot(normal, to_light) * 8.0 + 0.4), surface.leafy);
    sunlit *= under_open_sky(position);
    vec3 ambient = reflected_sky(brdf) * (1.0 - 0.4 * sheltered.x - 0.53 * sheltered.y);
    vec3 color = ambient + reflected(brdf, to_light) * direct_light * (sunlit * (1.0 - sheltered.y));
    color += punctual_lighting(brdf, position) * dark;
    float soft = luminance(mix(color, ambient, 0.7));
    color += surface.emissive * mix(0.35, 2.2, dark);

    float share = haze_share(position, distance);
    color = through_haze(color, direction, share);
    return vec4(tone_map(color) + dither(), soft * (1.0 - share) / (luminance(color) + 1e-5));
}
