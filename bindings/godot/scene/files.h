/* The core's files, read through Godot, so that `res://` works in an exported game; and the watch on those files. Any
 * thread. */
#pragma once

#include "support/containers.h"
#include "wayberm/context.h"

#include <pthread.h>

typedef struct file_watch {
    pthread_mutex_t lock;
    table files; /* By a hash of the path. */
} file_watch;

void file_watch_open(file_watch *watch);
void file_watch_close(file_watch *watch);

/* Each file or folder that it is asked for is watched from then on, also one that is not there. */
wbm_file_reader file_watch_reader(file_watch *watch);

/* Whether any has changed on disk since it was first read, or since the last call. */
bool file_watch_has_changed(file_watch *watch);
void file_watch_forget(file_watch *watch);
