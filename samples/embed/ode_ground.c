/* Streams by mark and sweep. An update asks the snapshot for the tiles and pieces of an area, keeps those that the
 * space has already, adds the new ones, and drops the rest. A tile or a piece that an edit did not reach keeps its id,
 * so one pass follows both the body and the edits. */
#include "ode_ground.h"

#include "check.h"

#include <math.h>

/* How far the place may move between updates, in metres. */
#define SLACK 16.0

/* ODE reads a mesh's arrays where they lie, so they live as long as its geom. */
typedef struct triangles {
    struct triangles *next;
    dTriMeshDataID data;
    double (*points)[3];
    dTriIndex *corners;
    int point_count, corner_count;
} triangles;

struct ode_patch {
    ode_patch *next;
    bool is_wanted;
    /* Its own space, so that one test of its box skips all its geoms. */
    dSpaceID space;
    triangles *meshes;

    uint64_t key;  /* A piece's serial, or what key_of_tile gives. */
    wbm_tile tile; /* Null for a piece. The count on it keeps its id from changing. */
};

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) exit(EXIT_FAILURE);
    return memory;
}

static triangles *begin_triangles(ode_patch *patch, size_t point_count, size_t corner_limit) {
    triangles *mesh = allocate(1, sizeof *mesh);
    *mesh = (triangles){.next = patch->meshes,
                        .points = allocate(point_count, sizeof *mesh->points),
                        .corners = allocate(corner_limit, sizeof *mesh->corners),
                        .point_count = (int)point_count};
    return patch->meshes = mesh;
}

/* The points are from `origin`, since ODE's trees of triangles are in floats. */
static void end_triangles(ode_patch *patch, triangles *mesh, wbm_vec3 origin) {
    if (!mesh->corner_count) return;
    mesh->data = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildDouble(mesh->data, mesh->points, sizeof *mesh->points, mesh->point_count, mesh->corners,
                                mesh->corner_count, 3 * sizeof *mesh->corners);
    dGeomSetPosition(dCreateTriMesh(patch->space, mesh->data, NULL, NULL, NULL), origin.x, origin.y, origin.z);
}

static bool is_reflected(const wbm_transform *t) {
    return t->x.x * (t->y.y * t->z.z - t->y.z * t->z.y) - t->x.y * (t->y.x * t->z.z - t->y.z * t->z.x) +
               t->x.z * (t->y.x * t->z.y - t->y.y * t->z.x) <
           0;
}

static void add_triangle(triangles *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->corners[mesh->corner_count++] = a;
    mesh->corners[mesh->corner_count++] = b;
    mesh->corners[mesh->corner_count++] = c;
}

/* ODE cannot scale or reflect a geom, so the transform's axes go into the points. */
static void add_mesh(ode_patch *patch, const wbm_mesh_data *source, const wbm_transform *t) {
    triangles *mesh = begin_triangles(patch, source->vertex_count, 2 * source->index_count);
    for (size_t i = 0; i < source->vertex_count; i++) {
        const float *p = source->vertices[i].position;
        mesh->points[i][0] = t->x.x * p[0] + t->y.x * p[1] + t->z.x * p[2];
        mesh->points[i][1] = t->x.y * p[0] + t->y.y * p[1] + t->z.y * p[2];
        mesh->points[i][2] = t->x.z * p[0] + t->y.z * p[1] + t->z.z * p[2];
    }
    const bool reflected = is_reflected(t);
    for (const wbm_mesh_part *part = source->parts; part < source->parts + source->part_count; part++) {
        /* Paint floats just above the road, and would be a step in it. */
        if (part->kind == WBM_MESH_MARKING) continue;
        /* ODE's triangles have one side, and a guard rail has two. */
        const bool is_sheet = part->kind == WBM_MESH_SHEET;
        for (uint32_t i = 0; i < part->index_count; i += 3) {
            const uint32_t *corner = &source->indices[part->first_index + i];
            if (is_sheet || !reflected) add_triangle(mesh, corner[0], corner[1], corner[2]);
            if (is_sheet || reflected) add_triangle(mesh, corner[0], corner[2], corner[1]);
        }
    }
    end_triangles(patch, mesh, t->position);
}

/* A game with thousands of copies in reach would keep each model's mesh, and not make it again. */
static void add_copy(ode_patch *patch, wbm_registry *registry, wbm_model model, wbm_transform transform) {
    wbm_mesh mesh;
    CHECK(wbm_model_make_collision_mesh(registry, model, &mesh, &error));
    if (mesh.id) add_mesh(patch, wbm_mesh_get(registry, mesh), &transform);
    wbm_resource_release(registry, mesh.id);
}

/* A heightfield would be quicker to make. But ODE's has no holes, and is solid all the way down, so it throws a body in
 * a tunnel up onto the hill. */
static void add_tile(ode_patch *patch, const wbm_tile_data *tile) {
    triangles *mesh = begin_triangles(patch, WBM_TILE_VERTICES, WBM_TILE_INDICES);
    for (int b = 0, i = 0; b < WBM_TILE_SIDE; b++) {
        for (int a = 0; a < WBM_TILE_SIDE; a++, i++) {
            mesh->points[i][0] = a * tile->spacing;
            mesh->points[i][1] = tile->heights[i];
            mesh->points[i][2] = b * tile->spacing;
        }
    }
    uint16_t grid[WBM_TILE_INDICES];
    wbm_tile_indices(grid);
    for (int i = 0; i < WBM_TILE_INDICES; i += 3) {
        if (!tile->holes || !tile->holes[i / 6]) add_triangle(mesh, grid[i], grid[i + 1], grid[i + 2]);
    }
    end_triangles(patch, mesh, (wbm_vec3){tile->origin.x, 0, tile->origin.z});
}

static wbm_registry *registry_of(const ode_ground *ground) {
    return wbm_context_registry(wbm_snapshot_context(ground->snapshot));
}

/* Marks that patch, and gives NULL. If there is none, it gives a new one to fill. */
static ode_patch *keep_or_add(ode_ground *ground, uint64_t key, wbm_tile tile) {
    for (ode_patch *patch = ground->patches; patch; patch = patch->next) {
        if (patch->key != key || patch->tile.id != tile.id) continue;
        patch->is_wanted = true;
        return NULL;
    }
    ode_patch *patch = allocate(1, sizeof *patch);
    *patch = (ode_patch){.next = ground->patches, .is_wanted = true, .key = key, .tile = tile};
    patch->space = dSimpleSpaceCreate(ground->space);
    ground->patch_count++;
    ground->made++;
    return ground->patches = patch;
}

static bool want_piece(void *user, const wbm_piece *piece) {
    ode_patch *patch = keep_or_add(user, piece->serial, (wbm_tile){0});
    if (!patch) return true;
    wbm_registry *registry = registry_of(user);
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, piece->mesh);
    if (mesh) add_mesh(patch, mesh, &(wbm_transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, mesh->origin});
    for (size_t i = 0; i < piece->instance_count; i++)
        add_copy(patch, registry, piece->instances[i].model, piece->instances[i].transform);
    return true;
}

/* Its scatter is part of it, and so are the models that the scatter's slots stand for. */
static uint64_t key_of_tile(const wbm_registry *registry, wbm_tile tile, const wbm_terrain_palette *palette) {
    uint64_t key = tile.id;
    for (size_t i = 0; i < palette->model_count; i++)
        key = 31 * key + wbm_model_get(registry, palette->models[i].model)->hash;
    return key;
}

static void want_tile(ode_ground *ground, wbm_tile_place place, const wbm_terrain_palette *palette) {
    wbm_registry *registry = registry_of(ground);
    wbm_tile tile;
    CHECK(wbm_snapshot_tile(ground->snapshot, place, &tile, &error));
    ode_patch *patch = keep_or_add(ground, key_of_tile(registry, tile, palette), tile);
    if (!patch) {
        wbm_resource_release(registry, tile.id);
        return;
    }
    const wbm_tile_data *data = wbm_tile_get(registry, tile);
    add_tile(patch, data);
    for (size_t i = 0; i < data->copy_count; i++) {
        const wbm_tile_copy *copy = &data->copies[i];
        add_copy(patch, registry, palette->models[copy->slot].model, wbm_tile_copy_transform(data, copy));
    }
}

static void want_terrain(ode_ground *ground) {
    const wbm_terrain_palette palette = wbm_snapshot_palette(ground->snapshot);
    if (palette.cell == 0) return;
    const double width = WBM_TILE_CELLS * palette.cell;
    const wbm_area area = ground->area;
    for (int32_t j = (int32_t)floor(area.z0 / width); j * width < area.z1; j++) {
        for (int32_t i = (int32_t)floor(area.x0 / width); i * width < area.x1; i++)
            want_tile(ground, (wbm_tile_place){0, i, j}, &palette);
    }
}

static void destroy_patch(ode_patch *patch, wbm_registry *registry) {
    dSpaceDestroy(patch->space);
    for (triangles *mesh = patch->meshes, *next; mesh; mesh = next) {
        next = mesh->next;
        if (mesh->data) dGeomTriMeshDataDestroy(mesh->data);
        free(mesh->points);
        free(mesh->corners);
        free(mesh);
    }
    wbm_resource_release(registry, patch->tile.id);
    free(patch);
}

/* Also clears the marks, for the next update. */
static void drop_unwanted(ode_ground *ground) {
    for (ode_patch **link = &ground->patches; *link;) {
        ode_patch *patch = *link;
        if (patch->is_wanted) {
            patch->is_wanted = false;
            link = &patch->next;
        } else {
            *link = patch->next;
            destroy_patch(patch, registry_of(ground));
            ground->patch_count--;
        }
    }
    wbm_registry_sweep(registry_of(ground));
}

void ode_ground_follow(ode_ground *ground, wbm_snapshot *snapshot, wbm_xz place, double reach) {
    const wbm_area held = ground->area;
    if (snapshot == ground->snapshot && place.x - reach >= held.x0 && place.x + reach <= held.x1 &&
        place.z - reach >= held.z0 && place.z + reach <= held.z1)
        return;

    wbm_snapshot_retain(snapshot);
    if (ground->snapshot) wbm_snapshot_release(ground->snapshot);
    ground->snapshot = snapshot;
    const double half = reach + SLACK;
    ground->area = (wbm_area){place.x - half, place.z - half, place.x + half, place.z + half};
    want_terrain(ground);
    CHECK(wbm_snapshot_visit_pieces_in(snapshot, ground->area, want_piece, ground, &error));
    drop_unwanted(ground);
}

void ode_ground_clear(ode_ground *ground) {
    if (!ground->snapshot) return;
    drop_unwanted(ground);
    wbm_snapshot_release(ground->snapshot);
    *ground = (ode_ground){ground->space};
}
