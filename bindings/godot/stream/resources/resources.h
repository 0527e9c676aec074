/* Godot's copies of the registry's meshes, tiles, textures, materials and models.
 *
 * A copy is made when it is first needed, and freed when the registry's sweep tells of its original. The streaming
 * thread has claimed the sweep, and it only records that: the main thread does the freeing. */
#pragma once

#include "stream/groups.h"
#include "stream/resources/shaders.h"

typedef struct resource_cache {
    recorder *to;
    shader_set *shaders;
    table entries; /* By the resource's id. */
} resource_cache;

typedef struct resource_entry {
    group copies;
    LIST(uint64_t) keys; /* One for each of its handles, which tells the copies of one resource apart. */
    void *details;       /* Its maker's. Freed with it. */
} resource_entry;

/* On the thread that is to sweep. */
wbm_status resources_open(resource_cache *cache, recorder *to, shader_set *shaders, wbm_error *error);
/* Frees the copies of what others still hold, too. */
void resources_close(resource_cache *cache);

/* An empty one, if there was none. The caller holds a count on the resource. */
resource_entry *resource_entry_of(resource_cache *cache, uint64_t id);
/* NULL if there is none. */
handle *resource_copy(const resource_entry *entry, uint64_t key);
/* Gives the handle back. */
handle *resource_add_copy(resource_entry *entry, uint64_t key, handle *copy);
