// Metallic-roughness shading under the sun, the sky and the lamps. An includer that defines MATTE has no highlights.
#include "air.glsl"
#include "display.glsl"
#include "lamps.glsl"
#include "material.glsl"
#include "shadows.glsl"

// What every light meets at a pixel.
struct Finish {
    vec3 diffuse, specular, normal, to_eye;
    float roughness, leafy;
};

// GGX with Kelemen's visibility and Schlick's Fresnel, in units where white that faces the light shows 1.
vec3 reflected(Finish finish, vec3 towards) {
    float facing = dot(finish.normal, towards);
    // Leaves pass light round to their far side, and glow against it.
    float through = saturate(facing * 0.65 + 0.25) + 0.25 * square(square(saturate(-dot(towards, finish.to_eye))));
    vec3 scattered = finish.diffuse * mix(saturate(facing), through, finish.leafy);
#ifdef MATTE
    return scattered;
#else
    vec3 halfway = normalize(towards + finish.to_eye);
    float alpha = square(max(finish.roughness, 0.08)), grazing = saturate(dot(halfway, towards));
    float spread = square(saturate(dot(finish.normal, halfway))) * (alpha * alpha - 1.0) + 1.0;
    float highlight = square(alpha / spread) / (4.0 * max(grazing * grazing, 0.15));
    float rim = square(square(1.0 - grazing)) * (1.0 - grazing) * (1.0 - finish.roughness);
    return scattered + mix(finish.specular, vec3(1.0), rim) * (highlight * saturate(facing));
#endif
}

vec3 reflected_sky(Finish finish) {
    vec3 normal = finish.normal;
    vec3 ground = (direct_light * to_light.y + sky_light) * vec3(0.13, 0.13, 0.09);
    vec3 around = mix(ground, sky_light, normal.y * 0.5 + 0.5) + sun_glow * (0.07 * saturate(dot(normal, to_sun) + 0.5));
#ifdef MATTE
    return (finish.diffuse + finish.specular) * around;
#else
    vec3 mirrored = reflect(-finish.to_eye, normal);
#ifdef FINE
    vec3 above = clear_sky(mirrored);
#else
    vec3 above = mix(horizon, zenith, saturate(2.0 * mirrored.y));
#endif
    vec3 sharp = mix(0.5 * ground + 0.1 * horizon, above, saturate(5.0 * mirrored.y + 0.75));
    float grazing = 1.0 - saturate(dot(normal, finish.to_eye)), smoothness = 1.0 - finish.roughness;
    float rim = square(square(grazing)) * grazing * (0.03 + 0.97 * smoothness * smoothness);
    return finish.diffuse * around + mix(finish.specular, vec3(1.0), rim) * mix(around, sharp, smoothness);
#endif
}

vec3 lamplight(Finish finish, vec3 position) {
    vec3 sum = vec3(0.0);
#ifdef LAMPS
    ivec2 list = lamps_near(gl_FragCoord.xy * fragment_size, position);
    for (int i = list.x; i < list.y; i++) {
        Lamp lamp = lamp_at(int(texelFetch(clusters, i).x));
        vec3 offset = lamp.position - position;
        float squared = dot(offset, offset);
        vec3 towards = offset * inversesqrt(squared + 1e-6);
        // The inverse square, which a lamp's own size caps nearby and its range brings to nothing.
        float falloff = square(saturate(1.0 - square(squared / square(lamp.range)))) / (squared + 1.0);
        vec3 bounced = finish.diffuse * (bounce(lamp) * saturate(0.5 + dot(finish.normal, towards)) * squared / (squared + 60.0));
        sum += (reflected(finish, towards) * beam(lamp, -towards) + bounced) * lamp.candela * falloff;
    }
#endif
    return sum * (NIGHT_EXPOSURE / PI);
}

// The display's colour, and the share of it that corners can take away.
vec4 shade(Surface surface, vec3 position, vec3 normal) {
    float distance = length(position);
    vec3 direction = position / distance;
    vec3 bumped = normalize(normal - surface.slope + normal * dot(normal, surface.slope));
    vec3 albedo = min(surface.albedo, 1.0);
    Finish finish = Finish(albedo * (1.0 - surface.metallic), mix(vec3(0.035 - 0.015 * surface.leafy), albedo, surface.metallic), bumped,
                           -direction, surface.roughness, surface.leafy);

    vec2 sheltered = shelter(position, normal);
    float dark = max(lamps_on, sheltered.y);
    // Relief cannot catch a light that the surface as a whole has turned away from.
    float sunlit = sunlit_share(position, normal) * max(saturate(dot(normal, to_light) * 8.0 + 0.4), surface.leafy);
    sunlit *= under_open_sky(position);
    vec3 ambient = reflected_sky(finish) * (1.0 - 0.4 * sheltered.x - 0.53 * sheltered.y);
    vec3 color = ambient + reflected(finish, to_light) * direct_light * (sunlit * (1.0 - sheltered.y));
    color += lamplight(finish, position) * dark;
    float soft = luminance(mix(color, ambient, 0.7));
    color += surface.emissive * mix(0.35, 2.2, dark);

    float share = haze_share(position, distance);
    color = through_haze(color, direction, share);
    return vec4(to_display(color) + dither(), soft * (1.0 - share) / (luminance(color) + 1e-5));
}
