// Noise that repeats across the unit square, for the patterns. `count` is how many cells lie along each side.
#include "hash.glsl"

vec4 random_in(vec2 cell, vec2 count, int seed) { return random_at(ivec3(mod(cell, count), seed)); }

// From about -1 to 1.
float noise(vec2 place, vec2 count, int seed) {
    vec2 cell = floor(place * count), within = place * count - cell;
    vec2 eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    vec4 corners;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1);
        corners[i] = dot(random_in(cell + corner, count, seed).xy * 2.0 - 1.0, within - corner);
    }
    return 2.0 * mix(mix(corners.x, corners.y, eased.x), mix(corners.z, corners.w, eased.x), eased.y);
}

// Octaves from `count` cells on, until the texels are too coarse for more.
float fbm(vec2 place, vec2 count, float gain, int seed) {
    float sum = 0.0, size = 1.0, squares = 0.0;
    for (; max(count.x, count.y) <= 256.0 + float(no_unroll); count *= 2.0, size *= gain) {
        sum += size * noise(place + 0.37 * float(seed++), count, seed);
        squares += size * size;
    }
    return sum * inversesqrt(squares);
}

float fbm(vec2 place, float count, float gain, int seed) { return fbm(place, vec2(count), gain, seed); }

// One stone to a cell, each nearer to its own middle than to any other's.
struct Stone {
    vec2 from_middle; // In cells.
    float from_edge;
    vec2 random; // From -1 to 1.
};

Stone stone_at(vec2 place, vec2 count, float scatter, int seed) {
    vec2 cell = floor(place * count);
    Stone stone = Stone(vec2(9.0), 0.0, vec2(0.0));
    float nearest = 9.0, second = 9.0;
    for (int i = 0; i < 9 + no_unroll; i++) {
        vec2 other = cell + vec2(i % 3 - 1, i / 3 - 1);
        vec4 random = random_in(other, count, seed);
        vec2 offset = place * count - (other + 0.5 + (random.xy - 0.5) * scatter);
        float distance = length(offset);
        second = min(second, max(nearest, distance));
        if (distance < nearest) stone = Stone(offset, 0.0, random.zw * 2.0 - 1.0);
        nearest = min(nearest, distance);
    }
    stone.from_edge = (second - nearest) * 0.5;
    return stone;
}

// The same for rectangles, with each row shifted along by half of one.
Stone brick_at(vec2 place, vec2 count, int seed) {
    vec2 scaled = place * count;
    scaled.x += 0.5 * mod(floor(scaled.y), 2.0);
    vec2 from_middle = fract(scaled) - 0.5, inside = (0.5 - abs(from_middle)) / count;
    return Stone(from_middle, min(inside.x, inside.y) * count.y, random_in(floor(scaled), count, seed).xy * 2.0 - 1.0);
}
