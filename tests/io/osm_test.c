/* Reading OpenStreetMap files as they are really written, and laying roads out from them. */
#include "base/maths/vector.h"
#include "support/dice.h"
#include "support/roads.h"
#include "support/scratch.h"
#include "wayberm/osm.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

/* A thousandth of a degree of longitude on the equator, and of latitude there. */
#define EAST 111.3195
#define NORTH 110.5743

#define NODES                                                                                                          \
    "<node id='1' lat='0' lon='0'/>\n<node id='2' lat='0' lon='0.001'/>\n<node id='3' lat='0.001' lon='0.001'/>\n"
#define WAY "<way id='7'><nd ref='1'/><nd ref='2'/><nd ref='3'/><tag k='name' v='A &amp; B'/></way>\n"

typedef struct imported {
    wbm_osm_map *map;
    wbm_osm_layout *layout;
} imported;

static int enter(void **state) { return scratch_enter(state) || yard_setup(state); }
static int leave(void **state) { return yard_teardown(state) || scratch_leave(state); }
#define map_test(function) cmocka_unit_test_setup_teardown(function, enter, leave)

static void forget(imported *made) {
    wbm_osm_layout_destroy(made->layout);
    wbm_osm_destroy(made->map);
    *made = (imported){0};
}

/* Each way gets the yard's street. */
static wbm_status import_file(const yard *made, imported *result, wbm_error *error) {
    wbm_profile *profiles[64];
    for (size_t i = 0; i < WBM_COUNT_OF(profiles); i++) profiles[i] = made->street;
    *result = (imported){0};
    wbm_status status = wbm_osm_load(made->test.context, "map.osm", &result->map, error);
    if (status == WBM_OK)
        status = wbm_osm_lay_out(result->map, &(wbm_osm_layout_desc){profiles}, &result->layout, error);
    if (status != WBM_OK) forget(result);
    return status;
}

static imported import(void **state, const char *text) {
    imported result;
    scratch_write("map.osm", text);
    assert_ok(import_file(*state, &result, &error));
    return result;
}

static void assert_corner(void **state, const char *text) {
    imported made = import(state, text);
    assert_int_equal(made.layout->road_count, 1);
    const wbm_road_desc *road = made.layout->roads;
    assert_string_equal(road->name, "A & B");
    assert_int_equal(road->point_count, 3);
    for (int i = 0; i < 3; i++) {
        assert_near(road->points[i].position.x, i ? EAST / 2 : -EAST / 2, 1e-3);
        assert_near(road->points[i].position.z, i < 2 ? NORTH / 2 : -NORTH / 2, 1e-3);
    }
    forget(&made);
}

static void one_map_reads_alike_however_it_was_written(void **state) {
    static const char *const files[] = {
        "<osm>" NODES WAY "</osm>",
        "\xef\xbb\xbf<?xml version='1.0' encoding='UTF-8'?>\r\n<osm>\r\n" NODES WAY "</osm>\r\n",
        "\n\n  <?xml version='1.0' encoding='ISO-8859-1'?><!-- \xe9 --><osm>" WAY NODES "</osm>",
        /* The website: bounds, and nodes and relations beyond them. */
        "<osm><bounds minlat='0' minlon='0' maxlat='0.001' maxlon='0.001'/>" NODES
        "<node id='9' lat='5' lon='5'><tag k='name' v='no'/></node>" WAY
        "<relation id='1'><member type='way' ref='7'/><tag k='name' v='no'/></relation></osm>",
        /* Osmosis. */
        "<osm><bound box='0,0,0.001,0.001' origin=''/><node id='9' lat='5' lon='5'/>" NODES WAY "</osm>",
        "<osm><bound box='-90,-180,90,180'/>" NODES WAY "</osm>",
        /* Overpass: objects twice, geometry inline with and without ids, and bounds for each way. */
        "<osm><note>x</note><meta/><way id='7'><nd ref='1'/><nd ref='2'/><nd ref='3'/></way>" NODES WAY NODES
        "<node id='2'/></osm>",
        "<osm><way id='7'><bounds minlat='3' minlon='3' maxlat='4' maxlon='4'/><nd ref='1' lat='0' lon='0'/><nd "
        "ref='2' lat='0' lon='0.001'/>"
        "<nd ref='3' lat='0.001' lon='0.001'/><tag k='name' v='A &amp; B'/></way></osm>",
        "<osm><way id='7'><nd/><nd lat='0' lon='0'/><nd lat='0' lon='1e-3'/><nd lat='.001' lon='0.001'/><tag k='name' "
        "v=' A &amp; B '/></way></osm>",
        /* JOSM: several bounds, new objects and deleted ones. */
        "<osm><bounds minlat='0' minlon='0' maxlat='0.0002' maxlon='0.0002'/><bounds minlat='0.0005' minlon='0' "
        "maxlat='0.001' maxlon='0.001'/>"
        "<node id='-1' lat='0' lon='0'/><node id='0' action='modify' lat='0' lon='0.001'/><node id='99999999999' "
        "lat='0.001' lon='0.001'/>"
        "<node id='4' action='delete' lat='0' lon='0.0005'/><way id='5' action='delete'><nd ref='-1'/><nd "
        "ref='99999999999'/></way>"
        "<way id='-7'><nd ref='-1'/><nd ref='0'/><nd ref='0'/><nd ref='99999999999'/><tag k='name' v='A &amp; "
        "B'/></way></osm>",
        /* History: the last version counts. */
        "<osm><node id='1' version='2' lat='0' lon='0'/><node id='1' version='1' lat='1' lon='1'/><node id='8' "
        "version='1' lat='1' lon='1'/>"
        "<node id='8' version='2' visible='false'/>" NODES WAY "</osm>",
        /* Across the date line. */
        "<osm><node id='1' lat='0' lon='179.9995'/><node id='2' lat='0' lon='-179.9995'/><node id='3' lat='0.001' "
        "lon='-179.9995'/>" WAY "</osm>",
        /* Two ways over the same nodes, and nodes that the extract cut off. */
        "<osm>" NODES WAY
        "<way id='8'><nd ref='66'/><nd ref='3'/><nd ref='2'/><nd ref='67'/><nd ref='1'/></way><way id='9'/></osm>",
    };
    for (size_t i = 0; i < WBM_COUNT_OF(files); i++) assert_corner(state, files[i]);
    if (setlocale(LC_ALL, "de_DE.UTF-8")) assert_corner(state, files[0]);
    setlocale(LC_ALL, "C");
}

static void a_broken_file_is_refused_with_its_line_and_the_cure(void **state) {
    static const char *const files[][2] = {
        {"", "\"map.osm\" is empty"},
        {"<osm>\n" NODES "<way id='7'>\n<nd re", "map.osm:6: the file ends before </osm>"},
        {"\n<osm>\n<node id='1' lat='0' lon='0'>\n</osm>", "map.osm:4: broken XML in column 3: mismatched tag"},
        {"<osm>\n<node id='1' lat='91' lon='0'/></osm>", "map.osm:2: lat must be degrees from -90 to 90, got \"91\""},
        {"<osm>\n<node id='1' lat='1' lon='nan'/></osm>",
         "map.osm:2: lon must be degrees from -180 to 180, got \"nan\""},
        {"<osm>\n<node id='1' lat='1'/></osm>", "map.osm:2: <node> has no \"lon\""},
        {"<osm>\n\n<way id='1'><nd ref='99999999999999999999'/></way></osm>",
         "map.osm:3: <nd>: ref must be a whole number"},
        {"<osm><way id='1'><tag v='%s'/></way></osm>", "map.osm:1: <tag> has no \"k\""},
        {"<osm>\n" WAY "</osm>", "map.osm:2: way 7 has no place, as the file holds no nodes"},
        {"<osm><node id='1' lat='0' lon='0'/><node id='2' lat='0' lon='90'/>\n" WAY "</osm>",
         "map.osm:2: way 7 is 10019 km long"},
        {"<osm>" NODES "<remark> runtime error: Query timed out </remark></osm>",
         "did not finish this file: runtime error: Query timed out"},
        {"<html><body>429</body></html>", "it is a web page"},
        {"\nYou requested too many nodes %s\r\n", "is not XML; line 2 says: You requested too many nodes %s"},
        {"<gpx/>", "it starts with <gpx>, not <osm>"},
        {"{\"elements\": []}", "is JSON; ask Overpass for [out:xml]"},
        {"\x1f\x8b\x08", "its gzip data ends too soon"},
        {"BZh91AY", "it cannot be unpacked"},
        {"\1\1\1\r\n\tOSMHeader", "at byte 0: its header claims"},
    };
    for (size_t i = 0; i < WBM_COUNT_OF(files); i++) {
        imported made;
        scratch_write("map.osm", files[i][0]);
        assert_fails(import_file(*state, &made, &error),
                     strstr(files[i][1], " km") ? WBM_ERROR_LIMIT : WBM_ERROR_FORMAT, files[i][1]);
    }
}

static void a_gap_in_a_way_is_left_open(void **state) {
    imported made = import(state, "<osm>" NODES "<node id='4' lat='0.001' lon='0.002'/><way id='7'><nd ref='1'/><nd "
                                  "ref='2'/><nd ref='99'/><nd ref='3'/><nd ref='4'/></way></osm>");
    assert_int_equal(made.layout->road_count, 2);
    assert_string_equal(made.layout->roads[1].name, "way 7");
    assert_true(made.layout->roads[0].points[1].node == 2 && made.layout->roads[1].points[0].node == 3);
    forget(&made);
}

/* Ways of any layer that wander over a few nodes, some of which all but coincide. */
static void write_scribble(uint64_t seed) {
    static const char *const tags[] = {"layer' v='1",   "layer' v='-2;x",          "tunnel' v='yes",
                                       "oneway' v='-1", "junction' v='roundabout", "name' v='A",
                                       "a' v='b"};
    dice rolls = {seed};
    const double size = seed % 3 == 0 ? 2e-5 : seed % 3 == 1 ? 2e-4 : 2e-3;
    FILE *file = fopen("map.osm", "w");
    assert_non_null(file);
    fputs("<osm>", file);
    for (int i = 0; i < 14; i++) {
        const wbm_vec3 place = roll_vec3(&rolls, size);
        fprintf(file, "<node id='%d' lat='%.7f' lon='%.7f'/>", i, place.x, place.z);
    }
    for (size_t way = 1 + roll_below(&rolls, 7); way > 0; way--) {
        fprintf(file, "<way id='%zu'>", way);
        const size_t first = roll_below(&rolls, 15);
        fprintf(file, "<nd ref='%zu'/>", first);
        for (size_t i = roll_below(&rolls, 5); i > 0; i--) fprintf(file, "<nd ref='%zu'/>", roll_below(&rolls, 15));
        if (roll_chance(&rolls, 0.3)) fprintf(file, "<nd ref='%zu'/>", first);
        fprintf(file, "<tag k='%s'/></way>", tags[roll_below(&rolls, WBM_COUNT_OF(tags))]);
    }
    fputs("</osm>", file);
    fclose(file);
}

static void any_scribble_gives_roads_that_a_world_takes(void **state) {
    const yard *made = *state;
    for (uint64_t seed = 0; seed < 600; seed++) {
        write_scribble(seed);
        imported result;
        wbm_world *world = NULL;
        assert_ok(import_file(made, &result, &error));
        assert_ok(wbm_world_create(made->test.context, NULL, &world, &error));
        for (size_t i = 0; i < result.layout->road_count; i++) {
            wbm_road road;
            double length = 0;
            assert_ok(wbm_world_add_road(world, &result.layout->roads[i], &road, &error));
            assert_ok(wbm_world_road_length(world, road, &length, &error));
            assert_true(length > 0.1);
        }
        wbm_world_destroy(world);
        forget(&result);
    }
}

static void each_allocation_may_fail(void **state) {
    yard *made = *state;
    scratch_write("map.osm", "<osm>" NODES WAY "<node id='4' lat='0.00007' lon='0'/><node id='5' lat='0.00007' "
                             "lon='0.0009'/><node id='6' lat='0' lon='0.002'/>"
                             "<way id='8'><nd ref='4'/><nd ref='5'/></way><way id='9'><nd ref='2'/><nd ref='6'/><tag "
                             "k='bridge' v='yes'/></way></osm>");
    imported result;
    wbm_status status = WBM_ERROR_MEMORY;
    for (long call = 1; status != WBM_OK; call++) {
        assert_int_equal(status, WBM_ERROR_MEMORY);
        made->test.heap.refuse_call = made->test.heap.calls + call;
        status = import_file(made, &result, NULL);
    }
    made->test.heap.refuse_call = 0;
    assert_true(result.layout->road_count >= 3 && result.layout->narrowing_count == 2);
    forget(&result);
}

/* Lays the first road in a world of them all, and if asked, gives the height of its middle. */
static wbm_status build(const yard *made, const wbm_osm_layout *layout, double *height, wbm_error *error) {
    wbm_world *world = NULL;
    wbm_snapshot *snapshot = NULL;
    wbm_road first = {0}, other;
    wbm_road_sample middle = {0};
    WBM_TRY(wbm_world_create(made->test.context, NULL, &world, error));
    wbm_status status = WBM_OK;
    for (size_t i = 0; status == WBM_OK && i < layout->road_count; i++)
        status = wbm_world_add_road(world, &layout->roads[i], i ? &other : &first, error);
    double length = 0;
    if (status == WBM_OK) status = wbm_world_road_length(world, first, &length, error);
    if (status == WBM_OK && height) {
        assert_int_equal(wbm_world_commit(world, &snapshot, error), WBM_OK);
        assert_int_equal(wbm_snapshot_road_at(snapshot, first, length / 2, 0, &middle, error), WBM_OK);
        *height = middle.position.y;
    }
    wbm_world_destroy(world);
    return status;
}

static void the_lower_rank_gives_way_even_after_memory_has_run_out(void **state) {
    yard *made = *state;
    scratch_write("map.osm",
                  "<osm><way id='1'><nd lat='0' lon='-0.001'/><nd lat='0' lon='0.001'/><tag k='layer' v='1'/></way>"
                  "<way id='2'><nd lat='-0.001' lon='0'/><nd lat='0.001' lon='0'/></way></osm>");
    wbm_profile *profiles[] = {made->street, made->street};
    imported result = {0};
    assert_ok(wbm_osm_load(made->test.context, "map.osm", &result.map, &error));
    wbm_osm_class classes[] = {{.rank = 11}, {.rank = 3}};
    const wbm_osm_layout_desc desc = {profiles, .classes = classes};
    assert_fails(wbm_osm_lay_out(result.map, &desc, &result.layout, &error), WBM_ERROR_INVALID, "11");
    for (int rank = 1; rank <= 5; rank += 4) {
        classes->rank = rank;
        wbm_osm_layout_destroy(result.layout);
        assert_ok(wbm_osm_lay_out(result.map, &desc, &result.layout, &error));
        double height = 0;
        wbm_status status = WBM_ERROR_MEMORY;
        for (long call = 1; status != WBM_OK; call++) {
            assert_int_equal(status, WBM_ERROR_MEMORY);
            made->test.heap.refuse_call = made->test.heap.calls + call;
            status = build(made, result.layout, NULL, NULL);
        }
        made->test.heap.refuse_call = 0;
        assert_ok(build(made, result.layout, &height, &error));
        assert_near(height, rank < 3 ? 6.5 : 0, 0.3);
    }
    forget(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        map_test(one_map_reads_alike_however_it_was_written),
        map_test(a_broken_file_is_refused_with_its_line_and_the_cure),
        map_test(a_gap_in_a_way_is_left_open),
        map_test(any_scribble_gives_roads_that_a_world_takes),
        map_test(each_allocation_may_fail),
        map_test(the_lower_rank_gives_way_even_after_memory_has_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
