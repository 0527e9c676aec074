#include "window/window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <string.h>

/* The share of its travel that a stick may rest off its centre. */
#define DEAD_ZONE 0.15

struct window {
    GLFWwindow *handle;
    input controls;
    bool has_pointer, has_pad;
    bool is_exact;           /* Its size is in pixels, whatever the display's density. */
    double pixels_per_unit;  /* As it was when that size was last set. */
    int x, y, width, height; /* Before it filled the screen. */
};

static const char *name_of_key(int key) {
    static const char letters[][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
                                      "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z"};
    static const char digits[][2] = {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"};
    static const char functions[][4] = {"f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12"};
    if (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) return letters[key - GLFW_KEY_A];
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return digits[key - GLFW_KEY_0];
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return digits[key - GLFW_KEY_KP_0];
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return functions[key - GLFW_KEY_F1];
    switch (key) {
    case GLFW_KEY_LEFT: return "left";
    case GLFW_KEY_RIGHT: return "right";
    case GLFW_KEY_UP: return "up";
    case GLFW_KEY_DOWN: return "down";
    case GLFW_KEY_SPACE: return "space";
    case GLFW_KEY_ESCAPE: return "escape";
    case GLFW_KEY_TAB: return "tab";
    case GLFW_KEY_BACKSPACE: return "backspace";
    case GLFW_KEY_DELETE: return "delete";
    case GLFW_KEY_HOME: return "home";
    case GLFW_KEY_END: return "end";
    case GLFW_KEY_PAGE_UP: return "pageup";
    case GLFW_KEY_PAGE_DOWN: return "pagedown";
    case GLFW_KEY_ENTER:
    case GLFW_KEY_KP_ENTER: return "enter";
    case GLFW_KEY_LEFT_SHIFT:
    case GLFW_KEY_RIGHT_SHIFT: return "shift";
    case GLFW_KEY_LEFT_CONTROL:
    case GLFW_KEY_RIGHT_CONTROL: return "ctrl";
    case GLFW_KEY_LEFT_ALT:
    case GLFW_KEY_RIGHT_ALT: return "alt";
    default: return NULL;
    }
}

static input *controls_of(GLFWwindow *handle) { return &((window *)glfwGetWindowUserPointer(handle))->controls; }

static void on_key(GLFWwindow *handle, int key, int code, int action, int modifiers) {
    (void)modifiers;
    const char *name = name_of_key(key), *printed = glfwGetKeyName(key, code);
    key_event event = {name, action != GLFW_RELEASE, action == GLFW_REPEAT};
    if (printed && printed[0] >= 'a' && printed[0] <= 'z') event.letter = printed[0];
    if (name) input_add(controls_of(handle), event);
}

static void on_character(GLFWwindow *handle, unsigned code) {
    input *controls = controls_of(handle);
    APPEND(&controls->typed, (typed_character){code, controls->events.count});
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    static const char *const names[] = {"mouse1", "mouse2", "mouse3"};
    if ((size_t)button >= COUNT_OF(names)) return;
    input *controls = controls_of(handle);
    /* The way to where a drag begins is no part of it. */
    if (action == GLFW_PRESS) controls->pointer_moved = (wbm_pixel){0};
    input_add(controls, (key_event){names[button], action == GLFW_PRESS});
}

static void on_pointer(GLFWwindow *handle, double x, double y) {
    window *self = glfwGetWindowUserPointer(handle);
    const picture_size size = window_size(self);
    int width, height;
    glfwGetWindowSize(handle, &width, &height);
    const double units = width ? size.width / size.scale / width : 1;
    input *controls = &self->controls;
    if (self->has_pointer) {
        controls->pointer_moved.x += x * units - controls->pointer.x;
        controls->pointer_moved.y += y * units - controls->pointer.y;
    }
    controls->pointer = (wbm_pixel){x * units, y * units};
    self->has_pointer = true;
}

static void on_wheel(GLFWwindow *handle, double across, double away) {
    (void)across;
    controls_of(handle)->wheel += away;
}

static double apply_dead_zone(double value) {
    return copysign(fmax(fabs(value) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), value);
}

static void read_pad(window *self) {
    static const char *const buttons[GLFW_GAMEPAD_BUTTON_LAST + 1] = {
        [GLFW_GAMEPAD_BUTTON_A] = "pad_a",
        [GLFW_GAMEPAD_BUTTON_B] = "pad_b",
        [GLFW_GAMEPAD_BUTTON_X] = "pad_x",
        [GLFW_GAMEPAD_BUTTON_Y] = "pad_y",
        [GLFW_GAMEPAD_BUTTON_LEFT_BUMPER] = "pad_left_bumper",
        [GLFW_GAMEPAD_BUTTON_RIGHT_BUMPER] = "pad_right_bumper",
        [GLFW_GAMEPAD_BUTTON_BACK] = "pad_back",
        [GLFW_GAMEPAD_BUTTON_START] = "pad_start",
        [GLFW_GAMEPAD_BUTTON_DPAD_UP] = "pad_up",
        [GLFW_GAMEPAD_BUTTON_DPAD_RIGHT] = "pad_right",
        [GLFW_GAMEPAD_BUTTON_DPAD_DOWN] = "pad_down",
        [GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = "pad_left",
    };
    GLFWgamepadstate pad = {0};
    bool found = false;
    for (int id = 0; id <= GLFW_JOYSTICK_LAST && !found; id++) found = glfwGetGamepadState(id, &pad);
    const bool had = self->has_pad;
    self->has_pad = found;
    if (!found && !had) return;

    /* GLFW's sticks point down, and its triggers rest at -1. */
    const pad_value axes[] = {{"pad_left_x", pad.axes[GLFW_GAMEPAD_AXIS_LEFT_X]},
                              {"pad_left_y", -pad.axes[GLFW_GAMEPAD_AXIS_LEFT_Y]},
                              {"pad_right_x", pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_X]},
                              {"pad_right_y", -pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_Y]},
                              {"pad_left_trigger", (pad.axes[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] + 1) / 2},
                              {"pad_right_trigger", (pad.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] + 1) / 2}};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        APPEND(&self->controls.pad, (pad_value){axes[i].name, found ? apply_dead_zone(axes[i].value) : 0});
    }
    for (size_t i = 0; i < COUNT_OF(buttons); i++) {
        if (buttons[i]) APPEND(&self->controls.pad, (pad_value){buttons[i], pad.buttons[i]});
    }
}

static const char *last_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason was given";
}

/* GLFW before 3.4 is built for X11 or for Wayland, and its own error does not say so. */
static const char *advice_on_wayland(void) {
    if (!getenv("WAYLAND_DISPLAY") || strstr(glfwGetVersionString(), "Wayland")) return "";
    return "\nThis GLFW cannot use Wayland: start Xwayland, or install one that can (Debian's is libglfw3-wayland).";
}

window *window_open(const char *title, picture_size size, bool exact) {
    if (!glfwInit()) {
        complain(
            "cannot open a window (%s).%s\nWith no display, \"wayberm shot\" and \"wayberm preview\" draw pictures "
            "with -o FILE.png, and \"check\" and \"export\" work too.",
            last_error(), advice_on_wayland());
        return NULL;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !exact);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Wayberm");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "wayberm");
#ifdef GLFW_WAYLAND_APP_ID /* From GLFW 3.4 on. */
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "wayberm");
#endif
    GLFWwindow *handle = glfwCreateWindow(size.width, size.height, title, NULL, NULL);
    if (!handle) {
        complain("a window needs OpenGL 4.5, which this display does not offer (%s).\n\"wayberm check\" and "
                 "\"wayberm export\" work without it.",
                 last_error());
        glfwTerminate();
        return NULL;
    }
    window *self = NEW(window);
    self->handle = handle;
    self->is_exact = exact;
    self->pixels_per_unit = 1;
    glfwSetWindowUserPointer(handle, self);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetCursorPosCallback(handle, on_pointer);
    glfwSetScrollCallback(handle, on_wheel);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    return self;
}

void window_close(window *self) {
    glfwTerminate();
    input_free(&self->controls);
    free(self);
}

wbm_gl_function window_gl_loader(const char *name) { return glfwGetProcAddress(name); }
void window_wake(void) { glfwPostEmptyEvent(); }

/* On Wayland a window's size is not in pixels, and how many it has to a unit is known only once it is on a display. */
static void keep_size_in_pixels(window *self) {
    int width = 0, height = 0, pixels = 0;
    float scale = 1;
    glfwGetWindowSize(self->handle, &width, &height);
    glfwGetFramebufferSize(self->handle, &pixels, NULL);
    if (pixels != width) glfwGetWindowContentScale(self->handle, &scale, NULL);
    if (scale == self->pixels_per_unit || !width || !height || glfwGetWindowMonitor(self->handle)) return;
    const double shrink = self->pixels_per_unit / scale;
    self->pixels_per_unit = scale;
    glfwSetWindowSize(self->handle, (int)ceil(width * shrink), (int)ceil(height * shrink));
}

const input *window_poll(window *self, double timeout) {
    input_begin_frame(&self->controls);
    if (timeout <= 0) {
        glfwPollEvents();
    } else if (isfinite(timeout)) {
        glfwWaitEventsTimeout(timeout);
    } else {
        glfwWaitEvents();
    }
    if (self->is_exact) keep_size_in_pixels(self);
    read_pad(self);
    return &self->controls;
}

bool window_should_close(const window *self) { return glfwWindowShouldClose(self->handle); }

picture_size window_size(const window *self) {
    int width = 0, height = 0;
    float scale = 1;
    if (!glfwGetWindowAttrib(self->handle, GLFW_ICONIFIED)) glfwGetFramebufferSize(self->handle, &width, &height);
    glfwGetWindowContentScale(self->handle, &scale, NULL);
    return (picture_size){width < WBM_MAX_FRAME_SIZE ? width : WBM_MAX_FRAME_SIZE,
                          height < WBM_MAX_FRAME_SIZE ? height : WBM_MAX_FRAME_SIZE, fmaxf(scale, 1)};
}

void window_present(window *self) { glfwSwapBuffers(self->handle); }

void window_toggle_full_screen(window *self) {
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (glfwGetWindowMonitor(self->handle)) {
        glfwSetWindowMonitor(self->handle, NULL, self->x, self->y, self->width, self->height, GLFW_DONT_CARE);
    } else if (mode) {
        glfwGetWindowPos(self->handle, &self->x, &self->y);
        glfwGetWindowSize(self->handle, &self->width, &self->height);
        glfwSetWindowMonitor(self->handle, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    }
}
