/* The save slot on disk. */
#include "script/scenes.h"

#include "wayberm/save.h"

#include <stdlib.h>
#include <string.h>

#define SLOT "saves/game.save"

static stage *with_slot(void **state) {
    stage *on = *state;
    on->desc.save_path = SLOT;
    return on;
}

static void what_one_run_writes_the_next_reads(void **state) {
    stage *on = with_slot(state);
    assert_runs(on, WB "assert(wb.save.read() == nil)\n"
                       "wb.save.write { best = 12, name = 'S\\0d', at = wb.vec3(1, 2, 3), laps = { 0.1, true } }");
    assert_runs(on, WB "local data = wb.save.read()\n"
                       "assert(math.type(data.best) == 'integer' and data.best == 12 and data.name == 'S\\0d')\n"
                       "assert(data.at == wb.vec3(1, 2, 3) and data.laps[1] == 0.1 and data.laps[2] == true)");
}

/* The checksum is zlib's crc32 of the 20 bytes before it. */
static void a_save_of_the_first_format_is_read(void **state) {
    static const char file[] = "wayberm save 1\n"
                               "\5\1\0\0\0\0\0\0\0n"
                               "\3\52\0\0\0\0\0\0\0"
                               "\0"
                               "\xca\xc5\xf7\x0d";
    stage *on = *state;
    on->desc.save_path = "old.save";
    scratch_write_bytes("old.save", file, sizeof file - 1);
    assert_runs(on, WB "assert(wb.save.read().n == 42)");
}

static void a_write_that_is_refused_leaves_the_old_save(void **state) {
    stage *on = with_slot(state);
    assert_runs(on, WB "wb.save.write { best = 1 }");
    assert_reports(on, WB "wb.save.write { cars = { print } }", "main.lua:1:", "data.cars[1]", "is no plain data");
    assert_reports(on, WB "wb.save.write { ('x'):rep(1 << 20) }", "past the limit of 1048576 bytes");
    assert_reports(on, WB "wb.save.write('other.save', {})", "takes one table");
    assert_runs(on, WB "assert(wb.save.read().best == 1)");
}

static void every_changed_byte_and_every_cut_is_noticed(void **state) {
    stage *on = *state;
    wbm_file saved;
    size_t size = 0;
    assert_ok(wbm_save_write(on->test.context, SLOT, "hello", 5, &error));
    char *bytes = scratch_read(SLOT, &size);
    for (size_t i = 0; i < size; i++) {
        scratch_write_bytes(SLOT, bytes, i);
        assert_fails(wbm_save_read(on->test.context, SLOT, &saved, &error), WBM_ERROR_FORMAT, "is damaged");
        bytes[i] ^= 1;
        scratch_write_bytes(SLOT, bytes, size);
        bytes[i] ^= 1;
        assert_fails(wbm_save_read(on->test.context, SLOT, &saved, &error), WBM_ERROR_FORMAT, "is damaged");
    }
    free(bytes);
}

static void a_damaged_save_is_an_error_and_is_never_overwritten(void **state) {
    stage *on = with_slot(state);
    static const char *const kept[] = {SLOT ".damaged-1", SLOT ".damaged-2"};
    for (int i = 0; i < 2; i++) {
        write_file(SLOT, kept[i]);
        assert_reports(on, WB "wb.save.read()", "main.lua:1: save.read:", SLOT, "is damaged");
        assert_runs(on, WB "wb.save.write { best = 2 } assert(wb.save.read().best == 2)");
    }
    for (int i = 0; i < 2; i++) {
        char *text = scratch_read(kept[i], NULL);
        assert_string_equal(text, kept[i]);
        free(text);
    }
}

static void a_slot_that_cannot_be_written_is_an_error(void **state) {
    write_file("saves", "a file, where the folder should be");
    assert_reports(with_slot(state), WB "wb.save.write {}", "main.lua:1: save.write: cannot", SLOT);
}

static void with_no_file_the_slot_lasts_for_one_run(void **state) {
    for (int run = 0; run < 2; run++) {
        assert_runs(*state, WB "assert(wb.save.read() == nil)\n"
                               "local data = { best = 3 } wb.save.write(data) data.best = 4\n"
                               "assert(wb.save.read().best == 3)");
    }
    assert_int_equal(scratch_count(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(what_one_run_writes_the_next_reads),
        stage_test(a_save_of_the_first_format_is_read),
        stage_test(a_write_that_is_refused_leaves_the_old_save),
        stage_test(every_changed_byte_and_every_cut_is_noticed),
        stage_test(a_damaged_save_is_an_error_and_is_never_overwritten),
        stage_test(a_slot_that_cannot_be_written_is_an_error),
        stage_test(with_no_file_the_slot_lasts_for_one_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
