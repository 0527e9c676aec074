#include "screen.h"

#include "process.h"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdio.h>
#include <stdlib.h>

static Display *display;
static Window shown;

static Window find_window(void) {
    Window root, parent, *children = NULL, found = None;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    for (unsigned i = 0; i < count; i++) {
        XWindowAttributes facts;
        /* Wine keeps a window of one pixel for itself. */
        if (XGetWindowAttributes(display, children[i], &facts) && facts.map_state == IsViewable && facts.width > 1)
            found = children[i];
    }
    if (children) XFree(children);
    return found;
}

/* A window may go between two calls, and the calls' results say so. */
static int ignore_error(Display *from, XErrorEvent *error) {
    (void)from, (void)error;
    return 0;
}

static void open_display(void) {
    if (!display) display = XOpenDisplay(NULL);
    assert_non_null(display);
    XSetErrorHandler(ignore_error);
}

void screen_attach(void) {
    open_display();
    for (const double began = wbm_clock_now(); !(shown = find_window());) keep_waiting(began, "a window");
    XSetInputFocus(display, shown, RevertToNone, CurrentTime);
    XSync(display, False);
}

void screen_quit(pid_t process, int status) {
    screen_do("key Escape");
    const outcome *result = process_finish(process);
    if (result->status != status) fail_msg("it ended with %d: %s", result->status, result->err);
}

int screen_detach(void **state) {
    (void)state;
    if (display) XCloseDisplay(display);
    display = NULL;
    return 0;
}

picture screen_grab(void) {
    XWindowAttributes facts;
    if (!XGetWindowAttributes(display, shown, &facts)) fail_msg("the window has gone");
    XImage *image = XGetImage(display, shown, 0, 0, (unsigned)facts.width, (unsigned)facts.height, AllPlanes, ZPixmap);
    assert_non_null(image);
    const picture seen = {facts.width, facts.height, malloc(3 * (size_t)facts.width * (size_t)facts.height)};
    for (int i = 0; i < seen.width * seen.height; i++) {
        const unsigned long pixel = XGetPixel(image, i % seen.width, i / seen.width);
        for (int k = 0; k < 3; k++) seen.pixels[3 * i + k] = (uint8_t)(pixel >> (16 - 8 * k));
    }
    XDestroyImage(image);
    return seen;
}

void screen_wait_for(channel most, double top, double bottom, double low, double high) {
    for (const double began = wbm_clock_now();;) {
        const picture seen = screen_grab();
        const double share = picture_share(seen, most, 0, top, 1, bottom);
        free(seen.pixels);
        if (share >= low && share <= high) return;
        char wanted[128];
        snprintf(wanted, sizeof wanted, "a share of channel %d from %g to %g, and it is %g", most, low, high, share);
        keep_waiting(began, wanted);
    }
}

void screen_minimise(bool minimised) {
    const Atom property = XInternAtom(display, "WM_STATE", False);
    const long state[] = {minimised ? IconicState : NormalState, None};
    XChangeProperty(display, shown, property, property, 32, PropModeReplace, (const unsigned char *)state, 2);
    XSync(display, False);
}

void screen_set_dots_per_inch(int dots) {
    open_display();
    char setting[32];
    const int length = snprintf(setting, sizeof setting, "Xft.dpi: %d\n", dots);
    XChangeProperty(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                    (const unsigned char *)setting, length);
    XSync(display, False);
}

void screen_resize(int width, int height) {
    XResizeWindow(display, shown, (unsigned)width, (unsigned)height);
    XSync(display, False);
}

void screen_do(const char *words) {
    char line[256];
    snprintf(line, sizeof line, "xdotool %s", words);
    assert_int_equal(system(line), 0);
}

void screen_click(int x, int y) {
    XWarpPointer(display, None, shown, 0, 0, 0, 0, x, y);
    XSync(display, False);
    screen_do("click 1");
}
