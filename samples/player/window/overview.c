/* Frames a scene: from points sampled on its roads, a camera that has them all in sight.
 *
 * The principal axis of the points in plan gives four directions to look from. For each, and for ever steeper pitches,
 * the frustum's sides are pushed up against the points, and rays are marched over coarse terrain to count those that
 * hills hide. The first view that hides few enough wins, or else the one that hides fewest. */
#include "window/overview.h"

#include "common.h"
#include "space.h"
#include "wayberm/road.h"
#include "wayberm/road_view.h"

/* Metres. From further off than this allows, a road is a hair and the haze has the rest. */
#define MAX_REACH 600.0
#define MIN_DISTANCE 12.0
/* The afternoon sun then shines from the left, which shows relief best. */
#define BEST_YAW 105.0
/* Degrees between the line of sight and the subject's long axis, which so crosses the picture at a slant. */
#define SLANT 27.0
/* The subject's room in the picture, as shares of the way from its middle to the edge. The horizon has the top. */
#define ROOM_ASIDE 0.92
#define ROOM_ABOVE 0.5
#define ROOM_BELOW 0.86
/* A view that hills hide no more of is good enough. */
#define MAX_HIDDEN_SHARE 0.15
/* With this many junctions a scene is a network, of which this share is enough to show. */
#define NETWORK_JUNCTIONS 8
#define CORE_SHARE 0.9
enum { POINTS_PER_PIECE = 48, LAND_SAMPLES = 9, SIGHT_LINES = 32, SIGHT_STEPS = 32 };

typedef struct subject {
    const wbm_snapshot *snapshot;
    const wbm_registry *registry;
    double cell; /* The terrain's finest, or 0. */
    int level;   /* Coarse enough that a few tiles hold all that is looked over. */
    LIST(wbm_vec3) points;
    wbm_vec3 middle;
} subject;

/* The highest corner of a coarse cell. Minus infinity where there is no terrain. */
static double rough_height(const subject *seen, wbm_vec3 at) {
    if (seen->cell == 0) return -INFINITY;
    const double spacing = ldexp(seen->cell, seen->level), a = floor(at.x / spacing), b = floor(at.z / spacing);
    const double i = floor(a / WBM_TILE_CELLS), j = floor(b / WBM_TILE_CELLS);
    wbm_tile tile;
    if (wbm_snapshot_tile(seen->snapshot, (wbm_tile_place){seen->level, (int32_t)i, (int32_t)j}, &tile, NULL)) {
        return -INFINITY;
    }
    wbm_registry *registry = wbm_context_registry(wbm_snapshot_context(seen->snapshot));
    const float *corner = wbm_tile_get(registry, tile)->heights +
                          (size_t)((b - j * WBM_TILE_CELLS) * WBM_TILE_SIDE + a - i * WBM_TILE_CELLS);
    const double height = fmaxf(fmaxf(corner[0], corner[1]), fmaxf(corner[WBM_TILE_SIDE], corner[WBM_TILE_SIDE + 1]));
    wbm_resource_release(registry, tile.id);
    return height;
}

static bool sample_piece(void *user, const wbm_piece *piece) {
    subject *seen = user;
    const wbm_mesh_data *mesh = wbm_mesh_get(seen->registry, piece->mesh);
    for (size_t i = 0; mesh && i < mesh->vertex_count; i += mesh->vertex_count / POINTS_PER_PIECE | 1) {
        const float *offset = mesh->vertices[i].position;
        APPEND(&seen->points, moved(mesh->origin, (wbm_vec3){offset[0], offset[1], offset[2]}, 1));
    }
    for (size_t i = 0; i < piece->instance_count; i += piece->instance_count / POINTS_PER_PIECE | 1) {
        const wbm_instance *copy = &piece->instances[i];
        const double top = wbm_model_get(seen->registry, copy->model)->bounds.high.y;
        APPEND(&seen->points, moved(copy->transform.position, copy->transform.y, top));
    }
    return true;
}

/* Of a large world, only the surroundings of the road that is nearest to its middle. */
static wbm_area area_to_sample(const wbm_snapshot *snapshot) {
    if (!wbm_snapshot_is_large(snapshot)) return (wbm_area){-INFINITY, -INFINITY, INFINITY, INFINITY};
    const wbm_area whole = wbm_snapshot_area(snapshot);
    const wbm_position middle = {(whole.x0 + whole.x1) / 2, (whole.z0 + whole.z1) / 2};
    wbm_nearest nearest;
    wbm_road_sample on_road = {.position = {middle.x, 0, middle.z}};
    if (wbm_snapshot_nearest(snapshot, (wbm_road){0}, middle, &nearest, NULL) == WBM_OK)
        wbm_snapshot_road_at(snapshot, nearest.road, nearest.s, 0, &on_road, NULL);
    const wbm_vec3 at = on_road.position;
    return (wbm_area){at.x - MAX_REACH, at.z - MAX_REACH, at.x + MAX_REACH, at.z + MAX_REACH};
}

static void sample_land(subject *seen) {
    const wbm_area area = wbm_snapshot_area(seen->snapshot);
    const double width = fmin(area.x1 - area.x0, MAX_REACH), depth = fmin(area.z1 - area.z0, MAX_REACH);
    for (int i = 0; i < LAND_SAMPLES; i++) {
        for (int j = 0; j < LAND_SAMPLES; j++) {
            wbm_vec3 at = {(area.x0 + area.x1) / 2 + width * (i / (LAND_SAMPLES - 1.0) - 0.5), 0,
                           (area.z0 + area.z1) / 2 + depth * (j / (LAND_SAMPLES - 1.0) - 0.5)};
            const double height = rough_height(seen, at);
            at.y = isfinite(height) ? height : 0;
            APPEND(&seen->points, at);
        }
    }
}

static int compare_points(const void *left, const void *right) {
    const wbm_vec3 *a = left, *b = right;
    const double order = a->x != b->x ? a->x - b->x : a->z != b->z ? a->z - b->z : a->y - b->y;
    return (order > 0) - (order < 0);
}

static void find_middle(subject *seen) {
    seen->middle = (wbm_vec3){0};
    for (size_t i = 0; i < seen->points.count; i++) {
        seen->middle = moved(seen->middle, seen->points.items[i], 1 / (double)seen->points.count);
    }
}

static size_t count_near(const subject *seen, wbm_vec3 centre, double reach) {
    size_t count = 0;
    for (size_t i = 0; i < seen->points.count; i++) count += distance_to(seen->points.items[i], centre) <= reach;
    return count;
}

/* Keeps what lies around the most central point of a subject that is too large, or of a network with stray arms. */
static void narrow(subject *seen) {
    wbm_vec3 *points = seen->points.items;
    const size_t count = seen->points.count;
    /* Pieces come in no order, and the same scene should give the same picture. */
    qsort(points, count, sizeof *points, compare_points);
    find_middle(seen);
    wbm_vec3 centre = points[0];
    for (size_t i = 0; i < count; i++) {
        if (distance_to(points[i], seen->middle) < distance_to(centre, seen->middle)) centre = points[i];
    }
    const bool is_network =
        wbm_snapshot_is_large(seen->snapshot) || wbm_snapshot_plan_stats(seen->snapshot).junctions >= NETWORK_JUNCTIONS;
    if (!is_network && count_near(seen, seen->middle, 1.5 * MAX_REACH) == count) return;
    double reach = MAX_REACH;
    while (is_network && reach > MIN_DISTANCE &&
           (double)count_near(seen, centre, 0.8 * reach) > CORE_SHARE * (double)count) {
        reach *= 0.8;
    }
    seen->points.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (distance_to(points[i], centre) <= reach) points[seen->points.count++] = points[i];
    }
    find_middle(seen);
}

static double yaw_of_long_axis(const subject *seen) {
    double difference = 0, product = 0;
    for (size_t i = 0; i < seen->points.count; i++) {
        const wbm_vec3 offset = way_to(seen->middle, seen->points.items[i]);
        difference += offset.x * offset.x - offset.z * offset.z;
        product -= offset.x * offset.z;
    }
    return atan2(2 * product, difference) / 2 / DEGREE;
}

/* Slides each of the picture's four sides up to the points, and stands where the pair that needs more room meets. */
static wbm_camera fit(const subject *seen, wbm_vec3 forward, double aspect) {
    const wbm_transform pose = wbm_camera_pose(&(wbm_camera){.target = forward});
    const double rise = tan(WBM_DEFAULT_FOV / 2 * DEGREE);
    const double aside = rise * aspect * ROOM_ASIDE, above = rise * (seen->cell > 0 ? ROOM_ABOVE : ROOM_BELOW),
                 below = rise * ROOM_BELOW;
    double right = -INFINITY, left = -INFINITY, top = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < seen->points.count; i++) {
        const wbm_vec3 offset = way_to(seen->middle, seen->points.items[i]);
        const double x = along(offset, pose.x), y = along(offset, pose.y), depth = along(offset, forward);
        right = fmax(right, x - aside * depth);
        left = fmax(left, -x - aside * depth);
        top = fmax(top, y - above * depth);
        bottom = fmax(bottom, -y - below * depth);
    }
    const double back = fmax(MIN_DISTANCE, fmax((right + left) / (2 * aside), (top + bottom) / (above + below)));
    const double lift = (top - bottom + (below - above) * back) / 2;
    const wbm_vec3 target = moved(moved(seen->middle, pose.x, (right - left) / 2), pose.y, lift);
    return (wbm_camera){.position = moved(target, forward, -back), .target = target};
}

static bool is_hidden(const subject *seen, wbm_vec3 eye, wbm_vec3 point) {
    /* A point in a cutting or a tunnel counts as lying on the ground above it. */
    point.y = fmax(point.y, rough_height(seen, point));
    for (int step = 0; step < SIGHT_STEPS - 1; step++) {
        const wbm_vec3 at = moved(eye, way_to(eye, point), (double)step / SIGHT_STEPS);
        if (rough_height(seen, at) > at.y) return true;
    }
    return false;
}

static double hidden_share(const subject *seen, wbm_vec3 eye) {
    int hidden = 0;
    for (size_t i = 0; i < SIGHT_LINES; i++) {
        hidden += is_hidden(seen, eye, seen->points.items[i * seen->points.count / SIGHT_LINES]);
    }
    return (double)hidden / SIGHT_LINES;
}

static double turn_from_best(double yaw) { return fabs(remainder(yaw - BEST_YAW, 360)); }

static int compare_yaws(const void *left, const void *right) {
    const double a = turn_from_best(*(const double *)left), b = turn_from_best(*(const double *)right);
    return (a > b) - (a < b);
}

static wbm_camera choose_view(const subject *seen, double aspect) {
    static const double pitches[] = {-21, -30, -40, -60, -85};
    const double axis = yaw_of_long_axis(seen);
    double yaws[] = {axis + SLANT, axis - SLANT, axis + 180 + SLANT, axis + 180 - SLANT};
    qsort(yaws, COUNT_OF(yaws), sizeof *yaws, compare_yaws);
    wbm_camera best = {0};
    double least = INFINITY;
    /* With no terrain there is no landscape to show, and a steeper view reads better. */
    const size_t first = seen->cell > 0 ? 0 : 2 * COUNT_OF(yaws);
    for (size_t i = first; i < COUNT_OF(pitches) * COUNT_OF(yaws) && least > MAX_HIDDEN_SHARE; i++) {
        const wbm_camera view = fit(seen, direction_of(yaws[i % COUNT_OF(yaws)], pitches[i / COUNT_OF(yaws)]), aspect);
        const double hidden = hidden_share(seen, view.position);
        if (hidden < least) best = view;
        least = fmin(least, hidden);
    }
    /* A tunnel under a mountain has no good side, but the camera need not be in the rock too. */
    const double ground = rough_height(seen, best.position);
    if (best.position.y < ground) best.position.y = ground + distance_to(best.position, best.target);
    return best;
}

wbm_camera overview_of(const wbm_snapshot *snapshot, double aspect) {
    subject seen = {snapshot, wbm_context_registry(wbm_snapshot_context(snapshot)),
                    wbm_snapshot_palette(snapshot).cell};
    while (seen.cell > 0 && ldexp(seen.cell * WBM_TILE_CELLS, seen.level) < MAX_REACH / 2) seen.level++;
    wbm_snapshot_visit_pieces_in(snapshot, area_to_sample(snapshot), sample_piece, &seen, NULL);
    if (!seen.points.count) sample_land(&seen);
    narrow(&seen);
    const wbm_camera camera = choose_view(&seen, aspect);
    free(seen.points.items);
    return camera;
}
