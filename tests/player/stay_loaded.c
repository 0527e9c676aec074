/* Preloaded into the command under test. Mesa never frees some of its tables, and LeakSanitizer finds them still in
 * reach only if GLFW has not unloaded it. */
#include <dlfcn.h>

int dlclose(void *handle) {
    (void)handle;
    return 0;
}
