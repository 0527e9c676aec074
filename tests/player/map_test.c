/* A map as the command's scene. */
#include "process.h"

#include <string.h>
#include <sys/stat.h>

#define MAP                                                                                                            \
    "<osm><node id='1' lat='47' lon='8'/><node id='2' lat='47' lon='8.0005'/><way id='1'><nd ref='1'/><nd ref='2'/>"   \
    "<tag k='highway' v='track'/></way></osm>"
#define LEVEL(height) "ncols 2 nrows 2 xllcenter 7.99 yllcenter 46.99 cellsize 0.019\n" height height height height

static void a_map_lies_on_the_last_of_its_heights_wherever_the_files_are(void **state) {
    (void)state;
    mkdir("maps", 0777);
    scratch_write("maps/a.osm", MAP);
    scratch_write("low.asc", LEVEL("100 "));
    scratch_write("high.asc", LEVEL("700 "));
    assert_says(assert_run("wayberm check maps/a.osm --heights low.asc --strict", 0, "")->out,
                "origin: latitude 47, longitude 8\n");
    assert_says(assert_run("wayberm export maps/a.osm --heights low.asc --heights high.asc -o a.r16", 0, "")->out,
                "700");
}

static void a_fault_in_its_files_is_told_with_no_script_in_the_way(void **state) {
    (void)state;
    scratch_write("a.osm", MAP);
    scratch_write("broken.osm", "<osm>\n<node id='x'/>");
    scratch_write("N47E008.hgt", "");
    assert_string_equal(assert_run("wayberm check a.osm --heights none.tif", 1, "")->err,
                        "cannot open \"none.tif\": No such file or directory\n");
    assert_null(strstr(assert_run("wayberm check broken.osm", 1, "broken.osm:2: <node>")->err, ".lua"));
    assert_run("wayberm check gym --heights N47E008.hgt", 2, "--heights is for a map");
    assert_run("wayberm run N47E008.hgt", 2, "wayberm run MAP --heights N47E008.hgt");
    assert_run("wayberm check a.osm --drive-on middle", 2, "left or right");
}

static void mods_apply_to_a_map_but_cannot_read_the_files_beside_it(void **state) {
    (void)state;
    mkdir("mod", 0777);
    scratch_write("a.osm", MAP);
    scratch_write("diary.txt", "private");
    scratch_write("mod/mod.lua", "return { name = 'mod', version = '1.0' }");
    scratch_write("mod/init.lua", "require('wayberm.osm').highways.track = nil");
    assert_says(assert_run("wayberm check a.osm --mods mod", 0, "")->out, "roads: 0");
    scratch_write("mod/init.lua", "assert(io.open('../diary.txt'))");
    assert_run("wayberm check a.osm --mods mod", 1, "leads outside");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        process_test(a_map_lies_on_the_last_of_its_heights_wherever_the_files_are),
        process_test(a_fault_in_its_files_is_told_with_no_script_in_the_way),
        process_test(mods_apply_to_a_map_but_cannot_read_the_files_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
