/* Maps and heightmaps that are compressed, or lie in archives. */
#include "support/testing.h"

#include "base/memory.h"
#include "io/input/input.h"
#include "support/scratch.h"
#include "wayberm/heightmap.h"
#include "wayberm/osm.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAP "<osm><node id='1' lat='1' lon='2'/><way id='7'><nd ref='1'/><tag k='name' v='Packed Street'/></way></osm>"
#define GRID "ncols 2 nrows 2 cellsize 10\n5 5 5 5"

typedef struct packing {
    const char *ending;
    int (*set_format)(struct archive *), (*add_filter)(struct archive *);
} packing;

static const packing gzip = {".gz", archive_write_set_format_raw, archive_write_add_filter_gzip};
static const packing bzip2 = {".bz2", archive_write_set_format_raw, archive_write_add_filter_bzip2};
static const packing zip = {".zip", archive_write_set_format_zip, archive_write_add_filter_none};
static const packing tar = {".tar.gz", archive_write_set_format_ustar, archive_write_add_filter_gzip};

static int setup(void **state) { return scratch_enter(NULL) || test_context_setup(state); }
static int teardown(void **state) { return scratch_leave(NULL) || test_context_teardown(state); }

/* `members` has each name and then its text, and ends with NULL. */
static void pack(const char *path, const packing *how, const char *const *members) {
    struct archive *archive = archive_write_new();
    assert_true(how->set_format(archive) == ARCHIVE_OK && how->add_filter(archive) == ARCHIVE_OK);
    assert_int_equal(archive_write_open_filename(archive, path), ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(members[1]));
        assert_true(archive_write_header(archive, entry) >= ARCHIVE_WARN);
        archive_write_data(archive, members[1], strlen(members[1]));
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

#define PACK(path, how, ...) pack(path, how, (const char *const[]){__VA_ARGS__, NULL})

static wbm_status read_map(test_context *test, const char *path, wbm_error *error) {
    wbm_osm_map *map = NULL;
    WBM_TRY(wbm_osm_load(test->context, path, &map, error));
    assert_string_equal(wbm_osm_tag_value(wbm_osm_get_way(map, 0), "name"), "Packed Street");
    wbm_osm_destroy(map);
    return WBM_OK;
}

static double height_in(test_context *test, wbm_heightmap_desc desc) {
    wbm_field *field = NULL;
    float height = 0;
    assert_ok(wbm_heightmap_load(test->context, &desc, &field, &error));
    assert_ok(wbm_field_at(test->context, field, (wbm_xz){0}, &height, &error));
    wbm_field_release(field);
    return height;
}

static void each_packing_gives_what_the_plain_file_does(void **state) {
    const packing *const packings[] = {&gzip, &bzip2, &zip, &tar};
    for (size_t i = 0; i < WBM_COUNT_OF(packings); i++) {
        char path[32];
        PACK("download", packings[i], "a.osm", MAP);
        assert_ok(read_map(*state, "download", &error));
        snprintf(path, sizeof path, "a.asc%s", packings[i]->ending);
        PACK(path, packings[i], "a.asc", GRID);
        assert_near(height_in(*state, (wbm_heightmap_desc){path}), 5, 0);
    }
}

static void a_file_that_a_browser_has_unpacked_is_read_under_its_old_name(void **state) {
    scratch_write("a.ASC.GZ", GRID);
    assert_near(height_in(*state, (wbm_heightmap_desc){"a.ASC.GZ"}), 5, 0);
}

static void bare_samples_are_never_taken_for_a_packing(void **state) {
    scratch_write("a.r16", "PK\3\4PK\3\4");
    const wbm_heightmap_desc desc = {"a.r16", .size = {1, 1}, WBM_SOME(0), WBM_SOME(65535)};
    assert_near(height_in(*state, desc), 'P' + 256 * 'K', 0.01);
}

static void the_file_is_picked_from_an_archive_by_its_ending(void **state) {
    PACK("a.zip", &zip, "README.txt", "Hello", "__MACOSX/._a.osm", "notes", "maps/Stra\303\237e.OSM", MAP, "a.asc",
         GRID);
    assert_ok(read_map(*state, "a.zip", &error));
    assert_near(height_in(*state, (wbm_heightmap_desc){"a.zip"}), 5, 0);
    PACK("a.zip", &zip, "a.shp", "x", "a.dbf", "y");
    assert_fails(read_map(*state, "a.zip", &error), WBM_ERROR_FORMAT,
                 "\"a.zip\" holds no map, only \"a.shp\", \"a.dbf\"");
    PACK("a.zip", &zip, "a.osm", MAP, "b.osm", MAP);
    assert_fails(read_map(*state, "a.zip", &error), WBM_ERROR_FORMAT, "holds more than one map: \"a.osm\", \"b.osm\"");
}

static void all_the_tiles_in_an_archive_are_laid(void **state) {
    test_context *test = *state;
    PACK("a.zip", &zip, "K32/N43E007.hgt", "\1\1\1\1\1\1\1\1", "K32/N43E009.hgt", "\2\2\2\2\2\2\2\2");
    const wbm_map_projection world = {.origin = {43.5, 8.5}};
    wbm_field *field = NULL;
    assert_ok(wbm_heightmap_load_projected(test->context, &world, (const char *[]){"a.zip"}, 1, &field, &error));
    for (int i = 0; i < 2; i++) {
        float height = 0;
        const wbm_xz middle = wbm_project(&world, (wbm_coordinates){43.5, 7.5 + 2 * i});
        assert_ok(wbm_field_at(test->context, field, middle, &height, &error));
        assert_near(height, 257 * (i + 1), 20);
    }
    wbm_field_release(field);
}

static void gzip_files_that_were_joined_are_one(void **state) {
    size_t sizes[2];
    PACK("a.gz", &gzip, "", "ncols 2 nrows 2 ");
    PACK("b.gz", &gzip, "", "cellsize 10\n5 5 5 5");
    char *parts[2] = {scratch_read("a.gz", &sizes[0]), scratch_read("b.gz", &sizes[1])}, joined[256] = {0};
    memcpy(joined, parts[0], sizes[0]);
    memcpy(joined + sizes[0], parts[1], sizes[1]);
    scratch_write_bytes("a.asc.gz", joined, sizeof joined);
    assert_near(height_in(*state, (wbm_heightmap_desc){"a.asc.gz"}), 5, 0);
    free(parts[0]);
    free(parts[1]);
}

/* read_map fails the test if what it reads has changed. */
static void no_damage_and_no_cut_goes_unnoticed(void **state) {
    const packing *const packings[] = {&gzip, &bzip2, &zip, &tar};
    for (size_t k = 0; k < WBM_COUNT_OF(packings); k++) {
        size_t size = 0, refused = 0;
        PACK("whole", packings[k], "a.osm", MAP);
        char *bytes = scratch_read("whole", &size);
        for (size_t i = 0; i < size; i++) {
            remove("cut"); /* Some disks flush a file that is written over. */
            remove("damaged");
            scratch_write_bytes("cut", bytes, i);
            bytes[i] ^= 4;
            scratch_write_bytes("damaged", bytes, size);
            bytes[i] ^= 4;
            refused += read_map(*state, "damaged", NULL) != WBM_OK;
            if (packings[k] != &zip) assert_fails(read_map(*state, "cut", &error), WBM_ERROR_FORMAT, "cut");
        }
        assert_true(refused > size / 4);
        free(bytes);
    }
}

static wbm_status read_all(void *context, const wbm_input_file *input, wbm_error *error) {
    wbm_file file;
    const wbm_status status = wbm_input_read_all(context, input, &file, error);
    wbm_context_free_file(context, &file);
    return status;
}

static void the_limit_counts_unpacked_bytes(void **state) {
    wbm_context *context = ((test_context *)*state)->context;
    static char text[100001];
    memset(text, 'a', sizeof text - 1);
    wbm_input_kind kind = {"text", (const char *const[]){".txt", NULL}};
    const packing *const packings[] = {&gzip, &bzip2, &zip};
    for (size_t i = 0; i < WBM_COUNT_OF(packings); i++) {
        PACK("a", packings[i], "a.txt", text);
        kind.limit = strlen(text);
        assert_ok(wbm_read_input(context, "a", &kind, read_all, context, &error));
        kind.limit--;
        assert_fails(wbm_read_input(context, "a", &kind, read_all, context, &error), WBM_ERROR_LIMIT, "limit of 99999");
    }
}

static void each_allocation_may_fail(void **state) {
    test_context *test = *state;
    PACK("a.tar.gz", &tar, "a.osm", MAP);
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        test->heap.refuse_call = test->heap.calls + call;
        status = read_map(test, "a.tar.gz", NULL);
    }
    test->heap.refuse_call = 0;
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(each_packing_gives_what_the_plain_file_does),
        file_test(a_file_that_a_browser_has_unpacked_is_read_under_its_old_name),
        file_test(bare_samples_are_never_taken_for_a_packing),
        file_test(the_file_is_picked_from_an_archive_by_its_ending),
        file_test(all_the_tiles_in_an_archive_are_laid),
        file_test(gzip_files_that_were_joined_are_one),
        file_test(no_damage_and_no_cut_goes_unnoticed),
        file_test(the_limit_counts_unpacked_bytes),
        file_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
