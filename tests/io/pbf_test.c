/* PBF files that Osmium made of maps/hamlet.osm. */
#include "support/testing.h"

#include "base/memory.h"
#include "support/scratch.h"
#include "wayberm/osm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int setup(void **state) { return scratch_enter(NULL) || test_context_setup(state); }
static int teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

static void assert_same_way(const wbm_osm_map *const maps[2], size_t way) {
    size_t counts[2];
    const int64_t *nodes[2] = {wbm_osm_way_nodes(maps[0], way, &counts[0]),
                               wbm_osm_way_nodes(maps[1], way, &counts[1])};
    assert_int_equal(counts[0], counts[1]);
    assert_memory_equal(nodes[0], nodes[1], counts[0] * sizeof **nodes);
    for (size_t i = 0; i < counts[0]; i++) {
        wbm_xz places[2] = {0};
        assert_int_equal(wbm_osm_locate(maps[0], &(wbm_osm_layout_desc){0}, nodes[0][i], &places[0]),
                         wbm_osm_locate(maps[1], &(wbm_osm_layout_desc){0}, nodes[0][i], &places[1]));
        assert_true(places[0].x == places[1].x && places[0].z == places[1].z);
    }
}

static void assert_same_relation(const wbm_osm_map *const maps[2], size_t relation) {
    size_t counts[2];
    const wbm_osm_member *a = wbm_osm_members(maps[0], relation, &counts[0]),
                         *b = wbm_osm_members(maps[1], relation, &counts[1]);
    assert_int_equal(counts[0], counts[1]);
    for (size_t i = 0; i < counts[0]; i++)
        assert_true(a[i].type == b[i].type && a[i].id == b[i].id && strcmp(a[i].role, b[i].role) == 0);
}

static void assert_same_elements(const wbm_osm_map *const maps[2], wbm_osm_type type, size_t count) {
    assert_true(wbm_osm_count(maps[0], type) == count && wbm_osm_count(maps[1], type) == count);
    for (size_t i = 0; i < count; i++) {
        const wbm_osm_element *a = wbm_osm_get(maps[0], type, i), *b = wbm_osm_get(maps[1], type, i);
        assert_true(a->id == b->id && a->tag_count == b->tag_count);
        for (size_t k = 0; k < a->tag_count; k++)
            assert_string_equal(wbm_osm_tag_value(b, a->tags[k].key), a->tags[k].value);
        if (type == WBM_OSM_WAY) assert_same_way(maps, i);
        if (type == WBM_OSM_RELATION) assert_same_relation(maps, i);
    }
}

static void each_form_holds_what_the_xml_does_to_the_bit(void **state) {
    static const char *const paths[] = {MAPS "/dense.osm.pbf", MAPS "/plain.osm.pbf", MAPS "/located.osm.pbf"};
    wbm_context *context = ((test_context *)*state)->context;
    wbm_osm_map *xml = NULL, *pbf = NULL;
    assert_ok(wbm_osm_load(context, MAPS "/hamlet.osm", &xml, &error));
    for (size_t i = 0; i < WBM_COUNT_OF(paths); i++) {
        assert_ok(wbm_osm_load(context, paths[i], &pbf, &error));
        const wbm_osm_map *const maps[2] = {xml, pbf};
        assert_same_elements(maps, WBM_OSM_NODE, 2);
        assert_same_elements(maps, WBM_OSM_WAY, 2);
        assert_same_elements(maps, WBM_OSM_RELATION, 1);
        wbm_osm_destroy(pbf);
    }
    wbm_osm_destroy(xml);
}

static wbm_status load_bytes(test_context *test, const char *bytes, size_t size, wbm_error *error) {
    wbm_osm_map *map = NULL;
    remove("a.pbf"); /* Some disks flush a file that is written over. */
    scratch_write_bytes("a.pbf", bytes, size);
    const wbm_status status = wbm_osm_load(test->context, "a.pbf", &map, error);
    wbm_osm_destroy(map);
    return status;
}

/* The format has no mark for its end, so a cut between two of its four blocks cannot be told. */
static void a_cut_within_a_block_is_refused(void **state) {
    size_t size = 0, accepted = 0;
    char *bytes = scratch_read(MAPS "/dense.osm.pbf", &size);
    for (size_t kept = 0; kept < size; kept++) accepted += load_bytes(*state, bytes, kept, NULL) == WBM_OK;
    assert_int_equal(accepted, 3);
    assert_fails(load_bytes(*state, bytes, size - 1, &error), WBM_ERROR_FORMAT, "was its download cut short?");
    bytes[size - 10] ^= 1;
    assert_fails(load_bytes(*state, bytes, size, &error), WBM_ERROR_FORMAT, "its compressed data is damaged");
    free(bytes);
}

static void any_damaged_byte_gives_a_map_or_names_the_file(void **state) {
    size_t size = 0;
    char *bytes = scratch_read(MAPS "/plain.osm.pbf", &size);
    for (size_t i = 0; i < 2 * size; i++) {
        const char flipped = i % 2 ? '\x80' : '\x15';
        wbm_error error = {0};
        bytes[i / 2] ^= flipped;
        const wbm_status status = load_bytes(*state, bytes, size, &error);
        bytes[i / 2] ^= flipped;
        assert_true(status == WBM_OK || (status == WBM_ERROR_FORMAT && strstr(error.message, "a.pbf")));
    }
    free(bytes);
}

static void a_feature_that_is_needed_and_unknown_is_refused_by_name(void **state) {
    size_t size = 0;
    char *bytes = scratch_read(MAPS "/plain.osm.pbf", &size), *version = bytes;
    while (strncmp(version, "V0.6", 4) != 0) version++;
    version[3] = '7';
    assert_fails(load_bytes(*state, bytes, size, &error), WBM_ERROR_FORMAT, "needs the feature \"OsmSchema-V0.7\"");
    free(bytes);
}

static void each_allocation_may_fail(void **state) {
    test_context *test = *state;
    wbm_osm_map *map = NULL;
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        test->heap.refuse_call = test->heap.calls + call;
        status = wbm_osm_load(test->context, MAPS "/dense.osm.pbf", &map, NULL);
    }
    test->heap.refuse_call = 0;
    wbm_osm_destroy(map);
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(each_form_holds_what_the_xml_does_to_the_bit),
        file_test(a_cut_within_a_block_is_refused),
        file_test(any_damaged_byte_gives_a_map_or_names_the_file),
        file_test(a_feature_that_is_needed_and_unknown_is_refused_by_name),
        file_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
