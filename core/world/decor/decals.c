/* Projects paint onto a piece of ground. Each part of its pattern is carried from the strip into the world, slab by
 * slab, and draped over the triangles under it. Each new corner is carried back to the strip for its texture
 * coordinates, so a texture runs on unbroken over creases, slabs and the borders of pieces. */
#include "world/decor/decals.h"

#include "road/sweep/sweep.h"
#include "world/decor/pattern.h"

/* Metres: over a road's own markings, and the crossings and rails of a junction, which lie up to four coats high. */
#define LIFT (WBM_PAINT_LIFT + 5 * WBM_PAINT_COAT)
/* The least y of the normal of ground that takes paint. That of the steepest bank is 0.17. */
#define LEAST_UP 0.1
/* The cosine of the greatest angle between the strip and ground that takes paint: the face of a kerb takes none. */
#define LEAST_AGREEMENT 0.5
/* Normals that differ by less, about half a degree, shade alike. */
#define SAME_NORMAL 0.01F

/* A slab, seen from above and from the decals' origin, and what may lie under it. */
typedef struct projector {
    wbm_decals *decals;
    wbm_decal *decal;
    const wbm_rib *ribs;
    wbm_xz centre, forward; /* From the first rib to the second. */
    wbm_xz right, turn;     /* The first rib's, and what the second's differs by. */
    double per_metre;       /* 1 over the slab's length. */
    bool is_flat;           /* Then a place's x and z on the strip are its dot products with these two. */
    wbm_xz to_x, to_z;
    uint32_t first_vertex;
    wbm_vec3 up, tangent;
    wbm_xz u, v; /* A texture coordinate is the dot product of one of these and a place on the strip, plus `uv`. */
    double uv[2];
    wbm_xz heading;  /* `forward` at length 1. */
    wbm_area bounds; /* Its own, along that and across it. */
} projector;

wbm_decals wbm_decals_make(wbm_arena *arena, const wbm_bound_piece *ground) {
    const wbm_triangle_runs *runs = wbm_triangle_runs_of(ground);
    wbm_arena_require(arena, runs != NULL);
    return (wbm_decals){arena, ground->mesh->origin, wbm_area_of(ground->mesh->bounds), ground->mesh, runs};
}

/* In metres, upright for the traffic. A texture on a rectangle is stretched over it once. */
static void map_texture(projector *slab, const wbm_decor_layout *paint) {
    const wbm_decor_spec *spec = paint->spec;
    slab->u = wbm_xz_right(paint->facing);
    slab->v = wbm_xz_scale(paint->facing, -1);
    if (spec->kind != WBM_DECOR_SHAPE || spec->shape.stencil) return;
    const wbm_material_data *material = wbm_material_get(spec->context->registry, spec->material);
    if (!material->texture.id && !material->normal_map.id && !material->roughness_map.id) return;
    slab->u = wbm_xz_scale(slab->u, material->tile / spec->shape.size.z);
    slab->v = wbm_xz_scale(slab->v, material->tile_along / spec->shape.size.x);
    slab->uv[0] = material->tile / 2;
    slab->uv[1] = material->tile_along / 2;
}

/* Boxes along the slab are tight, as the ground's triangles and the paint's parts mostly lie that way. */
static inline wbm_area bounds_along(wbm_xz heading, const wbm_xz *corners, size_t count) {
    wbm_area bounds = wbm_area_of(WBM_NO_BOUNDS);
#pragma GCC unroll 3
    for (size_t i = 0; i < count; i++) {
        const wbm_xz turned = {wbm_xz_dot(heading, corners[i]), wbm_xz_cross(heading, corners[i])};
        bounds = wbm_area_union(bounds, (wbm_area){turned.x, turned.z, turned.x, turned.z});
    }
    return bounds;
}

static void aim(projector *slab, const wbm_rib *ribs) {
    const wbm_decor_layout *paint = slab->decal->paint;
    slab->ribs = ribs;
    slab->centre = wbm_xz_of(wbm_sub(ribs->centre, slab->decals->origin));
    slab->forward = wbm_xz_of(wbm_sub(ribs[1].centre, ribs[0].centre));
    slab->right = wbm_xz_of(ribs->right);
    slab->turn = wbm_xz_of(wbm_sub(ribs[1].right, ribs->right));
    slab->per_metre = 1 / (ribs[1].x - ribs->x);
    slab->heading = wbm_xz_unit(slab->forward);
    slab->first_vertex = (uint32_t)slab->decals->vertices.count;
    const double area = wbm_xz_cross(slab->forward, slab->right);
    slab->is_flat = slab->turn.x == 0 && slab->turn.z == 0 && area > 0;
    if (slab->is_flat) {
        slab->to_x = wbm_xz_scale(wbm_xz_right(slab->right), (ribs->x - ribs[1].x) / area);
        slab->to_z = wbm_xz_scale(wbm_xz_right(slab->forward), 1 / area);
    }
    /* Level along the slab, since its ribs' centres may lie on either side of a kerb. */
    const wbm_vec3 level = wbm_xz_at(slab->heading, 0);
    slab->up = wbm_unit_or(wbm_cross(ribs->right, level), WBM_UP);
    slab->tangent = wbm_along(wbm_scale(ribs->right, paint->facing.x), level, -paint->facing.z);
    wbm_convex outline = wbm_slab_outline(ribs, paint->half_width);
    for (size_t i = 0; i < outline.count; i++)
        outline.corners[i] = wbm_xz_sub(outline.corners[i], wbm_xz_of(slab->decals->origin));
    slab->bounds = bounds_along(slab->heading, outline.corners, outline.count);
}

static void add_receiver(void *user, const uint32_t *indices, uint32_t slot) {
    (void)slot;
    const projector *slab = user;
    const wbm_vertex *vertices = slab->decals->mesh->vertices;
    wbm_vec3 on[3];
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) on[i] = wbm_from_floats(vertices[indices[i]].position);
    const wbm_xz places[3] = {wbm_xz_of(on[0]), wbm_xz_of(on[1]), wbm_xz_of(on[2])};
    const wbm_area bounds = bounds_along(slab->heading, places, 3);
    if (!wbm_areas_touch(bounds, slab->bounds)) return;
    wbm_receiver made = {bounds, wbm_ground_triangle_make(on), {.tangent[3] = 1}};
    const wbm_vec3 normal = made.triangle.normal;
    if (normal.y <= 0) return;
    made.is_steep = normal.y < LEAST_UP || wbm_dot(normal, slab->up) < LEAST_AGREEMENT;
    made.lift = LIFT / normal.y;
    wbm_to_floats(normal, made.vertex.normal);
    wbm_to_floats(wbm_unit_or(wbm_along(slab->tangent, normal, -wbm_dot(slab->tangent, normal)), slab->tangent),
                  made.vertex.tangent);
    WBM_APPEND(slab->decals->arena, &slab->decals->receivers, made);
}

static wbm_xz from_strip(const projector *slab, wbm_xz place) {
    const double t = (place.x - slab->ribs->x) * slab->per_metre;
    return wbm_xz_along(wbm_xz_along(slab->centre, slab->forward, t), wbm_xz_along(slab->right, slab->turn, t),
                        place.z);
}

/* A place divides a slab as its distances from the two ribs do. That is exact on a straight and on an arc. */
__attribute__((always_inline)) static inline wbm_xz to_strip(const projector *slab, wbm_xz place) {
    const wbm_xz from = wbm_xz_sub(place, slab->centre);
    if (slab->is_flat) return (wbm_xz){slab->ribs->x + wbm_xz_dot(slab->to_x, from), wbm_xz_dot(slab->to_z, from)};
    const double past = wbm_xz_cross(from, slab->right);
    const double whole = past + wbm_xz_cross(wbm_xz_sub(slab->forward, from), wbm_xz_add(slab->right, slab->turn));
    const double t = whole > 0 ? past / whole : 0;
    const wbm_xz right = wbm_xz_along(slab->right, slab->turn, t);
    return (wbm_xz){slab->ribs->x + t * (slab->ribs[1].x - slab->ribs->x),
                    wbm_xz_dot(wbm_xz_along(from, slab->forward, -t), right) / wbm_xz_dot(right, right)};
}

static inline bool is_within_depth(const projector *slab, wbm_xz on_strip, double height) {
    const wbm_rib *ribs = slab->ribs;
    const double own =
        wbm_lerp(ribs[0].centre.y + on_strip.z * ribs[0].right.y, ribs[1].centre.y + on_strip.z * ribs[1].right.y,
                 (on_strip.x - ribs->x) * slab->per_metre);
    return fabs(slab->decals->origin.y + height - own) <= slab->decal->paint->depth;
}

/* Neighbouring fragments in one plane share their corners, which saves a third of the vertices. */
__attribute__((always_inline)) static inline uint32_t add_vertex(const projector *slab, const wbm_receiver *ground,
                                                                 wbm_vec3 corner, wbm_xz on_strip) {
    wbm_decals *decals = slab->decals;
    const float x = (float)corner.x, z = (float)corner.z, *normal = ground->vertex.normal;
    const float y = (float)wbm_snapped((wbm_vec3){.y = corner.y + ground->lift}).y;
    const uint32_t steps = (uint32_t)(int32_t)((corner.x + 7 * corner.z) * WBM_GRID_STEPS_PER_METRE);
    uint32_t *recent = &decals->recent[(steps * 0x9e3779b1u >> 16) % WBM_RECENT_VERTICES];
    if (*recent > slab->first_vertex) {
        const wbm_vertex *known = &decals->vertices.items[*recent - 1];
        if (known->position[0] == x && known->position[2] == z && known->position[1] == y &&
            fabsf(known->normal[0] - normal[0]) + fabsf(known->normal[2] - normal[2]) < SAME_NORMAL)
            return *recent - 1 - slab->decal->first_vertex;
    }
    wbm_vertex *vertex = &decals->vertices.items[decals->vertices.count++];
    *vertex = ground->vertex;
    vertex->position[0] = x;
    vertex->position[1] = y;
    vertex->position[2] = z;
    vertex->uv[0] = (float)(wbm_xz_dot(slab->u, on_strip) + slab->uv[0]);
    vertex->uv[1] = (float)(wbm_xz_dot(slab->v, on_strip) + slab->uv[1]);
    *recent = (uint32_t)decals->vertices.count;
    return *recent - 1 - slab->decal->first_vertex;
}

__attribute__((always_inline)) static inline void add_corners(const projector *slab, const wbm_receiver *ground,
                                                              const wbm_fragment *fragment, size_t count) {
    wbm_decals *decals = slab->decals;
    unsigned fan = 0; /* A bit for the last corner of each triangle. */
#pragma GCC unroll 4
    for (size_t i = 2; i < count; i++) fan |= (unsigned)wbm_fragment_has_triangle(fragment, i) << i;
    if (!fan) return;
    wbm_xz places[WBM_MAX_CONVEX];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) places[i] = to_strip(slab, wbm_xz_of(fragment->corners[i]));
    if (!is_within_depth(slab, places[0], fragment->corners[0].y)) return;
    slab->decal->area += wbm_convex_area(places, count);
    if (ground->is_steep) return;

    WBM_ARENA_RESERVE(decals->arena, &decals->vertices, WBM_MAX_CONVEX);
    WBM_ARENA_RESERVE(decals->arena, &decals->indices, (size_t)3 * WBM_MAX_CONVEX);
    uint32_t vertices[WBM_MAX_CONVEX], *index = decals->indices.items + decals->indices.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        vertices[i] = add_vertex(slab, ground, fragment->corners[i], places[i]);
        if (i < 2 || !(fan >> i & 1)) continue;
        *index++ = vertices[0];
        *index++ = vertices[i - 1];
        *index++ = vertices[i];
    }
    decals->indices.count = (size_t)(index - decals->indices.items);
}

/* Nearly all have three corners or four, and with that known their loops are unrolled. */
static void add_fragment(const projector *slab, const wbm_receiver *ground, const wbm_fragment *fragment) {
    switch (fragment->count) {
    case 3: add_corners(slab, ground, fragment, 3); break;
    case 4: add_corners(slab, ground, fragment, 4); break;
    default: add_corners(slab, ground, fragment, fragment->count);
    }
}

static void project_part(void *user, const wbm_convex *part) {
    const projector *slab = user;
    wbm_convex polygon;
    polygon.count = part->count;
    for (size_t i = 0; i < part->count; i++) polygon.corners[i] = from_strip(slab, part->corners[i]);
    const wbm_area bounds = bounds_along(slab->heading, polygon.corners, polygon.count);
    const wbm_receiver *ground = slab->decals->receivers.items, *end = ground + slab->decals->receivers.count;
    for (wbm_fragment fragment; ground < end; ground++) {
        if (wbm_areas_touch(ground->bounds, bounds) && wbm_drape_on(&ground->triangle, &polygon, &fragment))
            add_fragment(slab, ground, &fragment);
    }
}

void wbm_decals_add(wbm_decals *decals, const wbm_decor_layout *paint) {
    wbm_decal decal = {.paint = paint,
                       .first_vertex = (uint32_t)decals->vertices.count,
                       .first_index = (uint32_t)decals->indices.count,
                       .bounds = wbm_area_of(WBM_NO_BOUNDS),
                       .layer = 1};
    projector slab = {decals, &decal};
    map_texture(&slab, paint);
    for (size_t i = 0; i + 1 < paint->rib_count; i++) {
        const wbm_area area = wbm_slab_area(&paint->ribs[i], paint->half_width);
        if (!wbm_areas_touch(area, decals->bounds)) continue;
        aim(&slab, &paint->ribs[i]);
        decals->receivers.count = 0;
        wbm_triangle_runs_visit(decals->ground, area, add_receiver, &slab);
        if (!decals->receivers.count) continue;
        wbm_pattern_visit(paint, paint->ribs[i].x, paint->ribs[i + 1].x, project_part, &slab);
        if (!decal.end_slab) decal.first_slab = i;
        decal.end_slab = i + 1;
        decal.bounds = wbm_area_union(decal.bounds, area);
    }
    decal.vertex_count = (uint32_t)decals->vertices.count - decal.first_vertex;
    decal.index_count = (uint32_t)decals->indices.count - decal.first_index;
    if (decal.index_count) WBM_APPEND(decals->arena, &decals->list, decal);
}
