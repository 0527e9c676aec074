/* Counted handles: their life, the sweep, and threads that race over them. */
#include "base/hash.h"
#include "base/memory.h"
#include "registry/registry.h"
#include "support/testing.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t make_material(wbm_registry *registry, const char *name) {
    wbm_material material = {0};
    assert_ok(wbm_material_create(registry, &(wbm_material_desc){.name = name}, &material, &error));
    return material.id;
}

/* A model that alone holds its mesh, a material, and that material's texture. */
static uint64_t make_textured_model(wbm_registry *registry) {
    wbm_texture texture = {0};
    wbm_material material = {0};
    wbm_model model = {0};
    assert_ok(wbm_texture_create(registry, &(wbm_texture_desc){"dot", 1, 1, (uint8_t[4]){0}}, &texture, &error));
    assert_ok(wbm_material_create(registry, &(wbm_material_desc){.texture = texture}, &material, &error));
    const wbm_part_desc part = {.material = material, .box = {1, 1, 1}};
    assert_ok(wbm_model_create(registry, &(wbm_model_desc){"crate", &part, 1}, &model, &error));
    wbm_resource_release(registry, texture.id);
    wbm_resource_release(registry, material.id);
    return model.id;
}

typedef struct witness {
    size_t by_type[WBM_RESOURCE_TYPE_COUNT], count;
    wbm_resource_info last;
    pthread_t thread;
} witness;

static void note(void *user, const wbm_resource_info *resource) {
    witness *seen = user;
    seen->by_type[resource->type]++;
    seen->count++;
    seen->last = *resource;
    seen->thread = pthread_self();
}

static void a_resource_lives_until_its_last_count_is_swept(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    const wbm_material material = {make_material(registry, "tar")};
    assert_ok(wbm_resource_retain(registry, material.id));
    assert_ok(wbm_resource_release(registry, material.id));
    assert_int_equal(wbm_registry_sweep(registry), 0);
    assert_string_equal(wbm_material_get(registry, material)->name, "tar");

    assert_ok(wbm_resource_release(registry, material.id));
    assert_null(wbm_material_get(registry, material));
    assert_int_equal(wbm_registry_counts(registry).materials, 1);
    assert_int_equal(wbm_registry_sweep(registry), 1);
    assert_int_equal(wbm_registry_counts(registry).materials, 0);
    assert_int_equal(wbm_registry_counts(registry).bytes, 0);
}

static void a_count_of_zero_is_final(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    const uint64_t id = make_material(registry, "");
    wbm_resource_release(registry, id);
    assert_int_equal(wbm_resource_retain(registry, id), WBM_ERROR_STALE);
    assert_int_equal(wbm_resource_release(registry, id), WBM_ERROR_STALE);
    assert_int_equal(wbm_registry_sweep(registry), 1);
}

static void a_stale_handle_never_reaches_the_next_user_of_its_slot(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    const uint64_t stale = make_material(registry, "first");
    uint64_t id = stale;
    for (int reuse = 0; reuse < 70000; reuse++) { /* Past where a 16-bit generation would come round. */
        wbm_resource_release(registry, id);
        wbm_registry_sweep(registry);
        const wbm_resource_desc bare = {.type = WBM_RESOURCE_MATERIAL, .name = ""};
        assert_int_equal(wbm_registry_add(registry, &bare, &id, NULL), WBM_OK);
        assert_int_equal(wbm_resource_index(id), wbm_resource_index(stale));
        assert_int_equal(wbm_resource_release(registry, stale), WBM_ERROR_STALE);
    }
    assert_ok(wbm_resource_release(registry, id));
}

static void null_mistyped_and_invented_handles_are_harmless(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    const uint64_t id = make_material(registry, "");
    assert_ok(wbm_resource_retain(registry, 0));
    assert_ok(wbm_resource_release(registry, 0));
    assert_null(wbm_material_get(registry, (wbm_material){0}));
    assert_null(wbm_mesh_get(registry, (wbm_mesh){id}));
    const uint64_t invented[] = {id + 1, id + 5000, id + (UINT64_C(1) << 32), UINT64_MAX, 1};
    for (size_t i = 0; i < WBM_COUNT_OF(invented); i++) {
        assert_int_equal(wbm_resource_retain(registry, invented[i]), WBM_ERROR_STALE);
        assert_null(wbm_material_get(registry, (wbm_material){invented[i]}));
    }
    wbm_resource_release(registry, id);
}

static void the_last_release_allocates_nothing_and_tells_nobody(void **state) {
    test_context *test = *state;
    witness seen = {0};
    const wbm_sweep_listener listener = {note, &seen};
    assert_ok(wbm_registry_listen(test->registry, listener, &error));
    const uint64_t id = make_textured_model(test->registry);
    const long calls = test->heap.calls, blocks = test->heap.blocks;
    wbm_resource_release(test->registry, id);
    assert_int_equal(test->heap.calls, calls);
    assert_int_equal(test->heap.blocks, blocks);
    assert_int_equal(seen.count, 0);
    wbm_registry_unlisten(test->registry, listener);
}

static void one_sweep_takes_a_model_and_all_that_it_alone_held(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    witness seen = {0}, gone = {0};
    assert_ok(wbm_registry_listen(registry, (wbm_sweep_listener){note, &gone}, &error));
    assert_ok(wbm_registry_listen(registry, (wbm_sweep_listener){note, &seen}, &error));
    wbm_registry_unlisten(registry, (wbm_sweep_listener){note, &gone});
    wbm_resource_release(registry, make_textured_model(registry));
    assert_int_equal(wbm_registry_sweep(registry), 4);
    assert_int_equal(wbm_registry_sweep(registry), 0);
    for (int type = 0; type <= WBM_RESOURCE_MODEL; type++) assert_int_equal(seen.by_type[type], 1);
    assert_int_equal(gone.count, 0);
    wbm_registry_unlisten(registry, (wbm_sweep_listener){note, &seen});
}

typedef struct outsider {
    wbm_registry *registry;
    size_t swept;
    wbm_status claim;
} outsider;

static void *sweep_and_claim(void *user) {
    outsider *other = user;
    witness seen = {0};
    const wbm_sweep_listener listener = {note, &seen, .claims_sweep = true};
    other->swept = wbm_registry_sweep(other->registry);
    other->claim = wbm_registry_listen(other->registry, listener, NULL);
    wbm_registry_unlisten(other->registry, listener);
    return NULL;
}

static outsider try_from_another_thread(wbm_registry *registry) {
    outsider other = {registry};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, sweep_and_claim, &other), 0);
    pthread_join(thread, NULL);
    return other;
}

static void only_the_thread_that_claimed_the_sweep_sweeps(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    witness seen = {0};
    const wbm_sweep_listener renderer = {note, &seen, .claims_sweep = true};
    assert_ok(wbm_registry_listen(registry, renderer, &error));
    wbm_resource_release(registry, make_material(registry, ""));
    outsider other = try_from_another_thread(registry);
    assert_int_equal(other.swept, 0);
    assert_int_equal(other.claim, WBM_ERROR_INVALID);
    assert_int_equal(wbm_registry_sweep(registry), 1);
    assert_true(pthread_equal(seen.thread, pthread_self()));

    wbm_registry_unlisten(registry, renderer);
    wbm_resource_release(registry, make_material(registry, ""));
    other = try_from_another_thread(registry);
    assert_int_equal(other.swept, 1);
    assert_int_equal(other.claim, WBM_OK);
}

enum { RACERS = 4, ROUNDS = 3000, SHELF = 8 };

typedef struct race {
    wbm_registry *registry;
    _Atomic uint64_t shelf[SHELF]; /* Each holds one count, until a racer replaces it. */
    atomic_int started, finished, faults;
    int visits[RACERS * ROUNDS];
} race;

/* Makes resources, and takes weak ids from the shelf while their last count may be going. */
static void *run_racer(void *user) {
    race *shared = user;
    const int first = atomic_fetch_add(&shared->started, 1) * ROUNDS;
    for (int number = first; number < first + ROUNDS; number++) {
        char name[16];
        snprintf(name, sizeof name, "%d", number);
        wbm_material made = {0};
        int faults = wbm_material_create(shared->registry, &(wbm_material_desc){name}, &made, NULL) != WBM_OK;
        const uint64_t dice = wbm_mix((uint64_t)number);
        const wbm_material weak = {atomic_load(&shared->shelf[dice % SHELF])};
        if (dice % 61 == 0) sched_yield();
        const uint64_t replaced = atomic_exchange(&shared->shelf[(dice >> 8) % SHELF], made.id);
        faults += wbm_resource_release(shared->registry, replaced) != WBM_OK;
        if (weak.id && wbm_resource_retain(shared->registry, weak.id) == WBM_OK) {
            const wbm_material_data *data = wbm_material_get(shared->registry, weak);
            faults += !data || data->grip != 1;
            faults += wbm_resource_release(shared->registry, weak.id) != WBM_OK;
        }
        atomic_fetch_add(&shared->faults, faults);
    }
    atomic_fetch_add(&shared->finished, 1);
    return NULL;
}

static void count_visit(void *user, const wbm_resource_info *resource) {
    ((race *)user)->visits[strtol(resource->name, NULL, 10)]++;
}

static void among_racing_threads_each_resource_is_swept_once(void **state) {
    race shared = {.registry = ((test_context *)*state)->registry};
    const wbm_sweep_listener listener = {count_visit, &shared, .claims_sweep = true};
    assert_ok(wbm_registry_listen(shared.registry, listener, &error));
    pthread_t racers[RACERS];
    for (int i = 0; i < RACERS; i++) assert_int_equal(pthread_create(&racers[i], NULL, run_racer, &shared), 0);
    while (atomic_load(&shared.finished) < RACERS) {
        if (!wbm_registry_sweep(shared.registry)) sched_yield();
    }
    for (int i = 0; i < RACERS; i++) pthread_join(racers[i], NULL);
    for (int i = 0; i < SHELF; i++) wbm_resource_release(shared.registry, shared.shelf[i]);
    wbm_registry_sweep(shared.registry);
    wbm_registry_unlisten(shared.registry, listener);
    assert_int_equal(shared.faults, 0);
    for (int i = 0; i < RACERS * ROUNDS; i++) assert_int_equal(shared.visits[i], 1);
}

static void slots_stay_in_place_while_the_registry_grows(void **state) {
    wbm_registry *registry = ((test_context *)*state)->registry;
    enum { MANY = 3000 };
    uint64_t ids[MANY];
    for (int i = 0; i < MANY; i++) ids[i] = make_material(registry, i ? "later" : "first");
    assert_string_equal(wbm_material_get(registry, (wbm_material){ids[0]})->name, "first");
    witness held = {0};
    wbm_registry_visit(registry, note, &held);
    assert_int_equal(held.count, MANY);
    for (int i = 0; i < MANY; i++) assert_ok(wbm_resource_release(registry, ids[i]));
    assert_int_equal(wbm_registry_sweep(registry), MANY);
}

static void a_handle_may_outlive_the_context(void **state) {
    (void)state;
    test_context test;
    test_context_open(&test, 1);
    wbm_registry *registry = wbm_registry_retain(test.registry);
    const wbm_model model = {make_textured_model(registry)};
    wbm_context_destroy(test.context);
    assert_string_equal(wbm_model_get(registry, model)->name, "crate");
    assert_ok(wbm_resource_release(registry, model.id));
    wbm_registry_release(registry);
    assert_int_equal(test.warnings, 0);
    assert_int_equal(test.heap.blocks, 0);
}

enum { LOG_SIZE = 1024 };

static void append_warning(void *user, wbm_log_level level, const char *message) {
    char *text = user;
    if (level == WBM_LOG_WARNING) snprintf(text + strlen(text), LOG_SIZE - strlen(text), "%s\n", message);
}

static void the_leak_report_names_what_was_left_and_frees_it(void **state) {
    (void)state;
    test_heap heap = {0};
    char said[LOG_SIZE] = "";
    wbm_context *context = NULL;
    const wbm_context_desc desc = {test_allocator(&heap), {append_warning, said}, .workers = WBM_NO_WORKERS};
    assert_ok(wbm_context_create(&desc, &context, &error));
    wbm_registry *registry = wbm_context_registry(context);
    wbm_resource_retain(registry, make_material(registry, "100%s forgotten"));
    wbm_resource_release(registry, make_material(registry, "returned"));
    make_textured_model(registry);
    wbm_context_destroy(context);
    assert_non_null(strstr(said, "material \"100%s forgotten\""));
    assert_non_null(strstr(said, "count 2"));
    assert_non_null(strstr(said, "model \"crate\""));
    assert_null(strstr(said, "returned"));
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(a_resource_lives_until_its_last_count_is_swept),
        context_test(a_count_of_zero_is_final),
        context_test(a_stale_handle_never_reaches_the_next_user_of_its_slot),
        context_test(null_mistyped_and_invented_handles_are_harmless),
        context_test(the_last_release_allocates_nothing_and_tells_nobody),
        context_test(one_sweep_takes_a_model_and_all_that_it_alone_held),
        context_test(only_the_thread_that_claimed_the_sweep_sweeps),
        context_test(among_racing_threads_each_resource_is_swept_once),
        context_test(slots_stay_in_place_while_the_registry_grows),
        cmocka_unit_test(a_handle_may_outlive_the_context),
        cmocka_unit_test(the_leak_report_names_what_was_left_and_frees_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
