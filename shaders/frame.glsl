// What every shader knows of the frame. core/render/frame/uniforms.c fills it, member for member.
// Positions are relative to the eye, along the world's axes, and colours are linear.

// As wbm_gpu_material. material.glsl unpacks it.
struct Material {
    uvec4 factors, maps;
};

layout(std140, binding = 0) uniform Frame {
    vec3 eye_right;   float tan_x;
    vec3 eye_up;      float tan_y;
    vec3 eye_forward; float near_plane;
    ivec3 eye_whole;  int view_mode;
    vec3 eye_rest;    float view_range;
    vec3 eye_wrapped; float eye_height;  // Wrapped at 4096 m, after which every pattern repeats.
    vec2 screen;      float pixel_size;  float time;
    vec2 frame_size;  float fragment_size; // In pixels of `screen`, while the scene is drawn.
                      float samples;     // To a fragment.
    vec2 cell_rest;   float cell_size;   float scatter_range;
    vec3 to_sun;      float stars;
    vec3 to_light;    float lamps_on;    // The light is the sun or the moon.
    vec3 zenith;      float clouds;
    vec3 horizon;     float haze;
    vec3 sun_glow;    float haze_height;
    vec3 direct_light; float lit_range;  // Further off, lamps light nothing.
    vec3 sky_light;
    vec3 sun_x;       float shadow_size;
    vec3 sun_y;       float cascade_count;
    vec3 sun_z;       float overhead_depth;
    vec4 cascades[4];                    // The centre along the three axes above, and one over the radius.
    vec4 overhead;                          // The same for the maps from above, along east, north and up.
    Material ground_materials[16];
};

layout(binding = 0) uniform sampler2DArray patterns;
layout(binding = 1) uniform sampler2DArray color_maps;
layout(binding = 2) uniform sampler2DArray data_maps;
layout(binding = 3) uniform sampler2DArrayShadow shadow_maps;
layout(binding = 4) uniform usamplerBuffer materials;
layout(binding = 5) uniform usamplerBuffer tile_planes;
layout(binding = 6) uniform samplerBuffer lights;
layout(binding = 7) uniform usamplerBuffer clusters;
layout(binding = 8) uniform sampler2D scene_color;
layout(binding = 9) uniform sampler2D scene_depth;
layout(binding = 10) uniform sampler2D mask;
layout(binding = 11) uniform sampler2D bloom;

// Layers of `patterns` with plain noise: four unrelated channels, and then clouds, their wisps and ripples' slopes.
const float NOISE_LAYER = 0.0, WEATHER_LAYER = 1.0;
const float PI = 3.14159265;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

// normalize() is undefined for a vector of no length.
vec3 unit_or(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-30 ? v * inversesqrt(squared) : fallback;
}

// The direction through a place on the screen, one metre deep.
vec3 ray_through(vec2 pixel) {
    vec2 place = pixel / screen * 2.0 - 1.0;
    return eye_forward + eye_right * (place.x * tan_x) + eye_up * (place.y * tan_y);
}

// Once the scene is drawn, `scene_depth` has a texel to each of its fragments.
float depth_at(ivec2 pixel) { return texelFetch(scene_depth, ivec2(vec2(pixel) / fragment_size), 0).x; }

// Metres ahead of the eye, from the depth buffer. The sky is very far.
float distance_ahead(float depth) { return near_plane / max(depth, 1e-9); }

