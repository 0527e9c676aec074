#include "support/mesh_check.h"

#include "base/hash.h"
#include "base/maths/vector.h"
#include "support/mesh_plan.h"

#include <stdio.h>
#include <stdlib.h>

/* The sine of the steepest that a face may lean over before it counts as facing down. */
#define FOLD_LEAN 0.6
/* Metres. Two edges of a rim make a crack within the first two, if they are as long as the third. */
#define CRACK_WIDTH 0.002
#define CRACK_HEIGHT 1.5
#define CRACK_LENGTH 0.05
#define OVERLAP_HEIGHT 0.5
#define BURIED_DEPTH 0.01
/* Metres: thinner paint may lie wholly in the corner of a kerb. */
#define THIN_PAINT 0.02
/* Square metres, seen from above: in a smaller triangle the vertex grid decides what lies over what. */
#define SLIVER 5e-4

static bool is_excused(const mesh_soup *soup, mesh_fault fault, wbm_vec3 place) {
    return soup->excuse && soup->excuse(soup->user, fault, place);
}

static void note(mesh_soup *soup, mesh_fault fault, bool is_found, wbm_vec3 place) {
    if (is_found && !is_excused(soup, fault, place) && !soup->report.faults[fault]++)
        soup->report.places[fault] = place;
}

static void push(mesh_triangles *list, mesh_triangle triangle) {
    const wbm_allocator allocator = wbm_default_allocator();
    if (!WBM_PUSH(&allocator, list, triangle)) abort();
}

static void free_list(mesh_triangles *list) {
    const wbm_allocator allocator = wbm_default_allocator();
    WBM_ARRAY_FREE(&allocator, list);
}

/* As long as twice its area. */
static wbm_vec3 face_of(const mesh_triangle *t) {
    return wbm_cross(wbm_sub(t->corners[1], t->corners[0]), wbm_sub(t->corners[2], t->corners[0]));
}

static wbm_vec3 point_in(const mesh_triangle *t, double second, double third) {
    const wbm_vec3 *at = t->corners;
    return wbm_along(wbm_along(at[0], wbm_sub(at[1], at[0]), second), wbm_sub(at[2], at[0]), third);
}

/* A little off the true centre, which on the vertex grid often lies exactly under an edge. */
static wbm_vec3 centre_of(const mesh_triangle *t) { return point_in(t, 0.3331853071, 0.3335926535); }

static double height_of(const mesh_triangle *t) {
    double longest = 0;
    for (int i = 0; i < 3; i++) longest = wbm_max(longest, wbm_distance(t->corners[i], t->corners[(i + 1) % 3]));
    return wbm_length(face_of(t)) / longest;
}

void mesh_soup_add_triangle(mesh_soup *soup, int kind, mesh_triangle triangle) {
    const wbm_vec3 face = face_of(&triangle);
    const double size = wbm_length(face);
    soup->report.triangles[kind]++;
    note(soup, MESH_NOT_FINITE, !isfinite(size), triangle.corners[0]);
    note(soup, MESH_EMPTY, size == 0, triangle.corners[0]);
    if (!isfinite(size) || size == 0) return;
    note(soup, MESH_FOLD, kind == WBM_MESH_SURFACE && face.y < -FOLD_LEAN * size, centre_of(&triangle));
    push(&soup->kinds[kind], triangle);
}

static bool is_unit(wbm_vec3 v) { return fabs(wbm_dot(v, v) - 1) < 1e-3; }

static void check_vertex(mesh_soup *soup, const wbm_vertex *vertex, wbm_mesh_kind kind, wbm_vec3 place) {
    const wbm_vec3 normal = wbm_from_floats(vertex->normal), tangent = wbm_from_floats(vertex->tangent);
    const wbm_vec3 steps = wbm_scale(place, 4096), whole = {floor(steps.x), floor(steps.y), floor(steps.z)};
    note(soup, MESH_OFF_GRID, kind != WBM_MESH_MODEL && !wbm_vec3_equal(steps, whole), place);
    note(soup, MESH_NOT_FINITE, !isfinite(vertex->uv[0] + vertex->uv[1] + vertex->blend), place);
    note(soup, MESH_BAD_NORMAL, !is_unit(normal), place);
    note(soup, MESH_BAD_TANGENT,
         !is_unit(tangent) || fabs(wbm_dot(normal, tangent)) > 0.1 || fabsf(vertex->tangent[3]) != 1, place);
}

void mesh_soup_add(mesh_soup *soup, const wbm_mesh_data *mesh) {
    for (const wbm_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        for (size_t first = part->first_index; first < part->first_index + part->index_count; first += 3) {
            mesh_triangle triangle;
            wbm_vec3 normals = {0};
            for (size_t i = 0; i < 3; i++) {
                const wbm_vertex *vertex = &mesh->vertices[mesh->indices[first + i]];
                triangle.corners[i] = wbm_add(mesh->origin, wbm_from_floats(vertex->position));
                normals = wbm_add(normals, wbm_from_floats(vertex->normal));
                check_vertex(soup, vertex, part->kind, triangle.corners[i]);
            }
            note(soup, MESH_BAD_NORMAL, wbm_dot(normals, face_of(&triangle)) < 0, centre_of(&triangle));
            mesh_soup_add_triangle(soup, (int)part->kind, triangle);
        }
    }
}

/* Triangles joined by their vertices. Corner `c` is corner c % 3 of triangle c / 3, and also the edge that leaves it.
 */
typedef struct topology {
    const mesh_triangles *triangles;
    size_t count;
    uint32_t *vertex_of; /* The first corner that lies in the same place. */
    uint32_t *next;      /* The corners of one vertex, as a list that ends in 0. */
    uint32_t *parent;    /* Joins vertices into groups. */
} topology;

static wbm_vec3 place_of(const topology *mesh, size_t corner) {
    return mesh->triangles->items[corner / 3].corners[corner % 3];
}
static size_t corner_after(size_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

static topology weld(const mesh_triangles *triangles) {
    topology mesh = {triangles, 3 * triangles->count};
    mesh.vertex_of = mesh_memory(3 * mesh.count, sizeof(uint32_t));
    mesh.next = mesh.vertex_of + mesh.count;
    mesh.parent = mesh.next + mesh.count;
    const size_t size = 2 * mesh.count + 1;
    uint32_t *table = mesh_memory(size, sizeof *table);
    for (uint32_t corner = 0; corner < mesh.count; corner++) {
        const wbm_vec3 place = place_of(&mesh, corner);
        size_t i = wbm_hash_vec3(0, place) % size;
        while (table[i] && !wbm_vec3_equal(place_of(&mesh, table[i] - 1), place)) i = (i + 1) % size;
        if (!table[i]) table[i] = corner + 1;
        const uint32_t vertex = mesh.vertex_of[corner] = table[i] - 1;
        mesh.parent[corner] = corner;
        if (vertex == corner) continue;
        mesh.next[corner] = mesh.next[vertex];
        mesh.next[vertex] = corner;
    }
    free(table);
    return mesh;
}

/* How many edges run from one corner's vertex to another's. */
static size_t uses(const topology *mesh, size_t from, size_t to) {
    size_t count = 0, corner = mesh->vertex_of[from];
    do {
        count += mesh->vertex_of[corner_after(corner)] == mesh->vertex_of[to];
        corner = mesh->next[corner];
    } while (corner);
    return count;
}

static uint32_t group_of(const topology *mesh, size_t corner) {
    uint32_t vertex = mesh->vertex_of[corner];
    while (mesh->parent[vertex] != vertex) vertex = mesh->parent[vertex] = mesh->parent[mesh->parent[vertex]];
    return vertex;
}

/* Joins the ends of an edge. False if they were joined already, so that it closes a loop. */
static bool join(const topology *mesh, size_t corner) {
    const uint32_t a = group_of(mesh, corner), b = group_of(mesh, corner_after(corner));
    mesh->parent[a] = b;
    return a != b;
}

static size_t join_all(const topology *mesh) {
    size_t groups = 0;
    for (size_t corner = 0; corner < mesh->count; corner++) join(mesh, corner);
    for (size_t corner = 0; corner < mesh->count; corner++) groups += group_of(mesh, corner) == corner;
    return groups;
}

static bool runs_beside(const mesh_triangle *edge, const mesh_triangle *other) {
    const wbm_vec3 middle = wbm_between(edge->corners[0], edge->corners[1], 0.5);
    const wbm_xz own = wbm_xz_of(wbm_sub(edge->corners[1], edge->corners[0]));
    const wbm_xz way = wbm_xz_of(wbm_sub(other->corners[1], other->corners[0]));
    const wbm_xz to_middle = wbm_xz_of(wbm_sub(middle, other->corners[0]));
    const double length = wbm_xz_length(way), own_length = wbm_xz_length(own);
    if (own_length < CRACK_LENGTH || length == 0 || wbm_xz_dot(own, way) > -0.9999 * own_length * length) return false;
    const double t = wbm_xz_dot(to_middle, way) / (length * length);
    return t >= 0 && t <= 1 && fabs(wbm_xz_cross(to_middle, way)) < CRACK_WIDTH * length &&
           fabs(wbm_lerp(other->corners[0].y, other->corners[1].y, t) - middle.y) < CRACK_HEIGHT;
}

/* Each edge is a triangle whose last two corners are one. */
static void find_cracks(mesh_soup *soup, const mesh_triangles *rim) {
    mesh_plan plan = mesh_plan_make(rim);
    for (size_t k = 0; k < rim->count; k++) {
        const wbm_vec3 middle = point_in(&rim->items[k], 0.5, 0);
        const mesh_plan_run near = mesh_plan_near(&plan, middle);
        for (size_t i = 0; i < near.count; i++)
            note(soup, MESH_CRACK, runs_beside(&rim->items[k], near.items[i]), middle);
    }
    mesh_plan_free(&plan);
}

static mesh_sheet check_sheet(mesh_soup *soup, const mesh_triangles *triangles) {
    const topology mesh = weld(triangles);
    mesh_sheet sheet = {0};
    mesh_triangles rim = {0};
    for (size_t corner = 0; corner < mesh.count; corner++) {
        const wbm_vec3 from = place_of(&mesh, corner), to = place_of(&mesh, corner_after(corner));
        note(soup, MESH_TANGLED, uses(&mesh, corner, corner_after(corner)) > 1, from);
        if (corner % 3 == 0) sheet.area += wbm_length(face_of(&triangles->items[corner / 3])) / 2;
        if (uses(&mesh, corner_after(corner), corner)) continue;
        push(&rim, (mesh_triangle){{from, to, to}});
        sheet.rim_length += wbm_distance(from, to);
        sheet.rims += !join(&mesh, corner);
    }
    sheet.pieces = join_all(&mesh);
    find_cracks(soup, &rim);
    free_list(&rim);
    free(mesh.vertex_of);
    return sheet;
}

static void check_solids(mesh_soup *soup, const mesh_triangles *triangles) {
    const topology mesh = weld(triangles);
    soup->report.solids = join_all(&mesh);
    double *volumes = mesh_memory(mesh.count, sizeof *volumes);
    for (size_t corner = 0; corner < mesh.count; corner++) {
        const size_t after = corner_after(corner), group = group_of(&mesh, corner);
        note(soup, MESH_OPEN, uses(&mesh, corner, after) != uses(&mesh, after, corner), place_of(&mesh, corner));
        if (corner % 3) continue;
        volumes[group] +=
            wbm_dot(wbm_sub(place_of(&mesh, corner), place_of(&mesh, group)), face_of(&triangles->items[corner / 3])) /
            6;
    }
    for (size_t corner = 0; corner < mesh.count; corner++) {
        note(soup, MESH_INSIDE_OUT, volumes[corner] < 0, place_of(&mesh, corner));
        soup->report.volume += volumes[corner];
    }
    free(volumes);
    free(mesh.vertex_of);
}

/* How many triangles lie over a place, from `low` to `high` above it: those that face up, and those that face down. */
typedef struct layers {
    size_t up, down;
} layers;

static layers layers_at(const mesh_plan *plan, wbm_vec3 place, double low, double high) {
    const mesh_plan_run near = mesh_plan_near(plan, place);
    layers found = {0};
    for (size_t k = 0; k < near.count; k++) {
        const wbm_vec3 *at = near.items[k]->corners;
        int turns = 0;
        for (int i = 0; i < 3; i++) {
            const double turn =
                wbm_xz_cross(wbm_xz_of(wbm_sub(at[(i + 1) % 3], at[i])), wbm_xz_of(wbm_sub(place, at[i])));
            turns += WBM_COMPARE(turn, 0);
        }
        if (abs(turns) != 3) continue;
        const wbm_vec3 face = face_of(near.items[k]);
        const double above = wbm_dot(face, wbm_sub(at[0], place)) / face.y;
        if (above > low && above < high) ++*(face.y > 0 ? &found.up : &found.down);
    }
    return found;
}

static void check_layers(mesh_soup *soup) {
    mesh_report *report = &soup->report;
    const mesh_triangles *ground = &soup->kinds[WBM_MESH_SURFACE], *paint = &soup->kinds[WBM_MESH_MARKING];
    mesh_plan roads = mesh_plan_make(ground), terrain = mesh_plan_make(&soup->kinds[MESH_TERRAIN]);
    double area = 0, covered = 0;
    for (const mesh_triangle *t = ground->items; t && t < ground->items + ground->count; t++) {
        const double size = face_of(t).y / 2;
        if (size < SLIVER) continue;
        const layers here = layers_at(&roads, centre_of(t), -OVERLAP_HEIGHT, OVERLAP_HEIGHT);
        const layers all = layers_at(&roads, centre_of(t), -INFINITY, INFINITY);
        const bool is_overlap = here.up > here.down + 1 && all.up > all.down + 1;
        note(soup, MESH_OVERLAP, is_overlap, centre_of(t));
        area += size;
        report->is_layered |= all.up > all.down + 1;
        /* What is no overlap has a leaning face between its layers. */
        if (here.up > 1 && !is_overlap && !is_excused(soup, MESH_OVERHANG, centre_of(t))) {
            covered += size;
            report->places[MESH_OVERHANG] = centre_of(t);
        }
        /* Along the whole triangle, so that a long one hides nothing. */
        static const double shares[][2] = {{0.33, 0.34}, {0.05, 0.06}, {0.89, 0.05}, {0.06, 0.89},
                                           {0.47, 0.06}, {0.06, 0.47}, {0.47, 0.48}};
        for (size_t i = 0; i < WBM_COUNT_OF(shares); i++) {
            const wbm_vec3 place = point_in(t, shares[i][0], shares[i][1]);
            note(soup, MESH_BURIED, layers_at(&terrain, place, BURIED_DEPTH, INFINITY).up, place);
        }
    }
    report->faults[MESH_OVERHANG] = covered > 0.0005 * area;
    for (const mesh_triangle *t = paint->items; t && t < paint->items + paint->count; t++) {
        const wbm_vec3 face = face_of(t);
        if (height_of(t) < THIN_PAINT || face.y < 0.8 * wbm_length(face)) continue;
        const bool is_covered = layers_at(&roads, centre_of(t), -0.0005, 0.1).up;
        note(soup, MESH_SUNKEN_PAINT, is_covered && !layers_at(&roads, centre_of(t), -0.1, -0.0005).up, centre_of(t));
    }
    mesh_plan_free(&roads);
    mesh_plan_free(&terrain);
}

mesh_report mesh_soup_check(mesh_soup *soup) {
    soup->report.ground = check_sheet(soup, &soup->kinds[WBM_MESH_SURFACE]);
    soup->report.terrain = check_sheet(soup, &soup->kinds[MESH_TERRAIN]);
    check_solids(soup, &soup->kinds[WBM_MESH_SOLID]);
    check_layers(soup);
    const mesh_report report = soup->report;
    for (int kind = 0; kind < MESH_KIND_COUNT; kind++) free_list(&soup->kinds[kind]);
    *soup = (mesh_soup){0};
    return report;
}

bool mesh_is_sound(const mesh_report *report, size_t pieces, size_t rims) {
    static const char *const names[MESH_FAULT_COUNT] = {
        "not finite", "off the grid", "empty",    "bad normal", "bad tangent",  "tangled",    "crack",
        "fold",       "overlap",      "overhang", "buried",     "sunken paint", "open solid", "inside out"};
    bool is_sound = report->ground.pieces == pieces && report->ground.rims == rims;
    if (!is_sound) {
        fprintf(stderr, "the ground has %zu pieces and %zu rims, wanted %zu and %zu\n", report->ground.pieces,
                report->ground.rims, pieces, rims);
    }
    for (int fault = 0; fault < MESH_FAULT_COUNT; fault++) {
        if (!report->faults[fault]) continue;
        const wbm_vec3 at = report->places[fault];
        fprintf(stderr, "%s: %zu, as at {%.4f, %.4f, %.4f}\n", names[fault], report->faults[fault], at.x, at.y, at.z);
        is_sound = false;
    }
    return is_sound;
}
