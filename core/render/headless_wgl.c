/* A GL context on a window that is never shown, through WGL. Only a context of the old kind can name the function that
 * makes one of version 4.5, so one of those comes first. */
#include "base/error.h"
#include "base/memory.h"
#include "wayberm/render.h"

#include <windows.h>

/* From WGL_ARB_create_context and WGL_ARB_create_context_profile. */
enum { MAJOR_VERSION = 0x2091, MINOR_VERSION = 0x2092, PROFILE_MASK = 0x9126, CORE_PROFILE = 1 };
typedef HGLRC WINAPI create_context(HDC device, HGLRC shared, const int *attributes);

struct wbm_headless {
    const wbm_allocator *allocator;
    HWND window;
    HDC device;
    HGLRC context;
};

static bool open_device(wbm_headless *headless) {
    const PIXELFORMATDESCRIPTOR wanted = {sizeof wanted, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL, PFD_TYPE_RGBA, 24};
    headless->window = CreateWindowExW(0, L"STATIC", L"Wayberm", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0, 1,
                                       1, NULL, NULL, NULL, NULL);
    headless->device = headless->window ? GetDC(headless->window) : NULL;
    return headless->device && SetPixelFormat(headless->device, ChoosePixelFormat(headless->device, &wanted), &wanted);
}

static bool open_context(wbm_headless *headless) {
    static const int wanted[] = {MAJOR_VERSION, 4, MINOR_VERSION, 5, PROFILE_MASK, CORE_PROFILE, 0};
    HGLRC old = wglCreateContext(headless->device);
    if (!old) return false;
    if (wglMakeCurrent(headless->device, old)) {
        create_context *create = (create_context *)wbm_headless_loader("wglCreateContextAttribsARB");
        headless->context = create ? create(headless->device, NULL, wanted) : NULL;
        wglMakeCurrent(NULL, NULL);
    }
    wglDeleteContext(old);
    return headless->context && wglMakeCurrent(headless->device, headless->context);
}

wbm_status wbm_headless_create(wbm_context *context, wbm_headless **headless, wbm_error *error) {
    wbm_headless *made = WBM_NEW(wbm_context_allocator(context), wbm_headless);
    if (!made) return wbm_fail_memory(error);
    made->allocator = wbm_context_allocator(context);
    if (!open_device(made) || !open_context(made)) {
        wbm_headless_destroy(made);
        return wbm_fail(error, WBM_ERROR_GRAPHICS, "",
                        "drawing needs OpenGL 4.5, which this computer's graphics driver does not offer");
    }
    *headless = made;
    return WBM_OK;
}

void wbm_headless_destroy(wbm_headless *headless) {
    if (!headless) return;
    if (headless->context && wglGetCurrentContext() == headless->context) wglMakeCurrent(NULL, NULL);
    if (headless->context) wglDeleteContext(headless->context);
    if (headless->device) ReleaseDC(headless->window, headless->device);
    if (headless->window) DestroyWindow(headless->window);
    wbm_free(headless->allocator, headless);
}

/* The functions of OpenGL 1.1 are the system's, and only the later ones are the driver's. */
wbm_gl_function wbm_headless_loader(const char *name) {
    const FARPROC old = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return (wbm_gl_function)(old ? old : wglGetProcAddress(name));
}
