#include "render/gpu/host_state.h"

static const GLenum switches[WBM_HOST_SWITCHES] = {
    GL_BLEND,        GL_COLOR_LOGIC_OP,   GL_CULL_FACE,          GL_DEPTH_CLAMP,         GL_DEPTH_TEST,
    GL_DITHER,       GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE,        GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE,
    GL_SCISSOR_TEST, GL_STENCIL_TEST,     GL_RASTERIZER_DISCARD, GL_PRIMITIVE_RESTART,   GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_MASK,  GL_SAMPLE_COVERAGE,  GL_SAMPLE_SHADING,     GL_CLIP_DISTANCE0,
};

static const struct {
    GLenum target, binding;
} buffers[WBM_HOST_BINDINGS] = {
    {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
};

/* The two alignments come first. */
static const GLenum pixel_stores[WBM_HOST_PIXEL_STORES] = {
    GL_PACK_ALIGNMENT,    GL_UNPACK_ALIGNMENT,    GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,
    GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,    GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
    GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES,
};

static const GLenum blend_factors[] = {GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA};

typedef struct unit_kind {
    GLenum target, binding;
} unit_kind;

static unit_kind kind_of(wbm_unit unit) {
    if (unit <= WBM_UNIT_SHADOWS) return (unit_kind){GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY};
    if (unit <= WBM_UNIT_CLUSTERS) return (unit_kind){GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER};
    return (unit_kind){GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D};
}

static void note_bindings(const GladGLContext *gl, wbm_host_state *state) {
    for (int i = 0; i < WBM_HOST_BINDINGS; i++) gl->GetIntegerv(buffers[i].binding, &state->buffers[i]);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    for (wbm_unit unit = 0; unit < WBM_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetIntegerv(kind_of(unit).binding, &state->textures[unit]);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
    }
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, &state->uniforms);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &state->uniforms_start);
    gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &state->uniforms_size);
}

static void note_settings(const GladGLContext *gl, wbm_host_state *state) {
    for (int i = 0; i < WBM_HOST_SWITCHES; i++) state->switches[i] = gl->IsEnabled(switches[i]);
    for (int i = 0; i < WBM_HOST_PIXEL_STORES; i++) gl->GetIntegerv(pixel_stores[i], &state->pixel_stores[i]);
    for (int i = 0; i < 4; i++) gl->GetIntegerv(blend_factors[i], &state->blend_factors[i]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]);
    gl->GetIntegerv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
    gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
    gl->GetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &state->front_face);
    gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    gl->GetBooleanv(GL_COLOR_WRITEMASK, state->color_mask);
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &state->offset_factor);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &state->offset_units);
    gl->GetFloatv(GL_LINE_WIDTH, &state->line_width);
    gl->GetDoublev(GL_DEPTH_RANGE, state->depth_range);
}

void wbm_host_state_take(const wbm_gpu *gpu, wbm_host_state *state) {
    note_bindings(&gpu->gl, state);
    note_settings(&gpu->gl, state);
    static const wbm_host_state plain = {
        .pixel_stores = {1, 1},
        .active_texture = GL_TEXTURE0,
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_ZERO_TO_ONE,
        .depth_function = GL_LESS,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .polygon_mode = {GL_FILL},
        .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .color_mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
        .depth_mask = GL_TRUE,
        .line_width = 1,
        .depth_range = {0, 1},
    };
    wbm_host_state_restore(gpu, &plain);
}

static void restore_bindings(const GladGLContext *gl, const wbm_host_state *state) {
    if (state->uniforms_size) {
        gl->BindBufferRange(GL_UNIFORM_BUFFER, 0, (GLuint)state->uniforms, state->uniforms_start, state->uniforms_size);
    } else {
        gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, (GLuint)state->uniforms);
    }
    for (int i = 0; i < WBM_HOST_BINDINGS; i++) gl->BindBuffer(buffers[i].target, (GLuint)state->buffers[i]);
    for (wbm_unit unit = 0; unit < WBM_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(kind_of(unit).target, (GLuint)state->textures[unit]);
        gl->BindSampler(unit, (GLuint)state->samplers[unit]);
    }
    gl->ActiveTexture((GLenum)state->active_texture);
    gl->UseProgram((GLuint)state->program);
    gl->BindVertexArray((GLuint)state->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
}

void wbm_host_state_restore(const wbm_gpu *gpu, const wbm_host_state *state) {
    const GladGLContext *gl = &gpu->gl;
    restore_bindings(gl, state);
    for (int i = 0; i < WBM_HOST_SWITCHES; i++) wbm_gpu_switch(gpu, switches[i], state->switches[i]);
    for (int i = 0; i < WBM_HOST_PIXEL_STORES; i++) gl->PixelStorei(pixel_stores[i], state->pixel_stores[i]);
    const GLint *factors = state->blend_factors;
    gl->BlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2], (GLenum)factors[3]);
    gl->BlendEquationSeparate((GLenum)state->blend_equations[0], (GLenum)state->blend_equations[1]);
    gl->Viewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    gl->ClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
    gl->DepthFunc((GLenum)state->depth_function);
    gl->CullFace((GLenum)state->cull_face);
    gl->FrontFace((GLenum)state->front_face);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    gl->ColorMask(state->color_mask[0], state->color_mask[1], state->color_mask[2], state->color_mask[3]);
    gl->DepthMask(state->depth_mask);
    gl->PolygonOffset(state->offset_factor, state->offset_units);
    gl->LineWidth(state->line_width);
    gl->DepthRange(state->depth_range[0], state->depth_range[1]);
}
