/* Retaining walls: a face, a coping, the earth that the wall holds, and a cap at each end. */
#include "structures/wall.h"
#include "structures/builder.h"

/* Metres. */
#define COPING_DEPTH 0.2
#define COPING_PROUD 0.06 /* Of the face. */
#define COPING_FALL 0.03  /* To the back, so that rain runs off behind. */

enum { COPING_POINTS = 5, MOST_EARTH_POINTS = WBM_BACKFILL_POINTS + 2 };

/* A wall's cross-section, each part from the road outward. */
typedef struct wall_section {
    wbm_vec3 face[2]; /* Its foot and its top. */
    wbm_xz facing;
    wbm_vec3 coping[COPING_POINTS];
    wbm_vec3 earth[MOST_EARTH_POINTS];
    size_t earth_count;
} wall_section;

static wall_section section_of(const wbm_wall_row *row, wbm_wall_kind kind) {
    const bool is_cut = kind == WBM_CUT_WALL;
    const double under = row->top - COPING_DEPTH, verge = row->edge.y - WBM_VERGE_DROP;
    const wbm_xz facing = wbm_xz_scale(row->outward, is_cut ? -1 : 1);
    const wbm_xz nose = wbm_xz_along(row->face, wbm_xz_unit(wbm_xz_sub(row->face, row->back)), COPING_PROUD);
    const wbm_vec3 held = is_cut ? row->backfill[0] : wbm_xz_at(row->back, verge);
    const wbm_vec3 coping[COPING_POINTS] = {wbm_xz_at(row->face, under), wbm_xz_at(nose, under),
                                            wbm_xz_at(nose, row->top), wbm_xz_at(row->back, row->top - COPING_FALL),
                                            held};
    wall_section section = {{wbm_xz_at(row->face, row->foot), coping[0]}, facing};
    for (int k = 0; k < COPING_POINTS; k++) section.coping[k] = coping[is_cut ? k : COPING_POINTS - 1 - k];
    if (!is_cut) {
        section.earth[section.earth_count++] = wbm_xz_at(wbm_xz_of(row->edge), verge);
        section.earth[section.earth_count++] = held;
        return section;
    }
    for (int k = 0; k < WBM_BACKFILL_POINTS; k++) section.earth[section.earth_count++] = row->backfill[k];
    /* It is closed behind too, for the coarse levels of the terrain, whose step is wider than the backfill. */
    const wbm_vec3 last = row->backfill[WBM_BACKFILL_POINTS - 1];
    section.earth[section.earth_count++] = wbm_xz_at(row->rear, last.y - WBM_BACKFILL_BEVEL / 2);
    section.earth[section.earth_count++] = wbm_xz_at(row->rear, row->foot);
    return section;
}

/* Its texture goes by height, so that courses of stone lie level whatever the road and the top do. */
static void build_face(wbm_structure_builder *structure, const wall_section *sections, size_t count, bool is_cut,
                       double along) {
    wbm_builder *builder = &structure->builder;
    const uint32_t first = (uint32_t)builder->vertices.count;
    for (size_t i = 0; i < count; i++) {
        const wall_section *section = &sections[i];
        if (i) along += wbm_xz_distance(wbm_xz_of(section[-1].face[0]), wbm_xz_of(section->face[0]));
        const wbm_vec3 normal = wbm_xz_at(section->facing, 0), tangent = wbm_cross(WBM_UP, normal);
        for (int k = 0; k < 2; k++) {
            const wbm_vec3 position = section->face[k];
            wbm_builder_vertex(builder,
                               &(wbm_corner){position, normal, tangent, {is_cut ? -along : along, -position.y}});
        }
    }
    for (uint32_t at = first; at + 2 < first + 2 * count; at += 2) {
        const uint32_t left = is_cut ? at + 2 : at, right = is_cut ? at : at + 2;
        wbm_builder_quad(builder, (uint32_t[4]){left, right, right + 1, left + 1}, WBM_CREASE_RIDGE);
    }
}

/* From a line down to the foot. */
static void cap_under(wbm_structure_builder *structure, wbm_vec3 a, wbm_vec3 b, double foot, wbm_vec3 facing) {
    if (a.x == b.x && a.z == b.z) return;
    wbm_structure_face(structure, (wbm_vec3[]){a, b, wbm_xz_at(wbm_xz_of(b), foot), wbm_xz_at(wbm_xz_of(a), foot)}, 4,
                       facing);
}

/* A fill wall returns under its verge to the road, in its own material. */
static void build_end(wbm_structure_builder *structure, const wbm_wall_panel *panel, int end) {
    const wbm_wall_row *row = &panel->rows[end ? WBM_PANEL_ROWS - 1 : 0];
    const wall_section section = section_of(row, panel->kind);
    const bool is_cut = panel->kind == WBM_CUT_WALL;
    const wbm_vec3 facing = wbm_xz_at(wbm_xz_scale(wbm_xz_right(row->outward), end ? -1 : 1), 0);
    const wbm_vec3 under_back = wbm_xz_at(row->back, section.face[1].y), *coping = section.coping + 1;
    wbm_structure_use(structure, WBM_SLOT_WALL);
    wbm_structure_face(structure, (wbm_vec3[]){coping[0], coping[1], coping[2], under_back}, 4, facing);
    cap_under(structure, section.face[1], under_back, row->foot, facing);
    if (is_cut) wbm_structure_use(structure, WBM_SLOT_BACKFILL);
    for (size_t k = 0; k + 1 < section.earth_count; k++)
        cap_under(structure, section.earth[k], section.earth[k + 1], row->foot, facing);
}

static void build_run(wbm_structure_builder *structure, const wbm_wall_panel *panels, size_t count) {
    wbm_arena *arena = structure->builder.arena;
    const size_t steps = WBM_PANEL_ROWS - 1, rows = count * steps + 1;
    wall_section *sections = WBM_ARENA_NEW(arena, wall_section, rows);
    for (size_t i = 0; i < rows; i++) {
        const size_t panel = i ? (i - 1) / steps : 0;
        sections[i] = section_of(&panels[panel].rows[i - panel * steps], panels->kind);
    }
    const size_t earth_count = sections->earth_count;
    wbm_vec3 *coping = WBM_ARENA_NEW(arena, wbm_vec3, rows * COPING_POINTS),
             *earth = WBM_ARENA_NEW(arena, wbm_vec3, rows * earth_count);
    for (size_t i = 0; i < rows * COPING_POINTS; i++) coping[i] = sections[i / COPING_POINTS].coping[i % COPING_POINTS];
    for (size_t i = 0; i < rows * earth_count; i++) earth[i] = sections[i / earth_count].earth[i % earth_count];

    /* By the road's `s`, so that on a straight the texture runs on from the last site. */
    const wbm_site_bay *bay = &structure->site->bays[panels->bay];
    const double along =
        structure->site->is_junction ? 0 : fmod(panels->part ? bay->from : -bay->to, WBM_TEXTURE_PERIOD);
    wbm_structure_use(structure, WBM_SLOT_BACKFILL);
    wbm_structure_loft(structure, earth, rows, earth_count, along);
    wbm_structure_use(structure, WBM_SLOT_WALL);
    wbm_structure_loft(structure, coping, rows, COPING_POINTS, along);
    build_face(structure, sections, rows, panels->kind == WBM_CUT_WALL, along);
    if (panels->ends[0] != WBM_PANEL_GOES_ON) build_end(structure, panels, 0);
    if (panels[count - 1].ends[1] != WBM_PANEL_GOES_ON) build_end(structure, &panels[count - 1], 1);
}

static bool follows(const wbm_wall_panel *panel, const wbm_wall_panel *before) {
    return before->ends[1] == WBM_PANEL_GOES_ON && panel->kind == before->kind &&
           wbm_vec3_equal(panel->rows[0].edge, before->rows[WBM_PANEL_ROWS - 1].edge);
}

void wbm_build_walls(wbm_structure_builder *structure, wbm_walls walls) {
    for (size_t first = 0, end = 1; first < walls.count; first = end++) {
        while (end < walls.count && follows(&walls.panels[end], &walls.panels[end - 1])) end++;
        build_run(structure, walls.panels + first, end - first);
    }
}
