#define _GNU_SOURCE /* NOLINT: for dl_iterate_phdr. */
#include "support/drivers.h"

#ifdef __linux__
#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

static int keep_loaded(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size, (void)user;
    (void)dlopen(library->dlpi_name, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    return 0;
}
#endif

void keep_libraries_loaded(void) {
#ifdef __linux__
    dl_iterate_phdr(keep_loaded, NULL);
#endif
}
