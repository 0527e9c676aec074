#include "support/far.h"

#include <stdlib.h>

#define PUSH(array, ...)                                                                                               \
    do {                                                                                                               \
        const wbm_allocator allocator = wbm_default_allocator();                                                       \
        if (!WBM_PUSH(&allocator, array, __VA_ARGS__)) abort();                                                        \
    } while (0)

typedef struct showing {
    const wbm_registry *registry;
    shown *into;
} showing;

static bool show_piece(void *user, const wbm_piece *piece) {
    const showing *work = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(work->registry, piece->mesh);
    for (size_t n = 0; mesh && n < mesh->part_count; n++) {
        const wbm_mesh_part *part = &mesh->parts[n];
        for (const uint32_t *index = mesh->indices + part->first_index, *end = index + part->index_count; index < end;
             index += 3) {
            shown_triangle made = {.kind = part->kind,
                                   piece->materials[part->slot],
                                   piece->materials[part->blend_slot],
                                   mesh->vertices[*index].blend};
            for (int k = 0; k < 3; k++)
                made.corners[k] = wbm_add(mesh->origin, wbm_from_floats(mesh->vertices[index[k]].position));
            const wbm_vec3 *p = made.corners, face = wbm_cross(wbm_sub(p[1], p[0]), wbm_sub(p[2], p[0]));
            made.is_inside_out = wbm_dot(face, wbm_from_floats(mesh->vertices[*index].normal)) < 0;
            PUSH(&work->into->triangles, made);
        }
    }
    for (size_t i = 0; i < piece->instance_count; i++) PUSH(&work->into->instances, piece->instances[i]);
    for (size_t i = 0; i < piece->light_count; i++) PUSH(&work->into->lights, piece->lights[i]);
    return true;
}

static bool show_bound_piece(void *user, const wbm_bound_piece *piece) { return show_piece(user, &piece->piece); }

void show_far_cell(country *land, wbm_tile_place cell, shown *into) {
    assert_ok(
        wbm_far_visit_pieces(country_commit(land), cell, show_bound_piece, &(showing){land->registry, into}, &error));
}

void show_far(country *land, int level, wbm_area area, shown *into) {
    const double width = WBM_FAR_CELL * (1 << level);
    for (int32_t j = (int32_t)floor(area.z0 / width); j * width < area.z1; j++) {
        for (int32_t i = (int32_t)floor(area.x0 / width); i * width < area.x1; i++)
            show_far_cell(land, (wbm_tile_place){level, i, j}, into);
    }
}

void show_finished(country *land, shown *into) {
    assert_ok(wbm_snapshot_visit_pieces_in(country_commit(land), (wbm_area){-2048, -2048, 2048, 2048}, show_piece,
                                           &(showing){land->registry, into}, &error));
}

void shown_free(shown *all) {
    const wbm_allocator allocator = wbm_default_allocator();
    WBM_ARRAY_FREE(&allocator, &all->triangles);
    WBM_ARRAY_FREE(&allocator, &all->instances);
    WBM_ARRAY_FREE(&allocator, &all->lights);
}

/* Counter-clockwise from above is positive. */
static double twice_area(wbm_xz a, wbm_xz b, wbm_xz c) { return wbm_xz_cross(wbm_xz_sub(c, a), wbm_xz_sub(b, a)); }

const shown_triangle *shown_ground_at(const shown *all, wbm_xz place, double *height) {
    const shown_triangle *top = NULL;
    *height = -INFINITY;
    for (size_t i = 0; i < all->triangles.count; i++) {
        const shown_triangle *triangle = &all->triangles.items[i];
        if (triangle->kind != WBM_MESH_SURFACE) continue;
        double y = 0, sum = 0;
        int k = 0;
        for (; k < 3; k++) {
            const double share =
                twice_area(place, wbm_xz_of(triangle->corners[(k + 1) % 3]), wbm_xz_of(triangle->corners[(k + 2) % 3]));
            if (share < 0) break;
            y += share * triangle->corners[k].y;
            sum += share;
        }
        if (k < 3 || sum == 0 || y / sum <= *height) continue;
        *height = y / sum;
        top = triangle;
    }
    return top;
}

double shown_area(const shown *all, wbm_material material) {
    double sum = 0;
    for (size_t i = 0; i < all->triangles.count; i++) {
        const shown_triangle *triangle = &all->triangles.items[i];
        const wbm_vec3 *p = triangle->corners;
        const double share = (triangle->material.id == material.id) * (1 - triangle->share) +
                             (triangle->blend.id == material.id) * triangle->share + !material.id;
        if (triangle->kind == WBM_MESH_SURFACE)
            sum += share * twice_area(wbm_xz_of(p[0]), wbm_xz_of(p[1]), wbm_xz_of(p[2])) / 2;
    }
    return sum;
}
