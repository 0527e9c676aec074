/* Warns of a map that lies in the wrong place: off its heights, beyond them, or far from the world's origin. */
#include "world/laid_map.h"

#include "base/error.h"
#include "base/maths/vector.h"
#include "world/world.h"

/* Metres. The heights may also be off by half of their own cell, which nobody can see. */
#define LINED_UP 2.0
/* The share of a map's width, and of its depth, that must have heights. Ways often run on past an extract's edge. */
#define LEAST_COVERED 0.75
/* Metres: so far east or west of its meridian, the projection makes lengths 0.5% too long. */
#define FAR_FROM_ORIGIN 640e3

void wbm_world_note_map(wbm_world *world, const wbm_map_projection *projection, wbm_area area) {
    world->map = (wbm_laid_map){true, *projection, area};
    world->is_edited = true;
}

/* The furthest that the heights under a corner of the map are from where the map has them. */
static double find_misalignment(const wbm_laid_map *map, const wbm_georeference *heights) {
    double furthest = 0;
    for (int corner = 0; corner < 4; corner++) {
        const wbm_xz at = {corner % 2 ? map->area.x1 : map->area.x0, corner / 2 ? map->area.z1 : map->area.z0};
        const wbm_xz projected = wbm_xz_along(wbm_xz_along(heights->origin, heights->east, at.x), heights->south, at.z);
        const wbm_coordinates place = wbm_unproject(&heights->projection, projected);
        furthest = wbm_max(furthest, wbm_xz_distance(wbm_project(&map->projection, place), at));
    }
    return furthest;
}

static bool is_covered(wbm_area map, wbm_area heights) {
    const wbm_area both = wbm_area_overlap(map, heights);
    return wbm_areas_touch(map, heights) && both.x1 - both.x0 >= LEAST_COVERED * (map.x1 - map.x0) &&
           both.z1 - both.z0 >= LEAST_COVERED * (map.z1 - map.z0);
}

void wbm_laid_map_visit_problems(const wbm_snapshot *snapshot, void (*visit)(void *user, const wbm_problem *problem),
                                 void *user) {
    const wbm_laid_map *map = &snapshot->map;
    if (!map->is_set) return;
    const wbm_xz middle = {(map->area.x0 + map->area.x1) / 2, (map->area.z0 + map->area.z1) / 2};
    const wbm_coordinates place = wbm_unproject(&map->projection, middle);
    const wbm_terrain *terrain = snapshot->land.landscape.terrain;
    const wbm_georeference *heights = terrain ? wbm_field_georeference(terrain->height) : NULL;
    const bool is_on_earth = wbm_snapshot_projection(snapshot, NULL);
    const double apart = heights ? find_misalignment(map, heights) : 0;
    char message[400], world[80];
    wbm_format(world, sizeof world, "wb.world { latitude = %.4f, longitude = %.4f }", place.latitude, place.longitude);
    wbm_problem problem = {.message = message, .position = wbm_xz_at(middle, 0)};
    if (is_on_earth && wbm_xz_length(middle) > FAR_FROM_ORIGIN) {
        problem.code = "far_from_origin";
        wbm_format(message, sizeof message,
                   "the map lies %.0f km from the world's origin; %s would put it in the middle",
                   wbm_xz_length(middle) / 1000, world);
    } else if (heights && apart > wbm_max(LINED_UP, heights->cell / 2)) {
        problem.code = "misaligned_heights";
        wbm_format(message, sizeof message,
                   "the map and its heightmap do not line up: they lie up to %.0f m apart; %s%s%sread the heights with "
                   "world:heightmap",
                   apart, is_on_earth ? "" : "make the world with ", is_on_earth ? "" : world,
                   is_on_earth ? "" : ", and ");
    } else if (heights && !is_covered(map->area, heights->area)) {
        const wbm_coordinates low = wbm_unproject(&map->projection, (wbm_xz){map->area.x0, map->area.z1});
        const wbm_coordinates high = wbm_unproject(&map->projection, (wbm_xz){map->area.x1, map->area.z0});
        problem.code = "beyond_heights";
        wbm_format(message, sizeof message,
                   "the map reaches beyond its heightmap, whose edge is carried on there; it needs heights from "
                   "latitude %.3f to %.3f and longitude %.3f to %.3f",
                   low.latitude, high.latitude, low.longitude, high.longitude);
    }
    if (problem.code) visit(user, &problem);
}
