/* Every GL object that is made is deleted, and on the render thread alone, whichever thread lets go of its resource.
 * The renderer is given a loader that counts the calls on their way to the real driver. */
#include "stage.h"

#include "base/memory.h"

#include <glad/gl.h>
#include <pthread.h>
#include <string.h>

enum { BUFFERS, TEXTURES, FRAMEBUFFERS, VERTEX_ARRAYS, KINDS, MOST_NAMES = 4096, RELEASERS = 4, MODELS = 32 };

/* GL's functions take no user pointer. */
static struct {
    pthread_t render_thread;
    atomic_int faults; /* Calls on another thread, and names that are deleted twice. */
    bool is_alive[KINDS][MOST_NAMES];
    int made[KINDS], alive[KINDS];
} tally;

static void note(int kind, GLsizei count, const GLuint *names, bool is_alive) {
    tally.faults += !pthread_equal(pthread_self(), tally.render_thread);
    for (GLsizei i = 0; i < count; i++) {
        if (!names[i]) continue;
        bool *known = &tally.is_alive[kind][names[i] % MOST_NAMES];
        tally.faults += *known == is_alive;
        *known = is_alive;
        tally.made[kind] += is_alive;
        tally.alive[kind] += is_alive ? 1 : -1;
    }
}

#define COUNT_MAKER(function, kind)                                                                                    \
    static void GLAD_API_PTR counted_##function(GLsizei count, GLuint *names) {                                        \
        ((PFNGLCREATEBUFFERSPROC)wbm_headless_loader(#function))(count, names);                                        \
        note(kind, count, names, true);                                                                                \
    }
#define COUNT_DELETER(function, kind)                                                                                  \
    static void GLAD_API_PTR counted_##function(GLsizei count, const GLuint *names) {                                  \
        note(kind, count, names, false);                                                                               \
        ((PFNGLDELETEBUFFERSPROC)wbm_headless_loader(#function))(count, names);                                        \
    }

COUNT_MAKER(glCreateBuffers, BUFFERS)
COUNT_MAKER(glGenTextures, TEXTURES)
COUNT_MAKER(glCreateFramebuffers, FRAMEBUFFERS)
COUNT_MAKER(glCreateVertexArrays, VERTEX_ARRAYS)
COUNT_DELETER(glDeleteBuffers, BUFFERS)
COUNT_DELETER(glDeleteTextures, TEXTURES)
COUNT_DELETER(glDeleteFramebuffers, FRAMEBUFFERS)
COUNT_DELETER(glDeleteVertexArrays, VERTEX_ARRAYS)

static void GLAD_API_PTR counted_glCreateTextures(GLenum target, GLsizei count, GLuint *names) {
    ((PFNGLCREATETEXTURESPROC)wbm_headless_loader("glCreateTextures"))(target, count, names);
    note(TEXTURES, count, names, true);
}

static wbm_gl_function counting_loader(const char *name) {
#define COUNTED(function)                                                                                              \
    { #function, (wbm_gl_function)counted_##function }
    static const struct {
        const char *name;
        wbm_gl_function function;
    } counted[] = {
        COUNTED(glCreateBuffers),      COUNTED(glDeleteBuffers),      COUNTED(glCreateTextures),
        COUNTED(glGenTextures),        COUNTED(glDeleteTextures),     COUNTED(glCreateFramebuffers),
        COUNTED(glDeleteFramebuffers), COUNTED(glCreateVertexArrays), COUNTED(glDeleteVertexArrays),
    };
    for (size_t i = 0; i < WBM_COUNT_OF(counted); i++) {
        if (strcmp(counted[i].name, name) == 0) return counted[i].function;
    }
    return wbm_headless_loader(name);
}

typedef struct releaser {
    pthread_t thread;
    wbm_registry *registry;
    const wbm_instance *objects;
} releaser;

static void *release_share(void *user) {
    const releaser *work = user;
    for (int i = 0; i < MODELS / RELEASERS; i++) {
        wbm_resource_release(work->registry, work->objects[i].model.id);
        /* The renderer has claimed the sweep, so this must do nothing. */
        tally.faults += wbm_registry_sweep(work->registry) != 0;
    }
    return NULL;
}

/* The model holds the only count on its material, and that on its texture. */
static wbm_instance make_object(stage *s, int index) {
    const size_t kept = s->kept_count;
    const uint8_t pixel[] = {(uint8_t)index, 0, 0, 255};
    const wbm_material material = stage_material(s, (wbm_material_desc){.texture = stage_texture(s, 1, 1, pixel)});
    const wbm_model model = stage_model(s, (wbm_part_desc){WBM_PART_SPHERE, material, .radius = 1 + index});
    wbm_resource_retain(s->test.registry, model.id);
    while (s->kept_count > kept) wbm_resource_release(s->test.registry, s->kept[--s->kept_count]);
    return (wbm_instance){model, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {index, 0, -80}}};
}

static void draw_while_others_release(stage *s) {
    wbm_instance objects[MODELS];
    for (int i = 0; i < MODELS; i++) objects[i] = make_object(s, i);
    s->frame.instances = objects;
    s->frame.instance_count = MODELS;
    stage_shoot(s);
    const int buffers = tally.alive[BUFFERS];

    releaser releasers[RELEASERS];
    for (size_t i = 0; i < RELEASERS; i++) {
        releasers[i] = (releaser){.registry = s->test.registry, .objects = &objects[i * MODELS / RELEASERS]};
        assert_int_equal(pthread_create(&releasers[i].thread, NULL, release_share, &releasers[i]), 0);
    }
    stage_shoot(s);
    for (int i = 0; i < RELEASERS; i++) pthread_join(releasers[i].thread, NULL);
    stage_shoot(s);
    s->frame.instance_count = 0;

    const wbm_resource_counts counts = wbm_registry_counts(s->test.registry);
    assert_int_equal(counts.models + counts.meshes + counts.materials + counts.textures, 0);
    assert_int_equal(wbm_renderer_stats(s->renderer).instances, 0);
    /* Those of vertices, indices, materials and instances went with the last model. */
    assert_int_equal(tally.alive[BUFFERS], buffers - 4);
}

static void every_object_is_deleted_on_the_render_thread(void **state) {
    stage *s = *state;
    tally.render_thread = pthread_self();
    wbm_renderer_destroy(s->renderer);
    assert_ok(wbm_renderer_create(s->test.context, &(wbm_renderer_desc){counting_loader, true}, &s->renderer, &error));
    size_t bytes = 0;
    for (int round = 0; round < 6; round++) {
        draw_while_others_release(s);
        if (round) assert_int_equal(wbm_renderer_stats(s->renderer).gpu_bytes, bytes);
        bytes = wbm_renderer_stats(s->renderer).gpu_bytes;
    }

    /* What a world still uses goes with the renderer. */
    stage_terrain(s, (wbm_terrain_desc){.cell = 64}, stage_plain(s, GREEN));
    stage_road(s, (wbm_section_desc){0}, stage_plain(s, GREY), (wbm_vec3){-40}, (wbm_vec3){40});
    stage_look_down(s, (wbm_vec3){0}, 50);
    stage_shoot(s);
    wbm_renderer_destroy(s->renderer);
    s->renderer = NULL;
    assert_int_equal(tally.faults, 0);
    for (int kind = 0; kind < KINDS; kind++) {
        assert_true(tally.made[kind] > 0);
        assert_int_equal(tally.alive[kind], 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {stage_test(every_object_is_deleted_on_the_render_thread)};
    return cmocka_run_group_tests(tests, stage_open, stage_close);
}
