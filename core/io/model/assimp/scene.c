/* The nodes and meshes of a scene of assimp's. */
#include "io/model/assimp/assimp.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/maths/vector.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <string.h>

typedef struct scene_reader {
    wbm_model_import *import;
    /* By the scene's indices, each read when it is first needed. */
    wbm_model_material *materials;
    wbm_model_mesh **meshes;
} scene_reader;

static wbm_vec3 *read_vectors(wbm_arena *arena, const struct aiVector3D *given, size_t count) {
    wbm_vec3 *vectors = given ? WBM_ARENA_NEW(arena, wbm_vec3, count) : NULL;
    for (size_t i = 0; given && i < count; i++) vectors[i] = (wbm_vec3){given[i].x, given[i].y, given[i].z};
    return vectors;
}

static wbm_model_primitive read_primitive(wbm_arena *arena, const struct aiMesh *source, wbm_model_material *material) {
    const size_t count = source->mNumVertices;
    const struct aiVector3D *uvs = source->mTextureCoords[0];
    wbm_model_primitive primitive = {.material = material,
                                     .positions = read_vectors(arena, source->mVertices, count),
                                     .normals = read_vectors(arena, source->mNormals, count),
                                     .uvs = uvs ? WBM_ARENA_NEW(arena, float, 2 * count) : NULL,
                                     .vertex_count = count,
                                     .indices = WBM_ARENA_NEW(arena, uint32_t, 3 * (size_t)source->mNumFaces)};
    for (size_t i = 0; uvs && i < count; i++) {
        primitive.uvs[2 * i] = uvs[i].x;
        primitive.uvs[2 * i + 1] = uvs[i].y;
    }
    wbm_model_map_uvs(&primitive);
    for (unsigned i = 0; i < source->mNumFaces; i++) {
        const struct aiFace *face = &source->mFaces[i];
        if (face->mNumIndices != 3) continue;
        for (size_t k = 0; k < 3; k++) primitive.indices[3 * primitive.triangle_count + k] = face->mIndices[k];
        primitive.triangle_count++;
    }
    return primitive;
}

static wbm_status read_mesh(scene_reader *reader, const struct aiMesh *source, wbm_model_mesh *mesh, wbm_error *error) {
    wbm_model_import *import = reader->import;
    WBM_TRY(wbm_model_check_size(import, source->mNumVertices, source->mNumFaces, error));
    wbm_model_material *material = &reader->materials[source->mMaterialIndex];
    if (!material->material.id) WBM_TRY(wbm_assimp_read_material(import, source->mMaterialIndex, material, error));
    const wbm_model_primitive primitive = read_primitive(&import->arena, source, material);
    if (!primitive.triangle_count) return WBM_OK;
    if (!source->mColors[0]) {
        wbm_model_add_primitive(import, mesh, &primitive);
        return WBM_OK;
    }
    double *colors = WBM_ARENA_NEW(&import->arena, double, 4 * primitive.vertex_count);
    for (size_t i = 0; i < primitive.vertex_count; i++) {
        const struct aiColor4D color = source->mColors[0][i];
        memcpy(&colors[4 * i], (double[]){color.r, color.g, color.b, color.a}, 4 * sizeof *colors);
    }
    return wbm_model_add_colored(import, mesh, &primitive, colors, error);
}

static wbm_status add_node(scene_reader *reader, const struct aiNode *node, const wbm_transform *parent, int depth,
                           wbm_error *error) {
    wbm_model_import *import = reader->import;
    WBM_TRY(wbm_model_check_depth(import, depth, error));
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const wbm_transform local = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    const wbm_transform world = wbm_transform_compose(parent, &local);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        wbm_model_mesh **mesh = &reader->meshes[node->mMeshes[i]];
        if (!*mesh) {
            *mesh = WBM_ARENA_NEW(&import->arena, wbm_model_mesh, 1);
            WBM_TRY(read_mesh(reader, import->scene->mMeshes[node->mMeshes[i]], *mesh, error));
        }
        WBM_TRY(wbm_model_place(import, *mesh, &world, error));
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        WBM_TRY(add_node(reader, node->mChildren[i], &world, depth + 1, error));
    }
    return WBM_OK;
}

/* An FBX file says which of its axes is up, and those of 3ds Max say Z. */
static wbm_transform make_upright(const struct aiScene *scene) {
    const struct aiMetadata *metadata = scene->mMetaData;
    bool z_is_up = false;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, "UpAxis") != 0 || metadata->mValues[i].mType != AI_INT32) continue;
        z_is_up = *(const int32_t *)metadata->mValues[i].mData == 2;
    }
    return wbm_transform_make((wbm_vec3){0}, (wbm_vec3){z_is_up ? -90 : 0, 0, 0}, (wbm_vec3){1, 1, 1});
}

wbm_status wbm_assimp_read(wbm_model_import *import, wbm_error *error) {
    WBM_TRY(wbm_assimp_parse(import, error));
    const struct aiScene *scene = import->scene;
    scene_reader reader = {import, WBM_ARENA_NEW(&import->arena, wbm_model_material, scene->mNumMaterials),
                           WBM_ARENA_NEW(&import->arena, wbm_model_mesh *, scene->mNumMeshes)};
    const wbm_transform upright = make_upright(scene);
    return scene->mRootNode ? add_node(&reader, scene->mRootNode, &upright, 0, error) : WBM_OK;
}

void wbm_assimp_release(wbm_model_import *import) {
    if (import->scene) aiReleaseImport(import->scene);
    import->scene = NULL;
}

#else

wbm_status wbm_assimp_read(wbm_model_import *import, wbm_error *error) {
    return wbm_fail(error, WBM_ERROR_FORMAT, "",
                    "cannot read \"%s\": this build of Wayberm has no assimp, and reads only glTF 2.0", import->path);
}

void wbm_assimp_release(wbm_model_import *import) { (void)import; }

#endif
