/* Patterns, baked into textures. */
#include "support/testing.h"

#include "base/hash.h"
#include "registry/color.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = WBM_DEFAULT_PATTERN_SIZE, RED = 0, GREEN, BLUE, ALPHA };

static wbm_pattern_maps bake(const test_context *test, wbm_pattern_desc desc) {
    wbm_pattern_maps maps;
    assert_ok(wbm_pattern_bake(test->context, &desc, &maps, &error));
    return maps;
}

/* It wraps. */
static int texel(const wbm_texture_data *map, uint32_t column, uint32_t row, int channel) {
    return map->pixels[4 * ((size_t)(row % map->height) * map->width + column % map->width) + (size_t)channel];
}

static wbm_pixel_mean mean_of(const test_context *test, wbm_texture texture) {
    const wbm_texture_data *map = wbm_texture_get(test->registry, texture);
    return wbm_mean_of_pixels(map->pixels, (size_t)map->width * map->height);
}

/* Between them, these use every kind of noise and every drawer. */
static uint64_t digest_of_some(wbm_simd simd, int workers) {
    static const wbm_pattern some[] = {WBM_PATTERN_DIRT,   WBM_PATTERN_SAND,    WBM_PATTERN_WOOD,
                                       WBM_PATTERN_LEAVES, WBM_PATTERN_NEEDLES, WBM_PATTERN_FACADE};
    test_context test;
    assert_ok(wbm_context_create(&(wbm_context_desc){.workers = workers, .simd = simd}, &test.context, &error));
    test.registry = wbm_context_registry(test.context);
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof some / sizeof *some; i++) {
        wbm_pattern_maps maps = bake(&test, (wbm_pattern_desc){some[i]});
        const wbm_texture textures[] = {maps.color, maps.normal, maps.roughness};
        for (size_t k = 0; k < 3; k++) digest = wbm_hash_u64(digest, wbm_texture_get(test.registry, textures[k])->hash);
        wbm_pattern_maps_release(test.registry, &maps);
    }
    wbm_context_destroy(test.context);
    return digest;
}

/* The digest is pinned, so that other systems are held to it too. A change to a pattern pins it anew. */
static void the_bytes_are_the_same_on_every_instruction_set_and_number_of_workers(void **state) {
    (void)state;
    const uint64_t pinned = 0xf063ef4090256401;
    assert_int_equal(digest_of_some(WBM_SIMD_BASELINE, WBM_NO_WORKERS), pinned);
    assert_int_equal(digest_of_some(WBM_SIMD_AVX2, 3), pinned);
    assert_int_equal(digest_of_some(WBM_SIMD_AVX512, 2), pinned);
}

/* The mean difference between a column, or a row, and the next. */
static double step_after(const wbm_texture_data *map, uint32_t line, bool is_row) {
    double sum = 0;
    for (uint32_t i = 0; i < map->width; i++) {
        sum += is_row ? abs(texel(map, i, line, GREEN) - texel(map, i, line + 1, GREEN))
                      : abs(texel(map, line, i, GREEN) - texel(map, line + 1, i, GREEN));
    }
    return sum / map->width;
}

/* Some joints lie on the edge, so the measure is the greatest step within. */
static void assert_tiles(const wbm_texture_data *map) {
    for (int is_row = 0; is_row < 2; is_row++) {
        double greatest = 0;
        for (uint32_t line = 15; line < SIZE - 1; line += 16) greatest = fmax(greatest, step_after(map, line, is_row));
        if (step_after(map, SIZE - 1, is_row) > 1.3 * greatest + 0.5) fail_msg("%s has a seam", map->name);
    }
}

static void every_surface_tiles_and_keeps_its_colour_and_its_plane(void **state) {
    const test_context *test = *state;
    const wbm_color color = {0.5f, 0.4f, 0.3f};
    const wbm_rgb light = wbm_linear_of(color);
    for (wbm_pattern pattern = WBM_PATTERN_ASPHALT; pattern <= WBM_PATTERN_TILES; pattern++) {
        for (wbm_pattern_layer layer = 0; layer < WBM_PATTERN_LAYER_COUNT; layer++) {
            wbm_pattern_maps maps = bake(test, (wbm_pattern_desc){pattern, layer, .color = {true, color}});
            assert_near(maps.tile, layer == WBM_PATTERN_LAYER_GRAIN ? 4 : 51.2, 0);
            const wbm_texture_data *map = wbm_texture_get(test->registry, maps.color);
            assert_int_equal(map->width, SIZE);
            assert_false(map->has_alpha || maps.alpha.id);
            assert_true(step_after(map, 100, false) > 0);
            assert_tiles(map);
            assert_tiles(wbm_texture_get(test->registry, maps.normal));
            assert_near(mean_of(test, maps.color).light.g / light.g, 1, 0.12);

            const wbm_pixel_mean normal = mean_of(test, maps.normal);
            assert_near(normal.channels[RED], 0.5, 0.02);
            assert_near(normal.channels[GREEN], 0.5, 0.02);
            assert_true(normal.channels[BLUE] > 0.85);
            wbm_pattern_maps_release(test->registry, &maps);
        }
    }
}

/* A slab is 64 texels wide, and in the first row its joints lie on the multiples of that. */
static void paving_has_dark_rough_joints_that_the_slabs_slope_into(void **state) {
    const test_context *test = *state;
    wbm_pattern_maps maps = bake(test, (wbm_pattern_desc){WBM_PATTERN_PAVING});
    const wbm_texture_data *color = wbm_texture_get(test->registry, maps.color);
    const wbm_texture_data *normal = wbm_texture_get(test->registry, maps.normal);
    const wbm_texture_data *roughness = wbm_texture_get(test->registry, maps.roughness);
    for (uint32_t joint = 64; joint <= SIZE; joint += 64) {
        assert_true(texel(color, joint, 32, GREEN) < texel(color, joint + 32, 32, GREEN));
        assert_int_equal(texel(roughness, joint, 32, GREEN), 255);
        assert_true(texel(normal, joint - 2, 32, RED) > 160 && texel(normal, joint, 32, RED) < 96);
        /* Above a joint the surface faces down the picture. */
        assert_true(texel(normal, 16, joint - 2, GREEN) < 96 && texel(normal, 16, joint, GREEN) > 160);
    }
    const wbm_pixel_mean mean = mean_of(test, maps.roughness);
    assert_true(mean.channels[GREEN] < 0.999 && mean.channels[RED] > 0.9999 && mean.channels[BLUE] > 0.9999);
    wbm_pattern_maps_release(test->registry, &maps);
}

static void twigs_are_cut_out_of_their_cards(void **state) {
    const test_context *test = *state;
    for (wbm_pattern pattern = WBM_PATTERN_LEAVES; pattern <= WBM_PATTERN_NEEDLES; pattern++) {
        wbm_pattern_maps maps = bake(test, (wbm_pattern_desc){pattern, .size = 128});
        const wbm_texture_data *color = wbm_texture_get(test->registry, maps.color);
        const wbm_texture_data *alpha = wbm_texture_get(test->registry, maps.alpha);
        assert_near(maps.tile, 0, 0);
        assert_near(mean_of(test, maps.color).channels[ALPHA], 0.35, 0.15);
        for (uint32_t i = 0; i < 4; i++) assert_int_equal(texel(color, i & 1 ? 127 : 0, i & 2 ? 127 : 0, ALPHA), 0);
        for (uint32_t i = 0; i < 128 * 128; i++)
            assert_int_equal(texel(alpha, i, i / 128, GREEN), texel(color, i, i / 128, ALPHA));
        wbm_pattern_maps_release(test->registry, &maps);
    }
}

static void a_facade_is_its_own_colour_round_dark_smooth_glass(void **state) {
    const test_context *test = *state;
    wbm_pattern_maps maps =
        bake(test, (wbm_pattern_desc){WBM_PATTERN_FACADE, .size = 128, .color = {true, {1, 0.6f, 0}}});
    const wbm_texture_data *color = wbm_texture_get(test->registry, maps.color);
    const wbm_texture_data *roughness = wbm_texture_get(test->registry, maps.roughness);
    assert_memory_equal(color->pixels, ((uint8_t[]){255, 153, 0, 255}), 4);
    assert_true(texel(color, 50, 70, RED) < texel(color, 50, 70, BLUE) && texel(color, 50, 70, BLUE) < 100);
    assert_int_equal(texel(roughness, 0, 0, GREEN), 255);
    assert_true(texel(roughness, 50, 70, GREEN) < 32);
    /* The mullion. */
    assert_int_equal(texel(roughness, 64, 70, GREEN), 255);
    wbm_pattern_maps_release(test->registry, &maps);
}

static void other_sizes_show_the_same_pattern(void **state) {
    const test_context *test = *state;
    wbm_pattern_maps small = bake(test, (wbm_pattern_desc){WBM_PATTERN_TILES, .size = 256});
    wbm_pattern_maps large = bake(test, (wbm_pattern_desc){WBM_PATTERN_TILES, .size = 1024});
    const wbm_texture pairs[][2] = {{small.color, large.color}, {small.normal, large.normal}};
    for (size_t k = 0; k < 2; k++) {
        const wbm_texture_data *a = wbm_texture_get(test->registry, pairs[k][0]);
        const wbm_texture_data *b = wbm_texture_get(test->registry, pairs[k][1]);
        /* Halfway down the first row of tiles, and away from their edges. */
        for (uint32_t column = 4; column < 256; column += 8)
            assert_near(texel(a, column, 10, RED), texel(b, 4 * column + 2, 42, RED), 4);
    }
    wbm_pattern_maps_release(test->registry, &small);
    wbm_pattern_maps_release(test->registry, &large);
}

static const wbm_material_data *bake_material(const test_context *test, wbm_material_desc desc, wbm_material *baked) {
    wbm_material material;
    assert_ok(wbm_material_create(test->registry, &desc, &material, &error));
    assert_ok(wbm_material_bake(test->context, material, 0, baked, &error));
    wbm_resource_release(test->registry, material.id);
    return wbm_material_get(test->registry, *baked);
}

static void a_baked_material_has_the_same_mean_colour_however_light_it_is(void **state) {
    const test_context *test = *state;
    wbm_material baked[6];
    for (int i = 0; i < 6; i++) {
        const wbm_color color = {0.2f * (float)i, 0.19f * (float)i, 0.1f};
        const wbm_material_desc desc = {
            "wall", {true, color}, .pattern = WBM_PATTERN_CONCRETE, .grip = WBM_SOME(0.5), .tile = 9};
        const wbm_material_data *data = bake_material(test, desc, &baked[i]);
        assert_string_equal(data->name, "wall");
        assert_true(data->pattern == WBM_PATTERN_NONE && data->grip == 0.5 && data->tile == 4 && data->tile_along == 4);
        const wbm_rgb got = wbm_rgb_multiply(wbm_linear_of(data->color), mean_of(test, data->texture).light);
        assert_near(got.g, wbm_linear_of(color).g, 0.05 * got.g);
        assert_int_equal(data->normal_map.id, wbm_material_get(test->registry, baked[0])->normal_map.id);
    }
    assert_int_equal(wbm_material_get(test->registry, baked[1])->texture.id,
                     wbm_material_get(test->registry, baked[3])->texture.id);
    for (int i = 0; i < 6; i++) wbm_resource_release(test->registry, baked[i].id);
}

static void baked_leaves_are_a_mask_and_baked_windows_are_opaque_and_unlit(void **state) {
    const test_context *test = *state;
    wbm_material leaves, window;
    const wbm_material_data *data =
        bake_material(test, (wbm_material_desc){.pattern = WBM_PATTERN_LEAVES, .tile = 2}, &leaves);
    assert_true(data->alpha_mode == WBM_ALPHA_MASK && data->tile == 2);
    assert_true(wbm_texture_get(test->registry, data->texture)->has_alpha);
    const wbm_material_desc lit = {.pattern = WBM_PATTERN_WINDOW, .emissive = {1, 1, 1}, .opacity = WBM_SOME(0.5)};
    data = bake_material(test, lit, &window);
    assert_true(data->alpha_mode == WBM_ALPHA_OPAQUE && data->emissive.g == 0);
    wbm_resource_release(test->registry, leaves.id);
    wbm_resource_release(test->registry, window.id);
}

static void a_material_with_a_texture_of_its_own_stays_as_it_is(void **state) {
    const test_context *test = *state;
    wbm_texture own;
    wbm_material baked;
    assert_ok(
        wbm_texture_create(test->registry, &(wbm_texture_desc){"own", 1, 1, (uint8_t[]){1, 2, 3, 4}}, &own, &error));
    const wbm_material_data *data =
        bake_material(test, (wbm_material_desc){.pattern = WBM_PATTERN_DIRT, .texture = own}, &baked);
    assert_true(data->texture.id == own.id && !data->normal_map.id && data->tile == 1);
    wbm_resource_release(test->registry, baked.id);
    wbm_resource_release(test->registry, own.id);
}

static void what_cannot_be_baked_is_named(void **state) {
    const test_context *test = *state;
    static const struct {
        wbm_pattern_desc desc;
        const char *words;
    } cases[] = {
        {{WBM_PATTERN_NONE}, "pattern: must name a pattern"},
        {{WBM_PATTERN_COUNT}, "pattern: "},
        {{WBM_PATTERN_SAND, WBM_PATTERN_LAYER_COUNT}, "layer: "},
        {{WBM_PATTERN_LEAVES, WBM_PATTERN_LAYER_BROAD}, "\"leaves\" has no broad layer"},
        {{WBM_PATTERN_SAND, .size = 300}, "size: must be a power of two from 16 to 4096, got 300"},
        {{WBM_PATTERN_SAND, .size = 8192}, "got 8192"},
        {{WBM_PATTERN_SAND, .color = {true, {2, 0, 0}}}, "color: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        wbm_pattern_maps maps;
        wbm_error error;
        const wbm_status status = wbm_pattern_bake(test->context, &cases[i].desc, &maps, &error);
        assert_int_not_equal(status, WBM_OK);
        check_status(status, status, cases[i].words, &error, __FILE__, __LINE__);
    }
}

static void running_out_of_memory_at_any_point_leaks_nothing(void **state) {
    (void)state;
    wbm_status status = WBM_ERROR_MEMORY;
    for (long refused = 1; status != WBM_OK; refused++) {
        test_context test;
        wbm_material material, baked = {0};
        test_context_open(&test, WBM_NO_WORKERS);
        assert_ok(wbm_material_create(test.registry, &(wbm_material_desc){.pattern = WBM_PATTERN_NEEDLES}, &material,
                                      &error));
        test.heap.refuse_call = test.heap.calls + refused;
        status = wbm_material_bake(test.context, material, 16, &baked, NULL);
        assert_int_equal(status, test.heap.calls < test.heap.refuse_call ? WBM_OK : WBM_ERROR_MEMORY);
        test.heap.refuse_call = 0;
        wbm_resource_release(test.registry, baked.id);
        wbm_resource_release(test.registry, material.id);
        test_context_close(&test);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_the_same_on_every_instruction_set_and_number_of_workers),
        context_test(every_surface_tiles_and_keeps_its_colour_and_its_plane),
        context_test(paving_has_dark_rough_joints_that_the_slabs_slope_into),
        context_test(twigs_are_cut_out_of_their_cards),
        context_test(a_facade_is_its_own_colour_round_dark_smooth_glass),
        context_test(other_sizes_show_the_same_pattern),
        context_test(a_baked_material_has_the_same_mean_colour_however_light_it_is),
        context_test(baked_leaves_are_a_mask_and_baked_windows_are_opaque_and_unlit),
        context_test(a_material_with_a_texture_of_its_own_stays_as_it_is),
        context_test(what_cannot_be_baked_is_named),
        cmocka_unit_test(running_out_of_memory_at_any_point_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
