/* A display that sizes windows in units of two pixels, as Wayland does at scale 2. This program stands in for the two
 * functions by which GLFW tells of that, and the rest is the real GLFW. */
#include "support/drivers.h"
#include "support/testing.h"
#include "window/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

static int display_scale;

void glfwGetFramebufferSize(GLFWwindow *window_handle, int *width, int *height) {
    glfwGetWindowSize(window_handle, width, height);
    if (width) *width *= display_scale;
    if (height) *height *= display_scale;
}

void glfwGetWindowContentScale(GLFWwindow *window_handle, float *xscale, float *yscale) {
    (void)window_handle;
    if (xscale) *xscale = (float)display_scale;
    if (yscale) *yscale = (float)display_scale;
}

/* A window learns its scale only once it is on a display, and may then move to another. */
static void assert_widths(bool exact, const int widths[3]) {
    display_scale = 1;
    window *opened = window_open("scaled", (picture_size){200, 100, 1}, exact);
    assert_non_null(opened);
    keep_libraries_loaded();
    for (int i = 0; i < 3; i++) {
        display_scale = i == 1 ? 2 : 1;
        window_poll(opened, 0);
        assert_int_equal(window_size(opened).width, widths[i]);
        assert_int_equal(window_size(opened).height, widths[i] / 2);
    }
    window_close(opened);
}

static void a_size_that_was_asked_for_is_in_pixels_at_any_scale(void **state) {
    (void)state;
    assert_widths(true, (int[]){200, 200, 200});
}

static void the_default_size_grows_with_the_scale(void **state) {
    (void)state;
    assert_widths(false, (int[]){200, 400, 200});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_that_was_asked_for_is_in_pixels_at_any_scale),
        cmocka_unit_test(the_default_size_grows_with_the_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
