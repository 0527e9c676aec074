/* Builds a cell's far piece: one mesh for all its roads, with the instances and the lights that are still seen. */
#include "base/error.h"
#include "base/hash.h"
#include "world/far/builder.h"
#include "world/far/far.h"
#include "world/far/reach.h"

/* A piece keeps the largest so many. */
enum { MOST_INSTANCES = 16384 };

/* The side of a square with half its surface, which is about how much of it one sees from any side. */
static double size_of_model(wbm_far_builder *builder, wbm_model model) {
    double *size = wbm_map_get(&builder->model_sizes, model.id);
    if (size) return *size;
    const wbm_registry *registry = builder->line.snapshot->context->registry;
    const wbm_mesh_data *mesh = wbm_mesh_get(registry, wbm_model_get(registry, model)->mesh);
    double area = 0;
    for (size_t i = 0; mesh && i + 2 < mesh->index_count; i += 3) {
        wbm_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) corners[k] = wbm_from_floats(mesh->vertices[mesh->indices[i + k]].position);
        area += wbm_length(wbm_cross(wbm_sub(corners[1], corners[0]), wbm_sub(corners[2], corners[0]))) / 2;
    }
    size = wbm_arena_copy(builder->arena, &(double){sqrt(area / 2)}, 1, sizeof *size);
    wbm_arena_require(builder->arena, wbm_map_put(&builder->model_sizes, builder->arena->allocator, model.id, size));
    return *size;
}

bool wbm_far_sees_model(wbm_far_builder *builder, wbm_model model, double scale) {
    return size_of_model(builder, model) * scale >= builder->pixel;
}

/* By how much it stretches a surface, as a length. */
static double scale_of(const wbm_transform *transform) {
    const double x = wbm_length(transform->x), y = wbm_length(transform->y), z = wbm_length(transform->z);
    return sqrt((x * y + y * z + z * x) / 3);
}

static void add_light(wbm_far_builder *builder, wbm_light light, double count) {
    light.intensity *= count;
    WBM_APPEND(builder->arena, &builder->lights, light);
}

void wbm_far_add_copy(wbm_far_builder *builder, wbm_instance copy, const wbm_light *light, double count) {
    if (!wbm_far_cell_holds(builder->cell, copy.transform.position)) return;
    if (light) add_light(builder, *light, count);
    if (!copy.model.id) return;
    const double size = size_of_model(builder, copy.model) * scale_of(&copy.transform);
    if (size >= builder->pixel) {
        WBM_APPEND(builder->arena, &builder->instances, (wbm_far_instance){copy, size});
        return;
    }
    const wbm_model_data *model = wbm_model_get(builder->line.snapshot->context->registry, copy.model);
    for (size_t i = 0; i < model->light_count; i++)
        add_light(builder, wbm_light_place(&model->lights[i], &copy.transform), count);
}

/* Those of about one size are in no order of place, so that leaving some out thins them evenly. */
static int compare_instances(const void *first, const void *second) {
    const wbm_far_instance *a = first, *b = second;
    int octaves[2];
    frexp(a->size, &octaves[0]);
    frexp(b->size, &octaves[1]);
    if (octaves[0] != octaves[1]) return WBM_COMPARE(octaves[1], octaves[0]);
    const wbm_transform *p = &a->instance.transform, *q = &b->instance.transform;
    return WBM_COMPARE(wbm_hash_bytes(wbm_hash_double(0, a->size), p, sizeof *p),
                       wbm_hash_bytes(wbm_hash_double(0, b->size), q, sizeof *q));
}

static const wbm_instance *list_instances(wbm_far_builder *builder, size_t *count) {
    *count = builder->instances.count;
    if (*count > MOST_INSTANCES) {
        wbm_sort(builder->instances.items, *count, sizeof(wbm_far_instance), compare_instances);
        *count = MOST_INSTANCES;
    }
    wbm_instance *instances = wbm_arena_alloc(builder->arena, *count, sizeof *instances);
    for (size_t i = 0; i < *count; i++) instances[i] = builder->instances.items[i].instance;
    return instances;
}

typedef struct piece_job {
    wbm_far_builder builder;
    wbm_mesh mesh;
    wbm_bound_piece *piece;
} piece_job;

static wbm_status build(void *user, wbm_error *error) {
    piece_job *job = user;
    wbm_far_builder *builder = &job->builder;
    const wbm_snapshot *snapshot = builder->line.snapshot;
    const wbm_far_runs runs =
        wbm_far_runs_in(builder->arena, snapshot, wbm_area_grown(builder->cell, WBM_FAR_PIECE_REACH), 1);
    for (size_t i = 0; i < runs.count; i++) {
        WBM_TRY(wbm_far_line_lay(&builder->line, runs.items[i], error));
        wbm_far_find_gaps(builder);
        wbm_far_sweep(builder);
        wbm_far_add_blocks(builder);
        wbm_far_add_repeats(builder);
    }
    WBM_TRY(wbm_far_add_placed_models(builder, error));

    wbm_piece desc = {.name = "far roads", .lights = builder->lights.items, .light_count = builder->lights.count};
    desc.instances = list_instances(builder, &desc.instance_count);
    WBM_TRY(wbm_far_mesh_finish(&builder->mesh, snapshot->context->registry, &job->mesh, &desc.materials,
                                &desc.material_count, error));
    desc.mesh = job->mesh;
    if (!desc.mesh.id && !desc.instance_count && !desc.light_count) return WBM_OK;
    return wbm_piece_create(snapshot->context, &desc, &job->piece, error);
}

wbm_status wbm_far_visit_pieces(const wbm_snapshot *snapshot, wbm_tile_place cell,
                                bool (*visit)(void *user, const wbm_bound_piece *piece), void *user, wbm_error *error) {
    WBM_TRY(wbm_check_range(cell.level, 0, WBM_MAX_FAR_LEVEL, "level", error));
    wbm_arena arena = {.allocator = snapshot->context->allocator};
    const wbm_area area = wbm_far_cell_area(cell);
    const double pixel = (area.x1 - area.x0) / WBM_FAR_PIXELS_PER_CELL;
    piece_job job = {
        {{snapshot, &arena, pixel <= WBM_FAR_OVERPASS_PIXEL}, &arena, area, pixel, wbm_far_mesh_make(&arena, area)}};
    const wbm_status status = wbm_arena_run(&arena, build, &job, error);
    wbm_map_free(&job.builder.sections, arena.allocator);
    wbm_map_free(&job.builder.model_sizes, arena.allocator);
    wbm_arena_free(&arena);
    if (job.mesh.id) wbm_resource_release(snapshot->context->registry, job.mesh.id);
    if (job.piece) visit(user, job.piece);
    wbm_drop(job.piece);
    return status;
}
