/* Classes for GDScript, described by tables. Each table ends with a zeroed entry. */
#pragma once

#include "engine/variant.h"

/* A type of NIL takes any value. */
typedef struct gd_parameter {
    const char *name;
    gd_type type;
    /* It may be left out, and is then `text`, `number` or else its type's empty value. */
    bool is_optional;
    const char *text;
    double number;
} gd_parameter;

enum { GD_MOST_PARAMETERS = 3 };

typedef struct gd_method {
    const char *name;
    /* The arguments are all there, and of the parameters' types. */
    gd_value (*call)(void *self, const gd_value *arguments);
    gd_type result; /* NIL for none, or GD_ANY. An object is counted, and may be null. */
    gd_parameter parameters[GD_MOST_PARAMETERS];
    const char *result_class;
} gd_method;

#define GD_ANY GD_TYPE(VARIANT_MAX)

/* Godot's PropertyHint. */
enum { GD_HINT_RANGE = 1, GD_HINT_PHYSICS_LAYERS = 11, GD_HINT_FILE = 13, GD_HINT_TYPE_STRING = 23 };

typedef struct gd_property {
    gd_parameter value;          /* With what it is at first. */
    const char *getter, *setter; /* A property with no setter is neither shown nor saved. */
    uint32_t hint;
    const char *hint_text;
} gd_property;

typedef struct gd_signal {
    const char *name;
    gd_parameter parameter; /* May be zeroed. */
} gd_signal;

typedef struct gd_class {
    const char *name, *parent;
    const char *base; /* The nearest of Godot's own classes above it. */
    /* Gives the instance for a new object, which it does not own. */
    void *(*create)(GDExtensionObjectPtr object);
    void (*destroy)(void *self);
    GDExtensionClassNotification2 notify; /* May be NULL, as may all that follows. */
    const gd_method *methods[3];
    const gd_property *properties;
    gd_value (*get)(void *self, size_t property);
    void (*set)(void *self, size_t property, const gd_value *value);
    const gd_signal *signals;
} gd_class;

void gd_register(const gd_class *described);
/* Children go before their parents. */
void gd_unregister(const gd_class *described);

/* The instance of an object of one of these classes, or NULL for any other value. */
void *gd_instance_of(const gd_value *value, const gd_class *wanted);

gd_value gd_default_of(const gd_parameter *parameter);

/* Godot's notifications. */
enum {
    GD_POSTINITIALIZE = 0,
    GD_ENTER_TREE = 10,
    GD_EXIT_TREE = 11,
    GD_INTERNAL_PROCESS = 25,
    GD_INTERNAL_PHYSICS_PROCESS = 26,
    GD_EXIT_WORLD = 42,
};
