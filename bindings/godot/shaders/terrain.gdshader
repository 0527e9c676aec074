// The two layers that weigh most at each pixel, laid along the axis that the ground faces most.
uniform vec4 colors[16];
uniform vec4 factors[16];
uniform vec4 glows[16];
uniform int layer_count;
uniform sampler2DArray color_maps : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray normal_maps : filter_linear_mipmap, repeat_enable;
uniform sampler2DArray broad_maps : filter_linear_mipmap, repeat_enable;

varying vec4 weights0;
varying vec4 weights1;
varying vec4 weights2;
varying vec4 weights3;
varying vec4 normal_and_height;
varying flat vec3 plan_right;
varying flat vec3 plan_up;

void vertex() {
    // Each channel of CUSTOM0 has three weights, of a byte each.
    uvec4 bytes = uvec4(CUSTOM0);
    vec4 low = vec4(bytes & uvec4(255u)) / 255.0;
    vec4 middle = vec4((bytes >> 8u) & uvec4(255u)) / 255.0;
    vec4 high = vec4(bytes >> 16u) / 255.0;
    weights0 = COLOR;
    weights1 = vec4(low.x, middle.x, high.x, low.y);
    weights2 = vec4(middle.y, high.y, low.z, middle.z);
    weights3 = vec4(high.z, low.w, middle.w, high.w);
    normal_and_height = vec4(NORMAL, VERTEX.y);
    plan_right = mat3(MODELVIEW_MATRIX) * PLAN_RIGHT;
    plan_up = mat3(MODELVIEW_MATRIX) * PLAN_UP;
}

// The colour of a layer, and how its relief leans.
vec3 read_layer(int layer, vec2 metres, vec2 dx, vec2 dy, out vec2 lean) {
    int flags = int(glows[layer].w + 0.5);
    vec2 repeats = factors[layer].xy;
    vec3 place = vec3(map_place(metres, factors[layer], flags), float(layer));
    lean = textureGrad(normal_maps, place, dx * repeats, dy * repeats).xy * 2.0 - 1.0;
    vec3 albedo = to_linear(colors[layer].rgb) * to_linear(textureGrad(color_maps, place, dx * repeats, dy * repeats).rgb);
    if ((flags & HAS_BROAD) == 0) {
        return albedo;
    }
    // Read once more, nine times as large, the broad layer varies whole hillsides.
    vec2 broad = drifted(metres) * BROAD;
    vec3 vast = textureGrad(broad_maps, vec3(broad / 8.9, place.z), dx * BROAD / 8.9, dy * BROAD / 8.9).rgb;
    albedo *= mix(vec3(1.0), 2.0 * to_linear(vast), 0.6 * smoothstep(0.0, 0.05, length(dx)));
    return albedo * broad_factor(textureGrad(broad_maps, vec3(broad, place.z), dx * BROAD, dy * BROAD).rgb, dx, dy);
}

void fragment() {
    // The third's weight is taken from both, so a layer has faded out by the time that it loses its place.
    mat4 weights = mat4(weights0, weights1, weights2, weights3);
    vec3 top = vec3(-1.0, -1.0, 0.0);
    ivec2 layers = ivec2(0);
    for (int i = 0; i < layer_count; i++) {
        float weight = weights[i / 4][i % 4];
        layers = weight > top.x ? ivec2(i, layers.x) : weight > top.y ? ivec2(layers.x, i) : layers;
        top = vec3(max(top.x, weight), max(top.y, min(top.x, weight)), max(top.z, min(top.y, weight)));
    }
    float share = clamp((top.y - top.z) / max(top.x + top.y - 2.0 * top.z, 1e-5), 0.0, 1.0);

    vec3 position = vec3(UV.x, normal_and_height.w, UV.y);
    vec3 facing = abs(normal_and_height.xyz);
    bool is_cliff = facing.y * 1.25 < max(facing.x, facing.z);
    vec3 right = is_cliff && facing.x > facing.z ? vec3(0.0, 0.0, 1.0) : PLAN_RIGHT;
    vec3 up = is_cliff ? vec3(0.0, 1.0, 0.0) : PLAN_UP;
    vec3 dx = dFdx(position);
    vec3 dy = dFdy(position);
    vec2 metres = vec2(dot(position, right), -dot(position, up));
    vec2 metres_dx = vec2(dot(dx, right), -dot(dx, up));
    vec2 metres_dy = vec2(dot(dy, right), -dot(dy, up));

    vec2 lean;
    vec3 albedo = read_layer(layers.x, metres, metres_dx, metres_dy, lean);
    if (share > 0.0) {
        vec2 second_lean;
        vec3 second = read_layer(layers.y, metres, metres_dx, metres_dy, second_lean);
        share = mix(share, smoothstep(0.25, 0.75, share), 0.7);
        albedo = mix(albedo, second, share);
        lean = mix(lean, second_lean, share);
    }
    mat3 to_view = mat3(plan_right, cross(plan_right, plan_up), -plan_up);
    NORMAL = normalize(NORMAL + to_view * (right * lean.x + up * lean.y));
    ALBEDO = for_renderer(albedo);
    EMISSION = for_renderer(to_linear(mix(glows[layers.x].rgb, glows[layers.y].rgb, share)) * glow_strength());
    ROUGHNESS = mix(factors[layers.x].z, factors[layers.y].z, share);
    METALLIC = mix(factors[layers.x].w, factors[layers.y].w, share);
    SPECULAR = 0.25;
}
