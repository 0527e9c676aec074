/* The base's containers against plain arrays that do the same job slowly. */
#include "base/arena.h"
#include "base/containers/grid.h"
#include "base/containers/map.h"
#include "support/dice.h"
#include "support/testing.h"

#include <stdalign.h>

enum { THINGS = 300 };

/* The test holds one count on each, so any other is a container's. */
typedef struct thing {
    wbm_located located;
    int visits;
} thing;

static void make_things(thing things[THINGS]) {
    for (int i = 0; i < THINGS; i++) {
        things[i] = (thing){0};
        wbm_counted_init(&things[i].located.counted, NULL);
    }
}

static void assert_all_returned(const thing things[THINGS]) {
    for (int i = 0; i < THINGS; i++) assert_true(wbm_is_only_holder(&things[i]));
}

static const wbm_allocator *allocator_of(void **state) {
    return wbm_context_allocator(((test_context *)*state)->context);
}

static void a_map_agrees_with_an_array_through_puts_and_removals(void **state) {
    wbm_map map = {0};
    char values[2], *wanted[THINGS] = {0};
    dice random = {1};
    assert_null(wbm_map_remove(&map, 0));
    for (int step = 0; step < 20000; step++) {
        const uint64_t key = roll_below(&random, THINGS);
        assert_ptr_equal(wbm_map_get(&map, key << 40), wanted[key]);
        if (roll_chance(&random, 0.45)) {
            assert_ptr_equal(wbm_map_remove(&map, key << 40), wanted[key]);
            wanted[key] = NULL;
        } else {
            wanted[key] = &values[step % 2];
            assert_true(wbm_map_put(&map, allocator_of(state), key << 40, wanted[key]));
        }
    }
    size_t count = 0;
    for (int i = 0; i < THINGS; i++) count += wanted[i] != NULL;
    assert_int_equal(map.count, count);
    wbm_map_free(&map, allocator_of(state));
}

/* Three things share each key. */
static uint64_t key_of(size_t index) { return index / 3; }

static void assert_table_holds(const wbm_table *table, const thing things[THINGS], const bool wanted[THINGS]) {
    size_t count = 0, walked = 0;
    for (size_t i = 0; i < THINGS; i++) {
        const wbm_table_run run = wbm_table_find(table, key_of(i));
        int found = 0;
        for (size_t k = 0; k < run.count; k++) found += run.entries[k].object == &things[i];
        assert_int_equal(found, wanted[i]);
        count += wanted[i];
    }
    for (wbm_table_cursor cursor = {0}; wbm_table_next(table, &cursor);) walked++;
    assert_int_equal(table->count, count);
    assert_int_equal(walked, count);
}

static void editing_a_table_never_changes_its_copies_even_out_of_memory(void **state) {
    enum { COPIES = 12 };
    test_heap *heap = &((test_context *)*state)->heap;
    thing things[THINGS];
    make_things(things);
    wbm_table tables[COPIES] = {0};
    bool wanted[COPIES][THINGS] = {0};
    dice random = {2};
    for (int copy = 1; copy < COPIES; copy++) {
        tables[copy] = wbm_table_copy(&tables[copy - 1]);
        memcpy(wanted[copy], wanted[copy - 1], sizeof wanted[0]);
        for (int step = 0; step < 200; step++) {
            const size_t i = roll_below(&random, THINGS);
            heap->refuse_call = heap->calls + (long)roll_below(&random, 8);
            wanted[copy][i] ^= (wanted[copy][i] ? wbm_table_remove : wbm_table_add)(&tables[copy], allocator_of(state),
                                                                                    key_of(i), &things[i]);
        }
    }
    heap->refuse_call = 0;
    assert_true(tables[COPIES - 1].count > THINGS / 4);
    for (int copy = 0; copy < COPIES; copy++) {
        assert_table_holds(&tables[copy], things, wanted[copy]);
        wbm_table_free(&tables[copy]);
    }
    assert_all_returned(things);
}

static wbm_area roll_area(dice *random, double size) {
    const wbm_vec3 corner = roll_vec3(random, 600), extent = roll_vec3(random, size);
    /* On multiples of 8 m, so that many lie exactly on the borders of cells. */
    const double x = 8 * round(corner.x / 8), z = 8 * round(corner.z / 8);
    return (wbm_area){x, z, x + 8 * round(fabs(extent.x) / 8), z + 8 * round(fabs(extent.z) / 8)};
}

static bool count_visit(void *user, void *object) {
    ((thing *)object)->visits++;
    return user == NULL;
}

static void a_grid_visits_each_thing_in_an_area_once(void **state) {
    thing things[THINGS];
    make_things(things);
    wbm_table grid = {0};
    dice random = {3};
    for (int i = 0; i < THINGS; i++) {
        things[i].located.area = roll_area(&random, 150);
        assert_true(wbm_grid_add(&grid, allocator_of(state), &things[i].located));
    }
    for (int i = 0; i < THINGS; i += 5) assert_true(wbm_grid_remove(&grid, allocator_of(state), &things[i].located));
    for (int trial = 0; trial < 200; trial++) {
        const wbm_area area = trial ? roll_area(&random, trial % 10 ? 300 : 1e7) : (wbm_area){-1e9, -1e9, 1e9, 1e9};
        assert_true(wbm_grid_visit(&grid, area, count_visit, NULL));
        for (int i = 0; i < THINGS; i++) {
            assert_int_equal(things[i].visits, i % 5 != 0 && wbm_areas_touch(area, things[i].located.area));
            things[i].visits = 0;
        }
    }
    assert_false(wbm_grid_visit(&grid, things[1].located.area, count_visit, "stop"));
    wbm_table_free(&grid);
    assert_all_returned(things);
}

static void cells_round_down_on_both_sides_of_zero(void **state) {
    (void)state;
    assert_int_equal(wbm_grid_cell(0), 0);
    assert_int_equal(wbm_grid_cell(-1e-9), -1);
    assert_int_equal(wbm_grid_cell(-WBM_GRID_CELL), -1);
    assert_int_equal(wbm_grid_cell(WBM_GRID_CELL), 1);
}

static wbm_status fill_arena(void *user, wbm_error *error) {
    (void)error;
    wbm_arena *arena = user;
    WBM_ARRAY(size_t) squares = {0};
    const char *text = wbm_arena_text(arena, "kept");
    for (size_t i = 0; i < 3000; i++) {
        WBM_APPEND(arena, &squares, i * i);
        if (i % 100) continue;
        const char *odd = wbm_arena_zeroed(arena, i + 1, 1);
        assert_int_equal((uintptr_t)odd % alignof(max_align_t), 0);
        assert_int_equal(odd[i], 0);
    }
    for (size_t i = 0; i < squares.count; i++) assert_int_equal(squares.items[i], i * i);
    assert_string_equal(text, "kept");
    return WBM_OK;
}

static void an_arena_leaves_its_work_at_whichever_allocation_fails(void **state) {
    test_heap *heap = &((test_context *)*state)->heap;
    long refused = 0;
    for (wbm_status status = WBM_ERROR_MEMORY; status != WBM_OK;) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        wbm_arena arena = {.allocator = allocator_of(state)};
        heap->refuse_call = heap->calls + ++refused;
        status = wbm_arena_run(&arena, fill_arena, &arena, NULL);
        wbm_arena_free(&arena);
    }
    assert_true(refused > 3);
}

static wbm_status ask_too_much(void *user, wbm_error *error) {
    (void)error;
    wbm_arena_alloc(user, SIZE_MAX / 2 + 2, 2);
    return WBM_OK;
}

static void a_size_that_overflows_is_out_of_memory(void **state) {
    wbm_arena arena = {.allocator = allocator_of(state)};
    assert_fails(wbm_arena_run(&arena, ask_too_much, &arena, &error), WBM_ERROR_MEMORY, "out of memory");
    assert_null(wbm_alloc(allocator_of(state), SIZE_MAX / 2 + 2, 2));
}

static void an_array_that_cannot_grow_stays_as_it_was(void **state) {
    test_heap *heap = &((test_context *)*state)->heap;
    WBM_ARRAY(size_t) numbers = {0};
    heap->refuse_call = heap->calls + 3;
    while (WBM_RESERVE(allocator_of(state), &numbers, 1)) {
        numbers.items[numbers.count] = numbers.count;
        numbers.count++;
    }
    assert_true(numbers.count > 1);
    for (size_t i = 0; i < numbers.count; i++) assert_int_equal(numbers.items[i], i);
    WBM_ARRAY_FREE(allocator_of(state), &numbers);
}

static void a_hash_sees_every_byte_and_the_length(void **state) {
    (void)state;
    unsigned char bytes[77] = {0};
    const uint64_t plain = wbm_hash_bytes(0, bytes, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++) {
        assert_int_not_equal(wbm_hash_bytes(0, bytes, i), plain);
        bytes[i] = 0x80;
        assert_int_not_equal(wbm_hash_bytes(0, bytes, sizeof bytes), plain);
        bytes[i] = 0;
    }
    assert_int_equal(wbm_hash_double(1, -0.0), wbm_hash_double(1, 0.0));
    assert_true(wbm_hash_to_unit(UINT64_MAX) < 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(a_map_agrees_with_an_array_through_puts_and_removals),
        context_test(editing_a_table_never_changes_its_copies_even_out_of_memory),
        context_test(a_grid_visits_each_thing_in_an_area_once),
        cmocka_unit_test(cells_round_down_on_both_sides_of_zero),
        context_test(an_arena_leaves_its_work_at_whichever_allocation_fails),
        context_test(a_size_that_overflows_is_out_of_memory),
        context_test(an_array_that_cannot_grow_stays_as_it_was),
        cmocka_unit_test(a_hash_sees_every_byte_and_the_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
