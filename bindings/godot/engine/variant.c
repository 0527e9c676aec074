#include "engine/variant.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* Several times the names that the extension has. */
enum { NAME_SLOTS = 2048 };
/* Of the signature of `print`, by which Godot finds it. */
#define PRINT_HASH 2648703342

godot_interface godot;

static struct {
    GDExtensionVariantFromTypeConstructorFunc from[GD_TYPE(VARIANT_MAX)];
    GDExtensionVariantGetInternalPtrFunc data[GD_TYPE(VARIANT_MAX)];
    GDExtensionPtrUtilityFunction print;
    gd_value class_db;
    /* By the address of their text. A slot's text is stored last, so a reader needs no lock. */
    struct {
        _Atomic(const char *) text;
        void *name;
    } names[NAME_SLOTS];
} known;

static pthread_mutex_t names_lock = PTHREAD_MUTEX_INITIALIZER;

bool godot_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool has_all = true;
#define FIND_FUNCTION(type, name)                                                                                      \
    godot.name = (GDExtensionInterface##type)(void (*)(void))find(#name);                                              \
    has_all &= godot.name != NULL;
    GODOT_FUNCTIONS(FIND_FUNCTION)
#undef FIND_FUNCTION
    godot.library = library;
    return has_all;
}

void gd_open(void) {
    for (gd_type type = GD_TYPE(BOOL); type < GD_TYPE(VARIANT_MAX); type++) {
        known.from[type] = godot.get_variant_from_type_constructor(type);
        known.data[type] = godot.variant_get_ptr_internal_getter(type);
    }
    known.print = godot.variant_get_ptr_utility_function(gd_name("print"), PRINT_HASH);
    known.class_db = gd_singleton("ClassDB");
}

void gd_close(void) {
    gd_assign(&known.class_db, GD_NULL);
    for (size_t i = 0; i < NAME_SLOTS; i++) {
        if (atomic_exchange(&known.names[i].text, NULL))
            godot.variant_get_ptr_destructor(GD_TYPE(STRING_NAME))((void *)&known.names[i].name);
    }
}

static size_t name_slot(const char *text) {
    size_t at = (size_t)hash_word(0, (uintptr_t)text) % NAME_SLOTS;
    for (const char *there; (there = atomic_load(&known.names[at].text)) && there != text;) at = (at + 1) % NAME_SLOTS;
    return at;
}

GDExtensionConstStringNamePtr gd_name(const char *text) {
    size_t at = name_slot(text);
    if (atomic_load(&known.names[at].text) != text) {
        pthread_mutex_lock(&names_lock);
        at = name_slot(text);
        if (!atomic_load(&known.names[at].text))
            godot.string_name_new_with_utf8_chars((void *)&known.names[at].name, text);
        atomic_store(&known.names[at].text, text);
        pthread_mutex_unlock(&names_lock);
    }
    return (const void *)&known.names[at].name;
}

void gd_free(gd_value value) { godot.variant_destroy(&value); }

gd_value gd_copy(const gd_value *value) {
    gd_value copy;
    godot.variant_new_copy(&copy, value);
    return copy;
}

void gd_assign(gd_value *place, gd_value value) {
    const gd_value old = *place;
    *place = value;
    gd_free(old);
}

gd_type gd_type_of(const gd_value *value) { return godot.variant_get_type(value); }

gd_value gd_from(gd_type type, const void *data) {
    gd_value value = {0};
    known.from[type](&value, (void *)data);
    return value;
}

static gd_value construct(gd_type type, const gd_value *argument) {
    gd_value value = {0};
    GDExtensionCallError error;
    godot.variant_construct(type, &value, (const void *[]){argument}, argument != NULL, &error);
    if (error.error != GDEXTENSION_CALL_OK) gd_assign(&value, GD_NULL);
    return value;
}

gd_value gd_empty(gd_type type) { return construct(type, NULL); }
gd_value gd_convert(gd_type type, const gd_value *value) { return construct(type, value); }
gd_value gd_bool(bool value) { return gd_from(GD_TYPE(BOOL), &(GDExtensionBool){value}); }
gd_value gd_int(int64_t value) { return gd_from(GD_TYPE(INT), &value); }
gd_value gd_float(double value) { return gd_from(GD_TYPE(FLOAT), &value); }

static void free_string(void **string) { godot.variant_get_ptr_destructor(GD_TYPE(STRING))((void *)string); }

gd_value gd_text(const char *utf8) {
    if (!utf8) return GD_NULL;
    void *string = NULL;
    godot.string_new_with_utf8_chars((void *)&string, utf8);
    const gd_value value = gd_from(GD_TYPE(STRING), (void *)&string);
    free_string(&string);
    return value;
}

static gd_value from_doubles(gd_type type, const double *numbers, size_t count) {
    float floats[12];
    for (size_t i = 0; i < count; i++) floats[i] = (float)numbers[i];
    return gd_from(type, floats);
}

gd_value gd_vector3(wbm_vec3 v) { return from_doubles(GD_TYPE(VECTOR3), (double[]){v.x, v.y, v.z}, 3); }

gd_value gd_vector4(double x, double y, double z, double w) {
    return from_doubles(GD_TYPE(VECTOR4), (double[]){x, y, z, w}, 4);
}

gd_value gd_color(wbm_color color) { return gd_from(GD_TYPE(COLOR), (float[]){color.r, color.g, color.b, 1}); }

/* Godot keeps a basis by rows. */
gd_value gd_transform(wbm_transform t) {
    const double numbers[] = {t.x.x, t.y.x, t.z.x, t.x.y,        t.y.y,        t.z.y,
                              t.x.z, t.y.z, t.z.z, t.position.x, t.position.y, t.position.z};
    return from_doubles(GD_TYPE(TRANSFORM3D), numbers, COUNT_OF(numbers));
}

gd_value gd_aabb(wbm_bounds bounds) {
    const wbm_vec3 low = bounds.low, high = bounds.high;
    return from_doubles(GD_TYPE(AABB), (double[]){low.x, low.y, low.z, high.x - low.x, high.y - low.y, high.z - low.z},
                        6);
}

gd_value gd_packed(gd_type type, const void *items, size_t count) {
    gd_value array = gd_empty(type);
    DO(&array, "resize", (int64_t)count);
    if (!count) return array;
    void *data = gd_data(&array, type);
    if (type == GD_TYPE(PACKED_BYTE_ARRAY)) {
        memcpy(godot.packed_byte_array_operator_index(data, 0), items, count);
    } else if (type == GD_TYPE(PACKED_FLOAT32_ARRAY)) {
        memcpy(godot.packed_float32_array_operator_index(data, 0), items, count * sizeof(float));
    } else {
        memcpy(godot.packed_vector3_array_operator_index(data, 0), items, count * sizeof(float[3]));
    }
    return array;
}

const gd_value *gd_class_db(void) { return &known.class_db; }
gd_value gd_new(const char *class_name) { return CALL(&known.class_db, "instantiate", class_name); }

gd_value gd_singleton(const char *name) {
    GDExtensionObjectPtr object = godot.global_get_singleton(gd_name(name));
    return gd_from(GD_TYPE(OBJECT), (void *)&object);
}

void *gd_data(const gd_value *value, gd_type type) {
    return gd_type_of(value) == type ? known.data[type]((void *)value) : NULL;
}

bool gd_is_true(const gd_value *value) { return godot.variant_booleanize(value); }

int64_t gd_to_int(const gd_value *value) {
    const int64_t *number = gd_data(value, GD_TYPE(INT));
    return number ? *number : 0;
}

double gd_to_float(const gd_value *value) {
    const double *number = gd_data(value, GD_TYPE(FLOAT));
    return number ? *number : (double)gd_to_int(value);
}

wbm_vec3 gd_to_vector3(const gd_value *value) {
    const float *v = gd_data(value, GD_TYPE(VECTOR3));
    return v ? (wbm_vec3){v[0], v[1], v[2]} : (wbm_vec3){0};
}

wbm_transform gd_to_transform(const gd_value *value) {
    const float *m = gd_data(value, GD_TYPE(TRANSFORM3D));
    if (!m) return (wbm_transform){0};
    return (wbm_transform){{m[0], m[3], m[6]}, {m[1], m[4], m[7]}, {m[2], m[5], m[8]}, {m[9], m[10], m[11]}};
}

GDExtensionObjectPtr gd_to_object(const gd_value *value) {
    GDExtensionObjectPtr object = NULL;
    if (gd_type_of(value) == GD_TYPE(OBJECT))
        godot.get_variant_to_type_constructor(GD_TYPE(OBJECT))((void *)&object, (void *)value);
    return object;
}

char *gd_to_text(const gd_value *value) {
    void *string = NULL;
    godot.variant_stringify(value, (void *)&string);
    const GDExtensionInt length = godot.string_to_utf8_chars((void *)&string, NULL, 0);
    char *text = new_zeroed((size_t)length + 1, 1);
    godot.string_to_utf8_chars((void *)&string, text, length);
    free_string(&string);
    return text;
}

#define DEFINE_TAKE(type, name, read)                                                                                  \
    type name(gd_value value) {                                                                                        \
        type taken = read(&value);                                                                                     \
        gd_free(value);                                                                                                \
        return taken;                                                                                                  \
    }
DEFINE_TAKE(bool, gd_take_bool, gd_is_true)
DEFINE_TAKE(int64_t, gd_take_int, gd_to_int)
DEFINE_TAKE(double, gd_take_float, gd_to_float)
DEFINE_TAKE(wbm_transform, gd_take_transform, gd_to_transform)
DEFINE_TAKE(char *, gd_take_text, gd_to_text)

gd_value gd_invoke(const gd_value *self, GDExtensionConstStringNamePtr method, const gd_value *const *arguments,
                   int count) {
    gd_value result = {0};
    GDExtensionCallError error = {0};
    godot.variant_call((void *)self, method, (const void *const *)arguments, count, &result, &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        char message[256], *name = gd_take_text(gd_from(GD_TYPE(STRING_NAME), method));
        snprintf(message, sizeof message, "Godot refused a call of %s, with error %d", name, (int)error.error);
        gd_log(WBM_LOG_ERROR, message);
        free(name);
    }
    return result;
}

gd_value gd_send(const gd_value *self, gd_message *message, int count) {
    const gd_value *arguments[GD_MOST_ARGUMENTS] = {0};
    for (int i = 0; i < count; i++) arguments[i] = &message->arguments[i];
    const gd_value result = gd_invoke(self, gd_name(message->method), arguments, count);
    for (int i = 0; i < count; i++) gd_free(message->arguments[i]);
    return result;
}

gd_value gd_lookup(const gd_value *self, gd_value key) {
    gd_value found = {0};
    GDExtensionBool is_valid = false;
    godot.variant_get(self, &key, &found, &is_valid);
    gd_free(key);
    if (!is_valid) gd_assign(&found, GD_NULL);
    return found;
}

void gd_store(gd_value *self, gd_value key, gd_value value) {
    GDExtensionBool is_valid = false;
    godot.variant_set(self, &key, &value, &is_valid);
    gd_free(key);
    gd_free(value);
}

void gd_log(wbm_log_level level, const char *message) {
    if (level != WBM_LOG_INFO) {
        (level == WBM_LOG_ERROR ? godot.print_error : godot.print_warning)(message, "Wayberm", "wayberm", 0, false);
        return;
    }
    const gd_value text = gd_text(message);
    if (known.print) known.print(NULL, (const void *[]){&text}, 1);
    gd_free(text);
}

void gd_report(const char *call, const wbm_error *error) {
    char message[sizeof *error + 64];
    snprintf(message, sizeof message, "%s: %s%s%s", call, error->path, error->path[0] ? ": " : "", error->message);
    gd_log(WBM_LOG_ERROR, message);
}
