/* Paths, files and waiting, in one form for every operating system. Any thread.
 *
 * A path is UTF-8, and "/" separates its parts everywhere. On Windows so does "\", a path may start with a drive or a
 * server, and the case of its letters does not count. */
#ifndef WAYBERM_SYSTEM_H
#define WAYBERM_SYSTEM_H

#include "wayberm/context.h"
#include "wayberm/disk.h"

WBM_BEGIN_DECLS

/* Paths as text. These never look at the disk. */

/** The last part of a path, which may be "". What lies before it is the folder, with its final separator. */
WBM_API const char *wbm_path_name(const char *path);

/** Whether a path has a root of its own, such as "/", "C:" or "res://", and so cannot follow a folder. */
WBM_API bool wbm_path_is_absolute(const char *path);

/** What goes between a folder and a name in it: "/", or "" where the folder is "" or has its separator already. */
WBM_API const char *wbm_path_separator(const char *folder);

/** What is left of `path` below `folder`: "" if the two are the same, and NULL if it lies outside. Both must be
 * resolved, as by wbm_disk_resolve or wbm_context_resolve_path. */
WBM_API const char *wbm_path_below(const char *path, const char *folder);

/** The bytes that the name of a server takes at the start of a path, as "//server/" on Windows. 0 for a local path. */
WBM_API size_t wbm_path_server_length(const char *path);

/* Files on disk. */

typedef enum wbm_disk_kind { WBM_DISK_NOTHING, WBM_DISK_FILE, WBM_DISK_FOLDER, WBM_DISK_DEVICE } wbm_disk_kind;

typedef struct wbm_disk_info {
    wbm_disk_kind kind;
    uint64_t size;
    uint64_t identity; /**< Another once a file has been replaced, where the file system can tell. */
    int64_t modified;  /**< The date of the content, which a program may set. As wbm_disk_now has it. */
    int64_t changed;   /**< When anything of the file last changed. */
} wbm_disk_info;

/** Follows links, and is never in the way of a program that writes the file. All is zero after a failure. */
WBM_API wbm_disk_info wbm_disk_inspect(const char *path, wbm_error *error);

/** Nanoseconds since 1970 on the clock that stamps files. A stamp may lag it by some milliseconds. */
WBM_API int64_t wbm_disk_now(void);

/** Replaces a file whole or not at all, even if the program is killed. A link is followed. */
WBM_API wbm_status wbm_disk_write(const char *path, const void *bytes, size_t size, wbm_error *error);

/** The same, provided that the file still holds `expected`; if not, it gives WBM_ERROR_DENIED. The two are compared
 * once the new bytes are on the disk, just before they take the file's name. */
WBM_API wbm_status wbm_disk_replace(const char *path, wbm_file expected, wbm_file replacement, wbm_error *error);

/** Whether a file holds just these bytes. */
WBM_API bool wbm_disk_holds(const char *path, wbm_file expected);

/** Writes a file only if nothing has its name yet. A failure leaves none. */
WBM_API wbm_status wbm_disk_create(const char *path, const void *bytes, size_t size, wbm_error *error);

/** A file that is gone already is no failure. */
WBM_API wbm_status wbm_disk_remove(const char *path, wbm_error *error);

/** Makes each missing folder on the way to a file. Private ones are for the user alone. */
WBM_API wbm_status wbm_disk_make_folders_for(const char *path, bool are_private, wbm_error *error);

/** Where the user's programs keep their data: XDG_DATA_HOME, or APPDATA on Windows. False for a user with none. */
WBM_API bool wbm_disk_user_data_folder(char path[WBM_MAX_PATH]);

/* Waiting. */

/** An auto-reset event: one thread waits for it, and any may signal it. A signal is kept until a wait takes it. */
typedef struct wbm_event wbm_event;

/** NULL if there is no memory. `allocator` may be NULL, for malloc. */
WBM_API wbm_event *wbm_event_create(const wbm_allocator *allocator);
WBM_API void wbm_event_destroy(wbm_event *event);
WBM_API void wbm_event_signal(wbm_event *event);
/** False if `seconds` went by first, on the clock of wbm_clock_now. They may be infinite. */
WBM_API bool wbm_event_wait(wbm_event *event, double seconds);

WBM_END_DECLS
#endif
