/* Godot's values, and calls by name. Calling by name needs no hashes of methods, so one build serves each Godot 4 from
 * 4.4 on. Any thread may make and free values; a call is as safe as its method is.
 *
 * A gd_value that is passed by value is handed over, and one that is passed by pointer is only lent. Whoever is given a
 * value frees it or hands it on. A zeroed one is null. */
#pragma once

#include "engine/interface.h"
#include "support/containers.h"
#include "wayberm/context.h"
#include "wayberm/resources.h"

#define GD_TYPE(name) GDEXTENSION_VARIANT_TYPE_##name
typedef GDExtensionVariantType gd_type;

/* A Variant, in a Godot of single precision. */
typedef struct gd_value {
    uint64_t opaque[3];
} gd_value;

#define GD_NULL ((gd_value){0})

/* Around all other calls. */
void gd_open(void);
void gd_close(void);

/* The StringName for text that lives, and stays the same, as long as the library does. */
GDExtensionConstStringNamePtr gd_name(const char *text);

void gd_free(gd_value value);
gd_value gd_copy(const gd_value *value);
/* Frees what was there. */
void gd_assign(gd_value *place, gd_value value);
gd_type gd_type_of(const gd_value *value);

/* Making values. */

/* From the form in which Godot passes a value of that type by pointer. */
gd_value gd_from(gd_type type, const void *data);
gd_value gd_empty(gd_type type);
/* As a constructor of that type does. Null if there is none. */
gd_value gd_convert(gd_type type, const gd_value *value);
gd_value gd_bool(bool value);
gd_value gd_int(int64_t value);
gd_value gd_float(double value);
/* Null for NULL. */
gd_value gd_text(const char *utf8);
gd_value gd_vector3(wbm_vec3 vector);
gd_value gd_vector4(double x, double y, double z, double w);
gd_value gd_color(wbm_color color);
gd_value gd_transform(wbm_transform transform);
gd_value gd_aabb(wbm_bounds bounds);
static inline gd_value gd_same(gd_value value) { return value; }
static inline gd_value gd_id(uint64_t id) { return gd_int((int64_t)id); }

/* A packed array of bytes, of floats or of Vector3s, with `count` items copied from `items`. */
gd_value gd_packed(gd_type type, const void *items, size_t count);

/* Of any class that GDScript could make. */
gd_value gd_new(const char *class_name);
gd_value gd_singleton(const char *name);

/* Reading values. Those of another type give zero. */

/* Where the value keeps what gd_from would take, or NULL. */
void *gd_data(const gd_value *value, gd_type type);
bool gd_is_true(const gd_value *value);
int64_t gd_to_int(const gd_value *value);
/* Also of an integer. */
double gd_to_float(const gd_value *value);
wbm_vec3 gd_to_vector3(const gd_value *value);
wbm_transform gd_to_transform(const gd_value *value);
GDExtensionObjectPtr gd_to_object(const gd_value *value);
/* Any value as text, which the caller frees. */
char *gd_to_text(const gd_value *value);

/* The same for a value that is handed over. */
bool gd_take_bool(gd_value value);
int64_t gd_take_int(gd_value value);
double gd_take_float(gd_value value);
wbm_transform gd_take_transform(gd_value value);
char *gd_take_text(gd_value value);

/* Calls. Their arguments may be C values. Write gd_bool(true) where it matters that `true` is an integer in C. */

#define GD_CONVERSIONS                                                                                                 \
    bool : gd_bool,                                                                                                    \
           int : gd_int,                                                                                               \
                 unsigned : gd_int,                                                                                    \
                            int64_t : gd_int,                                                                          \
                                      uint64_t : gd_id,                                                                \
                                                 double : gd_float,                                                    \
                                                          char * : gd_text,                                            \
                                                                   const char * : gd_text,                             \
                                                                                  wbm_vec3 : gd_vector3,               \
                                                                                             wbm_color : gd_color,     \
                                                                                                         wbm_transform \
        : gd_transform,                                                                                                \
          wbm_bounds : gd_aabb,                                                                                        \
                       gd_value : gd_same
#define GD(value) _Generic((value), GD_CONVERSIONS)(value)

/* GD_EACH(F, first, a, b) is `first, F(a), F(b)`, for up to six after the first. */
#define GD_EACH(F, ...) GD_PICK(__VA_ARGS__, GD_6, GD_5, GD_4, GD_3, GD_2, GD_1, GD_0, none)(F, __VA_ARGS__)
#define GD_COUNT(...) GD_PICK(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0, none)
#define GD_PICK(a, b, c, d, e, f, g, picked, ...) picked
#define GD_0(F, first) first
#define GD_1(F, first, a) first, F(a)
#define GD_2(F, first, a, b) first, F(a), F(b)
#define GD_3(F, first, a, b, c) first, F(a), F(b), F(c)
#define GD_4(F, first, a, b, c, d) first, F(a), F(b), F(c), F(d)
#define GD_5(F, first, a, b, c, d, e) first, F(a), F(b), F(c), F(d), F(e)
#define GD_6(F, first, a, b, c, d, e, f) first, F(a), F(b), F(c), F(d), F(e), F(f)
enum { GD_MOST_ARGUMENTS = 6 };

typedef struct gd_message {
    const char *method; /* As for gd_name. */
    gd_value arguments[GD_MOST_ARGUMENTS];
} gd_message;

/* A method that is missing, or does not take these arguments, is reported and gives null. */
gd_value gd_invoke(const gd_value *self, GDExtensionConstStringNamePtr method, const gd_value *const *arguments,
                   int count);
/* The same, and frees the arguments. */
gd_value gd_send(const gd_value *self, gd_message *message, int count);

/* CALL(&self, "method", arguments...) gives the result, and DO drops it. */
#define CALL(self, ...) gd_send(self, &(gd_message){GD_EACH(GD, __VA_ARGS__)}, GD_COUNT(__VA_ARGS__))
#define DO(...) gd_free(CALL(__VA_ARGS__))
/* CALL_STATIC("Class", "method", arguments...). */
#define CALL_STATIC(...) CALL(gd_class_db(), "class_call_static", __VA_ARGS__)
const gd_value *gd_class_db(void);

/* Of a dictionary, an array or an object. What is not there gives null. */
gd_value gd_lookup(const gd_value *self, gd_value key);
void gd_store(gd_value *self, gd_value key, gd_value value);
#define GET(self, key) gd_lookup(self, GD(key))
#define SET(self, key, value) gd_store(self, GD(key), GD(value))
static inline int64_t gd_size(const gd_value *self) { return gd_take_int(CALL(self, "size")); }

/* To Godot's output, its warnings or its errors. Any thread. */
void gd_log(wbm_log_level level, const char *message);
/* An error that starts with the name of the call, and has the path of the bad value. */
void gd_report(const char *call, const wbm_error *error);
