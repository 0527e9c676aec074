/* A GL context with no window, through EGL. It tries each graphics card, then Mesa's surfaceless platform, which picks
 * a driver itself, and last the software device. LIBGL_ALWAYS_SOFTWARE puts that first and leaves the cards out. */
#include "base/error.h"
#include "base/memory.h"
#include "wayberm/render.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_DEVICES = 64 };

struct wbm_headless {
    const wbm_allocator *allocator;
    EGLDisplay display;
    EGLContext context;
};

static bool open_on(wbm_headless *headless, EGLenum platform, void *device) {
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(platform, device, NULL);
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (context == EGL_NO_CONTEXT) return false;
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglDestroyContext(display, context);
        return false;
    }
    headless->display = display;
    headless->context = context;
    return true;
}

static bool open_on_a_device(wbm_headless *headless, bool software) {
    const PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC ask =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list || !ask || !list(MAX_DEVICES, devices, &count)) return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = ask(devices[i], EGL_EXTENSIONS);
        if (!extensions || (strstr(extensions, "EGL_MESA_device_software") != NULL) != software) continue;
        if (open_on(headless, EGL_PLATFORM_DEVICE_EXT, devices[i])) return true;
    }
    return false;
}

/* Mesa honours the variable only where it picks the device itself. These are the values that it takes for true. */
static bool is_software_forced(void) {
    static const char *const yes[] = {"1", "true", "y", "yes"};
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
    for (size_t i = 0; value && i < WBM_COUNT_OF(yes); i++) {
        if (strcasecmp(value, yes[i]) == 0) return true;
    }
    return false;
}

static bool open_on_any(wbm_headless *headless) {
    const bool forced = is_software_forced();
    return open_on_a_device(headless, forced) ||
           open_on(headless, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY) ||
           (!forced && open_on_a_device(headless, true));
}

wbm_status wbm_headless_create(wbm_context *context, wbm_headless **headless, wbm_error *error) {
    wbm_headless *made = WBM_NEW(wbm_context_allocator(context), wbm_headless);
    if (!made) return wbm_fail_memory(error);
    made->allocator = wbm_context_allocator(context);
    if (!open_on_any(made)) {
        wbm_free(made->allocator, made);
        return wbm_fail(
            error, WBM_ERROR_GRAPHICS, "",
            "drawing needs OpenGL 4.5, and EGL finds no driver that has it (Mesa's needs no graphics card)");
    }
    *headless = made;
    return WBM_OK;
}

/* The display stays initialised: the whole process shares it, and EGL does not count its users. */
void wbm_headless_destroy(wbm_headless *headless) {
    if (!headless) return;
    if (eglGetCurrentContext() == headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(headless->display, headless->context);
    wbm_free(headless->allocator, headless);
}

wbm_gl_function wbm_headless_loader(const char *name) { return eglGetProcAddress(name); }
