/* The second half of a frame: the passes, in order. Shaders write display values, so that edges are averaged as they
 * are seen, and in alpha the share of their light that came from the sky, which is what corners lose. */
#include "render/renderer.h"

/* Pictures of more pixels than this have one sample to each: four would take gigabytes. */
#define MAX_SAMPLED_PIXELS (4096 * 4096)
/* Depth offsets, in pixels of slope and in steps of a float. Depth is reversed, so positive is towards the eye. */
#define PAINT_SLOPE 0.75f
#define PAINT_STEPS 256.0f
#define CASTER_SLOPE (-1.0f)

enum { LOCATION_MATRIX = 0, LOCATION_AS_LINES = 4 };

static void bind_meshes(wbm_renderer *renderer) {
    static const wbm_attribute attributes[] = {
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_vertex, position)},
        {4, GL_INT_2_10_10_10_REV, WBM_AS_FRACTION, offsetof(wbm_gpu_vertex, normal)},
        {4, GL_INT_2_10_10_10_REV, WBM_AS_FRACTION, offsetof(wbm_gpu_vertex, tangent)},
        {2, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_vertex, uv)},
        {4, GL_UNSIGNED_SHORT, WBM_AS_INTEGER, offsetof(wbm_gpu_vertex, slot)},
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_instance, axes[0]), true},
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_instance, axes[1]), true},
        {3, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_instance, axes[2]), true},
        {3, GL_INT, WBM_AS_INTEGER, offsetof(wbm_gpu_instance, whole), true},
        {4, GL_FLOAT, WBM_AS_FLOAT, offsetof(wbm_gpu_instance, rest), true},
        {3, GL_UNSIGNED_INT, WBM_AS_INTEGER, offsetof(wbm_gpu_instance, first_material), true},
    };
    wbm_gpu *gpu = &renderer->gpu;
    wbm_gpu_cache *cache = &renderer->cache;
    GLuint *array = &renderer->mesh_vertex_array;
    if (!*array) *array = wbm_gpu_vertex_array(gpu, attributes, WBM_COUNT_OF(attributes));
    gpu->gl.VertexArrayVertexBuffer(*array, 0, cache->vertices.buffer, 0, sizeof(wbm_gpu_vertex));
    gpu->gl.VertexArrayVertexBuffer(*array, 1, cache->instances.buffer, 0, sizeof(wbm_gpu_instance));
    gpu->gl.VertexArrayElementBuffer(*array, cache->indices.buffer);
    wbm_gpu_bind_texels(gpu, WBM_UNIT_MATERIALS, &cache->materials.texture, GL_RGBA32UI, cache->materials.buffer);
}

static bool use(wbm_renderer *renderer, wbm_shader shader, unsigned features, unsigned number) {
    return wbm_shader_variants_use(&renderer->gpu, &renderer->programs, shader, features, number);
}

static bool use_in_pass(wbm_renderer *renderer, wbm_pass pass, wbm_shader shader, unsigned features, unsigned number) {
    if (!use(renderer, shader, features, number)) return false;
    renderer->gpu.gl.UniformMatrix4fv(LOCATION_MATRIX, 1, GL_FALSE, renderer->view.projections[pass].matrix[0]);
    return true;
}

static unsigned fineness(const wbm_renderer *renderer) { return renderer->preset.fine ? WBM_FEATURE_FINE : 0; }

static unsigned features_of_pass(const wbm_renderer *renderer, wbm_pass pass) {
    if (pass != WBM_PASS_CAMERA) return WBM_FEATURE_DEPTH;
    if (renderer->frame->mode != WBM_VIEW_SHADED) return WBM_FEATURE_DEBUG;
    return fineness(renderer) | (renderer->scene.samples ? WBM_FEATURE_MULTISAMPLE : 0) |
           (renderer->lights.spans.count ? WBM_FEATURE_LIGHTS : 0) |
           (renderer->view.passes & WBM_PASS_BIT(WBM_PASS_ROOFS) ? WBM_FEATURE_SKY_OCCLUSION : 0);
}

static unsigned features_of_pipeline(unsigned pipeline) {
    const unsigned style = pipeline & WBM_PIPELINE_STYLE;
    return (pipeline & WBM_PIPELINE_TEXTURED ? WBM_FEATURE_TEXTURED : 0) |
           (pipeline & WBM_PIPELINE_BLEND ? WBM_FEATURE_BLEND : 0) |
           (style == WBM_PIPELINE_PANES ? WBM_FEATURE_PANES : 0) |
           (style == WBM_PIPELINE_LEAF_CARDS ? WBM_FEATURE_LEAF_CARDS : 0) |
           (style == WBM_PIPELINE_CUTOUT ? WBM_FEATURE_CUTOUT : 0) |
           (style == WBM_PIPELINE_MARKING || style == WBM_PIPELINE_DECAL ? WBM_FEATURE_MARKING : 0) |
           (style == WBM_PIPELINE_TRANSLUCENT ? WBM_FEATURE_TRANSLUCENT : 0);
}

static unsigned features_of_list(const wbm_renderer *renderer, wbm_pass pass, unsigned list) {
    const unsigned features = features_of_pass(renderer, pass);
    if (features & WBM_FEATURE_DEBUG) return list == WBM_DRAW_LIST_TERRAIN ? features | fineness(renderer) : features;
    switch (list) {
    case WBM_DRAW_LIST_TERRAIN:
        return features | (pass == WBM_PASS_CAMERA && renderer->ground.is_textured ? WBM_FEATURE_TEXTURED : 0);
    case WBM_DRAW_LIST_PREPASS:
        return WBM_FEATURE_DEPTH | WBM_FEATURE_TRANSLUCENT | (features & WBM_FEATURE_MULTISAMPLE);
    case WBM_DRAW_LIST_TRANSLUCENT:
        return features | features_of_pipeline(WBM_PIPELINE_TRANSLUCENT | renderer->draws.translucent_flags);
    default: return features | features_of_pipeline(list);
    }
}

static void draw_list(wbm_renderer *renderer, wbm_pass pass, unsigned list, bool as_lines) {
    wbm_gpu *gpu = &renderer->gpu;
    const wbm_ground_pass *ground = &renderer->ground;
    if (!renderer->draws.lists[pass][list].commands.count) return;
    const bool is_terrain = list == WBM_DRAW_LIST_TERRAIN;
    const unsigned features = features_of_list(renderer, pass, list);
    const bool has_weights = is_terrain && !(features & (WBM_FEATURE_DEBUG | WBM_FEATURE_DEPTH));
    const unsigned weight_planes = has_weights ? (unsigned)(ground->palette.material_count + 3) / 4 : 0;
    if (!use_in_pass(renderer, pass, is_terrain ? WBM_SHADER_TERRAIN : WBM_SHADER_MESH, features, weight_planes))
        return;
    if (features & WBM_FEATURE_DEBUG) gpu->gl.Uniform1i(LOCATION_AS_LINES, as_lines);
    if (pass == WBM_PASS_CAMERA) {
        const unsigned facing = list < WBM_DRAW_LIST_TERRAIN ? list : is_terrain ? 0 : WBM_PIPELINE_TWO_SIDED;
        wbm_gpu_switch(gpu, GL_CULL_FACE, !(facing & WBM_PIPELINE_TWO_SIDED));
        gpu->gl.FrontFace(facing & WBM_PIPELINE_REFLECTED ? GL_CW : GL_CCW);
    }
    gpu->gl.BindVertexArray(is_terrain ? ground->vertex_array : renderer->mesh_vertex_array);
    wbm_draw_lists_draw(gpu, &renderer->draws, pass, list);
}

static void draw_lists(wbm_renderer *renderer, wbm_pass pass, unsigned from, unsigned to, bool as_lines) {
    for (unsigned list_index = from; list_index < to; list_index++) draw_list(renderer, pass, list_index, as_lines);
}

/* Not so in a frame of just the sky, as while a world loads. The maps then need not even be cleared. */
static bool receives_shadows(const wbm_renderer *renderer) {
    for (unsigned list = 0; list < WBM_DRAW_LIST_COUNT; list++) {
        if (renderer->draws.lists[WBM_PASS_CAMERA][list].commands.count) return true;
    }
    return renderer->waters.vertices.count > 0;
}

static void draw_shadow_maps(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    const GladGLContext *gl = &gpu->gl;
    wbm_shadow_maps_fit(gpu, &renderer->shadows, renderer->preset.shadow_size,
                        WBM_PASS_CASCADE - 1 + renderer->preset.cascades);
    /* What lies between a map and the sun is flattened against it. */
    gl->Enable(GL_DEPTH_CLAMP);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(CASTER_SLOPE, 0);
    gl->CullFace(GL_FRONT);
    const unsigned passes = receives_shadows(renderer) ? renderer->view.passes : 0;
    for (wbm_pass pass = WBM_PASS_ROOFS; pass < WBM_PASS_COUNT; pass++) {
        if (!(passes & WBM_PASS_BIT(pass))) continue;
        wbm_shadow_maps_bind(gpu, &renderer->shadows, (int)pass - 1);
        wbm_gpu_switch(gpu, GL_CULL_FACE, pass == WBM_PASS_ROOFS);
        draw_lists(renderer, pass, 0, WBM_DRAW_LIST_COUNT, false);
    }
    gl->CullFace(GL_BACK);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
    gl->Disable(GL_DEPTH_CLAMP);
    gl->BindTextureUnit(WBM_UNIT_SHADOWS, renderer->shadows.array);
}

static void draw_opaque(wbm_renderer *renderer) {
    const GladGLContext *gl = &renderer->gpu.gl;
    /* Roads hide terrain, and both hide sky: in this order few pixels are shaded twice. */
    draw_lists(renderer, WBM_PASS_CAMERA, 0, WBM_PIPELINE_MARKING, false);
    draw_list(renderer, WBM_PASS_CAMERA, WBM_DRAW_LIST_TERRAIN, false);
    gl->DepthMask(GL_FALSE);
    gl->Disable(GL_CULL_FACE);
    if (use(renderer, WBM_SHADER_SKY, fineness(renderer), 0)) wbm_gpu_draw_fullscreen(&renderer->gpu);
}

static void draw_markings(wbm_renderer *renderer) {
    const GladGLContext *gl = &renderer->gpu.gl;
    gl->Enable(GL_BLEND);
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    gl->Enable(GL_POLYGON_OFFSET_FILL);
    gl->PolygonOffset(PAINT_SLOPE, PAINT_STEPS);
    draw_lists(renderer, WBM_PASS_CAMERA, WBM_PIPELINE_MARKING, WBM_DRAW_LIST_TERRAIN, false);
    gl->Disable(GL_POLYGON_OFFSET_FILL);
}

static void draw_wireframe(wbm_renderer *renderer) {
    const GladGLContext *gl = &renderer->gpu.gl;
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->Enable(GL_POLYGON_OFFSET_LINE);
    draw_lists(renderer, WBM_PASS_CAMERA, 0, WBM_DRAW_LIST_COUNT, true);
    gl->Disable(GL_POLYGON_OFFSET_LINE);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

/* Triangles within a part are not sorted. So its solid texels write their depth first, and hide what is behind them. */
static void draw_translucent_meshes(wbm_renderer *renderer) {
    const GladGLContext *gl = &renderer->gpu.gl;
    gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    gl->DepthMask(GL_TRUE);
    draw_list(renderer, WBM_PASS_CAMERA, WBM_DRAW_LIST_PREPASS, false);
    gl->DepthMask(GL_FALSE);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    draw_list(renderer, WBM_PASS_CAMERA, WBM_DRAW_LIST_TRANSLUCENT, false);
}

static void draw_glows(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    const GladGLContext *gl = &gpu->gl;
    const wbm_lights *lights = &renderer->lights;
    gl->Disable(GL_CULL_FACE);
    gl->BlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    gl->BindVertexArray(gpu->no_vertices);
    if (lights->list.count && use_in_pass(renderer, WBM_PASS_CAMERA, WBM_SHADER_GLOW, 0, 0)) {
        gl->DrawArrays(GL_TRIANGLES, 0, WBM_GLOW_VERTICES * (GLsizei)lights->list.count);
        gpu->stats.draw_calls++;
    }
    if (lights->far_count && use_in_pass(renderer, WBM_PASS_CAMERA, WBM_SHADER_GLOW, 0, 1)) {
        wbm_heap *heap = &renderer->cache.far_lights;
        wbm_gpu_bind_texels(gpu, WBM_UNIT_LIGHTS, &heap->texture, GL_RGBA32F, heap->buffer);
        gl->MultiDrawArrays(GL_TRIANGLES, lights->far_firsts.items, lights->far_counts.items,
                            (GLsizei)lights->far_firsts.count);
        gpu->stats.draw_calls++;
    }
}

static void draw_translucent(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    const GladGLContext *gl = &gpu->gl;
    gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA);
    gl->Disable(GL_CULL_FACE);
    const unsigned features = features_of_pass(renderer, WBM_PASS_CAMERA) & (WBM_FEATURE_FINE | WBM_FEATURE_LIGHTS);
    if (renderer->waters.vertices.count && renderer->frame->mode == WBM_VIEW_SHADED &&
        wbm_resolve_scene(renderer, renderer->preset.fine, true) &&
        use_in_pass(renderer, WBM_PASS_CAMERA, WBM_SHADER_WATER, features, 0)) {
        gl->DepthMask(GL_TRUE);
        wbm_waters_draw(renderer);
        gl->DepthMask(GL_FALSE);
    }
    draw_translucent_meshes(renderer);
    draw_glows(renderer);
}

static void draw_scene(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    wbm_target_bind(gpu, &renderer->scene);
    wbm_gpu_switch(gpu, GL_MULTISAMPLE, renderer->scene.samples > 0);
    gpu->gl.ClearNamedFramebufferfv(renderer->scene.framebuffer, GL_DEPTH, 0, (GLfloat[]){0});
    draw_opaque(renderer);
    draw_markings(renderer);
    draw_translucent(renderer);
    if (renderer->frame->mode == WBM_VIEW_WIREFRAME) {
        gpu->gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        draw_wireframe(renderer);
    }
    gpu->gl.Disable(GL_BLEND);
    gpu->gl.Disable(GL_CULL_FACE);
    gpu->gl.Disable(GL_DEPTH_TEST);
    gpu->gl.Disable(GL_MULTISAMPLE);
    gpu->gl.DepthMask(GL_TRUE);
}

/* A software renderer shades all that is hidden when it multisamples: for it, a picture twice the size is faster. */
static bool fit_scene(wbm_renderer *renderer) {
    wbm_gpu *gpu = &renderer->gpu;
    const int width = renderer->view.width, height = renderer->view.height;
    const bool is_sampled = renderer->preset.four_samples && width * height <= MAX_SAMPLED_PIXELS;
    const int zoom = is_sampled && gpu->is_software && 2 * wbm_max(width, height) <= gpu->max_size ? 2 : 1;
    return wbm_target_fit(gpu, &renderer->scene, width * zoom, height * zoom, is_sampled && zoom == 1 ? 4 : 0,
                          GL_RGBA8);
}

void wbm_submit_frame(wbm_renderer *renderer, GLuint framebuffer) {
    wbm_gpu *gpu = &renderer->gpu;
    if (!fit_scene(renderer)) return;

    wbm_patterns_bind(gpu, &renderer->cache.patterns, renderer->preset.fine || !gpu->is_software);
    wbm_textures_bind(gpu, &renderer->cache.textures);
    wbm_uniforms_bind(renderer);
    wbm_lights_bind(gpu, &renderer->lights);
    wbm_draw_lists_upload(gpu, &renderer->draws);
    wbm_ground_upload(renderer);
    bind_meshes(renderer);

    gpu->gl.Enable(GL_DEPTH_TEST);
    gpu->gl.DepthFunc(GL_GEQUAL);
    draw_shadow_maps(renderer);
    draw_scene(renderer);
    if (!wbm_post_process(renderer, framebuffer)) return;
    wbm_overlay_draw(gpu, &renderer->overlay, &renderer->programs, renderer->frame);
}

/* The last draw's scene and uniforms are still there. They are finished into a backdrop once, and that is copied. */
void wbm_submit_overlay(wbm_renderer *renderer, GLuint framebuffer) {
    wbm_gpu *gpu = &renderer->gpu;
    const wbm_frame *frame = renderer->frame;
    gpu->gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniforms.buffer);
    if (!renderer->has_backdrop) {
        renderer->has_backdrop = wbm_target_fit(gpu, &renderer->backdrop, frame->width, frame->height, 0, GL_RGBA8) &&
                                 wbm_post_process(renderer, renderer->backdrop.framebuffer);
    }
    if (!renderer->has_backdrop) return;
    const wbm_target whole = {.framebuffer = framebuffer, .width = frame->width, .height = frame->height};
    wbm_target_copy(gpu, &renderer->backdrop, &whole, GL_COLOR_BUFFER_BIT);
    wbm_target_bind(gpu, &whole);
    wbm_overlay_draw(gpu, &renderer->overlay, &renderer->programs, frame);
}
