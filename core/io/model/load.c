/* Models from files: the meshes of a file's nodes, each where its node puts it, become the parts of one model. */
#include "io/model/import.h"

#include "base/error.h"

#ifdef WBM_HAVE_ASSIMP

#include "base/vector.h"
#include "registry/context.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <string.h>
#include <strings.h>

#define MAX_NODE_DEPTH 256

typedef struct gathering {
    wbm_model_import import;
    const wbm_model_desc *extra;
    size_t vertex_count;
} gathering;

static wbm_vec3 vector_of(struct aiVector3D v) { return (wbm_vec3){v.x, v.y, v.z}; }

/* Normals go by the cofactors, which stay right under any scale; `side` is -1 to turn them about. */
static wbm_vec3 *place_normals(wbm_arena *arena, const struct aiMesh *mesh, const wbm_transform *pose, double side) {
    if (!mesh->mNormals) return NULL;
    const wbm_transform cofactors = {wbm_cross(pose->y, pose->z), wbm_cross(pose->z, pose->x),
                                     wbm_cross(pose->x, pose->y)};
    wbm_vec3 *normals = WBM_ARENA_NEW(arena, wbm_vec3, mesh->mNumVertices);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const wbm_vec3 normal = wbm_transform_direction(&cofactors, vector_of(mesh->mNormals[i]));
        normals[i] = wbm_unit_or(wbm_scale(normal, side), WBM_UP);
    }
    return normals;
}

static wbm_status add_faces(wbm_model_import *import, wbm_part_desc part, const struct aiMesh *mesh,
                            const wbm_transform *pose, bool reversed, wbm_error *error) {
    wbm_arena *arena = &import->arena;
    uint32_t *triangles = WBM_ARENA_NEW(arena, uint32_t, 3 * (size_t)mesh->mNumFaces);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices != 3) continue;
        for (size_t k = 0; k < 3; k++) triangles[3 * part.triangle_count + k] = face->mIndices[reversed ? 2 - k : k];
        part.triangle_count++;
    }
    part.triangles = triangles;
    part.normals = place_normals(arena, mesh, pose, reversed ? -1 : 1);
    if (!part.triangle_count) return WBM_OK;
    if (mesh->mColors[0]) return wbm_model_add_painted(import, &part, mesh->mColors[0], error);
    WBM_APPEND(arena, &import->parts, part);
    return WBM_OK;
}

static wbm_status add_mesh(gathering *work, const struct aiMesh *mesh, const wbm_transform *pose, wbm_error *error) {
    wbm_model_import *import = &work->import;
    work->vertex_count += mesh->mNumVertices;
    if (work->vertex_count > WBM_MAX_MESH_VERTICES) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" has more vertices than the limit of %d", import->path,
                        WBM_MAX_MESH_VERTICES);
    }
    WBM_TRY(wbm_model_make_material(import, mesh->mMaterialIndex, error));
    const wbm_model_material *material = &import->materials[mesh->mMaterialIndex];

    wbm_vec3 *vertices = WBM_ARENA_NEW(&import->arena, wbm_vec3, mesh->mNumVertices);
    float *uvs = mesh->mTextureCoords[0] ? WBM_ARENA_NEW(&import->arena, float, 2 * (size_t)mesh->mNumVertices) : NULL;
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        vertices[i] = wbm_transform_point(pose, vector_of(mesh->mVertices[i]));
        if (!isfinite(wbm_length(vertices[i]))) {
            return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is broken: a vertex lies nowhere", import->path);
        }
        if (!uvs) continue;
        uvs[2 * i] = mesh->mTextureCoords[0][i].x;
        uvs[2 * i + 1] = mesh->mTextureCoords[0][i].y;
    }
    const wbm_part_desc part = {.shape = WBM_PART_TRIANGLES,
                                .material = material->material,
                                .vertices = vertices,
                                .uvs = uvs,
                                .vertex_count = mesh->mNumVertices};
    const bool reflected = wbm_dot(wbm_cross(pose->x, pose->y), pose->z) < 0;
    WBM_TRY(add_faces(import, part, mesh, pose, reflected, error));
    return material->needs_back_faces ? add_faces(import, part, mesh, pose, !reflected, error) : WBM_OK;
}

static wbm_status add_node(gathering *work, const struct aiNode *node, const wbm_transform *parent, int depth,
                           wbm_error *error) {
    if (depth > MAX_NODE_DEPTH) {
        return wbm_fail(error, WBM_ERROR_LIMIT, "", "\"%s\" nests its nodes deeper than the limit of %d",
                        work->import.path, MAX_NODE_DEPTH);
    }
    const struct aiMatrix4x4 *m = &node->mTransformation;
    const wbm_transform own = {
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
    const wbm_transform pose = wbm_transform_compose(parent, &own);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        WBM_TRY(add_mesh(work, work->import.scene->mMeshes[node->mMeshes[i]], &pose, error));
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        WBM_TRY(add_node(work, node->mChildren[i], &pose, depth + 1, error));
    }
    return WBM_OK;
}

/* An FBX file says which of its axes is up, and those of 3ds Max say Z. */
static wbm_transform upright_pose(const struct aiScene *scene) {
    const struct aiMetadata *facts = scene->mMetaData;
    bool z_is_up = false;
    for (unsigned i = 0; facts && i < facts->mNumProperties; i++) {
        if (strcmp(facts->mKeys[i].data, "UpAxis") != 0 || facts->mValues[i].mType != AI_INT32) continue;
        z_is_up = *(const int32_t *)facts->mValues[i].mData == 2;
    }
    return wbm_transform_make((wbm_vec3){0}, (wbm_vec3){z_is_up ? -90 : 0, 0, 0}, (wbm_vec3){1, 1, 1});
}

/* The extra parts come first, so that an error in one of them has the index that the caller knows. */
static wbm_status gather(void *user, wbm_error *error) {
    gathering *work = user;
    wbm_model_import *import = &work->import;
    import->materials = WBM_ARENA_NEW(&import->arena, wbm_model_material, import->scene->mNumMaterials);
    for (size_t i = 0; i < work->extra->part_count; i++)
        WBM_APPEND(&import->arena, &import->parts, work->extra->parts[i]);
    const wbm_transform pose = upright_pose(import->scene);
    if (import->scene->mRootNode) WBM_TRY(add_node(work, import->scene->mRootNode, &pose, 0, error));
    if (import->parts.count > work->extra->part_count) return WBM_OK;
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" has no triangles", import->path);
}

static wbm_status create_model(const gathering *work, wbm_model *model, wbm_error *error) {
    const char *path = work->import.path, *slash = strrchr(path, '/');
    wbm_model_desc desc = *work->extra;
    if (!desc.name) desc.name = slash ? slash + 1 : path;
    desc.parts = work->import.parts.items;
    desc.part_count = work->import.parts.count;
    wbm_error cause = {0};
    const wbm_status status = wbm_model_create(wbm_context_registry(work->import.context), &desc, model, &cause);
    return status == WBM_OK ? WBM_OK : wbm_fail(error, status, cause.path, "\"%s\": %s", path, cause.message);
}

static void finish(wbm_model_import *import) {
    wbm_registry *registry = wbm_context_registry(import->context);
    for (size_t i = 0; i < import->textures.count; i++) {
        wbm_resource_release(registry, import->textures.items[i].texture.id);
    }
    for (unsigned i = 0; import->materials && i < import->scene->mNumMaterials; i++) {
        wbm_resource_release(registry, import->materials[i].material.id);
    }
    for (size_t i = 0; i < import->tinted.count; i++) wbm_resource_release(registry, import->tinted.items[i].id);
    wbm_arena_free(&import->arena);
    aiReleaseImport(import->scene);
}

/* assimp knows dozens of formats more, whose readers trust their input far too much. */
static wbm_status find_format(const char *path, wbm_model_format *format, wbm_error *error) {
    static const struct {
        const char *ending;
        wbm_model_format format;
    } known[] = {{".gltf", WBM_MODEL_GLTF}, {".glb", WBM_MODEL_GLTF}, {".obj", WBM_MODEL_OBJ}, {".fbx", WBM_MODEL_FBX}};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < WBM_COUNT_OF(known); i++) {
        *format = known[i].format;
        if (strcasecmp(ending, known[i].ending) == 0) return WBM_OK;
    }
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "\"%s\" is not a .gltf, .glb, .obj or .fbx file", path);
}

wbm_status wbm_model_load(wbm_context *context, const char *path, const wbm_file_reader *reader,
                          const wbm_model_desc *extra, wbm_model *model, wbm_error *error) {
    static const wbm_model_desc nothing;
    /* All that an import needs of a context, with the caller's reader. */
    wbm_context reading = {
        .allocator = context->allocator, .reader = reader ? *reader : context->reader, .registry = context->registry};
    gathering work = {.import = {.context = &reading, .path = path, .arena.allocator = wbm_context_allocator(context)},
                      .extra = extra ? extra : &nothing};
    WBM_TRY(wbm_check_list(work.extra->parts, work.extra->part_count, WBM_MAX_MODEL_PARTS, "parts", error));
    WBM_TRY(find_format(path, &work.import.format, error));
    wbm_status status = wbm_model_parse(&work.import, error);
    if (status == WBM_OK) status = wbm_arena_run(&work.import.arena, gather, &work, error);
    if (status == WBM_OK) status = create_model(&work, model, error);
    finish(&work.import);
    return status;
}

#else

wbm_status wbm_model_load(wbm_context *context, const char *path, const wbm_file_reader *reader,
                          const wbm_model_desc *extra, wbm_model *model, wbm_error *error) {
    (void)context, (void)reader, (void)extra, (void)model;
    return wbm_fail(error, WBM_ERROR_FORMAT, "", "cannot read \"%s\": this build of Wayberm has no assimp", path);
}

#endif
