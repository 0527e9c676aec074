/* Files that take their name only once they are whole, on POSIX. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the C library's own switch, for O_TMPFILE */

#include "base/files/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_DRAFT_NAMES = 10000, LINK_PATH_SIZE = 40 };

static bool join(char joined[WBM_MAX_PATH], const char *beside, const char *name) {
    if (snprintf(joined, WBM_MAX_PATH, "%.*s%s", (int)(wbm_path_name(beside) - beside), beside, name) < WBM_MAX_PATH)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static bool follow_links(const char *path, char target[WBM_MAX_PATH]) {
    if (!join(target, "", path)) return false;
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[WBM_MAX_PATH], next[WBM_MAX_PATH];
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return true;
        link[length] = '\0';
        if (!join(next, link[0] == '/' ? "" : target, link)) return false;
        memcpy(target, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

static void link_path(char path[LINK_PATH_SIZE], int descriptor) {
    snprintf(path, LINK_PATH_SIZE, "/proc/self/fd/%d", descriptor);
}

/* Gives an unused name beside the target to the nameless file `descriptor`, or to a new file if that is negative. */
static int name_draft(const char *target, int descriptor, char draft[WBM_MAX_PATH]) {
    char name[64], source[LINK_PATH_SIZE];
    link_path(source, descriptor);
    for (int i = 0; i < MAX_DRAFT_NAMES; i++) {
        snprintf(name, sizeof name, ".wayberm-%ld-%d.part", (long)getpid(), i);
        if (!join(draft, target, name)) break;
        const int result = descriptor < 0 ? open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                                          : linkat(AT_FDCWD, source, AT_FDCWD, draft, AT_SYMLINK_FOLLOW);
        if (result >= 0) return result;
        if (errno != EEXIST) break;
    }
    draft[0] = '\0';
    return -1;
}

/* Nameless where the system allows it, so that not even a kill leaves anything behind. */
static int open_draft(const char *target, char draft[WBM_MAX_PATH]) {
#ifdef O_TMPFILE
    const int descriptor = join(draft, target, ".") ? open(draft, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666) : -1;
    draft[0] = '\0';
    if (descriptor >= 0) {
        char source[LINK_PATH_SIZE];
        link_path(source, descriptor);
        if (access(source, F_OK) == 0) return descriptor;
        close(descriptor);
    }
#endif
    return name_draft(target, -1, draft);
}

static FILE *stream_of(int descriptor, const char *mode) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!stream && descriptor >= 0) close(descriptor);
    return stream;
}

FILE *wbm_draft_open(wbm_output *output) {
    struct stat old;
    const bool exists = stat(output->path, &old) == 0;
    if (!exists && (errno != ENOENT || !output->path[0])) return NULL;
    output->direct = exists && !S_ISREG(old.st_mode);
    if (output->direct) return stream_of(open(output->path, O_WRONLY | O_CLOEXEC), "wb");
    if ((exists && access(output->path, W_OK) != 0) || !follow_links(output->path, output->target)) return NULL;

    const int descriptor = open_draft(output->target, output->draft);
    /* Some file systems have no modes, and the file is no worse for it. */
    if (descriptor >= 0 && exists) (void)fchmod(descriptor, old.st_mode & 0777);
    return stream_of(descriptor, "wb");
}

bool wbm_draft_sync(const wbm_output *output) { return fsync(fileno(output->stream)) == 0 || errno == EINVAL; }

bool wbm_draft_publish(wbm_output *output) {
    const int descriptor = fileno(output->stream);
    if (!output->draft[0] && name_draft(output->target, descriptor, output->draft) < 0) return false;
    return rename(output->draft, output->target) == 0;
}

void wbm_draft_remove(const wbm_output *output) { unlink(output->draft); }

FILE *wbm_draft_scratch(const wbm_output *output) {
    if (output->direct) return tmpfile();
    char name[WBM_MAX_PATH] = "";
    FILE *scratch = stream_of(open_draft(output->target, name), "w+b");
    if (scratch && name[0]) unlink(name);
    return scratch;
}
