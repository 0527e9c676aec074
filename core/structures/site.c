/* Surveys a patch against the bare ground, and gives its site.
 *
 * A road is divided into bays between its rings, each bounded by an oriented rectangle. A junction is sliced into
 * strips across its longest direction, and each edge of its rim becomes a bay with no width. The ground is sampled
 * under the corners and the middle of every bay. The middle decides which support the thresholds ask for, and the
 * corners how far the slopes may reach. Nothing here reads another road, so a site is keyed by its patch and its
 * ground alone. */
#include "structures/site.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/hash.h"
#include "registry/context.h"
#include "structures/style.h"
#include "terrain/landforms/channel.h"

/* A slope's reach is the least one, and so many times what it would need to meet level ground. */
#define REACH_FACTOR 2.2
/* The rest are metres. */

#define MESH_SLACK 0.03
/* Metres of earth and concrete round a portal's lining. It holds the cells of 2 m that lie beyond cells of 1 m. */
#define LEAST_PORTAL_MARGIN 2.9
#define LEAST_COVER 0.5
#define LEAST_ROOF 4.5

/* Of each bay: its corners, as wbm_bay_corners has them, and its middle. */
enum { MIDDLE = 4, SAMPLES_PER_BAY };

wbm_portal_size wbm_portal_size_of(const wbm_design *design) {
    const wbm_half_outline *lining = &design->tunnel.lining;
    const double triangle = WBM_TRIANGLE_REACH * design->cell;
    return (wbm_portal_size){wbm_max(design->slopes.verge + 0.8 * lining->highest, 3 * triangle),
                             lining->outermost + wbm_max(triangle + 0.5, LEAST_PORTAL_MARGIN)};
}

wbm_ring wbm_patch_ring_at(const wbm_patch *patch, double s) {
    WBM_ASSERT(patch->ring_count >= 2);
    size_t before = 0, after = patch->ring_count - 1;
    while (after - before > 1) {
        const size_t middle = (before + after) / 2;
        *(patch->rings[middle].s <= s ? &before : &after) = middle;
    }
    const wbm_ring *a = &patch->rings[before], *b = &patch->rings[after];
    const double t = b->s > a->s ? wbm_clamp((s - a->s) / (b->s - a->s), 0, 1) : 1;
    return (wbm_ring){s,
                      wbm_between(a->centre, b->centre, t),
                      wbm_between(a->forward, b->forward, t),
                      wbm_between(a->up, b->up, t),
                      wbm_between(a->right, b->right, t),
                      wbm_between(a->left_edge, b->left_edge, t),
                      wbm_between(a->right_edge, b->right_edge, t),
                      wbm_lerp(a->lowest, b->lowest, t)};
}

wbm_bay wbm_bay_between(const wbm_ring *from, const wbm_ring *to, const double widening[2], double lift,
                        wbm_xz origin) {
    const wbm_ring *rings[2] = {from, to};
    wbm_vec3 edges[2][2], middles[2];
    double sag = 0;
    for (int end = 0; end < 2; end++) {
        const wbm_ring *ring = rings[end];
        edges[end][0] = wbm_along(wbm_along(ring->left_edge, ring->right, -widening[0]), ring->up, lift);
        edges[end][1] = wbm_along(wbm_along(ring->right_edge, ring->right, widening[1]), ring->up, lift);
        middles[end] = wbm_between(edges[end][0], edges[end][1], 0.5);
        const double deepest = wbm_max(wbm_ring_sag(ring, ring->left_edge), wbm_ring_sag(ring, ring->right_edge));
        sag = wbm_max(sag, deepest / wbm_max(ring->up.y, 0.2));
    }
    /* Where a road widens on one side its middle runs askew, so the bay takes the road's own direction. */
    const wbm_xz along = wbm_xz_unit(wbm_xz_of(wbm_add(from->forward, to->forward))), right = wbm_xz_right(along);
    wbm_bounds box = WBM_NO_BOUNDS;
    wbm_xz local[2][2];
    for (int k = 0; k < 4; k++) {
        const wbm_xz p = wbm_xz_of(wbm_sub(edges[k / 2][k % 2], middles[0]));
        local[k / 2][k % 2] = (wbm_xz){wbm_xz_dot(p, along), wbm_xz_dot(p, right)};
        box = wbm_bounds_with(box, wbm_xz_at(local[k / 2][k % 2], 0));
    }
    const double aside = (box.low.z + box.high.z) / 2;
    const wbm_xz start =
        wbm_xz_along(wbm_xz_along(wbm_xz_sub(wbm_xz_of(middles[0]), origin), along, box.low.x), right, aside);
    wbm_bay bay = {(float)start.x,
                   (float)start.z,
                   (float)along.x,
                   (float)along.z,
                   (float)wbm_max(box.high.x - box.low.x, WBM_SHORTEST_BAY),
                   (float)((box.high.z - box.low.z) / 2),
                   .sag = (float)sag};
    const wbm_vec3 forward = wbm_add(from->forward, to->forward);
    const double grade = forward.y / wbm_max(wbm_xz_length(wbm_xz_of(forward)), 0.2);
    for (int end = 0; end < 2; end++) {
        const wbm_xz across = wbm_xz_sub(local[end][1], local[end][0]);
        const wbm_xz middle = wbm_xz_along(local[end][0], across, 0.5);
        const double tilt = (edges[end][1].y - edges[end][0].y - grade * across.x) / wbm_max(across.z, 0.1);
        bay.tilt[end] = (float)tilt;
        bay.y[end] =
            (float)(middles[end].y + grade * ((end ? box.high.x : box.low.x) - middle.x) + tilt * (aside - middle.z));
    }
    return bay;
}

typedef struct site_survey {
    const wbm_landscape *landscape;
    const wbm_patch *patch;
    const wbm_mesh_data *mesh;
    uint64_t key;
    wbm_arena arena;
    wbm_xz origin;
    const wbm_design *design;
    uint64_t earth;
    WBM_ARRAY(wbm_site_bay) bays;
    size_t rim_count;
    wbm_site *site;
    bool has_water;
    WBM_ARRAY(wbm_culvert_mouth) mouths;
} site_survey;

static wbm_ring level_with_verges(wbm_ring ring) {
    ring.left_edge = wbm_along(ring.left_edge, WBM_UP, -wbm_ring_dip(&ring, ring.left_edge));
    ring.right_edge = wbm_along(ring.right_edge, WBM_UP, -wbm_ring_dip(&ring, ring.right_edge));
    return ring;
}

/* A ring's heights are measured along its `up`, which errs with the offset where that is not square to its `right`. */
static double shear_of(const wbm_ring *ring) {
    const double widest =
        wbm_max(wbm_distance(ring->left_edge, ring->centre), wbm_distance(ring->right_edge, ring->centre));
    return fabs(wbm_dot(ring->up, ring->right)) * widest;
}

static void divide_road(site_survey *survey) {
    const wbm_patch *patch = survey->patch;
    for (const wbm_ring *ring = patch->rings; ring + 1 < patch->rings + patch->ring_count; ring++) {
        const double length = ring[1].s - ring->s;
        const int count = (int)ceil(length / WBM_BAY_LENGTH);
        WBM_ASSERT(length >= 0);
        wbm_ring from = *ring;
        for (int k = 1; k <= count; k++) {
            const wbm_ring to = k == count ? ring[1] : wbm_patch_ring_at(patch, ring->s + length * k / count);
            const wbm_ring verges[2] = {level_with_verges(from), level_with_verges(to)};
            wbm_bay shape = wbm_bay_between(&verges[0], &verges[1], (double[]){0, 0}, 0, survey->origin);
            /* The mesh cuts a twisted length of road into flat triangles, which sag by up to a quarter of the twist. */
            shape.sag +=
                (float)(MESH_SLACK + fabs((double)shape.tilt[1] - shape.tilt[0]) * count * shape.half_width / 2);
            shape.shear = (float)wbm_max(shear_of(&from), shear_of(&to));
            const float top =
                (float)wbm_max(wbm_max(from.left_edge.y, from.right_edge.y), wbm_max(to.left_edge.y, to.right_edge.y));
            WBM_APPEND(&survey->arena, &survey->bays, (wbm_site_bay){shape, from.s, to.s, .top = top});
            from = to;
        }
    }
}

/* A junction's ground in coordinates along its longest direction and across it, cut into strips of one width. */
typedef struct strip_slicer {
    wbm_xz origin, along;
    wbm_xz farthest;
    wbm_bounds whole, *strips;
    size_t count;
    double width;
} strip_slicer;

static wbm_vec3 in_strips(const strip_slicer *slicer, wbm_vec3 p) {
    const wbm_xz from = wbm_xz_sub(wbm_xz_of(p), slicer->origin);
    return (wbm_vec3){wbm_xz_dot(from, slicer->along), p.y, wbm_xz_cross(slicer->along, from)};
}

static void find_farthest(void *user, const wbm_vec3 corners[3]) {
    strip_slicer *slicer = user;
    const wbm_xz from = wbm_xz_sub(wbm_xz_of(corners[0]), slicer->origin);
    if (wbm_xz_dot(from, from) > wbm_xz_dot(slicer->farthest, slicer->farthest)) slicer->farthest = from;
}

static void measure_whole(void *user, const wbm_vec3 corners[3]) {
    strip_slicer *slicer = user;
    for (int k = 0; k < 3; k++) slicer->whole = wbm_bounds_with(slicer->whole, in_strips(slicer, corners[k]));
}

static void slice_triangle(void *user, const wbm_vec3 corners[3]) {
    strip_slicer *slicer = user;
    wbm_vec3 p[3];
    size_t strips[3];
    for (int k = 0; k < 3; k++) {
        p[k] = in_strips(slicer, corners[k]);
        strips[k] = (size_t)wbm_clamp((p[k].x - slicer->whole.low.x) / slicer->width, 0, (double)slicer->count - 1);
        slicer->strips[strips[k]] = wbm_bounds_with(slicer->strips[strips[k]], p[k]);
    }
    for (int k = 0; k < 9; k++) {
        const wbm_vec3 a = p[k / 3], b = p[k % 3];
        for (size_t strip = strips[k / 3]; strip < strips[k % 3]; strip++) {
            const double border = slicer->whole.low.x + (double)(strip + 1) * slicer->width;
            const wbm_vec3 crossing = wbm_between(a, b, (border - a.x) / (b.x - a.x));
            for (size_t side = strip; side < strip + 2; side++)
                slicer->strips[side] = wbm_bounds_with(slicer->strips[side], crossing);
        }
    }
}

static void divide_junction(site_survey *survey) {
    const wbm_mesh_data *mesh = survey->mesh;
    strip_slicer slicer = {wbm_xz_of(wbm_between(mesh->bounds.low, mesh->bounds.high, 0.5)), .whole = WBM_NO_BOUNDS};
    wbm_visit_ground(mesh, find_farthest, &slicer);
    slicer.along = wbm_xz_unit(slicer.farthest);
    wbm_visit_ground(mesh, measure_whole, &slicer);
    const double length = slicer.whole.high.x - slicer.whole.low.x;
    if (!(length > WBM_SHORTEST_BAY)) return;
    slicer.count = (size_t)ceil(length / WBM_BAY_LENGTH);
    slicer.width = length / (double)slicer.count;
    slicer.strips = wbm_arena_alloc(&survey->arena, slicer.count, sizeof *slicer.strips);
    for (size_t i = 0; i < slicer.count; i++) slicer.strips[i] = WBM_NO_BOUNDS;
    wbm_visit_ground(mesh, slice_triangle, &slicer);

    for (const wbm_bounds *strip = slicer.strips; strip < slicer.strips + slicer.count; strip++) {
        if (strip->low.x >= strip->high.x) continue;
        const wbm_xz start =
            wbm_xz_along(wbm_xz_along(wbm_xz_sub(slicer.origin, survey->origin), slicer.along, strip->low.x),
                         wbm_xz_right(slicer.along), (strip->low.z + strip->high.z) / 2);
        const wbm_bay shape = {(float)start.x,
                               (float)start.z,
                               (float)slicer.along.x,
                               (float)slicer.along.z,
                               (float)wbm_max(strip->high.x - strip->low.x, WBM_SHORTEST_BAY),
                               (float)((strip->high.z - strip->low.z) / 2),
                               {(float)strip->low.y, (float)strip->low.y}};
        WBM_APPEND(&survey->arena, &survey->bays,
                   (wbm_site_bay){shape, strip->low.x, strip->high.x, .top = (float)strip->high.y});
    }
}

static void follow_rim(site_survey *survey) {
    const wbm_patch *patch = survey->patch;
    for (const wbm_rim_edge *edge = patch->rim; edge < patch->rim + patch->rim_count; edge++) {
        const wbm_xz start = wbm_xz_sub(wbm_xz_of(edge->from), survey->origin),
                     step = wbm_xz_of(wbm_sub(edge->to, edge->from));
        const double length = wbm_xz_length(step), rise = edge->to.y - edge->from.y;
        /* A steeper edge is the end of a kerb or a bank, and no grade for the verge to carry on. */
        const bool is_step = fabs(rise) > 0.3 * length;
        const float lower = (float)wbm_min(edge->from.y, edge->to.y);
        if (!wbm_rim_edge_has_bay(edge)) continue;
        const wbm_bay shape = {(float)start.x,
                               (float)start.z,
                               (float)(step.x / length),
                               (float)(step.z / length),
                               (float)length,
                               0,
                               {is_step ? lower : (float)edge->from.y, is_step ? lower : (float)edge->to.y}};
        WBM_APPEND(&survey->arena, &survey->bays,
                   (wbm_site_bay){shape, .top = (float)wbm_max(edge->from.y, edge->to.y)});
        survey->rim_count++;
    }
}

double wbm_slope_reach(double run) { return wbm_min(WBM_LEAST_REACH + REACH_FACTOR * run, WBM_GREATEST_REACH); }

static void measure_reach(const wbm_slopes *slopes, wbm_site_bay *bay, const wbm_vec3 *points, const float *ground) {
    double run[2] = {0};
    bay->ground = ground[MIDDLE];
    for (int k = 0; k < MIDDLE; k++) {
        const double above = points[k].y - ground[k];
        run[k == 1 || k == 2] = wbm_max(run[k == 1 || k == 2], wbm_max(above / slopes->fill, -above / slopes->cut));
        bay->ground = (float)wbm_min(bay->ground, ground[k]);
    }
    for (int end = 0; end < 2; end++) bay->shape.reach[end] = (float)wbm_slope_reach(run[end]);
}

static uint8_t support_by_thresholds(double fill, double cut, double bridge, double tunnel) {
    return cut > tunnel ? WBM_IN_TUNNEL : fill > bridge ? WBM_ON_BRIDGE : WBM_ON_GROUND;
}

/* A road bridges a river that any of it lies over, unless that is a stream for a culvert. */
static void note_rivers(wbm_site_bay *bay, const wbm_patch *patch, const wbm_vec3 *points,
                        const wbm_channel_point *rivers) {
    for (int k = 0; k < SAMPLES_PER_BAY; k++) {
        if (rivers[k].edge >= 0) continue;
        bay->is_in_river = true;
        bay->is_wet |= !wbm_takes_culvert(&rivers[k]) && points[k].y > rivers[k].level && patch->bridge < WBM_NEVER;
        if (k == MIDDLE) bay->flood = fmaxf(bay->flood, (float)(rivers[k].level - points[k].y));
    }
}

static wbm_status sample_ground(site_survey *survey, wbm_site *site, wbm_error *error) {
    const size_t count = survey->bays.count * SAMPLES_PER_BAY;
    wbm_vec3 *points = wbm_arena_alloc(&survey->arena, count, sizeof *points);
    wbm_xz *places = wbm_arena_alloc(&survey->arena, count, sizeof *places);
    float *ground = wbm_arena_alloc(&survey->arena, count, sizeof *ground);
    double *water = wbm_arena_alloc(&survey->arena, count, sizeof *water);
    for (size_t i = 0; i < survey->bays.count; i++) {
        wbm_bay_corners(&site->bays[i].shape, site->origin, points + i * SAMPLES_PER_BAY);
        points[i * SAMPLES_PER_BAY + MIDDLE] = wbm_bay_point(&site->bays[i].shape, site->origin, 0.5, 0);
    }
    for (size_t i = 0; i < count; i++) places[i] = wbm_xz_of(points[i]);
    WBM_TRY(wbm_landscape_heights(survey->landscape, places, count, ground, error));
    WBM_TRY(wbm_still_water_levels(&survey->landscape->plots->waters, places, count, water, error));
    wbm_channel_point *rivers = survey->has_water ? wbm_arena_alloc(&survey->arena, count, sizeof *rivers) : NULL;
    if (rivers) wbm_channels_find(&survey->landscape->plots->waters, places, count, rivers);

    const wbm_patch *patch = survey->patch;
    wbm_bounds bounds = WBM_NO_BOUNDS;
    double highest_fill = -INFINITY, mean_cut = 0;
    for (size_t i = 0, first = 0; i < survey->bays.count; i++, first += SAMPLES_PER_BAY) {
        wbm_site_bay *bay = &site->bays[i];
        measure_reach(&survey->design->slopes, bay, points + first, ground + first);
        site->reach = wbm_max(site->reach, wbm_max(bay->shape.reach[0], bay->shape.reach[1]));
        for (size_t k = 0; k < MIDDLE; k++) bounds = wbm_bounds_with(bounds, points[first + k]);
        if (i >= site->bay_count) continue;
        const size_t middle = first + MIDDLE;
        const double fill = points[middle].y - ground[middle];
        bay->is_wet = ground[middle] < water[middle] && points[middle].y > water[middle] && patch->bridge < WBM_NEVER;
        bay->flood = (float)wbm_max(water[middle] - points[middle].y, 0);
        if (rivers) note_rivers(bay, patch, points + first, rivers + first);
        bay->wanted = support_by_thresholds(bay->is_wet ? INFINITY : fill, -fill, patch->bridge, patch->tunnel);
        site->is_deep |= bay->wanted == WBM_IN_TUNNEL;
        highest_fill = wbm_max(highest_fill, bay->is_wet ? INFINITY : fill);
        mean_cut -= fill / (double)site->bay_count;
    }
    for (size_t i = 0; site->is_junction && i < survey->bays.count; i++)
        site->bays[i].wanted = support_by_thresholds(highest_fill, mean_cut, patch->bridge, patch->tunnel);
    site->located.area = wbm_area_of(bounds);
    site->lowest = bounds.low.y;
    return WBM_OK;
}

static void try_edge(site_survey *survey, size_t bay, wbm_vec3 from, wbm_vec3 to) {
    wbm_culvert_mouth mouth;
    if (!wbm_find_culvert_mouth(&survey->landscape->plots->waters, from, to, &mouth)) return;
    mouth.bay = bay;
    WBM_APPEND(&survey->arena, &survey->mouths, mouth);
}

static wbm_status find_culverts(site_survey *survey, wbm_site *site, wbm_error *error) {
    const wbm_patch *patch = survey->patch;
    for (size_t i = 0; site->is_junction && i < patch->rim_count; i++)
        try_edge(survey, 0, patch->rim[i].from, patch->rim[i].to);
    for (size_t i = 0; !site->is_junction && i < site->bay_count; i++) {
        const wbm_ring from = wbm_patch_ring_at(patch, site->bays[i].from),
                       to = wbm_patch_ring_at(patch, site->bays[i].to);
        try_edge(survey, i, to.left_edge, from.left_edge);
        try_edge(survey, i, from.right_edge, to.right_edge);
    }
    if (!survey->mouths.count) return WBM_OK;
    site->mouths = wbm_alloc(survey->arena.allocator, survey->mouths.count, sizeof *site->mouths);
    if (!site->mouths) return wbm_fail_memory(error);
    site->mouth_count = survey->mouths.count;
    memcpy(site->mouths, survey->mouths.items, site->mouth_count * sizeof *site->mouths);
    return WBM_OK;
}

static void destroy_site(void *object) {
    wbm_site *site = object;
    wbm_weak_map_forget(site->cache, site->key, site);
    wbm_drop(site->patch);
    wbm_drop(site->design);
    wbm_free(site->context->allocator, site->mouths);
    wbm_free(site->context->allocator, site);
}

static wbm_status survey_piece(void *user, wbm_error *error) {
    site_survey *survey = user;
    const bool is_junction = survey->patch->ring_count < 2;
    if (is_junction)
        divide_junction(survey);
    else
        divide_road(survey);
    if (!survey->bays.count) return WBM_OK;
    if (is_junction) follow_rim(survey);
    wbm_site *site = wbm_alloc(survey->arena.allocator, 1, sizeof *site + survey->bays.count * sizeof *site->bays);
    if (!site) return wbm_fail_memory(error);
    *site = (wbm_site){.context = survey->landscape->terrain->context,
                       .cache = survey->landscape->terrain->sites,
                       .key = survey->key,
                       .patch = wbm_hold(survey->patch),
                       .mesh = survey->mesh,
                       .design = wbm_hold(survey->design),
                       .earth = survey->earth,
                       .reach = WBM_ROOF_REACH,
                       .is_junction = is_junction,
                       .origin = survey->origin,
                       .bay_count = survey->bays.count - survey->rim_count,
                       .rim_count = survey->rim_count};
    site->roof =
        wbm_min(wbm_max(survey->patch->tunnel - LEAST_COVER, LEAST_ROOF), survey->design->tunnel.lining.highest);
    wbm_counted_init(&site->located.counted, destroy_site);
    for (size_t i = 0; i < survey->bays.count; i++) site->bays[i] = survey->bays.items[i];
    survey->site = site;
    WBM_TRY(sample_ground(survey, site, error));
    if (survey->has_water) WBM_TRY(find_culverts(survey, site, error));
    return wbm_weak_map_put(site->cache, site->key, site) ? WBM_OK : wbm_fail_memory(error);
}

static wbm_status find_or_survey(site_survey *survey, const wbm_site **site, wbm_error *error) {
    const wbm_terrain *terrain = survey->landscape->terrain;
    const wbm_plots *plots = survey->landscape->plots;
    const wbm_bounds bounds = survey->mesh->bounds;
    /* The corners of bays reach past the mesh. */
    const wbm_area area = wbm_area_grown(wbm_area_of(bounds), wbm_distance(bounds.low, bounds.high) / 2);
    uint64_t key = wbm_hash_u64(wbm_field_hash(terrain->height), survey->patch->key);
    key = wbm_hash_u64(wbm_hash_u64(key, survey->design->hash), survey->earth);
    uint64_t reshaping = 0;
    WBM_TRY(wbm_reshaping_hash(survey->landscape, area, &reshaping, error));
    const uint64_t waters = wbm_waters_hash(&plots->waters, area);
    survey->has_water = waters != 0;
    survey->key = wbm_hash_u64(wbm_hash_u64(key, reshaping), waters);
    *site = wbm_weak_map_find(terrain->sites, survey->key);
    if (*site) return WBM_OK;
    const wbm_status status = wbm_arena_run(&survey->arena, survey_piece, survey, error);
    wbm_arena_free(&survey->arena);
    if (status == WBM_OK)
        *site = survey->site;
    else
        wbm_drop(survey->site);
    return status;
}

wbm_area wbm_site_influence(const wbm_site *site) {
    const wbm_portal_size portal = wbm_portal_size_of(site->design);
    return wbm_area_grown(site->located.area, site->design->slopes.verge + site->reach + portal.length + portal.margin);
}

wbm_status wbm_site_survey(const wbm_landscape *landscape, const wbm_patch *patch, const wbm_road_style *style,
                           const wbm_site **site, wbm_error *error) {
    *site = NULL;
    const wbm_context *context = landscape->terrain->context;
    const wbm_mesh_data *mesh = wbm_mesh_get(context->registry, patch->mesh);
    if (!mesh->index_count) return WBM_OK;
    site_survey survey = {landscape, patch, mesh, .arena = {context->allocator}, wbm_xz_of(mesh->origin)};
    survey.earth = wbm_style_earth(landscape->terrain, style);
    WBM_TRY(wbm_style_design(landscape->terrain, style, &survey.design, error));
    const wbm_status status = find_or_survey(&survey, site, error);
    wbm_drop(survey.design);
    return status;
}
