// Roads, structures, paint and models. stream/resources/shaders.c defines which kind this is.
#ifdef TWO_SIDED
render_mode cull_disabled;
#endif
#ifdef MARKING
render_mode depth_draw_never;
#endif

uniform vec4 color;
uniform vec4 factors;
uniform vec4 glow;
uniform sampler2D color_map : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D normal_map : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D roughness_map : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform sampler2D broad_map : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform vec3 tint = vec3(1.0);
uniform float cutoff = 0.5;

#ifdef TWO_MATERIALS
uniform vec4 second_color;
uniform vec4 second_factors;
uniform vec4 second_glow;
uniform sampler2D second_color_map : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2D second_normal_map : hint_normal, filter_linear_mipmap, repeat_enable;
uniform sampler2D second_broad_map : hint_default_white, filter_linear_mipmap, repeat_enable;
#endif

// Differs from copy to copy.
varying flat vec3 own;
// In the view's space.
varying vec3 plan_right;
varying vec3 plan_up;

void vertex() {
    own = random_at(MODEL_MATRIX[3].xyz * 2.0 + 0.37);
    plan_right = mat3(MODELVIEW_MATRIX) * PLAN_RIGHT;
    plan_up = mat3(MODELVIEW_MATRIX) * PLAN_UP;
#ifdef MARKING
    // Paint lies millimetres over the road, which depth cannot tell from afar. So it comes a little towards the eye.
    vec4 seen = MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
    POSITION = PROJECTION_MATRIX * vec4(PROJECTION_MATRIX[3][3] == 0.0 ? seen.xyz * 0.999 : seen.xyz + vec3(0.0, 0.0, 0.05), 1.0);
#endif
}

void fragment() {
    int flags = int(glow.w + 0.5);
    // Patterns with no direction lie in the world's plan, so that they run on through junctions and into the terrain.
    bool lies_flat = dot(NORMAL, cross(plan_right, plan_up)) > 0.6;
    bool in_plan = lies_flat && (flags & LIES_IN_PLAN) != 0;
    vec2 metres = in_plan ? UV2 : UV;
    vec2 place = map_place(metres, factors, flags);
    vec4 texel = texture(color_map, place);
    vec3 albedo = to_linear(color.rgb * tint) * to_linear(texel.rgb);
    vec3 broad = broad_factor(texture(broad_map, (in_plan ? drifted(UV2) : UV) * BROAD).rgb, dFdx(metres), dFdy(metres));
    albedo *= (flags & HAS_BROAD) != 0 ? broad : vec3(1.0);
    vec3 emitted = to_linear(glow.rgb * tint);
    vec2 lean = texture(normal_map, place).xy * 2.0 - 1.0;
    vec3 bend = in_plan ? plan_right * lean.x + plan_up * lean.y : TANGENT * lean.x + BINORMAL * lean.y;
    float polish = texture(roughness_map, place).g;
    ROUGHNESS = factors.z * polish;
    METALLIC = factors.w;

#ifdef TWO_MATERIALS
    int second_flags = int(second_glow.w + 0.5);
    bool second_in_plan = lies_flat && (second_flags & LIES_IN_PLAN) != 0;
    metres = second_in_plan ? UV2 : UV;
    place = map_place(metres, second_factors, second_flags);
    broad = broad_factor(texture(second_broad_map, (second_in_plan ? drifted(UV2) : UV) * BROAD).rgb, dFdx(metres), dFdy(metres));
    vec3 second = to_linear(second_color.rgb) * to_linear(texture(second_color_map, place).rgb);
    albedo = mix(albedo, second * ((second_flags & HAS_BROAD) != 0 ? broad : vec3(1.0)), COLOR.a);
    emitted = mix(emitted, to_linear(second_glow.rgb), COLOR.a);
    lean = texture(second_normal_map, place).xy * 2.0 - 1.0;
    bend = mix(bend, second_in_plan ? plan_right * lean.x + plan_up * lean.y : TANGENT * lean.x + BINORMAL * lean.y, COLOR.a);
    ROUGHNESS = mix(ROUGHNESS, second_factors.z, COLOR.a);
    METALLIC = mix(METALLIC, second_factors.w, COLOR.a);
#endif

#ifdef PANES
    // The map's glass is its smooth part. After dusk about half of the panes show a lit room.
    float glass = clamp((1.0 - polish) / 0.88, 0.0, 1.0);
    vec3 room = random_at(vec3(UV * factors.xy, own.x * 4096.0));
    vec3 bulb = mix(vec3(1.0, 0.85, 0.6), vec3(0.8, 1.0, 1.5), room.y * room.y * room.y);
    emitted *= bulb * (0.4 * glass * (0.25 + room.z) * step(room.x, 0.45 * wayberm_lamps - 0.01));
    albedo *= 1.0 + 0.7 * glass;
    METALLIC = mix(METALLIC, 0.6, glass);
#endif

    if ((flags & IS_LEAFY) != 0) {
        // No two trees are the same green, and light passes through leaves.
        albedo *= (1.0 + 0.55 * (own.x - 0.5)) * (1.0 + (own.y - 0.5) * vec3(0.42, 0.07, -0.25));
        SPECULAR = 0.2;
    }
#ifdef MASK
    // A card's normal is its crown's, and so the same from either side.
    if ((flags & IS_CARD) != 0 && !FRONT_FACING) {
        NORMAL = -NORMAL;
    }
    BACKLIGHT = (flags & IS_CARD) != 0 ? vec3(0.25) : vec3(0.0);
    // Mipmaps thin out what is cut out, so this makes up for each level.
    vec2 texels = fwidth(place) * vec2(textureSize(color_map, 0));
    ALPHA = min(color.a * texel.a * (1.0 + 0.08 * max(log2(max(texels.x, texels.y)), 0.0)), 1.0);
    ALPHA_SCISSOR_THRESHOLD = cutoff;
#endif
#if defined(TRANSLUCENT) || defined(MARKING)
    ALPHA = (flags & IGNORES_ALPHA) != 0 ? 1.0 : color.a * texel.a;
    ALPHA = (flags & IS_BINARY) != 0 ? step(cutoff, ALPHA) : ALPHA;
#endif

    NORMAL = normalize(NORMAL + bend);
    ALBEDO = for_renderer(albedo);
    EMISSION = for_renderer(emitted * glow_strength());
}
