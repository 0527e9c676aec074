/* Gradient noise (Perlin 2002), cellular noise (Worley 1996) and brickwork, all of which repeat across the unit square.
 * `columns` and `rows` count their cells. */

/* Octaves end here, at two texels to a cell in a layer of the default size. */
enum { FINEST_CELLS = 256 };

/* Where a coordinate lies among cells that repeat. */
typedef struct in_cell {
    vint cell;
    vfloat within;
} in_cell;

/* From 1 up, a float's fraction is too coarse for the product to round up to `count`. */
WBM_INLINE in_cell locate(vfloat coordinate, int count) {
    const vfloat positive = coordinate + 2, scaled = (positive - vf_from_int(vf_to_int(positive))) * (float)count;
    const vint cell = vf_to_int(scaled);
    return (in_cell){cell, scaled - vf_from_int(cell)};
}

WBM_INLINE vint cell_after(vint cell, int count) { return (cell + 1) & (cell + 1 < count); }
WBM_INLINE vint cell_before(vint cell, int count) { return cell - 1 + ((cell == 0) & count); }

WBM_INLINE vfloat ramp(vuint random, vfloat u, vfloat v) { return signed_of(random, 0) * u + signed_of(random, 1) * v; }
WBM_INLINE vfloat quintic(vfloat t) { return t * t * t * (t * (t * 6 - 15) + 10); }

/* From about -1 to 1. */
WBM_INLINE vfloat noise(place p, int columns, int rows, int seed) {
    const in_cell u = locate(p.u, columns), v = locate(p.v, rows);
    const vint right = cell_after(u.cell, columns), below = cell_after(v.cell, rows);
    const vfloat across = quintic(u.within);
    const vfloat upper = mix(ramp(random_at(u.cell, v.cell, seed), u.within, v.within),
                             ramp(random_at(right, v.cell, seed), u.within - 1, v.within), across);
    const vfloat lower = mix(ramp(random_at(u.cell, below, seed), u.within, v.within - 1),
                             ramp(random_at(right, below, seed), u.within - 1, v.within - 1), across);
    return 2 * mix(upper, lower, quintic(v.within));
}

/* A sum of octaves that varies as much as one does. Each is shifted, so that their grids do not line up. */
static vfloat stretched_fbm(place p, int columns, int rows, float gain, int seed) {
    vfloat sum = {0};
    float size = 1, squares = 0;
    for (; columns <= FINEST_CELLS && rows <= FINEST_CELLS; columns *= 2, rows *= 2, seed++) {
        const float shift = (float)(37 * seed % 100) / 100;
        sum += size * noise((place){p.u + shift, p.v + shift}, columns, rows, seed + 1);
        squares += size * size;
        size *= gain;
    }
    return sum * (1 / __builtin_sqrtf(squares));
}

WBM_INLINE vfloat fbm(place p, int count, float gain, int seed) { return stretched_fbm(p, count, count, gain, seed); }

typedef struct stone {
    vfloat u, v;      /* From its middle, in cells. */
    vfloat from_edge; /* In cells. */
    vfloat a, b;      /* Its own random numbers, from -1 to 1. */
} stone;

/* One stone to a cell, each nearer to its own middle than to any other's. */
static stone stone_at(place p, int columns, int rows, int seed) {
    const in_cell u = locate(p.u, columns), v = locate(p.v, rows);
    const vint across[] = {cell_before(u.cell, columns), u.cell, cell_after(u.cell, columns)};
    const vint down[] = {cell_before(v.cell, rows), v.cell, cell_after(v.cell, rows)};
    vfloat nearest = vf_all(INFINITY), second = nearest, from_u = {0}, from_v = {0}, chosen = {0};
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            const vuint random = random_at(across[i], down[j], seed);
            const vfloat du = u.within - (float)(i - 1) - share_of(random, 0);
            const vfloat dv = v.within - (float)(j - 1) - share_of(random, 1);
            const vfloat squared = du * du + dv * dv;
            const vint is_nearer = squared < nearest;
            from_u = vf_select(is_nearer, du, from_u);
            from_v = vf_select(is_nearer, dv, from_v);
            chosen = vf_select(is_nearer, (vfloat)random, chosen);
            second = vf_min(second, vf_max(nearest, squared));
            nearest = vf_min(nearest, squared);
        }
    }
    return (stone){from_u, from_v, (vf_sqrt(second) - vf_sqrt(nearest)) / 2, signed_of((vuint)chosen, 2),
                   signed_of((vuint)chosen, 3)};
}

/* The same for rectangles, with each row shifted along by half of one. `from_edge` is in rows. */
static stone brick_at(place p, int columns, int rows, int seed) {
    const in_cell v = locate(p.v, rows), u = locate(p.u + vf_from_int(v.cell & 1) * (0.5f / (float)columns), columns);
    const vuint random = random_at(u.cell, v.cell, seed);
    const vfloat du = u.within - 0.5f, dv = v.within - 0.5f;
    const vfloat from_edge = vf_min((0.5f - vf_abs(du)) * ((float)rows / (float)columns), 0.5f - vf_abs(dv));
    return (stone){du, dv, from_edge, signed_of(random, 0), signed_of(random, 1)};
}

/* The height of a stone that lies askew, in cells. */
WBM_INLINE vfloat tilt_of(stone s) { return s.u * s.a + s.v * s.b; }

/* The sine of so many whole turns, to within 0.002: a parabola, corrected by its square. */
WBM_INLINE vfloat wave(vfloat turns) {
    const vfloat t = turns - vf_from_int(floor_of(turns + 0.5f)), parabola = 8 * t * (1 - 2 * vf_abs(t));
    return mix(parabola, parabola * vf_abs(parabola), vf_all(0.225f));
}
