/* The block that every shader reads: `Frame` in shaders/frame.glsl, member for member. */
#include "render/renderer.h"

#include <cglm/vec4.h>
#include <string.h>

/* Metres after which every pattern repeats, so that the eye's position can be wrapped into a float. */
#define PATTERN_PERIOD 4096.0
/* Seconds after which the ripples do. */
#define RIPPLE_PERIOD 1024.0

typedef struct vector_and_number {
    float vector[3], number;
} vector_and_number;

typedef struct frame_block {
    vector_and_number right, up, forward;
    int32_t eye_whole[3], view_mode;
    vector_and_number eye_rest, eye_wrapped;
    float screen[2], pixel, time;
    float frame_size[2], fragment_size, samples;
    float cell_rest[2], cell, scatter_range;
    vector_and_number sun, light, zenith, horizon, glow, direct, ambient;
    vector_and_number sun_x, sun_y, sun_z;
    vec4 cascades[WBM_MAX_CASCADES], cover;
    wbm_gpu_material ground[WBM_MAX_TERRAIN_MATERIALS];
} frame_block;

static vector_and_number pair(wbm_vec3 vector, double number) {
    return (vector_and_number){{(float)vector.x, (float)vector.y, (float)vector.z}, (float)number};
}

static void describe_eye(const wbm_renderer *renderer, frame_block *block) {
    const wbm_viewpoint *view = &renderer->view;
    const wbm_vec3 eye = view->pose.position, whole = {floor(eye.x), floor(eye.y), floor(eye.z)};
    const wbm_vec3 wrapped = {fmod(eye.x, PATTERN_PERIOD), fmod(eye.y, PATTERN_PERIOD), fmod(eye.z, PATTERN_PERIOD)};
    block->right = pair(view->pose.x, view->tan_x);
    block->up = pair(view->pose.y, view->tan_y);
    block->forward = pair(wbm_scale(view->pose.z, -1), WBM_NEAR_PLANE);
    memcpy(block->eye_whole, (int32_t[]){(int32_t)whole.x, (int32_t)whole.y, (int32_t)whole.z},
           sizeof block->eye_whole);
    block->view_mode = (int32_t)renderer->frame->mode;
    block->eye_rest = pair(wbm_sub(eye, whole), view->range);
    block->eye_wrapped = pair(wrapped, eye.y);
    block->screen[0] = (float)view->width;
    block->screen[1] = (float)view->height;
    block->frame_size[0] = (float)renderer->frame->width;
    block->frame_size[1] = (float)renderer->frame->height;
    block->fragment_size = (float)view->width / (float)renderer->scene.width;
    block->samples = (float)wbm_max(renderer->scene.samples, 1);
    block->pixel = view->pixel;
    block->time = (float)fmod(renderer->frame->time, RIPPLE_PERIOD);
}

/* A whole number of a texture's own periods to the patterns', or it would jump when the eye's position wraps. */
static float fit_to_period(float repeats_per_metre, wbm_wrap wrap) {
    if (wrap == WBM_WRAP_CLAMP) return repeats_per_metre;
    const double period = wrap == WBM_WRAP_MIRROR ? PATTERN_PERIOD / 2 : PATTERN_PERIOD;
    return (float)(wbm_max(1, round(repeats_per_metre * period)) / period);
}

static void describe_ground(const wbm_renderer *renderer, frame_block *block) {
    const wbm_ground_pass *ground = &renderer->ground;
    const wbm_vec3 eye = renderer->view.pose.position;
    block->scatter_range = renderer->preset.scatter_range;
    if (!ground->palette.material_count) return;
    block->cell = (float)ground->palette.cell;
    block->cell_rest[0] = (float)(eye.x - ground->eye_cell.x * ground->palette.cell);
    block->cell_rest[1] = (float)(eye.z - ground->eye_cell.z * ground->palette.cell);
    for (size_t i = 0; i < ground->palette.material_count; i++) {
        wbm_gpu_material *material = &block->ground[i];
        *material = ground->materials[i];
        for (int k = 0; k < 2; k++)
            material->repeats_per_metre[k] = fit_to_period(material->repeats_per_metre[k], material->wrap[k]);
    }
}

static void describe_atmosphere(const wbm_atmosphere *atmosphere, float lit_range, frame_block *block) {
    const wbm_daylight *daylight = &atmosphere->daylight;
    block->sun = pair(atmosphere->sun, atmosphere->stars);
    block->light = pair(atmosphere->light, atmosphere->lamps);
    block->zenith = pair(wbm_from_floats(daylight->zenith), atmosphere->clouds);
    block->horizon = pair(wbm_from_floats(daylight->horizon), atmosphere->haze);
    block->glow = pair(wbm_from_floats(daylight->glow), atmosphere->haze_height);
    block->direct = pair(wbm_from_floats(daylight->direct), lit_range);
    block->ambient = pair(wbm_from_floats(daylight->ambient), 0);
}

static void describe_projection(const wbm_viewpoint *view, int pass, vec4 out) {
    const wbm_pass_projection *projection = &view->projections[pass];
    if (view->passes & WBM_PASS_BIT(pass)) glm_vec4((float *)projection->centre, 1 / projection->radius, out);
}

static void describe_shadows(const wbm_renderer *renderer, frame_block *block) {
    const wbm_viewpoint *view = &renderer->view;
    block->sun_x = pair(view->sun_axes.x, renderer->preset.shadow_size);
    block->sun_y = pair(view->sun_axes.y, renderer->preset.cascades);
    block->sun_z = pair(view->sun_axes.z, WBM_SKY_OCCLUSION_DEPTH);
    for (int i = 0; i < WBM_MAX_CASCADES; i++) {
        /* The shader tries all four, so those that are missing repeat the last. */
        const int cascade = i < renderer->preset.cascades ? i : renderer->preset.cascades - 1;
        describe_projection(view, WBM_PASS_CASCADE + cascade, block->cascades[i]);
    }
    describe_projection(view, WBM_PASS_ROOFS, block->cover);
}

void wbm_uniforms_bind(wbm_renderer *renderer) {
    frame_block block = {0};
    describe_eye(renderer, &block);
    describe_ground(renderer, &block);
    describe_atmosphere(&renderer->atmosphere, renderer->view.lit_range, &block);
    describe_shadows(renderer, &block);
    wbm_stream_buffer_fill(&renderer->gpu, &renderer->uniforms, &block, sizeof block);
    renderer->gpu.gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->uniforms.buffer);
}
