/* Which device a headless context takes. This program brings its own EGL, with a card and the software device. */
#include "support/testing.h"
#include "wayberm/render.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>

typedef enum device { CARD, SURFACELESS, SOFTWARE, NONE } device;

/* The address of an entry stands for that device, its display and its context. */
static bool has_gl[NONE];
static device current;

static EGLBoolean list_devices(EGLint most, EGLDeviceEXT *devices, EGLint *count) {
    *count = most < 2 ? 0 : 2;
    for (EGLint i = 0; i < *count; i++) devices[i] = &has_gl[i ? CARD : SOFTWARE];
    return EGL_TRUE;
}

static const char *describe_device(EGLDeviceEXT asked, EGLint name) {
    assert_int_equal(name, EGL_EXTENSIONS);
    return asked == &has_gl[SOFTWARE] ? "EGL_MESA_device_software" : "EGL_EXT_device_drm";
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
    return strcmp(procname, "eglQueryDevicesEXT") == 0 ? (wbm_gl_function)list_devices
                                                       : (wbm_gl_function)describe_device;
}

EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display, const EGLAttrib *attrib_list) {
    (void)attrib_list;
    return platform == EGL_PLATFORM_DEVICE_EXT ? native_display : &has_gl[SURFACELESS];
}

EGLBoolean eglInitialize(EGLDisplay dpy, EGLint *major, EGLint *minor) { /* NOLINT(readability-non-const-parameter) */
    (void)dpy, (void)major, (void)minor;
    return EGL_TRUE;
}

EGLContext eglCreateContext(EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list) {
    (void)config, (void)share_context, (void)attrib_list;
    return *(bool *)dpy ? dpy : EGL_NO_CONTEXT;
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
    (void)dpy, (void)draw, (void)read;
    current = ctx ? (device)((bool *)ctx - has_gl) : NONE;
    return EGL_TRUE;
}

EGLBoolean eglBindAPI(EGLenum api) { return api == EGL_OPENGL_API; }
EGLContext eglGetCurrentContext(void) { return current == NONE ? EGL_NO_CONTEXT : &has_gl[current]; }
EGLBoolean eglDestroyContext(EGLDisplay dpy, EGLContext ctx) { return dpy == ctx; }

static device chosen(void **state, const char *always_software, bool card, bool surfaceless, bool software) {
    setenv("LIBGL_ALWAYS_SOFTWARE", always_software, true);
    has_gl[CARD] = card;
    has_gl[SURFACELESS] = surfaceless;
    has_gl[SOFTWARE] = software;
    current = NONE;
    wbm_headless *headless = NULL;
    const wbm_status status = wbm_headless_create(((test_context *)*state)->context, &headless, NULL);
    const device taken = current;
    assert_int_equal(status, taken == NONE ? WBM_ERROR_GRAPHICS : WBM_OK);
    wbm_headless_destroy(headless);
    return taken;
}

static void a_card_comes_first_and_the_software_device_last(void **state) {
    assert_int_equal(chosen(state, "", true, true, true), CARD);
    assert_int_equal(chosen(state, "", false, true, true), SURFACELESS);
    assert_int_equal(chosen(state, "", false, false, true), SOFTWARE);
    assert_int_equal(chosen(state, "", false, false, false), NONE);
}

static void libgl_always_software_leaves_the_card_out(void **state) {
    assert_int_equal(chosen(state, "1", true, true, true), SOFTWARE);
    assert_int_equal(chosen(state, "True", true, true, true), SOFTWARE);
    assert_int_equal(chosen(state, "1", true, false, false), NONE);
    assert_int_equal(chosen(state, "0", true, true, true), CARD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        context_test(a_card_comes_first_and_the_software_device_last),
        context_test(libgl_always_software_leaves_the_card_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
