#version 450 core
// Draws the wbm_pattern NUMBER into its two layers. Each has two functions of a place in the unit square: `grain`
// spans 4 m and `broad` 51.2 m. They give brightness and warmth, from -1 to 1, and a height in metres. The grain keeps
// to features under half a metre, or its repeats would show.

// Always 0. Loops that the compiler unrolled would take longer to compile than to run.
uniform int no_unroll;

#include "noise.glsl"

layout(location = 0) out vec4 grain_texel;
layout(location = 1) out vec4 broad_texel;

const float TEXELS = 512.0, GRAIN_METRES = 4.0, BROAD_METRES = 51.2;

// Weather stains, for what is otherwise even.
vec3 stains(vec2 p, float strength) { return vec3(fbm(p, 6.0, 0.75, 3), 0.3 * fbm(p, 4.0, 0.6, 20), 0.0) * strength; }

#if NUMBER == 1 // Asphalt: chippings in tar, with patches and sealed cracks.
vec3 grain(vec2 p) {
    Stone chip = stone_at(p, vec2(220.0), 1.0, 1);
    float bright = smoothstep(0.6, 1.0, chip.random.x) * smoothstep(0.0, 0.15, chip.from_edge);
    return vec3(0.6 * bright - 0.05 + 0.16 * chip.random.y + 0.13 * fbm(p, 16.0, 0.95, 2), 0.05 * chip.random.y,
                0.003 * chip.from_edge);
}
vec3 broad(vec2 p) {
    float blotch = fbm(p, 5.0, 0.72, 3), wander = fbm(p, 32.0, 0.6, 30);
    Stone slab = stone_at(p + 0.006 * wander, vec2(9.0), 1.0, 4);
    float crack = (1.0 - smoothstep(0.0, 0.012, slab.from_edge)) * smoothstep(0.15, 0.5, blotch);
    return vec3(0.2 * blotch - 0.3 * crack, 0.03 * blotch, 0.0);
}

#elif NUMBER == 2 // Dirt: clods and a few pebbles.
vec3 grain(vec2 p) {
    Stone pebble = stone_at(p, vec2(56.0), 1.0, 1);
    float size = 0.35 * smoothstep(0.3, 1.0, pebble.random.x);
    float top = (1.0 - smoothstep(0.5, 1.0, (length(pebble.from_middle) + 1e-3) / max(size, 0.05))) * step(0.05, size);
    float clods = fbm(p, 12.0, 0.8, 2);
    return vec3(0.26 * clods + top * (0.35 + 0.3 * pebble.random.y), -0.3 * top, 0.006 * clods + 0.025 * top * size);
}
vec3 broad(vec2 p) {
    float damp = fbm(p, 6.0, 0.78, 3);
    return vec3(0.3 * damp, 0.12 * fbm(p, 5.0, 0.7, 20), 0.05 * damp);
}

#elif NUMBER == 3 // Grass: blades in tufts, lush in the hollows and dry on the rises.
vec3 grain(vec2 p) {
    float tufts = fbm(p, 14.0, 0.8, 1), blades = fbm(p + 0.004 * tufts, 110.0, 1.2, 10);
    return vec3(0.32 * tufts + 0.55 * blades, 0.22 * blades + 0.25 * fbm(p, 20.0, 0.9, 20), 0.004 * tufts + 0.001 * blades);
}
vec3 broad(vec2 p) {
    float hummocks = fbm(p, 8.0, 0.85, 3), dry = fbm(p, 4.0, 0.72, 20);
    return vec3(0.22 * hummocks + 0.14 * dry, 0.42 * dry + 0.1 * hummocks, 0.028 * hummocks);
}

#elif NUMBER == 4 // Rock: tilted facets between cracks, in strata.
vec3 facets(vec2 p, vec2 count, float metres, int seed) {
    float rough = fbm(p, count * 2.0, 0.7, seed);
    Stone block = stone_at(p + 0.3 * rough / count, count, 1.0, seed + 9);
    float crack = (1.0 - smoothstep(0.0, 0.07, block.from_edge)) * smoothstep(-0.3, 0.5, rough);
    float height = dot(block.from_middle, block.random) * 0.24 * smoothstep(0.0, 0.12, block.from_edge) + 0.04 * rough;
    return vec3(0.22 * rough + 0.1 * block.random.x - 0.35 * crack + 0.02, 0.05 * block.random.y, height * metres / count.y);
}
vec3 grain(vec2 p) { return facets(p, vec2(6.0, 8.0), GRAIN_METRES, 1); }
vec3 broad(vec2 p) {
    float strata = fbm(p, vec2(3.0, 14.0), 0.7, 30);
    return facets(p, vec2(7.0, 10.0), BROAD_METRES, 3) + strata * vec3(0.2, 0.1, 0.2);
}

#elif NUMBER == 5 // Concrete: even, with pores.
vec3 grain(vec2 p) {
    float pore = smoothstep(0.6, 0.9, noise(p, vec2(180.0), 1)), mottle = fbm(p, 8.0, 0.88, 2);
    return vec3(0.13 * mottle - 0.2 * pore, 0.0, 0.0004 * mottle - 0.001 * pore);
}
vec3 broad(vec2 p) { return stains(p, 0.16); }

#elif NUMBER == 6 // Gravel.
vec3 grain(vec2 p) {
    Stone stone = stone_at(p, vec2(96.0), 1.0, 1);
    float dome = smoothstep(0.0, 0.25, stone.from_edge);
    return vec3(0.35 * stone.random.x + 0.55 * dome - 0.28 + 0.12 * fbm(p, 10.0, 0.7, 2), 0.14 * stone.random.y, 0.008 * dome);
}
vec3 broad(vec2 p) { return stains(p, 0.24); }

#elif NUMBER == 7 // Sand: ripples on low drifts.
vec3 grain(vec2 p) {
    float ripple = sin(6.2832 * (dot(p, vec2(22.0, 7.0)) + 1.1 * noise(p, vec2(7.0), 1)));
    return vec3(0.04 * ripple + 0.1 * fbm(p, 128.0, 1.0, 2), 0.0, 0.004 * ripple);
}
vec3 broad(vec2 p) { return stains(p, 0.12) + vec3(0.0, 0.0, 0.2 * fbm(p, vec2(10.0, 6.0), 0.4, 40)); }

#elif NUMBER == 8 // Snow: a crust that the wind has combed.
vec3 grain(vec2 p) { return fbm(p, 10.0, 0.7, 1) * vec3(0.04, 0.0, 0.006); }
vec3 broad(vec2 p) { return fbm(p, vec2(6.0, 12.0), 0.5, 3) * vec3(0.05, 0.02, 0.22); }

#elif NUMBER == 9 // Paving: slabs of half a metre.
vec3 grain(vec2 p) {
    Stone slab = brick_at(p, vec2(8.0), 1);
    float joint = 1.0 - smoothstep(0.006, 0.028, slab.from_edge);
    return vec3(0.09 * slab.random.x + 0.1 * fbm(p, 16.0, 0.9, 2) - 0.5 * joint + 0.03, 0.04 * slab.random.y,
                0.004 * (dot(slab.from_middle, slab.random) - joint));
}
vec3 broad(vec2 p) { return stains(p, 0.16); }

#elif NUMBER == 10 // Cobbles: rows of domed setts.
vec3 grain(vec2 p) {
    float rough = fbm(p, 24.0, 0.7, 2);
    Stone sett = brick_at(p + 0.0015 * rough, vec2(20.0, 28.0), 1);
    float dome = smoothstep(0.02, 0.2, sett.from_edge);
    return vec3((0.25 * sett.random.x + 0.7) * dome + 0.12 * rough - 0.48, 0.12 * sett.random.y,
                0.012 * dome - 0.02 * dot(sett.from_middle, sett.from_middle));
}
vec3 broad(vec2 p) { return stains(p, 0.2); }

#elif NUMBER == 11 // Wood: planks along u.
vec3 grain(vec2 p) {
    Stone plank = brick_at(p, vec2(2.0, 24.0), 1);
    float joint = 1.0 - smoothstep(0.01, 0.06, plank.from_edge), fibre = fbm(p + plank.random, vec2(4.0, 96.0), 0.8, 2);
    return vec3(0.16 * plank.random.x + 0.3 * fibre - 0.55 * joint + 0.04, 0.1 * plank.random.y, 0.0008 * fibre - 0.004 * joint);
}
vec3 broad(vec2 p) { return stains(p, 0.14); }

#elif NUMBER == 12 // Foliage: leaves on boughs, with dark gaps between them.
vec3 grain(vec2 p) {
    Stone leaf = stone_at(p, vec2(44.0), 1.0, 1);
    float boughs = fbm(p, 6.0, 0.65, 2);
    return vec3(0.35 * leaf.random.x + 0.9 * leaf.from_edge - 0.12 + 0.6 * boughs, 0.15 * leaf.random.y + 0.25 * boughs,
                0.12 * boughs + 0.04 * dot(leaf.from_middle, leaf.random));
}
vec3 broad(vec2 p) { return fbm(p, 32.0, 0.8, 3) * vec3(0.3, 0.15, 0.2); }

#elif NUMBER == 13 // Brick, with pale mortar.
vec3 grain(vec2 p) {
    Stone brick = brick_at(p, vec2(16.0, 48.0), 1);
    float mortar = 1.0 - smoothstep(0.04, 0.13, brick.from_edge);
    vec2 fired = brick.random * vec2(0.28, 0.14) + vec2(0.1 * fbm(p, 32.0, 0.9, 2) - 0.1, 0.1);
    return vec3(mix(fired, vec2(0.6, -0.8), mortar), -0.002 * mortar);
}
vec3 broad(vec2 p) { return stains(p, 0.22); }

#elif NUMBER == 14 // Roof tiles: rounded, and each row lies on the one below it.
vec3 grain(vec2 p) {
    Stone tile = brick_at(p, vec2(16.0, 12.0), 1);
    float shade = 1.0 - smoothstep(-0.5, -0.2, tile.from_middle.y), across = tile.from_middle.x * tile.from_middle.x;
    return vec3(0.2 * tile.random.x - 0.6 * shade - 0.9 * across + 0.18, 0.12 * tile.random.y, -0.05 * across);
}
vec3 broad(vec2 p) { return stains(p, 0.3); }

// The rest fill one card, and give brightness, two tilts and coverage.
#elif NUMBER == 16 // Leaves: three layers, each leaf pointing away from the middle.
vec4 twig(vec2 p) {
    const float COUNT = 19.0;
    vec4 top = vec4(0.0);
    for (int i = 0; i < 27 + no_unroll; i++) {
        int layer = i / 9;
        vec2 cell = floor(p * COUNT) + vec2(i % 3 - 1, i / 3 % 3 - 1);
        vec4 random = random_at(ivec3(cell, layer));
        vec2 middle = (cell + random.xy) / COUNT - 0.5, offset = (p - 0.5 - middle) * COUNT;
        float turn = atan(middle.y, middle.x), lobes = 0.39 + 0.06 * sin(5.0 * turn + 2.0 * float(layer));
        turn += 2.4 * random.z - 1.2;
        float along = dot(offset, vec2(cos(turn), sin(turn))), aside = dot(offset, vec2(-sin(turn), cos(turn)));
        bool grows = length(middle) < lobes && random.w < 1.0 - 1.5 * length(middle);
        if (grows && abs(aside) < 0.34 - 0.8 * along * along) {
            top = vec4(0.3 * float(layer) - 0.5 + 0.45 * random.w + 0.25 * aside, random.yx * 1.4 - 0.7, 1.0);
        }
    }
    return top;
}

#elif NUMBER == 17 // Needles: shoots that slant forward from a stem, paler at their tips, within a kite.
vec4 twig(vec2 p) {
    float aside = abs(p.y - 0.5) * 2.0, root = (p.x - 0.3 * aside) * 13.0;
    vec4 random = random_at(ivec3(floor(root), p.y > 0.5, 0));
    float out_by = aside / (min(p.x / 0.6, (1.0 - p.x) / 0.4) * (0.75 + 0.25 * random.x) + 1e-4);
    float off = abs(fract(root) - 0.5), needles = abs(fract(aside * 16.0 - off * 3.0) - 0.5);
    bool covered = off < (0.3 + 0.45 * needles) * sqrt(max(1.0 - out_by * out_by * out_by, 0.0)) * 1.15;
    return covered ? vec4(0.8 * p.x + 0.35 * out_by + 0.25 * random.y - 0.5 * off - 0.6, random.zw * 0.8 - 0.4, 1.0) : vec4(0.0);
}
#endif

#if NUMBER == 0

// Four channels of plain noise; then clouds, their wisps, and the slopes of ripples.
void main() {
    vec2 p = gl_FragCoord.xy / TEXELS;
    float channels[8];
    for (int i = 0; i < 8 + no_unroll; i++) {
        float count = i < 4 ? 8.0 : i == 4 ? 5.0 : 24.0;
        channels[i] = 0.5 + 0.45 * fbm(p, count, i < 4 ? 0.72 : 0.55, 10 * i);
    }
    grain_texel = vec4(channels[0], channels[1], channels[2], channels[3]);
    broad_texel = vec4(channels[4], channels[5], channels[6], channels[7]);
}

#elif NUMBER >= 16

void main() {
    vec4 texel = twig(gl_FragCoord.xy / TEXELS);
    grain_texel = broad_texel = vec4(texel.xyz * 0.5 + 0.5, texel.w);
}

#else

vec4 encode(vec3 here, float metres) {
    return vec4(here.xy, vec2(dFdxFine(here.z), dFdyFine(here.z)) * TEXELS / metres) * 0.5 + 0.5;
}

void main() {
    grain_texel = encode(grain(gl_FragCoord.xy / TEXELS), GRAIN_METRES);
    broad_texel = encode(broad(gl_FragCoord.xy / TEXELS), BROAD_METRES);
}

#endif
