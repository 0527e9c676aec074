#include "terrain/earthworks/footprint.h"

/* The separating axis test: two rectangles overlap unless one of their four axes parts them. */
bool wbm_bays_overlap(const wbm_bay *a, wbm_xz a_origin, const wbm_bay *b, wbm_xz b_origin, double margin) {
    const wbm_xz apart = wbm_xz_of(wbm_sub(wbm_bay_point(b, b_origin, 0.5, 0), wbm_bay_point(a, a_origin, 0.5, 0)));
    const wbm_xz along[2] = {{a->along_x, a->along_z}, {b->along_x, b->along_z}};
    const wbm_xz half[2] = {{a->length / 2 + margin, a->half_width + margin}, {b->length / 2.0, b->half_width}};
    const double cos = fabs(wbm_xz_dot(along[0], along[1])), sin = fabs(wbm_xz_cross(along[0], along[1]));
    for (int k = 0; k < 2; k++) {
        const wbm_xz own = half[k], other = half[1 - k];
        if (fabs(wbm_xz_dot(apart, along[k])) > own.x + cos * other.x + sin * other.z) return false;
        if (fabs(wbm_xz_cross(apart, along[k])) > own.z + sin * other.x + cos * other.z) return false;
    }
    return true;
}

void wbm_footprint_measure(wbm_footprint *footprint) {
    footprint->paved = footprint->located.area = wbm_area_of(WBM_NO_BOUNDS);
    for (const wbm_bay *bay = footprint->bays; bay < footprint->bays + footprint->bay_count; bay++) {
        const wbm_area area = wbm_area_grown(wbm_bay_area(bay, footprint->origin), WBM_ROAD_CLEARANCE);
        const double reach = footprint->slopes.verge + wbm_max(bay->reach[0], bay->reach[1]);
        footprint->paved = wbm_area_union(footprint->paved, area);
        footprint->located.area = wbm_area_union(footprint->located.area, wbm_area_grown(area, reach));
    }
}

void wbm_visit_ground(const wbm_mesh_data *mesh, void (*each)(void *user, const wbm_vec3 corners[3]), void *user) {
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (uint32_t i = 0; part->kind == WBM_MESH_SURFACE && i < part->index_count; i += 3) {
            wbm_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                const float *position = mesh->vertices[mesh->indices[part->first_index + i + k]].position;
                corners[k] = wbm_add(mesh->origin, wbm_from_floats(position));
            }
            each(user, corners);
        }
    }
}
