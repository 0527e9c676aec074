/* The context: the allocator, log, file reader, workers, registry and caches that worlds share. */
#ifndef WAYBERM_CONTEXT_H
#define WAYBERM_CONTEXT_H

#include "wayberm/disk.h"

WBM_BEGIN_DECLS

#define WBM_MAX_WORKERS 256
/** As `workers`: start no thread, and do all work on the threads that ask for its results. */
#define WBM_NO_WORKERS (-1)

typedef struct wbm_context wbm_context;
typedef struct wbm_registry wbm_registry;

/** Acts as realloc, and frees when `size` is 0. Called from any thread, until the registry's last count is gone. */
typedef struct wbm_allocator {
    void *(*reallocate)(void *user, void *memory, size_t size);
    void *user;
} wbm_allocator;

typedef enum wbm_log_level { WBM_LOG_INFO, WBM_LOG_WARNING, WBM_LOG_ERROR } wbm_log_level;

/** Called from any thread, with one line in which control characters are escaped. Without one, the core is silent. */
typedef struct wbm_log {
    void (*write)(void *user, wbm_log_level level, const char *message);
    void *user;
} wbm_log;

/** A file that is open for reading. */
typedef struct wbm_stream {
    /** Reads up to `*size` bytes and sets `*size` to how many it read: 0 at the end. */
    wbm_status (*read)(void *handle, void *buffer, size_t *size, wbm_error *error);
    void (*close)(void *handle);
    void *handle;
    uint64_t size; /**< Of the whole file, in bytes. */
} wbm_stream;

/** Gets the name of one thing in a folder. A failure ends the listing, and is its result. */
typedef wbm_status wbm_folder_visitor(void *user, const char *name, wbm_error *error);

/** Every file that the engine reads is opened here, on the thread that asked for it. Paths are UTF-8. */
typedef struct wbm_file_reader {
    wbm_status (*open)(void *user, const char *path, wbm_stream *stream, wbm_error *error);
    void *user;
    /** As wbm_disk_visit_folder. It must fail for what is no folder. Default: the disk's folders. */
    wbm_status (*list)(void *user, const char *path, wbm_folder_visitor *visit, void *visit_user, wbm_error *error);
    /** As wbm_disk_resolve, for files that have links: the sandbox judges a path by this. Default: the disk's, or with
     * `list` set, the path's text alone. `open` and `list` then get paths with no "." or ".." but at the start. */
    wbm_status (*resolve)(void *user, const char *path, char resolved[WBM_MAX_PATH], wbm_error *error);
} wbm_file_reader;

/** The host's own threads. `submit` has one of them call `run(task)` once, soon, and never calls it itself. */
typedef struct wbm_job_system {
    void (*submit)(void *user, void (*run)(void *task), void *task);
    void *user;
} wbm_job_system;

/** Calls `call` with all signals blocked but those that a fault raises, such as SIGSEGV. A thread that it starts
 * inherits that, and so never takes a signal that the host waits for. The libraries start each of their own threads
 * this way. */
WBM_API void wbm_with_signals_blocked(void (*call)(void *user), void *user);

/** Every instruction set gives the same bits. The baseline is SSE2 on x86-64 and NEON on Arm. */
typedef enum wbm_simd { WBM_SIMD_BEST, WBM_SIMD_BASELINE, WBM_SIMD_AVX2, WBM_SIMD_AVX512 } wbm_simd;

typedef struct wbm_context_desc {
    wbm_allocator allocator;
    wbm_log log;
    wbm_file_reader reader;
    wbm_job_system jobs;
    int workers;           /**< How many threads work at once. Default: one per core. */
    wbm_simd simd;         /**< The widest set to use; one that the CPU lacks gives the widest that it has. */
    size_t terrain_budget; /**< Bytes of cached terrain. Default: 256 MB. */
    size_t road_budget;    /**< Bytes of cached roads, structures and props. Default: 256 MB. */
} wbm_context_desc;

/** `desc` may be NULL. Two contexts share nothing. */
WBM_API wbm_status wbm_context_create(const wbm_context_desc *desc, wbm_context **context, wbm_error *error);

/** Call once its worlds, snapshots and renderers are gone. If nobody else holds the registry, logs what leaked. */
WBM_API void wbm_context_destroy(wbm_context *context);

/** Borrowed from the context. Any thread, as are the getters below. */
WBM_API wbm_registry *wbm_context_registry(const wbm_context *context);
WBM_API const wbm_allocator *wbm_context_allocator(const wbm_context *context);
WBM_API int wbm_context_workers(const wbm_context *context);
WBM_API wbm_simd wbm_context_simd(const wbm_context *context);
WBM_API const char *wbm_simd_name(wbm_simd simd);

/** Hands a message to the context's log. Any thread. */
WBM_API void wbm_context_log(const wbm_context *context, wbm_log_level level, const char *message);

/** The reader of regular files and folders on disk, for a host's own reader to call on. */
WBM_API wbm_file_reader wbm_disk_reader(void);

/** A whole file. A zero byte follows its `size` bytes. */
typedef struct wbm_file {
    char *bytes;
    size_t size;
} wbm_file;

/** Opens a file through the context's reader; the caller closes the stream. Any thread. */
WBM_API wbm_status wbm_context_open_file(wbm_context *context, const char *path, wbm_stream *stream, wbm_error *error);

/** As the calls of wayberm/disk.h, through the context's reader. Any thread. */
WBM_API bool wbm_context_is_folder(wbm_context *context, const char *path);
WBM_API wbm_status wbm_context_visit_folder(wbm_context *context, const char *path, wbm_folder_visitor *visit,
                                            void *user, wbm_error *error);
WBM_API wbm_status wbm_context_resolve_path(wbm_context *context, const char *path, char resolved[WBM_MAX_PATH],
                                            wbm_error *error);
/** Whether the host brought no reader of its own. Any thread. */
WBM_API bool wbm_context_reads_disk(const wbm_context *context);

/** Reads a whole file of at most `limit` bytes, which the caller gives to wbm_context_free_file. Any thread. */
WBM_API wbm_status wbm_context_read_file(wbm_context *context, const char *path, size_t limit, wbm_file *file,
                                         wbm_error *error);
WBM_API void wbm_context_free_file(wbm_context *context, wbm_file *file);

WBM_END_DECLS
#endif
