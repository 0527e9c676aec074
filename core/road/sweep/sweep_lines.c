/* Extrudes the ground and the shapes: a band of quads for each edge of a line, and caps where solids end. */
#include "road/sweep/sweep_state.h"

#include <string.h>

/* One line over one half of a sweep. */
typedef struct extrusion {
    const wbm_sweep_state *work;
    const wbm_lattice *lattice;
    wbm_mesh_kind kind;
    wbm_half half;
    double facing; /* Of a shape: 1 if the road sees the side that rises along its line, else -1. */
    wbm_uv_phase uv_mapping;
    wbm_ground_uv ground_uv;
    bool blends; /* The morph's two halves do. */
} extrusion;

/* The vertices of one end (0 or 1) of an edge, one for each station. */
typedef struct column {
    size_t edge;
    int end;
    uint32_t first;
} column;

/* A point's change for each metre along, as the frame has it. */
static wbm_vec3 drift_of(const wbm_station *station, wbm_uh point, wbm_uh travel) {
    const double rate = station->blend.rate, twist = station->twist;
    const wbm_vec3 ahead = wbm_along(station->frame.forward, station->frame.right, rate * travel.u + twist * point.h);
    return wbm_along(ahead, station->frame.up, rate * travel.h - twist * point.u);
}

static wbm_uh travel_of(const wbm_lattice *lattice, size_t point) {
    return wbm_uh_sub(lattice->lines[1]->points[point], lattice->lines[0]->points[point]);
}

/* Whether the two ends of an edge are shaded alike wherever the road neither twists nor is squeezed: it is flat, and
 * does not move. */
static bool is_rigid(const wbm_lattice *lattice, size_t edge) {
    for (int end = 0; end < 2; end++) {
        const wbm_uh *tangents = lattice->lines[end]->edges[edge].tangents,
                     travel = travel_of(lattice, edge + (size_t)end);
        if (!wbm_uh_equal(tangents[0], tangents[1]) || travel.u != 0 || travel.h != 0) return false;
    }
    return true;
}

/* `twin` is the first vertex of the edge's other end, or NULL. */
static void shade_column(const extrusion *job, column own, const uint32_t *twin) {
    const wbm_lattice *lattice = job->lattice;
    const wbm_line *from = lattice->lines[0], *to = lattice->lines[1];
    const size_t i = own.edge + (size_t)own.end;
    const wbm_uh travel = travel_of(lattice, i), steady_slope = from->edges[own.edge].tangents[own.end];
    const bool turns = !wbm_uh_equal(steady_slope, to->edges[own.edge].tangents[own.end]);
    const bool is_ground = job->kind == WBM_MESH_SURFACE, has_twin = twin && is_rigid(lattice, own.edge);
    wbm_vertex *vertices = &job->work->builder->vertices.items[own.first];
    for (size_t k = job->half.first, n = 0; k <= job->half.last; k++, n++) {
        const wbm_station *station = &job->work->sweep->stations[k];
        const wbm_road_frame *frame = &station->frame;
        if (has_twin && station->twist == 0 && frame->squeeze[0] == frame->squeeze[1]) {
            const wbm_vertex *same = &job->work->builder->vertices.items[*twin + n];
            memcpy(vertices[n].normal, same->normal, sizeof same->normal);
            memcpy(vertices[n].tangent, same->tangent, sizeof same->tangent);
            continue;
        }
        const wbm_uh point = wbm_lattice_points(lattice, k)[i];
        const wbm_uh slope =
            turns ? wbm_blend_tangent(from, to, own.edge, own.end, station->blend.weight) : steady_slope;
        const wbm_vec3 aside = wbm_scale(frame->right, slope.u * (1 - frame->squeeze[point.u > 0]));
        const double rise = slope.h * (lattice->flattenings ? lattice->flattenings[k] : 1);
        const wbm_vec3 across = wbm_along(aside, frame->up, rise), ahead = drift_of(station, point, travel);
        const wbm_vec3 tangent = is_ground ? wbm_scale(across, job->ground_uv.way) : wbm_scale(ahead, -job->facing);
        wbm_vertex_shade(&vertices[n], wbm_unit_or(wbm_cross(across, ahead), WBM_UP),
                         wbm_unit_or(tangent, frame->right));
    }
}

/* The ground's picture is upright to a driver, and a shape's to whoever looks at it from the road. */
static void map_column(const extrusion *job, column own, double u) {
    const wbm_sweep *sweep = job->work->sweep;
    const wbm_line *from = job->lattice->lines[0], *to = job->lattice->lines[1];
    const size_t i = own.edge + (size_t)own.end;
    const bool is_ground = job->kind == WBM_MESH_SURFACE;
    const wbm_ground_uv uv = job->ground_uv;
    const double way = is_ground ? -uv.way : -job->facing;
    wbm_vertex *vertex = &job->work->builder->vertices.items[own.first];
    float crossed = 0, blend = 0;
    double weight = NAN;
    for (const wbm_station *station = &sweep->stations[job->half.first]; station <= &sweep->stations[job->half.last];
         station++, vertex++) {
        if (station->blend.weight != weight) {
            weight = station->blend.weight;
            const size_t source = is_ground ? wbm_morph_point(sweep->morph, weight, i) : i;
            const double across =
                uv.scale != 0 ? uv.origin + uv.scale * u : wbm_lerp(from->across[source], to->across[source], weight);
            crossed = (float)(is_ground ? across : way * across);
            blend = (float)(job->blends
                                ? wbm_min(job->half.end ? 1 - weight : weight, 0.5)
                                : wbm_lerp(from->edges[own.edge].blend_share, to->edges[own.edge].blend_share, weight));
        }
        vertex->uv[is_ground] = (float)(way * wbm_uv_along(job->uv_mapping, station->s));
        vertex->uv[!is_ground] = crossed;
        vertex->blend = blend;
    }
}

/* Gives its first vertex. `twin` is that of the edge's other end, or NULL. */
static uint32_t add_column(const extrusion *job, size_t edge, int end, const uint32_t *twin) {
    const wbm_lattice *lattice = job->lattice;
    wbm_builder *builder = job->work->builder;
    const size_t count = job->half.last - job->half.first + 1, i = edge + (size_t)end;
    const column own = {edge, end, wbm_builder_add_vertices(builder, count)};
    const double u = wbm_edge_look(&lattice->lines[job->half.end]->edges[edge]).u[end];
    const wbm_station *station = &job->work->sweep->stations[job->half.first];
    const wbm_uh *point = wbm_lattice_points(lattice, job->half.first) + i;
    const wbm_vec3 *position = wbm_lattice_ring(lattice, job->half.first) + i;
    wbm_vertex *vertices = &builder->vertices.items[own.first];
    wbm_vertex_place *places = &builder->places.items[own.first];
    for (size_t k = 0; k < count; k++) {
        wbm_to_floats(wbm_sub(position[k * lattice->width], builder->origin), vertices[k].position);
        places[k] =
            (wbm_vertex_place){(float)(station[k].s - builder->from),
                               (float)wbm_frame_offset(&station[k].frame, point[k * lattice->stride].u), (float)u};
    }
    shade_column(job, own, twin);
    map_column(job, own, u);
    return own.first;
}

static bool has_area(const extrusion *job, size_t edge) {
    for (size_t k = job->half.first; k <= job->half.last; k++) {
        const wbm_vec3 *ring = wbm_lattice_ring(job->lattice, k);
        if (!wbm_vec3_equal(ring[edge], ring[edge + 1])) return true;
    }
    return false;
}

/* Whether an edge can start on the vertices that the one before it ended on. */
static bool runs_on(const wbm_lattice *lattice, size_t edge) {
    for (int end = 0; end < 2; end++) {
        const wbm_edge *after = &lattice->lines[end]->edges[edge], *before = after - 1;
        const wbm_look looks[2] = {wbm_edge_look(before), wbm_edge_look(after)};
        if (looks[0].slot != looks[1].slot || before->blend != after->blend || looks[0].u[1] != looks[1].u[0])
            return false;
        if (!wbm_uh_equal(before->tangents[1], after->tangents[0])) return false;
    }
    return true;
}

static void extrude(extrusion *job, size_t first_point, size_t last_point) {
    wbm_builder *builder = job->work->builder;
    const wbm_line *own = job->lattice->lines[job->half.end], *other = job->lattice->lines[!job->half.end];
    uint32_t right = 0;
    bool follows = false;
    for (size_t edge = first_point; edge < last_point; edge++) {
        if (!has_area(job, edge)) {
            follows = false;
            continue;
        }
        follows = follows && runs_on(job->lattice, edge);
        if (!follows) {
            const wbm_look look = wbm_edge_look(&own->edges[edge]);
            const wbm_slot *beyond = wbm_edge_look(&other->edges[edge]).slot;
            const bool is_ground = job->kind == WBM_MESH_SURFACE;
            job->blends = look.slot->material_hash != beyond->material_hash;
            job->uv_mapping = wbm_sweep_uv_mapping(job->work->sweep, look.slot->tile[is_ground]);
            job->ground_uv = wbm_ground_uv_of(look, job->work->sweep->phasing.drives_on_left);
            wbm_builder_begin(builder, job->kind, look.slot, job->blends ? beyond : own->edges[edge].blend);
        }
        const uint32_t left = follows ? right : add_column(job, edge, 0, NULL);
        right = add_column(job, edge, 1, &left);
        for (uint32_t k = 0; k < job->half.last - job->half.first; k++)
            wbm_builder_quad(builder, (uint32_t[]){left + k, right + k, right + k + 1, left + k + 1},
                             WBM_CREASE_VALLEY);
        follows = true;
    }
}

void wbm_sweep_ground(const wbm_sweep_state *work, wbm_half half) {
    extrude(&(extrusion){work, &work->ground, WBM_MESH_SURFACE, half}, work->left, work->right);
}

void wbm_sweep_extrude_shape(const wbm_sweep_state *work, const wbm_lattice *lattice, wbm_half half, double facing) {
    extrude(&(extrusion){work, lattice, lattice->lines[0]->closed ? WBM_MESH_SOLID : WBM_MESH_SHEET, half, facing}, 0,
            lattice->width - 1);
}

static bool have_area(const wbm_vertex *vertices, uint16_t (*triangles)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        wbm_vec3 at[3];
        for (int k = 0; k < 3; k++) at[k] = wbm_from_floats(vertices[triangles[i][k]].position);
        if (wbm_length(wbm_cross(wbm_sub(at[1], at[0]), wbm_sub(at[2], at[0]))) == 0) return false;
    }
    return true;
}

void wbm_sweep_cap(const wbm_sweep_state *work, const wbm_lattice *lattice, size_t k, int end) {
    wbm_builder *builder = work->builder;
    const wbm_station *station = &work->sweep->stations[k];
    const wbm_road_frame *frame = &station->frame;
    const wbm_vec3 *ring = wbm_lattice_ring(lattice, k);
    const wbm_vec3 tangent = wbm_unit_or(wbm_scale(frame->right, end ? -1 : 1), frame->right);
    const wbm_vec3 normal = wbm_unit_or(wbm_cross(tangent, frame->up), frame->forward), up = wbm_cross(normal, tangent);
    wbm_builder_begin(builder, WBM_MESH_SOLID, lattice->lines[station->blend.weight >= 0.5]->edges->slot, NULL);
    const uint32_t first = (uint32_t)builder->vertices.count;
    /* It is cut up as the vertex grid has left it. */
    wbm_uh *corners = wbm_arena_alloc(builder->arena, lattice->width, sizeof *corners);
    size_t count = 0;
    for (size_t i = 0; i + 1 < lattice->width; i++) {
        if (wbm_vec3_equal(ring[i], ring[i + 1])) continue;
        const wbm_vec3 from_centre = wbm_sub(ring[i], frame->centre);
        const double aside = wbm_dot(from_centre, tangent), above = wbm_dot(from_centre, up);
        corners[count] = (wbm_uh){end ? -aside : aside, above};
        const wbm_vertex_place place = {(float)(station->s - builder->from), (float)corners[count++].u};
        wbm_builder_vertex(builder, &(wbm_corner){ring[i], normal, tangent, {aside, -above}, 0, place});
    }
    uint16_t(*triangles)[3] = wbm_arena_alloc(builder->arena, count, sizeof *triangles);
    wbm_polygon_triangulate(corners, count, triangles);
    size_t triangle_count = count > 2 ? count - 2 : 0;
    if (!have_area(builder->vertices.items + first, triangles, triangle_count)) {
        /* The grid has pressed corners into a line. A low pyramid closes any outline. */
        wbm_corner tip = {wbm_along(ring[0], normal, WBM_FINEST_DETAIL), normal, tangent,
                          .place = builder->places.items[first]};
        wbm_builder_vertex(builder, &tip);
        for (triangle_count = 0; triangle_count < count; triangle_count++) {
            const size_t around[3] = {count, triangle_count, (triangle_count + 1) % count};
            for (int i = 0; i < 3; i++) triangles[triangle_count][i] = (uint16_t)around[i];
        }
    }
    for (size_t i = 0; i < triangle_count; i++)
        wbm_builder_triangle(builder, first + triangles[i][0], first + triangles[i][2 - end],
                             first + triangles[i][1 + end]);
}
