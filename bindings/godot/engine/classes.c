/* Godot calls a method in two ways: with Variants, or with pointers where it knows the types. Both end in one function
 * that takes Variants. */
#include "engine/classes.h"

/* Godot's PropertyUsageFlags. */
enum { USAGE_NONE = 0, USAGE_DEFAULT = 6, USAGE_NULL_IS_VARIANT = 1 << 17 };

/* A method of a table, or one that gets or sets a property. */
typedef struct bound_method {
    gd_method method;
    const gd_class *owner;
    size_t property;
} bound_method;

static LIST(bound_method *) bound_methods;
static const GDExtensionInstanceBindingCallbacks no_callbacks;

static int parameter_count(const gd_method *method) {
    int count = 0;
    while (count < GD_MOST_PARAMETERS && method->parameters[count].name) count++;
    return count;
}

gd_value gd_default_of(const gd_parameter *parameter) {
    if (parameter->text) return gd_text(parameter->text);
    if (parameter->type == GD_TYPE(FLOAT)) return gd_float(parameter->number);
    if (parameter->type == GD_TYPE(INT)) return gd_int((int64_t)parameter->number);
    return parameter->type == GD_TYPE(BOOL) ? gd_bool(parameter->number != 0) : gd_empty(parameter->type);
}

/* Frees the arguments. */
static gd_value dispatch(const bound_method *bound, void *self, gd_value arguments[GD_MOST_PARAMETERS]) {
    gd_value result = {0};
    if (bound->method.call) {
        result = bound->method.call(self, arguments);
    } else if (bound->method.parameters[0].name) {
        bound->owner->set(self, bound->property, arguments);
    } else {
        result = bound->owner->get(self, bound->property);
    }
    for (int i = 0; i < GD_MOST_PARAMETERS; i++) gd_free(arguments[i]);
    const gd_type type = bound->method.result;
    const bool is_typed = type != GD_TYPE(NIL) && type != GD_ANY && type != GD_TYPE(OBJECT);
    return is_typed && gd_type_of(&result) == GD_TYPE(NIL) ? gd_empty(type) : result;
}

static GDExtensionCallError check_arguments(const gd_method *method, const GDExtensionConstVariantPtr *given,
                                            GDExtensionInt count) {
    const int most = parameter_count(method);
    if (count > most) return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, .expected = most};
    for (int i = 0; i < most; i++) {
        const gd_parameter *parameter = &method->parameters[i];
        if (i >= count && !parameter->is_optional)
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, .expected = i + 1};
        if (i < count && parameter->type && !godot.variant_can_convert_strict(gd_type_of(given[i]), parameter->type))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, (int32_t)parameter->type};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK};
}

static void call_with_variants(void *user, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr *given,
                               GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError *error) {
    const bound_method *bound = user;
    *error = check_arguments(&bound->method, given, count);
    if (error->error != GDEXTENSION_CALL_OK) return;
    gd_value arguments[GD_MOST_PARAMETERS] = {0};
    for (int i = 0; i < parameter_count(&bound->method); i++) {
        const gd_parameter *parameter = &bound->method.parameters[i];
        if (i >= count) {
            arguments[i] = gd_default_of(parameter);
        } else {
            const bool fits = !parameter->type || parameter->type == gd_type_of(given[i]);
            arguments[i] = fits ? gd_copy(given[i]) : gd_convert(parameter->type, given[i]);
        }
    }
    gd_assign(result, dispatch(bound, self, arguments));
}

/* `place` holds an empty value of that type. */
static void write_result(gd_type type, void *place, gd_value result) {
    if (type == GD_ANY) {
        gd_assign(place, result);
        return;
    }
    if (type == GD_TYPE(OBJECT)) {
        if (gd_to_object(&result)) godot.ref_set_object(place, gd_to_object(&result));
    } else if (type != GD_TYPE(NIL)) {
        const GDExtensionPtrDestructor destroy = godot.variant_get_ptr_destructor(type);
        if (destroy) destroy(place);
        godot.get_variant_to_type_constructor(type)(place, &result);
    }
    gd_free(result);
}

static void call_with_pointers(void *user, GDExtensionClassInstancePtr self, const GDExtensionConstTypePtr *given,
                               GDExtensionTypePtr result) {
    const bound_method *bound = user;
    gd_value arguments[GD_MOST_PARAMETERS] = {0};
    for (int i = 0; i < parameter_count(&bound->method); i++) {
        const gd_type type = bound->method.parameters[i].type;
        arguments[i] = type ? gd_from(type, given[i]) : gd_copy(given[i]);
    }
    write_result(bound->method.result, result, dispatch(bound, self, arguments));
}

/* `hint` is a String, which must outlive the result. */
static GDExtensionPropertyInfo describe(const char *name, gd_type type, const char *class_name, const gd_value *hint) {
    const bool is_any = type == GD_TYPE(NIL) || type == GD_ANY;
    return (GDExtensionPropertyInfo){.type = is_any ? GD_TYPE(NIL) : type,
                                     .name = (void *)gd_name(name),
                                     .class_name = (void *)gd_name(class_name ? class_name : ""),
                                     .hint_string = gd_data(hint, GD_TYPE(STRING)),
                                     .usage = USAGE_DEFAULT | (is_any ? USAGE_NULL_IS_VARIANT : 0)};
}

static void register_method(bound_method wanted, const gd_value *no_hint) {
    bound_method *bound = NEW(bound_method);
    *bound = wanted;
    PUSH(&bound_methods, bound);
    const gd_method *method = &bound->method;
    GDExtensionPropertyInfo result = describe("", method->result, method->result_class, no_hint),
                            parameters[GD_MOST_PARAMETERS];
    GDExtensionClassMethodArgumentMetadata metadata[GD_MOST_PARAMETERS] = {0};
    gd_value defaults[GD_MOST_PARAMETERS];
    GDExtensionVariantPtr default_places[GD_MOST_PARAMETERS];
    uint32_t default_count = 0;
    for (int i = 0; i < parameter_count(method); i++) {
        const gd_parameter *parameter = &method->parameters[i];
        parameters[i] = describe(parameter->name, parameter->type, NULL, no_hint);
        if (!parameter->is_optional) continue;
        defaults[default_count] = gd_default_of(parameter);
        default_places[default_count] = &defaults[default_count];
        default_count++;
    }
    const GDExtensionClassMethodInfo info = {.name = (void *)gd_name(method->name),
                                             .method_userdata = bound,
                                             .call_func = call_with_variants,
                                             .ptrcall_func = call_with_pointers,
                                             .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                             .has_return_value = method->result != GD_TYPE(NIL),
                                             .return_value_info = &result,
                                             .argument_count = (uint32_t)parameter_count(method),
                                             .arguments_info = parameters,
                                             .arguments_metadata = metadata,
                                             .default_argument_count = default_count,
                                             .default_arguments = default_places};
    godot.classdb_register_extension_class_method(godot.library, gd_name(bound->owner->name), &info);
    for (uint32_t i = 0; i < default_count; i++) gd_free(defaults[i]);
}

static void register_property(const gd_class *owner, size_t index, const gd_value *no_hint) {
    const gd_property *property = &owner->properties[index];
    const gd_type type = property->value.type;
    register_method((bound_method){{property->getter, .result = type}, owner, index}, no_hint);
    if (property->setter)
        register_method((bound_method){{property->setter, .parameters = {{"value", type}}}, owner, index}, no_hint);
    const gd_value hint = gd_text(property->hint_text ? property->hint_text : "");
    GDExtensionPropertyInfo info = describe(property->value.name, type, NULL, &hint);
    info.hint = property->hint;
    info.usage = property->setter ? USAGE_DEFAULT : USAGE_NONE;
    godot.classdb_register_extension_class_property(godot.library, gd_name(owner->name), &info,
                                                    gd_name(property->setter ? property->setter : ""),
                                                    gd_name(property->getter));
    gd_free(hint);
}

static GDExtensionObjectPtr create_instance(void *user, GDExtensionBool notifies) {
    const gd_class *described = user;
    GDExtensionObjectPtr object = godot.classdb_construct_object2(gd_name(described->base));
    void *self = described->create(object);
    godot.object_set_instance(object, gd_name(described->name), self);
    godot.object_set_instance_binding(object, godot.library, self, &no_callbacks);
    /* A Variant would free a counted object that nobody holds yet, and those have no use for the notification. */
    if (notifies && described->notify) {
        const gd_value value = gd_from(GD_TYPE(OBJECT), (void *)&object);
        DO(&value, "notification", GD_POSTINITIALIZE);
        gd_free(value);
    }
    return object;
}

static void free_instance(void *user, GDExtensionClassInstancePtr self) { ((const gd_class *)user)->destroy(self); }

void gd_register(const gd_class *described) {
    const GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                                .notification_func = described->notify,
                                                .create_instance_func = create_instance,
                                                .free_instance_func = free_instance,
                                                .class_userdata = (void *)described};
    godot.classdb_register_extension_class4(godot.library, gd_name(described->name), gd_name(described->parent), &info);
    const gd_value no_hint = gd_text("");
    for (size_t i = 0; i < COUNT_OF(described->methods); i++) {
        for (const gd_method *method = described->methods[i]; method && method->name; method++)
            register_method((bound_method){*method, described}, &no_hint);
    }
    for (size_t i = 0; described->properties && described->properties[i].getter; i++)
        register_property(described, i, &no_hint);
    for (const gd_signal *signal = described->signals; signal && signal->name; signal++) {
        const gd_parameter *parameter = &signal->parameter;
        const GDExtensionPropertyInfo argument =
            describe(parameter->name ? parameter->name : "", parameter->type, NULL, &no_hint);
        godot.classdb_register_extension_class_signal(godot.library, gd_name(described->name), gd_name(signal->name),
                                                      &argument, parameter->name != NULL);
    }
    gd_free(no_hint);
}

void gd_unregister(const gd_class *described) {
    godot.classdb_unregister_extension_class(godot.library, gd_name(described->name));
    for (size_t i = bound_methods.count; i-- > 0;) {
        if (bound_methods.items[i]->owner != described) continue;
        free(bound_methods.items[i]);
        bound_methods.items[i] = bound_methods.items[--bound_methods.count];
    }
    if (!bound_methods.count) FREE_LIST(&bound_methods);
}

void *gd_instance_of(const gd_value *value, const gd_class *wanted) {
    if (gd_type_of(value) != GD_TYPE(OBJECT) || !gd_is_true(value) ||
        !gd_take_bool(CALL(value, "is_class", wanted->name)))
        return NULL;
    return godot.object_get_instance_binding(gd_to_object(value), godot.library, NULL);
}
