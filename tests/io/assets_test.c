/* Pictures, from files and to them. */
#include "base/files/output.h"
#include "support/scratch.h"
#include "support/testing.h"
#include "wayberm/assets.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

static int enter(void **state) { return test_context_setup(state) || scratch_enter(NULL); }
static int leave(void **state) { return test_context_teardown(state) || scratch_leave(NULL); }

static const uint8_t two_rows[] = {255, 0, 0, 255, 0, 0, 255, 128};

static void write_png(const test_context *test, const char *path) {
    assert_ok(wbm_png_write(test->context, path, 1, 2, two_rows, &error));
}

static void cut_short(const char *path) {
    size_t size;
    char *bytes = scratch_read(path, &size);
    assert_ok(wbm_disk_write(path, bytes, size - size / 3, &error));
    free(bytes);
}

static void a_picture_is_read_top_row_first_whatever_its_ending_says(void **state) {
    const test_context *test = *state;
    write_png(test, "a.jpg");
    wbm_texture texture;
    assert_ok(wbm_texture_load(test->context, "./a.jpg", &texture, &error));
    const wbm_texture_data *data = wbm_texture_get(test->registry, texture);
    assert_string_equal(data->name, "a.jpg");
    assert_int_equal(data->height, 2);
    assert_true(data->has_alpha);
    assert_memory_equal(data->pixels, two_rows, sizeof two_rows);
    wbm_resource_release(test->registry, texture.id);
}

static void a_broken_picture_is_an_error_that_names_it(void **state) {
    const test_context *test = *state;
    static uint8_t noise[64 * 64];
    for (size_t i = 0; i < sizeof noise; i++) noise[i] = (uint8_t)(i * i / 7);
    assert_true(stbi_write_jpg("a.jpg", 64, 64, 1, noise, 95) && stbi_write_png("a.png", 64, 64, 1, noise, 0));
    assert_true(stbi_write_png("wide.png", WBM_MAX_TEXTURE_SIZE + 1, 1, 1, (uint8_t[WBM_MAX_TEXTURE_SIZE + 1]){0}, 0));
    wbm_texture texture;
    assert_ok(wbm_texture_load(test->context, "a.jpg", &texture, &error));
    assert_near(wbm_texture_get(test->registry, texture)->pixels[4 * 20 + 1], noise[20], 20);
    wbm_resource_release(test->registry, texture.id);

    cut_short("a.jpg");
    cut_short("a.png");
    scratch_write("page.png", "<html>Not found</html>");
    assert_fails(wbm_texture_load(test->context, "a.jpg", &texture, &error), WBM_ERROR_FORMAT, "\"a.jpg\" is damaged");
    assert_fails(wbm_texture_load(test->context, "a.png", &texture, &error), WBM_ERROR_FORMAT,
                 "\"a.png\" is cut short");
    assert_fails(wbm_texture_load(test->context, "page.png", &texture, &error), WBM_ERROR_FORMAT, "is not a PNG");
    assert_fails(wbm_texture_load(test->context, "wide.png", &texture, &error), WBM_ERROR_LIMIT, "limit of 16384");
    assert_fails(wbm_texture_load(test->context, "none.png", &texture, &error), WBM_ERROR_FILE, "\"none.png\"");
}

static void any_allocation_of_a_png_may_fail(void **state) {
    test_context *test = *state;
    wbm_status status = WBM_ERROR_MEMORY;
    wbm_texture texture = {0};
    for (long call = 1; status == WBM_ERROR_MEMORY; call++) {
        test->heap.refuse_call = test->heap.calls + call;
        status = wbm_png_write(test->context, "a.png", 1, 2, two_rows, NULL);
        if (status == WBM_OK) status = wbm_texture_load(test->context, "a.png", &texture, NULL);
    }
    assert_int_equal(status, WBM_OK);
    assert_true(test->heap.refuse_call > test->heap.calls);
    assert_memory_equal(wbm_texture_get(test->registry, texture)->pixels, two_rows, sizeof two_rows);
    wbm_resource_release(test->registry, texture.id);
}

#define asset_test(function) cmocka_unit_test_setup_teardown(function, enter, leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        asset_test(a_picture_is_read_top_row_first_whatever_its_ending_says),
        asset_test(a_broken_picture_is_an_error_that_names_it),
        asset_test(any_allocation_of_a_png_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
