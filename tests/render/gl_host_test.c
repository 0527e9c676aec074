/* The renderer as a guest: in its host's GL context, and on its host's allocator. */
#include "stage.h"

#include "render/gpu/gpu.h"

#include <string.h>

/* In the middle of one cell of roads, as each further cell would only repeat its allocations. */
static void furnish(stage *s) {
    const wbm_material grey = stage_plain(s, GREY);
    const wbm_texture tint = stage_texture(s, 1, 1, (uint8_t[]){255, 0, 0, 128});
    const wbm_material glass = stage_material(s, (wbm_material_desc){.texture = tint, .alpha_mode = WBM_ALPHA_BLEND});
    const wbm_model globe = stage_model(s, (wbm_part_desc){WBM_PART_SPHERE, glass, .radius = 1});
    const wbm_repeat_desc lamps = {&globe, 1, &(wbm_light_desc){.at.y = 5}, .every = 20, .u = 5};
    stage_road(s, (wbm_section_desc){.repeats = &lamps, .repeat_count = 1}, grey, (wbm_vec3){88, 0, 128},
               (wbm_vec3){168, 0, 128});
    s->frame.camera = (wbm_camera){{98, 15, 148}, {128, 0, 128}};
    s->frame.sky.time.value = 22;
}

/* A framebuffer of the host's own, which the frame names. */
typedef struct canvas {
    wbm_gpu gpu;
    GLuint framebuffer, texture;
} canvas;

static void open_canvas(stage *s, canvas *host) {
    assert_ok(wbm_gpu_open(&host->gpu, s->test.context, &(wbm_renderer_desc){wbm_headless_loader}, &error));
    const GladGLContext *gl = &host->gpu.gl;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &host->texture);
    gl->TextureStorage2D(host->texture, 1, GL_RGBA8, STAGE_WIDTH, STAGE_HEIGHT);
    gl->CreateFramebuffers(1, &host->framebuffer);
    gl->NamedFramebufferTexture(host->framebuffer, GL_COLOR_ATTACHMENT0, host->texture, 0);
    s->frame.framebuffer = host->framebuffer;
}

static void close_canvas(canvas *host) {
    host->gpu.gl.DeleteFramebuffers(1, &host->framebuffer);
    host->gpu.gl.DeleteTextures(1, &host->texture);
    wbm_gpu_close(&host->gpu);
}

static const GLenum watched[] = {
    GL_VIEWPORT,
    GL_BLEND,
    GL_BLEND_SRC_RGB,
    GL_BLEND_EQUATION_RGB,
    GL_SCISSOR_TEST,
    GL_CULL_FACE,
    GL_CULL_FACE_MODE,
    GL_FRONT_FACE,
    GL_DEPTH_TEST,
    GL_DEPTH_FUNC,
    GL_DEPTH_WRITEMASK,
    GL_COLOR_WRITEMASK,
    GL_CLIP_DEPTH_MODE,
    GL_CLIP_ORIGIN,
    GL_POLYGON_MODE,
    GL_PACK_ROW_LENGTH,
    GL_UNPACK_ALIGNMENT,
    GL_ACTIVE_TEXTURE,
    GL_TEXTURE_BINDING_2D,
    GL_CURRENT_PROGRAM,
    GL_VERTEX_ARRAY_BINDING,
    GL_UNIFORM_BUFFER_BINDING,
    GL_DRAW_INDIRECT_BUFFER_BINDING,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING,
    GL_FRAMEBUFFER_SRGB,
    GL_MULTISAMPLE,
    GL_STENCIL_TEST,
    GL_POLYGON_OFFSET_FACTOR,
};

typedef GLint gl_state[WBM_COUNT_OF(watched)][4];

static void read_state(const GladGLContext *gl, gl_state state) {
    for (size_t i = 0; i < WBM_COUNT_OF(watched); i++) gl->GetIntegerv(watched[i], state[i]);
}

static void set_awkward_state(const canvas *host) {
    const GladGLContext *gl = &host->gpu.gl;
    const GLenum switches[] = {GL_BLEND, GL_SCISSOR_TEST, GL_CULL_FACE, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB};
    for (size_t i = 0; i < WBM_COUNT_OF(switches); i++) gl->Enable(switches[i]);
    gl->Viewport(3, 4, 5, 6);
    gl->Scissor(0, 0, 1, 1);
    gl->BlendFunc(GL_ZERO, GL_ONE);
    gl->BlendEquation(GL_MIN);
    gl->CullFace(GL_FRONT_AND_BACK);
    gl->FrontFace(GL_CW);
    gl->DepthFunc(GL_NEVER);
    gl->DepthMask(GL_FALSE);
    gl->ColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_TRUE);
    gl->ClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 7);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 8);
    gl->ActiveTexture(GL_TEXTURE0 + WBM_UNIT_SCENE);
    gl->BindTexture(GL_TEXTURE_2D, host->texture);
    gl->BindVertexArray(host->gpu.no_vertices);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, host->framebuffer);
}

static void the_hosts_state_is_kept_and_changes_no_pixel(void **state) {
    stage *s = *state;
    furnish(s);
    stage_shoot(s);
    static uint8_t wanted[STAGE_HEIGHT][STAGE_WIDTH][4];
    memcpy(wanted, s->pixels, sizeof wanted);

    canvas host;
    open_canvas(s, &host);
    const GladGLContext *gl = &host.gpu.gl;
    set_awkward_state(&host);
    gl_state before = {0}, after = {0};
    read_state(gl, before);
    stage_shoot(s);
    assert_memory_equal(s->pixels, wanted, sizeof wanted);
    assert_ok(wbm_renderer_draw(s->renderer, &s->frame, &error));
    read_state(gl, after);
    assert_memory_equal(before, after, sizeof before);

    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->GetTextureImage(host.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof s->pixels, s->pixels);
    for (int y = 0; y < STAGE_HEIGHT; y++)
        assert_memory_equal(s->pixels[y], wanted[STAGE_HEIGHT - 1 - y], sizeof *wanted);
    close_canvas(&host);
}

static void an_overlay_alone_gives_the_pixels_of_a_whole_draw(void **state) {
    stage *s = *state;
    furnish(s);
    const wbm_overlay_item items[] = {{WBM_OVERLAY_RECT, {10, 10}, {90, 70}, .color = RED},
                                      {WBM_OVERLAY_TEXT, {40, 40}, .color = GREEN, .text = "kerb"}};
    s->frame.overlay = &items[1];
    s->frame.overlay_count = 1;
    stage_shoot(s);
    canvas host;
    open_canvas(s, &host);
    static uint8_t wanted[sizeof s->pixels];
    /* After a capture there is no picture to draw over, so this is a whole draw. */
    assert_ok(wbm_renderer_draw_overlay(s->renderer, &s->frame, &error));
    host.gpu.gl.GetTextureImage(host.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof wanted, wanted);
    assert_memory_equal(wanted, s->pixels[STAGE_HEIGHT - 1], sizeof *s->pixels);

    s->frame.camera.position.x += 60;
    for (int i = 0; i < 2; i++) {
        s->frame.overlay = &items[i];
        assert_ok(wbm_renderer_draw_overlay(s->renderer, &s->frame, &error));
        host.gpu.gl.GetTextureImage(host.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof s->pixels, s->pixels);
        assert_int_equal(memcmp(s->pixels, wanted, sizeof wanted) == 0, i == 1);
    }
    close_canvas(&host);
}

static void a_steady_frame_allocates_and_uploads_nothing(void **state) {
    stage *s = *state;
    furnish(s);
    stage_terrain(s, (wbm_terrain_desc){.cell = 32}, stage_plain(s, GREEN));
    const wbm_instance object = {stage_model(s, (wbm_part_desc){.box = {1, 1, 1}}),
                                 {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, s->frame.camera.target}};
    const wbm_overlay_item text = {.text = "steady"};
    s->frame.overlay = &text;
    s->frame.overlay_count = 1;
    s->frame.instances = &object;
    s->frame.instance_count = 1;
    stage_shoot(s);
    canvas host;
    open_canvas(s, &host);
    assert_ok(wbm_renderer_draw(s->renderer, &s->frame, &error));

    const long calls = s->test.heap.calls;
    for (int i = 0; i < 3; i++) assert_ok(wbm_renderer_draw(s->renderer, &s->frame, &error));
    assert_int_equal(s->test.heap.calls, calls);
    assert_true(wbm_renderer_stats(s->renderer).complete);
    assert_in_range(wbm_renderer_stats(s->renderer).uploaded_bytes, 0, 100); /* The one object. */
    close_canvas(&host);
}

static void let_go_of_the_last_world(stage *s) {
    const wbm_frame nothing = {1, 1, .quality = s->frame.quality};
    assert_ok(wbm_renderer_capture(s->renderer, &nothing, &s->pixels[0][0][0], &error));
}

static void a_frame_that_runs_out_of_memory_fails_and_the_next_is_whole(void **state) {
    stage *s = *state;
    static uint8_t wanted[STAGE_HEIGHT][STAGE_WIDTH][4];
    wbm_status status = WBM_ERROR_MEMORY;
    /* A new world each time, of which nothing is uploaded yet. The first refuses nothing. */
    for (long call = 0; status != WBM_OK || call == 1; call++) {
        stage_teardown(state);
        stage_setup(state);
        let_go_of_the_last_world(s);
        furnish(s);
        s->frame.width /= 2;
        s->frame.height /= 2;
        assert_ok(wbm_world_commit(s->world, &s->frame.snapshot, &error));
        s->test.heap.refuse_call = call ? s->test.heap.calls + call : 0;
        status = wbm_renderer_capture(s->renderer, &s->frame, &s->pixels[0][0][0], NULL);
        s->test.heap.refuse_call = 0;
        assert_true(status == WBM_OK || status == WBM_ERROR_MEMORY);
        memset(s->pixels, 0, sizeof s->pixels);
        stage_shoot(s);
        if (!call) memcpy(wanted, s->pixels, sizeof wanted);
        assert_memory_equal(s->pixels, wanted, sizeof wanted);
    }
}

static void a_bad_frame_is_an_error_that_names_the_value(void **state) {
    stage *s = *state;
    uint8_t *pixels = &s->pixels[0][0][0];
    assert_fails(wbm_renderer_capture(s->renderer, &(wbm_frame){9000, 1}, pixels, &error), WBM_ERROR_LIMIT, "width");
    assert_fails(wbm_renderer_draw(s->renderer, &(wbm_frame){8, -1}, &error), WBM_ERROR_INVALID, "height");
    assert_fails(wbm_renderer_draw(s->renderer, &(wbm_frame){8, 8, .camera.position.y = NAN}, &error),
                 WBM_ERROR_INVALID, "camera.position");
    assert_fails(wbm_renderer_draw(s->renderer, &(wbm_frame){8, 8, .sky.fog = WBM_SOME(2)}, &error), WBM_ERROR_INVALID,
                 "sky.fog");
    assert_fails(wbm_renderer_draw(s->renderer, &(wbm_frame){8, 8, .light_count = 1}, &error), WBM_ERROR_INVALID,
                 "lights");
    assert_fails(wbm_renderer_draw(s->renderer, &(wbm_frame){8, 8, .framebuffer = 999}, &error), WBM_ERROR_GRAPHICS,
                 "OpenGL");
    assert_ok(wbm_renderer_draw(s->renderer, &(wbm_frame){0, 8}, &error));
}

static const GLubyte *GLAD_API_PTR old_string(GLenum name) {
    return (const GLubyte *)(name == GL_VERSION ? "3.3" : "Old Card");
}

static wbm_gl_function old_loader(const char *name) {
    return strcmp(name, "glGetString") == 0 ? (wbm_gl_function)old_string : wbm_headless_loader(name);
}

static void an_old_driver_is_named_and_refused(void **state) {
    const stage *s = *state;
    wbm_renderer *renderer = NULL;
    assert_fails(wbm_renderer_create(s->test.context, &(wbm_renderer_desc){old_loader}, &renderer, &error),
                 WBM_ERROR_GRAPHICS, "needs OpenGL 4.5, but Old Card has 3.3");
}

static const GLubyte *GLAD_API_PTR card_string(GLenum name) {
    return name == GL_RENDERER ? (const GLubyte *)"A Card"
                               : ((PFNGLGETSTRINGPROC)wbm_headless_loader("glGetString"))(name);
}

static wbm_gl_function card_loader(const char *name) {
    return strcmp(name, "glGetString") == 0 ? (wbm_gl_function)card_string : wbm_headless_loader(name);
}

/* Whatever the driver is, this takes the path of a graphics card, which alone multisamples. */
static void a_graphics_card_gets_the_high_preset_and_smooth_edges(void **state) {
    stage *s = *state;
    wbm_renderer *card = NULL;
    assert_ok(wbm_renderer_create(s->test.context, &(wbm_renderer_desc){card_loader, true}, &card, &error));
    const wbm_material red = stage_material(s, (wbm_material_desc){.color = WBM_SOME(RED), .emissive = RED});
    const wbm_instance slab = {stage_model(s, (wbm_part_desc){.material = red, .box = {99, 0.01, 8}, .rotation.y = 2}),
                               {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    s->frame = (wbm_frame){STAGE_WIDTH, STAGE_HEIGHT, .instances = &slab, .instance_count = 1};
    stage_look_down(s, (wbm_vec3){0}, 30);
    canvas host;
    open_canvas(s, &host);
    assert_ok(wbm_renderer_draw(card, &s->frame, &error));
    assert_int_equal(wbm_renderer_stats(card).quality, WBM_QUALITY_HIGH);
    host.gpu.gl.GetTextureImage(host.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof s->pixels, s->pixels);
    /* Along an edge that is nearly level, three in four columns have a pixel that it covers in part. */
    int partial = 0;
    for (int x = 0; x < STAGE_WIDTH; x++) {
        const int inside = s->pixels[STAGE_HEIGHT / 2][x][2], outside = s->pixels[0][x][2],
                  step = (outside - inside) / 8;
        for (int y = 0; y < STAGE_HEIGHT / 2; y++) {
            partial += s->pixels[y][x][2] > inside + step && s->pixels[y][x][2] < outside - step;
        }
    }
    assert_in_range(partial, STAGE_WIDTH * 6 / 10, STAGE_WIDTH * 9 / 10);
    close_canvas(&host);
    wbm_renderer_destroy(card);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_frame_that_runs_out_of_memory_fails_and_the_next_is_whole),
        stage_test(a_steady_frame_allocates_and_uploads_nothing),
        stage_test(the_hosts_state_is_kept_and_changes_no_pixel),
        stage_test(an_overlay_alone_gives_the_pixels_of_a_whole_draw),
        stage_test(a_bad_frame_is_an_error_that_names_the_value),
        stage_test(a_graphics_card_gets_the_high_preset_and_smooth_edges),
        stage_test(an_old_driver_is_named_and_refused),
    };
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
