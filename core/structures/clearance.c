/* Whether a prop has room beside a parapet and within a lining.
 *
 * The prop's vertices are projected into the road's cross-section at its foot, and tested against the outline there.
 * Its bounding box is tried first, which settles most props. */
#include "registry/context.h"
#include "structures/builder.h"

/* Metres over the road's edge: what lies lower on a deck is its ledge, and no part of its parapet. */
#define LEDGE 0.1

/* A copy, and the plane across the road at its foot. Places in that plane are to the right of its centre, and up. */
typedef struct prop_section {
    const wbm_prop *prop;
    const wbm_model_data *model; /* NULL for a bare light, and so is the mesh. */
    const wbm_mesh_data *mesh;
    wbm_ring ring;
} prop_section;

/* Across the road, up, and along it. */
static wbm_vec3 seen_across(const wbm_ring *ring, wbm_vec3 p) {
    const wbm_vec3 facing = wbm_ring_facing(ring), from = wbm_sub(p, ring->centre);
    const double along = wbm_dot(from, facing) / wbm_dot(ring->forward, facing);
    const wbm_vec3 flat = wbm_along(from, ring->forward, -along);
    return (wbm_vec3){wbm_dot(flat, ring->right), wbm_dot(flat, ring->up), along};
}

static wbm_vec3 vertex_of(const prop_section *copy, size_t index) {
    const wbm_vec3 local = wbm_add(copy->mesh->origin, wbm_from_floats(copy->mesh->vertices[index].position));
    return seen_across(&copy->ring, wbm_transform_point(&copy->prop->transform, local));
}

/* A box round the copy, which spares most of them a look at each vertex. */
static wbm_bounds box_of(const prop_section *copy) {
    const wbm_bounds own = copy->model->bounds;
    wbm_bounds box = WBM_NO_BOUNDS;
    for (int k = 0; k < 8; k++) {
        const wbm_vec3 corner = {k & 1 ? own.high.x : own.low.x, k & 2 ? own.high.y : own.low.y,
                                 k & 4 ? own.high.z : own.low.z};
        box = wbm_bounds_with(box, seen_across(&copy->ring, wbm_transform_point(&copy->prop->transform, corner)));
    }
    return box;
}

/* It shows on both sides of the parapet. One that only leans on it, or hangs outside it, does not. */
static bool pierces_parapet(const prop_section *copy, const wbm_half_outline *deck, int side) {
    double thickness = 0;
    for (size_t i = 0; i < deck->count; i++) {
        if (deck->points[i].h > LEDGE) thickness = wbm_max(thickness, deck->points[i].u);
    }
    if (!copy->mesh || deck->highest <= LEDGE) return false;
    const wbm_vec3 edge = seen_across(&copy->ring, side ? copy->ring.right_edge : copy->ring.left_edge);
    const wbm_bounds box = box_of(copy);
    if ((side ? box.high.x - edge.x : edge.x - box.low.x) <= thickness) return false;
    bool is_within = false, is_without = false;
    for (size_t i = 0; i < copy->mesh->vertex_count && !(is_within && is_without); i++) {
        const wbm_vec3 p = wbm_sub(vertex_of(copy, i), edge);
        is_within |= p.y < deck->highest && (side ? p.x : -p.x) < 0;
        is_without |= p.y < deck->highest && (side ? p.x : -p.x) > thickness;
    }
    return is_within && is_without;
}

/* A line over the road in the plane of that section, and the range along the road that it covers. */
typedef struct roof_line {
    wbm_vec3 points[2 * (WBM_MAX_STRUCTURE_POINTS + 1)];
    size_t count;
    double from, to;
} roof_line;

static bool is_under(const roof_line *roof, double across, double height) {
    for (const wbm_vec3 *a = roof->points, *b = a + 1; b < roof->points + roof->count; a++, b++) {
        if ((a->x < across) != (b->x < across) && height < wbm_lerp(a->y, b->y, (across - a->x) / (b->x - a->x)))
            return true;
    }
    return false;
}

static bool is_clear(const roof_line *roof, wbm_vec3 p) {
    return p.z < roof->from || p.z > roof->to || is_under(roof, p.x, p.y);
}

static bool fits_under(const prop_section *copy, const roof_line *roof) {
    if (copy->prop->has_light && !is_clear(roof, seen_across(&copy->ring, copy->prop->light.position))) return false;
    if (!copy->mesh) return true;
    const wbm_bounds box = box_of(copy);
    if (box.high.z < roof->from || box.low.z > roof->to ||
        (is_under(roof, box.low.x, box.high.y) && is_under(roof, box.high.x, box.high.y)))
        return true;
    for (size_t i = 0; i < copy->mesh->vertex_count; i++) {
        if (!is_clear(roof, vertex_of(copy, i))) return false;
    }
    return true;
}

/* In the tunnel of the bays from `first` up to `end`, or before its portals. */
static bool fits_tunnel(const prop_section *copy, const wbm_design *design, const wbm_works *works, size_t first,
                        size_t end) {
    const wbm_site *site = works->site;
    const wbm_structure_section lining = wbm_lining_of(design, site);
    roof_line roof = {.count = lining.count,
                      .from = site->bays[first].from - copy->ring.s - WBM_PORTAL_FRONT,
                      .to = site->bays[end - 1].to - copy->ring.s + WBM_PORTAL_FRONT};
    if (works->plan[first].beyond[0] != WBM_BEYOND_OTHER) roof.from = -INFINITY;
    if (works->plan[end - 1].beyond[1] != WBM_BEYOND_OTHER) roof.to = INFINITY;
    for (size_t i = 0; i < lining.count; i++)
        roof.points[i] = seen_across(&copy->ring, wbm_structure_section_point(&lining, i, &copy->ring));
    return fits_under(copy, &roof);
}

static bool fits_road(prop_section *copy, const wbm_design *design, const wbm_works *works) {
    const wbm_site *site = works->site;
    const double s = wbm_clamp(copy->prop->s, site->bays->from, site->bays[site->bay_count - 1].to);
    copy->ring = wbm_patch_ring_at(site->patch, s);
    for (size_t first = 0, end = 0; first < site->bay_count; first = end) {
        while (end < site->bay_count && works->plan[end].support == works->plan[first].support) end++;
        if (works->plan[first].support == WBM_IN_TUNNEL && !fits_tunnel(copy, design, works, first, end)) return false;
    }
    size_t bay = 0;
    while (site->bays[bay].to < s) bay++;
    return works->plan[bay].support != WBM_ON_BRIDGE ||
           !(pierces_parapet(copy, &design->bridge.deck, 0) || pierces_parapet(copy, &design->bridge.deck, 1));
}

/* As the right edge of a road would lie, where the rim is nearest to a place. */
static wbm_ring ring_on_rim(const wbm_patch *patch, wbm_xz place) {
    wbm_ring ring = {.forward = {1, 0, 0}, .up = WBM_UP, .right = {0, 0, 1}};
    double nearest = INFINITY;
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        const wbm_xz from = wbm_xz_of(edge->from), to = wbm_xz_of(edge->to);
        const wbm_vec3 foot = wbm_between(edge->from, edge->to, wbm_xz_project(from, to, place));
        const double distance = wbm_xz_distance(wbm_xz_of(foot), place);
        if (distance >= nearest || wbm_xz_distance(from, to) == 0) continue;
        nearest = distance;
        ring.forward = wbm_xz_at(wbm_xz_unit(wbm_xz_sub(to, from)), 0);
        ring.right = wbm_cross(ring.forward, WBM_UP);
        ring.centre = ring.right_edge = foot;
    }
    return ring;
}

static bool fits_junction(prop_section *copy, const wbm_design *design, const wbm_works *works) {
    const wbm_site *site = works->site;
    if (!site->patch->rim_count) return true;
    copy->ring = ring_on_rim(site->patch, wbm_xz_of(copy->prop->transform.position));
    if (works->plan->support == WBM_ON_BRIDGE) return !pierces_parapet(copy, &design->bridge.deck, 1);
    const wbm_half_outline half = wbm_lining_half(design, site);
    const double ceiling = site->roof + WBM_CHAMBER_RISE;
    roof_line roof = {.from = -INFINITY, .to = INFINITY};
    for (size_t i = 0; i < wbm_half_outer_count(&half); i++)
        roof.points[roof.count++] = (wbm_vec3){half.points[i].u, half.points[i].h, 0};
    roof.points[roof.count++] = (wbm_vec3){0, ceiling, 0};
    roof.points[roof.count++] = (wbm_vec3){-WBM_MAX_COORDINATE, ceiling, 0};
    return fits_under(copy, &roof);
}

bool wbm_works_have_room(const wbm_works *works, const wbm_prop *prop) {
    const wbm_design *design = works->site->design;
    const wbm_registry *registry = works->site->context->registry;
    prop_section copy = {prop, wbm_model_get(registry, prop->model)};
    if (copy.model) copy.mesh = wbm_mesh_get(registry, copy.model->mesh);
    return works->site->is_junction ? fits_junction(&copy, design, works) : fits_road(&copy, design, works);
}
