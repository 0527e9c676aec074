#include "stream/resources/shaders.h"

#include "shader_texts.h"

#include <stdio.h>
#include <string.h>

enum { GLOBAL_FLOAT = 13 };
#define LAMPS "wayberm_lamps"

static const struct {
    const char *file, *defines;
} variants[SHADER_COUNT] = {
    [SHADER_OPAQUE] = {"surface.gdshader", ""},
    [SHADER_OPAQUE_TWO_SIDED] = {"surface.gdshader", "#define TWO_SIDED\n"},
    [SHADER_TWO_MATERIALS] = {"surface.gdshader", "#define TWO_MATERIALS\n"},
    [SHADER_PANES] = {"surface.gdshader", "#define PANES\n"},
    [SHADER_MASK] = {"surface.gdshader", "#define MASK\n#define TWO_SIDED\n"},
    [SHADER_TRANSLUCENT] = {"surface.gdshader", "#define TRANSLUCENT\n"},
    [SHADER_TRANSLUCENT_TWO_SIDED] = {"surface.gdshader", "#define TRANSLUCENT\n#define TWO_SIDED\n"},
    [SHADER_MARKING] = {"surface.gdshader", "#define MARKING\n"},
    [SHADER_TERRAIN] = {"terrain.gdshader", ""},
    [SHADER_WATER] = {"water.gdshader", ""},
};

static int open_sets;

static const char *text_of(const char *file) {
    size_t i = 0;
    while (strcmp(shader_texts[i].path, file) != 0) i++;
    return shader_texts[i].bytes;
}

static gd_value code_of(shader_kind kind) {
    const char *head = "shader_type spatial;\n", *common = text_of("common.gdshaderinc"),
               *body = text_of(variants[kind].file);
    const size_t size = strlen(head) + strlen(variants[kind].defines) + strlen(common) + strlen(body) + 1;
    char *code = new_zeroed(size, 1);
    snprintf(code, size, "%s%s%s%s", head, variants[kind].defines, common, body);
    const gd_value text = gd_text(code);
    free(code);
    return text;
}

static void keep(shader_set *set, gd_value resource, handle *borrowed) {
    borrowed->rid = CALL(&resource, "get_rid");
    DO(&set->resources, "append", resource);
}

static void add_override(shader_set *set, const char *name, gd_value material) {
    if (gd_to_object(&material) && gd_take_bool(CALL(&material, "is_class", "Material"))) {
        handle *borrowed = NEW(handle);
        keep(set, material, borrowed);
        table_put(&set->overrides, hash_text(0, name), borrowed);
        return;
    }
    char message[256];
    snprintf(message, sizeof message, "materials: \"%.128s\" must be a Material", name);
    if (gd_is_true(&material)) gd_log(WBM_LOG_ERROR, message);
    gd_free(material);
}

void shaders_open(shader_set *set, const gd_value *overrides) {
    *set = (shader_set){.resources = gd_empty(GD_TYPE(ARRAY))};
    const gd_value rendering = gd_singleton("RenderingServer");
    if (!open_sets++) DO(&rendering, "global_shader_parameter_add", LAMPS, GLOBAL_FLOAT, 0.0);
    gd_free(rendering);
    for (shader_kind kind = 0; kind < SHADER_COUNT; kind++) {
        const gd_value shader = gd_new("Shader");
        DO(&shader, "set_code", code_of(kind));
        keep(set, shader, &set->shaders[kind]);
    }
    const gd_value names = CALL(overrides, "keys");
    for (int64_t i = 0, count = gd_size(&names); i < count; i++) {
        char *name = gd_take_text(GET(&names, i));
        if (!shaders_override(set, name)) add_override(set, name, GET(overrides, GET(&names, i)));
        free(name);
    }
    gd_free(names);
}

void shaders_close(shader_set *set) {
    for (size_t i = 0; i < set->overrides.entries.count; i++) free(set->overrides.entries.items[i].value);
    table_free(&set->overrides);
    gd_free(set->resources);
    const gd_value rendering = gd_singleton("RenderingServer");
    if (!--open_sets) DO(&rendering, "global_shader_parameter_remove", LAMPS);
    gd_free(rendering);
}

handle *shaders_override(const shader_set *set, const char *name) {
    return table_get(&set->overrides, hash_text(0, name));
}

void shaders_set_lamps(double share) {
    const gd_value rendering = gd_singleton("RenderingServer");
    DO(&rendering, "global_shader_parameter_set", LAMPS, share);
    gd_free(rendering);
}
