/* The functions of Godot's C interface that the extension uses. */
#pragma once

#include <gdextension_interface.h>
#include <stdbool.h>

#define GODOT_FUNCTIONS(X)                                                                                             \
    X(PrintError, print_error)                                                                                         \
    X(PrintWarning, print_warning)                                                                                     \
    X(VariantNewCopy, variant_new_copy)                                                                                \
    X(VariantDestroy, variant_destroy)                                                                                 \
    X(VariantCall, variant_call)                                                                                       \
    X(VariantConstruct, variant_construct)                                                                             \
    X(VariantGet, variant_get)                                                                                         \
    X(VariantSet, variant_set)                                                                                         \
    X(VariantGetType, variant_get_type)                                                                                \
    X(VariantBooleanize, variant_booleanize)                                                                           \
    X(VariantStringify, variant_stringify)                                                                             \
    X(VariantCanConvertStrict, variant_can_convert_strict)                                                             \
    X(VariantGetPtrDestructor, variant_get_ptr_destructor)                                                             \
    X(VariantGetPtrUtilityFunction, variant_get_ptr_utility_function)                                                  \
    X(GetVariantFromTypeConstructor, get_variant_from_type_constructor)                                                \
    X(GetVariantToTypeConstructor, get_variant_to_type_constructor)                                                    \
    X(GetVariantGetInternalPtrFunc, variant_get_ptr_internal_getter)                                                   \
    X(StringNewWithUtf8Chars, string_new_with_utf8_chars)                                                              \
    X(StringToUtf8Chars, string_to_utf8_chars)                                                                         \
    X(StringNameNewWithUtf8Chars, string_name_new_with_utf8_chars)                                                     \
    X(PackedByteArrayOperatorIndex, packed_byte_array_operator_index)                                                  \
    X(PackedFloat32ArrayOperatorIndex, packed_float32_array_operator_index)                                            \
    X(PackedVector3ArrayOperatorIndex, packed_vector3_array_operator_index)                                            \
    X(FileAccessGetBuffer, file_access_get_buffer)                                                                     \
    X(GlobalGetSingleton, global_get_singleton)                                                                        \
    X(ObjectSetInstance, object_set_instance)                                                                          \
    X(ObjectSetInstanceBinding, object_set_instance_binding)                                                           \
    X(ObjectGetInstanceBinding, object_get_instance_binding)                                                           \
    X(RefSetObject, ref_set_object)                                                                                    \
    X(ClassdbConstructObject2, classdb_construct_object2)                                                              \
    X(ClassdbRegisterExtensionClass4, classdb_register_extension_class4)                                               \
    X(ClassdbRegisterExtensionClassMethod, classdb_register_extension_class_method)                                    \
    X(ClassdbRegisterExtensionClassProperty, classdb_register_extension_class_property)                                \
    X(ClassdbRegisterExtensionClassSignal, classdb_register_extension_class_signal)                                    \
    X(ClassdbUnregisterExtensionClass, classdb_unregister_extension_class)                                             \
    X(EditorAddPlugin, editor_add_plugin)                                                                              \
    X(EditorRemovePlugin, editor_remove_plugin)

typedef struct godot_interface {
#define DECLARE_FUNCTION(type, name) GDExtensionInterface##type name;
    GODOT_FUNCTIONS(DECLARE_FUNCTION)
#undef DECLARE_FUNCTION
    GDExtensionClassLibraryPtr library;
} godot_interface;

/* Filled once, as the library loads. */
extern godot_interface godot;

/* False if this Godot lacks one of the functions. */
bool godot_connect(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
